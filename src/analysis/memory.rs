//! Who allocated what, and what was alive when.

use std::ops::Range;

use super::tree::Locator;
use super::{Profile, Scope, StepRef, Tree};
use crate::model::{AllocationId, Capture, Device, HOST, LevelId, Name, NameMap, Nanos, OperatorId};

/// Operators that only allocate. Their caller owns the memory, or they would own nearly everything.
fn only_allocates(name: &str) -> bool {
    let name = name.trim_prefix("aten::");
    ["empty", "new_empty", "resize_", "_resize_output", "allocate_workspace"]
        .iter()
        .any(|start| name.starts_with(start))
}

#[derive(Debug, Default)]
pub struct Ownership {
    /// By allocation.
    pub owner: Vec<Option<OperatorId>>,
}

impl Ownership {
    pub(super) fn new(capture: &Capture, tree: &Tree) -> Self {
        let (operators, allocations) = (&capture.operators, &capture.memory.allocations);
        let mut locator = Locator::new(operators, tree, capture.threads.len());
        let threads = locator.threads();
        let owner = |id: AllocationId| {
            let at = allocations.requested[id];
            let innermost = match allocations.thread[id] {
                Some(thread) => locator.find(thread, at, at),
                // The table names the operator but not its thread.
                None => threads.iter().filter_map(|&thread| locator.find(thread, at, at)).max_by_key(|&open| {
                    let named =
                        tree.lineage(open).take(4).any(|id_up| Some(operators.name[id_up]) == allocations.label[id]);
                    (named, operators.span[open].start)
                }),
            }?;
            tree.lineage(innermost).find(|&id| !only_allocates(&operators.name[id])).or(Some(innermost))
        };
        Self { owner: allocations.ids().map(owner).collect() }
    }
}

/// Host memory is kept apart from the device's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Device,
    Host,
}

/// One recorded state of the allocator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instant {
    pub step: StepRef,
    pub level: LevelId,
    pub at: Nanos,
    pub allocated: i64,
    pub reserved: Option<i64>,
}

/// An allocation in scope.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    /// Its step's place in scope.
    pub place: usize,
    pub profile: &'a Profile,
    pub id: AllocationId,
}

impl Block<'_> {
    pub fn bytes(self) -> i64 {
        self.profile.capture.memory.allocations.bytes[self.id]
    }

    pub fn at(self) -> Nanos {
        self.profile.capture.memory.allocations.at[self.id]
    }

    pub fn owner(self) -> Option<OperatorId> {
        self.profile.memory.owner[self.id]
    }

    /// The operator that the profiler names, which is all that a capture without a timeline knows.
    pub fn label(self) -> Option<Name> {
        self.profile.capture.memory.allocations.label[self.id]
    }

    pub fn lifetime(self) -> Option<Nanos> {
        let allocations = &self.profile.capture.memory.allocations;
        Some(allocations.freed[self.id]? - allocations.at[self.id])
    }
}

/// The memory of one side's steps.
#[derive(Clone, Copy)]
pub struct MemoryView<'a> {
    pub scope: &'a Scope,
    pub device: Device,
}

impl<'a> MemoryView<'a> {
    /// `None` where no memory of this space was recorded.
    pub fn new(scope: &'a Scope, space: Space) -> Option<Self> {
        let profile = scope.shown_step().profile;
        let memory = &profile.capture.memory;
        let mut recorded = memory.allocations.device.iter().chain(&memory.levels.device).copied();
        let device = match space {
            Space::Host => recorded.find(|&device| device == HOST),
            Space::Device if profile.capture.devices().len() > 1 => {
                recorded.find(|&device| Some(device) == profile.device)
            }
            // The allocator and the driver may number one device differently.
            Space::Device => {
                recorded.filter(|&device| device != HOST).min_by_key(|&device| (Some(device) != profile.device, device))
            }
        }?;
        Some(Self { scope, device })
    }

    /// Whether single allocations were recorded, and not only totals.
    pub fn has_blocks(self) -> bool {
        self.scope.shown_step().profile.capture.memory.allocations.device.contains(&self.device)
    }

