//! The band above the lanes that plots how far the candidate is behind.

use eframe::egui::{
    Align2, Color32, CursorIcon, Painter, Pos2, Rangef, Rect, Role, Sense, Shape, Ui, Vec2, WidgetInfo, pos2, vec2,
};

use super::Stage;
use super::curve::{Curve, Pen, Scale};
use super::gutter::{INDENT, paint_chevron, paint_line};
use super::labels::bare_name;
use super::scene::Scene;
use super::state::State;
use crate::analysis::names::{clipped, short_name};
use crate::compare::timeline::{Jump, Place};
use crate::model::{Message, Unit, Value};
use crate::ui::kit::{Kit, Palette, text};
use crate::ui::page::View;

const FOLDED_HEIGHT: f32 = 22.0;
/// A step in a curve can be hit from this far, in points.
const REACH: f32 = 7.0;
const MOST_LABELS: usize = 5;
/// A step that is smaller than this share of the largest in view has no label.
const LEAST_LABELLED: f64 = 0.05;
const LONGEST_NAME: usize = 22;
/// In points.
const TALL_STEP: f32 = 16.0;

pub fn height(scene: &Scene, state: &State, available: f32) -> f32 {
    match curves(scene).next() {
        None => 0.0,
        Some(_) if state.hides_drift => FOLDED_HEIGHT,
        Some(_) => (available * 0.14).clamp(70.0, 150.0).round(),
    }
}

/// Those that have points, the host's first.
pub fn curves(scene: &Scene) -> impl Iterator<Item = (Place, &Curve)> + Clone {
    scene.drifts.iter().map(|(place, curve)| (*place, curve)).filter(|(_, curve)| !curve.samples.is_empty())
}

pub fn place_key(place: Place) -> &'static str {
    match place {
        Place::Host => "drift-host",
        Place::Device => "drift-device",
    }
}

pub fn describe(scene: &Scene, jump: Jump) -> Message {
    let (side, cause) = jump.cause;
    Message::new(if jump.is_wait { "drift-wait" } else { "drift-jump" })
        .with("size", Value::Change(jump.size as f64, Unit::Time))
        .with("place", Message::new(place_key(jump.place)))
        .with("name", Value::text(short_name(&scene.sheets[side].name(cause.into()))))
}

fn colour(palette: &Palette, place: Place) -> Color32 {
    match place {
        Place::Host => palette.weak,
        Place::Device => palette.accent,
    }
}

fn scale(stage: &Stage) -> Scale {
    let margin = if stage.drift.height() > FOLDED_HEIGHT { 9.0 } else { 3.0 };
    let mut scale = Scale::of(
        curves(stage.scene).map(|(_, curve)| curve.values_in_view(&stage.axis)),
        stage.drift.y_range().shrink(margin),
    );
    // Two runs that keep pace should look so, and not have their jitter fill the band.
    let least = stage.scene.sheets.base.step.duration().min(stage.axis.sight(1.0).window.duration()) as f32 * 0.01;
    scale.values = scale.values.expand((least - scale.values.span()).max(0.0) / 2.0);
    scale
}

/// The largest step near the pointer, of the curve that is nearest to it.
pub fn jump_at(stage: &Stage, pointer: Pos2) -> Option<Jump> {
    let (link, scale, instant) = (&stage.scene.link, scale(stage), stage.axis.time_at(pointer.x));
    let near = stage.axis.near(pointer.x, REACH);
    let candidates = curves(stage.scene).filter_map(|(place, curve)| {
        let jump = link.drift(place).jump_near(&link.twins, near)?;
        let lags = if near.contains(jump.at) {
            [jump.lag, jump.lag - jump.size as f64]
        } else {
            [curve.value_at(instant)?; 2]
        };
        let [a, b] = lags.map(|lag| scale.y_of(lag as f32));
        Some((jump, (Rangef::new(a, b).as_positive().clamp(pointer.y) - pointer.y).abs()))
    });
    candidates.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(jump, _)| jump)
}

pub fn drift_ui(ui: &Ui, stage: &Stage, state: &mut State, view: &mut View) {
    if stage.drift.height() == 0.0 {
        return;
    }
    let (palette, rect, scale) = (ui.palette(), stage.track_rect(stage.drift.y_range()), scale(stage));
    let painter = ui.painter_at(rect);
    ui.painter().hline(stage.drift.x_range(), painter.round_to_pixel_center(rect.top()), (1.0, palette.rule));
    painter.hline(rect.x_range(), painter.round_to_pixel_center(scale.y_of(0.0)), (1.0, palette.border));
    let leading = curves(stage.scene).last().map(|(place, _)| place);
    for (place, curve) in curves(stage.scene) {
        let fill = Some([palette.slower, palette.faster].map(|colour| colour.gamma_multiply(0.16)));
        let leads = Some(place) == leading;
        let pen =
            Pen { fill: fill.filter(|_| leads), ..Pen::line(colour(palette, place), if leads { 1.5 } else { 1.0 }) };
        curve.paint(&painter, &stage.axis, scale, pen);
    }
    legend_ui(ui, stage, state, scale);
    if !state.hides_drift {
        jumps_ui(ui, stage, state, view, scale);
    }
}

