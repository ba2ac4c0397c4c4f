//! Unpacks zip and tar archives into a temporary folder.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use flate2::bufread::MultiGzDecoder;
use tempfile::TempDir;

use super::names::file_name;
use crate::model::{Message, Progress, Result, Unit, Value};
use crate::read::{input, limits};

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
    _ = open_bytes(path)?.take(512).read_to_end(&mut head);
    let is_zip = head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06");
    if !is_zip && head.get(257..262) != Some(b"ustar") {
        return Ok(None);
    }
    let folder = tempfile::Builder::new().prefix("twintrace-").tempdir()?;
    let limit = input::size(path).saturating_mul(limits::ARCHIVE_RATIO).saturating_add(limits::ARCHIVE_ALLOWANCE_BYTES);
    let root = folder.path().join(file_name(path).as_ref());
    fs::create_dir(&root)?;
    let mut unpacker = Unpacker { root, limit, bytes: 0, entries: 0, progress };
    if is_zip { unpacker.zip(path) } else { unpacker.tar(path) }?;
    Ok(Some(folder))
}

fn open_bytes(path: &Path) -> io::Result<Box<dyn Read>> {
    let mut file = BufReader::new(File::open(path)?);
    Ok(if input::is_gzip(file.fill_buf()?) { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) })
}

fn failed(error: impl ToString) -> Message {
    Message::new("read-archive-failed").with("cause", Message::verbatim(error))
}

struct Unpacker<'a> {
    root: PathBuf,
    limit: u64,
    bytes: u64,
    entries: usize,
    progress: &'a Progress,
}

impl Unpacker<'_> {
    fn zip(&mut self, path: &Path) -> Result<()> {
        let mut archive = zip::ZipArchive::new(BufReader::new(File::open(path)?)).map_err(failed)?;
        for index in 0..archive.len() {
            let entry = archive.by_index(index).map_err(failed)?;
            let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
            self.entry(Path::new(&name), entry.is_file(), entry.size(), entry)?;
        }
        Ok(())
    }

    fn tar(&mut self, path: &Path) -> Result<()> {
        let mut archive = tar::Archive::new(open_bytes(path)?);
        for entry in archive.entries().map_err(failed)? {
            let entry = entry.map_err(failed)?;
            let name = entry.path().map_err(failed)?.into_owned();
            self.entry(&name, entry.header().entry_type().is_file(), entry.size(), entry)?;
        }
        // The checksum comes after the last entry.
        io::copy(&mut archive.into_inner().take(1 << 20), &mut io::sink()).map(drop).map_err(failed)
    }

    /// Links are never made, and only the plain parts of a name are used, so nothing can land outside the root.
    fn entry(&mut self, name: &Path, is_file: bool, size: u64, mut content: impl Read) -> Result<()> {
        self.entries += 1;
        self.bytes = self.bytes.saturating_add(size);
        if self.entries > limits::FILES {
            return Err(super::walk::too_many_files());
        }
        if self.bytes > self.limit {
            return Err(
                Message::new("read-archive-too-large").with("limit", Value::Number(self.limit as f64, Unit::Bytes))
            );
        }
        let inside: PathBuf = name.components().filter(|part| matches!(part, Component::Normal(_))).collect();
        if !is_file || inside.as_os_str().is_empty() {
            return Ok(());
        }
        let target = self.root.join(inside);
        let mut file =
            fs::create_dir_all(super::names::parent(&target)).and_then(|()| File::create(&target)).map_err(failed)?;
        let mut written = 0;
        loop {
            self.progress.check()?;
            match io::copy(&mut content.by_ref().take(4 << 20), &mut file).map_err(failed)? {
                0 if written == size => return Ok(()),
                count if count > 0 && written + count <= size => written += count,
                _ => return Err(input::cut_off(written).in_file(name)),
            }
        }
    }
}
