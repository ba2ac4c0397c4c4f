//! The figures behind the charts of ranks. However large the job, a chart has few enough cells to be read.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::JobComparison;
use super::ranks::id;
use crate::analysis::job::{Job, RankFigures, StepKey};
use crate::analysis::{Part, median};
use crate::compare::table::{Definition, Rows};
use crate::model::{Figure, Pair, RankId, Side, Unit, Value};

/// Past these, neighbouring ranks share a column and neighbouring steps a row, which shows the most unusual of them.
const MOST_COLUMNS: usize = 160;
const MOST_ROWS: usize = 40;
const MOST_POINTS: usize = 512;

/// One rank on both sides, for one step or the mean.
#[derive(Clone, Debug, Default)]
pub struct RankPair {
    pub rank: RankId,
    pub stage: usize,
    /// Its place in each side's [`Job::ranks`].
    pub places: Pair<Option<usize>>,
    pub step: Figure,
    pub parts: [Figure; 4],
}

/// Neighbouring ranks of one stage.
pub struct RankColumn {
    /// Places in [`RankCharts::pairs`].
    pub members: Range<usize>,
    /// Each side's most unusual member.
    pub unusual: Pair<Option<usize>>,
    /// The member whose sides differ most, beyond how the whole stage differs.
    pub most_changed: Option<usize>,
}

pub struct RankCharts {
    /// By stage and rank.
    pub pairs: Rows<RankPair>,
    pub columns: Vec<RankColumn>,
    /// By row of steps, then by column of ranks.
    pub heat: Pair<Vec<Vec<Option<Cell>>>>,
    /// The deviation that deserves the strongest colour: the largest, but no less than a twentieth of the step.
    pub scale: f64,
    /// For each [`Self::steps_per_point`] steps in scope: the least, the median and the most over all ranks.
    pub trend: Pair<Vec<Option<[f64; 3]>>>,
    pub steps_per_point: usize,
}

/// What the charts show. A part that is `None` is the whole step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shown {
    /// A place among each side's steps. `None` is their mean.
    pub step: Option<usize>,
    pub heat: Option<Part>,
    pub trend: Option<Part>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    pub rank: RankId,
    pub step: StepKey,
    pub value: f64,
    /// How far the value is above its stage's median in that step.
    pub deviation: f64,
}

impl RankCharts {
    pub fn new(job: &JobComparison, shown: Shown) -> Self {
        let jobs = &job.jobs;
        let pairs = pairs(jobs, shown.step);
        let columns = columns(jobs, &pairs);
        let heat = Pair::in_parallel(|side| heat(&jobs[side], side, shown.heat, &pairs, &columns));
        let steps = jobs.iter().filter_map(|(_, job)| job.typical(&job.ranks, |step| step.duration));
        let cells = heat.iter().flat_map(|(_, rows)| rows.iter().flatten().flatten());
        let scale = cells.map(|cell| cell.deviation.abs()).chain(steps.map(|step| step / 20.0)).fold(1.0, f64::max);
        let steps_per_point = jobs.base.steps.len().max(jobs.cand.steps.len()).div_ceil(MOST_POINTS).max(1);
        let trend = jobs.each(|job| trend(job, shown.trend, steps_per_point));
        Self { pairs: table(pairs, job.is_one_run), columns, heat, scale, trend, steps_per_point }
    }

    /// How many ranks share a column.
    pub fn ranks_per_column(&self) -> usize {
        self.columns.iter().map(|column| column.members.len()).max().unwrap_or(1)
    }

    pub fn column_of(&self, rank: RankId) -> Option<usize> {
        let place = self.pairs.iter().position(|pair| pair.rank == rank)?;
        Some(self.columns.partition_point(|column| column.members.end <= place))
    }
}

fn pairs(jobs: &Pair<Arc<Job>>, step: Option<usize>) -> Vec<RankPair> {
    let mut pairs = BTreeMap::<RankId, RankPair>::new();
    for (side, job) in jobs.iter() {
        let steps: &[StepKey] = step.map_or(&job.steps, |place| job.steps.get(place..=place).unwrap_or_default());
        for (place, rank) in job.ranks.iter().enumerate() {
            let pair = pairs.entry(rank.id).or_default();
            (pair.rank, pair.stage, pair.places[side]) = (rank.id, pair.stage.max(rank.stage), Some(place));
            pair.step[side] = rank.mean(steps, |step| step.duration);
            for part in Part::ALL {
                pair.parts[part as usize][side] = rank.mean(steps, |step| step.parts?.get(part));
            }
        }
    }
    let mut pairs: Vec<RankPair> = pairs.into_values().collect();
    pairs.sort_by_key(|pair| pair.stage);
    pairs
}

