//! The operators of both runs: call by call, merged by path or name, and by module.

mod differences;
mod mode;

use std::cell::LazyCell;
use std::sync::Arc;

use eframe::egui::{Align, Layout, Ui};
use mode::{Measure, Mode};

use super::kit::{self, Kit, TableState, TableUi};
use super::page::{Page, PageId, Selection, View};
use crate::compare::Comparison;
use crate::compare::table::Table;

#[derive(Default)]
pub struct OperatorsPage {
    mode: Mode,
    /// `None` until the user picks one.
    measure: Option<Measure>,
    self_only: bool,
    only_differences: bool,
    /// By mode.
    states: [TableState; Mode::ALL.len()],
    /// The selection as this page last saw or made it.
    seen: Selection,
}

impl Page for OperatorsPage {
    fn ui(&mut self, ui: &mut Ui, view: &mut View) {
        let comparison = view.comparison;
        if !comparison.scopes.any(|scope| scope.has_operators()) {
            return kit::empty_state_ui(ui, &ui.words("operators-none"), &ui.words("operators-none-advice"));
        }
        if std::mem::replace(&mut self.seen, view.selection) != view.selection && view.selection != Selection::Nothing {
            self.mode = Mode::showing(view.selection).unwrap_or(self.mode);
            self.only_differences = false;
        }
        let modes: Vec<_> = Mode::ALL.into_iter().filter(|(mode, _)| mode.is_offered(comparison)).collect();
        if !self.mode.is_offered(comparison) {
            self.mode = modes[0].0;
        }
        ui.horizontal(|ui| {
            kit::segmented_ui(ui, &mut self.mode, &modes);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                super::matching::menu_ui(ui, view);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    kit::caption_ui(ui, &ui.say(&self.mode.explanation(comparison)));
                });
            });
        });
        ui.add_space(2.0);
        if self.mode == Mode::Modules && comparison.modules.is_empty() {
            return kit::empty_state_ui(ui, &ui.words("modules-none"), &ui.words("modules-none-advice"));
        }
        kit::table_card_ui(ui, |ui| {
            ui.horizontal(|ui| self.tools_ui(ui, comparison));
            self.rows_ui(ui, view);
        });
    }

    fn table(&self, view: &View) -> Option<Arc<Table>> {
        Some(self.mode.table(view.comparison).clone())
    }
}

impl OperatorsPage {
    fn measure(&self, comparison: &Comparison) -> Measure {
        let offered = Measure::offered(comparison, self.mode);
        let chosen = self.measure.filter(|chosen| offered.iter().any(|(measure, _)| measure == chosen));
        chosen.unwrap_or_else(|| Measure::usual(comparison))
    }

    fn tools_ui(&mut self, ui: &mut Ui, comparison: &Comparison) {
        ui.add_space(6.0);
        if self.mode != Mode::Embeddings {
            let mut measure = self.measure(comparison);
            if kit::segmented_ui(ui, &mut measure, &Measure::offered(comparison, self.mode)) {
                self.measure = Some(measure);
            }
            ui.add_space(4.0);
            if self.mode.has_self_figures() {
                ui.checkbox(&mut self.self_only, ui.words("self-only")).on_hover_text(ui.words("self-only-help"));
            }
            let help = if self.mode == Mode::InOrder { "only-differences-calls" } else { "only-differences-verdicts" };
            ui.checkbox(&mut self.only_differences, ui.words("only-differences")).on_hover_text(ui.words(help));
        }
        self.states[self.mode as usize].tools_ui(ui, self.mode.is_tree());
    }

    fn rows_ui(&mut self, ui: &mut Ui, view: &mut View) {
        let (comparison, mode, selection) = (view.comparison, self.mode, view.selection);
        let measure = self.measure(comparison);
        let self_only = self.self_only && mode.has_self_figures();
        let filter = differences::filter(comparison, mode, measure, self_only).filter(|_| self.only_differences);
        let operator = LazyCell::new(|| selection.operator(comparison));
        let is_selected = |row| mode.is_selected(comparison, row, selection, *operator);
        let mut asked = Vec::new();
        let table = mode.columns(TableUi::new(mode.table(comparison)), comparison, measure, self_only);
        let table = table.search(view.search).filter(filter).follow(selection, is_selected).menu(|ui, row| {
            super::details::actions_ui(ui, comparison, mode.selection(comparison, row), &mut asked);
        });
        let state = &mut self.states[mode as usize];
        state.step_by_keys(ui, view.has_keyboard, view.search_step);
        let response = table.show(ui, state);
        view.actions.append(&mut asked);
        if let Some(row) = response.picked {
            self.seen = mode.selection(comparison, row);
            view.select(self.seen);
        }
        if let Some(opened @ (Selection::Call(_) | Selection::Operator(_))) =
            response.opened.map(|row| mode.selection(comparison, row))
        {
            view.go(PageId::Timeline, opened);
        }
    }
}
