//! The File, View, Help and Export menus.

use std::path::{Path, PathBuf};

use eframe::egui::containers::menu::{MenuButton, menu_style};
use eframe::egui::{Button, Ui};

use super::command::Command;
use super::dialogs::Wanted;
use super::exports::Export;
use super::settings::{Settings, Theme};
use crate::export::Language;
use crate::model::{Pair, Side};
use crate::ui::kit::{Icon, Kit};
use crate::ui::page::Action;

pub struct Menus<'a> {
    pub settings: &'a mut Settings,
    pub commands: &'a mut Vec<Command>,
    pub has_comparison: bool,
    pub has_table: bool,
    pub has_corrections: bool,
}

impl Menus<'_> {
    pub fn bar_ui(&mut self, ui: &mut Ui) {
        ui.scope(|ui| {
            menu_style(ui.style_mut());
            ui.spacing_mut().button_padding.x = 8.0;
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.menu_button(ui.words("menu-file"), |ui| self.file_ui(ui));
            ui.menu_button(ui.words("menu-view"), |ui| self.view_ui(ui));
            ui.menu_button(ui.words("menu-help"), |ui| {
                self.entry_ui(ui, "menu-shortcuts", Command::ShowShortcuts, true);
                self.entry_ui(ui, "menu-about", Command::ShowAbout, true);
            });
        });
    }

    pub fn export_button_ui(&mut self, ui: &mut Ui) {
        let button = Button::new((ui.words("menu-export"), Icon::Down.atom(None)));
        MenuButton::from_button(button).ui(ui, |ui| self.export_ui(ui));
    }

    fn entry_ui(&mut self, ui: &mut Ui, key: &str, command: Command, enabled: bool) {
        let shortcut = Command::with_shortcuts(ui).into_iter().find(|(listed, ..)| *listed == command);
        let keys = shortcut.map_or_default(|(.., keys)| ui.format_shortcut(&keys));
        let words = ui.words(key);
        ui.spacing_mut().button_padding.x = 8.0;
        ui.spacing_mut().item_spacing.y = 1.0;
        let button = Button::new(&words).shortcut_text(keys).gap(20.0);
        if ui.add_enabled(enabled, button).accessible_name(words).clicked() {
            self.commands.push(command);
        }
    }

    fn file_ui(&mut self, ui: &mut Ui) {
        let open = self.has_comparison;
        self.entry_ui(ui, "menu-open-baseline-folder", Command::Browse(Side::Base, Wanted::Folder), true);
        self.entry_ui(ui, "menu-open-baseline-file", Command::Browse(Side::Base, Wanted::File), true);
        self.entry_ui(ui, "menu-open-candidate-folder", Command::Browse(Side::Cand, Wanted::Folder), true);
        self.entry_ui(ui, "menu-open-candidate-file", Command::Browse(Side::Cand, Wanted::File), true);
        ui.add_enabled_ui(!self.settings.recent.is_empty(), |ui| {
            ui.menu_button(ui.words("recent"), |ui| self.recent_ui(ui));
        });
        self.entry_ui(ui, "open-demo", Command::OpenDemo, true);
        ui.separator();
        self.entry_ui(ui, "menu-reload", Command::Reload, open);
        self.entry_ui(ui, "swap-sides", Command::Swap, open);
        self.entry_ui(ui, "menu-close", Command::Close, open);
        ui.separator();
        self.entry_ui(ui, "menu-load-corrections", Command::Act(Action::LoadCorrections), open);
        self.entry_ui(ui, "menu-save-corrections", Command::Export(Export::Corrections), self.has_corrections);
        ui.separator();
        self.entry_ui(ui, "menu-quit", Command::Quit, true);
    }

    fn recent_ui(&mut self, ui: &mut Ui) {
        for paths in &self.settings.recent {
            if ui.button(recent_label(paths)).on_hover_text(recent_paths(paths)).clicked() {
                self.commands.push(open_recent(paths));
            }
        }
        ui.separator();
        if ui.button(ui.words("menu-clear-recent")).clicked() {
            self.settings.recent.clear();
        }
    }

    fn view_ui(&mut self, ui: &mut Ui) {
        let open = self.has_comparison;
        self.entry_ui(ui, "go-back", Command::Back, open);
        self.entry_ui(ui, "go-forward", Command::Forward, open);
        self.entry_ui(ui, "search", Command::Find, open);
        self.entry_ui(ui, "toggle-details", Command::ToggleDetails, open);
        ui.separator();
        self.entry_ui(ui, "menu-zoom-in", Command::ZoomIn, true);
        self.entry_ui(ui, "menu-zoom-out", Command::ZoomOut, true);
        self.entry_ui(ui, "menu-zoom-reset", Command::ZoomReset, true);
        ui.separator();
        ui.menu_button(ui.words("menu-theme"), |ui| {
            let themes = [(Theme::System, "follow-system"), (Theme::Light, "theme-light"), (Theme::Dark, "theme-dark")];
            for (theme, key) in themes {
                ui.selectable_value(&mut self.settings.theme, theme, ui.words(key));
            }
        });
        ui.menu_button(ui.words("menu-language"), |ui| {
            ui.selectable_value(&mut self.settings.language, None, ui.words("follow-system"));
            for language in Language::ALL {
                ui.selectable_value(&mut self.settings.language, Some(language), language.text("language-name"));
            }
        });
    }

    fn export_ui(&mut self, ui: &mut Ui) {
        self.entry_ui(ui, "export-this-table", Command::Export(Export::TableInView), self.has_table);
        self.entry_ui(ui, "export-all-csv", Command::Export(Export::Folder), true);
        self.entry_ui(ui, "export-workbook", Command::Export(Export::Workbook), true);
        ui.separator();
        self.entry_ui(ui, "copy-summary", Command::CopySummary, true);
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

pub fn recent_label([base, cand]: &[PathBuf; 2]) -> String {
    format!("{}  →  {}", file_name(base), file_name(cand))
}

pub fn recent_paths([base, cand]: &[PathBuf; 2]) -> String {
    format!("{}\n{}", base.display(), cand.display())
}

pub fn open_recent([base, cand]: &[PathBuf; 2]) -> Command {
    Command::OpenBoth(Pair::new(base.clone(), cand.clone()))
}
