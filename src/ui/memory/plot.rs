//! Both sides' allocated and reserved memory, with a marker on each.

use eframe::egui::{
    Align2, CursorIcon, PopupAnchor, Pos2, Rangef, Rect, Response, Role, Sense, Shape, Tooltip, Ui, Vec2, WidgetInfo,
    pos2, vec2,
};
use egui_plot::GridInput;

use super::gestures;
use super::state::{Chart, Legend, Marks, State};
use crate::compare::memory::Slot;

use crate::model::{Message, Pair, Side, UNMARKED_STEP, Unit, Value};
use crate::ui::kit::{self, Kit, chart, text};
use crate::ui::page::View;
use crate::ui::timeline::camera::Axis;
use crate::ui::timeline::curve::{Pen, Scale};
use crate::ui::timeline::{ruler, tooltip};

const LABELS_WIDTH: f32 = 62.0;
/// Above the highest curve, for a marker's label.
const HEADROOM: f32 = 14.0;
const MARKER_RADIUS: f32 = 4.5;
/// A step that is wider than this, in points, has its own time ruled.
const RULED_WIDTH: f32 = 420.0;

const HELD_OPACITY: f32 = 0.45;

/// One frame's geometry.
pub struct Stage<'a> {
    pub chart: &'a Chart,
    pub axis: Axis,
    scale: Scale,
    area: Rect,
}

impl<'a> Stage<'a> {
    fn new(chart: &'a Chart, state: &State, area: Rect) -> Self {
        let curves = chart.allocated.iter().chain(chart.reserved.iter()).filter_map(|(_, curve)| curve.as_ref());
        let scale = Scale::of(curves.map(|curve| curve.values), Rangef::new(area.top() + HEADROOM, area.bottom()));
        Self { chart, axis: state.camera.axis(area.x_range(), 0), scale, area }
    }

    pub fn point(&self, side: Side, index: usize) -> Pos2 {
        let track = &self.chart.course.tracks[side];
        pos2(self.axis.x_of(track.positions[index]), self.scale.y_of(track.instants[index].allocated as f32))
    }
}

pub fn plot_ui(ui: &mut Ui, state: &mut State, view: &mut View, height: f32) {
    let (id, rect) = ui.allocate_space(vec2(ui.available_width(), height));
    let Some(chart) = state.chart.clone() else { return };
    let area = rect.with_min_x(rect.left() + LABELS_WIDTH).with_max_y(rect.bottom() - ruler::HEIGHT);
    let response = ui.interact(area, id, Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, ui.words("memory-plot")));
    let stage = Stage::new(&chart, state, area);
    gestures::follow_pointer(ui, &response, &stage, state, view);
    if view.has_keyboard && !state.shows_help {
        gestures::follow_keys(ui, &response, &stage, state, view);
    }
    state.camera.glide(ui);

    let stage = Stage::new(&chart, state, area);
    paint_bytes(ui, &stage);
    paint_steps(ui, &stage, Rangef::new(area.bottom(), rect.bottom()));
    paint_curves(ui, &stage, state);
    let mut taken = None;
    for side in [Side::Cand, Side::Base] {
        taken = marker_ui(ui, &stage, state, view, side, taken);
    }
    if let Some(pointer) = response.hover_pos().filter(|_| !response.dragged()) {
        hover_ui(ui, &response, &stage, state, pointer.x);
    }
}

fn paint_bytes(ui: &Ui, stage: &Stage) {
    let (palette, painter, area) = (ui.palette(), ui.painter(), stage.area);
    let input = GridInput { bounds: (0.0, f64::from(stage.scale.values.max).max(8.0)), base_step_size: 1.0 };
    for mark in chart::round_grid(Unit::Bytes, (area.height() / 22.0) as usize)(input) {
        let y = painter.round_to_pixel_center(stage.scale.y_of(mark.value as f32));
        if y >= area.top() {
            painter.hline(area.x_range(), y, (1.0, if mark.value == 0.0 { palette.border } else { palette.rule }));
            let words = ui.spell(&Value::Number(mark.value, Unit::Bytes));
            painter.text(
                pos2(area.left() - 8.0, y),
                Align2::RIGHT_CENTER,
                words,
                text::regular(text::SMALL),
                palette.weak,
            );
        }
    }
}

