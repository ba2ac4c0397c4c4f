//! The collectives and the traffic on each link. Sizes are in millions of bytes here.

use std::io;

use serde_json::{Map, Value, json};

use crate::demo::sim::Step;
use crate::demo::write::{Capture, Numbered, Output};
use crate::model::{MICROSECOND, MILLISECOND, Name, Nanos, TaskKind};

/// The data-parallel communicator's name, and the id that Huawei hashes from it.
pub const GROUP: (&str, u64) = ("group_name_3", 5_862_276_106_100_383_503);
/// Of copies within a chip, in GB/s.
const LOCAL_BANDWIDTH: f64 = 420.0;

/// A task's name. A collective's has its group and a running number.
pub fn name(capture: &Capture, Numbered { step, task, timing, .. }: Numbered) -> Name {
    if task.kernel.kind != TaskKind::Comm {
        return task.name;
    }
    let starts = || capture.script.tasks(step).filter(|(task, _)| task.kernel.kind == TaskKind::Comm);
    let earlier = starts().filter(|(_, other)| other.device.start < timing.device.start).count();
    format!("{}_{:03}_{}_1", task.name, GROUP.1 % 1000, step.truth.number as usize * starts().count() + earlier).into()
}

pub fn collectives<'a>(capture: &'a Capture) -> impl Iterator<Item = Numbered<'a>> {
    capture.tasks().filter(|numbered| numbered.task.kernel.kind == TaskKind::Comm)
}

fn milliseconds(nanos: f64) -> f64 {
    nanos.round() / MILLISECOND as f64
}

fn traffic(bytes: f64, nanos: f64) -> Value {
    let bandwidth = if nanos > 0.0 { (bytes / nanos * 1e4).round() / 1e4 } else { 0.0 };
    json!({"Transit Size(MB)": bytes / 1e6, "Transit Time(ms)": milliseconds(nanos), "Bandwidth(GB/s)": bandwidth})
}

fn by_step(
    out: &mut Output,
    capture: &Capture,
    entries: impl Fn(Vec<Numbered>) -> Map<String, Value>,
) -> io::Result<()> {
    let step = |step: &Step| {
        let number = step.truth.number;
        let collectives = collectives(capture).filter(|op| op.step.truth.number == number).collect();
        (format!("step{number}"), json!({"p2p": {}, "collective": entries(collectives)}))
    };
    Ok(serde_json::to_writer(out, &capture.steps.iter().map(step).collect::<Map<_, _>>())?)
}

pub fn operations(out: &mut Output, capture: &Capture) -> io::Result<()> {
    by_step(out, capture, |collectives| {
        let entry = |op: Numbered| (format!("{}@{}", name(capture, op), GROUP.1), operation(capture, op));
        collectives.into_iter().map(entry).collect()
    })
}

fn operation(capture: &Capture, Numbered { task, timing, .. }: Numbered) -> Value {
    const IDLE: Nanos = 20 * MICROSECOND;
    let (machine, rank, bytes) = (capture.machine, capture.rank, task.output.bytes());
    let (elapsed, transit) = (timing.device.duration() as f64, machine.transit(rank, bytes).round());
    let wait = elapsed - transit - IDLE as f64;
    let wait_ratio = (wait / (wait + transit) * 1e4).round() / 1e4;
    let each = machine.link_bytes(bytes);
    let times: Vec<f64> = machine.peers(rank).map(|peer| each / machine.bandwidth(rank, peer)).collect();
    let (in_node, unused) = (traffic(each * times.len() as f64, times.iter().sum()), traffic(0.0, 0.0));
    json!({
        "Communication Time Info": {
            "Start Timestamp(us)": timing.device.start as f64 / MICROSECOND as f64,
            "Elapse Time(ms)": milliseconds(elapsed), "Transit Time(ms)": milliseconds(transit),
            "Wait Time(ms)": milliseconds(wait), "Synchronization Time(ms)": milliseconds(wait),
            "Idle Time(ms)": milliseconds(IDLE as f64),
            "Wait Time Ratio": wait_ratio, "Synchronization Time Ratio": wait_ratio,
        },
        "Communication Bandwidth Info": {
            "RDMA": unused, "HCCS": in_node, "PCIE": unused, "SDMA": in_node, "SIO": unused,
        },
    })
}

pub fn matrix(out: &mut Output, capture: &Capture) -> io::Result<()> {
    let (machine, rank) = (capture.machine, capture.rank);
    by_step(out, capture, |collectives| {
        let bytes = machine.link_bytes(collectives.iter().map(|op| op.task.output.bytes()).sum());
        let peers = machine.peers(rank).map(|peer| (peer, "HCCS", machine.bandwidth(rank, peer)));
        let links = peers.chain([(rank, "LOCAL", LOCAL_BANDWIDTH)]).map(|(peer, transport, bandwidth)| {
            let mut link = traffic(bytes, bytes / bandwidth);
            link["Transport Type"] = transport.into();
            (format!("{rank}-{peer}"), link)
        });
        Map::from_iter([(format!("allreduce-total@{}", GROUP.1), Value::Object(links.collect()))])
    })
}
