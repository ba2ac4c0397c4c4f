//! Memory: the peaks, and who holds what at them.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::operators::{joined, name_cell};
use super::table::{Rows, Table};
use crate::analysis::Scope;
use crate::analysis::memory::{Block, Instant, LevelSummary, MemoryView, Space};
use crate::analysis::operators::Renames;
use crate::model::{Figure, Message, Name, Pair, Side, Unit, Value};

/// Who allocated a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Holder {
    /// `None` where no operator was running.
    Operator(Option<Name>),
    BeforeCapture,
}

impl From<Holder> for Value {
    fn from(holder: Holder) -> Self {
        match holder {
            Holder::Operator(name) => name_cell(name),
            Holder::BeforeCapture => Self::Word("(before the capture)"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct MemoryRow {
    pub holder: Holder,
    /// Per step, like `bytes`.
    pub allocations: Figure,
    pub bytes: Figure,
    /// The mean, over the blocks that were freed within the capture.
    pub lifetime: Figure,
    /// At the peak, or at the instant asked for.
    pub alive: Figure,
}

#[derive(Clone, Copy, Default)]
struct Sums {
    count: i64,
    bytes: i64,
    freed: i64,
    lifetime: i64,
    alive: i64,
}

/// The device's memory, or the host's.
pub struct SpaceComparison {
    pub space: Space,
    pub levels: Pair<LevelSummary>,
    /// Gross, per step.
    pub allocated: Figure,
    /// Largest difference at the peak first.
    pub rows: Rows<MemoryRow>,
}

pub struct MemoryComparison {
    pub device: SpaceComparison,
    pub host: SpaceComparison,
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
        Self { notices: device.notices(), device, host, modules: modules.finish(), renames: renames.clone() }
    }

    /// The table of a space with `alive` taken at other instants than the peaks.
    pub fn alive_at(&self, scopes: &Pair<Scope>, space: Space, instants: Pair<Option<Instant>>) -> Rows<MemoryRow> {
        table(scopes, space, instants, &self.renames)
    }

    pub(super) fn tables(&self) -> [Arc<Table>; 3] {
        [&self.device.rows.table, &self.host.rows.table, &self.modules.table].map(Arc::clone)
    }
}

impl SpaceComparison {
    fn new(scopes: &Pair<Scope>, space: Space, renames: &Renames) -> Self {
        let views = scopes.each(|scope| MemoryView::new(scope, space));
        let levels = views.map(|view| view.map(MemoryView::levels).unwrap_or_default());
        let gross =
            |view: MemoryView| view.has_blocks().then(|| view.scope.mean(view.blocks().map(Block::bytes).sum()));
        let rows = table(scopes, space, levels.each(|levels| levels.peak), renames);
        Self { space, levels, allocated: views.map(|view| gross(view?)), rows }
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

fn table(scopes: &Pair<Scope>, space: Space, instants: Pair<Option<Instant>>, renames: &Renames) -> Rows<MemoryRow> {
    let views = scopes.each(|scope| MemoryView::new(scope, space).filter(|view| view.has_blocks()));
    // A side without a timeline knows only the profiler's labels, so both sides go by those.
    let by_label = views.any(|view| view.is_some_and(|view| !view.scope.has_operators()));
    let holder = |block: Block| {
        let owner = block.owner().map(|owner| block.profile.capture.operators.name[owner]);
        Holder::Operator(block.label().filter(|_| by_label).or(owner).map(|name| renames.apply(name)))
    };
    let sums = Pair::in_parallel(|side| {
        let mut sums: FxHashMap<Holder, Sums> = FxHashMap::default();
        let Some(view) = views[side] else { return sums };
        for block in view.blocks() {
            let sums = sums.entry(holder(block)).or_default();
            (sums.count, sums.bytes) = (sums.count + 1, sums.bytes + block.bytes());
            (sums.freed, sums.lifetime) =
                block.lifetime().map_or((sums.freed, sums.lifetime), |time| (sums.freed + 1, sums.lifetime + time));
        }
        if let Some(instant) = instants[side] {
            let mut earlier = instant.allocated;
            for block in view.alive_at(instant) {
                sums.entry(holder(block)).or_default().alive += block.bytes();
                earlier -= block.bytes();
            }
            sums.entry(Holder::BeforeCapture).or_default().alive = earlier;
        }
        sums
    });
    let row = |(holder, sums): (Holder, Pair<Sums>)| {
        let mean = |field: fn(&Sums) -> i64| {
            Pair::from_fn(|side: Side| views[side].map(|_| scopes[side].mean(field(&sums[side]))))
        };
        MemoryRow {
            holder,
            allocations: mean(|sums| sums.count),
            bytes: mean(|sums| sums.bytes),
            lifetime: sums.map(|sums| (sums.freed > 0).then(|| sums.lifetime as f64 / sums.freed as f64)),
            alive: Pair::from_fn(|side| views[side].and(instants[side]).map(|_| sums[side].alive as f64)),
        }
    };
    let mut rows: Vec<MemoryRow> = joined(sums).into_iter().map(row).collect();
    let weight = |row: &MemoryRow| {
        [row.alive.magnitude(), row.bytes.magnitude(), row.alive.largest(), row.bytes.largest()].map(|size| size as i64)
    };
    rows.sort_by_cached_key(|row| (Reverse(weight(row)), row.holder));
    Rows::define(if space == Space::Device { "memory" } else { "host_memory" }, rows)
        .column("name", |row| row.holder)
        .figure("allocations", Unit::Count, |row| row.allocations)
        .figure("bytes", Unit::Bytes, |row| row.bytes)
        .compared("bytes_at_peak", Unit::Bytes, |row| row.alive)
        .difference("bytes", Unit::Bytes, |row| row.bytes)
        .paired("lifetime_us", |row, side| row.lifetime[side].map(Value::time))
        .finish()
}
