//! Gathers captures into runs. Where it is not clear that two belong together, they stay apart.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::captures::Found;
use super::cycles;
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

/// The captures of one process, which are its cycles.
struct Process {
    name: String,
    pid: Option<i64>,
    cycles: Vec<Source>,
}

fn jobs_by_name(mut captures: Vec<Found>) -> Vec<Job> {
    captures.sort_by_cached_key(|capture| names::recording_order(&capture.source.path));
    let mut places: BTreeMap<(PathBuf, Traits), BTreeMap<RankId, Vec<Process>>> = BTreeMap::new();
    let kin = |source: &Source| (parent(&source.path).to_owned(), names::role(&source.path));
    let world_size = |source: &Source| source.settings.get(setting::WORLD_SIZE).map(str::to_owned);
    // A capture whose metadata is missing or damaged is taken to be like the others of its name.
    let usual_sizes: BTreeMap<_, String> =
        captures.iter().filter_map(|found| Some((kin(&found.source), world_size(&found.source)?))).collect();
    for Found { source, pid } in captures {
        let traits = Traits {
            is_ascend: source.profiler == Profiler::Ascend,
            world_size: world_size(&source).or_else(|| usual_sizes.get(&kin(&source)).cloned()),
            role: names::role(&source.path),
        };
        let processes =
            places.entry((parent(&source.path).to_owned(), traits)).or_default().entry(source.rank).or_default();
        let name = names::process(&source.path);
        let is_same =
            |known: &&mut Process| known.name == name && known.pid.zip(pid).is_none_or(|(known, pid)| known == pid);
        match processes.iter_mut().find(is_same) {
            // A trace beside its own gzip is one capture.
            Some(process) if process.cycles.last().is_some_and(|last| is_same_trace(&last.path, &source.path)) => {}
            Some(process) => process.cycles.push(source),
            None => processes.push(Process { name, pid, cycles: vec![source] }),
        }
    }
    let jobs = places.into_iter().flat_map(|((folder, traits), ranks)| {
        let job =
            move |ranks| Job { folder: folder.clone(), traits: traits.clone(), ranks, cluster_files: Files::default() };
        deal(split_recordings(ranks)).into_iter().map(job)
    });
    jobs.collect()
}

/// Parts a process's captures where one is not the next cycle. Ranks record together, so one rank is read for all
/// that have as many captures.
fn split_recordings(mut ranks: BTreeMap<RankId, Vec<Process>>) -> BTreeMap<RankId, Vec<Process>> {
    let mut links: BTreeMap<(usize, usize), Vec<bool>> = BTreeMap::new();
    for processes in ranks.values_mut() {
        for (nth, mut process) in std::mem::take(processes).into_iter().enumerate() {
            let later = process.cycles.len() - 1;
            let links = links.entry((nth, later)).or_insert_with(|| cycles::continue_each_other(&process.cycles));
            let rest = process.cycles.split_off(1);
            for (capture, &goes_on) in rest.into_iter().zip(&*links) {
                if !goes_on {
                    let cycles = std::mem::take(&mut process.cycles);
                    processes.push(Process { name: process.name.clone(), pid: process.pid, cycles });
                }
                process.cycles.push(capture);
            }
            processes.push(process);
        }
    }
    ranks
}

fn is_same_trace(one: &Path, other: &Path) -> bool {
    names::stem(one) == names::stem(other)
}

/// Where several processes had the same rank, there were several jobs. The nth process of each rank is the nth
/// job's; on a rank that some jobs did not record, each goes to the job nearest in time.
fn deal(ranks: BTreeMap<RankId, Vec<Process>>) -> Vec<BTreeMap<RankId, Vec<Source>>> {
    let time = |process: &Process| names::time(&process.cycles[0].path).unwrap_or(0);
    let times: Vec<u128> = ranks.values().max_by_key(|all| all.len()).into_iter().flatten().map(time).collect();
    let mut jobs = vec![BTreeMap::new(); times.len()];
    for (rank, processes) in ranks {
        let mut first_free = 0;
        for (still_to_come, process) in (0..processes.len()).rev().zip(processes) {
            let possible = first_free..times.len() - still_to_come;
            let job = possible.min_by_key(|&job| times[job].abs_diff(time(&process))).unwrap_or(first_free);
            jobs[job].insert(rank, process.cycles);
            first_free = job + 1;
        }
    }
    jobs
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
    let subfolder = |part: &Job| {
        part.folder
            .strip_prefix(&folder)
            .unwrap_or(&folder)
            .iter()
            .map(|name| names::role(name.as_ref()))
            .collect::<Vec<_>>()
    };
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
        let below = path.strip_prefix(root).ok().filter(|below| !below.is_empty());
        below.map_or_else(|| own_name(path), |below| below.to_string_lossy().replace('\\', "/"))
    };
    jobs.iter().map(name).collect()
}
