//! Hardware tables and counters as series of samples, and what they say of clocks and packets.

use rustc_hash::FxHashMap;

use crate::analysis::{Profile, Scope, names};
use crate::model::{Counter, HardwareTable, Name, NameMap, Nanos};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SeriesKey {
    pub source: Name,
    pub item: Option<Name>,
    pub metric: Name,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Statistics {
    pub samples: usize,
    pub mean: f64,
    pub least: f64,
    pub most: f64,
    /// The time of the first sample.
    pub first: Option<Nanos>,
}

/// A kind of packet error or drop on one port.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fault {
    pub key: SeriesKey,
    /// The mean rate, in percent.
    pub percent: f64,
}

impl SeriesKey {
    pub fn is_clock(&self) -> bool {
        [self.source, self.metric].iter().any(|name| name.contains("Freq")) && self.metric.contains("MHz")
    }

    pub fn counts_faults(&self) -> bool {
        mentions(self.metric, "dropped") || mentions(self.metric, "error")
    }
}

impl Fault {
    pub fn is_drop(&self) -> bool {
        mentions(self.key.metric, "dropped")
    }
}

fn mentions(metric: Name, word: &str) -> bool {
    metric.to_ascii_lowercase().contains(word)
}

impl Statistics {
    fn of(samples: impl Iterator<Item = (Option<Nanos>, f64)>) -> Option<Self> {
        samples.fold(None, |so_far, (time, value)| Some(Self::with(so_far, time, value)))
    }

    fn with(so_far: Option<Self>, time: Option<Nanos>, value: f64) -> Self {
        let empty = Self { samples: 0, mean: 0.0, least: value, most: value, first: time };
        let Self { samples, mean, least, most, first } = so_far.unwrap_or(empty);
        let mean = mean + (value - mean) / (samples + 1) as f64;
        Self { samples: samples + 1, mean, least: least.min(value), most: most.max(value), first }
    }
}

/// Each row's item. A kernel's name loses its counters, so that both runs have it.
fn items(table: &HardwareTable) -> impl Iterator<Item = Option<Name>> {
    let is_by_kernel = table.columns.iter().any(|column| column.name.eq_ignore_ascii_case("Op Name"));
    let mut stable = NameMap::default();
    table.items.iter().map(move |&item| match item {
        Some(name) if is_by_kernel => Some(*stable.entry(name).or_insert_with(|| names::without_counters(&name))),
        _ => item,
    })
}

/// Item by item as they first appear, and their columns in the file's order.
pub fn of_table(table: &HardwareTable) -> Vec<(SeriesKey, Statistics)> {
    let (mut places, mut rows) = (FxHashMap::default(), Vec::<(Option<Name>, Vec<usize>)>::new());
    for (row, item) in items(table).enumerate() {
        let place = *places.entry(item).or_insert(rows.len());
        if place == rows.len() {
            rows.push((item, Vec::new()));
        }
        rows[place].1.push(row);
    }
    let mut series = Vec::new();
    for (item, rows) in rows {
        for column in table.columns.iter().filter(|column| !column.values.is_empty()) {
            let samples = rows.iter().map(|&row| (table.times[row], column.values[row]));
            let key = SeriesKey { source: table.source, item, metric: column.name };
            series.extend(Statistics::of(samples.filter(|(_, value)| !value.is_nan())).map(|figures| (key, figures)));
        }
    }
    series
}

/// The samples of a table's series that have a time.
pub fn table_samples(table: &HardwareTable, key: SeriesKey) -> Vec<(Nanos, f64)> {
    let column = table.columns.iter().find(|column| table.source == key.source && column.name == key.metric);
    let rows = items(table).zip(&table.times).zip(column.into_iter().flat_map(|column| &column.values));
    let own = rows.filter(|((item, _), value)| *item == key.item && !value.is_nan());
    own.filter_map(|((_, time), &value)| Some(((*time)?, value))).collect()
}

/// The counters of the profile's device, named alike whether or not the process drives others.
pub fn counters(profile: &Profile) -> impl Iterator<Item = (SeriesKey, &Counter)> {
    profile.capture.counters.iter().filter_map(|counter| {
        let source = match counter.source.strip_suffix(')').and_then(|rest| rest.rsplit_once(" (NPU ")) {
            Some((source, device)) => (device.parse().ok() == profile.device).then(|| source.into())?,
            None => counter.source,
        };
        Some((SeriesKey { source, item: None, metric: counter.name }, counter))
    })
}

/// The counters of the capture that holds the scope's shown step.
pub fn of_counters(scope: &Scope) -> Vec<(SeriesKey, Statistics)> {
    let figures = |(key, counter): (SeriesKey, &Counter)| {
        let figures = Statistics::of(counter.samples.iter().map(|&(time, value)| (Some(time), value)))?;
        let held = key.is_clock().then(|| held_mean(&counter.samples)).flatten();
        Some((key, Statistics { mean: held.unwrap_or(figures.mean), ..figures }))
    };
    counters(scope.shown_step().profile).filter_map(figures).collect()
}

/// A clock is sampled when it changes, so each value counts for as long as it held.
fn held_mean(samples: &[(Nanos, f64)]) -> Option<f64> {
    let (first, last) = (samples.first()?, samples.last()?);
    let held: f64 = samples.windows(2).map(|pair| pair[0].1 * (pair[1].0 - pair[0].0) as f64).sum();
    Some(if last.0 > first.0 { held / (last.0 - first.0) as f64 } else { last.1 })
}

pub(super) fn clock_mhz(profile: &Profile) -> Option<f64> {
    held_mean(&counters(profile).find(|(key, _)| key.is_clock())?.1.samples)
}

/// `None` for a table that counts neither errors nor drops.
pub(super) fn faults(table: &HardwareTable) -> Option<Vec<Fault>> {
    let rates = of_table(table).into_iter().filter(|(key, _)| key.counts_faults());
    let rates: Vec<Fault> = rates.map(|(key, figures)| Fault { key, percent: figures.mean }).collect();
    (!rates.is_empty()).then_some(rates)
}
