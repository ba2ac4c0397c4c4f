//! Facts that link the two shown steps: which event is which, and how far apart they run.

mod drift;
mod range;
mod shift;
mod tasks;

use std::sync::Arc;

pub use drift::{Drift, Jump};
pub use range::Stretch;
pub use shift::Shift;
pub use tasks::task_twins;

use super::Comparison;
use super::tree::Status;
use crate::analysis::{Measure, Profile, ScopedStep, Step};
use crate::model::{Figure, Nanos, OperatorId, Pair, Side, Span, TaskId, ThreadId};

/// Something that can have a twin in the other run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Call(OperatorId),
    Task(TaskId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Host,
    Device,
}

/// Which event of one side's shown step is which of the other's.
pub struct Twins {
    pub comparison: Arc<Comparison>,
    /// The instant of each capture that the shared time axis calls zero.
    pub origins: Pair<Nanos>,
    tasks: Pair<Vec<Option<TaskId>>>,
}

pub struct Link {
    pub twins: Twins,
    pub host: Drift,
    pub device: Drift,
    /// By operator.
    pub call_shifts: Pair<Vec<Shift>>,
    /// By task.
    pub task_shifts: Pair<Vec<Shift>>,
}

impl Link {
    pub fn new(comparison: Arc<Comparison>) -> Self {
        let origins = comparison.scopes.each(|scope| origin(scope.shown_step()));
        let twins = Twins { origins, tasks: task_twins(&comparison), comparison };
        let (host, device) = rayon::join(|| Drift::new(&twins, Place::Host), || Drift::new(&twins, Place::Device));
        let call_shifts = Pair::in_parallel(|side| shift::of_calls(&twins, side));
        let task_shifts = Pair::in_parallel(|side| shift::of_tasks(&twins, side));
        Self { twins, host, device, call_shifts, task_shifts }
    }

    pub fn drift(&self, place: Place) -> &Drift {
        match place {
            Place::Host => &self.host,
            Place::Device => &self.device,
        }
    }

    /// The curves' steps, largest first.
    pub fn jumps(&self) -> Vec<Jump> {
        let mut jumps = [&self.device.jumps[..], &self.host.jumps].concat();
        jumps.sort_by_key(|jump| std::cmp::Reverse(jump.size.abs()));
        jumps
    }
}

/// The instant from which a step's events are timed.
pub fn origin(shown: ScopedStep) -> Nanos {
    match shown.profile.measure {
        Measure::Timeline => shown.step.marker.start,
        Measure::Device => shown.step.span.start,
    }
}

/// The thread of the step's marker, else the one with the most calls.
pub fn main_thread(step: &Step) -> Option<ThreadId> {
    step.thread.or(step.operators.iter().max_by_key(|(_, rows)| rows.len()).map(|&(thread, _)| thread))
}

impl Twins {
    pub fn step(&self, side: Side) -> ScopedStep<'_> {
        self.comparison.scopes[side].shown_step()
    }

    pub fn profile(&self, side: Side) -> &Profile {
        self.step(side).profile
    }

    pub fn twin(&self, side: Side, event: Event) -> Option<Event> {
        match event {
            Event::Call(id) => self.comparison.alignment.twin(side, id).map(Event::Call),
            Event::Task(id) => self.tasks[side].get(id.index()).copied().flatten().map(Event::Task),
        }
    }

    /// An event on its side, and its twin on the other.
    pub fn both(&self, side: Side, event: Event) -> Pair<Option<Event>> {
        Pair::from_fn(|wanted| if wanted == side { Some(event) } else { self.twin(side, event) })
    }

    /// The row of the replaced group that a call is part of.
    pub fn group_around(&self, side: Side, event: Event) -> Option<usize> {
        let tree = &self.comparison.tree;
        let Event::Call(call) = event else { return None };
        let mut row = tree.row_of(side, call)?;
        while matches!(tree.rows[row].status, Status::Removed | Status::Added) {
            let depth = tree.rows[row].depth.checked_sub(1)?;
            row = tree.rows[..row].iter().rposition(|above| above.depth <= depth)?;
        }
        Some(row).filter(|&row| tree.rows[row].status == Status::Replaced)
    }

    /// On its capture's clock.
    pub fn span(&self, side: Side, event: Event) -> Span {
        let capture = &self.profile(side).capture;
        match event {
            Event::Call(id) => capture.operators.span[id],
            Event::Task(id) => capture.tasks.span[id],
        }
    }

    /// When events started, each from its side's origin.
    pub fn start(&self, events: Pair<Option<Event>>) -> Figure {
        Pair::from_fn(|side| Some((self.span(side, events[side]?).start - self.origins[side]) as f64))
    }

    /// How long events took on the host, or kept the device busy. Unknown where that was not recorded.
    pub fn time(&self, events: Pair<Option<Event>>, place: Place) -> Figure {
        Pair::from_fn(|side| {
            let (event, profile) = (events[side]?, self.profile(side));
            let nanos = match (event, place) {
                (Event::Call(id), _) if profile.capture.operators.flags[id].unfinished => None,
                (Event::Call(id), Place::Device) => profile.device.map(|_| profile.device_time(id)),
                (Event::Task(_), Place::Host) => None,
                _ => Some(self.span(side, event).duration()),
            };
            nanos.map(|nanos| nanos as f64)
        })
    }

    /// The length of the longer step.
    fn length(&self) -> f64 {
        Pair::from_fn(|side| Some(self.step(side).step.span.duration() as f64)).largest()
    }
}
