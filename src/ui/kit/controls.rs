//! What can be clicked.

use eframe::egui::{
    Button, Color32, CursorIcon, Frame, Rect, Response, RichText, Role, Sense, Ui, Vec2, WidgetInfo, vec2,
};

use super::theme::{CONTROL_HEIGHT, CONTROL_RADIUS};
use super::{Icon, Kit, Palette, text};
use crate::model::{Message, Value};

/// A link to the entries that a list has left out, if there are any. Returns whether it was clicked.
pub fn show_more_ui(ui: &mut Ui, hidden: usize) -> bool {
    hidden > 0 && ui.link(ui.say(&Message::new("show-more").with("count", Value::count(hidden)))).clicked()
}

/// One choice of a few, each with its key. Returns whether it changed.
pub fn segmented_ui<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, choices: &[(T, &str)]) -> bool {
    let (palette, before) = (ui.palette(), *value);
    let mut choices = choices.to_vec();
    if ui.layout().prefer_right_to_left() {
        choices.reverse();
    }
    Frame::new().fill(palette.sunken).corner_radius(CONTROL_RADIUS + 1).inner_margin(2).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().interact_size.y = CONTROL_HEIGHT - 2.0;
        ui.spacing_mut().button_padding.y = 2.0;
        ui.horizontal(|ui| {
            for (choice, key) in choices {
                let chosen = *value == choice;
                let words = ui.words(key);
                let label = RichText::new(&words).color(if chosen { palette.text } else { palette.weak });
                let response = ui.add(Button::new(label).frame_when_inactive(chosen));
                response.widget_info(|| WidgetInfo::selected(Role::RadioButton, true, chosen, &words));
                if response.clicked() {
                    *value = choice;
                }
            }
        });
    });
    *value != before
}

/// A button with only an icon. Its words are its tooltip and its name for a screen reader.
pub fn icon_button_ui(ui: &mut Ui, icon: Icon, key: &str) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(CONTROL_HEIGHT), Sense::click());
    let palette = ui.palette();
    let lit = response.hovered() || response.has_focus();
    if lit {
        ui.painter().rect_filled(
            rect,
            CONTROL_RADIUS,
            if response.has_focus() { palette.selection } else { palette.rule },
        );
    }
    let square = Rect::from_center_size(rect.center(), Vec2::splat(Icon::SIZE));
    icon.paint(ui.painter(), square, if lit { palette.text } else { palette.weak });
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), ui.words(key)));
    response.on_hover_ui(|ui| _ = ui.label(ui.words(key)))
}

/// The one button of a view that most people want.
pub fn primary_button_ui(ui: &mut Ui, key: &str) -> Response {
    let fill = Palette::of(false).accent;
    ui.add(Button::new(text::strong(ui.words(key)).color(Color32::WHITE)).fill(fill))
}

/// A row across the space that is left, to paint on. It lights up under the pointer and takes the keyboard's focus.
pub fn row_button_ui(ui: &mut Ui, height: f32, selected: bool, label: impl Fn(&Ui) -> String) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, selected, label(ui)));
    if selected || response.has_focus() || response.hovered() {
        let fill = if selected || response.has_focus() { ui.palette().selection } else { ui.palette().hover };
        ui.painter().rect_filled(rect.expand2(vec2(6.0, 0.0)), 4, fill);
    }
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    response.on_hover_cursor(CursorIcon::PointingHand)
}
