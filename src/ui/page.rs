//! What a page is given, and what it can ask for.

use std::sync::Arc;

use eframe::egui::Ui;

use crate::analysis::StepRef;
use crate::compare::table::Table;
use crate::model::{Device, Name, Nanos, RankId, Side, TaskId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum PageId {
    #[default]
    Summary,
    Operators,
    Timeline,
    Kernels,
    Memory,
    Ranks,
    Communication,
    Hardware,
    Runs,
}

impl PageId {
    pub const ALL: [Self; 9] = [
        Self::Summary,
        Self::Operators,
        Self::Timeline,
        Self::Kernels,
        Self::Memory,
        Self::Ranks,
        Self::Communication,
        Self::Hardware,
        Self::Runs,
    ];

    pub fn key(self) -> &'static str {
        match self {
            Self::Summary => "page-summary",
            Self::Operators => "page-operators",
            Self::Timeline => "page-timeline",
            Self::Kernels => "page-kernels",
            Self::Memory => "page-memory",
            Self::Ranks => "page-ranks",
            Self::Communication => "page-communication",
            Self::Hardware => "page-hardware",
            Self::Runs => "page-runs",
        }
    }
}

/// A page lives as long as the window, through any number of comparisons.
pub trait Page {
    /// Draws on the bare canvas, inside its margin.
    fn ui(&mut self, ui: &mut Ui, view: &mut View);

    /// The table in view, for export.
    fn table(&self, view: &View) -> Option<Arc<Table>>;
}

/// The one thing that every page highlights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Selection {
    #[default]
    Nothing,
    /// A row of the aligned tree.
    Call(usize),
    /// Every call of one name.
    Operator(Name),
    /// A task of the capture that holds the side's shown step.
    Task(Side, TaskId),
    /// A row of the kernel table, by its name.
    Kernel(Name),
    /// A moment in the capture that holds the side's shown step, such as an allocation's.
    Instant(Side, Nanos),
    Rank(Side, RankId),
}

/// Carried out after the frame.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Select(Selection),
    Open(PageId),
    /// Makes a rank that side's scope.
    SetRank(Side, RankId),
    SetDevice(Side, Device),
    ShowStep(Side, StepRef),
    /// Puts one side's run on both sides, with these ranks.
    CompareRanks {
        run: Side,
        base: RankId,
        cand: RankId,
    },
    /// Puts one side's rank on both sides, with these of its devices.
    CompareDevices {
        run: Side,
        base: Device,
        cand: Device,
    },
}

/// One frame's view of the comparison.
pub struct View<'a> {
    /// Changes whenever the comparison is replaced, so it can key a page's caches.
    pub revision: u64,
    pub selection: Selection,
    /// The text of the window's search field.
    pub search: &'a str,
    /// 1 in the frame in which Enter is pressed in the search field, −1 with Shift, else 0.
    pub search_step: isize,
    /// No text field, menu or dialog is taking keys, so plain letters are the page's.
    pub has_keyboard: bool,
    pub actions: &'a mut Vec<Action>,
}

impl View<'_> {
    pub fn act(&mut self, action: Action) {
        self.actions.push(action);
    }

    pub fn select(&mut self, selection: Selection) {
        self.act(Action::Select(selection));
    }

    /// Selects something and opens the page that shows it.
    pub fn go(&mut self, page: PageId, selection: Selection) {
        self.actions.extend([Action::Select(selection), Action::Open(page)]);
    }
}
