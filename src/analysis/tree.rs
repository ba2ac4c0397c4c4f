//! Operator trees, one for each thread, nested by containment.

use std::ops::Range;

use crate::model::{Nanos, OperatorId, Operators, ThreadId};

/// Columns beside the capture's operators. Those are stored parents first, so a subtree is a range of rows.
#[derive(Debug, Default)]
pub struct Tree {
    pub parent: Vec<Option<OperatorId>>,
    /// Host time outside the children.
    pub self_host: Vec<Nanos>,
    /// One past the last descendant.
    end: Vec<u32>,
}

impl Tree {
    pub fn new(operators: &Operators) -> Self {
        let mut tree = Self {
            parent: Vec::with_capacity(operators.len()),
            self_host: operators.span.iter().map(|span| span.duration()).collect(),
            end: (1..=operators.len() as u32).collect(),
        };
        for id in operators.ids() {
            let span = operators.span[id];
            let mut parent = id.index().checked_sub(1).map(OperatorId::new);
            parent = parent.filter(|&previous| operators.thread[previous] == operators.thread[id]);
            while let Some(open) = parent {
                if span.start < operators.span[open].end && span.end <= operators.span[open].end {
                    tree.self_host[open] -= span.duration();
                    break;
                }
                parent = tree.parent[open];
            }
            tree.parent.push(parent);
        }
        for id in operators.ids().rev() {
            // Children that overlap each other can outlast their parent together.
            tree.self_host[id] = tree.self_host[id].max(0);
            if let Some(parent) = tree.parent[id] {
                tree.end[parent] = tree.end[parent].max(tree.end[id]);
            }
        }
        tree
    }

    /// Makes `rows` a forest of their own, so that a call that outlasts its step holds no later step.
    pub(super) fn detach(&mut self, rows: Range<usize>) {
        for row in rows.clone() {
            self.parent[row] = self.parent[row].filter(|parent| parent.index() >= rows.start);
            self.end[row] = self.end[row].min(rows.end as u32);
        }
    }

    /// The rows of an operator and its descendants.
    pub fn subtree(&self, id: OperatorId) -> Range<usize> {
        id.index()..self.end[id] as usize
    }

    /// The outermost operators among `rows`.
    pub fn roots(&self, rows: Range<usize>) -> impl Iterator<Item = OperatorId> + Clone + '_ {
        std::iter::successors(Some(rows.start), |&row| self.end.get(row).map(|&end| end as usize))
            .take_while(move |&row| row < rows.end)
            .map(OperatorId::new)
    }

    pub fn children(&self, id: OperatorId) -> impl Iterator<Item = OperatorId> + Clone + '_ {
        self.roots(id.index() + 1..self.end[id] as usize)
    }

    /// The operator itself, then its parent, and so on.
    pub fn lineage(&self, id: OperatorId) -> impl Iterator<Item = OperatorId> + '_ {
        std::iter::successors(Some(id), |&id| self.parent[id])
    }
}

/// Finds the innermost operator around an instant. Asked in order of time, it passes each operator once.
pub(super) struct Locator<'a> {
    operators: &'a Operators,
    tree: &'a Tree,
    threads: Vec<Cursor>,
}

struct Cursor {
    rows: Range<usize>,
    started: usize,
    open_until: Nanos,
    found: Option<OperatorId>,
}

impl<'a> Locator<'a> {
    pub fn new(operators: &'a Operators, tree: &'a Tree, threads: usize) -> Self {
        let first = |thread: usize| operators.thread.partition_point(|other| other.index() < thread);
        let cursor = |thread| Cursor { rows: first(thread)..first(thread + 1), started: 0, open_until: 0, found: None };
        Self { operators, tree, threads: (0..threads).map(cursor).collect() }
    }

    pub fn threads(&self) -> Vec<ThreadId> {
        (0..self.threads.len()).filter(|&thread| !self.threads[thread].rows.is_empty()).map(ThreadId::new).collect()
    }

    /// The innermost operator that has started by `at` and ends no sooner than `open_until`.
    pub fn find(&mut self, thread: ThreadId, at: Nanos, open_until: Nanos) -> Option<OperatorId> {
        let cursor = &mut self.threads[thread];
        let started = self.operators.span[cursor.rows.clone()].partition_point(|span| span.start <= at);
        let from = if started == cursor.started && open_until >= cursor.open_until {
            cursor.found
        } else {
            started.checked_sub(1).map(|row| OperatorId::new(cursor.rows.start + row))
        };
        let found = from.and_then(|id| self.tree.lineage(id).find(|&id| self.operators.span[id].end >= open_until));
        (cursor.started, cursor.open_until, cursor.found) = (started, open_until, found);
        found
    }
}
