//! Reading both runs' ranks: each once, and only a few at a time.

use std::ops::Index;
use std::sync::Arc;

use crate::analysis::Measure;
use crate::analysis::job::stragglers::Reason;
use crate::analysis::job::{HardwareFiles, Job, Survey};
use crate::compare::Comparison;
use crate::model::{Pair, Progress, RankId, Result, Side};
use crate::read::{Files, Run};

/// Ranks that are read side by side, unless their files together are larger than [`BATCH_BYTES`].
const BATCH_RANKS: usize = 4;
const BATCH_BYTES: u64 = 256 << 20;
/// The stragglers whose clocks are looked at.
const SUSPECTS: usize = 3;

/// The baseline's, then the candidate's unless it is the same run.
#[derive(Clone)]
pub(super) struct Surveys(Vec<Survey>);

impl Index<Side> for Surveys {
    type Output = Survey;
    fn index(&self, side: Side) -> &Survey {
        &self.0[self.place(side)]
    }
}

fn has_same_files(base: &Run, cand: &Run) -> bool {
    fn files(run: &Run) -> impl Iterator<Item = &Files> {
        run.ranks.iter().flat_map(|rank| &rank.captures).map(|source| &source.files)
    }
    base.path == cand.path && base.cluster_files == cand.cluster_files && files(base).eq(files(cand))
}

impl Surveys {
    pub fn new(comparison: &Comparison, previous: Option<&Self>, progress: &Progress) -> Result<Self> {
        let (scopes, marker) = (&comparison.scopes, comparison.request.step_marker.as_ref());
        let survey = |side: Side| {
            let kept = previous.into_iter().flat_map(|previous| &previous.0);
            let earlier = kept.into_iter().find(|survey| Arc::ptr_eq(&survey.run, &scopes[side].run));
            let mut survey = Survey::new(&scopes[side], marker, earlier, progress)?;
            survey.adopt(&scopes[side]);
            Ok(survey)
        };
        if Arc::ptr_eq(&scopes.base.run, &scopes.cand.run) || has_same_files(&scopes.base.run, &scopes.cand.run) {
            let mut both = survey(Side::Base)?;
            both.adopt(&scopes.cand);
            return Ok(Self(vec![both]));
        }
        let Pair { base, cand } = Pair::<Result<Survey>>::in_parallel(survey).transpose()?;
        Ok(Self(vec![base, cand]))
    }

    pub fn is_one_run(&self) -> bool {
        self.0.len() == 1
    }

    fn place(&self, side: Side) -> usize {
        (side as usize).min(self.0.len() - 1)
    }

    /// One rank that has only Huawei's figures decides for all, since the two ways give different free times.
    pub fn measure(&self) -> Measure {
        if self.0.iter().any(Survey::needs_device_measure) { Measure::Device } else { Measure::Timeline }
    }

    pub fn hardware(&mut self, side: Side, rank: RankId, progress: &Progress) -> Result<HardwareFiles> {
        let place = self.place(side);
        self.0[place].hardware(rank, progress)
    }

    /// Reads the ranks that have no step table, taking turns between the runs, and reports before each batch.
    pub fn read_pending(&mut self, progress: &Progress, mut report: impl FnMut(&Self)) -> Result<()> {
        let mut turns = Vec::new();
        for (place, survey) in self.0.iter().enumerate() {
            turns.extend(
                batches(survey, survey.pending()).into_iter().enumerate().map(|(turn, batch)| (turn, place, batch)),
            );
        }
        turns.sort();
        // Reading announces only the file in hand, so the whole is announced here and settled batch by batch.
        progress.expect(turns.iter().map(|(.., (_, bytes))| bytes).sum());
        for (_, place, (ranks, bytes)) in turns {
            report(self);
            self.0[place].read_events(&ranks, progress)?;
            progress.advance(bytes);
        }
        Ok(())
    }

    /// The unread ranks whose events would explain a finding: a straggler's clock, or a stage's kernels.
    fn suspects(&self, side: Side, job: &Job) -> Vec<RankId> {
        let slow = job.stragglers.iter().filter(|straggler| side == Side::Cand && straggler.reason == Reason::Compute);
        let stages = job.imbalance.iter().flat_map(|imbalance| imbalance.ranks);
        let mut ranks: Vec<RankId> = slow.take(SUSPECTS).map(|straggler| straggler.rank).chain(stages).collect();
        ranks.retain(|&rank| self[side].is_unread(rank));
        ranks.sort_unstable();
        ranks.dedup();
        ranks
    }

    pub fn has_unread_suspects(&self, jobs: &Pair<Arc<Job>>) -> bool {
        jobs.iter().any(|(side, job)| !self.suspects(side, job).is_empty())
    }

    pub fn read_suspects(&mut self, jobs: &Pair<Arc<Job>>, progress: &Progress) -> Result<()> {
        for (side, job) in jobs.iter() {
            let place = self.place(side);
            for (ranks, _) in batches(&self[side], self.suspects(side, job)) {
                self.0[place].read_events(&ranks, progress)?;
            }
        }
        Ok(())
    }
}

/// The ranks in groups, each with the size of its files.
fn batches(survey: &Survey, ranks: Vec<RankId>) -> Vec<(Vec<RankId>, u64)> {
    let width = rayon::current_num_threads().min(BATCH_RANKS);
    let mut batches: Vec<(Vec<RankId>, u64)> = Vec::new();
    for rank in ranks {
        let bytes = survey.event_bytes(rank);
        match batches.last_mut().filter(|(ranks, sum)| ranks.len() < width && sum + bytes <= BATCH_BYTES) {
            Some((ranks, sum)) => {
                ranks.push(rank);
                *sum += bytes;
            }
            None => batches.push((vec![rank], bytes)),
        }
    }
    batches
}
