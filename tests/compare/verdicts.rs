//! Noise is not reported, and small true changes are.

use rayon::prelude::*;
use twintrace::compare::Verdict;
use twintrace::demo::{Change, Job};
use twintrace::model::Value;

use crate::support::*;
use crate::trace::Trace;

#[test]
fn at_most_one_in_twenty_unchanged_pairs_has_a_finding() {
    for steps in [1, 6] {
        let has_finding = |&seed: &u64| !simulate(&Job { steps, ..Job::unchanged(seed) }).0.findings.is_empty();
        let alarms = (0..200).into_par_iter().filter(has_finding).count();
        println!("{steps} steps: {alarms} of 200");
        assert!(alarms <= 10, "{alarms} of 200 with {steps} steps");
    }
}

#[test]
fn a_small_slowdown_of_one_kernel_is_flagged_alone() {
    for seed in 0..20 {
        let change = Change::SlightlySlowerKernel;
        let (comparison, truth) = simulate(&Job { changes: vec![change], ..Job::unchanged(seed) });
        let planted = truth.runs.cand.tasks_of(change).next().unwrap().kernel;
        let rows = comparison.kernels.by_name.iter().filter(|row| row.verdict.unwrap().is_change());
        let flagged: Vec<_> = rows.map(|row| (row.key.name, row.verdict)).collect();
        assert_eq!(flagged, [(planted, Some(Verdict::Slower))], "seed {seed}");
    }
}

#[test]
fn a_warm_up_step_is_pointed_out_and_decides_nothing() {
    let (comparison, _) = simulate(&Job { changes: vec![Change::WarmUpStep], ..Job::unchanged(5) });
    let inner = comparison.notices.iter().filter_map(|notice| notice.value("notice"));
    assert_eq!(inner.filter(|notice| matches!(notice, Value::Message(said) if said.key == "warm-up-step")).count(), 1);
    assert!(!comparison.summary.step().verdict.unwrap().is_change());
    assert_eq!(findings(&comparison), []);
}

#[test]
fn one_step_tells_a_large_change_and_admits_doubt_about_a_small_one() {
    let lasting = |time| Trace::default().operator("aten::mm", 0, 10).kernel("gemm", 0, 0, time).clone();
    for (time, verdict) in
        [(15_000, Verdict::Slower), (7_000, Verdict::Faster), (10_200, Verdict::Undetermined), (10_010, Verdict::Noise)]
    {
        let comparison = compare(&lasting(10_000), &lasting(time));
        assert_eq!([comparison.summary.step().verdict, comparison.kernels.by_name[0].verdict], [Some(verdict); 2]);
    }
}
