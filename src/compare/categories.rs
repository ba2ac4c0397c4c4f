//! Keeps a kernel in one category where only one side shows the operators that tell it.

use crate::analysis::{Category, Profile};
use crate::model::{NameMap, Nanos, Pair};

/// A kernel that is `other` throughout one side takes, on both, the category of its longest call on the other.
/// Otherwise a bare kernel table or a graph replay would show its time as moving between categories.
pub(super) fn reconcile(sides: &mut Pair<Vec<Profile>>) {
    let mut unexplained: NameMap<Pair<bool>> = NameMap::default();
    for (side, profiles) in sides.iter() {
        let tasks = profiles.iter().flat_map(|profile| profile.kernel.iter().zip(&profile.category));
        for (&name, _) in tasks.filter(|(_, category)| **category == Category::Other) {
            unexplained.entry(name).or_default()[side] = true;
        }
    }
    let mut told: NameMap<Pair<Option<(Nanos, Category)>>> = NameMap::default();
    for (side, profiles) in sides.iter() {
        for profile in profiles {
            for id in profile.capture.tasks.ids().filter(|&id| profile.category[id] != Category::Other) {
                if unexplained.get(&profile.kernel[id]).is_some_and(|sides| sides[side.other()]) {
                    let longest = &mut told.entry(profile.kernel[id]).or_default()[side];
                    *longest = (*longest).max(Some((profile.capture.tasks.span[id].duration(), profile.category[id])));
                }
            }
        }
    }
    told.retain(|_, sides| sides.both().is_none());
    for profile in sides.base.iter_mut().chain(&mut sides.cand) {
        for (name, category) in profile.kernel.iter().zip(&mut profile.category) {
            *category = told.get(name).and_then(|sides| sides.either()).map_or(*category, |(_, told)| told);
        }
    }
}
