//! The selected slice, and what stands for it on the other side.

use super::rows::Slice;
use super::scene::{Scene, Seat};
use crate::compare::timeline::Event;
use crate::model::{Nanos, Pair, Side, Span};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Focus {
    /// The side that was picked.
    pub side: Side,
    pub slice: Slice,
    pub ends: Pair<Option<End>>,
}

/// One end of the ribbon: a slice, or one side of a replaced group.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct End {
    /// A group's first.
    pub slice: Slice,
    pub seat: Seat,
    pub span: Span,
    /// The group's row in the aligned tree.
    pub group: Option<usize>,
}

impl Focus {
    /// Leads to the slice's twin, or to what took its place.
    pub fn of_slice(scene: &Scene, side: Side, slice: Slice) -> Self {
        let slices = scene.both(side, slice);
        let replacement = |other| End::of_group(scene, other, scene.link.twins.group_around(side, slice.event()?)?);
        let end =
            |side: Side| slices[side].map_or_else(|| replacement(side), |slice| End::of_slice(scene, side, slice));
        Self { side, slice, ends: Pair::from_fn(end) }
    }

    /// A row of the aligned tree, as picked on the baseline if that has it.
    pub fn of_row(scene: &Scene, row: usize) -> Option<Self> {
        let calls = scene.comparison().tree.rows.get(row)?.calls;
        if let Some((side, id)) = calls.iter().find_map(|(side, &id)| Some((side, id?))) {
            return Some(Self::of_slice(scene, side, id.into()));
        }
        let ends = Pair::from_fn(|side| End::of_group(scene, side, row));
        ends.iter().find_map(|(side, &end)| Some(Self { side, slice: end?.slice, ends }))
    }

    pub fn spans(self) -> Pair<Option<Span>> {
        self.ends.map(|end| Some(end?.span))
    }

    /// How much later the candidate gets here. Without a twin, that is read off the drift.
    pub fn lag(self, scene: &Scene) -> Option<Nanos> {
        let starts = Pair::from_fn(|side| Some(self.ends[side]?.span.start - scene.origin(side)));
        match starts.both() {
            Some(starts) => Some(starts.cand - starts.base),
            None => scene.lag_at(self.side, self.slice.kind.place(), self.ends[self.side]?.span.start),
        }
    }
}

impl End {
    fn of_slice(scene: &Scene, side: Side, slice: Slice) -> Option<Self> {
        let sheet = &scene.sheets[side];
        Some(Self { slice, seat: sheet.seat(slice)?, span: sheet.span(slice), group: None })
    }

    /// A side that launches a graph instead of the calls has only its tasks.
    fn of_group(scene: &Scene, side: Side, row: usize) -> Option<Self> {
        let (group, sheet) = (scene.comparison().tree.group(row)?, &scene.sheets[side]);
        let slices: Vec<Slice> = match &group.calls[side][..] {
            [] => group.tasks[side].iter().map(|&id| id.into()).collect(),
            calls => calls.iter().map(|&id| id.into()).collect(),
        };
        let span = slices.iter().map(|&slice| sheet.span(slice)).reduce(Span::hull)?;
        Some(Self { span, group: Some(row), ..Self::of_slice(scene, side, slices[0])? })
    }

    /// At most `most` of the tasks that it launched, evenly spread, or the call that launched it.
    pub fn partners(self, scene: &Scene, side: Side, most: usize) -> Vec<Slice> {
        let profile = &scene.sheets[side].profile;
        let tasks = match (self.slice.event(), self.group) {
            (Some(Event::Call(_)), Some(row)) => scene.comparison().tree.tasks(row, side),
            (Some(Event::Call(id)), None) => profile.all_tasks(id),
            (Some(Event::Task(id)), _) => return profile.owner[id].into_iter().map(Slice::from).collect(),
            (None, _) => &[],
        };
        tasks.iter().step_by(tasks.len().div_ceil(most).max(1)).map(|&task| task.into()).collect()
    }
}
