//! Pairs device tasks, through the calls that launched them.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::analysis::Profile;
use crate::compare::Comparison;
use crate::compare::align::common_places;
use crate::model::{OperatorId, Pair, Side, TaskId};

/// By task, its twin.
pub fn task_twins(comparison: &Comparison) -> Pair<Vec<Option<TaskId>>> {
    let profiles = comparison.scopes.each(|scope| scope.shown_step().profile);
    let mut twins = profiles.map(|profile| vec![None; profile.capture.tasks.len()]);
    let groups = Pair::in_parallel(|side| by_call(comparison, side));
    let same_call = |a: &(Option<OperatorId>, TaskId), b: &(Option<OperatorId>, TaskId)| a.0 == b.0;
    let of_candidate: FxHashMap<_, _> = groups.cand.chunk_by(same_call).map(|group| (group[0].0, group)).collect();
    for base in groups.base.chunk_by(same_call) {
        let Some(&cand) = of_candidate.get(&base[0].0) else { continue };
        let tasks = Pair::new(base, cand).map(|group| group.iter().map(|&(_, task)| task).collect::<Vec<_>>());
        pair_in_order(profiles, tasks.each(Vec::as_slice), &mut |pair| {
            twins.base[pair.base] = Some(pair.cand);
            twins.cand[pair.cand] = Some(pair.base);
        });
    }
    twins
}

/// A step's tasks, each under the innermost call around its launch that has a twin, by the baseline's id for that.
fn by_call(comparison: &Comparison, side: Side) -> Vec<(Option<OperatorId>, TaskId)> {
    let shown = comparison.scopes[side].shown_step();
    let profile = shown.profile;
    let mut anchor = vec![None; profile.capture.operators.len()];
    for id in shown.operators() {
        let own = comparison.alignment.twin(side, id).map(|twin| if side == Side::Base { id } else { twin });
        anchor[id] = own.or_else(|| anchor[profile.tree.parent[id]?]);
    }
    let mut tasks: Vec<_> = shown.tasks().map(|task| (profile.owner[task].and_then(|id| anchor[id]), task)).collect();
    // The order of launches holds from run to run, where the order in which streams get to them does not.
    let launches = &profile.capture.tasks.launch;
    let by_launch = comparison.scopes.all(|scope| scope.has_operators());
    tasks.sort_by_key(|&(call, task)| (call, launches[task].filter(|_| by_launch).map(|launch| launch.at)));
    tasks
}

/// By name, and what that leaves by category, which is all that two vendors' kernels have in common.
fn pair_in_order(profiles: Pair<&Profile>, tasks: Pair<&[TaskId]>, found: &mut impl FnMut(Pair<TaskId>)) {
    for rest in pair_by(tasks, |side, task| profiles[side].kernel[task], found) {
        pair_by(rest, |side, task| profiles[side].category[task], found);
    }
}

/// Pairs tasks with equal keys, keeping their order. Returns the stretches in which both sides have tasks left.
fn pair_by<'a, K: Eq + Hash>(
    tasks: Pair<&'a [TaskId]>,
    key: impl Fn(Side, TaskId) -> K,
    found: &mut impl FnMut(Pair<TaskId>),
) -> Vec<Pair<&'a [TaskId]>> {
    let keys = Pair::from_fn(|side| tasks[side].iter().map(|&task| key(side, task)).collect::<Vec<_>>());
    let (mut next, mut left, ends) = (Pair::new(0, 0), Vec::new(), tasks.map(<[_]>::len));
    for places in common_places(keys.each(Vec::as_slice)).into_iter().chain([ends]) {
        let skipped = Pair::from_fn(|side| &tasks[side][next[side]..places[side]]);
        left.extend(skipped.all(|tasks| !tasks.is_empty()).then_some(skipped));
        if places != ends {
            found(Pair::from_fn(|side| tasks[side][places[side]]));
        }
        next = places.map(|place| place + 1);
    }
    left
}
