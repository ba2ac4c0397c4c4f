//! What Huawei's small files say about a rank or a cluster.

use super::hardware::{self, Fault};
use super::{Call, RankStep, StepKey, calls};
use crate::analysis::Parts;
use crate::model::{LinkRecord, Message, Progress, Result, StepRow};
use crate::read::job::{self, ClusterSteps, Operations};
use crate::read::{self, FileKind, Files, Rank, Source};

#[derive(Debug, Default)]
pub struct ClusterTables {
    pub steps: ClusterSteps,
    pub operations: Operations,
    pub links: Vec<LinkRecord>,
    pub failures: Vec<Message>,
}

#[derive(Debug, Default)]
pub struct RankTables {
    /// Empty unless every capture has them.
    pub steps: Vec<RankStep>,
    pub calls: Vec<Call>,
    pub links: Vec<LinkRecord>,
    /// `None` where no port was recorded.
    pub faults: Option<Vec<Fault>>,
    pub failures: Vec<Message>,
}

/// A damaged file costs only what it holds.
fn or_nothing<T: Default>(result: Result<T>, failures: &mut Vec<Message>) -> T {
    result.unwrap_or_else(|failure| {
        if !failures.contains(&failure) {
            failures.push(failure);
        }
        T::default()
    })
}

impl ClusterTables {
    pub fn read(files: &Files, progress: &Progress) -> Self {
        let mut failures = Vec::new();
        Self {
            steps: or_nothing(job::cluster_steps(files, progress), &mut failures),
            operations: or_nothing(job::operations(files, progress), &mut failures),
            links: or_nothing(job::links(files, progress), &mut failures),
            failures,
        }
    }
}

impl RankTables {
    pub fn read(rank: &Rank, cluster: &ClusterTables, progress: &Progress) -> Self {
        let (mut tables, mut has_all_steps) = (Self::default(), true);
        for (capture, source) in rank.captures.iter().enumerate() {
            has_all_steps &= tables.add(capture, source, progress);
        }
        // A cluster's summary covers each rank's newest capture only.
        let newest = rank.captures.len() - 1;
        if !has_all_steps {
            let rows = cluster.steps.ranks.get(&rank.id).into_iter().flatten();
            tables.steps = rows.map(|row| rank_step(newest, row)).collect();
        }
        if let Some(records) = cluster.operations.get(&Some(rank.id)).filter(|_| tables.calls.is_empty()) {
            tables.calls = calls::of_records(newest, records, &rank.captures[newest].settings);
        }
        tables
    }

    /// Returns whether the capture has a step table.
    fn add(&mut self, capture: usize, source: &Source, progress: &Progress) -> bool {
        // The cluster's files are read once for all ranks.
        let own = source.files.0.iter().filter(|(kind, _)| *kind < FileKind::ClusterStepTable).cloned().collect();
        let own = Source { files: Files(own), rank: source.rank, ..Source::default() };
        let rows = or_nothing(read::step_rows(&own), &mut self.failures).unwrap_or_default();
        self.steps.extend(rows.iter().map(|row| rank_step(capture, row)));
        for records in or_nothing(job::operations(&own.files, progress), &mut self.failures).values() {
            self.calls.extend(calls::of_records(capture, records, &source.settings));
        }
        self.links.extend(or_nothing(job::links(&own.files, progress), &mut self.failures));
        for path in own.files.all(FileKind::Hardware).filter(|path| job::is_port_table(path)) {
            if let Some(faults) = hardware::faults(&or_nothing(job::hardware(path, progress), &mut self.failures)) {
                self.faults.get_or_insert_default().extend(faults);
            }
        }
        !rows.is_empty()
    }
}

fn rank_step(capture: usize, row: &StepRow) -> RankStep {
    let StepRow { number, compute, exposed_comm, overlapped_comm, free } = *row;
    let parts = Parts { compute, exposed_comm, free, host_only: None, overlapped_comm };
    let duration = compute.checked_add(exposed_comm).and_then(|busy| busy.checked_add(free));
    RankStep { key: StepKey { round: capture, number }, capture, duration, parts: Some(parts), complete: true }
}
