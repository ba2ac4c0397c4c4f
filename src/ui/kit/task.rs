//! Work off the UI thread.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Weak};

use eframe::egui::{Context, Id};

use crate::model::{Message, Progress, Result, Value};

/// A slot for one piece of work. Starting another, or dropping the slot, cancels it.
pub struct Task<T>(Option<(Progress, Receiver<Result<T>>)>);

/// Each running worker holds a weak reference to this.
#[derive(Clone, Default)]
struct Workers(Arc<()>);

fn workers(ctx: &Context) -> Workers {
    ctx.data_mut(|data| data.get_temp_mut_or_default::<Workers>(Id::NULL).clone())
}

/// Whether any [`Task`] of this window is still working.
pub fn is_busy(ctx: &Context) -> bool {
    Arc::weak_count(&workers(ctx).0) > 0
}

/// Turns a panic, which is a bug, into a message for the user.
pub fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Message::new("worker-failed").with("cause", cause.map(Value::text)))
    })
}

impl<T: Send + 'static> Task<T> {
    /// The window is repainted when the work ends. A panic in it comes back as an error.
    pub fn start(&mut self, ctx: &Context, work: impl FnOnce(&Progress) -> Result<T> + Send + 'static) {
        let (sender, receiver) = channel();
        let progress = Progress::default();
        *self = Self(Some((progress.clone(), receiver)));
        let (ctx, ticket): (Context, Weak<()>) = (ctx.clone(), Arc::downgrade(&workers(ctx).0));
        std::thread::spawn(move || {
            if sender.send(catch_panic(|| work(&progress))).is_ok() {
                ctx.request_repaint();
            }
            drop(ticket);
        });
    }
}

impl<T> Task<T> {
    /// The result, once.
    pub fn poll(&mut self) -> Option<Result<T>> {
        let result = self.0.as_ref()?.1.try_recv().ok()?;
        self.0 = None;
        Some(result)
    }

    /// `Some` while the work runs.
    pub fn progress(&self) -> Option<&Progress> {
        self.0.as_ref().map(|(progress, _)| progress)
    }

    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    pub fn cancel(&mut self) {
        if let Some((progress, _)) = self.0.take() {
            progress.cancel();
        }
    }
}

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}
