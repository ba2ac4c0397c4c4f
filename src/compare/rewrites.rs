//! Calls that were replaced by others: a fused operator, a compiled region, a graph launch.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Verdict;
use super::align::Alignment;
use super::table::Rows;
use super::tree::CallTree;
use super::verdict::{CallPairs, Judge, Variability};
use crate::analysis::names::short_name;
use crate::analysis::operators::Renames;
use crate::analysis::{Category, Scope, ScopedStep};
use crate::model::{
    CallKind, Figure, HostCallId, Name, NameMap, Nanos, OperatorId, Pair, Side, TaskId, ThreadId, Unit, Value,
};

/// A run of removed calls facing a run of added ones.
#[derive(Clone, Debug)]
pub struct Group {
    /// Neighbouring siblings. One side has none where it launches a graph instead.
    pub calls: Pair<Vec<OperatorId>>,
    pub tasks: Pair<Vec<TaskId>>,
    /// The distinct names of the calls, as one text.
    pub names: Pair<Name>,
    pub start: Pair<Nanos>,
    pub host: Pair<Nanos>,
    pub device: Pair<Nanos>,
}

/// The graph launches of a shown step, by thread and time, with their tasks.
type GraphLaunches = BTreeMap<(ThreadId, Nanos), (HostCallId, Vec<TaskId>)>;

pub(super) struct Rewrites {
    pub groups: Vec<Group>,
    graphs: Pair<GraphLaunches>,
}

/// All groups that replace the same calls with the same others, in the shown steps.
#[derive(Clone, Debug)]
pub struct RewriteRow {
    pub names: Pair<Name>,
    pub count: usize,
    pub host: Figure,
    pub device: Figure,
    pub categories: BTreeMap<Category, Pair<f64>>,
    pub verdict: Option<Verdict>,
    /// The first group's row in the tree.
    pub row: usize,
}

/// How many names a group's label lists.
const NAMES_LISTED: usize = 6;

impl Rewrites {
    pub fn new(scopes: &Pair<Scope>, alignment: &Alignment) -> Self {
        let steps = scopes.each(Scope::shown_step);
        let graphs = steps.map(graph_launches);
        let mut groups: Vec<Group> =
            alignment.replacements.iter().map(|calls| Group::new(steps, calls.clone(), Pair::default())).collect();
        for side in Side::BOTH.into_iter().filter(|&side| !graphs[side].is_empty()) {
            groups.extend(facing_graphs(steps, alignment, side, &graphs[side]));
        }
        Self { groups, graphs }
    }

    /// For each operator name, the time that it spends in rewritten code on each side.
    pub fn moved_work(&self, scopes: &Pair<Scope>, alignment: &Alignment, renames: &Renames) -> NameMap<Pair<f64>> {
        let mut moved: NameMap<Pair<f64>> = NameMap::default();
        for (side, scope) in scopes.iter() {
            let (step, other) = (scope.shown_step(), scopes[side.other()].shown_step().profile);
            let (profile, operators) = (step.profile, &step.profile.capture.operators);
            let members = self.groups.iter().flat_map(|group| &group.calls[side]);
            let mut rows: FxHashSet<usize> = members.flat_map(|&id| profile.tree.subtree(id)).collect();
            // A graph replays calls from all over the step, so they need not face its launch.
            let replayed = self.graphs[side.other()].values().flat_map(|(_, tasks)| tasks);
            let replayed: FxHashSet<Category> = replayed.map(|&task| other.category[task]).collect();
            if self.graphs[side.other()].len() > self.graphs[side].len() {
                let is_replayed = |id: OperatorId| {
                    profile.all_tasks(id).iter().any(|&task| replayed.contains(&profile.category[task]))
                };
                rows.extend(
                    step.operators()
                        .filter(|&id| alignment.twin(side, id).is_none() && is_replayed(id))
                        .map(OperatorId::index),
                );
            }
            for id in rows.into_iter().map(OperatorId::new) {
                let time =
                    if profile.device.is_some() { profile.device_time(id) } else { operators.span[id].duration() };
                moved.entry(renames.apply(operators.name[id])).or_default()[side] += time as f64;
            }
        }
        moved
    }