/// One run has one column for each figure.
fn table(pairs: Vec<RankPair>, is_one_run: bool) -> Rows<RankPair> {
    let table =
        Rows::define("rank_means", pairs).column("rank", |pair| id(pair.rank)).column("stage", |pair| id(pair.stage));
    let with_figure = |table: Definition<RankPair>, part: Option<Part>| {
        let measure = part.map_or("step_us", Part::metric);
        let figure = move |pair: &RankPair| part.map_or(pair.step, |part| pair.parts[part as usize]);
        match is_one_run {
            true => table.column(measure, move |pair| Value::measured(figure(pair).cand, Unit::Time)),
            false => table.compared(measure, Unit::Time, figure),
        }
    };
    [None].into_iter().chain(Part::ALL.map(Some)).fold(table, with_figure).finish()
}

/// How far each rank's parts, together, are from the stage's medians. `None` for a rank without the figure.
fn distances(stage: &[RankPair], figure: impl Fn(Figure) -> Option<f64>) -> Vec<Option<f64>> {
    let usual = Part::ALL
        .map(|part| median(&mut stage.iter().filter_map(|pair| figure(pair.parts[part as usize])).collect::<Vec<_>>()));
    let distance = |pair: &RankPair| {
        let parts = pair.parts.iter().zip(usual).filter_map(|(&part, usual)| Some((figure(part)? - usual?).abs()));
        parts.reduce(|sum, more| sum + more).or(figure(pair.step).map(|_| 0.0))
    };
    stage.iter().map(distance).collect()
}

fn columns(jobs: &Pair<Arc<Job>>, pairs: &[RankPair]) -> Vec<RankColumn> {
    let width = pairs.len().div_ceil(MOST_COLUMNS).next_power_of_two();
    let (mut columns, mut first) = (Vec::new(), 0);
    for stage in pairs.chunk_by(|a, b| a.stage == b.stage) {
        let (own, changes) =
            (Pair::from_fn(|side| distances(stage, |part| part[side])), distances(stage, Figure::diff));
        for start in (0..stage.len()).step_by(width) {
            let members = start..stage.len().min(start + width);
            let furthest = |distances: &[Option<f64>], side: Side| {
                let is_late = |at: usize| jobs[side].stragglers.iter().any(|late| late.rank == stage[at].rank);
                let known = members.clone().filter_map(|at| Some((at, distances[at]?)));
                known.max_by_key(|&(at, distance)| (is_late(at), distance as i64)).map(|(at, _)| first + at)
            };
            columns.push(RankColumn {
                members: first + members.start..first + members.end,
                unusual: Pair::from_fn(|side| furthest(&own[side], side)),
                most_changed: furthest(&changes, Side::Cand),
            });
        }
        first += stage.len();
    }
    columns
}

fn figure(rank: &RankFigures, step: StepKey, part: Option<Part>) -> Option<f64> {
    let step = rank.step(step)?;
    Some(part.map_or(step.duration, |part| step.parts?.get(part))? as f64)
}

fn trend(job: &Job, part: Option<Part>, steps_per_point: usize) -> Vec<Option<[f64; 3]>> {
    let over_ranks = |steps: &[StepKey]| {
        let of_step = |&step: &StepKey| job.ranks.iter().filter_map(move |rank| figure(rank, step, part));
        let mut values: Vec<f64> = steps.iter().flat_map(of_step).collect();
        let middle = median(&mut values)?;
        let [least, most] = [f64::min, f64::max].map(|pick| values.iter().copied().fold(middle, pick));
        Some([least, middle, most])
    };
    job.steps.chunks(steps_per_point).map(over_ranks).collect()
}

fn heat(
    job: &Job,
    side: Side,
    part: Option<Part>,
    pairs: &[RankPair],
    columns: &[RankColumn],
) -> Vec<Vec<Option<Cell>>> {
    let row = |steps: &[StepKey]| {
        let mut row = vec![None; columns.len()];
        for cells in steps.iter().map(|&step| cells(job, step, part)) {
            for (kept, column) in row.iter_mut().zip(columns) {
                let members = pairs[column.members.clone()].iter().filter_map(|pair| cells[pair.places[side]?]);
                *kept = members.chain(*kept).max_by_key(|cell: &Cell| cell.deviation.abs() as i64);
            }
        }
        row
    };
    job.steps.chunks(job.steps.len().div_ceil(MOST_ROWS).max(1)).map(row).collect()
}

/// As [`Job::ranks`].
fn cells(job: &Job, step: StepKey, part: Option<Part>) -> Vec<Option<Cell>> {
    let mut cells = Vec::with_capacity(job.ranks.len());
    for stage in job.stages() {
        let values: Vec<Option<f64>> = stage.iter().map(|rank| figure(rank, step, part)).collect();
        let usual = median(&mut values.iter().flatten().copied().collect::<Vec<_>>());
        cells.extend(
            stage
                .iter()
                .zip(values)
                .map(|(rank, value)| Some(Cell { rank: rank.id, step, value: value?, deviation: value? - usual? })),
        );
    }
    cells
}
