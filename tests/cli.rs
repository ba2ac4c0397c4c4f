//! The program, as a script sees it.

#[allow(dead_code, reason = "shared with the engine's tests")]
#[path = "compare/trace.rs"]
mod trace;

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use calamine::{Data, Reader, Xlsx};
use tempfile::TempDir;
use trace::Trace;

const HOSTILE: [&str; 4] = ["=1+1", "矩阵乘, \"快\"", "\u{1b}[2J\u{9b}wipe", "a|b <img src=x> [link](http://x)"];

struct Outcome {
    status: i32,
    stdout: String,
    stderr: String,
}

/// Four steps, each of which runs every kernel for `time` microseconds.
fn steps_of(kernels: &[&str], time: i64) -> Trace {
    let mut trace = Trace::default();
    for (step, start) in (0..4).map(|step| (step, step * 100_000)) {
        trace.step(step, start, 10);
        for (place, kernel) in (0..).zip(kernels) {
            trace.operator(kernel, start + place, 1).kernel(kernel, start + place, start + 10 + place * time, time);
        }
    }
    trace
}

/// A folder with `base.json` and `cand.json`.
fn pair(kernels: &[&str], base: i64, cand: i64) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    steps_of(kernels, base).write(folder.path(), "base.json");
    steps_of(kernels, cand).write(folder.path(), "cand.json");
    folder
}

fn twintrace(folder: &TempDir, arguments: &str) -> Outcome {
    let mut command = Command::new(env!("CARGO_BIN_EXE_twintrace"));
    command.current_dir(folder).args(arguments.split(' ')).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    if arguments.starts_with("compare") && !arguments.contains("--language") {
        command.args(["--language", "en"]);
    }
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome { status: output.status.code().unwrap(), stdout, stderr }
}

fn rows(path: &Path) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

#[test]
fn the_files_have_the_columns_that_scripts_rely_on() {
    let folder = pair(&["gemm"], 2000, 1000);
    let outcome = twintrace(&folder, "compare base.json cand.json --out tables");
    assert!(outcome.stdout.starts_with("The step is 1.00 ms faster (−50%), beyond noise."), "{}", outcome.stdout);
    assert_eq!((outcome.status, outcome.stderr.as_str()), (0, ""));
    let parts = "compute_us exposed_comm_us free_us host_only_us overlapped_comm_us";
    for (file, columns) in [
        ("summary", "metric base cand diff ratio"),
        ("operators", "name *calls *host_us *self_host_us *device_us *self_device_us *allocated_bytes"),
        ("tree", "thread depth status *name *shapes *start_us *host_us *device_us"),
        ("kernels", "name kind category *calls *us diff_us ratio verdict"),
        ("kernel_shapes", "name shapes kind category *calls *us diff_us ratio verdict"),
        ("memory", "name *allocations *bytes *bytes_at_peak"),
        ("waterfall", "part cause *us diff_us"),
        ("ranks", &format!("run rank capture step stage source step_us {parts}")),
        ("stragglers", "run rank stage excess_us reason"),
        ("findings", "cause effect_us finding next_step"),
    ] {
        let mut reader = csv::Reader::from_path(folder.path().join(format!("tables/{file}.csv"))).unwrap();
        let header = reader.headers().unwrap();
        for column in columns.split(' ').flat_map(|name| ["base_", "cand_"].map(|side| name.replace('*', side))) {
            assert!(header.iter().any(|name| name == column), "{file}.csv has no {column}");
        }
    }
    let summary = rows(&folder.path().join("tables/summary.csv"));
    let cells = |name: &str| {
        let row = summary.iter().find(|row| row["metric"] == name).unwrap();
        ["base", "cand", "diff", "ratio"].map(|column| row[column].as_str())
    };
    assert_eq!(cells("compute_us"), ["2000", "1000", "-1000", "0.5"]);
    assert_eq!(cells("exposed_comm_us"), ["0", "0", "0", ""]);
    assert_eq!(cells("peak_allocated_bytes"), [""; 4]);
}

#[test]
fn names_stay_text_in_every_format() {
    let folder = pair(&HOSTILE, 1000, 2000);
    let print = |format| {
        twintrace(&folder, &format!("compare base.json cand.json --out . --xlsx all.xlsx --format {format}")).stdout
    };
    let [text, markdown, json] = ["text", "markdown", "json"].map(print);
    for output in [&text, &markdown, &json] {
        assert!(output.contains("wipe") && !output.contains(|c: char| c.is_control() && c != '\n'), "{output}");
    }
    assert!(markdown.contains(" +1.00 ms |"), "{markdown}");
    assert!(markdown.contains(r"a\|b \<img src=x\> \[link\](http\://x)"), "{markdown}");
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    let in_csv = rows(&folder.path().join("kernels.csv"));
    let mut workbook: Xlsx<_> = calamine::open_workbook(folder.path().join("all.xlsx")).unwrap();
    let sheet = workbook.worksheet_range("kernels").unwrap();
    for name in HOSTILE {
        assert!(json["kernels"].as_array().unwrap().iter().any(|row| row["name"] == name && row["diff_us"] == 1000));
        assert!(in_csv.iter().any(|row| row["name"] == name.replace("=1", "'=1")), "{name}");
    }
    for name in &HOSTILE[..2] {
        assert!(sheet.rows().any(|row| row[0] == **name && row.contains(&Data::Float(2000.0))), "{name}");
    }
    assert!(workbook.worksheet_formula("kernels").unwrap().is_empty());
    assert!(std::fs::read_to_string(folder.path().join("kernels.csv")).unwrap().starts_with('\u{feff}'));
}

