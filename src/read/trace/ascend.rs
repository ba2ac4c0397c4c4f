//! Events that only their process explains: Ascend's driver and device, and PyTorch's before Kineto.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::flows::Point;
use super::lanes::{Lanes, Role};
use super::rows::{Rows, Slice};
use crate::model::*;
use crate::read::draft::{Draft, plain_operator};
use crate::read::rules;

pub fn add_slices(draft: &mut Draft, rows: &mut Rows, lanes: &Lanes, kernel_names: &FxHashSet<Name>) {
    let slices = std::mem::take(&mut rows.slices);
    let roles = lanes.roles();
    let role = |slice: &Slice| roles[slice.lane as usize];
    rows.driver_flows.sort_by_time();
    let (framework, driver) = (rows.framework_flows.origins(), std::mem::take(&mut rows.driver_flows).origins());
    let details: FxHashMap<Point, Arc<TaskDetail>> = rows.slice_details.drain(..).collect();
    let no_detail = Arc::default();
    let has_communication_lanes = slices.iter().any(|slice| role(slice) == Role::Communication);
    let innermost = innermost(slices.iter().filter(|slice| role(slice) == Role::TimedRanges));
    if !innermost.is_empty() {
        draft.capture.notices.push(Message::new("read-timed-ranges"));
    }
    for slice in &slices {
        let Slice { name, span, lane, is_kernel } = *slice;
        let (thread, stream) = (ThreadId::new(lane as usize), StreamId::new(lane as usize));
        let kind = match role(slice) {
            Role::Hardware => rules::ascend_task_kind(&name, is_kernel || kernel_names.contains(&name))
                .filter(|&kind| kind != TaskKind::Comm || !has_communication_lanes),
            Role::Communication => is_collective(&name, &draft.streams[stream].label).then_some(TaskKind::Comm),
            Role::TimedRanges => innermost.contains(&(lane, span, name)).then(|| rules::gpu_kernel_kind(&name)),
            Role::Driver => {
                draft.capture.calls.push(HostCall { name, kind: CallKind::Runtime, thread, span });
                continue;
            }
            Role::Framework => {
                add_operator(&mut draft.capture, name, thread, span);
                continue;
            }
            Role::Other => continue,
        };
        let point = kind.map(|_| (lane, span.start));
        let launch = point.and_then(|point| launch(framework.get(&point), driver.get(&point)));
        let detail = point.and_then(|point| details.get(&point)).unwrap_or(&no_detail);
        draft.add_slice(kind, Overlay { name, stream, span }, detail.clone(), launch);
    }
}

fn add_operator(capture: &mut Capture, name: Name, thread: ThreadId, span: Span) {
    match rules::step_number(&name) {
        Some(number) => capture.markers.push(StepMarker { span, number, thread: Some(thread), unfinished: false }),
        None => capture.operators.push(plain_operator(name, thread, span)),
    }
}

/// A group's lane holds its collectives, and the planes below it hold their sub-tasks.
fn is_collective(name: &str, lane: &str) -> bool {
    !lane.starts_with("Plane") && (lane.starts_with("Group") || rules::is_ascend_collective(name))
}

fn launch(framework: Option<&Point>, driver: Option<&Point>) -> Option<Launch> {
    let &(_, at) = framework.or(driver)?;
    let thread = framework.map(|&(lane, _)| ThreadId::new(lane as usize));
    Some(Launch { thread, at, issued: driver.map_or(at, |&(_, issued)| issued) })
}

/// Every operator has a timed range, its callers too, so only those with none inside them can be added up.
fn innermost<'a>(ranges: impl Iterator<Item = &'a Slice>) -> FxHashSet<(u32, Span, Name)> {
    let mut ranges: Vec<&Slice> = ranges.collect();
    ranges.sort_by_key(|range| (range.lane, range.span.start, Reverse(range.span.end)));
    let holds_next = |index: usize, range: &Slice| {
        let next = ranges.get(index + 1).filter(|next| next.lane == range.lane);
        next.is_some_and(|next| next.span.start < range.span.end && next.span.end <= range.span.end)
    };
    let leaves = ranges.iter().enumerate().filter(|(index, range)| !holds_next(*index, range));
    leaves.map(|(_, range)| (range.lane, range.span, range.name)).collect()
}
