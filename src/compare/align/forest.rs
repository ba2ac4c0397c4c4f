//! What alignment knows about each call: hashes of its name, shapes and descendants.

use std::hash::BuildHasher;

use crate::analysis::operators::Renames;
use crate::analysis::{ScopedStep, Tree};
use crate::compare::identity::canonical;
use crate::model::{Name, NameMap, OperatorId};

/// One launched task says as much about a call as this many descendants.
const TASK_WEIGHT: u32 = 8;

#[derive(Clone, Copy, Debug, Default)]
pub struct Node {
    /// Only calls with equal identities can be twins.
    pub identity: u64,
    /// The identity with the shapes.
    pub shaped: u64,
    /// Equal for equal subtrees.
    pub subtree: u64,
    /// One bit for each descendant's identity, and one for its shapes.
    pub descendants: u128,
    /// The calls and tasks in the subtree.
    pub weight: u32,
}

pub struct Forest<'a> {
    pub step: ScopedStep<'a>,
    /// Where each thread's rows begin in the capture, and in `nodes`.
    offsets: Vec<(usize, usize)>,
    nodes: Vec<Node>,
}

fn mix(a: u64, b: u64) -> u64 {
    rustc_hash::FxBuildHasher.hash_one((a, b.rotate_left(29)))
}

/// These hashes break ties, so they must not be the interner's own, which can change with each launch.
fn text_hash(name: Name) -> u64 {
    rustc_hash::FxBuildHasher.hash_one(name.as_str())
}

impl<'a> Forest<'a> {
    pub fn new(step: ScopedStep<'a>, renames: &Renames, match_shapes: bool) -> Self {
        let (profile, operators) = (step.profile, &step.profile.capture.operators);
        let (mut identities, mut shape_hashes) = (NameMap::default(), NameMap::default());
        let mut forest = Self { step, offsets: Vec::new(), nodes: Vec::with_capacity(step.step.operator_count()) };
        for (_, rows) in &step.step.operators {
            let first = forest.nodes.len();
            forest.offsets.push((rows.start, first));
            forest.nodes.extend(rows.clone().map(OperatorId::new).map(|id| {
                let name =
                    *identities.entry(operators.name[id]).or_insert_with_key(|&name| match renames.0.get(&name) {
                        // A name matched with itself is kept from its built-in equivalents.
                        Some(&same) if same == name => mix(text_hash(name), 1),
                        renamed => text_hash(canonical(*renamed.unwrap_or(&name))),
                    });
                let shape_hash = |shapes| *shape_hashes.entry(shapes).or_insert_with(|| text_hash(shapes));
                let shaped = mix(name, operators.shapes[id].map_or(0, shape_hash));
                let weight = 1 + TASK_WEIGHT * profile.own_tasks(id).len() as u32;
                Node {
                    identity: if match_shapes { shaped } else { name },
                    shaped,
                    subtree: shaped,
                    descendants: 0,
                    weight,
                }
            }));
            for row in rows.clone().rev() {
                let Some(parent) = profile.tree.parent[row] else { continue };
                let child = forest.nodes[first + row - rows.start];
                let parent = &mut forest.nodes[first + parent.index() - rows.start];
                parent.subtree = mix(parent.subtree, child.subtree);
                parent.descendants |=
                    child.descendants | 1 << (child.identity >> 32 & 63) | 1 << 64 << (child.shaped >> 32 & 63);
                parent.weight = parent.weight.saturating_add(child.weight);
            }
        }
        forest
    }

    pub fn tree(&self) -> &'a Tree {
        &self.step.profile.tree
    }

    pub fn node(&self, id: OperatorId) -> &Node {
        let (row, first) = self.offsets[self.offsets.partition_point(|&(row, _)| row <= id.index()) - 1];
        &self.nodes[first + id.index() - row]
    }

    /// Of calls from inside and outside opened wrappers, the heaviest unbroken row with one parent.
    pub fn heaviest_siblings(&self, calls: &[OperatorId]) -> Vec<OperatorId> {
        let tree = self.tree();
        let rows = calls.chunk_by(|&a, &b| tree.parent[a] == tree.parent[b] && tree.subtree(a).end == b.index());
        rows.max_by_key(|row| row.iter().map(|&id| u64::from(self.node(id).weight)).sum::<u64>())
            .unwrap_or_default()
            .to_vec()
    }
}
