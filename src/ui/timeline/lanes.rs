//! One side's lanes, in the order that both sides share.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::curve::Curve;
use super::rows::{Kind, Row, Source, pack};
use crate::analysis::memory::{MemoryView, Space};
use crate::analysis::{Profile, Scope};
use crate::compare::timeline::main_thread;
use crate::model::{CallKind, Groups, Message, Name, Nanos, Span, StreamId, TaskKind, ThreadId, Value};

/// More threads or streams than this are folded away.
const FOREMOST: usize = 4;

/// From the top down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Section {
    Threads,
    Streams,
    Communication,
    Memory,
    MoreThreads,
    MoreStreams,
    Runtime,
    Queue,
    Python,
    Overlays,
    Counters,
}

impl Section {
    /// The key of the heading that it folds under, if it does.
    pub fn heading(self) -> Option<&'static str> {
        match self {
            Self::Threads | Self::Streams | Self::Communication | Self::Memory => None,
            Self::MoreThreads => Some("lanes-more-threads"),
            Self::MoreStreams => Some("lanes-more-streams"),
            Self::Runtime => Some("lanes-runtime"),
            Self::Queue => Some("lanes-queue"),
            Self::Python => Some("lanes-python"),
            Self::Overlays => Some("lanes-overlays"),
            Self::Counters => Some("lanes-counters"),
        }
    }

    /// Whether it follows the host, which can be far ahead of the device. Allocating is the host's work.
    pub fn is_on_host_time(self) -> bool {
        matches!(self, Self::Threads | Self::Memory | Self::MoreThreads | Self::Runtime | Self::Queue | Self::Python)
    }
}

/// A lane and its counterpart on the other side have the same key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LaneKey {
    pub section: Section,
    pub slot: usize,
}

pub struct Lane {
    pub key: LaneKey,
    pub title: Value,
    /// The key of a word for what the lane is used for.
    pub role: Option<&'static str>,
    pub content: Content,
}

pub enum Content {
    Slices(Kind, Vec<Row>),
    Memory { allocated: Curve, reserved: Option<Curve> },
    Counter(Curve),
}

impl Lane {
    pub fn rows(&self) -> &[Row] {
        match &self.content {
            Content::Slices(_, rows) => rows,
            _ => &[],
        }
    }
}

/// What both sides agree on before either builds its lanes.
pub struct Order<'a> {
    /// By slot. The other side's threads leave gaps.
    pub threads: &'a [Option<ThreadId>],
    /// The sources and names of both sides' counters, sorted.
    pub counters: &'a [(Name, Name)],
}

/// A lane of slices that are yet to be packed.
struct Draft {
    key: LaneKey,
    title: Name,
    role: Option<&'static str>,
    kind: Kind,
    slices: Vec<u32>,
}

/// `extent` holds every slice of the capture.
pub fn build(scope: &Scope, order: &Order, extent: Span) -> Vec<Lane> {
    let profile = scope.shown_step().profile;
    let mut drafts = host_lanes(scope, order.threads);
    drafts.extend(device_lanes(profile));
    let finish = |Draft { key, title, role, kind, slices }| {
        let rows = pack(&Source::new(&profile.capture, kind, extent.end), &slices);
        Lane { key, title: title.into(), role, content: Content::Slices(kind, rows) }
    };
    let mut lanes: Vec<Lane> = drafts.into_par_iter().filter(|draft| !draft.slices.is_empty()).map(finish).collect();
    lanes.extend(memory_lane(scope, extent.end));
    lanes.extend(profile.capture.counters.iter().map(|counter| {
        let slot = order.counters.partition_point(|&other| other < (counter.source, counter.name));
        let title = if counter.name.contains(&*counter.source) {
            counter.name.into()
        } else {
            Value::text(format!("{} · {}", counter.name, counter.source))
        };
        let content = Content::Counter(Curve::new(counter.samples.as_slice().into(), Nanos::MIN));
        Lane { key: LaneKey { section: Section::Counters, slot }, title, role: None, content }
    }));
    lanes.sort_by_key(|lane| lane.key);
    lanes
}

