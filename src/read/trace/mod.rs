//! The one reader of trace-event JSON, and what each profiler means by its events.

mod ascend;
mod chunks;
mod decode;
mod document;
mod event;
mod flows;
mod json;
mod kineto;
mod lanes;
mod memory;
pub mod repair;
mod rows;

use std::path::{Path, PathBuf};

use super::draft::{Draft, counted};
use super::input::{self, Input};
use super::{number, settings};
use crate::model::{Capture, Message, Name, Profiler, Progress, Result, TaskId, TaskKind};
pub use document::{Opening, member_value, opening};
use lanes::{Lanes, Registry};
use rows::{Collected, Rows};

/// Small enough to stay in a core's cache from reading to parsing.
pub const CHUNK_BYTES: usize = 256 << 10;

pub struct Timeline {
    /// The first slice.
    path: PathBuf,
    collected: Collected,
    registry: Registry,
    /// The file, and its length, if its array is never closed.
    unclosed: Option<(PathBuf, u64)>,
}

/// Reads the slices of one timeline.
pub fn read(paths: &[&Path], chunk_bytes: usize, progress: &Progress) -> Result<Timeline> {
    let path = paths[0].to_owned();
    let mut timeline =
        Timeline { path, collected: Collected::default(), registry: Registry::default(), unclosed: None };
    for path in paths {
        let unclosed_at = Input::open(path, progress)
            .and_then(|input| chunks::read(input, chunk_bytes, &timeline.registry, &mut timeline.collected))
            .map_err(|cause| cause.in_file(path))?;
        timeline.unclosed = unclosed_at.map(|length| (path.to_path_buf(), length)).or(timeline.unclosed);
    }
    Ok(timeline)
}

impl Timeline {
    /// `kernel_names` are those that a kernel table lists.
    pub fn into_draft(self, profiler: Profiler, kernel_names: &rustc_hash::FxHashSet<Name>) -> Result<Draft> {
        let Collected { mut draft, mut rest, samples, .. } = self.collected;
        let lanes = Lanes::new(self.registry, &rest.labels);
        if kineto::merges_processes(&draft.capture, &rest, &lanes) {
            return Err(Message::new("read-merged").in_file(&self.path));
        }
        let has_unknown_events = rest.unknown > 0 || !rest.slices.is_empty();
        draft.capture.has_timeline = true;
        draft.capture.profiler = if lanes.has_ascend_process() { Profiler::Ascend } else { profiler };
        draft.capture.settings = settings::from_members(&rest.members).0;
        draft.capture.counters = lanes.counters(samples);
        draft.capture.notices.extend(counted("read-repaired", rest.repaired));
        draft.lost_events = rest.untimed;
        draft.streams = lanes.streams();
        kineto::link_launches(&mut draft, &mut rest);
        ascend::add_slices(&mut draft, &mut rest, &lanes, kernel_names);
        draft.capture.memory = memory::from_events(std::mem::take(&mut rest.memory));
        draft.threads = lanes.threads(&draft.capture);
        kineto::drop_zero_times(&mut draft);
        kineto::drop_stray_tasks(&mut draft);
        if let Some((path, length)) = self.unclosed {
            if !is_whole(&draft, &rest) {
                return Err(input::cut_off(length).in_file(&path));
            }
            draft.capture.notices.push(Message::new("read-unclosed").with("path", path.as_path()));
        }
        if draft.capture.profiler == Profiler::Kineto {
            let Capture { operators, calls, tasks, .. } = &draft.capture;
            let has_nothing = operators.is_empty() && calls.is_empty() && tasks.is_empty();
            if has_nothing && has_unknown_events && !rest.members.contains_key("schemaVersion") {
                return Err(Message::new("read-other-profiler").in_file(&self.path));
            }
            kineto::infer_settings(&mut draft.capture);
        }
        let base = rest.members.get("baseTimeNanoseconds").and_then(|base| base.as_i64()).and_then(number::plausible);
        draft.recording_end = rest.recording_end;
        kineto::shift(&mut draft, base.unwrap_or(0));
        Ok(draft)
    }
}

/// torch_npu writes the framework's events, then the device's, then the flows between them, then the bracket.
fn is_whole(draft: &Draft, rest: &Rows) -> bool {
    let Capture { profiler, operators, tasks, .. } = &draft.capture;
    let lacks_flow =
        |id: TaskId| tasks.kind[id] != TaskKind::Copy && tasks.launch[id].is_some_and(|launch| launch.thread.is_none());
    *profiler == Profiler::Ascend
        && !operators.is_empty()
        && !tasks.is_empty()
        && (draft.queue.is_empty() || !rest.framework_flows.is_empty())
        && !tasks.ids().any(lacks_flow)
}
