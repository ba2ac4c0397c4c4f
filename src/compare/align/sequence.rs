//! Pairs two lists of siblings in order, at a cost close to linear.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::forest::Node;
use super::subsequence::common_places;
use crate::model::Pair;

/// Lists, and differences within longer ones, are searched whole up to this many cells.
const WHOLE_SEARCH: usize = 1 << 16;
/// How far the search may stray from the rough pairing of long lists.
const BAND: usize = 24;

/// The places of each pair, ascending.
pub fn align(base: &[Node], cand: &[Node]) -> Vec<Pair<usize>> {
    // Ties must fall the same way when the sides are swapped.
    if base.iter().map(|node| node.subtree).gt(cand.iter().map(|node| node.subtree)) {
        return align(cand, base).into_iter().map(|places| Pair::new(places.cand, places.base)).collect();
    }
    let equal = |(a, b): &(&Node, &Node)| a.subtree == b.subtree;
    let head = base.iter().zip(cand).take_while(equal).count();
    let tail = base[head..].iter().rev().zip(cand[head..].iter().rev()).take_while(equal).count();
    let ends = Pair::new(base.len() - tail, cand.len() - tail);
    let (base, cand) = (&base[head..ends.base], &cand[head..ends.cand]);
    let middle = match base.len() * cand.len() {
        0 => Vec::new(),
        cells if cells <= WHOLE_SEARCH => search(base, cand, &vec![0..cand.len(); base.len()]),
        _ => search(base, cand, &band(&rough_pairs(base, cand), Pair::new(base.len(), cand.len()))),
    };
    let middle = middle.into_iter().map(|places| places.map(|place| place + head));
    (0..head)
        .map(|place| Pair::new(place, place))
        .chain(middle)
        .chain((0..tail).map(|place| ends.map(|end| end + place)))
        .collect()
}

/// How strongly two calls of one identity look like twins.
fn score(a: &Node, b: &Node) -> u32 {
    // Any pair beats none: the shapes or the kernels may be just what changed.
    let identity = 64;
    // Among repeated names, shapes tell the query projection from the output projection.
    let shapes = if a.shaped == b.shaped { 48 } else { 0 };
    let (shared, all) = ((a.descendants & b.descendants).count_ones(), (a.descendants | b.descendants).count_ones());
    // Two large, alike subtrees are worth several pairs of leaves, but not without bound.
    let descendants = 24 * (1 + a.weight.min(b.weight).ilog2()) * (shared + 1) / (all + 1);
    // Only a tie-breaker, since two different layers can lose the same child.
    let exact = u32::from(a.subtree == b.subtree);
    identity + shapes + descendants + exact
}

/// The best pairing in which each baseline call takes a candidate from its own range.
fn search(base: &[Node], cand: &[Node], ranges: &[Range<usize>]) -> Vec<Pair<usize>> {
    #[derive(Clone, Copy)]
    enum Move {
        Pair,
        SkipBase,
        SkipCand,
    }
    let mut moves = Vec::with_capacity(ranges.iter().map(Range::len).sum());
    // The best score with the first `j` candidates, filled in up to `reached`.
    let mut best = vec![0u64; cand.len() + 1];
    let mut reached = 0;
    for (a, range) in base.iter().zip(ranges) {
        let carried = best[reached];
        best[reached..=range.end].fill(carried);
        reached = range.end;
        let mut diagonal = best[range.start];
        for j in range.clone() {
            let paired = if a.identity == cand[j].identity { diagonal + u64::from(score(a, &cand[j])) } else { 0 };
            diagonal = best[j + 1];
            let skipped = if best[j] > diagonal { (best[j], Move::SkipCand) } else { (diagonal, Move::SkipBase) };
            let (total, step) = if paired > skipped.0 { (paired, Move::Pair) } else { skipped };
            best[j + 1] = total;
            moves.push(step);
        }
    }
    let (mut pairs, mut j, mut row_end) = (Vec::new(), cand.len(), moves.len());
    for (i, range) in ranges.iter().enumerate().rev() {
        row_end -= range.len();
        j = j.min(range.end);
        while j > range.start {
            match moves[row_end + j - 1 - range.start] {
                Move::SkipCand => j -= 1,
                Move::SkipBase => break,
                Move::Pair => {
                    j -= 1;
                    pairs.push(Pair::new(i, j));
                    break;
                }
            }
        }
    }
    pairs.reverse();
    pairs
}

/// A quick pairing by name and shapes alone.
fn rough_pairs(base: &[Node], cand: &[Node]) -> Vec<Pair<usize>> {
    let shapes = |nodes: &[Node]| nodes.iter().map(|node| node.shaped).collect::<FxHashSet<u64>>();
    let shared = &shapes(base) & &shapes(cand);
    let token = |node: &Node| if shared.contains(&node.shaped) { node.shaped } else { node.identity };
    let tokens = Pair::new(base, cand).map(|nodes| nodes.iter().map(token).collect::<Vec<_>>());
    common_places(tokens.each(Vec::as_slice))
}

/// For each baseline call, the candidates near the rough pairing. Both ends of the ranges ascend.
fn band(rough: &[Pair<usize>], lengths: Pair<usize>) -> Vec<Range<usize>> {
    let mut ranges = Vec::with_capacity(lengths.base);
    let mut next = Pair::new(0, 0);
    for &places in rough.iter().chain([&lengths]) {
        let (rows, columns) = (places.base - next.base, places.cand - next.cand);
        ranges.extend((0..rows).map(|row| match rows * columns {
            ..=WHOLE_SEARCH => next.cand..places.cand,
            _ => next.cand + row * columns / rows..next.cand + (row + 1) * columns / rows,
        }));
        ranges.push(places.cand..places.cand + 1);
        next = places.map(|place| place + 1);
    }
    let widened = |row: usize| {
        ranges[row.saturating_sub(BAND)].start..ranges[(row + BAND).min(lengths.base)].end.min(lengths.cand)
    };
    (0..lengths.base).map(widened).collect()
}
