//! Which rows a table shows, and in what order. Nothing here touches the UI, so it can run on a worker.

use std::cmp::Ordering;
use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use eframe::egui::Id;
use rayon::prelude::*;
use regex::{Regex, RegexBuilder};

use crate::compare::table::{Role, Table};
use crate::export::Language;
use crate::model::{Groups, Progress, Result, Value};

/// How many of the largest differences can be stepped through.
const LARGEST: usize = 1000;
/// A larger table is sorted and searched on a worker.
pub const ROWS_IN_A_FRAME: usize = 3000;

/// A test of a row, named by what it depends on so that it is run again only when that changes.
#[derive(Clone)]
pub struct RowFilter(Id, Arc<dyn Fn(usize) -> bool + Send + Sync>);

impl RowFilter {
    pub fn new(name: impl Hash + Debug, keeps: impl Fn(usize) -> bool + Send + Sync + 'static) -> Self {
        Self(Id::unique(name), Arc::new(keeps))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sort {
    pub column: usize,
    pub descending: bool,
}

/// What is asked of a table. It holds none of the rows, so a page out of view keeps no old comparison alive.
#[derive(Clone, Default, PartialEq)]
pub struct Terms {
    pub columns: Vec<usize>,
    /// The columns that may hold text.
    pub searched: Vec<usize>,
    pub depth: Option<usize>,
    pub sort: Option<Sort>,
    pub search: String,
    pub filter: Option<Id>,
    /// Only this many rows are kept, once sorted.
    pub first: Option<usize>,
    pub language: Language,
}

#[derive(Clone)]
pub struct Query {
    pub table: Arc<Table>,
    pub terms: Terms,
    pub filter: Option<RowFilter>,
}

/// A row that passed, at its place on screen.
#[derive(Clone, Copy)]
pub struct Line {
    pub row: u32,
    pub depth: u32,
    pub parent: Option<u32>,
    /// The place after its last descendant.
    pub end: u32,
    /// A descendant has the text that was searched for.
    pub holds_hit: bool,
}

#[derive(Default)]
pub struct Order {
    /// Parents first.
    pub lines: Vec<Line>,
    /// By row.
    pub places: Vec<Option<u32>>,
    /// The largest size in each column of differences, by the table's column.
    pub peaks: Vec<f64>,
    /// Rows by the part of their difference that their children do not explain, largest first.
    pub largest: Vec<u32>,
}

impl Query {
    pub fn new(table: &Arc<Table>) -> Self {
        Self { table: table.clone(), terms: Terms::default(), filter: None }
    }

    pub fn set_filter(&mut self, filter: Option<RowFilter>) {
        self.terms.filter = filter.as_ref().map(|RowFilter(name, _)| *name);
        self.filter = filter;
    }

    /// A table that is ordered within a frame is not split, so the window never waits for a busy pool.
    fn each_row<T: Send>(&self, value: impl Fn(usize) -> T + Send + Sync) -> Vec<T> {
        (0..self.table.rows).into_par_iter().with_min_len(ROWS_IN_A_FRAME).map(value).collect()
    }

    pub fn run(&self, progress: &Progress) -> Result<Order> {
        let parents = self.parents();
        let (kept, holds_hit) = self.sift(&parents);
        progress.check()?;
        let mut rows = self.sorted((0..self.table.rows as u32).filter(|&row| kept[row as usize]).collect());
        rows.truncate(self.terms.first.unwrap_or(usize::MAX));
        progress.check()?;
        let lines = nest(&rows, &parents, &holds_hit);
        let mut places = vec![None; self.table.rows];
        (0..).zip(&lines).for_each(|(place, line)| places[line.row as usize] = Some(place));
        let (mut peaks, mut largest) = (vec![0.0; self.table.columns.len()], None);
        for &index in self.terms.columns.iter().filter(|&&index| self.table.columns[index].role == Role::Diff) {
            progress.check()?;
            let differences = self.each_row(|row| self.table.columns[index].cell(row).number().unwrap_or(0.0));
            peaks[index] = rows.iter().map(|&row| differences[row as usize].abs()).fold(0.0, f64::max);
            largest.get_or_insert_with(|| largest_own(&rows, &parents, &differences));
        }
        Ok(Order { lines, places, peaks, largest: largest.unwrap_or_default() })
    }

    fn parents(&self) -> Vec<Option<u32>> {
        let Some(depths) = self.terms.depth.map(|index| &self.table.columns[index]) else {
            return vec![None; self.table.rows];
        };
        let mut path: Vec<(f64, u32)> = Vec::new();
        let parent_of = |row| {
            let depth = depths.cell(row).number().unwrap_or(0.0);
            while path.pop_if(|(above, _)| *above >= depth).is_some() {}
            let parent = path.last().map(|&(_, parent)| parent);
            path.push((depth, row as u32));
            parent
        };
        (0..self.table.rows).map(parent_of).collect()
    }

    /// Which rows stay, and which have a hit below them. A hit keeps its ancestors and its descendants.
    fn sift(&self, parents: &[Option<u32>]) -> (Vec<bool>, Vec<bool>) {
        let rows = self.table.rows;
        let pattern = RegexBuilder::new(&regex::escape(&self.terms.search)).case_insensitive(true).build();
        let hits: Vec<bool> = match pattern {
            Ok(pattern) if !self.terms.search.is_empty() => self.each_row(|row| self.has(row, &pattern)),
            _ => vec![false; rows],
        };
        let mut kept = Vec::with_capacity(rows);
        for row in 0..rows {
            kept.push(self.terms.search.is_empty() || hits[row] || parents[row].is_some_and(|up| kept[up as usize]));
        }
        if let Some(RowFilter(_, keeps)) = &self.filter {
            kept = self.each_row(|row| kept[row] && keeps(row));
        }
        let mut holds_hit = vec![false; rows];
        for row in (0..rows).rev() {
            if let Some(parent) = parents[row].filter(|_| kept[row]) {
                kept[parent as usize] = true;
                holds_hit[parent as usize] |= hits[row] || holds_hit[row];
            }
        }
        (kept, holds_hit)
    }

    fn has(&self, row: usize, pattern: &Regex) -> bool {
        self.terms.searched.iter().any(|&index| match self.table.columns[index].cell(row) {
            Value::Unknown | Value::Blank | Value::Number(..) | Value::Change(..) => false,
            value => pattern.is_match(&self.terms.language.value(&value)),
        })
    }

    fn sorted(&self, rows: Vec<u32>) -> Vec<u32> {
        let Some(Sort { column, descending }) = self.terms.sort else { return rows };
        let column = &self.table.columns[column];
        let (mut numbers, mut texts, mut empty) = (Vec::new(), Vec::new(), Vec::new());
        for row in rows {
            let value = column.cell(row as usize);
            match value.number() {
                Some(number) => numbers.push((if column.role == Role::Diff { number.abs() } else { number }, row)),
                None if matches!(value, Value::Unknown | Value::Blank) => empty.push(row),
                None => texts.push((self.terms.language.value(&value).to_lowercase(), row)),
            }
        }
        let directed = |order: Ordering| if descending { order.reverse() } else { order };
        numbers.sort_by(|a, b| directed(a.0.total_cmp(&b.0)));
        texts.sort_by(|a, b| directed(a.0.cmp(&b.0)));
        numbers.iter().map(|&(_, row)| row).chain(texts.iter().map(|&(_, row)| row)).chain(empty).collect()
    }
}

/// Puts each row under its parent, with siblings in the order of `rows`.
fn nest(rows: &[u32], parents: &[Option<u32>], holds_hit: &[bool]) -> Vec<Line> {
    let top = parents.len();
    let group = |row: u32| parents[row as usize].map_or(top, |parent| parent as usize);
    let children = Groups::new(top + 1, rows.iter().map(|&row| (group(row), row)));
    let mut lines: Vec<Line> = Vec::with_capacity(rows.len());
    let mut path = vec![(None, children.get(top).iter())];
    while let Some((parent, siblings)) = path.last_mut() {
        let (parent, place) = (*parent, lines.len() as u32);
        if let Some(&row) = siblings.next() {
            let depth = path.len() as u32 - 1;
            lines.push(Line { row, depth, parent, end: place, holds_hit: holds_hit[row as usize] });
            path.push((Some(place), children.get(row as usize).iter()));
        } else {
            path.pop();
            parent.into_iter().for_each(|parent| lines[parent as usize].end = place);
        }
    }
    lines
}

fn largest_own(rows: &[u32], parents: &[Option<u32>], differences: &[f64]) -> Vec<u32> {
    let mut own = differences.to_vec();
    for (parent, difference) in parents.iter().zip(differences) {
        parent.iter().for_each(|&parent| own[parent as usize] -= difference);
    }
    // A parent that did not change only seems to differ when its children moved time among themselves.
    let size = |row: u32| own[row as usize].abs().min(differences[row as usize].abs());
    let larger_first = |a: &u32, b: &u32| size(*b).total_cmp(&size(*a)).then(a.cmp(b));
    let mut largest: Vec<u32> = rows.iter().copied().filter(|&row| size(row) > 0.0).collect();
    if largest.len() > LARGEST {
        largest.select_nth_unstable_by(LARGEST, larger_first);
        largest.truncate(LARGEST);
    }
    largest.sort_unstable_by(larger_first);
    largest
}
