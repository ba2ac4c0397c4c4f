//! Operators by name, and the columns that every grouping of them shares.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Verdict;
use super::align::Alignment;
use super::rewrites::Rewrites;
use super::table::{Definition, Rows};
use super::verdict::{CallPairs, Judge, Spread, Variability};
use crate::analysis::memory::{MemoryView, Space};
use crate::analysis::operators::{Meter, Renames, Usage};
use crate::analysis::{Scope, Series};
use crate::model::{Figure, Name, NameMap, Pair, Side, Unit, Value};

pub const NO_OPERATOR: &str = "(no operator)";

/// What each side recorded.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Recorded {
    pub host: Pair<bool>,
    pub device: Pair<bool>,
    pub memory: Pair<bool>,
    pub launches: Pair<bool>,
}

impl Recorded {
    pub fn new(scopes: &Pair<Scope>) -> Self {
        Self {
            host: scopes.each(Scope::has_operators),
            device: scopes.each(Scope::has_tasks),
            launches: scopes.each(Scope::has_launches),
            memory: scopes.each(|scope| MemoryView::new(scope, Space::Device).is_some_and(MemoryView::has_blocks)),
        }
    }

    /// Without operators nothing is known about any of them, and without launches nothing about their tasks.
    pub fn of_operators(self) -> Self {
        let with_host = |known: Pair<bool>| Pair::from_fn(|side| known[side] && self.host[side]);
        Self { device: with_host(self.launches), memory: with_host(self.memory), ..self }
    }
}

/// The cost of a group of calls on both sides, as means per step.
#[derive(Clone, Debug)]
pub struct Cost {
    series: Pair<Series<Usage>>,
    totals: Pair<Usage>,
    spread: Pair<Spread>,
    steps: Pair<u32>,
    recorded: Recorded,
    /// On device time, or on host time for calls that launch nothing.
    pub verdict: Option<Verdict>,
    /// On host time, less the time spent waiting for a busy device.
    pub host_verdict: Option<Verdict>,
}

impl Cost {
    pub(super) fn new(series: Pair<Series<Usage>>, scopes: &Pair<Scope>, recorded: Recorded) -> Self {
        let steps = scopes.each(|scope| scope.steps.len() as u32);
        Self {
            totals: series.each(Series::total),
            series,
            spread: Pair::default(),
            steps,
            recorded,
            verdict: None,
            host_verdict: None,
        }
    }

    fn mean(&self, known: Pair<bool>, field: fn(&Usage) -> i64) -> Figure {
        Pair::from_fn(|side| known[side].then(|| field(&self.totals[side]) as f64 / f64::from(self.steps[side])))
    }

    pub fn calls(&self) -> Figure {
        self.mean(self.recorded.host, |usage| usage.calls)
    }

    pub fn host(&self) -> Figure {
        self.mean(self.recorded.host, |usage| usage.host)
    }

    pub fn device(&self) -> Figure {
        self.mean(self.recorded.device, |usage| usage.device)
    }

    pub fn self_device(&self) -> Figure {
        self.mean(self.recorded.device, |usage| usage.self_device)
    }

    fn unblocked(&self) -> Figure {
        self.mean(self.recorded.host, |usage| usage.host - usage.blocked)
    }

    fn per_step(&self, side: Side, field: fn(&Usage) -> i64) -> Vec<f64> {
        self.series[side].per_step(self.steps[side] as usize, field)
    }

    /// The larger of the differences in device time and in the host's own time, for ranking.
    pub fn magnitude(&self) -> f64 {
        self.device().magnitude().max(self.unblocked().magnitude())
    }

