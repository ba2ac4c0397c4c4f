//! Facts about all ranks of two runs.

pub mod charts;
pub mod communication;
mod findings;
pub mod hardware;
pub mod kernel_metrics;
pub mod links;
mod ranks;
pub mod runs;
mod sub_tasks;
mod surveys;

use std::sync::Arc;
use std::time::{Duration, Instant};

use communication::Communication;
pub use findings::{imbalance_sentence, straggler_sentence};
use hardware::Hardware;
use links::LinkRow;
pub use ranks::{RankRow, StragglerRow};
use runs::{RunFacts, SettingRow};
use surveys::Surveys;

use super::table::{Rows, Table};
use super::{Comparison, Finding, Link};
use crate::analysis::Measure;
use crate::analysis::job::Job;
use crate::analysis::job::gaps::Gap;
use crate::analysis::job::stragglers::Straggler;
use crate::model::{Message, Pair, Progress, Result, Side, Value};
use crate::read::Run;

/// Partial results come no more often than this, and take no more than a tenth of the time.
const REPORT_INTERVAL: Duration = Duration::from_millis(200);

pub struct JobComparison {
    pub jobs: Pair<Arc<Job>>,
    /// How every rank's steps are measured.
    pub measure: Measure,
    /// Both sides are the same steps of the same run, so all that differs is the rank in scope.
    pub is_one_run: bool,
    pub ranks: Rows<RankRow>,
    pub stragglers: Rows<StragglerRow>,
    pub gaps: Rows<(Side, Gap)>,
    pub communication: Communication,
    pub links: Rows<LinkRow>,
    pub in_scope: Arc<InScope>,
    pub findings: Vec<Finding>,
    pub notices: Vec<Message>,
    runs: Pair<Arc<Run>>,
    surveys: Surveys,
}

/// What needs only the two ranks in scope, and so stays as it is while the others are read.
pub struct InScope {
    pub sub_tasks: Arc<Table>,
    pub hardware: Hardware,
    pub settings: Rows<SettingRow>,
    pub runs: Pair<RunFacts>,
}

impl JobComparison {
    /// Reads the ranks that neither `comparison` nor `previous` holds, passing what it has so far to `partial`.
    pub fn new(
        comparison: &Comparison,
        previous: Option<&JobComparison>,
        progress: &Progress,
        partial: &(dyn Fn(JobComparison) + Sync),
    ) -> Result<Self> {
        let mut surveys = Surveys::new(comparison, previous.map(|previous| &previous.surveys), progress)?;
        let in_scope = Arc::new(InScope::new(comparison, &mut surveys, progress)?);
        let assemble = |surveys: &Surveys| Self::assemble(comparison, surveys.clone(), in_scope.clone());
        let mut next_report = Instant::now();
        surveys.read_pending(progress, |surveys| {
            let start = Instant::now();
            if start >= next_report {
                partial(assemble(surveys));
                next_report = start + REPORT_INTERVAL.max(10 * start.elapsed());
            }
        })?;
        let whole = assemble(&surveys);
        if !surveys.has_unread_suspects(&whole.jobs) {
            return Ok(whole);
        }
        let jobs = whole.jobs.clone();
        partial(whole);
        surveys.read_suspects(&jobs, progress)?;
        Ok(assemble(&surveys))
    }

    fn assemble(comparison: &Comparison, surveys: Surveys, in_scope: Arc<InScope>) -> Self {
        let measure = surveys.measure();
        let jobs = Pair::in_parallel(|side| {
            let picked = comparison.request.choices[side].steps.as_ref();
            Arc::new(Job::new(&surveys[side], &comparison.scopes[side], picked, measure))
        });
        let is_one_run = surveys.is_one_run() && jobs.base.steps == jobs.cand.steps;
        let mut job = Self {
            measure,
            is_one_run,
            ranks: ranks::ranks(&jobs),
            stragglers: ranks::stragglers(&jobs),
            gaps: ranks::gaps(&jobs),
            communication: Communication::new(&jobs),
            links: links::table(&jobs),
            findings: Vec::new(),
            notices: Vec::new(),
            jobs,
            in_scope,
            runs: comparison.request.runs.clone(),
            surveys,
        };
        job.findings = findings::find(&job);

        job.notices = job.of_both_runs(|side| {
            let of_captures = job.jobs[side].notices.iter().chain(&job.in_scope.runs[side].cycles.notes);
            findings::lasting_straggler(&job, side).into_iter().chain(of_captures.cloned()).collect()
        });
        job
    }

