//! Why two captures may not be comparable, and what was left out of each.

use std::collections::BTreeMap;

use super::tree::shapes_cell;
use super::verdict::outliers;
use super::{Comparison, Link, Statement};
use crate::analysis::names::short_name;
use crate::analysis::{Measure, Scope, StepList};
use crate::model::{Message, Nanos, Pair, Profiler, Side, Unit, Value, setting};

/// Shapes are a caveat where the calls whose shapes differ launch more than this share of the work.
const RESHAPED_SHARE: f64 = 0.3;
/// A step this far from the median is pointed out.
const OUTLIER_SHARE: f64 = 0.15;

fn sides(key: &'static str, values: Pair<impl Into<Value>>) -> Message {
    Message::new(key).with("base", values.base).with("cand", values.cand)
}

fn of_side(key: &'static str, side: Side) -> Message {
    Message::new(key).with("side", Value::Word(side.key()))
}

pub(super) fn caveats(comparison: &Comparison) -> Vec<Statement> {
    let scopes = &comparison.scopes;
    let lost = scopes.iter().filter(|(_, scope)| scope.kernels_lost()).map(|(side, _)| of_side("kernels-lost", side));
    let of_runs = lost.chain(hardware(scopes)).chain(unmarked(scopes)).chain(settings(scopes));
    of_runs.map(|sentence| Statement { sentence, link: Link::Runs }).chain(shapes(comparison)).collect()
}

/// A side's family of chips, and its model if that is recorded.
fn chip(scope: &Scope) -> (&str, Option<&str>) {
    let family = match scope.profiles[0].capture.profiler {
        Profiler::Ascend => "Ascend",
        Profiler::Kineto if scope.has_tasks() || scope.kernels_lost() => "GPU",
        Profiler::Kineto => "CPU",
    };
    (family, scope.settings().get(setting::CHIP).filter(|chip| !chip.is_empty()))
}

pub(super) fn chips_differ(scopes: &Pair<Scope>) -> bool {
    let Pair { base, cand } = scopes.each(chip);
    base.0 != cand.0 || base.1.zip(cand.1).is_some_and(|(base, cand)| base != cand)
}

fn hardware(scopes: &Pair<Scope>) -> Option<Message> {
    let chips = scopes.each(chip).map(|(family, model)| Value::text(model.unwrap_or(family)));
    let sizes =
        scopes.each(|scope| scope.settings().get(setting::WORLD_SIZE)).both().filter(|sizes| sizes.base != sizes.cand);
    match (chips_differ(scopes), sizes) {
        (true, Some(sizes)) => Some(
            sides("chips-and-size-differ", chips)
                .with("base-size", Value::text(sizes.base))
                .with("cand-size", Value::text(sizes.cand)),
        ),
        (true, None) => Some(sides("chips-differ", chips)),
        (false, sizes) => sizes.map(|sizes| sides("world-size-differs", sizes.map(Value::text))),
    }
}

/// A capture without markers is one step however long it ran.
fn unmarked(scopes: &Pair<Scope>) -> Option<Message> {
    let unmarked = scopes
        .each(|scope| scope.shown_step().step.number == crate::model::UNMARKED_STEP && scope.step_time().is_some());
    if unmarked.base != unmarked.cand {
        return Some(of_side("one-side-unmarked", if unmarked.base { Side::Base } else { Side::Cand }));
    }
    let by_operators = scopes.all(Scope::has_operators);
    let lengths = scopes.each(|scope| {
        if by_operators { scope.shown_step().step.operator_count() } else { scope.shown_step().tasks().count() }
    });
    let unequal =
        lengths.all(|&length| length > 0) && lengths.base.abs_diff(lengths.cand) * 20 > lengths.base.min(lengths.cand);
    (unmarked.base && unequal).then(|| sides("unmarked-lengths-differ", lengths.map(Value::count)))
}

fn settings(scopes: &Pair<Scope>) -> Vec<Message> {
    let differing = scopes.base.settings().values.iter().filter_map(|(key, base)| {
        let cand = scopes.cand.settings().get(key).filter(|cand| cand != base)?;
        Some((key.as_str(), Pair::new(base.as_str(), cand)))
    });
    let mut kinds: BTreeMap<&str, Message> = BTreeMap::new();
    for (key, values) in differing {
        let (kind, name) = match key {
            setting::WITH_STACK | setting::PROFILE_MEMORY | setting::RECORD_SHAPES | setting::PROFILER_LEVEL => {
                ("profiler-differs", key)
            }
            _ if key.starts_with(setting::VERSION) => ("versions-differ", key),
            _ if key.starts_with(setting::PARALLEL) => ("parallelism-differs", key),
            _ => continue,
        };
        let name = name.split_once('.').map_or(name, |(_, name)| name);
        let item = sides("setting-change", values.map(Value::text)).with("name", Value::text(name));
        let list =
            kinds.remove(kind).map_or(item.clone(), |list| Message::new("list").with("first", list).with("next", item));
        kinds.insert(kind, list);
    }
    let kinds = ["parallelism-differs", "versions-differ", "profiler-differs"]
        .into_iter()
        .filter_map(|kind| Some((kind, kinds.remove(kind)?)));
    kinds.map(|(kind, list)| Message::new(kind).with("changes", list)).collect()
}

