//! What holds for any trace.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use twintrace::compare::table::{Role, Table};
use twintrace::compare::{Comparison, Report};
use twintrace::export::csv::for_clipboard;

use crate::support::*;
use crate::trace::Trace;

const OPERATORS: [&str; 5] = ["aten::mm", "aten::relu", "aten::item", "forward", "Optimizer.step#SGD.step"];
const KERNELS: [&str; 5] = ["gemm", "relu", "ncclKernel_AllReduce", "ncclKernel_SendRecv", "Memcpy HtoD"];

/// Events that overlap in any way, on two threads and three streams.
fn any_trace() -> impl Strategy<Value = Trace> {
    let operator = (0..5usize, 0..2i64, 0..900i64, 1..200i64);
    let task = (0..5usize, 0..3i64, proptest::option::weighted(0.9, 0..900i64), 0..300i64, 1..150i64);
    (0..4i64, prop::collection::vec(operator, 1..25), prop::collection::vec(task, 1..25)).prop_map(
        |(steps, operators, tasks)| {
            let mut trace = Trace::default();
            (0..steps).for_each(|number| _ = trace.step(number, number * 300, 280));
            for (name, thread, start, duration) in operators {
                trace.thread = thread;
                trace.operator(OPERATORS[name], start, duration);
            }
            for (name, stream, launch, delay, duration) in tasks {
                (trace.thread, trace.lane.1) = (stream % 2, stream);
                match launch {
                    Some(launch) => trace.kernel(KERNELS[name], launch, launch + delay, duration),
                    None => trace.unlaunched(KERNELS[name], delay * 3, duration),
                };
            }
            trace
        },
    )
}

fn tables(comparison: &Comparison) -> Vec<std::sync::Arc<Table>> {
    Report { comparison, job: None }.tables()
}

fn exported(comparison: &Comparison) -> Vec<String> {
    tables(comparison).iter().map(|table| for_clipboard(table, &(0..table.rows).collect::<Vec<_>>())).collect()
}

/// Every difference that is not zero, in whole nanoseconds, by table and column.
fn differences(comparison: &Comparison, sign: f64) -> BTreeMap<(&'static str, String), Vec<i64>> {
    let mut all = BTreeMap::new();
    for table in tables(comparison) {
        for column in table.columns.iter().filter(|column| column.role == Role::Diff) {
            let cells = (0..table.rows).filter_map(|row| column.cell(row).number());
            let mut cells: Vec<i64> =
                cells.map(|diff| (diff * sign).round() as i64).filter(|&diff| diff != 0).collect();
            cells.sort_unstable();
            all.insert((table.name, column.key.clone()), cells);
        }
    }
    all
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(128) })]

    #[test]
    fn the_sums_hold(base in any_trace(), cand in any_trace()) {
        assert_sums(&compare(&base, &cand));
    }

    #[test]
    fn the_tree_holds_each_call_once_and_parents_first(base in any_trace(), cand in any_trace()) {
        let comparison = compare(&base, &cand);
        for (side, scope) in comparison.scopes.iter() {
            let mut listed: Vec<_> = comparison.tree.rows.iter().filter_map(|row| row.calls[side]).collect();
            listed.sort_unstable();
            prop_assert_eq!(listed, scope.shown_step().operators().collect::<Vec<_>>());
        }
        prop_assert!(comparison.tree.rows.windows(2).all(|rows| rows[1].depth <= rows[0].depth + 1));
    }

    #[test]
    fn a_run_against_itself_shows_no_difference(trace in any_trace()) {
        let comparison = compare(&trace, &trace);
        prop_assert!(differences(&comparison, 1.0).values().all(Vec::is_empty));
        prop_assert_eq!(findings(&comparison), []);
    }

    #[test]
    fn neither_the_order_of_events_nor_the_clock_matters(base in any_trace(), cand in any_trace(), seed: u64) {
        let mut moved = cand.clone();
        fastrand::Rng::with_seed(seed).shuffle(&mut moved.events);
        moved.events.iter_mut().for_each(|event| event["ts"] = (event["ts"].as_i64().unwrap() + 1_700_000_000_000_000).into());
        prop_assert_eq!(exported(&compare(&base, &moved)), exported(&compare(&base, &cand)));
    }

    #[test]
    fn swapping_the_sides_negates_every_difference(base in any_trace(), cand in any_trace()) {
        prop_assert_eq!(differences(&compare(&base, &cand), 1.0), differences(&compare(&cand, &base), -1.0));
    }
}
