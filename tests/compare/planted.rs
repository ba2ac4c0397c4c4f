//! The simulator's planted changes are found, with their causes and sizes.

use serde_json::json;
use twintrace::compare::embeddings::Merging;
use twintrace::demo::{Change, Format, Job, StepTruth};
use twintrace::model::Side;

use crate::support::*;
use crate::trace::Trace;

#[test]
fn the_planted_changes_are_the_top_findings() {
    for format in [Format::Ascend, Format::Kineto] {
        let planted = [
            (Change::SlowMatmul, "same kernel slower"),
            (Change::AddedCasts, "added casts or transposes"),
            (Change::FusedNorm, "replaced operators"),
            (Change::MergedLookups, "merged lookups"),
        ];
        let changes = planted.iter().map(|(change, _)| *change).chain([Change::MoreMemory]).collect();
        let (comparison, truth) = simulate(&Job { format, ranks: 1, changes, ..Job::default() });
        for (change, cause) in planted {
            let found = comparison.findings.iter().filter(|found| found.cause == cause);
            let expected = truth.effect_us(change) * 1e3;
            assert_near(found.filter_map(|found| found.effect).sum::<f64>(), expected, expected.abs() * 0.15);
        }
        let mut others = findings(&comparison);
        others.retain(|(found, _)| planted.iter().all(|(_, cause)| cause != found));
        assert_eq!(others, [("more memory", truth.memory_holder.unwrap().into())]);
        assert!(comparison.embeddings.iter().any(|row| row.merging == Some(Merging::Done)));
        for side in Side::BOTH {
            assert_near(metric(&comparison, "step_us")[side], truth.runs[side].mean_us(0, StepTruth::duration), 0.01);
        }
        assert_sums(&comparison);
    }
}

#[test]
fn a_matmul_has_its_throughput_and_other_shapes_are_the_cause() {
    let with_rows = |rows: i64| {
        let mut trace = Trace::default();
        trace.host("cpu_op", "aten::mm", 0, 10, json!({ "Input Dims": [[rows, 1000], [1000, 1000]] }));
        trace.kernel("sgemm", 1, 1, rows).clone()
    };
    let comparison = compare(&with_rows(1000), &with_rows(2000));
    assert_eq!(comparison.caveats[0].sentence.key, "shapes-differ");
    assert_eq!(findings(&comparison), [("other shapes or data types", "sgemm".into())]);
    // 2 × 10⁹ operations in a millisecond.
    assert_near(comparison.kernels.by_name[0].rate().base, 2.0, 1e-9);
    assert_near(comparison.kernels.by_name[0].rate().cand, 2.0, 1e-9);
}

#[test]
fn another_kernel_for_the_same_operator_is_the_cause() {
    let running = |kernel, time| Trace::default().operator("aten::mm", 0, 10).kernel(kernel, 1, 1, time).clone();
    let comparison = compare(&running("sgemm_128", 1000), &running("sgemm_32", 3000));
    assert_eq!(findings(&comparison), [("another kernel", "matmul".into())]);
}

#[test]
fn a_fall_back_to_the_ai_cpu_is_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let [base, cand] = [("AI_VECTOR_CORE", 100), ("AI_CPU", 4000)].map(|(core, time)| {
        let path = folder.path().join(format!("{core}.csv"));
        let header = "Name,Type,Accelerator Core,Start Time(us),Duration(us)";
        std::fs::write(&path, format!("{header}\nSort1,Sort,{core},1700000000000000.5,{time}\n")).unwrap();
        path
    });
    assert_eq!(findings(&run(request(&base, &cand))), [("fall back to AI CPU", "Sort".into())]);
}

