//! From the baseline's step time to the candidate's, with every microsecond in exactly one leaf.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::identity::Identities;
use super::summary::steps_comparable;
use super::table::{Definition, Rows};
use super::verdict::{CallPairs, Judge, Spread, Variability};
use super::{Link, Verdict};
use crate::analysis::leaves::{self, Activity, Cause, Leaf};
use crate::analysis::{Category, Part, Scope, Series};
use crate::model::{Figure, MICROSECOND, Message, NameMap, Nanos, Pair, Side, Unit, Value};

/// An operator that spends less host time than this for each task does little but launch it.
const SMALL_LAUNCH: Nanos = 100 * MICROSECOND;

/// A part, a group of causes within one, or a leaf.
#[derive(Clone, Debug)]
pub struct Bar {
    /// 0 for a part.
    pub depth: u32,
    /// `None` for the step of a capture without device work.
    pub part: Option<Part>,
    /// For a bar of several leaves, that of the one that changed most.
    pub cause: Cause,
    pub label: Value,
    pub time: Figure,
    pub verdict: Option<Verdict>,
    /// The rows behind it.
    pub link: Link,
    series: Pair<Series<Nanos>>,
    spread: Pair<Spread>,
}

pub struct Waterfall {
    /// Each side's column adds up to its step time.
    pub leaves: Rows<Bar>,
    /// Parts, groups and leaves, parents first. A bar's children add up to it.
    pub bars: Rows<Bar>,
    /// Each cause of idle time, over free and host-only time together.
    pub(super) waits: Vec<Bar>,
}

struct Builder {
    judge: Judge,
    comparable: bool,
    /// By part; the last is for a step without parts.
    known: [Pair<bool>; 5],
}

impl Waterfall {
    pub(super) fn new(scopes: &Pair<Scope>, identities: &Identities) -> Self {
        let merged = merged_leaves(scopes, identities);
        let has = |part: Part| scopes.each(|scope| scope.mean_of(|step| step.parts?.get(part)).is_some());
        let [compute, comm, free, host_only] = Part::ALL.map(has);
        let known = [
            compute,
            comm,
            free,
            host_only,
            Pair::from_fn(|side| !compute[side] && scopes[side].step_time().is_some()),
        ];
        let mut builder =
            Builder { judge: Judge::new(scopes, std::iter::empty()), comparable: steps_comparable(scopes), known };
        let mut leaves: Vec<Bar> = merged.into_iter().map(|(leaf, series)| builder.leaf(leaf, series)).collect();
        builder.judge = builder.judge.for_rows(leaves.iter().map(|leaf| leaf.time));
        leaves.iter_mut().for_each(|leaf| leaf.verdict = builder.verdict(leaf));
        leaves.sort_by_cached_key(|leaf| {
            (leaf.part.is_none(), leaf.part, Reverse(leaf.time.magnitude() as i64), leaf.cause)
        });

        let mut bars = Vec::new();
        for of_part in leaves.chunk_by(|a, b| a.part == b.part) {
            let part = of_part[0].part;
            let link = if part == Some(Part::ExposedComm) { Link::Communication } else { Link::Waterfall(part) };
            bars.push(builder.sum(0, part_word(part), link, of_part.iter().collect()));
            for (group, members) in builder.grouped(of_part.iter(), group_word) {
                if members.len() == 1 && members[0].label == group.label {
                    bars.push(Bar { depth: 1, ..members[0].clone() });
                } else {
                    bars.push(group);
                    bars.extend(members.into_iter().cloned());
                }
            }
        }
        let idle = leaves
            .iter()
            .filter(|leaf| !matches!(leaf.part, Some(Part::Compute | Part::ExposedComm)) && leaf.time.diff().is_some());
        let waits = builder.grouped(idle, |cause| cause).into_iter().map(|(sum, members)| Bar {
            label: members[0].label.clone(),
            link: members[0].link,
            ..sum
        });
        let waits = waits.collect();
        let leaves = Rows::define("waterfall", leaves)
            .column("part", |bar| part_word(bar.part))
            .column("cause", |bar| bar.label.clone());
        let bars = Rows::define("waterfall_bars", bars)
            .column("depth", |bar| Value::Id(bar.depth.into()))
            .column("cause", |bar| bar.label.clone());
        let leaves = builder.columns(leaves).column("group", |bar| Value::Word(group_word(bar.cause)));
        Self { leaves: leaves.finish(), bars: builder.columns(bars).finish(), waits }
    }
}

impl Builder {
    fn leaf(&self, (part, cause): Leaf, series: Pair<Series<Nanos>>) -> Bar {
        let (label, link) = match cause {
            Cause::Kernel(_, name) => (name.into(), Link::Kernel(name)),
            Cause::Copy(name) => (Message::new("copy-in-flight").with("name", name).into(), Link::Kernel(name)),
            Cause::Host(Activity::Operator(name)) => (name.into(), Link::Operator(name)),
            Cause::Collective(kind) => (Value::Word(kind), Link::Communication),
            _ => (Value::Word(group_word(cause)), Link::Timeline),
        };
        self.bar(2, (part, cause), label, link, series)
    }

    fn bar(&self, depth: u32, (part, cause): Leaf, label: Value, link: Link, series: Pair<Series<Nanos>>) -> Bar {
        let time = self.mean(part, &series);
        Bar { depth, part, cause, label, time, verdict: None, link, series, spread: Pair::default() }
    }

    fn mean(&self, part: Option<Part>, series: &Pair<Series<Nanos>>) -> Figure {
        let known = self.known[part.map_or(Part::ALL.len(), |part| part as usize)];
        Pair::from_fn(|side| known[side].then(|| series[side].total() as f64 / self.judge.steps[side] as f64))
    }

