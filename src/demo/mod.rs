//! A seeded simulator that writes two runs with known differences, in the profilers' own formats.
//!
//! `sim` scripts one training step and plays it on every rank, `write` saves the result as a profiler would,
//! and [`Truth`] keeps what really happened.

mod job;
mod sim;
mod truth;
mod write;

use std::io;
use std::path::{Path, PathBuf};

pub use job::{Change, Format, Job, Noise};
pub use truth::{KernelTruth, MemoryTruth, RunTruth, StepTruth, TaskTruth, Truth};

use crate::model::Pair;

/// The names of the two run folders.
pub const FOLDERS: Pair<&str> = Pair::new("demo-baseline", "demo-candidate");

#[derive(Clone, Debug)]
pub struct Written {
    pub paths: Pair<PathBuf>,
    pub truth: Truth,
}

impl Job {
    /// Writes both runs under `dir`, which must not hold the runs of another job.
    pub fn write(&self, dir: &Path) -> io::Result<Written> {
        let paths = FOLDERS.map(|name| dir.join(name));
        let runs = Pair::in_parallel(|side| {
            let run = sim::Run::simulate(self, side);
            write::run(&run, &paths[side]).map(|()| RunTruth::of(&run))
        });
        Ok(Written { truth: Truth::new(self, runs.transpose()?), paths })
    }
}
