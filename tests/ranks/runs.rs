//! Settings, and captures against their schedule. The schedule's own rules are tested beside it.

use serde_json::json;
use twintrace::demo::{Format, Job};
use twintrace::export::csv;
use twintrace::model::schedule::Phase;

use crate::jobs::*;

pub const SECRETS: [&str; 3] = ["hunter2-swordfish", "hf_abcdefghijklmnopqrstuvwx", "opensesame"];

pub fn with_settings(cann: &str, algorithm: &str) -> Folder {
    let folder = Folder::even(1);
    folder.beside(
        0,
        "profiler_info_0.json",
        json!({ "rank_id": 0, "cann_version": cann, "torch_npu_version": "2.7.1" }),
    );
    let environment = json!({
        "DB_PASSWORD": format!("{}{cann}", SECRETS[0]),
        "HUB": SECRETS[1],
        "PROXY": format!("http://me:{}@proxy", SECRETS[2]),
        "HCCL_ALGO": algorithm,
    });
    folder.beside(0, "profiler_metadata.json", json!({ "ENV_VARIABLES": environment }));
    folder
}

#[test]
fn differences_come_first_and_secrets_reach_no_export() {
    let job = with_settings("8.2", "").against(&with_settings("8.3", "ring"));
    let expected = [
        "version.cann | 8.2 | 8.3 | changed",
        "env.HCCL_ALGO | not recorded | ring | one side only",
        "env.DB_PASSWORD | ******** | ******** | masked",
        "env.HUB | ******** | ******** | masked",
        "env.PROXY | ******** | ******** | masked",
        "version.torch_npu | 2.7.1 | 2.7.1 | same",
    ];
    assert_eq!(lines(&table(&job, "settings"), &["setting", "base", "cand", "state"]), expected);
    let out = Folder::new();
    csv::write_folder(&job.tables(), out.path()).unwrap();
    let files = std::fs::read_dir(out.path()).unwrap();
    let exported: String = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    assert_has(&exported, "env.DB_PASSWORD");
    assert!(SECRETS.iter().all(|secret| !exported.contains(secret)));
}

/// A rank with these steps, whose schedule asks for steps 3 to 5.
fn scheduled(steps: std::ops::RangeInclusive<i64>, repeat: u32) -> Folder {
    let folder = Folder::ascend(1, |_| steps.clone().map(|number| (number, [80e3, 10e3, 10e3])).collect());
    let schedule = json!({ "skip_first": 1, "wait": 1, "warmup": 1, "active": 3, "repeat": repeat });
    folder.beside(0, "profiler_info_0.json", json!({ "config": { "common_config": { "schedule": schedule } } }));
    folder
}

#[test]
fn the_strip_lays_the_steps_found_over_the_schedule() {
    use Phase::{Recorded, Saved, Skipped, Waiting, Warmup};
    let job = scheduled(3..=5, 1).against(&scheduled(3..=4, 1));
    let strip = &job.in_scope.runs.cand.cycles.strip;
    assert_eq!(
        Vec::from_iter(strip.iter().filter_map(|step| step.phase)),
        [Skipped, Waiting, Warmup, Recorded, Recorded, Saved]
    );
    assert_eq!(Vec::from_iter(strip.iter().map(|step| step.found.is_some())), [false, false, false, true, true, false]);
    assert_eq!(job.notices.len(), 1);
    assert_has(&said(&job.notices), "In the candidate: The capture from step 3 is cut short: it has 2 of 3 steps");
}

#[test]
fn a_missing_cycle_and_shifted_numbers_are_explained() {
    assert_has(&said(&scheduled(3..=5, 2).alone().notices), "asks for 2 cycles; found: 1");
    assert_has(&said(&scheduled(40..=42, 1).alone().notices), "starts at step 40, where the schedule starts none");
}

#[test]
fn captures_that_were_never_finalized_or_never_parsed_are_explained() {
    let folder = Folder::even(3);
    std::fs::remove_file(folder.path().join("rank1_ascend_pt/profiler_info_1.json")).unwrap();
    std::fs::remove_dir_all(folder.path().join("rank2_ascend_pt/ASCEND_PROFILER_OUTPUT")).unwrap();
    folder.write("rank2_ascend_pt/FRAMEWORK/torch.op_range", "raw");
    let (request, job) = (request(folder.path(), folder.path()), folder.alone());
    let notices = said(job.notices.iter().chain(&request.runs.cand.notices));
    assert_has(&notices, "rank1_ascend_pt has no profiler_info file");
    assert!(notices.lines().any(|line| line.contains("rank2_ascend_pt") && line.contains("analyse")), "{notices}");
}

#[test]
fn the_demos_cycles_follow_its_schedule() {
    let (job, _) = simulate(&Job { format: Format::AscendStepTables, steps: 2, cycles: 2, ..Job::unchanged(1) });
    let cycles = &job.in_scope.runs.cand.cycles;
    // Ten steps are skipped, and each cycle waits for one and warms up for one.
    assert_eq!(cycles.captures, [[(12, true), (13, true)], [(16, true), (17, true)]]);
    assert_eq!(said(&cycles.notes), "");
    assert_eq!(texts(&table(&job, "ranks"), "capture")[..4], ["0", "0", "1", "1"]);
}
