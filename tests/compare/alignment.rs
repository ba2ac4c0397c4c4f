//! Which call is paired with which.

use std::collections::HashMap;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use serde_json::json;
use twintrace::analysis::Profile;
use twintrace::compare::tree::Status;
use twintrace::compare::{Comparison, Corrections, Verdict};
use twintrace::model::{OperatorId, Pair};

use crate::support::*;
use crate::trace::Trace;

fn calls(text: &str) -> Trace {
    Trace::default().calls(text).clone()
}

/// The tree's rows: `name` for a pair, `-name`, `+name`, and `old => new` for a group, with a dot for each level.
fn rows(comparison: &Comparison) -> String {
    let names = Pair::from_fn(|side| texts(&comparison.tree.rows.table, &format!("{}_name", side.key())));
    let rows = comparison.tree.rows.iter().zip(names.base.iter().zip(&names.cand)).map(|(row, (base, cand))| {
        ".".repeat(row.depth as usize)
            + &match row.status {
                Status::Matched if base == cand => base.clone(),
                Status::Matched => format!("{base}={cand}"),
                Status::Removed => format!("-{base}"),
                Status::Added => format!("+{cand}"),
                Status::Replaced => format!("[{base} => {cand}]"),
            }
    });
    rows.collect::<Vec<_>>().join(" ")
}

#[test]
fn hard_small_cases_come_out_right() {
    for (base, cand, expected) in [
        ("mm relu add", "copy mm relu", "+copy mm relu -add"),
        ("net( mm relu )", "setup( fill ) net( mm relu )", "+setup .+fill net .mm .relu"),
        ("mm relu add", "mm gelu add copy", "mm [relu => gelu] .-relu .+gelu add +copy"),
        (
            "pow mean rsqrt mul mm",
            "rms_norm mm",
            "[pow, mean, rsqrt, mul => rms_norm] .-pow .-mean .-rsqrt .-mul .+rms_norm mm",
        ),
        ("mm relu add", "wrapper( mm relu ) add", "+wrapper .mm .relu add"),
        ("layer( mm ) layer( relu ) layer( add )", "layer( mm ) layer( add )", "layer .mm -layer .-relu layer .add"),
        (
            "hipDeviceSynchronize triton_poi_fused_add_3",
            "cudaDeviceSynchronize triton_poi_fused_add_7",
            "hipDeviceSynchronize=cudaDeviceSynchronize triton_poi_fused_add_3=triton_poi_fused_add_7",
        ),
    ] {
        assert_eq!(rows(&compare(&calls(base), &calls(cand))), expected);
    }
}

#[test]
fn threads_pair_by_what_they_run() {
    let with_threads = |first: &str, second: &str| {
        let mut trace = calls(first);
        trace.thread = 1;
        trace.calls(second).clone()
    };
    let comparison = compare(&with_threads("mm relu", "load pin"), &with_threads("load pin", "mm relu"));
    assert_eq!(rows(&comparison), "mm relu load pin");
}

#[test]
fn work_that_went_into_a_fusion_is_moved_not_faster() {
    let comparison = compare(&calls("pow mean rsqrt mul mm"), &calls("rms_norm mm"));
    let pow = comparison.operators.iter().find(|row| row.name.is_some_and(|name| name == "pow")).unwrap();
    assert_eq!(pow.cost.verdict, Some(Verdict::Moved));
    assert_eq!(comparison.rewrites[0].device, Pair::new(Some(20e3), Some(5e3)));
}

