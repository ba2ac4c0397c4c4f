//! One rank's recording of one schedule cycle.

use super::{
    Counter, Device, HostCalls, Memory, Message, Metrics, Name, Nanos, Operators, Overlays, Settings, StepMarker,
    Stream, TaskId, Tasks,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Profiler {
    #[default]
    Kineto,
    Ascend,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Capture {
    pub profiler: Profiler,
    /// False where only tables were found.
    pub has_timeline: bool,
    /// Labels, by [`super::ThreadId`].
    pub threads: Vec<Name>,
    pub streams: Vec<Stream>,
    /// Sorted by start.
    pub markers: Vec<StepMarker>,
    pub operators: Operators,
    pub calls: HostCalls,
    pub tasks: Tasks,
    pub metrics: Metrics,
    pub overlays: Overlays,
    pub counters: Vec<Counter>,
    pub memory: Memory,
    /// Huawei's figures, read only where there is neither a timeline nor a kernel table.
    pub step_table: Vec<super::StepRow>,
    /// The host launched kernels, but the profiler recorded none, or lost most.
    pub kernels_lost: bool,
    /// When the host launched a kernel that the profiler did not record, in order.
    pub lost_launches: Vec<Nanos>,
    pub settings: Settings,
    /// What was repaired or lost while reading.
    pub notices: Vec<Message>,
}

impl Capture {
    /// Whether more than `share` of the kernels launched within `span` were not recorded, and more than a stray few.
    pub fn lacks_kernels(&self, span: super::Span, recorded: usize, share: f64) -> bool {
        let before = |end: Nanos| self.lost_launches.partition_point(|&at| at < end);
        let lost = before(span.end) - before(span.start);
        lost >= 10 && lost as f64 > share * (lost + recorded) as f64
    }
    pub fn device_of(&self, task: TaskId) -> Device {
        self.streams[self.tasks.stream[task]].device
    }

    /// The devices that ran a task, in order.
    pub fn devices(&self) -> Vec<Device> {
        let mut used = vec![false; self.streams.len()];
        self.tasks.stream.iter().for_each(|&stream| used[stream] = true);
        let mut devices: Vec<Device> =
            self.streams.iter().zip(used).filter(|(_, used)| *used).map(|(stream, _)| stream.device).collect();
        devices.sort_unstable();
        devices.dedup();
        devices
    }

    /// Puts every table in its documented order. Ties fall to content, so the order in the file cannot matter.
    pub fn sort(&mut self) {
        use std::cmp::Reverse;
        self.markers.sort_unstable();
        self.operators.sort_by(|ops, a, b| {
            let place = |id| {
                let span: super::Span = ops.span[id];
                (ops.thread[id], span.start, Reverse(span.end))
            };
            place(a).cmp(&place(b))
        });
        self.calls.sort_by(|calls, a, b| {
            let place = |id: super::HostCallId| {
                (calls.kind[id], calls.thread[id], calls.span[id].start, Reverse(calls.span[id].end))
            };
            place(a).cmp(&place(b)).then_with(|| calls.name[a].cmp(&calls.name[b]))
        });
        self.tasks.sort_by(|tasks, a, b| {
            let rest = |id: TaskId| (tasks.stream[id], tasks.name[id], tasks.launch[id]);
            tasks.span[a].cmp(&tasks.span[b]).then_with(|| rest(a).cmp(&rest(b)))
        });
        self.overlays.sort_by(|overlays, a, b| {
            let place = |id: super::OverlayId| (overlays.stream[id], overlays.span[id]);
            place(a).cmp(&place(b)).then_with(|| overlays.name[a].cmp(&overlays.name[b]))
        });
    }
}
