//! The names on slices.

use std::sync::Arc;

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{Color32, Galley, Painter, Rect, pos2};
use rustc_hash::FxHashMap;

use crate::analysis::names::short_name;
use crate::model::{Name, NameMap};
use crate::ui::kit::text;

/// A narrower slice has no label.
pub const LEAST_WIDTH: f32 = 26.0;
/// The width at which a name counts as uncut.
const WHOLE: u32 = 1024;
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
        let mut galley = self.galley(painter, name, WHOLE);
        if galley.size().x > room as f32 {
            let coarseness = (room.next_power_of_two() / 16).max(4);
            galley = self.galley(painter, name, (room - room % coarseness).min(WHOLE - 1));
        }
        painter.galley(pos2(slice.left() + MARGIN, slice.center().y - galley.size().y / 2.0), galley, ink);
    }

    /// Short of room, a name first loses its namespace. On a narrow slice an ellipsis would leave no letters.
    fn galley(&mut self, painter: &Painter, name: Name, width: u32) -> Arc<Galley> {
        let shape = || {
            let short = self.short.entry(name).or_insert_with(|| Name::from(&short_name(&name)));
            let words = if width == WHOLE { short.as_str() } else { bare_name(short) };
            let letters = words.chars().take(width as usize / 2).map(|c| if c.is_control() { ' ' } else { c });
            let mut job =
                LayoutJob::simple_singleline(letters.collect(), text::regular(FONT_SIZE), Color32::PLACEHOLDER);
            let overflow_character = (width >= 64).then_some('…');
            job.wrap = TextWrapping { overflow_character, ..TextWrapping::truncate_at_width(width as f32) };
            painter.layout_job(job)
        };
        self.galleys.entry((name, width)).or_insert_with(shape).clone()
    }
}

/// Without what many names begin with, as in `aten::mm` and `autograd::engine::evaluate_function: MmBackward0`.
pub fn bare_name(name: &str) -> &str {
    let head = &name[..name.find(['<', '(', '#']).unwrap_or(name.len())];
    let start = head.rfind("::").max(head.rfind(": ")).map_or(0, |colon| colon + 2);
    if start < head.len() { &name[start..] } else { name }
}
