//! The comparison on screen, and the facts about all its ranks, which arrive later.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use eframe::egui::Context;

use super::session::Setup;
use crate::compare::job::JobComparison;
use crate::compare::{Comparison, Report};
use crate::model::{Progress, Side};
use crate::ui::kit::{self, Task};
use crate::ui::page::{Action, Selection, View};

pub struct Shown {
    /// What it was made from.
    pub setup: Setup,
    pub comparison: Arc<Comparison>,
    /// Counts the comparisons of this window.
    pub revision: u64,
    names_agree: bool,
    /// The latest result, which may be partial.
    pub job: Option<Arc<JobComparison>>,
    pub job_is_whole: bool,
    job_task: Task<JobComparison>,
    partial_jobs: Receiver<JobComparison>,
}

impl Shown {
    /// `earlier_job` spares reading the same ranks again.
    pub fn new(
        ctx: &Context,
        setup: Setup,
        comparison: Comparison,
        revision: u64,
        earlier_job: Option<Arc<JobComparison>>,
    ) -> Self {
        let (comparison, (sender, partial_jobs)) = (Arc::new(comparison), channel());
        let (mut job_task, compared, window) = (Task::default(), comparison.clone(), ctx.clone());
        job_task.start(ctx, move |progress| {
            JobComparison::new(&compared, earlier_job.as_deref(), progress, &|partial| {
                _ = sender.send(partial);
                window.request_repaint();
            })
        });
        let names_agree = comparison.kernels.names_agree();
        Self { setup, comparison, revision, names_agree, job: None, job_is_whole: false, job_task, partial_jobs }
    }

    pub fn poll(&mut self, ctx: &Context) {
        let result = self.job_task.poll();
        if let Some(partial) = self.partial_jobs.try_iter().last() {
            self.job = Some(Arc::new(partial));
        }
        match result {
            Some(Ok(job)) => (self.job, self.job_is_whole) = (Some(Arc::new(job)), true),
            Some(Err(failure)) => kit::notify(ctx, failure),
            None => {}
        }
    }

    pub fn job_progress(&self) -> Option<&Progress> {
        self.job_task.progress()
    }

    /// Keeps the ranks that have been read so far.
    pub fn stop_job(&mut self) {
        self.job_task.cancel();
    }

    pub fn report(&self) -> Report<'_> {
        Report { comparison: &self.comparison, job: self.job.as_deref() }
    }

    /// A view with no search, and no keys for the page.
    pub fn view<'a>(&'a self, selection: Selection, actions: &'a mut Vec<Action>) -> View<'a> {
        View {
            comparison: &self.comparison,
            job: self.job.as_ref(),
            job_progress: self.job_progress(),
            revision: self.revision,
            names_agree: self.names_agree,
            selection,
            search: "",
            search_step: 0,
            has_keyboard: false,
            actions,
        }
    }

    pub fn is_simulated(&self, side: Side) -> bool {
        self.setup.sides[side].as_ref().is_some_and(|opened| opened.simulated)
    }
}
