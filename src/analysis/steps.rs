//! Steps: where each starts and ends, and which tasks are its own.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Parts;
use crate::model::{
    Capture, MILLISECOND, Nanos, Profiler, Span, StepMarker, TaskId, TaskKind, ThreadId, UNMARKED_STEP, index,
};

index!(
    /// A step of one capture.
    StepId
);

/// A first task that waited longer than this was queued behind work that the profiler never saw.
const LONGEST_LAUNCH_DELAY: Nanos = 10 * MILLISECOND;

#[derive(Clone, Debug, Default)]
pub struct Step {
    pub number: i64,
    /// The host's marker, from whose start calls are timed. Without a timeline, the same as `span`.
    pub marker: Span,
    /// The thread that ran the marker.
    pub thread: Option<ThreadId>,
    pub span: Span,
    /// Unknown where the capture holds nothing that times a step.
    pub duration: Option<Nanos>,
    /// Unknown where the capture has no device tasks.
    pub parts: Option<Parts>,
    pub complete: bool,
    /// The operator rows of each thread that ran any.
    pub operators: Vec<(ThreadId, Range<usize>)>,
}

impl Step {
    pub fn operator_count(&self) -> usize {
        self.operators.iter().map(|(_, rows)| rows.len()).sum()
    }
}

/// Device work that belongs to no step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LeftOut {
    pub backlog_tasks: usize,
    pub backlog: Nanos,
    /// How long the first task waited behind work from before the capture.
    pub unrecorded_backlog: Nanos,
    pub tasks_between_steps: usize,
    pub between_steps: Nanos,
}

/// One device's steps, and the step of each of the capture's tasks.
pub(super) struct Division {
    pub steps: Vec<Step>,
    pub task_step: Vec<Option<StepId>>,
    pub left_out: LeftOut,
}

/// The step whose marker holds `instant`.
pub(super) fn step_at(steps: &[Step], instant: Nanos) -> Option<StepId> {
    let last = steps.partition_point(|step| step.marker.start <= instant).checked_sub(1)?;
    steps[last].marker.contains(instant).then(|| StepId::new(last))
}

impl Division {
    pub fn new(capture: &Capture, on_device: &[TaskId]) -> Self {
        let mut division =
            Self { steps: Vec::new(), task_step: vec![None; capture.tasks.len()], left_out: LeftOut::default() };
        if capture.has_timeline {
            division.divide_by_markers(capture, on_device);
        } else {
            division.divide_by_table(capture, on_device);
        }
        let outside = on_device.iter().filter(|&&id| division.task_step[id].is_none());
        let left_out = &mut division.left_out;
        left_out.tasks_between_steps = outside.clone().count() - left_out.backlog_tasks;
        left_out.between_steps = outside.map(|&id| capture.tasks.span[id].duration()).sum::<Nanos>() - left_out.backlog;
        division
    }

    fn divide_by_markers(&mut self, capture: &Capture, on_device: &[TaskId]) {
        let tasks = &capture.tasks;
        self.steps = marked_steps(capture);
        let unmarked = capture.markers.is_empty();
        let (mut previous_end, unlaunched) = self.set_backlog_aside(capture, on_device);
        for &id in on_device {
            let Some(launch) = tasks.launch[id] else { continue };
            self.task_step[id] = if unmarked { Some(StepId::new(0)) } else { step_at(&self.steps, launch.at) };
            if let Some(step) = self.task_step[id] {
                self.steps[step].span.end = self.steps[step].span.end.max(tasks.span[id].end);
            }
        }
        let mut unlaunched = unlaunched.into_iter().peekable();
        for (index, step) in self.steps.iter_mut().enumerate() {
            step.span.start = step.span.start.max(previous_end);
            step.span.end = step.span.end.max(step.span.start);
            while let Some(id) = unlaunched.next_if(|&id| unmarked || tasks.span[id].start < step.span.end) {
                if tasks.span[id].start >= step.span.start {
                    self.task_step[id] = Some(StepId::new(index));
                    step.span.end = step.span.end.max(tasks.span[id].end);
                }
            }
            previous_end = step.span.end;
        }
        self.deal_operators(capture);
        let mut recorded = vec![0; self.steps.len()];
        self.task_step.iter().flatten().for_each(|&step| recorded[step] += 1);
        for (step, recorded) in self.steps.iter_mut().zip(recorded) {
            step.complete &= !capture.lacks_kernels(step.marker, recorded, 0.1);
        }
    }

    /// Returns the backlog's end, and the other tasks that have no launch.
    fn set_backlog_aside(&mut self, capture: &Capture, on_device: &[TaskId]) -> (Nanos, Vec<TaskId>) {
        let tasks = &capture.tasks;
        let (launched, unlaunched): (Vec<TaskId>, Vec<TaskId>) =
            on_device.iter().partition(|&&id| tasks.launch[id].is_some());
        let mut first_launched = vec![Nanos::MIN; capture.streams.len()];
        launched.iter().rev().for_each(|&id| first_launched[tasks.stream[id]] = tasks.span[id].start);
        let (backlog, rest): (Vec<TaskId>, Vec<TaskId>) =
            unlaunched.into_iter().partition(|&id| tasks.span[id].start < first_launched[tasks.stream[id]]);
        self.left_out.backlog_tasks = backlog.len();
        self.left_out.backlog = backlog.iter().map(|&id| tasks.span[id].duration()).sum();
        let mut end = backlog.iter().map(|&id| tasks.span[id].end).max().unwrap_or(Nanos::MIN);
        if capture.profiler == Profiler::Kineto
            && let Some(&first) = on_device.first()
            && let Some(launch) = tasks.launch[first]
            && tasks.span[first].start - launch.issued > LONGEST_LAUNCH_DELAY
        {
            self.left_out.unrecorded_backlog = tasks.span[first].start - launch.issued;
            end = end.max(tasks.span[first].start);
        }
        (end, rest)
    }

