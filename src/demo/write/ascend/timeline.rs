//! `trace_view.json`.

use std::io::{self, Write};

use super::{COMPUTE_STREAM, NO_MODEL, communication, hardware, samples};
use crate::demo::sim::{Act, Call, Tensor, Thread};
use crate::demo::write::events::{Dialect, Events, Lane};
use crate::demo::write::{Capture, Numbered, Output};
use crate::model::{Coverage, MILLISECOND, Span, TaskKind};

const SEPARATOR: &str = r";\r\n";
const DIALECT: Dialect = Dialect {
    origin: 0,
    quote: "\"",
    annotation_category: "cpu_op",
    operator_args,
    unsequenced: r#""Sequence number":-1,"Fwd thread id":0,"#,
};

/// The processes that CANN adds, by the number that their pid holds.
#[derive(Clone, Copy)]
enum Process {
    Cann = 7,
    Hardware = 13,
    Frequency = 14,
    Communication = 15,
    Hbm = 17,
    Overlap = 23,
}

struct Timeline<'a> {
    events: Events<'a>,
    capture: &'a Capture<'a>,
}

pub fn write(out: &mut Output, capture: &Capture) -> io::Result<()> {
    out.write_all(b"[")?;
    let mut timeline = Timeline { events: Events::new(out, &DIALECT), capture };
    timeline.events.framework(capture)?;
    timeline.lanes()?;
    timeline.waits()?;
    capture.tasks().try_for_each(|task| timeline.launch(task))?;
    timeline.overlap()?;
    timeline.counters()?;
    out.write_all(b"]")
}

