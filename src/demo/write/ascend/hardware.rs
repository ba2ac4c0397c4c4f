//! The tables of the chip's links and network ports, in their documented layouts.

use std::io::{self, Write};

use super::{communication, samples};
use crate::demo::Change;
use crate::demo::sim::{Task, wobble};
use crate::demo::write::{Capture, Micros, Numbered, Output};
use crate::model::{MILLISECOND, Nanos, Span};

const SAMPLING: Nanos = 10 * MILLISECOND;
/// Of a 200 Gbit port, in MB/s.
const PORT_BANDWIDTH: f64 = 25_000.0;

/// The MB/s that tasks of one stream move in a window, each at an even pace.
pub fn rate(tasks: &[Numbered], window: Span, bytes: impl Fn(&Task) -> f64) -> f64 {
    let first = tasks.partition_point(|row| row.timing.device.end <= window.start);
    let moved = tasks[first..].iter().map_while(|Numbered { task, timing, .. }| {
        Some(bytes(task) * timing.device.clip(window)?.duration() as f64 / timing.device.duration() as f64)
    });
    moved.fold(0.0, |sum, bytes| sum + bytes) / window.duration() as f64 * 1e3
}

pub fn hccs(out: &mut Output, capture: &Capture) -> io::Result<()> {
    let collectives: Vec<Numbered> = communication::collectives(capture).collect();
    let links = capture.machine.peers(capture.rank).count() as f64;
    let sent = |task: &Task| links * capture.machine.link_bytes(task.output.bytes());
    let rates: Vec<f64> =
        samples(capture, SAMPLING).map(|at| rate(&collectives, Span::new(at, at + SAMPLING), sent)).collect();
    let (max, min) = rates.iter().fold((0.0, f64::MAX), |(max, min), rate| (rate.max(max), rate.min(min)));
    let mean = rates.iter().sum::<f64>() / rates.len() as f64;
    writeln!(out, "Mode,Max,Min,Average")?;
    ["Tx", "Rx"].iter().try_for_each(|way| writeln!(out, "{way} (MB/s),{max:.1},{min:.1},{mean:.1}"))
}

pub fn pcie(out: &mut Output, capture: &Capture) -> io::Result<()> {
    let mut rng = capture.machine.rng(1 << 32 | u64::from(capture.rank));
    writeln!(out, "Mode,Min,Max,Avg")?;
    for (mode, typical) in [
        ("Tx_p_avg(MB/s)", 14.2),
        ("Tx_np_avg(MB/s)", 1.9),
        ("Tx_cpl_avg(MB/s)", 0.8),
        ("Tx_latency_avg(us)", 0.72),
        ("Rx_p_avg(MB/s)", 5.1),
        ("Rx_np_avg(MB/s)", 0.4),
        ("Rx_cpl_avg(MB/s)", 22.6),
    ] {
        let mean = typical * wobble(&mut rng, capture.machine.job.noise.jitter);
        writeln!(out, "{mode},{:.3},{:.3},{mean:.3}", mean * 0.4, mean * 2.3)?;
    }
    Ok(())
}

pub fn nic(out: &mut Output, capture: &Capture) -> io::Result<()> {
    let dropped_percent = if capture.machine.has(Change::PacketDrops) { 0.8 } else { 0.0 };
    port(out, capture, 2, 310.0, dropped_percent)
}

pub fn roce(out: &mut Output, capture: &Capture) -> io::Result<()> {
    port(out, capture, 3, 45.0, 0.0)
}

/// A port that receives about `typical` MB/s and sends a tenth of that.
fn port(out: &mut Output, capture: &Capture, purpose: u64, typical: f64, dropped_percent: f64) -> io::Result<()> {
    const PACKETS_PER_MB: f64 = 256.0;
    writeln!(
        out,
        "Timestamp(us),Bandwidth(MB/s),Rx Bandwidth efficiency(%),rxPacket/s,rxError rate(%),rxDropped rate(%),\
         Tx Bandwidth efficiency(%),txPacket/s,txError rate(%),txDropped rate(%),funcId"
    )?;
    let mut rng = capture.machine.rng(purpose << 32 | u64::from(capture.rank));
    for at in samples(capture, SAMPLING) {
        let received = typical * wobble(&mut rng, 0.08);
        write!(out, "{}\t,{PORT_BANDWIDTH}", Micros(at))?;
        for (rate, dropped) in [(received, dropped_percent * wobble(&mut rng, 0.3)), (received / 10.0, 0.0)] {
            write!(out, ",{:.3},{:.0},0.0,{dropped:.3}", 100.0 * rate / PORT_BANDWIDTH, rate * PACKETS_PER_MB)?;
        }
        writeln!(out, ",0")?;
    }
    Ok(())
}
