//! One call as every rank saw it. The members finish together, so the bars are lined up at their ends.

use std::sync::Arc;

use eframe::egui::{Align, Align2, CursorIcon, Layout, Ui, vec2};
use egui_plot::AxisHints;

use crate::analysis::job::{Job, Share};
use crate::compare::job::JobComparison;
use crate::compare::job::communication::{CommKey, CommRow, Instance};
use crate::model::{Message, Pair, RankId, Side, UNMARKED_STEP, Unit, Value};
use crate::ui::job::canvas::{Canvas, label_stride, place_at};
use crate::ui::job::{JobKey, pick_rank, rank_name};
use crate::ui::kit::chart::{self, chart_card_ui};
use crate::ui::kit::{self, Icon, Kit, text};
use crate::ui::page::View;

/// Past this, neighbouring ranks share a bar, which shows the one that came last.
const MOST_BARS: usize = 64;
const BAR_PITCH: f32 = 20.0;
const MOST_HEIGHT: f32 = 256.0;
const LABEL_WIDTH: f32 = 36.0;

/// Which of the selected row's calls each side shows.
#[derive(Default)]
pub struct Shares {
    chosen_for: Option<(JobKey, CommKey)>,
    calls: Pair<usize>,
}

impl Shares {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View, job: &Arc<JobComparison>, row: &CommRow) {
        let key = Some((JobKey(job.clone()), row.key));
        if self.chosen_for != key {
            (self.chosen_for, self.calls) =
                (key, row.usage.each(|usage| usage.as_ref().map_or(0, |usage| usage.most_uneven())));
        }
        let instances = Pair::from_fn(|side| row.usage[side].as_ref()?.instance(&job.jobs[side], self.calls[side]));
        let shares = || instances.iter().flat_map(|(_, instance)| instance).map(|instance| instance.shares);
        let longest = shares().flatten().map(|share| share.elapsed).max().unwrap_or(0).max(1) as f64;
        let height = (shares().map(<[Share]>::len).max().unwrap_or(0).max(2) as f32 * BAR_PITCH).min(MOST_HEIGHT);
        let size = row.key.bytes.map(|bytes| Value::Number(bytes as f64, Unit::Bytes));
        let names = [row.key.kind.map(Value::Word), row.key.group.map(Value::from), size];
        let name = names.iter().flatten().map(|name| ui.spell(name)).collect::<Vec<_>>().join(" · ");
        let heading = ui.say(
            &Message::new(if name.is_empty() { "comm-shares" } else { "comm-shares-of" })
                .with("name", Value::text(name)),
        );
        let legend = |ui: &mut Ui| {
            kit::swatch_ui(ui, ui.palette().communication, &ui.language().heading("transit_us"));
            kit::swatch_ui(ui, ui.palette().free, &ui.language().heading("wait_us"));
        };
        chart_card_ui(ui, &heading, "collective", legend, |ui| {
            ui.spacing_mut().item_spacing.x = 32.0;
            ui.columns(job.scope_sides().len(), |columns| {
                for (&side, ui) in job.scope_sides().iter().zip(columns) {
                    ui.spacing_mut().item_spacing.x = 8.0;
                    let Some((usage, instance)) = row.usage[side].as_ref().zip(instances[side].as_ref()) else {
                        kit::side_ui(ui, side);
                        ui.label(text::weak(ui.words(if row.usage[side].is_some() {
                            "comm-no-calls"
                        } else {
                            "not-recorded"
                        })));
                        continue;
                    };
                    chooser_ui(ui, side, instance, &mut self.calls[side], usage.calls());
                    let clicked = bars_ui(ui, &job.jobs[side], side, instance, longest, height);
                    clicked.into_iter().for_each(|rank| view.act(pick_rank(&job.jobs[side], side, rank)));
                }
            });
        });
    }
}

fn chooser_ui(ui: &mut Ui, side: Side, instance: &Instance, call: &mut usize, calls: usize) {
    ui.horizontal(|ui| {
        kit::side_ui(ui, side);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let place =
                Message::new(if instance.step.number == UNMARKED_STEP { "comm-call" } else { "comm-call-in-step" });
            let place = place.with("nth", Value::count(*call + 1)).with("count", Value::count(calls));
            for (icon, key, by) in [(Icon::Right, "comm-next-call", 1), (Icon::Left, "comm-previous-call", calls - 1)] {
                if calls > 1 && kit::icon_button_ui(ui, icon, key).clicked() {
                    *call = (*call + by) % calls;
                }
            }
            ui.label(text::caption(ui.say(&place.with("step", Value::Id(instance.step.number)))));
        });
    });
}

