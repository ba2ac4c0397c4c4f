//! Drives the whole window without a display.
#![allow(dead_code, reason = "each test program that includes this file uses a part of it")]

use std::collections::VecDeque;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use eframe::egui::{DroppedFile, Key, Modifiers, OutputCommand, Role, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use twintrace::export::Language;
use twintrace::ui::page::PageId;
use twintrace::ui::{App, Host, Launch, kit};

pub struct Driver {
    harness: Harness<'static>,
    /// What the next file dialogs answer.
    answers: Arc<Mutex<VecDeque<PathBuf>>>,
}

impl Driver {
    /// Has drawn its first frames, and may still be loading.
    pub fn start(launch: Launch, settings_file: Option<PathBuf>) -> Self {
        let answers: Arc<Mutex<VecDeque<PathBuf>>> = Arc::default();
        let queue = answers.clone();
        let host = Host::new(Arc::new(move |_, _| Ok(queue.lock().unwrap().pop_front())), settings_file);
        let builder = Harness::builder().with_size(vec2(1600.0, 1000.0)).with_step_dt(1.0 / 60.0);
        let builder = builder.with_wait_for_pending_images(false).with_context_setup(kit::theme::install);
        let (mut start, mut app) = (Some((launch, host)), None);
        let harness = builder.build_ui(move |ui| {
            let new = || start.take().map(|(launch, host)| App::new(ui.ctx(), launch, host)).unwrap();
            app.get_or_insert_with(new).frame(ui);
        });
        Self { harness, answers }
    }

    /// In English, with all its loading done.
    pub fn launch(launch: Launch) -> Self {
        let mut driver = Self::start(Launch { language: launch.language.or(Some(Language::English)), ..launch }, None);
        driver.settle();
        driver
    }

    pub fn open(base: impl Into<PathBuf>, cand: impl Into<PathBuf>) -> Self {
        Self::launch(Launch { paths: vec![base.into(), cand.into()], ..Launch::default() })
    }

    pub fn demo() -> Self {
        Self::launch(Launch { demo: true, ..Launch::default() })
    }

    /// Draws frames until no worker has been busy for several of them.
    pub fn settle(&mut self) {
        let mut quiet_frames = 0;
        while quiet_frames < 6 {
            self.harness.step();
            quiet_frames += 1;
            while kit::is_busy(&self.harness.ctx) {
                quiet_frames = 0;
                std::thread::sleep(Duration::from_millis(2));
            }
        }
    }

    pub fn page(&mut self, page: PageId) {
        self.get_all_by_role(Role::Tab).nth(page as usize).expect("a comparison is open").click();
        self.settle();
    }

    /// Clicks the first thing with this label.
    pub fn click(&mut self, label: &str) {
        self.get_all_by_label(label).next().unwrap().click();
        self.settle();
    }

    /// Clicks the first thing whose label holds this text.
    pub fn click_on(&mut self, part: &str) {
        self.get_all_by_label_contains(part).next().unwrap().click();
        self.settle();
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Clicks the first thing with this label, and returns what that put on the clipboard.
    pub fn copy_with(&mut self, label: &str) -> Option<String> {
        self.get_all_by_label(label).next().unwrap().click_accesskit();
        self.step();
        self.output().platform_output.commands.iter().find_map(|command| match command {
            OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        })
    }

    /// The names of the table rows in view.
    pub fn rows(&self) -> Vec<String> {
        self.query_all_by_role(Role::Row).filter_map(|row| row.accesskit_node().label()).collect()
    }

    /// The cells of the first row of this name, each after its heading.
    pub fn cells(&self, name: &str) -> String {
        self.get_all_by_role_and_label(Role::Row, name).next().unwrap().value().unwrap()
    }

    #[track_caller]
    pub fn assert_shows(&self, words: &str) {
        let text = self.text();
        assert!(text.contains(words), "“{words}” is not in:\n{text}");
    }

    pub fn answer_dialog_with(&self, path: impl Into<PathBuf>) {
        self.answers.lock().unwrap().push_back(path.into());
    }

    /// Draws one frame, in which these paths are dropped.
    pub fn drop_paths(&mut self, paths: &[&Path]) {
        let dropped = paths.iter().map(|path| Arc::new(Dropped(path.to_path_buf())) as _);
        self.harness.input_mut().dropped_files.extend(dropped);
        self.harness.step();
    }

    /// Everything that a screen reader would say, a line for each widget.
    pub fn text(&self) -> String {
        let nodes = self.root().children_recursive();
        let texts = nodes.flat_map(|node| [node.accesskit_node().label(), node.accesskit_node().value()]);
        texts.flatten().collect::<Vec<_>>().join("\n")
    }
}

impl Deref for Driver {
    type Target = Harness<'static>;
    fn deref(&self) -> &Self::Target {
        &self.harness
    }
}

impl DerefMut for Driver {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.harness
    }
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}
