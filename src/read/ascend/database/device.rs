//! The database's kernels, collectives and counters.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Strings;
use super::host::{Launches, span};
use crate::model::*;
use crate::read::draft::{Details, Draft, Id, Numbering, StreamKey};
use crate::read::rules;
use crate::read::sqlite::Database;

/// A table of samples: its name, the column that tells its series apart, the value, the source and the unit.
const COUNTERS: [[&str; 5]; 3] = [
    ["AICORE_FREQ", "", "freq", "AI Core Freq", "MHz"],
    ["NPU_MEM", "type", "hbm", "NPU MEM", "HBM (B)"],
    ["HBM", "type", "bandwidth", "HBM", "(B/s)"],
];

pub fn read(database: &Database, strings: &Strings, launches: &Launches, draft: &mut Draft) -> Result<()> {
    let kernels = read_kernels(database, strings)?;
    let metric_rows = read_metrics(database, strings, &mut draft.capture.metrics)?;
    let mut streams: Numbering<(Device, Id)> = Numbering::default();
    let mut devices: FxHashMap<i64, Device> = FxHashMap::default();
    let mut copying = FxHashSet::default();
    let no_detail = Arc::default();
    let has_collectives = database.has("COMMUNICATION_OP");
    let columns = ["startNs", "endNs", "deviceId", "connectionId", "globalTaskId", "taskType", "streamId"];
    database.rows("TASK", columns, |[start, end, device, connection, id, task_type, stream]| {
        let (kernel, task_type) = (id.integer().and_then(|id| kernels.get(&id)), strings.get(task_type));
        let (Some(span), Some(name)) = (span(start, end), kernel.map(|(name, _)| *name).or(task_type)) else {
            draft.lost_events += 1;
            return Ok(());
        };
        let device = device.integer().unwrap_or(0) as Device;
        devices.extend(connection.integer().map(|connection| (connection, device)));
        let stream = StreamId::new(streams.number((device, Id::Number(stream.integer().unwrap_or(0)))));
        let kind =
            rules::ascend_task_kind(&name, kernel.is_some()).filter(|&kind| kind != TaskKind::Comm || !has_collectives);
        let mut launch = connection.integer().and_then(|connection| launches.get(&connection)).copied();
        // Huawei's timeline and operator table give an operator only one copy of each call.
        if kind == Some(TaskKind::Copy) && !copying.insert(connection.integer()) {
            launch = launch.map(|launch| Launch { thread: None, at: launch.issued, ..launch });
        }
        draft.add_slice(
            kind,
            Overlay { name, stream, span },
            kernel.map_or(&no_detail, |(_, detail)| detail).clone(),
            launch,
        );
        if let (Some(_), Some(metrics)) = (kind, draft.capture.tasks.metrics.last_mut()) {
            *metrics = id.integer().and_then(|id| metric_rows.get(&id)).copied();
        }
        Ok(())
    })?;
    draft.streams = streams.keys.iter().map(|&(device, id)| StreamKey::stream(device, id)).collect();
    read_collectives(database, strings, launches, &devices, draft)?;
    read_counters(database, strings, &mut draft.capture.counters)
}

/// By global task id.
fn read_kernels(database: &Database, strings: &Strings) -> Result<FxHashMap<i64, (Name, Arc<TaskDetail>)>> {
    let (mut kernels, mut details) = (FxHashMap::default(), Details::default());
    let columns = [
        "globalTaskId",
        "name",
        "opType",
        "taskType",
        "inputShapes",
        "inputDataTypes",
        "outputShapes",
        "blockDim|blockNum",
    ];
    database.rows(
        "COMPUTE_TASK_INFO",
        columns,
        |[id, name, op_type, core, shapes, dtypes, output_shapes, blocks]| {
            let detail = details.share(TaskDetail {
                op_type: strings.get(op_type),
                core: strings.get(core),
                shapes: strings.list(shapes),
                dtypes: strings.list(dtypes),
                output_shapes: strings.list(output_shapes),
                block: blocks.integer().filter(|&blocks| blocks > 0).map(|blocks| Name::from(&blocks.to_string())),
                ..TaskDetail::default()
            });
            kernels.extend(id.integer().zip(strings.get(name).map(|name| (name, detail))));
            Ok(())
        },
    )?;
    Ok(kernels)
}

