//! What every page is built from: the theme, small widgets, charts, the table and background work.
//!
//! Parameters named `key` are catalogue keys; other text is shown as given.

mod breakdown;
mod cards;
pub mod chart;
mod controls;
mod icons;
mod labels;
mod latest;
mod notes;
mod outbox;
mod palette;
mod table;
mod task;
pub mod text;
pub mod theme;

use std::cell::Cell;

pub use breakdown::{BreakdownBar, PART_KEYS, breakdown_ui, parts_legend_ui};
pub use cards::*;
pub use controls::*;
use eframe::egui::Ui;
pub use icons::Icon;
pub use labels::*;
pub use latest::Latest;
pub use notes::*;
pub use outbox::{Request, notify, save_picture, take_requests};
pub use palette::Palette;
pub use table::{RowFilter, TableResponse, TableState, TableUi};
pub use task::{Task, catch_panic, is_busy};

use crate::export::Language;
use crate::model::{Message, Value};

/// The theme's colours and the reader's words, from any [`Ui`].
pub trait Kit {
    fn palette(&self) -> &'static Palette;
    fn language(&self) -> Language;

    fn words(&self, key: &str) -> String {
        self.language().text(key)
    }

    fn say(&self, message: &Message) -> String {
        self.language().message(message)
    }

    fn spell(&self, value: &Value) -> String {
        self.language().value(value).into_owned()
    }
}

impl Kit for Ui {
    fn palette(&self) -> &'static Palette {
        Palette::of(self.visuals().dark_mode)
    }

    fn language(&self) -> Language {
        LANGUAGE.get()
    }
}

thread_local! {
    /// Not kept in egui's context, which is locked while a widget describes itself to a screen reader.
    static LANGUAGE: Cell<Language> = Cell::default();
}

pub fn set_language(language: Language) {
    LANGUAGE.set(language);
}
