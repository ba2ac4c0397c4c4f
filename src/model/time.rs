//! Integer time and half-open intervals.

/// An instant or a duration, in nanoseconds.
pub type Nanos = i64;

pub const MICROSECOND: Nanos = 1_000;
pub const MILLISECOND: Nanos = 1_000_000;
pub const SECOND: Nanos = 1_000_000_000;

/// The interval from `start` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: Nanos,
    pub end: Nanos,
}

impl Span {
    pub const fn new(start: Nanos, end: Nanos) -> Self {
        Self { start, end }
    }

    pub fn duration(self) -> Nanos {
        self.end - self.start
    }

    pub fn contains(self, instant: Nanos) -> bool {
        self.start <= instant && instant < self.end
    }

    /// The part inside `bounds`, if there is any.
    pub fn clip(self, bounds: Span) -> Option<Span> {
        let clipped = Span::new(self.start.max(bounds.start), self.end.min(bounds.end));
        (clipped.start < clipped.end).then_some(clipped)
    }

    /// The smallest span that holds both.
    pub fn hull(self, other: Span) -> Span {
        Span::new(self.start.min(other.start), self.end.max(other.end))
    }
}

/// A union of spans, kept sorted and disjoint.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage(Vec<Span>);

impl FromIterator<Span> for Coverage {
    fn from_iter<I: IntoIterator<Item = Span>>(spans: I) -> Self {
        let mut spans: Vec<Span> = spans.into_iter().filter(|span| span.duration() > 0).collect();
        spans.sort_unstable();
        spans.dedup_by(|next, kept| {
            let joins = next.start <= kept.end;
            if joins {
                kept.end = kept.end.max(next.end);
            }
            joins
        });
        Self(spans)
    }
}

impl Coverage {
    pub fn spans(&self) -> &[Span] {
        &self.0
    }

    /// The covered pieces of `bounds`, in order.
    pub fn within(&self, bounds: Span) -> impl Iterator<Item = Span> + '_ {
        let first = self.0.partition_point(|span| span.end <= bounds.start);
        self.0[first..].iter().map_while(move |span| span.clip(bounds))
    }

    /// The uncovered pieces of `bounds`, in order.
    pub fn gaps(&self, bounds: Span) -> impl Iterator<Item = Span> + '_ {
        let mut cursor = bounds.start;
        self.within(bounds)
            .chain([Span::new(bounds.end, bounds.end)])
            .map(move |covered| Span::new(std::mem::replace(&mut cursor, covered.end), covered.start))
            .filter(|gap| gap.duration() > 0)
    }

    /// How much of `bounds` is covered.
    pub fn duration_within(&self, bounds: Span) -> Nanos {
        self.within(bounds).map(Span::duration).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coverage_joins_overlaps_and_splits_a_range_exactly() {
        let coverage: Coverage = [(8, 12), (0, 3), (2, 5), (7, 7)].map(|(a, b)| Span::new(a, b)).into_iter().collect();
        let bounds = Span::new(1, 14);
        assert_eq!(coverage.duration_within(bounds), 8);
        assert_eq!(coverage.gaps(bounds).collect::<Vec<_>>(), [Span::new(5, 8), Span::new(12, 14)]);
    }
}
