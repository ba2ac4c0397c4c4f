//! Huawei's files about communication, whole clusters and the hardware around the chip.

mod cluster;
mod database;
mod hardware;
mod json;

use std::collections::BTreeMap;

pub use cluster::{ClusterSteps, cluster_steps};
pub use hardware::{hardware, is_port_table};

pub use super::ascend::communicator_id;
use super::{FileKind, Files, number};
use crate::model::{CommRecord, LinkRecord, Name, Nanos, Progress, RankId, Result, Traffic, UNMARKED_STEP};

/// Operations by rank, or under `None` in a rank's own file. Each rank's are in order of start.
pub type Operations = BTreeMap<Option<RankId>, Vec<CommRecord>>;

/// The operations in one capture's files or in a cluster's.
pub fn operations(files: &Files, progress: &Progress) -> Result<Operations> {
    use FileKind::{AnalysisDatabase, ClusterCommunication, ClusterDatabase, Communication};
    let mut operations =
        read_first(files, [Communication, ClusterCommunication, AnalysisDatabase, ClusterDatabase], |kind, path| {
            match kind {
                Communication => json::operations(path, progress),
                ClusterCommunication => json::cluster_operations(path, progress),
                _ => database::operations(path, progress),
            }
        })?;
    operations.values_mut().for_each(|records| records.sort_by_key(|record| (record.step, record.start)));
    Ok(operations)
}

/// The link matrix in one capture's files or in a cluster's.
pub fn links(files: &Files, progress: &Progress) -> Result<Vec<LinkRecord>> {
    use FileKind::{AnalysisDatabase, ClusterDatabase, ClusterMatrix, CommunicationMatrix};
    read_first(
        files,
        [CommunicationMatrix, ClusterMatrix, AnalysisDatabase, ClusterDatabase],
        |kind, path| match kind {
            CommunicationMatrix | ClusterMatrix => json::links(path, kind == ClusterMatrix, progress),
            _ => database::links(path, kind == ClusterDatabase, progress),
        },
    )
}

fn read_first<T: Default, const N: usize>(
    files: &Files,
    kinds: [FileKind; N],
    read: impl Fn(FileKind, &std::path::Path) -> Result<T>,
) -> Result<T> {
    let found = kinds.into_iter().find_map(|kind| Some((kind, files.first(kind)?)));
    found.map_or_else(|| Ok(T::default()), |(kind, path)| read(kind, path).map_err(|cause| cause.in_file(path)))
}

/// The entry that sums up the others.
fn is_total(name: &str) -> bool {
    name.starts_with("Total Op Info")
}

/// Whether a matrix entry repeats traffic that another entry holds.
fn is_repeat(name: &str) -> bool {
    let sample = name.split('@').next().and_then(|name| name.rsplit_once('-'));
    is_total(name)
        || sample.is_some_and(|(_, which)| ["top", "middle", "bottom"].iter().any(|word| which.starts_with(word)))
}

/// From `step13`, `13` or a bare `step`.
fn step_number(text: &str) -> i64 {
    text.trim_start_matches("step").parse().unwrap_or(UNMARKED_STEP)
}

fn traffic(megabytes: f64, milliseconds: f64) -> Traffic {
    Traffic { bytes: (megabytes * 1e6).round(), nanos: milliseconds * 1e6 }
}

/// An operation's times as the files write them.
#[derive(Clone, Copy, Default, serde::Deserialize)]
struct Times {
    #[serde(rename = "Start Timestamp(us)")]
    start_us: Option<f64>,
    #[serde(rename = "Elapse Time(ms)")]
    elapsed_ms: Option<f64>,
    #[serde(rename = "Transit Time(ms)")]
    transit_ms: Option<f64>,
}

/// An operation's traffic by transport.
#[derive(Clone, Copy, Default)]
struct Transports {
    between_nodes: Traffic,
    within_node: Traffic,
    /// Repeats the traffic within the node.
    sdma: Traffic,
}

impl Transports {
    fn add(&mut self, transport: &str, traffic: Traffic) {
        match transport {
            "RDMA" => self.between_nodes += traffic,
            "SDMA" => self.sdma += traffic,
            "LOCAL" => {}
            _ => self.within_node += traffic,
        }
    }

    fn total(mut self) -> Traffic {
        self.between_nodes += if self.within_node.bytes > 0.0 { self.within_node } else { self.sdma };
        self.between_nodes
    }
}

/// `None` for an entry that is no operation or has no duration.
fn record(step: &str, name: &str, group: Option<u64>, times: Times, transports: Transports) -> Option<CommRecord> {
    /// No chip has this many links, so a shorter transit than the links' time over this was not measured.
    const MOST_LINKS: f64 = 100.0;
    let nanos = |time: f64| number::plausible(time.round() as Nanos).filter(|&nanos| nanos >= 0);
    let (elapsed, traffic) = (nanos(times.elapsed_ms.filter(|_| !is_total(name))? * 1e6)?, transports.total());
    let transit = times.transit_ms.map(|transit| transit * 1e6);
    let transit = transit.map(|transit| if transit * MOST_LINKS < traffic.nanos { traffic.nanos } else { transit });
    Some(CommRecord {
        step: step_number(step),
        name: Name::from(name),
        group,
        group_label: None,
        start: times.start_us.and_then(|start| nanos(start * 1e3)),
        elapsed,
        transit: transit.and_then(nanos).map(|transit| transit.min(elapsed)),
        traffic,
    })
}
