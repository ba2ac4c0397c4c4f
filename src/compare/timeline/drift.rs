//! How far the candidate is behind the baseline, at the start and the end of each event that both have.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use rayon::slice::ParallelSliceMut;

use super::{Event, Place, Twins};
use crate::model::{Nanos, OperatorId, Pair, Side, Span, TaskKind};

/// A smaller share of the step is no jump.
const LEAST_JUMP: f64 = 0.002;
const MOST_JUMPS: usize = 32;

pub struct Drift {
    pub place: Place,
    /// The baseline's time from its origin, and how much later the candidate got there. Sorted by time.
    pub lags: Arc<[(Nanos, f64)]>,
    /// By lag: the baseline's event that starts or ends there.
    events: Vec<Event>,
    /// The largest steps of the curve, largest first.
    pub jumps: Vec<Jump>,
}

/// A step in the curve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Jump {
    pub place: Place,
    /// The baseline's time, from its origin.
    pub at: Nanos,
    /// The time that the candidate lost.
    pub size: Nanos,
    /// The lag after the step.
    pub lag: f64,
    /// The event that changed or that only one side has. For a longer wait, the event that ended it.
    pub cause: (Side, Event),
}

impl Drift {
    pub(super) fn new(twins: &Twins, place: Place) -> Self {
        let mut edges = Vec::new();
        for event in pace_setters(twins, place) {
            let Some(twin) = twins.twin(Side::Base, event) else { continue };
            let (base, cand) = (twins.span(Side::Base, event), twins.span(Side::Cand, twin));
            let edge = |base, cand| (base - twins.origins.base, cand - twins.origins.cand, event);
            edges.push(edge(base.start, cand.start));
            if twins.time(Pair::new(Some(event), Some(twin)), place).diff().is_some() {
                edges.push(edge(base.end, cand.end));
            }
        }
        edges.par_sort_by_key(|&(base, cand, _)| (base, cand));
        let lags = edges.iter().map(|&(base, cand, _)| (base, (cand - base) as f64)).collect();
        let mut drift = Self { place, lags, events: edges.iter().map(|edge| edge.2).collect(), jumps: Vec::new() };
        let least = (LEAST_JUMP * twins.length()) as Nanos;
        let mut large: Vec<usize> = (0..edges.len()).filter(|&index| drift.rise(index).abs() > least).collect();
        large.sort_by_key(|&index| Reverse(drift.rise(index).abs()));
        drift.jumps = large.into_iter().take(MOST_JUMPS).map(|index| drift.jump(twins, index)).collect();
        drift
    }

    /// Both sides' times at a point of the curve, from their origins.
    pub(super) fn times(&self, index: usize) -> Pair<Nanos> {
        let (at, lag) = self.lags[index];
        Pair::new(at, at + lag as Nanos)
    }

    /// The lag that holds at a time of one side, from its origin.
    pub fn lag_at(&self, side: Side, at: Nanos) -> Option<Nanos> {
        let passed =
            self.lags.partition_point(|&(base, lag)| base + if side == Side::Cand { lag as Nanos } else { 0 } <= at);
        Some(self.lags[passed.checked_sub(1)?].1 as Nanos)
    }

    fn times_before(&self, index: usize) -> Pair<Nanos> {
        index.checked_sub(1).map_or_else(Pair::default, |before| self.times(before))
    }

    fn rise(&self, index: usize) -> Nanos {
        (self.lags[index].1 - index.checked_sub(1).map_or(0.0, |before| self.lags[before].1)) as Nanos
    }

    /// The largest step within `near`, else the last one before it.
    pub fn jump_near(&self, twins: &Twins, near: Span) -> Option<Jump> {
        let [first, end] = [near.start, near.end].map(|limit| self.lags.partition_point(|&(at, _)| at < limit));
        let index = (first..end).max_by_key(|&index| self.rise(index).abs()).or(first.checked_sub(1))?;
        Some(self.jump(twins, index))
    }

    fn jump(&self, twins: &Twins, index: usize) -> Jump {
        let (size, (at, lag), event) = (self.rise(index), self.lags[index], self.events[index]);
        let side = if size > 0 { Side::Cand } else { Side::Base };
        let [from, to] = [self.times_before(index), self.times(index)].map(|times| times[side] + twins.origins[side]);
        let is_whole_event = index > 0 && self.events[index - 1] == event;
        let unpaired = (!is_whole_event).then(|| longest_unpaired(twins, side, self.place, Span::new(from, to)));
        let cause = unpaired.flatten().map_or((Side::Base, event), |unpaired| (side, unpaired));
        Jump { place: self.place, at, size, lag, cause }
    }
}

/// The baseline's events that make the step's pace. Communication, copies and helper threads run beside them, so
/// their lags would only be spikes.
fn pace_setters(twins: &Twins, place: Place) -> Vec<Event> {
    let shown = twins.step(Side::Base);
    match place {
        Place::Host => {
            stepping_threads(twins, Side::Base).flatten().map(|row| Event::Call(OperatorId::new(row))).collect()
        }
        Place::Device => {
            let computes = |id: &_| shown.profile.capture.tasks.kind[*id] == TaskKind::Compute;
            let any_computes = shown.tasks().any(|id| computes(&id));
            shown.tasks().filter(|id| !any_computes || computes(id)).map(Event::Task).collect()
        }
    }
}

/// The operator rows of the thread that runs the step, and of those that run its backward pass or launch its kernels.
fn stepping_threads(twins: &Twins, side: Side) -> impl Iterator<Item = Range<usize>> {
    let shown = twins.step(side);
    let (profile, threads) = (shown.profile, &shown.step.operators);
    let main = shown.step.thread.or(threads.iter().max_by_key(|(_, rows)| rows.len()).map(|&(thread, _)| thread));
    let computes = |id| profile.own_tasks(id).iter().any(|&task| profile.capture.tasks.kind[task] == TaskKind::Compute);
    let drives = move |id: OperatorId| profile.capture.operators.flags[id].backward || computes(id);
    let stepping = threads
        .iter()
        .filter(move |(thread, rows)| Some(*thread) == main || rows.clone().map(OperatorId::new).any(drives));
    stepping.map(|(_, rows)| rows.clone())
}

/// Among the events that start in `gap` and have no twin, if it fills a good part of the gap together with the others.
fn longest_unpaired(twins: &Twins, side: Side, place: Place, gap: Span) -> Option<Event> {
    let shown = twins.step(side);
    let capture = &shown.profile.capture;
    let events: Vec<Event> = match place {
        Place::Host => {
            let within = |rows: Range<usize>| {
                let first_at = |limit| {
                    rows.start + capture.operators.span[rows.clone()].partition_point(|span| span.start < limit)
                };
                first_at(gap.start)..first_at(gap.end)
            };
            stepping_threads(twins, side).flat_map(within).map(|row| Event::Call(OperatorId::new(row))).collect()
        }
        Place::Device => {
            let tasks = shown.profile.tasks_in(shown.id.step);
            let rest = &tasks[tasks.partition_point(|&id| capture.tasks.span[id].start < gap.start)..];
            rest.iter().take_while(|&&id| capture.tasks.span[id].start < gap.end).map(|&id| Event::Task(id)).collect()
        }
    };
    let length = |event: &Event| twins.span(side, *event).duration();
    let unpaired = events.into_iter().filter(|&event| twins.twin(side, event).is_none());
    let filled: Nanos = unpaired.clone().map(|event| length(&event)).sum();
    unpaired.max_by_key(length).filter(|_| filled >= gap.duration() / 4)
}
