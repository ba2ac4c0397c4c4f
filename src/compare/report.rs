//! One rank's comparison together with the whole job's.

use std::sync::Arc;

use super::job::JobComparison;
use super::table::{Rows, Table};
use super::{Comparison, Finding, findings};
use crate::analysis::job::DAMAGED_RANK;
use crate::model::Message;

#[derive(Clone, Copy)]
pub struct Report<'a> {
    pub comparison: &'a Comparison,
    /// `None` while no rank has been summarised yet.
    pub job: Option<&'a JobComparison>,
}

impl<'a> Report<'a> {
    /// Ranked by effect on the step time.
    pub fn findings(self) -> Rows<Finding> {
        let of_job = self.job.into_iter().flat_map(|job| &job.findings);
        let own = self.comparison.findings.iter().filter(|finding| !self.job.is_some_and(|job| job.overrules(finding)));
        findings::table(own.chain(of_job).cloned().collect())
    }

    pub fn notices(self) -> impl Iterator<Item = &'a Message> {
        self.comparison.notices.iter().chain(self.job.into_iter().flat_map(|job| &job.notices))
    }

    /// Why ranks could not be read. The rest were compared without them.
    pub fn damage(self) -> Vec<&'a Message> {
        let of_jobs = self.job.into_iter().flat_map(|job| job.jobs.iter()).flat_map(|(_, job)| &job.notices);
        let mut damage: Vec<_> = of_jobs.filter(|notice| notice.key == DAMAGED_RANK).collect();
        if damage.is_empty() {
            damage.extend(self.comparison.unreadable_ranks());
        }
        damage
    }

    /// Every table that is exported.
    pub fn tables(self) -> Vec<Arc<Table>> {
        let mut tables = self.comparison.tables();
        tables.insert(1, self.findings().table);
        tables.extend(self.job.into_iter().flat_map(JobComparison::tables));
        tables
    }
}
