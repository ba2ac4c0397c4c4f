//! `kernel_details.csv` and `op_summary.csv`: details for a timeline's tasks, or the tasks where there is none.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::model::*;
use crate::read::draft::{Details, Draft, Id, Numbering, StreamKey, counted};
use crate::read::table::{Aliases, Clock, Column, Row, Table, plain};
use crate::read::{FileKind, Files, rules};

pub const REQUIRED: [Aliases; 4] = [
    &["Name", "Op Name"],
    &["Start Time(us)", "Task Start Time(us)"],
    &["Duration(us)", "Task Duration(us)"],
    &["Accelerator Core", "Task Type"],
];

/// How the names of hardware counters start.
const METRICS: [&str; 15] = [
    "aic",
    "aiv",
    "cube",
    "mac",
    "vec",
    "mte",
    "scalar",
    "icache",
    "totalcycles",
    "memorybound",
    "mainmem",
    "ub",
    "l0",
    "l1",
    "l2",
];

struct Kernel {
    name: Name,
    kind: Option<TaskKind>,
    span: Span,
    stream: usize,
    step: Option<i64>,
    detail: Arc<TaskDetail>,
    metrics: Option<u32>,
}

#[derive(Default)]
pub struct KernelTable {
    kernels: Vec<Kernel>,
    streams: Numbering<(Device, Option<i64>, bool)>,
    metrics: Metrics,
    untimed: usize,
    /// A file whose start times a spreadsheet has rounded.
    rounded: Option<PathBuf>,
}

impl KernelTable {
    /// Empty where there is no such file.
    pub fn read(files: &Files, progress: &Progress) -> Result<Self> {
        let mut kernels = Self::default();
        for path in files.all(FileKind::KernelTable) {
            kernels.read_file(path, progress).map_err(|cause| cause.in_file(path))?;
        }
        Ok(kernels)
    }

    fn read_file(&mut self, path: &Path, progress: &Progress) -> Result<()> {
        let mut table = Table::open(path, &REQUIRED, progress)?;
        let [name, start, duration, core] = REQUIRED.map(|aliases| table.column(aliases));
        let [step, device, stream, shapes, dtypes, output_shapes] =
            ["Step Id", "Device_id", "Stream ID", "Input Shapes", "Input Data Types", "Output Shapes"]
                .map(|name| table.column(&[name]));
        let (op_type, blocks) = (table.column(&["Type", "OP Type"]), table.column(&["Block Dim", "Block Num"]));
        if self.kernels.is_empty() {
            let is_metric = |name: &&String| METRICS.iter().any(|start| plain(name).starts_with(start));
            self.metrics.names = table.header.names.iter().filter(is_metric).map(|name| Name::from(name)).collect();
        }
        let metrics: Vec<Column> = self.metrics.names.iter().map(|name| table.column(&[name])).collect();
        let (mut clock, mut details) = (Clock::default(), Details::default());
        while let Some(row) = table.next_row()? {
            let text = |column| row.text(column).map(|text| Name::from(&text));
            let list = |column| row.text(column).map(|list| Name::from(&rules::tensor_list(&list)));
            let (Some(start), Some(duration)) = (clock.read(&row, start)?, row.nanos(duration)?) else {
                self.untimed += 1;
                continue;
            };
            clock.note_duration(duration);
            let name = text(name).ok_or_else(|| row.missing(name))?;
            let detail = details.share(TaskDetail {
                op_type: text(op_type),
                core: text(core),
                shapes: list(shapes),
                dtypes: list(dtypes),
                output_shapes: list(output_shapes),
                block: text(blocks).filter(|blocks| *blocks != "0"),
                ..TaskDetail::default()
            });
            let communicates = detail
                .core
                .is_some_and(|core| ["HCCL", "COMMUNICATION"].iter().any(|name| core.eq_ignore_ascii_case(name)));
            let kind =
                rules::ascend_task_kind(&name, true).map(|kind| if communicates { TaskKind::Comm } else { kind });
            let device = row.integer(device)?.unwrap_or(0) as Device;
            let stream = self.streams.number((device, row.integer(stream)?, kind == Some(TaskKind::Comm)));
            let (span, metrics) = (Span::new(start, start + duration), self.add_metrics(&row, &metrics));
            self.kernels.push(Kernel { name, kind, span, stream, step: row.integer(step)?, detail, metrics });
        }
        self.rounded = clock.is_rounded().then(|| path.to_owned()).or(self.rounded.take());
        Ok(())
    }

