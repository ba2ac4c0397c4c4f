//! Tables as one workbook.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};

use super::cells::Cell;
use super::file::write_whole;
use crate::compare::table::{Role, Table};
use crate::model::{Message, Result};

/// Excel's limit, less the header.
const ROWS_PER_SHEET: usize = 1_048_575;
const CHARACTERS_PER_CELL: usize = 32_767;

pub fn write(tables: &[Arc<Table>], path: &Path) -> Result<()> {
    write_split(tables, path, ROWS_PER_SHEET)
}

fn write_split(tables: &[Arc<Table>], path: &Path, rows_per_sheet: usize) -> Result<()> {
    write_whole(path, |out| {
        let mut workbook = Workbook::new();
        for table in tables {
            for (part, first) in (0..table.rows.max(1)).step_by(rows_per_sheet).enumerate() {
                let name = if part == 0 { table.name.to_owned() } else { format!("{} {}", table.name, part + 1) };
                let rows = first..table.rows.min(first + rows_per_sheet);
                let sheet = workbook.add_worksheet_with_constant_memory();
                sheet.and_then(|sheet| fill(sheet, &name, table, rows)).map_err(Message::verbatim)?;
            }
        }
        workbook.save_to_writer(out).map_err(Message::verbatim)
    })
}

fn fill(sheet: &mut Worksheet, name: &str, table: &Table, rows: Range<usize>) -> Result<(), XlsxError> {
    let heading = Format::new().set_bold().set_background_color(0xE8EBF0);
    let slower = Format::new().set_font_color(0xB3400B).set_num_format("+General;-General;0");
    let faster = slower.clone().set_font_color(0x0B7568);
    sheet.set_name(name)?.set_freeze_panes(1, 0)?;
    sheet.autofilter(0, 0, rows.len() as u32, table.columns.len() as u16 - 1)?;
    for (x, column) in (0..).zip(&table.columns) {
        let longest = rows.clone().take(100).map(|row| match column.cell(row).into() {
            Cell::Text(text) => text.len().min(60),
            _ => 12,
        });
        sheet.set_column_width(x, longest.fold(column.key.len() + 4, usize::max) as f64)?;
        sheet.write_string_with_format(0, x, &column.key, &heading)?;
    }
    for (y, row) in (1..).zip(rows) {
        for (x, column) in (0..).zip(&table.columns) {
            match column.cell(row).into() {
                Cell::Empty => continue,
                Cell::Number(number) if column.role == Role::Diff && number != 0.0 => {
                    sheet.write_number_with_format(y, x, number, if number > 0.0 { &slower } else { &faster })
                }
                Cell::Number(number) => sheet.write_number(y, x, number),
                Cell::Text(text) => sheet.write_string(y, x, &text[..text.floor_char_boundary(CHARACTERS_PER_CELL)]),
            }?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use calamine::{Data, Reader, Xlsx};

    use super::*;
    use crate::compare::table::Rows;
    use crate::model::Value;

    #[test]
    fn a_long_table_goes_on_in_another_sheet() {
        let rows = Rows::define("tree", vec![10, 11, 12, 13, 14]).column("n", |&n| Value::Id(n)).finish();
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.xlsx");
        write_split(&[rows.table], &path, 3).unwrap();
        let mut workbook: Xlsx<_> = calamine::open_workbook(&path).unwrap();
        assert_eq!(workbook.sheet_names(), ["tree", "tree 2"]);
        let second: Vec<Data> = workbook.worksheet_range("tree 2").unwrap().rows().map(|row| row[0].clone()).collect();
        assert_eq!(second, [Data::String("n".into()), Data::Float(13.0), Data::Float(14.0)]);
    }
}
