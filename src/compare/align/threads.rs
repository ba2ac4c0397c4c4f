//! Pairs threads by what they run, since their ids change from run to run.

use rustc_hash::FxHashMap;

use super::ThreadPair;
use super::forest::Forest;
use crate::model::{OperatorId, Pair, Side};

const BUCKETS: usize = 128;
/// Past a few hundred threads, each is tried only against those created about as early as it was.
const MOST_TRIALS: usize = 1 << 17;

/// How often a thread ran each name, hashed into buckets.
struct Signature {
    counts: [f32; BUCKETS],
    /// Its place among the threads that ran the very same.
    repeat: usize,
}

pub fn pair(forests: &Pair<Forest>) -> Vec<ThreadPair> {
    let threads = forests.each(|forest| &forest.step.step.operators);
    let signatures = forests.each(signatures);
    let is_main = |side: Side, place: usize| Some(threads[side][place].0) == forests[side].step.step.thread;
    let reach = (MOST_TRIALS / threads.base.len().max(1)).max(1);
    let mut candidates = Vec::new();
    for (base, a) in signatures.base.iter().enumerate() {
        let first = (base * threads.cand.len() / threads.base.len()).saturating_sub(reach);
        for (cand, b) in signatures.cand.iter().enumerate().skip(first).take(2 * reach) {
            let fold =
                |pick: fn(f32, f32) -> f32| a.counts.iter().zip(&b.counts).map(|(&a, &b)| pick(a, b)).sum::<f32>();
            // The threads that ran the step markers are twins however little they share.
            let likeness =
                fold(f32::min) / fold(f32::max) + f32::from(is_main(Side::Base, base) && is_main(Side::Cand, cand));
            if likeness > 0.0 || threads.all(|threads| threads.len() == 1) {
                candidates.push((likeness, a.repeat.abs_diff(b.repeat), Pair::new(base, cand)));
            }
        }
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    let mut taken = threads.each(|threads| vec![false; threads.len()]);
    let mut pairs: Vec<Pair<Option<usize>>> = Vec::new();
    for (_, _, places) in candidates {
        if !taken.base[places.base] && !taken.cand[places.cand] {
            (taken.base[places.base], taken.cand[places.cand]) = (true, true);
            pairs.push(places.map(Some));
        }
    }
    for (side, taken) in taken.iter() {
        let alone = (0..taken.len()).filter(|&place| !taken[place]);
        pairs.extend(alone.map(|place| Pair::from_fn(|own| (own == side).then_some(place))));
    }
    pairs.sort_by_key(|places| {
        let (side, place) =
            places.base.map_or_else(|| (Side::Cand, places.cand.unwrap_or(0)), |place| (Side::Base, place));
        (
            !is_main(side, place),
            side,
            forests[side].step.profile.capture.operators.span[threads[side][place].1.start].start,
        )
    });
    pairs
        .into_iter()
        .map(|places| Pair::from_fn(|side| places[side].map(|place| threads[side][place].clone())))
        .collect()
}

fn signatures(forest: &Forest) -> Vec<Signature> {
    let mut seen: FxHashMap<[u32; BUCKETS], usize> = FxHashMap::default();
    let signature = |rows: std::ops::Range<usize>| {
        let mut counts = [0u32; BUCKETS];
        rows.for_each(|row| counts[(forest.node(OperatorId::new(row)).identity >> 24) as usize % BUCKETS] += 1);
        let repeat = *seen.entry(counts).and_modify(|repeat| *repeat += 1).or_default();
        // The root keeps a few very common names from drowning the rest.
        Signature { counts: counts.map(|count| (count as f32).sqrt()), repeat }
    };
    forest.step.step.operators.iter().map(|(_, rows)| rows.clone()).map(signature).collect()
}
