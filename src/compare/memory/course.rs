//! Both sides' memory over the steps in scope, on one axis where their nth steps start together.

use crate::analysis::memory::{Instant, MemoryView, Space};
use crate::analysis::{Scope, ScopedStep};
use crate::compare::timeline::origin;
use crate::model::{Nanos, Pair, Side, Span};

pub struct Course {
    pub space: Space,
    /// End to end, from zero.
    pub slots: Vec<Slot>,
    pub tracks: Pair<Track>,
}

/// The part of the axis that holds one step of each side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub span: Span,
    /// The steps' numbers. One side may have run out of steps.
    pub steps: Pair<Option<i64>>,
}

/// One side's recorded totals.
#[derive(Default)]
pub struct Track {
    pub instants: Vec<Instant>,
    /// By instant: where it is on the axis. Ascending.
    pub positions: Vec<Nanos>,
    /// Where the side's last step ends.
    pub end: Nanos,
}

impl Course {
    pub fn new(scopes: &Pair<Scope>, space: Space) -> Self {
        let instants = Pair::in_parallel(|side| {
            MemoryView::new(&scopes[side], space).into_iter().flat_map(MemoryView::instants).collect()
        });
        let tracks = instants.map(|instants| Track { instants, ..Track::default() });
        let mut course = Self { space, slots: Vec::new(), tracks };
        let mut steps = Pair::from_fn(|side| {
            scopes[side].each_step().filter({
                let is_recorded = !course.tracks[side].instants.is_empty();
                move |_| is_recorded
            })
        });
        loop {
            let next = Pair::from_fn(|side| steps[side].next());
            if next.either().is_none() {
                return course;
            }
            let start = course.length();
            for side in Side::BOTH {
                next[side].into_iter().for_each(|step| course.tracks[side].lay(step, start));
            }
            let span = Span::new(start, course.tracks.base.end.max(course.tracks.cand.end));
            course.slots.push(Slot { span, steps: next.map(|step| Some(step?.step.number)) });
        }
    }

    pub fn length(&self) -> Nanos {
        self.slots.last().map_or(0, |slot| slot.span.end)
    }

    /// The step that one of a side's instants is in, and how long after that step's start it is.
    pub fn locate(&self, side: Side, index: usize) -> (Option<i64>, Nanos) {
        let position = self.tracks[side].positions[index];
        let slot = &self.slots[self.slots.partition_point(|slot| slot.span.end <= position)];
        (slot.steps[side], position - slot.span.start)
    }
}

impl Track {
    /// Places the next step's instants, from `start` on.
    fn lay(&mut self, step: ScopedStep, start: Nanos) {
        let rest = &self.instants[self.positions.len()..];
        let own = &rest[..rest.partition_point(|instant| instant.step == step.id)];
        let recorded = own.first().zip(own.last()).map(|(first, last)| Span::new(first.at, last.at + 1));
        // A lone memory table has nothing but its own rows to time a step by.
        let timed = Some(Span::new(origin(step), step.step.marker.end)).filter(|span| span.duration() > 0);
        let extent = timed.into_iter().chain(recorded).reduce(Span::hull).unwrap_or_default();
        self.positions.extend(own.iter().map(|instant| start + instant.at - extent.start));
        self.end = start + extent.duration();
    }

    pub fn index_of(&self, instant: Instant) -> Option<usize> {
        let order = |instant: &Instant| (instant.step.capture, instant.level);
        self.instants.binary_search_by_key(&order(&instant), order).ok()
    }

    /// The first of the highest totals that hold at some time in `near`.
    pub fn highest(&self, near: Span) -> Option<usize> {
        let first = self.positions.partition_point(|&position| position <= near.start).saturating_sub(1);
        let end = self.positions.partition_point(|&position| position < near.end);
        (first..end).rev().max_by_key(|&index| self.instants[index].allocated).filter(|_| near.start <= self.end)
    }
}
