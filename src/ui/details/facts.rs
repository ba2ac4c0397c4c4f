//! What the panel says about a selection. It is gathered on a worker, since finding it can take a whole table.

use super::{calls, kernels};
use crate::compare::Comparison;
use crate::compare::table::{Role, Table};
use crate::model::{Figure, Pair, Side, Value};
use crate::ui::page::{PageId, Selection};

/// The most entries in one list.
pub const LONGEST_LIST: usize = 12;

pub struct Facts {
    /// The key of the words for what is selected.
    pub kind: &'static str,
    /// One, or the baseline's and the candidate's.
    pub names: Vec<Value>,
    pub keywords: Vec<&'static str>,
    pub figures: Vec<Measured>,
    pub sections: Vec<Section>,
}

pub struct Measured {
    pub measure: &'static str,
    pub sides: Pair<Value>,
    pub difference: Value,
}

pub struct Section {
    pub heading: &'static str,
    pub body: Body,
}

pub enum Body {
    /// Lines of text from the trace. A side may have none.
    Lines(Pair<Vec<String>>),
    Text(Value),
    List {
        entries: Vec<Entry>,
        more: usize,
    },
}

pub struct Entry {
    pub label: Value,
    pub time: Time,
    pub leads_to: (PageId, Selection),
}

pub enum Time {
    Compared(Figure),
    Of(Side, f64),
}

impl Facts {
    /// `None` for a name that this comparison does not have.
    pub fn of(comparison: &Comparison, selection: Selection) -> Option<Self> {
        match selection {
            Selection::Call(row) => Some(calls::of_call(comparison, row)),
            Selection::Operator(name) => calls::of_operator(comparison, Some(name)),
            Selection::Unowned => calls::of_operator(comparison, None),
            Selection::Path(row) => Some(calls::of_path("kind-path", &comparison.paths, row)),
            Selection::Module(row) => Some(calls::of_module(comparison, row)),
            Selection::Lookup(row) => {
                let measures = ["us", "lookups", "ids", "forward_us", "backward_us", "exchange_us"];
                let (table, name) = (&comparison.embeddings.table, comparison.embeddings.get(row)?.table);
                Some(Self::of_row("kind-lookup", vec![name.into()], table, row, &measures))
            }
            Selection::Task(side, task) => Some(kernels::of_task(comparison, side, task)),
            Selection::Kernel(name) => kernels::of_name(comparison, name),
            Selection::KernelShape(row) => Some(kernels::of_shape(comparison, row)),
            Selection::Category(category) => kernels::of_category(comparison, category),
            Selection::Nothing | Selection::Instant(..) | Selection::Rank(..) => None,
        }
    }

    pub fn absent(selection: Selection) -> Self {
        let name = match selection {
            Selection::Operator(name) | Selection::Kernel(name) => name.into(),
            Selection::Category(category) => Value::Word(category.key()),
            _ => Value::Blank,
        };
        Self::named("kind-absent", vec![name])
    }

    pub fn named(kind: &'static str, mut names: Vec<Value>) -> Self {
        names.retain(|name| *name != Value::Blank);
        names.dedup();
        Self { kind, names, keywords: Vec::new(), figures: Vec::new(), sections: Vec::new() }
    }

    /// With the row's keywords, and those of its measures that either side has.
    pub fn of_row(kind: &'static str, names: Vec<Value>, table: &Table, row: usize, measures: &[&'static str]) -> Self {
        let keywords =
            ["category", "status", "verdict", "merging"].into_iter().filter_map(|key| match table.cell(key, row) {
                Value::Word(word) if word != "matched" && !names.contains(&Value::Word(word)) => Some(word),
                _ => None,
            });
        let measured = |&measure: &&'static str| {
            let cell = |role| {
                let column = table.columns.iter().find(|column| column.measure == measure && column.role == role);
                column.map_or(Value::Blank, |column| column.cell(row))
            };
            let sides = Pair::from_fn(|side| cell(Role::Side(side)));
            let is_telling = sides.any(|value| value.number().is_some_and(|number| number != 0.0));
            is_telling.then(|| Measured { measure, sides, difference: cell(Role::Diff) })
        };
        let (keywords, figures) = (keywords.collect(), measures.iter().filter_map(measured).collect());
        Self { keywords, figures, ..Self::named(kind, names) }
    }

    pub fn add_lines(&mut self, heading: &'static str, lines: Pair<Vec<String>>) {
        if lines.any(|lines| !lines.is_empty()) {
            self.sections.push(Section { heading, body: Body::Lines(lines) });
        }
    }

    pub fn add_text(&mut self, heading: &'static str, text: impl Into<Value>) {
        let text = text.into();
        if text != Value::Blank && text != Value::text("") {
            self.sections.push(Section { heading, body: Body::Text(text) });
        }
    }

    pub fn add_list(&mut self, heading: &'static str, mut all: impl Iterator<Item = Entry>) {
        let entries: Vec<Entry> = all.by_ref().take(LONGEST_LIST).collect();
        if !entries.is_empty() {
            self.sections.push(Section { heading, body: Body::List { entries, more: all.count() } });
        }
    }
}
