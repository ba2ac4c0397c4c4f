//! What the pointer and the keys do on the plot.

use eframe::egui::{CursorIcon, Key, Pos2, Response, Ui};

use super::plot::Stage;
use super::state::{Marks, State};
use crate::model::{Pair, Side};
use crate::ui::page::View;
use crate::ui::timeline::help::Group;
use crate::ui::timeline::navigation;

/// A spike can be hit from this far, in points.
const REACH: f32 = 2.0;
/// How far a key moves the markers, in points.
const NUDGE: f32 = 8.0;

pub const HELP: [Group; 2] = [
    (
        "help-moving",
        &[
            (&["W", "S", "gesture-ctrl-wheel"], "help-zoom"),
            (&["A", "D", "←", "→", "gesture-drag"], "help-pan"),
            (&["F", "0"], "memory-all-steps"),
        ],
    ),
    (
        "help-comparing",
        &[
            (&["gesture-click", ",", "."], "help-markers"),
            (&["P", "Esc"], "memory-back-to-peaks"),
            (&["gesture-double-click"], "help-instant"),
        ],
    ),
];

/// Each side's highest total around `x`.
pub fn marks_at(stage: &Stage, x: f32) -> Marks {
    stage.chart.course.tracks.each(|track| track.highest(stage.axis.near(stage.axis.track.clamp(x), REACH)))
}

pub fn follow_pointer(ui: &Ui, response: &Response, stage: &Stage, state: &mut State, view: &mut View) {
    if response.contains_pointer() {
        navigation::follow_wheel(ui, &mut state.camera, stage.axis.track);
    }
    if response.dragged() {
        ui.set_cursor_icon(CursorIcon::Grabbing);
        navigation::follow_hand(&mut state.camera, stage.axis.track, response.drag_delta().x);
    }
    let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) else { return };
    let marks = marks_at(stage, pointer.x);
    state.marks = Pair::from_fn(|side| marks[side].or(state.marks[side]));
    if let Some((side, index)) = nearest(stage, marks, pointer).filter(|_| response.double_clicked()) {
        stage.chart.open_timeline(view, side, index);
    }
    ui.request_repaint();
}

fn nearest(stage: &Stage, marks: Marks, pointer: Pos2) -> Option<(Side, usize)> {
    let marked = marks.iter().filter_map(|(side, index)| Some((side, (*index)?)));
    marked.min_by_key(|&(side, index)| (stage.point(side, index).y - pointer.y).abs() as i32)
}

/// A marker moves alone when it is dragged, and leads to the timeline when it is clicked.
pub fn follow_marker(ui: &Ui, response: &Response, stage: &Stage, state: &mut State, view: &mut View, side: Side) {
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
        state.marks[side] = marks_at(stage, pointer.x)[side].or(state.marks[side]);
        ui.request_repaint();
    }
    if let Some(index) = state.marks[side].filter(|_| response.clicked()) {
        stage.chart.open_timeline(view, side, index);
    }
}

pub fn follow_keys(ui: &Ui, canvas: &Response, stage: &Stage, state: &mut State, view: &mut View) {
    navigation::follow_keys(ui, &mut state.camera, stage.axis.track, navigation::claim_arrows(ui, canvas));
    for (key, _) in navigation::struck_keys(ui) {
        match key {
            Key::F | Key::Num0 => state.show_all(),
            Key::Questionmark => state.shows_help = true,
            Key::P => state.mark_peaks(),
            Key::Escape if state.is_at_peaks() => state.select(view, None),
            Key::Escape => state.mark_peaks(),
            Key::Comma | Key::Period => {
                state.marks = Pair::from_fn(|side| nudged(stage, side, state.marks[side]?, key == Key::Period))
            }
            _ => continue,
        }
        ui.request_repaint();
    }
}

/// A little way along the curve, and at least one instant.
fn nudged(stage: &Stage, side: Side, index: usize, forwards: bool) -> Option<usize> {
    let positions = &stage.chart.course.tracks[side].positions;
    let way = (f64::from(NUDGE) / stage.axis.points_per_nano) as i64;
    let first_from = |position: i64| positions.partition_point(|&other| other < position);
    if forwards {
        Some(first_from(positions[index] + way).max(index + 1).min(positions.len().checked_sub(1)?))
    } else {
        Some(first_from(positions[index] - way).min(index.saturating_sub(1)))
    }
}
