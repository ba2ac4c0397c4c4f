//! What a job records about its ranks as a whole.

use super::Nanos;

/// A process's number within its job.
pub type RankId = u32;

/// The number of the one step of a capture without markers.
pub const UNMARKED_STEP: i64 = -1;

/// One row of Huawei's step table, as written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StepRow {
    pub number: i64,
    pub compute: Nanos,
    pub exposed_comm: Nanos,
    pub overlapped_comm: Option<Nanos>,
    pub free: Nanos,
}

/// A communicator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProcessGroup {
    /// The framework's own name: `group_name_3`, `0`.
    pub name: String,
    /// What it is for: `dp`, `pp`, `default_pg`.
    pub role: String,
    pub ranks: Vec<RankId>,
}
