//! Facts about calls, operators, call paths and modules.

use rustc_hash::FxHashSet;

use super::facts::{Entry, Facts, Time};
use super::kernels::kernel_entry;
use crate::analysis::Profile;
use crate::analysis::names::bracketed_shapes;
use crate::compare::Comparison;
use crate::compare::operators::name_cell;
use crate::compare::paths::PathRow;
use crate::compare::table::Rows;
use crate::model::{CallKind, Name, OperatorId, Pair, Side, TaskId, Value};
use crate::ui::page::{PageId, Selection};
use crate::ui::selection::call_name;

const OF_CALL: [&str; 4] = ["device_us", "host_us", "total_allocated_bytes", "start_us"];
const OF_GROUP: [&str; 8] = [
    "device_us",
    "self_device_us",
    "host_us",
    "self_host_us",
    "blocked_us",
    "spread_us",
    "calls",
    "total_allocated_bytes",
];

pub fn of_call(comparison: &Comparison, row: usize) -> Facts {
    let (tree, table) = (&comparison.tree, &comparison.tree.rows.table);
    let names = vec![table.cell("base_name", row), table.cell("cand_name", row)];
    let kind = if tree.group(row).is_some() { "kind-rewrite" } else { "kind-call" };
    let mut facts = Facts::of_row(kind, names, table, row, &OF_CALL);
    add_inputs(&mut facts, comparison, tree.rows[row].calls, "section-inputs");
    let delegates = Side::BOTH.into_iter().filter_map(|side| {
        let (first, time) = tree.delegate(row, side)?;
        Some(Entry {
            label: table.cell("thread", first),
            time: Time::Of(side, time),
            leads_to: (PageId::Operators, Selection::Call(first)),
        })
    });
    facts.add_list("section-delegates", delegates);
    let rewrite =
        tree.group(row).and_then(|group| comparison.rewrites.iter().find(|rewrite| rewrite.names == group.names));
    let categories = rewrite.into_iter().flat_map(|rewrite| &rewrite.categories).map(|(&category, time)| Entry {
        label: Value::Word(category.key()),
        time: Time::Compared(time.map(Some)),
        leads_to: (PageId::Kernels, Selection::Category(category)),
    });
    facts.add_list("section-rewrite-categories", categories);
    for (side, heading) in [(Side::Base, "section-tasks-baseline"), (Side::Cand, "section-tasks-candidate")] {
        let profile = comparison.scopes[side].shown_step().profile;
        let spans = &profile.capture.tasks.span;
        let mut tasks = tree.tasks(row, side).to_vec();
        tasks.sort_by_key(|&task| std::cmp::Reverse(spans[task].duration()));
        let entry = |task: TaskId| Entry {
            label: profile.kernel[task].into(),
            time: Time::Of(side, spans[task].duration() as f64),
            leads_to: (PageId::Kernels, Selection::Task(side, task)),
        };
        facts.add_list(heading, tasks.into_iter().map(entry));
    }
    add_stacks(&mut facts, comparison, tree.rows[row].calls, "section-stack");
    facts
}

pub fn of_operator(comparison: &Comparison, name: Option<Name>) -> Option<Facts> {
    let row = comparison.operators.iter().position(|row| row.name == name)?;
    let mut facts = Facts::of_row("kind-operator", vec![name_cell(name)], &comparison.operators.table, row, &OF_GROUP);
    facts.add_list("section-own-kernels", comparison.kernels.launched_by(name).iter().map(kernel_entry));
    let tree = &comparison.tree;
    let change = |row| if tree.device(row).largest() > 0.0 { tree.device(row) } else { tree.host(row) };
    let calls = (0..tree.rows.len()).filter(|&row| name.is_some() && call_name(comparison, row) == name);
    if let (Some(name), Some(row)) = (name, calls.max_by_key(|&row| change(row).magnitude() as i64)) {
        let entry = Entry {
            label: name.into(),
            time: Time::Compared(change(row)),
            leads_to: (PageId::Operators, Selection::Call(row)),
        };
        facts.add_list("section-largest-call", [entry].into_iter());
        add_inputs(&mut facts, comparison, tree.rows[row].calls, "section-its-inputs");
        add_stacks(&mut facts, comparison, tree.rows[row].calls, "section-its-stack");
    }
    Some(facts)
}

