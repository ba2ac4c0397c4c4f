//! One capture, analysed for one of its devices.

use std::ops::Range;
use std::sync::Arc;

use super::memory::Ownership;
use super::steps::{Division, step_at};
use super::tree::Locator;
use super::{Busy, Category, LeftOut, Step, StepId, Tree, category, names};
use crate::model::{Capture, Device, Groups, Name, NameMap, Nanos, OperatorId, Profiler, TaskId};

/// How a step is timed. Both sides of a comparison use the same way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Measure {
    /// From the host's markers and the tasks that they launched.
    #[default]
    Timeline,
    /// From the device's work alone, as Huawei's tables do. A capture without a timeline is always measured so.
    Device,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub measure: Measure,
    /// By default the lowest.
    pub device: Option<Device>,
    /// Names Ascend kernels by their name, less its counters, even where they have a type.
    pub ignore_types: bool,
}

/// Columns beside those of the capture, and its steps.
#[derive(Debug)]
pub struct Profile {
    pub capture: Arc<Capture>,
    /// `None` where the capture has no device tasks.
    pub device: Option<Device>,
    pub measure: Measure,
    /// Never empty.
    pub steps: Vec<Step>,
    pub left_out: LeftOut,
    pub busy: Busy,
    pub tree: Tree,
    /// By task: the operator that launched it.
    pub owner: Vec<Option<OperatorId>>,
    /// By task: `None` for one that no step counts, or that ran on another device.
    pub task_step: Vec<Option<StepId>>,
    /// By task: the name that the kernel table groups it under.
    pub kernel: Vec<Name>,
    pub category: Vec<Category>,
    /// By task: whether a backward call launched it. Unknown without an owner.
    pub backward: Vec<Option<bool>>,
    pub memory: Ownership,
    /// This device's tasks, by start.
    pub on_device: Vec<TaskId>,
    by_step: Groups<TaskId>,
    by_owner: Groups<TaskId>,
    /// The time of each kind in `by_owner` before each of its places, so that a subtree's is one subtraction.
    time_before: Vec<[Nanos; 3]>,
}

impl Profile {
    pub fn new(capture: Arc<Capture>, options: Options) -> Self {
        let (operators, tasks) = (&capture.operators, &capture.tasks);
        let device = options.device.or_else(|| capture.devices().first().copied());
        let on_device: Vec<TaskId> = tasks.ids().filter(|&id| Some(capture.device_of(id)) == device).collect();
        let measure = if capture.has_timeline { options.measure } else { Measure::Device };
        let ((Division { steps, task_step, left_out }, busy), mut tree) =
            rayon::join(|| timed_steps(&capture, &on_device, measure), || Tree::new(operators));
        let (owner, memory) = rayon::join(|| owners(&capture, &tree), || Ownership::new(&capture, &tree));
        let (kernel, category) = rayon::join(
            || kernel_names(&capture, options.ignore_types),
            || category::of_tasks(&capture, &tree, &owner),
        );
        let backward = launched_backward(&capture, &tree, &owner);
        steps.iter().flat_map(|step| &step.operators).for_each(|(_, rows)| tree.detach(rows.clone()));

        let counted = on_device.iter().filter_map(|&id| Some((task_step[id]?, id)));
        let by_step = Groups::new(steps.len(), counted.clone().map(|(step, id)| (step.index(), id)));
        let owned = counted.filter_map(|(step, id)| {
            let owner = owner[id].filter(|&owner| operators.span[owner].start >= steps[step].marker.start)?;
            Some((owner.index(), id))
        });
        let by_owner = Groups::new(operators.len(), owned);
        let mut time_before = vec![[0; 3]];
        time_before.extend(by_owner.range(0..operators.len()).iter().scan([0; 3], |total, &id| {
            total[tasks.kind[id] as usize] += tasks.span[id].duration();
            Some(*total)
        }));
        Self {
            device,
            measure,
            steps,
            left_out,
            busy,
            tree,
            owner,
            task_step,
            kernel,
            category,
            backward,
            memory,
            on_device,
            by_step,
            by_owner,
            time_before,
            capture,
        }
    }

    /// The step that a host event at `instant` belongs to.
    pub fn step_at(&self, instant: Nanos) -> Option<StepId> {
        if self.capture.markers.is_empty() {
            // With no markers to fall between, the nearest step takes it.
            Some(StepId::new(self.steps[1..].partition_point(|step| step.span.start <= instant)))
        } else {
            step_at(&self.steps, instant)
        }
    }

    /// A step's tasks, by start.
    pub fn tasks_in(&self, step: StepId) -> &[TaskId] {
        self.by_step.get(step.index())
    }

