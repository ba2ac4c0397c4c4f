//! The pages about a whole job.

use std::sync::Arc;

use eframe::egui::Ui;

use super::page::{Page, View};
use crate::compare::table::Table;

#[derive(Default)]
pub struct RanksPage {}

impl Page for RanksPage {
    fn ui(&mut self, _ui: &mut Ui, _view: &mut View) {}

    fn table(&self, _view: &View) -> Option<Arc<Table>> {
        None
    }
}

#[derive(Default)]
pub struct CommunicationPage {}

impl Page for CommunicationPage {
    fn ui(&mut self, _ui: &mut Ui, _view: &mut View) {}

    fn table(&self, _view: &View) -> Option<Arc<Table>> {
        None
    }
}

#[derive(Default)]
pub struct HardwarePage {}

impl Page for HardwarePage {
    fn ui(&mut self, _ui: &mut Ui, _view: &mut View) {}

    fn table(&self, _view: &View) -> Option<Arc<Table>> {
        None
    }
}

#[derive(Default)]
pub struct RunsPage {}

impl Page for RunsPage {
    fn ui(&mut self, _ui: &mut Ui, _view: &mut View) {}

    fn table(&self, _view: &View) -> Option<Arc<Table>> {
        None
    }
}
