//! The simulated hardware of one run: its clocks, its links, and the changes that slow it.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::{Script, transformer};
use crate::demo::job::RANKS_PER_NODE;
use crate::demo::{Change, Job};
use crate::model::{Name, Nanos, RankId, SECOND, Side, TaskKind};

/// Midnight of the day of both runs, as an epoch time and as a date.
pub const DAY: (Nanos, &str) = (1_772_409_600 * SECOND, "20260302");
const FULL_CLOCK_MHZ: u32 = 1800;
const LOW_CLOCK_MHZ: u32 = 1650;
/// What the links of one chip carry together, in GB/s.
const CHIP_BANDWIDTH: f64 = 152.0;

#[derive(Clone, Copy)]
pub struct Machine<'a> {
    pub job: &'a Job,
    pub side: Side,
}

impl Machine<'_> {
    pub fn has(&self, change: Change) -> bool {
        self.job.has(self.side, change)
    }

    /// A random source of its own for each purpose and side.
    pub fn rng(&self, purpose: u64) -> Rng {
        Rng::with_seed(Rng::with_seed(self.job.seed).u64(..) ^ Rng::with_seed(2 * purpose + self.side as u64).u64(..))
    }

    pub fn start(&self) -> Nanos {
        DAY.0 + (9 + self.side as Nanos) * 3600 * SECOND
    }

    pub fn clock_mhz(&self, rank: RankId) -> u32 {
        if self.job.slow_rank(self.side) == Some(rank) { LOW_CLOCK_MHZ } else { FULL_CLOCK_MHZ }
    }

    /// What the rank's clock multiplies a kernel's time by.
    pub fn throttle(&self, rank: RankId) -> f64 {
        f64::from(FULL_CLOCK_MHZ) / f64::from(self.clock_mhz(rank))
    }

    fn node_size(&self) -> u32 {
        self.job.ranks.clamp(1, RANKS_PER_NODE)
    }

    /// The ranks that this one has a link to.
    pub fn peers(&self, rank: RankId) -> impl Iterator<Item = RankId> + use<> {
        let first = rank - rank % self.node_size();
        (first..self.job.ranks.min(first + self.node_size())).filter(move |&peer| peer != rank)
    }

    /// What each link carries in an all-reduce: its share once to reduce, and once to gather.
    pub fn link_bytes(&self, reduced: i64) -> f64 {
        2.0 * reduced as f64 / f64::from(self.node_size())
    }

    /// In GB/s. Healthy links differ by a fixed few percent.
    pub fn bandwidth(&self, from: RankId, to: RankId) -> f64 {
        let health = if self.job.slow_link(self.side) == Some((from, to)) { 0.45 } else { 1.0 };
        let quality = 0.985 + 0.03 * Rng::with_seed(u64::from(from) << 32 | u64::from(to)).f64();
        CHIP_BANDWIDTH / f64::from(self.node_size()) * quality * health
    }

    /// The nanoseconds that a rank's slowest link needs for an all-reduce.
    pub fn transit(&self, rank: RankId, reduced: i64) -> f64 {
        self.peers(rank).map(|peer| self.link_bytes(reduced) / self.bandwidth(rank, peer)).fold(0.0, f64::max)
    }

    /// The step, with the kernels slowed that this side has slower.
    pub fn script(&self) -> Script {
        let mut script = transformer::script(self.job, self.side);
        let slow_inputs = transformer::slow_matmul_inputs();
        let slight = self.job.changes.contains(&Change::SlightlySlowerKernel).then(|| self.twentieth_of_the_step());
        for task in script.tasks_mut() {
            let (change, slowdown) = if task.inputs == slow_inputs {
                (Change::SlowMatmul, 2.2)
            } else if Some(task.row) == slight.flatten() {
                (Change::SlightlySlowerKernel, 1.1)
            } else {
                continue;
            };
            task.change = Some(change);
            task.slowdown = if self.has(change) { slowdown } else { 1.0 };
        }
        script
    }

    /// The baseline's kernel whose share of the compute time is nearest 5%.
    fn twentieth_of_the_step(&self) -> Option<Name> {
        let mut totals = BTreeMap::<Name, f64>::new();
        let mut script = transformer::script(self.job, Side::Base);
        for task in script.tasks_mut().filter(|task| task.kernel.kind == TaskKind::Compute) {
            *totals.entry(task.row).or_default() += task.nominal;
        }
        let wanted = totals.values().sum::<f64>() / 20.0;
        totals.into_iter().min_by_key(|(_, total)| (total - wanted).abs() as i64).map(|(row, _)| row)
    }
}
