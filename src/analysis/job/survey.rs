//! What has been read of a run. Nothing in it depends on the scope, so it serves one comparison after another.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use regex::Regex;

use super::tables::{ClusterTables, RankTables};
use super::timeline::Timeline;
use crate::analysis::{Options, Profile, Scope, markers};
use crate::model::{Device, HardwareTable, Message, Progress, RankId, Result};
use crate::read::{self, FileKind, Rank, Run, Source, job};

/// Files that hold a capture's events.
const EVENT_FILES: [FileKind; 3] = [FileKind::Timeline, FileKind::Database, FileKind::KernelTable];

/// Each of a capture's hardware tables, or why it could not be read.
pub type HardwareFiles = Arc<Vec<Result<Arc<HardwareTable>>>>;

#[derive(Clone)]
pub struct Survey {
    pub run: Arc<Run>,
    marker: Option<Regex>,
    /// The devices of a lone process that drives several, which then stand for ranks.
    devices: Vec<Device>,
    pub(super) cluster: Arc<ClusterTables>,
    pub(super) tables: Arc<BTreeMap<RankId, RankTables>>,
    pub(super) timelines: BTreeMap<RankId, Result<Arc<Timeline>>>,
    hardware: BTreeMap<RankId, HardwareFiles>,
}

impl Survey {
    /// Reads the run's small tables, unless `earlier` has them.
    pub fn new(scope: &Scope, marker: Option<&Regex>, earlier: Option<&Self>, progress: &Progress) -> Result<Self> {
        let run = scope.run.clone();
        if let Some(earlier) = earlier {
            let has_same_steps = earlier.marker.as_ref().map(Regex::as_str) == marker.map(Regex::as_str);
            let timelines = if has_same_steps { earlier.timelines.clone() } else { BTreeMap::new() };
            return Ok(Self { run, marker: marker.cloned(), timelines, ..earlier.clone() });
        }
        let cluster = ClusterTables::read(&run.cluster_files, progress);
        let read = |rank: &Rank| progress.check().map(|()| (rank.id, RankTables::read(rank, &cluster, progress)));
        let tables = run.ranks.par_iter().map(read).collect::<Result<_>>()?;
        progress.check()?;
        let devices = if run.ranks.len() == 1 { scope.profiles[0].capture.devices() } else { Vec::new() };
        Ok(Self {
            marker: marker.cloned(),
            devices: if devices.len() > 1 && devices[0] >= 0 { devices } else { Vec::new() },
            cluster: Arc::new(cluster),
            tables: Arc::new(tables),
            timelines: BTreeMap::new(),
            hardware: BTreeMap::new(),
            run,
        })
    }

    pub fn is_by_device(&self) -> bool {
        !self.devices.is_empty()
    }

    pub(super) fn ids(&self) -> Vec<RankId> {
        if self.is_by_device() {
            self.devices.iter().map(|&device| device as RankId).collect()
        } else {
            self.run.ranks.iter().map(|rank| rank.id).collect()
        }
    }

    /// The rank, or the device that stands for one, that `scope` shows.
    pub fn id_of(&self, scope: &Scope) -> RankId {
        scope.profiles[0].device.filter(|_| self.is_by_device()).map_or(scope.rank, |device| device as RankId)
    }

    /// Summarises the captures that `scope` already holds.
    pub fn adopt(&mut self, scope: &Scope) {
        if self.is_by_device() || self.has_events(scope.rank) {
            self.timelines.entry(self.id_of(scope)).or_insert_with(|| Ok(Arc::new(Timeline::of(&scope.profiles))));
        }
        let others = self.devices.par_iter().filter(|&&device| !self.timelines.contains_key(&(device as RankId)));
        let summarise = |&device: &Device| {
            let options = Options { device: Some(device), ..Options::default() };
            let mut timeline = Timeline::default();
            for (capture, profile) in scope.profiles.iter().enumerate() {
                timeline.add(capture, &Profile::new(profile.capture.clone(), options));
            }
            (device as RankId, Ok(Arc::new(timeline)))
        };
        let summaries: Vec<_> = others.map(summarise).collect();
        self.timelines.extend(summaries);
    }

    pub fn has_events(&self, id: RankId) -> bool {
        self.event_files(id).next().is_some()
    }

