//! One `*_ascend_pt` folder.

mod communication;
mod hardware;
mod kernels;
mod memory;
mod timeline;

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use serde_json::{Value, json};

use super::{Capture, Micros, Output, save};
use crate::demo::sim::DAY;
use crate::demo::{Change, Format};
use crate::model::{MILLISECOND, Nanos, SECOND};

const COMPUTE_STREAM: u64 = 2;
/// Stands for no model.
const NO_MODEL: u32 = u32::MAX;

type Writer = fn(&mut Output, &Capture) -> io::Result<()>;

const DEVICE_FILES: [(&str, Writer); 8] = [
    ("trace_view.json", timeline::write),
    ("kernel_details.csv", kernels::details),
    ("l2_cache.csv", kernels::l2_cache),
    ("data_preprocess.csv", kernels::ai_cpu),
    ("hccs.csv", hardware::hccs),
    ("pcie.csv", hardware::pcie),
    ("nic.csv", hardware::nic),
    ("roce.csv", hardware::roce),
];
const MEMORY_FILES: [(&str, Writer); 3] = [
    ("operator_memory.csv", memory::by_operator),
    ("memory_record.csv", memory::totals),
    ("npu_module_mem.csv", memory::by_module),
];
const COMMUNICATION_FILES: [(&str, Writer); 2] =
    [("communication.json", communication::operations), ("communication_matrix.json", communication::matrix)];

pub fn write(capture: &Capture, dir: &Path) -> io::Result<()> {
    let (job, rank) = (capture.machine.job, capture.rank);
    let folder = dir.join(format!("rank{rank}_{}_{}_ascend_pt", capture.pid(), stamp(capture.span().start)));
    let output = folder.join("ASCEND_PROFILER_OUTPUT");
    fs::create_dir_all(&output)?;
    fs::write(folder.join(format!("profiler_info_{rank}.json")), format!("{:#}", info(capture)))?;
    save(&output.join("step_trace_time.csv"), |out| step_table(out, capture))?;
    if job.format == Format::AscendStepTables {
        return Ok(());
    }
    fs::write(folder.join("profiler_metadata.json"), metadata(capture).to_string())?;
    let memory = MEMORY_FILES.iter().filter(|_| job.profile_memory);
    let mut files = DEVICE_FILES.iter().chain(memory).chain(COMMUNICATION_FILES.iter().filter(|_| job.ranks > 1));
    files.try_for_each(|(name, content)| save(&output.join(name), |out| content(out, capture)))
}

/// `YYYYMMDDhhmmssmmm`.
fn stamp(at: Nanos) -> String {
    let (seconds, millis) = ((at - DAY.0) / SECOND, at % SECOND / MILLISECOND);
    format!("{}{:02}{:02}{:02}{millis:03}", DAY.1, seconds / 3600, seconds / 60 % 60, seconds % 60)
}

fn info(capture: &Capture) -> Value {
    let (job, span) = (capture.machine.job, capture.span());
    let schedule = job.schedule();
    json!({
        "config": {
            "common_config": {
                "activities": ["ProfilerActivity.CPU", "ProfilerActivity.NPU"],
                "schedule": {
                    "wait": schedule.wait, "warmup": schedule.warmup, "active": schedule.active,
                    "repeat": schedule.repeat, "skip_first": schedule.skip_first,
                },
                "record_shapes": true, "profile_memory": job.profile_memory,
                "with_stack": job.with_stack, "with_modules": job.with_stack, "with_flops": false,
            },
            "experimental_config": {
                "_profiler_level": "Level2", "_aic_metrics": "ACL_AICORE_PIPE_UTILIZATION", "_l2_cache": true,
                "_export_type": ["text"], "_sys_io": true, "_sys_interconnection": true,
            },
        },
        "start_info": {"start_monotonic": span.start - DAY.0},
        "end_info": {"collectionTimeEnd": span.end, "MonotonicTimeEnd": span.end - DAY.0},
        "torch_npu_version": "2.7.1",
        "cann_version": if capture.machine.has(Change::NewLibrary) { "8.3.RC1" } else { "8.2.RC1" },
        "rank_id": capture.rank,
    })
}

fn metadata(capture: &Capture) -> Value {
    let (rank, world) = (capture.rank, capture.machine.job.ranks);
    let group = |role| json!({"group_name": role, "group_rank": rank, "global_ranks": (0..world).collect::<Vec<_>>()});
    let allocator = if capture.machine.has(Change::NewLibrary) { "expandable_segments:True" } else { "" };
    json!({
        "distributed_args": {
            "rank": rank, "world_size": world, "data_parallel_size": world, "tensor_model_parallel_size": 1,
            "pipeline_model_parallel_size": 1, "context_parallel_size": 1, "expert_model_parallel_size": 1,
            "sequence_parallel": false,
        },
        "ENV_VARIABLES": {"ASCEND_GLOBAL_LOG_LEVEL": "3", "HCCL_ALGO": "", "PYTORCH_NPU_ALLOC_CONF": allocator},
        "parallel_group_info": {"group_name_0": group("default_group"), communication::GROUP.0: group("dp")},
    })
}

fn step_table(out: &mut Output, capture: &Capture) -> io::Result<()> {
    writeln!(
        out,
        "Device_id,Step,Computing,Communication(Not Overlapped),Overlapped,Communication,Free,Stage,Bubble,\
         Communication(Not Overlapped and Exclude Receive),Preparing"
    )?;
    for step in capture.steps.iter().map(|step| step.truth) {
        let (exposed, overlapped) = (step.exposed_comm, step.overlapped_comm);
        let (free, stage) = (step.free() + step.until_next, step.work.duration() + step.until_next);
        let preparing = step.work.start - step.marker.start;
        write!(out, "{},{}", capture.device(), step.number)?;
        for figure in [step.compute, exposed, overlapped, exposed + overlapped, free, stage, 0, exposed, preparing] {
            write!(out, ",{}", Micros(figure))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// Evenly spaced instants over the capture.
fn samples(capture: &Capture, period: Nanos) -> impl Iterator<Item = Nanos> + use<> {
    let span = capture.span();
    (span.start..span.end).step_by(period as usize)
}
