//! What a table remembers between frames.

use std::sync::{Arc, Weak};

use eframe::egui::{Context, Id};
use rustc_hash::FxHashMap;

use super::columns::Fit;
use super::order::{Line, Order, Query, ROWS_IN_A_FRAME, Sort, Terms};
use crate::compare::table::Table;
use crate::export::Language;
use crate::model::Progress;
use crate::ui::kit::{self, Task};

/// A tree opens level by level until it shows this many rows.
const FIRST_ROWS: usize = 12;

#[derive(Default)]
pub struct TableState {
    table: Weak<Table>,
    terms: Option<Terms>,
    pub(super) task: Task<Order>,
    pub(super) order: Order,
    /// By row. Empty until the table's first order is there.
    open: Vec<bool>,
    /// The places that no closed row hides, in order.
    pub(super) visible: Vec<u32>,
    /// The user's choice: a column's key, and whether it descends.
    sort: Option<(String, bool)>,
    pub(super) fits: FxHashMap<String, Fit>,
    pub(super) dragged_widths: FxHashMap<String, f32>,
    pub(super) cursor: Option<usize>,
    followed: Option<Id>,
    reveal: bool,
    pick: Option<usize>,
    pub(super) scroll_y: f32,
    /// It is the page's main table, and gets the keys that no other widget takes.
    pub(super) takes_free_keys: bool,
}

impl TableState {
    /// How many rows pass the search and the filter, once that is known.
    pub fn matches(&self) -> Option<usize> {
        (self.terms.is_some() && !self.task.is_running()).then_some(self.order.lines.len())
    }

    /// Highlights a row, opens its ancestors and scrolls to it.
    pub fn reveal(&mut self, row: usize) {
        (self.cursor, self.reveal) = (Some(row), true);
    }

    pub fn set_all_open(&mut self, open: bool) {
        self.open.fill(open);
        self.list_visible();
    }

    /// Picks the next largest difference in the first column of differences, or with `-1` the one before.
    pub fn step_through_largest(&mut self, by: isize) {
        let largest = &self.order.largest;
        let current = largest.iter().position(|&row| Some(row as usize) == self.cursor);
        let next = current.map_or(0, |at| (at as isize + by).rem_euclid(largest.len() as isize) as usize);
        if let Some(&row) = largest.get(next) {
            self.pick(row as usize);
        }
    }

    pub(super) fn pick(&mut self, row: usize) {
        self.reveal(row);
        self.pick = Some(row);
    }

    pub(super) fn take_pick(&mut self) -> Option<usize> {
        self.pick.take()
    }

    /// Starts over with another table, keeping only the user's sort and widths.
    pub(super) fn turn_to(&mut self, table: &Arc<Table>, language: Language) {
        if self.table.as_ptr() != Arc::as_ptr(table) {
            let (sort, dragged_widths) = (self.sort.take(), std::mem::take(&mut self.dragged_widths));
            *self = Self { table: Arc::downgrade(table), sort, dragged_widths, ..Self::default() };
        } else if self.terms.as_ref().is_some_and(|terms| terms.language != language) {
            self.fits.clear();
        }
    }

    pub(super) fn refresh(&mut self, ctx: &Context, mut query: Query) {
        if let Some((key, descending)) = &self.sort
            && let Some(&column) = query.terms.columns.iter().find(|&&index| query.table.columns[index].key == *key)
        {
            query.terms.sort = Some(Sort { column, descending: *descending });
        }
        if self.terms.as_ref() != Some(&query.terms) {
            self.reveal |= self.terms.replace(query.terms.clone()).is_some_and(|old| old.sort == query.terms.sort);
            if query.table.rows > ROWS_IN_A_FRAME {
                self.task.start(ctx, move |progress| query.run(progress));
            } else if let Ok(order) = query.run(&Progress::default()) {
                self.adopt(order);
            }
        }
        match self.task.poll() {
            Some(Ok(order)) => self.adopt(order),
            Some(Err(failure)) => kit::notify(ctx, failure),
            None => {}
        }
    }

    fn adopt(&mut self, order: Order) {
        self.order = order;
        if self.open.is_empty() {
            self.open = vec![false; self.order.places.len()];
            self.open_first_levels();
        }
        if self.terms.as_ref().is_some_and(|terms| terms.depth.is_some() && !terms.search.is_empty()) {
            self.order.lines.iter().for_each(|line| self.open[line.row as usize] = line.holds_hit);
        }
        self.list_visible();
    }

    fn open_first_levels(&mut self) {
        for _ in 0..FIRST_ROWS {
            self.list_visible();
            if self.visible.len() >= FIRST_ROWS {
                break;
            }
            self.visible.iter().for_each(|&place| self.open[self.order.lines[place as usize].row as usize] = true);
        }
    }

    fn list_visible(&mut self) {
        self.visible.clear();
        let mut place = 0;
        while let Some(line) = self.order.lines.get(place as usize) {
            self.visible.push(place);
            place = if self.open[line.row as usize] { place + 1 } else { line.end };
        }
    }

    pub(super) fn follow(&mut self, selection: Id, is_selected: impl Fn(usize) -> bool) {
        if self.followed != Some(selection) && !self.task.is_running() {
            self.followed = Some(selection);
            if !self.cursor.is_some_and(&is_selected) {
                self.cursor = self.order.lines.iter().map(|line| line.row as usize).find(|&row| is_selected(row));
                self.reveal = true;
            }
        }
    }

    /// The cursor's number among the visible rows, if it has just moved.
    pub(super) fn take_reveal(&mut self) -> Option<usize> {
        if self.task.is_running() || !std::mem::take(&mut self.reveal) {
            return None;
        }
        let mut above = self.order.lines[self.cursor_place()? as usize].parent;
        let mut opened = false;
        while let Some(line) = above.map(|place| self.order.lines[place as usize]) {
            opened |= !std::mem::replace(&mut self.open[line.row as usize], true);
            above = line.parent;
        }
        if opened {
            self.list_visible();
        }
        self.cursor_index()
    }

    pub(super) fn cursor_place(&self) -> Option<u32> {
        *self.order.places.get(self.cursor?)?
    }

    pub(super) fn cursor_index(&self) -> Option<usize> {
        self.visible.binary_search(&self.cursor_place()?).ok()
    }

    pub(super) fn line(&self, place: u32) -> Line {
        self.order.lines[place as usize]
    }

    /// `None` for a row without children.
    pub(super) fn is_open(&self, place: u32) -> Option<bool> {
        let line = self.line(place);
        (line.end > place + 1).then(|| self.open[line.row as usize])
    }

    pub(super) fn set_open(&mut self, place: u32, open: bool, with_descendants: bool) {
        let end = if with_descendants { self.line(place).end } else { place + 1 };
        self.order.lines[place as usize..end as usize].iter().for_each(|line| self.open[line.row as usize] = open);
        self.list_visible();
    }

    pub(super) fn sorted_by(&self) -> Option<Sort> {
        self.terms.as_ref()?.sort
    }

    /// The natural direction first, then the other, then back to the table's own order.
    pub(super) fn cycle_sort(&mut self, column: usize, key: &str, descends_first: bool) {
        let descending = match self.sorted_by().filter(|sort| sort.column == column) {
            None => Some(descends_first),
            Some(sort) => (sort.descending == descends_first).then_some(!descends_first),
        };
        self.sort = descending.map(|descending| (key.to_owned(), descending));
    }
}
