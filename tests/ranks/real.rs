//! Public captures. The expected figures were summed from their raw files.

use twintrace::compare::job::JobComparison;
use twintrace::compare::job::kernel_metrics::kernel_metrics;
use twintrace::model::{Side, Value};

use crate::jobs::*;

fn of_ranks(name: &str, base: u32, cand: u32) -> JobComparison {
    let mut request = request(&real(name), &real(name));
    (request.choices.base.rank, request.choices.cand.rank) = (Some(base), Some(cand));
    compare(request)
}

fn stages(job: &JobComparison) -> Vec<Vec<u32>> {
    job.jobs.cand.stages().map(|ranks| ranks.iter().map(|rank| rank.id).collect()).collect()
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn the_others_wait_for_the_known_slow_ranks() {
    let stragglers = table(&of_ranks("cluster-8-ranks", 0, 0), "stragglers");
    assert_eq!(lines(&stragglers, &["rank", "reason"]), ["1 | more free time"; 2]);
    // The median of the other ranks' communication, less rank 1's.
    assert_near(numbers(&stragglers, "excess_us")[0], 530_279.233 - 133_385.977, 0.01);
    let job = of_ranks("dlrm-8-ranks", 0, 0);
    assert_eq!(blamed(&job, Side::Cand), [7]);
    // Its step marker is the last to start.
    assert_has(&said(&job.notices), "begins the step later");
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn no_rank_is_blamed_for_its_stage() {
    let job = of_ranks("cluster-16-ranks", 0, 0);
    assert_eq!((stages(&job), job.stragglers.len()), (vec![Vec::from_iter(0..8), Vec::from_iter(8..16)], 0));
    let job = of_ranks("qwen3-4-ranks", 0, 0);
    assert_eq!((stages(&job), job.stragglers.len()), (vec![vec![0, 1], vec![2, 3]], 0));
    let imbalance = job.jobs.cand.imbalance.as_ref().unwrap();
    assert_eq!(imbalance.heaviest, 1);
    assert_near(imbalance.extra_compute / 1e3, (400_448.26 + 401_131.70 - 231_290.10 - 230_903.72) / 2.0, 0.01);
    assert_near(imbalance.wait / 1e3, (420_174.26 + 441_708.38 - 277_649.66 - 261_498.44) / 2.0, 0.01);
    assert_near(imbalance.extra_kernels.iter().map(|(_, time)| time / 1e6).sum::<f64>(), 169.0, 8.0);
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn every_qwen3_rank_has_93_ms_of_transit() {
    for (base, cand) in [(0, 1), (2, 3)] {
        let calls = table(&of_ranks("qwen3-4-ranks", base, cand), "communication");
        assert_near(total(&calls, "base_transit_us"), 93e3, 100.0);
        assert_near(total(&calls, "cand_transit_us"), 93e3, 100.0);
        assert_near(lookup(&calls, ("group", "embd"), "cand_sent_bytes"), 622.33e6, 1e4);
    }
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn alexnets_collectives_have_their_times_sub_tasks_and_links() {
    let job = of_ranks("alexnet-level1", 0, 1);
    assert_has(&said(&job.notices), "Ranks 2-7 were not found");
    let longest = job.communication.by_kind[0].usage.base.as_ref().unwrap().instance(&job.jobs.base, 3).unwrap();
    assert_near(longest.common_wait().map(|wait| wait as f64 / 1e6), 22.219 - 0.160, 0.01);
    let kinds = table(&job, "communication_kinds");
    for (column, expected) in [
        ("base_calls", 4.0),
        ("base_us", 105_991.878),
        ("cand_us", 100_375.285),
        ("base_max_us", 79_089.520),
        ("base_min_us", 2_281.106),
        ("base_exposed_us", 101_963.203),
        ("base_transit_us", 3_683.0),
        ("base_wait_us", 5_941.0 + 96_368.0),
    ] {
        assert_near(total(&kinds, column), expected, 1.0);
    }
    let tasks = table(&job, "communication_tasks");
    assert_eq!(lookup(&tasks, ("task", "Notify_Wait"), "base_calls"), Some(112.0));
    assert_near(lookup(&tasks, ("task", "Notify_Wait"), "base_us"), 112_540.689, 0.1);
    assert_near(lookup(&tasks, ("task", "Memcpy"), "cand_us"), 11_947.759, 0.1);
    let link = find(&table(&job, "links"), &["transport", "src_rank", "dst_rank"], "HCCS | 0 | 7", "base_link_gb_s");
    assert_near(link, 60.332352 / 3.7715953, 1e-4);
    assert_near(
        find(&table(&job, "hardware"), &["source", "metric"], "HBM | HBM 0/Read (MB/s)", "base_mean"),
        3421.892,
        0.01,
    );
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn a_database_gives_steps_transit_and_links() {
    let job = of_ranks("alexnet-level1-db", 0, 1);
    assert_near(numbers(&table(&job, "ranks"), "exposed_comm_us")[0], 98_071.947, 1.0);
    assert_near(total(&table(&job, "communication"), "base_us"), 98_071.947 + 4_036.153, 1.0);
    assert!(numbers(&table(&job, "communication"), "base_wait_us").iter().all(Option::is_some));
    assert_eq!(table(&job, "links").rows, 16);
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn nccl_calls_are_told_apart_by_kind_and_size() {
    let calls = table(&of_ranks("ddp-nccl", 0, 0), "communication");
    assert_eq!(calls.rows, 7);
    assert_near(
        find(&calls, &["kind", "group", "size_bytes"], "all-reduce | default | 30.0 MiB", "cand_us"),
        3_693.785,
        0.01,
    );
    assert_near(find(&calls, &["kind", "group", "size_bytes"], "broadcast | default | 424 B", "cand_us"), 7.776, 0.01);
    assert_near(total(&calls, "cand_exposed_us"), 13_186.489, 0.01);
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn a_kernels_pipes_are_weighted_by_its_calls_durations() {
    let metrics = kernel_metrics(&crate::support::real_pair("alexnet-level1", "alexnet-level0"), "Conv2D".into());
    let of = |name| &metrics.iter().find(|metric| metric.name == Value::text(name)).expect(name).values;
    assert_near(of("aic_mac_ratio").base.number(), 0.690846, 1e-5);
    assert_near(of("aicore_time").base.number(), 142_767.2, 0.1);
    assert_eq!(of("aic_mac_ratio").cand, Value::Unknown);
}
