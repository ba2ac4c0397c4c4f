//! A capture while it is being put together.

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::rules;
use crate::model::*;

/// Nothing that was really measured outlasts the last event's start by this much.
const LONGEST_OVERHANG: Nanos = 600 * SECOND;
/// The same where the trace says when the recording ended.
const LONGEST_OVERHANG_OF_END: Nanos = 10 * SECOND;

/// A process or thread id, which may be text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Id {
    Number(i64),
    Text(Name),
}

impl Id {
    pub fn number(self) -> Option<i64> {
        match self {
            Self::Number(number) => Some(number),
            Self::Text(_) => None,
        }
    }

    /// `Stream 7` for a number, and text as it is.
    pub fn label(self, noun: &str) -> Name {
        match self {
            Self::Number(number) => Name::from(&format!("{noun} {number}")),
            Self::Text(text) => text,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ThreadKey {
    pub tid: Id,
    pub pid: Id,
    pub label: Name,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StreamKey {
    pub device: Device,
    pub is_communication: bool,
    pub id: Id,
    pub label: Name,
}

impl StreamKey {
    pub fn stream(device: Device, id: Id) -> Self {
        Self { device, is_communication: false, id, label: id.label("Stream") }
    }

    pub fn communication(device: Device, id: Id, label: Name) -> Self {
        Self { device, is_communication: true, id, label }
    }
}

/// Numbers keys as they come.
pub struct Numbering<K> {
    pub keys: Vec<K>,
    numbers: FxHashMap<K, usize>,
}

impl<K> Default for Numbering<K> {
    fn default() -> Self {
        Self { keys: Vec::new(), numbers: FxHashMap::default() }
    }
}

impl<K: Copy + Eq + Hash> Numbering<K> {
    pub fn number(&mut self, key: K) -> usize {
        *self.numbers.entry(key).or_insert_with(|| {
            self.keys.push(key);
            self.keys.len() - 1
        })
    }
}

/// Lets tasks with equal details share them.
#[derive(Default)]
pub struct Details(FxHashSet<Arc<TaskDetail>>);

impl Details {
    pub fn share(&mut self, detail: TaskDetail) -> Arc<TaskDetail> {
        self.0.get(&detail).cloned().unwrap_or_else(|| {
            let shared = Arc::new(detail);
            self.0.insert(shared.clone());
            shared
        })
    }
}

/// One end of a request's way through Ascend's task queue.
#[derive(Clone, Copy)]
pub struct QueueEvent {
    pub request: i64,
    pub is_enqueue: bool,
    pub thread: ThreadId,
    pub span: Span,
}

/// Thread and stream ids index `threads` and `streams`, which may hold a key twice or one that nothing uses.
#[derive(Default)]
pub struct Draft {
    pub capture: Capture,
    pub threads: Vec<ThreadKey>,
    pub streams: Vec<StreamKey>,
    /// By operator, if known: of two with the same span, the lower is the parent.
    pub operator_order: Vec<u32>,
    pub queue: Vec<QueueEvent>,
    pub recording_end: Option<Nanos>,
    pub lost_tasks: usize,
    pub lost_events: usize,
}

impl Draft {
    pub fn new(profiler: Profiler) -> Self {
        Self { capture: Capture { profiler, ..Capture::default() }, ..Self::default() }
    }

    /// Adds a device slice: a task if it has a kind, else an overlay.
    pub fn add_slice(
        &mut self,
        kind: Option<TaskKind>,
        slice: Overlay,
        detail: Arc<TaskDetail>,
        launch: Option<Launch>,
    ) {
        let Overlay { name, stream, span } = slice;
        match kind {
            Some(kind) => self.capture.tasks.push(Task {
                name,
                kind,
                stream,
                span,
                launch,
                table_step: None,
                detail,
                metrics: None,
            }),
            None => self.capture.overlays.push(slice),
        }
    }

    pub fn finish(mut self) -> Capture {
        let unfinished = self.close_unfinished();
        self.detect_lost_kernels();
        self.number_threads();
        self.number_streams();
        let (mut capture, order) = (self.capture, self.operator_order);
        capture.operators.sort_by(|ops, a, b| {
            let place = |id: OperatorId| (ops.thread[id], ops.span[id].start, std::cmp::Reverse(ops.span[id].end));
            place(a).cmp(&place(b)).then_with(|| order.get(a.index()).cmp(&order.get(b.index())))
        });
        capture.sort();
        let counts = [
            ("read-unfinished", unfinished),
            ("read-lost-tasks", self.lost_tasks),
            ("read-lost-events", self.lost_events),
            ("read-lost-launches", if capture.kernels_lost { 0 } else { capture.lost_launches.len() }),
        ];
        capture.notices.extend(counts.into_iter().filter_map(|(key, count)| counted(key, count)));
        capture
    }

    /// Empties the host spans, and drops the device spans, whose end cannot be true.
    fn close_unfinished(&mut self) -> usize {
        let Capture { operators, calls, tasks, overlays, markers, .. } = &mut self.capture;
        let spans = [&operators.span, &calls.span, &tasks.span, &overlays.span].into_iter().flatten();
        let last_start = spans.chain(markers.iter().map(|marker| &marker.span)).map(|span| span.start).max();
        let overhang = if self.recording_end.is_some() { LONGEST_OVERHANG_OF_END } else { LONGEST_OVERHANG };
        let horizon = last_start.max(self.recording_end).unwrap_or(0).saturating_add(overhang);
        let is_sound = |span: Span| span.start <= span.end && span.end <= horizon;
        let close = |span: &mut Span| {
            let is_open = !is_sound(*span);
            span.end = if is_open { span.start } else { span.end };
            is_open
        };
        operators.span.iter_mut().zip(&mut operators.flags).for_each(|(span, flags)| flags.unfinished = close(span));
        markers.iter_mut().for_each(|marker| marker.unfinished = close(&mut marker.span));
        calls.span.iter_mut().chain(&mut overlays.span).for_each(|span| _ = close(span));
        for launch in tasks.launch.iter_mut().flatten().filter(|launch| launch.issued > horizon) {
            launch.issued = launch.at;
        }
        self.lost_tasks += tasks.retain(|tasks, id| is_sound(tasks.span[id]));
        operators.flags.iter().filter(|flags| flags.unfinished).count()
            + markers.iter().filter(|marker| marker.unfinished).count()
    }

    fn detect_lost_kernels(&mut self) {
        let is_mostly_lost =
            self.capture.lacks_kernels(Span::new(Nanos::MIN, Nanos::MAX), self.capture.tasks.len(), 0.5);
        let Capture { calls, tasks, overlays, kernels_lost, .. } = &mut self.capture;
        let launches = |id: HostCallId| match calls.kind[id] {
            CallKind::Runtime => rules::launches_kernels(&calls.name[id]),
            CallKind::Queue => tasks.is_empty(),
            CallKind::Python => false,
        };
        let has_no_kernel = tasks.kind.iter().all(|&kind| kind == TaskKind::Copy);
        *kernels_lost |= is_mostly_lost || (has_no_kernel && (self.lost_tasks > 0 || calls.ids().any(launches)));
        if *kernels_lost {
            // Counted alone, what is left would pass for all of the device's work.
            let left = std::mem::take(tasks);
            for id in left.ids() {
                overlays.push(Overlay { name: left.name[id], stream: left.stream[id], span: left.span[id] });
            }
        }
    }

    fn number_threads(&mut self) {
        let Capture { operators, calls, tasks, markers, memory, threads, .. } = &mut self.capture;
        let keys = renumber(&self.threads, |visit| {
            let optional = (markers.iter_mut().map(|marker| &mut marker.thread))
                .chain(tasks.launch.iter_mut().flatten().map(|launch| &mut launch.thread))
                .chain(&mut memory.allocations.thread);
            let all = operators.thread.iter_mut().chain(&mut calls.thread).chain(optional.flatten());
            all.for_each(|thread| *thread = ThreadId::new(visit(thread.index())));
        });
        *threads = keys.iter().map(|key| key.label).collect();
    }

    fn number_streams(&mut self) {
        let Capture { tasks, overlays, streams, .. } = &mut self.capture;
        let keys = renumber(&self.streams, |visit| {
            let all = tasks.stream.iter_mut().chain(&mut overlays.stream);
            all.for_each(|stream| *stream = StreamId::new(visit(stream.index())));
        });
        *streams = keys.iter().map(|key| Stream { device: key.device, label: key.label }).collect();
    }
}

/// Renumbers the keys in use in sorted order, and returns them. `map_uses` passes every use through a function.
fn renumber<K: Copy + Ord>(keys: &[K], mut map_uses: impl FnMut(&mut dyn FnMut(usize) -> usize)) -> Vec<K> {
    let mut is_used = vec![false; keys.len()];
    map_uses(&mut |old| {
        is_used[old] = true;
        old
    });
    let mut used: Vec<K> = keys.iter().zip(is_used).filter(|(_, is_used)| *is_used).map(|(key, _)| *key).collect();
    used.sort_unstable();
    used.dedup();
    let new: Vec<usize> = keys.iter().map(|key| used.partition_point(|other| other < key)).collect();
    map_uses(&mut |old| new[old]);
    used
}

/// A notice about `count` things, if there are any.
pub fn counted(key: &'static str, count: usize) -> Option<Message> {
    (count > 0).then(|| Message::new(key).with("count", Value::count(count)))
}

/// An operator of which only the name and the time are known.
pub fn plain_operator(name: Name, thread: ThreadId, span: Span) -> Operator {
    let flags = OperatorFlags::default();
    Operator { name, thread, span, shapes: None, dtypes: None, scalars: None, stack: None, sequence: None, flags }
}
