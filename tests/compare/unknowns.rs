//! What only one side recorded is no difference.

use twintrace::model::Pair;

use crate::support::*;
use crate::trace::Trace;

#[test]
fn without_launches_an_operator_has_no_known_device_time() {
    let (mut whole, mut bare) = (Trace::default(), Trace::default());
    whole.step(1, 0, 1000).operator("aten::mm", 10, 20).kernel("gemm", 15, 100, 800);
    bare.step(1, 0, 1000).operator("aten::mm", 10, 20).unlaunched("gemm", 100, 800);
    let comparison = compare(&whole, &bare);
    assert_sums(&comparison);
    let mm = comparison.operators.iter().find(|row| row.name.is_some()).unwrap();
    assert_eq!(mm.cost.device(), Pair::new(Some(800e3), None));
    assert!(comparison.operators.iter().all(|row| row.cost.verdict.is_none()));
    assert!(numbers(&comparison.waterfall.leaves.table, "diff_us").iter().all(|&diff| diff == Some(0.0)));
    assert_eq!(findings(&comparison), []);
}

#[test]
fn a_kernel_keeps_its_category_where_its_operator_is_not_seen() {
    let (mut eager, mut replayed) = (Trace::default(), Trace::default());
    eager.step(1, 0, 1000).operator("aten::mm", 10, 20).kernel("nameless", 15, 100, 800);
    replayed.step(1, 0, 1000).operator("replay", 10, 20).kernel("nameless", 15, 100, 800);
    let categories = compare(&eager, &replayed).kernels.by_category.table.clone();
    assert_eq!(texts(&categories, "category"), ["matmul"]);
    assert_eq!(numbers(&categories, "diff_us"), [Some(0.0)]);
}

#[test]
fn runtime_calls_can_mark_the_steps() {
    let mut trace = Trace::default();
    for start in [0, 500, 1000] {
        trace.host("cuda_runtime", "execute", start, 400, serde_json::json!({}));
        trace.kernel("gemm", start + 1, start + 10, 300);
    }
    let comparison = compare_with(&trace, &trace, |request| request.step_marker = "^execute$".parse().ok());
    assert_eq!(
        ["steps", "step_us", "compute_us"].map(|name| metric(&comparison, name).base),
        [3.0, 400.0, 300.0].map(Some)
    );
}
