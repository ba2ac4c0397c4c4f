//! What is particular to Kineto: correlation ids, a base time, and events that lost their time.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::lanes::Lanes;
use super::rows::Rows;
use crate::model::*;
use crate::read::draft::Draft;
use crate::read::settings;

/// Whether the steps or launches of several processes are in one file, where they would pass for one process's.
pub fn merges_processes(capture: &Capture, rows: &Rows, lanes: &Lanes) -> bool {
    let processes = |threads: &mut dyn Iterator<Item = ThreadId>| {
        let mut last = None;
        let changes = threads.filter(|&thread| last.replace(thread) != Some(thread));
        changes.map(|thread| lanes.process_of(thread)).collect::<FxHashSet<_>>()
    };
    let with_operators = processes(&mut capture.operators.thread.iter().copied());
    let steps = capture.markers.iter().map(|marker| marker.thread);
    let mut driving = steps.chain(rows.launches.iter().map(|(_, launch)| launch.thread)).flatten();
    with_operators.len() > 1 && processes(&mut driving).intersection(&with_operators).count() > 1
}

pub fn link_launches(draft: &mut Draft, rows: &mut Rows) {
    note_lost_launches(&mut draft.capture, rows);
    let mut launches = std::mem::take(&mut rows.launches);
    // Of a runtime call and the driver call inside it, which share an id, the outer comes first.
    launches.sort_by_key(|(id, launch)| (*id, launch.at, -launch.issued));
    let find = |wanted: i64| {
        let first = launches.get(launches.partition_point(|(id, _)| *id < wanted));
        first.filter(|(id, _)| *id == wanted).map(|(_, launch)| *launch)
    };
    draft.capture.tasks.launch = std::mem::take(&mut rows.correlations).into_iter().map(|id| find(id?)).collect();
}

/// A tracer whose buffers fill up drops kernels, and the time that they took would pass for a speed-up.
fn note_lost_launches(capture: &mut Capture, rows: &mut Rows) {
    let mut launches = std::mem::take(&mut rows.kernel_launches);
    launches.sort();
    launches.dedup_by_key(|(id, _)| *id);
    let mut answered: Vec<i64> = rows.correlations.iter().flatten().copied().collect();
    answered.sort();
    launches.retain(|(id, at)| *at > 0 && answered.binary_search(id).is_err());
    if launches.is_empty() {
        return;
    }
    // While a graph is being recorded, a launch runs nothing.
    let calls = &capture.calls;
    let times = |part: &str| {
        let named = calls.ids().filter(|&id| calls.kind[id] == CallKind::Runtime && calls.name[id].contains(part));
        named.map(|id| calls.span[id].start).collect::<BTreeSet<Nanos>>()
    };
    let (begins, ends) = (times("StreamBeginCapture"), times("StreamEndCapture"));
    let is_recorded = |at: &Nanos| begins.range(..=at).next_back() > ends.range(..=at).next_back();
    capture.lost_launches = launches.into_iter().map(|(_, at)| at).filter(|at| !is_recorded(at)).collect();
    capture.lost_launches.sort_unstable();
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

/// A device clock that went wrong puts a kernel days from its launch, where it would stretch its step.
pub fn drop_stray_tasks(draft: &mut Draft) {
    const LONGEST_WAIT: u64 = 24 * 3600 * SECOND as u64;
    draft.lost_tasks += draft.capture.tasks.retain(|tasks, id| {
        tasks.launch[id].is_none_or(|launch| launch.at.abs_diff(tasks.span[id].start) < LONGEST_WAIT)
    });
}

pub fn infer_settings(capture: &mut Capture) {
    let stacks = capture.operators.stack.iter().any(Option::is_some) || capture.calls.kind.contains(&CallKind::Python);
    let shapes = capture.operators.shapes.iter().any(Option::is_some);
    settings::infer_switches(&mut capture.settings, stacks, !capture.memory.allocations.is_empty(), shapes);
}

/// Moves every time from the trace's own origin to the epoch.
pub fn shift(draft: &mut Draft, base: Nanos) {
    if base <= 0 {
        return;
    }
    let Capture { operators, calls, tasks, overlays, markers, counters, memory, lost_launches, .. } =
        &mut draft.capture;
    let spans = [&mut operators.span, &mut calls.span, &mut tasks.span, &mut overlays.span].into_iter().flatten();
    let spans = spans.chain(markers.iter_mut().map(|marker| &mut marker.span));
    let Memory { allocations, levels, .. } = memory;
    (spans.flat_map(|span| [&mut span.start, &mut span.end]))
        .chain(tasks.launch.iter_mut().flatten().flat_map(|launch| [&mut launch.at, &mut launch.issued]))
        .chain(counters.iter_mut().flat_map(|counter| &mut counter.samples).map(|(at, _)| at))
        .chain([&mut allocations.at, &mut allocations.requested, &mut levels.at].into_iter().flatten())
        .chain(allocations.freed.iter_mut().flatten())
        .chain(lost_launches.iter_mut().chain(&mut draft.recording_end))
        .for_each(|time| *time = time.saturating_add(base));
}
