//! The aligned calls of the two shown steps, one row for a pair.

mod layout;

use std::ops::Range;
use std::sync::Arc;

use layout::Layout;
use rustc_hash::FxHashMap;

use super::align::{Alignment, ThreadPair};
use super::operators::Recorded;
use super::rewrites::{Group, Rewrites};
use super::table::Rows;
use crate::analysis::names::{bracketed_shapes, clipped};
use crate::analysis::operators::{Meter, Usage};
use crate::analysis::{Profile, Scope};
use crate::model::{Figure, Name, OperatorId, Operators, Pair, Side, TaskId, Unit, Value};

/// Full C++ names, repeated for every call, would make up most of the file.
const LONGEST_KERNEL: usize = 160;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Matched,
    Removed,
    Added,
    /// Stands for a [`Group`]. Its calls follow one level deeper, as removed and added.
    Replaced,
}

impl Status {
    pub(super) fn of<T>(sides: Pair<Option<T>>) -> Self {
        match (sides.base, sides.cand) {
            (Some(_), Some(_)) => Self::Matched,
            (Some(_), None) => Self::Removed,
            _ => Self::Added,
        }
    }
}

impl From<Status> for Value {
    fn from(status: Status) -> Self {
        Self::Word(["matched", "removed", "added", "replaced"][status as usize])
    }
}

/// Rows come thread by thread, parents first.
#[derive(Clone, Copy, Debug)]
pub struct TreeRow {
    /// A place in [`Alignment::threads`].
    pub thread: u32,
    pub depth: u32,
    pub status: Status,
    pub calls: Pair<Option<OperatorId>>,
    group: Option<u32>,
}

/// What the cells are made from.
struct Sources {
    scopes: Pair<Scope>,
    meters: Arc<Pair<Meter>>,
    rewrites: Arc<Rewrites>,
    modules: Pair<FxHashMap<OperatorId, Name>>,
    recorded: Recorded,
}

pub struct CallTree {
    pub rows: Rows<TreeRow>,
    row_of: Pair<Vec<Option<u32>>>,
    group_rows: Vec<usize>,
    sources: Arc<Sources>,
}

impl CallTree {
    pub(super) fn new(
        scopes: &Pair<Scope>,
        meters: &Arc<Pair<Meter>>,
        alignment: &Alignment,
        rewrites: &Arc<Rewrites>,
        modules: Pair<FxHashMap<OperatorId, Name>>,
    ) -> Self {
        let profiles = scopes.each(|scope| scope.shown_step().profile);
        let layout = Layout::new(profiles, alignment, &rewrites.groups);
        let label = |threads: &ThreadPair| {
            Pair::from_fn(|side| Some(profiles[side].capture.threads[threads[side].as_ref()?.0])).either()
        };
        let labels: Vec<Option<Name>> = alignment.threads.iter().map(label).collect();
        let recorded = Recorded::new(scopes).of_operators();
        let sources = Arc::new(Sources {
            scopes: scopes.clone(),
            meters: meters.clone(),
            rewrites: rewrites.clone(),
            modules,
            recorded,
        });
        Self {
            rows: columns(layout.rows, labels, &sources),
            row_of: layout.row_of,
            group_rows: layout.group_rows,
            sources,
        }
    }

    /// The row of a call of the shown step.
    pub fn row_of(&self, side: Side, id: OperatorId) -> Option<usize> {
        self.row_of[side].get(id.index()).copied().flatten().map(|row| row as usize)
    }

    pub(super) fn row_of_group(&self, group: usize) -> usize {
        self.group_rows[group]
    }

    pub fn group(&self, row: usize) -> Option<&Group> {
        self.sources.group(&self.rows[row])
    }

    /// The tasks that a row's call or group launched on one side, descendants included.
    pub fn tasks(&self, row: usize, side: Side) -> &[TaskId] {
        let own = self.rows[row].calls[side].map(|id| self.sources.profile(side).all_tasks(id));
        own.or(self.group(row).map(|group| &group.tasks[side][..])).unwrap_or_default()
    }

    /// A missing call took no time.
    pub fn host(&self, row: usize) -> Figure {
        self.sources.figure(&self.rows[row], self.sources.recorded.host, |usage| usage.host)
    }

    pub fn device(&self, row: usize) -> Figure {
        self.sources.figure(&self.rows[row], self.sources.recorded.device, |usage| usage.device)
    }

    /// Where a call such as `backward` waits while another thread launches the work: that thread's first row in
    /// it, and the device time that the thread launched meanwhile.
    pub fn delegate(&self, row: usize, side: Side) -> Option<(usize, f64)> {
        let (step, id) = (self.sources.scopes[side].shown_step(), self.rows[row].calls[side]?);
        let (profile, operators) = (step.profile, &step.profile.capture.operators);
        let span = operators.span[id];
        let meanwhile = |(_, rows): &(_, Range<usize>)| {
            let first = rows.start + operators.span[rows.clone()].partition_point(|other| other.start < span.start);
            let inside = profile.tree.roots(first..rows.end).take_while(|&other| operators.span[other].end <= span.end);
            Some((inside.clone().next()?, inside.map(|other| profile.device_time(other)).sum::<i64>()))
        };
        let others = step.step.operators.iter().filter(|(thread, _)| *thread != operators.thread[id]);
        let (first, time) = others.filter_map(meanwhile).max_by_key(|&(_, time)| time)?;
        (time > profile.device_time(id)).then_some((self.row_of(side, first)?, time as f64))
    }
}

