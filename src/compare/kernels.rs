//! Device tasks by name, by shape and by category.

use std::cmp::Reverse;
use std::hash::Hash;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Verdict;
use super::identity::Identities;
use super::operators::{joined, name_cell};
use super::table::{Definition, Rows};
use super::tree::shapes_cell;
use super::verdict::{CallPairs, Judge, Spread, Variability};
use crate::analysis::kernels::{KernelCalls, KernelKey, KernelUsage, by_key};
use crate::analysis::{Scope, Series};
use crate::model::{Figure, Name, Nanos, Pair, Side, TaskKind, Unit, Value};

/// The tasks of one sort on both sides.
pub(super) struct Sort {
    pub key: KernelKey,
    pub calls: Pair<KernelCalls>,
    pub totals: Pair<KernelUsage>,
}

/// A group of tasks. Figures are means per step.
#[derive(Clone, Debug)]
pub struct KernelRow {
    /// Of the group's heaviest sort. The fields that the table groups by hold for all of it.
    pub key: KernelKey,
    pub calls: Figure,
    pub time: Figure,
    pub verdict: Option<Verdict>,
    series: Pair<Series<KernelUsage>>,
    totals: Pair<KernelUsage>,
    spread: Pair<Spread>,
    shortest: Pair<Option<Nanos>>,
    longest: Pair<Option<Nanos>>,
    /// Places in [`Kernels::sorts`].
    pub(super) sorts: smallvec::SmallVec<u32, 2>,
}

impl KernelRow {
    /// TFLOP/s, or GB/s for copies, where the work of nearly all the time is known.
    pub fn rate(&self) -> Figure {
        let per_unit = if self.key.kind == TaskKind::Copy { 1.0 } else { 1e-3 };
        self.totals.map(|usage| {
            (usage.work_time > 0 && usage.work_time * 10 >= usage.time * 9)
                .then(|| per_unit * usage.work as f64 / usage.work_time as f64)
        })
    }
}

/// How the sorts of both sides are summed.
#[derive(Clone, Copy)]
struct Basis {
    known: Pair<bool>,
    judge: Judge,
}

pub struct Kernels {
    pub by_name: Rows<KernelRow>,
    pub by_shape: Rows<KernelRow>,
    pub by_category: Rows<KernelRow>,
    /// Categories split into forward and backward, and by Ascend's kind of core.
    pub by_pass: Rows<KernelRow>,
    pub(super) total: Total,
    pub(super) sorts: Vec<Sort>,
    basis: Basis,
}

pub(super) struct Total {
    pub calls: Figure,
    pub time: Figure,
}

impl Kernels {
    pub(super) fn new(scopes: &Pair<Scope>, identities: &Identities) -> Self {
        let sides = Pair::in_parallel(|side| by_key(&scopes[side], &identities.kernels, &identities.operators));
        let sort = |(key, calls): (_, Pair<KernelCalls>)| Sort {
            key,
            totals: calls.each(|calls| calls.series.total()),
            calls,
        };
        let mut sorts: Vec<Sort> = joined(sides).into_iter().map(sort).collect();
        sorts.par_sort_by_cached_key(|sort| (Reverse(sort.totals.base.time + sort.totals.cand.time), sort.key));
        let basis = Basis { known: scopes.each(Scope::has_tasks), judge: Judge::new(scopes, std::iter::empty()) };
        // Splitting by what only one side recorded would show every kernel as removed and added.
        let both_have = |is_recorded: fn(&KernelKey) -> bool| {
            Side::BOTH.iter().all(|&side| {
                !basis.known[side] || sorts.iter().any(|sort| sort.totals[side].calls > 0 && is_recorded(&sort.key))
            })
        };
        let shaped = both_have(|key| key.shapes.is_some());
        let (owned, cored) = (both_have(|key| key.backward.is_some()), both_have(|key| key.core.is_some()));
        let pass = move |key: &KernelKey| key.backward.filter(|_| owned);
        let core = move |key: &KernelKey| key.core.filter(|_| cored);
        let all = || 0..sorts.len() as u32;
        let ((by_name, by_shape), (by_category, by_pass)) = rayon::join(
            || {
                rayon::join(
                    || basis.group(&sorts, all(), |key| key.name),
                    || basis.group(&sorts, all(), |key| (key.name, key.shapes.filter(|_| shaped))),
                )
            },
            || {
                (
                    basis.group(&sorts, all(), |key| key.category),
                    basis.group(&sorts, all(), |key| (key.category, pass(key), core(key))),
                )
            },
        );
        let total = |field: fn(&KernelUsage) -> i64| {
            basis.mean(|side| sorts.iter().map(|sort| field(&sort.totals[side])).sum())
        };
        let named = |table, rows| Rows::define(table, rows).column("name", |row: &KernelRow| row.key.name);
        let by_shape = named("kernel_shapes", by_shape)
            .column("shapes", move |row| shapes_cell(row.key.shapes.filter(|_| shaped)));
        let categorised = |table, rows| {
            Rows::define(table, rows).column("category", |row: &KernelRow| Value::Word(row.key.category.key()))
        };
        let by_pass = categorised("category_passes", by_pass)
            .column("pass", move |row| {
                pass(&row.key).map(|backward| Value::Word(if backward { "backward" } else { "forward" }))
            })
            .column("core", move |row| core(&row.key));
        Self {
            by_name: basis.columns(described(named("kernels", by_name))).column("core", |row| row.key.core).finish(),
            by_shape: basis.columns(described(by_shape)).column("core", |row| row.key.core).finish(),
            by_category: basis.columns(categorised("categories", by_category)).finish(),
            by_pass: basis.columns(by_pass).finish(),
            total: Total { calls: total(|usage| usage.calls), time: total(|usage| usage.time) },
            sorts,
            basis,
        }
    }

