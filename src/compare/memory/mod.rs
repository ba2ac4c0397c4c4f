//! Memory: the peaks, and who holds what at them.

mod course;
mod holders;

use std::cmp::Reverse;
use std::sync::Arc;

pub use course::{Course, Slot, Track};
use holders::Holders;
pub use holders::{AllocationRow, Holder, MemoryRow};

use super::operators::joined;
use super::table::{Rows, Table};
use crate::analysis::Scope;
use crate::analysis::memory::{Block, Instant, LevelSummary, MemoryView, Space};
use crate::analysis::operators::Renames;
use crate::model::{Figure, Message, Name, Pair, Side, Unit, Value};

/// The device's memory, or the host's.
pub struct SpaceComparison {
    pub levels: Pair<LevelSummary>,
    /// Gross, per step.
    pub allocated: Figure,
    /// Largest difference at the peak first.
    pub rows: Rows<MemoryRow>,
}

pub struct MemoryComparison {
    pub device: SpaceComparison,
    pub host: SpaceComparison,
    /// The device's blocks in the shown steps, the baseline's first.
    pub allocations: Rows<AllocationRow>,
    /// The most that each CANN module reserved.
    pub modules: Rows<(Name, Figure)>,
    /// Memory that keeps growing, and a wider gap between reserved and allocated.
    pub notices: Vec<Message>,
    renames: Renames,
}

/// Less than this is not worth a word.
pub(super) const NOTABLE_BYTES: f64 = 16.0 * 1024.0 * 1024.0;

impl MemoryComparison {
    pub(super) fn new(scopes: &Pair<Scope>, renames: &Renames) -> Self {
        let (device, host) = rayon::join(
            || SpaceComparison::new(scopes, Space::Device, renames),
            || SpaceComparison::new(scopes, Space::Host, renames),
        );
        let reserved = scopes.each(MemoryView::modules);
        let known = reserved.each(|modules| !modules.is_empty());
        let figure = |bytes: Pair<i64>| Pair::from_fn(|side| known[side].then_some(bytes[side] as f64));
        let mut modules: Vec<(Name, Figure)> =
            joined(reserved).into_iter().map(|(name, bytes)| (name, figure(bytes))).collect();
        modules.sort_by_key(|&(name, bytes)| (Reverse((bytes.magnitude() as i64, bytes.largest() as i64)), name));
        let modules = Rows::define("module_memory", modules).column("name", |row| row.0).compared(
            "reserved_bytes",
            Unit::Bytes,
            |row| row.1,
        );
        let allocations = Holders::new(scopes, Space::Device, renames).allocations();
        Self {
            allocations,
            notices: device.notices(),
            device,
            host,
            modules: modules.finish(),
            renames: renames.clone(),
        }
    }

    /// The table of a space with `alive` taken at other instants than the peaks.
    pub fn alive_at(&self, scopes: &Pair<Scope>, space: Space, instants: Pair<Option<Instant>>) -> Rows<MemoryRow> {
        Holders::new(scopes, space, &self.renames).table("memory_at_instant", "alive_bytes", instants)
    }

    /// How many of the bytes at each instant of `course` are one holder's.
    pub fn held_by(&self, scopes: &Pair<Scope>, course: &Course, holder: Holder) -> Pair<Option<Vec<i64>>> {
        let holders = Holders::new(scopes, course.space, &self.renames);
        Pair::in_parallel(|side| holders.held(side, holder, &course.tracks[side].instants))
    }

    pub fn of_space(&self, space: Space) -> &SpaceComparison {
        match space {
            Space::Device => &self.device,
            Space::Host => &self.host,
        }
    }

    pub(super) fn tables(&self) -> [Arc<Table>; 4] {
        [&self.device.rows.table, &self.allocations.table, &self.host.rows.table, &self.modules.table].map(Arc::clone)
    }
}

impl SpaceComparison {
    fn new(scopes: &Pair<Scope>, space: Space, renames: &Renames) -> Self {
        let views = scopes.each(|scope| MemoryView::new(scope, space));
        let levels = views.map(|view| view.map_or_default(MemoryView::levels));
        let gross =
            |view: MemoryView| view.has_blocks().then(|| view.scope.mean(view.blocks().map(Block::bytes).sum()));
        let name = if space == Space::Device { "memory" } else { "host_memory" };
        let rows = Holders::new(scopes, space, renames).table(name, "bytes_at_peak", levels.each(|levels| levels.peak));
        Self { levels, allocated: views.map(|view| gross(view?)), rows }
    }

    /// Whether a side has totals or single allocations.
    pub fn is_recorded(&self, side: Side) -> bool {
        self.levels[side].peak.is_some() || self.allocated[side].is_some()
    }

    pub fn peak_allocated(&self) -> Figure {
        self.levels.each(|levels| Some(levels.peak?.allocated as f64))
    }

    pub fn peak_reserved(&self) -> Figure {
        self.levels.each(|levels| Some(levels.peak_reserved?.reserved? as f64))
    }

    fn notices(&self) -> Vec<Message> {
        let growing = self.levels.iter().filter_map(|(side, levels)| {
            let growth = levels.growth().filter(|&growth| growth >= NOTABLE_BYTES / 16.0)?;
            Some(
                Message::new("memory-grows")
                    .with("side", Value::Word(side.key()))
                    .with("bytes", Value::Number(growth, Unit::Bytes)),
            )
        });
        let gap = Pair::from_fn(|side| Some(self.peak_reserved()[side]? - self.peak_allocated()[side]?));
        let widened = gap.diff().is_some_and(|diff| diff >= NOTABLE_BYTES.max(0.05 * self.peak_reserved().largest()));
        let widened = widened.then(|| {
            Message::new("memory-gap-widened")
                .with("base", Value::measured(gap.base, Unit::Bytes))
                .with("cand", Value::measured(gap.cand, Unit::Bytes))
        });
        growing.chain(widened).collect()
    }
}