    pub fn table(&self, scopes: &Pair<Scope>, tree: &CallTree) -> Rows<RewriteRow> {
        let steps = scopes.each(Scope::shown_step);
        let launches = scopes.each(Scope::has_launches);
        let mut merged: FxHashMap<Pair<Name>, Vec<usize>> = FxHashMap::default();
        self.groups.iter().enumerate().for_each(|(place, group)| merged.entry(group.names).or_default().push(place));
        let mut rows: Vec<(RewriteRow, CallPairs)> = merged
            .into_iter()
            .map(|(names, places)| {
                let groups = places.iter().map(|&place| &self.groups[place]);
                let sum = |side: Side, time: fn(&Group) -> Pair<Nanos>| {
                    groups.clone().map(|group| time(group)[side] as f64).sum()
                };
                let (mut categories, mut calls) = (BTreeMap::<Category, Pair<f64>>::new(), CallPairs::default());
                for group in groups.clone() {
                    calls.add(group.device.base, group.device.cand);
                    for (side, &task) in
                        group.tasks.iter().flat_map(|(side, tasks)| tasks.iter().map(move |task| (side, task)))
                    {
                        let profile = steps[side].profile;
                        categories.entry(profile.category[task]).or_default()[side] +=
                            profile.capture.tasks.span[task].duration() as f64;
                    }
                }
                let row = RewriteRow {
                    names,
                    count: places.len(),
                    host: Pair::from_fn(|side| Some(sum(side, |group| group.host))),
                    device: Pair::from_fn(|side| launches[side].then(|| sum(side, |group| group.device))),
                    categories,
                    verdict: None,
                    row: places.iter().map(|&place| tree.row_of_group(place)).min().unwrap_or(0),
                };
                (row, calls)
            })
            .collect();
        let judge = Judge::new(scopes, rows.iter().map(|(row, _)| row.device)).of_one_step();
        for (row, calls) in &mut rows {
            let (figure, usual) = if row.device.largest() > 0.0 {
                (row.device, Variability::COPY)
            } else {
                (row.host, Variability::HOST)
            };
            row.verdict = judge.verdict(figure, usual, || (figure.map(|time| vec![time.unwrap_or(0.0)]), *calls));
        }
        let mut rows: Vec<RewriteRow> = rows.into_iter().map(|(row, _)| row).collect();
        rows.sort_by(|a, b| b.device.magnitude().total_cmp(&a.device.magnitude()).then(a.row.cmp(&b.row)));
        Rows::define("rewrites", rows)
            .paired("name", |row, side| row.names[side])
            .column("count", |row| Value::count(row.count))
            .compared("device_us", Unit::Time, |row| row.device)
            .compared("host_us", Unit::Time, |row| row.host)
            .column("verdict", |row| row.verdict)
            .finish()
    }
}

impl Group {
    fn new(steps: Pair<ScopedStep>, calls: Pair<Vec<OperatorId>>, graphs: Pair<&[&(HostCallId, Vec<TaskId>)]>) -> Self {
        let members = Pair::from_fn(|side| {
            let capture = &steps[side].profile.capture;
            let launches = graphs[side].iter().map(|&&(id, _)| (capture.calls.name[id], capture.calls.span[id]));
            calls[side]
                .iter()
                .map(|&id| (capture.operators.name[id], capture.operators.span[id]))
                .chain(launches)
                .collect::<Vec<_>>()
        });
        let tasks = Pair::from_fn(|side| {
            let owned = calls[side].iter().flat_map(|&id| steps[side].profile.all_tasks(id));
            owned.chain(graphs[side].iter().flat_map(|(_, tasks)| tasks)).copied().collect::<Vec<_>>()
        });
        Self {
            names: members.each(|members| label(members.iter().map(|(name, _)| short_name(name.as_str())))),
            start: members.each(|members| members[0].1.start),
            host: members.each(|members| members.iter().map(|(_, span)| span.duration()).sum()),
            device: Pair::from_fn(|side| {
                tasks[side].iter().map(|&id| steps[side].profile.capture.tasks.span[id].duration()).sum()
            }),
            calls,
            tasks,
        }
    }
}

