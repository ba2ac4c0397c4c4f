//! Carrying out what the menus, the keys and the pages ask for.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{ViewportCommand, gui_zoom};
use regex::Regex;

use super::command::Command;
use super::dialogs::Wanted;
use super::exports::Export;
use super::history::{History, Place};
use super::matching::MatchPrompt;
use super::pages::Pages;
use super::prompts::Prompt;
use super::session::Setup;
use super::{App, tabs};
use crate::analysis::Choice;
use crate::compare::Corrections;
use crate::compare::table::Table;
use crate::export::summary;
use crate::model::{Message, Pair, Result, Side};
use crate::ui::page::{Action, PageId, Selection};

impl App {
    pub(super) fn obey(&mut self, command: Command) {
        match command {
            Command::Open(side, path) => self.open(side, path),
            Command::OpenBoth(paths) => {
                self.open(Side::Base, paths.base);
                self.open(Side::Cand, paths.cand);
                self.start_afresh();
            }
            Command::OpenAlone(side) => {
                let has_ranks =
                    self.session.setup.sides[side].as_ref().is_some_and(|opened| opened.run.ranks.len() > 1);
                self.mirror(side, Pair::default());
                // The Summary of a run against itself has little to say.
                self.history.now.page = if has_ranks { PageId::Ranks } else { PageId::Timeline };
            }
            Command::OpenDemo => {
                self.session.change(|setup| (setup.choices, setup.step_marker) = Default::default());
                self.session.open_demo();
                self.start_afresh();
            }
            Command::Browse(side, wanted) => {
                let key = if side == Side::Base { "browse-baseline" } else { "browse-candidate" };
                self.browse(key, wanted, move |path| Ok(Command::Open(side, path)));
            }
            Command::AskForSide(path) => self.prompt = Some(Prompt::Side(path)),
            Command::PickRun(side, index) => self.session.pick_run(side, index),
            Command::Choose(side, choice) => self.session.change(|setup| setup.choices[side] = choice),
            Command::Clear(side) => self.session.clear(side),
            Command::Swap => self.session.swap(),
            Command::Reload => self.session.reload(),
            Command::ReadAllRanks => self.session.change(|_| {}),
            Command::Cancel => self.session.stop(),
            Command::Close => {
                self.session.close();
                self.pages = Pages::default();
                self.start_afresh();
                self.ctx.send_viewport_cmd(ViewportCommand::Title("Twintrace".into()));
            }
            Command::Act(action) => self.act(action),
            Command::Export(what) => self.export(what),
            Command::CopySummary => self.copy_summary(),
            Command::Page(page) => self.history.visit(Place { page, ..self.history.now }),
            Command::Back => self.history.back(),
            Command::Forward => self.history.forward(),
            Command::Find if self.session.shown.is_none() => {}
            Command::Find => self.ctx.memory_mut(|memory| memory.request_focus(tabs::search_id())),
            Command::ToggleDetails => self.shows_details = !self.shows_details,
            Command::ZoomIn => gui_zoom::zoom_in(&self.ctx),
            Command::ZoomOut => gui_zoom::zoom_out(&self.ctx),
            Command::ZoomReset => self.ctx.set_zoom_factor(1.0),
            Command::ShowShortcuts => self.prompt = Some(Prompt::Shortcuts),
            Command::ShowAbout => self.prompt = Some(Prompt::About),
            Command::Quit => self.ctx.send_viewport_cmd(ViewportCommand::Close),
        }
    }