    /// Gives every row its verdicts. `calls` has a row's matched calls, on the host and on the device.
    pub(super) fn judge_all<R: Send + AsMut<Cost> + AsRef<Cost>>(
        rows: &mut [R],
        scopes: &Pair<Scope>,
        calls: impl Fn(&R) -> [CallPairs; 2] + Sync,
    ) {
        let judge = Judge::new(scopes, rows.iter().flat_map(|row| [row.as_ref().device(), row.as_ref().unblocked()]));
        rows.par_iter_mut().for_each(|row| {
            let ([on_host, on_device], cost) = (calls(row), row.as_mut());
            let steps = |field| Pair::from_fn(|side| cost.per_step(side, field));
            let host = judge
                .verdict(cost.unblocked(), Variability::HOST, || (steps(|usage| usage.host - usage.blocked), on_host));
            let Pair { base, cand } = cost.totals;
            let usual = Variability::of_tasks(base.device + cand.device, base.comm + cand.comm, base.copy + cand.copy)
                .with_calls(cost.calls().largest());
            let device = judge.verdict(cost.device(), usual, || (steps(|usage| usage.device), on_device));
            cost.host_verdict = host;
            cost.verdict = if cost.device().largest() > 0.0 { device } else { host };
        });
    }

    /// `comparable` is false for a row whose two sides hold different things.
    pub(super) fn columns<R: AsRef<Cost> + Send + Sync + 'static>(
        table: Definition<R>,
        comparable: fn(&R) -> bool,
    ) -> Definition<R> {
        type Known = fn(&Recorded) -> Pair<bool>;
        type Field = fn(&Usage) -> i64;
        let (host, device, memory): (Known, Known, Known) =
            (|known| known.host, |known| known.device, |known| known.memory);
        let figures: [(&str, Unit, Known, Field); 8] = [
            ("calls", Unit::Count, host, |usage| usage.calls),
            ("host_us", Unit::Time, host, |usage| usage.host),
            ("self_host_us", Unit::Time, host, |usage| usage.self_host),
            ("device_us", Unit::Time, device, |usage| usage.device),
            ("self_device_us", Unit::Time, device, |usage| usage.self_device),
            ("allocated_bytes", Unit::Bytes, memory, |usage| usage.self_allocated),
            ("total_allocated_bytes", Unit::Bytes, memory, |usage| usage.allocated),
            (
                "blocked_us",
                Unit::Time,
                |known| Pair::from_fn(|side| known.host[side] && known.device[side]),
                |usage| usage.blocked,
            ),
        ];
        let figure =
            |known: Known, field: Field| move |row: &R| row.as_ref().mean(known(&row.as_ref().recorded), field);
        let table = figures
            .iter()
            .fold(table, |table, &(measure, unit, known, field)| table.figure(measure, unit, figure(known, field)));
        // Device time comes first, so that `ratio` is its ratio.
        let table = [3, 4, 1, 2, 0, 5, 6].map(|place| figures[place]).into_iter().fold(
            table,
            |table, (measure, unit, known, field)| {
                table.difference(measure, unit, move |row| {
                    if comparable(row) { figure(known, field)(row) } else { Figure::default() }
                })
            },
        );
        table
            .column("verdict", |row| row.as_ref().verdict)
            .column("host_verdict", |row| row.as_ref().host_verdict)
            .paired("spread_us", |row, side| {
                let cost = row.as_ref();
                match cost.device().largest() > 0.0 {
                    true => cost.spread[side].cell(cost.device()[side], || cost.per_step(side, |usage| usage.device)),
                    false => cost.spread[side].cell(cost.host()[side], || cost.per_step(side, |usage| usage.host)),
                }
            })
    }
}

/// Lets a row type with a `cost` field use [`Cost`]'s columns and verdicts.
macro_rules! has_cost {
    ($row:ty) => {
        impl AsRef<Cost> for $row {
            fn as_ref(&self) -> &Cost {
                &self.cost
            }
        }

        impl AsMut<Cost> for $row {
            fn as_mut(&mut self) -> &mut Cost {
                &mut self.cost
            }
        }
    };
}
pub(super) use has_cost;

#[derive(Clone, Debug)]
pub struct OperatorRow {
    /// `None` for what no operator owns.
    pub name: Option<Name>,
    pub cost: Cost,
}
has_cost!(OperatorRow);

