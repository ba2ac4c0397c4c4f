//! What operators cost, by name and by call path.

use rustc_hash::FxHashMap;

use super::blocked::Blocked;
use super::memory::{MemoryView, Space};
use super::series::additive;
use super::{Profile, Scope, ScopedStep, Series};
use crate::model::{CallStack, Name, NameMap, OperatorId, TaskKind};

additive! {
    /// The cost of some calls. A total includes the descendants on the same thread.
    Usage {
        calls,
        host,
        self_host,
        /// The part of `host` spent waiting for a busy device.
        blocked,
        device,
        self_device,
        /// The parts of `device` that vary more than compute.
        comm,
        copy,
        allocated,
        self_allocated,
    }
}

/// Other names to count operators or kernels under.
#[derive(Clone, Debug, Default)]
pub struct Renames(pub NameMap<Name>);

impl Renames {
    pub fn apply(&self, name: Name) -> Name {
        self.0.get(&name).copied().unwrap_or(name)
    }
}

/// The cost of each single call of a scope.
pub struct Meter {
    captures: Vec<(Blocked, Vec<i64>)>,
}

impl Meter {
    pub fn new(scope: &Scope) -> Self {
        let device = MemoryView::new(scope, Space::Device).map(|view| view.device);
        let measure = |profile: &Profile| {
            let allocations = &profile.capture.memory.allocations;
            let mut allocated_before = vec![0; profile.capture.operators.len() + 1];
            for id in allocations.ids().filter(|&id| Some(allocations.device[id]) == device) {
                if let Some(owner) = profile.memory.owner[id] {
                    allocated_before[owner.index() + 1] += allocations.bytes[id];
                }
            }
            (1..allocated_before.len()).for_each(|row| allocated_before[row] += allocated_before[row - 1]);
            (Blocked::new(profile), allocated_before)
        };
        Self { captures: scope.profiles.iter().map(|profile| measure(profile)).collect() }
    }

    pub fn usage(&self, step: ScopedStep, id: OperatorId) -> Usage {
        let (profile, (blocked, allocated_before)) = (step.profile, &self.captures[step.id.capture]);
        let allocated_until = |row: usize| allocated_before[row] - allocated_before[id];
        let [compute, comm, copy] = profile.time_by_kind(profile.tree.subtree(id));
        Usage {
            calls: 1,
            host: profile.capture.operators.span[id].duration(),
            self_host: profile.tree.self_host[id],
            blocked: blocked.during(&profile.capture.operators, id),
            device: compute + comm + copy,
            self_device: profile.self_device_time(id),
            comm,
            copy,
            allocated: allocated_until(profile.tree.subtree(id).end),
            self_allocated: allocated_until(id.index() + 1),
        }
    }
}

/// Usage by operator name. `None` stands for tasks and allocations that no operator owns.
pub fn by_name(scope: &Scope, meter: &Meter, renames: &Renames) -> FxHashMap<Option<Name>, Series<Usage>> {
    #[derive(Default)]
    struct Row {
        series: Series<Usage>,
        /// The step and the end of the subtree last counted in the totals.
        counted_until: (usize, usize),
    }
    let mut rows: FxHashMap<Option<Name>, Row> = FxHashMap::default();
    let name = |profile: &Profile, id: OperatorId| renames.apply(profile.capture.operators.name[id]);
    for step in scope.each_step() {
        let profile = step.profile;
        for id in step.operators() {
            let row = rows.entry(Some(name(profile, id))).or_default();
            let mut usage = Usage { self_device: 0, self_allocated: 0, ..meter.usage(step, id) };
            if (step.place, id.index()) < row.counted_until {
                usage = Usage { calls: 1, self_host: usage.self_host, ..Usage::default() };
            } else {
                row.counted_until = (step.place, profile.tree.subtree(id).end);
            }
            row.series.add(step.place, usage);
        }
        // Self figures go by task and by block, so they add up even where an owner began before the step.
        for id in step.tasks() {
            let (owner, time) = (profile.owner[id], profile.capture.tasks.span[id].duration());
            let device = if owner.is_some_and(|owner| step.has_started(owner)) { 0 } else { time };
            let of_kind = |kind| if profile.capture.tasks.kind[id] == kind { device } else { 0 };
            let (comm, copy) = (of_kind(TaskKind::Comm), of_kind(TaskKind::Copy));
            let row = rows.entry(owner.map(|owner| name(profile, owner))).or_default();
            row.series.add(step.place, Usage { device, self_device: time, comm, copy, ..Usage::default() });
        }
    }
    for block in MemoryView::new(scope, Space::Device).into_iter().flat_map(MemoryView::blocks) {
        let allocated = if block.owner().is_none() { block.bytes() } else { 0 };
        let row = rows.entry(block.owner().map(|owner| name(block.profile, owner))).or_default();
        row.series.add(block.place, Usage { allocated, self_allocated: block.bytes(), ..Usage::default() });
    }
    rows.into_iter().map(|(name, row)| (name, row.series)).collect()
}

/// Usage merged along paths from a root. A parent comes before its children.
#[derive(Clone, Default)]
pub struct Paths {
    pub nodes: Vec<PathNode>,
    places: FxHashMap<(Option<usize>, Name), usize>,
}

#[derive(Clone)]
pub struct PathNode {
    pub parent: Option<usize>,
    /// What identifies it among its siblings, in either run.
    pub key: Name,
    pub name: Name,
    /// Of the first call.
    pub stack: Option<CallStack>,
    pub series: Series<Usage>,
}

impl Paths {
    /// The child of `parent` with this key, which is added if it is new.
    pub fn child(&mut self, parent: Option<usize>, key: Name, name: Name) -> usize {
        *self.places.entry((parent, key)).or_insert_with(|| {
            self.nodes.push(PathNode { parent, key, name, stack: None, series: Series::default() });
            self.nodes.len() - 1
        })
    }
}

/// Usage by call path, over all threads.
pub fn by_path(scope: &Scope, meter: &Meter, renames: &Renames) -> Paths {
    let mut paths = Paths::default();
    for step in scope.each_step() {
        let mut open: Vec<(usize, usize)> = Vec::new();
        for id in step.operators() {
            while open.pop_if(|(end, _)| *end <= id.index()).is_some() {}
            let name = renames.apply(step.profile.capture.operators.name[id]);
            let node = paths.child(open.last().map(|&(_, node)| node), name, name);
            paths.nodes[node].series.add(step.place, meter.usage(step, id));
            open.push((step.profile.tree.subtree(id).end, node));
        }
    }
    paths
}