#[test]
fn a_correction_applies_to_the_tree_and_the_tables() {
    let matches = Corrections::parse(r#"{"version": 1, "matches": {"fast_gelu": "gelu"}}"#).unwrap();
    assert_eq!(Corrections::parse(&matches.to_json()), Ok(matches.clone()));
    let comparison = compare_with(&calls("mm gelu"), &calls("mm fast_gelu"), |request| request.corrections = matches);
    assert_eq!(rows(&comparison), "mm gelu=fast_gelu");
    assert_eq!(lookup(&comparison.operators.table, ("name", "gelu"), "cand_calls"), Some(1.0));
    assert_eq!(comparison.operators.len(), 2);
}

#[test]
fn shapes_count_toward_identity_on_request() {
    let of_size = |size: i64| Trace::default().host("cpu_op", "mm", 0, 5, json!({ "Input Dims": [[size]] })).clone();
    assert_eq!(rows(&compare(&of_size(2), &of_size(3))), "mm");
    assert_eq!(
        rows(&compare_with(&of_size(2), &of_size(3), |request| request.match_shapes = true)),
        "[mm => mm] .-mm .+mm"
    );
}

#[test]
fn a_hundred_thousand_siblings_with_scattered_differences_align() {
    let mut random = fastrand::Rng::with_seed(3);
    let kept: Vec<Pair<bool>> = (0..100_000).map(|_| Pair::from_fn(|_| random.f64() > 0.02)).collect();
    let traces = Pair::from_fn(|side| {
        let mut trace = Trace::default();
        for place in (0..kept.len()).filter(|&place| kept[place][side]) {
            trace.operator(&format!("op{}", place % 37), place as i64, 1);
        }
        trace
    });
    let comparison = compare(&traces.base, &traces.cand);
    let spans = comparison.scopes.each(|scope| &scope.profiles[0].capture.operators.span);
    let right = comparison.alignment.pairs().filter(|ids| spans.base[ids.base] == spans.cand[ids.cand]).count();
    assert_eq!(right, kept.iter().filter(|kept| kept.base && kept.cand).count());
}

/// A class for each call, shared only by the same place in identical, neighbouring siblings.
fn classes(profile: &Profile, ids: &[OperatorId]) -> HashMap<OperatorId, u64> {
    let (operators, tree) = (&profile.capture.operators, &profile.tree);
    let mut content: HashMap<OperatorId, u64> = HashMap::new();
    for &id in ids.iter().rev() {
        let children: Vec<u64> = tree.children(id).map(|child| content[&child]).collect();
        let shapes = operators.shapes[id].map(|shapes| shapes.as_str());
        content.insert(id, FxBuildHasher.hash_one((operators.name[id].as_str(), shapes, children)));
    }
    let (mut classes, mut latest) = (HashMap::new(), HashMap::new());
    for &id in ids {
        let (last_content, row) = latest.entry((operators.thread[id], tree.parent[id])).or_insert((0, 0));
        *row += u64::from(std::mem::replace(last_content, content[&id]) != content[&id]);
        let parent = tree.parent[id].map(|parent| classes[&parent]);
        classes.insert(id, FxBuildHasher.hash_one((operators.thread[id], parent, *row)));
    }
    classes
}

/// The calls less a random 2% of their subtrees, each numbered by its original row.
fn thinned(profile: &Profile, ids: &[OperatorId], random: &mut fastrand::Rng, stretch: bool) -> Trace {
    let (operators, mut trace, mut dropped_until) = (&profile.capture.operators, Trace::default(), 0);
    let origin = ids.iter().map(|&id| operators.span[id].start).min().unwrap();
    let time = |nanos: i64| (nanos - origin) * 2 + if stretch { ((nanos - origin) as f64).powf(1.1) as i64 } else { 0 };
    for &id in ids {
        if id.index() >= dropped_until && random.f64() < 0.02 {
            dropped_until = profile.tree.subtree(id).end;
        }
        if id.index() >= dropped_until {
            let dimensions = operators.shapes[id].map(|shapes| twintrace::analysis::names::dimensions(&shapes));
            let dimensions: Vec<Vec<i64>> =
                dimensions.iter().flatten().map(|tensor| tensor.iter().map(|&size| size as i64).collect()).collect();
            let (start, end) = (time(operators.span[id].start), time(operators.span[id].end));
            trace.thread = operators.thread[id].index() as i64;
            let args = json!({ "Input Dims": dimensions, "Sequence number": id.index() });
            trace.host("cpu_op", &operators.name[id], start, end - start, args);
        }
    }
    trace
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn survivors_of_random_deletions_find_their_twins() {
    for name in [
        "alexnet-level1",
        "bert-h100",
        "qwen-h100",
        "recsys-control",
        "resnet50-workers-0",
        "transformer-a",
        "moe-batch-4",
    ] {
        let whole = real_pair(name, name);
        assert!(whole.tree.rows.iter().all(|row| row.status == Status::Matched), "{name}");
        let step = whole.scopes.base.shown_step();
        let ids: Vec<OperatorId> = step.operators().collect();
        let (classes, mut random) = (classes(step.profile, &ids), fastrand::Rng::with_seed(7));
        let (mut survivors, mut right) = (0, 0);
        for _ in 0..3 {
            let traces = Pair::new(false, true).map(|stretch| thinned(step.profile, &ids, &mut random, stretch));
            let comparison = compare(&traces.base, &traces.cand);
            let originals = comparison.scopes.each(|scope| {
                let rows = scope.profiles[0].capture.operators.sequence.iter();
                rows.map(|row| OperatorId::new(row.unwrap() as usize)).collect::<Vec<_>>()
            });
            let mut counts: HashMap<u64, Pair<usize>> = HashMap::new();
            let on_both: std::collections::HashSet<_> = originals.cand.iter().collect();
            originals
                .base
                .iter()
                .filter(|id| on_both.contains(id))
                .for_each(|id| counts.entry(classes[id]).or_default().base += 1);
            for pair in comparison.alignment.pairs() {
                let class = Pair::from_fn(|side| classes[&originals[side][pair[side]]]);
                counts.entry(class.base).or_default().cand += usize::from(class.base == class.cand);
            }
            survivors += counts.values().map(|count| count.base).sum::<usize>();
            right += counts.values().map(|count| count.base.min(count.cand)).sum::<usize>();
        }
        println!("{name}: {right} of {survivors}");
        assert!(right * 100 >= survivors * 99, "{name}: {right} of {survivors}");
    }
}
