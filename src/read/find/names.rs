//! What the names of files and folders say.

use std::borrow::Cow;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::model::RankId;

pub const FRAMEWORK_OUTPUT: &str = "ASCEND_PROFILER_OUTPUT";
/// The folders that Huawei's tools write their results into, inside a capture's folder.
const OUTPUT_FOLDERS: [&str; 2] = [FRAMEWORK_OUTPUT, "mindstudio_profiler_output"];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

static EXTENSIONS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i-u)(\.(pt|trace|json|gz|csv|tsv|txt|db|sqlite|zip|tar|tgz))+$"));
static RANK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i-u:rank|worker|profiler|profiler_info)[-_]?([0-9]{1,6})(?:[^0-9]|$)"));
static TIME: LazyLock<Regex> = LazyLock::new(|| pattern(r"([0-9]{10,})(\.[0-9]+)?"));
static CYCLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u)(step|iter|iteration|cycle|trace)[-_]?[0-9]+"));
static SLICE: LazyLock<Regex> = LazyLock::new(|| pattern(r"_slice_([0-9]{1,9})"));
static HOST_AND_PID: LazyLock<Regex> = LazyLock::new(|| pattern(r"^.+_[0-9]+[._][0-9]{10,}"));

pub fn file_name(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy()
}

pub fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// The name without the extensions of traces, tables and archives.
pub fn stem(path: &Path) -> String {
    EXTENSIONS.replace(&file_name(path), "").into_owned()
}

pub fn rank(path: &Path) -> Option<RankId> {
    RANK.captures(&file_name(path))?[1].parse().ok()
}

/// The number in a folder named `device_3`.
pub fn device(folder: &Path) -> Option<RankId> {
    file_name(folder).strip_prefix("device_")?.parse().ok()
}

/// The time in the name, in whatever unit.
pub fn time(path: &Path) -> Option<u128> {
    TIME.captures_iter(&file_name(path)).last()?[1].parse().ok()
}

/// Sorts by time, then by name with its numbers in order.
pub fn recording_order(path: &Path) -> (Option<u128>, usize, String) {
    (time(path), file_name(path).len(), file_name(path).into_owned())
}

/// What the names of one process's cycles have in common.
pub fn process(path: &Path) -> String {
    CYCLE.replace_all(&TIME.replace_all(&stem(path), ""), "").into_owned()
}

/// What the names of one job's ranks have in common.
pub fn role(path: &Path) -> String {
    stem(path).chars().filter(|letter| letter.is_alphabetic()).collect()
}

/// The profilers' default name, which differs between the hosts of one job.
pub fn is_host_and_pid(path: &Path) -> bool {
    HOST_AND_PID.is_match(&file_name(path))
}

/// The number of a part of a large export.
pub fn slice(path: &Path) -> Option<usize> {
    SLICE.captures(&file_name(path))?[1].parse().ok()
}

pub fn is_slice(path: &Path) -> bool {
    slice(path).is_some()
}

/// What the exports of one file have in common. Each slice is a file of its own.
pub fn export(path: &Path) -> String {
    let stem = stem(path);
    // The frameworks put no time in their names, so one that is there tells two runs apart.
    let is_frameworks =
        ["trace_view", "kernel_details", "step_trace_time", "ascend_"].iter().any(|name| stem.starts_with(name));
    if is_frameworks { stem } else { TIME.replace_all(&stem, "").into_owned() }
}

pub fn is_cann_folder(folder: &Path) -> bool {
    file_name(folder).starts_with("PROF_")
}

/// The folder of the capture that an Ascend file in `folder` belongs to.
pub fn capture_folder(folder: &Path) -> &Path {
    let name = file_name(folder);
    let is_old_output = matches!(&*name, "timeline" | "summary") && device(parent(folder)).is_some();
    let is_analysis = name == "analyze" && is_cann_folder(parent(folder));
    if is_old_output || is_analysis || OUTPUT_FOLDERS.contains(&&*name) { parent(folder) } else { folder }
}