    pub fn blocks(self) -> impl Iterator<Item = Block<'a>> {
        self.scope.profiles.iter().enumerate().flat_map(move |(capture, profile)| {
            let allocations = &profile.capture.memory.allocations;
            allocations.ids().filter(move |&id| allocations.device[id] == self.device).filter_map(move |id| {
                let at = allocations.requested[id];
                let place = self.scope.place_of(StepRef { capture, step: profile.step_at(at)? })?;
                self.scope.admits(at).then_some(Block { place, profile, id })
            })
        })
    }

    /// The allocator's states in the steps in scope, in order.
    pub fn instants(self) -> impl Iterator<Item = Instant> + 'a {
        self.scope.profiles.iter().enumerate().flat_map(move |(capture, profile)| {
            let levels = &profile.capture.memory.levels;
            levels.ids().filter(move |&id| levels.device[id] == self.device).filter_map(move |level| {
                let at = levels.at[level];
                let step = StepRef { capture, step: profile.step_at(at)? };
                self.scope.place_of(step)?;
                Some(Instant { step, level, at, allocated: levels.allocated[level], reserved: levels.reserved[level] })
            })
        })
    }

    /// All of a capture's blocks, whichever step made them, each with the levels that include it.
    fn counted_blocks(self, capture: usize) -> impl Iterator<Item = (Block<'a>, &'a Range<u32>)> {
        let profile = &*self.scope.profiles[capture];
        let allocations = &profile.capture.memory.allocations;
        let own = allocations.ids().filter(move |&id| allocations.device[id] == self.device);
        own.map(move |id| (Block { place: 0, profile, id }, &allocations.counted_in[id]))
    }

    /// The blocks that the total at `instant` includes.
    pub fn alive_at(self, instant: Instant) -> impl Iterator<Item = Block<'a>> {
        let level = instant.level.index() as u32;
        self.counted_blocks(instant.step.capture)
            .filter_map(move |(block, levels)| levels.contains(&level).then_some(block))
    }

    /// By level of a capture: the bytes of the `wanted` blocks that it includes.
    pub fn alive_by_level(self, capture: usize, wanted: impl Fn(Block) -> bool) -> Vec<i64> {
        let mut bytes = vec![0; self.scope.profiles[capture].capture.memory.levels.len() + 1];
        for (block, levels) in self.counted_blocks(capture).filter(|&(block, _)| wanted(block)) {
            bytes[levels.start as usize] += block.bytes();
            bytes[levels.end as usize] -= block.bytes();
        }
        (1..bytes.len()).for_each(|level| bytes[level] += bytes[level - 1]);
        bytes
    }

    pub fn levels(self) -> LevelSummary {
        let mut summary = LevelSummary { peak: None, peak_reserved: None, floors: vec![None; self.scope.steps.len()] };
        for instant in self.instants() {
            if summary.peak.is_none_or(|peak| instant.allocated > peak.allocated) {
                summary.peak = Some(instant);
            }
            if instant.reserved > summary.peak_reserved.and_then(|peak| peak.reserved) {
                summary.peak_reserved = Some(instant);
            }
            if let Some(place) = self.scope.place_of(instant.step) {
                summary.floors[place] = Some(instant.allocated);
            }
        }
        summary
    }

    /// The most that each CANN module reserved.
    pub fn modules(scope: &Scope) -> NameMap<i64> {
        let mut most = NameMap::default();
        for &(module, bytes) in scope.profiles.iter().flat_map(|profile| &profile.capture.memory.modules) {
            most.entry(module).and_modify(|most: &mut i64| *most = bytes.max(*most)).or_insert(bytes);
        }
        most
    }
}

#[derive(Clone, Debug, Default)]
pub struct LevelSummary {
    /// The first instant at which the most was allocated.
    pub peak: Option<Instant>,
    pub peak_reserved: Option<Instant>,
    /// What each step in scope left allocated.
    floors: Vec<Option<i64>>,
}

impl LevelSummary {
    /// The usual gain per step, if each of at least three steps left more allocated than the one before.
    pub fn growth(&self) -> Option<f64> {
        let floors: Vec<i64> = self.floors.iter().copied().collect::<Option<_>>()?;
        let mut gains: Vec<f64> = floors.windows(2).map(|pair| (pair[1] - pair[0]) as f64).collect();
        super::median(&mut gains).filter(|_| gains.len() >= 2 && gains[0] > 0.0)
    }
}
