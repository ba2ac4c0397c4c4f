//! The two pages, in the whole window.

use std::path::Path;

use eframe::egui::accesskit::Toggled;
use eframe::egui::{Event, Key, Modifiers, Pos2, Rect, Role, pos2};
use egui_kittest::kittest::{AccessKitNode, NodeT, Queryable};
use twintrace::demo::Job;
use twintrace::ui::page::PageId;

use crate::driver::Driver;
use crate::support::{Folder, Trace};

fn open(base: &Path, cand: &Path, page: PageId) -> Driver {
    let mut driver = Driver::open(base, cand);
    driver.page(page);
    driver
}

fn open_traces(folder: &Folder, base: &Trace, cand: &Trace, page: PageId) -> Driver {
    open(&folder.write("base.json", &base.text()), &folder.write("cand.json", &cand.text()), page)
}

/// A step of 1 ms whose matmul kernel takes `gemm` µs and needs `bytes`.
fn run(gemm: i64, bytes: i64) -> Trace {
    let trace = Trace::default().step(1, (0, 1000)).holding(1024, 1 << 20);
    let trace = trace.call("aten::relu", (10, 100)).kernel("relu", 15, (20, 110)).memory(20, 1, 2048);
    let trace = trace.call("aten::mm", (200, 400)).kernel("gemm", 210, (220, 220 + gemm)).memory(300, 2, bytes);
    trace.call("aten::add", (600, 700)).kernel("add", 610, (220 + gemm.max(400), 900)).memory(600, 2, -bytes)
}

fn strike(driver: &mut Driver, key: Key) {
    driver.key_press(key);
    (0..10).for_each(|_| driver.settle());
}

fn canvas(driver: &Driver) -> Rect {
    driver.get_by_role(Role::Canvas).rect()
}

/// The names of the selected slices.
fn selected(driver: &Driver) -> Vec<String> {
    let labels = driver.query_all_by_role(Role::Cell).filter_map(|node| node.accesskit_node().label());
    labels.filter(|label| label.contains(" from ")).collect()
}

fn drag(driver: &mut Driver, from: Pos2, to: Pos2) {
    driver.hover_at(from);
    driver.drag_at(from);
    driver.step();
    for share in [0.5, 1.0] {
        driver.hover_at(from.lerp(to, share));
        driver.step();
    }
    driver.drop_at(to);
    driver.settle();
}

/// The candidate's matmul kernel takes 400 µs instead of 200, and it needs 64 MiB instead of 16.
fn slower_matmul(folder: &Folder, page: PageId) -> Driver {
    open_traces(folder, &run(200, 16 << 20), &run(400, 64 << 20), page)
}

fn selected_rows(driver: &Driver) -> Vec<String> {
    let rows = driver.query_all_by_role(Role::Row).map(|row| row.accesskit_node());
    let is_chosen = |row: &AccessKitNode| row.toggled() == Some(Toggled::True) || row.is_selected() == Some(true);
    rows.filter(is_chosen).filter_map(|row| row.label()).collect()
}

fn view(driver: &Driver) -> String {
    driver.get_by_role(Role::Canvas).accesskit_node().label().unwrap()
}

fn search(driver: &mut Driver, text: &str) {
    driver.key_press_modifiers(Modifiers::COMMAND, Key::F);
    driver.settle();
    driver.event(Event::Text(text.into()));
    driver.settle();
}

#[test]
fn a_tree_row_leads_to_its_twins_on_the_timeline_and_a_slice_leads_back() {
    let folder = Folder::new();
    let mut driver = slower_matmul(&folder, PageId::Operators);
    driver.click("aten::mm");
    driver.page(PageId::Timeline);
    assert_eq!(
        selected(&driver),
        ["Baseline: aten::mm, 200.0 µs from 200.0 µs", "Candidate: aten::mm, 200.0 µs from 200.0 µs"]
    );
    strike(&mut driver, Key::Period);
    strike(&mut driver, Key::Enter);
    assert_eq!(selected_rows(&driver), ["aten::add"]);
}

