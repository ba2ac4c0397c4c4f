//! A step's time split so that every nanosecond is in exactly one leaf.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub use super::activity::Activity;
use super::activity::HostActivity;
use super::{Category, Measure, Part, Profile, Scope, ScopedStep, Tally, names};
use crate::model::{Name, NameMap, Nanos, Span, TaskId, TaskKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cause {
    Kernel(Category, Name),
    Collective(&'static str),
    Copy(Name),
    /// The next task had been launched and had not started yet.
    Queued,
    /// The device waited for the host to launch its next task.
    Host(Activity),
    /// Many short operators, each of which launches a kernel or two.
    Launching,
    /// The capture does not say.
    Unexplained,
}

/// A leaf's part is `None` in a capture without device work, whose whole step is the host's.
pub type Leaf = (Option<Part>, Cause);

pub fn of_scope(scope: &Scope) -> Tally<Leaf, i64> {
    let mut tally: Tally<Leaf, i64> = Tally::default();
    for (capture, profile) in scope.profiles.iter().enumerate() {
        let splitter = Splitter::new(profile);
        for step in scope.each_step().filter(|step| step.id.capture == capture) {
            splitter.split(step, &mut |leaf, time| {
                if time > 0 {
                    tally.entry(leaf).or_default().add(step.place, time);
                }
            });
        }
    }
    tally
}

struct Splitter<'a> {
    profile: &'a Profile,
    host: Option<HostActivity>,
    /// By kind: the tasks, and the latest end among each prefix of them.
    tasks: [(Vec<TaskId>, Vec<Nanos>); 3],
    collectives: NameMap<&'static str>,
}

impl<'a> Splitter<'a> {
    fn new(profile: &'a Profile) -> Self {
        let all = &profile.capture.tasks;
        let tasks = [TaskKind::Compute, TaskKind::Comm, TaskKind::Copy].map(|kind| {
            let ids: Vec<TaskId> = profile.on_device.iter().copied().filter(|&id| all.kind[id] == kind).collect();
            let reach = ids.iter().scan(Nanos::MIN, |reach, &id| {
                *reach = all.span[id].end.max(*reach);
                Some(*reach)
            });
            (ids.clone(), reach.collect())
        });
        let collective = |&id: &TaskId| profile.collective_name(id);
        let collectives = tasks[1].0.iter().map(collective).map(|name| (name, names::collective_kind(&name))).collect();
        let has_host = profile.measure == Measure::Timeline || profile.device.is_none();
        Self { profile, host: has_host.then(|| HostActivity::new(profile)), tasks, collectives }
    }

    fn split(&self, step: ScopedStep, add: &mut dyn FnMut(Leaf, Nanos)) {
        let (profile, bounds) = (self.profile, step.step.span);
        if profile.device.is_none() {
            match (step.step.parts, &self.host) {
                (Some(parts), _) => Part::ALL
                    .iter()
                    .for_each(|&part| add((Some(part), Cause::Unexplained), parts.get(part).unwrap_or(0))),
                (None, Some(host)) => host.split(bounds, None, step.step.thread, &mut |activity, time| {
                    add((None, Cause::Host(activity)), time)
                }),
                (None, None) => {}
            }
            return;
        }
        self.share(TaskKind::Compute, bounds, &mut |task, time| {
            add((Some(Part::Compute), Cause::Kernel(profile.category[task], profile.kernel[task])), time);
        });
        for exposed in profile.busy.comm.within(bounds).flat_map(|comm| profile.busy.compute.gaps(comm)) {
            self.share(TaskKind::Comm, exposed, &mut |task, time| {
                add(
                    (Some(Part::ExposedComm), Cause::Collective(self.collectives[&profile.collective_name(task)])),
                    time,
                );
            });
        }
        let active = profile.busy.active(bounds);
        for gap in profile.busy.work.gaps(bounds) {
            let Some(host) = &self.host else {
                add((Some(Part::Free), Cause::Unexplained), gap.duration());
                continue;
            };
            let part =
                Some(if active.is_some_and(|active| active.contains(gap.start)) { Part::Free } else { Part::HostOnly });
            let idle =
                self.share(TaskKind::Copy, gap, &mut |task, time| add((part, Cause::Copy(profile.kernel[task])), time));
            for span in idle {
                self.explain_idle(host, step, span, &mut |cause, time| add((part, cause), time));
            }
        }
    }

    /// The host is to blame only until it has launched the next task.
    fn explain_idle(&self, host: &HostActivity, step: ScopedStep, idle: Span, add: &mut dyn FnMut(Cause, Nanos)) {
        let (tasks, on_device) = (&self.profile.capture.tasks, &self.profile.on_device);
        let next = on_device.get(on_device.partition_point(|&id| tasks.span[id].start < idle.end));
        let (launched, thread) = match next.map(|&id| tasks.launch[id]) {
            Some(Some(launch)) => (launch.issued.clamp(idle.start, idle.end), launch.thread),
            Some(None) => (idle.start, None),
            None => (idle.end, None),
        };
        add(Cause::Queued, idle.end - launched);
        if launched > idle.start {
            let waiting = Span::new(idle.start, launched);
            host.split(waiting, thread, step.step.thread, &mut |activity, time| add(Cause::Host(activity), time));
        }
    }

    /// Deals the time in `bounds` to the tasks of one kind, equally where they overlap. Returns what none covered.
    fn share(&self, kind: TaskKind, bounds: Span, add: &mut dyn FnMut(TaskId, Nanos)) -> smallvec::SmallVec<Span, 2> {
        let (spans, (ids, reach)) = (&self.profile.capture.tasks.span, &self.tasks[kind as usize]);
        let earlier = reach.partition_point(|&end| end <= bounds.start);
        let upcoming = ids[earlier..].iter().take_while(|&&id| spans[id].start < bounds.end);
        let mut upcoming = upcoming.filter_map(|&id| Some((spans[id].clip(bounds)?, id))).peekable();
        // Each running task has earned the growth of `credit` since it began.
        let mut running: BinaryHeap<Reverse<(Nanos, TaskId, Nanos)>> = BinaryHeap::new();
        let (mut now, mut credit, mut undealt) = (bounds.start, 0, 0);
        let mut uncovered = smallvec::SmallVec::new();
        loop {
            let next_start = upcoming.peek().map_or(bounds.end, |(span, _)| span.start);
            let next_end = running.peek().map(|Reverse((end, ..))| *end).filter(|&end| end <= next_start);
            let next = next_end.unwrap_or(next_start);
            match running.len() as Nanos {
                0 if now < next => uncovered.push(Span::new(now, next)),
                0 => {}
                count => (credit, undealt) = (credit + (next - now) / count, undealt + (next - now) % count),
            }
            now = next;
            if let Some(Reverse((_, task, began))) = next_end.and_then(|_| running.pop()) {
                add(task, credit - began + std::mem::take(&mut undealt));
            } else if let Some((span, task)) = upcoming.next() {
                running.push(Reverse((span.end, task, credit)));
            } else {
                return uncovered;
            }
        }
    }
}
