//! What really happened, from the simulator's own records.

use std::collections::BTreeMap;

use super::sim::{Run, kernels};
use super::{Change, Job};
use crate::model::{MICROSECOND, Name, Nanos, Pair, RankId, Side, Span, TaskKind};

#[derive(Clone, Debug, PartialEq)]
pub struct Truth {
    pub runs: Pair<RunTruth>,
    pub slow_rank: Option<RankId>,
    /// Source and destination.
    pub slow_link: Option<(RankId, RankId)>,
    /// The operator that holds the extra memory.
    pub memory_holder: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RunTruth {
    /// Each rank's steps, of all cycles.
    pub ranks: Vec<Vec<StepTruth>>,
    /// Rank 0's tasks in launch order. Empty where only step tables are written.
    pub tasks: Vec<TaskTruth>,
    /// The same for every rank and step.
    pub memory: MemoryTruth,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StepTruth {
    pub number: i64,
    /// Each step waits for its device, so the marker is the whole step.
    pub marker: Span,
    /// From the first kernel's start to the last one's end.
    pub work: Span,
    pub compute: Nanos,
    pub exposed_comm: Nanos,
    pub overlapped_comm: Nanos,
    /// From the end of `work` to the next step's, which Huawei's table counts as free. Zero for a cycle's last step.
    pub until_next: Nanos,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TaskTruth {
    pub step: i64,
    /// Ascend's `Type`, else the full name.
    pub kernel: Name,
    pub kind: TaskKind,
    /// The framework's innermost operator around the launch. Ascend has an `aclnn` call inside it.
    pub operator: Name,
    pub shapes: Name,
    /// Counted from the step's marker.
    pub span: Span,
    /// The change that concerns this part of the step, on both sides, planted or not.
    pub change: Option<Change>,
}

/// Means per step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KernelTruth {
    pub calls: f64,
    pub us: f64,
}

/// In bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MemoryTruth {
    /// Weights and optimizer state, allocated before the capture.
    pub resident: i64,
    pub peak_allocated: i64,
    pub peak_reserved: i64,
    pub allocated_per_step: i64,
    /// By operator. With `resident` it adds up to the peak.
    pub at_peak: BTreeMap<Name, i64>,
}

impl Truth {
    pub(super) fn new(job: &Job, runs: Pair<RunTruth>) -> Self {
        Self {
            runs,
            slow_rank: job.slow_rank(Side::Cand),
            slow_link: job.slow_link(Side::Cand),
            memory_holder: job.has(Side::Cand, Change::MoreMemory).then(|| kernels::ATTENTION.operator(job)),
        }
    }

    /// How much longer rank 0's tasks of a change take in each step of the candidate.
    pub fn effect_us(&self, change: Change) -> f64 {
        let cost = self.runs.each(|run| run.per_step_us(run.tasks_of(change).map(|task| task.span.duration()).sum()));
        cost.cand - cost.base
    }
}

impl RunTruth {
    pub(super) fn of(run: &Run) -> Self {
        let steps = |rank: usize| run.cycles.iter().flat_map(move |cycle| &cycle[rank]);
        let tasks = steps(0).flat_map(|step| {
            let origin = step.truth.marker.start;
            run.script.tasks(step).map(move |(task, timing)| TaskTruth {
                step: step.truth.number,
                kernel: task.row,
                kind: task.kernel.kind,
                operator: task.operator,
                shapes: task.shapes,
                span: Span::new(timing.device.start - origin, timing.device.end - origin),
                change: task.change,
            })
        });
        Self {
            ranks: (0..run.ranks() as usize).map(|rank| steps(rank).map(|step| step.truth).collect()).collect(),
            tasks: tasks.collect(),
            memory: run.script.memory.clone(),
        }
    }

    /// The mean of a figure over a rank's steps: `run.mean_us(0, StepTruth::duration)`.
    pub fn mean_us(&self, rank: RankId, figure: impl Fn(&StepTruth) -> Nanos) -> f64 {
        self.per_step_us(self.ranks[rank as usize].iter().map(figure).sum())
    }

    /// Rank 0's kernel table.
    pub fn kernels(&self) -> BTreeMap<Name, KernelTruth> {
        let mut table = BTreeMap::<Name, KernelTruth>::new();
        for task in &self.tasks {
            let row = table.entry(task.kernel).or_default();
            row.calls += 1.0 / self.ranks[0].len() as f64;
            row.us += self.per_step_us(task.span.duration());
        }
        table
    }

    /// Where in rank 0's steps a change happens.
    pub fn tasks_of(&self, change: Change) -> impl Iterator<Item = &TaskTruth> {
        self.tasks.iter().filter(move |task| task.change == Some(change))
    }

    fn per_step_us(&self, total: Nanos) -> f64 {
        total as f64 / MICROSECOND as f64 / self.ranks[0].len() as f64
    }
}

impl StepTruth {
    pub fn duration(&self) -> Nanos {
        self.marker.duration()
    }

    pub fn free(&self) -> Nanos {
        self.work.duration() - self.compute - self.exposed_comm
    }

    pub fn host_only(&self) -> Nanos {
        self.duration() - self.work.duration()
    }
}
