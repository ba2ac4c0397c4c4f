//! Device tasks by name, by shape and by category.

mod charts;

use std::cell::LazyCell;
use std::sync::Arc;

use eframe::egui::{Align, Button, Layout, Ui};

use super::kit::{self, Icon, Kit, RowFilter, TableState, TableUi};
use super::page::{Page, PageId, Selection, View};
use super::{details, matching};
use crate::analysis::Category;
use crate::compare::kernels::KernelRow;
use crate::compare::table::{Rows, Table};
use crate::compare::{Comparison, Verdict};
use crate::model::Value;

/// In less room than this, the table needs all of it.
const HEIGHT_FOR_CHARTS: f32 = 520.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Grouping {
    #[default]
    Name,
    Shape,
    Category,
}

impl Grouping {
    const ALL: [(Self, &str); 3] =
        [(Self::Name, "mode-names"), (Self::Shape, "mode-shapes"), (Self::Category, "mode-categories")];

    fn rows(self, comparison: &Comparison) -> &Rows<KernelRow> {
        let kernels = &comparison.kernels;
        [&kernels.by_name, &kernels.by_shape, &kernels.by_category][self as usize]
    }

    fn selection(self, comparison: &Comparison, row: usize) -> Selection {
        let key = self.rows(comparison)[row].key;
        [Selection::Kernel(key.name), Selection::KernelShape(row), Selection::Category(key.category)][self as usize]
    }
}

#[derive(Default)]
pub struct KernelsPage {
    grouping: Grouping,
    /// Narrows the kernels to one category.
    category: Option<Category>,
    only_differences: bool,
    /// By grouping.
    states: [TableState; 3],
    /// The selection as this page last saw or made it.
    seen: Selection,
    goes_by_category: bool,
}

impl Page for KernelsPage {
    fn ui(&mut self, ui: &mut Ui, view: &mut View) {
        let comparison = view.comparison;
        if comparison.kernels.by_name.is_empty() {
            let advice = if comparison.scopes.any(|scope| scope.kernels_lost()) {
                "kernels-lost-advice"
            } else {
                "kernels-none-advice"
            };
            return kit::empty_state_ui(ui, &ui.words("kernels-none"), &ui.words(advice));
        }
        if std::mem::replace(&mut self.goes_by_category, !view.names_agree) == view.names_agree {
            self.grouping = if view.names_agree { Grouping::Name } else { Grouping::Category };
        }
        if std::mem::replace(&mut self.seen, view.selection) != view.selection && view.selection != Selection::Nothing {
            self.turn_to(view.selection);
        }
        if ui.available_height() >= HEIGHT_FOR_CHARTS {
            charts::charts_ui(ui, view, self.grouping);
            ui.add_space(kit::theme::GAP - ui.spacing().item_spacing.y);
        }
        kit::table_card_ui(ui, |ui| {
            ui.horizontal(|ui| self.tools_ui(ui, view));
            self.rows_ui(ui, view);
        });
    }

    fn table(&self, view: &View) -> Option<Arc<Table>> {
        Some(self.grouping.rows(view.comparison).table.clone())
    }
}

impl KernelsPage {
    /// Shows the rows behind a selection that was made elsewhere.
    fn turn_to(&mut self, selection: Selection) {
        self.only_differences = false;
        self.grouping = if matches!(selection, Selection::KernelShape(_)) { Grouping::Shape } else { Grouping::Name };
        self.category = if let Selection::Category(category) = selection { Some(category) } else { None };
    }

    fn tools_ui(&mut self, ui: &mut Ui, view: &mut View) {
        ui.add_space(6.0);
        kit::segmented_ui(ui, &mut self.grouping, &Grouping::ALL);
        ui.add_space(4.0);
        let help = ui.words("only-differences-verdicts");
        ui.checkbox(&mut self.only_differences, ui.words("only-differences")).on_hover_text(help);
        if let Some(category) = self.category.filter(|_| self.grouping != Grouping::Category) {
            let button = Button::new((ui.spell(&Value::Word(category.key())), Icon::Close.atom(None))).selected(true);
            if ui.add(button).on_hover_text(ui.words("all-categories")).clicked() {
                self.category = None;
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            matching::menu_ui(ui, view);
            self.states[self.grouping as usize].tools_ui(ui, false);
        });
    }

    fn filter(&self, rows: &Rows<KernelRow>) -> Option<RowFilter> {
        let (category, only_differences) =
            (self.category.filter(|_| self.grouping != Grouping::Category), self.only_differences);
        let rows = rows.clone();
        let filter = RowFilter::new((category, only_differences), move |row| {
            category.is_none_or(|category| rows[row].key.category == category)
                && (!only_differences || rows[row].verdict.is_some_and(|verdict| verdict != Verdict::Noise))
        });
        (category.is_some() || only_differences).then_some(filter)
    }

    fn rows_ui(&mut self, ui: &mut Ui, view: &mut View) {
        let (comparison, grouping, selection) = (view.comparison, self.grouping, view.selection);
        let rows = grouping.rows(comparison);
        let kernel = LazyCell::new(|| selection.kernel(comparison));
        let is_selected = |row: usize| match (grouping, selection) {
            (Grouping::Category, _) | (Grouping::Shape, Selection::KernelShape(_)) => {
                grouping.selection(comparison, row) == selection
            }
            _ => Some(rows[row].key.name) == *kernel,
        };
        let table = match grouping {
            Grouping::Name => TableUi::new(&rows.table).name("name"),
            Grouping::Shape => TableUi::new(&rows.table).name("name").name("shapes"),
            Grouping::Category => TableUi::new(&rows.table).name("category"),
        };
        let extras = ["calls", "tflops", "spread_us", "category", "mean_us", "gb_per_s", "core"];
        let table = extras
            .into_iter()
            .fold(table.measure("us").column("verdict"), |table, extra| table.measure(extra).optional());
        let mut asked = Vec::new();
        let table =
            table.sorted_by("diff_us").search(view.search).filter(self.filter(rows)).follow(selection, is_selected);
        let table =
            table.menu(|ui, row| details::actions_ui(ui, comparison, grouping.selection(comparison, row), &mut asked));
        let state = &mut self.states[grouping as usize];
        state.step_by_keys(ui, view.has_keyboard, view.search_step);
        let response = table.show(ui, state);
        view.actions.append(&mut asked);
        if let Some(row) = response.picked {
            self.seen = grouping.selection(comparison, row);
            view.select(self.seen);
        }
        match response.opened.map(|row| (grouping.selection(comparison, row), rows[row].key.owner)) {
            Some((category @ Selection::Category(_), _)) => self.turn_to(category),
            Some((_, owner)) => view.go(PageId::Operators, owner.map_or(Selection::Unowned, Selection::Operator)),
            None => {}
        }
    }
}
