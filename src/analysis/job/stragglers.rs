//! The ranks that the others wait for.
//!
//! The members of a collective finish together, so the one that waited least came last. Ranks are only ever set
//! against others of their stage in the same step, which needs no common clock.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Job, RankFigures, StepKey};
use crate::analysis::{Parts, median};
use crate::model::RankId;

/// Shares of the step. A wait below the first is ignored, or below the second when it repeats over several steps.
const NOTABLE: f64 = 0.05;
const NOTABLE_IF_REPEATED: f64 = 0.03;
/// A wait this long is reported however uneven the steps and ranks are.
const GLARING: f64 = 0.15;
/// A rank that is less late than this share of the latest is itself waiting for that one.
const AMONG_THE_LAST: f64 = 0.8;
/// Standard errors over steps, and standard deviations over ranks, that set a wait apart from jitter.
const STEADY: f64 = 4.0;
const OUTLYING: f64 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Compute,
    Free,
    Link,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Straggler {
    pub rank: RankId,
    pub stage: usize,
    /// How long the others wait for it in a step.
    pub excess: f64,
    pub reason: Reason,
    /// How much more time it spends on that than its peers do.
    pub extra: f64,
    /// Most of the wait has another reason: its step is shorter, since it began after the others'.
    pub starts_late: bool,
    /// The rank of its stage that waits for the median time.
    pub typical: RankId,
}

/// A rank against its peers in each step.
#[derive(Clone, Default)]
struct Leads {
    late: Vec<f64>,
    compute: Vec<f64>,
    idle: Vec<f64>,
    /// Only the share that no compute hides.
    transit: Vec<f64>,
}

type ByStep = FxHashMap<(RankId, StepKey), f64>;

pub(super) fn of(job: &Job) -> Vec<Straggler> {
    let charges = charges(job);
    let mut stragglers: Vec<Straggler> = job.stages().flat_map(|ranks| in_stage(job, ranks, &charges)).collect();
    stragglers.sort_by(|a, b| b.excess.total_cmp(&a.excess).then(a.rank.cmp(&b.rank)));
    stragglers
}

/// The rank that waits glaringly longer than the rest of its stage, and by how much.
pub(super) fn longest_wait(job: &Job) -> Option<(RankId, f64)> {
    let mut waits = Vec::new();
    for ranks in job.stages() {
        let exposed =
            |rank: &RankFigures| Some((rank.id, rank.mean(&job.steps, |step| Some(step.parts?.exposed_comm))?));
        let (ids, exposed): (Vec<RankId>, Vec<f64>) = ranks.iter().filter_map(exposed).unzip();
        if let Some(step) = job.typical(ranks, |step| step.duration).filter(|_| ids.len() > 1) {
            waits.extend(
                ids.into_iter().zip(above_peers(exposed.into_iter())).filter(|&(_, wait)| wait > GLARING * step),
            );
        }
    }
    waits.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))
}

