//! The profiler's schedule: which steps it records, and what it does between two steps.

use std::ops::Range;

use super::{Settings, setting};

/// Counted in steps, from step 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Schedule {
    pub skip_first: u32,
    pub wait: u32,
    pub warmup: u32,
    /// Zero counts as one, as it does for the profiler.
    pub active: u32,
    /// Zero repeats until the job ends.
    pub repeat: u32,
    /// The first cycle does not wait.
    pub skip_first_wait: bool,
}

/// A step's place in the schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    /// Before the first cycle or after the last.
    Skipped,
    Waiting,
    Warmup,
    Recorded,
    /// The last recorded step of a cycle.
    Saved,
}

/// What the profiler does during a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Idle,
    Warmup,
    Record,
    Save,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Creates the capture's folder.
    Init,
    WarmUp,
    Start,
    Stop,
    /// Writes `profiler_info`.
    Finalize,
    /// Calls `on_trace_ready`, which normally parses the raw data.
    Ready,
    /// Removes the capture's folder.
    Delete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transition {
    pub actions: &'static [Action],
    /// The profiler prints a warning, which reaches no file.
    pub warns: bool,
}

/// A capture that a job leaves on disk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cycle {
    pub steps: Range<i64>,
    /// The job left the profiler before the cycle's last step.
    pub cut_short: bool,
}

impl Phase {
    pub fn state(self) -> State {
        match self {
            Self::Skipped | Self::Waiting => State::Idle,
            Self::Warmup => State::Warmup,
            Self::Recorded => State::Record,
            Self::Saved => State::Save,
        }
    }
}

impl State {
    /// What happens between this state and the next. `None` is leaving the profiler.
    pub fn transition(self, next: Option<State>) -> Transition {
        use Action::{Delete, Finalize, Init, Ready, Start, Stop, WarmUp};
        use State::{Idle, Record, Save, Warmup};
        let (actions, warns): (&[Action], bool) = match (self, next) {
            (Idle, Some(Idle) | None) | (Warmup, Some(Warmup)) | (Record, Some(Record | Save)) => (&[], false),
            (Idle, Some(Warmup)) => (&[Init, WarmUp], false),
            (Idle, Some(Record | Save)) => (&[Init, Start], false),
            (Warmup, Some(Idle)) => (&[Start, Stop, Finalize], true),
            (Warmup, Some(Record | Save)) => (&[Start], false),
            (Warmup, None) => (&[Finalize, Delete], true),
            (Record, Some(Idle | Warmup)) => (&[Stop, Finalize], true),
            (Record | Save, None) => (&[Stop, Finalize, Ready], true),
            (Save, Some(Idle)) => (&[Stop, Finalize, Ready], false),
            (Save, Some(Warmup)) => (&[Stop, Finalize, Ready, Init, WarmUp], false),
            (Save, Some(Record | Save)) => (&[Stop, Finalize, Ready, Init, Start], false),
        };
        Transition { actions, warns }
    }
}

impl Schedule {
    /// `None` where the capture names no schedule. An invalid value is replaced as the profiler replaces it.
    pub fn from_settings(settings: &Settings) -> Option<Self> {
        let value = |key: &str| settings.get(&format!("{}{key}", setting::SCHEDULE));
        let number = |key: &str| value(key).and_then(|text| text.parse::<u32>().ok()).unwrap_or(0);
        value("active")?;
        Some(Self {
            skip_first: number("skip_first"),
            wait: number("wait"),
            warmup: number("warmup"),
            active: number("active").max(1),
            repeat: number("repeat"),
            skip_first_wait: value("skip_first_wait").is_some_and(|text| !matches!(text, "0" | "false" | "")),
        })
    }

    /// The number of steps from one cycle to the next.
    pub fn period(&self) -> i64 {
        i64::from(self.wait) + i64::from(self.warmup) + i64::from(self.active.max(1))
    }

    /// The step at which the first cycle begins, or would have begun, to wait.
    fn origin(&self) -> i64 {
        i64::from(self.skip_first) - if self.skip_first_wait { i64::from(self.wait) } else { 0 }
    }

    fn has_cycle(&self, cycle: u32) -> bool {
        self.repeat == 0 || cycle < self.repeat
    }

    /// The cycle that waits, warms up or records during `step`.
    pub fn cycle_of(&self, step: i64) -> Option<u32> {
        if step < i64::from(self.skip_first) {
            return None;
        }
        let cycle = u32::try_from(step.checked_sub(self.origin())? / self.period()).ok()?;
        self.has_cycle(cycle).then_some(cycle)
    }

