//! Gathers captures into runs. Where it is not clear that two belong together, they stay apart.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::captures::Found;
use super::names::{self, parent};
use super::walk::left_out;
use crate::model::{Message, Profiler, RankId, setting};
use crate::read::{FileKind, Files, Rank, Run, Source, ascend};

/// What all captures of a job agree on.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Traits {
    is_ascend: bool,
    world_size: Option<String>,
    role: String,
}

struct Job {
    /// The folder that holds all of it.
    folder: PathBuf,
    traits: Traits,
    ranks: BTreeMap<RankId, Vec<Source>>,
    cluster_files: Files,
}

impl Job {
    fn first(&self) -> &Source {
        &self.ranks.values().next().expect("a job has a rank")[0]
    }
}

pub fn runs(
    root: &Path,
    captures: Vec<Found>,
    clusters: BTreeMap<PathBuf, Files>,
    notices: &mut Vec<Message>,
) -> Vec<Run> {
    let mut jobs = join_hosts(jobs_by_name(captures), root);
    for (folder, files) in clusters {
        add_cluster(&mut jobs, &folder, files, notices);
    }
    jobs.sort_by(|a, b| a.first().path.cmp(&b.first().path));
    let names = job_names(&jobs, root);
    let run = |(job, name): (Job, String)| Run {
        name,
        path: root.to_owned(),
        ranks: job.ranks.into_iter().map(|(id, captures)| Rank { id, captures }).collect(),
        cluster_files: job.cluster_files,
        notices: Vec::new(),
        unpacked: None,
    };
    jobs.into_iter().zip(names).map(run).collect()
}

/// One process's captures are its cycles. Where several processes had one rank, the nth of each rank form a job.
fn jobs_by_name(mut captures: Vec<Found>) -> Vec<Job> {
    captures.sort_by_cached_key(|capture| names::recording_order(&capture.source.path));
    let mut processes: BTreeMap<_, Vec<(String, Option<i64>)>> = BTreeMap::new();
    let mut jobs: BTreeMap<_, BTreeMap<RankId, Vec<Source>>> = BTreeMap::new();
    for Found { source, pid } in captures {
        let traits = Traits {
            is_ascend: source.profiler == Profiler::Ascend,
            world_size: source.settings.get(setting::WORLD_SIZE).map(str::to_owned),
            role: names::role(&source.path),
        };
        let place = (parent(&source.path).to_owned(), traits);
        let known = processes.entry((place.clone(), source.rank)).or_default();
        let name = names::process(&source.path);
        let is_same = |(known_name, known_pid): &(String, Option<i64>)| {
            *known_name == name && known_pid.zip(pid).is_none_or(|(known, pid)| known == pid)
        };
        let nth = known.iter().position(is_same).unwrap_or_else(|| {
            known.push((name, pid));
            known.len() - 1
        });
        let cycles = jobs.entry((place, nth)).or_default().entry(source.rank).or_default();
        // A trace beside its own gzip is one capture.
        if !cycles.iter().any(|cycle| names::stem(&cycle.path) == names::stem(&source.path)) {
            cycles.push(source);
        }
    }
    let job = |(((folder, traits), _), ranks)| Job { folder, traits, ranks, cluster_files: Files::default() };
    jobs.into_iter().map(job).collect()
}

/// Joins the parts of a job that differ in their host's name or folder, from the deepest folders up.
fn join_hosts(mut jobs: Vec<Job>, root: &Path) -> Vec<Job> {
    let depth = |folder: &Path| folder.components().count();
    let deepest = jobs.iter().map(|job| depth(&job.folder)).max().unwrap_or(0);
    for level in (depth(root)..=deepest).rev() {
        let mut neighbours: BTreeMap<_, Vec<Job>> = BTreeMap::new();
        for job in jobs {
            let folder: PathBuf = job.folder.components().take(level).collect();
            let role = if names::is_host_and_pid(&job.first().path) { String::new() } else { job.traits.role.clone() };
            neighbours.entry((folder, Traits { role, ..job.traits.clone() })).or_default().push(job);
        }
        jobs = neighbours.into_iter().flat_map(|((folder, _), parts)| join(folder, parts)).collect();
    }
    jobs
}

fn join(folder: PathBuf, mut parts: Vec<Job>) -> Vec<Job> {
    let ranks: BTreeSet<RankId> = parts.iter().flat_map(|part| part.ranks.keys().copied()).collect();
    let are_disjoint = ranks.len() == parts.iter().map(|part| part.ranks.len()).sum::<usize>();
    let is_whole = parts[0].traits.world_size == Some(ranks.len().to_string());
    let subfolder = |part: &Job| part.folder.strip_prefix(&folder).ok().map(names::role);
    let are_alike = parts.iter().all(|part| subfolder(part) == subfolder(&parts[0]));
    if parts.len() > 1 && are_disjoint && (is_whole || are_alike) {
        let others: Vec<Job> = parts.drain(1..).collect();
        parts[0].ranks.extend(others.into_iter().flat_map(|part| part.ranks));
        parts[0].folder = folder;
    }
    parts
}

/// A cluster's summary belongs to the one Ascend job beside it, or else is a job itself.
fn add_cluster(jobs: &mut Vec<Job>, folder: &Path, files: Files, notices: &mut Vec<Message>) {
    let home = if names::file_name(folder) == "cluster_analysis_output" { parent(folder) } else { folder };
    let is_beside = |job: &Job| job.traits.is_ascend && job.folder == home && job.cluster_files.0.is_empty();
    let beside: Vec<usize> = (0..jobs.len()).filter(|&index| is_beside(&jobs[index])).collect();
    let source =
        |rank, files| Source { path: folder.to_owned(), rank, profiler: Profiler::Ascend, files, ..Source::default() };
    let mut job = match beside[..] {
        [only] => jobs.swap_remove(only),
        _ => Job {
            folder: home.to_owned(),
            traits: Traits { is_ascend: true, world_size: None, role: String::new() },
            ranks: BTreeMap::new(),
            cluster_files: Files::default(),
        },
    };
    for (kind, path) in
        files.0.iter().filter(|(kind, _)| matches!(kind, FileKind::ClusterStepTable | FileKind::ClusterDatabase))
    {
        let steps = ascend::read_steps(*kind, path).map_err(|cause| notices.push(left_out(cause)));
        for rank in steps.unwrap_or_default().ranks() {
            job.ranks.entry(rank).or_insert_with(|| vec![source(rank, Files(vec![(*kind, path.clone())]))]);
        }
    }
    if job.ranks.is_empty() {
        job.ranks.insert(0, vec![source(0, files.clone())]);
    }
    job.cluster_files = files;
    jobs.push(job);
}

/// One job is named after what was opened. Of several, each has the path below it that tells it from the others.
fn job_names(jobs: &[Job], root: &Path) -> Vec<String> {
    let own_name = |path: &Path| {
        let is_profilers_name = super::recognise::has_profilers_name(path) && path.is_file();
        names::stem(names::capture_folder(if is_profilers_name { parent(path) } else { path }))
    };
    if jobs.len() == 1 {
        return vec![own_name(root)];
    }
    let name = |job: &Job| {
        let is_alone = jobs.iter().filter(|other| other.folder.starts_with(&job.folder)).count() == 1;
        let path = if is_alone { &job.folder } else { &job.first().path };
        let below = path.strip_prefix(root).ok().filter(|below| !below.as_os_str().is_empty());
        below.map_or_else(|| own_name(path), |below| below.to_string_lossy().replace('\\', "/"))
    };
    jobs.iter().map(name).collect()
}