    /// Whether most compute runs in kernels that both sides have. Across vendors it does not, and categories say more.
    pub fn names_agree(&self) -> bool {
        let compute = self.by_name.iter().filter(|row| row.key.kind == TaskKind::Compute);
        let signed = |row: &KernelRow| if row.calls.any(|&calls| calls == Some(0.0)) { -1.0 } else { 1.0 };
        compute.map(|row| signed(row) * row.time.largest()).sum::<f64>() >= 0.0
    }

    /// A row's tasks by the operator that launched them, which is each row's `key.owner`.
    pub fn launchers(&self, row: &KernelRow) -> Rows<KernelRow> {
        let rows = self.basis.group(&self.sorts, row.sorts.iter().copied(), |key| key.owner);
        self.basis.columns(Rows::define("launchers", rows).column("name", |row| name_cell(row.key.owner))).finish()
    }

    /// The tasks that an operator launches itself, by name.
    pub fn launched_by(&self, operator: Option<Name>) -> Rows<KernelRow> {
        let own = (0..self.sorts.len() as u32).filter(|&place| self.sorts[place as usize].key.owner == operator);
        let rows = self.basis.group(&self.sorts, own, |key| key.name);
        self.basis.columns(described(Rows::define("kernels", rows).column("name", |row| row.key.name))).finish()
    }
}

fn described(table: Definition<KernelRow>) -> Definition<KernelRow> {
    table
        .column("kind", |row| Value::Word(row.key.kind.key()))
        .column("category", |row| Value::Word(row.key.category.key()))
}

impl Basis {
    fn mean(&self, total: impl Fn(Side) -> i64) -> Figure {
        Pair::from_fn(|side| self.known[side].then(|| total(side) as f64 / self.judge.steps[side] as f64))
    }

    /// Largest difference first.
    fn group<K: Hash + Eq>(
        &self,
        sorts: &[Sort],
        places: impl Iterator<Item = u32>,
        by: impl Fn(&KernelKey) -> K,
    ) -> Vec<KernelRow> {
        let mut groups: Vec<smallvec::SmallVec<u32, 2>> = Vec::new();
        let mut found: FxHashMap<K, usize> = FxHashMap::default();
        for place in places {
            let group = *found.entry(by(&sorts[place as usize].key)).or_insert(groups.len());
            groups.resize_with(groups.len().max(group + 1), Default::default);
            groups[group].push(place);
        }
        let mut rows: Vec<KernelRow> = groups.into_par_iter().map(|places| self.row(sorts, places)).collect();
        let judge = self.judge.for_rows(rows.iter().map(|row| row.time));
        rows.par_iter_mut().for_each(|row| row.verdict = verdict(&judge, row, sorts));
        rows.par_sort_by_cached_key(|row| Reverse(row.time.magnitude() as i64));
        rows
    }

    fn row(&self, sorts: &[Sort], places: smallvec::SmallVec<u32, 2>) -> KernelRow {
        let members = || places.iter().map(|&place| &sorts[place as usize]);
        let mut series: Pair<Series<KernelUsage>> = Pair::default();
        members().for_each(|sort| Side::BOTH.into_iter().for_each(|side| series[side].merge(&sort.calls[side].series)));
        let totals = series.each(Series::total);
        let durations = |side: Side| members().flat_map(move |sort| sort.calls[side].durations.iter().copied());
        KernelRow {
            key: sorts[places[0] as usize].key,
            calls: self.mean(|side| totals[side].calls),
            time: self.mean(|side| totals[side].time),
            verdict: None,
            spread: Pair::default(),
            shortest: Pair::from_fn(|side| durations(side).min()),
            longest: Pair::from_fn(|side| durations(side).max()),
            series,
            totals,
            sorts: places,
        }
    }

    fn columns(&self, table: Definition<KernelRow>) -> Definition<KernelRow> {
        let steps = self.judge.steps;
        let time = |nanos: Option<Nanos>| nanos.map(|nanos| Value::time(nanos as f64));
        let rate = |of_copies: bool| {
            move |row: &KernelRow, side: Side| {
                row.rate()[side]
                    .filter(|_| of_copies == (row.key.kind == TaskKind::Copy))
                    .map(|rate| Value::Number(rate, Unit::Plain))
            }
        };
        table
            .figure("calls", Unit::Count, |row| row.calls)
            .compared("us", Unit::Time, |row| row.time)
            .column("verdict", |row| row.verdict)
            .paired("spread_us", move |row, side| {
                row.spread[side].cell(row.time[side], || row.series[side].per_step(steps[side], |usage| usage.time))
            })
            .paired("mean_us", |row, side| {
                let KernelUsage { calls, time, .. } = row.totals[side];
                (calls > 0).then(|| Value::time(time as f64 / calls as f64))
            })
            .paired("min_us", move |row, side| time(row.shortest[side]))
            .paired("max_us", move |row, side| time(row.longest[side]))
            .paired("tflops", rate(false))
            .paired("gb_per_s", rate(true))
    }
}

fn verdict(judge: &Judge, row: &KernelRow, sorts: &[Sort]) -> Option<Verdict> {
    judge.verdict(row.time, Variability::of_kind(row.key.kind).with_calls(row.calls.largest()), || {
        let mut pairs = CallPairs::default();
        // With equal counts, the calls of one operator and shape pair up in order.
        for calls in row.sorts.iter().map(|&place| sorts[place as usize].calls.each(|calls| &calls.durations)) {
            if calls.base.len() == calls.cand.len() {
                calls.base.iter().zip(calls.cand).for_each(|(&base, &cand)| pairs.add(base, cand));
            }
        }
        (Pair::from_fn(|side| row.series[side].per_step(judge.steps[side], |usage| usage.time)), pairs)
    })
}
