//! The tables under the plot.

use std::sync::Arc;

use eframe::egui::{Align, Button, Layout, Ui};

use super::stacks::stacks_ui;
use super::state::State;
use crate::analysis::memory::Space;
use crate::compare::memory::{AllocationRow, Holder, MemoryComparison, MemoryRow};
use crate::compare::table::{Rows, Table};
use crate::model::{Message, Side, Value};
use crate::ui::kit::{self, Icon, Kit, RowFilter, TableState, TableUi};
use crate::ui::page::{PageId, Selection, View};

/// In less room than this, the table needs all of it.
const WIDTH_FOR_STACKS: f32 = 800.0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Alive,
    Allocations,
    Blocks,
    Modules,
}

#[derive(Default)]
pub struct Holders {
    tab: Tab,
    /// By tab.
    tables: [TableState; 4],
}

/// Those that have something to show, each with its key.
fn tabs(memory: &MemoryComparison, state: &State, space: Option<Space>) -> Vec<(Tab, &'static str)> {
    let own = space.map(|space| memory.of_space(space));
    let has_alive = own.is_some_and(|own| own.rows.first().is_some_and(|row| row.alive.either().is_some()));
    let tabs = [
        has_alive.then_some((Tab::Alive, if state.is_at_peaks() { "memory-tab-peak" } else { "memory-tab-instant" })),
        own.map(|_| (Tab::Allocations, "memory-tab-allocations")),
        (space == Some(Space::Device) && !memory.allocations.is_empty()).then_some((Tab::Blocks, "memory-tab-blocks")),
        (!memory.modules.is_empty()).then_some((Tab::Modules, "memory-tab-modules")),
    ];
    tabs.into_iter().flatten().collect()
}

impl Holders {
    fn tab(&self, tabs: &[(Tab, &str)]) -> Tab {
        tabs.iter().find(|(tab, _)| *tab == self.tab).or(tabs.first()).map_or(Tab::Allocations, |(tab, _)| *tab)
    }

    /// `None` for the tabs whose rows are not holders.
    fn rows<'a>(
        tab: Tab,
        memory: &'a MemoryComparison,
        state: &'a State,
        space: Option<Space>,
    ) -> Option<&'a Rows<MemoryRow>> {
        let at_peaks = &memory.of_space(space.unwrap_or(Space::Device)).rows;
        match tab {
            Tab::Alive => Some(state.alive.as_ref().unwrap_or(at_peaks)),
            Tab::Allocations => Some(at_peaks),
            Tab::Blocks | Tab::Modules => None,
        }
    }

    pub fn table(&self, memory: &MemoryComparison, state: &State, space: Option<Space>) -> Arc<Table> {
        let tab = self.tab(&tabs(memory, state, space));
        let other = if tab == Tab::Blocks { &memory.allocations.table } else { &memory.modules.table };
        Self::rows(tab, memory, state, space).map_or(other, |rows| &rows.table).clone()
    }

    pub fn ui(&mut self, ui: &mut Ui, view: &mut View, state: &mut State, space: Option<Space>) {
        let comparison = view.comparison.clone();
        let (memory, tabs) = (&comparison.memory, tabs(&comparison.memory, state, space));
        let mut tab = self.tab(&tabs);
        ui.horizontal(|ui| {
            if kit::segmented_ui(ui, &mut tab, &tabs) {
                self.tab = tab;
            }
            if tab == Tab::Alive {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| moments_ui(ui, view, state));
            }
        });
        let table_state = &mut self.tables[tab as usize];
        if tab == Tab::Blocks {
            return blocks_ui(ui, view, state, &memory.allocations, table_state);
        }
        let Some(rows) = Self::rows(tab, memory, state, space).cloned() else {
            TableUi::new(&memory.modules.table)
                .name("name")
                .measure("reserved_bytes")
                .search(view.search)
                .show(ui, table_state);
            return;
        };
        if tab != Tab::Alive || ui.available_width() < WIDTH_FOR_STACKS {
            return holders_ui(ui, view, state, &rows, tab, table_state);
        }
        kit::split_ui(ui, 0.62, |[left, right]| {
            holders_ui(left, view, state, &rows, tab, table_state);
            right.add_space(8.0);
            if let Some(holder) = stacks_ui(right, &rows, state.totals(), state.holder) {
                state.select(view, Some(holder));
            }
        });
    }
}

fn holders_ui(
    ui: &mut Ui,
    view: &mut View,
    state: &mut State,
    rows: &Rows<MemoryRow>,
    tab: Tab,
    table_state: &mut TableState,
) {
    let (holder, table) = (state.holder, TableUi::new(&rows.table).name("name").search(view.search));
    let table = if tab == Tab::Alive {
        let rows = rows.clone();
        let holds_any =
            RowFilter::new("alive", move |row| rows[row].alive.any(|bytes| bytes.is_some_and(|bytes| bytes != 0.0)));
        table.measure("bytes_at_peak").measure("alive_bytes").filter(Some(holds_any))
    } else {
        let table = table.measure("bytes").titled("memory-allocated-per-step").sorted_by("diff_bytes");
        table.measure("allocations").measure("lifetime_us").titled("memory-mean-lifetime").optional()
    };
    let response = table.follow(holder, |row| Some(rows[row].holder) == holder).show(ui, table_state);
    if let Some(row) = response.picked {
        state.select(view, Some(rows[row].holder));
    }
    if let Some(Holder::Operator(Some(name))) = response.opened.map(|row| rows[row].holder) {
        view.go(PageId::Operators, Selection::Operator(name));
    }
}

fn blocks_ui(
    ui: &mut Ui,
    view: &mut View,
    state: &mut State,
    rows: &Rows<AllocationRow>,
    table_state: &mut TableState,
) {
    let table = TableUi::new(&rows.table).name("operator").rest().sorted_by("bytes").search(view.search);
    let response = table.show(ui, table_state);
    if let Some(row) = response.picked {
        state.select(view, Some(rows[row].holder));
    }
    if let Some(row) = response.opened {
        view.go(PageId::Timeline, Selection::Instant(rows[row].side, rows[row].at));
    }
}

/// From the right: when each side's marker is, as a way to the timeline.
fn moments_ui(ui: &mut Ui, view: &mut View, state: &mut State) {
    let Some(chart) = state.chart.clone() else { return };
    if !state.is_at_peaks() && kit::icon_button_ui(ui, Icon::Close, "memory-back-to-peaks").clicked() {
        state.mark_peaks();
    }
    for side in [Side::Cand, Side::Base] {
        let Some(index) = state.marks[side].filter(|_| ui.available_width() > 170.0) else { continue };
        let button = Button::new((
            kit::dot(ui.palette().side[side]),
            ui.say(&chart.moment(side, index)),
            Icon::Right.atom(None),
        ));
        let hint = Message::new("memory-open-timeline").with("side", Value::Word(side.key()));
        if ui.add(button.frame_when_inactive(false)).on_hover_text(ui.say(&hint)).clicked() {
            chart.open_timeline(view, side, index);
        }
    }
}
