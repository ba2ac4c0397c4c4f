//! Saving tables, corrections and charts: a dialog and then the writing, both on a worker.

use std::io::Cursor;
use std::path::Path;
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
use crate::export::{Language, csv, write_whole, xlsx};
use crate::model::{Message, Progress, Result};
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
        let (title, tables) = (language.text("menu-export"), all_tables(shown));
        let new_file = |name: &str| Wanted::NewFile(name.to_owned());
        match (what, in_view) {
            (Export::TableInView, None) => {}
            (Export::TableInView, Some(table)) => {
                let name = format!("{}.csv", table.name);
                self.save(ctx, title, new_file(&name), move |path, _| csv::write_table(&table, path));
            }
            (Export::Folder, _) => {
                self.save(ctx, title, Wanted::Folder, |path, progress| csv::write_folder(&tables(progress)?, path));
            }
            (Export::Workbook, _) => self
                .save(ctx, title, new_file("comparison.xlsx"), |path, progress| xlsx::write(&tables(progress)?, path)),
            (Export::Corrections, _) => {
                let corrections = shown.setup.corrections.clone();
                self.save(ctx, title, new_file("matches.json"), move |path, _| {
                    write_whole(path, |out| Ok(out.write_all(corrections.to_json().as_bytes())?))
                });
            }
        }
    }

    pub fn picture(&mut self, ctx: &Context, language: Language, area: Rect, name: &str) {
        let ((sender, screenshot), scale) = (channel(), ctx.pixels_per_point());
        let area = area.intersect(ctx.content_rect());
        ctx.request_screenshot(move |window| _ = sender.send(window));
        self.save(ctx, language.text("save-chart"), Wanted::NewFile(format!("{name}.png")), move |path, _| {
            let window = screenshot.recv_timeout(LONGEST_SCREENSHOT).map_err(Message::verbatim)?;
            write_png(&window.region(&area, Some(scale)), path)
        });
    }

    fn save(
        &mut self,
        ctx: &Context,
        title: String,
        wanted: Wanted,
        write: impl FnOnce(&Path, &Progress) -> Result<()> + Send + 'static,
    ) {
        let (dialogs, mut task) = (self.dialogs.clone(), Task::default());
        task.start(ctx, move |progress| {
            let Some(path) = dialogs(&title, wanted)? else { return Ok(None) };
            write(&path, progress)?;
            Ok(Some(Message::new("saved").with("path", path.as_path())))
        });
        self.running.push(task);
    }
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
    let pixels: Vec<u8> = picture.pixels.iter().flat_map(|pixel| [pixel.r(), pixel.g(), pixel.b()]).collect();
    let ([width, height], mut png) = (picture.size.map(|length| length as u32), Cursor::new(Vec::new()));
    image::write_buffer_with_format(&mut png, &pixels, width, height, ExtendedColorType::Rgb8, ImageFormat::Png)
        .map_err(Message::verbatim)?;
    write_whole(path, |out| Ok(out.write_all(png.get_ref())?))
}
