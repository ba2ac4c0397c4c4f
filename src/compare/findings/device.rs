//! Findings about kernels and copies, each with the cause that explains most of its change.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Finding, LONGEST_NAME, Link, merged_lookups, name_in_sentence, sized};
use crate::analysis::kernels::{KernelKey, KernelUsage};
use crate::analysis::leaves::Cause;
use crate::analysis::names::{bracketed_shapes, clipped};
use crate::analysis::{Category, Part};
use crate::compare::caveats::chips_differ;
use crate::compare::kernels::KernelRow;
use crate::compare::rewrites::RewriteRow;
use crate::compare::{Comparison, Verdict};
use crate::model::{Message, Name, Pair, Side, TaskKind, Unit, Value};

/// A row stands for its category, and a rewrite explains one, from this share of its change.
const MOST: f64 = 0.7;
/// A rewrite of more calls than this is a whole region, which is told by category instead.
const LARGEST_FUSION: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    Speed,
    Calls,
    Inputs,
    OtherKernel,
    AiCpu,
}

pub fn find(comparison: &Comparison) -> Vec<Finding> {
    let kernels = &comparison.kernels;
    let mut findings: Vec<Finding> =
        comparison.embeddings.iter().filter_map(|row| merged_lookups(comparison, row)).collect();
    let mut explained: BTreeMap<Category, f64> =
        BTreeMap::from([(Category::Embedding, findings.iter().filter_map(|found| found.effect).sum())]);
    for row in comparison.rewrites.iter().filter(|row| is_fusion(comparison, row)) {
        row.categories
            .iter()
            .for_each(|(&category, time)| *explained.entry(category).or_default() += time.cand - time.base);
        findings.extend(fusion(row));
    }
    for category in kernels.by_category.iter().filter(|row| row.key.kind == TaskKind::Compute) {
        let (change, of_category) =
            (category.time.diff().unwrap_or(0.0), |row: &&KernelRow| row.key.category == category.key.category);
        let shapes = kernels.by_shape.iter().enumerate().filter(|(_, row)| of_category(row) && is_change(row));
        // The inputs of a compiled region or a graph are a long list that says nothing about one kernel.
        let shapes = shapes.filter(|(_, row)| row.key.shapes.is_none_or(|shapes| shapes.len() <= LONGEST_NAME));
        let shapes = shapes.map(|(place, row)| (row, Link::KernelShape(place)));
        let names = kernels
            .by_name
            .iter()
            .filter(of_category)
            .filter(|row| is_change(row))
            .map(|row| (row, Link::Kernel(row.key.name)));
        if comparison.summary.confirms(change, category.verdict)
            && explained.get(&category.key.category).is_none_or(|explained| explained / change < MOST)
        {
            // A kernel that took another's place looks like added calls, which its category shows it is not.
            let why = reason(comparison, category, change);
            let stands_for = |(row, _): &(&KernelRow, Link)| {
                row.time.diff().is_some_and(|diff| {
                    (MOST..2.0 - MOST).contains(&(diff / change)) && reason(comparison, row, diff) == why
                })
            };
            let (row, link) =
                shapes.chain(names).find(stands_for).unwrap_or((category, Link::Category(category.key.category)));
            findings.extend(of_row(comparison, row, link));
        } else {
            // One kernel can slow down without moving its category.
            let mut told = FxHashSet::default();
            let same_calls =
                names.chain(shapes).filter(|(row, _)| row.calls.diff() == Some(0.0) && told.insert(row.key.name));
            findings.extend(same_calls.filter_map(|(row, link)| of_row(comparison, row, link)));
        }
    }
    // Vendors name their copies differently, so a copy's own row counts only where copies as a whole changed too.
    let copies = kernels.by_category.iter().find(|row| row.key.kind == TaskKind::Copy).and_then(|row| row.time.diff());
    let changed = kernels.by_name.iter().filter(|row| row.key.kind == TaskKind::Copy && is_change(row));
    let changed = changed.filter(|row| {
        row.calls.all(|&calls| calls > Some(0.0))
            || copies.zip(row.time.diff()).is_some_and(|(all, own)| all / own > 0.5)
    });
    findings.extend(changed.filter_map(|row| of_row(comparison, row, Link::Kernel(row.key.name))));
    findings
}

fn is_change(row: &KernelRow) -> bool {
    row.verdict.is_some_and(Verdict::is_change)
}

