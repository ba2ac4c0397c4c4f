//! The Ranks page: who holds up the job, and every rank's steps.

mod axis;
mod bars;
mod heat;
mod trend;
mod verdict;

use std::sync::Arc;

use eframe::egui::{ComboBox, Role, Ui, WidgetInfo};

use super::{JobKey, Latest, job_or_wait_ui};
use crate::analysis::job::stragglers::Reason;
use crate::analysis::{Measure, Part};
use crate::compare::job::JobComparison;
use crate::compare::job::charts::{RankCharts, Shown};
use crate::compare::table::Table;
use crate::model::{Device, Message, Pair, RankId, Side, UNMARKED_STEP, Value};
use crate::ui::kit::chart::chart_card_ui;
use crate::ui::kit::{self, Kit, TableState, TableUi, text};
use crate::ui::page::{Action, Page, Selection, View};

const PARTS: [(Option<Part>, &str); 4] = [
    (None, "ranks-whole-step"),
    (Some(Part::Compute), "legend-compute"),
    (Some(Part::ExposedComm), "page-communication"),
    (Some(Part::Free), "legend-free"),
];

#[derive(Default)]
pub struct RanksPage {
    step: Option<usize>,
    /// Until the user chooses, the part that explains the worst straggler.
    heat: Option<Option<Part>>,
    trend: Option<Part>,
    charts: Latest<(JobKey, Shown), RankCharts>,
    tables: Tables,
}

#[derive(Default)]
struct Tables {
    gaps: TableState,
    ranks: TableState,
}

/// What one frame's charts draw from.
#[derive(Clone, Copy)]
struct Scene<'a> {
    job: &'a JobComparison,
    charts: &'a RankCharts,
    selection: Selection,
}

impl Scene<'_> {
    fn current(self) -> Pair<RankId> {
        self.job.jobs.each(|job| job.current)
    }

    fn is_late(self, side: Side, rank: RankId) -> bool {
        self.job.jobs[side].stragglers.iter().any(|straggler| straggler.rank == rank)
    }

    /// Makes a rank the scope of those `sides` that have it.
    fn pick(self, view: &mut View, sides: &[Side], rank: RankId) {
        for &side in sides.iter().filter(|&&side| self.job.jobs[side].rank(rank).is_some()) {
            view.act(match self.job.jobs[side].by_device {
                true => Action::SetDevice(side, rank as Device),
                false => Action::SetRank(side, rank),
            });
        }
    }

    /// The side that a click on `side`'s chart sets. One run is drawn once, and Shift chooses the baseline there.
    fn clicked_side(self, ui: &Ui, side: Side) -> Side {
        if self.job.is_one_run && ui.input(|input| input.modifiers.shift) { Side::Base } else { side }
    }

    fn click_hint_ui(self, ui: &mut Ui, side: Side) {
        let key = if self.job.is_one_run { "ranks-click-one-run" } else { "ranks-click" };
        ui.label(text::caption(ui.say(&Message::new(key).with("run", Value::Word(side.key())))));
    }

    /// The step at a place among each side's steps, by its number or both numbers.
    fn step_numbers(self, place: usize) -> String {
        let steps = self.job.jobs.iter().filter_map(|(_, job)| job.steps.get(place));
        let mut numbers: Vec<String> = steps.map(|step| step_number(step.number)).collect();
        numbers.dedup();
        numbers.join(" / ")
    }

    fn step_count(self) -> usize {
        self.job.jobs.base.steps.len().max(self.job.jobs.cand.steps.len())
    }
}

fn step_number(number: i64) -> String {
    if number == UNMARKED_STEP { "–".into() } else { number.to_string() }
}

impl Page for RanksPage {
    fn ui(&mut self, ui: &mut Ui, view: &mut View) {
        // While another rank of the same runs loads, the page stays where it is.
        let kept = self.charts.value.as_ref().map(|((job, _), _)| job.0.clone());
        let kept = kept.filter(|job| job.is_about(view.comparison));
        if kept.is_none() {
            (self.charts.value, self.step) = (None, None);
        }
        let Some(job) = view.job.cloned().or(kept).or_else(|| job_or_wait_ui(ui, view)) else { return };
        let is_idle = job.stragglers.first().is_some_and(|row| row.straggler.reason == Reason::Free);
        let usual_heat = Some(if is_idle { Part::Free } else { Part::Compute });
        let step = self.step.filter(|&place| job.jobs.any(|job| place < job.steps.len()));
        let before = Shown { step, heat: self.heat.unwrap_or(usual_heat), trend: self.trend };
        let work = |(job, shown): &(JobKey, Shown)| RankCharts::new(&job.0.jobs, *shown);
        let Some(((JobKey(job), _), charts)) = self.charts.get(ui.ctx(), (JobKey(job), before), work) else { return };
        let (scene, mut shown) = (Scene { job, charts, selection: view.selection }, before);
        if job.jobs.all(|job| job.pending == 0) && charts.pairs.iter().all(|pair| pair.step.either().is_none()) {
            return kit::empty_state_ui(ui, &ui.words("ranks-none"), &ui.words("ranks-none-advice"));
        }
        kit::scrolling_page_ui(ui, |ui| {
            verdict::verdict_ui(ui, view, job);
            charts_ui(ui, view, scene, &mut shown);
            self.tables.ui(ui, view, scene);
        });
        (self.step, self.trend) = (shown.step, shown.trend);
        self.heat = if shown.heat == before.heat { self.heat } else { Some(shown.heat) };
    }

