//! Cards, controls and labels. Parameters named `key` are catalogue keys; other text is shown as given.

use std::time::Duration;

use eframe::egui::{
    Align, Align2, Atom, Button, Color32, CursorIcon, Frame, InnerResponse, Key, Label, Layout, Margin, Rect, Response,
    RichText, Role, ScrollArea, Sense, Stroke, Ui, UiBuilder, Vec2, WidgetInfo, vec2,
};

use super::theme::{CARD_RADIUS, CONTROL_HEIGHT, CONTROL_RADIUS, GAP};
use super::{Icon, Kit, Palette, text};
use crate::model::{Message, Pair, Progress, Side, Value};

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

/// Small print on one line, cut to the room that is left.
pub fn caption_ui(ui: &mut Ui, words: &str) {
    ui.add(Label::new(text::caption(words)).truncate());
}

/// A link to the entries that a list has left out, if there are any. Returns whether it was clicked.
pub fn show_more_ui(ui: &mut Ui, hidden: usize) -> bool {
    hidden > 0 && ui.link(ui.say(&Message::new("show-more").with("count", Value::count(hidden)))).clicked()
}

/// A name, each side's figure, and the verdict.
pub fn figure_tooltip_ui(ui: &mut Ui, name: &str, figures: Pair<String>, verdict: Option<&'static str>) {
    ui.label(text::strong(text::abridged(name, 600)));
    ui.spacing_mut().interact_size.y = 16.0;
    for (side, figure) in figures.iter() {
        ui.horizontal(|ui| {
            side_ui(ui, side);
            ui.label(figure);
        });
    }
    verdict.into_iter().for_each(|word| _ = keyword_ui(ui, word));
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

/// What stands in for a page or a card that has nothing to show: what is missing, and what to do about it.
pub fn empty_state_ui(ui: &mut Ui, title: &str, advice: &str) {
    ui.vertical_centered(|ui| {
        ui.add_space((ui.available_height() * 0.3).clamp(12.0, 160.0));
        ui.set_max_width(ui.available_width().min(520.0));
        ui.label(text::heading(title));
        ui.label(text::weak(advice));
        ui.add_space(12.0);
    });
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Info,
    Warning,
    Error,
}

impl Tone {
    pub fn colour(self, palette: &Palette) -> Color32 {
        match self {
            Self::Info => palette.accent,
            Self::Warning => palette.warning,
            Self::Error => palette.error,
        }
    }

    pub fn icon(self) -> Icon {
        if self == Self::Info { Icon::Info } else { Icon::Warning }
    }
}

pub fn icon_ui(ui: &mut Ui, icon: Icon, colour: Color32) {
    let (_, rect) = ui.allocate_space(Vec2::splat(Icon::SIZE));
    icon.paint(ui.painter(), rect, colour);
}

/// An icon, and a sentence that wraps beside it.
pub fn note_ui(ui: &mut Ui, tone: Tone, sentence: &str) {
    ui.horizontal_top(|ui| {
        icon_ui(ui, tone.icon(), tone.colour(ui.palette()));
        ui.add(Label::new(sentence).wrap().selectable(true));
    });
}

/// A tinted strip across the page, usually of [`note_ui`]s.
pub fn banner_ui(ui: &mut Ui, tone: Tone, contents: impl FnOnce(&mut Ui)) {
    let (palette, colour) = (ui.palette(), tone.colour(ui.palette()));
    let frame = Frame::new().fill(palette.surface.lerp_to_gamma(colour, 0.07)).inner_margin(Margin::symmetric(12, 8));
    frame.stroke((1.0, palette.surface.lerp_to_gamma(colour, 0.3))).corner_radius(CARD_RADIUS).show(ui, |ui| {
        ui.take_available_width();
        ui.spacing_mut().item_spacing = vec2(8.0, 4.0);
        ui.spacing_mut().interact_size.y = Icon::SIZE;
        ui.vertical(contents);
    });
}

/// A short word on a wash of its colour.
pub fn chip_ui(ui: &mut Ui, word: &str, colour: Color32) -> Response {
    let galley = ui.painter().layout_no_wrap(word.to_owned(), text::semibold(text::SMALL), colour);
    let (rect, response) = ui.allocate_exact_size(vec2(galley.size().x + 14.0, 20.0), Sense::hover());
    ui.painter().rect_filled(rect, 10, ui.palette().tint(colour));
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, colour);
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, word));
    response
}

