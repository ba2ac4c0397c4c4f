//! The system's file dialogs, behind a function that a test can replace.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::model::{Message, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Wanted {
    Folder,
    File,
    /// A file to write, with its suggested name.
    NewFile(String),
}

/// Asks for a path under a title, on a worker. `None` means that the user cancelled.
pub type Dialogs = Arc<dyn Fn(&str, Wanted) -> Result<Option<PathBuf>> + Send + Sync>;

/// Nobody cancels a dialog sooner than this.
const HUMAN_DELAY: Duration = Duration::from_millis(200);

pub fn native() -> Dialogs {
    Arc::new(|title, wanted| {
        let (dialog, asked) = (rfd::FileDialog::new().set_title(title), Instant::now());
        let path = match wanted {
            Wanted::Folder => dialog.pick_folder(),
            Wanted::File => dialog.pick_file(),
            Wanted::NewFile(name) => {
                let extension = Path::new(&name).extension().unwrap_or_default().to_string_lossy();
                dialog.add_filter(extension.to_uppercase(), &[&extension]).set_file_name(&name).save_file()
            }
        };
        // A Linux desktop with neither a portal nor zenity answers as if the user had cancelled.
        if path.is_none() && asked.elapsed() < HUMAN_DELAY { Err(Message::new("no-file-dialog")) } else { Ok(path) }
    })
}
