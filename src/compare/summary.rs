//! The step and its parts.

use super::Verdict;
use super::kernels::Kernels;
use super::memory::MemoryComparison;
use super::table::{self, Role, Rows};
use super::verdict::{CallPairs, Judge, Variability, spread};
use crate::analysis::{Measure, Part, Scope, Step};
use crate::model::{Figure, Nanos, Pair, Side, Unit, Value};

#[derive(Clone, Debug)]
pub struct Metric {
    pub name: &'static str,
    pub unit: Unit,
    pub values: Figure,
    /// False where the two values do not measure the same thing.
    pub comparable: bool,
    pub verdict: Option<Verdict>,
    /// The standard deviation between steps.
    pub spread: Figure,
}

impl Metric {
    /// The values as far as they can be compared: no difference comes of them otherwise.
    pub fn compared(&self) -> Figure {
        if self.comparable { self.values } else { Figure::default() }
    }
}

pub struct Summary {
    pub rows: Rows<Metric>,
}

/// Whether both step times are known and measure the same thing.
pub(super) fn steps_comparable(scopes: &Pair<Scope>) -> bool {
    let from_device = scopes.any(|scope| scope.profiles[0].measure == Measure::Device);
    scopes.all(|scope| {
        let has_parts = scope.each_step().all(|scoped| scoped.step.parts.is_some());
        scope.step_time().is_some() && !scope.kernels_lost() && (has_parts || !from_device)
    })
}

impl Summary {
    pub(super) fn new(scopes: &Pair<Scope>, kernels: &Kernels, memory: &MemoryComparison) -> Self {
        let judge = Judge::new(scopes, std::iter::empty());
        let plain = |name, unit, values| Metric {
            name,
            unit,
            values,
            comparable: true,
            verdict: None,
            spread: Figure::default(),
        };
        let timed = |name, usual: Variability, figure: &dyn Fn(&Step) -> Option<Nanos>| {
            let (values, steps) =
                (scopes.each(|scope| scope.mean_of(figure)), scopes.each(|scope| scope.per_step(figure)));
            let spread = steps.each(|steps| spread(steps.as_ref()?));
            let verdict = steps.both().and_then(|steps| judge.verdict(values, usual, || (steps, CallPairs::default())));
            Metric { verdict, spread, ..plain(name, Unit::Time, values) }
        };
        let parts = Part::ALL.map(|part| {
            let usual = if part == Part::Compute { Variability::COMPUTE } else { Variability::WAITING };
            timed(part.metric(), usual, &|step| step.parts?.get(part))
        });
        let share =
            |side: Side| parts[0].values[side].unwrap_or(0.0) / scopes[side].step_time().unwrap_or(0.0).max(1.0);
        let mut step = timed("step_us", Variability::of_step((share(Side::Base) + share(Side::Cand)) / 2.0), &|step| {
            step.duration
        });
        step.comparable = steps_comparable(scopes);
        step.verdict = step.verdict.filter(|_| step.comparable);
        let mut rows = vec![plain("steps", Unit::Count, scopes.each(|scope| Some(scope.steps.len() as f64))), step];
        rows.extend(parts);
        rows.extend([
            // More of it hidden is neither slower nor faster.
            Metric {
                verdict: None,
                ..timed("overlapped_comm_us", Variability::WAITING, &|step| step.parts?.overlapped_comm)
            },
            plain("device_us", Unit::Time, kernels.total.time),
            plain("device_tasks", Unit::Count, kernels.total.calls),
            plain("peak_allocated_bytes", Unit::Bytes, memory.device.peak_allocated()),
            plain("peak_reserved_bytes", Unit::Bytes, memory.device.peak_reserved()),
            plain("allocated_bytes", Unit::Bytes, memory.device.allocated),
        ]);
        let value = |side: Side| move |row: &Metric| Value::measured(row.values[side], row.unit);
        let rows = Rows::define("summary", rows)
            .column("metric", |row| Value::Word(row.name))
            .custom("base", "value", Role::Side(Side::Base), value(Side::Base))
            .custom("cand", "value", Role::Side(Side::Cand), value(Side::Cand))
            .custom("diff", "value", Role::Diff, |row| table::change(row.compared(), row.unit))
            .custom("ratio", "value", Role::Ratio, |row| table::ratio(row.compared()))
            .column("verdict", |row| row.verdict)
            .paired("spread_us", |row, side| row.spread[side].map(Value::time));
        Self { rows: rows.finish() }
    }

    pub fn step(&self) -> &Metric {
        &self.rows[1]
    }

    pub fn part(&self, part: Part) -> &Metric {
        &self.rows[2 + part as usize]
    }

    pub fn overlapped_comm(&self) -> &Metric {
        &self.rows[2 + Part::ALL.len()]
    }

    /// Whether a part's change counts: it is beyond noise itself, or it is much of a step's change that is.
    pub(super) fn confirms(&self, change: f64, verdict: Option<Verdict>) -> bool {
        let step_changed = self.step().verdict.is_some_and(Verdict::is_change);
        verdict.is_some_and(Verdict::is_change) || step_changed && self.is_explained_by(change, verdict)
    }

    /// Whether a change that is not shown to be noise makes up much of the step's.
    pub(super) fn is_explained_by(&self, change: f64, verdict: Option<Verdict>) -> bool {
        verdict == Some(Verdict::Undetermined) && self.step().values.diff().is_some_and(|whole| change / whole > 0.3)
    }

    /// Whether the step is slower by more than `percent` and not shown to be noise. `None` where that is unknown.
    pub fn regressed(&self, percent: f64) -> Option<bool> {
        let ratio = self.step().compared().ratio()?;
        Some((ratio - 1.0) * 100.0 > percent && self.step().verdict != Some(Verdict::Noise))
    }
}
