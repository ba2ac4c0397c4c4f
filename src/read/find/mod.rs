//! Finds the runs under a path: files are recognised, gathered into captures, and those into jobs.

mod archive;
mod captures;
mod cycles;
mod jobs;
mod names;
mod recognise;
mod walk;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Run;
use crate::model::{Message, Progress, Result, Value};
use names::file_name;

/// The runs under `path`, without loading any timeline. Several are choices, never to be summed.
pub fn find_runs(path: &Path, progress: &Progress) -> Result<Vec<Run>> {
    let runs = search(path, progress);
    progress.check()?;
    runs.map_err(|cause| cause.in_file(path))
}

fn search(path: &Path, progress: &Progress) -> Result<Vec<Run>> {
    if !path.metadata().map(|entry| entry.is_file() || entry.is_dir())? {
        return Err(Message::new("read-not-a-file"));
    }
    // `.` and `..` say nothing of where they are.
    let opened = if path.file_name().is_some() { std::path::absolute(path)? } else { path.canonicalize()? };
    let unpacked = archive::unpack(&opened, progress)?.map(Arc::new);
    let around = recognise::capture_around(&opened);
    let root = match &unpacked {
        Some(folder) => folder.path().join(file_name(&opened).as_ref()),
        None => around.unwrap_or(&opened).to_owned(),
    };
    let walk::Found { files, raw_folders, mut notices, archive } = walk::walk(&root, progress)?;
    let (captures, cluster_files) = captures::gather(files, &raw_folders, &mut notices);
    let unparsed =
        raw_folders.iter().filter(|raw| !captures.iter().any(|capture| capture.source.path.starts_with(raw)));
    let unparsed: Vec<&Path> = unparsed.map(PathBuf::as_path).collect();
    let shown_folder = unparsed.first().map(|first| match unpacked {
        Some(_) => first.trim_prefix(&root),
        None => first,
    });
    let raw_notice = shown_folder.map(|folder| needs_parsing(folder, unparsed.len()));
    let mut runs = jobs::runs(&root, captures, cluster_files, &mut notices);
    if runs.is_empty() {
        let in_archive = archive.map(|archive| {
            let key = if unpacked.is_some() { "read-archive-in-archive" } else { "read-open-the-archive" };
            Message::new(key).with("archive", archive.trim_prefix(&root))
        });
        let reason = raw_notice.or(in_archive).or_else(|| notices.into_iter().next());
        return Err(reason.unwrap_or_else(|| Message::new("read-nothing-found")));
    }
    notices.extend(raw_notice);
    notices.extend(around.map(|_| Message::new("read-opened-capture").with("name", Value::text(file_name(path)))));
    for run in &mut runs {
        (run.path, run.notices, run.unpacked) = (path.to_owned(), notices.clone(), unpacked.clone());
    }
    Ok(runs)
}

fn needs_parsing(folder: &Path, count: usize) -> Message {
    let (name, path) = (file_name(folder), folder.display());
    let command = if names::is_cann_folder(folder) {
        format!("msprof --export=on --output=\"{path}\"")
    } else {
        let package = if name.ends_with("_ascend_ms") { "mindspore" } else { "torch_npu" };
        format!("python -c \"from {package}.profiler.profiler import analyse; analyse(r'{path}')\"")
    };
    Message::new("read-raw-data").with("count", Value::count(count)).with("command", Value::text(command))
}
