//! Steps, ownership and the waterfall, on traces small enough to check by arithmetic.

use std::sync::Arc;

use twintrace::compare::{Comparison, Request};
use twintrace::model::{Pair, Progress, Side};

use crate::support::*;
use crate::trace::Trace;

fn leaves(trace: &Trace) -> Vec<(String, f64)> {
    let table = compare(trace, trace).waterfall.leaves.table.clone();
    let labels =
        texts(&table, "part").into_iter().zip(texts(&table, "cause")).map(|(part, cause)| part + ": " + &cause);
    let mut leaves: Vec<_> = labels.zip(numbers(&table, "base_us").into_iter().flatten()).collect();
    leaves.sort_by(|a, b| a.0.cmp(&b.0));
    leaves
}

fn owned<const N: usize>(rows: [(&str, f64); N]) -> Vec<(String, f64)> {
    rows.map(|(name, time)| (name.to_owned(), time)).into()
}

#[test]
fn the_smallest_tree_has_two_children_and_two_kernels() {
    let mut trace = Trace::default();
    trace.operator("first", 0, 1).operator("second", 3, 1).kernel("a", 0, 5, 1).kernel("b", 0, 6, 1);
    let comparison = compare(&trace, &trace);
    let tree = &comparison.tree;
    let rows: Vec<_> =
        (0..tree.rows.len()).map(|row| (tree.rows[row].depth, tree.tasks(row, Side::Base).len())).collect();
    assert_eq!(rows, [(0, 2), (0, 0)]);
    assert_eq!(metric(&comparison, "device_tasks").base, Some(2.0));
}

#[test]
fn a_step_lasts_until_its_last_task_when_the_host_runs_ahead() {
    let mut trace = Trace::default();
    trace.unlaunched("backlog", 0, 20);
    trace.step(1, 0, 10).operator("mm", 1, 2).kernel("gemm", 1, 20, 100);
    trace.step(2, 10, 10).operator("mm", 11, 2).kernel("gemm", 11, 120, 100);
    let comparison = compare(&trace, &trace);
    assert_eq!(["step_us", "compute_us", "device_us"].map(|name| metric(&comparison, name).base), [Some(100.0); 3]);
}

#[test]
fn totals_by_name_count_a_recursive_call_once() {
    let mut trace = Trace::default();
    trace.operator("f", 0, 100).operator("f", 10, 50).kernel("k", 20, 30, 7).operator("f", 100, 10);
    let table = compare(&trace, &trace).operators.table.clone();
    let row = ["base_calls", "base_host_us", "base_self_host_us", "base_device_us"].map(|column| total(&table, column));
    assert_eq!(row, [3.0, 110.0, 110.0, 7.0]);
}

#[test]
fn every_microsecond_has_one_cause() {
    let mut trace = Trace::default();
    trace.step(1, 0, 1000).annotation("enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__", 0, 200);
    // Two kernels overlap for 40 µs, and communication outlasts them by 50.
    trace.operator("aten::mm", 200, 10).kernel("gemm", 200, 220, 100);
    trace.lane.1 = 1;
    trace.kernel("relu", 201, 280, 60);
    trace.lane.1 = 2;
    trace.kernel("ncclDevKernel_AllReduce_Sum", 202, 300, 90).kernel("Memcpy DtoH", 203, 390, 30);
    trace.operator("aten::sort", 400, 300).kernel("radix", 600, 610, 90);
    let expected = [
        ("compute: gemm", 80.0),
        ("compute: radix", 90.0),
        ("compute: relu", 40.0),
        ("exposed communication: all-reduce", 50.0),
        ("free: aten::sort", 180.0),
        ("free: copy in flight: Memcpy DtoH", 30.0),
        ("free: gap before a queued task", 10.0),
        ("host only: data loader", 200.0),
        ("host only: gap before a queued task", 20.0),
        ("host only: untraced Python", 300.0),
    ];
    assert_eq!(leaves(&trace), owned(expected));
}

#[test]
fn a_run_on_the_cpu_gets_its_waterfall_from_its_operators() {
    let mut trace = Trace::default();
    trace.step(1, 0, 100).operator("aten::linear", 10, 50).operator("aten::addmm", 15, 40).operator(
        "aten::relu",
        60,
        5,
    );
    assert_eq!(
        leaves(&trace),
        owned([("host: aten::linear", 50.0), ("host: aten::relu", 5.0), ("host: untraced Python", 45.0)])
    );
    assert_eq!(metric(&compare(&trace, &trace), "compute_us"), Pair::new(None, None));
}

