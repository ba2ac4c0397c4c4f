//! Lists the files under a path that we can read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::WalkDir;

use super::archive;
use super::names::{self, file_name, is_cann_folder, parent};
use super::recognise::{Recognised, recognise};
use crate::model::{Message, Progress, Result, Value};
use crate::read::limits;

#[derive(Default)]
pub struct Found {
    pub files: Vec<Recognised>,
    /// The capture folders that hold an Ascend profiler's raw data.
    pub raw_folders: BTreeSet<PathBuf>,
    pub notices: Vec<Message>,
    /// An archive that was seen and not opened.
    pub archive: Option<PathBuf>,
}

pub fn too_many_files() -> Message {
    Message::new("read-too-many-files").with("limit", Value::count(limits::FILES))
}

pub fn walk(root: &Path, progress: &Progress) -> Result<Found> {
    let mut found = Found::default();
    let mut paths = Vec::new();
    if root.is_dir() {
        paths = list(root, &mut found, progress)?;
    } else {
        found.files.extend(recognise(root, true)?);
    }
    // The rank and the settings lie beside the output folder.
    let folder = if root.is_dir() { root } else { parent(root) };
    if let Some(beside) = Some(names::capture_folder(folder)).filter(|beside| *beside != folder) {
        let entries = beside.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        paths.extend(entries.filter(|path| file_name(path).starts_with("profiler_") && path.is_file()));
    }
    let recognised: Vec<_> =
        paths.par_iter().map(|path| progress.check().and_then(|()| recognise(path, false))).collect();
    for (path, file) in paths.iter().zip(recognised) {
        match file {
            Ok(file) => found.files.extend(file),
            Err(cause) => found.notices.push(left_out(cause.in_file(path))),
        }
    }
    Ok(found)
}

pub fn left_out(cause: Message) -> Message {
    Message::new("read-left-out").with("cause", cause)
}

fn list(root: &Path, found: &mut Found, progress: &Progress) -> Result<Vec<PathBuf>> {
    let (mut paths, real_root) = (Vec::new(), root.canonicalize()?);
    let mut entries = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let mut count = 0;
    while let Some(entry) = entries.next() {
        progress.check()?;
        count += 1;
        if count > limits::FILES {
            return Err(too_many_files());
        }
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let cause = error.io_error().zip(error.path());
                found.notices.extend(cause.map(|(cause, path)| left_out(Message::verbatim(cause).in_file(path))));
                continue;
            }
        };
        let (path, name) = (entry.path(), file_name(entry.path()));
        let is_hidden = name.starts_with('.') || name == "__MACOSX";
        let is_wanted = entry.depth() == 0 || !(is_hidden || (entry.path_is_symlink() && is_alias(path, &real_root)));
        if entry.file_type().is_dir() {
            found.raw_folders.extend(raw_data_owner(path).filter(|_| is_wanted).map(Path::to_owned));
            if !is_wanted || holds_only_raw_data(path) {
                entries.skip_current_dir();
            }
        } else if is_wanted && archive::is_named_like_one(path) {
            found.archive.get_or_insert_with(|| path.to_owned());
        } else if is_wanted && entry.file_type().is_file() {
            paths.push(path.to_owned());
        }
    }
    Ok(paths)
}

/// Whether a link, such as `latest`, leads to something that is found anyway, or out and around the root.
fn is_alias(link: &Path, root: &Path) -> bool {
    match (link.canonicalize(), parent(link).canonicalize()) {
        (Ok(target), _) if target.is_dir() => target.starts_with(root) || root.starts_with(target),
        (Ok(target), Ok(folder)) => parent(&target) == folder,
        _ => true,
    }
}

/// The capture's folder, if `folder` is one of those that raw data goes into.
fn raw_data_owner(folder: &Path) -> Option<&Path> {
    let above = parent(folder);
    if file_name(folder) == "FRAMEWORK" {
        return Some(above);
    }
    let is_raw = is_cann_folder(above) && (names::device(folder).is_some() || file_name(folder) == "host");
    is_raw.then(|| framework_folder(above).unwrap_or(above))
}

/// The folder of torch_npu's or MindSpore's capture that a `PROF_*` folder is part of.
pub fn framework_folder(folder: &Path) -> Option<&Path> {
    let above = is_cann_folder(folder).then_some(parent(folder))?;
    let is_named = ["_ascend_pt", "_ascend_ms"].iter().any(|ending| file_name(above).ends_with(ending));
    (is_named || above.join("FRAMEWORK").is_dir() || above.join(names::FRAMEWORK_OUTPUT).is_dir()).then_some(above)
}

fn holds_only_raw_data(folder: &Path) -> bool {
    let name = file_name(folder);
    name == "FRAMEWORK" || (matches!(&*name, "data" | "sqlite") && raw_data_owner(parent(folder)).is_some())
}
