//! The answer at the top of the page: the stragglers, and stages that are out of balance.

use eframe::egui::{Align, Label, Layout, Ui};

use crate::analysis::job::Job;
use crate::analysis::job::stragglers::Reason;
use crate::compare::job::{JobComparison, imbalance_sentence, straggler_sentence};
use crate::model::{Device, Message, RankId, Side, Value};
use crate::ui::job::rank_name;
use crate::ui::kit::{self, Kit, Tone, text};
use crate::ui::page::{Action, PageId, View};

/// Of each side. The export has them all.
const MOST_STRAGGLERS: usize = 3;

pub fn verdict_ui(ui: &mut Ui, view: &mut View, job: &JobComparison) {
    let is_calm = job.stragglers.is_empty() && job.jobs.all(|job| job.imbalance.is_none());
    let says_the_same = is_calm && without_stragglers(&job.jobs.base) == without_stragglers(&job.jobs.cand);
    let sides = if says_the_same { &[Side::Cand] } else { job.sides() };
    kit::card_ui(ui, |ui| {
        for (nth, &side) in sides.iter().enumerate() {
            if nth > 0 {
                kit::rule_ui(ui);
            }
            ui.horizontal_top(|ui| {
                if sides.len() > 1 {
                    ui.allocate_ui_with_layout([92.0, 22.0].into(), Layout::left_to_right(Align::Center), |ui| {
                        ui.take_available_width();
                        kit::side_ui(ui, side);
                    });
                }
                ui.vertical(|ui| side_ui(ui, view, job, side));
            });
        }
    });
    let notices = job.of_both_runs(|side| job.jobs[side].notices.clone());
    if !notices.is_empty() {
        kit::banner_ui(ui, Tone::Warning, |ui| {
            notices.iter().for_each(|notice| kit::note_ui(ui, Tone::Warning, &ui.say(notice)))
        });
    }
}

fn side_ui(ui: &mut Ui, view: &mut View, both: &JobComparison, side: Side) {
    let job = &*both.jobs[side];
    ui.spacing_mut().interact_size.y = 22.0;
    ui.spacing_mut().item_spacing.y = 8.0;
    let rows = both.stragglers.iter().filter(|row| row.side == side);
    for row in rows.take(MOST_STRAGGLERS) {
        let (straggler, name) = (&row.straggler, rank_name(ui, job, row.straggler.rank));
        let title = ui.say(&Message::new("ranks-holds-up").with("rank", Value::text(name)));
        let chip =
            row.is_new.filter(|_| !both.is_one_run).map(|is_new| if is_new { "ranks-new" } else { "ranks-as-before" });
        let button = match straggler.reason {
            Reason::Link => Message::new("ranks-show-link"),
            _ => Message::new("ranks-compare-typical").with("rank", Value::Id(straggler.typical.into())),
        };
        if statement_ui(ui, &title, chip, &straggler_sentence(straggler), &button) {
            match straggler.reason {
                Reason::Link => view.act(Action::Open(PageId::Communication)),
                _ => compare(view, job, side, [straggler.typical, straggler.rank]),
            }
        }
    }
    if job.stragglers.len() > MOST_STRAGGLERS {
        let count = Value::count(job.stragglers.len() - MOST_STRAGGLERS);
        ui.label(text::weak(ui.say(&Message::new("ranks-more-stragglers").with("count", count))));
    }
    if job.stragglers.is_empty() {
        ui.horizontal(|ui| {
            ui.label(text::weak(ui.say(&without_stragglers(job))));
            view.job_progress
                .filter(|_| job.pending > 0)
                .into_iter()
                .for_each(|progress| kit::progress_ui(ui, progress, 160.0));
        });
    }
    if let Some(imbalance) = &job.imbalance {
        let title = ui.say(&Message::new("ranks-heaviest").with("stage", Value::Id(imbalance.heaviest as i64)));
        let [light, heavy] = imbalance.ranks.map(|rank| Value::Id(rank.into()));
        let button = Message::new("ranks-compare-stages").with("light", light).with("heavy", heavy);
        if statement_ui(ui, &title, None, &imbalance_sentence(imbalance), &button) {
            compare(view, job, side, imbalance.ranks);
        }
    }
}

fn without_stragglers(job: &Job) -> Message {
    if let Some((rank, wait)) = job.longest_wait {
        return Message::new("ranks-late-together")
            .with("rank", Value::Id(rank.into()))
            .with("wait", Value::time(wait));
    }
    let key = match job.ranks.len() {
        _ if job.pending > 0 => "ranks-pending",
        ..2 => "ranks-only-one",
        _ if job.can_name_stragglers => "ranks-in-step",
        _ => "ranks-cannot-judge",
    };
    Message::new(key)
        .with("count", Value::count(job.ranks.len()))
        .with("all", Value::count(job.ranks.len() + job.pending))
}

/// Returns whether the button was clicked.
fn statement_ui(ui: &mut Ui, title: &str, chip: Option<&str>, sentence: &Message, button: &Message) -> bool {
    let row = ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
        let clicked = ui.button(ui.say(button)).clicked();
        ui.with_layout(Layout::top_down(Align::Min), |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.horizontal(|ui| {
                ui.label(text::heading(title));
                let colour = if chip == Some("ranks-new") { ui.palette().slower } else { ui.palette().weak };
                chip.map(|key| kit::chip_ui(ui, &ui.words(key), colour))
            });
            ui.add(Label::new(ui.say(sentence)).wrap().selectable(true));
        });
        clicked
    });
    row.inner
}

/// Sets two ranks of one run against each other, and opens the page that says how they differ.
fn compare(view: &mut View, job: &Job, run: Side, [base, cand]: [RankId; 2]) {
    view.act(match job.by_device {
        true => Action::CompareDevices { run, base: base as Device, cand: cand as Device },
        false => Action::CompareRanks { run, base, cand },
    });
}
