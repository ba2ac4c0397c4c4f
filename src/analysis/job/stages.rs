//! Pipeline stages: which rank is in which, and whether one has more to do.

use super::{Job, RankFigures, Survey};
use crate::model::{Name, RankId, Settings, setting};

/// A stage that computes longer than another by this share of the step is out of balance.
const IMBALANCE: f64 = 0.05;

#[derive(Clone, Debug)]
pub struct Imbalance {
    pub heaviest: usize,
    pub lightest: usize,
    /// A rank of the lightest stage and one of the heaviest, with kernels where any has them.
    pub ranks: [RankId; 2],
    /// How much longer the heaviest stage computes than the lightest, in a step.
    pub extra_compute: f64,
    /// How much longer the other stages spend in exposed communication, on average.
    pub wait: f64,
    /// The kernels in which the heaviest stage spends more time, and how much. Largest first.
    pub extra_kernels: Vec<(Name, f64)>,
}

type Rule<'a> = &'a dyn Fn(&RankId) -> Option<usize>;

/// The stage of each of `ids`: by the cluster's table, else the pipeline group, else Megatron's order of ranks.
pub(super) fn assign(survey: &Survey, settings: &Settings, ids: &[RankId]) -> Vec<usize> {
    let by_table = |&id: &RankId| survey.cluster.steps.stages.iter().position(|stage| stage.contains(&id));
    let by_group = |&id: &RankId| {
        let groups = survey.captures(id).iter().flat_map(|source| &source.settings.groups);
        groups.into_iter().find(|group| is_pipeline(&group.role))?.ranks.iter().position(|&rank| rank == id)
    };
    let size = |key: &str| settings.get(key)?.parse::<usize>().ok();
    let stages = size(&format!("{}pipeline_model_parallel_size", setting::PARALLEL));
    let by_order = |&id: &RankId| (id as usize).checked_div(size(setting::WORLD_SIZE)?.checked_div(stages?)?);
    let rules: [Rule; 3] = [&by_table, &by_group, &by_order];
    let assigned = rules.into_iter().find_map(|rule| ids.iter().map(rule).collect());
    assigned.filter(|_| !survey.is_by_device()).unwrap_or_else(|| vec![0; ids.len()])
}

fn is_pipeline(role: &str) -> bool {
    ["pp", "mesh_pp", "pipeline_model_parallel_group"].iter().any(|known| role.eq_ignore_ascii_case(known))
}

/// Each stage's ranks, after their typical compute time. Lightest first.
fn by_load(job: &Job) -> Vec<(f64, &[RankFigures])> {
    let load = |ranks| Some((job.typical(ranks, |step| Some(step.parts?.compute))?, ranks));
    let mut stages: Vec<_> = job.stages().filter_map(load).collect();
    stages.sort_by(|a, b| a.0.total_cmp(&b.0));
    stages
}

pub(super) fn gap(job: &Job) -> Option<f64> {
    match by_load(job)[..] {
        [(least, _), .., (most, _)] => Some(most - least),
        _ => None,
    }
}

pub(super) fn imbalance(job: &Job, survey: &Survey) -> Option<Imbalance> {
    let (stages, exposed) = (by_load(job), |ranks| job.typical(ranks, |step| Some(step.parts?.exposed_comm)));
    let (&(most, heaviest), others) = stages.split_last()?;
    let &(least, lightest) = others.first()?;
    if most - least <= IMBALANCE * job.typical(&job.ranks, |step| step.duration)? {
        return None;
    }
    let waits = others.iter().map(|(_, ranks)| exposed(ranks)).sum::<Option<f64>>()? / others.len() as f64;
    let sample = |ranks: &[RankFigures]| ranks.iter().find(|rank| survey.has_events(rank.id)).unwrap_or(&ranks[0]).id;
    let ranks = [sample(lightest), sample(heaviest)];
    Some(Imbalance {
        heaviest: heaviest[0].stage,
        lightest: lightest[0].stage,
        ranks,
        extra_compute: most - least,
        wait: (waits - exposed(heaviest)?).max(0.0),
        extra_kernels: extra_kernels(survey, ranks, (most - least) / 100.0).unwrap_or_default(),
    })
}

fn extra_kernels(survey: &Survey, [light, heavy]: [RankId; 2], least: f64) -> Option<Vec<(Name, f64)>> {
    let (light, heavy) = (&survey.timeline(light)?.kernels, &survey.timeline(heavy)?.kernels);
    let extra = heavy.iter().map(|(&name, time)| (name, time - light.get(&name).unwrap_or(&0.0)));
    let mut extra: Vec<(Name, f64)> = extra.filter(|&(_, time)| time >= least && !light.is_empty()).collect();
    extra.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    Some(extra)
}
