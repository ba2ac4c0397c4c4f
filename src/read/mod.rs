//! From paths to the model. Only this folder reads a profiler's files.

mod ascend;
mod draft;
mod find;
mod input;
pub mod job;
pub mod limits;
mod locale;
pub mod number;
mod rules;
mod run;
mod settings;
mod sqlite;
mod table;
mod trace;

use std::path::Path;

pub use find::find_runs;
pub use run::*;
pub use trace::repair::{Repair, repair};

use crate::model::{Capture, Message, Profiler, Progress, Result, StepRow};
use ascend::{KernelTable, MemoryTables};
use draft::Draft;

/// The files that hold events, which take time to read.
const EVENT_FILES: [FileKind; 6] = [
    FileKind::Timeline,
    FileKind::Database,
    FileKind::KernelTable,
    FileKind::OperatorMemory,
    FileKind::MemoryRecord,
    FileKind::ModuleMemory,
];

/// Reads one capture whole.
pub fn load(source: &Source, progress: &Progress) -> Result<Capture> {
    load_in_chunks(source, trace::CHUNK_BYTES, progress)
}

/// As [`load`], with the size of the pieces that a timeline is parsed in. Every size gives the same capture.
pub fn load_in_chunks(source: &Source, chunk_bytes: usize, progress: &Progress) -> Result<Capture> {
    let files = &source.files;
    let database = files.first(FileKind::Database).filter(|_| files.first(FileKind::Timeline).is_none());
    let draft = match database {
        Some(path) => ascend::read_database(path, progress).map_err(|cause| cause.in_file(path)),
        None => read_text(source, chunk_bytes, progress),
    };
    // Cancelling makes a read fail, which is not the file's fault.
    progress.check()?;
    let mut capture = draft?.finish();
    settings::merge(&mut capture.settings, &source.settings);
    if capture.profiler == Profiler::Ascend {
        ascend::describe_collectives(&mut capture);
    }
    if !capture.has_timeline && capture.tasks.is_empty() {
        capture.step_table = step_rows(source)?.unwrap_or_default();
    }
    let promises_times =
        |kind| EVENT_FILES.contains(kind) || matches!(kind, FileKind::StepTable | FileKind::ClusterStepTable);
    if is_empty(&capture) && (capture.has_timeline || files.0.iter().all(|(kind, _)| promises_times(kind))) {
        let key = if capture.has_timeline { "read-empty" } else { "read-no-rows" };
        return Err(Message::new(key).in_file(files.0.first().map_or(&source.path, |(_, path)| path)));
    }
    Ok(capture)
}

/// Huawei's step figures for one capture, if it has them in a table.
pub fn step_rows(source: &Source) -> Result<Option<Vec<StepRow>>> {
    for kind in [FileKind::StepTable, FileKind::AnalysisDatabase, FileKind::ClusterStepTable, FileKind::ClusterDatabase]
    {
        if let Some(path) = source.files.first(kind)
            && let Some(rows) = ascend::read_steps(kind, path)?.of_rank(source.rank)
        {
            return Ok(Some(rows));
        }
    }
    Ok(None)
}

fn read_text(source: &Source, chunk_bytes: usize, progress: &Progress) -> Result<Draft> {
    let files = &source.files;
    let is_text = |kind: &FileKind| EVENT_FILES.contains(kind) && *kind != FileKind::Database;
    progress.expect(files.0.iter().filter(|(kind, _)| is_text(kind)).map(|(_, path)| input::size(path)).sum());
    let timelines: Vec<&Path> = files.all(FileKind::Timeline).collect();
    let ((kernels, memory), timeline) = rayon::join(
        || rayon::join(|| KernelTable::read(files, progress), || MemoryTables::read(files, progress)),
        || (!timelines.is_empty()).then(|| trace::read(&timelines, chunk_bytes, progress)).transpose(),
    );
    let (timeline, kernels, memory) = (timeline?, kernels?, memory?);
    let mut draft = match timeline {
        Some(timeline) => timeline.into_draft(source.profiler, &kernels.names())?,
        None => Draft::new(Profiler::Ascend),
    };
    if draft.capture.has_timeline && draft.capture.tasks.is_empty() && !kernels.is_empty() {
        // Nothing ties these kernels to the operators, which would all seem to have launched none.
        draft = Draft::new(Profiler::Ascend);
        draft.capture.notices.push(Message::new("read-timeline-lacks-device").with("path", timelines[0]));
    }
    kernels.add_to(&mut draft)?;
    memory.add_to(&mut draft)?;
    Ok(draft)
}

fn is_empty(capture: &Capture) -> bool {
    let memory = &capture.memory;
    capture.operators.is_empty()
        && capture.calls.is_empty()
        && capture.tasks.is_empty()
        && capture.step_table.is_empty()
        && memory.allocations.is_empty()
        && memory.levels.is_empty()
        && memory.modules.is_empty()
}
