//! The collectives and point-to-point operations of the two ranks in scope.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::job::sub_tasks::Durations;
use crate::analysis::job::{Call, Group, Job, Share, StepKey};
use crate::compare::table::{Definition, Rows};
use crate::model::{Figure, Name, Nanos, Pair, Side, Traffic, Unit, Value};

/// The same calls, grouped three ways.
pub struct Communication {
    /// By kind, group and size.
    pub by_size: Rows<CommRow>,
    pub by_kind: Rows<CommRow>,
    pub by_group: Rows<CommRow>,
    /// Otherwise a collective's transit is taken as the time of the rank that had no one to wait for.
    pub is_transit_measured: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Grouping {
    Size,
    Kind,
    Group,
}

impl Communication {
    pub(super) fn new(jobs: &Pair<Arc<Job>>) -> Self {
        Self {
            by_size: table("communication", jobs, Grouping::Size),
            by_kind: table("communication_kinds", jobs, Grouping::Kind),
            by_group: table("communication_groups", jobs, Grouping::Group),
            is_transit_measured: is_transit_measured(jobs),
        }
    }
}

/// `None` is what the table does not group by, or a run did not record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CommKey {
    pub kind: Option<&'static str>,
    pub group: Option<Name>,
    pub bytes: Option<u64>,
}

pub struct CommRow {
    pub key: CommKey,
    /// `None` on a side that did not record its communication.
    pub usage: Pair<Option<Usage>>,
}

/// The calls of one row and side.
#[derive(Clone, Debug)]
pub struct Usage {
    /// Each call's key in [`Job::instances`], in order.
    calls: Vec<(StepKey, u64)>,
    /// A place in `calls`, and how long the ranks waited for each other there.
    most_uneven: (usize, Nanos),
    steps: f64,
    durations: Durations,
    /// Each of these is `None` unless every call has it.
    exposed: Option<f64>,
    exposed_together: Option<f64>,
    transit: Option<f64>,
    bytes: Option<f64>,
    traffic: Option<Traffic>,
}

/// One call, as every rank that was read saw it.
pub struct Instance<'a> {
    pub step: StepKey,
    pub shares: &'a [Share],
}

impl Instance<'_> {
    /// The rank that spent least time in it, and so came last.
    pub fn last(&self) -> Option<&Share> {
        self.shares.iter().min_by_key(|share| share.elapsed).filter(|_| self.shares.len() > 1)
    }

    fn shortest(&self) -> Option<Nanos> {
        self.last().map(|last| last.elapsed)
    }

    /// The transit of each of `shares`: as measured, or else the time of the rank that came last.
    pub fn transits(&self) -> impl Fn(&Share) -> Option<Nanos> + use<> {
        let shortest = self.shortest();
        move |share| share.transit.or(shortest)
    }

    /// How long even the last rank waited with no data moving, if that outweighs the differences between the ranks.
    pub fn common_wait(&self) -> Option<Nanos> {
        let (shortest, transit) = (self.shortest()?, self.shares.iter().map(|share| share.transit).max()??);
        Some(shortest - transit).filter(|&wait| wait > self.spread().max(transit))
    }

    /// How long the first rank waited for the last.
    pub fn spread(&self) -> Nanos {
        let longest = self.shares.iter().map(|share| share.elapsed).max();
        longest.zip(self.last()).map_or(0, |(longest, last)| longest - last.elapsed)
    }
}

impl Usage {
    fn new(job: &Job) -> Self {
        let steps = job.rank(job.current).map_or(0, |rank| job.steps.iter().filter_map(|&key| rank.step(key)).count());
        let (zero, traffic) = (Some(0.0), Some(Traffic::default()));
        Self {
            calls: Vec::new(),
            most_uneven: (0, 0),
            steps: steps.max(1) as f64,
            durations: Durations::NONE,
            exposed: zero,
            exposed_together: zero,
            transit: zero,
            bytes: zero,
            traffic,
        }
    }

