//! One part of the machine: its measurements on both sides, a curve where they have times, and its files as written.

use std::sync::Arc;

use eframe::egui::{Stroke, Ui};
use egui_plot::{AxisHints, Line, Points};

use crate::analysis::job::hardware::SeriesKey;
use crate::compare::job::JobComparison;
use crate::model::{Name, Pair, Side, Unit, Value};
use crate::ui::job::canvas::{Canvas, measured_plot};
use crate::ui::job::{JobKey, scope_ui};
use crate::ui::kit::chart::{self, chart_card_ui};
use crate::ui::kit::{self, Kit, Latest, TableState, TableUi, text};
use crate::ui::page::View;

const CURVE_POINTS: usize = 1200;
const MOST_DOTS: usize = 60;

/// Nanoseconds since the first sample, and the value.
type Curve = Vec<[f64; 2]>;

#[derive(Default)]
pub struct SourceView {
    selected: Option<SeriesKey>,
    /// The side whose file is shown in place of the comparison.
    file: Option<Side>,
    table: TableState,
    curves: Latest<(JobKey, SeriesKey), Pair<Curve>>,
}

impl SourceView {
    pub fn ui(&mut self, ui: &mut Ui, view: &View, job: &Arc<JobComparison>, name: Name) {
        let Some(source) = job.in_scope.hardware.sources.iter().find(|source| source.name == name) else { return };
        let rows = &source.series;
        let selected = rows.iter().find(|row| Some(row.key) == self.selected).or_else(|| rows.get(source.most_telling));
        if source.has_curves
            && let Some(row) = selected
        {
            let comparison = view.comparison.clone();
            let work = move |(job, key): &(JobKey, SeriesKey)| {
                Pair::from_fn(|side| job.0.in_scope.hardware.curve(&comparison.scopes[side], side, *key, CURVE_POINTS))
            };
            if let Some(((_, key), curves)) = self.curves.get(ui.ctx(), (JobKey(job.clone()), row.key), work) {
                let heading =
                    key.item.map_or_else(|| key.metric.to_string(), |item| format!("{item} · {}", key.metric));
                let legend = |ui: &mut Ui| Side::BOTH.into_iter().rev().for_each(|side| scope_ui(ui, job, side));
                chart_card_ui(ui, &heading, "hardware", legend, |ui| curves_ui(ui, &heading, curves));
            }
        }
        kit::card_ui(ui, |ui| {
            let choices = [
                (None, "hardware-compared"),
                (Some(Side::Base), "hardware-base-file"),
                (Some(Side::Cand), "hardware-cand-file"),
            ];
            let choices: Vec<_> =
                choices.into_iter().filter(|(side, _)| side.is_none_or(|side| source.files[side].is_some())).collect();
            kit::heading_ui(ui, &name, |ui| _ = choices.len() > 1 && kit::segmented_ui(ui, &mut self.file, &choices));
            if let Some(file) = self.file.and_then(|side| source.files[side].as_ref()) {
                TableUi::new(file).rest().plain().search(view.search).show(ui, &mut self.table);
                return;
            }
            let table = TableUi::new(&rows.table);
            let table = if source.has_items { table.name("item").column("metric") } else { table.name("metric") };
            let mut table = table.measure("mean").plain();
            if source.has_curves {
                table = table.measure("max").optional().measure("samples").optional();
            }
            let selected = selected.map(|row| row.key);
            let table = table.search(view.search).follow(selected, |row| Some(rows[row].key) == selected);
            self.selected = table.show(ui, &mut self.table).picked.map(|row| rows[row].key).or(self.selected);
        });
    }
}

fn curves_ui(ui: &mut Ui, label: &str, curves: &Pair<Curve>) {
    let (palette, points) = (ui.palette(), curves.base.iter().chain(&curves.cand));
    let (end, low, high) = points
        .fold((1.0, 0.0, 0.0), |(end, low, high), &[time, value]| (time.max(end), value.min(low), value.max(high)));
    let margin = if high > low { 0.06 * (high - low) } else { 1.0 };
    let plot = measured_plot(ui, "curve", (ui.available_height() * 0.36).clamp(140.0, 480.0), Unit::Plain)
        .show_axes(true)
        .custom_x_axes(chart::axis(ui, AxisHints::new_x(), Unit::Time))
        .x_grid_spacer(chart::round_grid(Unit::Time, (ui.available_width() / 110.0) as usize));
    let canvas = Canvas::new(ui, plot, [-0.01 * end..=1.01 * end, low - margin..=high + margin], label, |plot| {
        for (side, curve) in curves.iter() {
            plot.line(Line::new("", curve.clone()).color(palette.side[side]).width(1.6).allow_hover(false));
            if curve.len() <= MOST_DOTS {
                plot.points(Points::new("", curve.clone()).color(palette.side[side]).radius(2.5).allow_hover(false));
            }
        }
    });
    let Some(pointer) = canvas.pointer() else { return };
    canvas.painter.vline(canvas.position(pointer.x, 0.0).x, canvas.frame().y_range(), Stroke::new(1.0, palette.faint));
    canvas.tooltip(|ui| {
        for (side, curve) in curves.iter() {
            if let Some(&[time, value]) = curve.iter().min_by_key(|[time, _]| (time - pointer.x).abs() as i64) {
                ui.horizontal(|ui| {
                    kit::side_ui(ui, side);
                    ui.label(text::strong(ui.spell(&Value::Number(value, Unit::Plain))));
                    ui.label(text::caption(ui.spell(&Value::time(time))));
                });
            }
        }
    });
}
