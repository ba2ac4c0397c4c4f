//! Huawei's tables and databases.

mod database;
mod kernel_table;
mod memory;
mod memory_tables;
mod queue;
mod steps;

pub use database::{database_rank, read_database};
pub use kernel_table::KernelTable;
pub use memory::MemoryTables;
pub use steps::read_steps;

use super::FileKind;
use super::draft::Details;
use super::table::Aliases;
use crate::model::{Capture, Name, TaskDetail, TaskKind};

/// The columns that tell each table from the others. The first match decides.
pub const TABLES: [(FileKind, &[Aliases]); 6] = [
    (FileKind::KernelTable, &kernel_table::REQUIRED),
    (FileKind::OperatorMemory, &memory_tables::BLOCKS),
    (FileKind::MemoryRecord, &memory_tables::RECORDS),
    (FileKind::ModuleMemory, &memory_tables::MODULES),
    (FileKind::ClusterStepTable, &steps::CLUSTER),
    (FileKind::StepTable, &steps::REQUIRED),
];

/// The number that stands for a communicator in communication files and in the names of collectives.
pub fn communicator_id(name: &str) -> u64 {
    let hash =
        |factor: u32| name.chars().fold(0_u32, |hash, letter| hash.wrapping_mul(factor).wrapping_add(letter.into()));
    u64::from(hash(29)) << 32 | u64::from(hash(131))
}

/// Reads the operation and the group out of names such as `hcom_allReduce__586_3_1`.
pub fn describe_collectives(capture: &mut Capture) {
    let groups: Vec<(u64, Name)> = capture
        .settings
        .groups
        .iter()
        .map(|group| (communicator_id(&group.name) % 1000, Name::from(&group.role)))
        .collect();
    let role = |digits: &str| {
        let mut matching = groups.iter().filter(|(id, _)| digits.parse() == Ok(*id));
        matching.next().filter(|_| matching.next().is_none()).map(|(_, role)| *role)
    };
    let mut details = Details::default();
    let tasks = &mut capture.tasks;
    for id in tasks.ids().filter(|&id| tasks.kind[id] == TaskKind::Comm) {
        let Some(name) = tasks.name[id].as_str().strip_prefix("hcom_") else { continue };
        let mut parts = name.split('_').filter(|part| !part.is_empty());
        let (collective, group) = (parts.next().map(Name::from), parts.next().and_then(role));
        tasks.detail[id] = details.share(TaskDetail { collective, group, ..TaskDetail::clone(&tasks.detail[id]) });
    }
}
