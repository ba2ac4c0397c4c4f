//! Tables as CSV.

use std::fmt::NumBuffer;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::cells::Cell;
use super::file::{Draft, write_whole};
use crate::compare::table::Table;
use crate::model::{Message, Result};

/// Without it Excel reads UTF-8 as the system's code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";
const ROWS_PER_TASK: usize = 4096;
const ROWS_IN_MEMORY: usize = 32 * ROWS_PER_TASK;

pub fn write_table(table: &Table, path: &Path) -> Result<()> {
    write_whole(path, |out| fill(table, out))
}

/// Where [`write_folder`] puts a table.
pub fn path_in(folder: &Path, table: &Table) -> PathBuf {
    folder.join(table.name).with_extension("csv")
}

/// Writes one file for each table. If any cannot be written, none is replaced.
pub fn write_folder(tables: &[Arc<Table>], folder: &Path) -> Result<()> {
    let drafts: Vec<Draft> = tables
        .par_iter()
        .map(|table| Draft::write(&path_in(folder, table), |out| fill(table, out)))
        .collect::<Result<_>>()?;
    drafts.into_iter().try_for_each(Draft::publish)
}

/// Some rows under their header, separated by tabs, for pasting into a spreadsheet.
pub fn for_clipboard(table: &Table, rows: &[usize]) -> String {
    let body = encode(table, rows.iter().copied(), b'\t').unwrap_or_default();
    header(table, "\t") + &String::from_utf8_lossy(&body)
}

fn header(table: &Table, separator: &str) -> String {
    table.columns.iter().map(|column| column.key.as_str()).collect::<Vec<_>>().join(separator) + "\n"
}

fn fill(table: &Table, out: &mut dyn Write) -> Result<()> {
    write!(out, "{BYTE_ORDER_MARK}{}", header(table, ","))?;
    for first in (0..table.rows).step_by(ROWS_IN_MEMORY) {
        let batch = (first..table.rows.min(first + ROWS_IN_MEMORY)).into_par_iter().chunks(ROWS_PER_TASK);
        for bytes in batch.map(|rows| encode(table, rows.into_iter(), b',')).collect::<Vec<_>>() {
            out.write_all(&bytes.map_err(Message::verbatim)?)?;
        }
    }
    Ok(())
}

fn encode(table: &Table, rows: impl Iterator<Item = usize>, delimiter: u8) -> csv::Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    let mut field = String::new();
    for row in rows {
        for column in &table.columns {
            field.clear();
            match Cell::from(column.cell(row)) {
                Cell::Empty => {}
                Cell::Number(number) if number as i64 as f64 == number => {
                    field += (number as i64).format_into(&mut NumBuffer::new())
                }
                Cell::Number(number) => field += zmij::Buffer::new().format_finite(number),
                Cell::Text(text) if reads_as_formula(&text) => field.extend(["'", &text]),
                Cell::Text(text) => field.push_str(&text),
            }
            writer.write_field(&field)?;
        }
        writer.write_record(None::<&[u8]>)?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}

fn reads_as_formula(text: &str) -> bool {
    text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@'])
}
