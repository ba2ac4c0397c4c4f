//! Each rank's part in collectives and point-to-point operations, and which parts belong together.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::StepKey;
use crate::analysis::names::collective_kind;
use crate::analysis::{Profile, StepId, StepList};
use crate::model::{CommRecord, Coverage, Name, NameMap, Nanos, RankId, Settings, Span, TaskKind, Traffic};
use crate::read::job::communicator_id;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Group {
    /// By its role, or else its ranks.
    Named(Name),
    /// A number that tells it from the rank's other communicators, and changes from run to run.
    Unnamed(u64),
}

#[derive(Clone, Debug)]
pub struct Call {
    pub step: StepKey,
    /// Shared by the ranks that take part.
    pub id: u64,
    pub name: Name,
    pub kind: &'static str,
    pub group: Group,
    /// The message's size.
    pub bytes: Option<u64>,
    pub elapsed: Nanos,
    /// The part during which no kernel computed.
    pub exposed: Option<Nanos>,
    /// The part of `exposed` during which another operation ran too.
    pub exposed_together: Option<Nanos>,
    pub transit: Option<Nanos>,
    pub traffic: Option<Traffic>,
}

/// One rank's part in one operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    pub rank: RankId,
    pub elapsed: Nanos,
    pub transit: Option<Nanos>,
}

/// The parts of each operation, by step and [`Call::id`], in order of rank.
pub type Instances = FxHashMap<(StepKey, u64), Vec<Share>>;

impl Group {
    pub fn is_list_of_ranks(self) -> bool {
        matches!(self, Self::Named(name) if name.starts_with('['))
    }
}

impl Call {
    /// Lines it up with no other rank's call.
    pub(super) fn keep_to(&mut self, rank: RankId) {
        self.id = hash((self.id, rank));
    }
    pub fn is_point_to_point(&self) -> bool {
        self.kind == collective_kind("send")
    }
}

fn hash(key: impl Hash) -> u64 {
    FxBuildHasher.hash_one(key)
}

/// One spelling for every framework's default group, and ranks as ranges.
fn label(text: &str) -> Name {
    match text {
        "default_group" | "default_pg" => "default".into(),
        _ if text.starts_with(['(', '[']) && !text.contains("..") => {
            let ranks = text.split(|c: char| !c.is_ascii_digit()).filter_map(|rank| rank.parse::<RankId>().ok());
            format!("[{}]", ranks.map(i64::from).collect::<StepList>()).into()
        }
        _ => text.into(),
    }
}

pub fn of_records(capture: usize, records: &[CommRecord], settings: &Settings) -> Vec<Call> {
    let mut groups = FxHashMap::default();
    let group = |record: &CommRecord| {
        let known = settings.groups.iter().find(|group| Some(communicator_id(&group.name)) == record.group);
        let name = known.map(|group| group.role.as_str()).or(record.group_label.as_deref());
        name.map_or(Group::Unnamed(record.group.unwrap_or(0)), |name| Group::Named(label(name)))
    };
    let call = |record: &CommRecord| Call {
        step: StepKey { round: capture, number: record.step },
        id: hash((record.name.as_str(), record.group)),
        name: record.name,
        kind: collective_kind(&record.name),
        group: *groups.entry(record.group).or_insert_with(|| group(record)),
        bytes: None,
        elapsed: record.elapsed,
        exposed: None,
        exposed_together: None,
        transit: record.transit,
        traffic: Some(record.traffic),
    };
    records.iter().map(call).collect()
}

/// NCCL numbers no operation, so the nth of a kind in a group and step is taken as the same on every rank.
pub fn of_tasks(capture: usize, profile: &Profile) -> Vec<Call> {
    let (tasks, settings) = (&profile.capture.tasks, &profile.capture.settings);
    let (mut kinds, mut groups, mut calls) = (NameMap::default(), NameMap::default(), Vec::new());
    let members = |role: Name| {
        let known = settings.groups.iter().find(|group| role == group.role);
        (label(&role), hash((role.as_str(), known.map(|group| &group.ranks))))
    };
    let exposed = |span: Span| span.duration() - profile.busy.compute.duration_within(span);
    let together = overlaps(profile);
    for (index, step) in profile.steps.iter().enumerate() {
        let (first, mut counts) = (calls.len(), FxHashMap::<_, u32>::default());
        let mut series = Vec::new();
        for &id in profile.tasks_in(StepId::new(index)).iter().filter(|&&id| tasks.kind[id] == TaskKind::Comm) {
            let (name, span, detail) = (tasks.name[id], tasks.span[id], &tasks.detail[id]);
            let kind = *kinds.entry(profile.collective_name(id)).or_insert_with_key(|name| collective_kind(name));
            let named = detail.group.map(|role| *groups.entry(role).or_insert_with(|| members(role)));
            let number = name.split_once("__").and_then(|(_, rest)| rest.split('_').next()?.parse().ok()).unwrap_or(0);
            let key = (kind, named.map_or(number, |(_, members)| members));
            let nth = counts.entry(key).or_default();
            *nth += 1;
            series.push(key);
            calls.push(Call {
                step: StepKey { round: capture, number: step.number },
                id: hash((key, *nth)),
                name,
                kind,
                group: named.map_or(Group::Unnamed(number), |(label, _)| Group::Named(label)),
                bytes: detail.bytes,
                elapsed: span.duration(),
                exposed: Some(exposed(span)),
                exposed_together: Some(together.within(span).map(exposed).sum()),
                transit: None,
                traffic: None,
            });
        }
        // Ranks that made different numbers of calls cannot be lined up.
        calls[first..].iter_mut().zip(series).for_each(|(call, key)| call.id = hash((call.id, counts[&key])));
    }
    calls
}

/// When more than one operation was running.
fn overlaps(profile: &Profile) -> Coverage {
    let (tasks, mut latest_end) = (&profile.capture.tasks, Nanos::MIN);
    let spans = profile.on_device.iter().filter(|&&id| tasks.kind[id] == TaskKind::Comm).map(|&id| tasks.span[id]);
    let shared = |span: Span| {
        let earlier = Span::new(span.start, latest_end);
        latest_end = latest_end.max(span.end);
        span.clip(earlier)
    };
    spans.filter_map(shared).collect()
}

/// The timeline's calls with what the communication file adds to them.
pub fn joined(from_tasks: &[Call], from_records: &[Call]) -> Vec<Call> {
    let mut records: FxHashMap<_, Vec<&Call>> = FxHashMap::default();
    from_records
        .iter()
        .rev()
        .for_each(|record| records.entry((record.step.round, record.name)).or_default().push(record));
    let join = |call: &Call| match records.get_mut(&(call.step.round, call.name)).and_then(Vec::pop) {
        Some(&Call { id, group, transit, traffic, .. }) => {
            let group = if matches!(call.group, Group::Named(_)) { call.group } else { group };
            Call { id, group, transit: transit.map(|transit| transit.min(call.elapsed)), traffic, ..call.clone() }
        }
        None => call.clone(),
    };
    from_tasks.iter().map(join).collect()
}
