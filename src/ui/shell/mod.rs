//! The window around the pages: opening runs, menus, history and exports.

mod arrivals;
mod command;
mod dialogs;
mod dispatch;
mod exports;
mod history;
mod layout;
mod matching;
mod menus;
mod pages;
mod prompts;
mod session;
mod settings;
mod shown;
mod sides;
mod status;
mod tabs;
mod toasts;
mod welcome;

use std::path::PathBuf;
use std::sync::Arc;

use arrivals::Arrivals;
use command::Command;
pub use dialogs::{Dialogs, Wanted};
use eframe::egui::{Context, Ui, ViewportCommand};
use exports::Exports;
use history::History;
use pages::Pages;
use prompts::Prompt;
use session::{Session, Setup};
pub use settings::SMALLEST_WINDOW;
use settings::Store;
use toasts::Toasts;
use welcome::Welcome;

use super::Launch;
use super::kit::{self, Request, Task};
use crate::export::Language;
use crate::model::Side;

/// What the window needs from the system, so that a test can stand in for it.
pub struct Host {
    dialogs: Dialogs,
    store: Store,
}

impl Host {
    /// Without a settings file nothing is remembered.
    pub fn new(dialogs: Dialogs, settings_file: Option<PathBuf>) -> Self {
        Self { dialogs, store: Store::open(settings_file) }
    }

    pub(super) fn native() -> Self {
        Self::new(dialogs::native(), Store::usual_path())
    }

    /// The window's last size, and whether it was maximised.
    pub(super) fn window(&self) -> ([f32; 2], bool) {
        (self.store.settings.window, self.store.settings.maximized)
    }
}

pub struct App {
    ctx: Context,
    dialogs: Dialogs,
    store: Store,
    /// Stands in for the system's language, and for the saved one until the user picks another.
    launch_language: Option<Language>,
    system_language: Language,
    session: Session,
    pages: Pages,
    history: History,
    search: String,
    shows_details: bool,
    welcome: Welcome,
    arrivals: Arrivals,
    /// A file dialog, and what to do with its answer.
    browsing: Task<Option<Command>>,
    exports: Exports,
    prompt: Option<Prompt>,
    toasts: Toasts,
}

impl App {
    pub fn new(ctx: &Context, launch: Launch, Host { dialogs, mut store }: Host) -> Self {
        let Launch { paths, demo, choices, step_marker, corrections, match_shapes, language } = launch;
        kit::theme::install(ctx);
        ctx.set_zoom_factor(store.settings.zoom);
        let mut session =
            Session::new(ctx, Setup { choices, step_marker, corrections, match_shapes, ..Setup::default() });
        Side::BOTH.into_iter().zip(paths).for_each(|(side, path)| session.open(side, path));
        if demo {
            session.open_demo();
        }
        store.take_failure().into_iter().for_each(|failure| kit::notify(ctx, failure));
        Self {
            ctx: ctx.clone(),
            exports: Exports::new(dialogs.clone()),
            dialogs,
            store,
            launch_language: language,
            system_language: Language::of_system(),
            session,
            pages: Pages::default(),
            history: History::default(),
            search: String::new(),
            shows_details: true,
            welcome: Welcome::default(),
            arrivals: Arrivals::default(),
            browsing: Task::default(),
            prompt: None,
            toasts: Toasts::default(),
        }
    }

    fn language(&self) -> Language {
        self.launch_language.or(self.store.settings.language).unwrap_or(self.system_language)
    }

    /// Draws the whole window once, and carries out what the user asked for in it.
    pub fn frame(&mut self, ui: &mut Ui) {
        let chosen_language = self.store.settings.language;
        kit::set_language(self.language());
        let mut commands = self.take_in_work();
        commands.extend(Command::from_input(ui));
        commands.extend(self.arrivals.collect(ui, self.session.taken()));
        let actions = self.window_ui(ui, &mut commands);
        if !(actions.is_empty() && commands.is_empty()) {
            ui.request_repaint();
        }
        actions.into_iter().for_each(|action| self.act(action));
        commands.into_iter().for_each(|command| self.obey(command));
        for request in kit::take_requests(ui) {
            match request {
                Request::Notice(failure) => self.toasts.fail(failure),
                Request::Picture(area, name) => {
                    let language = self.language();
                    self.session.shown.iter().for_each(|shown| self.exports.picture(ui, language, shown, area, name));
                }
            }
        }
        if self.store.settings.language != chosen_language {
            self.launch_language = None;
        }
        self.store.follow(ui);
    }

    fn take_in_work(&mut self) -> Vec<Command> {
        let runs =
            |session: &Session| session.shown.as_ref().map(|shown| shown.comparison.request.runs.each(Arc::as_ptr));
        let old_runs = runs(&self.session);
        if self.session.poll() {
            if old_runs.zip(runs(&self.session)).is_some_and(|(old, new)| old.any(|old| new.all(|new| new != old))) {
                self.pages.keep_only(self.history.now.page);
            }
            self.welcome_comparison();
        }
        for outcome in self.exports.poll() {
            match outcome {
                Ok(news) => self.toasts.inform(news),
                Err(failure) => self.toasts.fail(failure),
            }
        }
        let answer = self.browsing.poll().and_then(|answer| answer.map_err(|failure| self.toasts.fail(failure)).ok());
        answer.flatten().into_iter().collect()
    }

    fn welcome_comparison(&mut self) {
        self.history.keep_names_only();
        self.prompt.take_if(|prompt| matches!(prompt, Prompt::Match(_)));
        let Some(sides) = self.session.setup.sides.clone().both() else { return };
        let title = format!("{} → {} – Twintrace", sides.base.run.name, sides.cand.run.name);
        self.ctx.send_viewport_cmd(ViewportCommand::Title(title));
        if !sides.any(|opened| opened.simulated) {
            self.store.settings.remember(sides.map(|opened| opened.path));
        }
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.frame(ui);
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.store.save(&self.ctx);
    }
}
