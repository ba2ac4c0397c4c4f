//! The kernels, and the hardware metrics of the selected one.

use eframe::egui::{Align, Grid, Label, Layout, Rect, ScrollArea, Ui, vec2};

use crate::analysis::names::short_name;
use crate::compare::job::kernel_metrics::{KernelMetric, kernel_metrics};
use crate::compare::kernels::KernelRow;
use crate::model::{Name, Side, TaskKind, Unit, Value};
use crate::ui::kit::chart::chart_card_ui;
use crate::ui::kit::{self, Kit, Latest, TableState, TableUi, text};
use crate::ui::page::{Selection, View};

#[derive(Default)]
pub struct KernelView {
    table: TableState,
    metrics: Latest<(u64, Name), Vec<KernelMetric>>,
}

impl KernelView {
    /// Without a `selected` kernel, the compute kernel that changed most is shown.
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View, selected: Option<Name>) {
        let comparison = view.comparison.clone();
        let rows = comparison.kernels.by_name.clone();
        let is_compute = |row: &&KernelRow| row.key.kind == TaskKind::Compute;
        let kernel = selected.unwrap_or_else(|| rows.iter().find(is_compute).unwrap_or(&rows[0]).key.name);
        let work = move |&(_, kernel): &(u64, Name)| kernel_metrics(&comparison, kernel);
        let metrics = self.metrics.get(ui.ctx(), (view.revision, kernel), work);
        ui.columns_const(|[left, right]| {
            kit::card_ui(left, |ui| {
                kit::heading_ui(ui, &ui.words("page-kernels"), |_| {});
                let table =
                    TableUi::new(&rows.table).name("name").column("cand_us").column("diff_us").search(view.search);
                let response = table.follow(kernel, |row| rows[row].key.name == kernel).show(ui, &mut self.table);
                response.picked.into_iter().for_each(|row| view.select(Selection::Kernel(rows[row].key.name)));
            });
            chart_card_ui(
                right,
                &right.words("hardware-metrics"),
                "kernel-metrics",
                |_| {},
                |ui| {
                    let Some(((_, kernel), metrics)) = metrics else { return };
                    ui.add(Label::new(text::strong(short_name(kernel))).truncate()).on_hover_text(kernel.as_str());
                    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| metrics_ui(ui, metrics));
                },
            );
        });
    }
}

fn metrics_ui(ui: &mut Ui, metrics: &[KernelMetric]) {
    if metrics.is_empty() {
        return kit::empty_state_ui(ui, &ui.words("hardware-no-metrics"), &ui.words("hardware-no-metrics-advice"));
    }
    let width = (ui.available_width() - 36.0) / 9.0;
    let cell = |ui: &mut Ui, units: f32, layout: Layout, contents: &dyn Fn(&mut Ui)| {
        ui.allocate_ui_with_layout(vec2(units * width, 22.0), layout, |ui| {
            ui.take_available_width();
            contents(ui);
        });
    };
    let (from_left, from_right) = (Layout::left_to_right(Align::Center), Layout::right_to_left(Align::Center));
    Grid::new("metrics").min_row_height(22.0).spacing([12.0, 2.0]).striped(true).show(ui, |ui| {
        cell(ui, 2.8, from_left, &|_| {});
        Side::BOTH.into_iter().for_each(|side| cell(ui, 2.3, from_right, &|ui| _ = kit::side_ui(ui, side)));
        cell(ui, 1.5, from_right, &|ui| _ = ui.label(text::caption(ui.words("heading-difference"))));
        ui.end_row();
        for metric in metrics {
            cell(ui, 2.8, from_left, &|ui| _ = ui.add(Label::new(ui.spell(&metric.name)).truncate()));
            for (side, value) in metric.values.iter() {
                cell(ui, 2.3, from_right, &|ui| value_ui(ui, side, value));
            }
            // More of a pipe's use is neither better nor worse, so only a time's difference has a colour.
            cell(ui, 1.5, from_right, &|ui| match metric.change() {
                change @ Value::Change(_, Unit::Time) => _ = ui.label(kit::value_text(ui, &change)),
                change => _ = ui.label(ui.spell(&change)),
            });
            ui.end_row();
        }
    });
}

/// A share also gets a gauge.
fn value_ui(ui: &mut Ui, side: Side, value: &Value) {
    let cell = ui.available_rect_before_wrap();
    ui.add(Label::new(kit::value_text(ui, value)).truncate());
    if let Value::Number(share, Unit::Share) = *value {
        let track = Rect::from_min_size(cell.left_center() - vec2(0.0, 3.0), vec2(cell.width() - 48.0, 6.0));
        ui.painter().rect_filled(track, 3, ui.palette().border);
        let filled = track.with_max_x(track.left() + track.width() * share.clamp(0.0, 1.0) as f32);
        ui.painter().rect_filled(filled, 3, ui.palette().side[side]);
    }
}
