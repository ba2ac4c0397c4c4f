//! What a page is given, and what it can ask for.

use std::sync::Arc;

use eframe::egui::Ui;

pub use super::selection::Selection;
use crate::analysis::StepRef;
use crate::compare::job::JobComparison;
use crate::compare::table::Table;
use crate::compare::{Comparison, Corrections, Link, Report};
use crate::model::{Device, Name, Progress, RankId, Side};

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

/// A page lives through any number of comparisons, until a run is closed or replaced.
pub trait Page {
    /// Draws on the bare canvas, inside its margin.
    fn ui(&mut self, ui: &mut Ui, view: &mut View);

    /// The table in view, for export.
    fn table(&self, view: &View) -> Option<Arc<Table>>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Operator,
    Kernel,
}

/// Carried out after the frame.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Select(Selection),
    Open(PageId),
    /// Both at once, as one step of the history.
    Go(PageId, Selection),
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
    /// Takes the calls that match a pattern as the steps, or with `None` the profiler's own markers again.
    UseAsSteps(Option<String>),
    MatchShapes(bool),
    /// Asks which other name this one should count as.
    AskForMatch(NameKind, Name),
    SetCorrections(Corrections),
    LoadCorrections,
    SaveCorrections,
}

/// One frame's view of the comparison.
pub struct View<'a> {
    pub comparison: &'a Arc<Comparison>,
    /// The latest facts about all ranks, which are partial until the last rank has been read.
    pub job: Option<&'a Arc<JobComparison>>,
    /// `Some` while ranks are being read.
    pub job_progress: Option<&'a Progress>,
    /// Changes whenever the comparison is replaced, so it can key a page's caches.
    pub revision: u64,
    /// Most kernels have the same names in both runs. Across vendors they do not, and pages go by category.
    pub names_agree: bool,
    pub selection: Selection,
    /// The text of the window's search field.
    pub search: &'a str,
    /// 1 in the frame in which Enter is pressed in the search field, −1 with Shift, else 0.
    pub search_step: isize,
    /// No text field, menu or dialog is taking keys, so plain letters are the page's.
    pub has_keyboard: bool,
    pub actions: &'a mut Vec<Action>,
}

impl<'a> View<'a> {
    pub fn report(&self) -> Report<'a> {
        Report { comparison: self.comparison, job: self.job.map(Arc::as_ref) }
    }

    pub fn act(&mut self, action: Action) {
        self.actions.push(action);
    }

    pub fn select(&mut self, selection: Selection) {
        self.act(Action::Select(selection));
    }

    /// Selects something and opens the page that shows it.
    pub fn go(&mut self, page: PageId, selection: Selection) {
        self.act(Action::Go(page, selection));
    }

    /// Goes to a statement's figure.
    pub fn follow(&mut self, link: Link) {
        let (page, selection) = destination(link);
        self.go(page, selection);
    }
}

/// The page that shows a link's figure, and what to select there.
pub fn destination(link: Link) -> (PageId, Selection) {
    match link {
        Link::Waterfall(_) => (PageId::Summary, Selection::Nothing),
        Link::Operator(name) => (PageId::Operators, Selection::Operator(name)),
        Link::Call(row) => (PageId::Operators, Selection::Call(row)),
        Link::Embeddings => (PageId::Operators, Selection::Lookup(0)),
        Link::Kernel(name) => (PageId::Kernels, Selection::Kernel(name)),
        Link::KernelShape(row) => (PageId::Kernels, Selection::KernelShape(row)),
        Link::Category(category) => (PageId::Kernels, Selection::Category(category)),
        Link::Timeline => (PageId::Timeline, Selection::Nothing),
        Link::Memory => (PageId::Memory, Selection::Nothing),
        Link::Rank(side, rank) => (PageId::Ranks, Selection::Rank(side, rank)),
        Link::Communication => (PageId::Communication, Selection::Nothing),
        Link::Hardware => (PageId::Hardware, Selection::Nothing),
        Link::Runs => (PageId::Runs, Selection::Nothing),
    }
}
