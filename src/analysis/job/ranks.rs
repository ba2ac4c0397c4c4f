//! Every rank's steps, side by side.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::gaps::{self, Gap};
use super::links::{self, Link};
use super::stages::{self, Imbalance};
use super::stragglers::{self, Straggler};
use super::{Call, Instances, Share, Survey, calls};
use crate::analysis::{Measure, Parts, Scope, StepList, median};
use crate::model::{Message, Nanos, RankId, Value, setting};

/// The same step on every rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StepKey {
    /// The capture, where a rank's captures repeat step numbers, and otherwise zero.
    pub round: usize,
    pub number: i64,
}

#[derive(Clone, Copy, Debug)]
pub struct RankStep {
    pub key: StepKey,
    pub capture: usize,
    pub duration: Option<Nanos>,
    pub parts: Option<Parts>,
    pub complete: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Table,
    Timeline,
}

#[derive(Clone, Debug)]
pub struct RankFigures {
    pub id: RankId,
    pub stage: usize,
    pub origin: Origin,
    /// Sorted by key.
    pub steps: Vec<RankStep>,
    /// Of the steps in scope. `None` where nothing is known of the rank's communication.
    pub calls: Option<Vec<Call>>,
}

#[derive(Debug, Default)]
pub struct Job {
    /// Those that have been read, by stage and id.
    pub ranks: Vec<RankFigures>,
    /// The rank in scope.
    pub current: RankId,
    /// The ranks are the devices of one process.
    pub by_device: bool,
    /// How many ranks have yet to be read.
    pub pending: usize,
    /// The steps in scope, in order.
    pub steps: Vec<StepKey>,
    pub instances: Instances,
    pub gaps: Vec<Gap>,
    /// Finding no straggler means that there is none.
    pub can_name_stragglers: bool,
    /// Worst first.
    pub stragglers: Vec<Straggler>,
    /// Where most ranks are late together, so that none stands out: the rank that waits for them, and how long.
    pub longest_wait: Option<(RankId, f64)>,
    /// How much longer the heaviest stage computes than the lightest.
    pub stage_gap: Option<f64>,
    pub imbalance: Option<Imbalance>,
    pub links: Vec<Link>,
    pub notices: Vec<Message>,
}

impl RankFigures {
    pub fn step(&self, key: StepKey) -> Option<&RankStep> {
        self.steps.binary_search_by_key(&key, |step| step.key).ok().map(|at| &self.steps[at])
    }

    /// The mean over those of `steps` that the rank has, if they all have the figure.
    pub fn mean(&self, steps: &[StepKey], figure: impl Fn(&RankStep) -> Option<Nanos>) -> Option<f64> {
        let known = steps.iter().filter_map(|&key| self.step(key));
        let (sum, count) =
            known.into_iter().try_fold((0.0, 0.0), |(sum, n), step| Some((sum + figure(step)? as f64, n + 1.0)))?;
        (count > 0.0).then(|| sum / count)
    }

    fn new(survey: &Survey, id: RankId, stage: usize, measure: Measure) -> Option<Self> {
        let (tables, timeline) = (survey.tables.get(&id).filter(|_| !survey.is_by_device()), survey.timeline(id));
        let (origin, mut steps) = match (tables, timeline) {
            (Some(tables), _) if survey.uses_table(id) => (Origin::Table, tables.steps.clone()),
            (_, Some(timeline)) if measure == Measure::Device => (Origin::Timeline, timeline.device_steps.clone()),
            (_, Some(timeline)) => (Origin::Timeline, timeline.steps.clone()),
            (Some(tables), None) if !tables.calls.is_empty() && !survey.has_events(id) => (Origin::Table, Vec::new()),
            _ => return None,
        };
        let recorded = tables.map_or(&[][..], |tables| &tables.calls);
        let mut calls = match timeline.and_then(|timeline| timeline.calls.as_ref()) {
            Some(timed) if !timed.is_empty() || recorded.is_empty() => Some(calls::joined(timed, recorded)),
            _ => (!recorded.is_empty()).then(|| recorded.to_vec()),
        };
        if steps.is_empty() {
            let keys: BTreeSet<StepKey> = recorded.iter().map(|call| call.step).collect();
            let untimed =
                |key: StepKey| RankStep { key, capture: key.round, duration: None, parts: None, complete: true };
            steps.extend(keys.into_iter().map(untimed));
        }
        if steps.iter().map(|step| step.key.number).collect::<FxHashSet<_>>().len() == steps.len() {
            steps.iter_mut().for_each(|step| step.key.round = 0);
            calls.iter_mut().flatten().for_each(|call| call.step.round = 0);
        }
        steps.sort_by_key(|step| step.key);
        Some(Self { id, stage, origin, steps, calls })
    }
}

