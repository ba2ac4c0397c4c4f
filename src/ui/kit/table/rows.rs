//! The rows that are in view.

use eframe::egui::{
    Align2, Id, Rect, Response, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, UiBuilder, WidgetInfo, vec2,
};

use super::cells::{Cell, Look, expander_rect};
use super::columns::Shown;
use super::{ROW_HEIGHT, TableResponse, TableState, TableUi};
use crate::export::csv;
use crate::model::Value;
use crate::ui::kit::{Kit, progress_ui, text};

/// Returns how far the rows are scrolled to the side.
pub fn body_ui(
    ui: &mut Ui,
    table: &mut TableUi,
    state: &mut TableState,
    focus: &Response,
    response: &mut TableResponse,
) -> f32 {
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(focus.rect).id_salt(focus.id));
    ui.shrink_clip_rect(focus.rect);
    ui.allow_widget_id_changes_in(focus.rect);
    ui.spacing_mut().item_spacing.y = 0.0;
    if let Some(index) = state.take_reveal() {
        state.scroll_y = scroll_to(index, state.scroll_y, focus.rect.height());
    }
    let total = state.visible.len();
    let furthest = (total as f32 * ROW_HEIGHT - focus.rect.height()).max(0.0);
    let area = ScrollArea::both().auto_shrink(false).min_scrolled_height(0.0);
    let area = area.vertical_scroll_offset(state.scroll_y.clamp(0.0, furthest));
    let width = table.columns.last().map_or(0.0, |last| last.span.max).max(focus.rect.width());
    let output = area.show_rows(ui, ROW_HEIGHT, total, |ui, indices| {
        // Opening a row changes what is visible, so the places are read first.
        let places = state.visible[indices].to_vec();
        for place in places {
            let (_, rect) = ui.allocate_space(vec2(width, ROW_HEIGHT));
            let row = Row { place, index: state.line(place).row as usize, rect, focus };
            row.ui(ui, table, state, response);
        }
    });
    state.scroll_y = output.state.clamped_offset().y;
    if let Some(progress) = state.task.progress() {
        progress_ui(&mut ui.new_child(UiBuilder::new().max_rect(focus.rect)), progress, focus.rect.width());
    } else if total == 0 {
        let key = if table.table.rows == 0 { "rows-none" } else { "rows-none-match" };
        let at = focus.rect.center_top() + vec2(0.0, (focus.rect.height() / 2.0).min(60.0));
        ui.painter().text(at, Align2::CENTER_CENTER, ui.words(key), text::regular(text::BODY), ui.palette().faint);
    }
    output.state.clamped_offset().x
}

/// Moves a neighbouring row just into view, and a far one to the middle.
fn scroll_to(index: usize, offset: f32, height: f32) -> f32 {
    let top = index as f32 * ROW_HEIGHT;
    let nearest = offset.min(top).max(top + ROW_HEIGHT - height);
    if (nearest - offset).abs() <= 2.0 * ROW_HEIGHT { nearest } else { top - height / 2.0 }
}

struct Row<'a> {
    place: u32,
    index: usize,
    rect: Rect,
    focus: &'a Response,
}