    /// Whether it is about the same two runs, whatever the ranks and steps in scope.
    pub fn is_about(&self, comparison: &Comparison) -> bool {
        comparison.scopes.iter().all(|(side, scope)| Arc::ptr_eq(&scope.run, &self.runs[side]))
    }

    /// The sides that are worth showing apart.
    pub fn sides(&self) -> &'static [Side] {
        if self.is_one_run { &[Side::Cand] } else { &Side::BOTH }
    }

    /// The candidate's rank, where it holds up the run and the baseline is an ordinary rank of the same run.
    fn straggler_in_scope(&self) -> Option<&Straggler> {
        let late = self.jobs.each(|job| job.stragglers.iter().find(|straggler| straggler.rank == job.current));
        late.cand.filter(|_| self.is_one_run && late.base.is_none())
    }

    /// Whether a finding about the two ranks in scope misleads, once the whole job is known.
    pub fn overrules(&self, finding: &Finding) -> bool {
        let waits_less = finding.link == Link::Communication && finding.effect.is_some_and(|effect| effect < 0.0);
        waits_less && self.straggler_in_scope().is_some()
    }

    /// The sides whose ranks in scope are worth showing apart.
    pub fn scope_sides(&self) -> &'static [Side] {
        if self.jobs.base.current == self.jobs.cand.current { self.sides() } else { &Side::BOTH }
    }

    /// Each side's messages with the side named, and those that hold for both only once.
    pub fn of_both_runs(&self, messages: impl Fn(Side) -> Vec<Message>) -> Vec<Message> {
        let messages = Pair::from_fn(messages);
        let named = |side: Side, message: &Message| {
            let about = |key| Message::new(key).with("run", Value::Word(side.key())).with("notice", message.clone());
            match (messages[side.other()].contains(message), side) {
                (true, Side::Cand) => None,
                (true, Side::Base) if self.surveys.is_one_run() => Some(message.clone()),
                (true, Side::Base) => Some(about("job-in-both-runs")),
                (false, _) => Some(about("job-in-run")),
            }
        };
        let all = messages.iter().flat_map(|(side, messages)| messages.iter().map(move |message| (side, message)));
        all.filter_map(|(side, message)| named(side, message)).collect()
    }

    pub fn tables(&self) -> Vec<Arc<Table>> {
        let Communication { by_size, by_kind, by_group, .. } = &self.communication;
        let InScope { sub_tasks, hardware, settings, .. } = &*self.in_scope;
        let ranks = [&self.ranks.table, &self.stragglers.table, &self.gaps.table];
        let communication = [&by_size.table, &by_kind.table, &by_group.table, sub_tasks, &self.links.table];
        ranks.into_iter().chain(communication).chain([&hardware.series.table, &settings.table]).cloned().collect()
    }
}

impl InScope {
    fn new(comparison: &Comparison, surveys: &mut Surveys, progress: &Progress) -> Result<Self> {
        let scopes = &comparison.scopes;
        let files = Pair::from_fn(|side| surveys.hardware(side, scopes[side].rank, progress)).transpose()?;
        let (sub_tasks, hardware) = rayon::join(|| sub_tasks::table(scopes), || Hardware::new(scopes, &files));
        Ok(Self { sub_tasks, hardware, settings: runs::settings(scopes), runs: scopes.each(RunFacts::new) })
    }
}
