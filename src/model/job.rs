//! What Huawei's communication and hardware files record.

use std::ops::AddAssign;

use super::{Name, Nanos, RankId};

/// Data on links. The time is summed over links, which may work side by side.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Traffic {
    pub bytes: f64,
    pub nanos: f64,
}

impl Traffic {
    /// In GB/s.
    pub fn bandwidth(self) -> Option<f64> {
        (self.nanos > 0.0).then(|| self.bytes / self.nanos)
    }
}

impl AddAssign for Traffic {
    fn add_assign(&mut self, other: Self) {
        self.bytes += other.bytes;
        self.nanos += other.nanos;
    }
}

/// One rank's part in one collective or point-to-point operation.
#[derive(Clone, Debug, PartialEq)]
pub struct CommRecord {
    pub step: i64,
    pub name: Name,
    /// The communicator's id.
    pub group: Option<u64>,
    /// The communicator's role or ranks, where the file gives them.
    pub group_label: Option<Name>,
    pub start: Option<Nanos>,
    pub elapsed: Nanos,
    /// How long data was moving. The rest is waiting.
    pub transit: Option<Nanos>,
    pub traffic: Traffic,
}

/// What one communicator sent over one link in one step.
#[derive(Clone, Debug, PartialEq)]
pub struct LinkRecord {
    pub step: i64,
    /// The communicator within which `from` and `to` count. `None` where they are global ranks.
    pub group: Option<u64>,
    pub from: RankId,
    pub to: RankId,
    pub transport: Name,
    pub traffic: Traffic,
}

/// A table about one part of the machine, with every column that its file has.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct HardwareTable {
    /// `NIC`, `AI CPU`.
    pub source: Name,
    pub columns: Vec<HardwareColumn>,
    /// By row.
    pub times: Vec<Option<Nanos>>,
    /// By row: the task, mode or port that it is about.
    pub items: Vec<Option<Name>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct HardwareColumn {
    pub name: Name,
    /// By row, with NaN for a missing cell. Empty where the column is no measurement.
    pub values: Vec<f64>,
    text: String,
    ends: Vec<usize>,
}

impl HardwareColumn {
    pub fn new(name: Name) -> Self {
        Self { name, ..Self::default() }
    }

    pub fn push_text(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.ends.push(self.text.len());
    }

    /// A cell as the file has it.
    pub fn text(&self, row: usize) -> &str {
        &self.text[row.checked_sub(1).map_or(0, |above| self.ends[above])..self.ends[row]]
    }
}
