//! Questions and help, over the rest of the window.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{Button, Frame, Grid, Id, Modal, ScrollArea, Ui, vec2};

use super::command::Command;
use super::matching::MatchPrompt;
use super::sides::run_facts;
use crate::model::{Message, Side, Value};
use crate::read::Run;
use crate::ui::kit::{self, Kit, text};

/// Keys that no menu shows, with their words.
const TABLE_KEYS: [(&str, &str); 6] = [
    ("keys-move", "↑  ↓"),
    ("keys-fold", "←  →"),
    ("keys-fold-all", "Shift+←  Shift+→"),
    ("keys-follow", "Enter"),
    ("keys-next-difference", "N  Shift+N"),
    ("keys-timeline", "?"),
];

pub enum Prompt {
    Side(PathBuf),
    Shortcuts,
    About,
    Match(Box<MatchPrompt>),
}

impl Prompt {
    /// Returns whether it stays open.
    pub fn ui(&mut self, ui: &Ui, commands: &mut Vec<Command>) -> bool {
        match self {
            Self::Side(path) => modal_ui(ui, &ui.words("ask-side"), 480.0, |ui| side_ui(ui, path, commands)),
            Self::Match(prompt) => modal_ui(ui, &ui.words("match-title"), 680.0, |ui| prompt.ui(ui, commands)),
            Self::Shortcuts => modal_ui(ui, &ui.words("menu-shortcuts"), 700.0, shortcuts_ui),
            Self::About => modal_ui(ui, &ui.words("menu-about"), 440.0, |ui| {
                ui.label(ui.say(&Message::new("about").with("version", Value::text(env!("CARGO_PKG_VERSION")))));
            }),
        }
    }
}

/// Returns whether it stays open.
fn modal_ui(ui: &Ui, heading: &str, width: f32, contents: impl FnOnce(&mut Ui)) -> bool {
    let modal = Modal::new(Id::unique(("prompt", heading))).frame(Frame::window(ui.style())).show(ui, |ui| {
        ui.set_width(width);
        kit::heading_ui(ui, heading, |ui| {
            if kit::icon_button_ui(ui, kit::Icon::Close, "dismiss").clicked() {
                ui.close();
            }
        });
        contents(ui);
    });
    !modal.should_close()
}

fn side_ui(ui: &mut Ui, path: &Path, commands: &mut Vec<Command>) {
    ui.label(text::weak(path.display().to_string()));
    ui.add_space(10.0);
    ui.columns_const(|[base, cand]| {
        for (ui, side, key) in [(base, Side::Base, "replace-baseline"), (cand, Side::Cand, "replace-candidate")] {
            let button = Button::new((kit::dot(ui.palette().side[side]), ui.words(key)));
            if ui.add_sized([ui.available_width(), 40.0], button).clicked() {
                commands.push(Command::Open(side, path.to_owned()));
                ui.close();
            }
        }
    });
}

fn shortcuts_ui(ui: &mut Ui) {
    let shortcuts = Command::with_shortcuts(ui).into_iter().map(|(_, key, keys)| (key, ui.format_shortcut(&keys)));
    let all: Vec<_> = shortcuts.chain(TABLE_KEYS.map(|(key, keys)| (key, keys.to_owned()))).collect();
    ui.columns(2, |columns| {
        for (ui, half) in columns.iter_mut().zip(all.chunks(all.len().div_ceil(2))) {
            Grid::new(half[0].0).min_row_height(0.0).spacing(vec2(20.0, 7.0)).show(ui, |ui| {
                for (key, keys) in half {
                    ui.label(ui.words(key).trim_end_matches('…'));
                    ui.label(text::weak(keys));
                    ui.end_row();
                }
            });
        }
    });
}

/// Several runs under one path are never summed, so the user picks one.
pub fn pick_run_ui(ui: &Ui, side: Side, runs: &[Arc<Run>], commands: &mut Vec<Command>) {
    let heading = ui.say(&Message::new("ask-run").with("side", Value::Word(side.key())));
    let stays = modal_ui(ui, &heading, 620.0, |ui| {
        ui.label(text::weak(ui.say(&Message::new("ask-run-why").with("count", Value::count(runs.len())))));
        ui.add_space(6.0);
        ScrollArea::vertical().max_height(360.0).min_scrolled_height(360.0).show_rows(
            ui,
            34.0,
            runs.len(),
            |ui, shown| {
                for index in shown {
                    let run = &runs[index];
                    let button = Button::new(text::strong(&run.name)).right_text(text::weak(run_facts(ui, run)));
                    let response = ui.add(button.truncate().min_size(vec2(ui.available_width(), 34.0)));
                    if response.accessible_name(&run.name).on_hover_text(run.path.display().to_string()).clicked() {
                        commands.push(Command::PickRun(side, index));
                    }
                }
            },
        );
    });
    commands.extend((!stays).then_some(Command::Clear(side)));
}
