//! Who allocated the bytes, and who holds them at an instant.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::analysis::Scope;
use crate::analysis::memory::{Block, Instant, MemoryView, Space};
use crate::analysis::operators::Renames;
use crate::compare::operators::{joined, name_cell};
use crate::compare::table::Rows;
use crate::model::{Figure, Name, Nanos, Pair, Side, Span, Unit, Value};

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

/// One block of a side's shown step.
#[derive(Clone, Copy, Debug)]
pub struct AllocationRow {
    pub side: Side,
    pub holder: Holder,
    /// On the capture's clock.
    pub at: Nanos,
    pub bytes: i64,
    /// `None` if it outlived the capture.
    pub lifetime: Option<Nanos>,
}

#[derive(Clone, Copy, Default)]
struct Sums {
    count: i64,
    bytes: i64,
    freed: i64,
    lifetime: i64,
    alive: i64,
}

pub(super) struct Holders<'a> {
    /// Of the sides that recorded single allocations.
    views: Pair<Option<MemoryView<'a>>>,
    /// A side without a timeline knows only the profiler's labels, so both sides go by those.
    by_label: bool,
    renames: &'a Renames,
}

impl<'a> Holders<'a> {
    pub fn new(scopes: &'a Pair<Scope>, space: Space, renames: &'a Renames) -> Self {
        let views = scopes.each(|scope| MemoryView::new(scope, space).filter(|view| view.has_blocks()));
        Self { views, by_label: views.any(|view| view.is_some_and(|view| !view.scope.has_operators())), renames }
    }

    fn of(&self, block: Block) -> Holder {
        let owner = block.owner().map(|owner| block.profile.capture.operators.name[owner]);
        Holder::Operator(block.label().filter(|_| self.by_label).or(owner).map(|name| self.renames.apply(name)))
    }

    /// One holder's bytes at each of `instants`.
    pub fn held(&self, side: Side, holder: Holder, instants: &[Instant]) -> Option<Vec<i64>> {
        let (view, is_rest) = (self.views[side]?, holder == Holder::BeforeCapture);
        let mut held = Vec::with_capacity(instants.len());
        for instants in instants.chunk_by(|a, b| a.step.capture == b.step.capture) {
            let by_level = view.alive_by_level(instants[0].step.capture, |block| is_rest || self.of(block) == holder);
            let bytes = |instant: &Instant| {
                if is_rest { instant.allocated - by_level[instant.level] } else { by_level[instant.level] }
            };
            held.extend(instants.iter().map(bytes));
        }
        Some(held)
    }

    pub fn allocations(&self) -> Rows<AllocationRow> {
        let mut rows = Vec::new();
        for (side, view) in self.views.iter().filter_map(|(side, view)| Some((side, (*view)?))) {
            let shown = view.scope.excerpt(Span::new(Nanos::MIN, Nanos::MAX));
            rows.extend(MemoryView { scope: &shown, ..view }.blocks().map(|block| AllocationRow {
                side,
                holder: self.of(block),
                at: block.at(),
                bytes: block.bytes(),
                lifetime: block.lifetime(),
            }));
        }
        let origins = Pair::from_fn(|side| {
            let marker = self.views[side]?.scope.shown_step().step.marker;
            // A lone memory table has no step to count from.
            if marker.duration() > 0 {
                Some(marker.start)
            } else {
                rows.iter().find(|row| row.side == side).map(|row| row.at)
            }
        });
        Rows::define("allocations", rows)
            .column("run", |row| Value::Word(row.side.key()))
            .column("operator", |row| row.holder)
            .column("start_us", move |row| origins[row.side].map(|origin| Value::time((row.at - origin) as f64)))
            .column("bytes", |row| Value::Number(row.bytes as f64, Unit::Bytes))
            .column("lifetime_us", |row| row.lifetime.map(|nanos| Value::time(nanos as f64)))
            .finish()
    }

    /// `measure` names the columns of what is alive at `instants`.
    pub fn table(&self, name: &'static str, measure: &'static str, instants: Pair<Option<Instant>>) -> Rows<MemoryRow> {
        let views = self.views;
        let sums = Pair::in_parallel(|side| {
            let mut sums: FxHashMap<Holder, Sums> = FxHashMap::default();
            let Some(view) = views[side] else { return sums };
            for block in view.blocks() {
                let sums = sums.entry(self.of(block)).or_default();
                (sums.count, sums.bytes) = (sums.count + 1, sums.bytes + block.bytes());
                (sums.freed, sums.lifetime) =
                    block.lifetime().map_or((sums.freed, sums.lifetime), |time| (sums.freed + 1, sums.lifetime + time));
            }
            if let Some(instant) = instants[side] {
                let mut earlier = instant.allocated;
                for block in view.alive_at(instant) {
                    sums.entry(self.of(block)).or_default().alive += block.bytes();
                    earlier -= block.bytes();
                }
                sums.entry(Holder::BeforeCapture).or_default().alive = earlier;
            }
            sums
        });
        let row = |(holder, sums): (Holder, Pair<Sums>)| {
            let mean = |field: fn(&Sums) -> i64| {
                Pair::from_fn(|side: Side| views[side].map(|view| view.scope.mean(field(&sums[side]))))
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
            [row.alive.magnitude(), row.alive.largest(), row.bytes.magnitude(), row.bytes.largest()]
                .map(|size| size as i64)
        };
        rows.sort_by_cached_key(|row| (Reverse(weight(row)), row.holder));
        Rows::define(name, rows)
            .column("name", |row| row.holder)
            .figure("allocations", Unit::Count, |row| row.allocations)
            .figure("bytes", Unit::Bytes, |row| row.bytes)
            .compared(measure, Unit::Bytes, |row| row.alive)
            .difference("bytes", Unit::Bytes, |row| row.bytes)
            .paired("lifetime_us", |row, side| row.lifetime[side].map(Value::time))
            .finish()
    }
}
