//! Charts in the product's style, over egui_plot.

use std::ops::RangeInclusive;

use eframe::egui::style::ScrollAnimation;
use eframe::egui::{AsIdSalt, Id, Rect, Response, Ui};
use egui_plot::{AxisHints, GridInput, GridMark, Plot};

use super::{Icon, Kit, card_ui, heading_ui, icon_button_ui, save_picture, text};
use crate::export::numbers;
use crate::model::Unit;

/// A card with a heading and a button that saves it as `<file_name>.png`. `tools` are laid out from the right.
pub fn chart_card_ui<R>(
    ui: &mut Ui,
    heading: &str,
    file_name: &'static str,
    tools: impl FnOnce(&mut Ui),
    chart: impl FnOnce(&mut Ui) -> R,
) -> R {
    let mut button = None;
    let card = card_ui(ui, |ui| {
        heading_ui(ui, heading, |ui| {
            button = Some(save_button_ui(ui));
            tools(ui);
        });
        chart(ui)
    });
    button.iter().for_each(|button| save_when_clicked(ui, button, card.response.rect, file_name));
    card.inner
}

/// The button that was clicked, and the last frame that its picture may be taken from.
#[derive(Clone, Copy)]
struct Shot(Id, u64);

/// It stays out of its own picture.
pub fn save_button_ui(ui: &mut Ui) -> Response {
    let is_posing =
        ui.data(|data| data.get_temp::<Shot>(Id::NULL)).is_some_and(|shot| shot.1 >= ui.cumulative_frame_nr());
    let button = ui.scope(|ui| {
        ui.set_opacity(if is_posing { 0.0 } else { 1.0 });
        icon_button_ui(ui, Icon::Save, "save-chart")
    });
    button.inner
}

/// The picture is taken from the screen, a few frames after the card has been scrolled into view.
pub fn save_when_clicked(ui: &Ui, button: &Response, card: Rect, file_name: &'static str) {
    let now = ui.cumulative_frame_nr();
    if button.clicked() {
        ui.scroll_to_rect_animation(card, None, ScrollAnimation::none());
        ui.data_mut(|data| data.insert_temp(Id::NULL, Shot(button.id, now + 4)));
    }
    match ui.data(|data| data.get_temp(Id::NULL)) {
        Some(Shot(id, due)) if id == button.id && due == now + 1 => {
            save_picture(ui.ctx(), card.intersect(ui.clip_rect()), file_name)
        }
        Some(Shot(_, due)) if due >= now => ui.request_repaint(),
        _ => {}
    }
}

/// A plot that stays still, so that the page around it scrolls. Turn zoom and drag back on where they help.
pub fn plot<'a>(ui: &Ui, id: impl AsIdSalt) -> Plot<'a> {
    Plot::new(id)
        .show_background(false)
        .grid_color(ui.palette().border)
        .cursor_color(ui.palette().faint)
        .show_crosshair(false)
        .show_x(false)
        .show_y(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_drag(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
}

/// Styles `AxisHints::new_x()` or `new_y()`, and labels it in a unit.
pub fn axis<'a>(ui: &Ui, hints: AxisHints<'a>, unit: Unit) -> Vec<AxisHints<'a>> {
    labelled_axis(ui, hints, move |value| numbers::readable(value, unit))
}

/// Styles `AxisHints::new_x()` or `new_y()`, with labels of the caller's choice.
pub fn labelled_axis<'a>(ui: &Ui, hints: AxisHints<'a>, label: impl Fn(f64) -> String + 'a) -> Vec<AxisHints<'a>> {
    let hints = hints.tick_label_font(text::regular(text::SMALL)).tick_label_color(ui.palette().weak);
    vec![hints.label_spacing(0.0..=1.0).formatter(move |mark, _: &RangeInclusive<f64>| label(mark.value))]
}

/// A grid of at most `lines` lines, at values that are round in `unit`.
pub fn round_grid(unit: Unit, lines: usize) -> impl Fn(GridInput) -> Vec<GridMark> {
    move |GridInput { bounds: (low, high), .. }| {
        let least = (high - low) / lines.max(1) as f64;
        let step_size = if unit == Unit::Bytes {
            least.log2().ceil().exp2()
        } else {
            let power = 10f64.powf(least.log10().floor());
            [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(|&step| step >= least).unwrap_or(10.0 * power)
        };
        let values = (0..=lines).map(|line| ((low / step_size).ceil() + line as f64) * step_size);
        values.filter(|&value| value <= high).map(|value| GridMark { value, step_size }).collect()
    }
}