impl Sources {
    fn profile(&self, side: Side) -> &Profile {
        self.scopes[side].shown_step().profile
    }

    fn group(&self, row: &TreeRow) -> Option<&Group> {
        row.group.map(|group| &self.rewrites.groups[group as usize])
    }

    fn usage(&self, row: &TreeRow, side: Side) -> Option<Usage> {
        let usage = |id| self.meters[side].usage(self.scopes[side].shown_step(), id);
        let Some(group) = self.group(row) else { return row.calls[side].map(usage) };
        let allocated = group.calls[side].iter().map(|&id| usage(id).allocated).sum();
        Some(Usage { host: group.host[side], device: group.device[side], allocated, ..Usage::default() })
    }

    fn is_unfinished(&self, row: &TreeRow, side: Side) -> bool {
        row.calls[side].is_some_and(|id| self.profile(side).capture.operators.flags[id].unfinished)
    }

    fn figure(&self, row: &TreeRow, known: Pair<bool>, field: fn(&Usage) -> i64) -> Figure {
        let value = |side| self.usage(row, side).map_or(0.0, |usage| field(&usage) as f64);
        Pair::from_fn(|side| (known[side] && !self.is_unfinished(row, side)).then(|| value(side)))
    }
}

fn columns(rows: Vec<TreeRow>, threads: Vec<Option<Name>>, sources: &Arc<Sources>) -> Rows<TreeRow> {
    let of_call = |cell: fn(&Operators, OperatorId) -> Value, of_group: fn(&Group, Side) -> Value| {
        let sources = sources.clone();
        move |row: &TreeRow, side: Side| match sources.group(row) {
            Some(group) => of_group(group, side),
            None => row.calls[side].map(|id| cell(&sources.profile(side).capture.operators, id)).into(),
        }
    };
    let start = {
        let sources = sources.clone();
        move |row: &TreeRow, side: Side| {
            let own = row.calls[side].map(|id| sources.profile(side).capture.operators.span[id].start);
            let start = own.or(sources.group(row).map(|group| group.start[side]));
            start.map(|start| Value::time((start - sources.scopes[side].shown_step().step.marker.start) as f64))
        }
    };
    let Recorded { host, device, memory, .. } = sources.recorded;
    type Field = fn(&Usage) -> i64;
    let figures: [(&str, Unit, Pair<bool>, Field); 4] = [
        ("host_us", Unit::Time, host, |usage| usage.host),
        ("device_us", Unit::Time, device, |usage| usage.device),
        ("allocated_bytes", Unit::Bytes, memory, |usage| usage.self_allocated),
        ("total_allocated_bytes", Unit::Bytes, memory, |usage| usage.allocated),
    ];
    let mut table = Rows::define("tree", rows)
        .column("thread", move |row| threads[row.thread as usize])
        .column("depth", |row| Value::Id(row.depth.into()))
        .column("status", |row| row.status)
        .paired("name", of_call(|operators, id| operators.name[id].into(), |group, side| group.names[side].into()))
        .paired("shapes", of_call(|operators, id| shapes_cell(operators.shapes[id]), |_, _| Value::Blank))
        .paired("start_us", start);
    for (measure, unit, known, field) in figures {
        let sources = sources.clone();
        table = table.paired(measure, move |row, side| {
            let known = known[side] && !sources.is_unfinished(row, side);
            sources.usage(row, side).map(|usage| Value::measured(known.then(|| field(&usage) as f64), unit))
        });
    }
    for (measure, unit, known, field) in [1, 0, 2, 3].map(|place| figures[place]) {
        let sources = sources.clone();
        table = table.difference(measure, unit, move |row| sources.figure(row, known, field));
    }
    type Detail = fn(&Sources, Side, OperatorId) -> Value;
    let details: [(&str, Detail); 3] = [
        ("dtypes", |sources, side, id| sources.profile(side).capture.operators.dtypes[id].into()),
        ("module", |sources, side, id| sources.modules[side].get(&id).copied().into()),
        ("kernels", |sources, side, id| kernels_cell(sources.profile(side), id)),
    ];
    for (measure, cell) in details {
        let sources = sources.clone();
        table = table.paired(measure, move |row, side| row.calls[side].map(|id| cell(&sources, side, id)));
    }
    table.finish()
}

/// The tasks that a call launched itself, each with its microseconds.
fn kernels_cell(profile: &Profile, id: OperatorId) -> Value {
    let listed = |&task: &TaskId| {
        let time = profile.capture.tasks.span[task].duration();
        format!("{} [{}.{:03}]", clipped(&profile.kernel[task], LONGEST_KERNEL), time / 1000, time % 1000)
    };
    let tasks: Vec<String> = profile.own_tasks(id).iter().map(listed).collect();
    if tasks.is_empty() { Value::Blank } else { Value::Text(tasks.join("; ").into()) }
}

pub(super) fn shapes_cell(shapes: Option<Name>) -> Value {
    shapes.map(|shapes| Value::Text(bracketed_shapes(&shapes).into())).into()
}