pub fn of_path(kind: &'static str, paths: &Rows<PathRow>, row: usize) -> Facts {
    let Pair { base, cand } = paths[row].names;
    let mut facts = Facts::of_row(kind, vec![base.into(), cand.into()], &paths.table, row, &OF_GROUP);
    let lines: Vec<String> = lineage(paths, row).skip(1).map(|name| name.to_string()).collect();
    facts.add_lines("section-inside", Pair::new(lines.clone(), lines));
    facts
}

pub fn of_module(comparison: &Comparison, row: usize) -> Facts {
    let (modules, with_operators) = (&comparison.modules, &comparison.module_operators);
    let mut facts = of_path("kind-module", modules, row);
    let is_same = |&other: &usize| lineage(with_operators, other).eq(lineage(modules, row));
    let inner: FxHashSet<Name> = children(modules, row).filter_map(|module| module.names.either()).collect();
    let called = (0..with_operators.len()).find(is_same).into_iter().flat_map(|same| children(with_operators, same));
    let entry = |operator: &PathRow| {
        let (name, cost) = (operator.names.either().filter(|name| !inner.contains(name))?, &operator.cost);
        Some(Entry {
            label: name.into(),
            time: Time::Compared(if cost.device().largest() > 0.0 { cost.device() } else { cost.host() }),
            leads_to: (PageId::Operators, Selection::Operator(comparison.operator_name(name))),
        })
    };
    facts.add_list("section-module-operators", called.filter_map(entry));
    facts
}

/// A row's name, then its ancestors' from the innermost.
fn lineage(paths: &[PathRow], row: usize) -> impl Iterator<Item = Name> {
    let mut depth = u32::MAX;
    paths[..=row].iter().rev().filter_map(move |above| {
        let is_ancestor = above.depth < depth;
        depth = depth.min(above.depth);
        above.names.either().filter(|_| is_ancestor)
    })
}

fn children(paths: &[PathRow], row: usize) -> impl Iterator<Item = &PathRow> {
    let depth = paths[row].depth + 1;
    paths[row + 1..].iter().take_while(move |below| below.depth >= depth).filter(move |below| below.depth == depth)
}

fn each_call(
    comparison: &Comparison,
    calls: Pair<Option<OperatorId>>,
    lines: fn(&Profile, OperatorId) -> Vec<String>,
) -> Pair<Vec<String>> {
    Pair::from_fn(|side| calls[side].map_or_default(|id| lines(comparison.scopes[side].shown_step().profile, id)))
}

fn add_inputs(facts: &mut Facts, comparison: &Comparison, calls: Pair<Option<OperatorId>>, heading: &'static str) {
    let inputs =
        |profile: &Profile, id| input_lines(profile.capture.operators.shapes[id], profile.capture.operators.dtypes[id]);
    facts.add_lines(heading, each_call(comparison, calls, inputs));
}

/// Each tensor's shape and data type, a line for each.
pub fn input_lines(shapes: Option<Name>, dtypes: Option<Name>) -> Vec<String> {
    let dtypes = dtypes.map_or("", |dtypes| dtypes.as_str()).split(';').chain(std::iter::repeat(""));
    let tensors = shapes.map_or("", |shapes| shapes.as_str()).split(';').map(bracketed_shapes).zip(dtypes);
    tensors.filter(|(shape, _)| !shape.is_empty()).map(|(shape, dtype)| format!("{shape}  {}", dtype.trim())).collect()
}

fn add_stacks(facts: &mut Facts, comparison: &Comparison, calls: Pair<Option<OperatorId>>, heading: &'static str) {
    facts.add_lines(heading, each_call(comparison, calls, stack));
}

/// Innermost first: the operators around a call, then the Python frames.
fn stack(profile: &Profile, id: OperatorId) -> Vec<String> {
    let (operators, calls) = (&profile.capture.operators, &profile.capture.calls);
    let callers = profile.tree.lineage(id).skip(1).map(|caller| operators.name[caller].to_string());
    // Ascend and older Kineto write a stack on the operator. Today's Kineto records the frames as events around it.
    let written = profile.tree.lineage(id).find_map(|caller| operators.stack[caller]);
    let frames = written.map(|stack| stack.frames()).unwrap_or_else(|| {
        let span = operators.span[id];
        let is_around = |&frame: &_| {
            calls.thread[frame] == operators.thread[id] && span.hull(calls.span[frame]) == calls.span[frame]
        };
        let outermost_first: Vec<_> = calls.of_kind(CallKind::Python).filter(is_around).collect();
        outermost_first.into_iter().rev().map(|frame| calls.name[frame].to_string()).collect()
    });
    callers.chain(frames).collect()
}
