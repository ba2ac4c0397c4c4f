//! From paths to the model. Only this folder reads a profiler's files.

mod run;

use std::path::Path;

pub use run::*;

use crate::model::{Capture, Progress, Result, StepRow};

/// The runs under `path`, without loading any timeline. Several are choices, never to be summed.
pub fn find_runs(_path: &Path, _progress: &Progress) -> Result<Vec<Run>> {
    todo!()
}

/// Reads one capture whole.
pub fn load(_source: &Source, _progress: &Progress) -> Result<Capture> {
    todo!()
}

/// Huawei's step figures for one capture, if it has them in a table.
pub fn step_rows(_source: &Source) -> Result<Option<Vec<StepRow>>> {
    todo!()
}
