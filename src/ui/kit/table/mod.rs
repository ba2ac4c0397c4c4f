//! One virtual table for any [`Table`], flat or as a tree.
//!
//! Columns are chosen by key, and a key that the table lacks is passed over. A row whose `verdict` is `noise` is
//! dimmed, and one whose `status` is `added`, `removed` or `replaced` is tinted.

mod cells;
mod columns;
mod header;
mod keys;
mod order;
mod rows;
mod state;
mod tools;

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use columns::Shown;
use eframe::egui::{Id, Rect, Role as AccessRole, Sense, Ui, WidgetInfo, vec2};
pub use order::RowFilter;
use order::{Query, Sort};
pub use state::TableState;

use super::Kit;
use crate::compare::table::{Column, Role, Table};

const ROW_HEIGHT: f32 = 26.0;
/// Between a cell's edge and its text.
const PADDING: f32 = 8.0;

/// Rows are numbered as in the table, whatever their order on screen.
#[derive(Clone, Copy, Debug, Default)]
pub struct TableResponse {
    /// Clicked, or reached by keyboard.
    pub picked: Option<usize>,
    /// Picked with the pointer.
    pub clicked: Option<usize>,
    /// Double-clicked, or confirmed with Enter.
    pub opened: Option<usize>,
    pub hovered: Option<usize>,
}

type RowTest<'a> = Box<dyn Fn(usize) -> bool + 'a>;
type RowMenu<'a> = Box<dyn FnMut(&mut Ui, usize) + 'a>;

#[must_use]
pub struct TableUi<'a> {
    table: &'a Arc<Table>,
    columns: Vec<Shown<'a>>,
    /// Where the columns that were chosen last begin.
    last_chosen: usize,
    query: Query,
    follow: Option<(Id, RowTest<'a>)>,
    menu: Option<RowMenu<'a>>,
    max_rows: Option<usize>,
    verdict_key: &'a str,
}

impl<'a> TableUi<'a> {
    pub fn new(table: &'a Arc<Table>) -> Self {
        Self {
            table,
            columns: Vec::new(),
            last_chosen: 0,
            query: Query::new(table),
            follow: None,
            menu: None,
            max_rows: None,
            verdict_key: "verdict",
        }
    }

    /// A column that takes the spare width, shortens kernel names and, in a tree, is indented.
    pub fn name(self, key: &str) -> Self {
        self.add(|column| column.key == key, true)
    }

    pub fn column(self, key: &str) -> Self {
        self.add(|column| column.key == key, false)
    }

    /// Every column of one measure: both sides, and the difference and ratio where the table has them.
    pub fn measure(self, measure: &str) -> Self {
        self.add(|column| column.measure == measure, false)
    }

    /// A measure without its ratio, where width is short.
    pub fn brief_measure(self, measure: &str) -> Self {
        self.add(|column| column.measure == measure && column.role != Role::Ratio, false)
    }

    /// Every column that has not been chosen yet.
    pub fn rest(self) -> Self {
        self.add(|_| true, false)
    }

    fn add(mut self, wanted: impl Fn(&Column) -> bool, is_name: bool) -> Self {
        self.last_chosen = self.columns.len();
        for (index, column) in self.table.columns.iter().enumerate() {
            if wanted(column) && self.columns.iter().all(|shown| shown.index != index) {
                self.columns.push(Shown::new(index, column, is_name));
            }
        }
        self
    }

    /// Gives the measure that was chosen last the heading under this catalogue key.
    pub fn titled(mut self, key: &'a str) -> Self {
        self.last_measure().for_each(|shown| shown.title = Some(key));
        self
    }

    /// Colours a rise in the measure that was chosen last as good, as for a bandwidth.
    pub fn higher_is_better(mut self) -> Self {
        self.last_measure().for_each(|shown| shown.higher_is_better = true);
        self
    }

    /// Leaves the measure that was chosen last out where it is empty, or where width is short. The last go first.
    pub fn optional(mut self) -> Self {
        self.last_measure().for_each(|shown| shown.is_optional = true);
        self
    }

    /// Draws no bar beside the last measure's differences, as where each row has its own unit.
    pub fn without_bars(mut self) -> Self {
        self.last_measure().for_each(|shown| shown.has_bar = false);
        self
    }

