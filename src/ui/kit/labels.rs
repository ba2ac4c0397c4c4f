//! Chips, legends and values.

use eframe::egui::{Align2, Atom, Color32, Label, Rect, Response, RichText, Role, Sense, Ui, Vec2, WidgetInfo, vec2};

use super::{Kit, text};
use crate::analysis::names::clipped;
use crate::model::{Pair, Side, Value};

/// Small print on one line, cut to the room that is left.
pub fn caption_ui(ui: &mut Ui, words: &str) {
    ui.add(Label::new(text::caption(words)).truncate());
}

/// A short word on a wash of its colour.
pub fn chip_ui(ui: &mut Ui, word: &str, colour: Color32) -> Response {
    let galley = ui.painter().layout_no_wrap(word.to_owned(), text::semibold(text::SMALL), colour);
    let (rect, response) = ui.allocate_exact_size(vec2(galley.size().x + 14.0, 20.0), Sense::hover());
    ui.painter().rect_filled(rect, 10, ui.palette().tint(colour));
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, colour);
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, word));
    response
}

/// A chip for a painted row, at one side of `within`. Returns where it is.
pub fn paint_chip(ui: &Ui, word: &str, colour: Color32, within: Rect, align: Align2) -> Rect {
    let galley = text::line(ui.painter(), word, text::semibold(text::SMALL), colour, within.width() - 8.0);
    let chip = align.align_size_within_rect(vec2(galley.size().x + 12.0, 18.0), within);
    ui.painter().rect_filled(chip, 9, ui.palette().tint(colour));
    ui.painter().galley(chip.center() - galley.size() / 2.0, galley, colour);
    chip
}

/// The chip for a verdict or a status.
pub fn keyword_ui(ui: &mut Ui, word: &'static str) -> Response {
    chip_ui(ui, &ui.spell(&Value::Word(word)), ui.palette().keyword(word).unwrap_or(ui.palette().weak))
}

/// A coloured dot, for a button's contents.
pub fn dot(colour: Color32) -> Atom<'static> {
    Atom::paint(Vec2::splat(8.0), move |ui, place| _ = ui.painter().circle_filled(place.rect.center(), 4.0, colour))
}

/// One entry of a legend.
pub fn swatch_ui(ui: &mut Ui, colour: Color32, label: &str) -> Response {
    let galley = ui.painter().layout_no_wrap(label.to_owned(), text::regular(text::SMALL), ui.palette().weak);
    let (rect, response) = ui.allocate_exact_size(galley.size() + vec2(18.0, 0.0), Sense::hover());
    ui.painter().circle_filled(rect.left_center() + vec2(4.0, 0.0), 4.0, colour);
    ui.painter().galley(rect.min + vec2(14.0, 0.0), galley, colour);
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, label));
    response
}

/// The key of "Baseline" or "Candidate".
pub fn side_key(side: Side) -> &'static str {
    match side {
        Side::Base => "side-baseline",
        Side::Cand => "side-candidate",
    }
}

/// A side's name after its dot.
pub fn side_ui(ui: &mut Ui, side: Side) -> Response {
    swatch_ui(ui, ui.palette().side[side], &ui.words(side_key(side)))
}

/// A value with its unit: a difference in its colour, an unknown faint.
pub fn value_text(ui: &Ui, value: &Value) -> RichText {
    RichText::new(ui.spell(value)).color(value_colour(ui, value))
}

pub fn value_colour(ui: &Ui, value: &Value) -> Color32 {
    match *value {
        Value::Change(difference, _) => ui.palette().change(difference),
        Value::Unknown => ui.palette().faint,
        _ => ui.palette().text,
    }
}

/// A name, each side's figure, and the verdict.
pub fn figure_tooltip_ui(ui: &mut Ui, name: &str, figures: Pair<String>, verdict: Option<&'static str>) {
    ui.label(text::strong(clipped(name, 600)));
    ui.spacing_mut().interact_size.y = 16.0;
    for (side, figure) in figures.iter() {
        ui.horizontal(|ui| {
            side_ui(ui, side);
            ui.label(figure);
        });
    }
    verdict.into_iter().for_each(|word| _ = keyword_ui(ui, word));
}
