//! The waits, copies and reductions that HCCL runs inside a collective.

use rustc_hash::FxHashMap;

use crate::analysis::names::collective_kind;
use crate::analysis::{Profile, Scope, StepRef};
use crate::model::{Name, NameMap, Nanos, OverlayId, StreamId, TaskId, TaskKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Durations {
    pub calls: i64,
    pub total: Nanos,
    pub least: Nanos,
    pub most: Nanos,
}

impl Durations {
    pub const NONE: Self = Self { calls: 0, total: 0, least: Nanos::MAX, most: 0 };

    pub fn add(&mut self, time: Nanos) {
        *self = Self {
            calls: self.calls + 1,
            total: self.total + time,
            least: self.least.min(time),
            most: self.most.max(time),
        };
    }
}

/// By the collective's kind and the sub-task's name. `None` where collectives ran but no sub-task was recorded.
pub fn of(scope: &Scope) -> Option<FxHashMap<(&'static str, Name), Durations>> {
    let (mut found, mut kinds) = (FxHashMap::default(), NameMap::default());
    for (capture, profile) in scope.profiles.iter().enumerate() {
        let overlays = &profile.capture.overlays;
        for (id, collective) in with_collectives(profile) {
            if profile.task_step[collective].is_some_and(|step| scope.place_of(StepRef { capture, step }).is_some()) {
                let kind =
                    *kinds.entry(profile.collective_name(collective)).or_insert_with_key(|name| collective_kind(name));
                found.entry((kind, overlays.name[id])).or_insert(Durations::NONE).add(overlays.span[id].duration());
            }
        }
    }
    let is_silent = || scope.has_tasks() && scope.profiles.iter().all(|profile| profile.busy.comm.spans().is_empty());
    (!found.is_empty() || is_silent()).then_some(found)
}

/// A group's planes follow its lane, and a sub-task belongs to the collective on that lane during which it starts.
fn with_collectives(profile: &Profile) -> impl Iterator<Item = (OverlayId, TaskId)> {
    let (streams, tasks, overlays) = (&profile.capture.streams, &profile.capture.tasks, &profile.capture.overlays);
    let mut collectives = vec![Vec::new(); streams.len()];
    for &id in profile.on_device.iter().filter(|&&id| tasks.kind[id] == TaskKind::Comm) {
        collectives[tasks.stream[id]].push(id);
    }
    let mut latest_group = None;
    let group_of_plane = |(place, stream): (usize, &crate::model::Stream)| {
        let is_plane = stream.label.starts_with("Plane");
        if !is_plane {
            latest_group = Some(StreamId::new(place));
        }
        latest_group.filter(|_| is_plane)
    };
    let groups: Vec<Option<StreamId>> = streams.iter().enumerate().map(group_of_plane).collect();
    overlays.ids().filter_map(move |id| {
        let (candidates, start) = (&collectives[groups[overlays.stream[id]]?], overlays.span[id].start);
        let collective = *candidates[..candidates.partition_point(|&task| tasks.span[task].start <= start)].last()?;
        (start <= tasks.span[collective].end).then_some((id, collective))
    })
}