impl Row<'_> {
    fn ui(&self, ui: &Ui, table: &mut TableUi, state: &mut TableState, outcome: &mut TableResponse) {
        let response = ui.interact(self.rect, self.focus.id.with(self.index), Sense::CLICK);
        let selected = state.cursor == Some(self.index);
        response.widget_info(|| self.description(ui, &table.columns, selected));
        let word = |key| match table.table.cell(key, self.index) {
            Value::Word(word) => Some(word),
            _ => None,
        };
        self.paint_background(ui, &response, selected, word("status"));
        let nesting = table.query.terms.depth.map(|_| (state.line(self.place).depth, state.is_open(self.place)));
        let verdict = word(table.verdict_key);
        let look = Look { dimmed: verdict == Some("noise"), judged: verdict.is_some(), nesting };
        let mut mark = word("status").filter(|_| table.columns.iter().all(|shown| shown.column.key != "status"));
        let mut on_expander = false;
        for shown in &table.columns {
            let rect = self.cell_rect(shown);
            if !ui.is_rect_visible(rect) {
                continue;
            }
            let cell =
                Cell { shown, value: shown.column.cell(self.index), rect, look, mark: mark.take_if(|_| shown.is_name) };
            let is_cut = cell.paint(ui, state.order.peaks[shown.index]);
            let pointer = response.hover_pos().filter(|&pointer| rect.contains(pointer));
            if let (Some(pointer), Some((depth, Some(_)))) = (pointer, nesting.filter(|_| shown.is_name)) {
                on_expander = expander_rect(rect, depth).expand(5.0).contains(pointer);
            }
            if pointer.is_some() && is_cut && !on_expander {
                response.clone().on_hover_text_at_pointer(ui.spell(&cell.value));
            }
            if pointer.is_some() && response.secondary_clicked() {
                let text = ui.spell(&cell.value);
                ui.data_mut(|data| data.insert_temp(self.clicked_cell_id(), text));
            }
        }
        if response.clicked() || response.secondary_clicked() {
            self.focus.request_focus();
            match state.is_open(self.place).filter(|_| on_expander && response.clicked()) {
                Some(open) => state.set_open(self.place, !open, ui.input(|input| input.modifiers.shift)),
                None => state.pick(self.index),
            }
        }
        outcome.opened = outcome.opened.or((response.double_clicked() && !on_expander).then_some(self.index));
        outcome.clicked = outcome.clicked.or((response.clicked() && !on_expander).then_some(self.index));
        outcome.hovered = outcome.hovered.or(response.hovered().then_some(self.index));
        response.context_menu(|ui| self.menu_ui(ui, table));
    }

    fn cell_rect(&self, shown: &Shown) -> Rect {
        let left = self.rect.left();
        Rect::from_x_y_ranges(left + shown.span.min..=left + shown.span.max, self.rect.y_range())
    }

    fn clicked_cell_id(&self) -> Id {
        self.focus.id.with("clicked cell")
    }

    fn paint_background(&self, ui: &Ui, response: &Response, selected: bool, status: Option<&str>) {
        let (palette, painter) = (ui.palette(), ui.painter());
        let marked = status.and_then(|status| palette.keyword(status));
        let fill = match marked {
            _ if selected => Some(palette.selection),
            _ if response.hovered() => Some(palette.hover),
            marked => marked.map(|colour| palette.surface.lerp_to_gamma(colour, 0.06)),
        };
        fill.map(|fill| painter.rect_filled(self.rect, 0, fill));
        marked.map(|colour| painter.rect_filled(self.rect.with_max_x(self.rect.left() + 2.0), 0, colour));
        painter.hline(self.rect.x_range(), self.rect.bottom() - 0.5, Stroke::new(1.0, palette.rule));
        if selected && self.focus.has_focus() {
            painter.rect_stroke(self.rect, 2, (1.0, palette.accent.gamma_multiply(0.6)), StrokeKind::Inside);
        }
    }

    /// The row's first text names it, and every cell is its value.
    fn description(&self, ui: &Ui, columns: &[Shown], selected: bool) -> WidgetInfo {
        let cells = columns.iter().map(|shown| (shown, ui.spell(&shown.column.cell(self.index))));
        let cells: Vec<_> = cells.filter(|(_, text)| !text.is_empty()).collect();
        let name = cells.iter().find(|(shown, _)| shown.is_name).or(cells.first());
        let value = cells.iter().map(|(shown, text)| format!("{} {text}", shown.heading(ui)));
        WidgetInfo {
            current_text_value: Some(value.collect::<Vec<_>>().join(", ")),
            ..WidgetInfo::selected(Role::Row, true, selected, name.map_or("", |(_, text)| text))
        }
    }

    fn menu_ui(&self, ui: &mut Ui, table: &mut TableUi) {
        if let Some(entries) = &mut table.menu {
            entries(ui, self.index);
        }
        if ui.button(ui.words("copy-cell")).clicked() {
            ui.copy_text(ui.data(|data| data.get_temp(self.clicked_cell_id())).unwrap_or_default());
        }
        if ui.button(ui.words("copy-row")).clicked() {
            ui.copy_text(csv::for_clipboard(table.table, &[self.index]));
        }
    }
}
