//! The captures that a rank left behind, set against the profiler's schedule.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use crate::analysis::{Profile, Scope};
use crate::model::schedule::{Action, Phase, Schedule, State};
use crate::model::{Message, UNMARKED_STEP, Value};
use crate::read::{FileKind, Source};

#[derive(Clone, Debug, Default)]
pub struct Cycles {
    /// Only Ascend captures name theirs.
    pub schedule: Option<Schedule>,
    pub captures: Vec<Recorded>,
    /// From step 0, or without a schedule from the first that was found, to the last that was planned or found.
    pub strip: Vec<Stretch>,
    /// Why a capture does not hold what the schedule asks for.
    pub notes: Vec<Message>,
}

/// The numbered steps of one capture, each with whether it is complete.
pub type Recorded = Vec<(i64, bool)>;

/// One step, or many that are alike.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stretch {
    pub steps: RangeInclusive<i64>,
    /// `None` without a schedule.
    pub phase: Option<Phase>,
    /// The capture that holds it, and whether it is complete there.
    pub found: Option<(usize, bool)>,
}

/// More steps than this that are alike become one stretch, between their first and last few.
const MOST_ALIKE: i64 = 12;
const SHOWN_AT_ENDS: i64 = 3;
/// The strip goes on for no more planned cycles than this.
const MOST_CYCLES: u32 = 16;

impl Cycles {
    pub fn of(scope: &Scope) -> Self {
        let steps = |profile: &Profile| {
            let numbered = profile.steps.iter().filter(|step| step.number != UNMARKED_STEP);
            numbered.map(|step| (step.number, step.complete)).collect()
        };
        let captures: Vec<Recorded> = scope.profiles.iter().map(|profile| steps(profile)).collect();
        let schedule = Schedule::from_settings(scope.settings());
        let mut notes = Vec::new();
        if let Some(schedule) = schedule {
            notes.extend(captures.iter().filter_map(|steps| explain(&schedule, steps)));
            let found = captures.len();
            if found < schedule.repeat as usize {
                let planned = Value::count(schedule.repeat as usize);
                notes.push(Message::new("cycle-fewer").with("found", Value::count(found)).with("planned", planned));
            }
        }
        let sources = || scope.run.ranks.iter().flat_map(|rank| &rank.captures);
        for (key, is_so) in
            [("cycle-not-finalized", is_unfinalized as fn(&&Source) -> bool), ("cycle-not-parsed", is_unparsed)]
        {
            if let Some(first) = sources().find(is_so) {
                let count = Value::count(sources().filter(is_so).count());
                notes.push(Message::new(key).with("count", count).with("path", first.path.as_path()));
            }
        }
        Self { strip: strip(schedule, &captures), schedule, captures, notes }
    }
}

fn strip(schedule: Option<Schedule>, captures: &[Recorded]) -> Vec<Stretch> {
    let mut found = BTreeMap::new();
    for (capture, steps) in captures.iter().enumerate() {
        found.extend(steps.iter().map(|&(number, is_complete)| (number, (capture, is_complete))));
    }
    // Between two neighbouring edges, neither the phase nor the capture changes.
    let mut edges: BTreeSet<i64> = found.keys().flat_map(|&step| [step, step.saturating_add(1)]).collect();
    if let Some(schedule) = schedule {
        let seen = found.keys().filter_map(|&step| schedule.cycle_of(step));
        let cycles =
            (0..schedule.repeat.clamp(1, MOST_CYCLES)).chain(seen).filter_map(|cycle| schedule.steps_of(cycle));
        let warmup = i64::from(schedule.warmup);
        edges.extend(cycles.flat_map(|steps| [steps.start - warmup, steps.start, steps.end - 1, steps.end]));
        edges.extend([0, schedule.skip_first.into()]);
    }
    let edges: Vec<i64> = edges.into_iter().collect();
    let stretch = |first: i64, last: i64| Stretch {
        steps: first..=last,
        phase: schedule.map(|schedule| schedule.phase(first)),
        found: found.get(&first).copied(),
    };
    let pieces: Vec<Stretch> = edges.windows(2).map(|pair| stretch(pair[0], pair[1] - 1)).collect();
    let mut strip = Vec::new();
    for alike in pieces.chunk_by(|a, b| (a.phase, a.found) == (b.phase, b.found)) {
        let (first, last) = (*alike[0].steps.start(), *alike[alike.len() - 1].steps.end());
        let single = |step| Stretch { steps: step..=step, ..alike[0].clone() };
        if last - first < MOST_ALIKE {
            strip.extend((first..=last).map(single));
        } else {
            strip.extend((first..first + SHOWN_AT_ENDS).map(single));
            strip.push(stretch(first + SHOWN_AT_ENDS, last - SHOWN_AT_ENDS));
            strip.extend((last - SHOWN_AT_ENDS + 1..=last).map(single));
        }
    }
    strip
}

/// The markers are trusted over the schedule, whose numbers dynamic profiling shifts.
fn explain(schedule: &Schedule, steps: &[(i64, bool)]) -> Option<Message> {
    let first = steps.first()?.0;
    let whole = steps.iter().filter(|(_, complete)| *complete).count();
    let planned =
        schedule.cycle_of(first).and_then(|cycle| schedule.steps_of(cycle)).filter(|steps| steps.start == first);
    let about = |key| Message::new(key).with("step", Value::Id(first));
    let place = planned.clone().or_else(|| schedule.steps_of(0))?;
    let state = schedule.phase((place.start + whole.max(1) as i64).min(place.end) - 1).state();
    if state != State::Save && state.transition(None).actions.contains(&Action::Ready) {
        let active = Value::count(schedule.active as usize);
        return Some(about("cycle-cut-short").with("found", Value::count(whole)).with("planned", active));
    }
    planned.is_none().then(|| about("cycle-shifted"))
}

/// [`Action::Finalize`] writes the file that is missing.
fn is_unfinalized(source: &&Source) -> bool {
    let is_frameworks = source.path.to_string_lossy().ends_with("_ascend_pt");
    is_frameworks && source.files.first(FileKind::ProfilerInfo).is_none()
}

/// [`Action::Ready`] parses the raw data, and a timeline or a database is the least that it writes.
fn is_unparsed(source: &&Source) -> bool {
    source.has_raw_data
        && [FileKind::Timeline, FileKind::Database].iter().all(|&kind| source.files.first(kind).is_none())
}