impl Job {
    /// `picked` is the user's choice of steps.
    pub fn new(survey: &Survey, scope: &Scope, picked: Option<&StepList>, measure: Measure) -> Self {
        let ids = survey.ids();
        let stage_of = stages::assign(survey, scope.settings(), &ids);
        let figures = |(&id, stage)| RankFigures::new(survey, id, stage, measure);
        let mut ranks: Vec<RankFigures> = ids.iter().zip(stage_of).filter_map(figures).collect();
        let steps = steps_in_scope(&ranks, scope, picked);
        let mut instances = Instances::default();
        // A middle stage talks to two neighbours, so its nth exchange is not theirs.
        let has_middle_stage = ranks.iter().any(|rank| rank.stage > 1);
        for rank in &mut ranks {
            rank.calls.iter_mut().for_each(|calls| calls.retain(|call| steps.binary_search(&call.step).is_ok()));
            for call in rank.calls.iter_mut().flatten() {
                if has_middle_stage && call.is_point_to_point() {
                    call.keep_to(rank.id);
                }
                let Call { step, id, elapsed, transit, .. } = *call;
                instances.entry((step, id)).or_default().push(Share { rank: rank.id, elapsed, transit });
            }
        }
        ranks.sort_by_key(|rank| rank.stage);
        let mut job = Self {
            ranks,
            current: survey.id_of(scope),
            by_device: survey.is_by_device(),
            pending: survey.pending().len(),
            steps,
            instances,
            notices: notices(survey),
            ..Self::default()
        };
        job.links = links::of(survey, &job.steps, &mut job.notices);
        job.notices.extend(missing_ranks(survey, scope, &job.links));
        job.gaps = gaps::of(&job);
        // Some ranks are not enough to blame any.
        if job.pending == 0 {
            job.can_name_stragglers = job.shares_a_step();
            job.stragglers = stragglers::of(&job);
            job.longest_wait =
                stragglers::longest_wait(&job).filter(|_| job.can_name_stragglers && job.stragglers.is_empty());
            job.stage_gap = stages::gap(&job);
            job.imbalance = stages::imbalance(&job, survey);
        }
        job
    }

    pub fn rank(&self, id: RankId) -> Option<&RankFigures> {
        self.ranks.iter().find(|rank| rank.id == id)
    }

    /// The ranks of each pipeline stage.
    pub fn stages(&self) -> impl Iterator<Item = &[RankFigures]> + Clone {
        self.ranks.chunk_by(|a, b| a.stage == b.stage)
    }

    /// The median of these ranks' means over the steps in scope.
    pub fn typical(&self, ranks: &[RankFigures], figure: fn(&RankStep) -> Option<Nanos>) -> Option<f64> {
        median(&mut ranks.iter().filter_map(|rank| rank.mean(&self.steps, figure)).collect::<Vec<_>>())
    }

    /// Whether two ranks of a stage communicated in the same step.
    fn shares_a_step(&self) -> bool {
        let is_shared = |ranks: &[RankFigures], key: StepKey| {
            let mut parts = ranks.iter().filter_map(move |rank| rank.step(key)?.parts);
            parts.clone().nth(1).is_some() && parts.any(|parts| parts.exposed_comm > 0)
        };
        self.stages().any(|ranks| ranks.len() > 1 && self.steps.iter().any(|&key| is_shared(ranks, key)))
    }

