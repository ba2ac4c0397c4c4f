//! The kernels that changed most, and both sides' time by category.

use eframe::egui::{Align2, Rect, Response, Stroke, Ui, pos2};

use super::Grouping;
use crate::analysis::names::short_name;
use crate::compare::Verdict;
use crate::compare::kernels::KernelRow;
use crate::compare::table::change;
use crate::model::{Side, Unit, Value};
use crate::ui::kit::{self, Kit, chart, text};
use crate::ui::page::{Selection, View};

const ROW_HEIGHT: f32 = 22.0;
const VALUE_WIDTH: f32 = 74.0;
const WIDTH_FOR_BOTH: f32 = 760.0;

pub fn charts_ui(ui: &mut Ui, view: &mut View, grouping: Grouping) {
    let count = ((ui.available_height() * 0.22 / ROW_HEIGHT) as usize).clamp(5, 10);
    let count = count.min(view.comparison.kernels.by_name.len());
    let grouping = if grouping == Grouping::Category && view.names_agree { Grouping::Name } else { grouping };
    let has_changes = view.comparison.scopes.all(|scope| scope.has_tasks());
    if has_changes && ui.available_width() >= WIDTH_FOR_BOTH {
        kit::split_ui(ui, 0.55, |[left, right]| {
            changes_ui(left, view, grouping, count);
            categories_ui(right, view, count);
        });
    } else if has_changes {
        changes_ui(ui, view, grouping, count);
    } else {
        categories_ui(ui, view, count);
    }
}

fn changes_ui(ui: &mut Ui, view: &mut View, grouping: Grouping, count: usize) {
    let comparison = view.comparison;
    let rows = grouping.rows(comparison);
    let rows = &rows[..count.min(rows.len())];
    let changes = || rows.iter().filter_map(|row| row.time.diff());
    let (low, high) = (changes().fold(0.0, f64::min), changes().fold(0.0, f64::max));
    chart::chart_card_ui(
        ui,
        &ui.words("largest-changes"),
        "kernel-changes",
        |_| {},
        |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.set_min_height(count as f32 * ROW_HEIGHT);
            for (index, row) in rows.iter().enumerate() {
                let (name, share) = match grouping {
                    Grouping::Category => (ui.spell(&Value::Word(row.key.category.key())), 0.3),
                    _ => (row.key.name.to_string(), 0.52),
                };
                let selection = grouping.selection(comparison, index);
                let (response, track) = row_ui(ui, view, selection, &short_name(&name), share, row);
                let x = |value: f64| track.left() + track.width() * ((value - low) / (high - low).max(1.0)) as f32;
                let (zero, end) = (x(0.0), x(row.time.diff().unwrap_or(0.0)));
                let bar = Rect::from_two_pos(pos2(zero, track.top() + 5.0), pos2(end, track.bottom() - 5.0));
                ui.painter().rect_filled(bar, 2, colour_of(ui, row).gamma_multiply(0.85));
                ui.painter().vline(zero, track.y_range(), Stroke::new(1.0, ui.palette().border));
                response.on_hover_ui_at_pointer(|ui| tooltip_ui(ui, &name, row));
            }
        },
    );
}

fn categories_ui(ui: &mut Ui, view: &mut View, count: usize) {
    let rows = &view.comparison.kernels.by_category;
    let rows = &rows[..count.min(rows.len())];
    let longest = rows.iter().map(|row| row.time.largest()).fold(1.0, f64::max);
    let legend = |ui: &mut Ui| [Side::Cand, Side::Base].into_iter().for_each(|side| _ = kit::side_ui(ui, side));
    chart::chart_card_ui(ui, &ui.words("time-by-category"), "kernel-categories", legend, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.set_min_height(count as f32 * ROW_HEIGHT);
        for row in rows {
            let label = ui.spell(&Value::Word(row.key.category.key()));
            let (response, track) = row_ui(ui, view, Selection::Category(row.key.category), &label, 0.3, row);
            for (side, top) in [(Side::Base, track.top() + 4.0), (Side::Cand, track.center().y + 0.5)] {
                let length = track.width() * (row.time[side].unwrap_or(0.0) / longest) as f32;
                ui.painter().rect_filled(
                    Rect::from_min_size(pos2(track.left(), top), [length, 6.5].into()),
                    1,
                    ui.palette().side[side],
                );
            }
            response.on_hover_ui_at_pointer(|ui| tooltip_ui(ui, &label, row));
        }
    });
}

/// Paints a label and a difference, and returns the room between them.
fn row_ui(
    ui: &mut Ui,
    view: &mut View,
    selection: Selection,
    label: &str,
    label_share: f32,
    row: &KernelRow,
) -> (Response, Rect) {
    let difference = ui.spell(&change(row.time, Unit::Time));
    let response = kit::row_button_ui(ui, ROW_HEIGHT, view.selection == selection, |_| format!("{label} {difference}"));
    let (name, rest) = response.rect.split_left_right_at_fraction(label_share);
    let (track, value) = rest.split_left_right_at_x(rest.right() - VALUE_WIDTH);
    let font = text::regular(text::BODY);
    text::paint(ui.painter(), label, font.clone(), ui.palette().text, name, Align2::LEFT_CENTER);
    text::paint(ui.painter(), &difference, font, colour_of(ui, row), value, Align2::RIGHT_CENTER);
    if response.clicked() {
        view.select(selection);
    }
    (response, track.with_min_x(track.left() + 10.0))
}

fn colour_of(ui: &Ui, row: &KernelRow) -> eframe::egui::Color32 {
    ui.palette().change(row.time.diff().filter(|_| row.verdict != Some(Verdict::Noise)).unwrap_or(0.0))
}

fn tooltip_ui(ui: &mut Ui, name: &str, row: &KernelRow) {
    let times = row.time.map(|time| ui.spell(&Value::measured(time, Unit::Time)));
    kit::figure_tooltip_ui(ui, name, times, row.verdict.map(Verdict::key));
}
