//! The page's tables, and the columns that each shows.

use std::sync::Arc;

use crate::compare::Comparison;
use crate::compare::table::Table;
use crate::model::{Message, Name, Value};
use crate::ui::kit::TableUi;
use crate::ui::selection::{Selection, call_name};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    InOrder,
    Paths,
    Names,
    Modules,
    Rewrites,
    Embeddings,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    Device,
    Host,
    Memory,
}

impl Measure {
    pub fn offered(comparison: &Comparison, mode: Mode) -> Vec<(Self, &'static str)> {
        let has_tasks = comparison.scopes.any(|scope| scope.has_tasks());
        let has_memory = comparison.memory.device.allocated.any(Option::is_some) && mode != Mode::Rewrites;
        let all = [(Self::Device, "measure-device"), (Self::Host, "measure-host"), (Self::Memory, "measure-memory")];
        all.into_iter().zip([has_tasks, true, has_memory]).filter_map(|(choice, has)| has.then_some(choice)).collect()
    }

    pub fn usual(comparison: &Comparison) -> Self {
        if comparison.scopes.all(|scope| scope.has_tasks()) { Self::Device } else { Self::Host }
    }

    pub fn key(self, self_only: bool) -> &'static str {
        let keys = [
            ["device_us", "self_device_us"],
            ["host_us", "self_host_us"],
            ["total_allocated_bytes", "allocated_bytes"],
        ];
        keys[self as usize][usize::from(self_only)]
    }

    /// Only whole times are judged.
    pub fn verdict_key(self, self_only: bool) -> Option<&'static str> {
        [Some("verdict"), Some("host_verdict"), None][self as usize].filter(|_| !self_only)
    }
}

impl Mode {
    pub const ALL: [(Self, &str); 6] = [
        (Self::InOrder, "mode-in-order"),
        (Self::Paths, "mode-paths"),
        (Self::Names, "mode-names"),
        (Self::Modules, "mode-modules"),
        (Self::Rewrites, "mode-rewrites"),
        (Self::Embeddings, "mode-embeddings"),
    ];

    /// The mode that shows a selection best.
    pub fn showing(selection: Selection) -> Option<Self> {
        match selection {
            Selection::Call(_) | Selection::Task(..) => Some(Self::InOrder),
            Selection::Operator(_) | Selection::Unowned | Selection::Kernel(_) | Selection::KernelShape(_) => {
                Some(Self::Names)
            }
            Selection::Path(_) => Some(Self::Paths),
            Selection::Module(_) => Some(Self::Modules),
            Selection::Lookup(_) => Some(Self::Embeddings),
            _ => None,
        }
    }

    pub fn is_offered(self, comparison: &Comparison) -> bool {
        matches!(self, Self::Names | Self::Modules) || self.table(comparison).rows > 0
    }

    pub fn is_tree(self) -> bool {
        matches!(self, Self::InOrder | Self::Paths | Self::Modules)
    }

    pub fn has_self_figures(self) -> bool {
        matches!(self, Self::Paths | Self::Names | Self::Modules)
    }

    pub fn table(self, comparison: &Comparison) -> &Arc<Table> {
        match self {
            Self::InOrder => &comparison.tree.rows.table,
            Self::Paths => &comparison.paths.table,
            Self::Names => &comparison.operators.table,
            Self::Modules => &comparison.modules.table,
            Self::Rewrites => &comparison.rewrites.table,
            Self::Embeddings => &comparison.embeddings.table,
        }
    }

    /// Which steps the figures are of.
    pub fn explanation(self, comparison: &Comparison) -> Message {
        let shown = comparison.scopes.each(|scope| scope.shown_step().step.number);
        match self {
            _ if comparison.scopes.all(|scope| scope.steps == [scope.shown]) => Message::new("figures-one-step"),
            Self::InOrder | Self::Rewrites => Message::new("figures-shown-steps")
                .with("base", Value::Id(shown.base))
                .with("cand", Value::Id(shown.cand)),
            _ => Message::new("figures-means"),
        }
    }

    pub fn columns<'a>(
        self,
        table: TableUi<'a>,
        comparison: &Comparison,
        measure: Measure,
        self_only: bool,
    ) -> TableUi<'a> {
        let (key, verdict) = (measure.key(self_only), measure.verdict_key(self_only).unwrap_or_default());
        let other = if measure == Measure::Host { Measure::Device } else { Measure::Host }.key(self_only);
        let grouped = |table: TableUi<'a>| {
            let table = table.name("name").measure(key).column(verdict).titled("heading-verdict").judged_by(verdict);
            let table = table.column("base_calls").optional().column("cand_calls").optional();
            let table = table.brief_measure(other).optional();
            if verdict == "verdict" { table.measure("spread_us").optional() } else { table }
        };
        let sides = |table: TableUi<'a>| table.name("base_name").name("cand_name").measure(key);
        match self {
            Self::InOrder => {
                let table = sides(table).tree("depth").brief_measure(other).optional();
                let table = table.column("diff_total_allocated_bytes").optional();
                if comparison.alignment.threads.len() > 1 { table.column("thread").optional() } else { table }
            }
            Self::Paths | Self::Modules => grouped(table).tree("depth").sorted_by(&format!("diff_{key}")),
            Self::Names => grouped(table).sorted_by(&format!("diff_{key}")),
            Self::Rewrites => sides(table).column("verdict").column("count").sorted_by(&format!("diff_{key}")),
            Self::Embeddings => {
                let table = table.name("table").measure("lookups").measure("us").column("merging").optional();
                let rest = ["ids", "forward_us", "backward_us", "exchange_us", "library"];
                rest.into_iter().fold(table, |table, measure| table.measure(measure).optional())
            }
        }
    }

    pub fn selection(self, comparison: &Comparison, row: usize) -> Selection {
        match self {
            Self::InOrder => Selection::Call(row),
            Self::Paths => Selection::Path(row),
            Self::Names => comparison.operators[row].name.map_or(Selection::Unowned, Selection::Operator),
            Self::Modules => Selection::Module(row),
            Self::Rewrites => Selection::Call(comparison.rewrites[row].row),
            Self::Embeddings => Selection::Lookup(row),
        }
    }

    /// `operator` is the one that the selection stands for.
    pub fn is_selected(
        self,
        comparison: &Comparison,
        row: usize,
        selection: Selection,
        operator: Option<Name>,
    ) -> bool {
        let is_operator = |name: Option<Name>| name.is_some() && name == operator;
        match (self, selection.call(comparison)) {
            (Self::InOrder, Some(call)) => row == call,
            (Self::InOrder, None) => operator.is_some() && is_operator(call_name(comparison, row)),
            (Self::Names, _) if operator.is_some() => is_operator(comparison.operators[row].name),
            (Self::Paths, _) if !matches!(selection, Selection::Path(_)) => {
                is_operator(comparison.paths[row].names.either())
            }
            _ => self.selection(comparison, row) == selection,
        }
    }
}
