//! The two runs on one time axis.

use std::sync::Arc;

use eframe::egui::Ui;

use super::page::{Page, View};
use crate::compare::table::Table;

#[derive(Default)]
pub struct TimelinePage {}

impl Page for TimelinePage {
    fn ui(&mut self, _ui: &mut Ui, _view: &mut View) {}

    fn table(&self, _view: &View) -> Option<Arc<Table>> {
        None
    }
}
