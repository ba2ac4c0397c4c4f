//! The row of pages, and the search field.

use eframe::egui::{Id, Key, Rect, Role, Sense, TextEdit, Ui, WidgetInfo, vec2};

use super::command::Command;
use crate::ui::kit::{self, Icon, Kit, text};
use crate::ui::page::PageId;

pub const HEIGHT: f32 = 38.0;

pub fn tabs_ui(ui: &mut Ui, current: PageId, commands: &mut Vec<Command>) {
    let palette = ui.palette();
    let padding = if ui.available_width() > 1100.0 { 12.0 } else { 6.0 };
    for page in PageId::ALL {
        let (label, is_current) = (ui.words(page.key()), page == current);
        let galley = ui.painter().layout_no_wrap(label.clone(), text::semibold(text::BODY), palette.text);
        let (rect, response) = ui.allocate_exact_size(vec2(galley.size().x + 2.0 * padding, HEIGHT), Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_current, &label));
        if response.has_focus() || response.hovered() {
            let fill = if response.has_focus() { palette.selection } else { palette.hover };
            ui.painter().rect_filled(rect.shrink2(vec2(2.0, 6.0)), kit::theme::CONTROL_RADIUS, fill);
        }
        if is_current {
            let underline = Rect::from_min_max(rect.left_bottom() + vec2(padding, -2.0), rect.max - vec2(padding, 0.0));
            ui.painter().rect_filled(underline, 1, palette.accent);
        }
        let colour = if is_current { palette.text } else { palette.weak };
        ui.painter().galley_with_override_text_color(rect.center() - galley.size() / 2.0, galley, colour);
        commands.extend(response.clicked().then_some(Command::Page(page)));
    }
}

pub fn search_id() -> Id {
    Id::unique("search")
}

/// Returns 1 for Enter, −1 for Shift+Enter, else 0.
pub fn search_ui(ui: &mut Ui, search: &mut String) -> isize {
    let field = TextEdit::singleline(search).id(search_id()).hint_text(ui.words("search")).return_key(None);
    let field = field.prefix(Icon::Search.atom(Some(ui.palette().faint))).margin(vec2(7.0, 4.0));
    let response = ui.add(field.desired_width((ui.available_width() - 8.0).clamp(40.0, 240.0)));
    let pressed = |key| ui.input(|input| input.key_pressed(key));
    if response.lost_focus() && pressed(Key::Escape) {
        search.clear();
    }
    match response.has_focus() && pressed(Key::Enter) {
        true if ui.input(|input| input.modifiers.shift) => -1,
        entered => entered.into(),
    }
}