fn label<'a>(names: impl Iterator<Item = Cow<'a, str>>) -> Name {
    let mut distinct = Vec::new();
    for name in names {
        if distinct.len() <= NAMES_LISTED && !distinct.contains(&name) {
            distinct.push(if distinct.len() == NAMES_LISTED { "…".into() } else { name });
        }
    }
    distinct.join(", ").into()
}

fn graph_launches(step: ScopedStep) -> GraphLaunches {
    let (calls, tasks) = (&step.profile.capture.calls, &step.profile.capture.tasks);
    let in_step = calls.of_kind(CallKind::Runtime).filter(|&id| step.step.marker.contains(calls.span[id].start));
    let mut known = NameMap::default();
    let is_graph =
        |&id: &HostCallId| *known.entry(calls.name[id]).or_insert_with_key(|name| name.contains("GraphLaunch"));
    let mut launches: GraphLaunches =
        in_step.filter(is_graph).map(|id| ((calls.thread[id], calls.span[id].start), (id, Vec::new()))).collect();
    for id in step.tasks() {
        if let Some((_, own)) = tasks.launch[id].and_then(|launch| launches.get_mut(&(launch.thread?, launch.at))) {
            own.push(id);
        }
    }
    launches
}

/// Calls of the other side without twins, where `side` launches a graph straight from their parent's twin.
fn facing_graphs(steps: Pair<ScopedStep>, alignment: &Alignment, side: Side, graphs: &GraphLaunches) -> Vec<Group> {
    let (eager, own) = (steps[side.other()].profile, steps[side].profile);
    let spans = &own.capture.operators.span;
    let twin = |id: OperatorId| alignment.twin(side.other(), id);
    let grouped: FxHashSet<OperatorId> =
        alignment.replacements.iter().flat_map(|calls| calls[side.other()].clone()).collect();
    let mut groups = Vec::new();
    for threads in alignment.threads.iter().filter_map(|threads| threads.clone().both()) {
        let (thread, rows) = (threads[side].0, threads[side.other()].1.clone());
        let parents = rows.clone().map(OperatorId::new).filter(|&id| twin(id).is_some()).map(Some);
        for parent in parents.chain([None]) {
            let bounds = parent.and_then(twin).map_or(steps[side].step.marker, |twin| spans[twin]);
            if graphs.range((thread, bounds.start)..=(thread, bounds.end)).next().is_none() {
                continue;
            }
            let siblings: Vec<OperatorId> = eager
                .tree
                .roots(parent.map_or(rows.clone(), |id| id.index() + 1..eager.tree.subtree(id).end))
                .collect();
            let is_lone = |id: OperatorId| {
                eager.tree.subtree(id).all(|row| twin(OperatorId::new(row)).is_none()) && !grouped.contains(&id)
            };
            let mut next = 0;
            for run in siblings.chunk_by(|&a, &b| is_lone(a) && is_lone(b)) {
                let before = next;
                next += run.len();
                let after = before
                    .checked_sub(1)
                    .map_or(Some(bounds.start), |place| twin(siblings[place]).map(|id| spans[id].end));
                let until = siblings.get(next).map_or(Some(bounds.end), |&id| twin(id).map(|id| spans[id].start));
                let (Some(after), Some(until), true) = (after, until, is_lone(run[0])) else { continue };
                let launches = graphs.range((thread, after)..(thread, until.max(after))).map(|(_, launch)| launch);
                let direct: Vec<_> = launches
                    .filter(|(_, tasks)| tasks.first().is_some_and(|&task| own.owner[task] == parent.and_then(twin)))
                    .collect();
                if !direct.is_empty() {
                    let calls = Pair::from_fn(|of| if of == side { Vec::new() } else { run.to_vec() });
                    groups.push(Group::new(
                        steps,
                        calls,
                        Pair::from_fn(|of| if of == side { &direct[..] } else { &[] }),
                    ));
                }
            }
        }
    }
    groups
}
