//! Host time spent waiting for a busy device: an effect of the device's work, not a cost of the host's.

use super::Profile;
use crate::model::{CallKind, Coverage, MICROSECOND, Nanos, OperatorId, Operators, Span};

/// A launch returns in a few microseconds unless the queue is full.
const LONGEST_PLAIN_CALL: Nanos = 100 * MICROSECOND;

pub(super) fn is_synchronisation(name: &str) -> bool {
    name.contains("Synchronize") || matches!(name, "aten::item" | "aten::_local_scalar_dense" | "aten::is_nonzero")
}

/// When each thread was blocked.
pub(super) struct Blocked {
    threads: Vec<Coverage>,
}

impl Blocked {
    pub fn new(profile: &Profile) -> Self {
        let (calls, operators) = (&profile.capture.calls, &profile.capture.operators);
        let mut waits = vec![Vec::<Span>::new(); profile.capture.threads.len()];
        for id in calls.of_kind(CallKind::Runtime).chain(calls.of_kind(CallKind::Queue)) {
            if calls.span[id].duration() > LONGEST_PLAIN_CALL {
                waits[calls.thread[id]].extend(profile.busy.work.within(calls.span[id]));
            }
        }
        // Ascend's Level0 records no runtime calls.
        for id in operators.ids() {
            if operators.span[id].duration() > LONGEST_PLAIN_CALL && is_synchronisation(&operators.name[id]) {
                waits[operators.thread[id]].extend(profile.busy.work.within(operators.span[id]));
            }
        }
        Self { threads: waits.into_iter().map(Coverage::from_iter).collect() }
    }

    pub fn during(&self, operators: &Operators, id: OperatorId) -> Nanos {
        let span = operators.span[id];
        if span.duration() > LONGEST_PLAIN_CALL { self.threads[operators.thread[id]].duration_within(span) } else { 0 }
    }
}
