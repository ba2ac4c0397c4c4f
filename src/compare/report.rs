//! One rank's comparison together with the whole job's.

use std::sync::Arc;

use super::job::JobComparison;
use super::table::{Rows, Table};
use super::{Comparison, Finding, findings};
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

    /// Every table that is exported.
    pub fn tables(self) -> Vec<Arc<Table>> {
        let mut tables = self.comparison.tables();
        tables.insert(1, self.findings().table);
        tables.extend(self.job.into_iter().flat_map(JobComparison::tables));
        tables
    }
}
