//! Times the window's frames on every page, and how long each kind of request takes to show its result.
//!
//! A frame is layout, tessellation and the screen reader's tree, without the GPU's part. Arguments pick inputs by name,
//! a number divides their size, and two paths are opened in their place.

#[path = "../tests/window/driver.rs"]
mod driver;
#[allow(dead_code, reason = "the other benchmark uses more of it")]
#[path = "command_line/inputs.rs"]
mod inputs;

use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use driver::Driver;
use eframe::egui::{Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, Role, TouchPhase, pos2, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use inputs::Shape;
use twintrace::ui::kit;
use twintrace::ui::page::PageId;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const FRAMES: usize = if cfg!(debug_assertions) { 10 } else { 300 };

fn main() {
    let arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let (numbers, wanted): (Vec<String>, Vec<String>) =
        arguments.partition(|argument| argument.parse::<usize>().is_ok());
    if let [base, cand] = &wanted[..]
        && Path::new(base).exists()
    {
        return every_page(&mut Driver::open(base, cand));
    }
    let divisor: usize = numbers.first().map_or(1, |number| number.parse().unwrap());
    let one_step = Shape { calls: 510_000 / divisor, ..Shape::USUAL };
    for (name, what, shape) in [
        ("demo", "8 ranks", None),
        ("calls", "a million calls in one step", Some(one_step)),
        ("names", "a million calls, each with its own name", Some(Shape { names: usize::MAX, ..one_step })),
        ("steps", "100,000 tiny steps", Some(Shape { steps: 100_000 / divisor, calls: 2, ..Shape::USUAL })),
    ] {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            let folder = tempfile::tempdir().unwrap();
            let paths = shape.map(|shape| shape.write(folder.path()));
            println!("\n{name}: {what}, ÷ {divisor}");
            every_page(&mut paths.map_or_else(Driver::demo, |paths| Driver::open(paths.base, paths.cand)));
        }
    }
}

fn every_page(window: &mut Driver) {
    for page in PageId::ALL.into_iter().cycle().skip(1).take(PageId::ALL.len()) {
        println!("  {page:?}");
        window.get_all_by_role(Role::Tab).nth(page as usize).unwrap().click_accesskit();
        request(window, "open");
        scroll(window);
        let modes: &[&str] = match page {
            PageId::Operators => &["In order", "By call path", "By name"],
            PageId::Kernels => &["By shape", "By name"],
            _ => &[],
        };
        modes.iter().for_each(|mode| use_table(window, mode));
    }
    window.get_all_by_role(Role::Tab).nth(PageId::Operators as usize).unwrap().click();
    window.settle();
    if window.query_all_by_label_contains(" steps").next().inspect(|picker| picker.click_accesskit()).is_some() {
        request(window, "step picker");
        window.get_all_by_label_contains("Show step").next().unwrap().click_accesskit();
        request(window, "another step");
    }
}

fn use_table(window: &mut Driver, mode: &str) {
    for label in [mode, "Expand all", "Next difference", "Only differences", "Only differences"] {
        if window.query_all_by_label(label).next().inspect(|control| control.click_accesskit()).is_some() {
            request(window, label);
        }
    }
    let is_ratio =
        |heading: &egui_kittest::Node| heading.accesskit_node().label().is_some_and(|label| label.ends_with("Ratio"));
    window.get_all_by_role(Role::ColumnHeader).find(is_ratio).unwrap().click_accesskit();
    request(window, "sort");
    scroll(window);
    window.press(Modifiers::COMMAND, Key::F);
    window.input_mut().events.push(Event::Text("p12".into()));
    request(window, "search");
    window.press(Modifiers::NONE, Key::Escape);
}

fn frame(window: &mut Driver) -> f64 {
    let start = Instant::now();
    window.step();
    black_box(window.ctx.tessellate(window.output().shapes.clone(), 1.0));
    start.elapsed().as_secs_f64() * 1e3
}

/// Draws frames as a screen would, until the workers are done with what was just asked for.
fn request(window: &mut Driver, name: &str) {
    let (start, mut longest, mut quiet_frames, mut done) = (Instant::now(), 0.0_f64, 0, Duration::ZERO);
    while quiet_frames < 4 {
        longest = longest.max(frame(window));
        quiet_frames += 1;
        if kit::is_busy(&window.ctx) {
            std::thread::sleep(Duration::from_millis(10));
            quiet_frames = 0;
        }
        done = if quiet_frames <= 1 { start.elapsed() } else { done };
    }
    println!("    {name:<18} longest frame {longest:>6.1} ms, done after {:>6} ms", done.as_millis());
}

/// Far enough in each frame that every row on screen is new.
fn scroll(window: &mut Driver) {
    window.hover_at(pos2(500.0, 800.0));
    let mut times: Vec<f64> = (0..FRAMES)
        .map(|count| {
            let delta = vec2(0.0, if count % 100 < 80 { -1000.0 } else { 1000.0 });
            let (unit, phase, modifiers) = (MouseWheelUnit::Point, TouchPhase::Move, Modifiers::NONE);
            window.input_mut().events.push(Event::MouseWheel {
                unit,
                delta,
                phase,
                source: MouseWheelSource::Trackpad,
                modifiers,
            });
            frame(window)
        })
        .collect();
    times.sort_by(f64::total_cmp);
    println!(
        "    {:<18} median {:.2} ms, 99th percentile {:.2} ms",
        "scroll",
        times[FRAMES / 2],
        times[FRAMES * 99 / 100]
    );
}
