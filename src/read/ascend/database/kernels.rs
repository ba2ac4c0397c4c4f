//! What the database says about device tasks, and its counters.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Strings;
use crate::model::*;
use crate::read::draft::{Details, Numbering};
use crate::read::sqlite::Database;

/// A table of samples: its name, the column that tells its series apart, the value, the source and the unit.
const COUNTERS: [[&str; 5]; 3] = [
    ["AICORE_FREQ", "", "freq", "AI Core Freq", "MHz"],
    ["NPU_MEM", "type", "hbm", "NPU MEM", "HBM (B)"],
    ["HBM", "type", "bandwidth", "HBM", "(B/s)"],
];

/// What is known of the device without the host's tables.
pub struct Kernels {
    /// By global task id, like the two below.
    pub kernels: FxHashMap<i64, (Name, Arc<TaskDetail>)>,
    pub metric_rows: FxHashMap<i64, u32>,
    pub sub_tasks: FxHashMap<i64, SubTask>,
    pub metrics: Metrics,
    pub counters: Vec<Counter>,
}

/// A step of a collective, which is also drawn on one of its group's planes.
pub struct SubTask {
    pub name: Name,
    pub group: Option<i64>,
    pub plane: u16,
}

impl Kernels {
    pub fn read(database: &Database, strings: &Strings) -> Result<Self> {
        let (metrics, (kernels, sub_tasks, counters)) = rayon::join(
            || read_metrics(database, strings),
            || (read_kernels(database, strings), read_sub_tasks(database, strings), read_counters(database, strings)),
        );
        let (metrics, metric_rows) = metrics?;
        Ok(Self { kernels: kernels?, metric_rows, sub_tasks: sub_tasks?, metrics, counters: counters? })
    }
}

fn read_sub_tasks(database: &Database, strings: &Strings) -> Result<FxHashMap<i64, SubTask>> {
    let mut sub_tasks = FxHashMap::default();
    let columns = ["globalTaskId", "taskType", "groupName", "planeId"];
    database.rows("COMMUNICATION_TASK_INFO", columns, |[id, name, group, plane]| {
        let (group, plane) = (group.integer(), plane.integer().and_then(|plane| plane.try_into().ok()).unwrap_or(0));
        sub_tasks.extend(id.integer().zip(strings.get(name).map(|name| SubTask { name, group, plane })));
        Ok(())
    })?;
    Ok(sub_tasks)
}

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

/// The metrics with the kernel table's names and units, and the row of each global task id.
fn read_metrics(database: &Database, strings: &Strings) -> Result<(Metrics, FxHashMap<i64, u32>)> {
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
    let values = vec![f32::NAN; tasks.keys.len() * names.keys.len()];
    let mut metrics = Metrics { names: names.keys.iter().map(in_table).collect(), values };
    for (row, column, value) in cells {
        metrics.values[row as usize * names.keys.len() + column as usize] = value;
    }
    Ok((metrics, tasks.keys.into_iter().zip(0..).collect()))
}

fn read_counters(database: &Database, strings: &Strings) -> Result<Vec<Counter>> {
    let mut counters = Vec::new();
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
            let part = part.map_or_default(|part| format!("{source} {part}/"));
            let name = Name::from(&format!("{part}{} {unit}", series.map_or(source, |series| series.as_str())));
            counters.push(Counter {
                source: Name::from(&format!("{source}{}", device.unwrap_or_default())),
                name,
                samples,
            });
        }
    }
    Ok(counters)
}
