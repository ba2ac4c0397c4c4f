//! What is under the pointer, and what clicking and dragging do.

use eframe::egui::{CursorIcon, PointerButton, Pos2, Response, Ui};

use super::camera::Viewport;
use super::focus::Focus;
use super::lanes::Content;
use super::layout::Entry;
use super::rows::Slice;
use super::scene::Seat;
use super::state::State;
use super::{Stage, drift, keys, navigation};
use crate::compare::timeline::{Jump, Place};
use crate::model::{Nanos, Side, Span};
use crate::ui::kit::Kit;
use crate::ui::page::{Action, View};

/// A sliver can be hit from this far, in points.
const REACH: f32 = 3.0;

#[derive(Clone, Copy, Debug)]
pub enum Hovered {
    Slice(Side, Slice, Seat),
    /// A lane of a curve, by its place.
    Curve(Side, usize, Nanos),
    Activity(Side, Nanos),
    Drift(Nanos, Option<Jump>),
}

#[derive(Clone, Copy, Debug)]
pub enum Drag {
    Pan,
    /// Marks out a range from an instant of one side, to compare or else to zoom to.
    Range {
        side: Side,
        place: Place,
        from: Nanos,
        zooms: bool,
    },
}

pub fn handle(ui: &Ui, response: &Response, stage: &Stage, state: &mut State, view: &mut View) -> Option<Hovered> {
    if response.contains_pointer() {
        navigation::follow_wheel(ui, &mut state.camera, stage.track());
        let scrolled = ui.input(|input| input.smooth_scroll_delta.y);
        Side::BOTH.into_iter().for_each(|side| state.scroll[side] -= scrolled);
    }
    drag(ui, response, stage, state);
    let pointer = response.interact_pointer_pos().or(response.hover_pos());
    let pointer = pointer.filter(|pointer| stage.track().contains(pointer.x) && state.drag.is_none());
    let hovered = pointer.and_then(|pointer| under(stage, pointer));
    if pointer.is_some() && (response.clicked() || response.secondary_clicked()) {
        match hovered {
            _ if response.double_clicked() && state.focus.is_some() => state.fit(stage.scene),
            Some(Hovered::Slice(side, slice, _)) => state.pick(stage.scene, view, side, slice),
            Some(Hovered::Drift(_, Some(jump))) => state.go_to_jump(stage.scene, view, jump),
            _ if response.clicked() => state.deselect(view),
            _ => {}
        }
    }
    if matches!(hovered, Some(Hovered::Drift(_, Some(_)))) {
        ui.set_cursor_icon(CursorIcon::PointingHand);
    }
    response.context_menu(|ui| menu_ui(ui, stage, state, view));
    hovered.filter(|_| !response.context_menu_opened())
}

fn menu_ui(ui: &mut Ui, stage: &Stage, state: &mut State, view: &mut View) {
    let chosen = |ui: &mut Ui, key: &str| ui.button(ui.words(key)).clicked();
    if let Some(Focus { side, slice, .. }) = state.focus {
        if chosen(ui, "timeline-fit-selection") {
            state.fit(stage.scene);
        }
        if state.aligning_shift(stage.scene).is_some_and(|shift| shift != state.shift) && chosen(ui, "timeline-align") {
            state.toggle_alignment(stage.scene);
        }
        if let Some((page, _)) = keys::page_of(view.selection).filter(|(_, key)| chosen(ui, key)) {
            view.act(Action::Open(page));
        }
        if chosen(ui, "copy-name") {
            ui.copy_text(stage.scene.sheets[side].name(slice).to_string());
        }
    }
    if chosen(ui, "timeline-whole-step") {
        state.show_step(stage.scene);
    }
    if chosen(ui, "timeline-whole-capture") {
        state.show_capture();
    }
}

fn drag(ui: &Ui, response: &Response, stage: &Stage, state: &mut State) {
    if response.drag_started() {
        let (origin, modifiers) = ui.input(|input| (input.pointer.press_origin(), input.modifiers));
        let pans = modifiers.shift || modifiers.command || !response.dragged_by(PointerButton::Primary);
        state.drag = origin.filter(|origin| stage.track().contains(origin.x)).map(|origin| {
            let (side, place) = ground(stage, origin.y);
            if pans || stage.ruler.contains(origin) {
                return Drag::Pan;
            }
            Drag::Range { side, place, from: stage.axes[side].time_at(origin.x), zooms: modifiers.alt }
        });
    }
    match (state.drag, response.interact_pointer_pos()) {
        (Some(Drag::Pan), _) => {
            ui.set_cursor_icon(CursorIcon::Grabbing);
            navigation::follow_hand(&mut state.camera, stage.track(), response.drag_delta().x);
            Side::BOTH.into_iter().for_each(|side| state.scroll[side] -= response.drag_delta().y);
        }
        (Some(Drag::Range { side, place, from, zooms }), Some(pointer)) => {
            let to = stage.axes[side].time_at(stage.track().clamp(pointer.x));
            let span = Span::new(from.min(to), from.max(to));
            if !response.drag_stopped() {
                state.range.marking = Some((side, span));
            } else if zooms {
                let origin = state.origin(stage.scene, side);
                state.camera.go_to(Viewport::around(Span::new(span.start - origin, span.end - origin), 1.0));
            } else {
                state.range.set(side, place, span);
            }
        }
        _ => {}
    }
    if !response.dragged() || state.drag.is_none() {
        (state.drag, state.range.marking) = (None, None);
    }
}

/// Whose time a drag at this height marks out.
fn ground(stage: &Stage, y: f32) -> (Side, Place) {
    let side = if y < stage.panes.cand.header.top() { Side::Base } else { Side::Cand };
    let (sheet, pane) = (&stage.scene.sheets[side], &stage.panes[side]);
    let is_host = match pane.visible().find(|(_, seen)| seen.contains(y)).map(|(placed, _)| placed.entry) {
        Some(Entry::Lane { index, .. }) => sheet.lanes[index].key.section.is_on_host_time(),
        _ => !pane.header.y_range().contains(y),
    };
    let has_host = !sheet.profile.capture.operators.is_empty();
    (side, if (is_host && has_host) || sheet.activity.is_none() { Place::Host } else { Place::Device })
}

fn under(stage: &Stage, pointer: Pos2) -> Option<Hovered> {
    if stage.drift.contains(pointer) {
        return Some(Hovered::Drift(stage.axis.time_at(pointer.x), drift::jump_at(stage, pointer)));
    }
    let (side, pane) = stage.panes.iter().find(|(_, pane)| pane.rect().contains(pointer))?;
    let (sheet, axis) = (&stage.scene.sheets[side], &stage.axes[side]);
    let instant = axis.time_at(pointer.x);
    if pane.header.contains(pointer) {
        return sheet.activity.as_ref()?.part_at(&sheet.profile, instant).map(|_| Hovered::Activity(side, instant));
    }
    let (placed, _) = pane.visible().find(|(_, seen)| seen.contains(pointer.y))?;
    let Entry::Lane { index: lane, rows: shown, .. } = placed.entry else { return None };
    match &sheet.lanes[lane].content {
        Content::Slices(kind, rows) => {
            let row = pane.row_at(placed, pointer.y).min(shown - 1);
            let index = rows[row].nearest(&sheet.source(*kind), instant, axis.near(pointer.x, REACH))?;
            Some(Hovered::Slice(side, Slice { kind: *kind, index }, Seat { lane, row }))
        }
        Content::Memory { allocated: curve, .. } | Content::Counter(curve) => {
            curve.value_at(instant).map(|_| Hovered::Curve(side, lane, instant))
        }
    }
}
