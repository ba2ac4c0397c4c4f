//! The waterfall's columns and its time axis, and how its lines are painted on them.

use eframe::egui::{Align2, Color32, Rangef, Rect, Response, Role, Sense, Stroke, Ui, Vec2, WidgetInfo, pos2, vec2};

use super::cascade::{Kind, Line};
use crate::compare::Verdict;
use crate::model::{Figure, Message, Pair, Side, Unit, Value};
use crate::ui::kit::{self, Icon, Kit, text};

const ROW_HEIGHT: f32 = 25.0;
const INDENT: f32 = 14.0;
const NUMBER_WIDTH: f32 = 76.0;
const LABEL_WIDTH: f32 = 205.0;
const VERDICT_WIDTH: f32 = 98.0;
const ARROW_WIDTH: f32 = 22.0;
const WIDTH_FOR_SIDES: f32 = 800.0;
/// The axis begins this share of the changes' range before the lowest of them, unless zero is nearer.
const LEAD: f64 = 0.35;

pub struct Grid {
    label: Rangef,
    /// Where there is room, or nothing to chart.
    sides: Option<Pair<Rangef>>,
    track: Rangef,
    change: Rangef,
    verdict: Rangef,
    /// The times at the track's ends. `None` where the two steps cannot be compared.
    axis: Option<(f64, f64)>,
}

impl Grid {
    pub fn new(room: Rangef, lines: &[Line], steps: Option<Pair<f64>>) -> Self {
        let mut right = room.max - ARROW_WIDTH;
        let mut take = |width: f32| {
            right -= width;
            Rangef::new(right, right + width)
        };
        let charted = if steps.is_some() { 1.0 } else { 0.0 };
        let (verdict, change) = (take(VERDICT_WIDTH * charted), take(NUMBER_WIDTH * charted));
        let has_sides = room.span() >= WIDTH_FOR_SIDES || steps.is_none();
        let sides_width = if has_sides { 2.0 * NUMBER_WIDTH } else { 0.0 };
        let spare = change.min - room.min - sides_width;
        let track = take((spare * 0.6).min(spare - LABEL_WIDTH).max(spare * 0.3) * charted).shrink(12.0 * charted);
        let number_width = if steps.is_some() { NUMBER_WIDTH } else { 100.0 };
        let sides =
            has_sides.then(|| (take(number_width), take(number_width))).map(|(cand, base)| Pair::new(base, cand));
        let axis = steps.map(|steps| {
            let ends = lines.iter().map(|line| line.start + line.change.unwrap_or(0.0)).chain([steps.base, steps.cand]);
            let (low, high) = (ends.clone().fold(f64::MAX, f64::min), ends.fold(1.0, f64::max));
            ((low - LEAD * (high - low)).max(0.0).min(high * 0.999), high)
        });
        Self { label: Rangef::new(room.min, right), sides, track, change, verdict, axis }
    }

    fn x(&self, time: f64) -> Option<f32> {
        let (low, high) = self.axis?;
        Some(self.track.min + self.track.span() * ((time - low) / (high - low)).clamp(0.0, 1.0) as f32)
    }

    pub fn headings_ui(&self, ui: &mut Ui) {
        let Some(sides) = self.sides else { return };
        let (_, row) = ui.allocate_space(vec2(ui.available_width(), 18.0));
        let headings =
            [(sides.base, "side-baseline"), (sides.cand, "side-candidate"), (self.change, "heading-difference")];
        for (span, key) in headings.into_iter().filter(|(span, _)| span.span() > 0.0) {
            let cell = Rect::from_x_y_ranges(span, row.y_range());
            text::paint(
                ui.painter(),
                &ui.words(key),
                text::semibold(text::SMALL),
                ui.palette().weak,
                cell,
                Align2::RIGHT_CENTER,
            );
        }
    }

