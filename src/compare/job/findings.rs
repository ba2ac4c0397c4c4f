//! What the whole job shows that one rank cannot.

use rustc_hash::FxHashMap;

use super::ranks::id;
use super::{JobComparison, LinkRow, StragglerRow};
use crate::analysis::StepList;
use crate::analysis::job::stages::Imbalance;
use crate::analysis::job::stragglers::{Reason, Straggler};
use crate::analysis::names::short_name;
use crate::compare::{Finding, Link};
use crate::model::{Figure, Message, Pair, RankId, Side, Unit, Value};

/// A clock below this share of the one that it is set against is lower.
pub(super) const LOWER_CLOCK: f64 = 0.97;
/// Errors or drops that the baseline had too must have grown by this factor.
pub(super) const MORE_FAULTS: f64 = 10.0;
const NAMED_KERNELS: usize = 3;

pub(super) fn find(job: &JobComparison) -> Vec<Finding> {
    let found = [
        straggler(job),
        straggler_in_scope(job),
        former_straggler(job),
        imbalance(job),
        slow_link(job),
        lower_clock(job),
    ];
    found.into_iter().flatten().chain(faults(job)).collect()
}

fn plain(number: Option<f64>) -> Value {
    Value::measured(number, Unit::Plain)
}

fn list(ranks: impl Iterator<Item = RankId>) -> Value {
    Value::text(ranks.map(i64::from).collect::<StepList>())
}

pub fn straggler_sentence(straggler: &Straggler) -> Message {
    let key = match straggler.reason {
        Reason::Compute => "straggler-compute",
        Reason::Free => "straggler-free",
        Reason::Link => "straggler-link",
    };
    let sentence = Message::new(key)
        .with("rank", id(straggler.rank))
        .with("excess", Value::time(straggler.excess))
        .with("extra", Value::time(straggler.extra));
    if straggler.starts_late { Message::new("straggler-starts-late").with("straggler", sentence) } else { sentence }
}

/// The worst straggler that both runs have. It explains no difference, so it is a note and no finding.
pub(super) fn lasting_straggler(job: &JobComparison, side: Side) -> Option<Message> {
    let rank = job.stragglers.iter().find(|row| row.is_new == Some(false))?.straggler.rank;
    job.jobs[side].stragglers.iter().find(|straggler| straggler.rank == rank).map(straggler_sentence)
}

/// Against another rank of its own run, a straggler waits less and would pass for the faster one.
fn straggler_in_scope(job: &JobComparison) -> Option<Finding> {
    let straggler = job.straggler_in_scope()?;
    Some(Finding {
        cause: "straggler",
        subject: rank_subject(straggler.rank),
        figure: Figure::new(None, Some(straggler.excess)),
        unit: Unit::Time,
        effect: Some(straggler.excess),
        sentence: Message::new("straggler-waits-less").with("straggler", straggler_sentence(straggler)),
        next_step: Message::new("next-straggler-in-scope").with("rank", id(straggler.rank)),
        link: Link::Timeline,
    })
}

fn former_straggler(job: &JobComparison) -> Option<Finding> {
    let Pair { base, cand } = &job.jobs;
    let is_calm = cand.can_name_stragglers && cand.stragglers.is_empty() && cand.longest_wait.is_none();
    let old = base.stragglers.first().filter(|old| is_calm && cand.rank(old.rank).is_some())?;
    Some(Finding {
        cause: "former straggler",
        subject: rank_subject(old.rank),
        figure: Figure::new(Some(old.excess), Some(0.0)),
        unit: Unit::Time,
        effect: Some(-old.excess),
        sentence: Message::new("straggler-is-gone").with("rank", id(old.rank)).with("excess", Value::time(old.excess)),
        next_step: Message::new("next-keep"),
        link: Link::Rank(Side::Base, old.rank),
    })
}

