//! Gaps, stragglers and pipeline stages.

use serde_json::json;
use twintrace::compare::{Finding, Report};
use twintrace::demo::{Change, Format, Job};
use twintrace::model::{RankId, Side};

use crate::jobs::*;

const GAP: [&str; 3] = ["run", "stage", "part"];

/// Six steps of 100 ms in which the `late` ranks add these times to their compute and free time, and the rest wait.
fn with_late(ranks: RankId, late: impl Fn(RankId) -> bool, [compute, free]: [f64; 2]) -> Folder {
    Folder::cluster(ranks, &[], |rank| {
        let mut random = fastrand::Rng::with_seed(rank.into());
        let step = |number| {
            let jitter = 400.0 * random.f64();
            let [compute, waiting, free] = if late(rank) { [compute, 0.0, free] } else { [0.0, compute + free, 0.0] };
            (number, [80e3 + compute + jitter, 10e3 + waiting - jitter, 10e3 + free])
        };
        (1..=6).map(step).collect()
    })
}

#[test]
fn gaps_are_those_of_huaweis_advisor() {
    let rows = [
        [59862.52, 115034.42, 1252571.94],
        [60029.10, 971241.44, 396442.14],
        [60123.45, 116789.32, 1256789.12],
        [59987.32, 115678.90, 1253456.78],
    ];
    let job = Folder::cluster(4, &[], |rank| vec![(-1, rows[rank as usize])]).alone();
    let gaps = table(&job, "gaps");
    assert_near(find(&gaps, &GAP, "candidate | all | exposed communication", "gap_us"), 856_207.02, 1e-3);
    assert_near(find(&gaps, &GAP, "candidate | all | free", "gap_us"), 860_346.98, 1e-3);
    let ends = lines(&gaps, &["is_problem", "highest_rank", "lowest_rank", "highest_step"]);
    assert_eq!(ends[..3], ["no | 2 | 0 | -1", "yes | 1 | 0 | -1", "yes | 2 | 1 | -1"]);
    // Rank 1 has the most communication because it waits for the other three.
    assert_eq!(blamed(&job, Side::Cand), [0; 0]);
    let (rank, wait) = job.jobs.cand.longest_wait.unwrap();
    assert_eq!(rank, 1);
    assert_near(wait / 1e3, 971_241.44 - 115_678.90, 1e-3);
}

#[test]
fn equal_ranks_and_zeros_have_no_problem() {
    for figures in [[5e4, 2e4, 1e4], [0.0; 3]] {
        let job = Folder::cluster(4, &[], |_| vec![(-1, figures)]).alone();
        assert_eq!(texts(&table(&job, "gaps"), "is_problem"), ["no"; 6]);
        assert_eq!(numbers(&table(&job, "gaps"), "share_of_step"), [Some(0.0); 6]);
        assert!(job.stragglers.is_empty() && job.findings.is_empty() && job.jobs.cand.longest_wait.is_none());
    }
}

#[test]
fn a_straggler_has_its_excess_and_its_reason() {
    let calm = with_late(8, |_| false, [0.0; 2]);
    for (extra, reason) in [([9e3, 0.0], "more compute"), ([1e3, 8e3], "more free time")] {
        let job = calm.against(&with_late(8, |rank| rank == 3, extra));
        let stragglers = table(&job, "stragglers");
        assert_eq!(
            lines(&stragglers, &["run", "rank", "reason", "is_new"]),
            [format!("candidate | 3 | {reason} | yes")]
        );
        assert_near(numbers(&stragglers, "excess_us")[0], 9e3, 200.0);
        assert_eq!(causes(&job), ["new straggler"]);
    }
}

#[test]
fn a_straggler_of_both_runs_is_no_finding() {
    let [base, cand] = [9e3, 10e3].map(|extra| with_late(8, |rank| rank == 3, [extra, 0.0]));
    let job = base.against(&cand);
    assert_eq!(
        lines(&table(&job, "stragglers"), &["run", "rank", "is_new"]),
        ["candidate | 3 | no", "baseline | 3 | "]
    );
    assert_eq!(causes(&job), [""; 0]);
    assert_has(&said(&job.notices), "In the baseline: The others wait");
}

#[test]
fn against_a_typical_rank_a_stragglers_shorter_wait_is_no_gain() {
    let folder = with_late(8, |rank| rank == 3, [9e3, 0.0]);
    let mut request = request(folder.path(), folder.path());
    request.choices.cand.rank = Some(3);
    let (comparison, job) = (run(request.clone()), compare(request));
    let findings = Report { comparison: &comparison, job: Some(&job) }.findings();
    let is_gain = |finding: &Finding| finding.effect.is_some_and(|effect| effect < 0.0);
    assert!(comparison.findings.iter().any(is_gain) && !findings.iter().any(is_gain));
    assert_eq!(causes(&job), ["straggler"]);
}

#[test]
fn a_straggler_that_is_gone_is_a_gain() {
    let job = with_late(8, |rank| rank == 3, [9e3, 0.0]).against(&with_late(8, |_| false, [0.0; 2]));
    assert_eq!(causes(&job), ["former straggler"]);
    assert_near(job.findings[0].effect, -9e6, 2e5);
}

