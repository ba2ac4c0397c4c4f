//! The two totals as stacks of what holds them, joined holder by holder.

use eframe::egui::{Align2, Color32, CursorIcon, Rangef, Rect, Role, Sense, StrokeKind, Ui, WidgetInfo};

use crate::compare::memory::{Holder, MemoryRow};
use crate::model::{Figure, Message, Pair, Side, Unit, Value};
use crate::ui::kit::{self, Kit, Palette, text};
use crate::ui::timeline::ribbon::{Direction, paint_ribbon};
use crate::ui::timeline::tooltip;

/// The rows after these differ least, and are left as the stack's plain top.
const MOST_ROWS: usize = 200;
/// The rows after these are grey, as are those that stayed the same where others did not.
const COLOURED_ROWS: usize = 10;
const CAPTION_HEIGHT: f32 = 22.0;
/// Of the width, for each stack.
const STACK_SHARE: f32 = 0.42;

/// Returns the holder that was clicked.
pub fn stacks_ui(ui: &mut Ui, rows: &[MemoryRow], totals: Figure, selected: Option<Holder>) -> Option<Holder> {
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, ui.words("memory-stacks")));
    let (palette, painter) = (ui.palette(), ui.painter_at(rect.expand(2.0)));
    let (floor, width) = (rect.bottom() - CAPTION_HEIGHT, (rect.width() * STACK_SHARE).round());
    let x = Pair::new(Rangef::new(rect.left(), rect.left() + width), Rangef::new(rect.right() - width, rect.right()));
    let height_of = |bytes: f64| (bytes.max(0.0) / totals.largest().max(1.0)) as f32 * (floor - rect.top());
    for (side, &total) in totals.iter() {
        let whole = Rect::from_x_y_ranges(x[side], floor - height_of(total.unwrap_or(0.0))..=floor);
        painter.rect_filled(whole, 0, palette.sunken);
        let words = Message::new("memory-marker").with("side", Message::new(kit::side_key(side)));
        let words = ui.say(&words.with("bytes", Value::measured(total, Unit::Bytes)));
        let caption = Rect::from_x_y_ranges(x[side], floor..=rect.bottom());
        text::paint(&painter, &words, text::semibold(text::SMALL), palette.side[side], caption, Align2::CENTER_CENTER);
    }

    // What was there before the capture is the ground that the rest stands on.
    let mut stacked: Vec<(usize, &MemoryRow)> = rows.iter().take(MOST_ROWS).enumerate().collect();
    stacked.sort_by_key(|(_, row)| row.holder != Holder::BeforeCapture);
    let differs = |row: &MemoryRow| row.alive.diff().is_some_and(|diff| diff != 0.0);
    let any_differs = rows.first().is_some_and(differs);
    let (mut tops, mut pointed) = (Pair::new(floor, floor), None);
    for (place, row) in stacked {
        let pieces = Pair::from_fn(|side| {
            let bottom = tops[side];
            tops[side] -= height_of(row.alive[side].unwrap_or(0.0));
            Rect::from_x_y_ranges(x[side], tops[side]..=bottom)
        });
        let is_pointed = response.hover_pos().is_some_and(|pointer| pieces.any(|piece| piece.contains(pointer)));
        pointed = pointed.or(is_pointed.then_some(row));
        if pieces.any(|piece| piece.height() >= 0.5) {
            let is_plain =
                row.holder == Holder::BeforeCapture || place >= COLOURED_ROWS || (any_differs && !differs(row));
            let colour = if is_plain { palette.free } else { palette.nth(place) };
            paint_holder(ui, row, pieces, colour, is_pointed || selected == Some(row.holder));
        }
    }
    let row = pointed?;
    let figures = vec![(ui.spell(&row.holder.into()), row.alive)];
    let response = response.on_hover_cursor(CursorIcon::PointingHand);
    response.on_hover_ui_at_pointer(|ui| tooltip::figures_ui(ui, figures, Unit::Bytes)).clicked().then_some(row.holder)
}

fn paint_holder(ui: &Ui, row: &MemoryRow, pieces: Pair<Rect>, colour: Color32, is_lit: bool) {
    let (palette, painter) = (ui.palette(), ui.painter());
    let fill = palette.surface.lerp_to_gamma(colour, if is_lit { 0.95 } else { 0.7 });
    if row.alive.both().is_some() {
        paint_ribbon(painter, pieces, Direction::Across, fill.gamma_multiply(0.3), Color32::TRANSPARENT);
    }
    for side in Side::BOTH.into_iter().filter(|&side| pieces[side].height() > 0.0) {
        let piece = pieces[side];
        painter.rect_filled(piece.with_min_y(piece.top() + f32::from(piece.height() > 4.0)), 0, fill);
        if is_lit {
            painter.rect_stroke(piece, 0, (1.0, palette.text), StrokeKind::Middle);
        }
        if piece.height() >= 14.0 {
            let (font, ink, line) =
                (text::regular(text::SMALL), Palette::ink_on(fill), piece.shrink2([6.0, 0.0].into()));
            let bytes = ui.spell(&Value::measured(row.alive[side], Unit::Bytes));
            let has_room = line.width() > 170.0;
            if has_room {
                text::paint(painter, &bytes, font.clone(), ink, line, Align2::RIGHT_CENTER);
            }
            let line = line.with_max_x(line.right() - if has_room { 60.0 } else { 0.0 });
            text::paint(painter, &ui.spell(&row.holder.into()), font, ink, line, Align2::LEFT_CENTER);
        }
    }
}
