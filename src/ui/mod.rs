//! The window. It shows and selects, and computes no figure.

mod details;
pub mod job;
mod kernels;
pub mod kit;
mod launch;
mod matching;
pub mod memory;
mod operators;
pub mod page;
mod selection;
mod shell;
mod summary;
pub mod timeline;

pub use launch::{Launch, run};
pub use shell::{App, Dialogs, Host, Wanted};
