//! What the window remembers from one launch to the next.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use eframe::egui::{Context, ThemePreference};
use serde::{Deserialize, Serialize};

use crate::export::{Language, write_whole};
use crate::model::{Message, Pair, Result};
use crate::ui::kit;

const VERSION: u32 = 1;
const MOST_RECENT: usize = 8;
pub const SMALLEST_WINDOW: [f32; 2] = [960.0, 560.0];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

impl From<Theme> for ThemePreference {
    fn from(theme: Theme) -> Self {
        match theme {
            Theme::System => Self::System,
            Theme::Light => Self::Light,
            Theme::Dark => Self::Dark,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    version: u32,
    pub theme: Theme,
    /// `None` follows the system.
    pub language: Option<Language>,
    pub zoom: f32,
    pub window: [f32; 2],
    pub maximized: bool,
    /// Baseline and candidate, the latest first.
    pub recent: Vec<[PathBuf; 2]>,
}

impl Default for Settings {
    fn default() -> Self {
        let (theme, window, recent) = (Theme::default(), [1440.0, 900.0], Vec::new());
        Self { version: VERSION, theme, language: None, zoom: 1.0, window, maximized: false, recent }
    }
}

impl Settings {
    /// A file that cannot be used is moved aside, and the error says where to.
    fn load(path: &Path) -> Result<Self> {
        let bytes = match std::fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            read => read.map_err(|error| Message::from(error).in_file(path))?,
        };
        serde_json::from_slice(&bytes).ok().filter(Self::is_usable).ok_or_else(|| {
            let aside = path.with_extension("damaged.json");
            match std::fs::rename(path, &aside) {
                Ok(()) => Message::new("settings-set-aside").with("path", aside.as_path()),
                Err(error) => Message::from(error).in_file(path),
            }
        })
    }

    fn is_usable(&self) -> bool {
        let is_length = |length: &f32| (1.0..20_000.0).contains(length);
        self.version == VERSION && (0.2..=5.0).contains(&self.zoom) && self.window.iter().all(is_length)
    }

    fn save(&self, path: &Path) -> Result<()> {
        path.parent().map(std::fs::create_dir_all).transpose().map_err(|error| Message::from(error).in_file(path))?;
        write_whole(path, |out| serde_json::to_writer_pretty(out, self).map_err(Message::verbatim))
    }

    pub fn remember(&mut self, paths: Pair<PathBuf>) {
        // JSON has no way to hold a path that is not Unicode.
        if paths.all(|path| path.to_str().is_some()) {
            let paths = [paths.base, paths.cand];
            self.recent.retain(|earlier| *earlier != paths);
            self.recent.insert(0, paths);
            self.recent.truncate(MOST_RECENT);
        }
    }
}

/// The settings, and the file that keeps them.
pub struct Store {
    pub settings: Settings,
    saved: Settings,
    path: Option<PathBuf>,
    failure: Option<Message>,
}

impl Store {
    pub fn usual_path() -> Option<PathBuf> {
        Some(directories::ProjectDirs::from("", "", "twintrace")?.config_dir().join("settings.json"))
    }

    pub fn open(path: Option<PathBuf>) -> Self {
        let loaded = path.as_deref().map_or_else(|| Ok(Settings::default()), Settings::load);
        let settings = loaded.clone().unwrap_or_default();
        Self { saved: settings.clone(), settings, path, failure: loaded.err() }
    }

    /// Why the file could not be used.
    pub fn take_failure(&mut self) -> Option<Message> {
        self.failure.take()
    }

    /// Applies the theme, and saves any change at once, but for the window's size, which waits for the exit.
    pub fn follow(&mut self, ctx: &Context) {
        ctx.set_theme(self.settings.theme);
        let (settings, saved) = (&mut self.settings, &mut self.saved);
        settings.zoom = ctx.zoom_factor();
        settings.maximized = ctx.input(|input| input.viewport().maximized).unwrap_or(settings.maximized);
        if !settings.maximized {
            settings.window = (ctx.viewport_rect().size() * settings.zoom).into();
        }
        (saved.window, saved.maximized) = (settings.window, settings.maximized);
        if settings != saved {
            self.save(ctx);
            ctx.request_repaint();
        }
    }

    pub fn save(&mut self, ctx: &Context) {
        self.saved = self.settings.clone();
        // After one failure there is no point in telling the user again at every change.
        if let Some(Err(failure)) = self.path.as_deref().map(|path| self.settings.save(path)) {
            self.path = None;
            kit::notify(ctx, failure);
        }
    }
}
