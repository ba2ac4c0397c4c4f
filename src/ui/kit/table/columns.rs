//! The chosen columns, and their widths.

use eframe::egui::{FontId, Rangef, Ui};

use super::{PADDING, TableState};
use crate::analysis::names::short_name;
use crate::compare::table::{Column, Role, Table};
use crate::model::{Unit, Value};
use crate::ui::kit::{Kit, side_key, text};

pub const BAR_WIDTH: f32 = 52.0;
pub const MIN_WIDTH: f32 = 40.0;
const MIN_NAME_WIDTH: f32 = 150.0;
const TREE_NAME_WIDTH: f32 = 240.0;
const MAX_FITTED_WIDTH: f32 = 300.0;
/// Room in a heading for the sort arrow or the side's dot.
const MARK_WIDTH: f32 = 12.0;
const SAMPLED_ROWS: usize = 32;

pub struct Shown<'a> {
    /// Among the table's columns.
    pub index: usize,
    pub column: &'a Column,
    pub is_name: bool,
    pub title: Option<&'a str>,
    pub higher_is_better: bool,
    pub is_optional: bool,
    pub is_plain: bool,
    pub has_bar: bool,
    pub is_numeric: bool,
    /// From the table's left edge.
    pub span: Rangef,
}

impl<'a> Shown<'a> {
    pub fn new(index: usize, column: &'a Column, is_name: bool) -> Self {
        Self {
            index,
            column,
            is_name,
            title: None,
            higher_is_better: false,
            is_optional: false,
            is_plain: false,
            has_bar: column.role == Role::Diff,
            is_numeric: false,
            span: Rangef::NOTHING,
        }
    }

    pub fn measure_heading(&self, ui: &Ui) -> String {
        self.title.map_or_else(|| ui.language().heading(self.column.measure), |key| ui.words(key))
    }

    pub fn heading(&self, ui: &Ui) -> String {
        match self.column.role {
            Role::Single => self.measure_heading(ui),
            Role::Side(side) => ui.words(side_key(side)),
            Role::Diff => ui.words("heading-difference"),
            Role::Ratio => ui.words("heading-ratio"),
        }
    }

    fn samples(&self, table: &Table) -> impl Iterator<Item = Value> {
        let stride = (table.rows / SAMPLED_ROWS).max(1);
        let rows = (0..table.rows.min(SAMPLED_ROWS)).chain((0..table.rows).step_by(stride));
        rows.map(|row| self.column.cell(row)).filter(|value| !matches!(value, Value::Blank))
    }

    fn fitted_width(&self, ui: &Ui, table: &Table, is_tree: bool) -> f32 {
        let width = |words: &str, font: FontId| {
            text::line(ui.painter(), words, font, ui.palette().text, MAX_FITTED_WIDTH).size().x
        };
        let cells = self.samples(table).map(|value| match value {
            Value::Word(_) => width(&ui.spell(&value), text::regular(text::BODY)) + PADDING,
            // A row that was not sampled may hold the unit's widest number.
            Value::Number(_, unit) | Value::Change(_, unit) if self.column.role != Role::Ratio => {
                let widest = if unit == Unit::Bytes { "−0000.0 MiB" } else { "−000.0 ms" };
                width(&ui.spell(&value), text::regular(text::BODY)).max(width(widest, text::regular(text::BODY)))
            }
            _ => width(&short_name(&ui.spell(&value)), text::regular(text::BODY)),
        });
        let bar = if self.has_bar { BAR_WIDTH + PADDING } else { 0.0 };
        let heading = width(&self.heading(ui), text::semibold(text::SMALL)) + MARK_WIDTH;
        let widest = match self.is_name {
            true if is_tree => TREE_NAME_WIDTH,
            true => cells.fold(MIN_NAME_WIDTH, f32::max),
            false => cells.fold(0.0, f32::max),
        };
        (widest + bar).max(heading).ceil() + 2.0 * PADDING + 1.0
    }
}

/// What a column's sampled cells say about it.
#[derive(Clone, Copy)]
pub struct Fit {
    width: f32,
    is_numeric: bool,
    is_empty: bool,
}

impl Fit {
    fn new(ui: &Ui, shown: &Shown, table: &Table, is_tree: bool) -> Self {
        let first_known = shown.samples(table).find(|value| *value != Value::Unknown);
        let is_empty = first_known.is_none();
        let is_numeric = first_known.map_or(shown.column.role != Role::Single, |value| value.number().is_some());
        Self { width: shown.fitted_width(ui, table, is_tree), is_numeric: is_numeric && !shown.is_name, is_empty }
    }
}

/// Samples the columns that have not been seen yet.
pub fn fit(ui: &Ui, columns: &mut [Shown], state: &mut TableState, table: &Table, is_tree: bool) {
    for shown in columns {
        let fit = state.fits.entry(shown.column.key.clone()).or_insert_with(|| Fit::new(ui, shown, table, is_tree));
        shown.is_numeric = fit.is_numeric;
    }
}

/// Drops the optional columns that must go, and shares the width that is left among the names.
pub fn lay_out(columns: &mut Vec<Shown>, state: &TableState, available: f32) {
    let fit = |shown: &Shown| state.fits[&shown.column.key];
    let fixed_width = |shown: &Shown| {
        state.dragged_widths.get(&shown.column.key).copied().or((!shown.is_name).then(|| fit(shown).width))
    };
    let filled: Vec<&str> =
        columns.iter().filter(|shown| !fit(shown).is_empty).map(|shown| shown.column.measure).collect();
    columns.retain(|shown| !shown.is_optional || filled.contains(&shown.column.measure));
    while columns.iter().map(|shown| fit(shown).width).sum::<f32>() > available
        && let Some(measure) = columns.iter().rfind(|shown| shown.is_optional).map(|shown| shown.column.measure)
    {
        columns.retain(|shown| !(shown.is_optional && shown.column.measure == measure));
    }
    let flexible = columns.iter().filter(|shown| fixed_width(shown).is_none()).count().max(1);
    let spare = available - columns.iter().filter_map(fixed_width).sum::<f32>();
    let share = (spare / flexible as f32).floor().max(MIN_NAME_WIDTH);
    let mut left = 0.0;
    for shown in columns {
        shown.span = Rangef::new(left, left + fixed_width(shown).unwrap_or(share));
        left = shown.span.max;
    }
}