#[test]
fn a_slow_link_costs_only_what_compute_does_not_hide() {
    let (job, truth) =
        simulate(&Job { format: Format::Ascend, ranks: 8, changes: vec![Change::SlowLink], ..Job::unchanged(2) });
    let (stragglers, (from, _)) = (table(&job, "stragglers"), truth.slow_link.unwrap());
    assert_eq!(lines(&stragglers, &["rank", "reason"]), [format!("{from} | slow link")]);
    let exposed = truth.runs.each(|run| run.mean_us(0, |step| step.exposed_comm));
    assert_near(numbers(&stragglers, "excess_us")[0], exposed.cand - exposed.base, 0.3 * (exposed.cand - exposed.base));
    assert_eq!(causes(&job), ["slow link"]);
}

#[test]
fn one_slow_machine_of_two_is_named() {
    let mut named = blamed(&with_late(16, |rank| rank >= 8, [8e3, 0.0]).alone(), Side::Cand);
    named.sort_unstable();
    assert_eq!(named, Vec::from_iter(8..16));
}

#[test]
fn a_slow_step_is_no_slow_rank() {
    let job = Folder::cluster(4, &[], |_| vec![(1, [80e3, 10e3, 10e3]), (2, [160e3, 10e3, 10e3])]).alone();
    assert_eq!(texts(&table(&job, "gaps"), "is_problem")[0], "yes");
    assert!(job.stragglers.is_empty());
}

#[test]
fn ranks_that_take_turns_at_being_late_are_not_blamed() {
    let steps = |rank| {
        let step = |number| (number, if number == i64::from(rank) { [92e3, 8e3, 10e3] } else { [80e3, 20e3, 10e3] });
        (0..8).map(step).collect()
    };
    assert!(Folder::cluster(8, &[], steps).alone().stragglers.is_empty());
}

#[test]
fn ordinary_jitter_blames_no_one() {
    for (seed, ranks, steps) in
        (0..24).map(|seed| (seed, [2, 4, 8, 16, 32, 64][seed as usize % 6], 1 + seed as u32 / 6 * 2))
    {
        let (job, _) = simulate(&Job { seed, steps, changes: Vec::new(), ..Job::cluster(ranks) });
        assert!(job.stragglers.is_empty(), "seed {seed}, {ranks} ranks");
    }
}

#[test]
fn one_slow_rank_among_1024_is_named_alone() {
    let (job, truth) = simulate(&Job::cluster(1024));
    assert_eq!(blamed(&job, Side::Base), [0; 0]);
    assert_eq!(blamed(&job, Side::Cand), [truth.slow_rank.unwrap()]);
    assert_eq!(table(&job, "ranks").rows, 2 * 1024 * 6);
}

#[test]
fn the_slow_rank_is_found_from_kineto_timelines() {
    let (job, truth) =
        simulate(&Job { format: Format::Kineto, ranks: 4, changes: vec![Change::SlowRank], ..Job::unchanged(3) });
    let (slow, ranks) = (truth.slow_rank.unwrap(), table(&job, "ranks"));
    assert_eq!(
        lines(&table(&job, "stragglers"), &["run", "rank", "reason"]),
        [format!("candidate | {slow} | more compute")]
    );
    assert!(texts(&ranks, "source").iter().all(|source| source == "timeline"));
    let steps = truth.runs.iter().flat_map(|(_, run)| run.ranks.iter().flatten());
    for (step, row) in steps.zip(0..) {
        assert_near(numbers(&ranks, "step_us")[row], step.duration() as f64 / 1e3, 0.01);
        assert_near(numbers(&ranks, "compute_us")[row], step.compute as f64 / 1e3, 0.01);
        assert_near(numbers(&ranks, "exposed_comm_us")[row], step.exposed_comm as f64 / 1e3, 0.01);
    }
}

#[test]
fn a_heavy_stage_is_a_finding_and_its_ranks_are_not_blamed() {
    let stages = ["(0, 1, 2, 3)", "(4, 5, 6, 7)"];
    let steps = |rank| vec![(1, if rank < 4 { [50e3, 40e3, 10e3] } else { [80e3, 10e3, 10e3] })];
    let job = Folder::cluster(8, &stages, |_| steps(0)).against(&Folder::cluster(8, &stages, steps));
    assert!(job.stragglers.is_empty());
    assert_eq!(causes(&job), ["stage imbalance"]);
    assert_has(&said([&job.findings[0].sentence]), "stage 1 computes 30.0 ms a step longer than stage 0");
    let gaps = table(&job, "gaps");
    assert_eq!(find(&gaps, &GAP, "candidate | all | compute", "gap_us"), Some(30e3));
    assert_eq!(find(&gaps, &GAP, "candidate | 1 | compute", "gap_us"), Some(0.0));
}

#[test]
fn a_straggler_in_the_light_stage_is_found() {
    let figures = |rank| match rank {
        2 => [60e3, 30e3, 10e3],
        0..4 => [50e3, 40e3, 10e3],
        _ => [80e3, 10e3, 10e3],
    };
    let folder = Folder::ascend(8, |rank| vec![(1, figures(rank))]);
    for rank in 0..8 {
        let sizes = json!({ "rank": rank, "world_size": 8, "pipeline_model_parallel_size": 2 });
        folder.beside(rank, "profiler_metadata.json", json!({ "distributed_args": sizes }));
    }
    let stragglers = table(&folder.alone(), "stragglers");
    assert_eq!(lines(&stragglers, &["rank", "stage", "excess_us"]), ["2 | 0 | 10.0 ms"; 2]);
}
