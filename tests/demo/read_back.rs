//! Both formats, read and compared like any capture, give the simulator's own figures.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use twintrace::demo::{Format, Job, RunTruth, StepTruth, Truth};
use twintrace::model::{Name, Nanos, RankId, Side};

use crate::exported::{Exported, Row, assert_cell};

type Table = BTreeMap<String, Row>;

struct Compared {
    truth: Truth,
    summary: Table,
    kernels: Table,
    operators: Table,
    memory: Table,
}

/// The app's demo in both formats, and a job of two cycles.
static JOBS: LazyLock<[Compared; 3]> = LazyLock::new(|| {
    [Job::default(), Job { format: Format::Kineto, ..Job::default() }, two_cycles()].map(|job| compare(&job, &[]))
});

fn two_cycles() -> Job {
    Job { ranks: 2, layers: 1, steps: 3, cycles: 2, ..Job::default() }
}

fn compare(job: &Job, flags: &[&str]) -> Compared {
    let dir = tempfile::tempdir().unwrap();
    let written = job.write(dir.path()).unwrap();
    let out = Exported::compare(&written.paths.base, &written.paths.cand, flags);
    let [kernels, operators, memory] =
        ["kernels.csv", "operators.csv", "memory.csv"].map(|name| out.table(name, "name"));
    Compared { truth: written.truth, summary: out.table("summary.csv", "metric"), kernels, operators, memory }
}

/// Each side of each job, with its column prefix.
fn runs() -> impl Iterator<Item = (&'static Compared, &'static str, &'static RunTruth)> {
    JOBS.iter().flat_map(|job| job.truth.runs.iter().map(move |(side, run)| (job, side.key(), run)))
}

fn assert_parts(summary: &Table, side: &str, run: &RunTruth, rank: RankId) {
    let check =
        |metric: &str, figure: fn(&StepTruth) -> Nanos| assert_cell(&summary[metric], side, run.mean_us(rank, figure));
    check("step_us", StepTruth::duration);
    check("compute_us", |step| step.compute);
    check("exposed_comm_us", |step| step.exposed_comm);
    check("overlapped_comm_us", |step| step.overlapped_comm);
    check("free_us", StepTruth::free);
    check("host_only_us", StepTruth::host_only);
}

#[test]
fn steps_and_their_parts() {
    for (job, side, run) in runs() {
        assert_cell(&job.summary["steps"], side, 6.0);
        assert_parts(&job.summary, side, run, 0);
    }
}

#[test]
fn another_rank_has_its_own_parts() {
    let job = compare(&two_cycles(), &["--cand-rank", "1"]);
    assert_parts(&job.summary, "cand", &job.truth.runs.cand, 1);
}

#[test]
fn every_kernel_and_no_other() {
    for (job, side, run) in runs() {
        let expected = run.kernels();
        for (name, row) in &job.kernels {
            let kernel = expected.get(&Name::from(name)).copied().unwrap_or_default();
            assert_cell(row, &format!("{side}_calls"), kernel.calls);
            assert_cell(row, &format!("{side}_us"), kernel.us);
        }
        assert_cell(&job.summary["device_us"], side, expected.values().map(|kernel| kernel.us).sum());
        assert_cell(&job.summary["device_tasks"], side, expected.values().map(|kernel| kernel.calls).sum());
        assert!(expected.keys().all(|name| job.kernels.contains_key(name.as_str())));
    }
}

#[test]
fn operators_own_the_tasks_they_launched() {
    for (job, side, run) in runs() {
        let mut expected = BTreeMap::<&str, f64>::new();
        for task in &run.tasks {
            *expected.entry(task.operator.as_str()).or_default() += task.span.duration() as f64 / 1e3 / 6.0;
        }
        for (operator, us) in expected {
            assert_cell(&job.operators[operator], &format!("{side}_device_us"), us);
        }
    }
}

#[test]
fn memory_peaks_and_who_holds_them() {
    for (job, side, RunTruth { memory, .. }) in runs() {
        assert_cell(&job.summary["peak_allocated_bytes"], side, memory.peak_allocated as f64);
        assert_cell(&job.summary["peak_reserved_bytes"], side, memory.peak_reserved as f64);
        assert_cell(&job.summary["allocated_bytes"], side, memory.allocated_per_step as f64);
        let column = format!("{side}_bytes_at_peak");
        assert_cell(&job.memory["(before the capture)"], &column, memory.resident as f64);
        for (operator, &bytes) in &memory.at_peak {
            assert_cell(&job.memory[operator.as_str()], &column, bytes as f64);
        }
    }
}

#[test]
fn the_step_table_agrees_with_the_timeline() {
    let dir = tempfile::tempdir().unwrap();
    let write = |format, folder: &str| Job { format, ..two_cycles() }.write(&dir.path().join(folder)).unwrap();
    let (timeline, table) = (write(Format::Ascend, "timeline"), write(Format::AscendStepTables, "table"));
    for side in Side::BOTH {
        let summary = Exported::compare(&timeline.paths[side], &table.paths[side], &[]).table("summary.csv", "metric");
        for metric in ["steps", "step_us", "compute_us", "exposed_comm_us", "overlapped_comm_us", "free_us"] {
            assert_cell(&summary[metric], "diff", 0.0);
        }
    }
}
