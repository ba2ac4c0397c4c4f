//! The axis of ranks that the page's charts share, with the stages above it.

use eframe::egui::{Align2, Stroke, Ui, pos2};

use super::Scene;
use crate::model::{Message, Side, Value};
use crate::ui::job::canvas::{Canvas, label_stride};
use crate::ui::kit::{Kit, text};
use crate::ui::page::Selection;

pub const LABEL_HEIGHT: f32 = 16.0;

impl Scene<'_> {
    pub fn x_range(self) -> std::ops::RangeInclusive<f64> {
        -0.5..=self.charts.columns.len().max(1) as f64 - 0.5
    }

    pub fn has_stages(self) -> bool {
        self.job.jobs.any(|job| job.has_stages())
    }
}

/// Numbers the ranks below a chart. The stragglers of `sides` and the selected rank are never left out.
pub fn ranks_ui(ui: &mut Ui, canvas: &Canvas, scene: Scene, sides: &[Side]) {
    ui.add_space(LABEL_HEIGHT - ui.spacing().item_spacing.y + 8.0);
    let (charts, palette, top) = (scene.charts, ui.palette(), canvas.frame().bottom() + 4.0);
    let label = |column: usize, rank: u32, font, colour| {
        (pos2(canvas.position(column as f64, 0.0).x, top), rank.to_string(), font, colour)
    };
    let late = sides.iter().flat_map(|&side| &scene.job.jobs[side].stragglers).map(|late| (late.rank, palette.slower));
    let selected = match scene.selection {
        Selection::Rank(_, rank) => Some((rank, palette.accent)),
        _ => None,
    };
    let marked = late.take(16).chain(selected);
    let marked = marked
        .filter_map(|(rank, colour)| Some(label(charts.column_of(rank)?, rank, text::semibold(text::SMALL), colour)));
    let widest = charts.pairs.last().map_or(1, |pair| pair.rank.to_string().len()) as f32 * 7.0 + 12.0;
    let stride = label_stride(charts.columns.len(), (canvas.frame().width() / widest) as usize);
    let regular = charts.columns.iter().enumerate().step_by(stride).map(|(place, column)| {
        label(place, charts.pairs[column.members.start].rank, text::regular(text::SMALL), palette.weak)
    });
    canvas.labels(Align2::CENTER_TOP, marked.chain(regular));
}

/// Rules between the stages, and where `named` their names above the chart.
pub fn paint_stages(ui: &Ui, canvas: &Canvas, scene: Scene, named: bool) {
    if !scene.has_stages() {
        return;
    }
    let stage_of = |column: &crate::compare::job::charts::RankColumn| scene.charts.pairs[column.members.start].stage;
    let (frame, mut first, mut names) = (canvas.frame(), 0, Vec::new());
    for stage in scene.charts.columns.chunk_by(|a, b| stage_of(a) == stage_of(b)) {
        let left = canvas.position(first as f64 - 0.5, 0.0).x;
        if first > 0 {
            let top = frame.top() - if named { LABEL_HEIGHT } else { 0.0 };
            canvas.painter.vline(left, top..=frame.bottom(), Stroke::new(1.0, ui.palette().faint));
        }
        let name = ui.say(&Message::new("job-stage").with("stage", Value::Id(stage_of(&stage[0]) as i64)));
        names.push((pos2(left + 6.0, frame.top() - 1.0), name, text::semibold(text::SMALL), ui.palette().weak));
        first += stage.len();
    }
    canvas.labels(Align2::LEFT_BOTTOM, names.into_iter().filter(|_| named));
}