/// Another batch or sequence length, shown by the heaviest call whose shapes differ.
fn shapes(comparison: &Comparison) -> Option<Statement> {
    let profiles = comparison.scopes.each(|scope| scope.shown_step().profile);
    let (mut all, mut reshaped, mut heaviest) = (0, 0, None);
    for ids in comparison.alignment.pairs() {
        let shapes = Pair::from_fn(|side| profiles[side].capture.operators.shapes[ids[side]]);
        let Some(tensors) =
            shapes.map(|shapes| Some(shapes?.as_str().trim_end_matches(';')).filter(|text| !text.is_empty())).both()
        else {
            continue;
        };
        let weight = match profiles.all(|profile| profile.device.is_some()) {
            true => profiles.base.device_time(ids.base) + profiles.cand.device_time(ids.cand),
            false => profiles.base.tree.self_host[ids.base] + profiles.cand.tree.self_host[ids.cand],
        };
        all += weight;
        if tensors.base != tensors.cand {
            reshaped += weight;
            heaviest = heaviest.max(Some((weight, ids.base, shapes.base, shapes.cand)));
        }
    }
    let (_, id, base, cand) = heaviest.filter(|_| reshaped as f64 > RESHAPED_SHARE * all as f64)?;
    let first_tensor_that_differs = |own: crate::model::Name, other: crate::model::Name| {
        let differing = own
            .split(';')
            .zip(other.split(';'))
            .find(|(own, other)| own != other && !own.is_empty() && !other.is_empty());
        shapes_cell(Some(differing.map_or(own, |(own, _)| own.into())))
    };
    let shapes = Pair::new(first_tensor_that_differs(base?, cand?), first_tensor_that_differs(cand?, base?));
    let sentence =
        sides("shapes-differ", shapes).with("name", Value::text(short_name(&profiles.base.capture.operators.name[id])));
    Some(Statement { sentence, link: Link::Call(comparison.tree.row_of(Side::Base, id)?) })
}

pub(super) fn notices(comparison: &Comparison) -> Vec<Message> {
    let scopes = &comparison.scopes;
    let mut notices: Vec<Message> = comparison
        .unreadable_ranks()
        .map(|cause| Message::new("rank-passed-over").with("cause", cause.clone()))
        .collect();
    if scopes.any(|scope| scope.profiles[0].measure == Measure::Device && scope.shown_step().step.parts.is_some()) {
        notices.push(Message::new("measured-from-device"));
    }
    for (side, scope) in scopes.iter() {
        let read =
            scope.run.notices.iter().chain(scope.profiles.iter().flat_map(|profile| &profile.capture.notices)).cloned();
        let chosen = comparison.request.choices[side].steps.is_some();
        let own = read.chain(left_out(scope, chosen)).chain(outlier_steps(scope));
        notices.extend(own.map(|notice| of_side("side-notice", side).with("notice", notice)));
    }
    notices.extend(
        comparison
            .suggested_marker
            .iter()
            .map(|pattern| Message::new("marker-suggested").with("pattern", Value::text(pattern))),
    );
    notices.extend(comparison.memory.notices.iter().cloned());
    notices
}

fn left_out(scope: &Scope, steps_chosen: bool) -> Vec<Message> {
    let sum = |field: fn(&crate::analysis::LeftOut) -> Nanos| {
        scope.profiles.iter().map(|profile| field(&profile.left_out)).sum::<Nanos>()
    };
    let tasks = |key, count: Nanos, time: Nanos| {
        (count > 0).then(|| {
            Message::new(key).with("tasks", Value::count(count as usize)).with("time", Value::time(time as f64))
        })
    };
    let unrecorded = sum(|left| left.unrecorded_backlog);
    let steps = scope.profiles.iter().flat_map(|profile| &profile.steps);
    let incomplete: StepList = steps.clone().filter(|step| !step.complete).map(|step| step.number).collect();
    let dropped = !steps_chosen && scope.steps.len() < steps.count();
    let devices = scope.profiles[0].capture.devices().len();
    let notices = [
        tasks("backlog-left-out", sum(|left| left.backlog_tasks as Nanos), sum(|left| left.backlog)),
        (unrecorded > 0).then(|| Message::new("unrecorded-backlog").with("time", Value::time(unrecorded as f64))),
        tasks("between-steps-left-out", sum(|left| left.tasks_between_steps as Nanos), sum(|left| left.between_steps)),
        dropped.then(|| Message::new("incomplete-steps-left-out").with("steps", Value::text(incomplete))),
        scope.profiles[0].device.filter(|_| devices > 1).map(|device| {
            Message::new("one-device-of-several")
                .with("device", Value::Id(device.into()))
                .with("devices", Value::count(devices))
        }),
    ];
    notices.into_iter().flatten().collect()
}

fn outlier_steps(scope: &Scope) -> Option<Message> {
    let mut times = scope.per_step(|step| step.duration)?;
    let places = outliers(&times, OUTLIER_SHARE);
    let numbers: StepList = scope
        .each_step()
        .filter(|step| places.binary_search(&step.place).is_ok())
        .map(|step| step.step.number)
        .collect();
    let time = times[*places.first()?];
    let usual = crate::analysis::median(&mut times)?;
    let key = match places[..] {
        [0] if time > usual => "warm-up-step",
        [_] => "outlier-step",
        _ => "outlier-steps",
    };
    Some(
        Message::new(key)
            .with("steps", Value::text(numbers))
            .with("time", Value::Number(time, Unit::Time))
            .with("usual", Value::time(usual)),
    )
}
