//! The bar at the bottom: work in progress, what was read, and what is missing.

use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::{Align, Button, Label, Layout, PopupCloseBehavior, ScrollArea, Ui};

use super::command::Command;
use super::session::Session;
use super::shown::Shown;
use crate::analysis::Scope;
use crate::model::{Message, Progress, Value};
use crate::ui::kit::{self, Icon, Kit, Tone, text};
use crate::ui::page::Action;

pub fn status_ui(
    ui: &mut Ui,
    session: &Session,
    shown: &Shown,
    exporting: Option<&Progress>,
    commands: &mut Vec<Command>,
) {
    ui.spacing_mut().interact_size.y = 20.0;
    ui.spacing_mut().button_padding = [6.0, 1.0].into();
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        notices_ui(ui, &shown.report().notices().collect::<Vec<_>>());
        if let Some(marker) = &shown.setup.step_marker {
            let label = ui
                .say(&Message::new("marker-in-use").with("pattern", Value::text(text::plain_pattern(marker.as_str()))));
            let button = Button::new((text::caption(label), Icon::Close.atom(Some(ui.palette().weak))));
            if ui.add(button.selected(true)).on_hover_text(ui.words("marker-stop")).clicked() {
                commands.push(Command::Act(Action::UseAsSteps(None)));
            }
        }
        let is_stopped = !shown.job_is_whole && shown.job_progress().is_none();
        if is_stopped && ui.button(text::caption(ui.words("read-all-ranks"))).clicked() {
            commands.push(Command::ReadAllRanks);
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let work = [
                ("status-searching", session.searching()),
                ("status-comparing", session.comparing()),
                ("status-exporting", exporting),
                ("status-reading-ranks", shown.job_progress()),
            ];
            match work.into_iter().find_map(|(key, progress)| Some((key, progress?))) {
                Some((key, progress)) => work_ui(ui, key, progress, commands),
                None => shown.comparison.scopes.iter().for_each(|(side, scope)| {
                    kit::swatch_ui(ui, ui.palette().side[side], &ui.say(&what_was_read(scope)));
                    ui.add_space(8.0);
                }),
            }
        });
    });
}

fn work_ui(ui: &mut Ui, key: &str, progress: &Progress, commands: &mut Vec<Command>) {
    kit::progress_ui(ui, progress, 160.0);
    ui.add(Label::new(text::caption(ui.words(key))));
    if key != "status-exporting" && ui.button(text::caption(ui.words("cancel"))).clicked() {
        commands.push(Command::Cancel);
    }
}

fn what_was_read(scope: &Scope) -> Message {
    let captures = scope.profiles.iter().map(|profile| &profile.capture);
    let operators: usize = captures.clone().map(|capture| capture.operators.len()).sum();
    let tasks: usize = captures.map(|capture| capture.tasks.len()).sum();
    Message::new(if operators + tasks == 0 { "status-read-tables" } else { "status-read" })
        .with("operators", Value::count(operators))
        .with("tasks", Value::count(tasks))
}

fn notices_ui(ui: &mut Ui, notices: &[&Message]) {
    if notices.is_empty() {
        return;
    }
    let label = ui.say(&Message::new("notice-count").with("count", Value::count(notices.len())));
    let button = Button::new((Icon::Info.atom(Some(ui.palette().accent)), text::caption(label)));
    let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::from_button(button.frame_when_inactive(false)).config(stays_open).ui(ui, |ui| {
        ui.set_width(560.0);
        ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
            notices.iter().for_each(|notice| kit::note_ui(ui, Tone::Info, &ui.say(notice)));
        });
    });
}
