//! Merges the two sides' calls, each in order, into one list of rows.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Status, TreeRow};
use crate::analysis::Profile;
use crate::compare::align::{Alignment, ThreadPair};
use crate::compare::rewrites::Group;
use crate::model::{OperatorId, Pair, Side};

pub struct Layout<'a> {
    profiles: Pair<&'a Profile>,
    alignment: &'a Alignment,
    groups: &'a [Group],
    /// The group that each call is the first of.
    opens: Pair<FxHashMap<OperatorId, usize>>,
    pub rows: Vec<TreeRow>,
    pub row_of: Pair<Vec<Option<u32>>>,
    pub group_rows: Vec<usize>,
}

impl<'a> Layout<'a> {
    pub fn new(profiles: Pair<&'a Profile>, alignment: &'a Alignment, groups: &'a [Group]) -> Self {
        let mut layout = Self {
            profiles,
            alignment,
            groups,
            opens: Pair::from_fn(|side| {
                let firsts =
                    groups.iter().enumerate().filter_map(|(place, group)| Some((*group.calls[side].first()?, place)));
                firsts.collect()
            }),
            rows: Vec::new(),
            row_of: profiles.map(|profile| vec![None; profile.capture.operators.len()]),
            group_rows: vec![0; groups.len()],
        };
        (0..).zip(&alignment.threads).for_each(|(place, threads)| layout.add_thread(place, threads));
        layout
    }

    fn add_thread(&mut self, thread: u32, threads: &ThreadPair) {
        let mut left = threads.each(|own| own.as_ref().map_or(0..0, |(_, rows)| rows.clone()));
        while left.any(|rows| !rows.is_empty()) {
            let next = left.each(|rows| rows.clone().next().map(OperatorId::new));
            let depths = Pair::from_fn(|side| next[side].map_or(0, |id| self.depth_under_parent(side, id)));
            let group = Pair::from_fn(|side| next[side].and_then(|id| self.opens[side].get(&id).copied()));
            // A call with a counterpart waits until the other side has got there too.
            let is_free = |side: Side| match (next[side], group[side]) {
                (Some(_), Some(group)) => self.groups[group].calls[side.other()].is_empty(),
                (next, _) => next.is_some_and(|id| self.alignment.twin(side, id).is_none()),
            };
            let free = Side::BOTH.into_iter().rev().filter(|&side| is_free(side));
            let free = free.max_by_key(|&side| (depths[side], !next[side].is_some_and(|id| self.is_wrapper(side, id))));
            let depth = match free {
                Some(side) if !self.is_in_wrapper(side.other(), next[side.other()]) => depths[side],
                _ => depths.base.max(depths.cand),
            };
            match (free, free.map_or(group.either(), |side| group[side])) {
                (_, Some(group)) => self.add_group(thread, depth, group, &mut left),
                (free, None) => {
                    let calls = Pair::from_fn(|side| next[side].filter(|_| free.is_none_or(|free| free == side)));
                    self.add_calls(thread, depth, calls, &mut left);
                }
            }
        }
    }

    fn add_group(&mut self, thread: u32, depth: u32, place: usize, left: &mut Pair<Range<usize>>) {
        self.group_rows[place] = self.rows.len();
        self.rows.push(TreeRow {
            thread,
            depth,
            status: Status::Replaced,
            calls: Pair::default(),
            group: Some(place as u32),
        });
        for (side, members) in self.groups[place].calls.iter() {
            for &member in members {
                for id in self.profiles[side].tree.subtree(member).map(OperatorId::new) {
                    let depth = if id == member { depth + 1 } else { self.depth_under_parent(side, id) };
                    self.add_calls(thread, depth, Pair::from_fn(|own| (own == side).then_some(id)), left);
                }
            }
        }
    }

    fn add_calls(&mut self, thread: u32, depth: u32, calls: Pair<Option<OperatorId>>, left: &mut Pair<Range<usize>>) {
        for side in Side::BOTH {
            if let Some(id) = calls[side] {
                self.row_of[side][id] = Some(self.rows.len() as u32);
                left[side].start = id.index() + 1;
            }
        }
        self.rows.push(TreeRow { thread, depth, status: Status::of(calls), calls, group: None });
    }

    fn depth_under_parent(&self, side: Side, id: OperatorId) -> u32 {
        let parent = self.profiles[side].tree.parent[id].and_then(|parent| self.row_of[side][parent]);
        parent.map_or(0, |row| self.rows[row as usize].depth + 1)
    }

    fn is_wrapper(&self, side: Side, id: OperatorId) -> bool {
        self.profiles[side].tree.children(id).any(|child| self.alignment.twin(side, child).is_some())
    }

    fn is_in_wrapper(&self, side: Side, id: Option<OperatorId>) -> bool {
        id.and_then(|id| self.profiles[side].tree.parent[id])
            .is_some_and(|parent| self.alignment.twin(side, parent).is_none())
    }
}
