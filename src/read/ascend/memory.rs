//! Ascend's blocks and totals as the model's, from whichever form they were read.

use std::path::PathBuf;

use super::queue::Queue;
use crate::model::*;
use crate::read::draft::Draft;

/// Marks the workspace that CANN allocates for a kernel, outside the framework's allocator.
pub const WORKSPACE: &str = "cann::";

/// How far outside the other events memory may still have been recorded with them.
const NEAR: Nanos = 60 * SECOND;

/// An allocation or a release, with the allocator's totals just after it.
#[derive(Clone, Copy)]
pub struct Change {
    pub at: Nanos,
    pub allocated: Option<i64>,
    pub reserved: Option<i64>,
}

pub struct Block {
    pub name: Option<Name>,
    pub bytes: i64,
    pub device: Device,
    pub allocation: Change,
    pub release: Option<Change>,
    /// When the block could be used again. Where that is recorded first, the totals have already dropped.
    pub inactive: Option<Nanos>,
}

impl Block {
    fn is_workspace(&self) -> bool {
        self.name.is_some_and(|name| name.starts_with(WORKSPACE))
    }
}

#[derive(Default)]
pub struct MemoryTables {
    pub blocks: Vec<Block>,
    /// `None` without a table of totals.
    pub levels: Option<Levels>,
    pub modules: NameMap<i64>,
    /// A file whose times a spreadsheet has rounded.
    pub rounded: Option<PathBuf>,
}

pub fn is_framework_allocator(component: &str) -> bool {
    component.eq_ignore_ascii_case("PTA") || component.eq_ignore_ascii_case("MindSpore")
}

impl MemoryTables {
    pub fn add_module(&mut self, module: Name, bytes: i64) {
        let most = self.modules.entry(module).or_insert(bytes);
        *most = bytes.max(*most);
    }

    pub fn add_to(mut self, draft: &mut Draft) -> Result<()> {
        let capture = &mut draft.capture;
        capture.memory.modules = self.modules.drain().collect();
        capture.memory.modules.sort_unstable();
        if let Some(path) = &self.rounded {
            let cause = Message::new("read-times-rounded").in_file(path);
            if !capture.has_timeline && capture.tasks.is_empty() {
                return Err(cause);
            }
            capture.notices.push(Message::new("read-left-out").with("cause", cause));
            return Ok(());
        }
        if self.is_from_another_time(capture) {
            capture.notices.push(Message::new("read-memory-elsewhere"));
            return Ok(());
        }
        if self.blocks.is_empty() && self.levels.is_none() {
            return Ok(());
        }
        self.blocks.sort_by_key(|block| block.allocation.at);
        let mut levels = self.levels.take().unwrap_or_else(|| levels_of(&self.blocks));
        levels.sort_by(|levels, a, b| levels.at[a].cmp(&levels.at[b]));
        let queue = Queue::new(&draft.queue);
        capture.memory.allocations = self.blocks.iter().map(|block| allocation(block, &levels, &queue)).collect();
        capture.memory.levels = levels;
        name_the_only_device(draft);
        Ok(())
    }

    /// Such allocations would fall into no step, and pass for none at all.
    fn is_from_another_time(&self, capture: &Capture) -> bool {
        let starts = capture.operators.span.iter().chain(&capture.tasks.span).map(|span| span.start);
        let Some(near) = starts.map(|at| Span::new(at - NEAR, at + NEAR)).reduce(Span::hull) else { return false };
        let all_miss = |times: &mut dyn ExactSizeIterator<Item = Nanos>| {
            times.len() > 0 && times.filter(|&at| near.contains(at)).count() == 0
        };
        all_miss(&mut self.blocks.iter().map(|block| block.allocation.at))
            || self.levels.as_ref().is_some_and(|levels| all_miss(&mut levels.at.iter().copied()))
    }
}

fn allocation(block: &Block, levels: &Levels, queue: &Queue) -> Allocation {
    let at = block.allocation.at;
    let enqueue = block.is_workspace().then(|| queue.request_at(at)).flatten().map(|(_, enqueue)| enqueue);
    let first = level_of(levels, block.allocation);
    let end = block.release.map_or(levels.len(), |release| {
        level_of(levels, Change { at: block.inactive.unwrap_or(release.at).min(release.at), ..release })
    });
    Allocation {
        at,
        freed: block.release.map(|release| release.at),
        bytes: block.bytes,
        device: block.device,
        requested: enqueue.map_or(at, |enqueue| enqueue.span.start),
        thread: enqueue.map(|enqueue| enqueue.thread),
        label: block.name,
        counted_in: if block.is_workspace() { 0..0 } else { first as u32..end.max(first) as u32 },
    }
}

/// The first row that reflects a change. Among rows of one instant, its total tells which.
fn level_of(levels: &Levels, change: Change) -> usize {
    let first = levels.at.partition_point(|&at| at < change.at);
    let mut tied = (first..levels.len()).take(32).take_while(|&row| levels.at[row] == change.at);
    tied.find(|&row| Some(levels.allocated[row]) == change.allocated).unwrap_or(first)
}

/// The totals that the blocks' own rows give. They hold the peak, which always follows an allocation.
fn levels_of(blocks: &[Block]) -> Levels {
    let level = |device, change: Change| {
        Some(Level { at: change.at, device, allocated: change.allocated?, reserved: change.reserved })
    };
    let blocks = blocks.iter().filter(|block| !block.is_workspace());
    blocks
        .flat_map(|block| [Some(block.allocation), block.release].map(|change| level(block.device, change?)))
        .flatten()
        .collect()
}

/// Old timelines and kernel tables do not say which device they ran on, but the memory tables do.
fn name_the_only_device(draft: &mut Draft) {
    let Capture { memory, tasks, .. } = &draft.capture;
    let in_memory =
        only(memory.levels.device.iter().chain(&memory.allocations.device).copied().filter(|&device| device != HOST));
    if let (Some(device), Some(_)) = (in_memory, only(tasks.stream.iter().map(|&stream| draft.streams[stream].device)))
    {
        draft.streams.iter_mut().for_each(|stream| stream.device = device);
    }
}

fn only(mut devices: impl Iterator<Item = Device>) -> Option<Device> {
    devices.next().filter(|&first| devices.all(|device| device == first))
}