/// One finding for all new stragglers. One with a slow link is left to the finding about links.
fn straggler(job: &JobComparison) -> Option<Finding> {
    let is_new = |row: &&StragglerRow| row.side == Side::Cand && row.is_new != Some(false);
    let rows = job.stragglers.iter().filter(is_new).filter(|row| row.straggler.reason != Reason::Link);
    let StragglerRow { straggler, is_new, .. } = rows.clone().next()?;
    let mut sentence = straggler_sentence(straggler);
    if rows.clone().count() > 1 {
        let others = list(rows.skip(1).map(|row| row.straggler.rank));
        sentence = Message::new("straggler-and-others").with("first", sentence).with("ranks", others);
    }
    // The wait for a rank that was slow before is no longer paid.
    let before = job.jobs.base.stragglers.first().map_or(0.0, |old| old.excess);
    let figure = Figure::new(is_new.map(|_| before), Some(straggler.excess));
    Some(Finding {
        cause: if is_new.is_some() { "new straggler" } else { "straggler" },
        subject: rank_subject(straggler.rank),
        figure,
        unit: Unit::Time,
        effect: figure.diff(),
        sentence: if is_new.is_some() {
            Message::new("straggler-is-new").with("straggler", sentence)
        } else {
            sentence
        },
        next_step: Message::new("next-straggler")
            .with("rank", id(straggler.rank))
            .with("typical", id(straggler.typical)),
        link: Link::Rank(Side::Cand, straggler.rank),
    })
}

fn rank_subject(rank: RankId) -> Value {
    Message::new("job-rank-subject").with("rank", id(rank)).into()
}

pub fn imbalance_sentence(imbalance: &Imbalance) -> Message {
    let sentence = Message::new("stage-imbalance")
        .with("heaviest", id(imbalance.heaviest))
        .with("lightest", id(imbalance.lightest))
        .with("extra", Value::time(imbalance.extra_compute))
        .with("wait", Value::time(imbalance.wait));
    let kernels = imbalance.extra_kernels.iter().take(NAMED_KERNELS).map(|(name, time)| {
        Message::new("stage-kernel")
            .with("name", Value::text(short_name(name)))
            .with("time", Value::Change(*time, Unit::Time))
    });
    match kernels.reduce(|first, next| Message::new("job-list").with("first", first).with("next", next)) {
        Some(kernels) => Message::new("stage-imbalance-in").with("imbalance", sentence).with("kernels", kernels),
        None => sentence,
    }
}

fn imbalance(job: &JobComparison) -> Option<Finding> {
    let imbalance = job.jobs.cand.imbalance.as_ref()?;
    let figure = job.jobs.each(|job| job.stage_gap);
    Some(Finding {
        cause: "stage imbalance",
        subject: Message::new("job-stage-subject").with("stage", id(imbalance.heaviest)).into(),
        figure,
        unit: Unit::Time,
        effect: figure.diff().filter(|&change| change != 0.0),
        sentence: imbalance_sentence(imbalance),
        next_step: Message::new("next-stage").with("stage", id(imbalance.heaviest)),
        link: Link::Rank(Side::Cand, imbalance.ranks[1]),
    })
}

/// The slowest of the links that are slow in the candidate only, or slower still.
fn slow_link(job: &JobComparison) -> Option<Finding> {
    let slow = job.links.iter().filter(|row| row.has_slowed() || (row.is_slow(Side::Cand) && !row.is_slow(Side::Base)));
    let reference =
        |row: &LinkRow| if row.has_slowed() { row.bandwidth().base } else { row.links.cand.as_ref()?.usual };
    let share = |row: &LinkRow| Figure::new(reference(row), row.bandwidth().cand).ratio().unwrap_or(1.0);
    let worst = slow.clone().min_by(|a, b| share(a).total_cmp(&share(b)))?;
    let ends = |key| Message::new(key).with("from", id(worst.from)).with("to", id(worst.to));
    let sentence = ends(if worst.has_slowed() { "link-slowed" } else { "link-slow" })
        .with("transport", worst.transport)
        .with("bandwidth", plain(worst.bandwidth().cand))
        .with("reference", plain(reference(worst)))
        .with("others", Value::count(slow.count() - 1));
    let is_its_end = |row: &&StragglerRow| {
        let Straggler { rank, reason, .. } = row.straggler;
        row.is_new == Some(true) && reason == Reason::Link && [worst.from, worst.to].contains(&rank)
    };
    Some(Finding {
        cause: "slow link",
        subject: ends("job-link-subject").into(),
        figure: worst.bandwidth(),
        unit: Unit::Plain,
        effect: job.stragglers.iter().find(is_its_end).map(|row| row.straggler.excess),
        sentence,
        next_step: ends("next-link"),
        link: Link::Communication,
    })
}

