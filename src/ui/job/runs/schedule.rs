//! The profiler's schedule as a strip of steps, with the captures that are really there above it.

use eframe::egui::{Align2, Color32, StrokeKind, Ui, Vec2, pos2, vec2};

use crate::analysis::StepList;
use crate::analysis::job::cycles::Cycles;
use crate::model::schedule::Phase;
use crate::model::{Message, Side, Value};
use crate::ui::job::canvas::{Canvas, label_stride, place_at};
use crate::ui::kit::{self, Kit, Palette, Tone, chart, text};

const PHASES: [Phase; 5] = [Phase::Skipped, Phase::Waiting, Phase::Warmup, Phase::Recorded, Phase::Saved];

fn appearance(palette: &Palette, phase: Option<Phase>) -> (Color32, &'static str) {
    match phase {
        None => (palette.border, "phase-unknown"),
        Some(Phase::Skipped) => (palette.border, "phase-skipped"),
        Some(Phase::Waiting) => (palette.free, "phase-waiting"),
        Some(Phase::Warmup) => (palette.communication, "phase-warmup"),
        Some(Phase::Recorded) => (palette.compute, "phase-recorded"),
        Some(Phase::Saved) => (palette.compute.lerp_to_gamma(palette.text, 0.45), "phase-saved"),
    }
}

pub fn legend_ui(ui: &mut Ui) {
    for phase in PHASES.into_iter().rev() {
        let (colour, key) = appearance(ui.palette(), Some(phase));
        kit::swatch_ui(ui, colour, &ui.words(key));
    }
}

pub fn strip_ui(ui: &mut Ui, side: Side, cycles: &Cycles) {
    let found: StepList = cycles.captures.iter().flatten().map(|&(number, _)| number).collect();
    let key = match cycles.schedule {
        Some(_) if found.0.is_empty() => "runs-planned-only",
        Some(_) => "runs-planned",
        None if found.0.is_empty() => "runs-unmarked",
        None => "runs-unplanned",
    };
    let numbers = cycles.schedule.iter().flat_map(|schedule| {
        let named = [("skip", schedule.skip_first), ("wait", schedule.wait), ("warmup", schedule.warmup)];
        named.into_iter().chain([("active", schedule.active), ("repeat", schedule.repeat)])
    });
    let sentence =
        numbers.fold(Message::new(key), |sentence, (name, number)| sentence.with(name, Value::Id(number.into())));
    let sentence = ui.say(&sentence.with("steps", Value::text(found)));
    ui.horizontal(|ui| {
        kit::side_ui(ui, side);
        ui.add(eframe::egui::Label::new(&sentence).truncate());
    });
    if !cycles.strip.is_empty() {
        steps_ui(ui, side, cycles, &sentence);
    }
    cycles.notes.iter().for_each(|note| kit::note_ui(ui, Tone::Warning, &ui.say(note)));
}

fn steps_ui(ui: &mut Ui, side: Side, cycles: &Cycles, label: &str) {
    const WIDEST_STEP: f32 = 76.0;
    let (strip, palette) = (&cycles.strip, ui.palette());
    let width = ui.available_width().min(WIDEST_STEP * strip.len() as f32);
    let plot = chart::plot(ui, ("schedule", side))
        .min_size(Vec2::ONE)
        .width(width)
        .height(42.0)
        .show_axes(false)
        .show_grid(false);
    let canvas = Canvas::new(ui, plot, [-0.5..=strip.len() as f64 - 0.5, 0.0..=42.0], label, |_| {});
    let gap = f64::from(1.0 / canvas.pitch()).min(0.12);
    let edges = |first: usize, count: usize| [first as f64 - 0.5 + gap, (first + count) as f64 - 0.5 - gap];
    for (place, stretch) in strip.iter().enumerate() {
        let phase = stretch.phase.or(stretch.found.map(|_| Phase::Recorded));
        let (rect, colour) = (canvas.rect(edges(place, 1), [0.0, 20.0]), appearance(palette, phase).0);
        canvas.painter.rect_filled(rect, 3, colour);
        if stretch.steps.start() != stretch.steps.end() {
            canvas.label_within(rect, || "…".into(), Palette::ink_on(colour));
        }
        if stretch.found.is_some_and(|(_, is_complete)| !is_complete) {
            canvas.painter.rect_stroke(rect, 3, (2.0, palette.slower), StrokeKind::Inside);
        }
    }
    let mut first = 0;
    for run in strip.chunk_by(|a, b| a.found.map(|found| found.0) == b.found.map(|found| found.0)) {
        if let Some((capture, _)) = run[0].found {
            let rect = canvas.rect(edges(first, run.len()), [23.0, 41.0]);
            canvas.painter.rect(
                rect,
                3,
                palette.tint(palette.side[side]),
                (1.0, palette.side[side]),
                StrokeKind::Inside,
            );
            let name = || ui.say(&Message::new("runs-capture").with("nth", Value::count(capture + 1)));
            canvas.label_within(rect.expand2(vec2(4.0, 0.0)), name, palette.text);
        }
        first += run.len();
    }
    let label = |place: usize| {
        let position = pos2(canvas.position(place as f64, 0.0).x, canvas.frame().bottom() + 2.0);
        (position, strip[place].steps.start().to_string(), text::regular(text::SMALL), palette.weak)
    };
    let starts = (0..strip.len())
        .filter(|&place| strip[place].found.is_some() && (place == 0 || strip[place - 1].found.is_none()));
    let regular = (0..strip.len()).step_by(label_stride(strip.len(), (width / 26.0) as usize));
    canvas.labels(Align2::CENTER_TOP, starts.chain(regular).map(label));
    ui.add_space(20.0);
    if let Some(stretch) = canvas.pointer().and_then(|pointer| Some(&strip[place_at(pointer.x, strip.len())?])) {
        canvas.tooltip(|ui| {
            let steps = Value::text(StepList(vec![stretch.steps.clone()]));
            ui.label(text::strong(ui.say(&Message::new("job-step").with("step", steps))));
            ui.label(ui.words(appearance(palette, stretch.phase).1));
            let found = stretch.found.map_or("runs-step-absent", |(_, whole)| {
                if whole { "runs-step-found" } else { "runs-step-incomplete" }
            });
            ui.label(text::caption(ui.words(found)));
        });
    }
}
