//! From one event to a row. Each thread has a decoder, whose caches spare it the shared interner.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::event::Event;
use super::json::Raw;
use super::lanes::{Label, LabelKind, LaneKey, Registry, SeriesKey};
use super::memory::MemoryEvent;
use super::rows::{Rows, Slice};
use crate::model::*;
use crate::read::draft::{Details, Id, QueueEvent};
use crate::read::rules;

/// What has been made from each text. It starts afresh when full, so that distinct texts cannot fill the memory.
struct Cache<V> {
    values: FxHashMap<Box<str>, V>,
    bytes: usize,
}

impl<V: Copy> Cache<V> {
    const MOST_BYTES: usize = 4 << 20;

    fn new() -> Self {
        Self { values: FxHashMap::default(), bytes: 0 }
    }

    fn get(&mut self, text: &str, make: impl FnOnce() -> V) -> V {
        if let Some(value) = self.values.get(text) {
            return *value;
        }
        self.bytes += text.len() + 32;
        if self.bytes > Self::MOST_BYTES {
            *self = Self::new();
        }
        *self.values.entry(text.into()).or_insert(make())
    }
}

pub struct Decoder<'a> {
    registry: &'a Registry,
    names: Cache<Name>,
    kernels: Cache<(Name, TaskKind)>,
    launchers: Cache<bool>,
    lists: Cache<Option<Name>>,
    stacks: Cache<CallStack>,
    lanes: Cache<usize>,
    series: Cache<usize>,
    details: Details,
    key: String,
}

impl<'a> Decoder<'a> {
    pub fn new(registry: &'a Registry) -> Self {
        Self {
            registry,
            names: Cache::new(),
            kernels: Cache::new(),
            launchers: Cache::new(),
            lists: Cache::new(),
            stacks: Cache::new(),
            lanes: Cache::new(),
            series: Cache::new(),
            details: Details::default(),
            key: String::new(),
        }
    }

    pub fn decode(&mut self, event: &Event, rows: &mut Rows) {
        rows.events += 1;
        let read: fn(&mut Self, &Event, Nanos, &mut Rows) = match (event.ph.bare(), event.cat.bare()) {
            ("X", _) => Self::complete,
            ("C", _) => Self::counter,
            ("s" | "f", "async_npu" | "cpu_to_cuda" | "HostToDevice") => Self::flow,
            ("i" | "I", _) if event.name.bare() == "[memory]" => Self::memory,
            ("i" | "I", _) if event.name.bare() == "Record Window End" => {
                |_, _, at, rows| rows.recording_end = rows.recording_end.max(Some(at))
            }
            ("B", _) => |_, _, _, rows| rows.unknown += 1,
            ("M", _) => return self.label(event, rows),
            _ => return,
        };
        match event.ts.nanos() {
            Some(at) => read(self, event, at, rows),
            None => rows.untimed += 1,
        }
    }

    fn complete(&mut self, event: &Event, start: Nanos, rows: &mut Rows) {
        // An end before the start marks the event as unfinished.
        let span = Span::new(start, start + event.dur.nanos().unwrap_or(-1));
        match event.cat.bare() {
            "cpu_op" | "Operator" | "operator" => self.operator(event, span, false, rows),
            "user_annotation" => self.operator(event, span, true, rows),
            "python_function" => _ = self.call(event, CallKind::Python, span, rows),
            "Runtime" | "runtime" => self.runtime_call(event, span, rows),
            category if category.ends_with("_runtime") || category.ends_with("_driver") => {
                self.runtime_call(event, span, rows);
            }
            category @ ("enqueue" | "dequeue") => {
                let (thread, is_enqueue) = (self.call(event, CallKind::Queue, span, rows), category == "enqueue");
                let request = event.arg("correlation_id").integer();
                rows.queue.extend(request.map(|request| QueueEvent { request, is_enqueue, thread, span }));
            }
            "kernel" | "Kernel" => self.task(event, span, false, rows),
            "gpu_memcpy" | "gpu_memset" | "Memcpy" | "Memset" => self.task(event, span, true, rows),
            "gpu_user_annotation" | "cuda_sync" => {
                rows.overlays.push(Overlay { name: self.name(event.name), stream: self.stream(event), span });
            }
            "Trace" | "overhead" => {}
            _ => self.slice(event, span, rows),
        }
    }

