//! The strip of all steps, from which each side's shown step is picked.

use eframe::egui::{CursorIcon, Painter, Rangef, Rect, Role, Sense, StrokeKind, Ui, WidgetInfo, pos2, vec2};

use super::Stage;
use super::blocks::Blocks;
use super::gutter::{INDENT, paint_line};
use super::state::State;
use crate::analysis::{Scope, Step, StepId, StepRef};
use crate::model::{Message, Nanos, Side, UNMARKED_STEP, Unit, Value};
use crate::ui::kit::{Kit, side_key};
use crate::ui::page::{Action, View};

pub const HEIGHT: f32 = 2.0 * ROW_HEIGHT + 6.0;
const ROW_HEIGHT: f32 = 18.0;
/// A narrower step is only a mark, and a screen reader passes over it.
const LEAST_WIDTH: f32 = 6.0;

/// The steps of all of a rank's captures, end to end.
pub struct Steps {
    /// Each with the length of those before it.
    steps: Vec<(StepRef, Nanos)>,
    length: Nanos,
}

impl Steps {
    pub fn new(scope: &Scope) -> Self {
        let mut all = Self { steps: Vec::new(), length: 0 };
        for (capture, profile) in scope.profiles.iter().enumerate() {
            for (index, step) in profile.steps.iter().enumerate() {
                all.steps.push((StepRef { capture, step: StepId::new(index) }, all.length));
                all.length += length(step);
            }
        }
        all
    }
}

fn length(step: &Step) -> Nanos {
    step.duration.unwrap_or(step.span.duration()).max(1)
}

fn step_of(scope: &Scope, id: StepRef) -> &Step {
    &scope.profiles[id.capture].steps[id.step]
}

fn title(step: &Step) -> Message {
    let message = Message::new(if step.number == UNMARKED_STEP { "step-whole-capture" } else { "step-and-time" });
    let time = step.duration.map_or(Value::Unknown, |nanos| Value::time(nanos as f64));
    message.with("step", Value::Id(step.number)).with("time", time)
}

pub fn overview_ui(ui: &Ui, stage: &Stage, rect: Rect, state: &mut State, view: &mut View) {
    let (palette, painter) = (ui.palette(), ui.painter());
    painter.hline(rect.x_range(), painter.round_to_pixel_center(rect.bottom() - 0.5), (1.0, palette.rule));
    let longest = stage.scene.sheets.base.steps.length.max(stage.scene.sheets.cand.steps.length);
    for (row, side) in Side::BOTH.into_iter().enumerate() {
        let top = rect.top() + 1.0 + row as f32 * ROW_HEIGHT;
        let band = stage.track_rect(Rangef::new(top, top + ROW_HEIGHT - 2.0));
        let scope = &stage.scene.comparison().scopes[side];
        let cell = Rect::from_x_y_ranges(rect.left() + INDENT..=band.left() - 4.0, band.y_range());
        painter.circle_filled(pos2(rect.left() + 14.0, cell.center().y), 3.0, palette.side[side]);
        paint_line(painter, cell, &ui.say(&title(scope.shown_step().step)), palette.text);
        let strip = Strip { stage, side, scope, band, points_per_nano: f64::from(band.width()) / longest as f64 };
        match strip.ui(ui) {
            Some(id) if id == scope.shown => state.show_step(stage.scene),
            Some(id) => view.act(Action::ShowStep(side, id)),
            None => {}
        }
    }
}

/// One side's row.
struct Strip<'a> {
    stage: &'a Stage<'a>,
    side: Side,
    scope: &'a Scope,
    band: Rect,
    points_per_nano: f64,
}

