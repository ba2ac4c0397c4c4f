//! Progress and cancellation, shared between a job and whoever waits for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::{Message, Result};

#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<State>);

#[derive(Debug, Default)]
struct State {
    done: AtomicU64,
    total: AtomicU64,
    cancelled: AtomicBool,
}

impl Progress {
    /// Announces more bytes to read.
    pub fn expect(&self, bytes: u64) {
        self.0.total.fetch_add(bytes, Relaxed);
    }

    pub fn advance(&self, bytes: u64) {
        self.0.done.fetch_add(bytes, Relaxed);
    }

    pub fn fraction(&self) -> f32 {
        (self.0.done.load(Relaxed) as f32 / self.0.total.load(Relaxed).max(1) as f32).min(1.0)
    }

    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// Fails once the job has been cancelled.
    pub fn check(&self) -> Result<()> {
        if self.0.cancelled.load(Relaxed) { Err(Message::new("cancelled")) } else { Ok(()) }
    }
}
