//! The one selection, and what it stands for on each page.

use crate::analysis::Category;
use crate::compare::Comparison;
use crate::model::{Name, Nanos, RankId, Side, TaskId};

/// The one thing that every page highlights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Selection {
    #[default]
    Nothing,
    /// A row of the aligned tree.
    Call(usize),
    /// Every call of one name.
    Operator(Name),
    /// The tasks that no operator owns.
    Unowned,
    /// A row of the operators by call path.
    Path(usize),
    /// A row of the module tree.
    Module(usize),
    /// A row of the embedding lookups.
    Lookup(usize),
    /// A task of the capture that holds the side's shown step.
    Task(Side, TaskId),
    /// A row of the kernel table, by its name.
    Kernel(Name),
    /// A row of the kernels by shape.
    KernelShape(usize),
    Category(Category),
    /// A moment in the capture that holds the side's shown step, such as an allocation's.
    Instant(Side, Nanos),
    Rank(Side, RankId),
}

impl Selection {
    /// Whether it still means the same once the comparison is replaced, as a name does and a row does not.
    pub fn outlives_comparison(self) -> bool {
        matches!(
            self,
            Self::Nothing
                | Self::Operator(_)
                | Self::Unowned
                | Self::Kernel(_)
                | Self::Category(_)
                | Self::Instant(..)
                | Self::Rank(..)
        )
    }

    /// The row of the aligned tree that is, or that launched, the selection.
    pub fn call(self, comparison: &Comparison) -> Option<usize> {
        match self {
            Self::Call(row) => Some(row),
            Self::Task(side, task) => {
                comparison.tree.row_of(side, comparison.scopes[side].shown_step().profile.owner[task]?)
            }
            _ => None,
        }
    }

    /// The operator that is selected, or that launched most of the selection. This may search a whole table.
    pub fn operator(self, comparison: &Comparison) -> Option<Name> {
        match self {
            Self::Operator(name) => Some(name),
            Self::Path(row) => Some(comparison.operator_name(comparison.paths[row].names.either()?)),
            Self::Kernel(name) => comparison.kernels.by_name.iter().find(|row| row.key.name == name)?.key.owner,
            Self::KernelShape(row) => comparison.kernels.by_shape[row].key.owner,
            _ => call_name(comparison, self.call(comparison)?),
        }
    }

    /// The kernel that is selected, or one that the selection launched. This may search a whole table.
    pub fn kernel(self, comparison: &Comparison) -> Option<Name> {
        let of_task = |side, task| comparison.kernel_name(comparison.scopes[side].shown_step().profile.kernel[task]);
        match self {
            Self::Kernel(name) => Some(name),
            Self::KernelShape(row) => Some(comparison.kernels.by_shape[row].key.name),
            Self::Task(side, task) => Some(of_task(side, task)),
            Self::Call(row) => {
                Side::BOTH.into_iter().find_map(|side| Some(of_task(side, *comparison.tree.tasks(row, side).first()?)))
            }
            _ => {
                let operator = Some(self.operator(comparison)?);
                Some(comparison.kernels.by_shape.iter().find(|row| row.key.owner == operator)?.key.name)
            }
        }
    }
}

/// The name that a row of the aligned tree counts under. A replaced group has none.
pub fn call_name(comparison: &Comparison, row: usize) -> Option<Name> {
    let calls = comparison.tree.rows[row].calls;
    let (side, id) = calls.iter().find_map(|(side, id)| Some((side, (*id)?)))?;
    Some(comparison.operator_name(comparison.scopes[side].shown_step().profile.capture.operators.name[id]))
}
