//! What is drawn over the lanes: the selection, the ribbon to its twin, and the arrows to its kernels.

use eframe::egui::epaint::CubicBezierShape;
use eframe::egui::{Color32, Painter, Rangef, Rect, Role, Sense, Shape, StrokeKind, Ui, WidgetInfo, pos2, vec2};

use super::focus::Focus;
use super::pointer::Hovered;
use super::ribbon::{Direction, paint_ribbon};
use super::rows::{Kind, Slice};
use super::scene::Seat;
use super::state::State;
use super::{Stage, tooltip};
use crate::model::{Pair, Side, Span};
use crate::ui::kit::Kit;
use crate::ui::page::Selection;

/// Of a call's kernels, this many are outlined and fewer get an arrow.
const MOST_OUTLINES: usize = 256;
const MOST_ARROWS: usize = 12;
/// An outline would black out a narrower kernel, which is underlined instead.
const LEAST_OUTLINED: f32 = 5.0;

pub fn paint(ui: &Ui, stage: &Stage, state: &State, hovered: Option<Hovered>) {
    let palette = ui.palette();
    let area = stage.track_rect(Rangef::new(stage.drift.top(), stage.panes.cand.body.bottom()));
    let painter = ui.painter_at(area);
    if let Some(Hovered::Slice(side, slice, seat)) = hovered {
        let twin = stage.scene.both(side, slice)[side.other()].and_then(|twin| locate(stage, side.other(), twin));
        for rect in rect_of(stage, side, stage.scene.sheets[side].span(slice), seat).into_iter().chain(twin) {
            outline(&painter, rect, 1.0, palette.text.gamma_multiply(0.75));
        }
    } else if let Some((_, pointer)) = hovered.zip(ui.pointer_hover_pos()) {
        painter.vline(
            painter.round_to_pixel_center(pointer.x),
            area.y_range(),
            (1.0, palette.faint.gamma_multiply(0.7)),
        );
    }
    if let Selection::Instant(side, at) = state.followed
        && stage.track().contains(stage.axes[side].x_of(at))
    {
        let (x, y) = (stage.axes[side].x_of(at), stage.panes[side].rect().y_range());
        painter.vline(x, y, (1.5, palette.text));
        painter.add(Shape::convex_polygon(
            vec![pos2(x - 5.0, y.min), pos2(x + 5.0, y.min), pos2(x, y.min + 7.0)],
            palette.text,
            (0.0, palette.text),
        ));
        let marker = ui.interact(Rect::from_x_y_ranges(x..=x, y), ui.scope_id().with("instant"), Sense::hover());
        marker.widget_info(|| {
            WidgetInfo::labeled(Role::Label, true, ui.say(&tooltip::describe_instant(stage, side, at)))
        });
    }
    if let Some(focus) = state.focus {
        paint_focus(ui, &painter, stage, focus);
    }
}

fn paint_focus(ui: &Ui, painter: &Painter, stage: &Stage, focus: Focus) {
    let palette = ui.palette();
    let rects = Pair::from_fn(|side| focus.ends[side].and_then(|end| rect_of(stage, side, end.span, end.seat)));
    if let Some(rects) = rects.both() {
        let [fill, rim] = [0.16, 0.8].map(|opacity| palette.accent.gamma_multiply(opacity));
        paint_ribbon(painter, rects, Direction::Down, fill, rim);
    }
    for side in Side::BOTH {
        let Some((end, rect)) = focus.ends[side].zip(rects[side]) else { continue };
        let partners = end.partners(stage.scene, side, MOST_OUTLINES);
        let every = partners.len().div_ceil(MOST_ARROWS);
        for (place, partner) in partners.into_iter().filter_map(|partner| locate(stage, side, partner)).enumerate() {
            if partner.width() < LEAST_OUTLINED {
                painter.rect_filled(partner.with_min_y(partner.bottom() - partner.height().min(3.0)), 0, palette.text);
            } else {
                outline(painter, partner, 1.0, palette.text.gamma_multiply(0.8));
            }
            if place % every == 0 {
                let (call, task) = if end.slice.kind == Kind::Task { (partner, rect) } else { (rect, partner) };
                paint_arrow(painter, call, task, palette.text.gamma_multiply(0.7));
            }
        }
        outline(painter, rect, 2.0, palette.text);
        let response =
            ui.interact(rect.intersect(painter.clip_rect()), ui.scope_id().with(("focus", side)), Sense::hover());
        response
            .widget_info(|| WidgetInfo::selected(Role::Cell, true, true, ui.say(&tooltip::describe(stage, side, end))));
    }
}

fn locate(stage: &Stage, side: Side, slice: Slice) -> Option<Rect> {
    let sheet = &stage.scene.sheets[side];
    rect_of(stage, side, sheet.span(slice), sheet.seat(slice)?)
}

/// At least two points wide, and with no height where its row is out of view.
fn rect_of(stage: &Stage, side: Side, span: Span, seat: Seat) -> Option<Rect> {
    let x = stage.axes[side].x_range(span);
    Some(Rect::from_x_y_ranges(x.expand((2.0 - x.span()).max(0.0) / 2.0), stage.panes[side].seat_range(seat)?))
}

fn outline(painter: &Painter, rect: Rect, width: f32, colour: Color32) {
    if rect.height() > 0.0 {
        painter.rect_stroke(rect, 1, (width, colour), StrokeKind::Middle);
    }
}

/// From a call to the start of a task that it launched. It comes in steeply, to leave the task's neighbours readable.
fn paint_arrow(painter: &Painter, call: Rect, task: Rect, colour: Color32) {
    let reach = painter.clip_rect().x_range().expand(20.0);
    let (from, to, way) =
        if task.top() < call.top() { (call.top(), task.bottom(), -1.0) } else { (call.bottom(), task.top(), 1.0) };
    let tip = pos2(reach.clamp(task.left() + (task.width() / 2.0).min(4.0)), to);
    let tail = pos2(reach.clamp(call.x_range().clamp(tip.x - 20.0)), from);
    let (bend, neck) = (vec2(0.0, way * ((to - from).abs() * 0.6).max(18.0)), tip - vec2(0.0, way * 6.0));
    // From a call out of view it keeps to that call's row at first, to show which lane it is from.
    let lead = if painter.clip_rect().x_range().contains(tail.x) { tail + bend / 2.0 } else { pos2(tip.x, from) };
    let points = [tail, lead, neck - bend, neck];
    painter.add(CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, (1.1, colour)));
    let wing = vec2(way * 3.2, 0.0);
    painter.add(Shape::convex_polygon(vec![tip, neck - wing, neck + wing], colour, (0.0, colour)));
}
