//! The traffic between each two ranks.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{StepKey, Survey};
use crate::analysis::median;
use crate::model::{LinkRecord, Message, Name, RankId, Traffic, Value};
use crate::read::job::communicator_id;

/// A link with less than this share of the bandwidth that it is set against is slow.
pub const SLOW: f64 = 0.7;
/// Below this many bytes a step, latency and not the link decides the bandwidth.
const TELLING_BYTES: f64 = 1e6;
/// Links whose loads differ by more than this factor are not set against each other.
const LOAD_FACTOR: f64 = 4.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub transport: Name,
    pub from: RankId,
    pub to: RankId,
    /// In a step.
    pub traffic: Traffic,
    /// The median bandwidth of this transport's links under a like load, in GB/s.
    pub usual: Option<f64>,
    pub is_slow: bool,
}

impl Link {
    /// Whether it carries so little that its bandwidth says nothing.
    pub fn is_idle(&self) -> bool {
        self.traffic.bytes < TELLING_BYTES
    }

    fn is_telling(&self) -> bool {
        self.from != self.to && !self.is_idle()
    }

    /// Whether both carry enough, and alike enough, for their bandwidths to be compared.
    pub fn is_like(&self, other: &Self) -> bool {
        let (own, others) = (self.traffic.bytes, other.traffic.bytes);
        self.is_telling() && other.is_telling() && own.max(others) <= LOAD_FACTOR * own.min(others)
    }
}

/// Sorted by transport, source and destination.
pub(super) fn of(survey: &Survey, steps: &[StepKey], notices: &mut Vec<Message>) -> Vec<Link> {
    let numbers: FxHashSet<i64> = steps.iter().map(|step| step.number).collect();
    let own = survey.tables.values().flat_map(|tables| &tables.links);
    let is_all_read = survey.tables.values().all(|tables| !tables.links.is_empty());
    let records: Vec<&LinkRecord> = if is_all_read || survey.cluster.links.is_empty() {
        own.collect()
    } else {
        survey.cluster.links.iter().collect()
    };
    let (members, mut unplaced) = (Members::new(survey), FxHashSet::default());
    let (mut sums, mut recorded) = (BTreeMap::<_, Traffic>::new(), FxHashSet::default());
    for record in records.into_iter().filter(|record| numbers.is_empty() || numbers.contains(&record.step)) {
        recorded.insert(record.step);
        match (members.global(record.group, record.from), members.global(record.group, record.to)) {
            (Some(from), Some(to)) => *sums.entry((record.transport, from, to)).or_default() += record.traffic,
            _ => _ = unplaced.insert((record.group, record.from, record.to)),
        }
    }
    if !unplaced.is_empty() {
        notices.push(Message::new("job-links-unplaced").with("count", Value::count(unplaced.len())));
    }
    let count = steps.iter().filter(|step| recorded.contains(&step.number)).count().max(recorded.len()) as f64;
    let link = |((transport, from, to), sum): (_, Traffic)| {
        let traffic = Traffic { bytes: sum.bytes / count, nanos: sum.nanos / count };
        Link { transport, from, to, traffic, usual: None, is_slow: false }
    };
    let mut links: Vec<Link> = sums.into_iter().filter(|(_, sum)| sum.nanos > 0.0).map(link).collect();
    links.chunk_by_mut(|a, b| a.transport == b.transport).for_each(mark_slow);
    links
}

fn mark_slow(links: &mut [Link]) {
    let mut order: Vec<usize> = (0..links.len()).filter(|&at| links[at].is_telling()).collect();
    order.sort_by(|&a, &b| links[b].traffic.bytes.total_cmp(&links[a].traffic.bytes));
    let mut rest = &order[..];
    while let Some(&heaviest) = rest.first() {
        let alike;
        (alike, rest) = rest.split_at(rest.partition_point(|&at| links[at].is_like(&links[heaviest])).max(1));
        let mut bandwidths: Vec<f64> = alike.iter().filter_map(|&at| links[at].traffic.bandwidth()).collect();
        let usual = median(&mut bandwidths).filter(|_| alike.len() >= 3);
        for &at in alike {
            links[at].usual = usual;
            links[at].is_slow = links[at].traffic.bandwidth().zip(usual).is_some_and(|(own, usual)| own < SLOW * usual);
        }
    }
}

/// The global rank of each communicator's members.
struct Members {
    known: FxHashMap<(u64, RankId), RankId>,
    /// The communicators in which some known member's number is not its global rank.
    renumbered: FxHashSet<u64>,
}

impl Members {
    /// From the metadata, and else from the number under which each rank records its own copies.
    fn new(survey: &Survey) -> Self {
        let (mut known, mut listed) = (FxHashMap::default(), FxHashSet::default());
        for (&id, tables) in survey.tables.iter() {
            let own = tables.links.iter().filter(|link| link.from == link.to);
            known.extend(own.filter_map(|link| Some(((link.group?, link.from), id))));
        }
        for group in survey.run.ranks.iter().flat_map(|rank| &rank.captures).flat_map(|source| &source.settings.groups)
        {
            let id = communicator_id(&group.name);
            if listed.insert(id) {
                known.extend((0..).zip(&group.ranks).map(|(local, &global)| ((id, local), global)));
            }
        }
        let renumbered = known.iter().filter(|((_, local), global)| local != *global).map(|((id, _), _)| *id).collect();
        Self { known, renumbered }
    }

    fn global(&self, group: Option<u64>, local: RankId) -> Option<RankId> {
        let Some(group) = group else { return Some(local) };
        self.known.get(&(group, local)).copied().or((!self.renumbered.contains(&group)).then_some(local))
    }
}