    pub fn phase(&self, step: i64) -> Phase {
        if self.cycle_of(step).is_none() {
            return Phase::Skipped;
        }
        match (step - self.origin()) % self.period() {
            place if place < i64::from(self.wait) => Phase::Waiting,
            place if place < i64::from(self.wait) + i64::from(self.warmup) => Phase::Warmup,
            place if place == self.period() - 1 => Phase::Saved,
            _ => Phase::Recorded,
        }
    }

    /// The steps that a cycle should hold. `None` past the last cycle.
    pub fn steps_of(&self, cycle: u32) -> Option<Range<i64>> {
        let end = self.period().checked_mul(i64::from(cycle) + 1)?.checked_add(self.origin())?;
        self.has_cycle(cycle).then(|| end - i64::from(self.active.max(1))..end)
    }

    /// The captures of a job that runs `steps` steps and then leaves the profiler.
    pub fn play(&self, steps: u32) -> Vec<Cycle> {
        let mut cycles = Vec::new();
        let (mut state, mut recorded) = (State::Idle, 0..0);
        for step in 0..=i64::from(steps) {
            let next = (step < i64::from(steps)).then(|| self.phase(step).state());
            for action in state.transition(next).actions {
                match action {
                    Action::Start => recorded.start = step,
                    Action::Stop => recorded.end = step,
                    Action::Ready => cycles.push(Cycle { steps: recorded.clone(), cut_short: state != State::Save }),
                    Action::Init | Action::WarmUp | Action::Finalize | Action::Delete => {}
                }
            }
            state = next.unwrap_or(State::Idle);
        }
        cycles
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TWICE: Schedule =
        Schedule { skip_first: 1, wait: 2, warmup: 1, active: 2, repeat: 2, skip_first_wait: false };

    fn schedule(values: &[(&str, &str)]) -> Option<Schedule> {
        let values = values.iter().map(|(key, value)| (format!("schedule.{key}"), value.to_string())).collect();
        Schedule::from_settings(&Settings { values, ..Settings::default() })
    }

    fn strip(schedule: Schedule) -> String {
        let letter = |step| match schedule.phase(step) {
            Phase::Skipped => '.',
            Phase::Waiting => '-',
            Phase::Warmup => 'w',
            Phase::Recorded => 'r',
            Phase::Saved => 'S',
        };
        (0..13).map(letter).collect()
    }

    #[test]
    fn all_transitions_make_the_profilers_counts() {
        use Action::{Delete, Finalize, Init, Ready, Start, Stop};
        let states = [State::Idle, State::Warmup, State::Record, State::Save];
        let nexts = || states.map(Some).into_iter().chain([None]);
        let actions: Vec<Action> =
            states.iter().flat_map(|from| nexts().flat_map(|next| from.transition(next).actions)).copied().collect();
        let count = |wanted| actions.iter().filter(|&&action| action == wanted).count();
        assert_eq!([Init, Start, Stop, Finalize, Ready, Delete].map(count), [6, 7, 9, 10, 6, 1]);
    }

    #[test]
    fn phases_repeat_and_then_stop() {
        assert_eq!(strip(TWICE), ".--wrS--wrS..");
        assert_eq!(strip(Schedule { skip_first_wait: true, ..TWICE }), ".wrS--wrS....");
        assert_eq!(strip(Schedule { repeat: 0, ..TWICE }), ".--wrS--wrS--");
        assert_eq!([0, 1, 2].map(|cycle| TWICE.steps_of(cycle)), [Some(4..6), Some(9..11), None]);
    }

    #[test]
    fn leaving_early_cuts_a_cycle_short_or_deletes_it() {
        let whole = Cycle { steps: 4..6, cut_short: false };
        assert_eq!(TWICE.play(20), [whole.clone(), Cycle { steps: 9..11, cut_short: false }]);
        assert_eq!(TWICE.play(10), [whole.clone(), Cycle { steps: 9..10, cut_short: true }]);
        assert_eq!(TWICE.play(9), [whole]);
    }

    #[test]
    fn settings_give_the_steps_that_real_captures_hold() {
        let first = |values| schedule(values).and_then(|schedule| schedule.steps_of(0));
        assert_eq!(first(&[("skip_first", "40"), ("warmup", "10"), ("active", "1")]), Some(50..51));
        assert_eq!(first(&[("skip_first", "12"), ("warmup", "1"), ("active", "1")]), Some(13..14));
        assert_eq!(first(&[("wait", "-3"), ("active", "0")]), Some(0..1));
        assert_eq!(first(&[]), None);
    }
}
