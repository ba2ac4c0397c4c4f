//! Lanes (a `pid` and a `tid`) and counter series, and what the metadata events say that they are.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::model::{Capture, Counter, Device, Name, Nanos, ThreadId};
use crate::read::draft::{Id, Numbering, StreamKey, ThreadKey};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LaneKey {
    pub pid: Id,
    pub tid: Id,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SeriesKey {
    pid: Id,
    name: Name,
}

impl SeriesKey {
    /// Names a series after its event and argument without saying anything twice: `HBM 3/Write (MB/s)`.
    pub fn new(pid: Id, event: &str, argument: &str, instance: &str) -> Self {
        let (quantity, unit) = argument.split_at(argument.find('(').unwrap_or(argument.len()));
        let suffix = if quantity == "value" || event.contains(quantity) { unit } else { argument };
        let parts: Vec<&str> = [event, instance, suffix].into_iter().filter(|part| !part.is_empty()).collect();
        Self { pid, name: Name::from(&parts.join(" ")) }
    }
}

/// Numbers lanes and series for all threads of a reader. The numbers depend on timing, so none reaches the capture.
#[derive(Default)]
pub struct Registry(Mutex<(Numbering<LaneKey>, Numbering<SeriesKey>)>);

impl Registry {
    fn lock(&self) -> MutexGuard<'_, (Numbering<LaneKey>, Numbering<SeriesKey>)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn lane(&self, key: LaneKey) -> usize {
        self.lock().0.number(key)
    }

    pub fn lane_key(&self, lane: usize) -> LaneKey {
        self.lock().0.keys[lane]
    }

    pub fn series(&self, key: SeriesKey) -> usize {
        self.lock().1.number(key)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum LabelKind {
    Process,
    Device,
    Thread(Id),
}

#[derive(Clone, Copy)]
pub struct Label {
    pub pid: Id,
    pub kind: LabelKind,
    pub text: Name,
}

/// What a process's uncategorised events are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Framework,
    Driver,
    Hardware,
    Communication,
    /// The device ranges of PyTorch's profiler before Kineto.
    TimedRanges,
    Other,
}

impl Role {
    fn of(process: &str) -> Self {
        match process {
            "CPU functions" | "MindSpore" => Self::Framework,
            "CANN" | "AscendCL" | "Runtime" | "GE" => Self::Driver,
            "Ascend Hardware" | "Task Scheduler" => Self::Hardware,
            "HCCL" | "Communication" => Self::Communication,
            "CUDA functions" => Self::TimedRanges,
            _ => Self::Other,
        }
    }
}

pub struct Lanes {
    keys: Vec<LaneKey>,
    series: Vec<SeriesKey>,
    labels: FxHashMap<(Id, LabelKind), Name>,
    /// The processes that are Ascend devices, sorted.
    hardware: Vec<Id>,
}

impl Lanes {
    pub fn new(registry: Registry, all_labels: &[Label]) -> Self {
        let (lanes, series) = std::mem::take(&mut *registry.lock());
        let mut labels = FxHashMap::default();
        for label in all_labels {
            let kept = labels.entry((label.pid, label.kind)).or_insert(label.text);
            *kept = label.text.max(*kept);
        }
        let is_hardware = |label: &&Label| label.kind == LabelKind::Process && Role::of(&label.text) == Role::Hardware;
        let mut hardware: Vec<Id> = all_labels.iter().filter(is_hardware).map(|label| label.pid).collect();
        hardware.sort_unstable();
        hardware.dedup();
        Self { keys: lanes.keys, series: series.keys, labels, hardware }
    }

    fn process_name(&self, pid: Id) -> Name {
        self.labels.get(&(pid, LabelKind::Process)).copied().unwrap_or_else(|| pid.label("Process"))
    }

    fn thread_name(&self, key: LaneKey) -> Option<Name> {
        self.labels.get(&(key.pid, LabelKind::Thread(key.tid))).copied()
    }

    pub fn process_of(&self, thread: ThreadId) -> Id {
        self.keys[thread].pid
    }

    pub fn has_ascend_process(&self) -> bool {
        !self.hardware.is_empty()
    }

    /// By lane.
    pub fn roles(&self) -> Vec<Role> {
        self.keys.iter().map(|key| Role::of(&self.process_name(key.pid))).collect()
    }

    /// CANN labels a process `NPU 3`, or else keeps the device in the low five bits of its pid.
    fn ascend_device(&self, pid: Id) -> Device {
        let pid = if let [only] = self.hardware[..] { only } else { pid };
        let label = self.labels.get(&(pid, LabelKind::Device));
        let labelled = label.and_then(|label| label.strip_prefix("NPU ")?.trim().parse().ok());
        let high_bits = |pid: &Id| pid.number().map(|pid| pid >> 5);
        let is_packed = self.hardware.first().map(high_bits) == self.hardware.last().map(high_bits);
        labelled.unwrap_or_else(|| pid.number().filter(|_| is_packed).map_or(0, |pid| (pid & 31) as Device))
    }

    /// Every lane as a stream.
    pub fn streams(&self) -> Vec<StreamKey> {
        let device = |id: Id| id.number().and_then(|number| Device::try_from(number).ok()).unwrap_or(0).max(0);
        let stream = |(&key, role): (&LaneKey, Role)| match role {
            Role::Hardware => StreamKey::stream(self.ascend_device(key.pid), key.tid),
            Role::Communication => {
                let label = self.thread_name(key).unwrap_or_else(|| self.process_name(key.pid));
                StreamKey::communication(self.ascend_device(key.pid), key.tid, label)
            }
            Role::TimedRanges => StreamKey::stream(device(key.tid), key.pid),
            _ => StreamKey::stream(device(key.pid), key.tid),
        };
        self.keys.iter().zip(self.roles()).map(stream).collect()
    }

    /// Every lane as a host thread.
    pub fn threads(&self, capture: &Capture) -> Vec<ThreadKey> {
        let mut operators = vec![0_usize; self.keys.len()];
        capture.operators.thread.iter().for_each(|&thread| operators[thread] += 1);
        let mut framework: Vec<(LaneKey, usize)> = self.keys.iter().copied().zip(operators).collect();
        framework.sort_unstable();
        let stepping = capture.markers.iter().filter_map(|marker| marker.thread).map(|thread| self.keys[thread]).min();
        let busiest =
            framework.iter().filter(|(_, count)| *count > 0).max_by_key(|(key, count)| (key.pid == key.tid, *count));
        let main = stepping.or(busiest.map(|(key, _)| *key));
        let nowhere = LaneKey { pid: Id::Number(0), tid: Id::Number(0) };
        let is_nowhere_idle = framework.binary_search(&(nowhere, 0)).is_ok();
        let thread = |&key: &LaneKey| {
            // Kineto gives no thread to the Python frames that were running when profiling began.
            let key = main.filter(|_| key == nowhere && is_nowhere_idle).unwrap_or(key);
            if self.has_ascend_process() {
                // CANN's calls have a process of their own but run on the framework's threads.
                return ThreadKey { tid: key.tid, pid: nowhere.pid, label: key.tid.label("Thread") };
            }
            ThreadKey {
                tid: key.tid,
                pid: key.pid,
                label: self.thread_name(key).unwrap_or_else(|| key.tid.label("Thread")),
            }
        };
        self.keys.iter().map(thread).collect()
    }

    /// `samples` are by series.
    pub fn counters(&self, samples: Vec<Vec<(Nanos, f64)>>) -> Vec<Counter> {
        let mut counters: BTreeMap<(Name, Name), Vec<(Nanos, f64)>> = BTreeMap::new();
        for (key, mut samples) in self.series.iter().zip(samples).filter(|(_, samples)| !samples.is_empty()) {
            let mut source = self.process_name(key.pid);
            if self.hardware.len() > 1 {
                source = Name::from(&format!("{source} (NPU {})", self.ascend_device(key.pid)));
            }
            let all = counters.entry((source, key.name)).or_default();
            samples.append(all);
            *all = samples;
        }
        let counter = |((source, name), mut samples): (_, Vec<(Nanos, f64)>)| {
            samples.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            Counter { source, name, samples }
        };
        counters.into_iter().map(counter).collect()
    }
}
