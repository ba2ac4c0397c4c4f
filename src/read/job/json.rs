//! `communication.json`, `communication_matrix.json` and their cluster forms.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{Operations, Times, Transports, is_repeat, record, step_number, traffic};
use crate::model::{CommRecord, LinkRecord, Message, Name, Progress, Result, Unit, Value};
use crate::read::input::{self, Input};

/// A file is held whole while it is parsed.
const LIMIT_BYTES: usize = 2 << 30;

type Map<T> = BTreeMap<String, T>;

#[derive(Deserialize)]
struct Operation {
    #[serde(default, rename = "Communication Time Info")]
    times: Times,
    #[serde(default, rename = "Communication Bandwidth Info")]
    transports: Map<Transit>,
}

#[derive(Deserialize)]
struct Transit {
    #[serde(rename = "Transport Type")]
    transport: Option<String>,
    #[serde(default, rename = "Transit Size(MB)")]
    megabytes: f64,
    #[serde(default, rename = "Transit Time(ms)")]
    milliseconds: f64,
}

fn parse<T: DeserializeOwned>(path: &Path, progress: &Progress) -> Result<T> {
    let size = input::size(path);
    let too_large = || Message::new("job-file-too-large").with("limit", Value::Number(LIMIT_BYTES as f64, Unit::Bytes));
    if size > LIMIT_BYTES as u64 {
        return Err(too_large());
    }
    progress.expect(size);
    let (mut input, mut text) = (Input::open(path, progress)?, Vec::new());
    loop {
        let more = (text.len() / 2).max(size as usize + 1);
        if input.append(&mut text, more)? {
            break;
        } else if text.len() > LIMIT_BYTES {
            return Err(too_large());
        }
    }
    serde_json::from_slice(&text).map_err(|error| match error.is_eof() {
        true => input::cut_off(input.offset),
        false => Message::new("job-not-communication").with("cause", Message::verbatim(error)),
    })
}

/// Splits `name@communicator`.
fn split(key: &str) -> (&str, Option<u64>) {
    key.split_once('@').map_or((key, None), |(name, group)| (name, group.parse().ok()))
}

impl Operation {
    fn record(&self, step: &str, key: &str) -> Option<CommRecord> {
        let ((name, group), mut transports) = (split(key), Transports::default());
        for (transport, transit) in &self.transports {
            transports.add(transport, traffic(transit.megabytes, transit.milliseconds));
        }
        record(step, name, group, self.times, transports)
    }
}

pub fn operations(path: &Path, progress: &Progress) -> Result<Operations> {
    let mut records = Vec::new();
    for (step, families) in parse::<Map<Map<Map<Operation>>>>(path, progress)? {
        records.extend(families.values().flatten().filter_map(|(key, operation)| operation.record(&step, key)));
    }
    Ok(Operations::from([(None, records)]))
}

pub fn cluster_operations(path: &Path, progress: &Progress) -> Result<Operations> {
    let mut operations = Operations::new();
    for (members, steps) in parse::<Map<Map<Map<Map<Operation>>>>>(path, progress)? {
        let group_label = members.starts_with('(').then(|| Name::from(&members));
        for (step, entries) in &steps {
            for (key, ranks) in entries {
                for (rank, operation) in ranks {
                    if let (Ok(rank), Some(record)) = (rank.parse(), operation.record(step, key)) {
                        operations.entry(Some(rank)).or_default().push(CommRecord { group_label, ..record });
                    }
                }
            }
        }
    }
    Ok(operations)
}

/// A rank's file nests steps and then families of operations; a cluster's nests communicators and then steps.
pub fn links(path: &Path, is_cluster: bool, progress: &Progress) -> Result<Vec<LinkRecord>> {
    let mut links = Vec::new();
    for (outer, members) in parse::<Map<Map<Map<Map<Transit>>>>>(path, progress)? {
        for (inner, entries) in &members {
            let step = step_number(if is_cluster { inner } else { &outer });
            for (key, pairs) in entries.iter().filter(|(key, _)| !is_repeat(key)) {
                links.extend(pairs.iter().filter_map(|(pair, transit)| {
                    let (from, to) = pair.split_once('-')?;
                    Some(LinkRecord {
                        step,
                        group: split(key).1.filter(|_| !is_cluster),
                        from: from.parse().ok()?,
                        to: to.parse().ok()?,
                        transport: Name::from(transit.transport.as_deref()?),
                        traffic: traffic(transit.megabytes, transit.milliseconds),
                    })
                }));
            }
        }
    }
    Ok(links)
}
