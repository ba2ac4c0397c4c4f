//! Hardware tables, and all that the demo plants in its ranks.

use twintrace::demo::Job;
use twintrace::model::Side;

use crate::jobs::*;

#[test]
fn a_table_shows_exactly_its_own_columns_under_any_name() {
    let names = ["data_preprocess", "hccs", "pcie", "nic", "roce", "l2_cache"];
    for (name, source) in names.into_iter().zip(["AI CPU", "HCCS", "PCIe", "NIC", "RoCE", "L2 cache"]) {
        let folder = Folder::new();
        folder.output(0, &format!("{name}.csv"), "Timestamps(us),Node,Compute_time(us)\n1768,IndexPutV2,0.2\n");
        let job = folder.alone();
        let file = job.in_scope.hardware.sources[0].files.cand.clone().unwrap();
        let columns: Vec<&str> = file.columns.iter().map(|column| column.key.as_str()).collect();
        assert_eq!(columns, ["Timestamps(us)", "Node", "Compute_time(us)"]);
        assert_eq!(lines(&file, &columns), ["1768 | IndexPutV2 | 0.2"]);
        let exported = table(&job, "hardware");
        assert_eq!(
            lines(&exported, &["source", "item", "metric", "cand_mean"]),
            [format!("{source} | IndexPutV2 | Compute_time(us) | 0.2")]
        );
        assert_eq!(numbers(&exported, "cand_first_us"), [Some(1768.0)]);
    }
}

#[test]
fn columns_pair_by_name_and_unknown_ones_are_kept_in_order() {
    let [base, cand] = [Folder::even(1), Folder::even(1)];
    base.output(0, "hccs.csv", "Mode,Max,Average\nTx (MB/s),10,4\n");
    cand.output(0, "hccs.csv", "Average,Zeta,Mode,Alpha,Max\n6,1,Tx (MB/s),2,N/A\n");
    let expected = [
        "Max | 10 | not recorded | ",
        "Average | 4 | 6 | +2",
        "Zeta | not recorded | 1 | ",
        "Alpha | not recorded | 2 | ",
    ];
    assert_eq!(
        lines(&table(&base.against(&cand), "hardware"), &["metric", "base_mean", "cand_mean", "diff_mean"]),
        expected
    );
}

#[test]
fn a_table_that_went_through_a_spreadsheet_or_pandas_reads_the_same() {
    let [base, cand] = [Folder::even(1), Folder::even(1)];
    base.output(0, "nic.csv", "Timestamp(us),rxPacket/s,funcId\n10,2.5,0\n20,N/A,0\n10,7,1\n");
    cand.output(0, "nic.csv", "\u{feff}Timestamp(us);rxPacket/s;funcId\r\n10;2,5;0.0\r\n20;nan;0.0\r\n10;7;1.0\r\n");
    let hardware = table(&base.against(&cand), "hardware");
    assert_eq!(lines(&hardware, &["item", "cand_mean", "diff_mean"]), [" | 2.50 | 0", "funcId 1 | 7 | 0"]);
}

#[test]
fn only_new_errors_and_drops_are_findings() {
    let with_rates = |errors: f64, drops: f64| {
        let folder = Folder::even(2);
        for (rank, (errors, drops)) in (0..).zip([(0.0, 0.0), (errors, drops)]) {
            let header = "Timestamp(us),rxPacket/s,rxError rate(%),rxDropped rate(%),funcId";
            folder.output(rank, "roce.csv", format!("{header}\n10,500,{errors},{drops},0\n20,500,0,{drops},0\n"));
        }
        folder
    };
    let job = with_rates(0.0, 1.0).against(&with_rates(4.0, 1.2));
    assert_eq!(causes(&job), ["packet errors"]);
    assert_eq!(
        said([&job.findings[0].sentence]),
        "The RoCE of rank 1 has errors in 2.0% of its packets (baseline: 0%)."
    );
    assert_eq!(causes(&with_rates(4.0, 1.0).against(&with_rates(0.0, 0.0))), [""; 0]);
}

#[test]
fn the_demos_slow_rank_link_clock_and_drops_are_found() {
    let (job, truth) = simulate(&Job { with_stack: false, profile_memory: false, ..Job::default() });
    let (slow, (from, to)) = (truth.slow_rank.unwrap(), truth.slow_link.unwrap());
    assert_eq!(causes(&job), ["new straggler", "slow link", "lower clock", "packet drops"]);
    assert_eq!((blamed(&job, Side::Base), blamed(&job, Side::Cand)), (vec![], vec![slow, from]));
    let links = lines(&table(&job, "links"), &["src_rank", "dst_rank", "cand_is_slow"]);
    assert_eq!(
        Vec::from_iter(links.into_iter().filter(|link| link.ends_with("yes"))),
        [format!("{from} | {to} | yes")]
    );
    assert_has(&said([&job.findings[2].sentence]), &format!("Rank {slow} runs at 1,650 MHz, against 1,800"));
    let hardware = table(&job, "hardware");
    assert_near(find(&hardware, &["source", "metric"], "NIC | rxDropped rate(%)", "diff_mean"), 0.8, 0.15);
    for source in ["AI CPU", "HCCS", "PCIe", "NIC", "RoCE", "L2 cache", "HBM", "AI Core Freq"] {
        assert!(texts(&hardware, "source").contains(&source.into()), "{source}");
    }
    assert_eq!(said(&job.notices), "");
}

#[test]
fn an_unchanged_job_has_no_finding() {
    let (job, _) = simulate(&Job { format: twintrace::demo::Format::Ascend, ranks: 4, ..Job::unchanged(5) });
    assert_eq!((causes(&job), job.stragglers.len()), (vec![], 0));
    assert_eq!(table(&job, "links").rows, 16);
}
