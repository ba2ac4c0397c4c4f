//! What is said about public captures whose story is known.

use twintrace::compare::{Comparison, Verdict};
use twintrace::model::TaskKind;

use crate::support::*;

fn category_change(comparison: &Comparison, category: &str) -> f64 {
    lookup(&comparison.kernels.by_category.table, ("category", category), "diff_us").unwrap()
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn more_loader_workers_are_faster_because_of_the_data_loader() {
    let comparison = real_pair("resnet50-workers-0", "resnet50-workers-4");
    assert!(sentences(&comparison.headline).starts_with("The step is 24.3 ms faster (−15%), beyond noise."));
    assert_eq!(comparison.findings[0].cause, "data loader");
    let loaders = comparison.operators.iter().filter(|row| row.name.is_some_and(|name| name.contains("DataLoader")));
    let host: Vec<_> = loaders.map(|row| row.cost.host()).collect();
    assert_near(host.iter().filter_map(|host| host.base).sum::<f64>(), 57_380e3, 1e3);
    assert_near(host.iter().filter_map(|host| host.cand).sum::<f64>(), 1_422e3, 1e3);
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn no_compute_kernel_is_flagged_where_nothing_changed() {
    for (base, cand) in [
        ("transformer-a", "transformer-b"),
        ("alexnet-level1", "alexnet-level2"),
        ("alexnet-level1", "alexnet-level1-db"),
    ] {
        let kernels = real_pair(base, cand).kernels;
        for row in kernels.by_name.iter().chain(kernels.by_shape.iter()).filter(|row| row.key.kind == TaskKind::Compute)
        {
            assert!(!row.verdict.unwrap().is_change(), "{base}: {row:?}");
        }
    }
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn bert_is_compared_across_vendors_through_its_operators() {
    let comparison = real_pair("bert-h100", "bert-mi300");
    let addmm = |column| lookup(&comparison.operators.table, ("name", "aten::addmm"), column);
    assert_near(addmm("base_device_us"), 197.598, 0.001);
    assert_near(addmm("cand_device_us"), 174.130, 0.001);
    assert_near(addmm("ratio"), 0.88, 0.005);
    let caveat = sentences(&comparison.caveats[..1]);
    assert!(caveat.contains("H100") && caveat.contains("MI300"), "{caveat}");
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn recsys_names_the_hardware_then_matmul_and_copies() {
    let comparison = real_pair("recsys-control", "recsys-test");
    let first = sentences(&comparison.caveats[..1]);
    assert!(["8 × ", "A100", "2 × ", "V100"].iter().all(|part| first.contains(part)), "{first}");
    let change = |subject: &str| {
        let place = findings(&comparison).iter().position(|(_, name)| name.contains(subject)).expect(subject);
        comparison.findings[place].figure.diff()
    };
    assert_near(change("matmul"), 20e6, 2e6);
    assert_near(change("DtoD"), 15e6, 2e6);
    let mm = comparison.operators.iter().find(|row| row.name.is_some_and(|name| name == "aten::mm")).unwrap();
    assert_eq!(mm.cost.verdict, Some(Verdict::Moved));
    assert!(comparison.embeddings.iter().any(|row| row.lookups.base > Some(0.0) && row.forward.base > Some(0.0)));
    // Summed from the raw file: the kernels under the lookups' backward nodes.
    assert_near(total(&comparison.embeddings.table, "base_backward_us"), 9893.5, 1.0);
    assert!(comparison.embeddings.iter().any(|row| row.lookups.cand > Some(0.0)));
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn qwen_loses_on_matmul_and_attention_and_wins_more_elsewhere() {
    let comparison = real_pair("qwen-h100", "qwen-mi300");
    assert!(category_change(&comparison, "matmul") > 0.0 && category_change(&comparison, "attention") > 0.0);
    let headline = sentences(&comparison.headline);
    assert!(["matmul +", "attention +", "other kernels −"].iter().all(|part| headline.contains(part)), "{headline}");
    assert!(comparison.embeddings.iter().all(|row| row.merging.is_none()));
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn lost_kernels_give_no_difference_and_no_verdict() {
    let comparison = real_pair("bert-h100", "launches-without-kernels");
    assert_eq!(comparison.caveats[0].sentence.key, "kernels-lost");
    assert_eq!((comparison.summary.step().compared().diff(), comparison.summary.regressed(1.0)), (None, None));
    assert_eq!(metric(&comparison, "device_us").cand, None);
    assert_eq!(findings(&comparison), []);
}
