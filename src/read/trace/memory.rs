//! Kineto's `[memory]` events as blocks and totals.

use rustc_hash::FxHashMap;

use super::event::Event;
use crate::model::*;

/// How many events of one instant are searched for the one that comes next.
const TIE_WINDOW: usize = 32;
/// More than any device has, and little enough to add up.
const MOST_BYTES: i64 = 1 << 50;

#[derive(Clone, Copy)]
pub struct MemoryEvent {
    at: Nanos,
    index: u32,
    thread: ThreadId,
    device: Device,
    /// Negative for a release.
    bytes: i64,
    address: Option<i64>,
    allocated: Option<i64>,
    reserved: Option<i64>,
}

impl MemoryEvent {
    pub fn new(event: &Event, at: Nanos, thread: ThreadId) -> Option<Self> {
        let size = |key| event.arg(key).integer().filter(|bytes| (-MOST_BYTES..MOST_BYTES).contains(bytes));
        let device = event.arg("Device Id").integer().and_then(|id| Device::try_from(id).ok());
        let device = device.filter(|&id| id >= 0 && event.arg("Device Type").0 != "0").unwrap_or(HOST);
        Some(Self {
            at,
            index: event.arg("Ev Idx").integer().unwrap_or(0) as u32,
            thread,
            device,
            bytes: size("Bytes").filter(|&bytes| bytes != 0)?,
            address: event.arg("Addr").integer(),
            allocated: size("Total Allocated"),
            reserved: size("Total Reserved").filter(|_| device != HOST),
        })
    }
}

pub fn from_events(mut events: Vec<MemoryEvent>) -> Memory {
    events.sort_by_key(|event| (event.at, event.index));
    follow_totals(&mut events);
    let Memory { mut allocations, mut levels, modules } = Memory::default();
    // Without addresses, a release is taken to be of the latest block of its size, which is too unsure for a lifetime.
    let mut live: FxHashMap<(Device, i64), Vec<AllocationId>> = FxHashMap::default();
    for MemoryEvent { at, thread, device, bytes, address, allocated, reserved, .. } in events {
        let level = levels.len() as u32;
        let blocks = live.entry((device, address.unwrap_or(bytes.abs()))).or_default();
        if (bytes < 0 || address.is_some())
            && let Some(block) = blocks.pop()
        {
            allocations.freed[block] = address.and(Some(at));
            allocations.counted_in[block].end = level;
        }
        if bytes > 0 {
            blocks.push(AllocationId::new(allocations.len()));
            let (thread, counted_in) = (Some(thread), level..u32::MAX);
            allocations.push(Allocation {
                at,
                freed: None,
                bytes,
                device,
                requested: at,
                thread,
                label: None,
                counted_in,
            });
        }
        if let Some(allocated) = allocated {
            levels.push(Level { at, device, allocated, reserved });
        }
    }
    allocations.counted_in.iter_mut().for_each(|rows| rows.end = rows.end.min(levels.len() as u32));
    Memory { allocations, levels, modules }
}

/// Orders the events of one instant so that each total follows from the one before.
fn follow_totals(events: &mut [MemoryEvent]) {
    let mut totals: FxHashMap<Device, i64> = FxHashMap::default();
    for next in 0..events.len() {
        let first = events[next];
        let follows = |event: &MemoryEvent| {
            event.device == first.device
                && totals.get(&event.device).map(|total| total + event.bytes) == event.allocated
        };
        let tied = events[next..].iter().take(TIE_WINDOW).take_while(|event| event.at == first.at).position(follows);
        events[next..=next + tied.unwrap_or(0)].rotate_right(1);
        totals.extend(events[next].allocated.map(|total| (first.device, total)));
    }
}