#[test]
fn the_gate_fails_on_a_regression_and_on_too_little_data() {
    let status = |folder: &TempDir, flags| twintrace(folder, &format!("compare base.json cand.json {flags}")).status;
    let slower = pair(&["gemm"], 10_000, 13_000);
    assert_eq!(["--fail-above 20", "--fail-above 40", "--format json"].map(|flags| status(&slower, flags)), [1, 0, 0]);
    // Four steps show that 1% is noise. One step cannot.
    let close = pair(&["gemm"], 10_000, 10_100);
    assert_eq!(status(&close, "--fail-above 0.5"), 0);
    assert_eq!(status(&close, "--fail-above 0.5 --base-steps 1 --cand-steps 1"), 1);

    let mut lost = steps_of(&["gemm"], 10_000);
    lost.events.retain(|event| event["cat"] != "kernel");
    lost.write(close.path(), "cand.json");
    assert_eq!(status(&close, "--fail-above 50"), 2);
}

#[test]
fn an_error_names_its_cause_and_exits_with_2() {
    let folder = pair(&["gemm"], 1000, 1000);
    let whole = std::fs::read(folder.path().join("base.json")).unwrap();
    std::fs::write(folder.path().join("cut.json"), &whole[..700]).unwrap();
    for (arguments, cause) in [
        ("compare base.json cut.json", "cut.json: The file is cut off at byte 700"),
        ("compare base.json absent", "absent: "),
        ("compare base.json cand.json --cand-rank 3", "There is no rank 3. The ranks are 0."),
        ("compare base.json cand.json --base-steps 2-9", "There is no step 9. The steps are 0-3."),
        ("compare base.json cand.json --base-steps x", "not a list of steps"),
        ("compare base.json cand.json --step-marker absent", "matches the step marker absent"),
        ("compare base.json cand.json --fail-above NaN", "expected a number"),
        ("compare base.json cand.json --name-map base.json", "not a file of matches"),
        ("compare base.json cand.json --xlsx base.json", "one of the files being compared"),
        ("compare base.json cand.json --out base.json", "Cannot write"),
    ] {
        let outcome = twintrace(&folder, arguments);
        assert!(outcome.stderr.contains(cause), "{arguments}: {}", outcome.stderr);
        assert_eq!((outcome.status, outcome.stdout.as_str()), (2, ""), "{arguments}");
    }
    assert_eq!(std::fs::read(folder.path().join("base.json")).unwrap(), whole);
}

#[test]
fn a_failed_export_leaves_earlier_files_as_they_were() {
    let folder = pair(&["gemm"], 1000, 2000);
    let tables = folder.path().join("tables");
    std::fs::create_dir_all(tables.join("tree.csv")).unwrap();
    std::fs::write(tables.join("summary.csv"), "earlier").unwrap();
    assert_eq!(twintrace(&folder, "compare base.json cand.json --out tables").status, 2);
    assert_eq!(std::fs::read_to_string(tables.join("summary.csv")).unwrap(), "earlier");
    assert_eq!(tables.read_dir().unwrap().count(), 2);
}

#[test]
fn several_runs_are_listed_and_picked_by_name() {
    let folder = pair(&["gemm"], 1000, 2000);
    let listed = twintrace(&folder, "compare . cand.json");
    assert!(
        listed.status == 2 && listed.stderr.contains(r#"--base-run NAME: "base.json", "cand.json""#),
        "{}",
        listed.stderr
    );
    assert!(
        twintrace(&folder, "compare . . --base-run base.json --cand-run cand.json").stdout.contains("1.00 ms slower")
    );
}

#[test]
fn sentences_follow_the_language_and_keys_stay_english() {
    let output = twintrace(&pair(&["gemm"], 1000, 2000), "compare base.json cand.json --language zh-CN --format json");
    let json: serde_json::Value = serde_json::from_str(&output.stdout).unwrap();
    assert!(json["headline"][0].as_str().unwrap().starts_with("每步慢了 1.00 ms"));
    assert_eq!(json["summary"][1]["verdict"], "slower");
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_it_points_to_compare() {
    let outcome = twintrace(&tempfile::tempdir().unwrap(), "--demo");
    assert!(outcome.status == 2 && outcome.stderr.contains("twintrace compare"), "{}", outcome.stderr);
}

#[test]
fn completions_know_the_flags() {
    assert!(twintrace(&tempfile::tempdir().unwrap(), "completions bash").stdout.contains("--fail-above"));
}

/// Either call of a swapped pair could be the one that is matched, so each layer here is a tie.
#[test]
fn every_launch_breaks_ties_the_same_way() {
    let folder = tempfile::tempdir().unwrap();
    for (file, [first, second]) in [("base.json", ["mm", "relu"]), ("cand.json", ["relu", "mm"])] {
        let layers: Vec<String> = ('a'..='z').map(|id| format!("layer_{id}( {first}_{id} {second}_{id} )")).collect();
        Trace::default().calls(&layers.join(" ")).write(folder.path(), file);
    }
    let trees = ["one", "two"].map(|out| {
        assert_eq!(twintrace(&folder, &format!("compare base.json cand.json --out {out}")).status, 0);
        std::fs::read_to_string(folder.path().join(out).join("tree.csv")).unwrap()
    });
    assert_eq!(trees[0].matches(",matched,").count(), 2 * 26);
    assert_eq!(trees[0], trees[1]);
}