/// How far each value is above the median of the others.
fn above_peers(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let values: Vec<f64> = values.collect();
    let mut sorted = values.clone();
    sorted.sort_unstable_by(f64::total_cmp);
    let above = |&value: &f64| {
        let other = |nth: usize| if sorted[nth] < value { sorted[nth] } else { sorted[nth + 1] };
        value - (other((sorted.len() - 1) / 2) + other((sorted.len() - 2) / 2)) / 2.0
    };
    values.iter().map(above).collect()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

/// How long each rank kept its stage waiting in collectives. Ranks that shared none with their stage are absent.
fn charges(job: &Job) -> ByStep {
    let stages: FxHashMap<RankId, usize> = job.ranks.iter().map(|rank| (rank.id, rank.stage)).collect();
    let (mut charges, mut seen) = (ByStep::default(), FxHashSet::default());
    for rank in &job.ranks {
        for call in rank.calls.iter().flatten().filter(|call| !call.is_point_to_point()) {
            if !seen.insert((rank.stage, call.step, call.id)) {
                continue;
            }
            let shares = job.instances[&(call.step, call.id)].iter().filter(|share| stages[&share.rank] == rank.stage);
            if shares.clone().count() > 1 {
                let late = above_peers(shares.clone().map(|share| -share.elapsed as f64));
                let least = AMONG_THE_LAST * late.iter().copied().fold(0.0, f64::max);
                for (share, late) in shares.zip(late) {
                    *charges.entry((share.rank, call.step)).or_default() += if late >= least { late } else { 0.0 };
                }
            }
        }
    }
    charges
}

fn transits(ranks: &[RankFigures]) -> ByStep {
    let mut transits = ByStep::default();
    for rank in ranks {
        for (step, transit) in rank.calls.iter().flatten().filter_map(|call| Some((call.step, call.transit?))) {
            *transits.entry((rank.id, step)).or_default() += transit as f64;
        }
    }
    transits
}

fn leads(job: &Job, ranks: &[RankFigures], charges: &ByStep) -> Vec<Leads> {
    let (mut leads, transits) = (vec![Leads::default(); ranks.len()], transits(ranks));
    for &key in &job.steps {
        let rows: Vec<(usize, Parts)> =
            ranks.iter().enumerate().filter_map(|(place, rank)| Some((place, rank.step(key)?.parts?))).collect();
        if rows.len() < 2 || rows.iter().all(|(_, parts)| parts.exposed_comm == 0) {
            continue;
        }
        let of_parts = |figure: fn(&Parts) -> f64| above_peers(rows.iter().map(|(_, parts)| figure(parts)));
        let if_all_have = |figures: &ByStep| {
            let known: Option<Vec<f64>> =
                rows.iter().map(|&(place, _)| figures.get(&(ranks[place].id, key)).copied()).collect();
            known.map(|figures| above_peers(figures.into_iter()))
        };
        let waits_less = of_parts(|parts| -parts.exposed_comm as f64);
        let compute = of_parts(|parts| parts.compute as f64);
        let idle = of_parts(|parts| parts.free as f64 + parts.host_only.unwrap_or(0) as f64);
        let least_exposed = rows.iter().map(|(_, parts)| parts.exposed_comm).min().unwrap_or(0) as f64;
        let (charged, transit) = (if_all_have(charges), if_all_have(&transits));
        for (row, &(place, _)) in rows.iter().enumerate() {
            // Waiting that is hidden behind compute costs nothing, so the exposed time bounds the charge.
            let waited_for = charged.as_ref().map_or(waits_less[row], |charged| charged[row].min(waits_less[row]));
            // More compute makes a rank late unless it has that much less idle time.
            let computes_on = compute[row].min(compute[row] + idle[row]);
            let lead = &mut leads[place];
            lead.late.push(if charged.is_none() && computes_on > 0.0 {
                waited_for.max(computes_on)
            } else {
                waited_for
            });
            lead.compute.push(compute[row]);
            lead.idle.push(idle[row]);
            // The rank that came last waited for no one, so its exposed time is all that transfers cost.
            let exposed_share = || (least_exposed / transits[&(ranks[place].id, key)]).min(1.0);
            lead.transit.extend(transit.as_ref().map(|transit| transit[row] * exposed_share()));
        }
    }
    leads
}

/// Whether a wait is long enough to matter and, over three steps or more, steady.
fn is_notable(waits: &[f64], step: f64) -> bool {
    let (usual, count) = (mean(waits), waits.len() as f64);
    if waits.len() < 3 {
        return usual >= NOTABLE * step;
    }
    let variance = waits.iter().map(|wait| (wait - usual).powi(2)).sum::<f64>() / (count - 1.0);
    usual >= NOTABLE_IF_REPEATED * step && usual >= STEADY * (variance / count).sqrt()
}

/// The standard deviation of ordinary ranks, from how far each rank is from its peers. A few ranks tell nothing.
fn jitter(mut distances: Vec<f64>) -> f64 {
    /// The median distance in a normal distribution, and the median deviation of those distances.
    const NORMAL: [f64; 2] = [0.6745, 0.399];
    let usual = median(&mut distances).unwrap_or(0.0);
    let mut deviations: Vec<f64> = distances.iter().map(|distance| (distance - usual).abs()).collect();
    match distances.len() {
        ..8 => 0.0,
        8..16 => usual / NORMAL[0],
        // Where one of two machines is slow, every rank is far from its peers, but all by the same amount.
        _ => median(&mut deviations).unwrap_or(0.0) / NORMAL[1],
    }
}

fn in_stage(job: &Job, ranks: &[RankFigures], charges: &ByStep) -> Vec<Straggler> {
    let Some(step) = job.typical(ranks, |step| step.duration).filter(|&step| step > 0.0) else { return Vec::new() };
    let leads = leads(job, ranks, charges);
    let mut by_lateness: Vec<(f64, usize)> = leads
        .iter()
        .enumerate()
        .filter(|(_, lead)| !lead.late.is_empty())
        .map(|(at, lead)| (mean(&lead.late), at))
        .collect();
    by_lateness.sort_by(|a, b| a.0.total_cmp(&b.0));
    let Some(&(latest, _)) = by_lateness.last() else { return Vec::new() };
    let spread = jitter(by_lateness.iter().map(|(late, _)| late.abs()).collect());
    let judge = |&(late, place): &(f64, usize)| {
        let (rank, lead) = (&ranks[place], &leads[place]);
        let stands_out = late >= GLARING * step || (is_notable(&lead.late, step) && late >= OUTLYING * spread);
        let has_slow_link = || job.links.iter().any(|link| link.is_slow && [link.from, link.to].contains(&rank.id));
        let (excess, reason, extra) = match (mean(&lead.compute), mean(&lead.idle), mean(&lead.transit)) {
            (compute, idle, _) if stands_out && late >= AMONG_THE_LAST * latest => {
                if compute >= idle {
                    (late, Reason::Compute, compute)
                } else {
                    (late, Reason::Free, idle)
                }
            }
            (.., transit) if is_notable(&lead.transit, step) && has_slow_link() => (transit, Reason::Link, transit),
            _ => return None,
        };
        let peers = by_lateness.iter().filter(|(_, other)| *other != place);
        let typical = ranks[peers.into_iter().nth((by_lateness.len().checked_sub(2)?) / 2)?.1].id;
        let starts_late = reason != Reason::Link && mean(&lead.compute) + mean(&lead.idle) < excess / 2.0;
        Some(Straggler { rank: rank.id, stage: rank.stage, excess, reason, extra, starts_late, typical })
    };
    by_lateness.iter().filter_map(judge).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_not_among_its_own_peers() {
        assert_eq!(above_peers([1.0, 5.0].into_iter()), [-4.0, 4.0]);
        assert_eq!(above_peers([1.0, 2.0, 9.0].into_iter()), [-4.5, -3.0, 7.5]);
        assert_eq!(above_peers([3.0, 3.0, 3.0, 10.0].into_iter()), [0.0, 0.0, 0.0, 7.0]);
    }
}
