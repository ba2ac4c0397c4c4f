//! The findings, each with its next step and a link to its figure.

use eframe::egui::{Align, Label, Layout, Ui, vec2};

use crate::compare::table::change;
use crate::compare::{Finding, Link, Verdict};
use crate::model::{Message, Unit, Value};
use crate::ui::kit::{self, Kit, text};
use crate::ui::page::{View, destination};

const AT_FIRST: usize = 5;
const EFFECT_WIDTH: f32 = 94.0;

#[derive(Default)]
pub struct Findings {
    shows_all: bool,
}

impl Findings {
    pub fn ui(&mut self, ui: &mut Ui, view: &View, followed: &mut Option<Link>) {
        let findings = view.report().findings();
        let shows_all =
            self.shows_all || findings.iter().filter(|finding| finding.effect.is_some()).count() <= AT_FIRST + 1;
        // One that is not about time ranks last, but must not hide behind the small ones that are.
        let is_shown =
            |&(place, finding): &(usize, &Finding)| shows_all || place < AT_FIRST || finding.effect.is_none();
        let shown: Vec<&Finding> = findings.iter().enumerate().filter(is_shown).map(|(_, finding)| finding).collect();
        kit::card_ui(ui, |ui| {
            kit::heading_ui(ui, &ui.words("findings-heading"), |ui| {
                let key = if view.job_progress.is_some() { "status-reading-ranks" } else { "findings-order" };
                if !findings.is_empty() || view.job_progress.is_some() {
                    ui.label(text::caption(ui.words(key)));
                }
            });
            if findings.is_empty() {
                let key = match view.comparison.summary.step().verdict {
                    None => "findings-impossible",
                    Some(Verdict::Noise) => "findings-none",
                    Some(Verdict::Undetermined) => "findings-unsure",
                    Some(_) => "findings-spread-out",
                };
                ui.label(text::weak(ui.words(key)));
            }
            for finding in &shown {
                kit::rule_ui(ui);
                finding_ui(ui, finding, followed);
            }
            self.shows_all |= kit::show_more_ui(ui, findings.len() - shown.len());
        });
    }
}

fn finding_ui(ui: &mut Ui, finding: &Finding, followed: &mut Option<Link>) {
    let effect =
        finding.effect.map_or(change(finding.figure, finding.unit), |effect| Value::Change(effect, Unit::Time));
    ui.spacing_mut().interact_size.y = 20.0;
    ui.horizontal_top(|ui| {
        ui.allocate_ui_with_layout(vec2(EFFECT_WIDTH, 20.0), Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(EFFECT_WIDTH);
            ui.label(kit::value_text(ui, &effect).font(text::semibold(text::HEADING)));
        });
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            ui.horizontal(|ui| {
                ui.label(text::strong(text::capitalised(&ui.spell(&Value::Word(finding.cause)))));
                let page = Message::new(destination(finding.link).0.key());
                let link = if let Link::Waterfall(_) = finding.link {
                    Message::new("show-in-waterfall")
                } else {
                    Message::new("show-in-page").with("page", page)
                };
                if ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.link(ui.say(&link))).inner.clicked() {
                    *followed = Some(finding.link);
                }
            });
            ui.add(Label::new(ui.say(&finding.sentence)).wrap().selectable(true));
            ui.add(Label::new(text::weak(ui.say(&finding.next_step))).wrap().selectable(true));
        });
    });
}
