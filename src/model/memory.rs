//! Allocations and the allocator's totals.

use std::ops::Range;

use super::columns::columns;
use super::{Device, Name, Nanos, ThreadId};

columns! {
    /// Blocks allocated during the capture, sorted by time.
    Allocations[AllocationId] of Allocation {
        at: Nanos,
        /// `None` if the block outlived the capture.
        freed: Option<Nanos>,
        bytes: i64,
        device: Device,
        /// The instant that decides the owner. Earlier than `at` for a request that went through a queue.
        requested: Nanos,
        thread: Option<ThreadId>,
        /// The operator that the profiler names.
        label: Option<Name>,
        /// The rows of [`Levels`] whose totals include the block. Empty for another allocator's workspace.
        /// Times cannot tell this, since events within one microsecond share a timestamp.
        counted_in: Range<u32>,
    }
}

columns! {
    /// The framework allocator's totals, in the order that it reached them.
    Levels[LevelId] of Level {
        at: Nanos,
        device: Device,
        allocated: i64,
        reserved: Option<i64>,
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Memory {
    pub allocations: Allocations,
    pub levels: Levels,
    /// The most that each CANN module reserved, in bytes.
    pub modules: Vec<(Name, i64)>,
}
