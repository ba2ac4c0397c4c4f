//! The `nn.Module` tree, with backward calls counted toward the module whose forward call made them.

use rustc_hash::FxHashMap;

use super::operators::{Meter, Paths, Renames, Usage};
use super::{Profile, Scope, StepRef};
use crate::model::{CallKind, Name, OperatorId, Span, ThreadId};

const PREFIX: &str = "nn.Module: ";

/// One call of a module.
struct Frame {
    thread: ThreadId,
    span: Span,
    parent: Option<usize>,
    node: usize,
}

#[derive(Default)]
struct Builder {
    paths: Paths,
    /// A module's number counts its class over the whole model, so one inserted module renumbers all later ones.
    /// Its rank among its siblings of that class does not change.
    keys: FxHashMap<(Option<usize>, Name), Name>,
    siblings: FxHashMap<(Option<usize>, &'static str), usize>,
}

pub struct Modules {
    /// Host time is that of the forward calls plus the backward operators.
    pub paths: Paths,
    /// The same tree, with the operators that each module calls as leaves.
    pub with_operators: Paths,
    /// The module of each outermost operator that has one, in the shown step.
    pub of_shown: FxHashMap<OperatorId, Name>,
}

pub fn by_module(scope: &Scope, meter: &Meter, renames: &Renames) -> Modules {
    let mut builder = Builder::default();
    let (mut calls, mut of_shown) = (Paths::default(), FxHashMap::default());
    for (capture, profile) in scope.profiles.iter().enumerate() {
        let frames = builder.frames(scope, capture, profile);
        if frames.is_empty() {
            continue;
        }
        let operators = &profile.capture.operators;
        let mut made_by: FxHashMap<u32, usize> = FxHashMap::default();
        // Several operators see one sequence number. The last of them made the backward node.
        for id in operators.ids().filter(|&id| !operators.flags[id].backward) {
            let Some(sequence) = operators.sequence[id] else { continue };
            match innermost(&frames, profile, id) {
                Some(node) => made_by.insert(sequence, node),
                None => made_by.remove(&sequence),
            };
        }
        for step in scope.each_step().filter(|step| step.id.capture == capture) {
            let mut outermost: Option<(usize, usize)> = None;
            let mut backward: Option<(usize, usize)> = None;
            for id in step.operators() {
                let (usage, end) = (meter.usage(step, id), profile.tree.subtree(id).end);
                backward = backward.filter(|&(until, _)| id.index() < until);
                if backward.is_none() {
                    backward = profile.backward_sequence(id).and_then(|sequence| Some((end, *made_by.get(&sequence)?)));
                }
                let Some(node) = backward.map(|(_, node)| node).or_else(|| innermost(&frames, profile, id)) else {
                    continue;
                };
                let is_outermost = outermost.is_none_or(|(until, module)| id.index() >= until || module != node);
                builder.charge(
                    node,
                    step.place,
                    if backward.is_some() && is_outermost { usage.host } else { 0 },
                    usage,
                );
                // An annotation may hold other modules, whose work is not this one's.
                if is_outermost && (backward.is_some() || operators.name[id].contains("::")) {
                    outermost = Some((end, node));
                    let name = renames.apply(operators.name[id]);
                    let call = calls.child(Some(node), name, name);
                    let call = &mut calls.nodes[call];
                    call.series.add(step.place, usage);
                    call.stack = call.stack.or(operators.stack[id]);
                    of_shown.extend((step.id == scope.shown).then(|| (id, builder.paths.nodes[node].name)));
                }
            }
        }
    }
    let mut with_operators = builder.paths.clone();
    for call in calls.nodes {
        let place = with_operators.child(call.parent, call.key, call.name);
        with_operators.nodes[place] = call;
    }
    Modules { paths: builder.paths, with_operators, of_shown }
}

impl Builder {
    fn frames(&mut self, scope: &Scope, capture: usize, profile: &Profile) -> Vec<Frame> {
        let calls = &profile.capture.calls;
        let mut frames: Vec<Frame> = Vec::new();
        for id in calls.of_kind(CallKind::Python) {
            let Some(name) = calls.name[id].as_str().strip_prefix(PREFIX) else { continue };
            let (thread, span) = (calls.thread[id], calls.span[id]);
            let Some(place) = profile.step_at(span.start).and_then(|step| scope.place_of(StepRef { capture, step }))
            else {
                continue;
            };
            let parent = enclosing(&frames, frames.len(), thread, span.start);
            let node = self.node(parent.map(|parent| frames[parent].node), name);
            let host = span.duration();
            self.paths.nodes[node].series.add(place, Usage { calls: 1, host, self_host: host, ..Usage::default() });
            if let Some(parent) = parent {
                self.paths.nodes[frames[parent].node].series.add(place, Usage { self_host: -host, ..Usage::default() });
            }
            frames.push(Frame { thread, span, parent, node });
        }
        frames
    }

    fn node(&mut self, parent: Option<usize>, name: &'static str) -> usize {
        let interned = Name::from(name);
        let key = *self.keys.entry((parent, interned)).or_insert_with(|| {
            let class = name.rsplit_once('_').map_or(name, |(class, _)| class);
            let rank = self.siblings.entry((parent, class)).or_default();
            *rank += 1;
            format!("{class}#{rank}").into()
        });
        self.paths.child(parent, key, interned)
    }

    /// Adds an operator's own cost to a module, and to the totals of those around it.
    fn charge(&mut self, node: usize, place: usize, host: i64, usage: Usage) {
        let (device, allocated) = (usage.self_device, usage.self_allocated);
        let (comm, copy) = (usage.comm.min(device), usage.copy.min(device));
        let total = Usage { host, device, comm, copy, allocated, ..Usage::default() };
        if total == Usage::default() {
            return;
        }
        let own = Usage { self_host: host, self_device: total.device, self_allocated: total.allocated, ..total };
        self.paths.nodes[node].series.add(place, own);
        let mut parent = self.paths.nodes[node].parent;
        while let Some(node) = parent {
            self.paths.nodes[node].series.add(place, total);
            parent = self.paths.nodes[node].parent;
        }
    }
}

/// The innermost of the first `started` frames that is open at `instant`.
fn enclosing(frames: &[Frame], started: usize, thread: ThreadId, instant: i64) -> Option<usize> {
    std::iter::successors(started.checked_sub(1), |&frame| frames[frame].parent)
        .find(|&frame| frames[frame].thread == thread && frames[frame].span.contains(instant))
}

fn innermost(frames: &[Frame], profile: &Profile, id: OperatorId) -> Option<usize> {
    let operators = &profile.capture.operators;
    let place = (operators.thread[id], operators.span[id].start);
    let started = frames.partition_point(|frame| (frame.thread, frame.span.start) <= place);
    enclosing(frames, started, place.0, place.1).map(|frame| frames[frame].node)
}
