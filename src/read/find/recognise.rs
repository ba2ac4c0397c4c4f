//! What a file is: by the name that its profiler gave it, else by how it starts.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::names::{self, file_name};
use crate::model::{Message, Profiler, Progress, Result};
use crate::read::FileKind::{self, *};
use crate::read::input::{self, Input};
use crate::read::settings::Members;
use crate::read::table::{Aliases, HEAD_BYTES, Header};
use crate::read::{ascend, limits, sqlite, trace};

/// How much of a trace's end is searched for the members that follow its events.
const TAIL_BYTES: usize = 1 << 20;

/// How much of a trace's start is searched for an operator, which tells the process.
const PROCESS_BYTES: usize = 256 << 10;

/// The profilers' own names, without rank, slice or time. `None` is a file that we have no use for.
const NAMES: &[(&str, &str, Option<FileKind>)] = &[
    ("trace_view", "json", Some(Timeline)),
    ("msprof", "json", Some(Timeline)),
    ("ascend_pytorch_profiler", "db", Some(Database)),
    ("ascend_mindspore_profiler", "db", Some(Database)),
    ("msprof", "db", Some(Database)),
    ("kernel_details", "csv", Some(KernelTable)),
    ("op_summary", "csv", Some(KernelTable)),
    ("operator_memory", "csv", Some(OperatorMemory)),
    ("memory_record", "csv", Some(MemoryRecord)),
    ("npu_module_mem", "csv", Some(ModuleMemory)),
    ("step_trace_time", "csv", Some(StepTable)),
    ("profiler_info", "json", Some(ProfilerInfo)),
    ("profiler_metadata", "json", Some(ProfilerMetadata)),
    ("analysis", "db", Some(AnalysisDatabase)),
    ("communication", "json", Some(Communication)),
    ("communication_matrix", "json", Some(CommunicationMatrix)),
    ("data_preprocess", "csv", Some(Hardware)),
    ("aicpu", "csv", Some(Hardware)),
    ("hccs", "csv", Some(Hardware)),
    ("pcie", "csv", Some(Hardware)),
    ("nic", "csv", Some(Hardware)),
    ("roce", "csv", Some(Hardware)),
    ("l2_cache", "csv", Some(Hardware)),
    ("cluster_step_trace_time", "csv", Some(ClusterStepTable)),
    ("cluster_communication", "json", Some(ClusterCommunication)),
    ("cluster_communication_matrix", "json", Some(ClusterMatrix)),
    ("communication_group", "json", Some(ClusterGroups)),
    ("cluster_analysis", "db", Some(ClusterDatabase)),
    ("operator_details", "csv", None),
    ("op_statistic", "csv", None),
    ("api_statistic", "csv", None),
    ("task_time", "csv", None),
    ("task_time", "json", None),
    ("step_trace", "json", None),
    ("msprof_tx", "json", None),
];

const HARDWARE_TABLES: [&[Aliases]; 4] = [
    &[&["Hit Rate"], &["Victim Rate"]],
    &[&["Node"], &["Compute_time(us)"]],
    &[&["Mode"], &["Max"], &["Min"]],
    &[&["rxPacket/s"]],
];

const DATABASE_TABLES: [(FileKind, &[&str]); 3] = [
    (Database, &["TASK", "PYTORCH_API", "CANN_API"]),
    (ClusterDatabase, &["ClusterStepTraceTime", "ClusterCommunicationTime", "ClusterCommAnalyzerTime"]),
    (AnalysisDatabase, &["StepTraceTime", "CommAnalyzerTime"]),
];

pub struct Recognised {
    pub path: PathBuf,
    pub kind: FileKind,
    pub profiler: Profiler,
    pub has_own_name: bool,
    /// A Kineto trace's top-level members, and the process that it recorded.
    pub members: Members,
    pub pid: Option<i64>,
}

fn extension(name: &str) -> &str {
    name.trim_end_matches(".gz").rsplit('.').next().unwrap_or_default()
}

