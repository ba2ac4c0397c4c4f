//! The Runs page: what was found on each side, and how it was recorded.

mod schedule;

use std::sync::Arc;

use eframe::egui::{Align, Label, Layout, Ui, vec2};

use super::job_or_wait_ui;
use crate::analysis::Scope;
use crate::compare::job::JobComparison;
use crate::compare::job::runs::{Content, RunFacts};
use crate::compare::table::Table;
use crate::model::{Message, Profiler, Side, Value, setting};
use crate::ui::kit::chart::chart_card_ui;
use crate::ui::kit::{self, Kit, RowFilter, TableState, TableUi, Tone, text};
use crate::ui::page::{Page, View};

#[derive(Default)]
pub struct RunsPage {
    settings: TableState,
    shows_all: bool,
}

impl Page for RunsPage {
    fn ui(&mut self, ui: &mut Ui, view: &mut View) {
        let Some(job) = job_or_wait_ui(ui, view) else { return };
        let (scopes, runs) = (&view.comparison.scopes, &job.in_scope.runs);
        kit::scrolling_page_ui(ui, |ui| {
            both_sides_ui(ui, |ui, side| identity_ui(ui, side, &scopes[side], &runs[side]));
            kit::card_ui(ui, |ui| self.settings_ui(ui, view, &job));
            let legend =
                |ui: &mut Ui| _ = runs.any(|run| run.cycles.schedule.is_some()).then(|| schedule::legend_ui(ui));
            chart_card_ui(ui, &ui.words("runs-schedule"), "schedule", legend, |ui| {
                runs.iter().for_each(|(side, run)| schedule::strip_ui(ui, side, &run.cycles));
            });
            both_sides_ui(ui, |ui, side| files_ui(ui, side, &scopes[side], &job));
        });
    }

    fn table(&self, view: &View) -> Option<Arc<Table>> {
        Some(view.job?.in_scope.settings.table.clone())
    }
}

fn both_sides_ui(ui: &mut Ui, mut card: impl FnMut(&mut Ui, Side)) {
    ui.columns(2, |columns| {
        for (side, ui) in Side::BOTH.into_iter().zip(columns) {
            kit::card_ui(ui, |ui| card(ui, side));
        }
    });
}

impl RunsPage {
    fn settings_ui(&mut self, ui: &mut Ui, view: &View, job: &JobComparison) {
        let settings = &job.in_scope.settings;
        let differing = settings.partition_point(|row| row.differs());
        let count = Message::new("runs-differing").with("count", Value::count(differing));
        let can_fold = (1..settings.len()).contains(&differing) && view.search.is_empty();
        kit::heading_ui(ui, &ui.words("table-settings"), |ui| {
            if can_fold {
                kit::segmented_ui(ui, &mut self.shows_all, &[(false, "only-differences"), (true, "runs-all-settings")]);
            }
            if !settings.is_empty() {
                ui.label(text::caption(ui.say(&count.with("all", Value::count(settings.len())))));
            }
        });
        if settings.is_empty() {
            ui.label(text::weak(ui.words("runs-no-settings")));
            return;
        }
        let filter = (can_fold && !self.shows_all).then(|| RowFilter::new(differing, move |row| row < differing));
        let rows = ((ui.ctx().content_rect().height() - 620.0) / 26.0).max(8.0) as usize;
        let table = TableUi::new(&settings.table).name("setting").name("base").name("cand").column("state").plain();
        table.search(view.search).filter(filter).max_rows(rows).show(ui, &mut self.settings);
    }
}

fn identity_ui(ui: &mut Ui, side: Side, scope: &Scope, facts: &RunFacts) {
    ui.spacing_mut().item_spacing.y = 3.0;
    kit::side_ui(ui, side);
    ui.add(Label::new(text::title(&scope.run.name)).truncate());
    let profiler = if facts.profiler == Profiler::Ascend { "Ascend" } else { "PyTorch Kineto" };
    let counts = Message::new("runs-counts")
        .with("ranks", Value::count(scope.run.ranks.len()))
        .with("captures", Value::count(scope.profiles.len()))
        .with("steps", Value::count(facts.cycles.captures.iter().map(Vec::len).sum()));
    let counts = ui.say(&counts);
    let facts = [Some(profiler), scope.settings().get(setting::CHIP), Some(&counts)];
    ui.add(Label::new(facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")).truncate());
    ui.add(Label::new(text::caption(scope.run.path.display().to_string())).truncate().selectable(true));
}

fn files_ui(ui: &mut Ui, side: Side, scope: &Scope, job: &JobComparison) {
    kit::heading_ui(ui, &ui.words("runs-found"), |ui| _ = kit::side_ui(ui, side));
    for content in &job.in_scope.runs[side].contents {
        kit::rule_ui(ui);
        content_ui(ui, content, scope.run.ranks.len());
    }
    let of_captures = scope.profiles.iter().flat_map(|profile| &profile.capture.notices);
    for notice in scope.run.notices.iter().chain(of_captures).chain(&job.jobs[side].notices) {
        kit::note_ui(ui, Tone::Warning, &ui.say(notice));
    }
}

fn content_ui(ui: &mut Ui, content: &Content, all: usize) {
    let palette = ui.palette();
    let (key, colour) = match content.ranks {
        0 => ("runs-missing", palette.faint),
        ranks if ranks < all => ("runs-some-ranks", palette.warning),
        _ => ("runs-all-ranks", palette.faster),
    };
    let found = Message::new(key).with("count", Value::count(content.ranks)).with("all", Value::count(all));
    let detail = content.advice.as_ref().map_or_else(|| content.files.join(", "), |advice| ui.say(advice));
    ui.spacing_mut().interact_size.y = 20.0;
    ui.horizontal_top(|ui| {
        ui.allocate_ui_with_layout(vec2(132.0, 20.0), Layout::left_to_right(Align::Center), |ui| {
            ui.take_available_width();
            ui.label(ui.words(content.name));
        });
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            kit::chip_ui(ui, &ui.say(&found), colour);
            ui.with_layout(Layout::top_down(Align::Min), |ui| {
                ui.add_space(2.0);
                ui.add(Label::new(text::caption(detail)).wrap());
            });
        });
    });
}
