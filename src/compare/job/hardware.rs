//! The hardware tables and counters of the two ranks in scope.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::findings::{LOWER_CLOCK, MORE_FAULTS};
use crate::analysis::Scope;
use crate::analysis::job::HardwareFiles;
use crate::analysis::job::hardware::{self, SeriesKey, Statistics};
use crate::compare::table::{Role, Rows, Table};
use crate::model::{Figure, HardwareTable, Name, Pair, Side, Unit, Value};

pub struct Hardware {
    /// Source by source.
    pub series: Rows<SeriesRow>,
    pub sources: Vec<Source>,
    files: Pair<Vec<Arc<HardwareTable>>>,
}

/// One part of the machine.
pub struct Source {
    pub name: Name,
    pub series: Rows<SeriesRow>,
    /// Each side's file as it was written: the same columns, in the same order.
    pub files: Pair<Option<Arc<Table>>>,
    pub has_items: bool,
    pub has_curves: bool,
    /// The series that shows a lower clock, or new errors or drops.
    pub worsened: Option<usize>,
    /// That series, or else the one that changed most.
    pub most_telling: usize,
}

impl Source {
    fn new(name: Name, all: &[SeriesRow], files: &Pair<Vec<Arc<HardwareTable>>>) -> Self {
        let rows: Vec<SeriesRow> = all.iter().filter(|row| row.key.source == name).cloned().collect();
        let worsened = rows.iter().position(SeriesRow::has_worsened);
        let change = |row: &SeriesRow| (row.has_curve(), (1e6 * row.mean().magnitude() / row.mean().largest()) as i64);
        Self {
            name,
            files: files.each(|files| files.iter().find(|file| file.source == name).map(as_written)),
            has_items: rows.iter().any(|row| row.key.item.is_some()),
            has_curves: rows.iter().any(SeriesRow::has_curve),
            worsened,
            most_telling: worsened.or((0..rows.len()).rev().max_by_key(|&place| change(&rows[place]))).unwrap_or(0),
            series: table(rows),
        }
    }
}

#[derive(Clone)]
pub struct SeriesRow {
    pub key: SeriesKey,
    pub figures: Pair<Option<Statistics>>,
}

impl SeriesRow {
    fn figure(&self, figure: fn(Statistics) -> Option<f64>) -> Figure {
        self.figures.map(|figures| figure(figures?))
    }

    pub fn mean(&self) -> Figure {
        self.figure(|figures| Some(figures.mean))
    }

    fn has_worsened(&self) -> bool {
        let Figure { base, cand } = self.mean();
        let has_more_faults = cand.is_some_and(|cand| cand > MORE_FAULTS * base.unwrap_or(0.0));
        (self.key.counts_faults() && has_more_faults)
            || (self.key.is_clock() && self.mean().ratio().is_some_and(|ratio| ratio < LOWER_CLOCK))
    }

    fn has_curve(&self) -> bool {
        self.figures.any(|figures| figures.is_some_and(|figures| figures.first.is_some() && figures.samples > 1))
    }
}

impl Hardware {
    pub(super) fn new(scopes: &Pair<Scope>, files: &Pair<HardwareFiles>) -> Self {
        let files: Pair<Vec<_>> = files.each(|files| files.iter().flatten().cloned().collect());
        let found = Pair::in_parallel(|side| {
            let tables = files[side].iter().flat_map(|table| hardware::of_table(table));
            tables.chain(hardware::of_counters(&scopes[side])).collect::<Vec<_>>()
        });
        let (mut rows, mut places, mut sources) = (Vec::new(), FxHashMap::default(), FxHashMap::default());
        for (side, series) in found.iter() {
            for &(key, figures) in series {
                let (place, source) = (*places.entry(key).or_insert(rows.len()), sources.len());
                sources.entry(key.source).or_insert(source);
                if place == rows.len() {
                    rows.push(SeriesRow { key, figures: Pair::default() });
                }
                rows[place].figures[side] = Some(figures);
            }
        }
        rows.sort_by_key(|row| sources[&row.key.source]);
        let mut names: Vec<Name> = rows.iter().map(|row| row.key.source).collect();
        names.dedup();
        for file in files.base.iter().chain(&files.cand) {
            names.extend((!names.contains(&file.source)).then_some(file.source));
        }
        let sources = names.into_iter().map(|name| Source::new(name, &rows, &files)).collect();
        Self { series: table(rows), sources, files }
    }

    /// A series as at most about `points` points: nanoseconds since its first sample, and the value.
    pub fn curve(&self, scope: &Scope, side: Side, key: SeriesKey, points: usize) -> Vec<[f64; 2]> {
        let counter = hardware::counters(scope.shown_step().profile).find(|(known, _)| *known == key);
        let mut samples = counter.map_or_default(|(_, counter)| counter.samples.clone());
        samples.extend(self.files[side].iter().flat_map(|table| hardware::table_samples(table, key)));
        samples.sort_by_key(|&(time, _)| time);
        let point = |&(time, value): &(i64, f64)| [(time - samples[0].0) as f64, value];
        // Each stretch keeps its extremes, so that no spike is lost.
        let extremes = |stretch: &[(i64, f64)]| {
            let by_value = |a: &&(i64, f64), b: &&(i64, f64)| a.1.total_cmp(&b.1);
            let ends = [stretch.iter().min_by(by_value), stretch.iter().max_by(by_value)];
            let mut ends: Vec<[f64; 2]> = ends.into_iter().flatten().map(point).collect();
            ends.sort_by(|a, b| a[0].total_cmp(&b[0]));
            ends.dedup();
            ends
        };
        samples.chunks((2 * samples.len()).div_ceil(points).max(1)).flat_map(extremes).collect()
    }
}

fn as_written(file: &Arc<HardwareTable>) -> Arc<Table> {
    let rows = Rows::define("hardware_file", (0..file.times.len()).collect());
    let columns = file.columns.iter().enumerate().fold(rows, |rows, (place, column)| {
        let file = file.clone();
        let cell = move |&row: &usize| Value::text(file.columns[place].text(row));
        rows.custom(column.name.as_str(), column.name.as_str(), Role::Single, cell)
    });
    columns.finish().table
}

fn table(rows: Vec<SeriesRow>) -> Rows<SeriesRow> {
    Rows::define("hardware", rows)
        .column("source", |row| row.key.source)
        .column("item", |row| row.key.item)
        .custom("metric", "measurement", Role::Single, |row| row.key.metric.into())
        .compared("mean", Unit::Plain, SeriesRow::mean)
        .figure("min", Unit::Plain, |row| row.figure(|figures| Some(figures.least)))
        .figure("max", Unit::Plain, |row| row.figure(|figures| Some(figures.most)))
        .figure("samples", Unit::Count, |row| row.figure(|figures| Some(figures.samples as f64)))
        .figure("first_us", Unit::Time, |row| row.figure(|figures| Some(figures.first? as f64)))
        .finish()
}
