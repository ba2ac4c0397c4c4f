//! The bandwidth from each rank to each other, for both sides and as their difference.

use std::sync::Arc;

use eframe::egui::{Align2, Color32, Grid, StrokeKind, Ui, pos2};

use crate::compare::job::JobComparison;
use crate::compare::job::links::{LinkRow, Matrix};
use crate::model::{Message, Name, Profiler, Side, Unit, Value};
use crate::ui::job::JobKey;
use crate::ui::job::canvas::{Canvas, change_colour, label_stride, place_at, scale_ui};
use crate::ui::kit::chart::{self, chart_card_ui};
use crate::ui::kit::{self, Kit, Latest, Palette, TableState, TableUi, text};

const LARGEST_CELL: f32 = 64.0;
const LARGEST_MATRIX: f32 = 560.0;
const LABEL_WIDTH: f32 = 32.0;
/// The change in bandwidth that gets the strongest colour.
const FULL_CHANGE: f64 = 0.5;
const LABELLED_CHANGE: f64 = 0.02;

#[derive(Default)]
pub struct Links {
    transport: Option<Name>,
    matrix: Latest<(JobKey, Option<Name>), Matrix>,
    table: TableState,
}

/// A side's matrix, or with `None` that of the differences.
type Panel = Option<Side>;

impl Links {
    pub fn ui(&mut self, ui: &mut Ui, job: &Arc<JobComparison>) {
        if job.links.is_empty() {
            let is_ascend = job.in_scope.runs.any(|run| run.profiler == Profiler::Ascend);
            ui.label(text::caption(ui.words(if is_ascend { "links-none" } else { "links-none-kineto" })));
            return;
        }
        let work = |(job, transport): &(JobKey, Option<Name>)| Matrix::new(&job.0.links, *transport);
        let Some(((JobKey(job), _), matrix)) = self.matrix.get(ui.ctx(), (JobKey(job.clone()), self.transport), work)
        else {
            return;
        };
        let tools = |ui: &mut Ui| {
            let (mut shown, choices) = (matrix.transport, matrix.transports.iter().map(|name| (*name, name.as_str())));
            if kit::segmented_ui(ui, &mut shown, &choices.collect::<Vec<_>>()) {
                self.transport = Some(shown);
            }
        };
        let panels: &[Panel] =
            if job.is_one_run { &[Some(Side::Cand)] } else { &[Some(Side::Base), Some(Side::Cand), None] };
        let matrices_ui = |ui: &mut Ui| {
            chart_card_ui(ui, &ui.words("links-bandwidth"), "links", tools, |ui| {
                ui.spacing_mut().item_spacing.x = 24.0;
                let show = |(ui, &panel): (&mut Ui, &Panel)| panel_ui(ui, job, matrix, panel);
                let clicked = ui.columns(panels.len(), |columns| columns.iter_mut().zip(panels).filter_map(show).max());
                ui.label(text::caption(ui.words("links-key")));
                clicked
            })
        };
        if job.is_one_run {
            kit::split_ui(ui, 0.4, |[left, right]| table_ui(right, job, &mut self.table, matrices_ui(left)));
        } else {
            let clicked = matrices_ui(ui);
            table_ui(ui, job, &mut self.table, clicked);
        }
    }
}

fn table_ui(ui: &mut Ui, job: &JobComparison, state: &mut TableState, clicked: Option<usize>) {
    clicked.into_iter().for_each(|row| state.reveal(row));
    kit::card_ui(ui, |ui| {
        kit::heading_ui(ui, &ui.words("table-links"), |_| {});
        let table = TableUi::new(&job.links.table).name("transport").column("src_rank").column("dst_rank");
        let table = if job.is_one_run {
            let table = table.column("cand_link_gb_s").titled("links-gb-s");
            table.column("cand_sent_bytes").column("cand_is_slow").sorted_by("cand_is_slow").max_rows(11)
        } else {
            let table = table.measure("link_gb_s").higher_is_better().measure("sent_bytes").measure("is_slow");
            table.sorted_by("diff_link_gb_s").max_rows(8)
        };
        table.show(ui, state);
    });
}

fn bandwidth_colour(palette: &Palette, share: f32) -> Color32 {
    palette.tint(palette.compute).lerp_to_gamma(palette.compute, share)
}

