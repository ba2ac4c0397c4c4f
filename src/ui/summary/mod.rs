//! The answer: what could mislead, how the step changed, and why.

mod cascade;
mod findings;
mod grid;
mod headline;
mod largest;
mod waterfall;

use std::sync::Arc;

use eframe::egui::Ui;
use findings::Findings;
use largest::Largest;
use waterfall::Waterfall;

use super::kit::{self, Kit, RowFilter, TableState, TableUi, Tone};
use super::page::{Page, View};
use crate::compare::Link;
use crate::compare::table::Table;

const WIDTH_FOR_TWO_COLUMNS: f32 = 1100.0;
const MOST_NOTICES: usize = 50;

#[derive(Default)]
pub struct SummaryPage {
    shows_all_caveats: bool,
    findings: Findings,
    waterfall: Waterfall,
    largest: Largest,
    figures: TableState,
}

#[derive(Clone, Copy)]
enum Card {
    Findings,
    Waterfall,
    Operators,
    Kernels,
    Notices,
    Figures,
}

/// In reading order, which in two columns is left, right, left.
const CARDS: [Card; 6] =
    [Card::Findings, Card::Waterfall, Card::Operators, Card::Kernels, Card::Notices, Card::Figures];

impl Page for SummaryPage {
    fn ui(&mut self, ui: &mut Ui, view: &mut View) {
        let mut followed = None;
        self.waterfall.refresh(view);
        kit::scrolling_page_ui(ui, |ui| {
            headline::caveats_ui(ui, view.comparison, &mut self.shows_all_caveats, &mut followed);
            headline::marker_offer_ui(ui, view);
            headline::headline_ui(ui, view.comparison, &mut followed);
            let mut card_ui = |ui: &mut Ui, card| self.card_ui(ui, card, view, &mut followed);
            if ui.available_width() < WIDTH_FOR_TWO_COLUMNS {
                return CARDS.into_iter().for_each(|card| card_ui(ui, card));
            }
            kit::split_ui(ui, 0.5, |columns| {
                CARDS.into_iter().enumerate().for_each(|(place, card)| card_ui(&mut columns[place % 2], card));
            });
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
    fn card_ui(&mut self, ui: &mut Ui, card: Card, view: &mut View, followed: &mut Option<Link>) {
        match card {
            Card::Findings => self.findings.ui(ui, view, followed),
            Card::Waterfall => self.waterfall.ui(ui, view.comparison, followed),
            Card::Operators => self.largest.operators_ui(ui, view),
            Card::Kernels => self.largest.kernels_ui(ui, view),
            Card::Notices => notices_ui(ui, view),
            Card::Figures => self.figures_ui(ui, view),
        }
    }

    fn figures_ui(&mut self, ui: &mut Ui, view: &View) {
        let rows = &view.comparison.summary.rows;
        kit::card_ui(ui, |ui| {
            kit::heading_ui(ui, &ui.words("all-figures"), |_| {});
            let table = TableUi::new(&rows.table).name("metric").titled("heading-figure");
            let table = table.measure("value").titled("figures-per-step").without_bars();
            let table = table.column("verdict").optional().measure("spread_us").optional();
            // The first row counts the steps, as the bar at the top does.
            let table = table.filter(Some(RowFilter::new("per step", |row| row > 0)));
            table.max_rows(rows.len()).show(ui, &mut self.figures);
        });
    }
}

fn notices_ui(ui: &mut Ui, view: &View) {
    kit::card_ui(ui, |ui| {
        kit::heading_ui(ui, &ui.words("capture-notes"), |_| {});
        let mut notices = view.report().notices().peekable();
        if notices.peek().is_none() {
            ui.label(kit::text::weak(ui.words("capture-notes-none")));
        }
        notices.take(MOST_NOTICES).for_each(|notice| kit::note_ui(ui, Tone::Info, &ui.say(notice)));
    });
}