impl Strip<'_> {
    fn x_of(&self, offset: Nanos) -> f32 {
        self.band.left() + (offset as f64 * self.points_per_nano) as f32
    }

    fn rect_of(&self, (id, offset): (StepRef, Nanos)) -> Rect {
        let x = Rangef::new(self.x_of(offset), self.x_of(offset + length(step_of(self.scope, id))));
        Rect::from_x_y_ranges(x.min..=(x.max - 2.0).max(x.min + 1.0), self.band.y_range())
    }

    fn description(&self, id: StepRef) -> Message {
        let key = if self.scope.place_of(id).is_some() { "overview-step" } else { "overview-step-left-out" };
        Message::new(key).with("side", Message::new(side_key(self.side))).with("step", title(step_of(self.scope, id)))
    }

    /// Returns the step that was clicked.
    fn ui(&self, ui: &Ui) -> Option<StepRef> {
        let (palette, painter, steps) =
            (ui.palette(), ui.painter_at(self.band), &self.stage.scene.sheets[self.side].steps.steps);
        let colour = palette.side[self.side];
        let place_at = |x: f32| steps.partition_point(|&(_, offset)| self.x_of(offset) <= x).saturating_sub(1);
        let whole = ui.interact(self.band, ui.scope_id().with(("steps", self.side)), Sense::CLICK);
        whole.widget_info(|| WidgetInfo::labeled(Role::Group, true, ui.words("steps-overview")));
        let pointed = whole.hover_pos().map(|pointer| steps[place_at(pointer.x)].0);
        let (mut marks, mut clicked, mut place) = (Blocks::new(&painter), pointed.filter(|_| whole.clicked()), 0);
        while let Some(&(id, offset)) = steps.get(place) {
            let rect = self.rect_of((id, offset));
            let in_scope = self.scope.place_of(id).is_some();
            let fill =
                |strength: f32| palette.surface.lerp_to_gamma(colour, if in_scope { strength } else { strength / 3.0 });
            if rect.width() < LEAST_WIDTH {
                marks.add(rect.x_range(), rect.y_range(), fill(0.3));
            } else {
                let response = ui.interact(rect, whole.id.with(id), Sense::click());
                let words = || ui.say(&self.description(id));
                response.widget_info(|| WidgetInfo::selected(Role::RadioButton, true, id == self.scope.shown, words()));
                painter.rect_filled(
                    rect,
                    3,
                    fill(if response.hovered() || response.has_focus() { 0.32 } else { 0.14 }),
                );
                let response = response
                    .on_hover_cursor(CursorIcon::PointingHand)
                    .on_hover_ui_at_pointer(|ui| _ = ui.label(words()));
                clicked = clicked.or(response.clicked().then_some(id));
                self.paint_shown(ui, &painter, id, rect);
                self.paint_title(ui, &painter, id, rect);
            }
            place = place_at(rect.left() + 2.0).max(place + 1);
        }
        marks.paint(&painter);
        let shown =
            steps.binary_search_by_key(&self.scope.shown, |&(id, _)| id).map(|place| self.rect_of(steps[place]));
        if let Some(rect) = shown.ok().filter(|rect| rect.width() < LEAST_WIDTH) {
            painter.rect_filled(rect.expand2(vec2(1.0, 0.0)), 0, colour);
        }
        if let Some(id) = pointed {
            whole.on_hover_ui_at_pointer(|ui| _ = ui.label(ui.say(&self.description(id))));
        }
        clicked
    }

    /// Outlines the shown step, and fills the part of it that is in view.
    fn paint_shown(&self, ui: &Ui, painter: &Painter, id: StepRef, rect: Rect) {
        if id != self.scope.shown {
            return;
        }
        let (step, colour) = (self.stage.scene.sheets[self.side].step, ui.palette().side[self.side]);
        if let Some(seen) = self.stage.axes[self.side].sight(1.0).window.clip(step) {
            let [left, right] = [seen.start, seen.end]
                .map(|at| rect.left() + rect.width() * ((at - step.start) as f64 / step.duration() as f64) as f32);
            let seen = Rect::from_x_y_ranges(left..=right.max(left + 2.0), rect.y_range());
            painter.rect_filled(seen, 3, colour.gamma_multiply(0.35));
        }
        painter.rect_stroke(rect, 3, (1.0, colour), StrokeKind::Inside);
    }

    fn paint_title(&self, ui: &Ui, painter: &Painter, id: StepRef, rect: Rect) {
        let (step, palette) = (step_of(self.scope, id), ui.palette());
        let words = match rect.width() {
            _ if step.number == UNMARKED_STEP => ui.say(&title(step)),
            140.0.. => ui.say(&title(step)),
            96.0.. => format!(
                "{} · {}",
                step.number,
                ui.spell(&Value::measured(step.duration.map(|nanos| nanos as f64), Unit::Time))
            ),
            34.0.. => step.number.to_string(),
            _ => return,
        };
        let ink = if id == self.scope.shown { palette.text } else { palette.weak };
        paint_line(painter, rect.shrink2(vec2(6.0, 0.0)), &words, ink);
    }
}