    pub(super) fn act(&mut self, action: Action) {
        let of_rank = |rank| Choice { rank: Some(rank), ..Choice::default() };
        match action {
            Action::Select(selection) => self.history.visit(Place { selection, ..self.history.now }),
            Action::Open(page) => self.go(page, self.history.now.selection),
            Action::Go(page, selection) => self.go(page, selection),
            Action::SetRank(side, rank) => self.session.change(|setup| setup.choices[side] = of_rank(rank)),
            Action::SetDevice(side, device) => self.session.change(|setup| setup.choices[side].device = Some(device)),
            Action::ShowStep(side, step) => self.session.change(|setup| setup.choices[side].shown = Some(step)),
            Action::CompareRanks { run, base, cand } => self.mirror(run, Pair::new(base, cand).map(of_rank)),
            Action::CompareDevices { run, base, cand } => {
                let rank = self.session.shown.as_ref().map(|shown| shown.comparison.scopes[run].rank);
                self.mirror(
                    run,
                    Pair::new(base, cand).map(|device| Choice { rank, device: Some(device), ..Choice::default() }),
                );
            }
            Action::UseAsSteps(pattern) => match pattern.as_deref().map(Regex::new).transpose() {
                Ok(marker) => self.session.change(|setup| setup.set_step_marker(marker)),
                Err(cause) => self.toasts.fail(Message::verbatim(cause)),
            },
            Action::MatchShapes(matches) => self.session.change(|setup| setup.match_shapes = matches),
            Action::AskForMatch(kind, name) => {
                let prompt = self.session.shown.as_ref().map(|shown| MatchPrompt::new(&shown.comparison, kind, name));
                self.prompt = prompt.map(|prompt| Prompt::Match(Box::new(prompt)));
            }
            Action::SetCorrections(corrections) => self.session.change(|setup| setup.corrections = corrections),
            Action::LoadCorrections => self.browse("menu-load-corrections", Wanted::File, |path| {
                Ok(Command::Act(Action::SetCorrections(Corrections::load(&path)?)))
            }),
            Action::SaveCorrections => self.export(Export::Corrections),
        }
    }

    /// A search that is still in the field could hide the row that a link leads to.
    fn go(&mut self, page: PageId, selection: Selection) {
        self.search.clear();
        self.history.visit(Place { page, selection });
    }

    /// The rank, steps and marker that were chosen for the old run mean nothing for the new one.
    fn open(&mut self, side: Side, path: PathBuf) {
        self.session.change(|setup| {
            setup.choices[side] = Choice::default();
            if setup.step_marker.is_some() && setup.sides[side].is_some() {
                setup.set_step_marker(None);
            }
        });
        self.session.open(side, path);
    }

    fn start_afresh(&mut self) {
        self.history = History::default();
        self.search.clear();
    }

    /// Puts one side's run on both.
    fn mirror(&mut self, run: Side, choices: Pair<Choice>) {
        self.session.opening = Pair::default();
        self.session.change(|setup: &mut Setup| {
            setup.sides[run.other()] = setup.sides[run].clone();
            setup.choices = choices;
        });
        self.go(PageId::Summary, Selection::Nothing);
    }

    fn browse(&mut self, key: &str, wanted: Wanted, then: impl FnOnce(PathBuf) -> Result<Command> + Send + 'static) {
        if !self.browsing.is_running() {
            let (dialogs, title) = (self.dialogs.clone(), self.language().text(key));
            self.browsing.start(&self.ctx, move |_| dialogs(&title, wanted)?.map(then).transpose());
        }
    }

    pub(super) fn table_in_view(&mut self) -> Option<Arc<Table>> {
        let Place { page, selection } = self.history.now;
        self.pages.get(page).table(&self.session.shown.as_ref()?.view(selection, &mut Vec::new()))
    }

    fn export(&mut self, what: Export) {
        let (language, in_view) = (self.language(), self.table_in_view());
        if let Some(shown) = &self.session.shown {
            self.exports.export(&self.ctx, language, what, shown, in_view);
        }
    }

    fn copy_summary(&mut self) {
        if let Some(shown) = &self.session.shown {
            self.ctx.copy_text(summary::write(shown.report(), summary::Format::Markdown, self.language()));
            self.toasts.inform(Message::new("summary-copied"));
        }
    }
}
