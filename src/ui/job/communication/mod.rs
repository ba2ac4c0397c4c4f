//! The Communication page: the collectives, every rank's share of one of them, and the links.

mod matrix;
mod shares;

use std::sync::Arc;

use eframe::egui::Ui;
use matrix::Links;
use shares::Shares;

use super::{findings_ui, job_or_wait_ui, scope_ui};
use crate::compare::job::JobComparison;
use crate::compare::job::communication::{CommKey, CommRow};
use crate::compare::table::{Rows, Table};

use crate::ui::kit::{self, Kit, TableState, TableUi, text};
use crate::ui::page::{Page, View};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Grouping {
    #[default]
    Size,
    Kind,
    Group,
    SubTask,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Figures {
    #[default]
    Time,
    Waiting,
    Bandwidth,
    Calls,
}

const GROUPINGS: [(Grouping, &str); 4] = [
    (Grouping::Size, "comm-by-size"),
    (Grouping::Kind, "comm-by-kind"),
    (Grouping::Group, "comm-by-group"),
    (Grouping::SubTask, "comm-by-task"),
];

const FIGURES: [(Figures, &str); 4] = [
    (Figures::Time, "comm-time"),
    (Figures::Waiting, "comm-waiting"),
    (Figures::Bandwidth, "comm-bandwidth"),
    (Figures::Calls, "comm-calls"),
];

#[derive(Default)]
pub struct CommunicationPage {
    grouping: Grouping,
    figures: Figures,
    selected: Option<CommKey>,
    table: TableState,
    shares: Shares,
    links: Links,
}

impl Page for CommunicationPage {
    fn ui(&mut self, ui: &mut Ui, view: &mut View) {
        let Some(job) = job_or_wait_ui(ui, view) else { return };
        let has_calls = !job.communication.by_size.is_empty();
        if !has_calls && job.links.is_empty() {
            return kit::empty_state_ui(ui, &ui.words("comm-none"), &ui.words("comm-none-advice"));
        }
        if job.in_scope.sub_tasks.rows == 0 && self.grouping == Grouping::SubTask {
            self.grouping = Grouping::default();
        }
        kit::scrolling_page_ui(ui, |ui| {
            findings_ui(ui, view, &job, &["slow link"]);
            if has_calls {
                kit::card_ui(ui, |ui| self.table_ui(ui, view, &job));
            }
            if let Some(row) = self.rows(&job).and_then(|rows| self.selected_row(rows)) {
                self.shares.ui(ui, view, &job, row);
            }
            self.links.ui(ui, &job);
        });
    }

    fn table(&self, view: &View) -> Option<Arc<Table>> {
        Some(self.shown_table(view.job?).clone())
    }
}

impl CommunicationPage {
    fn rows<'a>(&self, job: &'a JobComparison) -> Option<&'a Rows<CommRow>> {
        match self.grouping {
            Grouping::Size => Some(&job.communication.by_size),
            Grouping::Kind => Some(&job.communication.by_kind),
            Grouping::Group => Some(&job.communication.by_group),
            Grouping::SubTask => None,
        }
    }

    fn shown_table<'a>(&self, job: &'a JobComparison) -> &'a Arc<Table> {
        self.rows(job).map_or(&job.in_scope.sub_tasks, |rows| &rows.table)
    }

    fn selected_row<'a>(&self, rows: &'a [CommRow]) -> Option<&'a CommRow> {
        rows.iter().find(|row| Some(row.key) == self.selected).or(rows.first())
    }

    fn table_ui(&mut self, ui: &mut Ui, view: &View, job: &JobComparison) {
        kit::heading_ui(ui, &ui.words("comm-operations"), |ui| {
            if self.grouping != Grouping::SubTask {
                kit::segmented_ui(ui, &mut self.figures, &FIGURES);
            }
            let offered = GROUPINGS.len() - usize::from(job.in_scope.sub_tasks.rows == 0);
            kit::segmented_ui(ui, &mut self.grouping, &GROUPINGS[..offered]);
            job.scope_sides().iter().rev().for_each(|&side| scope_ui(ui, job, side));
        });
        let (rows, mut table) = (self.rows(job), TableUi::new(self.shown_table(job)));
        let has = |part: fn(&CommKey) -> bool| rows.is_some_and(|rows| rows.iter().any(|row| part(&row.key)));
        table = match self.grouping {
            Grouping::Group => table.name("group"),
            Grouping::SubTask => table.column("kind").name("task"),
            _ if has(|key| key.group.is_some()) => table.name("kind").column("group"),
            _ => table.name("kind"),
        };
        if has(|key| key.bytes.is_some()) {
            table = table.column("size_bytes");
        }
        table = match self.figures {
            _ if rows.is_none() => table.measure("calls").measure("us").measure("mean_us").measure("max_us"),
            Figures::Time => table.measure("calls").measure("us").brief_measure("exposed_us"),
            Figures::Waiting => table.measure("transit_us").measure("wait_us"),
            Figures::Bandwidth => (table.measure("sent_bytes").brief_measure("link_gb_s").higher_is_better())
                .brief_measure("message_gb_s")
                .higher_is_better(),
            Figures::Calls => table.measure("calls").measure("mean_us").measure("min_us").measure("max_us"),
        };
        let selected = rows.and_then(|rows| self.selected_row(rows)).map(|row| row.key);
        let is_selected = |row: usize| rows.is_some_and(|rows| Some(rows[row].key) == selected);
        let response = table.search(view.search).follow(selected, is_selected).max_rows(8).show(ui, &mut self.table);
        if let Some((rows, row)) = rows.zip(response.picked) {
            self.selected = Some(rows[row].key);
        }
        if rows.is_some() && self.figures == Figures::Waiting {
            let key =
                if job.communication.is_transit_measured { "comm-transit-measured" } else { "comm-transit-inferred" };
            ui.label(text::caption(ui.words(key)));
        }
    }
}