    fn add_metrics(&mut self, row: &Row, columns: &[Column]) -> Option<u32> {
        let values = &mut self.metrics.values;
        let first = values.len();
        values.extend(
            columns.iter().map(|&column| row.float(column).ok().flatten().map_or(f32::NAN, |value| value as f32)),
        );
        if values[first..].iter().all(|value| value.is_nan()) {
            values.truncate(first);
            return None;
        }
        Some((first / columns.len()) as u32)
    }

    pub fn is_empty(&self) -> bool {
        self.kernels.is_empty()
    }

    pub fn names(&self) -> FxHashSet<Name> {
        self.kernels.iter().map(|kernel| kernel.name).collect()
    }

    pub fn add_to(mut self, draft: &mut Draft) -> Result<()> {
        if !draft.capture.tasks.is_empty() {
            self.describe(&mut draft.capture);
            return Ok(());
        }
        draft.capture.metrics = std::mem::take(&mut self.metrics);
        if let Some(path) = &self.rounded {
            return Err(Message::new("read-times-rounded").in_file(path));
        }
        let first_stream = draft.streams.len();
        draft.streams.extend(self.streams.keys.iter().map(|&(device, id, communicates)| match id {
            _ if communicates => StreamKey::communication(device, Id::Number(0), "HCCL".into()),
            Some(id) => StreamKey::stream(device, Id::Number(id)),
            None => StreamKey::stream(device, Id::Text("Ascend Hardware".into())),
        }));
        draft.lost_tasks += self.untimed;
        for Kernel { name, kind, span, stream, step: table_step, detail, metrics } in self.kernels {
            let stream = StreamId::new(first_stream + stream);
            match kind {
                Some(kind) => draft.capture.tasks.push(Task {
                    name,
                    kind,
                    stream,
                    span,
                    launch: None,
                    table_step,
                    detail,
                    metrics,
                }),
                None => draft.capture.overlays.push(Overlay { name, stream, span }),
            }
        }
        Ok(())
    }

    /// Gives each task its row's details.
    fn describe(mut self, capture: &mut Capture) {
        if self.kernels.is_empty() {
            return;
        }
        self.kernels.retain(|kernel| kernel.kind.is_some());
        let (matches, tasks) = (self.match_tasks(&capture.tasks), &mut capture.tasks);
        let computes = |id: &TaskId| tasks.kind[*id] == TaskKind::Compute;
        let kernels = tasks.ids().filter(computes).count();
        let unlisted = kernels - matches.iter().flatten().copied().filter(computes).count();
        // The rest would go by name and not by type, and seem to be other kernels.
        if unlisted * 100 > kernels {
            return capture.notices.extend(counted("read-kernels-not-in-table", unlisted));
        }
        capture
            .notices
            .extend(counted("read-kernels-not-in-timeline", matches.iter().filter(|id| id.is_none()).count()));
        capture.metrics = self.metrics;
        let mut details = Details::default();
        for (kernel, id) in self.kernels.into_iter().zip(matches) {
            let Some(id) = id else { continue };
            tasks.detail[id] = match tasks.detail[id].bytes {
                None => kernel.detail,
                bytes => details.share(TaskDetail { bytes, ..TaskDetail::clone(&kernel.detail) }),
            };
            (tasks.table_step[id], tasks.metrics[id]) = (kernel.step, kernel.metrics);
            // A collective that runs on the vector cores looks like any kernel in the timeline.
            if kernel.kind == Some(TaskKind::Comm) {
                tasks.kind[id] = TaskKind::Comm;
            }
        }
    }

    /// Sorts the rows, and returns the task of each.
    fn match_tasks(&mut self, tasks: &Tasks) -> Vec<Option<TaskId>> {
        // The two files round differently, and old ones write times as floats.
        let (measure, tolerance): (fn(Span) -> Nanos, Nanos) =
            if self.rounded.is_some() { (Span::duration, 1) } else { (|span| span.start, MICROSECOND / 2) };
        let key = |name: Name, span: Span, by: Nanos| (name.precomputed_hash(), measure(span) + by);
        self.kernels.sort_by_key(|kernel| (key(kernel.name, kernel.span, 0), kernel.span));
        let mut ids: Vec<TaskId> = tasks.ids().collect();
        ids.sort_by_key(|&id| (key(tasks.name[id], tasks.span[id], 0), tasks.span[id]));
        let mut ids = ids.into_iter().peekable();
        let task = |kernel: &Kernel| {
            let is_below =
                |id: &TaskId, by| key(tasks.name[*id], tasks.span[*id], 0) < key(kernel.name, kernel.span, by);
            while ids.next_if(|id| is_below(id, -tolerance)).is_some() {}
            ids.next_if(|id| is_below(id, tolerance + 1))
        };
        self.kernels.iter().map(task).collect()
    }
}
