//! One Kineto trace.

use std::io::{self, Write};
use std::path::Path;

use serde_json::json;

use super::events::{Dialect, Events, Lane};
use super::{Capture, Numbered, save};
use crate::demo::Change;
use crate::demo::sim::{Act, Call, DAY, Tensor, Thread};
use crate::model::TaskKind;

const COMPUTE_STREAM: u64 = 7;
const COMM_STREAM: u64 = 20;
const DIALECT: Dialect =
    Dialect { origin: DAY.0, quote: "", annotation_category: "user_annotation", operator_args, unsequenced: "" };

pub fn write(capture: &Capture, dir: &Path) -> io::Result<()> {
    save(&dir.join(format!("rank{}.{}.pt.trace.json", capture.rank, capture.span().end)), |out| {
        out.write_all(b"{")?;
        for (key, value) in header(capture) {
            writeln!(out, r#""{key}":{value},"#)?;
        }
        out.write_all(b"\"traceEvents\":[\n")?;
        let mut events = Events::new(out, &DIALECT);
        events.framework(capture)?;
        host_events(&mut events, capture)?;
        capture.tasks().try_for_each(|task| launch(&mut events, capture, task))?;
        lanes(&mut events, capture)?;
        out.write_all(b"\n]}\n")
    })
}

fn header(capture: &Capture) -> Vec<(&'static str, serde_json::Value)> {
    let job = capture.machine.job;
    let chip = json!({"id": capture.device(), "name": "NVIDIA A100-SXM4-80GB", "numSms": 108});
    let ranks: Vec<u32> = (0..job.ranks).collect();
    let distributed = json!({
        "backend": "nccl", "rank": capture.rank, "world_size": job.ranks, "pg_count": 1,
        "pg_config": [{"pg_name": "0", "pg_desc": "default_pg", "pg_size": job.ranks, "ranks": ranks}],
        "nccl_version": if capture.machine.has(Change::NewLibrary) { "2.27.3" } else { "2.26.2" },
    });
    vec![
        ("schemaVersion", json!(1)),
        ("deviceProperties", json!([chip])),
        ("distributedInfo", distributed),
        ("record_shapes", json!(1)),
        ("with_stack", json!(u8::from(job.with_stack))),
        ("profile_memory", json!(u8::from(job.profile_memory))),
        ("baseTimeNanoseconds", json!(DIALECT.origin)),
    ]
}

fn operator_args(call: &Call) -> String {
    if call.inputs.is_empty() {
        return String::new();
    }
    let dims = Tensor::list(&call.inputs, ",", |input| format!("[{}]", input.shape()));
    let types = Tensor::list(&call.inputs, ",", |input| format!(r#""{}""#, input.dtype.torch));
    format!(r#""Input Dims":[{dims}],"Input type":[{types}],"#)
}

/// Allocations, frees and waits for the device.
fn host_events(events: &mut Events, capture: &Capture) -> io::Result<()> {
    let (reserved, device) = (capture.script.memory.peak_reserved, capture.device());
    for (thread, act, timing) in capture.steps.iter().flat_map(|step| capture.script.timed(step)) {
        let lane = Lane(capture.pid(), capture.tid(thread));
        let (bytes, address, total) = match act {
            Act::Synchronize => {
                events.slice(
                    "cuda_runtime",
                    "cudaStreamSynchronize",
                    lane,
                    timing.host,
                    format_args!(r#""cbid":131"#),
                )?;
                continue;
            }
            _ if !capture.machine.job.profile_memory => continue,
            Act::Allocate(block) => (block.bytes, block.address, block.total),
            Act::Free { block, total } => (-block.bytes, block.address, *total),
            _ => continue,
        };
        let totals = format_args!(r#""Total Reserved":{reserved},"Total Allocated":{total}"#);
        let block = format_args!(r#""Bytes":{bytes},"Addr":{address},"Device Id":{device},"Device Type":1"#);
        let rest = format_args!(r#""cat":"cpu_instant_event","s":"t","args":{{{totals},{block}}}"#);
        events.event('i', "[memory]", lane, timing.host.start, rest)?;
    }
    Ok(())
}

fn launch(events: &mut Events, capture: &Capture, Numbered { id, task, timing, .. }: Numbered) -> io::Result<()> {
    let (device, ranks, elements) = (capture.device(), capture.machine.job.ranks, task.output.elements());
    let (call, cat, stream, details) = match task.kernel.kind {
        TaskKind::Copy => {
            ("cudaMemcpyAsync", "gpu_memcpy", COMPUTE_STREAM, format!(r#""bytes":{}"#, task.output.bytes()))
        }
        TaskKind::Compute if task.kernel.uses_cube() => {
            ("cudaLaunchKernel", "kernel", COMPUTE_STREAM, geometry(elements / 32_768, 256, 218, 13))
        }
        TaskKind::Compute => ("cudaLaunchKernel", "kernel", COMPUTE_STREAM, geometry(elements / 512, 128, 24, 100)),
        TaskKind::Comm => {
            let members: Vec<u32> = (0..ranks).collect();
            let size = format!(r#""In msg nelems":{elements},"Out msg nelems":{elements},"dtype":"BFloat16""#);
            let name = r#""Process Group Name":"0","Process Group Description":"default_pg""#;
            let group = format!(r#""Group size":{ranks},{name},"Process Group Ranks":"{members:?}""#);
            let details = format!(r#"{},"Collective name":"allreduce",{size},{group}"#, geometry(16, 544, 96, 4));
            ("cudaLaunchKernelExC", "kernel", COMM_STREAM, details)
        }
    };
    let host = Lane(capture.pid(), capture.tid(capture.script.lines[task.caller].0));
    let lane = Lane(device.into(), stream);
    events.slice("cuda_runtime", call, host, timing.host, format_args!(r#""correlation":{id}"#))?;
    let args = format_args!(r#""device":{device},"stream":{stream},"correlation":{id},{details}"#);
    events.slice(cat, task.name, lane, timing.device, args)?;
    events.flow("ac2g", "ac2g", id, [(host, timing.host.start), (lane, timing.device.start)])
}

fn geometry(blocks: i64, threads: u32, registers: u32, occupancy: u32) -> String {
    let shape = format!(r#""grid":[{},1,1],"block":[{threads},1,1]"#, blocks.max(1));
    format!(r#"{shape},"registers per thread":{registers},"est. achieved occupancy %":{occupancy}"#)
}

fn lanes(events: &mut Events, capture: &Capture) -> io::Result<()> {
    let device = capture.device().into();
    events.process(capture.pid(), "python3", "CPU")?;
    events.process(device, "python3", format_args!("GPU {device}"))?;
    for (thread, name) in [(Thread::Main, "python3"), (Thread::Backward, "pt_autograd_0")] {
        let tid = capture.tid(thread);
        events.thread(Lane(capture.pid(), tid), format_args!("thread {tid} ({name})"))?;
    }
    [COMPUTE_STREAM, COMM_STREAM]
        .into_iter()
        .try_for_each(|n| events.thread(Lane(device, n), format_args!("stream {n} ")))
}
