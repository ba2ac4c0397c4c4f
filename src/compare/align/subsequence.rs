//! What two long lists have in common, in order, at a cost close to linear.

use std::hash::Hash;

use similar::algorithms::{Capture, diff_slices};
use similar::{Algorithm, DiffTag};

use crate::model::Pair;

/// An exact search costs the square of the differences that it meets, so it takes about this many at a time.
const EXACT_DIFFERENCES: usize = 1024;

/// The places of each pair of equal tokens, ascending.
pub fn common_places<T: Eq + Hash>(tokens: Pair<&[T]>) -> Vec<Pair<usize>> {
    if tokens.base == tokens.cand {
        return (0..tokens.base.len()).map(|place| Pair::new(place, place)).collect();
    }
    let quick = search(Algorithm::Myers, tokens);
    let differences = tokens.base.len() + tokens.cand.len() - 2 * quick.len();
    // Among repeated layers the quick search slips by whole layers. An exact one does not.
    let exact = (differences < quick.len()).then(|| exact_pairs(tokens, differences)).flatten();
    std::cmp::max_by_key(quick, exact.unwrap_or_default(), Vec::len)
}

/// Searches window by window. Gives up at a block of differences too large for one.
fn exact_pairs<T: Eq + Hash>(tokens: Pair<&[T]>, differences: usize) -> Option<Vec<Pair<usize>>> {
    let length = (tokens.base.len() + tokens.cand.len()) * EXACT_DIFFERENCES / differences.max(1);
    let (mut exact, mut rest) = (Vec::new(), tokens);
    while rest.all(|rest| !rest.is_empty()) {
        let window = rest.map(|rest| &rest[..length.min(rest.len())]);
        let mut pairs = search(Algorithm::RawMyers, window);
        if rest.any(|rest| rest.len() > length) {
            // The window's end is arbitrary, so the pairs near it are searched again.
            pairs.retain(|places| places.all(|&place| place < length / 2));
        }
        let Some(&last) = pairs.last() else { return rest.all(|rest| rest.len() <= length).then_some(exact) };
        let from = Pair::from_fn(|side| tokens[side].len() - rest[side].len());
        exact.extend(pairs.iter().map(|places| Pair::from_fn(|side| from[side] + places[side])));
        rest = Pair::from_fn(|side| &rest[side][last[side] + 1..]);
    }
    Some(exact)
}

fn search<T: Eq + Hash>(algorithm: Algorithm, tokens: Pair<&[T]>) -> Vec<Pair<usize>> {
    let mut diff = Capture::new();
    let Ok(()) = diff_slices(algorithm, &mut diff, tokens.base, tokens.cand);
    let equal = diff.ops().iter().filter(|edit| edit.tag() == DiffTag::Equal);
    equal.flat_map(|edit| edit.old_range().zip(edit.new_range())).map(|(i, j)| Pair::new(i, j)).collect()
}
