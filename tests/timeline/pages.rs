//! The two pages, in the whole window.

use std::path::Path;

use eframe::egui::{Key, Modifiers, Pos2, Rect, Role, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use twintrace::demo::Job;
use twintrace::ui::page::PageId;

use crate::driver::Driver;
use crate::support::{Folder, Trace};

fn open(base: &Path, cand: &Path, page: PageId) -> Driver {
    let mut driver = Driver::open(base, cand);
    driver.page(page);
    driver
}

fn open_traces(folder: &Folder, base: &Trace, cand: &Trace, page: PageId) -> Driver {
    open(&folder.write("base.json", &base.text()), &folder.write("cand.json", &cand.text()), page)
}

/// A step of 1 ms whose matmul kernel takes `gemm` µs and needs `bytes`.
fn run(gemm: i64, bytes: i64) -> Trace {
    let trace = Trace::default().step(1, (0, 1000)).holding(1024, 1 << 20);
    let trace = trace.call("aten::relu", (10, 100)).kernel("relu", 15, (20, 110)).memory(20, 1, 2048);
    let trace = trace.call("aten::mm", (200, 400)).kernel("gemm", 210, (220, 220 + gemm)).memory(300, 2, bytes);
    trace.call("aten::add", (600, 700)).kernel("add", 610, (220 + gemm.max(400), 900)).memory(600, 2, -bytes)
}

fn strike(driver: &mut Driver, key: Key) {
    driver.key_press(key);
    (0..10).for_each(|_| driver.settle());
}

fn canvas(driver: &Driver) -> Rect {
    driver.get_by_role(Role::Canvas).rect()
}

/// The names of the selected slices.
fn selected(driver: &Driver) -> Vec<String> {
    let labels = driver.query_all_by_role(Role::Cell).filter_map(|node| node.accesskit_node().label());
    labels.filter(|label| label.contains(" from ")).collect()
}

fn drag(driver: &mut Driver, from: Pos2, to: Pos2) {
    driver.hover_at(from);
    driver.drag_at(from);
    driver.step();
    for share in [0.5, 1.0] {
        driver.hover_at(from.lerp(to, share));
        driver.step();
    }
    driver.drop_at(to);
    driver.settle();
}

#[track_caller]
fn assert_shows(driver: &Driver, words: &str) {
    assert!(driver.text().contains(words), "no {words:?} in:\n{}", driver.text());
}
