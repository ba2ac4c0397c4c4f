//! What is particular to Kineto: correlation ids, a base time, and events that lost their time.

use super::rows::Rows;
use crate::model::*;
use crate::read::draft::Draft;
use crate::read::settings;

pub fn link_launches(draft: &mut Draft, rows: &mut Rows) {
    let mut launches = std::mem::take(&mut rows.launches);
    // Of a runtime call and the driver call inside it, which share an id, the outer comes first.
    launches.sort_by_key(|(id, launch)| (*id, launch.at, -launch.issued));
    let find = |wanted: i64| {
        let first = launches.get(launches.partition_point(|(id, _)| *id < wanted));
        first.filter(|(id, _)| *id == wanted).map(|(_, launch)| *launch)
    };
    draft.capture.tasks.launch = std::mem::take(&mut rows.correlations).into_iter().map(|id| find(id?)).collect();
}

/// The tracer writes a time of zero for an event whose record it lost.
pub fn drop_zero_times(draft: &mut Draft) {
    let Capture { tasks, overlays, operators, calls, .. } = &mut draft.capture;
    let starts = [&operators.span, &calls.span, &tasks.span].into_iter().flatten().map(|span| span.start);
    if starts.filter(|&start| start > 0).min() <= Some(60 * SECOND) {
        return;
    }
    let mut spans = operators.span.iter();
    draft.operator_order.retain(|_| spans.next().is_some_and(|span| span.start > 0));
    draft.lost_events += operators.retain(|operators, id| operators.span[id].start > 0);
    draft.lost_events += calls.retain(|calls, id| calls.span[id].start > 0);
    draft.lost_tasks += tasks.retain(|tasks, id| tasks.span[id].start > 0);
    overlays.retain(|overlays, id| overlays.span[id].start > 0);
    tasks.launch.iter_mut().for_each(|launch| _ = launch.take_if(|launch| launch.at <= 0));
}

pub fn infer_settings(capture: &mut Capture) {
    let stacks = capture.operators.stack.iter().any(Option::is_some) || capture.calls.kind.contains(&CallKind::Python);
    let shapes = capture.operators.shapes.iter().any(Option::is_some);
    settings::infer_switches(&mut capture.settings, stacks, !capture.memory.allocations.is_empty(), shapes);
}

/// Moves every time from the trace's own origin to the epoch.
pub fn shift(capture: &mut Capture, base: Nanos) {
    if base <= 0 {
        return;
    }
    let Capture { operators, calls, tasks, overlays, markers, counters, memory, .. } = capture;
    let spans = [&mut operators.span, &mut calls.span, &mut tasks.span, &mut overlays.span].into_iter().flatten();
    let spans = spans.chain(markers.iter_mut().map(|marker| &mut marker.span));
    let Memory { allocations, levels, .. } = memory;
    (spans.flat_map(|span| [&mut span.start, &mut span.end]))
        .chain(tasks.launch.iter_mut().flatten().flat_map(|launch| [&mut launch.at, &mut launch.issued]))
        .chain(counters.iter_mut().flat_map(|counter| &mut counter.samples).map(|(at, _)| at))
        .chain([&mut allocations.at, &mut allocations.requested, &mut levels.at].into_iter().flatten())
        .chain(allocations.freed.iter_mut().flatten())
        .for_each(|time| *time = time.saturating_add(base));
}