    fn add(&mut self, call: &Call, transit: Option<Nanos>, spread: Nanos) {
        let add = |sum: &mut Option<f64>, more: Option<f64>| *sum = sum.zip(more).map(|(sum, more)| sum + more);
        if spread > self.most_uneven.1 {
            self.most_uneven = (self.calls.len(), spread);
        }
        self.calls.push((call.step, call.id));
        self.durations.add(call.elapsed);
        add(&mut self.exposed_together, call.exposed_together.map(|time| time as f64));
        add(&mut self.exposed, call.exposed.map(|time| time as f64));
        add(&mut self.transit, transit.map(|time| time as f64));
        add(&mut self.bytes, call.bytes.map(|bytes| bytes as f64));
        self.traffic = self.traffic.zip(call.traffic).map(|(mut sum, more)| {
            sum += more;
            sum
        });
    }

    fn elapsed(&self) -> f64 {
        self.durations.total as f64
    }

    pub fn calls(&self) -> usize {
        self.calls.len()
    }

    pub fn instance<'a>(&self, job: &'a Job, call: usize) -> Option<Instance<'a>> {
        let key = self.calls.get(call)?;
        Some(Instance { step: key.0, shares: job.instances.get(key)? })
    }

    /// The call in which the ranks waited longest for each other.
    pub fn most_uneven(&self) -> usize {
        self.most_uneven.0
    }
}

impl CommRow {
    fn figure(&self, figure: impl Fn(&Usage) -> Option<f64>) -> Figure {
        self.usage.each(|usage| figure(usage.as_ref()?))
    }

    fn per_step(&self, total: impl Fn(&Usage) -> Option<f64>) -> Figure {
        self.figure(|usage| Some(total(usage)? / usage.steps))
    }

    pub fn time(&self) -> Figure {
        self.per_step(|usage| Some(usage.elapsed()))
    }

    pub fn transit(&self) -> Figure {
        self.per_step(|usage| usage.transit)
    }

    pub fn wait(&self) -> Figure {
        self.per_step(|usage| Some(usage.elapsed() - usage.transit?))
    }
}

fn calls_in_scope(job: &Job) -> Option<&[Call]> {
    job.rank(job.current)?.calls.as_deref()
}

fn is_transit_measured(jobs: &Pair<Arc<Job>>) -> bool {
    jobs.any(|job| calls_in_scope(job).is_some_and(|calls| calls.iter().any(|call| call.transit.is_some())))
}

/// Rows tell apart only what both sides can tell apart.
fn rows(jobs: &Pair<Arc<Job>>, grouping: Grouping) -> Vec<CommRow> {
    let calls = jobs.each(|job| calls_in_scope(job));
    let all_have = |test: fn(&Call) -> bool| {
        calls.all(|calls| calls.is_none_or(|calls| calls.is_empty() || calls.iter().any(test)))
    };
    let by_size = grouping == Grouping::Size && all_have(|call| call.bytes.is_some());
    let groups = calls.each(|calls| calls.unwrap_or_default().iter().map(|call| call.group).collect::<FxHashSet<_>>());
    // A list of ranks names the same group only on the same rank of the same layout.
    let lists = groups.each(|groups| groups.iter().filter(|group| group.is_list_of_ranks()).collect::<FxHashSet<_>>());
    let lists_agree = lists.base == lists.cand || groups.any(FxHashSet::is_empty);
    let by_name = lists_agree && all_have(|call| matches!(call.group, Group::Named(_)));
    let by_order = groups.any(|groups| groups.len() > 1) && groups.all(|groups| groups.len() != 1);
    let has_measured_transit = is_transit_measured(jobs);
    let unused = Pair::from_fn(|side| calls[side].map(|_| Usage::new(&jobs[side])));
    let mut rows = BTreeMap::<CommKey, Pair<Option<Usage>>>::new();
    for (side, calls) in calls.iter() {
        let mut numbered = FxHashMap::default();
        for call in calls.unwrap_or_default() {
            let next = numbered.len() + 1;
            let group = match call.group {
                Group::Named(name) if by_name => Some(name),
                group => by_order.then(|| *numbered.entry(group).or_insert_with(|| Name::from(&format!("#{next}")))),
            };
            let instance = Instance { step: call.step, shares: &jobs[side].instances[&(call.step, call.id)] };
            let transit =
                if has_measured_transit || call.is_point_to_point() { call.transit } else { instance.shortest() };
            let (kind, group) =
                ((grouping != Grouping::Group).then_some(call.kind), group.filter(|_| grouping != Grouping::Kind));
            let key = CommKey { kind, group, bytes: call.bytes.filter(|_| by_size) };
            rows.entry(key).or_insert_with(|| unused.clone())[side]
                .iter_mut()
                .for_each(|usage| usage.add(call, transit, instance.spread()));
        }
    }
    let mut rows: Vec<CommRow> = rows.into_iter().map(|(key, usage)| CommRow { key, usage }).collect();
    let size = |row: &CommRow| (row.time().magnitude(), row.time().largest());
    rows.sort_by(|a, b| size(b).partial_cmp(&size(a)).unwrap_or(std::cmp::Ordering::Equal));
    rows
}