    pub fn has_stages(&self) -> bool {
        self.ranks.last().is_some_and(|rank| rank.stage > 0)
    }
}

/// The picked steps, or else those that neither the scope nor any rank has found incomplete.
fn steps_in_scope(ranks: &[RankFigures], scope: &Scope, picked: Option<&StepList>) -> Vec<StepKey> {
    let all = || ranks.iter().flat_map(|rank| &rank.steps);
    let incomplete: FxHashSet<StepKey> = all().filter(|step| !step.complete).map(|step| step.key).collect();
    let mut left_out: FxHashSet<i64> = scope.profiles.iter().flat_map(|p| &p.steps).map(|step| step.number).collect();
    scope.each_step().for_each(|scoped| _ = left_out.remove(&scoped.step.number));
    let is_wanted = |key: &StepKey| match picked {
        Some(list) => list.0.iter().any(|range| range.contains(&key.number)),
        None => !incomplete.contains(key) && !left_out.contains(&key.number),
    };
    let known: BTreeSet<StepKey> = all().map(|step| step.key).collect();
    let wanted: Vec<StepKey> = known.iter().copied().filter(is_wanted).collect();
    if wanted.is_empty() { known.into_iter().collect() } else { wanted }
}

/// The ranks that are damaged.
fn notices(survey: &Survey) -> Vec<Message> {
    let of_rank = |id: RankId, cause: &Message| {
        Message::new(super::DAMAGED_RANK).with("rank", Value::Id(id.into())).with("cause", cause.clone())
    };
    let tables = survey.tables.iter().flat_map(|(&id, tables)| tables.failures.iter().map(move |cause| (id, cause)));
    let timelines = survey.timelines.iter().filter_map(|(&id, timeline)| Some((id, timeline.as_ref().err()?)));
    let mut damaged: Vec<(RankId, &Message)> = Vec::new();
    for failure in tables.chain(timelines).chain(survey.hardware_failures()) {
        damaged.extend((!damaged.contains(&failure)).then_some(failure));
    }
    damaged.sort_by_key(|(id, _)| *id);
    let (explained, more) = damaged.split_at(damaged.len().min(3));
    let mut notices = survey.cluster.failures.clone();
    notices.extend(explained.iter().map(|&(id, cause)| of_rank(id, cause)));
    if !more.is_empty() {
        let ranks: StepList = more.iter().map(|&(id, _)| i64::from(id)).collect();
        notices.push(Message::new("job-more-ranks-damaged").with("ranks", Value::text(ranks)));
    }

    notices
}

/// Those that the world's size or a link tells of. One rank opened alone misses nothing.
fn missing_ranks(survey: &Survey, scope: &Scope, links: &[Link]) -> Option<Message> {
    let ids: Vec<i64> = survey.run.ranks.iter().map(|rank| rank.id.into()).collect();
    let world = scope.settings().get(setting::WORLD_SIZE).and_then(|size| size.parse::<RankId>().ok()).unwrap_or(0);
    let world = links.iter().map(|link| i64::from(link.from.max(link.to)) + 1).fold(world.into(), i64::max);
    let bounds: Vec<i64> = [-1].into_iter().chain(ids.iter().copied()).chain([world]).collect();
    let holes: Vec<_> =
        bounds.windows(2).map(|pair| pair[0] + 1..=pair[1] - 1).filter(|hole| !hole.is_empty()).collect();
    let count: i64 = holes.iter().map(|hole| hole.end() - hole.start() + 1).sum();
    (ids.len() > 1 && count > 0).then(|| {
        Message::new("job-ranks-missing")
            .with("count", Value::count(count as usize))
            .with("ranks", Value::text(StepList(holes)))
    })
}