/// Rules the steps' starts, and names the steps under the plot. A wide step has its time ruled instead.
fn paint_steps(ui: &Ui, stage: &Stage, y: Rangef) {
    let (palette, area, slots) = (ui.palette(), stage.area, &stage.chart.course.slots);
    let painter = ui.painter_at(area.with_max_y(y.max));
    let slot_at = |x: f32| slots.partition_point(|slot| slot.span.end <= stage.axis.time_at(x));
    let mut place = slot_at(area.left());
    while let Some(slot) = slots.get(place).filter(|slot| stage.axis.x_of(slot.span.start) < area.right()) {
        let (x, own) = (stage.axis.x_range(slot.span), stage.axis.within(slot.span));
        let is_ruled = x.span() > RULED_WIDTH || slots.len() == 1;
        if is_ruled {
            ruler::paint(ui, &own, Rect::from_x_y_ranges(own.track, y), area.y_range());
        }
        painter.vline(painter.round_to_pixel_center(x.min), area.top()..=y.max - 4.0, (1.0, palette.border));
        if let Some(name) = step_name(slot) {
            let galley = text::line(
                &painter,
                &ui.say(&name),
                text::regular(text::SMALL),
                palette.weak,
                own.track.span().max(96.0),
            );
            let top = if is_ruled { area.top() } else { y.center() - galley.size().y / 2.0 };
            if own.track.span() > galley.size().x + 8.0 || x.min >= area.left() {
                painter.galley(pos2(own.track.min + 5.0, top), galley, palette.weak);
            }
        }
        place = slot_at(x.min + 100.0).max(place + 1);
    }
}

fn step_name(slot: &Slot) -> Option<Message> {
    let numbers = slot.steps.map(|number| number.filter(|&number| number != UNMARKED_STEP));
    Some(match numbers.both().filter(|both| both.base != both.cand) {
        Some(both) => {
            Message::new("memory-steps").with("base", Value::Id(both.base)).with("cand", Value::Id(both.cand))
        }
        None => Message::new("memory-step").with("step", Value::Id(numbers.either()?)),
    })
}

fn paint_curves(ui: &Ui, stage: &Stage, state: &State) {
    let painter = ui.painter_at(stage.area.expand2(vec2(0.0, 1.0)));
    // The baseline is the paler, and often the lower, so it goes on top.
    for side in [Side::Cand, Side::Base] {
        let colour = ui.palette().side[side];
        let layers = [
            (&stage.chart.reserved[side], Pen::dashed(colour, 1.0)),
            (&stage.chart.allocated[side], Pen::area(colour, 1.5, if state.holder.is_some() { 0.04 } else { 0.12 })),
            (state.held.as_ref().map_or(&None, |held| &held[side]), Pen::area(colour, 1.0, HELD_OPACITY)),
        ];
        for (curve, pen) in layers {
            curve.iter().for_each(|curve| curve.paint(&painter, &stage.axis, stage.scale, pen));
        }
    }
}

/// Returns where the label went, for the other side's to keep clear of.
fn marker_ui(
    ui: &Ui,
    stage: &Stage,
    state: &mut State,
    view: &mut View,
    side: Side,
    taken: Option<Rect>,
) -> Option<Rect> {
    let (palette, index) = (ui.palette(), state.marks[side]?);
    let (painter, colour) = (ui.painter_at(stage.area.expand(MARKER_RADIUS + 2.0)), palette.side[side]);
    let is_peak = stage.chart.peaks[side] == Some(index);
    if let Some(peak) = stage.chart.peaks[side].filter(|_| !is_peak) {
        painter.circle_filled(stage.point(side, peak), 3.0, colour);
    }
    let point = Some(stage.point(side, index)).filter(|point| stage.area.x_range().contains(point.x))?;
    let bytes = Value::Number(stage.chart.instant(side, index).allocated as f64, Unit::Bytes);
    let words = if is_peak { ui.say(&Message::new("memory-peak").with("bytes", bytes)) } else { ui.spell(&bytes) };
    let galley = painter.layout_no_wrap(words.clone(), text::semibold(text::SMALL), palette.surface);
    let label = label_rect(stage.area, point, galley.size() + vec2(12.0, 3.0), taken);

    let grip = Rect::from_center_size(point, Vec2::splat(4.0 * MARKER_RADIUS)).union(label);
    let response = ui.interact(grip, ui.scope_id().with(("marker", side)), Sense::click_and_drag());
    let spoken =
        Message::new("memory-marker").with("side", Message::new(kit::side_key(side))).with("bytes", Value::text(words));
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, ui.say(&spoken)));
    let is_lit = response.hovered() || response.dragged() || response.has_focus();
    painter.vline(
        painter.round_to_pixel_center(point.x),
        point.y..=stage.area.bottom(),
        (1.0, colour.gamma_multiply(0.7)),
    );
    painter.circle(point, MARKER_RADIUS + f32::from(is_lit), palette.surface, (2.0, colour));
    painter.rect_filled(label, 9, if is_lit { colour.lerp_to_gamma(palette.text, 0.25) } else { colour });
    painter.galley(label.center() - galley.size() / 2.0, galley, palette.surface);
    let response =
        response.on_hover_cursor(CursorIcon::Grab).on_hover_ui(|ui| _ = ui.label(ui.words("memory-marker-hint")));
    gestures::follow_marker(ui, &response, stage, state, view, side);
    Some(grip)
}