fn kind_by_name(path: &Path) -> Option<Option<FileKind>> {
    let name = file_name(path).to_ascii_lowercase();
    let stem = names::stem(path).to_ascii_lowercase().replace("_slice_", "_");
    let stem = stem.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '_');
    NAMES.iter().find(|known| (known.0, known.1) == (stem, extension(&name))).map(|(.., kind)| *kind)
}

pub fn has_profilers_name(path: &Path) -> bool {
    kind_by_name(path).is_some()
}

/// Whether the name leaves it open that the file is one that we read.
pub fn may_be_of_use(path: &Path) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    let is_data = name.ends_with(".gz")
        || matches!(extension(&name), "json" | "csv" | "tsv" | "db" | "db-wal" | "db-journal" | "sqlite");
    is_data && kind_by_name(path) != Some(None)
}

/// The folder of the capture that a file lies in, if the file holds only settings or totals.
pub fn capture_around(path: &Path) -> Option<&Path> {
    let folder = names::parent(path);
    let has_no_times = matches!(kind_by_name(path)?, None | Some(ProfilerInfo | ProfilerMetadata));
    let is_in_capture = names::capture_folder(folder) != folder || folder.join(names::FRAMEWORK_OUTPUT).is_dir();
    (has_no_times && is_in_capture && path.is_file()).then_some(folder)
}

/// A file that the user `picked` may have any extension, and the reason is given if it is of no use.
pub fn recognise(path: &Path, picked: bool) -> Result<Option<Recognised>> {
    if !picked && !may_be_of_use(path) {
        return Ok(None);
    }
    let named = kind_by_name(path);
    let is_trace = file_name(path).to_ascii_lowercase().contains(".trace.json");
    if input::size(path) == 0 {
        return if picked || named.is_some() || is_trace { Err(Message::new("read-file-empty")) } else { Ok(None) };
    }
    let file = |kind, profiler| Recognised {
        path: path.to_owned(),
        kind,
        profiler,
        has_own_name: named.is_some(),
        members: Members::new(),
        pid: None,
    };
    if let Some(Some(kind)) = named.filter(|&kind| kind != Some(Timeline) && !picked) {
        return Ok(Some(file(kind, Profiler::Ascend)));
    }
    // A file that has a profiler's name stays in its run whatever it holds, so that loading it tells what is wrong.
    let by_name = named.flatten().map(|kind| file(kind, Profiler::Ascend));
    let by_name = by_name.or_else(|| is_trace.then(|| file(Timeline, Profiler::Kineto)));
    match by_content(path, picked && named.is_none(), file) {
        Ok(None) if named == Some(None) => Err(Message::new("read-totals-only")),
        Ok(None) if picked && by_name.is_none() => Err(Message::new("read-nothing-found")),
        Ok(found) => Ok(found.or(by_name)),
        Err(cause) => by_name.map(Some).ok_or(cause),
    }
}

