//! Real CPU traces against PyTorch's own `key_averages()`. `record.py` makes both.

#[path = "../demo/exported.rs"]
mod exported;

use std::path::{Path, PathBuf};

use exported::{Exported, assert_cell, rows};

/// The averages are totals over this many steps.
const STEPS: f64 = 2.0;

/// Once a step, each of these calls only another overload of itself. PyTorch counts that as one call, and we as two.
const REDISPATCHED: [&str; 4] = ["aten::mean", "aten::div_", "aten::div", "aten::mul"];

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recorded/fixtures").join(name)
}

fn assert_averages(out: &Exported, side: &str, averages: &str) {
    let operators = out.table("operators.csv", "name");
    let mut expected = rows(&fixture(averages), "name");
    let marker = expected.remove("ProfilerStep*").unwrap();
    assert_cell(
        &out.table("summary.csv", "metric")["step_us"],
        side,
        marker["host_us"].parse::<f64>().unwrap() / STEPS,
    );
    for (name, averages) in &expected {
        for column in ["calls", "host_us", "self_host_us"].into_iter().filter(|&column| !averages[column].is_empty()) {
            let folded = f64::from(column == "calls" && REDISPATCHED.contains(&name.as_str()));
            let per_step = averages[column].parse::<f64>().unwrap() / STEPS;
            assert_cell(&operators[name], &format!("{side}_{column}"), per_step + folded);
        }
    }
    for (_, row) in operators.iter().filter(|(name, _)| !expected.contains_key(*name)) {
        assert_cell(row, &format!("{side}_calls"), 0.0);
    }
}

#[test]
fn eager_against_compiled() {
    let out = Exported::compare(&fixture("eager"), &fixture("compiled"), &[]);
    assert_averages(&out, "base", "eager-rank0.csv");
    assert_averages(&out, "cand", "compiled-rank0.csv");
}

#[test]
fn two_ranks_over_gloo() {
    let out = Exported::compare(&fixture("gloo"), &fixture("gloo"), &["--base-rank", "0", "--cand-rank", "1"]);
    assert_averages(&out, "base", "gloo-rank0.csv");
    assert_averages(&out, "cand", "gloo-rank1.csv");
}
