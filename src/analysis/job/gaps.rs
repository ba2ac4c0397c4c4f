//! The widest gap between ranks in each part of the step, as Huawei's advisor reports it: with all steps pooled.

use std::cmp::Reverse;

use super::{Job, RankFigures, StepKey};
use crate::analysis::{Part, Parts};
use crate::model::{Nanos, RankId};

/// A gap of more than this share of the mean step is a problem.
const PROBLEM: f64 = 0.05;

#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    /// `None` is the whole job.
    pub stage: Option<usize>,
    pub part: Part,
    pub size: Nanos,
    /// Of the mean sum of compute, exposed communication and free time.
    pub share_of_step: f64,
    /// Of the part's own mean.
    pub share_of_part: f64,
    pub highest: (StepKey, RankId),
    pub lowest: (StepKey, RankId),
}

impl Gap {
    pub fn is_problem(&self) -> bool {
        self.share_of_step > PROBLEM
    }
}

pub(super) fn of(job: &Job) -> Vec<Gap> {
    let stages = job.stages().filter(|_| job.has_stages()).map(|ranks| (Some(ranks[0].stage), ranks));
    let all = [(None, &job.ranks[..])].into_iter().chain(stages).filter(|(_, ranks)| ranks.len() > 1);
    all.flat_map(|(stage, ranks)| among(ranks, stage, &job.steps)).collect()
}

fn among(ranks: &[RankFigures], stage: Option<usize>, steps: &[StepKey]) -> Vec<Gap> {
    let of_rank = |rank: &RankFigures| {
        steps.iter().filter_map(|&key| Some(((key, rank.id), rank.step(key)?.parts?))).collect::<Vec<_>>()
    };
    let rows: Vec<((StepKey, RankId), Parts)> = ranks.iter().flat_map(of_rank).collect();
    let parts = [Part::Compute, Part::ExposedComm, Part::Free];
    let column = |part| rows.iter().filter_map(move |(place, parts)| Some((parts.get(part)?, *place)));
    let mean = |part| column(part).map(|(time, _)| time as f64).sum::<f64>() / rows.len() as f64;
    let mean_step: f64 = parts.into_iter().map(mean).sum();
    let gap = |part| {
        let (least, lowest) = column(part).min()?;
        let (most, highest) = column(part).max_by_key(|&(time, place)| (time, Reverse(place)))?;
        let share = |whole: f64| if whole > 0.0 { (most - least) as f64 / whole } else { 0.0 };
        let (share_of_step, share_of_part) = (share(mean_step), share(mean(part)));
        Some(Gap { stage, part, size: most - least, share_of_step, share_of_part, highest, lowest })
    };
    parts.into_iter().filter_map(gap).collect()
}
