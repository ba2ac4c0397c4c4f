//! How one kernel used the chip, on both sides.

use rustc_hash::FxHashMap;

use crate::analysis::Scope;
use crate::compare::Comparison;
use crate::compare::table::change;
use crate::model::{MICROSECOND, Name, Pair, TaskDetail, Unit, Value};

pub struct KernelMetric {
    /// The profiler's own column name, or one of our keywords.
    pub name: Value,
    pub values: Pair<Value>,
}

impl KernelMetric {
    /// Blank for text, and where nothing changed.
    pub fn change(&self) -> Value {
        match self.values.base {
            Value::Number(_, unit) if self.values.base != self.values.cand => {
                change(self.values.each(Value::number), unit)
            }
            _ => Value::Blank,
        }
    }
}

type Fact = (&'static str, fn(&TaskDetail) -> Option<Value>);

/// What a launch states. The value of the calls that took most time is shown.
const FACTS: [Fact; 5] = [
    ("core", |detail| detail.core.map(Value::from)),
    ("grid", |detail| detail.grid.map(Value::from)),
    ("block", |detail| detail.block.map(Value::from)),
    ("registers", |detail| detail.registers.map(|count| Value::count(count as usize))),
    ("occupancy", |detail| {
        detail.occupancy_percent.map(|percent| Value::Number(f64::from(percent) / 100.0, Unit::Share))
    }),
];

/// The launch, the shares, then the rest. Counters that are zero on both sides, as a cube kernel's vector pipes are, go.
pub fn kernel_metrics(comparison: &Comparison, kernel: Name) -> Vec<KernelMetric> {
    let mut rows: Vec<KernelMetric> = Vec::new();
    for (side, scope) in comparison.scopes.iter() {
        for (name, value) in of_side(scope, |name| comparison.kernel_name(name) == kernel) {
            let place = rows.iter().position(|row| row.name == name).unwrap_or_else(|| {
                rows.push(KernelMetric { name, values: Pair::new(Value::Unknown, Value::Unknown) });
                rows.len() - 1
            });
            rows[place].values[side] = value;
        }
    }
    let is_fact = |row: &KernelMetric| matches!(row.name, Value::Word(_));
    rows.retain(|row| is_fact(row) || row.values.any(|value| value.number().is_some_and(|number| number != 0.0)));
    rows.sort_by_key(|row| (!is_fact(row), !row.values.any(|value| matches!(value, Value::Number(_, Unit::Share)))));
    rows
}

/// A counter's unit, and what its values are multiplied by to be in it.
fn unit(name: &str) -> (Unit, f64) {
    match name {
        _ if name.ends_with("(us)") => (Unit::Time, MICROSECOND as f64),
        _ if name.ends_with("(%)") => (Unit::Share, 0.01),
        _ if name.ends_with("ratio") || name.ends_with("rate") => (Unit::Share, 1.0),
        _ => (Unit::Plain, 1.0),
    }
}

/// Shares are weighted by each call's duration, and other counters are means per call.
fn of_side(scope: &Scope, is_wanted: impl Fn(Name) -> bool) -> Vec<(Value, Value)> {
    let mut details = FxHashMap::<&TaskDetail, (i64, std::cmp::Reverse<usize>)>::default();
    let mut sums: Vec<(Name, f64, f64)> = Vec::new();
    for step in scope.each_step() {
        let (tasks, metrics) = (&step.profile.capture.tasks, &step.profile.capture.metrics);
        let place = |&name: &Name| {
            let place = sums.iter().position(|(known, ..)| *known == name).unwrap_or(sums.len());
            sums.extend((place == sums.len()).then_some((name, 0.0, 0.0)));
            (place, unit(&name).0 == Unit::Share)
        };
        let places: Vec<(usize, bool)> = metrics.names.iter().map(place).collect();
        for id in step.tasks().filter(|&id| is_wanted(step.profile.kernel[id])) {
            let (duration, order) = (tasks.span[id].duration(), std::cmp::Reverse(details.len()));
            details.entry(&tasks.detail[id]).or_insert((0, order)).0 += duration;
            let values = tasks.metrics[id].map_or(&[][..], |row| metrics.row(row));
            for (&(place, is_share), &value) in places.iter().zip(values).filter(|(_, value)| !value.is_nan()) {
                let weight = if is_share { duration as f64 } else { 1.0 };
                sums[place].1 += weight * f64::from(value);
                sums[place].2 += weight;
            }
        }
    }
    let main = details.into_iter().max_by_key(|(_, weight)| *weight).map(|(detail, _)| detail);
    let facts = FACTS.iter().filter_map(|(word, fact)| Some((Value::Word(word), fact(main?)?)));
    let counters = sums.into_iter().filter(|(.., weight)| *weight > 0.0).map(|(name, sum, weight)| {
        let (unit, scale) = unit(&name);
        (Value::text(name.trim_end_matches("(us)").trim_end_matches("(%)")), Value::Number(scale * sum / weight, unit))
    });
    facts.chain(counters).collect()
}
