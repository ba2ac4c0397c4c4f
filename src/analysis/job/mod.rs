//! Facts about all ranks of one run.
//!
//! A [`Survey`] keeps what has been read of a run, and a [`Job`] is put together from it for one scope.

mod calls;
pub mod cycles;
pub mod gaps;
pub mod hardware;
pub mod links;
mod ranks;
pub mod stages;
pub mod stragglers;
pub mod sub_tasks;
mod survey;
mod tables;
mod timeline;

pub use calls::{Call, Group, Instances, Share};
pub use ranks::{Job, Origin, RankFigures, RankStep, StepKey};
pub use survey::{HardwareFiles, Survey};

/// The key of the notice about a rank that has a file which cannot be read.
pub const DAMAGED_RANK: &str = "job-rank-damaged";
