//! The names on slices.

use std::sync::Arc;

use eframe::egui::{Color32, Galley, Painter, Rect, pos2};
use rustc_hash::FxHashMap;

use crate::analysis::names::short_name;
use crate::model::{Name, NameMap};
use crate::ui::kit::text;

/// A narrower slice has no label.
pub const LEAST_WIDTH: f32 = 26.0;
const MARGIN: f32 = 4.0;
const FONT_SIZE: f32 = 11.0;

/// Shaping text is the dearest part of a frame, so labels come in a few widths, which slices and frames share.
#[derive(Default)]
pub struct Labels {
    short: NameMap<Name>,
    /// By name and width. A galley is only good for the frame that made it.
    galleys: FxHashMap<(Name, u32), Arc<Galley>>,
}

impl Labels {
    pub fn begin_frame(&mut self) {
        self.galleys.clear();
    }

    pub fn paint(&mut self, painter: &Painter, name: Name, slice: Rect, ink: Color32) {
        let room = (slice.width() - 1.5 * MARGIN) as u32;
        let mut galley = self.galley(painter, name, 1024);
        if galley.size().x > room as f32 {
            let coarseness = (room.next_power_of_two() / 8).max(8);
            galley = self.galley(painter, name, (room - room % coarseness).max(20));
        }
        painter.galley(pos2(slice.left() + MARGIN, slice.center().y - galley.size().y / 2.0), galley, ink);
    }

    fn galley(&mut self, painter: &Painter, name: Name, width: u32) -> Arc<Galley> {
        let shape = || {
            let short = self.short.entry(name).or_insert_with(|| Name::from(&short_name(&name)));
            text::line(painter, short, text::regular(FONT_SIZE), Color32::PLACEHOLDER, width as f32)
        };
        self.galleys.entry((name, width)).or_insert_with(shape).clone()
    }
}
