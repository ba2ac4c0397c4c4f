//! Headings: a measure over its columns, which sort when clicked and resize when dragged.

use eframe::egui::{
    CursorIcon, Id, Rangef, Rect, Role as AccessRole, Sense, Stroke, Ui, UiBuilder, Vec2, WidgetInfo, pos2, vec2,
};

use super::columns::{MIN_WIDTH, Shown};
use super::{PADDING, TableState};
use crate::compare::table::Role;
use crate::ui::kit::{Icon, Kit, text};

const HEADING_HEIGHT: f32 = 26.0;
const MEASURE_HEIGHT: f32 = 20.0;

pub fn height(columns: &[Shown]) -> f32 {
    let has_measures = columns.iter().any(|shown| shown.column.role != Role::Single && !shown.is_name);
    HEADING_HEIGHT + if has_measures { MEASURE_HEIGHT } else { 0.0 }
}

pub fn header_ui(ui: &mut Ui, columns: &[Shown], state: &mut TableState, rect: Rect, scrolled: f32, id: Id) {
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(rect));
    ui.shrink_clip_rect(rect);
    let on_screen = |span: Rangef| Rangef::new(rect.left() + span.min - scrolled, rect.left() + span.max - scrolled);
    let (measures, headings) = rect.split_top_bottom_at_y(rect.bottom() - HEADING_HEIGHT);
    for group in columns.chunk_by(|a, b| a.column.measure == b.column.measure) {
        let (first, last) = (&group[0], &group[group.len() - 1]);
        if first.column.role != Role::Single && !first.is_name {
            let span = on_screen(Rangef::new(first.span.min, last.span.max)).shrink(PADDING);
            paint_measure(ui, &first.measure_heading(ui), Rect::from_x_y_ranges(span, measures.y_range()));
        }
    }
    let cells = columns.iter().map(|shown| (shown, Rect::from_x_y_ranges(on_screen(shown.span), headings.y_range())));
    cells.clone().for_each(|(shown, cell)| heading_ui(ui, shown, state, cell, id.with(("heading", shown.index))));
    cells.for_each(|(shown, cell)| edge_ui(ui, shown, state, cell, id.with(("edge", shown.index))));
    ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, Stroke::new(1.0, ui.palette().border));
}

fn paint_measure(ui: &Ui, measure: &str, rect: Rect) {
    let palette = ui.palette();
    let galley = text::line(ui.painter(), measure, text::semibold(text::SMALL), palette.text, rect.width());
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, palette.text);
    ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, Stroke::new(1.0, palette.rule));
}

fn heading_ui(ui: &Ui, shown: &Shown, state: &mut TableState, cell: Rect, id: Id) {
    let (palette, painter) = (ui.palette(), ui.painter());
    let response = ui.interact(cell, id, Sense::click());
    let heading = shown.heading(ui);
    response.widget_info(|| {
        let measure = (shown.column.role != Role::Single).then(|| shown.measure_heading(ui) + ": ");
        WidgetInfo::labeled(AccessRole::ColumnHeader, true, measure.unwrap_or_default() + &heading)
    });
    if response.clicked() {
        state.cycle_sort(shown.index, &shown.column.key, shown.is_numeric);
        ui.request_repaint();
    }
    if response.hovered() || response.has_focus() {
        painter.rect_filled(cell.shrink(1.0), 4, if response.has_focus() { palette.selection } else { palette.hover });
    }
    let sort = state.sorted_by().filter(|sort| sort.column == shown.index);
    let colour = if sort.is_some() { palette.text } else { palette.weak };
    let inner = cell.shrink2(vec2(PADDING, 0.0));
    let galley = text::line(painter, &heading, text::semibold(text::SMALL), colour, inner.width());
    let (size, y) = (galley.size(), cell.center().y);
    let side = if let Role::Side(side) = shown.column.role { Some(side) } else { None };
    let left = if shown.is_numeric { inner.right() - size.x } else { inner.left() + side.map_or(0.0, |_| 11.0) };
    painter.galley(pos2(left, y - size.y / 2.0), galley, colour);
    if let Some(side) = side {
        painter.circle_filled(pos2(left - 8.0, y), 3.0, palette.side[side]);
    }
    if let Some(sort) = sort {
        let x = if shown.is_numeric { left - side.map_or(8.0, |_| 17.0) } else { left + size.x + 8.0 };
        let arrow = if sort.descending { Icon::Down } else { Icon::Up };
        arrow.paint(painter, Rect::from_center_size(pos2(x, y), Vec2::splat(12.0)), colour);
    }
}

fn edge_ui(ui: &Ui, shown: &Shown, state: &mut TableState, cell: Rect, id: Id) {
    let grip = Rect::from_x_y_ranges(Rangef::point(cell.right()).expand(3.0), cell.y_range());
    let response = ui.interact(grip, id, Sense::CLICK | Sense::DRAG).on_hover_and_drag_cursor(CursorIcon::ResizeColumn);
    if response.double_clicked() {
        state.dragged_widths.remove(&shown.column.key);
    } else if response.dragged() {
        state.dragged_widths.insert(shown.column.key.clone(), (cell.width() + response.drag_delta().x).max(MIN_WIDTH));
    }
    if response.hovered() || response.dragged() {
        ui.painter().vline(cell.right(), cell.y_range().shrink(4.0), Stroke::new(2.0, ui.palette().accent));
    }
}
