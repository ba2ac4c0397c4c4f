//! The table widget on its own.

use std::sync::Arc;

use eframe::egui::{Event, Key, OutputCommand, Role, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use twintrace::compare::table::{Rows, Table};
use twintrace::model::{Message, Pair, Unit, Value};
use twintrace::ui::kit::{self, RowFilter, TableState, TableUi, Task};

#[derive(Default)]
struct Controls {
    state: TableState,
    search: &'static str,
    filter: Option<RowFilter>,
    picked: Option<usize>,
}

/// Depth, name, and each side's time.
type Call = (i64, String, Option<f64>, f64);

fn calls() -> Vec<Call> {
    let rows = [
        (0, "forward", Some(100.0), 130.0),
        (1, "relu", Some(10.0), 5.0),
        (1, "linear", Some(80.0), 115.0),
        (2, "addmm", Some(70.0), 105.0),
        (0, "loader", None, 500.0),
        (0, "optimizer", Some(90.0), 40.0),
    ];
    rows.map(|(depth, name, base, cand)| (depth, name.to_owned(), base, cand)).into()
}

fn show(calls: Vec<Call>, as_tree: bool) -> Harness<'static, Controls> {
    let rows = Rows::define("calls", calls).column("depth", |call| Value::Id(call.0));
    let rows = rows.column("name", |call| Value::text(&call.1));
    let table: Arc<Table> = rows.compared("us", Unit::Time, |call| Pair::new(call.2, Some(call.3))).finish().table;
    let builder = Harness::builder().with_size(vec2(900.0, 400.0)).with_context_setup(kit::theme::install);
    let mut harness = builder.build_ui_state(
        move |ui, controls: &mut Controls| {
            let widget = TableUi::new(&table).name("name").measure("us").search(controls.search);
            let widget = if as_tree { widget.tree("depth") } else { widget.sorted_by("diff_us") };
            let response = widget.filter(controls.filter.clone()).show(ui, &mut controls.state);
            controls.picked = response.picked.or(controls.picked);
        },
        Controls::default(),
    );
    settle(&mut harness);
    harness
}

fn settle(harness: &mut Harness<Controls>) {
    harness.run_steps(2);
    while kit::is_busy(&harness.ctx) {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    harness.run();
}

fn names(harness: &mut Harness<Controls>) -> Vec<String> {
    settle(harness);
    harness.query_all_by_role(Role::Row).filter_map(|row| row.accesskit_node().label()).collect()
}

#[test]
fn rows_open_by_size_of_difference_with_unknowns_last_in_either_direction() {
    let mut harness = show(calls(), false);
    assert_eq!(names(&mut harness), ["optimizer", "linear", "addmm", "forward", "relu", "loader"]);
    harness.get_by_label_contains("Difference").click();
    assert_eq!(names(&mut harness), ["relu", "forward", "linear", "addmm", "optimizer", "loader"]);
    let loader = harness.get_by_label("loader").value().unwrap();
    assert!(loader.ends_with("Baseline not recorded, Candidate 500 ns"), "{loader}");
}

#[test]
fn a_tree_sorts_among_siblings_and_keeps_the_ancestors_of_what_is_found() {
    let mut harness = show(calls(), true);
    harness.get_by_label_contains("Difference").click();
    assert_eq!(names(&mut harness), ["optimizer", "forward", "linear", "addmm", "relu", "loader"]);
    harness.state_mut().search = "ADDMM";
    assert_eq!(names(&mut harness), ["forward", "linear", "addmm"]);
    harness.state_mut().search = "";
    harness.state_mut().filter = Some(RowFilter::new("relu", |row| row == 1));
    assert_eq!(names(&mut harness), ["forward", "relu"]);
}

#[test]
fn the_next_largest_difference_is_the_call_that_made_it_not_its_parents() {
    let mut harness = show(calls(), true);
    harness.state_mut().state.set_all_open(false);
    assert_eq!(names(&mut harness), ["forward", "loader", "optimizer"]);
    let mut next = || {
        harness.state_mut().state.step_through_largest(1);
        harness.run();
        harness.state().picked.unwrap()
    };
    assert_eq!([next(), next(), next(), next()], [5, 3, 1, 5]);
    assert!(names(&mut harness).contains(&"addmm".to_owned()));
}

#[test]
fn keys_move_fold_and_copy() {
    let mut harness = show(calls(), true);
    harness.get_by_label("relu").click();
    harness.run();
    for key in [Key::ArrowDown, Key::ArrowLeft] {
        harness.key_press(key);
        harness.run();
    }
    assert_eq!(harness.state().picked, Some(2));
    assert_eq!(names(&mut harness), ["forward", "relu", "linear", "loader", "optimizer"]);
    harness.event(Event::Copy);
    harness.step();
    let copied = "depth\tname\tbase_us\tcand_us\tdiff_us\tratio\n1\tlinear\t0.08\t0.115\t0.035\t1.4375\n";
    assert_eq!(harness.output().platform_output.commands, [OutputCommand::CopyText(copied.into())]);
}

#[test]
fn a_very_deep_tree_draws_only_the_rows_in_view() {
    let mut harness = show((0..100_000).map(|depth| (depth, format!("call {depth}"), Some(1.0), 2.0)).collect(), true);
    harness.state_mut().state.reveal(99_999);
    let shown = names(&mut harness);
    assert!(shown.len() < 20);
    assert_eq!(shown.last().unwrap(), "call 99999");
}

#[test]
fn a_panic_in_a_worker_comes_back_as_a_message() {
    let mut task = Task::<()>::default();
    task.start(&Default::default(), |_| panic!("planted"));
    let result = std::iter::repeat_with(|| task.poll()).flatten().next();
    assert_eq!(result, Some(Err(Message::new("worker-failed").with("cause", Value::text("planted")))));
}