/// The cell for an operator's name.
pub fn name_cell(name: Option<Name>) -> Value {
    name.map_or(Value::Word(NO_OPERATOR), Value::from)
}

/// Pairs up two sides' entries by key. A side without one gets the default.
pub(super) fn joined<K: Eq + std::hash::Hash, V: Default>(
    sides: Pair<impl IntoIterator<Item = (K, V)>>,
) -> FxHashMap<K, Pair<V>> {
    let mut joined: FxHashMap<K, Pair<V>> =
        sides.base.into_iter().map(|(key, base)| (key, Pair::new(base, V::default()))).collect();
    sides.cand.into_iter().for_each(|(key, cand)| joined.entry(key).or_default().cand = cand);
    joined
}

pub(super) fn table(
    scopes: &Pair<Scope>,
    usage: Pair<FxHashMap<Option<Name>, Series<Usage>>>,
    renames: &Renames,
    aligned: Option<(&Alignment, &Rewrites, &Pair<Meter>)>,
) -> Rows<OperatorRow> {
    let recorded = Recorded::new(scopes);
    // Tasks without an owner are known even where operators are not, and have no host time.
    let unowned = Recorded { host: Pair::new(false, false), ..recorded };
    let row = |(name, series): (Option<Name>, _)| OperatorRow {
        name,
        cost: Cost::new(series, scopes, if name.is_some() { recorded.of_operators() } else { unowned }),
    };
    let mut rows: Vec<OperatorRow> = joined(usage).into_iter().map(row).collect();
    let calls = aligned.filter(|_| scopes.all(|scope| scope.steps.len() == 1));
    let calls = calls.map_or_default(|(alignment, _, meters)| matched_calls(scopes, alignment, meters, renames));
    Cost::judge_all(&mut rows, scopes, |row| row.name.and_then(|name| calls.get(&name).copied()).unwrap_or_default());
    let rewritten = aligned.map_or_default(|(alignment, rewrites, _)| rewrites.moved_work(scopes, alignment, renames));
    // Where one side cannot tell its owners, all its work is unowned, which is no change.
    let owners = recorded.of_operators().device;
    let comparable: fn(&OperatorRow) -> bool =
        if owners.base == owners.cand { |_| true } else { |row| row.name.is_some() };
    for row in &mut rows {
        let (cost, moved) = (&mut row.cost, row.name.and_then(|name| rewritten.get(&name)));
        let change = if cost.device().largest() > 0.0 { cost.device().diff() } else { cost.host().diff() };
        if let (Some(change), Some(moved), Some(Verdict::Slower | Verdict::Faster | Verdict::Undetermined)) =
            (change, moved, cost.verdict)
            && (moved.cand - moved.base) / change >= 0.5
        {
            cost.verdict = Some(Verdict::Moved);
        }
        row.cost.verdict = row.cost.verdict.filter(|_| comparable(row));
    }
    rows.par_sort_by_cached_key(|row| (std::cmp::Reverse(row.cost.magnitude() as i64), row.name));
    let table = Rows::define("operators", rows).column("name", |row| name_cell(row.name));
    Cost::columns(table, comparable).finish()
}

fn matched_calls(
    scopes: &Pair<Scope>,
    alignment: &Alignment,
    meters: &Pair<Meter>,
    renames: &Renames,
) -> NameMap<[CallPairs; 2]> {
    let steps = scopes.each(Scope::shown_step);
    let mut calls: NameMap<[CallPairs; 2]> = NameMap::default();
    for ids in alignment.pairs() {
        let Pair { base, cand } = Pair::from_fn(|side| meters[side].usage(steps[side], ids[side]));
        let [host, device] =
            calls.entry(renames.apply(steps.base.profile.capture.operators.name[ids.base])).or_default();
        host.add(base.host - base.blocked, cand.host - cand.blocked);
        device.add(base.device, cand.device);
    }
    calls
}
