//! Which files are read, when, and what a damaged one costs.

use std::sync::Mutex;

use twintrace::compare::Comparison;
use twintrace::compare::job::JobComparison;
use twintrace::model::{Progress, RankId};

use crate::jobs::*;
use crate::trace::Trace;

/// Rank 2 computes for 300 µs longer, and the others wait for it in an all-reduce.
pub fn training(rank: RankId, trace: &mut Trace) {
    let compute = if rank == 2 { 800 } else { 500 };
    trace.step(1, 0, 1000).operator("aten::mm", 1, 5).kernel("sgemm", 2, 10, compute);
    trace.operator("nccl:all_reduce", 10, 5).kernel(
        "ncclDevKernel_AllReduce_Sum_f32_RING_LL",
        11,
        10 + compute,
        900 - compute,
    );
}

#[test]
fn the_runs_may_have_different_numbers_of_ranks() {
    let ranks = table(&Folder::even(2).against(&Folder::even(3)), "ranks");
    let expected = ["baseline | 0", "baseline | 1", "candidate | 0", "candidate | 1", "candidate | 2"];
    assert_eq!(lines(&ranks, &["run", "rank"]), expected);
    let columns = ["source", "step", "step_us", "compute_us", "host_only_us", "overlapped_comm_us"];
    assert_eq!(lines(&ranks, &columns)[4], "table | 1 | 100.0 ms | 80.0 ms | not recorded | not recorded");
}

#[test]
fn missing_and_damaged_ranks_are_named_and_the_rest_load() {
    let folder = Folder::kineto(6, training);
    std::fs::remove_file(folder.path().join("rank4.json")).unwrap();
    folder.write("rank3.json", r#"{"distributedInfo": {"rank": 3}, "traceEvents": [{"ph": "X", "name" 7 ]]"#);
    let job = folder.alone();
    assert_eq!(texts(&table(&job, "ranks"), "rank")[..4], ["0", "1", "2", "5"]);
    assert_has(&said(&job.notices), "Rank 3 could not be read");
    assert_has(&said(&job.notices), "Rank 4 was not found");
    assert_eq!(lines(&table(&job, "stragglers"), &["rank", "excess_us"]), ["2 | 300.0 µs"; 2]);
}

#[test]
fn a_straggler_whose_file_is_missing_is_neither_new_nor_gone() {
    let (whole, partial) = (Folder::kineto(4, training), Folder::kineto(4, training));
    std::fs::remove_file(partial.path().join("rank2.json")).unwrap();
    assert_eq!(causes(&whole.against(&partial)), [""; 0]);
    assert_eq!(causes(&partial.against(&whole)), ["straggler"]);
}

#[test]
fn ranks_that_recorded_different_steps_are_not_judged() {
    let job = Folder::ascend(2, |rank| vec![(rank.into(), [80e3, 10e3 + 50e3 * f64::from(rank), 10e3])]).alone();
    assert!(job.stragglers.is_empty() && !job.jobs.cand.can_name_stragglers && job.jobs.cand.longest_wait.is_none());
}

#[test]
fn a_damaged_table_costs_only_what_it_holds() {
    let folder = Folder::even(3);
    folder.output(1, "communication.json", "{\"step1\": {\"collective\": {");
    folder.output(2, "step_trace_time.csv", "Step,Computing,Communication(Not Overlapped),Free\n1,many,2,3\n");
    let job = folder.alone();
    assert_eq!(texts(&table(&job, "ranks"), "rank"), ["0", "1", "0", "1"]);
    for part in ["Rank 1", "communication.json", "Rank 2", "many"] {
        assert_has(&said(&job.notices), part);
    }
}

#[test]
fn the_compared_rank_comes_first_and_no_one_is_blamed_before_all_are_read() {
    let folder = Folder::kineto(4, training);
    let (comparison, partials) = (run(request(folder.path(), folder.path())), Mutex::new(Vec::new()));
    let note = |job: JobComparison| {
        partials.lock().unwrap().push((job.jobs.cand.ranks.len(), job.jobs.cand.pending, job.stragglers.len()));
    };
    JobComparison::new(&comparison, None, &Progress::default(), &note).unwrap();
    assert_eq!(partials.into_inner().unwrap()[0], (1, 3, 0));
}

#[test]
fn no_rank_is_read_twice() {
    let (folder, progress) = (Folder::kineto(4, training), Progress::default());
    let remove = |rank: RankId| std::fs::remove_file(folder.path().join(format!("rank{rank}.json"))).unwrap();
    let first = run(request(folder.path(), folder.path()));
    remove(0);
    let earlier = JobComparison::new(&first, None, &progress, &|_| {}).unwrap();
    let mut request = first.request.clone();
    request.choices.cand.rank = Some(2);
    let second = Comparison::new(request, Some(&first), &progress).unwrap();
    (1..4).for_each(remove);
    let job = JobComparison::new(&second, Some(&earlier), &progress, &|_| {}).unwrap();
    assert_eq!((table(&job, "ranks").rows, said(&job.jobs.cand.notices).as_str()), (8, ""));
}

#[test]
fn reading_can_be_cancelled() {
    let (folder, progress) = (Folder::kineto(4, training), Progress::default());
    let comparison = run(request(folder.path(), folder.path()));
    let result = JobComparison::new(&comparison, None, &progress, &|_| progress.cancel());
    assert_eq!(result.err().map(|failure| failure.key), Some("cancelled"));
}

#[test]
fn picked_steps_hold_for_every_rank() {
    let folder = Folder::ascend(2, |_| (1..=3).map(|number| (number, [80e3, 10e3, 10e3])).collect());
    let mut request = request(folder.path(), folder.path());
    request.choices.cand.steps = Some("2".parse().unwrap());
    assert_eq!(texts(&table(&compare(request), "ranks"), "step"), ["1", "2", "3", "1", "2", "3", "2", "2"]);
}

#[test]
fn the_devices_of_one_process_stand_for_ranks() {
    let folder = Folder::kineto(1, |_, trace| {
        trace.step(1, 0, 1000).operator("aten::mm", 1, 50);
        for device in 0..2 {
            trace.lane = (device, 7);
            trace.kernel("sgemm", 2 + device, 10, 100 + 200 * device);
        }
    });
    assert_eq!(lines(&table(&folder.alone(), "ranks"), &["rank", "compute_us"])[..2], ["0 | 100.0 µs", "1 | 300.0 µs"]);
}
