//! The list of keys and gestures.

use eframe::egui::{Frame, Grid, Margin, Modal, Ui};

use crate::ui::kit::{self, Icon, Kit, text};

/// A heading, then for each line the keys and the catalogue key of what they do. A word in lower case is a key too.
pub type Group = (&'static str, &'static [(&'static [&'static str], &'static str)]);

pub const GROUPS: [Group; 2] = [
    (
        "help-moving",
        &[
            (&["W", "S", "gesture-ctrl-wheel"], "help-zoom"),
            (&["A", "D", "←", "→", "gesture-shift-drag"], "help-pan"),
            (&["gesture-wheel", "↑", "↓"], "help-scroll"),
            (&["gesture-alt-drag"], "help-zoom-range"),
            (&["F", "gesture-double-click"], "help-fit"),
            (&["0", "Home"], "timeline-whole-step"),
            (&["Shift+F"], "timeline-whole-capture"),
            (&["Backspace"], "help-back"),
        ],
    ),
    (
        "help-comparing",
        &[
            (&["gesture-click"], "help-select"),
            (&["gesture-drag", "M"], "help-range"),
            (&["L"], "help-align"),
            (&["J", "Shift+J"], "help-jumps"),
            (&["N", "Shift+N"], "help-hits"),
            (&[",", "."], "help-neighbours"),
            (&["Shift+↑", "Shift+↓"], "help-levels"),
            (&["T"], "help-twin"),
            (&["K"], "help-partner"),
            (&["C"], "help-colour"),
            (&["Enter"], "help-open"),
            (&["Esc"], "help-clear"),
        ],
    ),
];

pub fn help_ui(ui: &Ui, groups: &[Group], is_open: &mut bool) {
    if !*is_open {
        return;
    }
    let frame = Frame::popup(ui.style()).inner_margin(20);
    let modal = Modal::new(ui.scope_id().with("help")).frame(frame).show(ui.ctx(), |ui| {
        ui.set_width(880.0);
        kit::heading_ui(ui, &ui.words("timeline-help"), |ui| {
            *is_open &= !kit::icon_button_ui(ui, Icon::Close, "help-close").clicked()
        });
        ui.columns(groups.len(), |columns| columns.iter_mut().zip(groups).for_each(|(ui, &group)| group_ui(ui, group)));
    });
    *is_open &= !modal.should_close();
}

fn group_ui(ui: &mut Ui, (heading, lines): Group) {
    ui.label(text::weak(ui.words(heading)));
    Grid::new(heading).spacing([14.0, 2.0]).show(ui, |ui| {
        for (keys, effect) in lines {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                for key in *keys {
                    let words = if key.starts_with(char::is_lowercase) { ui.words(key) } else { (*key).to_owned() };
                    let cap =
                        Frame::new().fill(ui.palette().sunken).corner_radius(4).inner_margin(Margin::symmetric(6, 1));
                    cap.show(ui, |ui| ui.label(text::strong(words).size(text::SMALL)));
                }
            });
            ui.label(ui.words(effect));
            ui.end_row();
        }
    });
}
