//! The four pages, driven through their accessibility labels.

#[path = "../window/driver.rs"]
mod driver;

use driver::Driver;
use eframe::egui::{Key, Role};
use egui_kittest::kittest::Queryable;
use twintrace::demo::Job;
use twintrace::export::Language;
use twintrace::ui::Launch;
use twintrace::ui::page::PageId;

use crate::jobs::*;
use crate::reading::training;
use crate::runs::{SECRETS, with_settings};

const PAGES: [PageId; 4] = [PageId::Ranks, PageId::Communication, PageId::Hardware, PageId::Runs];

fn text_of(window: &mut Driver, page: PageId) -> String {
    window.page(page);
    window.text()
}

#[test]
fn one_click_compares_the_straggler_with_a_typical_rank() {
    let folder = Folder::kineto(4, training);
    let mut window = Driver::open(folder.path(), folder.path());
    assert_has(&text_of(&mut window, PageId::Ranks), "Rank 2 holds up the others");
    window.click("Compare with typical rank 1");
    let text = text_of(&mut window, PageId::Communication);
    for part in ["Baseline · Rank 1", "Candidate · Rank 2", "Rank 2 came last, 300.0 µs after the first."] {
        assert_has(&text, part);
    }
}

#[test]
fn a_rank_becomes_the_scope_by_pointer_and_by_keyboard() {
    let (base, cand) = (Folder::kineto(3, training), Folder::kineto(3, training));
    let mut window = Driver::open(base.path(), cand.path());
    window.page(PageId::Ranks);
    // The middle of the chart is the middle rank.
    window.get_by_label_contains("How each part of each rank's step changed").click();
    window.settle();
    assert_has(&text_of(&mut window, PageId::Communication), "Candidate · Rank 1");
    window.page(PageId::Ranks);
    window.get_by_role_and_label(Role::Table, "All ranks").focus();
    for key in [Key::End, Key::Enter] {
        window.settle();
        window.key_press(key);
    }
    window.settle();
    assert_has(&text_of(&mut window, PageId::Communication), "Candidate · Rank 2");
}

#[test]
fn pages_without_data_say_how_to_record_it_and_secrets_stay_masked() {
    let (base, cand) = (with_settings("8.2", ""), with_settings("8.3", "ring"));
    let mut window = Driver::open(base.path(), cand.path());
    for (page, part) in PAGES.into_iter().zip(["only one rank", "Level1", "sys_io", "version.cann"]) {
        assert_has(&text_of(&mut window, page), part);
    }
    window.click("All");
    window.assert_shows("env.DB_PASSWORD");
    assert!(SECRETS.iter().all(|secret| !window.text().contains(secret)));
}

#[test]
fn every_page_names_what_the_demo_planted_in_both_languages() {
    let folder = Folder::new();
    let paths = Job { layers: 1, with_stack: false, profile_memory: false, ..Job::default() }
        .write(folder.path())
        .unwrap()
        .paths;
    let unresolved = regex::Regex::new(r"\{\$|(?m)^(ranks|comm|links|hardware|runs|job|phase|content)-[a-z]").unwrap();
    for (language, parts) in [
        (Language::English, ["Rank 5 holds up", "from rank 2 to rank 6", "1,650 MHz", "8.3.RC1"]),
        (Language::Chinese, ["等待 rank 5", "从 rank 2 到 rank 6", "频率为 1,650 MHz", "8.3.RC1"]),
    ] {
        let paths = vec![paths.base.clone(), paths.cand.clone()];
        let mut window = Driver::launch(Launch { paths, language: Some(language), ..Launch::default() });
        for (page, part) in PAGES.into_iter().zip(parts) {
            let text = text_of(&mut window, page);
            assert_has(&text, part);
            assert_eq!(unresolved.find(&text), None);
        }
    }
}