fn is_fusion(comparison: &Comparison, row: &RewriteRow) -> bool {
    let small = comparison
        .tree
        .group(row.row)
        .is_some_and(|group| group.calls.all(|calls| (1..=LARGEST_FUSION).contains(&calls.len())));
    let computes = row.device.all(|&time| time > Some(0.0)) && !row.categories.contains_key(&Category::Communication);
    // On another chip every kernel differs, and the operator that a backend picks is no rewrite of the model.
    small && computes && !chips_differ(&comparison.scopes) && row.verdict.is_some_and(Verdict::is_change)
}

fn fusion(row: &RewriteRow) -> Option<Finding> {
    let change = row.device.diff()?;
    Some(Finding {
        cause: "replaced operators",
        subject: row.names.cand.into(),
        figure: row.device,
        unit: Unit::Time,
        effect: Some(change),
        sentence: sized("calls-replaced", change)
            .with("base", row.names.base)
            .with("cand", row.names.cand)
            .with("count", Value::count(row.count)),
        next_step: Message::new(if change > 0.0 { "next-rewrite" } else { "next-keep" }),
        link: Link::Call(row.row),
    })
}

fn of_row(comparison: &Comparison, row: &KernelRow, link: Link) -> Option<Finding> {
    let change = row.time.diff()?;
    let (slower, reason) = (change > 0.0, reason(comparison, row, change));
    let pick = |worse, better| if slower { worse } else { better };
    let (cause, why, next_step) = match (reason, row.key.category) {
        (Reason::Calls, Category::Layout) => {
            (pick("added casts or transposes", "fewer casts or transposes"), "why-calls", "next-layout")
        }
        (Reason::Calls, Category::Copy) => (pick("added copies", "fewer copies"), "why-calls", "next-copies"),
        (Reason::Calls, _) => (pick("more calls", "fewer calls"), "why-calls", "next-calls"),
        (Reason::Inputs, _) => ("other shapes or data types", "why-inputs", "next-inputs"),
        (Reason::OtherKernel, _) => ("another kernel", "why-kernel", "next-kernel"),
        (Reason::AiCpu, _) => (pick("fall back to AI CPU", "moved off AI CPU"), "why-ai-cpu", "next-ai-cpu"),
        (Reason::Speed, Category::Copy) => (pick("longer copies", "shorter copies"), "why-copies", "next-copies"),
        (Reason::Speed, _) => {
            let next_step = if chips_differ(&comparison.scopes) { "next-chip" } else { "next-speed" };
            (pick("same kernel slower", "same kernel faster"), "why-speed", next_step)
        }
    };
    let name = name_in_sentence(row.key.name);
    let subject = match link {
        Link::Category(category) => Value::Word(category.key()),
        Link::KernelShape(_) if row.key.shapes.is_some_and(|shapes| shapes.contains(|c: char| c.is_ascii_digit())) => {
            let shapes = row.key.shapes.map(|shapes| Value::text(clipped(&bracketed_shapes(&shapes), LONGEST_NAME)));
            Message::new("kernel-on-shapes").with("name", name).with("shapes", shapes).into()
        }
        _ => name,
    };
    let count = |side: Side| Value::measured(row.calls[side], Unit::Count);
    let why = sized(why, change).with("base", count(Side::Base)).with("cand", count(Side::Cand));
    let rate = row.rate().both().map(|rates| {
        let key = if row.key.kind == TaskKind::Copy { "at-bandwidth" } else { "at-throughput" };
        Message::new(key)
            .with("base", Value::Number(rates.base, Unit::Plain))
            .with("cand", Value::Number(rates.cand, Unit::Plain))
    });
    let sentence = sized(if matches!(link, Link::Category(_)) { "category-changed" } else { "kernel-changed" }, change)
        .with("name", subject.clone())
        .with("base", Value::measured(row.time.base, Unit::Time))
        .with("cand", Value::measured(row.time.cand, Unit::Time))
        .with("why", why)
        .with("rate", rate);
    Some(Finding {
        cause,
        subject,
        figure: row.time,
        unit: Unit::Time,
        effect: Some(effect(comparison, row, link, change)),
        sentence,
        next_step: Message::new(pick(next_step, "next-keep")),
        link,
    })
}

/// The part of a row's change that the step felt. Work that overlaps other work costs it less.
fn effect(comparison: &Comparison, row: &KernelRow, link: Link, change: f64) -> f64 {
    let is_behind = |cause: Cause| match (cause, link) {
        (Cause::Kernel(category, _), Link::Category(wanted)) => category == wanted,
        (Cause::Kernel(_, name) | Cause::Copy(name), Link::Kernel(_) | Link::KernelShape(_)) => name == row.key.name,
        _ => false,
    };
    let leaves =
        comparison.waterfall.leaves.iter().filter(|leaf| leaf.part != Some(Part::ExposedComm) && is_behind(leaf.cause));
    if !matches!(link, Link::KernelShape(_)) {
        return leaves.filter_map(|leaf| leaf.time.diff()).sum();
    }
    // The waterfall does not split by shape, so the kernel's exposed share stands in.
    let both = |time: crate::model::Figure| time.base.unwrap_or(0.0) + time.cand.unwrap_or(0.0);
    let whole = comparison
        .kernels
        .by_name
        .iter()
        .find(|whole| whole.key.name == row.key.name)
        .map_or(0.0, |whole| both(whole.time));
    change * (leaves.map(|leaf| both(leaf.time)).sum::<f64>() / whole.max(1.0)).min(1.0)
}

