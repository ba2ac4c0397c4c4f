//! The page's keys. [`super::help`] lists them.

use eframe::egui::{Key, Response, Ui};

use super::colours::Colouring;
use super::focus::Focus;
use super::rows::Slice;
use super::scene::Seat;
use super::state::State;
use super::{Stage, navigation};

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
            ui.request_repaint();
        }
    }
}

fn strike(key: Key, shift: bool, stage: &Stage, state: &mut State, view: &mut View) {
    let (scene, direction) = (stage.scene, if shift { -1 } else { 1 });
    match (key, state.focus) {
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
        (Key::ArrowUp | Key::ArrowDown, Some(Focus { side, slice, .. })) if shift => {
            if let Some(next) = scene.sheets[side].above_or_below(slice, key == Key::ArrowDown) {
                state.pick(scene, view, side, next);
            }
        }
        (Key::ArrowUp | Key::ArrowDown, _) => {
            let rows = if key == Key::ArrowUp { -SCROLL_STEP } else { SCROLL_STEP };
            Side::BOTH.into_iter().for_each(|side| state.scroll[side] += rows * stage.panes[side].row_height);
        }
        (Key::Escape, _) if state.drag.is_some() || state.range.is_set() => {
            state.drag = None;
            state.range.clear();
        }
        (Key::Escape, _) => state.deselect(view),
        (Key::Comma | Key::Period, None) => {
            first_in_view(stage).into_iter().for_each(|(side, slice)| state.pick(scene, view, side, slice));
        }
        (Key::T, Some(Focus { side, ends, .. })) => {
            ends[side.other()].into_iter().for_each(|twin| state.pick(scene, view, side.other(), twin.slice));
        }
        (Key::Comma | Key::Period, Some(Focus { side, slice, .. })) => {
            if let Some(next) = scene.sheets[side].neighbour(slice, if key == Key::Comma { -1 } else { 1 }) {
                state.pick(scene, view, side, next);
            }
        }
        (Key::K, Some(Focus { side, ends, .. })) => {
            if let Some(partner) = ends[side].and_then(|end| end.partners(scene, side, 1).pop()) {
                state.go_to(scene, view, side, partner);
            }
        }
        (Key::M, Some(Focus { side, slice, ends })) => {
            ends[side].into_iter().for_each(|end| state.range.set(side, slice.kind.place(), end.span));
        }
        (Key::Enter, _) => open_selection(view),
        _ => {}
    }
}

/// Where selecting by keyboard begins: in the topmost lane that has something of the shown step in view.
fn first_in_view(stage: &Stage) -> Option<(Side, Slice)> {
    stage.scene.sheets.iter().find_map(|(side, sheet)| {
        let seen = stage.axes[side].sight(1.0).window;
        let seen = seen.clip(sheet.step).unwrap_or(seen);
        Some((side, (0..sheet.lanes.len()).find_map(|lane| sheet.slice_in(Seat { lane, row: 0 }, seen))?))
    })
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
