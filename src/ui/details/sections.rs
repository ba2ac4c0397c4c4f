//! How the panel's figures, lists and lines are drawn.

use eframe::egui::{Align2, Label, Rect, RichText, Role, Sense, Ui, WidgetInfo, vec2};

use super::facts::{Body, Entry, Measured, Section, Time};
use crate::analysis::names::{clipped, short_name};
use crate::compare::table::change;
use crate::model::{Message, Pair, Side, Unit, Value};
use crate::ui::kit::{self, Icon, Kit, text};
use crate::ui::page::View;

const LINE_HEIGHT: f32 = 21.0;
const NUMBER_WIDTH: f32 = 76.0;
const MOST_LINES: usize = 40;

/// The room for a label, then for the baseline, the candidate and the difference.
fn columns(line: Rect) -> [Rect; 4] {
    let width = NUMBER_WIDTH.min(line.width() / 4.4);
    let number = |from_right: f32| {
        line.with_min_x(line.right() - width * from_right).with_max_x(line.right() - width * (from_right - 1.0))
    };
    [line.with_max_x(line.right() - 3.0 * width), number(3.0), number(2.0), number(1.0)]
}

fn paint_numbers(ui: &Ui, line: Rect, sides: &Pair<Value>, difference: &Value) {
    for (rect, value) in columns(line)[1..].iter().zip([&sides.base, &sides.cand, difference]) {
        let size = if *value == Value::Unknown { text::SMALL - 1.0 } else { text::BODY };
        text::paint(
            ui.painter(),
            &ui.spell(value),
            text::regular(size),
            kit::value_colour(ui, value),
            *rect,
            Align2::RIGHT_CENTER,
        );
    }
}

fn spoken(ui: &Ui, label: &str, sides: &Pair<Value>, difference: &Value) -> String {
    format!("{label}: {}, {}, {}", ui.spell(&sides.base), ui.spell(&sides.cand), ui.spell(difference))
}

pub fn figures_ui(ui: &mut Ui, figures: &[Measured]) {
    if figures.is_empty() {
        return;
    }
    let palette = ui.palette();
    ui.add_space(4.0);
    ui.spacing_mut().item_spacing.y = 0.0;
    let (_, line) = ui.allocate_space(vec2(ui.available_width(), LINE_HEIGHT));
    let headings = [
        ("side-baseline", palette.side.base),
        ("side-candidate", palette.side.cand),
        ("heading-difference", palette.weak),
    ];
    for (rect, (key, colour)) in columns(line)[1..].iter().zip(headings) {
        text::paint(ui.painter(), &ui.words(key), text::semibold(text::SMALL), colour, *rect, Align2::RIGHT_CENTER);
    }
    kit::rule_ui(ui);
    for Measured { measure, sides, difference } in figures {
        let (line, response) = ui.allocate_exact_size(vec2(ui.available_width(), LINE_HEIGHT + 2.0), Sense::hover());
        let label = ui.language().heading(measure);
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, spoken(ui, &label, sides, difference)));
        paint_numbers(ui, line, sides, difference);
        if text::paint(
            ui.painter(),
            &label,
            text::regular(text::BODY),
            palette.weak,
            columns(line)[0],
            Align2::LEFT_CENTER,
        ) {
            response.on_hover_text(label);
        }
    }
}

pub fn section_ui(ui: &mut Ui, section: &Section, view: &mut View) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.add_space(12.0);
    ui.horizontal(|ui| {
        ui.label(text::strong(ui.words(section.heading)));
        if let Body::Lines(lines) = &section.body
            && kit::icon_button_ui(ui, Icon::Copy, "copy-lines").clicked()
        {
            let sides = [lines.base.join("\n"), lines.cand.join("\n")];
            ui.copy_text(if sides[0] == sides[1] { sides[0].clone() } else { sides.join("\n\n") });
        }
    });
    kit::rule_ui(ui);
    ui.add_space(3.0);
    match &section.body {
        Body::Text(value) => {
            let words = RichText::new(clipped(&ui.spell(value), 2000)).monospace();
            ui.add(Label::new(words).wrap().selectable(true));
        }
        Body::Lines(lines) if lines.base == lines.cand => lines_ui(ui, &lines.base, &lines.cand),
        Body::Lines(lines) => {
            for (side, own) in lines.iter().filter(|(_, own)| !own.is_empty()) {
                ui.add_space(3.0);
                kit::side_ui(ui, side);
                lines_ui(ui, own, &lines[side.other()]);
            }
        }
        Body::List { entries, more } => {
            entries.iter().for_each(|entry| entry_ui(ui, entry, view));
            more_ui(ui, *more);
        }
    }
}

/// Lines that the other side has too are weaker, so that what differs stands out.
fn lines_ui(ui: &mut Ui, lines: &[String], others: &[String]) {
    for (index, line) in lines.iter().enumerate().take(MOST_LINES) {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 18.0), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, line));
        let colour = if others.get(index) == Some(line) { ui.palette().weak } else { ui.palette().text };
        // A frame's file and function are at the end of its path.
        let shown = line.rmatch_indices('/').nth(1).map_or(line.as_str(), |(at, _)| &line[at + 1..]);
        let font = eframe::egui::TextStyle::Monospace.resolve(ui.style());
        if text::paint(ui.painter(), shown, font, colour, rect, Align2::LEFT_CENTER) || shown.len() < line.len() {
            response.on_hover_text(clipped(line, 1000));
        }
    }
    more_ui(ui, lines.len().saturating_sub(MOST_LINES));
}

fn more_ui(ui: &mut Ui, more: usize) {
    if more > 0 {
        ui.label(text::caption(ui.say(&Message::new("and-more").with("count", Value::count(more)))));
    }
}

fn entry_ui(ui: &mut Ui, entry: &Entry, view: &mut View) {
    let (label, palette) = (ui.spell(&entry.label), ui.palette());
    let short = short_name(&label);
    let beside_numbers = columns(ui.available_rect_before_wrap())[0].width();
    let is_long = text::line(ui.painter(), &short, text::regular(text::BODY), palette.accent, beside_numbers).elided;
    let (sides, difference, lines) = match entry.time {
        Time::Compared(time) => (
            time.map(|time| Value::measured(time, Unit::Time)),
            change(time, Unit::Time),
            if is_long { 2.0 } else { 1.0 },
        ),
        Time::Of(side, time) => {
            (Pair::from_fn(|of: Side| (of == side).then_some(Value::time(time)).into()), Value::Blank, 1.0)
        }
    };
    let response = kit::row_button_ui(ui, LINE_HEIGHT * lines, false, |ui| spoken(ui, &label, &sides, &difference));
    let mut name = response.rect.with_max_y(response.rect.top() + LINE_HEIGHT);
    if let Time::Of(side, _) = entry.time {
        let time = columns(name)[3];
        text::paint(
            ui.painter(),
            &ui.spell(&sides[side]),
            text::regular(text::BODY),
            palette.text,
            time,
            Align2::RIGHT_CENTER,
        );
        ui.painter().circle_filled(name.left_center() + vec2(3.0, 0.0), 3.0, palette.side[side]);
        name = name.with_min_x(name.left() + 12.0).with_max_x(time.left());
    } else {
        paint_numbers(ui, name.translate(vec2(0.0, (lines - 1.0) * (LINE_HEIGHT - 2.0))), &sides, &difference);
    }
    text::paint(ui.painter(), &short, text::regular(text::BODY), palette.accent, name, Align2::LEFT_CENTER);
    if response.on_hover_text(clipped(&label, 1000)).clicked() {
        view.go(entry.leads_to.0, entry.leads_to.1);
    }
}
