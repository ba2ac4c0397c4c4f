//! The rank and steps of one side that are being compared.

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::Arc;

use super::{Profile, Step, StepId};
use crate::model::{Device, Message, Nanos, OperatorId, RankId, Result, Settings, Span, TaskId, Value};
use crate::read::Run;

/// What the user picked for one side. `None` is the default everywhere.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Choice {
    pub rank: Option<RankId>,
    pub device: Option<Device>,
    pub steps: Option<StepList>,
    /// The step that views of single calls show.
    pub shown: Option<StepRef>,
}

/// Step numbers, written like `5,7-9`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StepList(pub Vec<RangeInclusive<i64>>);

impl FromStr for StepList {
    type Err = Message;

    fn from_str(text: &str) -> Result<Self> {
        let range = |item: &str| {
            let single = item.trim().parse().ok().map(|number| number..=number);
            single.or_else(|| {
                let (first, last) = item.split_once('-')?;
                Some(first.trim().parse().ok()?..=last.trim().parse().ok()?).filter(|range| !range.is_empty())
            })
        };
        let ranges = text.split(',').map(range).collect::<Option<_>>();
        ranges.map(Self).ok_or_else(|| Message::new("bad-step-list").with("text", Value::text(text)))
    }
}

impl FromIterator<i64> for StepList {
    fn from_iter<I: IntoIterator<Item = i64>>(numbers: I) -> Self {
        let mut numbers = Vec::from_iter(numbers);
        numbers.sort_unstable();
        numbers.dedup();
        Self(numbers.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..=run[run.len() - 1]).collect())
    }
}

impl std::fmt::Display for StepList {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let text = |range: &RangeInclusive<i64>| match (range.start(), range.end()) {
            (first, last) if first == last => first.to_string(),
            (first, last) => format!("{first}-{last}"),
        };
        out.write_str(&self.0.iter().map(text).collect::<Vec<_>>().join(","))
    }
}

/// A step of one of a rank's captures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StepRef {
    pub capture: usize,
    pub step: StepId,
}

#[derive(Clone, Debug)]
pub struct Scope {
    pub run: Arc<Run>,
    pub rank: RankId,
    /// One for each capture of the rank.
    pub profiles: Vec<Arc<Profile>>,
    /// Never empty.
    pub steps: Vec<StepRef>,
    pub shown: StepRef,
    /// Narrows the steps to what the host started within it.
    window: Option<Span>,
}

/// A step in scope, with what is needed to read it.
#[derive(Clone, Copy)]
pub struct ScopedStep<'a> {
    /// Its place among the steps in scope.
    pub place: usize,
    pub id: StepRef,
    pub profile: &'a Profile,
    pub step: &'a Step,
    scope: &'a Scope,
}

impl Scope {
    pub fn new(run: Arc<Run>, rank: RankId, profiles: Vec<Arc<Profile>>, choice: &Choice) -> Result<Self> {
        let step = |id: &StepRef| &profiles[id.capture].steps[id.step];
        let of_capture = |capture: usize| {
            (0..profiles[capture].steps.len()).map(move |index| StepRef { capture, step: StepId::new(index) })
        };
        let all: Vec<StepRef> = (0..profiles.len()).flat_map(of_capture).collect();
        let keep =
            |wanted: &dyn Fn(&Step) -> bool| all.iter().copied().filter(|id| wanted(step(id))).collect::<Vec<_>>();
        let steps = match &choice.steps {
            Some(list) => {
                let known: StepList = all.iter().map(|id| step(id).number).collect();
                let has = |list: &StepList, number: &i64| list.0.iter().any(|range| range.contains(number));
                let ends = list.0.iter().flat_map(|range| [range.start(), range.end()]);
                if let Some(&missing) = ends.into_iter().find(|number| !has(&known, number)) {
                    let message = Message::new("no-such-step").with("step", Value::Id(missing));
                    return Err(message.with("steps", Value::text(known)).in_file(&run.path));
                }
                keep(&|step| has(list, &step.number))
            }
            None => keep(&|step| step.complete),
        };
        let steps = if steps.is_empty() { all.clone() } else { steps };
        let mut by_length = steps.clone();
        by_length.sort_by_key(|id| step(id).duration);
        let shown = choice.shown.filter(|id| all.contains(id)).unwrap_or(by_length[(by_length.len() - 1) / 2]);
        Ok(Self { run, rank, profiles, steps, shown, window: None })
    }

