//! The index that makes drawing cost by the pixel: summaries of ever longer runs of neighbours.

use std::ops::Range;

use crate::model::{Nanos, Span};

const FAN_OUT: usize = 4;

/// What one item, or a run of neighbours, looks like from afar.
pub trait Summary: Copy {
    fn span(&self) -> Span;
    fn absorb(&mut self, later: Self);
}

/// A stretch of time, and how finely it is seen.
#[derive(Clone, Copy, Debug)]
pub struct Sight {
    pub window: Span,
    /// Items are told apart down to two to this power, in nanoseconds. Whole powers keep a moving picture steady.
    pub grain_bits: u32,
}

impl Sight {
    fn is_fine(self, span: Span) -> bool {
        span.end.abs_diff(span.start) >> self.grain_bits == 0
    }

    fn cell(self, instant: Nanos) -> Nanos {
        instant >> self.grain_bits
    }
}

/// Stands over items that are sorted and do not overlap. It does not hold them: each call is told how to get one.
pub struct Pyramid<T> {
    items: usize,
    /// Finest first.
    levels: Vec<Vec<T>>,
}

impl<T: Summary> Pyramid<T> {
    pub fn new(items: usize, item: impl Fn(usize) -> T) -> Self {
        let mut levels = Vec::new();
        let mut next = (items > FAN_OUT).then(|| summarise(items, item));
        while let Some(level) = next {
            next = (level.len() > FAN_OUT).then(|| summarise(level.len(), |index| level[index]));
            levels.push(level);
        }
        Self { items, levels }
    }

    /// Shows, in order, each item in sight that is wider than the grain, and one summary a grain of the others.
    pub fn visit(&self, sight: Sight, item: impl Fn(usize) -> T, mut show: impl FnMut(T)) {
        let mut held: Option<T> = None;
        self.descend(self.levels.len(), 0..FAN_OUT, sight, &item, &mut |next: T| {
            let is_fine = sight.is_fine(next.span());
            match &mut held {
                Some(run) if is_fine && sight.cell(run.span().start) == sight.cell(next.span().start) => {
                    run.absorb(next)
                }
                _ => {
                    held.take().into_iter().for_each(&mut show);
                    if is_fine { held = Some(next) } else { show(next) }
                }
            }
        });
        held.into_iter().for_each(show);
    }

    fn descend(
        &self,
        height: usize,
        places: Range<usize>,
        sight: Sight,
        item: &impl Fn(usize) -> T,
        found: &mut impl FnMut(T),
    ) {
        let level = height.checked_sub(1).map(|level| &self.levels[level]);
        for place in places.start..places.end.min(level.map_or(self.items, Vec::len)) {
            let node = level.map_or_else(|| item(place), |level| level[place]);
            let span = node.span();
            if span.end < sight.window.start || span.start > sight.window.end {
                continue;
            }
            if level.is_none() || sight.is_fine(span) {
                found(node);
            } else {
                self.descend(height - 1, place * FAN_OUT..(place + 1) * FAN_OUT, sight, item, found);
            }
        }
    }
}

fn summarise<T: Summary>(count: usize, get: impl Fn(usize) -> T) -> Vec<T> {
    let run = |first: usize| {
        let mut run = get(first);
        (first + 1..count.min(first + FAN_OUT)).for_each(|index| run.absorb(get(index)));
        run
    };
    (0..count).step_by(FAN_OUT).map(run).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Summary for (Span, usize) {
        fn span(&self) -> Span {
            self.0
        }

        fn absorb(&mut self, later: Self) {
            *self = (self.0.hull(later.0), self.1 + later.1);
        }
    }

    #[test]
    fn a_burst_costs_by_the_grain_and_loses_nothing() {
        let wide = Span::new(300_000, 400_000);
        let burst = (0..100_000).map(|index| Span::new(2 * index, 2 * index + 1));
        let spans: Vec<Span> = burst.chain([wide, Span::new(400_000, 400_000)]).collect();
        let item = |index: usize| (spans[index], 1);
        let pyramid = Pyramid::new(spans.len(), item);
        let seen = |window, grain_bits| {
            let mut seen = Vec::new();
            pyramid.visit(Sight { window, grain_bits }, item, |run| seen.push(run));
            seen
        };
        let far = seen(Span::new(0, 500_000), 10);
        assert!(far.len() <= 200_000 / 1024 + 3);
        assert_eq!(far.iter().map(|run| run.1).sum::<usize>(), spans.len());
        assert!(far.contains(&(wide, 1)));
        assert_eq!(seen(Span::new(10, 13), 0), [(Span::new(10, 11), 1), (Span::new(12, 13), 1)]);
    }
}
