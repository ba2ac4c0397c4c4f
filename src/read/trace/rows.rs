//! Decoded events. Until the capture is finished, a thread or stream id is the number of a lane.

use std::sync::Arc;

use super::flows::Flows;
use super::lanes::Label;
use super::memory::MemoryEvent;
use crate::model::*;
use crate::read::draft::{Draft, QueueEvent};
use crate::read::limits;
use crate::read::settings::Members;

/// An event without a known category. Only its process, which may be named later, says what it is.
#[derive(Clone, Copy)]
pub struct Slice {
    pub name: Name,
    pub span: Span,
    pub lane: u32,
    /// Its task type is one that runs a kernel.
    pub is_kernel: bool,
}

/// What one chunk holds.
#[derive(Default)]
pub struct Rows {
    pub events: usize,
    pub repaired: usize,
    pub untimed: usize,
    /// Events of a kind that neither PyTorch nor Ascend writes.
    pub unknown: usize,
    pub recording_end: Option<Nanos>,
    pub members: Members,
    pub labels: Vec<Label>,
    pub markers: Vec<StepMarker>,
    /// With the order in which they began.
    pub operators: Vec<(Operator, u32)>,
    pub calls: Vec<HostCall>,
    pub tasks: Vec<Task>,
    pub overlays: Vec<Overlay>,
    pub queue: Vec<QueueEvent>,
    /// By series.
    pub samples: Vec<(usize, Nanos, f64)>,
    /// The correlation id of each task, and the runtime calls that have one.
    pub correlations: Vec<Option<i64>>,
    pub launches: Vec<(i64, Launch)>,
    /// The correlation id and start of the calls that launch a kernel.
    pub kernel_launches: Vec<(i64, Nanos)>,
    pub slices: Vec<Slice>,
    /// For the slices that have any, by lane and start.
    pub slice_details: Vec<((u32, Nanos), Arc<TaskDetail>)>,
    pub framework_flows: Flows,
    pub driver_flows: Flows,
    pub memory: Vec<MemoryEvent>,
}

/// What all chunks so far hold.
#[derive(Default)]
pub struct Collected {
    pub draft: Draft,
    pub samples: Vec<Vec<(Nanos, f64)>>,
    /// The rows that have no place in the draft until all are known.
    pub rest: Rows,
}

impl Collected {
    pub fn add(&mut self, rows: Rows) -> Result<()> {
        let Self { draft, samples, rest } = self;
        for (operator, order) in rows.operators {
            draft.capture.operators.push(operator);
            draft.operator_order.push(order);
        }
        rows.calls.into_iter().for_each(|call| draft.capture.calls.push(call));
        rows.tasks.into_iter().for_each(|task| draft.capture.tasks.push(task));
        rows.overlays.into_iter().for_each(|overlay| draft.capture.overlays.push(overlay));
        draft.capture.markers.extend(rows.markers);
        draft.queue.extend(rows.queue);
        for (series, at, value) in rows.samples {
            if samples.len() <= series {
                samples.resize(series + 1, Vec::new());
            }
            samples[series].push((at, value));
        }
        rest.events += rows.events;
        rest.repaired += rows.repaired;
        rest.untimed += rows.untimed;
        rest.unknown += rows.unknown;
        rest.recording_end = rest.recording_end.max(rows.recording_end);
        rest.members.extend(rows.members);
        rest.labels.extend(rows.labels);
        rest.correlations.extend(rows.correlations);
        rest.launches.extend(rows.launches);
        rest.kernel_launches.extend(rows.kernel_launches);
        rest.slices.extend(rows.slices);
        rest.slice_details.extend(rows.slice_details);
        rest.framework_flows.append(rows.framework_flows);
        rest.driver_flows.append(rows.driver_flows);
        rest.memory.extend(rows.memory);
        if rest.events > limits::EVENTS {
            return Err(Message::new("read-too-many-events").with("limit", Value::count(limits::EVENTS)));
        }
        Ok(())
    }
}
