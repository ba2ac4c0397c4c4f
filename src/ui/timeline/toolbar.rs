//! The row of controls above the timelines.

use eframe::egui::{Align, Button, Frame, Layout, Margin, Ui};

use super::colours::{Colouring, Fills};
use super::scene::Scene;
use super::state::State;
use crate::compare::timeline::Shift;
use crate::model::{Message, Unit, Value};
use crate::ui::kit::{self, Icon, Kit, PART_KEYS, text};
use crate::ui::page::View;

pub fn toolbar_ui(ui: &mut Ui, scene: &Scene, state: &mut State, view: &mut View) {
    let page = ui.max_rect();
    Frame::new().inner_margin(Margin { left: 10, right: 8, top: 6, bottom: 0 }).show(ui, |ui| {
        ui.horizontal(|ui| {
            let choices = [(Colouring::Name, "colour-by-name"), (Colouring::Difference, "colour-by-difference")];
            kit::segmented_ui(ui, &mut state.colouring, &choices);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                if kit::icon_button_ui(ui, Icon::Save, "save-chart").clicked() {
                    kit::save_picture(ui.ctx(), page, "timeline");
                }
                state.shows_help |= kit::icon_button_ui(ui, Icon::Keys, "timeline-help").clicked();
                if kit::icon_button_ui(ui, Icon::Fit, "timeline-whole-step").clicked() {
                    state.show_step(scene);
                }
                alignment_ui(ui, scene, state);
                hits_ui(ui, scene, state, view);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| legend_ui(ui, scene, state.colouring));
            });
        });
    });
}

fn alignment_ui(ui: &mut Ui, scene: &Scene, state: &mut State) {
    if state.shift != 0 {
        let words =
            ui.say(&Message::new("timeline-shifted").with("shift", Value::Change(state.shift as f64, Unit::Time)));
        let button = Button::new((words, Icon::Close.atom(None))).fill(ui.palette().selection);
        if ui.add(button).on_hover_text(ui.words("timeline-unalign")).clicked() {
            state.set_shift(0);
        }
    }
    let can_align = state.aligning_shift(scene).is_some_and(|shift| shift != state.shift);
    if can_align && ui.button(ui.words("timeline-align")).clicked() {
        state.toggle_alignment(scene);
    }
}

fn hits_ui(ui: &mut Ui, scene: &Scene, state: &mut State, view: &mut View) {
    let Some(count) = state.search.count() else { return };
    for (icon, key, by) in [(Icon::Right, "hits-next", 1), (Icon::Left, "hits-previous", -1)] {
        if count > 0 && kit::icon_button_ui(ui, icon, key).clicked() {
            state.step_through_hits(scene, view, by);
        }
    }
    let message = match state.search.current {
        Some(place) => Message::new("hits-at").with("place", Value::count(place + 1)),
        None => Message::new("hits-count"),
    };
    ui.label(text::weak(ui.say(&message.with("count", Value::count(count)))));
}

/// As many entries as there is room for.
fn legend_ui(ui: &mut Ui, scene: &Scene, colouring: Colouring) {
    let fills = Fills::new(ui);
    let shifts = [
        (Shift::Slower(3), "shift-slower"),
        (Shift::Faster(3), "shift-faster"),
        (Shift::Added, "shift-added"),
        (Shift::Removed, "shift-removed"),
    ];
    let shifts = shifts.map(|(shift, key)| (fills.of_shift(shift), key));
    let parts =
        ui.palette().parts().into_iter().zip(PART_KEYS).filter(|_| scene.sheets.any(|sheet| sheet.activity.is_some()));
    ui.add_space(8.0);
    for (colour, key) in if colouring == Colouring::Difference { shifts.to_vec() } else { parts.collect() } {
        let words = ui.words(key);
        if ui.painter().layout_no_wrap(words.clone(), text::regular(text::SMALL), colour).size().x + 24.0
            > ui.available_width()
        {
            break;
        }
        kit::swatch_ui(ui, colour, &words);
    }
}
