//! The two runs on one time axis.
//!
//! A [`Scene`] is prepared on a worker for each comparison. In each frame the user's [`State`] and the space at hand
//! make a [`Stage`], which input is read against and which is then painted.

mod activity;
mod blocks;
pub(super) mod camera;
mod colours;
pub(super) mod curve;
mod drift;
mod focus;
mod gutter;
pub(super) mod help;
mod keys;
mod labels;
mod lanes;
mod layout;
mod link;
pub(super) mod navigation;
mod overview;
mod pointer;
pub(super) mod pyramid;
mod range;
pub(super) mod ribbon;
mod rows;
pub(super) mod ruler;
mod scene;
mod search;
mod state;
mod toolbar;
pub(super) mod tooltip;
mod tracks;

use std::sync::Arc;

use camera::Axis;
use eframe::egui::{Rangef, Rect, Role, Sense, StrokeKind, Ui, WidgetInfo};
use layout::Pane;
use scene::Scene;
use state::{State, Widths};

use super::kit::{self, Kit, Task, theme};
use super::page::{Page, View};
use crate::compare::table::Table;
use crate::model::{Message, Pair, Side, Value};

#[derive(Default)]
pub struct TimelinePage {
    /// Of the comparison that the latest scene was started for.
    revision: Option<u64>,
    building: Task<Scene>,
    scene: Option<Arc<Scene>>,
    state: State,
}

/// One frame's geometry.
struct Stage<'a> {
    scene: &'a Scene,
    /// Counts from the baseline's origin.
    axis: Axis,
    /// For each capture's own clock.
    axes: Pair<Axis>,
    panes: Pair<Pane>,
    ruler: Rect,
    drift: Rect,
}

impl Page for TimelinePage {
    fn ui(&mut self, ui: &mut Ui, view: &mut View) {
        self.prepare(ui, view);
        kit::card_frame(ui).inner_margin(0).show(ui, |ui| {
            ui.take_available_space();
            match (&self.scene, self.building.progress()) {
                (Some(scene), None) if scene.sheets.all(|sheet| sheet.lanes.is_empty()) => {
                    kit::empty_state_ui(ui, &ui.words("timeline-empty"), &ui.words("timeline-empty-advice"));
                }
                (Some(scene), None) => page_ui(ui, scene, &mut self.state, view),
                // The last picture stays until the next is ready, but its rows are not the selection's.
                (Some(scene), Some(_)) => {
                    let mut stale = View { selection: self.state.followed, actions: &mut Vec::new(), ..*view };
                    page_ui(ui, scene, &mut self.state, &mut stale);
                }
                (None, Some(progress)) => {
                    kit::empty_state_ui(ui, &ui.words("timeline-preparing"), "");
                    ui.vertical_centered(|ui| kit::progress_ui(ui, progress, 200.0));
                }
                (None, None) => {}
            }
        });
    }

    fn table(&self, view: &View) -> Option<Arc<Table>> {
        self.state.range.table().or_else(|| Some(view.comparison.tree.rows.table.clone()))
    }
}

impl Drop for TimelinePage {
    fn drop(&mut self) {
        self.replace_scene(None);
    }
}

impl TimelinePage {
    /// Freeing a large scene, and the comparison that it may be the last to hold, takes longer than a frame.
    fn replace_scene(&mut self, scene: Option<Arc<Scene>>) {
        if let Some(old) = std::mem::replace(&mut self.scene, scene) {
            std::thread::spawn(move || drop(old));
        }
    }
    fn prepare(&mut self, ui: &Ui, view: &View) {
        if self.revision.replace(view.revision) != Some(view.revision) {
            let comparison = view.comparison.clone();
            let same_run = |side: Side, scene: &Scene| {
                Arc::ptr_eq(&scene.comparison().scopes[side].run, &comparison.scopes[side].run)
            };
            let is_related = |scene: &Arc<Scene>| Side::BOTH.into_iter().all(|side| same_run(side, scene));
            if !self.scene.as_ref().is_some_and(is_related) {
                self.replace_scene(None);
            }
            self.building.start(ui.ctx(), move |_| Ok(Scene::new(comparison)));
        }
        match self.building.poll() {
            Some(Ok(scene)) => {
                self.state.start_over(&scene);
                self.replace_scene(Some(Arc::new(scene)));
            }
            Some(Err(failure)) => {
                self.replace_scene(None);
                kit::notify(ui.ctx(), failure);
            }
            None => {}
        }
    }
}