    fn deal_operators(&mut self, capture: &Capture) {
        let operators = &capture.operators;
        let mut row = 0;
        while row < operators.len() {
            let thread = operators.thread[row];
            let rest = &operators.span[row..row + operators.thread[row..].partition_point(|&other| other == thread)];
            let (step, count) = match step_at(&self.steps, rest[0].start) {
                _ if capture.markers.is_empty() => (Some(StepId::new(0)), rest.len()),
                Some(step) => (Some(step), rest.partition_point(|span| span.start < self.steps[step].marker.end)),
                None => (None, 1),
            };
            if let Some(step) = step {
                self.steps[step].operators.push((thread, row..row + count));
            }
            row += count;
        }
        if let Some((last, others)) = self.steps.split_last_mut() {
            let mut counts: Vec<f64> = others.iter().map(|step| step.operator_count() as f64).collect();
            last.complete &=
                super::series::median(&mut counts).is_none_or(|usual| last.operator_count() as f64 >= usual / 2.0);
        }
    }

    fn divide_by_table(&mut self, capture: &Capture, on_device: &[TaskId]) {
        let tasks = &capture.tasks;
        let numbered = tasks.table_step.iter().any(Option::is_some);
        let number = |id: TaskId| if numbered { tasks.table_step[id] } else { Some(UNMARKED_STEP) };
        let mut found = BTreeMap::new();
        for &id in on_device {
            let Some(number) = number(id) else { continue };
            let span = tasks.span[id];
            let step = *found.entry(number).or_insert_with(|| {
                self.steps.push(Step { number, marker: span, span, complete: true, ..Step::default() });
                StepId::new(self.steps.len() - 1)
            });
            self.steps[step].span = self.steps[step].span.hull(span);
            self.steps[step].marker = self.steps[step].span;
            self.task_step[id] = Some(step);
        }
        if self.steps.is_empty() {
            self.steps.extend(capture.step_table.iter().map(|row| {
                let (compute, exposed_comm, free) = (row.compute, row.exposed_comm, row.free);
                let parts =
                    Parts { compute, exposed_comm, free, host_only: None, overlapped_comm: row.overlapped_comm };
                Step { number: row.number, parts: Some(parts), complete: true, ..Step::default() }
            }));
        }
        if self.steps.is_empty() {
            self.steps.push(Step { number: UNMARKED_STEP, complete: true, ..Step::default() });
        }
    }

    /// Huawei's way: a step runs from its first work to the next step's. Kernel tables hold no copies, so none count.
    pub fn measure_from_device(&mut self, capture: &Capture, on_device: &[TaskId]) {
        let mut work: Vec<Option<Span>> = vec![None; self.steps.len()];
        for &id in on_device {
            let span = capture.tasks.span[id];
            if capture.tasks.kind[id] == TaskKind::Copy {
                self.task_step[id] = None;
            } else if let Some(step) = self.task_step[id] {
                work[step] = Some(work[step].map_or(span, |seen| seen.hull(span)));
            }
        }
        let mut next_start = None;
        for (step, work) in self.steps.iter_mut().zip(work).rev() {
            let Some(work) = work else {
                step.span.end = step.span.start;
                step.complete = false;
                continue;
            };
            step.span = Span::new(work.start, next_start.replace(work.start).unwrap_or(work.end).max(work.start));
        }
    }
}

fn marked_steps(capture: &Capture) -> Vec<Step> {
    let extent = host_extent(capture);
    let whole = [StepMarker { span: extent, number: UNMARKED_STEP, thread: None, unfinished: false }];
    let markers = if capture.markers.is_empty() { &whole[..] } else { &capture.markers };
    let step = |(index, marker): (usize, &StepMarker)| {
        let end = if marker.unfinished { extent.end.max(marker.span.start) } else { marker.span.end };
        let span = Span::new(marker.span.start, markers.get(index + 1).map_or(end, |next| end.min(next.span.start)));
        let complete = !marker.unfinished;
        Step { number: marker.number, marker: span, thread: marker.thread, span, complete, ..Step::default() }
    };
    markers.iter().enumerate().map(step).collect()
}

/// All operators and launches; in a capture without either, all tasks; failing that, the other host calls.
fn host_extent(capture: &Capture) -> Span {
    let launches =
        capture.tasks.launch.iter().flatten().map(|launch| Span::new(launch.at, launch.issued.max(launch.at)));
    let host = capture.operators.span.iter().copied().chain(launches).reduce(Span::hull);
    let hull = |spans: &[Span]| spans.iter().copied().reduce(Span::hull);
    host.or_else(|| hull(&capture.tasks.span)).or_else(|| hull(&capture.calls.span)).unwrap_or_default()
}
