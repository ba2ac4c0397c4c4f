//! The Export menu.

use std::fs;
use std::path::Path;
use std::process::Command;

use calamine::{Data, Reader, Xlsx};
use twintrace::ui::page::PageId;

use crate::driver::Driver;
use crate::runs::Runs;

fn export(window: &mut Driver, entry: &str, to: &Path) {
    window.answer_dialog_with(to);
    window.click_on("Export");
    window.click(entry);
}

#[test]
fn all_tables_are_the_command_lines_byte_for_byte() {
    let runs = Runs::new();
    export(&mut runs.open(), "All tables as CSV…", &runs.path("window"));
    let mut compare = Command::new(env!("CARGO_BIN_EXE_twintrace"));
    compare.arg("compare").args([&runs.paths.base, &runs.paths.cand]).arg("--out").arg(runs.path("terminal"));
    assert!(compare.output().unwrap().status.success());
    let files = |folder| {
        let entries = fs::read_dir(runs.path(folder)).unwrap().flatten();
        entries.map(|file| (file.file_name(), fs::read_to_string(file.path()).unwrap())).collect()
    };
    let [ours, theirs]: [std::collections::BTreeMap<_, _>; 2] = ["window", "terminal"].map(files);
    assert!(ours[std::ffi::OsStr::new("summary.csv")].contains("step_us,10000,14000,4000,1.4"));
    assert_eq!(ours, theirs);
}

#[test]
fn a_folder_in_use_keeps_its_files() {
    let runs = Runs::new();
    fs::write(runs.path("summary.csv"), "mine").unwrap();
    let mut window = runs.open();
    export(&mut window, "All tables as CSV…", runs.folder.path());
    assert_eq!(fs::read_to_string(runs.path("summary.csv")).unwrap(), "mine");
    assert!(runs.path("twintrace-tables-1/summary.csv").exists());
    window.assert_shows("twintrace-tables-1");
}

#[test]
fn the_table_in_view_and_the_workbook_hold_the_figures() {
    let runs = Runs::new();
    let mut window = runs.open();
    window.page(PageId::Kernels);
    export(&mut window, "This table as CSV…", &runs.path("view.csv"));
    assert!(
        fs::read_to_string(runs.path("view.csv")).unwrap().contains("sgemm,compute,matmul,1,1,4000,8000,4000,2,slower")
    );
    export(&mut window, "All tables as an Excel workbook…", &runs.path("all.xlsx"));
    let mut workbook: Xlsx<_> = calamine::open_workbook(runs.path("all.xlsx")).unwrap();
    let summary = workbook.worksheet_range_at(0).unwrap().unwrap();
    assert_eq!(summary[2][..3], [Data::String("step_us".into()), Data::Float(10_000.0), Data::Float(14_000.0)]);
}

#[test]
fn an_export_that_fails_says_so_and_never_replaces_an_input() {
    let runs = Runs::new();
    let (mut window, input) = (runs.open(), runs.paths.base.join("trace.json"));
    let before = fs::read(&input).unwrap();
    export(&mut window, "This table as CSV…", &input);
    window.assert_shows("It is one of the files being compared.");
    export(&mut window, "All tables as an Excel workbook…", &input.join("all.xlsx"));
    window.assert_shows("all.xlsx: ");
    assert_eq!(fs::read(&input).unwrap(), before);
}

#[test]
fn the_summary_is_copied_as_markdown() {
    let runs = Runs::new();
    let mut window = runs.open();
    window.click_on("Export");
    let copied = window.copy_with("Copy summary").unwrap();
    assert!(copied.contains("The step is 4.00 ms slower") && copied.contains("| sgemm "), "{copied}");
}