#[test]
fn backward_operators_count_toward_the_module_that_made_them() {
    let mut trace = Trace::default();
    trace.host("python_function", "nn.Module: Net_0", 0, 100, json!({}));
    trace.host("python_function", "nn.Module: Linear_0", 10, 40, json!({}));
    trace.host("cpu_op", "aten::linear", 20, 10, json!({ "Sequence number": 7 })).kernel("gemm", 21, 30, 11);
    trace.operator("aten::relu", 60, 10).kernel("relu", 61, 70, 3);
    trace.thread = 1;
    let backward = json!({ "Sequence number": 7, "Fwd thread id": 1 });
    trace
        .host("cpu_op", "autograd::engine::evaluate_function: AddmmBackward0", 200, 25, backward)
        .kernel("gemm", 201, 210, 22);
    let comparison = compare(&trace, &trace);
    let (calls, passes) = (&comparison.module_operators.table, &comparison.kernels.by_pass.table);
    assert_eq!(lookup(calls, ("name", "aten::linear"), "base_device_us"), Some(11.0));
    assert_eq!(lookup(passes, ("pass", "backward"), "base_us"), Some(22.0));
    assert_eq!(texts(&comparison.tree.rows.table, "base_module"), ["Linear_0", "Net_0", "Linear_0"]);
    assert_eq!(texts(&comparison.tree.rows.table, "base_kernels"), ["gemm [11.000]", "relu [3.000]", "gemm [22.000]"]);
    let table = comparison.modules.table.clone();
    assert_eq!(texts(&table, "name"), ["Net_0", "Linear_0"]);
    assert_eq!(numbers(&table, "base_device_us"), [Some(36.0), Some(33.0)]);
    assert_eq!(numbers(&table, "base_host_us"), [Some(125.0), Some(65.0)]);
}

#[test]
fn only_lookups_of_one_table_in_one_forward_pass_can_be_merged() {
    let merging = |tables: [i64; 2], backward_between: bool| {
        let mut trace = Trace::default();
        for (rows, start) in tables.into_iter().zip([0, 100]) {
            let inputs = json!({ "Input Dims": [[rows, 16], [32]], "Input type": ["float", "long int"] });
            trace.host("cpu_op", "aten::embedding", start, 10, inputs).kernel("indexSelect", start, start, 5);
        }
        if backward_between {
            trace.host(
                "cpu_op",
                "autograd::engine::evaluate_function: MmBackward0",
                50,
                10,
                json!({ "Fwd thread id": 1 }),
            );
        }
        compare(&trace, &trace).embeddings.iter().map(|row| (row.ids.base.unwrap(), row.merging)).collect::<Vec<_>>()
    };
    assert_eq!(merging([1000, 1000], false), [(64.0, Some(Merging::Possible))]);
    assert_eq!(merging([1000, 1000], true), [(64.0, None)]);
    assert_eq!(merging([1000, 500], false), [(32.0, None); 2]);
}

#[test]
fn mx_rec_lookups_are_counted_by_their_scope() {
    let folder = tempfile::tempdir().unwrap();
    let [base, cand] = [("base", vec![(500, 400), (500, 400)]), ("cand", vec![(1000, 450)])].map(|(name, lookups)| {
        let mut rows = vec!["Op Name,OP Type,Task Type,Task Start Time(us),Task Duration(us),Input Shapes".to_owned()];
        let mut add = |name: &str, time: i64, shapes: &str| {
            rows.push(format!(
                "{name},GatherV2,AI_CORE,{}.5,{time},\"{shapes}\"",
                1_700_000_000_000_001 + 1000 * rows.len()
            ));
        };
        for (ids, time) in lookups {
            add("user//user_lookup/gather_for_id_offsets", time, &format!("90000,16;{ids};1"));
            add("user//user_lookup/gather_for_restore_vector", 7, "500,16;500;1");
        }
        add("LazyAdam/update_user/GatherV2", 9, "90000,16;500;1");
        let path = folder.path().join(format!("op_summary_{name}.csv"));
        std::fs::write(&path, rows.join("\n") + "\n").unwrap();
        path
    });
    let comparison = run(request(&base, &cand));
    let [row] = &comparison.embeddings[..] else { panic!("one table") };
    assert_eq!((row.table.as_str(), row.merging), ("user", Some(Merging::Done)));
    assert_eq!([row.lookups.diff(), row.ids.diff(), row.forward.diff()], [Some(-1.0), Some(0.0), Some(-350e3)]);
}
