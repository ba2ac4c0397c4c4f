//! The page's keys. [`super::help`] lists them.

use eframe::egui::{Key, Response, Ui};

use super::colours::Colouring;
use super::rows::Kind;
use super::state::State;
use super::{Stage, navigation};
use crate::compare::timeline::Place;
use crate::model::Side;
use crate::ui::page::{Action, PageId, Selection, View};

/// In rows.
const SCROLL_STEP: f32 = 3.0;

pub fn handle(ui: &Ui, canvas: &Response, stage: &Stage, state: &mut State, view: &mut View) {
    let is_free = navigation::claim_arrows(ui, canvas);
    navigation::follow_keys(ui, &mut state.camera, stage.track(), is_free);
    for (key, shift) in navigation::struck_keys(ui) {
        if is_free || !matches!(key, Key::Enter | Key::ArrowUp | Key::ArrowDown) {
            strike(key, shift, stage, state, view);
        }
    }
}

fn strike(key: Key, shift: bool, stage: &Stage, state: &mut State, view: &mut View) {
    let (scene, direction) = (stage.scene, if shift { -1 } else { 1 });
    let focused = state.focus.and_then(|focus| Some((focus.side, focus.slices[focus.side]?)));
    match (key, focused) {
        (Key::F, _) if shift => state.show_capture(),
        (Key::F, _) => state.fit(scene),
        (Key::Z, _) if shift => state.fit(scene),
        (Key::Num0 | Key::Home, _) => state.show_step(scene),
        (Key::Backspace, _) => state.camera.go_back(),
        (Key::L, _) => state.toggle_alignment(scene),
        (Key::J, _) => state.step_through_jumps(scene, view, direction),
        (Key::N, _) => state.step_through_hits(scene, view, direction),
        (Key::C, _) => {
            state.colouring = if state.colouring == Colouring::Name { Colouring::Difference } else { Colouring::Name }
        }
        (Key::Questionmark, _) => state.shows_help = true,
        (Key::ArrowUp | Key::ArrowDown, _) => {
            let rows = if key == Key::ArrowUp { -SCROLL_STEP } else { SCROLL_STEP };
            Side::BOTH.into_iter().for_each(|side| state.scroll[side] += rows * stage.panes[side].row_height);
        }
        (Key::Escape, _) if state.drag.is_some() || state.range.is_set() => {
            state.drag = None;
            state.range.clear();
        }
        (Key::Escape, _) => state.deselect(view),
        (Key::Comma | Key::Period, Some((side, slice))) => {
            if let Some(next) = scene.sheets[side].neighbour(slice, if key == Key::Comma { -1 } else { 1 }) {
                state.pick(scene, view, side, next);
            }
        }
        (Key::K, Some((side, slice))) => {
            if let Some(&partner) = scene.sheets[side].partners(slice, 1).first() {
                state.go_to(scene, view, side, partner);
            }
        }
        (Key::M, Some((side, slice))) => {
            let place = if matches!(slice.kind, Kind::Operator | Kind::Call) { Place::Host } else { Place::Device };
            state.range.set(side, place, scene.sheets[side].span(slice));
        }
        (Key::Enter, _) => open_selection(view),
        _ => {}
    }
}

/// The page that lists the selection, with the key of the words that offer it.
pub fn page_of(selection: Selection) -> Option<(PageId, &'static str)> {
    match selection {
        Selection::Call(_) => Some((PageId::Operators, "timeline-open-tree")),
        Selection::Task(..) => Some((PageId::Kernels, "timeline-open-kernels")),
        _ => None,
    }
}

fn open_selection(view: &mut View) {
    if let Some((page, _)) = page_of(view.selection) {
        view.act(Action::Open(page));
    }
}
