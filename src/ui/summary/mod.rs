//! The answer: what could mislead, how the step changed, and why.

mod cascade;
mod findings;
mod grid;
mod headline;
mod waterfall;

use std::sync::Arc;

use eframe::egui::Ui;
use findings::Findings;
use waterfall::Waterfall;

use super::kit::{self, Kit, RowFilter, TableState, TableUi, Tone};
use super::page::{Page, PageId, Selection, View};
use crate::compare::Link;
use crate::compare::table::Table;

/// How many of the largest differences are listed.
const LARGEST: usize = 8;
const WIDTH_FOR_TWO_CARDS: f32 = 1100.0;

#[derive(Default)]
pub struct SummaryPage {
    shows_all_caveats: bool,
    findings: Findings,
    waterfall: Waterfall,
    operators: TableState,
    kernels: TableState,
    figures: TableState,
}

impl Page for SummaryPage {
    fn ui(&mut self, ui: &mut Ui, view: &mut View) {
        let mut followed = None;
        self.waterfall.refresh(view);
        kit::scrolling_page_ui(ui, |ui| {
            headline::caveats_ui(ui, view.comparison, &mut self.shows_all_caveats, &mut followed);
            headline::marker_offer_ui(ui, view);
            headline::headline_ui(ui, view.comparison, &mut followed);
            two_cards_ui(ui, 0.46, |ui, is_first| match is_first {
                true => self.findings.ui(ui, view, &mut followed),
                false => self.waterfall.ui(ui, view.comparison, &mut followed),
            });
            self.largest_ui(ui, view);
            two_cards_ui(
                ui,
                0.6,
                |ui, is_first| if is_first { self.figures_ui(ui, view) } else { notices_ui(ui, view) },
            );
        });
        match followed {
            Some(Link::Waterfall(part)) => self.waterfall.reveal(view.comparison, part),
            Some(link) => view.follow(link),
            None => {}
        }
    }

    fn table(&self, view: &View) -> Option<Arc<Table>> {
        Some(view.comparison.summary.rows.table.clone())
    }
}

impl SummaryPage {
    fn largest_ui(&mut self, ui: &mut Ui, view: &mut View) {
        let comparison = view.comparison;
        match (comparison.scopes.any(|scope| scope.has_operators()), !comparison.kernels.by_name.is_empty()) {
            (true, true) => two_cards_ui(ui, 0.5, |ui, is_first| match is_first {
                true => self.operators_ui(ui, view),
                false => self.kernels_ui(ui, view),
            }),
            (true, false) => self.operators_ui(ui, view),
            (false, true) => self.kernels_ui(ui, view),
            (false, false) => {}
        }
    }

    fn operators_ui(&mut self, ui: &mut Ui, view: &mut View) {
        let operators = &view.comparison.operators;
        let table = TableUi::new(&operators.table).name("name");
        let table = match view.comparison.scopes.all(|scope| scope.has_tasks()) {
            true => table.column("diff_device_us").column("diff_host_us"),
            false => table.brief_measure("host_us"),
        };
        if let Some(row) = largest_card_ui(ui, "largest-operators", table, &mut self.operators) {
            view.go(PageId::Operators, operators[row].name.map_or(Selection::Unowned, Selection::Operator));
        }
    }

    fn kernels_ui(&mut self, ui: &mut Ui, view: &mut View) {
        let (kernels, name, heading) = match view.names_agree {
            true => (&view.comparison.kernels.by_name, "name", "largest-kernels"),
            false => (&view.comparison.kernels.by_category, "category", "largest-categories"),
        };
        let table = TableUi::new(&kernels.table).name(name).brief_measure("us");
        if let Some(key) = largest_card_ui(ui, heading, table, &mut self.kernels).map(|row| kernels[row].key) {
            view.follow(if view.names_agree { Link::Kernel(key.name) } else { Link::Category(key.category) });
        }
    }

    fn figures_ui(&mut self, ui: &mut Ui, view: &View) {
        let rows = &view.comparison.summary.rows;
        kit::card_ui(ui, |ui| {
            kit::heading_ui(ui, &ui.words("all-figures"), |_| {});
            let table =
                TableUi::new(&rows.table).name("metric").measure("value").titled("figures-per-step").without_bars();
            table.column("verdict").measure("spread_us").optional().max_rows(rows.len()).show(ui, &mut self.figures);
        });
    }
}

/// Returns the row that was clicked, or confirmed with Enter.
fn largest_card_ui(ui: &mut Ui, heading: &str, table: TableUi, state: &mut TableState) -> Option<usize> {
    let card = kit::card_ui(ui, |ui| {
        kit::heading_ui(ui, &ui.words(heading), |_| {});
        let table = table.column("verdict").optional().filter(Some(RowFilter::new("largest", |row| row < LARGEST)));
        let response = table.max_rows(LARGEST).show(ui, state);
        if response.hovered.is_some() {
            ui.set_cursor_icon(eframe::egui::CursorIcon::PointingHand);
        }
        response.opened.or(response.clicked)
    });
    card.inner
}

fn notices_ui(ui: &mut Ui, view: &View) {
    kit::card_ui(ui, |ui| {
        kit::heading_ui(ui, &ui.words("capture-notes"), |_| {});
        let mut notices = view.report().notices().peekable();
        if notices.peek().is_none() {
            ui.label(kit::text::weak(ui.words("capture-notes-none")));
        }
        notices.take(50).for_each(|notice| kit::note_ui(ui, Tone::Info, &ui.say(notice)));
    });
}

/// Side by side where there is room. `card` is told whether it draws the first.
fn two_cards_ui(ui: &mut Ui, first_share: f32, mut card: impl FnMut(&mut Ui, bool)) {
    if ui.available_width() >= WIDTH_FOR_TWO_CARDS {
        kit::split_ui(ui, first_share, |[first, second]| {
            card(first, true);
            card(second, false);
        });
    } else {
        card(ui, true);
        card(ui, false);
    }
}
