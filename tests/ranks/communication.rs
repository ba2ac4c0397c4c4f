//! Collectives and links.

use serde_json::{Value, json};
use twintrace::model::RankId;
use twintrace::read::job::communicator_id;

use crate::jobs::*;
use crate::reading::training;

fn transit(megabytes: f64, milliseconds: f64) -> Value {
    json!({ "Transit Size(MB)": megabytes, "Transit Time(ms)": milliseconds })
}

/// An operation that moves 40 MB within its machine in 2 ms.
fn operation(elapsed_ms: f64, transit_ms: f64) -> Value {
    json!({
        "Communication Time Info": { "Elapse Time(ms)": elapsed_ms, "Transit Time(ms)": transit_ms },
        "Communication Bandwidth Info": { "HCCS": transit(40.0, 2.0), "SDMA": transit(40.0, 2.0) },
    })
}

fn name_groups(folder: &Folder, rank: RankId, groups: &[(&str, &str, &[RankId])]) {
    let group = |&(name, role, ranks): &(&str, &str, &[RankId])| {
        (name.into(), json!({ "group_name": role, "global_ranks": ranks }))
    };
    folder.beside(
        rank,
        "profiler_metadata.json",
        json!({ "parallel_group_info": Value::Object(groups.iter().map(group).collect()) }),
    );
}

/// Two ranks with an all-reduce in each of two groups, which have these names and take these times.
fn with_groups([dp, tp]: [(&str, f64); 2]) -> Folder {
    let folder = Folder::even(2);
    for rank in 0..2 {
        name_groups(&folder, rank, &[(dp.0, "dp", &[0, 1]), (tp.0, "tp", &[0, 1])]);
        let key = |name| format!("hcom_allReduce__1_0_1@{}", communicator_id(name));
        let entries = json!({ key(dp.0): operation(dp.1, 2.0), key(tp.0): operation(tp.1, 0.0), "Total Op Info": operation(99.0, 9.0) });
        folder.output(rank, "communication.json", json!({ "step1": { "p2p": {}, "collective": entries } }));
    }
    folder
}

#[test]
fn groups_pair_by_role_whatever_their_ids() {
    let job = with_groups([("group_name_3", 5.0), ("group_name_7", 3.0)])
        .against(&with_groups([("group_name_7", 9.0), ("group_name_3", 3.0)]));
    let calls = table(&job, "communication");
    assert_eq!(texts(&calls, "group"), ["dp", "tp"]);
    for (column, expected) in [
        ("base_calls", [1.0, 1.0]),
        ("diff_us", [4000.0, 0.0]),
        // Newer captures write a transit of zero, and then the links' time stands in.
        ("cand_transit_us", [2000.0, 2000.0]),
        ("cand_wait_us", [7000.0, 1000.0]),
        // SDMA repeats the traffic of HCCS.
        ("cand_sent_bytes", [40e6, 40e6]),
        ("cand_link_gb_s", [20.0, 20.0]),
    ] {
        assert_eq!(numbers(&calls, column), expected.map(Some), "{column}");
    }
    assert_eq!(numbers(&calls, "cand_exposed_us"), [None; 2]);
    let columns = ["kind", "cand_calls", "cand_us", "cand_mean_us", "cand_max_us", "cand_min_us", "ratio"];
    assert_eq!(
        lines(&table(&job, "communication_kinds"), &columns),
        ["all-reduce | 2 | 12.0 ms | 6.00 ms | 9.00 ms | 3.00 ms | 1.50×"]
    );
}

#[test]
fn groups_that_have_only_their_ranks_pair_across_job_sizes() {
    let [base, cand] = [(2, "(0, 1)"), (4, "(0, 1, 2, 3)")].map(|(ranks, members)| {
        let folder = Folder::cluster(ranks, &[], |_| vec![(1, [80e3, 10e3, 10e3])]);
        let shares = json!({ "hcom_allReduce__1_0@1": { "0": operation(ranks.into(), 2.0) } });
        folder.write("cluster_communication.json", json!({ members: { "step1": shares } }));
        folder
    });
    assert_eq!(numbers(&table(&base.against(&cand), "communication"), "ratio"), [Some(2.0)]);
}

#[test]
fn communication_that_was_not_recorded_is_not_zero() {
    let calls = table(&with_groups([("a", 5.0), ("b", 3.0)]).against(&Folder::even(2)), "communication");
    assert_eq!(lines(&calls, &["base_us", "cand_us", "diff_us"])[0], "5.00 ms | not recorded | ");
}

