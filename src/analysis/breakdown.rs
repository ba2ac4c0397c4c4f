//! Where a step's time went, in four parts.

use crate::model::{Coverage, Nanos, Span, TaskId, TaskKind, Tasks};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    Compute,
    ExposedComm,
    Free,
    HostOnly,
}

impl Part {
    pub const ALL: [Self; 4] = [Self::Compute, Self::ExposedComm, Self::Free, Self::HostOnly];

    pub fn key(self) -> &'static str {
        ["compute", "exposed_comm", "free", "host_only"][self as usize]
    }

    /// The name of its row or column in exports.
    pub fn metric(self) -> &'static str {
        ["compute_us", "exposed_comm_us", "free_us", "host_only_us"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Parts {
    pub compute: Nanos,
    pub exposed_comm: Nanos,
    pub free: Nanos,
    /// Unknown when the step is measured from the device alone.
    pub host_only: Option<Nanos>,
    /// Communication hidden behind compute, so no part of the sum.
    pub overlapped_comm: Option<Nanos>,
}

impl Parts {
    pub fn get(&self, part: Part) -> Option<Nanos> {
        [Some(self.compute), Some(self.exposed_comm), Some(self.free), self.host_only][part as usize]
    }

    pub fn total(&self) -> Nanos {
        Part::ALL.iter().filter_map(|&part| self.get(part)).sum()
    }
}

/// When one device was at work.
#[derive(Debug, Default)]
pub struct Busy {
    pub compute: Coverage,
    pub comm: Coverage,
    /// Compute or communication. Copies count as free time.
    pub work: Coverage,
}

impl Busy {
    pub(super) fn new(tasks: &Tasks, on_device: &[TaskId]) -> Self {
        let of_kind = |kind| on_device.iter().filter(|&&id| tasks.kind[id] == kind).map(|&id| tasks.span[id]).collect();
        let (compute, comm): (Coverage, Coverage) = (of_kind(TaskKind::Compute), of_kind(TaskKind::Comm));
        let work = compute.spans().iter().chain(comm.spans()).copied().collect();
        Self { compute, comm, work }
    }

    /// From the device's first work in `step` to its last.
    pub fn active(&self, step: Span) -> Option<Span> {
        self.work.within(step).reduce(Span::hull)
    }

    pub(super) fn parts(&self, step: Span) -> Parts {
        let [compute, comm, work] = [&self.compute, &self.comm, &self.work].map(|busy| busy.duration_within(step));
        let active = self.active(step).map_or(0, Span::duration);
        Parts {
            compute,
            exposed_comm: work - compute,
            free: active - work,
            host_only: Some(step.duration() - active),
            overlapped_comm: Some(compute + comm - work),
        }
    }
}
