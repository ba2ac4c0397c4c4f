//! Trees merged over all steps: operators by call path, and modules.

use std::cmp::Reverse;

use super::operators::{Cost, Recorded, has_cost};
use super::table::Rows;
use super::tree::Status;
use crate::analysis::operators::{Paths, Usage};
use crate::analysis::{Scope, Series};
use crate::model::{CallStack, Groups, Name, Pair, Side, Value};

pub(super) const MODULE_OPERATORS: &str = "module_operators";

/// Rows come parents first, and siblings by largest difference.
#[derive(Clone, Debug)]
pub struct PathRow {
    pub depth: u32,
    pub names: Pair<Option<Name>>,
    pub status: Option<Status>,
    stacks: Pair<Option<CallStack>>,
    pub cost: Cost,
}
has_cost!(PathRow);

pub(super) fn table(name: &'static str, scopes: &Pair<Scope>, sides: Pair<Paths>) -> Rows<PathRow> {
    // A run recorded without Python stacks has modules all the same.
    let host = sides.each(|paths| !paths.nodes.is_empty());
    let recorded = Recorded { host, ..Recorded::new(scopes) }.of_operators();
    let mut union = Paths::default();
    let mut merged: Vec<(Pair<_>, Pair<_>, Pair<Series<Usage>>)> = Vec::new();
    for (side, paths) in [(Side::Base, sides.base), (Side::Cand, sides.cand)] {
        let mut places: Vec<usize> = Vec::with_capacity(paths.nodes.len());
        for node in paths.nodes {
            let place = union.child(node.parent.map(|parent| places[parent]), node.key, node.name);
            merged.resize_with(union.nodes.len(), Default::default);
            let (names, stacks, series) = &mut merged[place];
            (names[side], stacks[side], series[side]) = (Some(node.name), node.stack, node.series);
            places.push(place);
        }
    }
    let row = |(names, stacks, series): (Pair<Option<Name>>, _, _)| {
        let status = host.all(|&known| known).then(|| Status::of(names));
        Some(PathRow { depth: 0, names, status, stacks, cost: Cost::new(series, scopes, recorded) })
    };
    let mut unplaced: Vec<Option<PathRow>> = merged.into_iter().map(row).collect();
    let mut order: Vec<usize> = (0..unplaced.len()).collect();
    order.sort_by_cached_key(|&node| Reverse(unplaced[node].as_ref().map(|row| row.cost.magnitude() as i64)));
    let parent_group = |node: usize| union.nodes[node].parent.map_or(0, |parent| parent + 1);
    let children = Groups::new(order.len() + 1, order.iter().rev().map(|&node| (parent_group(node), node)));
    let mut pending: Vec<(usize, u32)> = children.get(0).iter().map(|&node| (node, 0)).collect();
    let mut rows = Vec::with_capacity(order.len());
    while let Some((node, depth)) = pending.pop() {
        rows.extend(unplaced[node].take().map(|row| PathRow { depth, ..row }));
        pending.extend(children.get(node + 1).iter().map(|&child| (child, depth + 1)));
    }
    Cost::judge_all(&mut rows, scopes, |_| Default::default());
    let table = Rows::define(name, rows)
        .column("depth", |row| Value::Id(row.depth.into()))
        .column("status", |row| row.status)
        .column("name", |row| row.names.either())
        .paired("name", |row, side| row.names[side]);
    let table = Cost::columns(table, |_| true);
    if name != MODULE_OPERATORS {
        return table.finish();
    }
    table
        .paired("call_stack", |row, side| row.stacks[side].map(|stack| Value::text(stack.frames().join("; "))))
        .finish()
}