#[test]
fn waiting_for_a_busy_device_is_no_finding() {
    let with_kernel = |time: i64| {
        let mut trace = Trace::default();
        trace.step(1, 0, time + 20).operator("aten::mm", 0, 10).kernel("gemm", 5, 10, time).operator(
            "aten::item",
            10,
            time + 5,
        );
        trace
    };
    let comparison = compare(&with_kernel(10_000), &with_kernel(20_000));
    assert_eq!(findings(&comparison), [("same kernel slower", "gemm".into())]);
    let item = comparison.operators.iter().find(|row| row.name.is_some_and(|name| name == "aten::item")).unwrap();
    assert!(!item.cost.verdict.unwrap().is_change());
    assert_eq!(comparison.pace[1].sentence.key, "pace-device");
}

fn requests(count: i64) -> Trace {
    let mut trace = Trace::default();
    for (number, start) in (0..count).map(|number| (number, number * 100)) {
        trace.annotation(&format!("request {number}"), start, 90).operator("aten::mm", start, 10);
        trace.kernel("gemm", start, start + 10, 50);
    }
    trace
}

#[test]
fn unmarked_captures_of_unequal_length_say_so_and_offer_a_marker() {
    let comparison = compare(&requests(4), &requests(9));
    assert_eq!(comparison.caveats[0].sentence.key, "unmarked-lengths-differ");
    let pattern = comparison.suggested_marker.unwrap().parse().ok();
    let marked = compare_with(&requests(4), &requests(9), |request| request.step_marker = pattern);
    assert_eq!(metric(&marked, "steps"), Pair::new(Some(4.0), Some(9.0)));
    assert_eq!(metric(&marked, "step_us"), Pair::new(Some(90.0), Some(90.0)));
    assert_eq!(marked.caveats, []);
}

#[test]
fn the_devices_of_one_process_are_picked_like_ranks() {
    let mut trace = Trace::default();
    trace.operator("aten::mm", 0, 10).kernel("gemm", 1, 10, 30);
    trace.lane.0 = 1;
    trace.kernel("gemm", 2, 10, 70);
    let comparison = compare_with(&trace, &trace, |request| request.choices.cand.rank = Some(1));
    assert_eq!(metric(&comparison, "compute_us"), Pair::new(Some(30.0), Some(70.0)));
}

#[test]
fn a_tree_a_hundred_thousand_deep_is_compared() {
    const DEPTH: i64 = 100_000;
    let nested = |name: &str| {
        let mut trace = Trace::default();
        (0..DEPTH).for_each(|depth| _ = trace.operator("call", depth, 2 * (DEPTH - depth) + 10));
        trace.operator(name, DEPTH, 5).kernel("gemm", DEPTH, DEPTH, 5);
        trace
    };
    let comparison = compare(&nested("old"), &nested("new"));
    assert_eq!(comparison.alignment.pairs().count() as i64, DEPTH);
    assert_eq!(lookup(&comparison.operators.table, ("name", "call"), "cand_device_us"), Some(5.0));
}

#[test]
fn other_steps_keep_the_profiles_and_another_marker_does_not() {
    let mut trace = Trace::default();
    trace.step(1, 0, 100).operator("turn", 0, 40).operator("turn", 40, 60);
    trace.step(2, 100, 200).operator("turn", 100, 200);
    let first = compare(&trace, &trace);
    let again = |adjust: fn(&mut Request)| {
        let mut request = first.request.clone();
        adjust(&mut request);
        let next = Comparison::new(request, Some(&first), &Progress::default()).unwrap();
        (metric(&next, "step_us"), Arc::ptr_eq(&next.scopes.base.profiles[0], &first.scopes.base.profiles[0]))
    };
    let second_step = again(|request| request.choices.cand.steps = "2".parse().ok());
    assert_eq!(second_step, (Pair::new(Some(150.0), Some(200.0)), true));
    let turns = again(|request| request.step_marker = "turn".parse().ok());
    assert_eq!(turns, (Pair::new(Some(100.0), Some(100.0)), false));
}
