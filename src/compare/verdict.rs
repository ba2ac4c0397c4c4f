//! Whether a difference is more than noise.

use std::sync::OnceLock;

use crate::analysis::{Scope, median};
use crate::model::{Figure, Nanos, Pair, TaskKind, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Slower,
    Faster,
    Noise,
    /// Large enough to matter, with too little data to tell.
    Undetermined,
    /// The operator's work went into, or came out of, a rewrite.
    Moved,
}

impl Verdict {
    pub fn key(self) -> &'static str {
        ["slower", "faster", "noise", "undetermined", "moved"][self as usize]
    }

    pub fn is_change(self) -> bool {
        matches!(self, Self::Slower | Self::Faster)
    }
}

impl From<Verdict> for Value {
    fn from(verdict: Verdict) -> Self {
        Self::Word(verdict.key())
    }
}

/// A difference under this share of the step is too small to matter.
const FLOOR: f64 = 0.002;
/// The chance that a table in which nothing changed has a verdict of slower or faster.
const FALSE_ALARMS: f64 = 0.01;
/// The usual spread between steps weighs as much as this many measured steps.
const PRIOR_STEPS: f64 = 8.0;
/// With fewer steps a side, their spread cannot show that a difference is noise.
const ENOUGH_STEPS: usize = 3;

/// Standard deviations that a figure shows when nothing changed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Variability {
    /// Of the difference between two runs, as a share of the figure. More steps do not average it away.
    runs: f64,
    /// Between steps, as a share of the figure.
    steps: f64,
    /// Between runs, as a share of the step: waiting is what is left when two large times cancel.
    of_step: f64,
    /// Between runs, in nanoseconds.
    fixed: f64,
}

impl Variability {
    pub const COMPUTE: Self = Self { runs: 0.015, steps: 0.015, of_step: 0.0, fixed: 0.0 };
    pub const COPY: Self = Self { runs: 0.04, steps: 0.04, ..Self::COMPUTE };
    pub const HOST: Self = Self { runs: 0.06, steps: 0.04, ..Self::COMPUTE };
    pub const WAITING: Self = Self { runs: 0.07, steps: 0.06, of_step: 0.007, fixed: 0.0 };

    pub fn of_kind(kind: TaskKind) -> Self {
        match kind {
            TaskKind::Compute => Self::COMPUTE,
            TaskKind::Comm => Self::WAITING,
            TaskKind::Copy => Self::COPY,
        }
    }

    /// Short kernels vary by a fixed amount each, and older traces round them to a microsecond.
    pub fn with_calls(self, calls: f64) -> Self {
        Self { fixed: 150.0 * calls + 400.0 * calls.sqrt(), ..self }
    }

    /// Of some device time, given how much of it is communication and copies.
    pub fn of_tasks(all: Nanos, comm: Nanos, copy: Nanos) -> Self {
        let share = |part: Nanos, whole: Nanos| part as f64 / whole.max(part).max(1) as f64;
        Self::COMPUTE.mixed(Self::COPY, share(copy, all - comm)).mixed(Self::WAITING, share(comm, all))
    }

    /// Of a figure that is `other` in this share.
    fn mixed(self, other: Self, share: f64) -> Self {
        let mix = |field: fn(&Self) -> f64| field(&self) * (1.0 - share) + field(&other) * share;
        Self { runs: mix(|it| it.runs), steps: mix(|it| it.steps), of_step: mix(|it| it.of_step), ..self }
    }

    /// A whole step is as steady as its compute, and as unsteady as the rest.
    pub fn of_step(compute_share: f64) -> Self {
        Self { runs: 0.035, steps: 0.03, ..Self::COMPUTE }.mixed(Self::COMPUTE, compute_share)
    }
}

/// Sums over matched calls, which stand in for the spread between steps where there is only one.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct CallPairs {
    count: f64,
    sums: Pair<f64>,
    squares: Pair<f64>,
    products: f64,
}

impl CallPairs {
    pub fn add(&mut self, base: i64, cand: i64) {
        let (base, cand) = (base as f64, cand as f64);
        self.count += 1.0;
        self.sums = Pair::new(self.sums.base + base, self.sums.cand + cand);
        self.squares = Pair::new(self.squares.base + base * base, self.squares.cand + cand * cand);
        self.products += base * cand;
    }

    /// The variance of the summed difference, from how far each call is from changing like the others.
    fn variance(&self) -> f64 {
        let Pair { base, cand } = self.sums;
        if self.count < 2.0 || base == 0.0 || cand == 0.0 || base == cand {
            return 0.0;
        }
        let of_log_ratio =
            self.squares.base / (base * base) + self.squares.cand / (cand * cand) - 2.0 * self.products / (base * cand);
        let log_mean = (cand - base) / (cand / base).ln();
        of_log_ratio.max(0.0) * log_mean * log_mean * self.count / (self.count - 1.0)
    }
}

/// Judges the rows of one table.
#[derive(Clone, Copy, Debug)]
pub(super) struct Judge {
    pub steps: Pair<usize>,
    step_time: f64,
    /// How many standard deviations make a change.
    z: f64,
}

