//! The three figures at the top of the page.

use eframe::egui::{Align, Label, Layout, Margin, Role, Ui, WidgetInfo, vec2};

use crate::compare::memory::SpaceComparison;
use crate::compare::table::{change, ratio};
use crate::model::{Figure, Message, Side, Unit, Value};
use crate::ui::kit::{self, Kit, text};

pub fn figures_ui(ui: &mut Ui, memory: &SpaceComparison) {
    let figures = [
        ("memory-peak-allocated", memory.peak_allocated()),
        ("memory-peak-reserved", memory.peak_reserved()),
        ("memory-allocated-per-step", memory.allocated),
    ];
    ui.columns(figures.len(), |columns| {
        for (ui, (key, figure)) in columns.iter_mut().zip(figures) {
            kit::card_frame(ui).inner_margin(Margin::symmetric(16, 9)).show(ui, |ui| figure_ui(ui, key, figure));
        }
    });
}

fn figure_ui(ui: &mut Ui, key: &'static str, figure: Figure) {
    ui.take_available_width();
    ui.spacing_mut().item_spacing = vec2(6.0, 2.0);
    ui.spacing_mut().interact_size.y = 18.0;
    ui.horizontal(|ui| {
        ui.label(text::weak(ui.words(key)));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| match figure.diff() {
            Some(0.0) => _ = ui.label(text::caption(ui.words("memory-same"))),
            Some(_) => {
                ui.label(text::caption(ui.spell(&ratio(figure))));
                ui.label(kit::value_text(ui, &change(figure, Unit::Bytes)).font(text::semibold(text::BODY)));
            }
            None => {}
        });
    });
    let size = (ui.available_width() / 13.5).min(text::TITLE).floor();
    ui.horizontal(|ui| {
        ui.set_min_height(25.0);
        for side in Side::BOTH {
            let (value, (_, dot)) = (Value::measured(figure[side], Unit::Bytes), ui.allocate_space(vec2(8.0, 25.0)));
            ui.painter().circle_filled(dot.center(), 4.0, ui.palette().side[side]);
            let font = if figure[side].is_some() { text::semibold(size) } else { text::regular(text::BODY) };
            let label = ui.add(Label::new(kit::value_text(ui, &value).font(font)).truncate());
            let spoken =
                Message::new("memory-figure").with("figure", Message::new(key)).with("side", Value::Word(side.key()));
            label.widget_info(|| {
                WidgetInfo::labeled(Role::Label, true, ui.say(&spoken.clone().with("bytes", value.clone())))
            });
            ui.add_space(10.0);
        }
    });
}
