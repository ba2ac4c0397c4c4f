//! Typed tables. The window and every export read the same cells, so they cannot disagree.

use std::ops::Deref;
use std::sync::Arc;

use crate::model::{Figure, Side, Unit, Value};

/// A column's part in its measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Single,
    Side(Side),
    Diff,
    Ratio,
}

pub struct Column {
    /// The name in exports: `base_host_us`.
    pub key: String,
    /// What the columns of one figure share: `host_us`.
    pub measure: &'static str,
    pub role: Role,
    cell: Box<dyn Fn(usize) -> Value + Send + Sync>,
}

impl Column {
    pub fn cell(&self, row: usize) -> Value {
        (self.cell)(row)
    }
}

/// Rows of any type, seen as cells. A cell is made when it is asked for.
pub struct Table {
    /// The file's and the sheet's name.
    pub name: &'static str,
    pub rows: usize,
    pub columns: Vec<Column>,
}

impl Table {
    pub fn column(&self, key: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.key == key)
    }

    /// Blank where the table has no such column.
    pub fn cell(&self, key: &str, row: usize) -> Value {
        self.column(key).map_or(Value::Blank, |column| column.cell(row))
    }
}

/// Typed rows, and the table that shows them.
pub struct Rows<R> {
    rows: Arc<Vec<R>>,
    pub table: Arc<Table>,
}

impl<R> Clone for Rows<R> {
    fn clone(&self) -> Self {
        Self { rows: self.rows.clone(), table: self.table.clone() }
    }
}

impl<R> Deref for Rows<R> {
    type Target = [R];
    fn deref(&self) -> &[R] {
        &self.rows
    }
}

impl<R: Send + Sync + 'static> Rows<R> {
    pub fn define(name: &'static str, rows: Vec<R>) -> Definition<R> {
        Definition { table: Table { name, rows: rows.len(), columns: Vec::new() }, rows: Arc::new(rows) }
    }
}

/// A table whose columns are being listed.
pub struct Definition<R> {
    rows: Arc<Vec<R>>,
    table: Table,
}

impl<R: Send + Sync + 'static> Definition<R> {
    /// A column with a key and role of the caller's choice.
    pub fn custom(
        mut self,
        key: impl Into<String>,
        measure: &'static str,
        role: Role,
        cell: impl Fn(&R) -> Value + Send + Sync + 'static,
    ) -> Self {
        let rows = self.rows.clone();
        self.table.columns.push(Column { key: key.into(), measure, role, cell: Box::new(move |row| cell(&rows[row])) });
        self
    }

    pub fn column<V: Into<Value>>(self, key: &'static str, cell: impl Fn(&R) -> V + Send + Sync + 'static) -> Self {
        self.custom(key, key, Role::Single, move |row| cell(row).into())
    }

    /// `base_<measure>` and `cand_<measure>`.
    pub fn paired<V: Into<Value>>(
        self,
        measure: &'static str,
        cell: impl Fn(&R, Side) -> V + Clone + Send + Sync + 'static,
    ) -> Self {
        Side::BOTH.into_iter().fold(self, |table, side| {
            let cell = cell.clone();
            table.custom(format!("{}_{measure}", side.key()), measure, Role::Side(side), move |row| {
                cell(row, side).into()
            })
        })
    }

    /// A number for each side.
    pub fn figure(
        self,
        measure: &'static str,
        unit: Unit,
        figure: impl Fn(&R) -> Figure + Clone + Send + Sync + 'static,
    ) -> Self {
        self.paired(measure, move |row, side| Value::measured(figure(row)[side], unit))
    }

    /// A number for each side, then their [`Self::difference`].
    pub fn compared(
        self,
        measure: &'static str,
        unit: Unit,
        figure: impl Fn(&R) -> Figure + Clone + Send + Sync + 'static,
    ) -> Self {
        self.figure(measure, unit, figure.clone()).difference(measure, unit, figure)
    }

    /// `diff_<measure>` and a ratio: `ratio` for the table's first, `ratio_<measure>` for later ones.
    pub fn difference(
        self,
        measure: &'static str,
        unit: Unit,
        figure: impl Fn(&R) -> Figure + Clone + Send + Sync + 'static,
    ) -> Self {
        let ratio_key = if self.table.column("ratio").is_none() { "ratio".into() } else { format!("ratio_{measure}") };
        let for_ratio = figure.clone();
        self.custom(format!("diff_{measure}"), measure, Role::Diff, move |row| change(figure(row), unit)).custom(
            ratio_key,
            measure,
            Role::Ratio,
            move |row| ratio(for_ratio(row)),
        )
    }

    pub fn finish(self) -> Rows<R> {
        Rows { rows: self.rows, table: Arc::new(self.table) }
    }
}

/// The cell for a figure's difference.
pub fn change(figure: Figure, unit: Unit) -> Value {
    figure.diff().map_or(Value::Blank, |diff| Value::Change(diff, unit))
}

/// The cell for a figure's ratio.
pub fn ratio(figure: Figure) -> Value {
    figure.ratio().map_or(Value::Blank, |ratio| Value::Number(ratio, Unit::Ratio))
}
