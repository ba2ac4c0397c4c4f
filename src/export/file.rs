//! Files that appear whole or not at all.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile};

use crate::model::{Message, Result};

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
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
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

fn cannot_write(path: &Path, cause: Message) -> Message {
    Message::new("cannot-write").with("path", path).with("cause", cause)
}
