//! The bars, the page and the selection panel.

use eframe::egui::{Align, CentralPanel, Frame, Layout, Margin, Panel, Popup, Role, Ui, UiBuilder};

use super::command::Command;
use super::history::History;
use super::menus::Menus;
use super::session::Opening;
use super::{App, arrivals, prompts, sides, status, tabs};
use crate::ui::details::Details;
use crate::ui::kit::theme::GAP;
use crate::ui::kit::{self, Icon, Kit};
use crate::ui::page::{Action, PageId, View};

const DETAILS_WIDTH: f32 = 390.0;

impl App {
    pub(super) fn window_ui(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) -> Vec<Action> {
        let mut actions = Vec::new();
        let search_step = Panel::top("bars").frame(bar_frame(ui)).show(ui, |ui| self.bars_ui(ui, commands)).inner;
        let canvas = Frame::new().fill(ui.palette().canvas).inner_margin(GAP);
        if let Some(shown) = &self.session.shown {
            Panel::bottom("status").exact_size(28.0).frame(bar_frame(ui)).show(ui, |ui| {
                status::status_ui(ui, &self.session, shown, self.exports.progress(), commands);
            });
            let page = self.history.now.page;
            let has_keyboard = !ui.text_edit_focused() && !Popup::is_any_open(ui) && self.prompt.is_none();
            let view = shown.view(self.history.now.selection, &mut actions);
            let view = &mut View { search: &self.search, search_step, has_keyboard, ..view };
            if self.shows_details && Details::belong_on(page, view.selection) {
                let width = ui.available_width();
                let panel = Panel::right("details").default_size(DETAILS_WIDTH).size_range(300.0..=width / 2.0);
                let frame = Frame::new().fill(ui.palette().surface);
                panel.frame(frame).show(ui, |ui| self.pages.details.ui(ui, page, view));
            }
            CentralPanel::default().frame(canvas).show(ui, |ui| {
                let builder = UiBuilder::new().id_salt(page).accessibility_role(Role::TabPanel);
                ui.scope_builder(builder, |ui| self.pages.get(page).ui(ui, view));
            });
            if arrivals::is_hovering(ui) {
                arrivals::paint_invitation(ui);
            }
        } else {
            CentralPanel::default().frame(canvas).show(ui, |ui| {
                self.welcome.ui(ui, &self.session, &self.store.settings.recent, commands);
            });
        }
        self.prompts_ui(ui, commands);
        self.toasts.ui(ui);
        actions
    }

    /// Returns which way Enter in the search field steps.
    fn bars_ui(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) -> isize {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.add_space(6.0);
        let has_table = self.table_in_view().is_some();
        let shown = self.session.shown.as_ref();
        let has_corrections = !self.session.setup.corrections.0.is_empty();
        let settings = &mut self.store.settings;
        let mut menus = Menus { settings, commands, has_comparison: shown.is_some(), has_table, has_corrections };
        ui.horizontal(|ui| {
            ui.set_height(sides::HEIGHT);
            menus.bar_ui(ui);
            let Some(shown) = shown else { return };
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                menus.export_button_ui(ui);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| sides::sides_ui(ui, shown, menus.commands));
            });
        });
        if shown.is_none() {
            ui.add_space(6.0);
            return 0;
        }
        let search_row = ui.horizontal(|ui| {
            ui.set_height(tabs::HEIGHT);
            ui.spacing_mut().item_spacing.x = 0.0;
            history_ui(ui, &self.history, commands);
            tabs::tabs_ui(ui, self.history.now.page, commands);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.search_ui(ui, commands)).inner
        });
        search_row.inner
    }

    fn search_ui(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) -> isize {
        commands
            .extend(kit::icon_button_ui(ui, Icon::Panel, "toggle-details").clicked().then_some(Command::ToggleDetails));
        ui.add_space(6.0);
        let was_empty = self.search.is_empty();
        let step = tabs::search_ui(ui, &mut self.search);
        // The Summary has no rows to search.
        if was_empty && !self.search.is_empty() && self.history.now.page == PageId::Summary {
            let has_operators = self.session.shown.as_ref().is_some_and(|shown| shown.comparison.operators.len() > 1);
            commands.push(Command::Page(if has_operators { PageId::Operators } else { PageId::Kernels }));
        }
        step
    }

    fn prompts_ui(&mut self, ui: &Ui, commands: &mut Vec<Command>) {
        let choosing = self.session.opening.iter().find_map(|(side, opening)| match opening {
            Some(Opening::Choosing(_, runs)) => Some((side, runs)),
            _ => None,
        });
        match choosing {
            Some((side, runs)) => prompts::pick_run_ui(ui, side, runs, commands),
            None => _ = self.prompt.take_if(|prompt| !prompt.ui(ui, commands)),
        }
    }
}

fn bar_frame(ui: &Ui) -> Frame {
    Frame::new().fill(ui.palette().surface).inner_margin(Margin::symmetric(GAP as i8, 0))
}

fn history_ui(ui: &mut Ui, history: &History, commands: &mut Vec<Command>) {
    for (icon, key, command, enabled) in [
        (Icon::Left, "go-back", Command::Back, history.can_go_back()),
        (Icon::Right, "go-forward", Command::Forward, history.can_go_forward()),
    ] {
        let response = ui.add_enabled_ui(enabled, |ui| kit::icon_button_ui(ui, icon, key)).inner;
        commands.extend(response.clicked().then_some(command));
    }
    ui.add_space(6.0);
}
