//! What device tasks cost, by everything that tells one sort of them from another.

use rustc_hash::FxHashMap;

use super::operators::Renames;
use super::series::additive;
use super::work::Flops;
use super::{Category, Profile, Scope, Series};
use crate::model::{Name, Nanos, TaskId, TaskKind};

additive! {
    KernelUsage {
        calls,
        time,
        /// Floating-point operations, or the bytes of a copy.
        work,
        /// The time of the calls whose work is known.
        work_time,
        /// Time on Ascend's slow AI CPU.
        ai_cpu_time,
    }
}

/// The finest grouping, from which the tables by name, shape and category are summed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KernelKey {
    pub name: Name,
    pub kind: TaskKind,
    pub category: Category,
    pub shapes: Option<Name>,
    pub dtypes: Option<Name>,
    pub core: Option<Name>,
    /// The operator that launched it.
    pub owner: Option<Name>,
    pub backward: Option<bool>,
}

impl KernelKey {
    pub fn of(profile: &Profile, id: TaskId, kernels: &Renames, operators: &Renames) -> Self {
        let (capture, (shapes, dtypes)) = (&profile.capture, profile.inputs(id));
        Self {
            name: kernels.apply(profile.kernel[id]),
            kind: capture.tasks.kind[id],
            category: profile.category[id],
            shapes,
            dtypes,
            core: capture.tasks.detail[id].core,
            owner: profile.owner[id].map(|owner| operators.apply(capture.operators.name[owner])),
            backward: profile.backward[id],
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct KernelCalls {
    pub series: Series<KernelUsage>,
    /// Of every call, in order.
    pub durations: Vec<Nanos>,
}

pub fn by_key(scope: &Scope, kernels: &Renames, operators: &Renames) -> FxHashMap<KernelKey, KernelCalls> {
    let mut rows: FxHashMap<KernelKey, KernelCalls> = FxHashMap::default();
    let mut flops = Flops::default();
    for step in scope.each_step() {
        let tasks = &step.profile.capture.tasks;
        for id in step.tasks() {
            let (key, time) = (KernelKey::of(step.profile, id, kernels, operators), tasks.span[id].duration());
            let work = match key.kind {
                TaskKind::Copy => tasks.detail[id].bytes.map(|bytes| bytes as i64),
                _ => flops.of_task(step.profile, id).filter(|flops| flops.is_finite()).map(|flops| flops as i64),
            };
            let usage = KernelUsage {
                calls: 1,
                time,
                work: work.unwrap_or(0),
                work_time: work.map_or(0, |_| time),
                ai_cpu_time: if key.core.is_some_and(|core| core == "AI_CPU") { time } else { 0 },
            };
            let row = rows.entry(key).or_default();
            row.series.add(step.place, usage);
            row.durations.push(time);
        }
    }
    rows
}
