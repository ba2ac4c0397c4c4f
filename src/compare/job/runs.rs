//! How the two captures were made, and which files they left.

use std::collections::BTreeMap;

use crate::analysis::Scope;
use crate::analysis::job::cycles::Cycles;
use crate::compare::table::{Definition, Role, Rows};
use crate::model::{Message, Pair, Profiler, Side, Value, setting};
use crate::read::{FileKind, Files, Run};

/// The families of settings, most telling first.
const ORDER: [&str; 7] = [
    setting::CHIP,
    setting::VERSION,
    setting::WORLD_SIZE,
    setting::PARALLEL,
    "profiler.",
    setting::SCHEDULE,
    setting::ENVIRONMENT,
];

pub struct SettingRow {
    pub key: String,
    pub values: Pair<Option<String>>,
}

impl SettingRow {
    pub fn differs(&self) -> bool {
        self.values.base != self.values.cand
    }

    fn state(&self) -> (u8, &'static str) {
        match self.differs() {
            true if self.values.all(Option::is_some) => (0, "changed"),
            true => (1, "one side only"),
            // Whether two secrets are equal is not known, since neither was kept.
            false if self.values.base.as_deref() == Some(setting::MASK) => (2, "masked"),
            false => (3, "same"),
        }
    }
}

/// Differences first.
pub(super) fn settings(scopes: &Pair<Scope>) -> Rows<SettingRow> {
    let mut settings = BTreeMap::<&String, Pair<Option<String>>>::new();
    for (side, scope) in scopes.iter() {
        scope
            .settings()
            .values
            .iter()
            .for_each(|(key, value)| settings.entry(key).or_default()[side] = Some(value.clone()));
    }
    let mut rows: Vec<SettingRow> =
        settings.into_iter().map(|(key, values)| SettingRow { key: key.clone(), values }).collect();
    rows.sort_by_key(|row| {
        (row.state(), ORDER.iter().position(|family| row.key.starts_with(family)).unwrap_or(ORDER.len()))
    });
    let side = |table: Definition<SettingRow>, side: Side| {
        let cell = move |row: &SettingRow| row.values[side].as_ref().map_or(Value::Unknown, Value::text);
        table.custom(side.key(), "value", Role::Side(side), cell)
    };
    let table = Rows::define("settings", rows).column("setting", |row| Value::text(&row.key));
    Side::BOTH.into_iter().fold(table, side).column("state", |row| Value::Word(row.state().1)).finish()
}

/// What was found of one run.
pub struct RunFacts {
    pub profiler: Profiler,
    pub contents: Vec<Content>,
    pub cycles: Cycles,
}

impl RunFacts {
    pub(super) fn new(scope: &Scope) -> Self {
        Self { profiler: scope.profiles[0].capture.profiler, contents: contents(scope), cycles: Cycles::of(scope) }
    }
}

/// One sort of data that a run can have.
pub struct Content {
    pub name: &'static str,
    /// The names of the files that hold it for the rank in scope.
    pub files: Vec<String>,
    /// How many of the run's ranks have it.
    pub ranks: usize,
    /// How to record it, where no rank has it.
    pub advice: Option<Message>,
}

/// The key of each sort's name, of the advice for a run that lacks it, and its files.
const CONTENTS: [(&str, &str, &[FileKind]); 8] = {
    use FileKind::*;
    [
        ("content-timeline", "advice-timeline", &[Timeline, Database]),
        ("content-kernels", "advice-kernels", &[KernelTable, Database]),
        ("content-steps", "advice-steps", &[StepTable, AnalysisDatabase, ClusterStepTable, ClusterDatabase]),
        ("content-memory", "advice-memory", &[OperatorMemory, MemoryRecord, ModuleMemory, Database]),
        (
            "content-communication",
            "advice-level",
            &[Communication, ClusterCommunication, AnalysisDatabase, ClusterDatabase],
        ),
        ("content-links", "advice-level", &[CommunicationMatrix, ClusterMatrix, AnalysisDatabase, ClusterDatabase]),
        ("content-hardware", "advice-hardware", &[Hardware]),
        ("content-settings", "advice-settings", &[ProfilerInfo, ProfilerMetadata]),
    ]
};

/// A Kineto trace is one file, so only its timeline is listed.
fn contents(scope: &Scope) -> Vec<Content> {
    let Run { ranks, cluster_files, .. } = &*scope.run;
    let is_ascend = scope.profiles[0].capture.profiler == Profiler::Ascend;
    let content = |&(name, advice, kinds): &(&'static str, &'static str, &[FileKind])| {
        let has = |files: &Files| kinds.iter().any(|&kind| files.first(kind).is_some());
        let having =
            || ranks.iter().filter(|rank| has(cluster_files) || rank.captures.iter().any(|source| has(&source.files)));
        let sample = having().find(|rank| rank.id == scope.rank).or_else(|| having().next());
        let own = sample.into_iter().flat_map(|rank| &rank.captures).map(|source| &source.files);
        let paths = own.chain([cluster_files]).flat_map(|files| kinds.iter().flat_map(|&kind| files.all(kind)));
        let mut files: Vec<String> =
            paths.filter_map(|path| Some(path.file_name()?.to_string_lossy().into_owned())).collect();
        files.sort();
        files.dedup();
        Content { name, files, ranks: having().count(), advice: sample.is_none().then(|| Message::new(advice)) }
    };
    CONTENTS.iter().take(if is_ascend { CONTENTS.len() } else { 1 }).map(content).collect()
}
