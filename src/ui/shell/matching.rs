//! Asks which name an operator or a kernel should count as.

use std::sync::Arc;

use eframe::egui::{Align, Label, Layout, TextEdit, Ui, vec2};

use super::command::Command;
use crate::analysis::names::short_name;
use crate::compare::table::Table;
use crate::compare::{Comparison, Corrections};
use crate::model::{Name, Side, Value};
use crate::ui::kit::{self, Kit, RowFilter, TableState, TableUi, text};
use crate::ui::page::{Action, NameKind};

const LIST_HEIGHT: f32 = 290.0;

pub struct MatchPrompt {
    name: Name,
    /// The operators or the kernels, by name.
    table: Arc<Table>,
    corrections: Corrections,
    /// Lists only the names that one side never ran, where a partner usually is.
    only_unmatched: bool,
    search: String,
    state: TableState,
    picked: Option<usize>,
}

impl MatchPrompt {
    pub fn new(comparison: &Comparison, kind: NameKind, name: Name) -> Self {
        let table = match kind {
            NameKind::Operator => comparison.operators.table.clone(),
            NameKind::Kernel => comparison.kernels.by_name.table.clone(),
        };
        let (corrections, search, state) =
            (comparison.request.corrections.clone(), String::new(), TableState::default());
        Self { name, table, corrections, only_unmatched: true, search, state, picked: None }
    }

    pub fn ui(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        ui.add(Label::new(text::strong(short_name(&self.name))).truncate());
        ui.label(text::weak(ui.words("match-help")));
        ui.horizontal(|ui| {
            kit::segmented_ui(ui, &mut self.only_unmatched, &[(true, "match-one-sided"), (false, "match-all")]);
            let field = TextEdit::singleline(&mut self.search).hint_text(ui.words("match-search"));
            ui.add(field.margin(vec2(7.0, 4.0)).desired_width(f32::INFINITY));
        });
        let list = TableUi::new(&self.table).name("name").brief_measure("calls").search(&self.search);
        let list = list.filter(Some(self.filter()));
        let response =
            ui.allocate_ui(vec2(ui.available_width(), LIST_HEIGHT), |ui| list.show(ui, &mut self.state)).inner;
        self.picked = response.opened.or(response.picked).or(self.picked);
        let confirm = ui.with_layout(Layout::top_down(Align::Max), |ui| {
            ui.add_enabled_ui(self.picked.is_some(), |ui| kit::primary_button_ui(ui, "match-confirm")).inner
        });
        let partner = self.picked.and_then(|row| name_of(&self.table, row));
        if let Some(partner) = partner.filter(|_| confirm.inner.clicked() || response.opened.is_some()) {
            self.corrections.add(&self.name, &partner);
            commands.push(Command::Act(Action::SetCorrections(self.corrections.clone())));
            ui.close();
        }
    }

    fn filter(&self) -> RowFilter {
        let (table, own, only_unmatched) = (self.table.clone(), self.name, self.only_unmatched);
        RowFilter::new(only_unmatched, move |row| {
            let is_absent = |side: Side| table.cell(&format!("{}_calls", side.key()), row).number() == Some(0.0);
            name_of(&table, row).is_some_and(|name| name != own.as_str())
                && (!only_unmatched || Side::BOTH.into_iter().any(is_absent))
        })
    }
}

fn name_of(table: &Table, row: usize) -> Option<std::borrow::Cow<'static, str>> {
    if let Value::Text(name) = table.cell("name", row) { Some(name) } else { None }
}
