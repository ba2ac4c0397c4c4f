//! Saves a simulated run as a profiler would have.

mod ascend;
mod events;
mod kineto;

use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use rayon::prelude::*;

use super::Format;
use super::sim::{Machine, Run, Script, Step, Task, Thread, Timing};
use crate::model::{Nanos, RankId, Span};

type Output = BufWriter<File>;

pub fn run(run: &Run, dir: &Path) -> io::Result<()> {
    fs::create_dir_all(dir)?;
    run.cycles.iter().try_for_each(|cycle| {
        cycle.par_iter().enumerate().try_for_each(|(rank, steps)| {
            let capture = Capture { machine: run.machine, script: &run.script, rank: rank as RankId, steps };
            match run.machine.job.format {
                Format::Ascend | Format::AscendStepTables => ascend::write(&capture, dir),
                Format::Kineto => kineto::write(&capture, dir),
            }
        })
    })
}

/// One rank's steps of one cycle.
struct Capture<'a> {
    machine: Machine<'a>,
    script: &'a Script,
    rank: RankId,
    steps: &'a [Step],
}

impl Capture<'_> {
    fn pid(&self) -> u64 {
        41_200 + 9_000 * self.machine.side as u64 + u64::from(self.rank)
    }

    fn tid(&self, thread: Thread) -> u64 {
        self.pid() + if thread == Thread::Main { 0 } else { 1_730 }
    }

    fn device(&self) -> u32 {
        self.rank % super::job::RANKS_PER_NODE
    }

    fn span(&self) -> Span {
        self.steps.iter().map(|step| step.truth.marker).reduce(Span::hull).unwrap_or_default()
    }

    /// Autograd's numbers run on from step to step.
    fn sequence(&self, step: &Step, within_step: u32) -> i64 {
        step.truth.number * i64::from(self.script.sequences) + i64::from(within_step)
    }

    /// Every task with its number, in launch order.
    fn tasks(&self) -> impl Iterator<Item = Numbered<'_>> {
        let tasks = self.steps.iter().flat_map(|step| self.script.tasks(step).map(move |task| (step, task)));
        tasks.zip(1..).map(|((step, (task, timing)), id)| Numbered { id, step, task, timing })
    }
}

#[derive(Clone, Copy)]
struct Numbered<'a> {
    id: u64,
    step: &'a Step,
    task: &'a Task,
    timing: &'a Timing,
}

fn save(path: &Path, content: impl FnOnce(&mut Output) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, File::create(path)?);
    content(&mut out)?;
    out.flush()
}

/// Nanoseconds, shown exactly as microseconds.
struct Micros(Nanos);

impl fmt::Display for Micros {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{:03}", self.0 / 1000, self.0 % 1000)
    }
}
