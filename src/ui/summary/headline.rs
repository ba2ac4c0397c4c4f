//! The top of the page: caveats, the answer in words, and the two steps.

use eframe::egui::text::LayoutJob;
use eframe::egui::{
    Align, Color32, CursorIcon, FontId, Label, Layout, Rect, RichText, Role, Sense, Stroke, TextFormat, Ui, UiBuilder,
    Vec2, WidgetInfo, vec2,
};

use crate::analysis::Part;
use crate::compare::table::change;
use crate::compare::{Comparison, Link, Statement, Verdict};
use crate::model::{Message, Side, Unit, Value};
use crate::ui::kit::{self, BreakdownBar, Icon, Kit, Tone, chart, text};
use crate::ui::page::{Action, View};

const CAVEATS_AT_FIRST: usize = 3;

pub fn caveats_ui(ui: &mut Ui, comparison: &Comparison, shows_all: &mut bool, followed: &mut Option<Link>) {
    let caveats = &comparison.caveats;
    if caveats.is_empty() {
        return;
    }
    let shown = if *shows_all || caveats.len() <= CAVEATS_AT_FIRST + 1 { caveats.len() } else { CAVEATS_AT_FIRST };
    kit::banner_ui(ui, Tone::Warning, |ui| {
        for caveat in &caveats[..shown] {
            ui.horizontal_top(|ui| {
                kit::icon_ui(ui, Icon::Warning, ui.palette().warning);
                statement_ui(ui, caveat, text::regular(text::BODY), ui.palette().text, followed);
            });
        }
        *shows_all |= kit::show_more_ui(ui, caveats.len() - shown);
    });
}

pub fn marker_offer_ui(ui: &mut Ui, view: &mut View) {
    let Some(pattern) = &view.comparison.suggested_marker else { return };
    kit::banner_ui(ui, Tone::Info, |ui| {
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if kit::primary_button_ui(ui, "use-as-steps").clicked() {
                    view.act(Action::UseAsSteps(Some(pattern.clone())));
                }
                let name = text::plain_pattern(pattern);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    kit::icon_ui(ui, Icon::Info, ui.palette().accent);
                    ui.add(
                        Label::new(ui.say(&Message::new("marker-offer").with("name", Value::text(name)))).truncate(),
                    );
                });
            });
        });
    });
}

pub fn headline_ui(ui: &mut Ui, comparison: &Comparison, followed: &mut Option<Link>) {
    let card = kit::card_ui(ui, |ui| {
        ui.add_space(4.0);
        kit::split_ui(ui, 0.5, |[words, figures]| {
            words.set_max_width(words.available_width() - 12.0);
            words_ui(words, comparison, followed);
            step_times_ui(figures, comparison);
            breakdown_ui(figures, comparison, followed);
        });
    });
    let corner = Rect::from_center_size(
        card.response.rect.right_top() + vec2(-30.0, 22.0),
        Vec2::splat(kit::theme::CONTROL_HEIGHT),
    );
    let button = chart::save_button_ui(&mut ui.new_child(UiBuilder::new().max_rect(corner)));
    chart::save_when_clicked(ui, &button, card.response.rect, "step");
}

fn words_ui(ui: &mut Ui, comparison: &Comparison, followed: &mut Option<Link>) {
    let palette = ui.palette();
    for (index, statement) in comparison.headline.iter().enumerate() {
        let font = if index == 0 { text::semibold(text::TITLE) } else { text::regular(text::HEADING) };
        statement_ui(ui, statement, font, palette.text, followed);
    }
    ui.add_space(2.0);
    ui.spacing_mut().item_spacing.y = 2.0;
    comparison.pace.iter().for_each(|pace| statement_ui(ui, pace, text::regular(text::BODY), palette.weak, followed));
}

/// A sentence that leads to its figure.
fn statement_ui(ui: &mut Ui, statement: &Statement, font: FontId, colour: Color32, followed: &mut Option<Link>) {
    let (sentence, id) = (ui.say(&statement.sentence), ui.next_auto_id());
    let is_lit = ui.read_response(id).is_some_and(|response| response.hovered() || response.has_focus());
    let underline = if is_lit { Stroke::new(1.0, ui.palette().accent) } else { Stroke::NONE };
    let job = LayoutJob::single_section(sentence.clone(), TextFormat { underline, ..TextFormat::simple(font, colour) });
    let response = ui.add(Label::new(job).wrap().sense(Sense::click())).on_hover_cursor(CursorIcon::PointingHand);
    response.widget_info(|| WidgetInfo::labeled(Role::Link, true, &sentence));
    if response.clicked() {
        *followed = Some(statement.link);
    }
}

fn step_times_ui(ui: &mut Ui, comparison: &Comparison) {
    let (step, palette) = (comparison.summary.step(), ui.palette());
    let difference = change(step.compared(), Unit::Time);
    ui.columns_const(|[base, cand, changed]| {
        for (ui, side) in [(base, Side::Base), (cand, Side::Cand)] {
            let label = ui.say(&Message::new("step-of-side").with("side", Message::new(kit::side_key(side))));
            kit::swatch_ui(ui, palette.side[side], &label);
            let time = Value::measured(step.values[side], Unit::Time);
            let spread = step.spread[side].map(|spread| format!("± {}", ui.spell(&Value::time(spread))));
            figure_ui(ui, &time, kit::value_colour(ui, &time), spread, "spread-help");
        }
        if difference != Value::Blank {
            let caption = [changed.words("heading-difference"), changed.spell(&step.verdict.into())].join(" · ");
            changed.label(text::caption(caption));
            let share = step.compared().ratio().map(|ratio| changed.spell(&Value::Change(ratio - 1.0, Unit::Share)));
            let is_sure = step.verdict.is_some_and(Verdict::is_change);
            let colour = if is_sure { kit::value_colour(changed, &difference) } else { palette.weak };
            figure_ui(changed, &difference, colour, share, "share-help");
        }
    });
}

/// A large figure, with small print after it where there is room.
fn figure_ui(ui: &mut Ui, value: &Value, colour: Color32, remark: Option<String>, help_key: &str) {
    let size = if value.number().is_some() { text::FIGURE } else { text::TITLE };
    ui.add_space(-4.0);
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        ui.label(RichText::new(ui.spell(value)).font(text::semibold(size)).color(colour));
        if let Some(remark) = remark.filter(|_| ui.available_width() > 30.0) {
            ui.vertical(|ui| {
                ui.add_space(13.0);
                ui.add(Label::new(text::caption(remark)).truncate()).on_hover_text(ui.words(help_key));
            });
        }
    });
}

fn breakdown_ui(ui: &mut Ui, comparison: &Comparison, followed: &mut Option<Link>) {
    let bars = Side::BOTH.map(|side| BreakdownBar {
        label: ui.words(kit::side_key(side)),
        colour: ui.palette().side[side],
        parts: Part::ALL.map(|part| comparison.summary.part(part).values[side]),
    });
    if bars.iter().all(|bar| bar.parts == [None; 4]) {
        return;
    }
    if kit::breakdown_ui(ui, "breakdown", &bars).is_some() {
        *followed = Some(Link::Waterfall(None));
    }
    ui.spacing_mut().interact_size.y = 16.0;
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), kit::parts_legend_ui));
}
