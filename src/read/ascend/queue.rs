//! torch_npu's task queue, through which a worker thread carries out an operator's requests.

use rustc_hash::FxHashMap;

use crate::model::Nanos;
use crate::read::draft::QueueEvent;

pub struct Queue<'a> {
    /// Sorted by start.
    dequeues: Vec<&'a QueueEvent>,
    enqueues: FxHashMap<i64, &'a QueueEvent>,
}

impl<'a> Queue<'a> {
    pub fn new(events: &'a [QueueEvent]) -> Self {
        let (enqueues, mut dequeues): (Vec<&QueueEvent>, Vec<_>) = events.iter().partition(|event| event.is_enqueue);
        dequeues.sort_by_key(|event| event.span);
        Self { dequeues, enqueues: enqueues.into_iter().map(|event| (event.request, event)).collect() }
    }

    /// The dequeue that was running at an instant, and the enqueue behind it.
    pub fn request_at(&self, at: Nanos) -> Option<(&'a QueueEvent, &'a QueueEvent)> {
        let started = &self.dequeues[..self.dequeues.partition_point(|event| event.span.start <= at)];
        let dequeue = *started.last().filter(|dequeue| at <= dequeue.span.end)?;
        Some((dequeue, self.enqueues.get(&dequeue.request)?))
    }
}
