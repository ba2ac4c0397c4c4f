//! The pages about a whole job.

mod canvas;
mod communication;
mod hardware;
mod ranks;
mod runs;

use std::sync::Arc;

pub use communication::CommunicationPage;
use eframe::egui::Ui;
pub use hardware::HardwarePage;
pub use ranks::RanksPage;
pub use runs::RunsPage;

use super::kit::{self, Kit, Tone};
use super::page::{Action, View};
use crate::analysis::job::Job;
use crate::compare::job::JobComparison;
use crate::compare::{Finding, Link};
use crate::model::{Device, Message, RankId, Side, Value};

/// The facts about all ranks, or else a word on why they are not there.
fn job_or_wait_ui(ui: &mut Ui, view: &View) -> Option<Arc<JobComparison>> {
    match (view.job, view.job_progress) {
        (Some(job), _) => return Some(job.clone()),
        (None, Some(progress)) => {
            kit::empty_state_ui(ui, &ui.words("job-reading"), "");
            ui.vertical_centered(|ui| kit::progress_ui(ui, progress, 240.0));
        }
        (None, None) => kit::empty_state_ui(ui, &ui.words("job-stopped"), &ui.words("job-stopped-advice")),
    }
    None
}

/// "Rank 3", or "Device 3" where devices stand for ranks.
fn rank_name(ui: &Ui, job: &Job, rank: RankId) -> String {
    ui.say(&Message::new(if job.by_device { "job-device" } else { "job-rank" }).with("rank", Value::Id(rank.into())))
}

/// A side's name and its rank in scope, after the side's dot.
fn scope_ui(ui: &mut Ui, job: &JobComparison, side: Side) {
    let rank = rank_name(ui, &job.jobs[side], job.jobs[side].current);
    kit::swatch_ui(ui, ui.palette().side[side], &format!("{} · {rank}", ui.words(kit::side_key(side))));
}

/// The findings of these causes, each with what to do next. One about another rank leads to that rank.
fn findings_ui(ui: &mut Ui, view: &mut View, job: &JobComparison, causes: &[&str]) {
    let findings: Vec<&Finding> = job.findings.iter().filter(|finding| causes.contains(&finding.cause)).collect();
    if findings.is_empty() {
        return;
    }
    kit::banner_ui(ui, Tone::Warning, |ui| {
        for finding in findings {
            ui.horizontal_wrapped(|ui| {
                kit::icon_ui(ui, Tone::Warning.icon(), ui.palette().warning);
                ui.label(format!("{} {}", ui.say(&finding.sentence), ui.say(&finding.next_step)));
                if let Link::Rank(side, rank) = finding.link
                    && ui.link(ui.say(&Message::new("job-show-rank").with("rank", Value::Id(rank.into())))).clicked()
                {
                    view.act(pick_rank(&job.jobs[side], side, rank));
                }
            });
        }
    });
}

/// Makes a rank, or the device that stands for one, a side's scope.
fn pick_rank(job: &Job, side: Side, rank: RankId) -> Action {
    if job.by_device { Action::SetDevice(side, rank as Device) } else { Action::SetRank(side, rank) }
}

/// One result of the job, which equals only itself.
#[derive(Clone)]
struct JobKey(Arc<JobComparison>);

impl PartialEq for JobKey {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
