//! From paths to a comparison, on workers.
//!
//! The comparison on screen stays until its successor is ready. If that fails or is cancelled, everything that the
//! user had asked for goes back to what is on screen, so the two never disagree.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::Context;
use regex::Regex;

use super::shown::Shown;
use crate::analysis::Choice;
use crate::compare::{Comparison, Corrections, Request};
use crate::model::{Message, Pair, Progress, Result, Side};
use crate::read::{self, Run};
use crate::ui::kit::{self, Task};

#[derive(Clone)]
pub struct Opened {
    /// What the user gave, which may hold several runs.
    pub path: PathBuf,
    pub run: Arc<Run>,
    pub simulated: bool,
}

/// Everything that the user has asked for.
#[derive(Clone, Default)]
pub struct Setup {
    pub sides: Pair<Option<Opened>>,
    pub choices: Pair<Choice>,
    pub step_marker: Option<Regex>,
    pub corrections: Corrections,
    pub match_shapes: bool,
}

impl Setup {
    /// Steps that were picked under another marker no longer exist.
    pub fn set_step_marker(&mut self, marker: Option<Regex>) {
        self.step_marker = marker;
        self.choices = self.choices.each(|choice| Choice { steps: None, shown: None, ..choice.clone() });
    }

    fn request(&self) -> Option<Request> {
        let Self { sides, choices, step_marker, corrections, match_shapes } = self.clone();
        Some(Request { runs: sides.both()?.map(|opened| opened.run), choices, step_marker, corrections, match_shapes })
    }
}

/// A side on its way from a path to a run.
pub enum Opening {
    Searching(PathBuf, Task<Vec<Run>>),
    Choosing(PathBuf, Vec<Arc<Run>>),
    Failed(Message),
}

pub struct Session {
    ctx: Context,
    pub setup: Setup,
    pub opening: Pair<Option<Opening>>,
    pub shown: Option<Shown>,
    /// Why there is no comparison although both sides are open.
    pub failure: Option<Message>,
    writing_demo: Task<Pair<Opened>>,
    comparing: Task<Comparison>,
    is_due: bool,
    rereads: bool,
    revision: u64,
}

impl Session {
    pub fn new(ctx: &Context, setup: Setup) -> Self {
        let (ctx, opening, writing_demo, comparing) = (ctx.clone(), Pair::default(), Task::default(), Task::default());
        Self {
            ctx,
            setup,
            opening,
            shown: None,
            failure: None,
            writing_demo,
            comparing,
            is_due: false,
            rereads: false,
            revision: 0,
        }
    }

    /// Changes what is asked for, and compares again as soon as both sides are open.
    pub fn change(&mut self, change: impl FnOnce(&mut Setup)) {
        change(&mut self.setup);
        self.comparing.cancel();
        (self.is_due, self.failure) = (true, None);
        self.ctx.request_repaint();
    }

    pub fn open(&mut self, side: Side, path: PathBuf) {
        self.search(side, std::path::absolute(&path).unwrap_or(path), None);
    }

    /// Of several runs, the one named `known` is taken without asking.
    fn search(&mut self, side: Side, path: PathBuf, known: Option<String>) {
        self.writing_demo.cancel();
        self.change(|setup| setup.sides[side] = None);
        let (mut task, searched) = (Task::default(), path.clone());
        task.start(&self.ctx, move |progress| {
            let mut runs = read::find_runs(&searched, progress)?;
            if runs.iter().any(|run| Some(&run.name) == known.as_ref()) {
                runs.retain(|run| Some(&run.name) == known.as_ref());
            }
            Ok(runs)
        });
        self.opening[side] = Some(Opening::Searching(path, task));
    }

    pub fn open_demo(&mut self) {
        self.opening = Pair::default();
        self.change(|setup| setup.sides = Pair::default());
        self.writing_demo.start(&self.ctx, write_demo);
    }

    pub fn pick_run(&mut self, side: Side, index: usize) {
        if let Some(Opening::Choosing(path, runs)) = self.opening[side].take() {
            let opened = runs.get(index).map(|run| Opened { path: path.clone(), run: run.clone(), simulated: false });
            self.change(|setup| setup.sides[side] = opened);
            // A folder of several runs usually holds the other side too.
            if runs.len() > 1 && !self.taken()[side.other()] && self.opening[side.other()].is_none() {
                self.opening[side.other()] = Some(Opening::Choosing(path, runs));
            }
        }
    }

    pub fn swap(&mut self) {
        self.opening.swap();
        self.change(|setup| {
            setup.sides.swap();
            setup.choices.swap();
        });
    }

    pub fn reload(&mut self) {
        for side in Side::BOTH {
            match self.setup.sides[side].clone() {
                Some(opened) if !opened.simulated => self.search(side, opened.path, Some(opened.run.name.clone())),
                _ => self.change(|_| {}),
            }
        }
        self.rereads = true;
    }