    /// The shown step alone, and of it only the operators and launches that start within `window`.
    pub fn excerpt(&self, window: Span) -> Self {
        Self { steps: vec![self.shown], window: Some(window), ..self.clone() }
    }

    pub(super) fn admits(&self, instant: Nanos) -> bool {
        self.window.is_none_or(|window| window.contains(instant))
    }

    pub fn each_step(&self) -> impl ExactSizeIterator<Item = ScopedStep<'_>> + Clone {
        self.steps.iter().enumerate().map(|(place, &id)| self.scoped(place, id))
    }

    pub fn shown_step(&self) -> ScopedStep<'_> {
        self.scoped(0, self.shown)
    }

    fn scoped(&self, place: usize, id: StepRef) -> ScopedStep<'_> {
        let profile = &*self.profiles[id.capture];
        ScopedStep { place, id, profile, step: &profile.steps[id.step], scope: self }
    }

    /// A step's place in scope, if it is in it.
    pub fn place_of(&self, id: StepRef) -> Option<usize> {
        self.steps.binary_search(&id).ok()
    }

    /// Turns a sum over the steps into their mean.
    pub fn mean(&self, total: i64) -> f64 {
        total as f64 / self.steps.len() as f64
    }

    /// A figure of every step, if every step has it.
    pub fn per_step(&self, figure: impl Fn(&Step) -> Option<Nanos>) -> Option<Vec<f64>> {
        self.each_step().map(|scoped| Some(figure(scoped.step)? as f64)).collect()
    }

    /// The mean of a figure, if every step has it.
    pub fn mean_of(&self, figure: impl Fn(&Step) -> Option<Nanos>) -> Option<f64> {
        Some(self.mean(self.each_step().map(|scoped| figure(scoped.step)).sum::<Option<Nanos>>()?))
    }

    pub fn step_time(&self) -> Option<f64> {
        self.mean_of(|step| step.duration)
    }

    /// Whether device figures are known.
    pub fn has_tasks(&self) -> bool {
        self.each_step().all(|scoped| scoped.profile.device.is_some())
    }

    /// Whether host figures are known.
    pub fn has_operators(&self) -> bool {
        self.each_step().all(|scoped| !scoped.profile.capture.operators.is_empty())
    }

    /// Whether tasks can be traced to the threads that launched them, and so to operators.
    pub fn has_launches(&self) -> bool {
        let mut launches = self.profiles.iter().flat_map(|profile| profile.capture.tasks.launch.iter().flatten());
        launches.any(|launch| launch.thread.is_some())
    }

    /// Whether it is known what the host did while the device, if there is one, waited.
    pub fn explains_waits(&self) -> bool {
        self.has_operators() && (self.has_launches() || !self.has_tasks())
    }

    pub fn kernels_lost(&self) -> bool {
        self.each_step().any(|scoped| scoped.profile.capture.kernels_lost)
    }

    pub fn settings(&self) -> &Settings {
        &self.profiles[0].capture.settings
    }
}

impl<'a> ScopedStep<'a> {
    /// Thread by thread, parents first.
    pub fn operators(self) -> impl Iterator<Item = OperatorId> + 'a {
        let spans = &self.profile.capture.operators.span;
        let rows = self.step.operators.iter().flat_map(|(_, rows)| rows.clone());
        rows.filter(move |&row| self.scope.admits(spans[row].start)).map(OperatorId::new)
    }

    /// Whether an operator that is open during this step also began in it.
    pub(super) fn has_started(self, id: OperatorId) -> bool {
        let start = self.profile.capture.operators.span[id].start;
        start >= self.step.marker.start && self.scope.admits(start)
    }

    /// By start.
    pub fn tasks(self) -> impl Iterator<Item = TaskId> + 'a {
        let tasks = &self.profile.capture.tasks;
        let asked_at = move |id: TaskId| tasks.launch[id].map_or(tasks.span[id].start, |launch| launch.at);
        self.profile.tasks_in(self.id.step).iter().copied().filter(move |&id| self.scope.admits(asked_at(id)))
    }
}
