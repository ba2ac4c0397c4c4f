//! The Ranks page: who holds up the job, and every rank's steps.

mod axis;
mod bars;
mod heat;
mod tables;
mod trend;
mod verdict;

use std::sync::Arc;

use eframe::egui::{ComboBox, Role, ScrollArea, Ui, WidgetInfo};

use self::tables::Tables;
use super::{JobKey, job_or_wait_ui, pick_rank};
use crate::analysis::job::stragglers::Reason;
use crate::analysis::{Measure, Part};
use crate::compare::job::JobComparison;
use crate::compare::job::charts::{RankCharts, Shown};
use crate::compare::table::Table;
use crate::model::{Message, Pair, RankId, Side, UNMARKED_STEP, Value};
use crate::ui::kit::chart::chart_card_ui;
use crate::ui::kit::{self, Kit, Latest, text};
use crate::ui::page::{Page, Selection, View};

const PARTS: [(Option<Part>, &str); 5] = [
    (None, "ranks-whole-step"),
    (Some(Part::Compute), "legend-compute"),
    (Some(Part::ExposedComm), "page-communication"),
    (Some(Part::Free), "legend-free"),
    (Some(Part::HostOnly), "legend-host-only"),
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
            view.act(pick_rank(&self.job.jobs[side], side, rank));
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
        let work = |(job, shown): &(JobKey, Shown)| RankCharts::new(&job.0, *shown);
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
        bars::legend_ui(ui, scene);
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
    let parts = &PARTS[..PARTS.len() - usize::from(scene.job.measure == Measure::Device)];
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
                let tools = |ui: &mut Ui| _ = kit::segmented_ui(ui, &mut shown.trend, parts);
                let clicked =
                    chart_card_ui(ui, &ui.words("ranks-trend"), "rank-trend", tools, |ui| trend::trend_ui(ui, scene));
                shown.step = clicked.or(shown.step);
            }
        });
    }
    if scene.charts.pairs.len() > 1 {
        let tools = |ui: &mut Ui| {
            kit::segmented_ui(ui, &mut shown.heat, parts);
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
    // There can be very many steps, so the list brings a scroll area that draws only the rows in view.
    let choice =
        ComboBox::from_id_salt("step").selected_text(name(ui, *step)).height(f32::INFINITY).show_ui(ui, |ui| {
            ScrollArea::vertical().max_height(320.0).show_rows(
                ui,
                ui.spacing().interact_size.y,
                count + 1,
                |ui, rows| {
                    for choice in rows.map(|row| row.checked_sub(1)) {
                        ui.selectable_value(step, choice, name(ui, choice));
                    }
                },
            );
        });
    choice.response.widget_info(|| WidgetInfo::labeled(Role::ComboBox, true, name(ui, *step)));
}
