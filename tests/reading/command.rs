//! What `twintrace compare` makes of every form of input and of the faults in it.

use std::path::{Path, PathBuf};
use std::process::Command;

use rayon::prelude::*;

use crate::exported::{Exported, assert_cell};
use crate::real;
use crate::samples::*;
use crate::support::*;

/// The exit status, and everything that was printed.
fn compare(base: &Path, cand: &Path) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_twintrace"));
    let output = command.arg("compare").args([base, cand]).args(["--language", "en"]).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code(), text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// The Kineto sample, and a copy with some text replaced.
fn clean_and_faulty(folder: &Folder, old: &str, new: &str) -> [PathBuf; 2] {
    assert!(KINETO.contains(old));
    [folder.write("clean.json", kineto(KINETO)), folder.write("faulty.json", kineto(&KINETO.replace(old, new)))]
}

#[test]
fn a_repair_is_reported_and_changes_no_figure() {
    let folder = Folder::new();
    let [clean, faulty] = clean_and_faulty(&folder, "train.py", r#"{"a": "b"}"#);
    let (status, text) = compare(&clean, &faulty);
    assert!(status == Some(0) && text.contains("was repaired"), "{text}");
    for row in Exported::compare(&clean, &faulty, &[]).table("summary.csv", "metric").values() {
        assert_eq!(row["base"], row["cand"]);
    }
}

#[test]
fn a_rank_that_is_cut_off_is_an_error_after_the_rest_is_compared() {
    let folder = Folder::new();
    let whole = folder.write("job/rank0.json", kineto(KINETO));
    folder.write("job/rank1.json", &kineto(KINETO)[..900]);
    let (status, text) = compare(&whole, whole.parent().unwrap());
    assert!(status == Some(2) && text.contains("rank1.json") && text.contains("byte 900"), "{text}");
    assert!(text.contains("The step time is the same."), "{text}");
}

#[test]
fn a_file_that_is_cut_off_gets_no_verdict() {
    let folder = Folder::new();
    let (whole, cut) = (folder.write("whole.json", kineto(KINETO)), folder.write("cut.json", &kineto(KINETO)[..900]));
    let (status, text) = compare(&whole, &cut);
    assert!(status == Some(2) && text.contains("cut.json") && text.contains("byte 900"), "{text}");
    assert!(!text.contains("faster") && !text.contains("slower"), "{text}");
}

#[test]
fn a_lost_or_open_event_does_not_stretch_the_step() {
    for (old, new) in [
        (r#""ts": 5000000011, "dur": 30"#, r#""ts": 0, "dur": 0"#),
        (r#""ts": 5000000012, "dur": 3"#, r#""ts": 0, "dur": 0"#),
        (r#""ts": 5000000050, "dur": 9"#, r#""ts": 5000000050, "dur": 4000000000000000"#),
    ] {
        let folder = Folder::new();
        let [clean, faulty] = clean_and_faulty(&folder, old, new);
        assert_cell(&Exported::compare(&clean, &faulty, &[]).table("summary.csv", "metric")["step_us"], "cand", 100.0);
    }
}

#[test]
fn kernels_that_overlap_are_busy_for_their_union() {
    let second = r#"{"ph": "X", "cat": "kernel", "name": "b", "pid": 1, "tid": 7, "ts": 5000000031, "dur": 15, "args": {"correlation": 11}}"#;
    let trace = Folder::new();
    let trace = &trace.write("t.json", kineto(&format!("{KINETO}\n{second}")));
    let summary = Exported::compare(trace, trace, &[]).table("summary.csv", "metric");
    assert_cell(&summary["compute_us"], "base", 35.0);
    assert_cell(&summary["device_us"], "base", 30.0 + 15.0 + 15.0 + 1.0);
}

#[test]
fn lost_kernels_are_no_speed_up() {
    let folder = Folder::new();
    let [clean, faulty] = clean_and_faulty(&folder, r#""cat": "kernel""#, r#""cat": "overhead""#);
    let summary = Exported::compare(&clean, &faulty, &[]).table("summary.csv", "metric");
    for (metric, column) in [("step_us", "diff"), ("compute_us", "cand"), ("device_us", "cand"), ("device_us", "ratio")]
    {
        assert_eq!(summary[metric][column], "", "{metric}");
    }
}

/// Four steps that each launch twenty kernels of 3 µs, of which only the first `recorded` are in the trace.
fn losing_kernels(recorded: usize) -> Vec<String> {
    let event = |cat: &str, name: &str, pid: u32, at: usize, duration: u32, id: usize| {
        format!(
            r#"{{"ph": "X", "cat": "{cat}", "name": "{name}", "pid": {pid}, "tid": 9, "ts": {at}, "dur": {duration}, "args": {{"correlation": {id}}}}}"#
        )
    };
    let steps = (0..4).map(|step| event("user_annotation", &format!("ProfilerStep#{step}"), 9, 200 * step + 1, 200, 0));
    let launches = (1..=80).map(|id| event("cuda_runtime", "cudaLaunchKernel", 9, 10 * id - 5, 1, id));
    steps.chain(launches).chain((1..=recorded).map(|id| event("kernel", "k", 0, 10 * id - 4, 3, id))).collect()
}

#[test]
fn kernels_that_were_lost_partway_are_no_speed_up() {
    let folder = Folder::new();
    let [whole, some, few] = [80, 45, 25]
        .map(|recorded| folder.write(&format!("{recorded}.json"), kineto(&losing_kernels(recorded).join("\n"))));
    let summary = Exported::compare(&whole, &some, &[]).table("summary.csv", "metric");
    assert_cell(&summary["steps"], "cand", 2.0);
    assert_cell(&summary["compute_us"], "cand", 60.0);
    assert!(compare(&whole, &some).1.contains("35 launches have no kernel"));
    assert_eq!(Exported::compare(&whole, &few, &[]).table("summary.csv", "metric")["compute_us"]["cand"], "");
}

#[test]
fn launches_that_are_recorded_into_a_graph_lose_no_kernel() {
    let call = |name, at| {
        format!(r#"{{"ph": "X", "cat": "cuda_runtime", "name": "{name}", "pid": 9, "tid": 9, "ts": {at}, "dur": 1}}"#)
    };
    let events = [losing_kernels(25), vec![call("cudaStreamBeginCapture", 250), call("cudaStreamEndCapture", 799)]];
    let capture = read("t.json", kineto(&events.concat().join("\n"))).unwrap();
    assert_eq!((capture.tasks.len(), capture.notices), (25, vec![]));
}

#[test]
fn calls_nested_100_000_deep_need_no_stack() {
    let call = |depth: u32| {
        let duration = 200_000 - 2 * depth;
        format!(r#"{{"ph": "X", "cat": "cpu_op", "name": "f", "pid": 1, "tid": 1, "ts": {depth}, "dur": {duration}}}"#)
    };
    let folder = Folder::new();
    let [base, cand] = [100_000, 99_999].map(|depth| {
        folder.write(&format!("{depth}.json"), kineto(&(0..depth).map(call).collect::<Vec<_>>().join("\n")))
    });
    let row = &Exported::compare(&base, &cand, &[]).table("operators.csv", "name")["f"];
    assert_cell(row, "base_calls", 100_000.0);
    assert_cell(row, "base_host_us", 200_000.0);
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn every_folder_and_file_opens_against_itself_and_another_kind() {
    for (vendor, other) in [("ascend", "kineto/bert-h100.json.gz"), ("kineto", "ascend/matmul-10-steps")] {
        let (vendor, other) = (real::path(vendor), real::path(other));
        let (status, text) = compare(&vendor, &other);
        assert!(status == Some(2) && text.contains("--base-run"), "{text}");
        let entries = walkdir::WalkDir::new(vendor).min_depth(1).into_iter();
        let paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().into_path()).collect();
        paths.par_iter().for_each(|path| {
            for row in Exported::compare(path, path, &[]).table("summary.csv", "metric").values() {
                assert_eq!(row["base"], row["cand"], "{path:?}");
            }
            let (status, text) = compare(path, &other);
            assert_eq!(status, Some(0), "{path:?}: {text}");
        });
    }
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn text_against_database_shows_the_same_calls_and_allocations() {
    for (level, rank) in [("level0", "0"), ("level1", "0"), ("level1", "1")] {
        let [text, database] = ["", "-db"].map(|form| real::path(&format!("ascend/alexnet-{level}{form}")));
        let out = Exported::compare(&text, &database, &["--base-rank", rank, "--cand-rank", rank]);
        for (file, columns) in [
            ("operators.csv", &["calls", "allocated_bytes"][..]),
            ("kernels.csv", &["calls"]),
            ("memory.csv", &["allocations", "bytes", "bytes_at_peak"]),
        ] {
            let table = out.table(file, "name");
            assert!(table.len() > 10, "{file}");
            for (row, column) in table.values().flat_map(|row| columns.iter().map(move |column| (row, column))) {
                assert_eq!(row[&format!("base_{column}")], row[&format!("cand_{column}")], "{level}: {row:?}");
            }
        }
    }
}
