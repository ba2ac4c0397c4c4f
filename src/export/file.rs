//! Files that appear whole or not at all.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::{Builder, NamedTempFile};

use crate::model::{Message, Pair, Result};
use crate::read::Run;

/// A file written beside its destination, which is untouched until [`Self::publish`].
pub struct Draft {
    file: NamedTempFile,
    path: PathBuf,
}

impl Draft {
    pub fn write(path: &Path, fill: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>) -> Result<Self> {
        let attempt = || {
            if path.is_dir() {
                return Err(std::io::Error::from(std::io::ErrorKind::IsADirectory).into());
            }
            let folder = path.parent().filter(|folder| !folder.is_empty()).unwrap_or(Path::new("."));
            std::fs::create_dir_all(folder)?;
            // Opened like any new file, so that it gets the user's usual permissions.
            let mut file =
                Builder::new().prefix(".twintrace").make_in(folder, |path| std::fs::File::create_new(path))?;
            let mut out = BufWriter::new(file.as_file_mut());
            fill(&mut out)?;
            out.flush()?;
            drop(out);
            Ok(Self { file, path: path.to_owned() })
        };
        attempt().map_err(|cause| cannot_write(path, cause))
    }

    pub fn publish(self) -> Result<()> {
        self.file.persist(&self.path).map(drop).map_err(|error| cannot_write(&self.path, error.error.into()))
    }
}

/// Writes one file, whole or not at all.
pub fn write_whole(path: &Path, fill: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>) -> Result<()> {
    Draft::write(path, fill)?.publish()
}

/// Refuses to export over a file that either run is read from.
pub fn spare_inputs(targets: impl IntoIterator<Item = PathBuf>, runs: &Pair<Arc<Run>>) -> Result<()> {
    let taken: Vec<PathBuf> = targets.into_iter().filter_map(|path| path.canonicalize().ok()).collect();
    let inputs = runs.iter().filter(|_| !taken.is_empty()).flat_map(|(_, run)| {
        let files = run.ranks.iter().flat_map(|rank| &rank.captures).map(|source| &source.files);
        files.chain([&run.cluster_files]).flat_map(|files| &files.0).map(|(_, path)| path).chain([&run.path])
    });
    let clash = inputs.filter_map(|path| path.canonicalize().ok()).find(|path| taken.contains(path));
    clash.map_or(Ok(()), |path| Err(cannot_write(&path, Message::new("is-an-input"))))
}

fn cannot_write(path: &Path, cause: Message) -> Message {
    Message::new("cannot-write").with("path", path).with("cause", cause)
}
