//! Which call in one run is which call in the other. A call's timing is no evidence.

mod forest;
mod sequence;
mod subsequence;
mod threads;
mod wrappers;

use std::ops::Range;

use forest::Forest;
pub(super) use subsequence::common_places;

use crate::analysis::Scope;
use crate::analysis::operators::Renames;
use crate::model::{OperatorId, Pair, Side, ThreadId};

/// Threads that run the same code, with their operator rows in the shown steps. One side may have none.
pub type ThreadPair = Pair<Option<(ThreadId, Range<usize>)>>;

/// The pairing of the two shown steps. Twins keep their order, and their nesting but for wrappers.
#[derive(Debug, Default)]
pub struct Alignment {
    pub threads: Vec<ThreadPair>,
    twins: Pair<Vec<Option<OperatorId>>>,
    /// Removed calls that face added ones.
    pub(super) replacements: Vec<Pair<Vec<OperatorId>>>,
}

impl Alignment {
    pub(super) fn new(scopes: &Pair<Scope>, renames: &Renames, match_shapes: bool) -> Self {
        let forests = Pair::in_parallel(|side| Forest::new(scopes[side].shown_step(), renames, match_shapes));
        let mut alignment = Self {
            threads: threads::pair(&forests),
            twins: forests.each(|forest| vec![None; forest.step.profile.capture.operators.len()]),
            replacements: Vec::new(),
        };
        for thread in 0..alignment.threads.len() {
            let Some(rows) = alignment.threads[thread].clone().both() else { continue };
            let mut pending = vec![Pair::from_fn(|side| forests[side].tree().roots(rows[side].1.clone()).collect())];
            while let Some(siblings) = pending.pop() {
                alignment.align_siblings(&forests, siblings, &mut pending);
            }
        }
        alignment
    }

    pub fn twin(&self, side: Side, id: OperatorId) -> Option<OperatorId> {
        self.twins[side][id]
    }

    /// Every pair of twins, in the baseline's order.
    pub fn pairs(&self) -> impl Iterator<Item = Pair<OperatorId>> + '_ {
        let rows = self.threads.iter().filter_map(|thread| thread.base.as_ref()).flat_map(|(_, rows)| rows.clone());
        rows.filter_map(|row| Some(Pair::new(OperatorId::new(row), self.twins.base[row]?)))
    }

    fn align_siblings(
        &mut self,
        forests: &Pair<Forest>,
        mut siblings: Pair<Vec<OperatorId>>,
        pending: &mut Vec<Pair<Vec<OperatorId>>>,
    ) {
        wrappers::open(forests, &mut siblings);
        let nodes = Pair::from_fn(|side| siblings[side].iter().map(|&id| *forests[side].node(id)).collect::<Vec<_>>());
        let mut next = Pair::new(0, 0);
        let ends = siblings.each(Vec::len);
        for places in sequence::align(&nodes.base, &nodes.cand).into_iter().chain([ends]) {
            if places.base > next.base && places.cand > next.cand {
                let mut calls = Pair::from_fn(|side| siblings[side][next[side]..places[side]].to_vec());
                if wrappers::open(forests, &mut calls) || wrappers::open_renamed(forests, &mut calls) {
                    pending.push(calls);
                } else {
                    self.replacements.push(Pair::from_fn(|side| forests[side].heaviest_siblings(&calls[side])));
                }
            }
            if places != ends {
                self.pair(forests, Pair::from_fn(|side| siblings[side][places[side]]), pending);
            }
            next = places.map(|place| place + 1);
        }
    }

    fn pair(&mut self, forests: &Pair<Forest>, ids: Pair<OperatorId>, pending: &mut Vec<Pair<Vec<OperatorId>>>) {
        let subtrees = Pair::from_fn(|side| forests[side].tree().subtree(ids[side]));
        let equal = forests.base.node(ids.base).subtree == forests.cand.node(ids.cand).subtree;
        for (base, cand) in subtrees.base.clone().zip(subtrees.cand.clone()).take(if equal { usize::MAX } else { 1 }) {
            self.twins.base[base] = Some(OperatorId::new(cand));
            self.twins.cand[cand] = Some(OperatorId::new(base));
        }
        if !equal && subtrees.all(|rows| rows.len() > 1) {
            pending.push(Pair::from_fn(|side| forests[side].tree().children(ids[side]).collect()));
        }
    }
}
