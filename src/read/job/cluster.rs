//! A cluster's step table: every rank's rows, and the pipeline stages.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::read_first;
use crate::model::{Progress, RankId, Result, StepRow};
use crate::read::sqlite::Database;
use crate::read::table::Table;
use crate::read::{FileKind, Files, ascend};

#[derive(Debug, Default)]
pub struct ClusterSteps {
    pub ranks: BTreeMap<RankId, Vec<StepRow>>,
    /// The ranks of each stage, in order of their lowest.
    pub stages: BTreeSet<BTreeSet<RankId>>,
}

/// Empty where there is no such table.
pub fn cluster_steps(files: &Files, progress: &Progress) -> Result<ClusterSteps> {
    let kinds = [FileKind::ClusterStepTable, FileKind::ClusterDatabase];
    let stages = read_first(files, kinds, |kind, path| stages(kind, path, progress))?;
    let Some((kind, path)) = kinds.into_iter().find_map(|kind| Some((kind, files.first(kind)?))) else {
        return Ok(ClusterSteps::default());
    };
    let mut steps = ascend::read_steps(kind, path)?;
    let ids: Vec<RankId> = steps.ranks().collect();
    Ok(ClusterSteps { ranks: ids.into_iter().filter_map(|id| Some((id, steps.of_rank(id)?))).collect(), stages })
}

fn stages(kind: FileKind, path: &Path, progress: &Progress) -> Result<BTreeSet<BTreeSet<RankId>>> {
    let mut stages = BTreeSet::new();
    let mut add = |kind: Option<&str>, members: Option<&str>| {
        if let Some(members) = members.filter(|_| kind.is_some_and(|kind| kind.eq_ignore_ascii_case("stage"))) {
            stages.insert(members.split(|c: char| !c.is_ascii_digit()).filter_map(|rank| rank.parse().ok()).collect());
        }
    };
    if kind == FileKind::ClusterDatabase {
        Database::open(path, progress)?.rows("ClusterStepTraceTime", ["type", "index"], |[kind, members]| {
            add(kind.text(), members.text());
            Ok(())
        })?;
    } else {
        let mut table = Table::open(path, &[&["Type"], &["Index"]], &Progress::default())?;
        let [kind, members] = ["Type", "Index"].map(|name| table.column(&[name]));
        while let Some(row) = table.next_row()? {
            add(row.text(kind).as_deref(), row.text(members).as_deref());
        }
    }
    Ok(stages)
}
