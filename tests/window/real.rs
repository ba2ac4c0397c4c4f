//! Public captures.

use std::path::PathBuf;

use twintrace::ui::Launch;
use twintrace::ui::page::PageId;

use crate::driver::Driver;

fn traces() -> PathBuf {
    std::env::var_os("TWINTRACE_TRACES").expect("TWINTRACE_TRACES is set").into()
}

fn open(base: &str, cand: &str) -> Driver {
    Driver::open(traces().join(base), traces().join(cand))
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn every_capture_fills_every_page_against_itself_and_another_kind() {
    for (kind, other) in [("ascend", "kineto/bert-h100.json.gz"), ("kineto", "ascend/matmul-10-steps")] {
        for path in traces().join(kind).read_dir().unwrap().flatten().map(|entry| entry.path()) {
            let mut window = Driver::open(&path, &path);
            window.assert_shows("All figures");
            window.drop_paths(&[&traces().join(other), &path]);
            window.settle();
            for page in PageId::ALL {
                window.page(page);
                let text = window.text();
                assert!(
                    !text.contains("fault of its own") && text.contains(&other[7..16]),
                    "{path:?}, {page:?}: {text}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn across_vendors_the_chips_are_named_and_kernels_go_by_category() {
    let mut window = open("kineto/qwen-h100.json.gz", "kineto/qwen-mi300.json.gz");
    window.assert_shows("The chips differ");
    assert!(window.cells("matmul").contains("Candidate 11.6 ms"));
    window.page(PageId::Kernels);
    assert!(window.rows().contains(&"matmul".to_owned()));
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn three_usual_questions_are_answered_within_a_click_of_the_drop() {
    open("kineto/resnet50-workers-0", "kineto/resnet50-workers-4").assert_shows("less for the data loader");
    open("kineto/moe-batch-4.json.gz", "kineto/moe-batch-8.json.gz").assert_shows("Peak memory is 18.3 GiB higher");
    let mut window = Driver::launch(Launch { paths: vec![traces().join("kineto/dlrm-8-ranks")], ..Launch::default() });
    window.click("Open this run alone");
    window.assert_shows("for rank 7");
}
