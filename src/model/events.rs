//! The timed events of a capture.

use std::sync::Arc;

use super::columns::{columns, index};
use super::{Name, Nanos, Span};

index!(
    /// A host thread of one capture.
    ThreadId
);
index!(
    /// A device stream or lane of one capture.
    StreamId
);

/// A device's number within its process.
pub type Device = i32;
/// Stands for the host where a [`Device`] is expected.
pub const HOST: Device = -1;

#[derive(Clone, Debug, PartialEq)]
pub struct Stream {
    pub device: Device,
    pub label: Name,
}

columns! {
    /// Framework operators and annotations, sorted by thread and start, a parent before its children.
    Operators[OperatorId] of Operator {
        name: Name,
        thread: ThreadId,
        /// Empty for an operator that never ended.
        span: Span,
        /// Tensors separated by `;`, their dimensions by `,`.
        shapes: Option<Name>,
        /// Separated by `;`.
        dtypes: Option<Name>,
        /// Scalar arguments separated by `;`, kept only where they decide the amount of work.
        scalars: Option<Name>,
        stack: Option<CallStack>,
        /// Autograd's number, shared by a forward call and its backward call.
        sequence: Option<u32>,
        flags: OperatorFlags,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct OperatorFlags {
    /// Written by the user, not the framework.
    pub annotation: bool,
    pub backward: bool,
    /// Still open when profiling stopped, so its duration is unknown.
    pub unfinished: bool,
}

/// A call stack as the JSON string that the profiler wrote, decoded only when asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CallStack(pub Name);

impl CallStack {
    /// Innermost first.
    pub fn frames(self) -> Vec<String> {
        let text: String = serde_json::from_str(&self.0).unwrap_or_default();
        text.split(';').map(str::trim).filter(|frame| !frame.is_empty()).map(str::to_owned).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CallKind {
    Runtime,
    /// Ascend's hand-over between the framework thread and its worker.
    Queue,
    Python,
}

columns! {
    /// Host events that are not operators, sorted by kind, thread and start.
    HostCalls[HostCallId] of HostCall {
        name: Name,
        kind: CallKind,
        thread: ThreadId,
        span: Span,
    }
}

impl HostCalls {
    /// The calls of one kind, in order.
    pub fn of_kind(&self, kind: CallKind) -> impl Iterator<Item = HostCallId> + Clone + use<> {
        (self.kind.partition_point(|&k| k < kind)..self.kind.partition_point(|&k| k <= kind)).map(HostCallId::new)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TaskKind {
    Compute,
    Comm,
    Copy,
}

impl TaskKind {
    pub fn key(self) -> &'static str {
        match self {
            Self::Compute => "compute",
            Self::Comm => "comm",
            Self::Copy => "copy",
        }
    }
}

/// Where and when the host asked for a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Launch {
    /// `None` where only the driver's side is known, which no operator can own.
    pub thread: Option<ThreadId>,
    /// The instant that decides the owner and the step.
    pub at: Nanos,
    /// When the task had been handed to the device.
    pub issued: Nanos,
}

/// What tasks of one sort share. Every field is `None` where it was not recorded.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct TaskDetail {
    /// Ascend's `Type`.
    pub op_type: Option<Name>,
    /// Ascend's `Accelerator Core`.
    pub core: Option<Name>,
    pub shapes: Option<Name>,
    pub dtypes: Option<Name>,
    pub output_shapes: Option<Name>,
    /// Moved by a copy or a collective.
    pub bytes: Option<u64>,
    pub collective: Option<Name>,
    /// The communicator's role or ranks.
    pub group: Option<Name>,
    pub grid: Option<Name>,
    pub block: Option<Name>,
    pub registers: Option<u32>,
    pub occupancy_percent: Option<u32>,
}

columns! {
    /// Device work that counts, sorted by start.
    Tasks[TaskId] of Task {
        name: Name,
        kind: TaskKind,
        stream: StreamId,
        span: Span,
        launch: Option<Launch>,
        /// The step that a kernel table gives the task.
        table_step: Option<i64>,
        detail: Arc<TaskDetail>,
        /// Its row in the capture's [`Metrics`].
        metrics: Option<u32>,
    }
}

/// Hardware counters of kernels, as a matrix. NaN is "not recorded".
#[derive(Clone, Debug, Default)]
pub struct Metrics {
    pub names: Vec<Name>,
    pub values: Vec<f32>,
}

impl Metrics {
    pub fn row(&self, row: u32) -> &[f32] {
        &self.values[row as usize * self.names.len()..][..self.names.len()]
    }
}

impl PartialEq for Metrics {
    fn eq(&self, other: &Self) -> bool {
        self.names == other.names
            && self.values.iter().map(|v| v.to_bits()).eq(other.values.iter().map(|v| v.to_bits()))
    }
}

columns! {
    /// Device slices that are drawn but never counted: annotations, waits, a collective's sub-tasks.
    Overlays[OverlayId] of Overlay {
        name: Name,
        stream: StreamId,
        span: Span,
    }
}

/// A `ProfilerStep#N` annotation, or whatever the user takes as the steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StepMarker {
    pub span: Span,
    pub number: i64,
    pub thread: Option<ThreadId>,
    pub unfinished: bool,
}

/// One sampled quantity.
#[derive(Clone, Debug, PartialEq)]
pub struct Counter {
    /// The part of the machine: `HBM`, `nic`.
    pub source: Name,
    pub name: Name,
    /// Sorted by time.
    pub samples: Vec<(Nanos, f64)>,
}