#[test]
fn in_the_demo_a_step_of_the_drift_leads_to_the_tree_and_back() {
    let mut driver = Driver::demo();
    driver.page(PageId::Timeline);
    driver.get_all_by_label_contains("at MatMul").next().unwrap().click_accesskit();
    driver.settle();
    strike(&mut driver, Key::K);
    let calls = selected(&driver);
    assert!(calls.len() == 2 && calls.iter().all(|call| call.contains("aclnn")), "{calls:?}");
    strike(&mut driver, Key::Enter);
    let [row] = &selected_rows(&driver)[..] else { panic!("{}", driver.text()) };
    assert!(calls[0].starts_with(&format!("Baseline: {row},")));

    driver.page(PageId::Timeline);
    strike(&mut driver, Key::Escape);
    assert_eq!(selected(&driver), [""; 0]);
    driver.click("Back");
    assert_eq!(selected(&driver), calls);
}

#[test]
fn the_keys_reach_every_slice_and_the_kernel_table() {
    let folder = Folder::new();
    let mut driver = slower_matmul(&folder, PageId::Timeline);
    strike(&mut driver, Key::Period);
    driver.assert_shows("Baseline: aten::relu, 90");
    strike(&mut driver, Key::Period);
    driver.key_press_modifiers(Modifiers::SHIFT, Key::ArrowDown);
    strike(&mut driver, Key::T);
    assert_eq!(
        selected(&driver),
        ["Baseline: gemm, 200.0 µs from 220.0 µs", "Candidate: gemm, 400.0 µs from 220.0 µs"]
    );
    strike(&mut driver, Key::Enter);
    assert_eq!(selected_rows(&driver), ["gemm"]);
}

#[test]
fn a_fused_operator_is_linked_to_the_calls_that_it_replaces() {
    let step = || Trace::default().step(1, (0, 1000)).call("aten::relu", (10, 50)).call("aten::mm", (600, 700));
    let base = step().call("aten::pow", (100, 200)).kernel("pow", 110, (120, 220));
    let base = base.call("aten::mean", (200, 400)).kernel("mean", 210, (220, 420));
    let cand = step().call("aten::rms_norm", (100, 250)).kernel("norm", 110, (120, 200));
    let folder = Folder::new();
    let mut driver = open_traces(&folder, &base, &cand, PageId::Timeline);
    search(&mut driver, "rms_norm");
    strike(&mut driver, Key::Enter);
    let [group, fused] = &selected(&driver)[..] else { panic!("{}", driver.text()) };
    assert!(group.contains("pow") && group.contains("mean") && group.ends_with("300.0 µs from 100.0 µs"), "{group}");
    assert_eq!(fused, "Candidate: aten::rms_norm, 150.0 µs from 100.0 µs");
}

#[test]
fn a_search_steps_through_pairs_of_twins() {
    let folder = Folder::new();
    let mut driver = slower_matmul(&folder, PageId::Timeline);
    search(&mut driver, "ADD");
    driver.assert_shows("2 matches");
    strike(&mut driver, Key::Enter);
    driver.assert_shows("Candidate: aten::add, 100.0 µs from 600.0 µs");
    strike(&mut driver, Key::Enter);
    driver.assert_shows("2 of 2");
    driver.assert_shows("Candidate: add, 280.0 µs from 620.0 µs");
}

#[test]
fn dragging_over_a_range_lists_only_its_differences() {
    let folder = Folder::new();
    let mut driver = slower_matmul(&folder, PageId::Timeline);
    let (lane, canvas) = (driver.get_by_label_contains("Baseline: Main").rect(), canvas(&driver));
    let at = |share: f32| pos2(lane.right() + share * (canvas.right() - lane.right()), lane.center().y);
    drag(&mut driver, at(0.15), at(0.5));
    assert_eq!(driver.rows(), ["aten::mm"]);
    driver.get_by_role_and_label(Role::RadioButton, "Kernels").click();
    driver.settle();
    assert_eq!(driver.rows(), ["gemm"]);
    driver.assert_shows("+200.0 µs");
    strike(&mut driver, Key::Escape);
    assert_eq!(driver.rows(), [""; 0]);
}

