//! The answer in a few sentences.

use super::findings::{sized, wait_sentence};
use super::{Comparison, Link, Verdict};
use crate::analysis::leaves::Cause;
use crate::analysis::{Measure, Part, Scope, median};
use crate::model::{Message, Side, Unit, Value};

/// A sentence, and where its figure is.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub sentence: Message,
    pub link: Link,
}

/// The host sets the pace where the device waits for it for more than this share of the step.
const HOST_BOUND: f64 = 0.25;
/// How many categories the sentence on compute names.
const CATEGORIES_NAMED: usize = 2;

pub(super) fn headline(comparison: &Comparison) -> Vec<Statement> {
    let step = comparison.summary.step();
    let (Some(change), Some(verdict)) = (step.compared().diff(), step.verdict) else {
        return vec![Statement { sentence: Message::new("step-unknown"), link: Link::Runs }];
    };
    let key = match verdict {
        _ if change == 0.0 => "step-same",
        Verdict::Slower | Verdict::Faster => "step-changed",
        Verdict::Noise => "step-noise",
        _ => "step-undetermined",
    };
    let share = step.values.ratio().map(|ratio| Value::Change(ratio - 1.0, Unit::Share));
    let first = Statement { sentence: sized(key, change).with("share", share), link: Link::Waterfall(None) };
    let mut rest: Vec<(f64, Statement)> = waiting(comparison).collect();
    let idle = idle(comparison).filter(|_| rest.is_empty());
    rest.extend([compute(comparison), communication(comparison), idle].into_iter().flatten());
    rest.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
    let rest = rest.into_iter().map(|(_, statement)| statement).filter(|_| change != 0.0);
    [first].into_iter().chain(rest).chain(typical(comparison, change)).collect()
}

/// The change in the median step, where a few unusual steps pull the mean far from it.
fn typical(comparison: &Comparison, mean_change: f64) -> Option<Statement> {
    let medians = comparison.scopes.each(|scope| median(&mut scope.per_step(|step| step.duration)?));
    let change = medians.diff()?;
    let is_apart = (change - mean_change).abs() > (0.25 * mean_change.abs()).max(0.05 * medians.largest());
    is_apart.then(|| Statement { sentence: sized("typical-step", change), link: Link::Timeline })
}

fn compute(comparison: &Comparison) -> Option<(f64, Statement)> {
    let metric = comparison.summary.part(Part::Compute);
    let (change, verdict) = (metric.values.diff()?, metric.verdict?);
    let categories =
        comparison.waterfall.bars.iter().filter(|bar| bar.depth == 1 && matches!(bar.cause, Cause::Kernel(..)));
    let mut changed: Vec<(Value, f64)> = categories
        .filter(|bar| bar.verdict.is_some_and(Verdict::is_change))
        .filter_map(|bar| Some((bar.label.clone(), bar.time.diff()?)))
        .collect();
    // Losses are named before gains, which would otherwise hide them in a run that is faster overall.
    changed.sort_by_key(|(_, diff)| *diff < 0.0);
    changed.truncate(CATEGORIES_NAMED);
    let sentence = match verdict {
        _ if !changed.is_empty() => {
            let rest = change - changed.iter().map(|(_, diff)| diff).sum::<f64>();
            let item = |(name, diff)| {
                Message::new("named-change").with("name", name).with("change", Value::Change(diff, Unit::Time))
            };
            let items = changed.into_iter().chain([(Value::Word("all other kernels"), rest)]).map(item);
            sized("compute-changed-in", change).with(
                "categories",
                items.reduce(|list, next| Message::new("list").with("first", list).with("next", next)),
            )
        }
        Verdict::Noise => Message::new("compute-unchanged"),
        Verdict::Undetermined => sized("compute-undetermined", change),
        _ => sized("compute-changed", change),
    };
    Some((change, Statement { sentence, link: Link::Waterfall(Some(Part::Compute)) }))
}

fn communication(comparison: &Comparison) -> Option<(f64, Statement)> {
    let metric = comparison.summary.part(Part::ExposedComm);
    let change = metric.values.diff().filter(|&change| is_worth_saying(comparison, change, metric.verdict))?;
    Some((change, Statement { sentence: sized("comm-changed", change), link: Link::Communication }))
}

/// The largest cause of waiting, and a second that is at least half as large.
fn waiting(comparison: &Comparison) -> impl Iterator<Item = (f64, Statement)> {
    let waits = &comparison.waterfall.waits;
    let large = waits.iter().take(2).filter(|bar| bar.time.magnitude() * 2.0 >= waits[0].time.magnitude());
    large.filter_map(|bar| {
        let change = bar.time.diff().filter(|&change| is_worth_saying(comparison, change, bar.verdict))?;
        Some((change, Statement { sentence: wait_sentence(bar, change), link: bar.link }))
    })
}

/// All idle time together, for a change that no single cause stands out in.
fn idle(comparison: &Comparison) -> Option<(f64, Statement)> {
    let parts = [Part::Free, Part::HostOnly].map(|part| comparison.summary.part(part));
    let change: f64 = parts.iter().filter_map(|metric| metric.values.diff()).sum();
    let is_shown = parts.iter().any(|metric| {
        metric.verdict.is_some_and(Verdict::is_change) && metric.values.diff().is_some_and(|own| own / change > 0.0)
    });
    is_shown.then(|| {
        (change, Statement { sentence: sized("idle-changed", change), link: Link::Waterfall(Some(Part::Free)) })
    })
}

fn is_worth_saying(comparison: &Comparison, change: f64, verdict: Option<Verdict>) -> bool {
    let summary = &comparison.summary;
    verdict.is_some_and(Verdict::is_change)
        || summary.step().verdict != Some(Verdict::Noise) && summary.is_explained_by(change, verdict)
}

pub(super) fn pace(comparison: &Comparison) -> Vec<Statement> {
    let of_side = |side: Side| {
        let scope = &comparison.scopes[side];
        if !(scope.has_tasks()
            && comparison.scopes.all(Scope::explains_waits)
            && scope.profiles[0].measure == Measure::Timeline)
        {
            return None;
        }
        let for_host =
            comparison.waterfall.leaves.iter().filter(|leaf| matches!(leaf.cause, Cause::Host(_) | Cause::Launching));
        let share =
            for_host.filter_map(|leaf| leaf.time[side]).sum::<f64>() / scope.step_time().filter(|&time| time > 0.0)?;
        let part = |part| comparison.summary.part(part).values[side];
        let sentence = Message::new(match share > HOST_BOUND {
            true => "pace-host",
            false if part(Part::ExposedComm) > part(Part::Compute) => "pace-communication",
            false => "pace-device",
        });
        let sentence = sentence.with("side", Value::Word(side.key())).with("share", Value::Number(share, Unit::Share));
        Some(Statement { sentence, link: Link::Waterfall(Some(Part::Free)) })
    };
    Side::BOTH.into_iter().filter_map(of_side).collect()
}