    fn verdict(&self, bar: &Bar) -> Option<Verdict> {
        let usual = if bar.part == Some(Part::Compute) { Variability::COMPUTE } else { Variability::WAITING };
        let steps = || {
            (
                Pair::from_fn(|side| bar.series[side].per_step(self.judge.steps[side], |&time| time)),
                CallPairs::default(),
            )
        };
        self.judge.verdict(bar.time, usual.with_calls(4.0), steps).filter(|_| self.comparable)
    }

    fn sum(&self, depth: u32, label: Value, link: Link, members: Vec<&Bar>) -> Bar {
        let mut series: Pair<Series<Nanos>> = Pair::default();
        members
            .iter()
            .for_each(|member| Side::BOTH.into_iter().for_each(|side| series[side].merge(&member.series[side])));
        let bar = self.bar(depth, (members[0].part, members[0].cause), label, link, series);
        Bar { verdict: self.verdict(&bar), ..bar }
    }

    /// Each group's sum and members, largest difference first.
    fn grouped<'a, K: Ord>(
        &self,
        leaves: impl Iterator<Item = &'a Bar>,
        by: impl Fn(Cause) -> K,
    ) -> Vec<(Bar, Vec<&'a Bar>)> {
        let mut groups: BTreeMap<K, Vec<&Bar>> = BTreeMap::new();
        leaves.for_each(|leaf| groups.entry(by(leaf.cause)).or_default().push(leaf));
        let group = |members: Vec<&'a Bar>| {
            let link = match members[0].cause {
                Cause::Kernel(category, _) => Link::Category(category),
                Cause::Copy(_) => Link::Category(Category::Copy),
                _ => members[0].link,
            };
            (self.sum(1, Value::Word(group_word(members[0].cause)), link, members.clone()), members)
        };
        let mut groups: Vec<_> = groups.into_values().map(group).collect();
        groups.sort_by_key(|(sum, _)| Reverse(sum.time.magnitude() as i64));
        groups
    }

    fn columns(&self, table: Definition<Bar>) -> Definition<Bar> {
        let (steps, comparable) = (self.judge.steps, self.comparable);
        table
            .figure("us", Unit::Time, |bar| bar.time)
            .difference("us", Unit::Time, move |bar| if comparable { bar.time } else { Figure::default() })
            .column("verdict", |bar| bar.verdict)
            .paired("spread_us", move |bar, side| {
                bar.spread[side].cell(bar.time[side], || bar.series[side].per_step(steps[side], |&time| time))
            })
    }
}

fn part_word(part: Option<Part>) -> Value {
    Value::Word(part.map_or("host", Part::key))
}

fn group_word(cause: Cause) -> &'static str {
    match cause {
        Cause::Kernel(category, _) => category.key(),
        Cause::Collective(kind) => kind,
        Cause::Copy(_) => "copy in flight",
        Cause::Queued => "gap before a queued task",
        Cause::Launching => "launching small kernels",
        Cause::Unexplained => "cause not recorded",
        Cause::Host(Activity::DataLoader) => "data loader",
        Cause::Host(Activity::Optimizer) => "optimizer",
        Cause::Host(Activity::Synchronisation) => "synchronisation",
        Cause::Host(Activity::GarbageCollection) => "garbage collection",
        Cause::Host(Activity::Operator(_)) => "host operators",
        Cause::Host(Activity::Python) => "untraced Python",
    }
}

/// Both sides' leaves under causes that mean the same on each.
fn merged_leaves(scopes: &Pair<Scope>, identities: &Identities) -> FxHashMap<Leaf, Pair<Series<Nanos>>> {
    let (tallies, launchers) =
        rayon::join(|| Pair::in_parallel(|side| leaves::of_scope(&scopes[side])), || small_launchers(scopes));
    // A step table has parts but no tasks, and a device timeline no host.
    let parts_only = scopes.any(|scope| !scope.has_tasks() && scope.shown_step().step.parts.is_some());
    let host_known = scopes.all(Scope::explains_waits);
    let mut merged: FxHashMap<Leaf, Pair<Series<Nanos>>> = FxHashMap::default();
    for (side, tally) in tallies.iter() {
        for (&(part, cause), series) in tally {
            let cause = match cause {
                _ if parts_only && part.is_some() => Cause::Unexplained,
                Cause::Host(_) | Cause::Queued if !host_known => Cause::Unexplained,
                Cause::Kernel(category, name) => Cause::Kernel(category, identities.kernels.apply(name)),
                Cause::Copy(name) => Cause::Copy(identities.kernels.apply(name)),
                Cause::Host(Activity::Operator(name)) if part.is_some() && launchers.get(&name) == Some(&true) => {
                    Cause::Launching
                }
                Cause::Host(Activity::Operator(name)) => {
                    Cause::Host(Activity::Operator(identities.operators.apply(name)))
                }
                other => other,
            };
            merged.entry((part, cause)).or_default()[side].merge(series);
        }
    }
    merged
}

/// Whether each operator does little but launch. One answer holds for both sides, so no time moves between leaves.
fn small_launchers(scopes: &Pair<Scope>) -> NameMap<bool> {
    let mut small: NameMap<bool> = NameMap::default();
    for (_, scope) in scopes.iter() {
        let mut totals: NameMap<(Nanos, Nanos)> = NameMap::default();
        for step in scope.each_step() {
            let operators = &step.profile.capture.operators;
            for id in step.operators() {
                let (host, tasks) = totals.entry(operators.name[id]).or_default();
                *host += operators.span[id].duration();
                *tasks += step.profile.all_tasks(id).len() as Nanos;
            }
        }
        totals
            .into_iter()
            .for_each(|(name, (host, tasks))| *small.entry(name).or_insert(true) &= host < tasks * SMALL_LAUNCH);
    }
    small
}
