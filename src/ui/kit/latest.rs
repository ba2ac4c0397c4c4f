//! A value that is worked out in the background whenever its key changes.

use eframe::egui::Context;

use super::{Task, notify};

/// A failure becomes a notice.
pub struct Latest<K, T> {
    asked: Option<K>,
    /// With the key that it was made from.
    pub value: Option<(K, T)>,
    task: Task<(K, T)>,
}

impl<K: Clone + PartialEq + Send + 'static, T: Send + 'static> Latest<K, T> {
    /// The old value stays until the new is there, so nothing flickers.
    pub fn get(&mut self, ctx: &Context, key: K, work: impl FnOnce(&K) -> T + Send + 'static) -> Option<&(K, T)> {
        match self.task.poll() {
            Some(Ok(value)) => self.value = Some(value),
            Some(Err(failure)) => notify(ctx, failure),
            None => {}
        }
        if self.asked.as_ref() != Some(&key) {
            self.asked = Some(key.clone());
            self.task.start(ctx, move |_| Ok((key.clone(), work(&key))));
        }
        self.value.as_ref()
    }

    /// `None` until the value for this very key is there.
    pub fn current(&mut self, ctx: &Context, key: K, work: impl FnOnce(&K) -> T + Send + 'static) -> Option<&T> {
        self.get(ctx, key.clone(), work).filter(|(made_from, _)| *made_from == key).map(|(_, value)| value)
    }
}

impl<K, T> Default for Latest<K, T> {
    fn default() -> Self {
        Self { asked: None, value: None, task: Task::default() }
    }
}