fn legend_ui(ui: &Ui, stage: &Stage, state: &mut State, scale: Scale) {
    let (palette, cell) = (ui.palette(), stage.drift.with_max_x(stage.track().min));
    let (painter, name) = (ui.painter_at(cell), ui.words("drift"));
    let response =
        ui.interact(cell, ui.scope_id().with("drift"), Sense::click()).on_hover_text(ui.words("drift-explained"));
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, !state.hides_drift, &name));
    let mut line = cell.with_max_y(cell.top() + FOLDED_HEIGHT);
    paint_chevron(ui, &painter, line, &response, !state.hides_drift);
    line.min.x += INDENT;
    paint_line(&painter, line, &name, palette.text);
    painter.vline(painter.round_to_pixel_center(cell.right() - 0.5), cell.y_range(), (1.0, palette.border));
    if !state.hides_drift {
        for (place, _) in curves(stage.scene) {
            line = line.translate(vec2(0.0, 17.0));
            painter.hline(line.left()..=line.left() + 10.0, line.center().y, (2.0, colour(palette, place)));
            paint_line(&painter, line.with_min_x(line.left() + 15.0), &ui.words(place_key(place)), palette.weak);
        }
        let far_from_zero = |lag: &f32| (scale.y_of(*lag) - scale.y_of(0.0)).abs() > 12.0;
        for lag in [scale.values.min, scale.values.max].into_iter().filter(far_from_zero).chain([0.0]) {
            let (place, font) = (pos2(cell.right() - 6.0, scale.y_of(lag)), text::regular(text::SMALL - 1.0));
            painter.text(
                place,
                Align2::RIGHT_CENTER,
                ui.spell(&Value::Change(lag.into(), Unit::Time)),
                font,
                palette.faint,
            );
        }
    }
    if response.clicked() {
        state.hides_drift ^= true;
        ui.request_repaint();
    }
}

/// Marks the largest steps, and labels those that have room. Each can be reached by a screen reader.
fn jumps_ui(ui: &Ui, stage: &Stage, state: &mut State, view: &mut View, scale: Scale) {
    let (palette, band) = (ui.palette(), stage.track_rect(stage.drift.y_range()));
    let painter = ui.painter_at(band);
    let ends = |jump: Jump| {
        [jump.lag - jump.size as f64, jump.lag].map(|lag| pos2(stage.axis.x_of(jump.at), scale.y_of(lag as f32)))
    };
    let in_view =
        stage.scene.jumps.iter().copied().enumerate().filter(|&(_, jump)| band.x_range().contains(ends(jump)[0].x));
    let mut taken: Vec<Rect> = Vec::new();
    for (_, jump) in in_view.clone() {
        let [from, to] = ends(jump);
        paint_step(&painter, from, to, palette.change(jump.size as f64));
        taken.extend((from.distance(to) > TALL_STEP).then(|| Rect::from_two_pos(from, to)));
    }
    let most_taken = taken.len() + MOST_LABELS;
    let least = in_view.clone().next().map_or(0.0, |(_, largest)| largest.size.abs() as f64 * LEAST_LABELLED);
    for (place, jump) in in_view {
        let (colour, [from, to]) = (palette.change(jump.size as f64), ends(jump));
        let size = ui.spell(&Value::Change(jump.size as f64, Unit::Time));
        let label = (taken.len() < most_taken && jump.size.abs() as f64 >= least).then(|| {
            let name = short_name(&stage.scene.sheets[jump.cause.0].name(jump.cause.1.into())).to_string();
            let name = clipped(bare_name(&name), LONGEST_NAME);
            let name =
                if jump.is_wait { ui.say(&Message::new("drift-before").with("name", Value::text(name))) } else { name };
            let named = format!("{size}  {name}");
            [named, size].into_iter().find_map(|words| {
                let galley = painter.layout_no_wrap(words, text::semibold(text::SMALL - 1.0), colour);
                Some((chip_beside(band, from, jump.size > 0, galley.size(), &taken)?, galley))
            })
        });
        let label = label.flatten();
        let target =
            label.as_ref().map_or(Rect::from_center_size(from.lerp(to, 0.5), Vec2::splat(REACH)), |label| label.0);
        let sense = if label.is_some() { Sense::click() } else { Sense::CLICK };
        let response = ui.interact(target, ui.scope_id().with(("jump", place)), sense);
        let words = || ui.say(&describe(stage.scene, jump));
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, words()));
        if let Some((chip, galley)) = label {
            let is_lit = response.hovered() || response.has_focus();
            painter.rect_filled(chip, 4, palette.surface.lerp_to_gamma(colour, if is_lit { 0.3 } else { 0.1 }));
            painter.galley(chip.center() - galley.size() / 2.0, galley, colour);
            taken.push(chip);
        }
        if response.on_hover_cursor(CursorIcon::PointingHand).on_hover_ui(|ui| _ = ui.label(words())).clicked() {
            state.go_to_jump(stage.scene, view, jump);
        }
    }
}

/// A tall step gets an arrowhead, since with two curves it is not plain which way it goes.
fn paint_step(painter: &Painter, from: Pos2, to: Pos2, colour: Color32) {
    let way = (to.y - from.y).signum();
    if from.distance(to) > TALL_STEP {
        let (neck, wing) = (to - vec2(0.0, 7.0 * way), vec2(4.0 * way, 0.0));
        painter.add(Shape::convex_polygon(vec![to, neck - wing, neck + wing], colour, (0.0, colour)));
    }
    if from.distance(to) > 1.5 {
        painter.line_segment([from, to], (2.0, colour));
    }
}

/// Left of a step's foot, on the side that the curve leaves free, if nothing else is there.
fn chip_beside(band: Rect, foot: Pos2, rises: bool, words: Vec2, taken: &[Rect]) -> Option<Rect> {
    let middle = band.y_range().shrink(8.0).clamp(foot.y + if rises { -11.0 } else { 11.0 });
    let chip = Align2::RIGHT_CENTER.anchor_size(pos2(foot.x - 6.0, middle), words + vec2(8.0, 0.0));
    let is_free = taken.iter().all(|other| !other.expand(3.0).intersects(chip));
    (band.x_range().contains(chip.left()) && is_free).then_some(chip)
}
