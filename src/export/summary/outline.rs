//! What the summary says, before it is laid out.

use crate::analysis::Scope;
use crate::analysis::names::{clipped, short_name};
use crate::compare::table::{Column, Role, Table};
use crate::compare::{Report, Statement};
use crate::export::Language;
use crate::model::{Message, Side, Value, setting};

/// How many of the largest differences a table lists.
const ROWS_LISTED: usize = 5;
const LONGEST_NAME: usize = 48;

pub enum Block {
    Heading(String),
    Lines(Vec<String>),
    Bullets(Vec<String>),
    /// Each item with a remark under it.
    Numbered(Vec<(String, String)>),
    /// The first row is the header. All columns but the first and the last hold numbers.
    Grid(Vec<Vec<String>>),
}

pub fn of(report: Report, language: Language) -> Vec<Block> {
    let comparison = report.comparison;
    let say = |statements: &[Statement]| statements.iter().map(|said| language.message(&said.sentence)).collect();
    let sides = comparison.scopes.iter().map(|(side, scope)| language.message(&describe(side, scope)));
    let metrics = &comparison.summary.rows;
    // The first row counts the steps, which each side's line has said.
    let recorded = (1..metrics.len()).filter(|&row| metrics[row].values.largest() > 0.0);
    let mut blocks = vec![
        Block::Lines(say(&comparison.caveats)),
        Block::Lines(say(&comparison.headline)),
        Block::Lines(say(&comparison.pace)),
        Block::Lines(sides.collect()),
        grid(&metrics.table, "value", recorded, language),
    ];
    let findings = report.findings();
    let findings = findings.iter().map(|found| (language.message(&found.sentence), language.message(&found.next_step)));
    let on_device = comparison.scopes.all(Scope::has_tasks);
    let sections = [
        ("summary-findings", Block::Numbered(findings.collect())),
        match comparison.kernels.names_agree() {
            true => ("summary-kernels", largest(&comparison.kernels.by_name.table, "us", language)),
            false => ("summary-categories", largest(&comparison.kernels.by_category.table, "us", language)),
        },
        match on_device {
            true => ("summary-operators", largest(&comparison.operators.table, "self_device_us", language)),
            false => ("summary-host-operators", largest(&comparison.operators.table, "self_host_us", language)),
        },
        ("summary-notes", Block::Bullets(report.notices().map(|notice| language.message(notice)).collect())),
    ];
    for (title, block) in sections.into_iter().filter(|(_, block)| !block.is_empty()) {
        blocks.extend([Block::Heading(language.text(title)), block]);
    }
    blocks.retain(|block| !block.is_empty());
    blocks
}

impl Block {
    fn is_empty(&self) -> bool {
        match self {
            Self::Heading(_) => false,
            Self::Lines(items) | Self::Bullets(items) => items.is_empty(),
            Self::Numbered(items) => items.is_empty(),
            Self::Grid(rows) => rows.len() < 2,
        }
    }
}

fn describe(side: Side, scope: &Scope) -> Message {
    let name = [Some(scope.run.name.as_str()), scope.settings().get(setting::CHIP)];
    Message::new("summary-side")
        .with("side", Value::text(side.key()))
        .with("name", Value::text(name.into_iter().flatten().collect::<Vec<_>>().join(" · ")))
        .with("rank", Value::Id(scope.rank.into()))
        .with("steps", Value::count(scope.steps.len()))
}

fn largest(table: &Table, measure: &str, language: Language) -> Block {
    let differences = table.columns.iter().filter(|column| column.measure == measure && column.role == Role::Diff);
    let size = |column: &Column, row| Some((column.cell(row).number().filter(|&diff| diff != 0.0)?.abs(), row));
    let mut rows: Vec<(f64, usize)> =
        differences.flat_map(|column| (0..table.rows).filter_map(move |row| size(column, row))).collect();
    rows.sort_by(|a, b| b.0.total_cmp(&a.0));
    grid(table, measure, rows.into_iter().take(ROWS_LISTED).map(|(_, row)| row), language)
}

/// Some rows' names, one measure's columns, and the verdict.
fn grid(table: &Table, measure: &str, rows: impl Iterator<Item = usize>, language: Language) -> Block {
    let figures = table.columns.iter().filter(|column| column.measure == measure);
    let columns: Vec<&Column> = table.columns[..1].iter().chain(figures).chain(table.column("verdict")).collect();
    let heading = |column: &&Column| match column.role {
        Role::Single => language.heading(column.measure),
        Role::Side(side) => language.heading(side.key()),
        Role::Diff => language.heading("diff"),
        Role::Ratio => language.heading("ratio"),
    };
    let cell = |column: &Column, row| match column.cell(row) {
        Value::Text(name) => clipped(&short_name(&name), LONGEST_NAME),
        value => language.value(&value).into_owned(),
    };
    let body = rows.map(|row| columns.iter().map(|column| cell(column, row)).collect());
    Block::Grid([columns.iter().map(heading).collect()].into_iter().chain(body).collect())
}
