//! The Hardware page: how a kernel uses the chip, and each part of the machine.

mod kernel;
mod source;

use std::sync::Arc;

use eframe::egui::{Align, Atom, Button, Layout, ScrollArea, Ui, vec2};
use kernel::KernelView;
use source::SourceView;

use super::{findings_ui, job_or_wait_ui};
use crate::compare::job::JobComparison;
use crate::compare::table::Table;
use crate::model::{Name, Profiler};
use crate::ui::kit::theme::GAP;
use crate::ui::kit::{self, Kit, text};
use crate::ui::page::{Page, Selection, View};

const LIST_WIDTH: f32 = 176.0;

#[derive(Default)]
pub struct HardwarePage {
    /// The user's choice of a part of the machine, or with `Some(None)` of the kernels.
    chosen: Option<Option<Name>>,
    /// The selection that was last seen, in which revision, and the kernel that it stands for.
    seen: (Selection, u64),
    selected: Option<Name>,
    kernel: KernelView,
    source: SourceView,
}

impl Page for HardwarePage {
    fn ui(&mut self, ui: &mut Ui, view: &mut View) {
        let Some(job) = job_or_wait_ui(ui, view) else { return };
        let has_kernels = !view.comparison.kernels.by_name.is_empty();
        if !has_kernels && job.in_scope.hardware.sources.is_empty() {
            return kit::empty_state_ui(ui, &ui.words("hardware-none"), &ui.words("hardware-none-advice"));
        }
        let before = std::mem::replace(&mut self.seen, (view.selection, view.revision));
        if before != self.seen {
            self.selected = view.selection.kernel(view.comparison);
            if before.0 != view.selection && self.selected.is_some() {
                self.chosen = Some(None);
            }
        }
        let shown = self.shown(&job, has_kernels);
        ui.spacing_mut().item_spacing = vec2(GAP, GAP);
        findings_ui(ui, view, &job, &["lower clock", "packet drops", "packet errors"]);
        if job.in_scope.hardware.sources.is_empty() {
            if job.in_scope.runs.any(|run| run.profiler == Profiler::Ascend) {
                ui.label(text::caption(ui.words("hardware-none-advice")));
            }
            return self.kernel.ui(ui, view, self.selected);
        }
        ui.horizontal_top(|ui| {
            ui.allocate_ui_with_layout(vec2(LIST_WIDTH, ui.available_height()), Layout::top_down(Align::Min), |ui| {
                kit::card_frame(ui).inner_margin(8).show(ui, |ui| self.list_ui(ui, &job, has_kernels, shown));
            });
            ui.vertical(|ui| match shown {
                Some(source) => self.source.ui(ui, view, &job, source),
                None => self.kernel.ui(ui, view, self.selected),
            });
        });
    }

    fn table(&self, view: &View) -> Option<Arc<Table>> {
        Some(view.job?.in_scope.hardware.series.table.clone())
    }
}

impl HardwarePage {
    /// Until the user chooses: a clock or else a port that has a fault, else the kernels, else the first part.
    fn shown(&self, job: &JobComparison, has_kernels: bool) -> Option<Name> {
        let hardware = &job.in_scope.hardware;
        let exists = |choice: &Option<Name>| {
            choice.map_or(has_kernels, |name| hardware.sources.iter().any(|source| source.name == name))
        };
        let faulty = hardware.sources.iter().rfind(|source| source.worsened.is_some());
        let usual = faulty.or(hardware.sources.first().filter(|_| !has_kernels)).map(|source| source.name);
        self.chosen.filter(exists).unwrap_or(usual)
    }

    fn list_ui(&mut self, ui: &mut Ui, job: &JobComparison, has_kernels: bool, shown: Option<Name>) {
        let sources = &job.in_scope.hardware.sources;
        let kernels = has_kernels.then(|| (None, ui.words("page-kernels"), false));
        let parts =
            sources.iter().map(|source| (Some(source.name), source.name.to_string(), source.worsened.is_some()));
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for (choice, name, has_worsened) in kernels.into_iter().chain(parts) {
                let mark =
                    if has_worsened { kit::Icon::Warning.atom(Some(ui.palette().warning)) } else { Atom::default() };
                let button = Button::selectable(shown == choice, (name, Atom::grow(), mark));
                if ui.add(button.truncate().min_size(vec2(ui.available_width(), 28.0))).clicked() {
                    self.chosen = Some(choice);
                }
            }
        });
    }
}
