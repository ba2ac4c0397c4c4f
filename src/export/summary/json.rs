//! The summary for programs. Rows have the columns of the CSV files.

use serde::{Serialize, Serializer};

use super::render::is_active;
use crate::analysis::Scope;
use crate::compare::table::Table;
use crate::compare::{Report, Statement};
use crate::export::Language;
use crate::export::cells::Cell;
use crate::model::{RankId, setting};

#[derive(Serialize)]
struct Summary<'a> {
    base: Side<'a>,
    cand: Side<'a>,
    caveats: Vec<String>,
    headline: Vec<String>,
    pace: Vec<String>,
    notices: Vec<String>,
    summary: Vec<Row<'a>>,
    findings: Vec<Row<'a>>,
    waterfall: Vec<Row<'a>>,
    kernels: Vec<Row<'a>>,
    operators: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Side<'a> {
    name: &'a str,
    chip: Option<&'a str>,
    rank: RankId,
    steps: Vec<i64>,
}

struct Row<'a>(&'a Table, usize);

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.columns.iter().map(|column| (&column.key, Cell::from(column.cell(self.1)))))
    }
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Empty => out.serialize_none(),
            Self::Number(number) if number == number as i64 as f64 => out.serialize_i64(number as i64),
            Self::Number(number) => out.serialize_f64(number),
            Self::Text(ref text) => out.serialize_str(text),
        }
    }
}

fn side(scope: &Scope) -> Side<'_> {
    let steps = scope.each_step().map(|scoped| scoped.step.number).collect();
    Side { name: &scope.run.name, chip: scope.settings().get(setting::CHIP), rank: scope.rank, steps }
}

fn rows(table: &Table) -> Vec<Row<'_>> {
    (0..table.rows).map(|row| Row(table, row)).collect()
}

pub fn write(report: Report, language: Language) -> String {
    let (comparison, findings) = (report.comparison, report.findings());
    let say = |statements: &[Statement]| statements.iter().map(|said| language.message(&said.sentence)).collect();
    let summary = Summary {
        base: side(&comparison.scopes.base),
        cand: side(&comparison.scopes.cand),
        caveats: say(&comparison.caveats),
        headline: say(&comparison.headline),
        pace: say(&comparison.pace),
        notices: report.notices().map(|notice| language.message(notice)).collect(),
        summary: rows(&comparison.summary.rows.table),
        findings: rows(&findings.table),
        waterfall: rows(&comparison.waterfall.leaves.table),
        kernels: rows(&comparison.kernels.by_name.table),
        operators: rows(&comparison.operators.table),
    };
    let mut text = String::new();
    // JSON itself escapes only the first 32 control characters, and a terminal acts on others too.
    for character in serde_json::to_string_pretty(&summary).expect("cells serialise").chars() {
        match character != '\n' && is_active(character) {
            true => text += &format!("\\u{:04x}", character as u32),
            false => text.push(character),
        }
    }
    text + "\n"
}