/// Calls and time in a step, then the mean, longest and shortest call. `of` also gives the number of steps.
pub(super) fn call_columns<R: Send + Sync + 'static>(
    table: Definition<R>,
    of: impl Fn(&R, Side) -> Option<(Durations, f64)> + Copy + Send + Sync + 'static,
) -> Definition<R> {
    let per_step = |total: fn(Durations) -> i64| {
        move |row: &R| Pair::from_fn(|side| of(row, side).map(|(durations, steps)| total(durations) as f64 / steps))
    };
    let of_a_call = |figure: fn(Durations) -> f64| {
        move |row: &R, side| match of(row, side) {
            Some((durations, _)) => (durations.calls > 0).then(|| Value::time(figure(durations))).into(),
            None => Value::Unknown,
        }
    };
    table
        .figure("calls", Unit::Count, per_step(|durations| durations.calls))
        .compared("us", Unit::Time, per_step(|durations| durations.total))
        .paired("mean_us", of_a_call(|durations| durations.total as f64 / durations.calls as f64))
        .paired("max_us", of_a_call(|durations| durations.most as f64))
        .paired("min_us", of_a_call(|durations| durations.least as f64))
}

fn table(name: &'static str, jobs: &Pair<Arc<Job>>, grouping: Grouping) -> Rows<CommRow> {
    let mut table = Rows::define(name, rows(jobs, grouping));
    if grouping != Grouping::Group {
        table = table.column("kind", |row| row.key.kind.map(Value::Word));
    }
    if grouping != Grouping::Kind {
        table = table.column("group", |row| row.key.group);
    }
    if grouping == Grouping::Size {
        table = table.column("size_bytes", |row| row.key.bytes.map(|bytes| Value::Number(bytes as f64, Unit::Bytes)));
    }
    call_columns(table, |row, side| row.usage[side].as_ref().map(|usage| (usage.durations, usage.steps)))
        .compared("exposed_us", Unit::Time, |row| row.per_step(|usage| usage.exposed))
        .figure("exposed_together_us", Unit::Time, |row| row.per_step(|usage| usage.exposed_together))
        .compared("transit_us", Unit::Time, CommRow::transit)
        .compared("wait_us", Unit::Time, CommRow::wait)
        .figure("sent_bytes", Unit::Bytes, |row| row.per_step(|usage| Some(usage.traffic?.bytes)))
        .compared("link_gb_s", Unit::Plain, |row| row.figure(|usage| usage.traffic?.bandwidth()))
        .compared("message_gb_s", Unit::Plain, |row| {
            row.figure(|usage| Traffic { bytes: usage.bytes?, nanos: usage.elapsed() }.bandwidth())
        })
        .finish()
}
