//! Facts about all ranks of two runs.

use std::sync::Arc;

use super::table::Table;
use super::{Comparison, Finding};
use crate::model::{Message, Progress, Result};

#[derive(Default)]
pub struct JobComparison {
    pub findings: Vec<Finding>,
    pub notices: Vec<Message>,
}

impl JobComparison {
    pub fn new(
        _comparison: &Comparison,
        _previous: Option<&JobComparison>,
        _progress: &Progress,
        _partial: &(dyn Fn(JobComparison) + Sync),
    ) -> Result<Self> {
        Ok(Self::default())
    }

    pub fn tables(&self) -> Vec<Arc<Table>> {
        Vec::new()
    }
}