fn host_lanes(scope: &Scope, paired: &[Option<ThreadId>]) -> Vec<Draft> {
    let shown = scope.shown_step();
    let capture = &shown.profile.capture;
    let mut slots: Vec<usize> = (paired.len()..).take(capture.threads.len()).collect();
    paired.iter().enumerate().for_each(|(slot, thread)| thread.iter().for_each(|&thread| slots[thread] = slot));
    let (operators, calls) = (&capture.operators, &capture.calls);
    let (main, mut drafts) = (main_thread(shown.step), Vec::new());
    for thread in (0..capture.threads.len()).map(ThreadId::new) {
        let rows = operators.thread.partition_point(|&other| other < thread)
            ..operators.thread.partition_point(|&other| other <= thread);
        let role = if Some(thread) == main {
            Some("lane-main")
        } else {
            operators.flags[rows.clone()].iter().any(|flags| flags.backward).then_some("lane-backward")
        };
        let (slot, title) = (slots[thread], capture.threads[thread]);
        let mut add = |section, kind, rows: std::ops::Range<usize>| {
            let slices = rows.map(|row| row as u32).collect();
            drafts.push(Draft { key: LaneKey { section, slot }, title, role, kind, slices });
        };
        add(
            if slot < FOREMOST.min(paired.len()) { Section::Threads } else { Section::MoreThreads },
            Kind::Operator,
            rows,
        );
        for (kind, section) in [
            (CallKind::Runtime, Section::Runtime),
            (CallKind::Queue, Section::Queue),
            (CallKind::Python, Section::Python),
        ] {
            let first = calls.kind.partition_point(|&other| other < kind);
            let threads = &calls.thread[first..calls.kind.partition_point(|&other| other <= kind)];
            let rows = first + threads.partition_point(|&other| other < thread)
                ..first + threads.partition_point(|&other| other <= thread);
            add(section, Kind::Call, rows);
        }
    }
    drafts
}

/// Stream numbers mean nothing from run to run, so streams are ordered by what they run and how much of it.
fn device_lanes(profile: &Profile) -> Vec<Draft> {
    let capture = &profile.capture;
    let (tasks, overlays, count) = (&capture.tasks, &capture.overlays, capture.streams.len());
    let tasks_on =
        Groups::new(count, profile.on_device.iter().map(|&id| (tasks.stream[id].index(), id.index() as u32)));
    let overlays_on = Groups::new(count, overlays.ids().map(|id| (overlays.stream[id].index(), id.index() as u32)));
    let mut work = vec![[0; 3]; count];
    profile
        .on_device
        .iter()
        .for_each(|&id| work[tasks.stream[id]][tasks.kind[id] as usize] += tasks.span[id].duration());
    let main_kind = |stream: StreamId| {
        let kinds = [TaskKind::Copy, TaskKind::Comm, TaskKind::Compute];
        kinds.into_iter().max_by_key(|&kind| work[stream][kind as usize]).unwrap_or(TaskKind::Compute)
    };
    let on_device = |stream: &StreamId| profile.device.is_none_or(|device| capture.streams[*stream].device == device);
    let mut streams: Vec<StreamId> = (0..count).map(StreamId::new).filter(on_device).collect();
    streams.sort_by_key(|&stream| (main_kind(stream), Reverse(work[stream].iter().sum::<Nanos>())));

    let mut drafts = Vec::new();
    let mut taken = [0; 2];
    for (place, stream) in streams.into_iter().enumerate() {
        let title = capture.streams[stream].label;
        let slices = overlays_on.get(stream.index()).to_vec();
        drafts.push(Draft {
            key: LaneKey { section: Section::Overlays, slot: place },
            title,
            role: None,
            kind: Kind::Overlay,
            slices,
        });
        let slices = tasks_on.get(stream.index()).to_vec();
        if slices.is_empty() {
            continue;
        }
        let (section, role) = match main_kind(stream) {
            TaskKind::Compute => (Section::Streams, "lane-compute"),
            TaskKind::Copy => (Section::Streams, "lane-copies"),
            TaskKind::Comm => (Section::Communication, "lane-communication"),
        };
        let taken = &mut taken[usize::from(section == Section::Communication)];
        let key = if *taken < FOREMOST {
            LaneKey { section, slot: *taken }
        } else {
            LaneKey { section: Section::MoreStreams, slot: place }
        };
        *taken += 1;
        drafts.push(Draft { key, title, role: Some(role), kind: Kind::Task, slices });
    }
    drafts
}

/// The device's memory, or in a run without one, the host's.
fn memory_lane(scope: &Scope, end: Nanos) -> Option<Lane> {
    let on_device = MemoryView::new(scope, Space::Device);
    let device = on_device.or_else(|| MemoryView::new(scope, Space::Host))?.device;
    let levels = &scope.shown_step().profile.capture.memory.levels;
    let curve = |bytes: &dyn Fn(usize) -> Option<i64>| {
        let rows = (0..levels.len()).filter(|&row| levels.device[row] == device);
        let samples: Vec<_> = rows.filter_map(|row| Some((levels.at[row], bytes(row)? as f64))).collect();
        (!samples.is_empty()).then(|| Curve::new(samples.into(), end))
    };
    let content = Content::Memory {
        allocated: curve(&|row| Some(levels.allocated[row]))?,
        reserved: curve(&|row| levels.reserved[row]),
    };
    let title = Message::new(if on_device.is_some() { "lane-memory" } else { "lane-host-memory" }).into();
    Some(Lane { key: LaneKey { section: Section::Memory, slot: 0 }, title, role: None, content })
}