/// The lowest clock among the candidate's ranks whose events were read, against the baseline's.
fn lower_clock(job: &JobComparison) -> Option<Finding> {
    let (surveys, current) = (&job.surveys, job.jobs.each(|job| job.current));
    let suspects = job.jobs.cand.stragglers.iter().map(|straggler| straggler.rank).chain([current.cand]);
    let clocks = suspects.filter_map(|rank| Some((rank, surveys[Side::Cand].clock_mhz(rank)?)));
    let (rank, clock) = clocks.min_by(|a, b| a.1.total_cmp(&b.1))?;
    let figure = Pair::new(surveys[Side::Base].clock_mhz(current.base), Some(clock));
    (figure.ratio()? < LOWER_CLOCK).then(|| Finding {
        cause: "lower clock",
        subject: rank_subject(rank),
        figure,
        unit: Unit::Plain,
        effect: None,
        sentence: Message::new("clock-lower")
            .with("rank", id(rank))
            .with("cand", plain(figure.cand))
            .with("base", plain(figure.base))
            .with("base_rank", id(current.base)),
        next_step: Message::new("next-clock").with("rank", id(rank)),
        link: if rank == current.cand { Link::Hardware } else { Link::Rank(Side::Cand, rank) },
    })
}

/// One finding for errors and one for drops, each about its worst port.
fn faults(job: &JobComparison) -> Vec<Finding> {
    let of_side =
        |side| job.surveys[side].faults().flat_map(|(rank, faults)| faults.iter().map(move |fault| (rank, fault)));
    let before: FxHashMap<_, f64> =
        of_side(Side::Base).map(|(rank, fault)| ((rank, fault.key), fault.percent)).collect();
    let finding = |(is_drop, cause, key)| {
        let new = of_side(Side::Cand).filter(|(rank, fault)| {
            fault.is_drop() == is_drop && fault.percent > MORE_FAULTS * before.get(&(*rank, fault.key)).unwrap_or(&0.0)
        });
        let new: Vec<_> = new.collect();
        let &(rank, worst) = new.iter().max_by(|a, b| a.1.percent.total_cmp(&b.1.percent))?;
        let figure =
            Figure::new(before.get(&(rank, worst.key)).copied(), Some(worst.percent)).map(|rate| Some(rate? / 100.0));
        let sentence = Message::new(key)
            .with("source", worst.key.source)
            .with("ranks", list(new.iter().map(|(rank, _)| *rank)))
            .with("count", Value::count(new.chunk_by(|a, b| a.0 == b.0).count()))
            .with("rank", id(rank))
            .with("cand", Value::measured(figure.cand, Unit::Share))
            .with("base", Value::measured(figure.base, Unit::Share));
        let (subject, next_step) = (worst.key.source.into(), Message::new("next-packets").with("rank", id(rank)));
        let is_in_scope = new.iter().any(|(rank, _)| *rank == job.jobs.cand.current);
        let link = if is_in_scope { Link::Hardware } else { Link::Rank(Side::Cand, rank) };
        Some(Finding { cause, subject, figure, unit: Unit::Share, effect: None, sentence, next_step, link })
    };
    [(true, "packet drops", "packets-dropped"), (false, "packet errors", "packets-damaged")]
        .into_iter()
        .filter_map(finding)
        .collect()
}
