//! Rank by step: how far each is from the median of its stage.

use eframe::egui::{CursorIcon, StrokeKind, Ui, Vec2};

use super::{Scene, axis, step_number};
use crate::compare::job::charts::Cell;
use crate::model::{Message, Side, Unit, Value};
use crate::ui::job::canvas::{Canvas, change_colour, place_at, places_grid, scale_ui, vertical_axis};
use crate::ui::job::rank_name;
use crate::ui::kit::{self, Kit, Palette, chart, text};
use crate::ui::page::View;

const ROW_HEIGHT: f32 = 22.0;
const MOST_HEIGHT: f32 = 200.0;

pub fn legend_ui(ui: &mut Ui, scene: Scene) {
    let ends = [-1.0, 1.0].map(|sign| ui.spell(&Value::Change(sign * scene.charts.scale, Unit::Time)));
    let palette = ui.palette();
    scale_ui(ui, ends, |share| change_colour(palette, f64::from(2.0 * share - 1.0)));
    ui.label(text::caption(ui.words("ranks-heat-key")));
}

pub fn heat_ui(ui: &mut Ui, view: &mut View, scene: Scene) {
    for &side in scene.job.sides().iter().filter(|&&side| !scene.charts.heat[side].is_empty()) {
        if !scene.job.is_one_run {
            kit::side_ui(ui, side);
        }
        side_ui(ui, view, scene, side);
    }
}

fn side_ui(ui: &mut Ui, view: &mut View, scene: Scene, side: Side) {
    let (rows, job, palette) = (&scene.charts.heat[side], &scene.job.jobs[side], ui.palette());
    let height = (rows.len() as f32 * ROW_HEIGHT).min(MOST_HEIGHT);
    let steps_per_row = job.steps.len().div_ceil(rows.len());
    let first_step = move |row: f64| {
        job.steps.get(row as usize * steps_per_row).map_or(String::new(), |step| step_number(step.number))
    };
    ui.add_space(if scene.has_stages() { axis::LABEL_HEIGHT } else { 0.0 });
    let plot = chart::plot(ui, ("heat", side))
        .min_size(Vec2::ONE)
        .height(height)
        .invert_y(true)
        .show_axes([false, true])
        .show_grid(false)
        .custom_y_axes(chart::labelled_axis(ui, vertical_axis(), first_step))
        .y_grid_spacer(places_grid(rows.len(), (height / 16.0) as usize));
    let bounds = [scene.x_range(), -0.5..=rows.len() as f64 - 0.5];
    let canvas = Canvas::new(ui, plot, bounds, &ui.words("ranks-heat-description"), |_| {});
    let colour = |cell: &Cell| change_colour(palette, cell.deviation / scene.charts.scale);
    let cells = rows.iter().enumerate().flat_map(|(row, cells)| {
        cells.iter().enumerate().filter_map(move |(column, cell)| Some((column, row, cell.as_ref()?)))
    });
    canvas.fill(cells.clone().map(|(column, row, cell)| (canvas.cell(column, row), colour(cell))));
    for (column, row, cell) in cells.filter(|(.., cell)| cell.deviation.abs() >= scene.charts.scale / 4.0) {
        let deviation = || ui.spell(&Value::Change(cell.deviation, Unit::Time));
        canvas.label_within(canvas.cell(column, row), deviation, Palette::ink_on(colour(cell)));
    }
    axis::paint_stages(ui, &canvas, scene, true);
    axis::ranks_ui(ui, &canvas, scene, &[side]);
    let hovered = canvas.pointer().and_then(|pointer| {
        let (column, row) = (place_at(pointer.x, scene.charts.columns.len())?, place_at(pointer.y, rows.len())?);
        Some((canvas.cell(column, row), rows[row][column]?))
    });
    let Some((rect, cell)) = hovered else { return };
    ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
    canvas.painter.rect_stroke(rect, 0, (1.5, palette.text), StrokeKind::Outside);
    canvas.tooltip(|ui| {
        let step = ui.say(&Message::new("job-step").with("step", Value::text(step_number(cell.step.number))));
        ui.label(text::strong(format!("{} · {step}", rank_name(ui, job, cell.rank))));
        let figures = Message::new("ranks-heat-cell").with("value", Value::time(cell.value));
        ui.label(ui.say(&figures.with("deviation", Value::Change(cell.deviation, Unit::Time))));
        scene.click_hint_ui(ui, side);
    });
    if canvas.response.clicked() {
        scene.pick(view, &[scene.clicked_side(ui, side)], cell.rank);
    }
}
