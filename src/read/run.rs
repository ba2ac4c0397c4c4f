//! Where a run's files are.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::model::{Message, Profiler, RankId, Settings};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileKind {
    Timeline,
    Database,
    KernelTable,
    OperatorMemory,
    MemoryRecord,
    ModuleMemory,
    StepTable,
    ProfilerInfo,
    ProfilerMetadata,
    AnalysisDatabase,
    Communication,
    CommunicationMatrix,
    /// AI CPU tasks, HCCS, PCIe, NIC, RoCE or L2 cache.
    Hardware,
    ClusterStepTable,
    ClusterCommunication,
    ClusterMatrix,
    ClusterGroups,
    ClusterDatabase,
}

/// Recognised files, by kind.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Files(pub Vec<(FileKind, PathBuf)>);

impl Files {
    pub fn all(&self, kind: FileKind) -> impl Iterator<Item = &Path> {
        self.0.iter().filter(move |(found, _)| *found == kind).map(|(_, path)| path.as_path())
    }

    pub fn first(&self, kind: FileKind) -> Option<&Path> {
        self.all(kind).next()
    }
}

/// The files of one capture.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// The capture's file or folder.
    pub path: PathBuf,
    pub rank: RankId,
    pub profiler: Profiler,
    pub files: Files,
    /// What is known without loading. The loaded capture may know more.
    pub settings: Settings,
    /// The folder holds the profiler's raw data.
    pub has_raw_data: bool,
}

#[derive(Clone, Debug)]
pub struct Rank {
    pub id: RankId,
    /// In the order of recording. Never empty.
    pub captures: Vec<Source>,
}

/// One job's recording.
#[derive(Clone, Debug)]
pub struct Run {
    pub name: String,
    /// What the user opened.
    pub path: PathBuf,
    /// Sorted by id. Never empty.
    pub ranks: Vec<Rank>,
    /// Files about all ranks together.
    pub cluster_files: Files,
    /// What was passed over while looking, and why.
    pub notices: Vec<Message>,
    /// Holds an archive's files for as long as the run is in use.
    pub unpacked: Option<Arc<tempfile::TempDir>>,
}

impl Run {
    pub fn rank(&self, id: RankId) -> Option<&Rank> {
        self.ranks.iter().find(|rank| rank.id == id)
    }
}
