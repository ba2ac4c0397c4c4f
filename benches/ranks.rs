//! Times jobs of many ranks. Arguments pick sections by name: `timelines`, `tables`, `frames`.
//!
//! `timelines` needs 7 GB of disk, and Linux for its memory and reading figures.

#[allow(dead_code, reason = "the other benchmark uses more of it")]
#[path = "command_line/inputs.rs"]
mod inputs;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{Context, Event, Pos2, RawInput, Rect, pos2, vec2};
use inputs::Shape;
use twintrace::compare::job::JobComparison;
use twintrace::compare::{Comparison, Request};
use twintrace::demo::{Change, Format, Job};
use twintrace::model::{Pair, Progress};
use twintrace::read;
use twintrace::ui::job::{CommunicationPage, HardwarePage, RanksPage, RunsPage};
use twintrace::ui::kit;
use twintrace::ui::page::{Page, Selection, View};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const FRAMES: usize = 400;

type Section = (&'static str, fn(&Path));

/// The first reports the process's peak memory, which the others would raise.
const SECTIONS: [Section; 3] = [("timelines", timelines), ("tables", tables), ("frames", frames)];

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    for (name, section) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            println!("\n{name}");
            section(tempfile::tempdir().unwrap().path());
        }
    }
}

fn first_ranks(paths: &Pair<PathBuf>) -> Comparison {
    let progress = Progress::default();
    let runs = Pair::in_parallel(|side| Arc::new(read::find_runs(&paths[side], &progress).unwrap().remove(0)));
    Comparison::new(Request::new(runs), None, &progress).unwrap()
}

fn all_ranks(comparison: &Comparison, previous: Option<&JobComparison>) -> JobComparison {
    JobComparison::new(comparison, previous, &Progress::default(), &|_| {}).unwrap()
}

/// A number that Linux keeps about this process.
fn own_figure(file: &str, key: &str) -> f64 {
    let text = std::fs::read_to_string(format!("/proc/self/{file}")).unwrap_or_default();
    text.lines().find_map(|line| line.strip_prefix(key)?.split_whitespace().next()?.parse().ok()).unwrap_or(f64::NAN)
}

fn timelines(folder: &Path) {
    let paths = Shape { steps: 56, ranks: 64, ..Shape::USUAL }.write(folder);
    let files = walkdir::WalkDir::new(folder).into_iter().flatten().filter_map(|file| file.metadata().ok());
    println!("  64 Kineto ranks a side, {:.0} MB in all", files.map(|file| file.len()).sum::<u64>() as f64 / 1e6);
    let start = Instant::now();
    let report = |name: &str| {
        let (peak, read) = (own_figure("status", "VmHWM:") / 1024.0, own_figure("io", "rchar:") / 1e6);
        println!(
            "  {name:<12} after {:>6.2} s, peak {peak:>5.0} MiB, {read:>5.0} MB read",
            start.elapsed().as_secs_f64()
        );
    };
    let comparison = first_ranks(&paths);
    report("first ranks");
    let job = all_ranks(&comparison, None);
    report("all ranks");
    all_ranks(&comparison, Some(&job));
    report("once more");
}

fn tables(folder: &Path) {
    for steps in [6, 100] {
        let written = Job { steps, ..Job::cluster(1024) }.write(&folder.join(steps.to_string())).unwrap();
        let load = |_| {
            let start = Instant::now();
            let job = all_ranks(&first_ranks(&written.paths), None);
            let elapsed = start.elapsed();
            let named: Vec<_> = job.stragglers.iter().map(|row| row.straggler.rank).collect();
            assert_eq!(named, Vec::from_iter(written.truth.slow_rank));
            elapsed
        };
        println!("  1,024 ranks a side, {steps:>3} steps: {}", percentiles((0..9).map(load).collect()));
    }
}

fn frames(folder: &Path) {
    let with_links = Job { format: Format::Ascend, steps: 1, changes: Change::DEMO.to_vec(), ..Job::cluster(1024) };
    for (name, job) in [("40 steps", Job { steps: 40, ..Job::cluster(1024) }), ("every file", with_links)] {
        let (paths, start) = (job.write(&folder.join(name)).unwrap().paths, Instant::now());
        let comparison = Arc::new(first_ranks(&paths));
        let job = Arc::new(all_ranks(&comparison, None));
        println!("  1,024 ranks a side, {name}: loaded in {:.2} s", start.elapsed().as_secs_f64());
        let pages: [(&str, Box<dyn Page>); 4] = [
            ("Ranks", Box::<RanksPage>::default()),
            ("Communication", Box::<CommunicationPage>::default()),
            ("Hardware", Box::<HardwarePage>::default()),
            ("Runs", Box::<RunsPage>::default()),
        ];
        for (name, mut page) in pages {
            println!("    {name:<14} {}", percentiles(sweep(&mut *page, &comparison, &job)));
        }
    }
}

/// Layout and tessellation on a 4K screen, which shows a whole page, while the pointer crosses it.
fn sweep(page: &mut dyn Page, comparison: &Arc<Comparison>, job: &Arc<JobComparison>) -> Vec<Duration> {
    let (ctx, screen) = (Context::default(), Rect::from_min_size(Pos2::ZERO, vec2(3840.0, 2160.0)));
    kit::theme::install(&ctx);
    let frame = |count: usize| {
        let events = vec![Event::PointerMoved(pos2(9.0 * count as f32, 5.0 * count as f32))];
        let start = Instant::now();
        let output = ctx.run_ui(RawInput { screen_rect: Some(screen), events, ..RawInput::default() }, |ui| {
            let mut view = View {
                comparison,
                job: Some(job),
                job_progress: None,
                revision: 1,
                names_agree: true,
                selection: Selection::Nothing,
                search: "",
                search_step: 0,
                has_keyboard: true,
                actions: &mut Vec::new(),
            };
            page.ui(ui, &mut view);
        });
        std::hint::black_box(ctx.tessellate(output.shapes, output.pixels_per_point));
        let elapsed = start.elapsed();
        while kit::is_busy(&ctx) {
            std::thread::sleep(Duration::from_millis(1));
        }
        elapsed
    };
    (0..FRAMES).map(frame).collect()
}

fn percentiles(mut times: Vec<Duration>) -> String {
    times.sort();
    format!("median {:.1?}, 99th percentile {:.1?}", times[times.len() / 2], times[times.len() * 99 / 100])
}