fn page_ui(ui: &mut Ui, scene: &Arc<Scene>, state: &mut State, view: &mut View) {
    let (window, x) = (ui.content_rect().width(), ui.available_rect_before_wrap().x_range());
    let left = x.min + (window * 0.14).clamp(164.0, 240.0).round();
    let track = Rangef::new(left, (x.max - gutter::SCROLL_BAR_WIDTH).max(left + 1.0));
    state.resize(scene, Widths { pass: ui.cumulative_pass_nr(), window, track: track.span() });
    state.follow(scene, view.selection);
    state.search.refresh(ui.ctx(), scene, view);
    state.step_through_hits(scene, view, view.search_step);
    toolbar::toolbar_ui(ui, scene, state, view);
    state.range.drawer_ui(ui, view);

    let rect = ui.available_rect_before_wrap();
    let rect = rect.with_max_y(rect.bottom() - f32::from(theme::CARD_RADIUS) / 2.0);
    let (overview, rect) = rect.split_top_bottom_at_y(rect.top() + overview::HEIGHT);
    let mut stage = Stage::new(scene, state, rect, track);
    let response = ui.interact(rect, ui.scope_id().with("tracks"), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, ui.say(&stage.description())));
    let hovered = pointer::handle(ui, &response, &stage, state, view);
    if view.has_keyboard && !state.shows_help {
        keys::handle(ui, &response, &stage, state, view);
    }
    state.range.refresh(ui.ctx(), scene);
    state.camera.glide(ui);
    stage = Stage::new(scene, state, rect, track);

    ruler::paint(ui, &stage.axis, stage.ruler, Rangef::new(stage.drift.top(), rect.bottom()));
    for side in Side::BOTH {
        tracks::paint(ui, &stage, state, side);
        gutter::gutter_ui(ui, &stage, state, side);
    }
    drift::drift_ui(ui, &stage, state, view);
    overview::overview_ui(ui, &stage, overview, state, view);
    state.range.paint(ui, &stage);
    link::paint(ui, &stage, state, hovered);
    if response.has_focus() {
        ui.painter().rect_stroke(rect, 0, (1.0, ui.palette().accent), StrokeKind::Inside);
    }
    // A tooltip would hide the ribbon and the arrows that a click has just drawn.
    let has_moved = ui.input(|input| input.pointer.time_since_last_movement() < input.pointer.time_since_last_click());
    if let Some(hovered) = hovered.filter(|_| has_moved) {
        tooltip::show(&response, &stage, hovered);
    }
    help::help_ui(ui, &help::GROUPS, &mut state.shows_help);
}

impl<'a> Stage<'a> {
    /// Also unfolds and scrolls to what the state wants revealed.
    fn new(scene: &'a Scene, state: &mut State, rect: Rect, track: Rangef) -> Self {
        let (ruler, rest) = rect.split_top_bottom_at_y(rect.top() + ruler::HEIGHT);
        let (drift, lanes) = rest.split_top_bottom_at_y(rest.top() + drift::height(scene, state, rest.height()));
        let axes = Pair::from_fn(|side| state.camera.axis(track, state.origin(scene, side)));
        Self { scene, axis: state.camera.axis(track, 0), axes, panes: state.panes(scene, lanes), ruler, drift }
    }

    fn track(&self) -> Rangef {
        self.axis.track
    }

    /// The part of a band across the page that shows time.
    fn track_rect(&self, y: Rangef) -> Rect {
        Rect::from_x_y_ranges(self.track(), y)
    }

    fn description(&self) -> Message {
        let window = self.axis.sight(1.0).window;
        let message = Message::new("timeline-view").with("start", Value::time(window.start as f64));
        message.with("length", Value::time(window.duration() as f64))
    }
}
