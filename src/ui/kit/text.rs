//! The type scale.

use std::sync::Arc;

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{Align2, Color32, FontFamily, FontId, Galley, Painter, Rect, RichText};

use crate::analysis::names::clipped;

pub const SMALL: f32 = 11.5;
pub const BODY: f32 = 13.0;
pub const HEADING: f32 = 14.5;
pub const TITLE: f32 = 20.0;
pub const FIGURE: f32 = 26.0;

pub fn regular(size: f32) -> FontId {
    FontId::proportional(size)
}

pub fn semibold(size: f32) -> FontId {
    FontId::new(size, semibold_family())
}

pub(super) fn semibold_family() -> FontFamily {
    FontFamily::Name("semibold".into())
}

pub fn title(text: impl Into<String>) -> RichText {
    RichText::new(text).font(semibold(TITLE))
}

pub fn heading(text: impl Into<String>) -> RichText {
    RichText::new(text).font(semibold(HEADING))
}

pub fn strong(text: impl Into<String>) -> RichText {
    RichText::new(text).font(semibold(BODY))
}

pub fn weak(text: impl Into<String>) -> RichText {
    RichText::new(text).weak()
}

pub fn caption(text: impl Into<String>) -> RichText {
    weak(text).size(SMALL)
}

/// One line for painting, cut with an ellipsis at `width`.
pub fn line(painter: &Painter, text: &str, font: FontId, colour: Color32, width: f32) -> Arc<Galley> {
    // No glyph is narrower than two points, so the rest of a long name need not be shaped.
    let shown = text.chars().take(width.max(2.0) as usize / 2).map(|c| if c.is_control() { ' ' } else { c });
    let mut job = LayoutJob::simple_singleline(shown.collect(), font, colour);
    job.wrap = TextWrapping::truncate_at_width(width.max(0.0));
    painter.layout_job(job)
}

/// Paints a [`line`] at one side of `within`. Returns whether it was cut.
pub fn paint(painter: &Painter, text: &str, font: FontId, colour: Color32, within: Rect, align: Align2) -> bool {
    let galley = line(painter, text, font, colour, within.width());
    let is_cut = galley.elided;
    painter.galley(align.align_size_within_rect(galley.size(), within).min, galley, colour);
    is_cut
}

/// A keyword as the first word of a heading.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A step marker's pattern, as the name that it stands for.
pub fn plain_pattern(pattern: &str) -> String {
    clipped(&pattern.trim_start_matches('^').trim_end_matches('$').replace(r"\d+", "N").replace('\\', ""), 48)
}
