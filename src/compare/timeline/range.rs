//! A range of one side's time, and its counterpart on the other.

use super::{Drift, Link, Place};
use crate::model::{Nanos, Pair, Side, Span, TaskId};

/// The same part of both steps, each on its capture's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stretch {
    /// When the host started the work.
    pub host: Pair<Span>,
    /// When the device did it, if it had any to do.
    pub device: Pair<Option<Span>>,
}

impl Link {
    /// On the device, `range` stands for the tasks that start in it.
    pub fn stretch(&self, side: Side, place: Place, range: Span) -> Stretch {
        let own = match place {
            Place::Host => range,
            Place::Device => self.launches_of(side, range).unwrap_or(Span::new(range.start, range.start)),
        };
        let anchors = self.anchors(side);
        let other = Span::new(counterpart(&anchors, own.start), counterpart(&anchors, own.end));
        let other = Span::new(other.start, other.end.max(other.start));
        let host = Pair::from_fn(|wanted| if wanted == side { own } else { other });
        let device = Pair::from_fn(|side| {
            let scope = self.twins.comparison.scopes[side].excerpt(host[side]);
            let spans = &self.twins.profile(side).capture.tasks.span;
            scope.shown_step().tasks().map(|id| spans[id]).reduce(Span::hull)
        });
        Stretch { host, device }
    }

    /// When the host asked for a task, or without a record of that, when it started.
    fn asked_at(&self, side: Side, id: TaskId) -> Nanos {
        let tasks = &self.twins.profile(side).capture.tasks;
        tasks.launch[id].map_or(tasks.span[id].start, |launch| launch.at)
    }

    /// From the first launch of the tasks that start in `range` to the last, with the calls that made only these.
    fn launches_of(&self, side: Side, range: Span) -> Option<Span> {
        let shown = self.twins.step(side);
        let (profile, capture) = (shown.profile, &shown.profile.capture);
        let asked = |id: TaskId| Span::new(self.asked_at(side, id), self.asked_at(side, id) + 1);
        let chosen = |id: &TaskId| range.contains(capture.tasks.span[*id].start);
        let launches = shown.tasks().filter(chosen).map(asked).reduce(Span::hull)?;
        let first = shown.tasks().filter(chosen).min_by_key(|&id| asked(id))?;
        let callers = profile.owner[first].into_iter().flat_map(|owner| profile.tree.lineage(owner));
        let outermost = callers.take_while(|&id| profile.all_tasks(id).iter().all(chosen)).last();
        Some(Span::new(outermost.map_or(launches.start, |id| capture.operators.span[id].start), launches.end))
    }

    /// Instants of `side` and of the other side that are known to correspond.
    fn anchors(&self, side: Side) -> Vec<(Nanos, Nanos)> {
        let twins = &self.twins;
        let markers = Pair::from_fn(|side| twins.step(side).step.marker);
        let on_curve = |drift: &Drift, index| Pair::from_fn(|side| drift.times(index)[side] + twins.origins[side]);
        let mut anchors = vec![markers.map(|marker| marker.start), markers.map(|marker| marker.end)];
        anchors.extend((0..self.host.lags.len()).map(|index| on_curve(&self.host, index)));
        if self.host.lags.is_empty() {
            let pairs =
                twins.step(Side::Base).tasks().filter_map(|id| Pair::new(Some(id), twins.tasks.base[id]).both());
            anchors.extend(pairs.map(|pair| Pair::from_fn(|side| self.asked_at(side, pair[side]))));
        }
        anchors.into_iter().map(|times| (times[side], times[side.other()])).collect()
    }
}

/// In proportion between the nearest anchors, so that an event is before an instant on both sides or on neither.
fn counterpart(anchors: &[(Nanos, Nanos)], instant: Nanos) -> Nanos {
    let before = anchors.iter().filter(|anchor| anchor.0 < instant).max();
    let after = anchors.iter().filter(|anchor| anchor.0 >= instant).min();
    match (before, after) {
        (Some(&(from, other_from)), Some(&(to, other_to))) => {
            let share = (instant - from) as f64 / (to - from) as f64;
            other_from + (share * (other_to - other_from) as f64).ceil() as Nanos
        }
        (Some(&(own, other)), None) | (None, Some(&(own, other))) => other.saturating_add(instant - own),
        (None, None) => instant,
    }
}
