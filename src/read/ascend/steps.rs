//! Huawei's step figures: one rank's or a cluster's, as CSV or in a database.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::model::{Nanos, Progress, RankId, Result, StepRow, UNMARKED_STEP};
use crate::read::sqlite::{Cell, Database};
use crate::read::table::{Aliases, Table};
use crate::read::{FileKind, number};

pub const REQUIRED: [Aliases; 3] = [&["Computing"], &["Communication(Not Overlapped)"], &["Free"]];
pub const CLUSTER: [Aliases; 5] = [REQUIRED[0], REQUIRED[1], REQUIRED[2], &["Type"], &["Index"]];

/// Rows by rank, or under `None` in a rank's own table, each with its device.
#[derive(Default)]
pub struct Steps(BTreeMap<Option<RankId>, Vec<(Option<i64>, StepRow)>>);

impl Steps {
    pub fn ranks(&self) -> impl Iterator<Item = RankId> {
        self.0.keys().flatten().copied()
    }

    /// In the order of steps. Of several devices in one process, the first is given.
    pub fn of_rank(&mut self, rank: RankId) -> Option<Vec<StepRow>> {
        let mut rows = self.0.remove(&None).or_else(|| self.0.remove(&Some(rank)))?;
        rows.sort_by_key(|(device, row)| (*device, row.number));
        Some(rows.iter().take_while(|(device, _)| *device == rows[0].0).map(|(_, row)| *row).collect())
    }
}

pub fn read_steps(kind: FileKind, path: &Path) -> Result<Steps> {
    match kind {
        FileKind::StepTable => read_table(path, false),
        FileKind::ClusterStepTable => read_table(path, true),
        FileKind::ClusterDatabase => read_database(path, "ClusterStepTraceTime"),
        _ => read_database(path, "StepTraceTime"),
    }
    .map_err(|cause| cause.in_file(path))
}

fn read_table(path: &Path, is_cluster: bool) -> Result<Steps> {
    let mut table = Table::open(path, if is_cluster { &CLUSTER } else { &REQUIRED }, &Progress::default())?;
    let [compute, exposed, free, kind, index] = CLUSTER.map(|aliases| table.column(aliases));
    let [step, overlapped, device] = ["Step", "Overlapped", "Device_id"].map(|name| table.column(&[name]));
    let (mut steps, mut seen) = (Steps::default(), BTreeSet::new());
    while let Some(row) = table.next_row()? {
        let rank = match row.text(kind).map(|kind| kind.to_ascii_lowercase()).as_deref() {
            _ if !is_cluster => None,
            // These are maxima over a pipeline stage.
            Some("stage") => continue,
            Some("rank") => Some(
                row.integer(index)?.and_then(|rank| RankId::try_from(rank).ok()).ok_or_else(|| row.missing(index))?,
            ),
            _ => return Err(row.about("read-neither-rank-nor-stage", kind)),
        };
        let time = |column| row.nanos(column)?.ok_or_else(|| row.missing(column));
        let figures = StepRow {
            number: row.integer(step)?.unwrap_or(UNMARKED_STEP),
            compute: time(compute)?,
            exposed_comm: time(exposed)?,
            overlapped_comm: row.nanos(overlapped)?,
            free: time(free)?,
        };
        let (rows, device) = (steps.0.entry(rank).or_default(), row.integer(device)?);
        if rows.first().is_some_and(|(_, first)| (first.number == UNMARKED_STEP) != (figures.number == UNMARKED_STEP)) {
            return Err(row.missing(step));
        }
        if !seen.insert((rank, device, figures.number)) {
            return Err(row.about("read-step-repeated", step));
        }
        rows.push((device, figures));
    }
    Ok(steps)
}

fn read_database(path: &Path, table: &str) -> Result<Steps> {
    let time = |cell: Cell| -> Option<Nanos> { number::plausible((cell.float()? * 1e3).round() as Nanos) };
    let columns =
        ["step", "computing", "communication_not_overlapped", "overlapped", "free", "type", "index", "deviceId"];
    let mut steps = Steps::default();
    Database::open(path, &Progress::default())?.rows(table, columns, |cells| {
        let [step, compute, exposed, overlapped, free, kind, index, device] = cells;
        if let (Some(compute), Some(exposed_comm), Some(free)) = (time(compute), time(exposed), time(free))
            && kind.text().is_none_or(|kind| kind == "rank")
        {
            let number = step.integer().unwrap_or(UNMARKED_STEP);
            let row = StepRow { number, compute, exposed_comm, overlapped_comm: time(overlapped), free };
            let rank = index.integer().and_then(|rank| RankId::try_from(rank).ok());
            steps.0.entry(rank).or_default().push((device.integer(), row));
        }
        Ok(())
    })?;
    Ok(steps)
}
