//! The controls above a table of differences.

use eframe::egui::{Align, Key, Layout, Modifiers, Ui};

use super::TableState;
use crate::model::{Message, Value};
use crate::ui::kit::{Icon, Kit, icon_button_ui, text};

impl TableState {
    /// At the right of a row: how many rows there are, the steps between large differences, and a tree's folding.
    pub fn tools_ui(&mut self, ui: &mut Ui, is_tree: bool) {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (icon, key, open) in [(Icon::Collapse, "collapse-all", false), (Icon::Expand, "expand-all", true)] {
                if is_tree && icon_button_ui(ui, icon, key).clicked() {
                    self.set_all_open(open);
                }
            }
            ui.add_space(4.0);
            if ui.button(ui.words("next-difference")).on_hover_text(ui.words("next-difference-help")).clicked() {
                self.step_through_largest(1);
            }
            ui.add_space(8.0);
            if let Some(count) = self.matches().filter(|_| ui.available_width() > 90.0) {
                ui.label(text::caption(ui.say(&Message::new("row-count").with("count", Value::count(count)))));
            }
        });
    }

    /// Steps through the largest differences by N and Shift+N, and by `more`, which Enter in the search gives.
    pub fn step_by_keys(&mut self, ui: &Ui, has_keyboard: bool, more: isize) {
        self.takes_free_keys = has_keyboard;
        let presses = |modifiers| ui.input_mut(|input| input.count_and_consume_key(modifiers, Key::N)) as isize;
        let by = more + if has_keyboard { -presses(Modifiers::SHIFT) + presses(Modifiers::NONE) } else { 0 };
        if by != 0 {
            self.step_through_largest(by);
        }
    }
}
