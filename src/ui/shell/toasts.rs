//! Short news in the window's corner. Good news fades; a failure stays until it is dismissed.

use eframe::egui::{Align2, Area, Id, Order, Role, Ui, UiBuilder, vec2};

use crate::model::Message;
use crate::ui::kit::{Icon, Kit, Tone, card_frame, icon_button_ui, note_ui};

const SECONDS_SHOWN: f64 = 6.0;
const MOST: usize = 3;
const WIDTH: f32 = 400.0;

struct Toast {
    tone: Tone,
    message: Message,
    /// Set when it is first drawn.
    until: Option<f64>,
}

#[derive(Default)]
pub struct Toasts(Vec<Toast>);

impl Toasts {
    pub fn inform(&mut self, message: Message) {
        self.push(Tone::Info, message);
    }

    pub fn fail(&mut self, message: Message) {
        self.push(Tone::Error, message);
    }

    fn push(&mut self, tone: Tone, message: Message) {
        self.0.retain(|toast| toast.message != message);
        self.0.push(Toast { tone, message, until: None });
        self.0.drain(..self.0.len().saturating_sub(MOST));
    }

    pub fn ui(&mut self, ui: &Ui) {
        if self.0.is_empty() {
            return;
        }
        let area = Area::new(Id::unique("toasts")).anchor(Align2::RIGHT_BOTTOM, vec2(-16.0, -40.0));
        area.order(Order::Foreground).show(ui.ctx(), |ui| self.0.retain_mut(|toast| toast.ui(ui)));
    }
}

impl Toast {
    /// Returns whether it stays.
    fn ui(&mut self, ui: &mut Ui) -> bool {
        let seconds_left = *self.until.get_or_insert(ui.time() + SECONDS_SHOWN) - ui.time();
        if self.tone == Tone::Info {
            ui.request_repaint_after_secs(seconds_left as f32);
        }
        let frame = card_frame(ui).inner_margin(10).shadow(ui.visuals().popup_shadow);
        let dismissed = frame.show(ui, |ui| {
            ui.horizontal_top(|ui| {
                ui.scope_builder(UiBuilder::new().accessibility_role(Role::Alert), |ui| {
                    ui.set_width(WIDTH);
                    ui.vertical(|ui| {
                        ui.add_space(5.0);
                        note_ui(ui, self.tone, &ui.say(&self.message));
                    });
                });
                icon_button_ui(ui, Icon::Close, "dismiss").clicked()
            })
        });
        !dismissed.inner.inner && (self.tone != Tone::Info || seconds_left > 0.0)
    }
}
