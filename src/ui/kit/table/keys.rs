//! A table by keyboard.

use eframe::egui::{Event, EventFilter, Key, Modifiers, Response, Ui};

use super::{ROW_HEIGHT, TableResponse, TableState};
use crate::compare::table::Table;
use crate::export::csv;

pub fn handle(ui: &Ui, focus: &Response, state: &mut TableState, table: &Table, response: &mut TableResponse) {
    if !(focus.has_focus() || state.takes_free_keys && ui.memory(|memory| memory.focused().is_none())) {
        return;
    }
    let arrows = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(focus.id, arrows));
    let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as isize;
    let (page, all) = ((focus.rect.height() / ROW_HEIGHT) as isize - 1, state.visible.len() as isize);
    let strides = [(Key::ArrowDown, Key::ArrowUp, 1), (Key::PageDown, Key::PageUp, page), (Key::End, Key::Home, all)];
    let by: isize = strides.into_iter().map(|(down, up, stride)| (presses(down) - presses(up)) * stride).sum();
    if by != 0 && all > 0 {
        let from = state.cursor_index().map_or(-1, |index| index as isize);
        pick_place(state, state.visible[(from + by).clamp(0, all - 1) as usize]);
        focus.request_focus();
    }
    let (Some(row), Some(place)) = (state.cursor, state.cursor_place()) else { return };
    let with_descendants = ui.input(|input| input.modifiers.shift);
    match (presses(Key::ArrowRight) - presses(Key::ArrowLeft), state.is_open(place)) {
        (1.., Some(true)) if !with_descendants => pick_place(state, place + 1),
        (1.., Some(_)) => state.set_open(place, true, with_descendants),
        (..=-1, Some(true)) => state.set_open(place, false, with_descendants),
        (..=-1, _) => state.line(place).parent.into_iter().for_each(|parent| pick_place(state, parent)),
        _ => {}
    }
    if presses(Key::Enter) > 0 {
        response.opened = Some(row);
    }
    if focus.has_focus() && ui.input(|input| input.events.contains(&Event::Copy)) {
        ui.copy_text(csv::for_clipboard(table, &[row]));
    }
}

fn pick_place(state: &mut TableState, place: u32) {
    state.pick(state.line(place).row as usize);
}