type Inputs = (Option<Name>, Option<Name>);

/// Splits a row's change by reason, and returns the one that explains most of it.
fn reason(comparison: &Comparison, row: &KernelRow, change: f64) -> Reason {
    let sorts = row.sorts.iter().map(|&place| &comparison.kernels.sorts[place as usize]);
    let has_inputs = Side::BOTH
        .iter()
        .all(|&side| sorts.clone().any(|sort| sort.totals[side].calls > 0 && sort.key.shapes.is_some()));
    let profilers = comparison.scopes.each(|scope| scope.profiles[0].capture.profiler);
    // Ascend gives a kernel's own inputs and Kineto its operator's, which cannot be compared.
    let inputs = |key: &KernelKey| {
        if has_inputs && profilers.base == profilers.cand { (key.shapes, key.dtypes) } else { (None, None) }
    };
    let mut exact: FxHashMap<(Name, Inputs), Pair<KernelUsage>> = FxHashMap::default();
    for sort in sorts {
        let sum = exact.entry((sort.key.name, inputs(&sort.key))).or_default();
        Side::BOTH.into_iter().for_each(|side| sum[side] += sort.totals[side]);
    }
    let mean = |usage: &Pair<KernelUsage>, field: fn(&KernelUsage) -> i64| {
        Pair::from_fn(|side| comparison.scopes[side].mean(field(&usage[side])))
    };
    let mut shares: BTreeMap<Reason, f64> = BTreeMap::new();
    // What only one side runs, by inputs: its calls and time.
    let mut lone: FxHashMap<Inputs, Pair<(f64, f64)>> = FxHashMap::default();
    for ((_, inputs), usage) in &exact {
        let (calls, time) = (mean(usage, |usage| usage.calls), mean(usage, |usage| usage.time));
        if calls.all(|&calls| calls > 0.0) {
            split(&mut shares, Reason::Speed, Pair::from_fn(|side| (calls[side], time[side])));
        } else {
            let sum = lone.entry(*inputs).or_default();
            *sum = Pair::from_fn(|side| (sum[side].0 + calls[side], sum[side].1 + time[side]));
        }
    }
    let mut rest: Pair<(f64, f64)> = Pair::default();
    for (inputs, sum) in lone {
        if sum.all(|&(calls, _)| calls > 0.0) && inputs.0.is_some() {
            *shares.entry(Reason::OtherKernel).or_default() += sum.cand.1 - sum.base.1;
        } else if inputs.0.is_none() {
            // Without shapes, nothing says that the kernels of the two sides do the same work.
            split(&mut shares, Reason::OtherKernel, sum);
        } else {
            rest = Pair::from_fn(|side| (rest[side].0 + sum[side].0, rest[side].1 + sum[side].1));
        }
    }
    split(&mut shares, if chips_differ(&comparison.scopes) { Reason::OtherKernel } else { Reason::Inputs }, rest);
    let ai_cpu: f64 =
        exact.values().map(|usage| mean(usage, |usage| usage.ai_cpu_time)).map(|time| time.cand - time.base).sum();
    if ai_cpu / change > 0.5
        && exact.values().any(|usage| {
            usage.any(|usage| usage.calls == 0) || (usage.base.ai_cpu_time == 0) != (usage.cand.ai_cpu_time == 0)
        })
    {
        return Reason::AiCpu;
    }
    shares
        .into_iter()
        .max_by(|a, b| (a.1 / change).total_cmp(&(b.1 / change)))
        .map_or(Reason::Speed, |(reason, _)| reason)
}

/// The change in time that the change in calls accounts for, and the rest under `reason`.
fn split(shares: &mut BTreeMap<Reason, f64>, reason: Reason, Pair { base, cand }: Pair<(f64, f64)>) {
    let busier = if cand.0 > base.0 { cand } else { base };
    let from_calls = if busier.0 > 0.0 { (cand.0 - base.0) * busier.1 / busier.0 } else { 0.0 };
    *shares.entry(Reason::Calls).or_default() += from_calls;
    *shares.entry(reason).or_default() += cand.1 - base.1 - from_calls;
}
