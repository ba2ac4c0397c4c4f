//! Each rank's step as a stack of its parts, and the differences between the sides.

use eframe::egui::{Align2, Color32, CursorIcon, Grid, Rect, Shape, Stroke, StrokeKind, Ui, pos2, vec2};

use super::{Scene, axis};
use crate::analysis::Part;
use crate::compare::job::charts::RankPair;
use crate::compare::table::change;
use crate::model::{Side, Unit, Value};
use crate::ui::job::canvas::{Canvas, measured_plot, place_at};
use crate::ui::job::rank_name;
use crate::ui::kit::{self, Kit, Palette, text};
use crate::ui::page::View;

/// With more columns than this, the sides get a chart each.
const MOST_SIDE_BY_SIDE: usize = 32;
const WIDEST_BAR: f32 = 84.0;
/// Of the chart's height, above the tallest bar.
const HEADROOM: f64 = 1.14;
pub const SMALL_CHART_HEIGHT: f32 = 168.0;

/// From the right: the parts that were recorded, then the sides where they share a chart.
pub fn legend_ui(ui: &mut Ui, scene: Scene) {
    for part in Part::ALL.into_iter().rev() {
        if scene.charts.pairs.iter().any(|pair| pair.parts[part as usize].either().is_some()) {
            kit::swatch_ui(ui, ui.palette().parts()[part as usize], &ui.language().heading(part.metric()));
        }
    }
    if scene.charts.columns.len() <= MOST_SIDE_BY_SIDE && !scene.job.is_one_run {
        ui.separator();
        Side::BOTH.into_iter().rev().for_each(|side| _ = kit::side_ui(ui, side));
    }
}

pub fn breakdowns_ui(ui: &mut Ui, view: &mut View, scene: Scene) {
    let height = (ui.ctx().content_rect().height() * 0.3).clamp(200.0, 420.0);
    if scene.charts.columns.len() <= MOST_SIDE_BY_SIDE || scene.job.is_one_run {
        return breakdown_ui(ui, view, scene, scene.job.sides(), height);
    }
    for side in Side::BOTH {
        kit::side_ui(ui, side);
        breakdown_ui(ui, view, scene, &[side], height * 0.55);
    }
}

/// The edges of the `nth` of `count` bars in a column.
fn edges(canvas: &Canvas, column: usize, nth: usize, count: usize) -> [f64; 2] {
    let pitch = canvas.pitch();
    let (gap, between) = ((0.22 * pitch).max(1.0), if count > 1 { (0.04 * pitch).clamp(1.0, 5.0) } else { 0.0 });
    let width = ((pitch - gap - between) / count as f32).min(WIDEST_BAR);
    let left = nth as f32 * (width + between) - (count as f32 * width + between) / 2.0;
    [left, left + width].map(|edge| column as f64 + f64::from(edge / pitch))
}

/// Each known part from the bottom up, or the whole step where its parts are unknown.
fn pieces(pair: &RankPair, side: Side, palette: &Palette) -> Vec<(f64, Color32)> {
    let known: Vec<_> =
        pair.parts.iter().zip(palette.parts()).filter_map(|(part, colour)| Some((part[side]?, colour))).collect();
    if known.is_empty() { pair.step[side].map(|step| (step, palette.faint)).into_iter().collect() } else { known }
}

