//! Findings about time in which the device did not compute.

use super::{Finding, Link, name_in_sentence, sized};
use crate::analysis::Part;
use crate::analysis::leaves::{Activity, Cause};
use crate::compare::Comparison;
use crate::compare::waterfall::Bar;
use crate::model::{Message, Unit, Value};

pub fn find(comparison: &Comparison) -> impl Iterator<Item = Finding> {
    let counts = |bar: &&Bar| bar.time.diff().is_some_and(|change| comparison.summary.confirms(change, bar.verdict));
    let waits = comparison.waterfall.waits.iter().filter(counts);
    waits.filter_map(|bar| idle(comparison, bar)).chain(communication(comparison))
}

pub fn sentence(bar: &Bar, change: f64) -> Message {
    let key = match bar.cause {
        _ if bar.part.is_none() => "host-time-changed",
        Cause::Host(Activity::DataLoader) => "waits-for-loader",
        Cause::Host(Activity::Operator(_)) => "waits-for-operator",
        Cause::Host(Activity::Python) => "waits-for-python",
        Cause::Launching => "waits-for-launches",
        Cause::Host(_) => "waits-for-host",
        Cause::Copy(_) => "waits-for-copy",
        Cause::Queued => "waits-between-tasks",
        _ => "waits-unexplained",
    };
    let name = match bar.cause {
        Cause::Copy(name) | Cause::Host(Activity::Operator(name)) => name_in_sentence(name),
        _ => bar.label.clone(),
    };
    sized(key, change).with("name", name)
}

fn idle(comparison: &Comparison, bar: &Bar) -> Option<Finding> {
    let change = bar.time.diff()?;
    let host_time = if change > 0.0 { "more host time" } else { "less host time" };
    let (cause, next_step) = match bar.cause {
        // A copy that itself changed has its own finding.
        Cause::Copy(name)
            if comparison.kernels.by_name.iter().any(|row| row.key.name == name && row.verdict == bar.verdict) =>
        {
            return None;
        }
        Cause::Copy(_) => (if change > 0.0 { "less overlap" } else { "more overlap" }, "next-copies"),
        Cause::Queued => ("gaps between tasks", "next-launches"),
        Cause::Launching => (host_time, "next-launches"),
        Cause::Host(Activity::DataLoader) => ("data loader", "next-loader"),
        Cause::Host(Activity::Optimizer) => (host_time, "next-optimizer"),
        Cause::Host(Activity::Synchronisation) => (host_time, "next-synchronisation"),
        Cause::Host(Activity::GarbageCollection) => (host_time, "next-collection"),
        Cause::Host(Activity::Operator(_)) => (host_time, "next-operator"),
        Cause::Host(Activity::Python) => (host_time, "next-python"),
        _ => ("idle device", "next-timeline"),
    };
    let loader =
        comparison.operators.iter().filter_map(|row| row.name).find(|name| name.starts_with("enumerate(DataLoader)"));
    Some(Finding {
        cause,
        subject: bar.label.clone(),
        figure: bar.time,
        unit: Unit::Time,
        effect: Some(change),
        sentence: sentence(bar, change),
        next_step: Message::new(if change > 0.0 || bar.cause == Cause::Host(Activity::DataLoader) {
            next_step
        } else {
            "next-keep"
        }),
        link: loader.filter(|_| bar.cause == Cause::Host(Activity::DataLoader)).map_or(bar.link, Link::Operator),
    })
}

fn communication(comparison: &Comparison) -> Option<Finding> {
    let exposed = comparison.summary.part(Part::ExposedComm);
    let change = exposed.values.diff().filter(|&change| comparison.summary.confirms(change, exposed.verdict))?;
    let hidden = comparison.summary.overlapped_comm().values.diff().unwrap_or(0.0);
    let (cause, key, next_step) = match (-hidden / change > 0.5, change > 0.0) {
        (true, true) => ("less overlap", "overlap-changed", "next-overlap"),
        (true, false) => ("more overlap", "overlap-changed", "next-keep"),
        (false, true) => ("waiting for communication", "comm-wait-changed", "next-communication"),
        (false, false) => ("less waiting for communication", "comm-wait-changed", "next-keep"),
    };
    let kinds = comparison.waterfall.leaves.iter().filter(|leaf| matches!(leaf.cause, Cause::Collective(_)));
    let kind = kinds.into_iter().find(|leaf| leaf.time.diff().is_some_and(|diff| diff / change > 0.5));
    let subject = kind.map_or(Value::Word("communication"), |leaf| leaf.label.clone());
    Some(Finding {
        cause,
        sentence: sized(if kind.is_none() && key == "comm-wait-changed" { "comm-changed" } else { key }, change)
            .with("name", subject.clone())
            .with("hidden", Value::time(hidden.abs())),
        subject,
        figure: exposed.values,
        unit: Unit::Time,
        effect: Some(change),
        next_step: Message::new(next_step),
        link: Link::Communication,
    })
}