    fn operator(&mut self, event: &Event, mut span: Span, annotation: bool, rows: &mut Rows) {
        let (name, thread) = (self.name(event.name), self.thread(event));
        if event.arg("finished").0 == "false" {
            span.end = span.start - 1;
        }
        if let Some(number) = rules::step_number(&name) {
            return rows.markers.push(StepMarker { span, number, thread: Some(thread), unfinished: false });
        }
        let scalars = event.arg("Concrete Inputs").present().filter(|_| rules::scalars_matter(&name));
        let stack = Some(event.arg("Call stack")).filter(|stack| stack.is_string() && !stack.bare().is_empty());
        let backward = event.arg("Fwd thread id").integer() > Some(0);
        let operator = Operator {
            name,
            thread,
            span,
            shapes: self.list(event.arg("Input Dims").present().unwrap_or_else(|| event.arg("Input dims"))),
            dtypes: self.list(event.arg("Input type")),
            scalars: scalars.and_then(|scalars| self.list(scalars)),
            stack: stack.map(|stack| self.stacks.get(stack.0, || CallStack(Name::from(stack.0)))),
            sequence: event.arg("Sequence number").integer().and_then(|number| u32::try_from(number).ok()),
            flags: OperatorFlags { annotation, backward, unfinished: false },
        };
        let order = event.arg("External id").integer().filter(|&id| id > 0).or_else(|| event.arg("Ev Idx").integer());
        rows.operators.push((operator, order.unwrap_or(0) as u32));
    }

    fn call(&mut self, event: &Event, kind: CallKind, span: Span, rows: &mut Rows) -> ThreadId {
        let thread = self.thread(event);
        rows.calls.push(HostCall { name: self.name(event.name), kind, thread, span });
        thread
    }

    fn runtime_call(&mut self, event: &Event, span: Span, rows: &mut Rows) {
        let thread = Some(self.call(event, CallKind::Runtime, span, rows));
        let Some(id) = correlation(event) else { return };
        rows.launches.push((id, Launch { thread, at: span.start, issued: span.end.max(span.start) }));
        if self.launchers.get(event.name.0, || rules::launches_kernels(event.name.bare())) {
            rows.kernel_launches.push((id, span.start));
        }
    }

    fn task(&mut self, event: &Event, span: Span, is_copy: bool, rows: &mut Rows) {
        let (name, kind) = self.kernels.get(event.name.0, || {
            let name = decode_name(event.name);
            (name, rules::gpu_kernel_kind(&name))
        });
        let count = |key| event.arg(key).float().filter(|&count| count >= 0.0).map(|count| count.round() as u32);
        let mut detail = TaskDetail {
            bytes: event.arg("bytes").bare().parse().ok(),
            collective: self.text(event.arg("Collective name")),
            grid: self.dimensions(event.arg("grid")),
            block: self.dimensions(event.arg("block")),
            registers: count("registers per thread"),
            occupancy_percent: count("est. achieved occupancy %"),
            ..TaskDetail::default()
        };
        let kind = match kind {
            _ if is_copy => TaskKind::Copy,
            _ if detail.collective.is_some() => TaskKind::Comm,
            kind => kind,
        };
        if kind == TaskKind::Comm {
            let elements = event.arg("In msg nelems").integer();
            detail.bytes = elements.and_then(|elements| rules::message_bytes(elements, event.arg("dtype").bare()));
            let role = self.text(event.arg("Process Group Description")).filter(|role| *role != "undefined");
            detail.group = role.or_else(|| self.text(event.arg("Process Group Ranks")));
        }
        let (stream, detail) = (self.stream(event), self.details.share(detail));
        rows.tasks.push(Task { name, kind, stream, span, launch: None, table_step: None, detail, metrics: None });
        rows.correlations.push(correlation(event));
    }

    fn slice(&mut self, event: &Event, span: Span, rows: &mut Rows) {
        let lane = self.lane(event.pid, event.tid) as u32;
        let is_kernel = rules::is_ascend_kernel_type(event.arg("Task Type").bare());
        rows.slices.push(Slice { name: self.name(event.name), span, lane, is_kernel });
        if let Some(elements) = event.arg("count").integer() {
            let bytes = rules::message_bytes(elements, event.arg("data_type").bare());
            let detail = self.details.share(TaskDetail { bytes, ..TaskDetail::default() });
            rows.slice_details.push(((lane, span.start), detail));
        }
    }

    fn flow(&mut self, event: &Event, at: Nanos, rows: &mut Rows) {
        let flows = if event.cat.bare() == "HostToDevice" { &mut rows.driver_flows } else { &mut rows.framework_flows };
        flows.add(event.ph.bare() == "s", event.id.bare(), self.lane(event.pid, event.tid) as u32, at);
    }

