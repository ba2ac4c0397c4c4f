//! The simulator alone: it repeats itself, and plants what it says.

use std::collections::BTreeMap;
use std::path::PathBuf;

use twintrace::demo::{Change, Format, Job, Noise, StepTruth, Truth};
use twintrace::model::{Name, Side};

fn files(job: &Job) -> BTreeMap<PathBuf, Vec<u8>> {
    let dir = tempfile::tempdir().unwrap();
    job.write(dir.path()).unwrap();
    let paths = walkdir::WalkDir::new(&dir).into_iter().map(|entry| entry.unwrap().into_path());
    let content = |path: PathBuf| (path.strip_prefix(&dir).unwrap().to_owned(), std::fs::read(&path).unwrap());
    paths.filter(|path| path.is_file()).map(content).collect()
}

fn small(format: Format) -> Job {
    Job { format, ranks: 2, steps: 2, layers: 1, ..Job::default() }
}

/// The demo's job without noise, with only these changes.
fn truth_of(changes: &[Change]) -> Truth {
    let job = Job { format: Format::Kineto, steps: 2, changes: changes.to_vec(), noise: Noise::NONE, ..Job::default() };
    job.write(tempfile::tempdir().unwrap().path()).unwrap().truth
}

fn step_change_us(truth: &Truth) -> f64 {
    truth.runs.cand.mean_us(0, StepTruth::duration) - truth.runs.base.mean_us(0, StepTruth::duration)
}

#[test]
fn the_seed_decides_every_byte() {
    for job in [Format::Ascend, Format::AscendStepTables, Format::Kineto].map(small) {
        let written = files(&job);
        assert!(written == files(&job), "{:?}", job.format);
        assert!(written != files(&Job { seed: 2, ..job }));
    }
}

#[test]
fn every_file_is_strict_json_or_csv() {
    for (path, bytes) in [Format::Ascend, Format::Kineto].iter().flat_map(|&format| files(&small(format))) {
        if path.extension().unwrap() == "json" {
            assert!(serde_json::from_slice::<serde::de::IgnoredAny>(&bytes).is_ok(), "{}", path.display());
        } else {
            let rows: Result<Vec<_>, _> = csv::Reader::from_reader(&bytes[..]).records().collect();
            assert!(rows.is_ok_and(|rows| !rows.is_empty()), "{}", path.display());
        }
    }
}

#[test]
fn without_changes_or_noise_the_runs_are_equal() {
    let truth = truth_of(&[]);
    assert_eq!(truth.runs.base.tasks, truth.runs.cand.tasks);
    assert_eq!((truth.slow_rank, truth.slow_link, truth.memory_holder), (None, None, None));
}

#[test]
fn each_timed_change_alone_moves_the_step_by_over_a_millisecond() {
    use Change::{AddedCasts, FusedNorm, MergedLookups, SlowLink, SlowMatmul, SlowRank, WarmUpStep};
    for change in [SlowMatmul, AddedCasts, SlowRank, SlowLink, WarmUpStep] {
        assert!(step_change_us(&truth_of(&[change])) > 1_000.0, "{change:?}");
    }
    for change in [FusedNorm, MergedLookups] {
        assert!(step_change_us(&truth_of(&[change])) < -1_000.0, "{change:?}");
    }
}

#[test]
fn the_slight_change_is_a_tenth_of_a_twentieth_of_the_step() {
    let job = Job { changes: vec![Change::SlightlySlowerKernel], noise: Noise::NONE, ..Job::unchanged(1) };
    let tiny = job.write(tempfile::tempdir().unwrap().path()).unwrap().truth;
    for truth in [tiny, truth_of(&job.changes)] {
        let share = truth.effect_us(Change::SlightlySlowerKernel) / truth.runs.base.mean_us(0, StepTruth::duration);
        assert!((0.004..0.006).contains(&share), "{share}");
    }
}

#[test]
fn the_extra_memory_is_held_at_the_peak() {
    let truth = truth_of(&[Change::MoreMemory]);
    let holder = Name::from(truth.memory_holder.unwrap());
    let [base, cand] = Side::BOTH.map(|side| &truth.runs[side].memory);
    assert_eq!(cand.peak_allocated - base.peak_allocated, 1 << 30);
    assert_eq!(cand.at_peak[&holder] - base.at_peak[&holder], 1 << 30);
}

#[test]
fn cycles_follow_the_schedule() {
    let job = Job { cycles: 2, steps: 3, ..Job::unchanged(1) };
    let truth = job.write(tempfile::tempdir().unwrap().path()).unwrap().truth;
    let numbers: Vec<i64> = truth.runs.base.ranks[0].iter().map(|step| step.number).collect();
    assert_eq!(numbers, [12, 13, 14, 17, 18, 19]);
    assert_eq!(files(&job).len(), 4);
}
