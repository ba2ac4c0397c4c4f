//! The tables of ranks, stragglers and gaps.

use std::sync::Arc;

use crate::analysis::Part;
use crate::analysis::job::gaps::Gap;
use crate::analysis::job::stragglers::{Reason, Straggler};
use crate::analysis::job::{Job, Origin, RankStep};
use crate::compare::table::Rows;
use crate::model::{Nanos, Pair, RankId, Side, Unit, Value};

pub struct RankRow {
    side: Side,
    rank: RankId,
    stage: usize,
    origin: Origin,
    step: RankStep,
}

pub struct StragglerRow {
    pub side: Side,
    pub straggler: Straggler,
    /// Whether a candidate's straggler held up no one in the baseline. `None` where the baseline cannot tell.
    pub is_new: Option<bool>,
}

pub(super) fn id(number: impl TryInto<i64>) -> Value {
    number.try_into().map_or(Value::Blank, Value::Id)
}

pub(super) fn yes_or_no(answer: bool) -> Value {
    Value::Word(if answer { "yes" } else { "no" })
}

fn time(nanos: Option<Nanos>) -> Value {
    Value::measured(nanos.map(|nanos| nanos as f64), Unit::Time)
}

pub(super) fn ranks(jobs: &Pair<Arc<Job>>) -> Rows<RankRow> {
    let mut rows = Vec::new();
    for (side, job) in jobs.iter() {
        for rank in &job.ranks {
            let row = |&step| RankRow { side, rank: rank.id, stage: rank.stage, origin: rank.origin, step };
            rows.extend(job.steps.iter().filter_map(|&key| rank.step(key)).map(row));
        }
    }
    rows.sort_by_key(|row| (row.side, row.rank));
    let table = Rows::define("ranks", rows)
        .column("run", |row| Value::Word(row.side.key()))
        .column("rank", |row| id(row.rank))
        .column("capture", |row| id(row.step.capture))
        .column("step", |row| id(row.step.key.number))
        .column("stage", |row| id(row.stage))
        .column("source", |row| Value::Word(if row.origin == Origin::Table { "table" } else { "timeline" }))
        .column("step_us", |row| time(row.step.duration));
    Part::ALL
        .into_iter()
        .fold(table, |table, part| {
            table.column(part.metric(), move |row| time(row.step.parts.and_then(|all| all.get(part))))
        })
        .column("overlapped_comm_us", |row| time(row.step.parts.and_then(|parts| parts.overlapped_comm)))
        .finish()
}

pub(super) fn stragglers(jobs: &Pair<Arc<Job>>) -> Rows<StragglerRow> {
    let row = |side, straggler: &Straggler| {
        let is_new = jobs.base.stragglers.iter().all(|old| old.rank != straggler.rank);
        // A baseline that lacks the rank may be smaller, or may have lost its files.
        let could_show_it = jobs.base.rank(straggler.rank).is_some() || jobs.base.notices.is_empty();
        let is_known = side == Side::Cand && jobs.base.can_name_stragglers && could_show_it;
        StragglerRow { side, straggler: straggler.clone(), is_new: is_known.then_some(is_new) }
    };
    let mut rows: Vec<StragglerRow> =
        jobs.iter().flat_map(|(side, job)| job.stragglers.iter().map(move |straggler| row(side, straggler))).collect();
    rows.sort_by(|a, b| b.straggler.excess.total_cmp(&a.straggler.excess));
    let reason = |reason| match reason {
        Reason::Compute => "more compute",
        Reason::Free => "more free time",
        Reason::Link => "slow link",
    };
    Rows::define("stragglers", rows)
        .column("run", |row| Value::Word(row.side.key()))
        .column("rank", |row| id(row.straggler.rank))
        .column("stage", |row| id(row.straggler.stage))
        .column("excess_us", |row| Value::time(row.straggler.excess))
        .column("reason", move |row| Value::Word(reason(row.straggler.reason)))
        .column("reason_us", |row| Value::time(row.straggler.extra))
        .column("typical_rank", |row| id(row.straggler.typical))
        .column("is_new", |row| row.is_new.map(yes_or_no))
        .finish()
}

pub(super) fn gaps(jobs: &Pair<Arc<Job>>) -> Rows<(Side, Gap)> {
    let rows = jobs.iter().flat_map(|(side, job)| job.gaps.iter().map(move |gap| (side, gap.clone()))).collect();
    Rows::define("gaps", rows)
        .column("run", |(side, _): &(Side, Gap)| Value::Word(side.key()))
        .column("stage", |(_, gap)| gap.stage.map_or(Value::Word("all"), id))
        .column("part", |(_, gap)| Value::Word(gap.part.key()))
        .column("gap_us", |(_, gap)| time(Some(gap.size)))
        .column("share_of_step", |(_, gap)| Value::Number(gap.share_of_step, Unit::Share))
        .column("share_of_part", |(_, gap)| Value::Number(gap.share_of_part, Unit::Share))
        .column("is_problem", |(_, gap)| yes_or_no(gap.is_problem()))
        .column("highest_rank", |(_, gap)| id(gap.highest.1))
        .column("highest_step", |(_, gap)| id(gap.highest.0.number))
        .column("lowest_rank", |(_, gap)| id(gap.lowest.1))
        .column("lowest_step", |(_, gap)| id(gap.lowest.0.number))
        .finish()
}