fn breakdown_ui(ui: &mut Ui, view: &mut View, scene: Scene, sides: &[Side], height: f32) {
    let (charts, palette) = (scene.charts, ui.palette());
    let shown = charts.columns.iter().flat_map(|column| column.unusual.iter().filter_map(|(_, place)| *place));
    let top = HEADROOM * shown.map(|place| charts.pairs[place].step.largest()).fold(1.0, f64::max);
    ui.add_space(if scene.has_stages() { axis::LABEL_HEIGHT } else { 0.0 });
    let plot = measured_plot(ui, sides[0].key(), height, Unit::Time);
    let canvas =
        Canvas::new(ui, plot, [scene.x_range(), -0.04 * top..=top], &ui.words("ranks-bars-description"), |_| {});
    let hovered = canvas.pointer().and_then(|pointer| {
        let column = place_at(pointer.x, charts.columns.len())?;
        let side = sides[if pointer.x < column as f64 { 0 } else { sides.len() - 1 }];
        Some((side, charts.columns[column].unusual[side]?))
    });
    let (mut fills, mut times, mut outlines) = (Vec::new(), Vec::new(), Vec::new());
    for (column, members) in charts.columns.iter().enumerate() {
        for (nth, &side) in sides.iter().enumerate() {
            let Some(place) = members.unusual[side] else { continue };
            let (pair, x, mut end) = (&charts.pairs[place], edges(&canvas, column, nth, sides.len()), 0.0);
            for (time, colour) in pieces(pair, side, palette) {
                fills.push((canvas.rect(x, [end, end + time]), colour));
                times.push(Some(time));
                end += time;
            }
            let bar = canvas.rect(x, [0.0, end]);
            if sides.len() > 1 {
                fills.push((
                    Rect::from_min_size(bar.left_bottom() + vec2(0.0, 4.0), vec2(bar.width(), 3.0)),
                    palette.side[side],
                ));
                times.push(None);
            }
            let scopes = if scene.job.is_one_run { &Side::BOTH[..] } else { &[side] };
            let holds = |side: &&Side| {
                charts.pairs[members.members.clone()].iter().any(|pair| pair.rank == scene.current()[**side])
            };
            let outline = scopes.iter().rfind(holds).map(|&side| palette.side[side]);
            let outline =
                outline.filter(|_| charts.pairs.len() > 1).or((hovered == Some((side, place))).then_some(palette.text));
            outlines.push((bar, outline, scene.is_late(side, pair.rank)));
        }
    }
    canvas.fill(fills.iter().copied());
    for (&(rect, colour), time) in fills.iter().zip(times).filter_map(|(fill, time)| Some((fill, time?))) {
        canvas.label_within(rect, || ui.spell(&Value::time(time)), Palette::ink_on(colour));
    }
    for &(bar, outline, _) in &outlines {
        outline
            .into_iter()
            .for_each(|colour| _ = canvas.painter.rect_stroke(bar, 2, (2.0, colour), StrokeKind::Outside));
    }
    paint_stragglers(
        ui,
        &canvas,
        top / HEADROOM,
        outlines.iter().filter(|(.., is_late)| *is_late).map(|(bar, ..)| *bar),
    );
    axis::paint_stages(ui, &canvas, scene, true);
    axis::ranks_ui(ui, &canvas, scene, sides);
    if let Some((side, place)) = hovered {
        ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
        canvas.tooltip(|ui| {
            figures_ui(ui, scene, &charts.pairs[place]);
            scene.click_hint_ui(ui, side);
        });
        if canvas.response.clicked() {
            scene.pick(view, &[scene.clicked_side(ui, side)], charts.pairs[place].rank);
        }
    }
}

/// A word and an arrowhead above each bar, at the height of the tallest so that they cover none.
fn paint_stragglers(ui: &Ui, canvas: &Canvas, tallest: f64, bars: impl Iterator<Item = Rect> + Clone) {
    let (colour, height) = (ui.palette().slower, canvas.position(0.0, tallest).y - 4.0);
    bars.clone().for_each(|bar| _ = canvas.painter.vline(bar.center().x, height..=bar.top() - 2.0, (1.0, colour)));
    let tips = bars.map(|bar| pos2(bar.center().x, height));
    for tip in tips.clone() {
        canvas.painter.add(Shape::convex_polygon(
            vec![tip, tip + vec2(-5.0, -6.0), tip + vec2(5.0, -6.0)],
            colour,
            Stroke::NONE,
        ));
    }
    let labels =
        tips.map(|tip| (tip - vec2(0.0, 6.0), ui.words("ranks-straggler"), text::semibold(text::SMALL), colour));
    canvas.labels(Align2::CENTER_BOTTOM, labels);
}

