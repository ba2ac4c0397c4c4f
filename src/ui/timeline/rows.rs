//! Slices, dealt into rows in which none overlaps another.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::pyramid::{Pyramid, Sight, Summary};
use crate::compare::timeline::{Event, Place};
use crate::model::{Capture, Name, Nanos, OperatorFlags, OperatorId, Span, TaskId};

/// In a row with more slices than this, slivers are told apart half as finely.
const CROWDED: usize = 20_000;

/// The table of the capture that a slice is from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Operator,
    Call,
    Task,
    Overlay,
}

impl Kind {
    pub fn place(self) -> Place {
        match self {
            Self::Operator | Self::Call => Place::Host,
            Self::Task | Self::Overlay => Place::Device,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slice {
    pub kind: Kind,
    pub index: usize,
}

impl Slice {
    pub fn event(self) -> Option<Event> {
        match self.kind {
            Kind::Operator => Some(Event::Call(OperatorId::new(self.index))),
            Kind::Task => Some(Event::Task(TaskId::new(self.index))),
            Kind::Call | Kind::Overlay => None,
        }
    }
}

impl From<Event> for Slice {
    fn from(event: Event) -> Self {
        match event {
            Event::Call(id) => id.into(),
            Event::Task(id) => id.into(),
        }
    }
}

impl From<OperatorId> for Slice {
    fn from(id: OperatorId) -> Self {
        Self { kind: Kind::Operator, index: id.index() }
    }
}

impl From<TaskId> for Slice {
    fn from(id: TaskId) -> Self {
        Self { kind: Kind::Task, index: id.index() }
    }
}

/// The columns that every kind of slice has.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub names: &'a [Name],
    spans: &'a [Span],
    flags: &'a [OperatorFlags],
    /// An unfinished operator is drawn up to here.
    capture_end: Nanos,
}

impl<'a> Source<'a> {
    pub fn new(capture: &'a Capture, kind: Kind, capture_end: Nanos) -> Self {
        let (names, spans, flags) = match kind {
            Kind::Operator => (&capture.operators.name, &capture.operators.span, &capture.operators.flags[..]),
            Kind::Call => (&capture.calls.name, &capture.calls.span, &[][..]),
            Kind::Task => (&capture.tasks.name, &capture.tasks.span, &[][..]),
            Kind::Overlay => (&capture.overlays.name, &capture.overlays.span, &[][..]),
        };
        Self { names, spans, flags, capture_end }
    }

    pub fn is_unfinished(&self, index: usize) -> bool {
        self.flags.get(index).is_some_and(|flags| flags.unfinished)
    }

    pub fn span(&self, index: usize) -> Span {
        let span = self.spans[index];
        if span.start == span.end && self.is_unfinished(index) { Span::new(span.start, self.capture_end) } else { span }
    }

    fn bar(&self, index: u32) -> Bar {
        let span = self.span(index as usize);
        Bar { span, index, name: self.names[index as usize], longest: span.duration() as f32 }
    }
}

/// One slice, or a run of slivers that its longest stands for.
#[derive(Clone, Copy)]
pub struct Bar {
    pub span: Span,
    pub index: u32,
    /// Kept here because looking it up for every bar would miss the cache each time.
    pub name: Name,
    longest: f32,
}

impl Summary for Bar {
    fn span(&self) -> Span {
        self.span
    }

    fn absorb(&mut self, later: Self) {
        let span = Span::new(self.span.start, later.span.end);
        *self = Self { span, ..if later.longest > self.longest { later } else { *self } };
    }
}

pub struct Row {
    /// Rows of the source, which ascend with time.
    pub slices: Vec<u32>,
    pyramid: Pyramid<Bar>,
}

impl Row {
    pub fn new(source: &Source, slices: Vec<u32>) -> Self {
        Self { pyramid: Pyramid::new(slices.len(), |place| source.bar(slices[place])), slices }
    }

    pub fn visit(&self, source: &Source, sight: Sight, show: impl FnMut(Bar)) {
        // A grain of one nanosecond can be many points wide, and stays as it is.
        let coarsens = self.slices.len() > CROWDED && sight.grain_bits > 0;
        let sight = Sight { grain_bits: sight.grain_bits + u32::from(coarsens), ..sight };
        self.pyramid.visit(sight, |place| source.bar(self.slices[place]), show);
    }

    pub fn place_of(&self, index: usize) -> Option<usize> {
        self.slices.binary_search(&(index as u32)).ok()
    }

    pub fn first_in(&self, source: &Source, span: Span) -> Option<usize> {
        let place = self.slices.partition_point(|&index| source.span(index as usize).end <= span.start);
        Some(*self.slices.get(place)? as usize).filter(|&index| source.span(index).start < span.end)
    }

    /// The slice at `instant`, else the nearest that reaches into `near`.
    pub fn nearest(&self, source: &Source, instant: Nanos, near: Span) -> Option<usize> {
        let after = self.slices.partition_point(|&index| source.span(index as usize).start <= instant);
        let around = self.slices[after.saturating_sub(1)..].iter().take(2).map(|&index| index as usize);
        let distance = |span: Span| (span.start - instant).max(instant + 1 - span.end).max(0);
        let reaches = |span: Span| span.start < near.end && span.end >= near.start;
        around.filter(|&index| reaches(source.span(index))).min_by_key(|&index| distance(source.span(index)))
    }
}

/// Puts each slice, in order of start, in the highest row that is free. Nested calls make a flame chart.
pub fn pack(source: &Source, slices: &[u32]) -> Vec<Row> {
    let mut rows: Vec<Vec<u32>> = Vec::new();
    let (mut taken, mut free) = (BinaryHeap::new(), BinaryHeap::new());
    for &index in slices {
        let span = source.span(index as usize);
        while let Some(&Reverse((_, row))) = taken.peek().filter(|&&Reverse((end, _))| end <= span.start) {
            taken.pop();
            free.push(Reverse(row));
        }
        let Reverse(row) = free.pop().unwrap_or_else(|| {
            rows.push(Vec::new());
            Reverse(rows.len() - 1)
        });
        rows[row].push(index);
        taken.push(Reverse((span.end, row)));
    }
    rows.into_iter().map(|slices| Row::new(source, slices)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlapping_slices_get_rows_of_their_own() {
        let spans = [(0, 10), (2, 4), (3, 12), (4, 6), (10, 14), (12, 13)].map(|(start, end)| Span::new(start, end));
        let names = [Name::from("kernel"); 6];
        let source = Source { names: &names, spans: &spans, flags: &[], capture_end: 14 };
        let rows: Vec<Vec<u32>> = pack(&source, &[0, 1, 2, 3, 4, 5]).into_iter().map(|row| row.slices).collect();
        assert_eq!(rows, [vec![0, 4], vec![1, 3, 5], vec![2]]);
    }
}
