//! What to simulate.

use crate::model::schedule::{Cycle, Schedule};
use crate::model::{RankId, Side};

/// Ranks that share one machine's links.
pub(super) const RANKS_PER_NODE: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// torch_npu's text output at Level2.
    Ascend,
    /// Only `step_trace_time.csv` and the settings of each rank.
    AscendStepTables,
    Kineto,
}

/// A difference that the candidate can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Change {
    /// The forward matmul of each layer's first MLP projection takes 2.2 times as long.
    SlowMatmul,
    /// Each attention block casts its input to float and back.
    AddedCasts,
    /// `pow, mean, rsqrt, mul` becomes `rms_norm`.
    FusedNorm,
    /// Each attention call keeps a further buffer for its backward call.
    MoreMemory,
    /// One rank, never rank 0, runs at a lower clock.
    SlowRank,
    /// Four lookups of one table become one.
    MergedLookups,
    /// One link has under half its bandwidth, which holds up every all-reduce.
    SlowLink,
    /// Each rank's NIC drops received packets. Only Ascend records this.
    PacketDrops,
    /// Another version of CANN or NCCL, and one changed environment variable.
    NewLibrary,
    /// The kernel whose share of the step is nearest 5% takes 10% longer.
    SlightlySlowerKernel,
    /// The first recorded step is still warming up.
    WarmUpStep,
}

impl Change {
    /// The changes of the app's demo.
    pub const DEMO: [Change; 9] = [
        Self::SlowMatmul,
        Self::AddedCasts,
        Self::FusedNorm,
        Self::MoreMemory,
        Self::SlowRank,
        Self::MergedLookups,
        Self::SlowLink,
        Self::PacketDrops,
        Self::NewLibrary,
    ];
}

/// Standard deviations, as fractions of a duration. The host is several times as noisy as the device.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise {
    /// From call to call, with a rare much slower call.
    pub jitter: f64,
    /// From step to step, alike on all ranks.
    pub step: f64,
    /// For a whole run, again for each of its kernels, and half as much for each rank.
    pub offset: f64,
    /// From a capture's first step to its last.
    pub drift: f64,
}

impl Noise {
    pub const REALISTIC: Self = Self { jitter: 0.015, step: 0.003, offset: 0.004, drift: 0.006 };
    pub const NONE: Self = Self { jitter: 0.0, step: 0.0, offset: 0.0, drift: 0.0 };
}

/// Data-parallel training of a small transformer, profiled twice. The default is the app's demo.
#[derive(Clone, Debug, PartialEq)]
pub struct Job {
    pub seed: u64,
    pub format: Format,
    pub ranks: u32,
    /// Recorded in each cycle.
    pub steps: u32,
    pub cycles: u32,
    pub layers: u32,
    pub changes: Vec<Change>,
    pub noise: Noise,
    /// Records Python frames, modules and call stacks.
    pub with_stack: bool,
    pub profile_memory: bool,
}

impl Default for Job {
    fn default() -> Self {
        Self {
            seed: 1,
            format: Format::Ascend,
            ranks: 8,
            steps: 6,
            cycles: 1,
            layers: 4,
            changes: Change::DEMO.to_vec(),
            noise: Noise::REALISTIC,
            with_stack: true,
            profile_memory: true,
        }
    }
}

impl Job {
    /// A tiny job on one rank, whose runs differ only by noise.
    pub fn unchanged(seed: u64) -> Self {
        Self {
            seed,
            format: Format::Kineto,
            ranks: 1,
            layers: 1,
            changes: Vec::new(),
            with_stack: false,
            profile_memory: false,
            ..Self::default()
        }
    }

    /// Step tables of many ranks, with step times that vary by more than the slow rank lags.
    pub fn cluster(ranks: u32) -> Self {
        Self {
            format: Format::AscendStepTables,
            ranks,
            changes: vec![Change::SlowRank],
            noise: Noise { step: 0.1, ..Noise::REALISTIC },
            ..Self::unchanged(1)
        }
    }

    pub fn schedule(&self) -> Schedule {
        let repeat = self.cycles.max(1);
        Schedule { skip_first: 10, wait: 1, warmup: 1, active: self.steps.max(1), repeat, skip_first_wait: false }
    }

    /// The job runs until its schedule ends.
    pub(super) fn recorded_cycles(&self) -> Vec<Cycle> {
        let schedule = self.schedule();
        schedule.play(schedule.skip_first + schedule.repeat * schedule.period() as u32)
    }

    pub(super) fn has(&self, side: Side, change: Change) -> bool {
        side == Side::Cand && self.changes.contains(&change)
    }

    pub(super) fn slow_rank(&self, side: Side) -> Option<RankId> {
        (self.has(side, Change::SlowRank) && self.ranks > 1).then_some(self.ranks * 5 / 8)
    }

    pub(super) fn slow_link(&self, side: Side) -> Option<(RankId, RankId)> {
        let node = self.ranks.min(RANKS_PER_NODE);
        (self.has(side, Change::SlowLink) && node > 1).then_some((node / 4, node * 3 / 4))
    }

    /// Picks a name by the job's vendor.
    pub(super) fn spell<T>(&self, ascend: T, cuda: T) -> T {
        if self.format == Format::Kineto { cuda } else { ascend }
    }
}