    /// Empties a side, or goes back to the comparison on screen if there is one.
    pub fn clear(&mut self, side: Side) {
        if self.shown.is_some() {
            return self.cancel();
        }
        self.opening[side] = None;
        self.change(|setup| (setup.sides[side], setup.choices[side]) = Default::default());
    }

    /// Stops the work that the status bar shows: opening and comparing first, then the reading of the ranks.
    pub fn stop(&mut self) {
        let is_comparing = self.searching().or(self.comparing()).is_some();
        match &mut self.shown {
            Some(shown) if !is_comparing => shown.stop_job(),
            _ => self.cancel(),
        }
    }

    pub fn close(&mut self) {
        self.cancel();
        self.replace_shown(None);
        (self.setup, self.failure) = Default::default();
    }

    /// Freeing a large comparison takes longer than a frame.
    fn replace_shown(&mut self, shown: Option<Shown>) {
        if let Some(mut old) = std::mem::replace(&mut self.shown, shown) {
            old.stop_job();
            std::thread::spawn(move || drop(old));
        }
    }

    fn cancel(&mut self) {
        self.writing_demo.cancel();
        self.comparing.cancel();
        (self.opening, self.is_due, self.rereads) = Default::default();
        if let Some(shown) = &self.shown {
            self.setup = shown.setup.clone();
        }
    }

    /// Which sides have a run, or are about to.
    pub fn taken(&self) -> Pair<bool> {
        Pair::from_fn(|side| match &self.opening[side] {
            Some(opening) => !matches!(opening, Opening::Failed(_)),
            None => self.setup.sides[side].is_some() || self.writing_demo.is_running(),
        })
    }

    pub fn searching(&self) -> Option<&Progress> {
        self.opening.iter().find_map(|(_, opening)| match opening {
            Some(Opening::Searching(_, task)) => task.progress(),
            _ => None,
        })
    }

    pub fn comparing(&self) -> Option<&Progress> {
        self.comparing.progress().or(self.writing_demo.progress())
    }

    /// Takes in what the workers have finished. Returns whether there is a new comparison.
    pub fn poll(&mut self) -> bool {
        Side::BOTH.into_iter().for_each(|side| self.poll_search(side));
        match self.writing_demo.poll() {
            Some(Ok(sides)) => self.change(|setup| setup.sides = sides.map(Some)),
            Some(Err(failure)) => self.fail(None, failure),
            None => {}
        }
        if let Some(request) = self.is_due.then(|| self.setup.request()).flatten() {
            let previous = self.shown.as_ref().filter(|_| !self.rereads).map(|shown| shown.comparison.clone());
            self.comparing.start(&self.ctx, move |progress| Comparison::new(request, previous.as_deref(), progress));
            self.is_due = false;
        }
        self.shown.iter_mut().for_each(|shown| shown.poll(&self.ctx));
        match self.comparing.poll() {
            Some(Ok(comparison)) => {
                let rereads = std::mem::take(&mut self.rereads);
                let job = self.shown.as_ref().and_then(|shown| shown.job.clone()).filter(|_| !rereads);
                self.revision += 1;
                self.replace_shown(Some(Shown::new(&self.ctx, self.setup.clone(), comparison, self.revision, job)));
                return true;
            }
            Some(Err(failure)) => self.fail(None, failure),
            None => {}
        }
        false
    }

    fn poll_search(&mut self, side: Side) {
        let Some(Opening::Searching(path, task)) = &mut self.opening[side] else { return };
        match task.poll() {
            Some(Ok(runs)) => {
                let is_plain = runs.len() == 1;
                self.opening[side] = Some(Opening::Choosing(path.clone(), runs.into_iter().map(Arc::new).collect()));
                if is_plain {
                    self.pick_run(side, 0);
                }
            }
            Some(Err(failure)) => self.fail(Some(side), failure),
            None => {}
        }
    }

    fn fail(&mut self, side: Option<Side>, failure: Message) {
        match side {
            _ if self.shown.is_some() => {
                self.cancel();
                kit::notify(&self.ctx, failure);
            }
            Some(side) => self.opening[side] = Some(Opening::Failed(failure)),
            None => self.failure = Some(failure),
        }
    }
}

fn write_demo(progress: &Progress) -> Result<Pair<Opened>> {
    let folder = Arc::new(tempfile::Builder::new().prefix("twintrace-demo").tempdir()?);
    let written = crate::demo::Job::default().write(folder.path())?;
    let open = |path: PathBuf| {
        let run = read::find_runs(&path, progress)?.swap_remove(0);
        Ok(Opened { path, run: Arc::new(Run { unpacked: Some(folder.clone()), ..run }), simulated: true })
    };
    written.paths.map(open).transpose()
}
