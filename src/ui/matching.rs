//! The menu of how names and calls are matched.

use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::{Align, Button, Label, Layout, PopupCloseBehavior, ScrollArea, Ui};

use super::kit::theme::CONTROL_HEIGHT;
use super::kit::{self, Icon, Kit, text};
use super::page::{Action, View};
use crate::analysis::names::short_name;

pub fn menu_ui(ui: &mut Ui, view: &mut View) {
    let request = &view.comparison.request;
    let changes = request.corrections.0.len() + usize::from(request.match_shapes);
    let label = ui.words("matching") + &if changes > 0 { format!(" ({changes})") } else { String::new() };
    let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::from_button(Button::new((label, Icon::Down.atom(None)))).config(stays_open).ui(ui, |ui| {
        ui.set_width(440.0);
        ui.style_mut().visuals.widgets = ui.global_style().visuals.widgets.clone();
        ui.spacing_mut().button_padding = ui.global_style().spacing.button_padding;
        let mut match_shapes = request.match_shapes;
        if ui.checkbox(&mut match_shapes, ui.words("match-shapes")).changed() {
            view.act(Action::MatchShapes(match_shapes));
        }
        ui.separator();
        ui.label(text::strong(ui.words("matches-own")));
        corrections_ui(ui, view);
        ui.horizontal(|ui| {
            let has_any = !request.corrections.0.is_empty();
            for (key, action, enabled) in [
                ("menu-load-corrections", Action::LoadCorrections, true),
                ("menu-save-corrections", Action::SaveCorrections, has_any),
            ] {
                if ui.add_enabled(enabled, Button::new(ui.words(key))).clicked() {
                    view.act(action);
                    ui.close();
                }
            }
        });
    });
}

fn corrections_ui(ui: &mut Ui, view: &mut View) {
    let corrections = &view.comparison.request.corrections;
    if corrections.0.is_empty() {
        ui.add(Label::new(text::weak(ui.words("matches-none"))).wrap());
        return;
    }
    let area = ScrollArea::vertical().max_height(260.0).min_scrolled_height(260.0);
    area.show_rows(ui, CONTROL_HEIGHT, corrections.0.len(), |ui, rows| {
        for (name, same_as) in corrections.0.iter().skip(rows.start).take(rows.len()) {
            ui.horizontal(|ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    if kit::icon_button_ui(ui, Icon::Close, "match-remove").clicked() {
                        let mut rest = corrections.clone();
                        rest.0.remove(name);
                        view.act(Action::SetCorrections(rest));
                    }
                    let label = Label::new(format!("{}  =  {}", short_name(name), short_name(same_as))).truncate();
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(label));
                });
            });
        }
    });
}