    /// A side's whole step, whose bar is broken where the axis does not begin at zero.
    pub fn step_ui(&self, ui: &mut Ui, side: Side, time: Option<f64>) {
        let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT + 2.0), Sense::hover());
        let (palette, painter, cell) = (ui.palette(), ui.painter(), |span| Rect::from_x_y_ranges(span, row.y_range()));
        let label = ui.say(&Message::new("step-of-side").with("side", Message::new(kit::side_key(side))));
        let figure = ui.spell(&Value::measured(time, Unit::Time));
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{label}: {figure}")));
        let font = text::semibold(text::BODY);
        text::paint(painter, &label, font.clone(), palette.text, cell(self.label), Align2::LEFT_CENTER);
        let place = self.sides.map_or(self.change, |sides| sides[side]);
        text::paint(painter, &figure, font, palette.text, cell(place), Align2::RIGHT_CENTER);
        let Some(end) = time.and_then(|time| self.x(time)) else { return };
        let bar = cell(Rangef::new(self.track.min, end)).shrink2(vec2(0.0, 5.0));
        painter.rect_filled(bar, 2, palette.side[side]);
        if self.axis.is_some_and(|(low, _)| low > 0.0) {
            for x in [bar.left() + 7.0, bar.left() + 12.0] {
                painter.line_segment(
                    [pos2(x, bar.bottom() + 1.0), pos2(x + 5.0, bar.top() - 1.0)],
                    (2.0, palette.surface),
                );
            }
        }
    }

    /// A line's label, bar and difference.
    pub fn line_ui(&self, ui: &mut Ui, line: &Line, label: &str, verdict: Option<Verdict>, marked: bool) -> Response {
        let difference = ui.spell(&line.change.map(|change| Value::Change(change, Unit::Time)).into());
        let response = kit::row_button_ui(ui, ROW_HEIGHT, marked, |_| format!("{label}: {difference}"));
        let (palette, painter, row) = (ui.palette(), ui.painter(), response.rect);
        let is_dimmed = verdict == Some(Verdict::Noise) || matches!(line.kind, Kind::Rest { .. });
        let left = row.left() + line.depth as f32 * INDENT;
        if let Kind::Bar(_, Some(open)) = line.kind {
            let expander = Rect::from_center_size(pos2(left + 5.0, row.center().y), Vec2::splat(INDENT));
            if open { Icon::Down } else { Icon::Right }.paint(painter, expander, palette.weak);
        }
        let font = if line.depth == 0 { text::semibold(text::BODY) } else { text::regular(text::BODY) };
        let ink = if is_dimmed { palette.weak } else { palette.text };
        text::paint(
            painter,
            label,
            font.clone(),
            ink,
            row.with_min_x(left + INDENT + 2.0).with_max_x(self.label.max),
            Align2::LEFT_CENTER,
        );
        let colour = palette.change(line.change.filter(|_| !is_dimmed).unwrap_or(0.0));
        text::paint(
            painter,
            &difference,
            font,
            colour,
            Rect::from_x_y_ranges(self.change, row.y_range()),
            Align2::RIGHT_CENTER,
        );
        self.paint_bar(ui, row, line, if is_dimmed { palette.free } else { colour });
        response
    }

    fn paint_bar(&self, ui: &Ui, row: Rect, line: &Line, colour: Color32) {
        let (Some(start), Some(end)) = (self.x(line.start), line.change.and_then(|change| self.x(line.start + change)))
        else {
            return;
        };
        let (half, colour) = if line.depth == 0 { (7.5, colour) } else { (5.0, colour.gamma_multiply(0.6)) };
        let (middle, joint) = (row.center().y, Stroke::new(1.0, ui.palette().border));
        ui.painter().vline(start, row.top()..=middle, joint);
        if !matches!(line.kind, Kind::Bar(_, Some(true))) {
            ui.painter().vline(end, middle..=row.bottom(), joint);
        }
        let bar = Rect::from_two_pos(pos2(start, middle - half), pos2(end, middle + half));
        ui.painter().rect_filled(bar.expand2(vec2((1.5 - bar.width()).max(0.0) / 2.0, 0.0)), 2, colour);
    }

    /// Both sides' times and the verdict, for a line that is one bar.
    pub fn paint_figures(&self, ui: &Ui, row: Rect, time: Figure, verdict: Option<Verdict>) {
        let (palette, cell) = (ui.palette(), |span| Rect::from_x_y_ranges(span, row.y_range()));
        for (side, &span) in self.sides.iter().flat_map(Pair::iter) {
            let time = ui.spell(&Value::measured(time[side], Unit::Time));
            text::paint(ui.painter(), &time, text::regular(text::BODY), palette.weak, cell(span), Align2::RIGHT_CENTER);
        }
        let Some(verdict) = verdict.filter(|_| self.axis.is_some()) else { return };
        let (word, place) = (ui.spell(&verdict.into()), cell(self.verdict).with_min_x(self.verdict.min + 10.0));
        match palette.keyword(verdict.key()) {
            Some(colour) => _ = kit::paint_chip(ui, &word, colour, place, Align2::LEFT_CENTER),
            None => {
                let place = place.with_min_x(place.left() + 6.0);
                text::paint(ui.painter(), &word, text::regular(text::SMALL), palette.faint, place, Align2::LEFT_CENTER);
            }
        }
    }
}
