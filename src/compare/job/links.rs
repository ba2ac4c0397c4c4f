//! Each link on both sides.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::ranks::{id, yes_or_no};
use crate::analysis::job::Job;
use crate::analysis::job::links::{Link, SLOW};
use crate::compare::table::Rows;
use crate::model::{Figure, Name, Pair, RankId, Side, Unit, Value};

pub struct LinkRow {
    pub transport: Name,
    pub from: RankId,
    pub to: RankId,
    pub links: Pair<Option<Link>>,
}

impl LinkRow {
    /// In GB/s.
    pub fn bandwidth(&self) -> Figure {
        self.links.each(|link| link.as_ref()?.traffic.bandwidth())
    }

    pub fn time(&self) -> Figure {
        self.links.each(|link| Some(link.as_ref()?.traffic.nanos))
    }

    /// On this side, or with `None` on either.
    pub fn is_idle(&self, side: Option<Side>) -> bool {
        self.links
            .iter()
            .any(|(own, link)| side.is_none_or(|side| side == own) && link.as_ref().is_some_and(Link::is_idle))
    }

    /// Whether the candidate has much less bandwidth than the baseline under a like load.
    pub fn has_slowed(&self) -> bool {
        let is_like = self.links.each(Option::as_ref).both().is_some_and(|links| links.base.is_like(links.cand));
        is_like && self.bandwidth().ratio().is_some_and(|ratio| ratio < SLOW)
    }

    /// Against the side's other links, or in the candidate also against the baseline.
    pub fn is_slow(&self, side: Side) -> bool {
        self.links[side].as_ref().is_some_and(|link| link.is_slow) || (side == Side::Cand && self.has_slowed())
    }
}

/// The links of one transport as a square of cells. Past a size that can be read, neighbouring ranks share a cell.
pub struct Matrix {
    pub transport: Name,
    /// All that there are: first one with a slow link, then those with traffic between ranks.
    pub transports: Vec<Name>,
    /// The first rank of each row and column.
    pub ranks: Vec<RankId>,
    pub ranks_per_cell: usize,
    /// For the baseline, the candidate and their difference: by row and column, the place of the worst link.
    pub cells: [BTreeMap<(usize, usize), usize>; 3],
    /// In GB/s.
    pub highest_bandwidth: f64,
}

/// Sorts the worst link first: whether it is not slow, whether it is idle, and its bandwidth or ratio.
type Quality = (bool, bool, f64);

impl Matrix {
    const MOST_CELLS: usize = 64;

    /// Of the `wanted` transport if there is such a one, else of the first.
    pub fn new(links: &[LinkRow], wanted: Option<Name>) -> Self {
        let transports = transports(links);
        let transport =
            wanted.filter(|name| transports.contains(name)).or(transports.first().copied()).unwrap_or_default();
        let own = || links.iter().enumerate().filter(|(_, link)| link.transport == transport);
        let ranks: BTreeSet<RankId> = own().flat_map(|(_, link)| [link.from, link.to]).collect();
        let ranks_per_cell = ranks.len().div_ceil(Self::MOST_CELLS).next_power_of_two();
        let ranks: Vec<RankId> = ranks.into_iter().step_by(ranks_per_cell).collect();
        let worst = |quality: &dyn Fn(&LinkRow) -> Option<Quality>| {
            let mut cells = BTreeMap::new();
            for (place, link) in own().filter(|(_, link)| quality(link).is_some()) {
                let [row, column] = [link.from, link.to].map(|rank| ranks.partition_point(|&first| first <= rank) - 1);
                let kept = cells.entry((row, column)).or_insert(place);
                *kept = if quality(link) < quality(&links[*kept]) { place } else { *kept };
            }
            cells
        };
        let [base, cand] = Side::BOTH
            .map(|side| worst(&|link| Some((!link.is_slow(side), link.is_idle(Some(side)), link.bandwidth()[side]?))));
        let cells =
            [base, cand, worst(&|link| Some((!link.has_slowed(), link.is_idle(None), link.bandwidth().ratio()?)))];
        let highest_bandwidth = own().map(|(_, link)| link.bandwidth().largest()).fold(0.0, f64::max);
        Self { transport, transports, ranks, ranks_per_cell, cells, highest_bandwidth }
    }
}

fn transports(links: &[LinkRow]) -> Vec<Name> {
    let mut transports: Vec<&[LinkRow]> = links.chunk_by(|a, b| a.transport == b.transport).collect();
    transports.sort_by_key(|links| {
        let is_busy = links.iter().any(|link| link.from != link.to && !link.is_idle(None));
        (!links.iter().any(|link| link.is_slow(Side::Cand)), !is_busy)
    });
    transports.into_iter().map(|links| links[0].transport).collect()
}

/// By transport, source and destination.
pub(super) fn table(jobs: &Pair<Arc<Job>>) -> Rows<LinkRow> {
    let mut pairs = BTreeMap::<_, Pair<Option<Link>>>::new();
    for (side, job) in jobs.iter() {
        for link in &job.links {
            let is_local = link.transport == "LOCAL";
            pairs.entry((is_local, link.transport, link.from, link.to)).or_default()[side] = Some(link.clone());
        }
    }
    let rows = pairs.into_iter().map(|((_, transport, from, to), links)| LinkRow { transport, from, to, links });
    Rows::define("links", rows.collect())
        .column("transport", |row: &LinkRow| row.transport)
        .column("src_rank", |row| id(row.from))
        .column("dst_rank", |row| id(row.to))
        .compared("link_gb_s", Unit::Plain, LinkRow::bandwidth)
        .figure("sent_bytes", Unit::Bytes, |row| row.links.each(|link| Some(link.as_ref()?.traffic.bytes)))
        .figure("transit_us", Unit::Time, LinkRow::time)
        .paired("is_slow", |row, side| {
            row.links[side].as_ref().map_or(Value::Unknown, |_| yes_or_no(row.is_slow(side)))
        })
        .finish()
}