    /// Shows the columns chosen so far as they are: no text is taken for a kernel's name, and no change for good or bad.
    pub fn plain(mut self) -> Self {
        self.columns.iter_mut().for_each(|shown| (shown.is_plain, shown.has_bar) = (true, false));
        self
    }

    /// Dims the rows that are noise by another column than `verdict`.
    pub fn judged_by(mut self, key: &'a str) -> Self {
        self.verdict_key = key;
        self
    }

    fn last_measure(&mut self) -> impl Iterator<Item = &mut Shown<'a>> {
        self.columns[self.last_chosen..].iter_mut()
    }

    /// Largest first, and a difference by its size, until the user sorts. Otherwise rows keep the table's order.
    pub fn sorted_by(mut self, key: &str) -> Self {
        self.query.terms.sort = self.index_of(key).map(|column| Sort { column, descending: true });
        self
    }

    /// Keeps the rows that have this text in a chosen column, in any letter case.
    pub fn search(mut self, text: &str) -> Self {
        self.query.terms.search = text.trim().to_owned();
        self
    }

    pub fn filter(mut self, filter: Option<RowFilter>) -> Self {
        self.query.set_filter(filter);
        self
    }

    /// Nests the rows by a column of depths. The table must list parents first.
    pub fn tree(mut self, depth_key: &str) -> Self {
        self.query.terms.depth = self.index_of(depth_key);
        self
    }

    /// Highlights and reveals a row that `is_selected`. Rows are only tested when `selection` or the table changes.
    pub fn follow(mut self, selection: impl Hash + Debug, is_selected: impl Fn(usize) -> bool + 'a) -> Self {
        self.follow = Some((Id::unique(selection), Box::new(is_selected)));
        self
    }

    /// More entries for a row's context menu.
    pub fn menu(mut self, entries: impl FnMut(&mut Ui, usize) + 'a) -> Self {
        self.menu = Some(Box::new(entries));
        self
    }

    /// As tall as its rows, up to this many. Otherwise the table takes all the height that is left.
    pub fn max_rows(mut self, rows: usize) -> Self {
        self.max_rows = Some(rows);
        self
    }

    /// Only the first rows of the order, and as tall as they are. Not for a tree.
    pub fn first(mut self, rows: usize) -> Self {
        self.query.terms.first = Some(rows);
        self.max_rows(rows)
    }

    fn index_of(&self, key: &str) -> Option<usize> {
        self.table.columns.iter().position(|column| column.key == key)
    }

    pub fn show(mut self, ui: &mut Ui, state: &mut TableState) -> TableResponse {
        self.query.terms.columns = self.columns.iter().map(|shown| shown.index).collect();
        self.query.terms.language = ui.language();
        state.turn_to(self.table, ui.language());
        columns::fit(ui, &mut self.columns, state, self.table, self.query.terms.depth.is_some());
        self.query.terms.searched = self
            .columns
            .iter()
            .filter(|shown| !shown.is_numeric || shown.column.role == Role::Single)
            .map(|shown| shown.index)
            .collect();
        state.refresh(ui.ctx(), self.query.clone());
        if let Some((selection, is_selected)) = &self.follow {
            state.follow(*selection, is_selected);
        }
        let scroll_bar = if self.max_rows.is_some_and(|most| state.visible.len() <= most) { 0.0 } else { PADDING };
        columns::lay_out(&mut self.columns, state, ui.available_width() - scroll_bar);
        let header_height = header::height(&self.columns);
        let height = match self.max_rows {
            Some(most) => header_height + ROW_HEIGHT * state.visible.len().clamp(1, most.max(1)) as f32,
            None => ui.available_height().max(header_height + 3.0 * ROW_HEIGHT),
        };
        let (id, rect) = ui.allocate_space(vec2(ui.available_width(), height));
        let (header, body): (Rect, Rect) = rect.split_top_bottom_at_y(rect.top() + header_height);
        let focus = ui.interact(body, id, Sense::focusable_noninteractive());
        focus.widget_info(|| WidgetInfo::labeled(AccessRole::Table, true, ui.language().title(self.table.name)));

        let mut response = TableResponse::default();
        keys::handle(ui, &focus, state, self.table, &mut response);
        let scrolled = rows::body_ui(ui, &mut self, state, &focus, &mut response);
        header::header_ui(ui, &self.columns, state, header, scrolled, id);
        response.picked = response.picked.or(state.take_pick());
        response
    }
}
