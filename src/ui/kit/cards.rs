//! Cards, and how a page lays them out.

use eframe::egui::{
    Align, Frame, InnerResponse, Key, Layout, Margin, Response, ScrollArea, Stroke, Ui, UiBuilder, Vec2, vec2,
};

use super::theme::{CARD_RADIUS, GAP};
use super::{Kit, text};

/// Lines and rows any longer are hard to follow.
const WIDEST_PAGE: f32 = 1900.0;

pub fn card_frame(ui: &Ui) -> Frame {
    let palette = ui.palette();
    Frame::new().fill(palette.surface).stroke((1.0, palette.border)).corner_radius(CARD_RADIUS).inner_margin(16)
}

/// A card as wide as the space that is left.
pub fn card_ui<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> InnerResponse<R> {
    card_frame(ui).inner_margin(Margin::symmetric(16, 12)).show(ui, |ui| {
        ui.take_available_width();
        ui.spacing_mut().item_spacing = ui.global_style().spacing.item_spacing;
        ui.vertical(contents).inner
    })
}

/// A card that a table fills, under its tools.
pub fn table_card_ui(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    card_frame(ui).inner_margin(Margin { top: 10, ..Margin::same(6) }).show(ui, contents);
}

/// Two columns, of which the first has this share of the width.
pub fn split_ui(ui: &mut Ui, first_share: f32, contents: impl FnOnce(&mut [Ui; 2])) {
    let (first, second) = ui.available_rect_before_wrap().split_left_right_at_fraction(first_share);
    let rects =
        [first.with_max_x((first.right() - GAP / 2.0).round()), second.with_min_x((second.left() + GAP / 2.0).round())];
    let mut columns =
        rects.map(|rect| ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::top_down(Align::Min))));
    contents(&mut columns);
    let height = columns.iter().map(|column| column.min_rect().height()).fold(0.0, f32::max);
    ui.allocate_space(vec2(ui.available_width(), height));
}

/// A heading, with `tools` laid out from the right.
pub fn heading_ui(ui: &mut Ui, heading: &str, tools: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.label(text::heading(heading));
        ui.with_layout(Layout::right_to_left(Align::Center), tools);
    });
}

/// A page of cards that scrolls under the window's bars, with its scroll bar in the margin.
pub fn scrolling_page_ui<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let (_, room) = ui.allocate_space(ui.available_size());
    let to_edge = |distance: f32| if distance <= GAP + 1.0 { GAP as i8 } else { 0 };
    let (top, bottom) = (to_edge(room.top() - ui.clip_rect().top()), to_edge(ui.clip_rect().bottom() - room.bottom()));
    let margin = Margin { left: 0, right: GAP as i8, top, bottom };
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(room + margin));
    ui.shrink_clip_rect(room + margin);
    let area = ScrollArea::vertical().auto_shrink(false).content_margin(margin);
    area.show(ui, |ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(GAP);
        let spare = (ui.available_width() - WIDEST_PAGE).max(0.0);
        let column = ui.available_rect_before_wrap().shrink2(vec2((spare / 2.0).round(), 0.0));
        let inner = ui.scope_builder(UiBuilder::new().max_rect(column), contents).inner;
        scroll_by_keys(ui);
        inner
    })
    .inner
}

/// To where Tab has taken the focus, and by the keys that no widget has taken.
fn scroll_by_keys(ui: &Ui) {
    let focused = ui.memory(|memory| memory.focused()).and_then(|id| ui.read_response(id));
    let is_by_keyboard = ui.input(|input| input.pointer.time_since_last_click() > 0.5);
    let is_inside = |widget: &Response| widget.layer_id == ui.layer_id() && ui.min_rect().contains_rect(widget.rect);
    // The window's bars lie over the part of the page that has scrolled away.
    let is_in_a_bar =
        |widget: &Response| widget.interact_rect.is_positive() && !ui.clip_rect().intersects(widget.interact_rect);
    if let Some(widget) =
        focused.filter(|widget| is_by_keyboard && widget.gained_focus() && is_inside(widget) && !is_in_a_bar(widget))
    {
        ui.scroll_to_rect(widget.rect, None);
    }
    let line = if ui.memory(|memory| memory.focused().is_none()) { 48.0 } else { 0.0 };
    let strides = [(Key::ArrowUp, Key::ArrowDown, line), (Key::PageUp, Key::PageDown, ui.clip_rect().height() * 0.8)];
    let presses = |key| ui.input(|input| input.num_presses(key)) as f32;
    let by: f32 = strides.into_iter().map(|(up, down, stride)| (presses(up) - presses(down)) * stride).sum();
    if by != 0.0 {
        ui.scroll_with_delta(vec2(0.0, by));
    }
}

/// A hairline across the space that is left.
pub fn rule_ui(ui: &mut Ui) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 1.0));
    ui.painter().hline(rect.x_range(), rect.center().y, Stroke::new(1.0, ui.palette().rule));
}
