//! The communication tables of `analysis.db` and `cluster_analysis.db`.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Operations, Times, Transports, is_repeat, record, step_number, traffic};
use crate::model::{CommRecord, LinkRecord, Name, Progress, RankId, Result};
use crate::read::sqlite::{Cell, Database};

/// One rank's tables, and a cluster's in newer and older versions.
const PREFIXES: [&str; 3] = ["CommAnalyzer", "ClusterCommunication", "ClusterCommAnalyzer"];

fn table(database: &Database, suffix: &str) -> String {
    PREFIXES.map(|prefix| format!("{prefix}{suffix}")).into_iter().find(|name| database.has(name)).unwrap_or_default()
}

fn rank(cell: Cell) -> Option<RankId> {
    cell.integer()?.try_into().ok()
}

fn group(cell: Cell) -> Option<u64> {
    cell.text()?.parse().ok()
}

fn text(cell: Cell<'_>) -> &str {
    cell.text().unwrap_or_default()
}

pub fn operations(path: &Path, progress: &Progress) -> Result<Operations> {
    let database = Database::open(path, progress)?;
    let key = |[step, of_rank, name, id]: [Cell; 4]| {
        (step_number(text(step)), rank(of_rank), Name::from(text(name)), group(id))
    };
    let (mut traffics, mut seen) = (FxHashMap::<_, Transports>::default(), FxHashSet::default());
    database.rows(
        &table(&database, "Bandwidth"),
        ["step", "rank_id", "hccl_op_name", "group_name", "transport_type|band_type", "transit_size", "transit_time"],
        |[step, rank, name, id, transport, size, time]| {
            let key = key([step, rank, name, id]);
            // The totals repeat for each packet size.
            if let (Some(size), Some(time)) = (size.float(), time.float())
                && seen.insert((key, Name::from(text(transport))))
            {
                traffics.entry(key).or_default().add(text(transport), traffic(size, time));
            }
            Ok(())
        },
    )?;
    let mut labels = BTreeMap::new();
    database.rows("CommunicationGroupMapping", ["group_name", "pg_name", "rank_set"], |[id, role, members]| {
        let label = role.text().filter(|role| !role.is_empty()).or(members.text());
        labels.extend(group(id).zip(label.map(Name::from)));
        Ok(())
    })?;
    let mut operations = Operations::new();
    database.rows(
        &table(&database, "Time"),
        [
            "step",
            "rank_id",
            "hccl_op_name",
            "group_name",
            "start_timestamp",
            "elapse_time|elapsed_time",
            "transit_time",
        ],
        |[step, rank, name, id, start, elapsed, transit]| {
            let key @ (_, rank, _, group) = key([step, rank, name, id]);
            let times = Times { start_us: start.float(), elapsed_ms: elapsed.float(), transit_ms: transit.float() };
            let transports = traffics.get(&key).copied().unwrap_or_default();
            let group_label = group.and_then(|group| labels.get(&group)).copied();
            let record = record(text(step), text(name), group, times, transports);
            operations.entry(rank).or_default().extend(record.map(|record| CommRecord { group_label, ..record }));
            Ok(())
        },
    )?;
    Ok(operations)
}

pub fn links(path: &Path, is_cluster: bool, progress: &Progress) -> Result<Vec<LinkRecord>> {
    let (database, mut links) = (Database::open(path, progress)?, Vec::new());
    database.rows(
        &table(&database, "Matrix"),
        [
            "step",
            "hccl_op_name",
            "group_name",
            "src_rank",
            "dst_rank",
            "transport_type",
            "transit_size",
            "transit_time",
        ],
        |[step, name, id, from, to, transport, size, time]| {
            let link = || {
                Some(LinkRecord {
                    step: step_number(text(step)),
                    group: group(id).filter(|_| !is_cluster),
                    from: rank(from)?,
                    to: rank(to)?,
                    transport: Name::from(transport.text()?),
                    traffic: traffic(size.float()?, time.float()?),
                })
            };
            links.extend(link().filter(|_| !is_repeat(text(name))));
            Ok(())
        },
    )?;
    Ok(links)
}
