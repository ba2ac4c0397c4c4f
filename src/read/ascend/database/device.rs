//! The database's device tasks and collectives.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Strings;
use super::host::{Launches, span};
use super::kernels::{Kernels, SubTask};
use crate::model::*;
use crate::read::draft::{Details, Draft, Id, Numbering, StreamKey};
use crate::read::rules;
use crate::read::sqlite::Database;

/// Each group has a lane for its collectives, followed by its planes.
#[derive(Default)]
struct Lanes {
    streams: Vec<StreamKey>,
    known: FxHashMap<(Device, Lane), StreamId>,
    groups: Numbering<Option<i64>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Lane {
    Stream(i64),
    Group(Option<i64>, Option<u16>),
}

impl Lanes {
    fn id(&mut self, device: Device, lane: Lane) -> StreamId {
        *self.known.entry((device, lane)).or_insert_with(|| {
            self.streams.push(match lane {
                Lane::Stream(id) => StreamKey::stream(device, Id::Number(id)),
                Lane::Group(group, plane) => {
                    let number = self.groups.number(group) as i64;
                    let label = plane.map_or(format!("Group {number} Communication"), |plane| format!("Plane {plane}"));
                    let place = (number << 20) + plane.map_or(0, |plane| i64::from(plane) + 1);
                    StreamKey::communication(device, Id::Number(place), Name::from(&label))
                }
            });
            StreamId::new(self.streams.len() - 1)
        })
    }
}

pub fn read(
    database: &Database,
    strings: &Strings,
    launches: &Launches,
    known: Kernels,
    draft: &mut Draft,
) -> Result<()> {
    let Kernels { kernels, metric_rows, sub_tasks, metrics, counters } = known;
    (draft.capture.metrics, draft.capture.counters) = (metrics, counters);
    // Without one of the tables that the others refer to, the rest would pass for all of the device's work.
    draft.capture.kernels_lost =
        (!kernels.is_empty() && !database.has("TASK")) || (!sub_tasks.is_empty() && !database.has("COMMUNICATION_OP"));
    let mut lanes = Lanes::default();
    let mut devices: FxHashMap<i64, Device> = FxHashMap::default();
    let mut copying = FxHashSet::default();
    let no_detail = Arc::default();
    let (has_collectives, has_names) = (database.has("COMMUNICATION_OP"), database.has("COMPUTE_TASK_INFO"));
    let columns = ["startNs", "endNs", "deviceId", "connectionId", "globalTaskId", "taskType", "streamId"];
    database.rows("TASK", columns, |[start, end, device, connection, id, task_type, stream]| {
        let (kernel, task_type) = (id.integer().and_then(|id| kernels.get(&id)), strings.get(task_type));
        let (Some(span), Some(name)) = (span(start, end), kernel.map(|(name, _)| *name).or(task_type)) else {
            draft.lost_events += 1;
            return Ok(());
        };
        let device = device.integer().unwrap_or(0) as Device;
        devices.extend(connection.integer().map(|connection| (connection, device)));
        let stream = lanes.id(device, Lane::Stream(stream.integer().unwrap_or(0)));
        if let Some(&SubTask { name, group, plane }) = id.integer().and_then(|id| sub_tasks.get(&id)) {
            draft.capture.overlays.push(Overlay {
                name,
                stream: lanes.id(device, Lane::Group(group, Some(plane))),
                span,
            });
        }
        // The task types cannot stand in for the table of kernels: they also cover collectives and the wrappers of mixed kernels.
        draft.capture.kernels_lost |= !has_names && name.starts_with("KERNEL_");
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
    read_collectives(database, strings, launches, &devices, &mut lanes, draft)?;
    draft.streams = lanes.streams;
    Ok(())
}

/// `devices` are by connection id, which a collective shares with its sub-tasks.
fn read_collectives(
    database: &Database,
    strings: &Strings,
    launches: &Launches,
    devices: &FxHashMap<i64, Device>,
    lanes: &mut Lanes,
    draft: &mut Draft,
) -> Result<()> {
    let data_types = Strings::read(database, "ENUM_HCCL_DATA_TYPE", "name")?;
    let first_device = devices.values().copied().min().unwrap_or(0);
    let mut details = Details::default();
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
            let stream = lanes.id(device.unwrap_or(first_device), Lane::Group(group.integer(), None));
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
    )
}
