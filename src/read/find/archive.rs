//! Unpacks zip and tar archives into a temporary folder.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Component, Path, PathBuf};

use encoding_rs::GB18030;
use rayon::prelude::*;
use tempfile::TempDir;
use zip::ZipArchive;

use super::names::{file_name, parent};
use super::recognise::may_be_of_use;
use crate::model::{Message, Progress, Result};
use crate::read::input::{self, Input};
use crate::read::limits;

pub fn is_named_like_one(path: &Path) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    [".zip", ".tar", ".tar.gz", ".tgz"].iter().any(|ending| name.ends_with(ending))
}

/// `None` if `path` is no archive. Its files go into a folder of its own name, so that messages show it.
pub fn unpack(path: &Path, progress: &Progress) -> Result<Option<TempDir>> {
    if !path.is_file() {
        return Ok(None);
    }
    let mut head = Vec::new();
    // Whatever is wrong with a file that is no archive is found when it is read.
    _ = Input::open_binary(path, &Progress::default())?.append(&mut head, 512);
    let is_zip = head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06");
    if !is_zip && head.get(257..262) != Some(b"ustar") {
        return Ok(None);
    }
    let folder = tempfile::Builder::new().prefix("twintrace-").tempdir()?;
    let root = folder.path().join(file_name(path).as_ref());
    fs::create_dir(&root)?;
    let plan = Plan { root, bytes_left: limits::unpacked_bytes(input::size(path)), entries: 0 };
    progress.expect(input::size(path));
    if is_zip { unzip(path, plan, progress) } else { untar(path, plan, progress) }?;
    Ok(Some(folder))
}

fn failed(error: impl ToString) -> Message {
    Message::new("read-archive-failed").with("cause", Message::verbatim(error))
}

fn unzip(path: &Path, mut plan: Plan, progress: &Progress) -> Result<()> {
    let open = || ZipArchive::new(BufReader::new(File::open(path)?)).map_err(failed);
    let mut archive = open()?;
    if archive.index_for_name("xl/workbook.xml").is_some() {
        return Err(Message::new("read-workbook"));
    }
    let mut targets = BTreeMap::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(failed)?;
        // Chinese Windows writes names in its own code page. Read as UTF-8, two folders' names could become one.
        let name = str::from_utf8(entry.name_raw()).map_or_else(|_| GB18030.decode(entry.name_raw()).0, Into::into);
        let name = name.replace('\\', "/");
        targets.extend(plan.target(Path::new(&name), entry.is_file(), entry.size())?.map(|target| (target, index)));
    }
    targets.into_par_iter().try_for_each_init(open, |archive, (target, index)| {
        let entry = archive.as_mut().map_err(|cause| cause.clone())?.by_index(index).map_err(failed)?;
        let packed_bytes = entry.compressed_size();
        save(&target, entry.size(), entry, progress).map(|()| progress.advance(packed_bytes))
    })
}

fn untar(path: &Path, mut plan: Plan, progress: &Progress) -> Result<()> {
    let mut archive = tar::Archive::new(Input::open_binary(path, progress)?);
    for entry in archive.entries().map_err(failed)? {
        let entry = entry.map_err(failed)?;
        let is_file = entry.header().entry_type().is_file();
        if let Some(target) = plan.target(&entry.path().map_err(failed)?, is_file, entry.size())? {
            save(&target, entry.size(), entry, progress)?;
        }
    }
    // The checksum comes after the last entry.
    io::copy(&mut archive.into_inner().take(1 << 20), &mut io::sink()).map(drop).map_err(failed)
}

/// Decides where entries go, within the limits.
struct Plan {
    root: PathBuf,
    bytes_left: u64,
    entries: usize,
}

impl Plan {
    /// Links are never made, and only the plain parts of a name are used, so nothing can land outside the root.
    /// A file that we would not read gets only its folder, which tells raw data from an empty archive.
    fn target(&mut self, name: &Path, is_file: bool, size: u64) -> Result<Option<PathBuf>> {
        self.entries += 1;
        if self.entries > limits::FILES {
            return Err(super::walk::too_many_files());
        }
        self.bytes_left = self.bytes_left.checked_sub(size).ok_or_else(input::expands_too_far)?;
        let inside: PathBuf = name.components().filter(|part| matches!(part, Component::Normal(_))).collect();
        if !is_file || inside.is_empty() {
            return Ok(None);
        }
        let target = self.root.join(inside);
        fs::create_dir_all(parent(&target)).map_err(failed)?;
        if is_named_like_one(&target) {
            // Its name alone is needed, to say why it was passed over.
            return File::create(target).map(|_| None).map_err(failed);
        }
        Ok(may_be_of_use(&target).then_some(target))
    }
}

fn save(target: &Path, size: u64, mut content: impl Read, progress: &Progress) -> Result<()> {
    let mut file = BufWriter::with_capacity(256 << 10, File::create(target).map_err(failed)?);
    let mut written = 0;
    loop {
        progress.check()?;
        match io::copy(&mut content.by_ref().take(4 << 20), &mut file).map_err(failed)? {
            0 if written == size => return file.flush().map_err(failed),
            count if count > 0 && written + count <= size => written += count,
            _ => return Err(input::cut_off(written).in_file(file_name(target).as_ref().as_ref())),
        }
    }
}
