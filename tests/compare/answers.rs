//! Figures of public captures, against Huawei's own tables and two independent scripts.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use twintrace::compare::Verdict;

use crate::support::*;

const METRICS: [&str; 8] =
    ["steps", "step_us", "compute_us", "exposed_comm_us", "overlapped_comm_us", "free_us", "device_us", "device_tasks"];

const ANSWERS: &str = "
    alexnet-level0      1 136897.820  8827.473  81515.607  4001.282  25908.102  95378.921  215
    alexnet-level1      1 155985.800  8873.756 101963.203  4028.675  25744.050 115744.471  215
    alexnet-level2      1 148786.100  8868.240  95962.016  4011.262  25032.619 109708.068  215
    alexnet-level1-db   1          -  8903.431  98071.947  4036.153  25258.144          -    -
    bert-h100           1   4426.114   307.197          0         0   3600.628    309.437   61
    bert-mi300          1   4007.334   388.344          0         0   3107.632    390.748   61
    qwen-h100           1  35183.362 31760.058          0         0   3132.361  31905.473 1198
    qwen-mi300          1  33755.369 29743.178          0         0   3388.156  29743.938 1054
    recsys-control      6  77501.667 46889.333  14653.500 12602.333  14293.000  83594.500 1575
    recsys-test         6 117666.167 85653.667  11806.333 26366.000  19949.500 151207.500 2503
    ddp-nccl            3 222368.446 38551.949  13186.489  2439.008 164283.633  55061.946 1258
    resnet50-workers-0 12 166251.750 98561.750          0         0  17694.833 100475.250 1516
    resnet50-workers-4 12 141938.250 99094.250          0         0  23742.917 102214.250 1543
    dlrm-8-ranks        1      14455      1034       5537       261       5971       6851  261
    vllm-graphs         - 156466.417 156008.394         -         -          -          -    -";

fn output_of(run: &str) -> PathBuf {
    real(run).join("rank0_ascend_pt/ASCEND_PROFILER_OUTPUT")
}

/// The sums of one column of Huawei's table, by another.
fn huawei_totals(path: &Path, key: &str, value: &str) -> BTreeMap<String, f64> {
    let mut totals = BTreeMap::new();
    for row in csv::Reader::from_path(path).unwrap().deserialize() {
        let row: BTreeMap<String, String> = row.unwrap();
        *totals.entry(row[key].clone()).or_default() += row[value].parse::<f64>().unwrap();
    }
    totals
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn every_right_answer_holds() {
    for line in ANSWERS.trim().lines() {
        let (name, answers) = line.trim().split_once(' ').unwrap();
        let comparison = real_pair(name, "bert-h100");
        let within = if name.starts_with("alexnet") { 1.0 } else { 0.002 };
        for (key, answer) in METRICS.iter().zip(answers.split_whitespace()).filter(|(_, answer)| *answer != "-") {
            println!("{name} {key}");
            assert_near(metric(&comparison, key).base, answer.parse().unwrap(), within);
        }
        assert_sums(&comparison);
    }
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn the_timeline_alone_gives_huaweis_figures() {
    for name in ["alexnet-level0", "alexnet-level1", "alexnet-level2"] {
        let (folder, tables) = (tempfile::tempdir().unwrap(), output_of(name));
        std::fs::copy(tables.join("trace_view.json"), folder.path().join("trace_view.json")).unwrap();
        let comparison = run(request(folder.path(), folder.path()));
        for (ours, theirs) in [
            ("compute_us", "Computing"),
            ("exposed_comm_us", "Communication(Not Overlapped)"),
            ("overlapped_comm_us", "Overlapped"),
            ("free_us", "Free"),
        ] {
            let expected = huawei_totals(&tables.join("step_trace_time.csv"), "Step", theirs).into_values().sum();
            assert_near(metric(&comparison, ours).base, expected, 1.0);
        }
    }
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn operators_and_kernels_equal_huaweis_tables() {
    for name in ["alexnet-level0", "alexnet-level1", "alexnet-level2"] {
        let (comparison, tables) = (real_pair(name, name), output_of(name));
        let operators = &comparison.operators.table;
        for (operator, time) in huawei_totals(&tables.join("operator_details.csv"), "Name", "Device Self Duration(us)")
        {
            if !operator.starts_with("ProfilerStep#") {
                assert_near(lookup(operators, ("name", &operator), "base_self_device_us"), time, 1.0);
            }
        }
        assert_near(lookup(operators, ("name", "(no operator)"), "base_self_device_us"), 13.0, 2.0);
        let kernels = &comparison.kernels.by_name;
        let of_kind =
            |kind| kernels.iter().filter(|row| row.key.kind.key() == kind).filter_map(|row| row.calls.base).sum();
        assert_eq!(["compute", "comm", "copy"].map::<_, f64>(of_kind), [187.0, 4.0, 24.0]);
        if name != "alexnet-level0" {
            for (kernel, time) in huawei_totals(&tables.join("op_statistic.csv"), "OP Type", "Total Time(us)") {
                assert_near(lookup(&kernels.table, ("name", &kernel), "base_us"), time, 1.0);
            }
        }
    }
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn matmul_is_found_under_every_vendors_names() {
    for (base, cand, expected, within) in
        [("qwen-h100", "qwen-mi300", [8.9, 11.6], 0.1), ("recsys-control", "recsys-test", [14.0, 34.0], 1.0)]
    {
        let comparison = real_pair(base, cand);
        for (column, milliseconds) in ["base_us", "cand_us"].into_iter().zip(expected) {
            let matmul = lookup(&comparison.kernels.by_category.table, ("category", "matmul"), column);
            assert_near(matmul, milliseconds * 1000.0, within * 1000.0);
        }
    }
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn level0_pairs_its_kernels_with_level1() {
    let comparison = real_pair("alexnet-level0", "alexnet-level1");
    assert!(comparison.kernels.by_name.len() > 20);
    for row in comparison.kernels.by_name.iter().chain(comparison.kernels.by_shape.iter()) {
        assert_eq!(row.calls.diff(), Some(0.0), "{}", row.key.name);
    }
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn a_run_against_its_own_tables_shows_no_difference() {
    let (whole, folder) = (real("matmul-10-steps"), tempfile::tempdir().unwrap());
    for table in ["kernel_details.csv", "step_trace_time.csv"] {
        std::fs::copy(whole.join("ASCEND_PROFILER_OUTPUT").join(table), folder.path().join(table)).unwrap();
    }
    let comparison = run(request(&whole, folder.path()));
    for name in METRICS {
        assert_near(metric(&comparison, name).diff(), 0.0, 0.1);
    }
    assert_eq!(metric(&comparison, "host_only_us").either(), None);
    assert_eq!(comparison.summary.step().verdict, Some(Verdict::Noise));
    assert_eq!(findings(&comparison), []);
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn the_sums_hold_on_every_capture_against_every_kind() {
    let vendors = [real("alexnet-level0"), real("bert-h100")].map(|path| path.parent().unwrap().to_owned());
    let others = ["alexnet-level1", "bert-mi300", "cpu-only", "msprof-export", "cluster-8-ranks"].map(real);
    for entry in vendors.iter().flat_map(|folder| folder.read_dir().unwrap()) {
        let (path, mut previous) = (entry.unwrap().path(), None);
        let base = request(&path, &others[0]).runs.base;
        for other in &others {
            println!("{path:?} against {other:?}");
            let mut request = request(other, other);
            request.runs.base = base.clone();
            let comparison = twintrace::compare::Comparison::new(request, previous.as_ref(), &Default::default());
            assert_sums(previous.insert(comparison.unwrap()));
        }
    }
}
