//! How a capture was made.

use std::collections::BTreeMap;

use super::ProcessGroup;

/// The keys that mean the same for every profiler.
pub mod setting {
    pub const CHIP: &str = "chip";
    pub const WORLD_SIZE: &str = "world_size";
    /// `true` or `false`, like the two below.
    pub const WITH_STACK: &str = "profiler.with_stack";
    pub const PROFILE_MEMORY: &str = "profiler.profile_memory";
    pub const RECORD_SHAPES: &str = "profiler.record_shapes";
    pub const PROFILER_LEVEL: &str = "profiler.level";
    /// Each of these starts a family of keys: `version.cann`, `schedule.warmup`, `env.HCCL_ALGO`.
    pub const VERSION: &str = "version.";
    pub const SCHEDULE: &str = "schedule.";
    pub const PARALLEL: &str = "parallel.";
    pub const ENVIRONMENT: &str = "env.";
    /// The value that stands in for a secret.
    pub const MASK: &str = "********";
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// By dotted key. A setting that was not recorded is absent, and secrets are already masked.
    pub values: BTreeMap<String, String>,
    pub groups: Vec<ProcessGroup>,
}

impl Settings {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.values.get(key).map(String::as_str)
    }
}