/// Beside the marker, on the first side that has room.
fn label_rect(area: Rect, point: Pos2, size: Vec2, taken: Option<Rect>) -> Rect {
    let reach = 2.0 * MARKER_RADIUS + size.x / 2.0;
    let y = area.y_range().shrink(size.y / 2.0).clamp(point.y - 5.0);
    let below = y + size.y + 8.0;
    let places = [(reach, y), (-reach, y), (reach, below), (-reach, below)]
        .map(|(dx, y)| Rect::from_center_size(pos2(point.x + dx, y), size));
    let is_free = |place: &Rect| {
        area.expand(1.0).contains_rect(*place) && taken.is_none_or(|taken| !taken.shrink(1.0).intersects(*place))
    };
    places.into_iter().find(is_free).unwrap_or(places[0])
}

fn hover_ui(ui: &Ui, response: &Response, stage: &Stage, state: &State, x: f32) {
    let marks = gestures::marks_at(stage, x);
    let painter = ui.painter_at(stage.area.expand(4.0));
    painter.vline(painter.round_to_pixel_center(x), stage.area.y_range(), (1.0, ui.palette().faint));
    for (side, index) in marks.iter().filter_map(|(side, index)| Some((side, (*index)?))) {
        painter.circle(pos2(x, stage.point(side, index).y), 3.5, ui.palette().side[side], (1.0, ui.palette().surface));
    }
    if marks.either().is_some() {
        let tooltip = Tooltip::always_open(ui.ctx().clone(), response.layer_id, response.id, PopupAnchor::Pointer);
        tooltip.gap(14.0).show(|ui| levels_ui(ui, stage.chart, state, marks));
    }
}

fn levels_ui(ui: &mut Ui, chart: &Chart, state: &State, marks: Marks) {
    let instants = Pair::from_fn(|side| Some(chart.instant(side, marks[side]?)));
    let held = Pair::from_fn(|side| Some(state.held.as_ref()?[side].as_ref()?.samples.get(marks[side]?)?.1));
    let rows = [
        (ui.words("memory-allocated"), instants.map(|instant| Some(instant?.allocated as f64))),
        (ui.words("memory-reserved"), instants.map(|instant| Some(instant?.reserved? as f64))),
        (ui.spell(&state.holder.into()), held),
    ];
    tooltip::figures_ui(ui, rows.into_iter().filter(|(_, figure)| figure.either().is_some()).collect(), Unit::Bytes);
    ui.label(text::caption(ui.words("memory-plot-hint")));
}

/// From the right, and only as far as there is room.
pub fn legend_ui(ui: &mut Ui, legend: &Legend) {
    let ink = ui.palette().weak;
    let entries = [
        legend.holder.map(|holder| (ui.spell(&holder.into()), 9.0, 14.0, ink.gamma_multiply(HELD_OPACITY))),
        legend.has_reserved.then(|| (ui.words("memory-reserved"), 1.0, 5.5, ink)),
        Some((ui.words("memory-allocated"), 2.0, 14.0, ink)),
    ];
    for (words, thickness, dash, colour) in entries.into_iter().flatten() {
        let galley = text::line(ui.painter(), &words, text::regular(text::SMALL), ink, 180.0);
        let (_, rect) = ui.allocate_space(galley.size() + vec2(24.0, 0.0));
        let sample = [0.0, 14.0].map(|x| pos2(rect.left() + x, ui.painter().round_to_pixel_center(rect.center().y)));
        ui.painter().extend(Shape::dashed_line(&sample, (thickness, colour), dash, 3.0));
        ui.painter().galley(rect.min + vec2(19.0, 0.0), galley, ink);
    }
    for side in [Side::Cand, Side::Base] {
        if ui.available_width() > 90.0 {
            kit::side_ui(ui, side);
        }
    }
}
