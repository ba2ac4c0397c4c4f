//! What is remembered from one launch to the next, and launches that cannot open a window.

use std::fs;
use std::path::Path;

use eframe::egui::{Key, Modifiers};
use twintrace::export::Language;
use twintrace::ui::Launch;

use crate::driver::Driver;
use crate::runs::{Runs, SLOWER};

fn launch(settings: &Path, language: Option<Language>) -> Driver {
    let mut window = Driver::start(Launch { language, ..Launch::default() }, Some(settings.to_owned()));
    window.settle();
    window
}

#[test]
fn recent_comparisons_theme_zoom_and_language_outlive_the_window() {
    let runs = Runs::new();
    let file = runs.path("config/settings.json");
    let mut window = launch(&file, Some(Language::English));
    window.drop_paths(&[&runs.paths.base, &runs.paths.cand]);
    window.settle();
    for (menu, choice) in [("Theme", "Light"), ("Language", "简体中文")] {
        window.click("View");
        window.click_on(menu);
        window.click(choice);
    }
    window.press(Modifiers::COMMAND, Key::Plus);
    assert!(fs::read_to_string(&file).unwrap().contains("\"version\": 1"));

    let window = launch(&file, None);
    window.assert_shows("最近");
    assert_eq!((window.ctx.zoom_factor(), window.ctx.theme()), (1.1, eframe::egui::Theme::Light));
    let mut window = launch(&file, Some(Language::English));
    window.click_on("before  →");
    window.assert_shows(SLOWER);
}

#[test]
fn settings_that_are_damaged_or_of_another_version_are_kept_aside() {
    for text in ["{\"version\": 1, \"theme\": \"da", "{\"version\": 2}", "{\"version\": 1, \"zoom\": 0}"] {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("settings.json");
        fs::write(&file, text).unwrap();
        let window = launch(&file, Some(Language::English));
        window.assert_shows("The settings could not be read");
        window.assert_shows("Open the demo");
        assert_eq!(fs::read_to_string(folder.path().join("settings.damaged.json")).unwrap(), text);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_the_user_is_pointed_to_compare() {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_twintrace"));
    let output = command.env_clear().output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("twintrace compare BASE CAND"));
}
