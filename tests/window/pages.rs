//! The Summary, Operators and Kernels pages, and the selection that they share.

use std::assert_matches;

use eframe::egui::{Event, Key, Modifiers, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use twintrace::compare::Corrections;
use twintrace::export::Language;
use twintrace::ui::Launch;
use twintrace::ui::page::PageId;

use crate::driver::Driver;
use crate::runs::Runs;

fn page_of(window: &Driver) -> PageId {
    let is_current = |tab: egui_kittest::Node| {
        let tab = tab.accesskit_node();
        tab.is_selected() == Some(true) || tab.toggled() == Some(eframe::egui::accesskit::Toggled::True)
    };
    PageId::ALL[window.get_all_by_role(Role::Tab).position(is_current).unwrap()]
}

#[test]
fn a_bar_of_the_waterfall_opens_and_leads_to_its_kernel_and_on_to_the_operator() {
    let runs = Runs::new();
    let mut window = runs.open();
    window.assert_shows("Compute: +4.00 ms");
    window.click("Matmul: +4.00 ms");
    window.click("sgemm: +4.00 ms");
    assert_eq!(page_of(&window), PageId::Kernels);
    assert!(window.cells("sgemm").contains("Baseline 4.00 ms, Candidate 8.00 ms, Difference +4.00 ms, Ratio 2.00×"));
    window.click("aten::mm: 4.00 ms, 8.00 ms, +4.00 ms");
    assert_eq!(page_of(&window), PageId::Operators);
    window.click("Back");
    window.click("Back");
    assert_eq!(page_of(&window), PageId::Summary);
    window.click("Forward");
    assert_eq!(page_of(&window), PageId::Kernels);
}

#[test]
fn a_selected_pair_shows_both_sides_and_their_kernels() {
    let runs = Runs::new();
    let mut window = runs.open();
    window.page(PageId::Operators);
    window.click("aten::mm");
    window.assert_shows("Device time: 4.00 ms, 8.00 ms, +4.00 ms");
    window.assert_shows("sgemm: 4.00 ms, , ");
    window.assert_shows("sgemm: , 8.00 ms, ");
}

#[test]
fn rows_can_be_searched_and_narrowed_to_differences() {
    let runs = Runs::new();
    let mut window = runs.open();
    window.page(PageId::Kernels);
    assert!(window.rows().contains(&"reduce_kernel".to_owned()));
    window.click("Only differences");
    let mut rows = window.rows();
    rows.sort();
    assert_eq!(rows, ["clamp_kernel", "relu_kernel", "sgemm"]);
    window.press(Modifiers::COMMAND, Key::F);
    window.event(Event::Text("GEMM".into()));
    window.settle();
    assert_eq!(window.rows(), ["sgemm"]);
}

#[test]
fn a_corrected_match_joins_two_rows_and_is_saved_for_the_command_line() {
    let runs = Runs::new();
    let mut window = runs.open();
    window.page(PageId::Kernels);
    window.click("clamp_kernel");
    window.click("Match with…");
    window.get_all_by_role_and_label(Role::Row, "relu_kernel").last().unwrap().click();
    window.settle();
    window.click("Match");
    assert!(window.cells("relu_kernel").contains("Baseline 1.00 ms, Candidate 1.00 ms"));
    assert!(!window.rows().contains(&"clamp_kernel".to_owned()));
    window.answer_dialog_with(runs.path("matches.json"));
    window.click_on("Matching (1)");
    window.click("Save matches…");
    let saved = Corrections::load(&runs.path("matches.json")).unwrap();
    assert_eq!(saved.0, [("clamp_kernel".to_owned(), "relu_kernel".to_owned())].into());
}

#[test]
fn the_keyboard_alone_reaches_the_largest_difference_and_its_timeline() {
    let runs = Runs::new();
    let mut window = runs.open();
    window.press(Modifiers::COMMAND, Key::Num2);
    window.press(Modifiers::NONE, Key::N);
    window.assert_shows("Device time: 4.00 ms, 8.00 ms, +4.00 ms");
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(page_of(&window), PageId::Timeline);
    window.press(Modifiers::ALT, Key::ArrowLeft);
    assert_eq!(page_of(&window), PageId::Operators);
}

#[test]
fn the_demo_is_labelled_and_has_modules_embeddings_memory_and_throughput() {
    let mut window = Driver::demo();
    window.assert_shows("Simulated");
    window.page(PageId::Kernels);
    window.assert_shows("TFLOP/s: Baseline");
    window.page(PageId::Operators);
    window.assert_shows("Allocated: Difference");
    window.click("Modules");
    window.click("CodebookEmbedding_0");
    window.assert_shows("aten::embedding: ");
    window.click("Embeddings");
    assert!(window.cells(&window.rows()[0]).contains("Baseline 4, Candidate 1"));
}

#[test]
fn every_page_has_its_words_in_both_languages_and_comes_to_rest() {
    let untranslated = regex::Regex::new(r"(?m)^[a-z]+(-[a-z]+){2,}$|\{\$").unwrap();
    for language in Language::ALL {
        let mut window = Driver::launch(Launch { demo: true, language: Some(language), ..Launch::default() });
        for page in PageId::ALL {
            window.page(page);
            window.assert_shows(&language.text(page.key()));
            assert_eq!(untranslated.find(&window.text()).map(|found| found.as_str().to_owned()), None);
            window.remove_cursor();
            window.run_steps(30);
            assert!(!window.ctx.has_requested_repaint(), "{page:?}: {:?}", window.ctx.repaint_causes());
        }
    }
}

#[test]
fn tab_brings_what_it_reaches_into_a_small_window() {
    let runs = Runs::new();
    let mut window = runs.open();
    window.set_size(eframe::egui::vec2(1280.0, 720.0));
    let last_heading = |window: &Driver| {
        window.get_all_by_role(Role::ColumnHeader).last().map(|heading| (heading.rect(), heading.is_focused())).unwrap()
    };
    window.settle();
    assert!(last_heading(&window).0.top() > 720.0);
    for _ in 0..200 {
        if !last_heading(&window).1 {
            window.key_press(Key::Tab);
            window.run_steps(3);
        }
    }
    window.settle();
    assert_matches!(last_heading(&window), (rect, true) if rect.bottom() < 720.0);
}