/// A chip for a painted row, at one side of `within`. Returns where it is.
pub fn paint_chip(ui: &Ui, word: &str, colour: Color32, within: Rect, align: Align2) -> Rect {
    let galley = text::line(ui.painter(), word, text::semibold(text::SMALL), colour, within.width() - 8.0);
    let chip = align.align_size_within_rect(vec2(galley.size().x + 12.0, 18.0), within);
    ui.painter().rect_filled(chip, 9, ui.palette().tint(colour));
    ui.painter().galley(chip.center() - galley.size() / 2.0, galley, colour);
    chip
}

/// The chip for a verdict or a status.
pub fn keyword_ui(ui: &mut Ui, word: &'static str) -> Response {
    chip_ui(ui, &ui.spell(&Value::Word(word)), ui.palette().keyword(word).unwrap_or(ui.palette().weak))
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

/// A coloured dot, for a button's contents.
pub fn dot(colour: Color32) -> Atom<'static> {
    Atom::paint(Vec2::splat(8.0), move |ui, place| _ = ui.painter().circle_filled(place.rect.center(), 4.0, colour))
}

/// One entry of a legend.
pub fn swatch_ui(ui: &mut Ui, colour: Color32, label: &str) -> Response {
    let galley = ui.painter().layout_no_wrap(label.to_owned(), text::regular(text::SMALL), ui.palette().weak);
    let (rect, response) = ui.allocate_exact_size(galley.size() + vec2(18.0, 0.0), Sense::hover());
    ui.painter().circle_filled(rect.left_center() + vec2(4.0, 0.0), 4.0, colour);
    ui.painter().galley(rect.min + vec2(14.0, 0.0), galley, colour);
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, label));
    response
}

/// The key of "Baseline" or "Candidate".
pub fn side_key(side: Side) -> &'static str {
    match side {
        Side::Base => "side-baseline",
        Side::Cand => "side-candidate",
    }
}

/// A side's name after its dot.
pub fn side_ui(ui: &mut Ui, side: Side) -> Response {
    swatch_ui(ui, ui.palette().side[side], &ui.words(side_key(side)))
}

/// A value with its unit: a difference in its colour, an unknown faint.
pub fn value_text(ui: &Ui, value: &Value) -> RichText {
    RichText::new(ui.spell(value)).color(value_colour(ui, value))
}

pub fn value_colour(ui: &Ui, value: &Value) -> Color32 {
    match *value {
        Value::Change(difference, _) => ui.palette().change(difference),
        Value::Unknown => ui.palette().faint,
        _ => ui.palette().text,
    }
}

/// A thin bar for running work, which keeps the window repainting while it is shown.
pub fn progress_ui(ui: &mut Ui, progress: &Progress, width: f32) {
    let (track, response) = ui.allocate_exact_size(vec2(width, 4.0), Sense::hover());
    let done = progress.fraction();
    // Before the first byte and after the last there is no share to show, so a short piece sweeps across.
    let (from, to) = match (ui.time().fract() as f32) * 1.3 {
        _ if done > 0.0 && done < 1.0 => (0.0, done),
        sweep => ((sweep - 0.3).max(0.0), sweep.min(1.0)),
    };
    let piece = Rect::from_min_max(track.lerp_inside([from, 0.0]), track.lerp_inside([to, 1.0]));
    ui.painter().rect_filled(track, 2, ui.palette().border);
    ui.painter().rect_filled(piece, 2, ui.palette().accent);
    response.widget_info(|| WidgetInfo {
        value: Some(done.into()),
        ..WidgetInfo::labeled(Role::ProgressIndicator, true, ui.words("working"))
    });
    ui.request_repaint_after(Duration::from_millis(60));
}

/// A hairline across the space that is left.
pub fn rule_ui(ui: &mut Ui) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 1.0));
    ui.painter().hline(rect.x_range(), rect.center().y, Stroke::new(1.0, ui.palette().rule));
}
