//! Memory over time, and what holds it.

mod figures;
mod gestures;
mod holders;
mod plot;
mod stacks;
mod state;

use std::sync::Arc;

use eframe::egui::{Ui, Vec2};
use holders::Holders;
use state::State;

use super::kit::{self, Icon, Kit, Tone, chart, theme};
use super::page::{Page, View};
use super::timeline::help::help_ui;
use crate::analysis::memory::Space;
use crate::compare::memory::{MemoryComparison, SpaceComparison};
use crate::compare::table::Table;
use crate::model::{Message, Side, Value};

/// The plot's share of the height under the figures.
const PLOT_SHARE: f32 = 0.33;

#[derive(Default)]
pub struct MemoryPage {
    prefers_host: bool,
    state: State,
    holders: Holders,
}

fn is_recorded(memory: &SpaceComparison) -> bool {
    Side::BOTH.into_iter().any(|side| memory.is_recorded(side))
}

impl Page for MemoryPage {
    fn ui(&mut self, ui: &mut Ui, view: &mut View) {
        let comparison = view.comparison.clone();
        let memory = &comparison.memory;
        let space = self.space(memory);
        if space.is_none() && memory.modules.is_empty() {
            kit::card_ui(ui, |ui| {
                ui.take_available_height();
                kit::empty_state_ui(ui, &ui.words("memory-empty"), &ui.words("memory-empty-advice"));
            });
            return;
        }
        ui.spacing_mut().item_spacing = Vec2::splat(theme::GAP);
        self.state.refresh(ui.ctx(), view, space.unwrap_or(Space::Device));
        if let Some(space) = space {
            figures::figures_ui(ui, memory.of_space(space));
            notes_ui(ui, memory, space);
            if memory.of_space(space).levels.any(|levels| levels.peak.is_some()) {
                self.chart_ui(ui, view, space, is_recorded(&memory.device) && is_recorded(&memory.host));
            } else if is_recorded(&memory.device) && is_recorded(&memory.host) {
                ui.horizontal(|ui| spaces_ui(ui, &mut self.prefers_host));
            }
        }
        kit::card_ui(ui, |ui| self.holders.ui(ui, view, &mut self.state, space));
    }

    fn table(&self, view: &View) -> Option<Arc<Table>> {
        let memory = &view.comparison.memory;
        Some(self.holders.table(memory, &self.state, self.space(memory)))
    }
}

impl MemoryPage {
    /// The one that the user picked, unless only the other was recorded.
    fn space(&self, memory: &MemoryComparison) -> Option<Space> {
        let spaces = if self.prefers_host { [Space::Host, Space::Device] } else { [Space::Device, Space::Host] };
        spaces.into_iter().find(|&space| is_recorded(memory.of_space(space)))
    }

    fn chart_ui(&mut self, ui: &mut Ui, view: &mut View, space: Space, has_both_spaces: bool) {
        let height = (ui.available_height() * PLOT_SHARE).max(130.0).round();
        let heading = ui.words(if space == Space::Device { "lane-memory" } else { "lane-host-memory" });
        let (mut fits, mut helps, legend) = (false, false, self.state.legend());
        let tools = |ui: &mut Ui| {
            helps = kit::icon_button_ui(ui, Icon::Keys, "timeline-help").clicked();
            fits = kit::icon_button_ui(ui, Icon::Fit, "memory-all-steps").clicked();
            if has_both_spaces {
                spaces_ui(ui, &mut self.prefers_host);
            }
            plot::legend_ui(ui, &legend);
        };
        chart::chart_card_ui(ui, &heading, "memory", tools, |ui| plot::plot_ui(ui, &mut self.state, view, height));
        if fits {
            self.state.show_all();
        }
        self.state.shows_help |= helps;
        help_ui(ui, &gestures::HELP, &mut self.state.shows_help);
    }
}

fn spaces_ui(ui: &mut Ui, prefers_host: &mut bool) {
    kit::segmented_ui(ui, prefers_host, &[(false, "memory-on-device"), (true, "memory-on-host")]);
}

/// What a side lacks, and what stands out.
fn notes_ui(ui: &mut Ui, memory: &MemoryComparison, space: Space) {
    let own = memory.of_space(space);
    let lack = |side: Side| match (own.levels[side].peak, own.allocated[side]) {
        (None, None) if space == Space::Host && memory.device.is_recorded(side) => Some("memory-lacks-host"),
        (None, None) => Some("memory-lacks-all"),
        (None, Some(_)) => Some("memory-lacks-totals"),
        (Some(_), None) => Some("memory-lacks-blocks"),
        (Some(_), Some(_)) => None,
    };
    let lacks =
        Side::BOTH.into_iter().filter_map(|side| Some(Message::new(lack(side)?).with("side", Value::Word(side.key()))));
    let warnings =
        memory.notices.iter().filter(|_| space == Space::Device).map(|notice| (Tone::Warning, ui.say(notice)));
    let notes: Vec<(Tone, String)> = warnings.chain(lacks.map(|lack| (Tone::Info, ui.say(&lack)))).collect();
    if let Some(&(tone, _)) = notes.first() {
        kit::banner_ui(ui, tone, |ui| notes.iter().for_each(|(tone, note)| kit::note_ui(ui, *tone, note)));
    }
}
