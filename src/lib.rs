//! Twintrace compares two ML profiling runs, from Huawei Ascend or PyTorch.
//!
//! ```
//! use twintrace::compare::{Comparison, Request, Verdict};
//! use twintrace::model::Progress;
//! use twintrace::{demo, read};
//!
//! # fn main() -> twintrace::model::Result<()> {
//! let folder = tempfile::tempdir()?;
//! let paths = demo::Job { ranks: 2, ..demo::Job::default() }.write(folder.path())?.paths;
//!
//! let progress = Progress::default();
//! let runs = paths.map(|path| read::find_runs(&path, &progress)).transpose()?;
//! let comparison = Comparison::new(Request::new(runs.map(|mut found| found.remove(0).into())), None, &progress)?;
//! assert_eq!(comparison.summary.step().verdict, Some(Verdict::Slower));
//! # Ok(())
//! # }
//! ```
//!
//! Each module imports only those before it: [`model`], [`read`], [`analysis`], [`compare`], [`export`], [`demo`],
//! then the window and [`cli`].

pub mod analysis;
pub mod cli;
pub mod compare;
pub mod demo;
pub mod export;
pub mod model;
pub mod read;
#[cfg(feature = "gui")]
pub mod ui;