/// With `explains`, a table that lacks one column is told which.
fn by_content(
    path: &Path,
    explains: bool,
    file: impl Fn(FileKind, Profiler) -> Recognised,
) -> Result<Option<Recognised>> {
    let mut input = Input::open(path, &Progress::default())?;
    let mut head = Vec::new();
    let mut has_ended = input.append(&mut head, HEAD_BYTES);
    if head.starts_with(sqlite::MAGIC) {
        let database = sqlite::Database::open(path, &Progress::default())?;
        let found = DATABASE_TABLES.iter().find(|(_, tables)| tables.iter().any(|table| database.has(table)));
        return Ok(found.map(|(kind, _)| file(*kind, Profiler::Ascend)));
    }
    if !matches!(head.trim_ascii_start().first(), Some(b'{' | b'[')) {
        has_ended?;
        let mut tables = ascend::TABLES.into_iter().chain(HARDWARE_TABLES.map(|columns| (Hardware, columns)));
        let found = tables.find(|(_, columns)| Header::find(&head, columns).is_some());
        let lack = || ascend::TABLES.into_iter().find_map(|(_, columns)| Header::lack(&head, columns));
        return match found {
            None if explains => lack().map_or(Ok(None), Err),
            found => Ok(found.map(|(kind, _)| file(kind, Profiler::Ascend))),
        };
    }
    let mut opening = trace::opening(&String::from_utf8_lossy(&head));
    if let Some(kind) = json_kind(&String::from_utf8_lossy(&head)).filter(|_| !opening.has_events) {
        return Ok(kind.map(|kind| file(kind, Profiler::Ascend)));
    }
    let needs_more = |opening: &trace::Opening, length| match opening.has_events {
        true => !opening.is_array && opening.pid.is_none() && length < PROCESS_BYTES,
        false => opening.needs_more && length < limits::EVENT_BYTES / 4,
    };
    while has_ended == Ok(false) && needs_more(&opening, head.len()) {
        let more = 3 * head.len();
        has_ended = input.append(&mut head, more);
        opening = trace::opening(&String::from_utf8_lossy(&head));
    }
    let text = String::from_utf8_lossy(&head);
    let has = |parts: &[&str]| parts.iter().any(|part| text.contains(part));
    // A trace that ends early stays in its run, so that loading it tells where.
    let ends_early =
        opening.needs_more && has_ended != Ok(false) && has(&["\"schemaVersion\"", "\"deviceProperties\""]);
    if !ends_early && (!opening.has_events || (opening.is_array && !has(&["\"ph\""]))) {
        return has_ended.map(|_| None);
    }
    let is_in_output = names::capture_folder(names::parent(path)) != names::parent(path);
    let is_ascend = !opening.members.contains_key("schemaVersion")
        && (has_profilers_name(path)
            || is_in_output
            || has(&["\"Ascend Hardware\"", "\"Task Type\"", "\"HostToDevice\"", "async_task_queue", "AscendCL@"])
            || (opening.is_array && has(&["\"ts\": \"", "\"ts\":\""])));
    if is_ascend {
        return Ok(Some(file(Timeline, Profiler::Ascend)));
    }
    let mut members = opening.members;
    let may_follow = !opening.is_array && !members.contains_key("distributedInfo");
    if may_follow && (!input.is_gzip || !members.contains_key("schemaVersion")) {
        members.extend(trailing_member(path, input, head, "distributedInfo"));
    }
    Ok(Some(Recognised { members, pid: opening.pid, ..file(Timeline, Profiler::Kineto) }))
}

/// The JSON files that are no timelines. `Some(None)` is PyTorch's execution trace, which has no times.
fn json_kind(head: &str) -> Option<Option<FileKind>> {
    let has = |part: &str| head.contains(part);
    let is_one_rank = has("\"collective\"") || has("\"p2p\"");
    Some(match () {
        () if has("\"Communication Time Info\"") => {
            Some(if is_one_rank { Communication } else { ClusterCommunication })
        }
        () if has("\"Transport Type\"") => Some(if is_one_rank { CommunicationMatrix } else { ClusterMatrix }),
        () if has("\"schema\"") && has("\"nodes\"") => None,
        () => return None,
    })
}

/// A top-level member that comes after the events. `tail` starts as what has been read of `input`.
fn trailing_member(path: &Path, mut input: Input, mut tail: Vec<u8>, key: &str) -> Option<(String, serde_json::Value)> {
    if input.is_gzip {
        while !input.append(&mut tail, 4 * TAIL_BYTES).ok()? {
            tail.drain(..tail.len() - TAIL_BYTES);
        }
    } else {
        let mut file = File::open(path).ok()?;
        file.seek(SeekFrom::Start(input::size(path).saturating_sub(TAIL_BYTES as u64))).ok()?;
        file.read_to_end(&mut tail).ok()?;
    }
    let start = memchr::memmem::rfind(&tail, format!("\"{key}\"").as_bytes())? + key.len() + 2;
    let value = tail[start..].trim_ascii_start().strip_prefix(b":")?;
    Some((key.to_owned(), trace::member_value(&String::from_utf8_lossy(value))?))
}