#[test]
fn a_clicked_slice_stays_under_the_pointer_when_the_panel_opens() {
    let folder = Folder::new();
    let mut driver = slower_matmul(&folder, PageId::Timeline);
    let (lane, canvas) = (driver.get_by_label_contains("Baseline: Main").rect(), canvas(&driver));
    let pointer = pos2(lane.right() + 0.38 * (canvas.right() - lane.right()), lane.center().y);
    drag(&mut driver, pointer, pointer);
    assert!(driver.get_by_label_contains("Baseline: aten::mm,").rect().contains(pointer));
    assert!(self::canvas(&driver).width() < canvas.width());
}

#[test]
fn zoom_reaches_nanoseconds_and_then_the_window_rests() {
    let folder = Folder::new();
    let mut driver = slower_matmul(&folder, PageId::Timeline);
    let whole = view(&driver);
    (0..40).for_each(|_| driver.key_press(Key::W));
    strike(&mut driver, Key::W);
    let length = view(&driver).split(' ').skip(2).take(2).collect::<Vec<_>>().join(" ");
    assert!(["8 ns", "9 ns", "10 ns"].contains(&length.as_str()), "{length}");
    strike(&mut driver, Key::Num0);
    assert_eq!(view(&driver), whole);
    for page in [PageId::Timeline, PageId::Memory] {
        driver.page(page);
        driver.hover_at(canvas(&driver).center());
        driver.run_steps(120);
        assert!(!driver.ctx.has_requested_repaint(), "{page:?}: {:?}", driver.ctx.repaint_causes());
    }
}

#[test]
fn the_overview_shows_another_step() {
    let folder = Folder::new();
    let paths = folder.simulate(&Job { ranks: 1, steps: 3, layers: 1, ..Job::default() }).paths;
    let mut driver = open(&paths.base, &paths.cand, PageId::Timeline);
    let shown = |driver: &Driver| -> Vec<bool> {
        let steps = driver.query_all_by_label_contains("Candidate: Step ");
        steps.map(|step| step.accesskit_node().toggled() == Some(Toggled::True)).collect()
    };
    for place in 0..3 {
        driver.get_all_by_label_contains("Candidate: Step ").nth(place).unwrap().click();
        driver.settle();
        assert_eq!(shown(&driver), [0, 1, 2].map(|other| other == place));
    }
}

#[test]
fn the_peak_names_its_holder_and_leads_to_the_timeline() {
    let folder = Folder::new();
    let mut driver = slower_matmul(&folder, PageId::Memory);
    let first = driver.get_all_by_role(Role::Row).next().unwrap().accesskit_node();
    assert_eq!(first.label().unwrap(), "aten::mm");
    assert!(first.value().unwrap().contains("+48"), "{:?}", first.value());

    let plot = canvas(&driver);
    let after_the_release = plot.lerp_inside([0.8, 0.5]);
    drag(&mut driver, after_the_release, after_the_release);
    driver.assert_shows("Alive at the markers");
    assert_eq!(driver.rows(), ["aten::relu", "(before the capture)"]);

    strike(&mut driver, Key::P);
    driver.get_by_label_contains("Candidate: Peak").click();
    driver.settle();
    driver.assert_shows("Candidate: the instant at 300.0 µs");
}

#[test]
fn a_side_without_memory_names_the_option() {
    let folder = Folder::new();
    let bare = Trace::default().step(1, (0, 1000)).call("aten::mm", (200, 400));
    let driver = open_traces(&folder, &run(200, 1 << 20), &bare, PageId::Memory);
    driver.assert_shows("The candidate did not record memory. Capture it again with profile_memory=True.");
    driver.assert_shows("Peak allocated, candidate: not recorded");
    open_traces(&folder, &bare, &bare, PageId::Memory).assert_shows("Neither run recorded memory");
}