/// Returns the link that was clicked.
fn panel_ui(ui: &mut Ui, job: &JobComparison, matrix: &Matrix, panel: Panel) -> Option<usize> {
    let (palette, count, cells) =
        (ui.palette(), matrix.ranks.len(), &matrix.cells[panel.map_or(2, |side| side as usize)]);
    ui.spacing_mut().item_spacing.x = 8.0;
    let title = ui.words(panel.map_or("heading-difference", kit::side_key));
    ui.horizontal(|ui| {
        ui.add_space(LABEL_WIDTH);
        if !job.is_one_run {
            kit::swatch_ui(ui, panel.map_or(palette.slower, |side| palette.side[side]), &title);
        }
        if panel.is_some() {
            let highest = ui.spell(&Value::Number(matrix.highest_bandwidth, Unit::Plain));
            scale_ui(ui, ["0".into(), format!("{highest} GB/s")], |share| bandwidth_colour(palette, share));
        } else {
            let ends = [-FULL_CHANGE, FULL_CHANGE].map(|change| ui.spell(&Value::Change(change, Unit::Share)));
            scale_ui(ui, ends, |share| change_colour(palette, f64::from(1.0 - 2.0 * share)));
        }
    });
    if cells.is_empty() {
        ui.label(text::weak(ui.words("not-recorded")));
        return None;
    }
    let size = (ui.available_width() - LABEL_WIDTH).min(LARGEST_CELL * count as f32).min(LARGEST_MATRIX);
    let plot =
        chart::plot(ui, ("matrix", panel)).width(size).height(size).invert_y(true).show_axes(false).show_grid(false);
    ui.add_space(14.0);
    let row = ui.horizontal_top(|ui| {
        ui.add_space(LABEL_WIDTH);
        let label = format!("{}: {title}", ui.words("links-bandwidth"));
        Canvas::new(ui, plot, [(); 2].map(|()| -0.5..=count as f64 - 0.5), &label, |_| {})
    });
    let canvas = row.inner;
    canvas.painter.rect_stroke(canvas.frame(), 0, (1.0, palette.rule), StrokeKind::Outside);
    let appearance = |link: &LinkRow| match panel.map(|side| link.bandwidth()[side].unwrap_or(0.0)) {
        _ if link.is_idle(panel) => (palette.rule, Value::text("·")),
        Some(own) => {
            (bandwidth_colour(palette, (own / matrix.highest_bandwidth) as f32), Value::Number(own, Unit::Plain))
        }
        None => {
            let change = link.bandwidth().ratio().unwrap_or(1.0) - 1.0;
            let label = (change.abs() >= LABELLED_CHANGE).then_some(Value::Change(change, Unit::Share));
            (change_colour(palette, -change / FULL_CHANGE), label.into())
        }
    };
    let shown = cells.iter().map(|(&(row, column), &place)| (canvas.cell(column, row), &job.links[place]));
    canvas.fill(shown.clone().map(|(rect, link)| (rect, appearance(link).0)));
    for (rect, link) in shown {
        let (colour, value) = appearance(link);
        canvas.label_within(rect, || ui.spell(&value), Palette::ink_on(colour));
        if panel.map_or_else(|| link.has_slowed(), |side| link.is_slow(side)) {
            canvas.painter.rect_stroke(rect, 1, (2.0, palette.slower), StrokeKind::Middle);
        }
    }
    paint_ranks(ui, &canvas, matrix);
    let pointer = canvas.pointer()?;
    let place = *cells.get(&(place_at(pointer.y, count)?, place_at(pointer.x, count)?))?;
    canvas.tooltip(|ui| link_ui(ui, job, matrix, &job.links[place]));
    canvas.response.clicked().then_some(place)
}

fn paint_ranks(ui: &Ui, canvas: &Canvas, matrix: &Matrix) {
    let frame = canvas.frame();
    let stride = label_stride(matrix.ranks.len(), (frame.width() / 28.0) as usize);
    let places =
        matrix.ranks.iter().enumerate().step_by(stride).map(|(at, rank)| (canvas.position(at as f64, at as f64), rank));
    let label = |position, rank: &u32| (position, rank.to_string(), text::regular(text::SMALL), ui.palette().weak);
    canvas.labels(Align2::CENTER_BOTTOM, places.clone().map(|(at, rank)| label(pos2(at.x, frame.top() - 3.0), rank)));
    canvas.labels(Align2::RIGHT_CENTER, places.map(|(at, rank)| label(pos2(frame.left() - 6.0, at.y), rank)));
}

fn link_ui(ui: &mut Ui, job: &JobComparison, matrix: &Matrix, link: &LinkRow) {
    let ends = Message::new("job-link-subject")
        .with("from", Value::Id(link.from.into()))
        .with("to", Value::Id(link.to.into()));
    ui.label(text::strong(format!("{} · {}", link.transport, ui.say(&ends))));
    Grid::new("link").min_row_height(0.0).show(ui, |ui| {
        for &side in job.sides() {
            let Some(traffic) = link.links[side].as_ref().map(|link| link.traffic) else { continue };
            kit::side_ui(ui, side);
            let figures = Message::new("links-figures")
                .with("bandwidth", Value::measured(traffic.bandwidth(), Unit::Plain))
                .with("bytes", Value::Number(traffic.bytes, Unit::Bytes));
            ui.label(ui.say(&figures));
            link.is_slow(side).then(|| kit::chip_ui(ui, &ui.words("links-slow"), ui.palette().slower));
            ui.end_row();
        }
    });
    if matrix.ranks_per_cell > 1 {
        ui.label(text::caption(
            ui.say(&Message::new("links-shared-cells").with("count", Value::count(matrix.ranks_per_cell))),
        ));
    }
}