/// Fills `metrics` with the kernel table's names and units, and returns the row of each global task id.
fn read_metrics(database: &Database, strings: &Strings, metrics: &mut Metrics) -> Result<FxHashMap<i64, u32>> {
    let (mut tasks, mut names, mut cells) = (Numbering::default(), Numbering::default(), Vec::new());
    database.rows("TASK_PMU_INFO", ["globalTaskId", "name", "value"], |[task, name, value]| {
        if let (Some(task), Some(name), Some(value)) = (task.integer(), strings.get(name), value.float()) {
            let value = if name.ends_with("_time") { value / MICROSECOND as f64 } else { value };
            cells.push((tasks.number(task) as u32, names.number(name) as u32, value as f32));
        }
        Ok(())
    })?;
    let in_table = |name: &Name| match name.as_str() {
        "aic_total_time" => "aicore_time(us)".into(),
        "aiv_total_time" => "aiv_time(us)".into(),
        name if name.ends_with("_time") => Name::from(&format!("{name}(us)")),
        _ => *name,
    };
    metrics.names = names.keys.iter().map(in_table).collect();
    metrics.values = vec![f32::NAN; tasks.keys.len() * names.keys.len()];
    for (row, column, value) in cells {
        metrics.values[row as usize * names.keys.len() + column as usize] = value;
    }
    Ok(tasks.keys.into_iter().zip(0..).collect())
}

/// `devices` are by connection id, which a collective shares with its sub-tasks.
fn read_collectives(
    database: &Database,
    strings: &Strings,
    launches: &Launches,
    devices: &FxHashMap<i64, Device>,
    draft: &mut Draft,
) -> Result<()> {
    let data_types = Strings::read(database, "ENUM_HCCL_DATA_TYPE", "name")?;
    let first_device = devices.values().copied().min().unwrap_or(0);
    let (mut groups, mut details) = (Numbering::default(), Details::default());
    let first_stream = draft.streams.len();
    let columns =
        ["startNs", "endNs", "opName", "opType", "connectionId", "groupName", "count", "dataType", "deviceId"];
    database.rows(
        "COMMUNICATION_OP",
        columns,
        |[start, end, name, op_type, connection, group, count, data_type, device]| {
            let (Some(span), Some(name)) = (span(start, end), strings.get(name)) else {
                draft.lost_tasks += 1;
                return Ok(());
            };
            let connection = connection.integer();
            let device = device.integer().map(|device| device as Device).or_else(|| devices.get(&connection?).copied());
            let stream = StreamId::new(first_stream + groups.number((device.unwrap_or(first_device), group.integer())));
            let bytes = count
                .integer()
                .zip(data_types.get(data_type))
                .and_then(|(count, name)| rules::message_bytes(count, &name));
            let detail =
                TaskDetail { op_type: strings.get(op_type), core: Some("HCCL".into()), bytes, ..TaskDetail::default() };
            let launch = connection.and_then(|connection| launches.get(&connection)).copied();
            draft.add_slice(Some(TaskKind::Comm), Overlay { name, stream, span }, details.share(detail), launch);
            Ok(())
        },
    )?;
    draft.streams.extend(groups.keys.iter().zip(0..).map(|(&(device, _), number)| {
        StreamKey::communication(device, Id::Number(number), Name::from(&format!("Group {number} Communication")))
    }));
    Ok(())
}

fn read_counters(database: &Database, strings: &Strings, counters: &mut Vec<Counter>) -> Result<()> {
    for [table, series, value, source, unit] in COUNTERS {
        let mut all: BTreeMap<_, Vec<(Nanos, f64)>> = BTreeMap::new();
        database.rows(
            table,
            ["timestampNs", "deviceId", "hbmId", series, value],
            |[at, device, part, series, value]| {
                all.entry((device.integer(), part.integer(), strings.get(series)))
                    .or_default()
                    .extend(at.time().zip(value.float()));
                Ok(())
            },
        )?;
        let has_several_devices = all.keys().next().map(|key| key.0) != all.keys().next_back().map(|key| key.0);
        for ((device, part, series), mut samples) in all.into_iter().filter(|(_, samples)| !samples.is_empty()) {
            samples.sort_by_key(|(at, _)| *at);
            let device = device.filter(|_| has_several_devices).map(|device| format!(" (NPU {device})"));
            let part = part.map(|part| format!("{source} {part}/")).unwrap_or_default();
            let name = Name::from(&format!("{part}{} {unit}", series.map_or(source, |series| series.as_str())));
            counters.push(Counter {
                source: Name::from(&format!("{source}{}", device.unwrap_or_default())),
                name,
                samples,
            });
        }
    }
    Ok(())
}