#[test]
fn a_kernels_wait_is_what_it_took_beyond_the_rank_that_came_last() {
    let job = Folder::kineto(4, training).alone();
    let columns = ["kind", "cand_us", "cand_exposed_us", "cand_transit_us", "cand_wait_us"];
    assert_eq!(
        lines(&table(&job, "communication"), &columns),
        ["all-reduce | 400.0 µs | 400.0 µs | 100.0 µs | 300.0 µs"]
    );
    let call = job.communication.by_size[0].usage.cand.as_ref().unwrap().instance(&job.jobs.cand, 0).unwrap();
    assert_eq!((call.shares.len(), call.last().unwrap().rank, call.spread()), (4, 2, 300_000));
    let alone = table(&Folder::kineto(1, training).alone(), "communication");
    assert_eq!(numbers(&alone, "cand_wait_us"), [None]);
}

#[test]
fn the_exchanges_of_a_long_pipeline_are_not_lined_up() {
    for (stages, shares) in [(2, 2), (3, 1)] {
        let folder = Folder::even(stages);
        for rank in 0..stages {
            name_groups(&folder, rank, &[("pipeline", "pp", &Vec::from_iter(0..stages))]);
            let entries = json!({ "hcom_batchSendRecv__1_0_1@1": operation(5.0, 2.0) });
            folder.output(rank, "communication.json", json!({ "step1": { "p2p": entries } }));
        }
        let job = folder.alone();
        let usage = job.communication.by_size[0].usage.cand.as_ref().unwrap();
        assert_eq!(usage.instance(&job.jobs.cand, 0).unwrap().shares.len(), shares);
    }
}

#[test]
fn a_clusters_database_gives_stages_calls_and_links() {
    let folder = Folder::new();
    let tables = "
        CREATE TABLE ClusterStepTraceTime (step, type, [index], computing, communication_not_overlapped, free);
        INSERT INTO ClusterStepTraceTime VALUES ('1', 'rank', '0', 50, 40, 10), ('1', 'rank', '1', 80, 10, 10),
            ('1', 'stage', '(0,)', 50, 40, 10), ('1', 'stage', '(1,)', 80, 10, 10);
        CREATE TABLE ClusterCommunicationTime (step, rank_id, hccl_op_name, group_name, elapsed_time, transit_time);
        INSERT INTO ClusterCommunicationTime VALUES ('step1', 0, 'hcom_allReduce__7_0_1', '7', 0.04, 0.01);
        CREATE TABLE ClusterCommunicationMatrix
            (step, hccl_op_name, src_rank, dst_rank, transport_type, transit_size, transit_time);
        INSERT INTO ClusterCommunicationMatrix VALUES ('step1', 'allreduce-total', 0, 1, 'RDMA', 40, 2);";
    rusqlite::Connection::open(folder.path().join("cluster_analysis.db")).unwrap().execute_batch(tables).unwrap();
    let job = folder.alone();
    assert_eq!(
        lines(&table(&job, "ranks"), &["rank", "stage", "compute_us"])[..2],
        ["0 | 0 | 50.0 µs", "1 | 1 | 80.0 µs"]
    );
    assert_eq!(lines(&table(&job, "communication"), &["kind", "cand_wait_us"]), ["all-reduce | 30.0 µs"]);
    assert_eq!(lines(&table(&job, "links"), &["src_rank", "dst_rank", "cand_link_gb_s"]), ["0 | 1 | 20"]);
}

/// Ranks 0, 2, 4 and 6 form a ring, in which the link from 2 to 4 takes `milliseconds` where the others take 5.
fn ring(milliseconds: f64) -> Folder {
    let folder = Folder::even(8);
    for local in 0..4 {
        name_groups(&folder, 2 * local, &[("ring", "dp", &[0, 2, 4, 6])]);
        let mut link = transit(100.0, if local == 1 { milliseconds } else { 5.0 });
        link["Transport Type"] = "RDMA".into();
        let (links, id) = (json!({ format!("{local}-{}", (local + 1) % 4): link }), communicator_id("ring"));
        let entries = json!({ format!("allreduce-total@{id}"): links, format!("allreduce-top1@{id}"): links });
        folder.output(2 * local, "communication_matrix.json", json!({ "step1": { "collective": entries } }));
    }
    folder
}

#[test]
fn links_are_in_global_ranks_and_a_slow_one_is_marked() {
    let job = ring(5.0).against(&ring(20.0));
    let columns = ["src_rank", "dst_rank", "base_link_gb_s", "cand_link_gb_s", "base_is_slow", "cand_is_slow"];
    let expected = [
        "0 | 2 | 20 | 20 | no | no",
        "2 | 4 | 20 | 5 | no | yes",
        "4 | 6 | 20 | 20 | no | no",
        "6 | 0 | 20 | 20 | no | no",
    ];
    assert_eq!(lines(&table(&job, "links"), &columns), expected);
    assert_eq!(numbers(&table(&job, "links"), "base_sent_bytes"), [Some(100e6); 4]);
    assert_eq!(
        said(job.findings.iter().map(|found| &found.sentence)),
        "The RDMA link from rank 2 to rank 4 carries 5 GB/s, down from 20."
    );
    assert_eq!(causes(&ring(20.0).against(&ring(20.0))), [""; 0]);
}