    /// A run's ranks are sorted, and a job may have many thousands.
    pub(super) fn captures(&self, id: RankId) -> &[Source] {
        self.run.ranks.binary_search_by_key(&id, |rank| rank.id).map_or(&[], |at| &self.run.ranks[at].captures)
    }

    fn event_files(&self, id: RankId) -> impl Iterator<Item = &Path> {
        self.captures(id).iter().flat_map(|source| EVENT_FILES.into_iter().flat_map(|kind| source.files.all(kind)))
    }

    /// Whether the rank's steps come from Huawei's table, which knows nothing of the user's step marker.
    pub(super) fn uses_table(&self, id: RankId) -> bool {
        let has_rows = self.tables.get(&id).is_some_and(|tables| !tables.steps.is_empty());
        !self.is_by_device() && has_rows && (self.marker.is_none() || !self.has_events(id))
    }

    pub fn is_unread(&self, id: RankId) -> bool {
        !self.is_by_device() && !self.timelines.contains_key(&id) && self.has_events(id)
    }

    /// The ranks whose steps are not known until their events have been read.
    pub fn pending(&self) -> Vec<RankId> {
        self.ids().into_iter().filter(|&id| !self.uses_table(id) && self.is_unread(id)).collect()
    }

    /// Whether some rank's steps can only be measured as Huawei's tables are.
    pub fn needs_device_measure(&self) -> bool {
        let lacks_host = |timeline: &Timeline| {
            timeline.steps.iter().any(|step| step.parts.is_some_and(|parts| parts.host_only.is_none()))
        };
        self.tables.keys().any(|&id| self.uses_table(id)) || self.timelines.values().flatten().any(|t| lacks_host(t))
    }

    /// The size of the files that reading the rank's events goes through.
    pub fn event_bytes(&self, id: RankId) -> u64 {
        self.event_files(id).filter_map(|path| path.metadata().ok()).map(|metadata| metadata.len()).sum()
    }

    /// Reads these ranks' events side by side, keeping only a summary of each.
    pub fn read_events(&mut self, ids: &[RankId], progress: &Progress) -> Result<()> {
        let summaries: Vec<_> = ids.par_iter().map(|&id| (id, self.summarise(id, progress))).collect();
        progress.check()?;
        self.timelines.extend(summaries);
        Ok(())
    }

    fn summarise(&self, id: RankId, progress: &Progress) -> Result<Arc<Timeline>> {
        let mut timeline = Timeline::default();
        for (index, source) in self.captures(id).iter().enumerate() {
            let capture = read::load(source, progress)?;
            let marked = self.marker.as_ref().and_then(|marker| markers::with_step_marker(&capture, marker));
            timeline.add(index, &Profile::new(Arc::new(marked.unwrap_or(capture)), Options::default()));
        }
        Ok(Arc::new(timeline))
    }

    /// The tables of a rank's newest capture that has any.
    pub fn hardware(&mut self, id: RankId, progress: &Progress) -> Result<HardwareFiles> {
        if let Some(known) = self.hardware.get(&id) {
            return Ok(known.clone());
        }
        let source = self.captures(id).iter().rfind(|source| source.files.first(FileKind::Hardware).is_some());
        let paths = source.into_iter().flat_map(|source| source.files.all(FileKind::Hardware));
        let tables = Arc::new(paths.map(|path| job::hardware(path, progress).map(Arc::new)).collect::<Vec<_>>());
        progress.check()?;
        self.hardware.insert(id, tables.clone());
        Ok(tables)
    }

    /// Why some of the hardware tables that were asked for could not be read.
    pub(super) fn hardware_failures(&self) -> impl Iterator<Item = (RankId, &Message)> {
        let files = self.hardware.iter().flat_map(|(&id, files)| files.iter().map(move |file| (id, file)));
        files.filter_map(|(id, file)| Some((id, file.as_ref().err()?)))
    }

    pub(super) fn timeline(&self, id: RankId) -> Option<&Timeline> {
        self.timelines.get(&id)?.as_deref().ok()
    }

    pub fn clock_mhz(&self, id: RankId) -> Option<f64> {
        self.timeline(id)?.clock_mhz
    }

    /// Each rank that has recorded ports, with its packet errors and drops.
    pub fn faults(&self) -> impl Iterator<Item = (RankId, &[super::hardware::Fault])> {
        self.tables.iter().filter_map(|(&id, tables)| Some((id, tables.faults.as_deref()?)))
    }
}
