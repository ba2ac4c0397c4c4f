//! What the host was doing at any instant.

use super::Profile;
use super::blocked::is_synchronisation;
use crate::model::{CallKind, Name, NameMap, OperatorId, Span, ThreadId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Activity {
    DataLoader,
    Optimizer,
    Synchronisation,
    GarbageCollection,
    Operator(Name),
    /// No traced operator was running.
    Python,
}

/// Sorted, disjoint stretches of known activity.
#[derive(Clone, Default)]
struct Layer(Vec<(Span, Activity)>);

impl Layer {
    /// Stretches come in order of start. One that begins inside the last gives way to it.
    fn push(&mut self, span: Span, activity: Activity) {
        let start = self.0.last().map_or(span.start, |(last, _)| span.start.max(last.end));
        if start < span.end {
            self.0.push((Span::new(start, span.end), activity));
        }
    }

    fn merged<'a>(layers: impl Iterator<Item = &'a Layer>) -> Self {
        let mut stretches: Vec<(Span, Activity)> = layers.flat_map(|layer| layer.0.iter().copied()).collect();
        stretches.sort_by_key(|(span, _)| span.start);
        let mut layer = Self::default();
        stretches.into_iter().for_each(|(span, activity)| layer.push(span, activity));
        layer
    }
}

pub(super) struct HostActivity {
    /// A collection holds the interpreter lock, so it stops every thread.
    collections: Layer,
    /// By thread.
    calls: Vec<Layer>,
    operators: Vec<Layer>,
    any_thread: Layer,
}

fn special(name: &str) -> Option<Activity> {
    if name.starts_with("enumerate(DataLoader)") || (name.contains("dataloader.py(") && name.ends_with(": __next__")) {
        Some(Activity::DataLoader)
    } else if name.starts_with("Optimizer.") {
        Some(Activity::Optimizer)
    } else if matches!(name, "GC" | "Python GC" | "<built-in function collect>") {
        Some(Activity::GarbageCollection)
    } else {
        is_synchronisation(name).then_some(Activity::Synchronisation)
    }
}

impl HostActivity {
    pub fn new(profile: &Profile) -> Self {
        let capture = &profile.capture;
        let mut known = NameMap::default();
        let mut special = |name: Name| *known.entry(name).or_insert_with(|| special(&name));
        let mut found = vec![Vec::new(); capture.threads.len()];
        let mut collections = Layer::default();
        let calls = &capture.calls;
        for id in calls.of_kind(CallKind::Runtime).chain(calls.of_kind(CallKind::Python)) {
            match special(calls.name[id]) {
                Some(Activity::GarbageCollection) => collections.0.push((calls.span[id], Activity::GarbageCollection)),
                Some(activity) => found[calls.thread[id]].push((calls.span[id], activity)),
                None => {}
            }
        }
        let mut layers = vec![Layer::default(); capture.threads.len()];
        let operators = &capture.operators;
        let mut row = 0;
        while row < operators.len() {
            let id = OperatorId::new(row);
            let activity = special(operators.name[id])
                .or_else(|| (!is_phase(profile, id)).then_some(Activity::Operator(operators.name[id])));
            match activity {
                Some(Activity::GarbageCollection) => {
                    collections.0.push((operators.span[id], Activity::GarbageCollection))
                }
                Some(activity) => layers[operators.thread[id]].push(operators.span[id], activity),
                None => {}
            }
            row = if activity.is_some() { profile.tree.subtree(id).end } else { row + 1 };
        }
        Self {
            collections: Layer::merged([collections].iter()),
            calls: found.into_iter().map(|found| Layer::merged([Layer(found)].iter())).collect(),
            any_thread: Layer::merged(layers.iter()),
            operators: layers,
        }
    }

    /// Splits `span` by what `thread` did, and where that is unknown, by what the main thread or any other did.
    pub fn split(
        &self,
        span: Span,
        thread: Option<ThreadId>,
        main: Option<ThreadId>,
        add: &mut dyn FnMut(Activity, i64),
    ) {
        let of_thread = |thread: ThreadId| [&self.calls[thread], &self.operators[thread]];
        let threads = thread.into_iter().chain(main.filter(|&main| Some(main) != thread));
        let layers = [&self.collections].into_iter().chain(threads.flat_map(of_thread));
        let layers: smallvec::SmallVec<&Layer, 6> =
            layers.chain(thread.is_none().then_some(&self.any_thread)).collect();
        split(span, &layers, add);
    }
}

/// Whether a call only groups others: a user's annotation, or on Ascend, which flags none, a name without a namespace.
fn is_phase(profile: &Profile, id: OperatorId) -> bool {
    let operators = &profile.capture.operators;
    let has_children = profile.tree.subtree(id).len() > 1;
    has_children
        && (operators.flags[id].annotation || !(operators.flags[id].backward || operators.name[id].contains("::")))
}

fn split(span: Span, layers: &[&Layer], add: &mut dyn FnMut(Activity, i64)) {
    let Some((layer, below)) = layers.split_first() else { return add(Activity::Python, span.duration()) };
    let mut cursor = span.start;
    for &(stretch, activity) in &layer.0[layer.0.partition_point(|(stretch, _)| stretch.end <= span.start)..] {
        let Some(stretch) = stretch.clip(span) else { break };
        if cursor < stretch.start {
            split(Span::new(cursor, stretch.start), below, add);
        }
        add(activity, stretch.duration());
        cursor = stretch.end;
    }
    if cursor < span.end {
        split(Span::new(cursor, span.end), below, add);
    }
}