    fn table(&self, view: &View) -> Option<Arc<Table>> {
        Some(view.job?.ranks.table.clone())
    }
}

fn charts_ui(ui: &mut Ui, view: &mut View, scene: Scene, shown: &mut Shown) {
    let tools = |ui: &mut Ui| {
        step_choice_ui(ui, scene, &mut shown.step);
        kit::parts_legend_ui(ui);
    };
    chart_card_ui(ui, &ui.words("ranks-bars"), "ranks", tools, |ui| {
        bars::breakdowns_ui(ui, view, scene);
        if scene.charts.ranks_per_column() > 1 {
            let count = Value::count(scene.charts.ranks_per_column());
            ui.label(text::caption(ui.say(&Message::new("ranks-shared-columns").with("count", count))));
        }
        if scene.job.measure == Measure::Device {
            ui.label(text::caption(ui.words("ranks-device-measure")));
        }
    });
    let has_differences =
        !scene.job.is_one_run && scene.charts.columns.iter().any(|column| column.most_changed.is_some());
    let has_trend = scene.step_count() > 1;
    if has_differences || has_trend {
        ui.columns(usize::from(has_differences) + usize::from(has_trend), |columns| {
            if has_differences {
                let (ui, tools) =
                    (&mut columns[0], |ui: &mut Ui| _ = ui.label(text::caption(ui.words("ranks-differences-key"))));
                chart_card_ui(ui, &ui.words("ranks-differences"), "rank-differences", tools, |ui| {
                    bars::differences_ui(ui, view, scene)
                });
            }
            if has_trend {
                let ui = &mut columns[usize::from(has_differences)];
                let tools = |ui: &mut Ui| _ = kit::segmented_ui(ui, &mut shown.trend, &PARTS);
                let clicked =
                    chart_card_ui(ui, &ui.words("ranks-trend"), "rank-trend", tools, |ui| trend::trend_ui(ui, scene));
                shown.step = clicked.or(shown.step);
            }
        });
    }
    if scene.charts.pairs.len() > 1 {
        let tools = |ui: &mut Ui| {
            kit::segmented_ui(ui, &mut shown.heat, &PARTS);
            heat::legend_ui(ui, scene);
        };
        chart_card_ui(ui, &ui.words("ranks-heat"), "rank-heat-map", tools, |ui| heat::heat_ui(ui, view, scene));
    }
}

fn step_choice_ui(ui: &mut Ui, scene: Scene, step: &mut Option<usize>) {
    let count = scene.step_count();
    if count < 2 {
        return;
    }
    let name = |ui: &Ui, step: Option<usize>| match step {
        Some(place) => ui.say(&Message::new("job-step").with("step", Value::text(scene.step_numbers(place)))),
        None => ui.words("ranks-mean"),
    };
    let choice = ComboBox::from_id_salt("step").selected_text(name(ui, *step)).show_ui(ui, |ui| {
        for choice in [None].into_iter().chain((0..count).map(Some)) {
            ui.selectable_value(step, choice, name(ui, choice));
        }
    });
    choice.response.widget_info(|| WidgetInfo::labeled(Role::ComboBox, true, name(ui, *step)));
}

impl Tables {
    fn ui(&mut self, ui: &mut Ui, view: &mut View, scene: Scene) {
        let Scene { job, charts, selection } = scene;
        if !job.gaps.is_empty() {
            kit::card_ui(ui, |ui| {
                kit::heading_ui(ui, &ui.words("table-gaps"), |ui| {
                    _ = ui.label(text::caption(ui.words("ranks-gaps-key")))
                });
                let mut table = TableUi::new(&job.gaps.table);
                table = if job.is_one_run { table.filter(Some(candidates(job))) } else { table.column("run") };
                table =
                    table.column("stage").name("part").column("gap_us").column("share_of_step").column("is_problem");
                let table = ["highest_rank", "highest_step", "lowest_rank", "lowest_step"]
                    .into_iter()
                    .fold(table, TableUi::column);
                table.max_rows(9).show(ui, &mut self.gaps);
            });
        }
        kit::card_ui(ui, |ui| {
            kit::heading_ui(ui, &ui.words("table-rank-means"), |ui| {
                _ = ui.label(text::caption(ui.words("ranks-table-key")))
            });
            let pairs = &charts.pairs;
            let mut table = TableUi::new(&pairs.table).name("rank");
            if job.jobs.any(|job| job.has_stages()) {
                table = table.column("stage");
            }
            for measure in ["step_us", "compute_us", "exposed_comm_us", "free_us"] {
                table = match job.is_one_run {
                    true => table.column(&format!("cand_{measure}")),
                    false if measure == "step_us" => table.brief_measure(measure),
                    false => table.column(&format!("cand_{measure}")).column(&format!("diff_{measure}")),
                };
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
            let response = table
                .search(view.search)
                .follow(selection, is_selected)
                .menu(menu)
                .max_rows(12)
                .show(ui, &mut self.ranks);
            if let Some(row) = response.picked {
                view.select(Selection::Rank(Side::Cand, pairs[row].rank));
            }
            if let Some(row) = response.opened {
                scene.pick(view, job.sides(), pairs[row].rank);
            }
            if let Some((side, row)) = chosen {
                scene.pick(view, &[side], pairs[row].rank);
            }
        });
    }
}

fn candidates(job: &JobComparison) -> kit::RowFilter {
    let gaps = job.gaps.clone();
    kit::RowFilter::new("candidates", move |row| gaps[row].0 == Side::Cand)
}
