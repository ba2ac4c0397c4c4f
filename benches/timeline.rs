//! Times the building of frames, layout and tessellation, on the Timeline and Memory pages of two very large runs.
//!
//! `cargo bench --bench timeline [-- SLICES]`. Each side is one step of SLICES slices, five million by default.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{Context, Event, Key, Modifiers, Pos2, RawInput, Rect, Vec2, vec2};
use twintrace::compare::{Comparison, Request};
use twintrace::model::{Pair, Progress, Side};
use twintrace::read;
use twintrace::ui::kit;
use twintrace::ui::memory::MemoryPage;
use twintrace::ui::page::{Action, Page, Selection, View};
use twintrace::ui::timeline::TimelinePage;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const FRAMES: usize = 400;
const NAMES: u64 = 300;
const SCREENS: [Vec2; 2] = [vec2(1920.0, 1080.0), vec2(3840.0, 2160.0)];
/// Each zoom is this many strikes of W closer than the last, which is sixteen times.
const STRIKES: usize = 8;

/// Layers of nested calls on two threads. The innermost launch kernels on three streams, and allocate.
fn write_trace(path: &Path, slices: u64, side: Side) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 20, File::create(path)?);
    let (mut names, mut lengths) = (fastrand::Rng::with_seed(1), fastrand::Rng::with_seed(side as u64));
    let (mut written, mut now, mut streams) = (0, 0, [0; 3]);
    write!(out, r#"{{"schemaVersion":1,"traceEvents":["#)?;
    for layer in 0.. {
        let (thread, mut events) = (1 + layer / 64 % 2, Vec::new());
        let layer_start = now;
        for _ in 0..8 {
            let (name, length, id) = (names.u64(..NAMES), lengths.u64(20..80), written + events.len() as u64 + 1);
            let stream = &mut streams[name as usize % 3];
            let kernel = (now + length).max(*stream);
            *stream = kernel + lengths.u64(2..120);
            let args = format!(r#""correlation":{id},"device":0"#);
            events.extend((0..4).map(|depth| {
                ("cpu_op", format!("aten::op_{name}_{depth}"), thread, now + depth, length - 2 * depth, String::new())
            }));
            events.push(("cuda_runtime", "cudaLaunchKernel".into(), thread, now + 5, 4, args.clone()));
            events.push((
                "kernel",
                format!("void kernel_{name}<float>(float*)"),
                7 + name % 3,
                kernel,
                *stream - kernel,
                args,
            ));
            for (at, bytes, total) in
                [(now + 4, 4096 * name as i64 + 512, 4096 * name + 512), (now + length, -(4096 * name as i64 + 512), 0)]
            {
                let total = total + (layer % 5000) * 1024;
                let args = format!(
                    r#""Bytes":{bytes},"Addr":1,"Device Id":0,"Total Allocated":{total},"Total Reserved":8388608"#
                );
                write!(out, r#"{{"ph":"i","name":"[memory]","pid":1,"tid":{thread},"ts":{at},"args":{{{args}}}}},"#)?;
            }
            now += length + 1;
        }
        events.push(("cpu_op", format!("Layer{}", layer % 64), thread, layer_start, now - layer_start, String::new()));
        written += events.len() as u64;
        for (category, name, lane, start, length, args) in events {
            let pid = u8::from(category != "kernel");
            writeln!(
                out,
                r#"{{"ph":"X","cat":"{category}","name":"{name}","pid":{pid},"tid":{lane},"ts":{start},"dur":{length},"args":{{{args}}}}},"#
            )?;
        }
        if written >= slices {
            break;
        }
    }
    write!(
        out,
        r#"{{"ph":"X","cat":"user_annotation","name":"ProfilerStep#1","pid":1,"tid":1,"ts":0,"dur":{now}}}]}}"#
    )?;
    out.flush()
}

struct Window<'a> {
    ctx: Context,
    screen: Rect,
    page: Box<dyn Page>,
    comparison: &'a Arc<Comparison>,
    selection: Selection,
    search: &'static str,
}

impl Window<'_> {
    fn frame(&mut self, events: Vec<Event>) -> Duration {
        let (start, mut actions) = (Instant::now(), Vec::new());
        let output =
            self.ctx.run_ui(RawInput { screen_rect: Some(self.screen), events, ..RawInput::default() }, |ui| {
                let Self { comparison, selection, search, .. } = *self;
                let (job, job_progress, actions) = (None, None, &mut actions);
                let mut view = View {
                    comparison,
                    job,
                    job_progress,
                    revision: 1,
                    names_agree: true,
                    selection,
                    search,
                    search_step: 0,
                    has_keyboard: true,
                    actions,
                };
                self.page.ui(ui, &mut view);
            });
        std::hint::black_box(self.ctx.tessellate(output.shapes, output.pixels_per_point));
        for action in actions {
            if let Action::Select(selection) = action {
                self.selection = selection;
            }
        }
        start.elapsed()
    }

    /// Returns how long the page's workers took.
    fn settle(&mut self) -> Duration {
        let start = Instant::now();
        for _ in 0..3 {
            self.frame(Vec::new());
            while kit::is_busy(&self.ctx) {
                std::thread::sleep(Duration::from_millis(1));
            }
        }
        start.elapsed()
    }

    /// Pans back and forth and zooms a little, with the pointer moving over the page, and prints the frame times.
    fn measure(&mut self, label: &str) {
        let mut times: Vec<Duration> = (0..FRAMES)
            .map(|frame| {
                let pointer = self.screen.lerp_inside([0.55, 0.15 + 0.7 * frame as f32 / FRAMES as f32]);
                let keys =
                    if frame % 4 == 0 { strike([Key::A, Key::W, Key::D, Key::S][frame / 4 % 4]) } else { Vec::new() };
                self.frame([vec![Event::PointerMoved(pointer)], keys].concat())
            })
            .collect();
        times.sort();
        let [median, p99] = [50, 99].map(|percent| times[FRAMES * percent / 100].as_secs_f64() * 1000.0);
        println!("  {label:<34} median {median:5.2} ms   p99 {p99:5.2} ms");
    }

    fn measure_zooms(&mut self, zooms: u32) {
        for zoom in 0..zooms {
            self.measure(&format!("1/{} of the step", 16_u64.pow(zoom)));
            (0..STRIKES).for_each(|_| _ = self.frame(strike(Key::W)));
        }
        self.frame(strike(Key::Num0));
    }
}

