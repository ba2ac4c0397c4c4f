//! From dropped paths to a comparison, and everything that can get in the way.

use std::sync::{Arc, Barrier};

use eframe::egui::{Event, Key, Modifiers};
use egui_kittest::kittest::Queryable;
use twintrace::ui::Launch;

use crate::driver::Driver;
use crate::runs::{FASTER, Runs, SLOWER, steps, write_run};

fn empty() -> Driver {
    Driver::launch(Launch::default())
}

/// Keeps every thread of the pool busy meanwhile, so that no comparison can finish.
fn while_loading_is_stalled(meanwhile: impl FnOnce()) {
    static ONE_AT_A_TIME: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let gate = Arc::new(Barrier::new(rayon::current_num_threads() + 1));
    let held = gate.clone();
    rayon::spawn_broadcast(move |_| _ = [held.wait(), held.wait()]);
    gate.wait();
    let _release = std::mem::DropGuard::new(gate, |gate| _ = gate.wait());
    meanwhile();
}

#[test]
fn two_dropped_folders_give_the_answer_and_swapping_negates_it() {
    let (runs, mut window) = (Runs::new(), empty());
    window.drop_paths(&[&runs.paths.base, &runs.paths.cand]);
    window.settle();
    window.assert_shows(SLOWER);
    window.assert_shows("改后 run");
    assert!(window.cells("Step time").contains("Baseline 10.0 ms, Candidate 14.0 ms, Difference +4.00 ms"));
    window.click("Swap the sides");
    window.assert_shows(FASTER);
}

#[test]
fn single_drops_fill_the_empty_side_and_then_ask() {
    let (runs, mut window) = (Runs::new(), empty());
    for path in [&runs.paths.base, &runs.paths.cand] {
        window.drop_paths(&[path]);
        window.run_steps(20);
        window.settle();
    }
    window.assert_shows(SLOWER);
    window.drop_paths(&[&runs.paths.base]);
    window.settle();
    window.click_on("Replace the candidate");
    window.assert_shows("The step time is the same.");
}

#[test]
fn paths_can_be_pasted_or_browsed_for() {
    let (runs, mut window) = (Runs::new(), empty());
    window.answer_dialog_with(&runs.paths.base);
    window.click("Browse for a folder…");
    window.event(Event::Paste(format!("\"{}\"\n", runs.paths.cand.display())));
    window.settle();
    window.assert_shows(SLOWER);
}

#[test]
fn a_folder_that_holds_no_trace_is_told_what_is_looked_for() {
    let (runs, mut window) = (Runs::new(), empty());
    std::fs::create_dir(runs.path("photos")).unwrap();
    window.drop_paths(&[&runs.path("photos"), &runs.paths.cand]);
    window.settle();
    window.assert_shows("No profiler output was found here.");
    window.drop_paths(&[&runs.paths.base]);
    window.settle();
    window.assert_shows(SLOWER);
}

#[test]
fn of_several_jobs_in_a_folder_the_user_picks_one() {
    let (runs, mut window) = (Runs::new(), empty());
    window.event(Event::Paste(runs.folder.path().display().to_string()));
    window.settle();
    window.assert_shows("This path holds 2 separate runs");
    window.click("before");
    window.assert_shows("Pick the candidate");
    window.click("改后 run");
    window.assert_shows(SLOWER);
}

#[test]
fn one_run_can_be_opened_alone() {
    let runs = Runs::new();
    let mut window = Driver::launch(Launch { paths: vec![runs.paths.cand.clone()], ..Launch::default() });
    window.click("Open this run alone");
    window.page(twintrace::ui::page::PageId::Summary);
    assert!(window.cells("Step time").contains("Baseline 14.0 ms, Candidate 14.0 ms"));
}

#[test]
fn a_file_that_is_cut_off_is_named_and_the_comparison_stays() {
    let runs = Runs::new();
    let whole = std::fs::read(runs.paths.cand.join("trace.json")).unwrap();
    std::fs::write(runs.path("cut.json"), &whole[..2000]).unwrap();
    let mut window = runs.open();
    window.drop_paths(&[&runs.paths.base, &runs.path("cut.json")]);
    window.settle();
    window.assert_shows("cut.json: The file is cut off at byte 2");
    window.assert_shows(SLOWER);
}

#[test]
fn a_repair_is_shown_and_reloading_reads_the_files_again() {
    let runs = Runs::new();
    let mut window = runs.open();
    let path = runs.paths.cand.join("trace.json");
    let damaged = std::fs::read_to_string(&path).unwrap().replacen("aten::sum", "aten::\tsum", 1);
    std::fs::write(&path, damaged).unwrap();
    assert!(!window.text().contains("repaired."));
    window.ctx.set_missing_glyph_policy(eframe::egui::MissingGlyphPolicy::Tofu);
    window.press(Modifiers::NONE, Key::F5);
    window.assert_shows("In the candidate: One event or setting was not valid JSON and was repaired.");
}

#[test]
fn cancelling_a_load_goes_back_to_what_is_on_screen() {
    let runs = Runs::new();
    let mut window = runs.open();
    while_loading_is_stalled(|| {
        window.drop_paths(&[&runs.paths.base, &runs.paths.base]);
        window.run_steps(2);
        window.get_by_label("Cancel").click();
        window.run_steps(2);
    });
    window.settle();
    window.assert_shows(SLOWER);
    window.click("Swap the sides");
    window.assert_shows(FASTER);
}

#[test]
fn a_drop_during_a_load_replaces_it() {
    let (runs, mut window) = (Runs::new(), empty());
    while_loading_is_stalled(|| {
        window.drop_paths(&[&runs.paths.base, &runs.paths.cand]);
        window.run_steps(3);
        window.drop_paths(&[&runs.paths.cand, &runs.paths.base]);
    });
    window.settle();
    window.assert_shows(FASTER);
}

#[test]
fn a_repeating_annotation_is_offered_as_the_steps() {
    let runs = Runs::new();
    let write = |name, matmul_us| write_run(&runs.path(name), &steps(matmul_us, "relu", false));
    let mut window = Driver::open(write("a", 4000), write("b", 8000));
    window.assert_shows("“iteration” repeats");
    assert!(window.cells("Step time").contains("Baseline 50.0 ms, Candidate 70.0 ms"));
    window.click("Use as steps");
    window.assert_shows(SLOWER);
    window.click_on("Steps: ");
    assert!(window.cells("Step time").contains("Baseline 50.0 ms"));
}

#[test]
fn steps_can_be_left_out() {
    let runs = Runs::new();
    let mut window = runs.open();
    window.click_on("5 steps");
    window.click("Step 0");
    window.assert_shows("4 of 5 steps");
    window.assert_shows(SLOWER);
}