/// Returns the rank that was clicked.
fn bars_ui(ui: &mut Ui, job: &Job, side: Side, instance: &Instance, longest: f64, height: f32) -> Option<RankId> {
    let (palette, last, transit_of) = (ui.palette(), instance.last(), instance.transits());
    let together = instance.shares.chunks(label_stride(instance.shares.len(), MOST_BARS));
    let bars: Vec<&Share> = together.filter_map(|shares| shares.iter().min_by_key(|share| share.elapsed)).collect();
    let sentence = match (last, instance.common_wait()) {
        (_, Some(wait)) => Message::new("comm-all-wait").with("wait", Value::time(wait as f64)),
        (Some(last), None) => Message::new("comm-came-last")
            .with("rank", Value::text(rank_name(ui, job, last.rank)))
            .with("wait", Value::time(instance.spread() as f64)),
        (None, None) => Message::new("comm-one-share"),
    };
    let plot = chart::plot(ui, ("shares", side))
        .height(height + 20.0)
        .invert_y(true)
        .show_axes([true, false])
        .show_grid([true, false])
        .custom_x_axes(chart::axis(ui, AxisHints::new_x(), Unit::Time))
        .x_grid_spacer(chart::round_grid(Unit::Time, (ui.available_width() / 100.0) as usize));
    let places = (bars.len() as f32).max(height / BAR_PITCH);
    let row = ui.horizontal_top(|ui| {
        ui.add_space(LABEL_WIDTH);
        Canvas::new(
            ui,
            plot,
            [-1.02 * longest..=0.02 * longest, -0.5..=f64::from(places) - 0.5],
            &ui.say(&sentence),
            |_| {},
        )
    });
    let canvas = row.inner;
    let bar = |place: usize, time: i64| canvas.rect([-time as f64, 0.0], [place as f64 - 0.36, place as f64 + 0.36]);
    canvas.fill(bars.iter().enumerate().flat_map(|(place, share)| {
        // Without its transit a call is not split, and takes its side's colour.
        let (transit, rest) = transit_of(share).map_or((0, palette.side[side]), |transit| (transit, palette.free));
        [(bar(place, share.elapsed), rest), (bar(place, transit), palette.communication)]
    }));
    let label = |place: usize, font, colour| {
        let position = canvas.position(-1.02 * longest, place as f64) - vec2(4.0, 0.0);
        (position, bars[place].rank.to_string(), font, colour)
    };
    let latest = bars
        .iter()
        .position(|&share| Some(share) == last)
        .filter(|_| instance.spread() > 0 && instance.common_wait().is_none());
    let regular = (0..bars.len()).step_by(label_stride(places as usize, (height / 15.0) as usize));
    let regular = regular.map(|place| label(place, text::regular(text::SMALL), palette.weak));
    let marked = latest.map(|place| label(place, text::semibold(text::SMALL), palette.slower));
    let current = bars.iter().position(|share| share.rank == job.current);
    let current = current.map(|place| label(place, text::semibold(text::SMALL), palette.side[side]));
    canvas.labels(Align2::RIGHT_CENTER, marked.into_iter().chain(current).chain(regular));
    if let Some(place) = latest {
        // The time for which the others were already waiting.
        let missed = [-(bars[place].elapsed + instance.spread()) as f64, -bars[place].elapsed as f64];
        let line = canvas.rect(missed, [place as f64; 2]).expand2(vec2(0.0, 1.0));
        canvas.fill([(line, palette.slower)]);
    }
    ui.label(ui.say(&sentence));
    let share = bars[place_at(canvas.pointer()?.y, bars.len())?];
    ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
    canvas.tooltip(|ui| {
        let transit = Value::measured(transit_of(share).map(|time| time as f64), Unit::Time);
        let figures = Message::new("comm-share").with("time", Value::time(share.elapsed as f64));
        ui.label(text::strong(rank_name(ui, job, share.rank)));
        ui.label(ui.say(&figures.with("transit", transit)));
        ui.label(text::caption(ui.say(&Message::new("ranks-click").with("run", Value::Word(side.key())))));
    });
    canvas.response.clicked().then_some(share.rank)
}
