//! The tables with a row for each kernel.

use std::io::{self, Write};

use super::{COMPUTE_STREAM, NO_MODEL, communication};
use crate::demo::sim::{Task, Tensor};
use crate::demo::write::{Capture, Micros, Numbered, Output};
use crate::model::TaskKind;

const COLUMNS: &str = "Step Id,Device_id,Model ID,Task ID,Stream ID,Name,Type,OP State,Accelerator Core,\
    Start Time(us),Duration(us),Wait Time(us),Block Dim,Mix Block Dim,HF32 Eligible,Input Shapes,Input Data Types,\
    Input Formats,Output Shapes,Output Data Types,Output Formats,Context ID";
/// The two kinds of core: the column of their time, their columns' prefix, how many the chip has, and their pipes.
const UNITS: [(&str, &str, u32, &[&str]); 2] = [
    ("aicore", "aic", 20, &["mac", "scalar", "mte1", "mte2", "fixpipe"]),
    ("aiv", "aiv", 40, &["vec", "scalar", "mte2", "mte3"]),
];
/// The columns after `Block Dim`, none of which a collective has.
const UNKNOWN_FOR_COLLECTIVES: usize = 34;

pub fn details(out: &mut Output, capture: &Capture) -> io::Result<()> {
    out.write_all(COLUMNS.as_bytes())?;
    for (clock, unit, _, pipes) in UNITS {
        write!(out, ",{clock}_time(us),{unit}_total_cycles")?;
        pipes.iter().try_for_each(|pipe| write!(out, ",{unit}_{pipe}_time(us),{unit}_{pipe}_ratio"))?;
        write!(out, ",{unit}_icache_miss_rate")?;
    }
    writeln!(out, ",cube_utilization(%)")?;
    let mut rows: Vec<Numbered> = capture.tasks().filter(|row| row.task.kernel.kind != TaskKind::Copy).collect();
    rows.sort_by_key(|row| row.timing.device.start);
    let mut previous_end = None;
    for row in rows {
        let Numbered { id, step, task, timing } = row;
        let (span, name) = (timing.device, communication::name(capture, row));
        let wait = previous_end.replace(span.end).map_or(0, |end| (span.start - end).max(0));
        let times = format_args!("{}\t,{},{}", Micros(span.start), Micros(span.duration()), Micros(wait));
        let (op_type, core) = (task.kernel.op_type, task.kernel.core);
        write!(out, "{},{},{NO_MODEL},", step.truth.number, capture.device())?;
        if task.kernel.kind == TaskKind::Comm {
            writeln!(out, "N/A,N/A,{name},{op_type},N/A,{core},{times},0{}", ",N/A".repeat(UNKNOWN_FOR_COLLECTIVES))?;
            continue;
        }
        let blocks = UNITS[usize::from(!task.kernel.uses_cube())].2;
        write!(out, "{id},{COMPUTE_STREAM},{name},{op_type},dynamic,{core},{times},{blocks},0,NO")?;
        tensors(out, &task.shapes, &task.inputs)?;
        tensors(out, &task.output.shape(), std::slice::from_ref(&task.output))?;
        out.write_all(b",N/A")?;
        metrics(out, task, span.duration(), capture.machine.clock_mhz(capture.rank))?;
    }
    Ok(())
}

fn tensors(out: &mut Output, shapes: &str, tensors: &[Tensor]) -> io::Result<()> {
    let types = Tensor::list(tensors, ";", |tensor| tensor.dtype.cann.into());
    write!(out, r#","""{shapes}""",{types},{}"#, Tensor::list(tensors, ";", |_| "ND".into()))
}

/// How busy each pipe of the two kinds of core is, in thousandths. A slowed kernel waits for memory.
fn pipe_loads(task: &Task) -> [&'static [i64]; 2] {
    match task.kernel.core {
        "AI_CPU" => [&[], &[]],
        "AI_CORE" if task.slowdown > 2.0 => [&[398, 171, 305, 981, 118], &[]],
        "AI_CORE" => [&[876, 374, 667, 802, 261], &[]],
        "MIX_AIC" => [&[452, 861, 281, 715, 695], &[523, 321, 407, 267]],
        _ => [&[], &[287, 48, 914, 462]],
    }
}

fn metrics(out: &mut Output, task: &Task, duration: i64, mhz: u32) -> io::Result<()> {
    for ((_, _, cores, pipes), loads) in UNITS.into_iter().zip(pipe_loads(task)) {
        if loads.is_empty() {
            write!(out, ",0.0,0{}", ",0.0".repeat(2 * pipes.len() + 1))?;
            continue;
        }
        let active = duration * 97 / 100;
        write!(out, ",{},{}", Micros(active), active * i64::from(mhz * cores) / 1000)?;
        loads.iter().try_for_each(|load| write!(out, ",{},0.{load:03}", Micros(active * load / 1000)))?;
        out.write_all(b",0.002")?;
    }
    writeln!(out, ",{}", if task.kernel.uses_cube() { "97.000" } else { "0.000" })
}

pub fn l2_cache(out: &mut Output, capture: &Capture) -> io::Result<()> {
    writeln!(out, "Stream Id,Task Id,Hit Rate,Victim Rate,Op Name")?;
    let on_cores = |row: &Numbered| row.task.kernel.kind == TaskKind::Compute && row.task.kernel.core != "AI_CPU";
    capture.tasks().filter(on_cores).try_for_each(|Numbered { id, task, .. }| {
        let hits = (if task.kernel.uses_cube() { 910.0 } else { 340.0 } / task.slowdown) as u32;
        writeln!(out, "{COMPUTE_STREAM},{id},0.{hits:03},0.{:03},{}", (1000 - hits) / 3, task.name)
    })
}

pub fn ai_cpu(out: &mut Output, capture: &Capture) -> io::Result<()> {
    const DISPATCH: i64 = 21_000;
    let times = "Compute_time(us),Memcpy_time(us),Task_time(us),Dispatch_time(us),Total_time(us)";
    writeln!(out, "Timestamp(us),Node,{times},Stream ID,Task ID")?;
    for Numbered { id, task, timing, .. } in capture.tasks().filter(|row| row.task.kernel.core == "AI_CPU") {
        let time = timing.device.duration();
        write!(out, "{}\t,{}", Micros(timing.device.start), task.kernel.op_type)?;
        for figure in [time - time / 12, time / 12, time, DISPATCH, time + DISPATCH] {
            write!(out, ",{}", Micros(figure))?;
        }
        writeln!(out, ",{COMPUTE_STREAM},{id}")?;
    }
    Ok(())
}
