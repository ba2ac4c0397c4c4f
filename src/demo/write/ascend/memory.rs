//! The memory tables.

use std::io::{self, Write};

use super::{COMPUTE_STREAM, samples};
use crate::demo::sim::Act;
use crate::demo::write::{Capture, Micros, Output};
use crate::model::{MILLISECOND, Nanos};

const SAMPLING: Nanos = 20 * MILLISECOND;
/// What CANN's own modules reserve, in MB.
const MODULES: [(&str, f64); 4] = [("HCCL", 402.0), ("RUNTIME", 68.5), ("GE", 24.0), ("PROFILING", 16.0)];

fn megabytes(bytes: i64) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}

/// The allocator's three totals as CSV cells, for each line that changes them.
fn total_cells(capture: &Capture) -> Vec<Option<String>> {
    let reserved = megabytes(capture.script.memory.peak_reserved);
    let cells = |(_, act): &(_, Act)| {
        let allocated = megabytes(match act {
            Act::Allocate(block) => block.total,
            Act::Free { total, .. } => *total,
            _ => return None,
        });
        Some(format!("{allocated:?},{reserved:?},{allocated:?}"))
    };
    capture.script.lines.iter().map(cells).collect()
}

pub fn by_operator(out: &mut Output, capture: &Capture) -> io::Result<()> {
    writeln!(
        out,
        "Name,Size(KB),Allocation Time(us),Release Time(us),Active Release Time(us),Duration(us),Active Duration(us),\
         Allocation Total Allocated(MB),Allocation Total Reserved(MB),Allocation Total Active(MB),\
         Release Total Allocated(MB),Release Total Reserved(MB),Release Total Active(MB),Stream Ptr,Device Type"
    )?;
    let (cells, device) = (total_cells(capture), capture.device());
    let mut blocks: Vec<_> = (capture.script.lines.iter().enumerate())
        .filter_map(|(line, (_, act))| match act {
            Act::Free { block, .. } => Some((block, line, cells[block.line].as_ref()?, cells[line].as_ref()?)),
            _ => None,
        })
        .collect();
    blocks.sort_by_key(|(block, ..)| block.line);
    for step in capture.steps {
        for &(block, freed, before, after) in &blocks {
            let (start, end) = (step.timings[block.line].host.start, step.timings[freed].host.start);
            let (start, end, life) = (Micros(start), Micros(end), Micros(end - start));
            write!(
                out,
                "{},{:?},{start}\t,{end}\t,{end}\t,{life}\t,{life}\t,",
                block.operator,
                block.bytes as f64 / 1024.0
            )?;
            writeln!(out, "{before},{after},{COMPUTE_STREAM},NPU:{device}")?;
        }
    }
    Ok(())
}

pub fn totals(out: &mut Output, capture: &Capture) -> io::Result<()> {
    writeln!(
        out,
        "Component,Timestamp(us),Total Allocated(MB),Total Reserved(MB),Total Active(MB),Stream Ptr,Device Type"
    )?;
    let (cells, device) = (total_cells(capture), capture.device());
    let process = megabytes(capture.script.memory.peak_reserved) + MODULES.iter().map(|(_, size)| size).sum::<f64>();
    samples(capture, SAMPLING).try_for_each(|at| writeln!(out, "APP,{}\t,,{process:?},,,NPU:{device}", Micros(at)))?;
    for (cells, timing) in capture.steps.iter().flat_map(|step| cells.iter().zip(&step.timings)) {
        let Some(cells) = cells else { continue };
        for component in ["PTA", "PTA+GE"] {
            writeln!(out, "{component},{}\t,{cells},{COMPUTE_STREAM},NPU:{device}", Micros(timing.host.start))?;
        }
    }
    Ok(())
}

pub fn by_module(out: &mut Output, capture: &Capture) -> io::Result<()> {
    writeln!(out, "Device_id,Component,Timestamp(us),Total Reserved(MB),Device")?;
    let device = capture.device();
    for (module, size) in [("APP", megabytes(capture.script.memory.peak_reserved))].into_iter().chain(MODULES) {
        samples(capture, SAMPLING)
            .try_for_each(|at| writeln!(out, "{device},{module},{}\t,{size:?},NPU:{device}", Micros(at)))?;
    }
    Ok(())
}