    fn counter(&mut self, event: &Event, at: Nanos, rows: &mut Rows) {
        const INSTANCE: &str = "acc_id";
        let instance = event.arg(INSTANCE);
        for &(key, value) in event.args.iter().filter(|(key, _)| *key != INSTANCE) {
            let Some(value) = value.float() else { continue };
            join(&mut self.key, [event.pid.0, event.name.0, key, instance.0]);
            let series = self.series.get(&self.key, || {
                self.registry.series(SeriesKey::new(id(event.pid), &event.name.text(), key, instance.bare()))
            });
            rows.samples.push((series, at, value));
        }
    }

    fn memory(&mut self, event: &Event, at: Nanos, rows: &mut Rows) {
        let thread = self.thread(event);
        rows.memory.extend(MemoryEvent::new(event, at, thread));
    }

    fn label(&mut self, event: &Event, rows: &mut Rows) {
        let (kind, text) = match event.name.bare() {
            "process_name" => (LabelKind::Process, event.arg("name")),
            "process_labels" => (LabelKind::Device, event.arg("labels")),
            "thread_name" => (LabelKind::Thread(id(event.tid)), event.arg("name")),
            _ => return,
        };
        rows.labels.extend(self.text(text).map(|text| Label { pid: id(event.pid), kind, text }));
    }

    fn name(&mut self, raw: Raw) -> Name {
        self.names.get(raw.0, || decode_name(raw))
    }

    fn text(&mut self, raw: Raw) -> Option<Name> {
        raw.present().map(|raw| self.name(raw)).filter(|text| !text.is_empty())
    }

    fn list(&mut self, raw: Raw) -> Option<Name> {
        let raw = raw.present()?;
        self.lists.get(raw.0, || Some(tensor_list(raw)).filter(|list| !list.is_empty()).map(|list| Name::from(&list)))
    }

    /// `[128, 1, 1]` as `128,1,1`.
    fn dimensions(&mut self, raw: Raw) -> Option<Name> {
        join(&mut self.key, ["[", raw.present()?.0, "]"]);
        self.lists
            .get(&self.key, || Some(Name::from(&raw.0.replace(|letter: char| !"0123456789,".contains(letter), ""))))
    }

    fn lane(&mut self, pid: Raw, tid: Raw) -> usize {
        join(&mut self.key, [pid.0, tid.0]);
        self.lanes.get(&self.key, || self.registry.lane(LaneKey { pid: id(pid), tid: id(tid) }))
    }

    fn thread(&mut self, event: &Event) -> ThreadId {
        ThreadId::new(self.lane(event.pid, event.tid))
    }

    fn stream(&mut self, event: &Event) -> StreamId {
        StreamId::new(self.lane(event.arg("device").present().unwrap_or(event.pid), event.tid))
    }
}

/// Makes one cache key of several texts.
#[inline]
fn join<const N: usize>(key: &mut String, parts: [&str; N]) {
    key.clear();
    for part in parts {
        key.push_str(part);
        key.push('\0');
    }
}

fn correlation(event: &Event) -> Option<i64> {
    event.arg("correlation").integer().filter(|&id| id != 0)
}

/// `7`, `"7"` and `"stream 7"` are the same.
fn id(raw: Raw) -> Id {
    let text = raw.text();
    text.trim_start_matches("stream ").parse().map_or_else(|_| Id::Text(Name::from(&text)), Id::Number)
}

fn decode_name(raw: Raw) -> Name {
    let text = raw.text();
    // `torch\nn\functional.py` is valid JSON by accident.
    let is_unescaped_path = text.contains(char::is_control) && text.contains(".py");
    Name::from(&if is_unescaped_path { Cow::from(raw.bare()) } else { text })
}

/// Ascend's string, or Kineto's nested lists, as `1,512;;3`. The tensors of a list argument are joined by `|`.
fn tensor_list(raw: Raw) -> String {
    if raw.is_string() {
        return rules::tensor_list(&raw.text());
    }
    let (mut list, mut depth, mut in_string, mut previous) = (String::new(), 0_usize, false, ' ');
    for letter in raw.0.chars() {
        match letter {
            '"' if previous != '\\' => in_string = !in_string,
            _ if in_string => list.push(letter),
            '[' => depth += 1,
            ']' => depth = depth.saturating_sub(1),
            ',' if depth == 1 => list.push(';'),
            ',' if previous == ']' => list.push('|'),
            _ if letter.is_whitespace() => continue,
            _ => list.push(letter),
        }
        previous = letter;
    }
    list
}
