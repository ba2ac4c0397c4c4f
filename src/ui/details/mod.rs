//! The panel that shows the selection on both sides.

mod calls;
mod facts;
mod kernels;
mod sections;

use eframe::egui::{Align, Frame, Label, Layout, Margin, Role, ScrollArea, Ui, UiBuilder};
use facts::Facts;

use super::kit::{self, Icon, Kit, Latest, text};
use super::page::{Action, NameKind, PageId, Selection, View};
use crate::analysis::markers;
use crate::analysis::names::{clipped, short_name};
use crate::compare::Comparison;
use crate::model::UNMARKED_STEP;

#[derive(Default)]
pub struct Details {
    /// By revision and selection.
    facts: Latest<(u64, Selection), Facts>,
}

impl Details {
    pub fn belong_on(page: PageId, selection: Selection) -> bool {
        matches!(page, PageId::Operators | PageId::Timeline | PageId::Kernels | PageId::Memory)
            && !matches!(selection, Selection::Nothing | Selection::Instant(..) | Selection::Rank(..))
    }

    pub fn ui(&mut self, ui: &mut Ui, page: PageId, view: &mut View) {
        let comparison = view.comparison.clone();
        let gather =
            move |&(_, selection): &_| Facts::of(&comparison, selection).unwrap_or_else(|| Facts::absent(selection));
        let latest = self.facts.get(ui.ctx(), (view.revision, view.selection), gather);
        ui.take_available_space();
        // Facts of an earlier comparison would lead to rows that are gone.
        let Some(((_, selection), facts)) = latest.filter(|((revision, _), _)| *revision == view.revision) else {
            return;
        };
        let builder = UiBuilder::new().accessibility_role(Role::Complementary).accessibility_label(ui.words("details"));
        ui.scope_builder(builder, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                Frame::new().inner_margin(Margin { top: 8, ..Margin::same(16) }).show(ui, |ui| {
                    header_ui(ui, facts, view);
                    if !facts.figures.is_empty() {
                        ui.horizontal_wrapped(|ui| buttons_ui(ui, page, *selection, view));
                    }
                    sections::figures_ui(ui, &facts.figures);
                    facts.sections.iter().for_each(|section| sections::section_ui(ui, section, view));
                });
            });
        });
    }
}

fn header_ui(ui: &mut Ui, facts: &Facts, view: &mut View) {
    let names: Vec<String> = facts.names.iter().map(|name| ui.spell(name)).collect();
    ui.horizontal(|ui| {
        ui.label(text::caption(ui.words(facts.kind)));
        facts.keywords.iter().for_each(|word| _ = kit::keyword_ui(ui, word));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            if kit::icon_button_ui(ui, Icon::Close, "clear-selection").clicked() {
                view.select(Selection::Nothing);
            }
            if kit::icon_button_ui(ui, Icon::Copy, "copy-name").clicked() {
                ui.copy_text(names.join("\n"));
            }
        });
    });
    for (index, name) in names.iter().enumerate() {
        let arrow = if index > 0 { "→ " } else { "" };
        ui.add(
            Label::new(text::heading(format!("{arrow}{}", clipped(&short_name(name), 200)))).wrap().selectable(true),
        );
    }
    ui.add_space(2.0);
}

fn buttons_ui(ui: &mut Ui, page: PageId, selection: Selection, view: &mut View) {
    let is_unmarked = view.comparison.scopes.any(|scope| scope.shown_step().step.number == UNMARKED_STEP);
    let is_of_use = |(_, action): &(&str, Action)| match *action {
        Action::Go(to, chosen) => (to, chosen) != (page, selection),
        // It changes every figure, so where steps are marked only the row's menu has it.
        Action::UseAsSteps(_) => is_unmarked,
        _ => true,
    };
    for (key, action) in actions(view.comparison, selection).into_iter().filter(is_of_use) {
        view.actions.extend(ui.button(ui.words(key)).clicked().then_some(action));
    }
}

/// What can be done with a selection, each with its words.
fn actions(comparison: &Comparison, selection: Selection) -> Vec<(&'static str, Action)> {
    let mut actions = Vec::new();
    let has_timeline =
        comparison.scopes.any(|scope| scope.shown_step().profile.capture.has_timeline || scope.has_tasks());
    if has_timeline
        && matches!(selection, Selection::Call(_) | Selection::Operator(_) | Selection::Kernel(_) | Selection::Task(..))
    {
        actions.push(("show-on-timeline", Action::Go(PageId::Timeline, selection)));
    }
    if let Selection::Task(..) = selection {
        actions.extend(
            selection
                .kernel(comparison)
                .map(|name| ("show-all-calls", Action::Go(PageId::Kernels, Selection::Kernel(name)))),
        );
    }
    match selection {
        Selection::Call(_) | Selection::Operator(_) | Selection::Path(_) => {
            let Some(name) = selection.operator(comparison) else { return actions };
            if !matches!(selection, Selection::Operator(_)) {
                actions.push(("show-all-calls", Action::Go(PageId::Operators, Selection::Operator(name))));
            }
            actions.push(("match-with", Action::AskForMatch(NameKind::Operator, name)));
            actions.push(("use-as-steps", Action::UseAsSteps(Some(markers::pattern_for(&name)))));
        }
        Selection::Kernel(_) | Selection::KernelShape(_) => {
            actions.extend(
                selection.kernel(comparison).map(|name| ("match-with", Action::AskForMatch(NameKind::Kernel, name))),
            );
        }
        _ => {}
    }
    actions
}

/// The same, as entries of a row's menu.
pub fn actions_ui(ui: &mut Ui, comparison: &Comparison, selection: Selection, asked: &mut Vec<Action>) {
    let actions = actions(comparison, selection);
    let has_any = !actions.is_empty();
    asked.extend(actions.into_iter().filter_map(|(key, action)| ui.button(ui.words(key)).clicked().then_some(action)));
    if has_any {
        ui.separator();
    }
}
