//! How far the candidate is behind the baseline, at the start and the end of each event that both have.

use std::cmp::Reverse;
use std::iter::successors;
use std::ops::Range;
use std::sync::Arc;

use rayon::slice::ParallelSliceMut;

use super::{Event, Place, Twins, main_thread};
use crate::model::{Nanos, OperatorId, Pair, Side, Span, TaskId, TaskKind};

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
    /// Where each side's step begins, from its origin. A device may be busy with the step before until then.
    start: Pair<Nanos>,
    /// The communication and copies that compute may have waited for, by their end.
    transfers: Pair<Vec<TaskId>>,
}

/// When an event starts or ends on both sides, from their origins, and the baseline's event.
type Edge = (Nanos, Nanos, Event);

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
    /// The event that changed, that only one side has, or that was waited for.
    pub cause: (Side, Event),
    /// Nothing that was recorded took the time, and `cause` is only what came next.
    pub is_wait: bool,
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
        let start = Pair::from_fn(|side| match place {
            Place::Host => 0,
            Place::Device => twins.step(side).step.span.start - twins.origins[side],
        });
        edges.retain(|&(base, cand, _)| base >= start.base && cand >= start.cand);
        edges.par_sort_by_key(|&(base, cand, _)| (base, cand));
        let edges = in_common_order(&edges);
        let transfers = Pair::from_fn(|side| if place == Place::Device { transfers(twins, side) } else { Vec::new() });
        let lags = edges.iter().map(|&(base, cand, _)| (base, (cand - base) as f64)).collect();
        let mut drift = Self {
            place,
            lags,
            events: edges.iter().map(|edge| edge.2).collect(),
            jumps: Vec::new(),
            start,
            transfers,
        };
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
        index.checked_sub(1).map_or(self.start, |before| self.times(before))
    }

    fn rise(&self, index: usize) -> Nanos {
        let before = self.times_before(index);
        self.lags[index].1 as Nanos - (before.cand - before.base)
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
        let filler = (!is_whole_event).then(|| self.filler(twins, side, Span::new(from, to))).flatten();
        let starts_here = !is_whole_event && twins.span(Side::Base, event).start == at + twins.origins.base;
        let cause = filler.map_or((Side::Base, event), |filler| (side, filler));
        Jump { place: self.place, at, size, lag, cause, is_wait: starts_here && filler.is_none() }
    }

    /// What takes most of a gap, of the events without a twin and the transfers, if they fill a good part of it.
    fn filler(&self, twins: &Twins, side: Side, gap: Span) -> Option<Event> {
        let (transfers, spans) = (&self.transfers[side], &twins.profile(side).capture.tasks.span);
        let [first, end] = [gap.start, gap.end].map(|limit| transfers.partition_point(|&id| spans[id].end <= limit));
        let mut events = starting_in(twins, side, self.place, gap);
        events.retain(|&event| twins.twin(side, event).is_none());
        events.extend(transfers[first..end].iter().map(|&id| Event::Task(id)));
        let length = |event: &Event| twins.span(side, *event).clip(gap).map_or(0, Span::duration);
        let filled: Nanos = events.iter().map(length).sum();
        events.into_iter().max_by_key(length).filter(|_| filled >= gap.duration() / 4)
    }
}

/// The most edges that both sides pass in the same order. Threads and streams interleave differently from run to run,
/// and taking turns between their lags would look like time lost and won.
fn in_common_order(edges: &[Edge]) -> Vec<Edge> {
    // By length, the chain that ends earliest in the candidate. By edge, the one before it in its chain.
    let (mut chains, mut before): (Vec<u32>, Vec<Option<u32>>) = Default::default();
    for (index, edge) in edges.iter().enumerate() {
        let precedes = |&end: &u32| edges[end as usize].1 <= edge.1;
        let length = if chains.last().is_none_or(precedes) { chains.len() } else { chains.partition_point(precedes) };
        before.push(chains[..length].last().copied());
        match chains.get_mut(length) {
            Some(end) => *end = index as u32,
            None => chains.push(index as u32),
        }
    }
    let backwards = successors(chains.last().copied(), |&index| before[index as usize]);
    let mut kept: Vec<Edge> = backwards.map(|index| edges[index as usize]).collect();
    kept.reverse();
    kept
}

fn transfers(twins: &Twins, side: Side) -> Vec<TaskId> {
    let tasks = &twins.profile(side).capture.tasks;
    let mut transfers: Vec<TaskId> =
        twins.step(side).tasks().filter(|&id| tasks.kind[id] != TaskKind::Compute).collect();
    transfers.sort_by_key(|&id| tasks.span[id].end);
    transfers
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
    let main = main_thread(shown.step);
    let computes = |id| profile.own_tasks(id).iter().any(|&task| profile.capture.tasks.kind[task] == TaskKind::Compute);
    let drives = move |id: OperatorId| profile.capture.operators.flags[id].backward || computes(id);
    let stepping = threads
        .iter()
        .filter(move |(thread, rows)| Some(*thread) == main || rows.clone().map(OperatorId::new).any(drives));
    stepping.map(|(_, rows)| rows.clone())
}

fn starting_in(twins: &Twins, side: Side, place: Place, gap: Span) -> Vec<Event> {
    let shown = twins.step(side);
    let capture = &shown.profile.capture;
    match place {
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
    }
}
