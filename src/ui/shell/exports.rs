//! Saving tables, corrections and charts: a dialog and then the writing, both on a worker.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::channel;
use std::time::Duration;

use eframe::egui::{ColorImage, Context, Rect};
use image::{ExtendedColorType, ImageFormat};

use super::dialogs::{Dialogs, Wanted};
use super::shown::Shown;
use crate::compare::Report;
use crate::compare::job::JobComparison;
use crate::compare::table::Table;
use crate::export::{Language, csv, spare_inputs, write_whole, xlsx};
use crate::model::{Message, Pair, Progress, Result};
use crate::read::Run;
use crate::ui::kit::Task;

const LONGEST_SCREENSHOT: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Export {
    TableInView,
    /// Every table as CSV.
    Folder,
    Workbook,
    Corrections,
}

pub struct Exports {
    dialogs: Dialogs,
    /// Each ends with what to tell the user, unless its dialog was cancelled.
    running: Vec<Task<Option<Message>>>,
}

impl Exports {
    pub fn new(dialogs: Dialogs) -> Self {
        Self { dialogs, running: Vec::new() }
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.running.first()?.progress()
    }

    pub fn poll(&mut self) -> Vec<Result<Message>> {
        let ended = self.running.iter_mut().filter_map(|task| task.poll()?.transpose()).collect();
        self.running.retain(Task::is_running);
        ended
    }

    pub fn export(
        &mut self,
        ctx: &Context,
        language: Language,
        what: Export,
        shown: &Shown,
        in_view: Option<Arc<Table>>,
    ) {
        let (question, tables) = (Question::new(language, "menu-export", shown), all_tables(shown));
        match (what, in_view) {
            (Export::TableInView, None) => {}
            (Export::TableInView, Some(table)) => {
                let question = question.file(&format!("{}.csv", table.name));
                self.save(ctx, question, move |path, _| csv::write_table(&table, path));
            }
            (Export::Folder, _) => {
                self.save(ctx, question, |path, progress| csv::write_folder(&tables(progress)?, path))
            }
            (Export::Workbook, _) => {
                self.save(ctx, question.file("comparison.xlsx"), |path, progress| {
                    xlsx::write(&tables(progress)?, path)
                });
            }
            (Export::Corrections, _) => {
                let corrections = shown.setup.corrections.clone();
                self.save(ctx, question.file("matches.json"), move |path, _| {
                    write_whole(path, |out| Ok(out.write_all(corrections.to_json().as_bytes())?))
                });
            }
        }
    }

    pub fn picture(&mut self, ctx: &Context, language: Language, shown: &Shown, area: Rect, name: &str) {
        let ((sender, screenshot), scale) = (channel(), ctx.pixels_per_point());
        let area = area.intersect(ctx.content_rect());
        ctx.request_screenshot(move |window| _ = sender.send(window));
        let question = Question::new(language, "save-chart", shown).file(&format!("{name}.png"));
        self.save(ctx, question, move |path, _| {
            let window = screenshot.recv_timeout(LONGEST_SCREENSHOT).map_err(Message::verbatim)?;
            write_png(&window.region(&area, Some(scale)), path)
        });
    }

    fn save(
        &mut self,
        ctx: &Context,
        Question { title, wanted, runs }: Question,
        write: impl FnOnce(&Path, &Progress) -> Result<()> + Send + 'static,
    ) {
        let (dialogs, mut task) = (self.dialogs.clone(), Task::default());
        task.start(ctx, move |progress| {
            let Some(picked) = dialogs(&title, wanted.clone())? else { return Ok(None) };
            let path = if wanted == Wanted::Folder { empty_folder_in(picked) } else { picked };
            spare_inputs([path.clone()], &runs)?;
            write(&path, progress)?;
            Ok(Some(Message::new("saved").with("path", path.as_path())))
        });
        self.running.push(task);
    }
}

/// Where to save something, if not over a file of the runs.
struct Question {
    title: String,
    wanted: Wanted,
    runs: Pair<Arc<Run>>,
}

impl Question {
    /// Asks for a folder.
    fn new(language: Language, title_key: &str, shown: &Shown) -> Self {
        Self { title: language.text(title_key), wanted: Wanted::Folder, runs: shown.comparison.request.runs.clone() }
    }

    fn file(self, suggested_name: &str) -> Self {
        Self { wanted: Wanted::NewFile(suggested_name.to_owned()), ..self }
    }
}

/// A folder dialog does not warn of what would be replaced, so a folder that is in use gets a new one inside it.
fn empty_folder_in(picked: PathBuf) -> PathBuf {
    let is_free = |folder: &PathBuf| folder.read_dir().map_or(!folder.exists(), |mut entries| entries.next().is_none());
    let mut folder = picked.clone();
    for number in 1.. {
        if is_free(&folder) {
            break;
        }
        folder = picked.join(format!("twintrace-tables-{number}"));
    }
    folder
}

/// An export never holds only some of the ranks, so it reads the rest itself if they are not there yet.
fn all_tables(shown: &Shown) -> impl FnOnce(&Progress) -> Result<Vec<Arc<Table>>> + use<> {
    let (comparison, job, is_whole) = (shown.comparison.clone(), shown.job.clone(), shown.job_is_whole);
    move |progress| {
        let job = match job {
            Some(job) if is_whole => job,
            partial => Arc::new(JobComparison::new(&comparison, partial.as_deref(), progress, &|_| {})?),
        };
        Ok(Report { comparison: &comparison, job: Some(&job) }.tables())
    }
}

fn write_png(picture: &ColorImage, path: &Path) -> Result<()> {
    let pixels: Vec<u8> = picture.pixels().iter().flat_map(|pixel| [pixel.r(), pixel.g(), pixel.b()]).collect();
    let ([width, height], mut png) = (picture.resolution().map(|length| length as u32), Cursor::new(Vec::new()));
    image::write_buffer_with_format(&mut png, &pixels, width, height, ExtendedColorType::Rgb8, ImageFormat::Png)
        .map_err(Message::verbatim)?;
    write_whole(path, |out| Ok(out.write_all(png.get_ref())?))
}
