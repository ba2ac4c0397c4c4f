//! Gathers files into captures.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::names::{self, parent};
use super::recognise::Recognised;
use super::walk::{framework_folder, left_out};
use crate::model::{Message, Profiler, RankId, Value};
use crate::read::FileKind::{self, *};
use crate::read::settings::{self, Members};
use crate::read::{Files, Source, ascend};

pub struct Found {
    pub source: Source,
    /// The process that was recorded, where the trace says.
    pub pid: Option<i64>,
}

fn is_about_cluster(kind: FileKind) -> bool {
    matches!(kind, ClusterStepTable | ClusterCommunication | ClusterMatrix | ClusterGroups | ClusterDatabase)
}

fn is_metadata(kind: FileKind) -> bool {
    matches!(kind, ProfilerInfo | ProfilerMetadata)
}

/// The captures, and the files about whole clusters by folder.
pub fn gather(
    files: Vec<Recognised>,
    raw_folders: &BTreeSet<PathBuf>,
    notices: &mut Vec<Message>,
) -> (Vec<Found>, BTreeMap<PathBuf, Files>) {
    let (mut captures, mut clusters) = (Vec::new(), BTreeMap::<PathBuf, Files>::new());
    let mut folders: BTreeMap<PathBuf, Vec<Recognised>> = BTreeMap::new();
    for file in files {
        let folder = parent(&file.path);
        if is_about_cluster(file.kind) {
            clusters.entry(folder.to_owned()).or_default().0.push((file.kind, file.path));
        } else if file.profiler == Profiler::Kineto {
            let files = Files(vec![(Timeline, file.path.clone())]);
            captures.push(Found { source: source(file.path, Profiler::Kineto, files, &file.members), pid: file.pid });
        } else {
            folders.entry(names::capture_folder(folder).to_owned()).or_default().push(file);
        }
    }
    absorb_cann_exports(&mut folders);
    for (folder, files) in folders {
        for (path, files) in split(&folder, files, notices) {
            let members = metadata(&files, notices);
            let has_raw_data = folder.ancestors().take(2).any(|folder| raw_folders.contains(folder));
            captures.push(Found {
                source: Source { has_raw_data, ..source(path, Profiler::Ascend, files, &members) },
                pid: None,
            });
        }
    }
    (captures, clusters)
}

/// CANN's own export inside a framework's capture repeats it, so it is used only where the framework wrote nothing.
fn absorb_cann_exports(folders: &mut BTreeMap<PathBuf, Vec<Recognised>>) {
    let owner = |folder: &Path| folder.ancestors().take(2).find_map(framework_folder).map(Path::to_owned);
    let exports: Vec<_> = folders.extract_if(.., |folder, _| owner(folder).is_some()).collect();
    for (folder, export) in exports {
        let files = folders.entry(owner(&folder).unwrap_or(folder)).or_default();
        if files.iter().all(|file| is_metadata(file.kind)) {
            files.extend(export);
        }
    }
}

/// One folder is one capture, unless it holds several files of a kind that are not exports or slices of one.
fn split(folder: &Path, mut files: Vec<Recognised>, notices: &mut Vec<Message>) -> Vec<(PathBuf, Files)> {
    files.sort_by_cached_key(|file| (file.kind, names::recording_order(&file.path)));
    let mut kinds: Vec<Vec<&Recognised>> = files.chunk_by(|a, b| a.kind == b.kind).map(current).collect();
    let is_displaced = |file: &&Recognised| {
        let is_kept = kinds.iter().flatten().any(|kept| kept.path == file.path);
        !is_kept && (!file.has_own_name || matches!(file.kind, Timeline | Database | KernelTable))
    };
    notices.extend(
        files.iter().filter(is_displaced).map(|file| Message::new("read-displaced").with("path", file.path.as_path())),
    );
    kinds.retain(|files| missing_slice(files).map(|cause| notices.push(left_out(cause))).is_none());
    let listed = |files: &[&Recognised]| Files(files.iter().map(|file| (file.kind, file.path.clone())).collect());
    let is_one = |files: &Vec<&Recognised>| {
        files.len() == 1 || files[0].kind == Hardware || files.iter().all(|file| names::is_slice(&file.path))
    };
    let all = kinds.concat();

    let data: Vec<&Recognised> = all.iter().copied().filter(|file| !is_metadata(file.kind)).collect();
    if data.is_empty() {
        return Vec::new();
    }
    if kinds.iter().all(|files| is_one(files) || is_metadata(files[0].kind)) {
        let is_lone = all.len() == 1 && parent(&all[0].path) == folder && !all[0].has_own_name;
        return vec![(if is_lone { &all[0].path } else { folder }.to_owned(), listed(&all))];
    }
    data.iter().map(|&file| (file.path.clone(), listed(&[file]))).collect()
}

/// Of the files of one kind, in the order of recording: the newest export, and no copies under other names.
fn current(files: &[Recognised]) -> Vec<&Recognised> {
    let Some(newest) = files.iter().rfind(|file| file.has_own_name) else { return files.iter().collect() };
    let mut exports: BTreeMap<(usize, String), &Recognised> = BTreeMap::new();
    for file in files.iter().filter(|file| file.has_own_name) {
        if file.kind == Hardware || names::is_slice(&file.path) == names::is_slice(&newest.path) {
            let export = names::export(&file.path);
            exports.insert((export.len(), export), file);
        }
    }
    exports.into_values().collect()
}

/// Some of the slices would pass for a shorter or faster run. One alone is what the user chose to look at.
fn missing_slice(files: &[&Recognised]) -> Option<Message> {
    let numbers: BTreeSet<usize> = files.iter().filter_map(|file| names::slice(&file.path)).collect();
    let missing = (1..*numbers.last()?).find(|number| !numbers.contains(number)).filter(|_| numbers.len() > 1)?;
    Some(Message::new("read-slice-missing").with("slice", Value::Id(missing as i64)).in_file(&files[0].path))
}

fn metadata(files: &Files, notices: &mut Vec<Message>) -> Members {
    let mut members = Members::new();
    for path in [ProfilerMetadata, ProfilerInfo].into_iter().filter_map(|kind| files.first(kind)) {
        match settings::read_members(path) {
            Ok(more) => members.extend(more),
            Err(cause) => notices.push(left_out(cause.in_file(path))),
        }
    }
    members
}

fn source(path: PathBuf, profiler: Profiler, files: Files, members: &Members) -> Source {
    let (settings, rank) = settings::from_members(members);
    let rank = rank.or_else(|| implied_rank(&path, &files)).unwrap_or(0);
    Source { path, rank, profiler, files, settings, has_raw_data: false }
}

fn implied_rank(path: &Path, files: &Files) -> Option<RankId> {
    let only_device = || {
        let mut devices = path.read_dir().ok()?.flatten().filter_map(|entry| names::device(&entry.path()));
        devices.next().filter(|_| devices.next().is_none())
    };
    (files.first(Database).and_then(ascend::database_rank))
        .or_else(|| files.0.iter().find_map(|(_, path)| names::rank(path)))
        .or_else(|| names::rank(path))
        .or_else(|| names::rank(parent(path)))
        .or_else(|| names::device(path))
        .or_else(only_device)
}
