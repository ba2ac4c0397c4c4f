//! What the window says about itself: notes, empty pages and progress.

use std::time::Duration;

use eframe::egui::{Color32, Frame, Label, Margin, Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};

use super::theme::CARD_RADIUS;
use super::{Icon, Kit, Palette, text};
use crate::model::Progress;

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
