//! How one cell is painted.

use eframe::egui::{Align2, Color32, Rect, Stroke, Ui, Vec2, pos2, vec2};

use super::PADDING;
use super::columns::{BAR_WIDTH, Shown};
use crate::analysis::names::{AUTOGRAD, short_name};
use crate::compare::table::Role;
use crate::model::Value;
use crate::ui::kit::{Icon, Kit, paint_chip, text};

const INDENT: f32 = 14.0;
const EXPANDER: f32 = 14.0;
/// A difference that nothing has judged gets no colour below this share of its column's largest.
const SLIGHT: f64 = 0.01;

/// What a row's cells share.
#[derive(Clone, Copy)]
pub struct Look {
    pub dimmed: bool,
    /// The row has a verdict, which then decides whether it stands out.
    pub judged: bool,
    /// In a tree: the depth, and whether the row is open if it has children.
    pub nesting: Option<(u32, Option<bool>)>,
}

pub struct Cell<'a> {
    pub shown: &'a Shown<'a>,
    pub value: Value,
    pub rect: Rect,
    pub look: Look,
    /// The row's status, which its first name carries.
    pub mark: Option<&'static str>,
}

/// Past half the cell, deeper rows are not indented further.
pub fn expander_rect(cell: Rect, depth: u32) -> Rect {
    let indent = (depth as f32 * INDENT).min(cell.width() / 2.0);
    Rect::from_center_size(cell.left_center() + vec2(PADDING + indent + 4.0, 0.0), Vec2::splat(EXPANDER))
}

impl Cell<'_> {
    /// `peak` is the column's largest difference. Returns whether less than the whole text is shown.
    pub fn paint(&self, ui: &Ui, peak: f64) -> bool {
        let (palette, painter) = (ui.palette(), ui.painter());
        let mut inner = self.rect.shrink2(vec2(PADDING, 0.0));
        if let Some((depth, open)) = self.look.nesting.filter(|_| self.shown.is_name) {
            let expander = expander_rect(self.rect, depth);
            if let Some(open) = open.filter(|_| self.value != Value::Blank) {
                if open { Icon::Down } else { Icon::Right }.paint(painter, expander, palette.weak);
            }
            inner.min.x = expander.right() + 3.0;
        }
        if let Some((word, colour)) = self.mark.and_then(|word| Some((word, palette.keyword(word)?))) {
            let chip = paint_chip(ui, &ui.spell(&Value::Word(word)), colour, inner, Align2::RIGHT_CENTER);
            inner.max.x = chip.left() - 4.0;
        }
        let colour = self.colour(ui, peak);
        match self.value {
            Value::Blank => return false,
            Value::Change(difference, _) if self.shown.has_bar && inner.width() > 2.0 * BAR_WIDTH => {
                let bar = inner.with_min_x(inner.right() - BAR_WIDTH);
                paint_bar(ui, bar, (difference / peak) as f32, colour);
                inner.max.x = bar.left() - PADDING;
            }
            Value::Word(word) if palette.keyword(word).is_some() => {
                paint_chip(ui, &ui.spell(&self.value), colour, inner.expand2(vec2(4.0, 0.0)), Align2::LEFT_CENTER);
                return false;
            }
            _ => {}
        }
        let whole = ui.language().value(&self.value);
        let shown = match short_name(&whole) {
            _ if self.shown.is_plain => whole.as_ref().into(),
            // Outside a tree, autograd's wrapper would look just like the node inside it.
            short if self.look.nesting.is_none() && whole.starts_with(AUTOGRAD) => format!("autograd: {short}").into(),
            short => short,
        };
        let galley = text::line(painter, &shown, text::regular(text::BODY), colour, inner.width());
        let left = if self.shown.is_numeric { inner.right() - galley.size().x } else { inner.left() };
        let is_cut = galley.elided || shown.len() != whole.len();
        painter.galley(pos2(left, inner.center().y - galley.size().y / 2.0), galley, colour);
        is_cut
    }

    fn colour(&self, ui: &Ui, peak: f64) -> Color32 {
        let palette = ui.palette();
        match self.value {
            _ if self.look.dimmed && self.shown.is_name => palette.weak,
            _ if self.look.dimmed => palette.faint,
            Value::Unknown | Value::Number(0.0, _) => palette.faint,
            Value::Change(change, _) if self.shown.has_bar && !self.look.judged && change.abs() < SLIGHT * peak => {
                palette.faint
            }
            Value::Change(change, _) if self.shown.is_plain && change != 0.0 => palette.text,
            Value::Change(change, _) => palette.change(if self.shown.higher_is_better { -change } else { change }),
            Value::Word(word) if !self.shown.is_name => palette.keyword(word).unwrap_or(palette.weak),
            _ if self.shown.column.role == Role::Ratio => palette.weak,
            _ => palette.text,
        }
    }
}

/// From the middle, to the right for a rise and to the left for a fall.
fn paint_bar(ui: &Ui, rect: Rect, share: f32, colour: Color32) {
    let middle = rect.center();
    ui.painter().vline(middle.x, middle.y - 7.0..=middle.y + 7.0, Stroke::new(1.0, ui.palette().border));
    if share.is_normal() {
        let length = (share.abs() * rect.width() / 2.0).max(1.0).copysign(share);
        let bar = Rect::from_two_pos(middle - vec2(0.0, 4.0), middle + vec2(length, 4.0));
        ui.painter().rect_filled(bar, 1, colour.gamma_multiply(0.8));
    }
}