fn operator_args(call: &Call) -> String {
    let fields = [
        ("Input Dims", Tensor::list(&call.inputs, SEPARATOR, Tensor::shape)),
        ("Input type", Tensor::list(&call.inputs, SEPARATOR, |input| input.dtype.torch.into())),
        ("Call stack", call.stack.iter().map(|frame| frame.as_str()).collect::<Vec<_>>().join(SEPARATOR)),
    ];
    fields.iter().filter(|(_, text)| !text.is_empty()).map(|(key, text)| format!(r#""{key}":"{text}","#)).collect()
}

impl Timeline<'_> {
    fn lane(&self, process: Process, tid: u64) -> Lane {
        Lane(self.capture.pid() * 1024 + process as u64 * 32 + u64::from(self.capture.device()), tid)
    }

    /// The thread that empties the task queue.
    fn worker(&self) -> u64 {
        self.capture.pid() + 1_100
    }

    fn lanes(&mut self) -> io::Result<()> {
        let (capture, npu) = (self.capture, format!("NPU {}", self.capture.device()));
        self.events.process(capture.pid(), "Python", "CPU")?;
        for (process, name, label) in [
            (Process::Cann, "CANN", "CPU"),
            (Process::Hardware, "Ascend Hardware", &npu),
            (Process::Frequency, "AI Core Freq", &npu),
            (Process::Communication, "Communication", &npu),
            (Process::Hbm, "HBM", &npu),
            (Process::Overlap, "Overlap Analysis", &npu),
        ] {
            self.events.process(self.lane(process, 0).0, name, label)?;
        }
        for tid in [capture.tid(Thread::Main), capture.tid(Thread::Backward), self.worker()] {
            self.events.thread(Lane(capture.pid(), tid), format_args!("Thread {tid}"))?;
            self.events.thread(self.lane(Process::Cann, tid), format_args!("Thread {tid}"))?;
        }
        self.events.thread(self.lane(Process::Hardware, COMPUTE_STREAM), format_args!("Stream {COMPUTE_STREAM}"))?;
        let group = format_args!("Group {} Communication", communication::GROUP.0);
        self.events.thread(self.lane(Process::Communication, 0), group)
    }

    fn waits(&mut self) -> io::Result<()> {
        let capture = self.capture;
        let lines = capture.steps.iter().flat_map(|step| capture.script.timed(step));
        lines.filter(|(_, act, _)| matches!(act, Act::Synchronize)).try_for_each(|(thread, _, timing)| {
            let (lane, name) = (self.lane(Process::Cann, capture.tid(thread)), "AscendCL@aclrtSynchronizeStream");
            self.events.slice("", name, lane, timing.host, format_args!(r#""Mode":"ACL_RTS","level":"acl""#))
        })
    }

    /// From the operator through the queue and CANN to the device.
    fn launch(&mut self, numbered: Numbered) -> io::Result<()> {
        let Numbered { id, step, task, timing } = numbered;
        let (capture, api) = (self.capture, task.kernel.api);
        let host = Lane(capture.pid(), capture.tid(capture.script.lines[task.caller].0));
        let (worker, cann) = (Lane(capture.pid(), self.worker()), self.lane(Process::Cann, self.worker()));
        let queued = format_args!(r#""correlation_id":{id}"#);
        self.events.slice("enqueue", format_args!("Enqueue@{api}"), host, timing.host, queued)?;
        self.events.slice("dequeue", format_args!("Dequeue@{api}"), worker, timing.worker, queued)?;
        let ends = [(host, timing.host.start), (worker, timing.worker.start)];
        self.events.flow("async_task_queue", "enqueue_to_dequeue", id, ends)?;

        let name = communication::name(capture, numbered);
        let margin = timing.worker.duration() / 8;
        let call = Span::new(timing.worker.start + margin, timing.worker.end - margin);
        let entry = if task.kernel.kind == TaskKind::Copy { "AscendCL@aclrtMemcpyAsync" } else { "Node@launch" };
        self.events.slice("", entry, cann, call, format_args!(r#""item_id":"{name}","connection_id":{id}"#))?;

        let (lane, args) = if task.kernel.kind == TaskKind::Comm {
            let count = task.output.elements();
            (self.lane(Process::Communication, 0), format!(r#""data_type":"BFP16","alg_type":"MESH","count":{count}"#))
        } else {
            let place = format_args!(r#""Physic Stream Id":{COMPUTE_STREAM},"Task Id":{id}"#);
            let args = format!(r#""Model Id":{NO_MODEL},"Task Type":"{}",{place}"#, task.kernel.core);
            (self.lane(Process::Hardware, COMPUTE_STREAM), args)
        };
        self.events.slice("", name, lane, timing.device, format_args!(r#"{args},"connection_id":{id}"#))?;
        let ends = [(host, step.timings[task.caller].host.start), (lane, timing.device.start)];
        self.events.flow("async_npu", "torch_to_npu", timing.device.start, ends)
    }

    fn overlap(&mut self) -> io::Result<()> {
        let covered = |kinds: &[TaskKind]| -> Coverage {
            self.capture.tasks().filter(|t| kinds.contains(&t.task.kernel.kind)).map(|t| t.timing.device).collect()
        };
        let (compute, comm) = (covered(&[TaskKind::Compute]), covered(&[TaskKind::Comm]));
        let busy = covered(&[TaskKind::Compute, TaskKind::Comm]);
        let whole = busy.spans().iter().copied().reduce(Span::hull).unwrap_or_default();
        let lanes = [
            ("Computing", compute.spans().to_vec()),
            ("Communication", comm.spans().to_vec()),
            ("Communication(Not Overlapped)", comm.spans().iter().flat_map(|&span| compute.gaps(span)).collect()),
            ("Free", busy.gaps(whole).collect()),
        ];
        lanes.into_iter().zip(0..).try_for_each(|((name, spans), tid)| {
            let lane = self.lane(Process::Overlap, tid);
            self.events.thread(lane, name)?;
            spans.into_iter().try_for_each(|span| self.events.slice("", name, lane, span, format_args!("")))
        })
    }

    fn counters(&mut self) -> io::Result<()> {
        const PERIOD: i64 = 2 * MILLISECOND;
        let mhz = self.capture.machine.clock_mhz(self.capture.rank);
        let tasks: Vec<Numbered> = self.capture.tasks().filter(|t| t.task.kernel.kind == TaskKind::Compute).collect();
        let (clock, hbm) = (self.lane(Process::Frequency, 0), self.lane(Process::Hbm, 0));
        for at in samples(self.capture, PERIOD) {
            let window = Span::new(at, at + PERIOD);
            let written = hardware::rate(&tasks, window, |task| task.output.bytes() as f64);
            let read = hardware::rate(&tasks, window, |task| (task.traffic - task.output.bytes()) as f64);
            self.events.event('C', "AI Core Freq", clock, at, format_args!(r#""args":{{"MHz":{mhz}}}"#))?;
            self.events.event('C', "HBM 0/Read", hbm, at, format_args!(r#""args":{{"Read(MB/s)":{read:.1}}}"#))?;
            self.events.event('C', "HBM 0/Write", hbm, at, format_args!(r#""args":{{"Write(MB/s)":{written:.1}}}"#))?;
        }
        Ok(())
    }
}