    /// The tasks that an operator launched itself, within its step.
    pub fn own_tasks(&self, id: OperatorId) -> &[TaskId] {
        self.by_owner.get(id.index())
    }

    /// The tasks of an operator and its descendants.
    pub fn all_tasks(&self, id: OperatorId) -> &[TaskId] {
        self.by_owner.range(self.tree.subtree(id))
    }

    pub fn self_device_time(&self, id: OperatorId) -> Nanos {
        self.time_by_kind(id.index()..id.index() + 1).iter().sum()
    }

    pub fn device_time(&self, id: OperatorId) -> Nanos {
        self.time_by_kind(self.tree.subtree(id)).iter().sum()
    }

    /// The device time of some rows of operators, by [`crate::model::TaskKind`].
    pub(super) fn time_by_kind(&self, rows: Range<usize>) -> [Nanos; 3] {
        let places = self.by_owner.places(rows);
        std::array::from_fn(|kind| self.time_before[places.end][kind] - self.time_before[places.start][kind])
    }

    /// The sequence number of a backward call. On Ascend, autograd's wrapper around the call has none of its own.
    pub(super) fn backward_sequence(&self, id: OperatorId) -> Option<u32> {
        let operators = &self.capture.operators;
        let node = if operators.flags[id].backward { id } else { self.tree.children(id).next()? };
        let is_backward =
            operators.flags[node].backward && (node == id || operators.name[id].starts_with(names::AUTOGRAD));
        operators.sequence[node].filter(|_| is_backward)
    }

    /// The name that best tells a communication task's kind. NCCL runs an all-to-all as sends and receives.
    pub fn collective_name(&self, id: TaskId) -> Name {
        let owner =
            self.owner[id].map(|owner| self.capture.operators.name[owner]).filter(|name| name.starts_with("nccl:"));
        self.capture.tasks.detail[id].collective.or(owner).unwrap_or(self.kernel[id])
    }

    /// A task's input shapes and data types: its own on Ascend, else those of its operator.
    pub fn inputs(&self, id: TaskId) -> (Option<Name>, Option<Name>) {
        let (operators, detail) = (&self.capture.operators, &self.capture.tasks.detail[id]);
        if self.capture.profiler == Profiler::Ascend {
            return (detail.shapes, detail.dtypes);
        }
        self.owner[id]
            .filter(|&owner| !operators.flags[owner].annotation)
            .map_or((None, None), |owner| (operators.shapes[owner], operators.dtypes[owner]))
    }
}

pub(super) fn timed_steps(capture: &Capture, on_device: &[TaskId], measure: Measure) -> (Division, Busy) {
    let mut division = Division::new(capture, on_device);
    let busy = Busy::new(&capture.tasks, on_device);
    let from_device = measure == Measure::Device && !on_device.is_empty();
    if from_device {
        division.measure_from_device(capture, on_device);
    }
    for step in &mut division.steps {
        if !on_device.is_empty() {
            let parts = step.parts.insert(busy.parts(step.span));
            if from_device {
                parts.free += parts.host_only.take().unwrap_or(0);
            }
        }
        step.duration = step.parts.map(|parts| parts.total()).or(capture.has_timeline.then(|| step.span.duration()));
    }
    (division, busy)
}

fn owners(capture: &Capture, tree: &Tree) -> Vec<Option<OperatorId>> {
    let mut locator = Locator::new(&capture.operators, tree, capture.threads.len());
    let launches = capture.tasks.launch.iter();
    launches.map(|launch| launch.and_then(|launch| locator.find(launch.thread?, launch.at, launch.at + 1))).collect()
}

fn launched_backward(capture: &Capture, tree: &Tree, owners: &[Option<OperatorId>]) -> Vec<Option<bool>> {
    let operators = &capture.operators;
    let mut inside: Vec<bool> = Vec::with_capacity(operators.len());
    for id in operators.ids() {
        let own = || operators.flags[id].backward || operators.name[id].starts_with(names::AUTOGRAD);
        inside.push(tree.parent[id].is_some_and(|parent| inside[parent]) || own());
    }
    owners.iter().map(|owner| owner.map(|owner| inside[owner])).collect()
}

fn kernel_names(capture: &Capture, ignore_types: bool) -> Vec<Name> {
    let tasks = &capture.tasks;
    if capture.profiler == Profiler::Kineto {
        return tasks.name.clone();
    }
    let mut stable = NameMap::default();
    let name = |id: TaskId| {
        let op_type = tasks.detail[id].op_type.filter(|_| !ignore_types);
        op_type
            .unwrap_or_else(|| *stable.entry(tasks.name[id]).or_insert_with_key(|name| names::without_counters(name)))
    };
    tasks.ids().map(name).collect()
}
