//! How each event differs from its twin.

use super::{Event, Place, Twins};
use crate::model::{Figure, Side};

/// A single call varies by this share from run to run.
const USUAL_SPREAD: f64 = 0.1;
/// The shares of the step from which a difference counts as slight, clear and large.
const GRADES: [f64; 3] = [0.000_2, 0.002, 0.008];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    /// Outside the shown step, or of a kind that the other side did not record.
    NotCompared,
    Same,
    /// With a grade from 1 to 3.
    Slower(u8),
    Faster(u8),
    Added,
    Removed,
}

pub(super) fn of_calls(twins: &Twins, side: Side) -> Vec<Shift> {
    let mut shifts = vec![Shift::NotCompared; twins.profile(side).capture.operators.len()];
    if twins.comparison.scopes[side.other()].has_operators() {
        let length = twins.length();
        twins.step(side).operators().for_each(|id| shifts[id] = of_event(twins, side, Event::Call(id), length));
    }
    shifts
}

pub(super) fn of_tasks(twins: &Twins, side: Side) -> Vec<Shift> {
    let mut shifts = vec![Shift::NotCompared; twins.profile(side).capture.tasks.len()];
    if twins.comparison.scopes[side.other()].has_tasks() {
        let length = twins.length();
        twins.step(side).tasks().for_each(|id| shifts[id] = of_event(twins, side, Event::Task(id), length));
    }
    shifts
}

/// A call goes by its host time or its device time, whichever changed more.
fn of_event(twins: &Twins, side: Side, event: Event, step_length: f64) -> Shift {
    let events = twins.both(side, event);
    if events[side.other()].is_none() {
        return if side == Side::Base { Shift::Removed } else { Shift::Added };
    }
    let beyond_spread = |time: Figure| Some(time.diff()?).filter(|diff| diff.abs() > USUAL_SPREAD * time.largest());
    let [host, device] =
        [Place::Host, Place::Device].map(|place| beyond_spread(twins.time(events, place)).unwrap_or(0.0));
    let diff = if host.abs() > device.abs() { host } else { device };
    match GRADES.iter().filter(|&&share| diff.abs() > share * step_length).count() as u8 {
        0 => Shift::Same,
        grade if diff > 0.0 => Shift::Slower(grade),
        grade => Shift::Faster(grade),
    }
}
