//! From a request to the two scopes: which rank, which steps, measured how.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Comparison, Request, categories};
use crate::analysis::{Measure, Options, Profile, Scope, markers};
use crate::model::{Capture, Device, Message, Pair, Profiler, Progress, RankId, Result, Side, TaskKind, Value};
use crate::read::{self, Rank, Run};

/// One rank's captures as they were read, kept so that another choice of steps reads nothing again.
#[derive(Clone)]
pub(super) struct Loaded {
    run: Arc<Run>,
    rank: RankId,
    captures: Vec<Arc<Capture>>,
    /// The lower ranks that could not be read.
    pub passed_over: Vec<Message>,
}

pub(super) fn load(request: &Request, previous: Option<&Comparison>, progress: &Progress) -> Result<Pair<Loaded>> {
    let runs = &request.runs;
    let shared = runs.base.ranks.iter().find(|rank| runs.cand.rank(rank.id).is_some()).map(|rank| rank.id);
    let loaded = Pair::in_parallel(|side| {
        let run = &runs[side];
        let Some(wanted) = request.choices[side].rank else { return first_readable(run, shared, previous, progress) };
        match (run.rank(wanted), &run.ranks[..]) {
            (Some(rank), _) => load_rank(run, rank, previous, progress),
            // The devices of a lone process are picked like ranks.
            (None, [only]) => Some(load_rank(run, only, previous, progress)?)
                .filter(|loaded| device_for(loaded, wanted).is_some())
                .ok_or_else(|| no_such_rank(run, wanted)),
            (None, _) => Err(no_such_rank(run, wanted)),
        }
    });
    let mut loaded = loaded.transpose()?;
    // Where a later rank stands in for a damaged one, the other side follows it there.
    for side in Side::BOTH.into_iter().filter(|&side| request.choices[side].rank.is_none()) {
        let other = &loaded[side.other()];
        if !other.passed_over.is_empty()
            && loaded[side].passed_over.is_empty()
            && let Some(Ok(same)) =
                runs[side].rank(other.rank).map(|rank| load_rank(&runs[side], rank, previous, progress))
        {
            loaded[side] = same;
        }
    }
    Ok(loaded)
}

fn no_such_rank(run: &Run, rank: RankId) -> Message {
    let ranks: crate::analysis::StepList = run.ranks.iter().map(|rank| i64::from(rank.id)).collect();
    Message::new("no-such-rank")
        .with("rank", Value::Id(rank.into()))
        .with("ranks", Value::text(ranks))
        .in_file(&run.path)
}

/// The preferred rank, or where that is damaged the next that can be read.
fn first_readable(
    run: &Arc<Run>,
    preferred: Option<RankId>,
    previous: Option<&Comparison>,
    progress: &Progress,
) -> Result<Loaded> {
    let mut passed_over = Vec::new();
    let others = run.ranks.iter().filter(|rank| Some(rank.id) != preferred);
    for rank in preferred.and_then(|id| run.rank(id)).into_iter().chain(others) {
        match load_rank(run, rank, previous, progress) {
            Ok(loaded) => return Ok(Loaded { passed_over, ..loaded }),
            Err(error) => passed_over.push(error),
        }
        progress.check()?;
    }
    Err(passed_over.swap_remove(0))
}

fn load_rank(run: &Arc<Run>, rank: &Rank, previous: Option<&Comparison>, progress: &Progress) -> Result<Loaded> {
    let kept = previous.into_iter().flat_map(|previous| previous.loaded.iter());
    let captures = match kept.into_iter().find(|(_, loaded)| Arc::ptr_eq(&loaded.run, run) && loaded.rank == rank.id) {
        Some((_, loaded)) => loaded.captures.clone(),
        None => {
            rank.captures.par_iter().map(|source| read::load(source, progress).map(Arc::new)).collect::<Result<_>>()?
        }
    };
    Ok(Loaded { run: run.clone(), rank: rank.id, captures, passed_over: Vec::new() })
}

fn device_for(loaded: &Loaded, rank: RankId) -> Option<Device> {
    let devices = loaded.captures[0].devices();
    Device::try_from(rank)
        .ok()
        .filter(|device| loaded.run.ranks.len() == 1 && devices.len() > 1 && devices.contains(device))
}

pub(super) fn analyse(request: &Request, loaded: &Pair<Loaded>, previous: Option<&Comparison>) -> Result<Pair<Scope>> {
    let profiles = match previous.filter(|previous| has_same_profiles(previous, request, loaded)) {
        Some(previous) => previous.scopes.each(|scope| scope.profiles.clone()),
        None => both_profiles(request, loaded)?,
    };
    let scope = |side: Side| {
        Scope::new(loaded[side].run.clone(), loaded[side].rank, profiles[side].clone(), &request.choices[side])
    };
    Pair::from_fn(scope).transpose()
}

/// Whether only the steps or the matches differ. A side's profiles depend on the other side, so both must stay.
fn has_same_profiles(previous: &Comparison, request: &Request, loaded: &Pair<Loaded>) -> bool {
    let marker = |request: &Request| request.step_marker.as_ref().map(ToString::to_string);
    let is_same = |side: Side| {
        let (scope, before, now) = (&previous.scopes[side], &previous.request.choices[side], &request.choices[side]);
        Arc::ptr_eq(&scope.run, &loaded[side].run)
            && (scope.rank, before.rank, before.device) == (loaded[side].rank, now.rank, now.device)
    };
    marker(&previous.request) == marker(request) && Side::BOTH.into_iter().all(is_same)
}

fn both_profiles(request: &Request, loaded: &Pair<Loaded>) -> Result<Pair<Vec<Arc<Profile>>>> {
    let any =
        |test: &dyn Fn(&Capture) -> bool| loaded.any(|loaded| loaded.captures.iter().any(|capture| test(capture)));
    let tables_only =
        any(&|capture| !(capture.has_timeline || capture.tasks.is_empty() && capture.step_table.is_empty()));
    let ignore_types = any(&|capture| {
        let mut kernels = capture.tasks.ids().filter(|&id| capture.tasks.kind[id] == TaskKind::Compute).peekable();
        capture.profiler == Profiler::Ascend
            && kernels.peek().is_some()
            && kernels.all(|id| capture.tasks.detail[id].op_type.is_none())
    });
    let measure = if tables_only { Measure::Device } else { Measure::Timeline };
    let options = Options { measure, device: None, ignore_types };
    let mut profiles = Pair::in_parallel(|side| profiles(request, side, &loaded[side], options)).transpose()?;
    categories::reconcile(&mut profiles);
    Ok(profiles.map(|own| own.into_iter().map(Arc::new).collect()))
}

fn profiles(request: &Request, side: Side, loaded: &Loaded, options: Options) -> Result<Vec<Profile>> {
    let (choice, run) = (&request.choices[side], &loaded.run);
    let device = choice.device.or_else(|| device_for(loaded, choice.rank?));
    let profile = |capture: &Arc<Capture>| {
        if let Some(device) = device.filter(|device| !capture.devices().contains(device)) {
            return Err(Message::new("no-such-device").with("device", Value::Id(device.into())).in_file(&run.path));
        }
        let capture = match request.step_marker.as_ref().filter(|_| capture.has_timeline) {
            None => capture.clone(),
            Some(pattern) => markers::with_step_marker(capture, pattern)
                .ok_or_else(|| Message::new("no-step-marker").with("pattern", Value::text(pattern)).in_file(&run.path))?
                .into(),
        };
        Ok(Profile::new(capture, Options { device, ..options }))
    };
    loaded.captures.par_iter().map(profile).collect()
}
