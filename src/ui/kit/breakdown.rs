//! Steps as stacked bars of their four parts.

use eframe::egui::{AsIdSalt, Color32, CursorIcon, Grid, Rect, Role, Stroke, Ui, WidgetInfo, pos2, vec2};
use egui_plot::{AxisHints, Bar, BarChart, PlotPoint, PlotTransform};

use super::{Kit, Palette, chart, swatch_ui, text};
use crate::model::{Unit, Value};

pub const PART_KEYS: [&str; 4] = ["legend-compute", "legend-exposed-communication", "legend-free", "legend-host-only"];
const BAR_PITCH: f32 = 34.0;
const AXIS_HEIGHT: f32 = 18.0;
const LABEL_WIDTH: f32 = 92.0;
/// A bar's share of its pitch.
const THICKNESS: f64 = 0.7;

pub struct BreakdownBar {
    pub label: String,
    /// Of the dot before the label: usually the side's.
    pub colour: Color32,
    /// Compute, exposed communication, free and host-only time, in nanoseconds.
    pub parts: [Option<f64>; 4],
}

impl BreakdownBar {
    /// Each known part, with where it starts and how long it is.
    fn pieces(&self) -> impl Iterator<Item = (usize, f64, f64)> {
        let known = self.parts.into_iter().enumerate().filter_map(|(part, time)| Some((part, time?)));
        known.scan(0.0, |end, (part, time)| Some((part, std::mem::replace(end, *end + time), time)))
    }
}

/// Names the parts' colours, along the current layout.
pub fn parts_legend_ui(ui: &mut Ui) {
    let mut parts: Vec<_> = ui.palette().parts().into_iter().zip(PART_KEYS).collect();
    if ui.layout().prefer_right_to_left() {
        parts.reverse();
    }
    for (colour, key) in parts {
        swatch_ui(ui, colour, &ui.words(key));
    }
}

/// Horizontal bars from the top down, for up to some dozens. Returns the one that was clicked.
pub fn breakdown_ui(ui: &mut Ui, id: impl AsIdSalt, bars: &[BreakdownBar]) -> Option<usize> {
    let colours = ui.palette().parts();
    let longest = bars.iter().flat_map(BreakdownBar::pieces).map(|(_, start, time)| start + time).fold(1.0, f64::max);
    let pieces = bars.iter().enumerate().flat_map(|(row, bar)| {
        bar.pieces().filter(|&(.., time)| time > 0.0).map(move |(part, start, time)| {
            Bar::new(-(row as f64), time).base_offset(start).width(THICKNESS).fill(colours[part]).stroke(Stroke::NONE)
        })
    });
    let chart = BarChart::new("", pieces.collect()).horizontal().allow_hover(false);
    let plot = chart::plot(ui, id)
        .height(bars.len() as f32 * BAR_PITCH + AXIS_HEIGHT)
        .show_axes([true, false])
        .show_grid([true, false])
        .custom_x_axes(chart::axis(ui, AxisHints::new_x(), Unit::Time))
        .x_grid_spacer(chart::round_grid(Unit::Time, (ui.available_width() / 110.0) as usize));
    let left = ui.cursor().left();
    let shown = ui.horizontal_top(|ui| {
        ui.add_space(LABEL_WIDTH);
        plot.show(ui, |plot| {
            plot.set_plot_bounds_x(-0.008 * longest..=longest * 1.02);
            plot.set_plot_bounds_y(0.5 - bars.len() as f64..=0.5);
            plot.bar_chart(chart);
        })
    });
    let (response, transform) = (shown.inner.response, shown.inner.transform);
    bars.iter().enumerate().for_each(|(row, bar)| paint_labels(ui, &transform, left, row, bar));
    response.widget_info(|| WidgetInfo::labeled(Role::Figure, true, description(ui, bars)));
    let row = (-transform.value_from_position(response.hover_pos()?).y).round() as usize;
    let bar = bars.get(row)?;
    let response = response.on_hover_cursor(CursorIcon::Default).on_hover_ui_at_pointer(|ui| tooltip_ui(ui, bar));
    response.clicked().then_some(row)
}

fn paint_labels(ui: &Ui, transform: &PlotTransform, left: f32, row: usize, bar: &BreakdownBar) {
    let (painter, palette) = (ui.painter(), ui.palette());
    let place = |time| transform.position_from_point(&PlotPoint::new(time, -(row as f64)));
    let paint = |at, words: &str, colour, width| {
        let galley = text::line(painter, words, text::regular(text::BODY), colour, width);
        painter.galley(at - vec2(0.0, galley.size().y / 2.0), galley, colour);
    };
    let origin = place(0.0);
    painter.circle_filled(pos2(left + 4.0, origin.y), 4.0, bar.colour);
    paint(pos2(left + 14.0, origin.y), &bar.label, palette.text, LABEL_WIDTH - 16.0);
    if bar.pieces().next().is_none() {
        paint(origin + vec2(8.0, 0.0), &ui.spell(&Value::Unknown), palette.faint, 200.0);
    }
    for (part, start, time) in bar.pieces() {
        let piece = Rect::from_two_pos(place(start), place(start + time));
        let ink = Palette::ink_on(palette.parts()[part]);
        let galley = painter.layout_no_wrap(ui.spell(&Value::time(time)), text::semibold(text::SMALL), ink);
        if galley.size().x + 10.0 < piece.width() {
            painter.galley(piece.center() - galley.size() / 2.0, galley, ink);
        }
    }
}

fn tooltip_ui(ui: &mut Ui, bar: &BreakdownBar) {
    ui.label(text::strong(&bar.label));
    Grid::new("parts").min_row_height(0.0).show(ui, |ui| {
        for (part, key) in PART_KEYS.into_iter().enumerate() {
            swatch_ui(ui, ui.palette().parts()[part], &ui.words(key));
            ui.label(ui.spell(&Value::measured(bar.parts[part], Unit::Time)));
            ui.end_row();
        }
    });
}

fn description(ui: &Ui, bars: &[BreakdownBar]) -> String {
    let describe = |bar: &BreakdownBar| {
        let parts = bar.pieces().map(|(part, _, time)| ui.words(PART_KEYS[part]) + " " + &ui.spell(&Value::time(time)));
        format!("{}: {}", bar.label, parts.collect::<Vec<_>>().join(", "))
    };
    bars.iter().map(describe).collect::<Vec<_>>().join("; ")
}