fn strike(key: Key) -> Vec<Event> {
    [true, false]
        .map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE })
        .into()
}

fn main() -> io::Result<()> {
    let slices = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(5_000_000);
    let (folder, progress) = (tempfile::tempdir()?, Progress::default());
    let paths = Pair::from_fn(|side| folder.path().join(format!("{}.json", side.key())));
    Pair::in_parallel(|side| write_trace(&paths[side], slices, side)).transpose()?;
    let runs = paths.map(|path| Arc::new(read::find_runs(&path, &progress).expect("a trace").remove(0)));
    let comparison = Arc::new(Comparison::new(Request::new(runs), None, &progress).expect("a comparison"));

    for size in SCREENS {
        let (ctx, screen) = (Context::default(), Rect::from_min_size(Pos2::ZERO, size));
        kit::theme::install(&ctx);
        let (page, selection) = (Box::new(TimelinePage::default()), Selection::Nothing);
        let mut window = Window { ctx, screen, page, comparison: &comparison, selection, search: "" };
        println!("Timeline, {slices} slices a side, {} × {}: ready after {:.2?}", size.x, size.y, window.settle());
        window.measure_zooms(9);
        window.selection = Selection::Call(0);
        window.measure("a layer selected");
        window.frame([strike(Key::Num0), strike(Key::C)].concat());
        window.measure("coloured by difference");
        window.frame(strike(Key::M));
        println!("  range compared after {:.2?}", window.settle());
        window.measure("with a range");
        window.frame(strike(Key::Escape));
        window.search = "op_1";
        println!("  search done after {:.2?}", window.settle());
        window.measure("with a search");

        (window.page, window.search) = (Box::new(MemoryPage::default()), "");
        println!("Memory: ready after {:.2?}", window.settle());
        window.measure_zooms(3);
    }
    Ok(())
}
