//! One figure over the steps: the median rank as a line, and all ranks as a band around it.

use eframe::egui::{Grid, Stroke, Ui};
use egui_plot::{AxisHints, FilledArea, Line, Points};

use super::Scene;
use super::axis::LABEL_HEIGHT;
use super::bars::SMALL_CHART_HEIGHT;
use crate::model::{Message, Side, Unit, Value};
use crate::ui::job::canvas::{Canvas, measured_plot, place_at, places_grid};
use crate::ui::kit::{self, Kit, chart, text};

const MOST_DOTS: usize = 48;

/// Returns the place of the step that was clicked.
pub fn trend_ui(ui: &mut Ui, scene: Scene) -> Option<usize> {
    let (count, trend, palette) = (scene.step_count(), &scene.charts.trend, ui.palette());
    let stride = scene.charts.steps_per_point;
    let known = move |side: Side| {
        trend[side].iter().enumerate().filter_map(move |(point, figures)| Some(((point * stride) as f64, (*figures)?)))
    };
    let figures = Side::BOTH.into_iter().flat_map(known).flat_map(|(_, figures)| figures);
    let high = figures.fold(1.0, f64::max);
    let plot = measured_plot(ui, "trend", SMALL_CHART_HEIGHT + LABEL_HEIGHT + 6.0, Unit::Time)
        .show_axes(true)
        .custom_x_axes(chart::labelled_axis(ui, AxisHints::new_x(), move |place| scene.step_numbers(place as usize)))
        .x_grid_spacer(places_grid(count, (ui.available_width() / 64.0) as usize));
    let bounds = [-0.5..=count as f64 - 0.5, -0.04 * high..=1.1 * high];
    let canvas = Canvas::new(ui, plot, bounds, &ui.words("ranks-trend-description"), move |plot| {
        for &side in scene.job.sides() {
            let (colour, places) = (palette.side[side], known(side).map(|(place, _)| place).collect::<Vec<_>>());
            let [least, most] = [0, 2].map(|end| known(side).map(|(_, figures)| figures[end]).collect::<Vec<_>>());
            let medians: Vec<[f64; 2]> = known(side).map(|(place, [_, median, _])| [place, median]).collect();
            if places.len() > 1 {
                plot.add(
                    FilledArea::new("", &places, &least, &most)
                        .fill_color(colour.gamma_multiply(0.2))
                        .allow_hover(false),
                );
            }
            if places.len() <= MOST_DOTS {
                plot.points(Points::new("", medians.clone()).color(colour).radius(3.0).allow_hover(false));
            }
            plot.line(Line::new("", medians).color(colour).width(2.0).allow_hover(false));
        }
    });
    let place = place_at(canvas.pointer()?.x, count)?;
    canvas.painter.vline(
        canvas.position(place as f64, 0.0).x,
        canvas.frame().y_range(),
        Stroke::new(1.0, palette.faint),
    );
    canvas.tooltip(|ui| figures_ui(ui, scene, place));
    canvas.response.clicked().then_some(place)
}

fn figures_ui(ui: &mut Ui, scene: Scene, place: usize) {
    Grid::new("figures").min_row_height(0.0).show(ui, |ui| {
        ui.label(text::strong(ui.say(&Message::new("job-step").with("step", Value::text(scene.step_numbers(place))))));
        for key in ["ranks-least", "ranks-median", "ranks-most"] {
            ui.label(text::caption(ui.words(key)));
        }
        ui.end_row();
        for &side in scene.job.sides() {
            if let Some(Some(figures)) = scene.charts.trend[side].get(place / scene.charts.steps_per_point) {
                kit::side_ui(ui, side);
                figures.iter().for_each(|&time| _ = ui.label(ui.spell(&Value::time(time))));
                ui.end_row();
            }
        }
    });
    ui.label(text::caption(ui.words("ranks-click-step")));
}