impl Judge {
    pub fn new(scopes: &Pair<Scope>, rows: impl Iterator<Item = Figure>) -> Self {
        let steps = scopes.each(|scope| scope.steps.len());
        Self { steps, step_time: scopes.each(Scope::step_time).largest(), z: 0.0 }.for_rows(rows)
    }

    /// Only rows large enough to matter can raise a false alarm, so only they make the test stricter.
    pub fn for_rows(self, rows: impl Iterator<Item = Figure>) -> Self {
        let tests = rows.filter(|row| self.matters(row.largest())).count().max(1);
        // Abramowitz and Stegun 26.2.22, for the normal quantile.
        let t = (-2.0 * (FALSE_ALARMS / 2.0 / tests as f64).ln()).sqrt();
        Self { z: t - (2.30753 + 0.27061 * t) / (1.0 + 0.99229 * t + 0.04481 * t * t), ..self }
    }

    /// For a figure of the two shown steps only.
    pub fn of_one_step(self) -> Self {
        Self { steps: Pair::new(1, 1), ..self }
    }

    pub fn matters(&self, difference: f64) -> bool {
        difference.abs() >= FLOOR * self.step_time && difference != 0.0
    }

    /// `None` where a side is unknown. `evidence` gives each step's figure, and the matched calls.
    pub fn verdict(
        &self,
        mean: Figure,
        usual: Variability,
        evidence: impl FnOnce() -> (Pair<Vec<f64>>, CallPairs),
    ) -> Option<Verdict> {
        let difference = mean.diff()?;
        if !self.matters(difference) {
            return Some(Verdict::Noise);
        }
        let (steps, calls) = evidence();
        let samples = steps.map(|steps| Sample::new(steps, usual));
        let change = samples.cand.mean - samples.base.mean;
        let level = (samples.base.mean + samples.cand.mean) / 2.0;
        let between_runs = (usual.runs * level).hypot(usual.of_step * self.step_time).hypot(usual.fixed);
        let one_step = self.steps.all(|&steps| steps == 1);
        let between_steps =
            (samples.base.error + samples.cand.error).max(if one_step { calls.variance() } else { 0.0 }).sqrt();
        let freedom = PRIOR_STEPS + samples.base.count + samples.cand.count - 2.0;
        let t = (freedom * ((self.z * self.z / (freedom - 0.5)).exp() - 1.0)).sqrt();
        let threshold = (t * between_steps).hypot(self.z * between_runs);
        let measured = (samples.base.variance / samples.base.count + samples.cand.variance / samples.cand.count).sqrt();
        let enough = self.steps.all(|&steps| steps >= ENOUGH_STEPS);
        Some(if !self.matters(change) {
            Verdict::Noise
        } else if change.abs() > threshold && change * difference > 0.0 {
            if change > 0.0 { Verdict::Slower } else { Verdict::Faster }
        } else if enough && change.abs() <= (2.0 * measured).hypot(between_runs) {
            Verdict::Noise
        } else {
            Verdict::Undetermined
        })
    }
}

/// One side's steps, less its outliers.
struct Sample {
    count: f64,
    mean: f64,
    variance: f64,
    /// The variance of the mean, drawn toward the usual where few steps show less.
    error: f64,
}

impl Sample {
    fn new(mut values: Vec<f64>, usual: Variability) -> Self {
        outliers(&values, 4.0 * usual.steps).into_iter().rev().for_each(|place| _ = values.remove(place));
        let (count, variance) = (values.len() as f64, spread(&values).unwrap_or(0.0).powi(2));
        let mean = values.iter().sum::<f64>() / count;
        let moderated =
            (PRIOR_STEPS * (usual.steps * mean).powi(2) + (count - 1.0) * variance) / (PRIOR_STEPS + count - 1.0);
        Self { count, mean, variance, error: moderated.max(variance) / count }
    }
}

/// The places of the few values that stand far from the rest, and at least `share` of the median away. Ascending.
pub(super) fn outliers(values: &[f64], share: f64) -> Vec<usize> {
    let Some(centre) = median(&mut values.to_vec()).filter(|_| values.len() >= ENOUGH_STEPS) else { return Vec::new() };
    let distance = |place: usize| (values[place] - centre).abs();
    let usual = median(&mut (0..values.len()).map(distance).collect::<Vec<_>>()).unwrap_or(0.0);
    let mut places: Vec<usize> =
        (0..values.len()).filter(|&place| distance(place) > (6.0 * usual).max(share * centre)).collect();
    // More than a few are a pattern, such as work done every fourth step.
    places.sort_by(|&a, &b| distance(b).total_cmp(&distance(a)));
    places.truncate(values.len().div_ceil(8));
    places.sort_unstable();
    places
}

/// The standard deviation between steps, if there are several.
pub(super) fn spread(values: &[f64]) -> Option<f64> {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    (count > 1.0).then(|| (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0)).sqrt())
}

/// A row's spread on one side. It takes a pass over all steps, so it is worked out once, when first asked for.
#[derive(Clone, Debug, Default)]
pub(super) struct Spread(OnceLock<Option<f64>>);

impl Spread {
    /// Blank for a figure that is not `known`, and for a single step.
    pub fn cell(&self, known: Option<f64>, values: impl FnOnce() -> Vec<f64>) -> Value {
        known.and_then(|_| *self.0.get_or_init(|| spread(&values()))).map(Value::time).into()
    }
}
