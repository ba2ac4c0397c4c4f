//! Looks through calls that only one side has, where the other side runs their children bare.

use rustc_hash::FxHashMap;

use super::forest::Forest;
use crate::model::{OperatorId, Pair, Side};

/// The most wrappers looked through, one inside the other.
const DEEPEST: usize = 8;

/// Puts the children of each wrapper in its place. Returns whether there was one.
pub fn open(forests: &Pair<Forest>, siblings: &mut Pair<Vec<OperatorId>>) -> bool {
    let identities = |side: Side, siblings: &Pair<Vec<OperatorId>>| -> Vec<u64> {
        siblings[side].iter().map(|&id| forests[side].node(id).identity).collect()
    };
    let mut opened = false;
    for _ in 0..DEEPEST {
        let names = Pair::from_fn(|side| identities(side, siblings));
        if names.base == names.cand {
            break;
        }
        let mut counts: FxHashMap<u64, Pair<usize>> = FxHashMap::default();
        names
            .iter()
            .for_each(|(side, names)| names.iter().for_each(|&name| counts.entry(name).or_default()[side] += 1));
        let mut changed = false;
        for (side, forest) in forests.iter() {
            let count = |id: OperatorId| counts.get(&forest.node(id).identity).copied().unwrap_or_default();
            let wanted = |id: OperatorId| count(id)[side.other()] > count(id)[side];
            let wraps = |id: OperatorId| {
                let inside = u64::from(forest.node(id).weight - 1);
                count(id)[side.other()] == 0
                    && inside > 0
                    && wanted_weight(forest, id, &wanted, DEEPEST) * 3 >= inside * 2
            };
            changed |= replace_by_children(forest, &mut siblings[side], wraps);
        }
        opened |= changed;
        if !changed {
            break;
        }
    }
    opened
}

/// Opens two lone calls that differ in name but hold the same calls: one annotation, renamed.
pub fn open_renamed(forests: &Pair<Forest>, siblings: &mut Pair<Vec<OperatorId>>) -> bool {
    let ([base], [cand]) = (&siblings.base[..], &siblings.cand[..]) else { return false };
    let ids = Pair::new(*base, *cand);
    let children = Pair::from_fn(|side| {
        forests[side].tree().children(ids[side]).map(|id| forests[side].node(id).identity).collect::<Vec<_>>()
    });
    let annotations =
        Side::BOTH.iter().all(|&side| forests[side].step.profile.capture.operators.flags[ids[side]].annotation);
    let launches = Side::BOTH.iter().any(|&side| !forests[side].step.profile.own_tasks(ids[side]).is_empty());
    let alike = match annotations {
        true => children.base.iter().take(64).any(|child| children.cand.contains(child)),
        false => children.base == children.cand && !children.base.is_empty(),
    };
    if alike && !launches {
        Side::BOTH.into_iter().for_each(|side| _ = replace_by_children(&forests[side], &mut siblings[side], |_| true));
    }
    alike && !launches
}

/// The weight of the descendants that the other side has to spare.
fn wanted_weight(forest: &Forest, id: OperatorId, wanted: &dyn Fn(OperatorId) -> bool, depth: usize) -> u64 {
    let weight = |child: OperatorId| match depth {
        _ if wanted(child) => forest.node(child).weight.into(),
        0 => 0,
        // An inner wrapper counts with what it holds, but only if that is most of it.
        _ => Some(wanted_weight(forest, child, wanted, depth - 1))
            .filter(|&inner| inner > 0 && inner * 3 >= u64::from(forest.node(child).weight - 1) * 2)
            .map_or(0, |inner| inner + 1),
    };
    forest.tree().children(id).map(weight).sum()
}

fn replace_by_children(forest: &Forest, siblings: &mut Vec<OperatorId>, wraps: impl Fn(OperatorId) -> bool) -> bool {
    let Some(first) = siblings.iter().position(|&id| wraps(id)) else { return false };
    for id in siblings.split_off(first) {
        if wraps(id) { siblings.extend(forest.tree().children(id)) } else { siblings.push(id) }
    }
    true
}