/// Parts that grew are stacked above the line and parts that shrank below it. A dash marks their sum.
pub fn differences_ui(ui: &mut Ui, view: &mut View, scene: Scene) {
    let (charts, palette) = (scene.charts, ui.palette());
    let shown =
        || charts.columns.iter().enumerate().filter_map(|(at, column)| Some((at, &charts.pairs[column.most_changed?])));
    let mut stacks = Vec::new();
    for (column, pair) in shown() {
        let mut ends = [0.0; 2];
        for (change, colour) in
            pair.parts.iter().zip(palette.parts()).filter_map(|(part, colour)| Some((part.diff()?, colour)))
        {
            let end = &mut ends[usize::from(change > 0.0)];
            stacks.push((column, [*end, *end + change], colour));
            *end += change;
        }
    }
    let ends = stacks.iter().map(|(_, y, _)| y[1]).chain(shown().filter_map(|(_, pair)| pair.step.diff()));
    let (low, high) = ends.fold((0.0, 0.0), |(low, high), end| (end.min(low), end.max(high)));
    let margin = (0.08 * (high - low)).max(1e3);
    let plot = measured_plot(ui, "differences", SMALL_CHART_HEIGHT, Unit::Time);
    let canvas = Canvas::new(
        ui,
        plot,
        [scene.x_range(), low - margin..=high + margin],
        &ui.words("ranks-differences-description"),
        |_| {},
    );
    let sums = shown().filter_map(|(column, pair)| {
        let dash = canvas.rect(edges(&canvas, column, 0, 1), [pair.step.diff()?; 2]);
        Some((dash.expand2(vec2(0.0, 1.0)), palette.text))
    });
    canvas.painter.hline(canvas.frame().x_range(), canvas.position(0.0, 0.0).y, Stroke::new(1.0, palette.faint));
    canvas.fill(
        stacks.iter().map(|&(column, y, colour)| (canvas.rect(edges(&canvas, column, 0, 1), y), colour)).chain(sums),
    );
    axis::paint_stages(ui, &canvas, scene, false);
    axis::ranks_ui(ui, &canvas, scene, &[Side::Cand]);
    let column = canvas.pointer().and_then(|pointer| place_at(pointer.x, charts.columns.len()));
    if let Some(pair) = column.and_then(|column| Some(&charts.pairs[charts.columns[column].most_changed?])) {
        ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
        canvas.tooltip(|ui| {
            figures_ui(ui, scene, pair);
            ui.label(text::caption(ui.words("ranks-click-both")));
        });
        if canvas.response.clicked() {
            scene.pick(view, &Side::BOTH, pair.rank);
        }
    }
}

fn figures_ui(ui: &mut Ui, scene: Scene, pair: &RankPair) {
    let sides = || scene.job.sides().iter().copied().filter(|&side| pair.places[side].is_some());
    let parts = Part::ALL.into_iter().filter(|&part| pair.parts[part as usize].either().is_some());
    let rows = parts.map(|part| (part.metric(), ui.palette().parts()[part as usize], pair.parts[part as usize]));
    let rows: Vec<_> = rows.chain([("step_us", ui.palette().text, pair.step)]).collect();
    Grid::new("figures").min_row_height(0.0).show(ui, |ui| {
        ui.label(text::strong(rank_name(ui, &scene.job.jobs.cand, pair.rank)));
        sides().filter(|_| !scene.job.is_one_run).for_each(|side| _ = kit::side_ui(ui, side));
        ui.end_row();
        for (measure, colour, figure) in rows {
            kit::swatch_ui(ui, colour, &ui.language().heading(measure));
            sides().for_each(|side| _ = ui.label(kit::value_text(ui, &Value::measured(figure[side], Unit::Time))));
            if sides().count() > 1 {
                ui.label(kit::value_text(ui, &change(figure, Unit::Time)));
            }
            ui.end_row();
        }
    });
}
