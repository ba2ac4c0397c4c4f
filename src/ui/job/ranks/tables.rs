//! The gaps between ranks, and every rank's figures.

use eframe::egui::Ui;

use super::Scene;
use crate::analysis::Part;
use crate::compare::job::JobComparison;
use crate::model::{Message, Side, Value};
use crate::ui::kit::{self, Kit, RowFilter, TableState, TableUi, text};
use crate::ui::page::{Selection, View};

const MOST_ROWS: usize = 12;

#[derive(Default)]
pub struct Tables {
    gaps: TableState,
    ranks: TableState,
}

impl Tables {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View, scene: Scene) {
        if !scene.job.gaps.is_empty() {
            kit::card_ui(ui, |ui| self.gaps_ui(ui, scene.job));
        }
        kit::card_ui(ui, |ui| self.ranks_ui(ui, view, scene));
    }

    fn gaps_ui(&mut self, ui: &mut Ui, job: &JobComparison) {
        kit::heading_ui(ui, &ui.words("table-gaps"), |ui| _ = ui.label(text::caption(ui.words("ranks-gaps-key"))));
        let (gaps, mut table) = (job.gaps.clone(), TableUi::new(&job.gaps.table));
        table = match job.is_one_run {
            true => table.filter(Some(RowFilter::new("candidates", move |row| gaps[row].0 == Side::Cand))),
            false => table.column("run"),
        };
        if job.jobs.any(|job| job.has_stages()) {
            table = table.column("stage");
        }
        let ends = ["highest_rank", "highest_step", "lowest_rank", "lowest_step"];
        table = ["part", "gap_us", "share_of_step"].into_iter().chain(ends).fold(table, TableUi::column);
        table.column("is_problem").max_rows(MOST_ROWS).show(ui, &mut self.gaps);
    }

    fn ranks_ui(&mut self, ui: &mut Ui, view: &mut View, scene: Scene) {
        let (Scene { job, selection, .. }, pairs) = (scene, &scene.charts.pairs);
        let hint = |ui: &mut Ui| _ = ui.label(text::caption(ui.words("ranks-table-key")));
        kit::heading_ui(ui, &ui.words("table-rank-means"), hint);
        let mut table = TableUi::new(&pairs.table).column("rank");
        if scene.has_stages() {
            table = table.column("stage");
        }
        table = table.brief_measure("step_us");
        for part in Part::ALL {
            table = table.brief_measure(part.metric()).without_bars().optional();
        }
        let mut chosen = None;
        let menu = |ui: &mut Ui, row: usize| {
            for side in Side::BOTH.into_iter().filter(|&side| pairs[row].places[side].is_some()) {
                if ui.button(ui.say(&Message::new("ranks-use-as").with("run", Value::Word(side.key())))).clicked() {
                    chosen = Some((side, row));
                }
            }
        };
        let is_selected = |row: usize| matches!(selection, Selection::Rank(_, rank) if rank == pairs[row].rank);
        let table = table.search(view.search).follow(selection, is_selected).menu(menu);
        let response = table.max_rows(MOST_ROWS).show(ui, &mut self.ranks);
        if let Some(row) = response.picked {
            view.select(Selection::Rank(Side::Cand, pairs[row].rank));
        }
        if let Some(row) = response.opened {
            scene.pick(view, job.sides(), pairs[row].rank);
        }
        if let Some((side, row)) = chosen {
            scene.pick(view, &[side], pairs[row].rank);
        }
    }
}
