//! Paints one side's lanes.

use std::ops::Range;

use eframe::egui::{Color32, Painter, Rangef, Rect, Ui, pos2};

use super::Stage;
use super::blocks::Blocks;
use super::camera::Axis;
use super::colours::{Colouring, Fills};
use super::curve::{Curve, Pen, Scale};
use super::labels::{self, Labels};
use super::lanes::{Content, Lane, Section};
use super::layout::{Entry, Pane, Placed};
use super::pyramid::Sight;
use super::rows::{Bar, Kind, Row, Source};
use super::scene::Sheet;
use super::state::State;
use crate::compare::timeline::Shift;
use crate::model::{Side, Span};
use crate::ui::kit::{Kit, Palette, text};

/// On a larger page, in square points, slivers are told apart less finely.
const FINE_AREA: f32 = 1_600_000.0;
/// How much what lies outside the shown step is paled.
const VEIL: f32 = 0.62;
const MOST_FOLDED_ROWS: usize = 12;

/// What painting one side's lanes needs.
struct Brush<'a> {
    ui: &'a Ui,
    stage: &'a Stage<'a>,
    side: Side,
    sheet: &'a Sheet,
    pane: &'a Pane,
    axis: &'a Axis,
    sight: Sight,
    fills: Fills,
    colouring: Colouring,
}

/// The shapes of one lane's slices.
struct Batch {
    blocks: Blocks,
    /// Each slice that has room for a name, with its fill.
    labelled: Vec<(Rect, usize, Color32)>,
}

pub fn paint(ui: &Ui, stage: &Stage, state: &mut State, side: Side) {
    let (sheet, pane, axis) = (&stage.scene.sheets[side], &stage.panes[side], &stage.axes[side]);
    let sight = axis.sight((2.0 * pane.body.area() / FINE_AREA).max(1.0));
    let brush = Brush { ui, stage, side, sheet, pane, axis, sight, fills: Fills::new(ui), colouring: state.colouring };
    state.labels.begin_frame();
    brush.header();
    for (placed, seen) in pane.visible() {
        let Entry::Lane { index, rows: shown, .. } = placed.entry else { continue };
        let (lane, painter) = (&sheet.lanes[index], ui.painter_at(stage.track_rect(seen)));
        match &lane.content {
            Content::Slices(kind, _) => {
                let rows = pane.row_at(placed, seen.min)..shown.min(pane.row_at(placed, seen.max) + 1);
                let hits = state.search.rows(side, index);
                brush.slices(&painter, (placed, lane, *kind), rows, hits, &mut state.labels);
                let folded = hits.and_then(|hits| hits.get(shown..)).unwrap_or_default();
                brush.folded_hits(&painter, *kind, folded, pane.y_range(placed).max);
            }
            _ => brush.curves(&painter, lane, pane.y_range(placed)),
        }
        if !matches!(lane.content, Content::Slices(Kind::Task, _)) {
            brush.veil(&painter, sheet.shown_span(lane.key.section.is_on_host_time()));
        }
    }
}

impl Brush<'_> {
    fn palette(&self) -> &'static Palette {
        self.ui.palette()
    }

    /// The device's activity, or what the capture lacks.
    fn header(&self) {
        let rect = self.stage.track_rect(self.pane.header.y_range());
        let (painter, palette) = (self.ui.painter_at(rect), self.palette());
        if let Some(activity) = &self.sheet.activity {
            activity.paint(
                &painter,
                palette,
                &self.sheet.profile,
                self.axis,
                Rangef::new(rect.top() + 7.0, rect.bottom() - 5.0),
            );
            self.veil(&painter, self.sheet.shown_span(false));
        }
    }

    /// Pales what lies outside the shown step.
    fn veil(&self, painter: &Painter, step: Span) {
        let (clip, step) = (painter.clip_rect(), self.axis.x_range(step));
        for outside in [clip.with_max_x(step.min), clip.with_min_x(step.max)].into_iter().filter(Rect::is_positive) {
            painter.rect_filled(outside, 0, self.palette().surface.gamma_multiply(VEIL));
        }
    }

    /// With `hits`, only those are coloured.
    fn slices(
        &self,
        painter: &Painter,
        (placed, lane, kind): (&Placed, &Lane, Kind),
        rows: Range<usize>,
        hits: Option<&[Row]>,
        labels: &mut Labels,
    ) {
        let (source, shifts) = (self.sheet.source(kind), self.stage.scene.shifts(self.side, kind));
        let fill = |bar: Bar| match self.colouring {
            Colouring::Difference => {
                self.fills.of_shift(shifts.get(bar.index as usize).copied().unwrap_or(Shift::NotCompared))
            }
            Colouring::Name if lane.key.section == Section::Communication => self.fills.communication,
            Colouring::Name => self.fills.of_name(bar.name),
        };
        // The tasks of neighbouring steps interleave, so they are paled one by one.
        let is_outside =
            |index: usize| kind == Kind::Task && self.sheet.profile.task_step[index] != Some(self.sheet.shown);
        let surface = self.palette().surface;
        let veiled =
            |index, colour: Color32| if is_outside(index) { colour.lerp_to_gamma(surface, VEIL) } else { colour };
        let mut layer = |all: &[Row], fill: &dyn Fn(Bar) -> Color32| {
            let mut batch = Batch { blocks: Blocks::new(painter), labelled: Vec::new() };
            for (row, slices) in all.iter().enumerate().take(rows.end).skip(rows.start) {
                self.row(&mut batch, &source, slices, self.pane.row_range(placed, row), |bar| {
                    veiled(bar.index as usize, fill(bar))
                });
            }
            batch.blocks.paint(painter);
            for (rect, index, fill) in batch.labelled {
                let rect = if source.is_unfinished(index) { self.mark_unfinished(painter, rect) } else { rect };
                labels.paint(
                    painter,
                    source.names[index],
                    rect,
                    veiled(index, self.fills.ink_on(fill, self.palette())),
                );
            }
        };
        match hits {
            None => layer(lane.rows(), &fill),
            Some(hits) => {
                layer(lane.rows(), &|_| self.fills.dimmed);
                layer(hits, &|bar| match self.colouring {
                    Colouring::Name => self.fills.hit,
                    Colouring::Difference if self.fills.is_grey(fill(bar)) => self.palette().faint,
                    Colouring::Difference => fill(bar),
                });
            }
        }
    }

    /// Marks the hits of the rows that are folded away along the lane's lower edge.
    fn folded_hits(&self, painter: &Painter, kind: Kind, rows: &[Row], bottom: f32) {
        let (source, mut marks) = (self.sheet.source(kind), Blocks::new(painter));
        let y = Rangef::new(bottom - 4.0, bottom - 1.0);
        for row in rows.iter().filter(|row| !row.slices.is_empty()).take(MOST_FOLDED_ROWS) {
            row.visit(&source, self.axis.sight(2.0), |bar| marks.add(self.axis.x_range(bar.span), y, self.fills.hit));
        }
        marks.paint(painter);
    }

    fn row(&self, batch: &mut Batch, source: &Source, row: &Row, y: Rangef, fill: impl Fn(Bar) -> Color32) {
        let Batch { blocks, labelled } = batch;
        let (y, track) = (blocks.snap_range(y), self.axis.track);
        let mut painted_to = track.min;
        row.visit(source, self.sight, |bar| {
            let (index, mut x) = (bar.index as usize, blocks.snap_range(self.axis.x_range(bar.span)));
            let fill = fill(bar);
            if x.span() > 4.0 {
                // A gap tells neighbours of one colour apart, and a sliver before it is not painted over.
                x = Rangef::new(x.min.max(painted_to), x.max.min(track.max + 1.0) - blocks.pixel);
            }
            painted_to = x.max;
            let rect = Rect::from_x_y_ranges(x, y);
            let is_unfinished = x.span() > 4.0 && source.is_unfinished(index);
            if is_unfinished {
                blocks.add_fading(rect, fill, fill.gamma_multiply(0.15));
            } else {
                blocks.add_snapped(rect, fill);
            }
            if x.span() >= labels::LEAST_WIDTH {
                labelled.push((rect, index, fill));
            }
        });
    }

    /// Says so at the slice's right end, and returns the room that is left for its name.
    fn mark_unfinished(&self, painter: &Painter, rect: Rect) -> Rect {
        let colour = self.palette().warning;
        let galley =
            painter.layout_no_wrap(self.ui.words("slice-unfinished"), text::semibold(text::SMALL - 1.0), colour);
        let left = rect.right() - galley.size().x - 4.0;
        if left - rect.left() < 2.0 * labels::LEAST_WIDTH {
            return rect;
        }
        painter.galley(pos2(left, rect.center().y - galley.size().y / 2.0), galley, colour);
        rect.with_max_x(left)
    }

    /// A lane and its counterpart have one scale.
    fn curves(&self, painter: &Painter, lane: &Lane, y: Rangef) {
        let counterparts = self.stage.scene.sheets.iter().filter_map(|(_, sheet)| {
            sheet.lanes.binary_search_by_key(&lane.key, |other| other.key).ok().map(|place| &sheet.lanes[place])
        });
        let scale = Scale::of(counterparts.flat_map(curves_of).map(|curve| curve.values), y.shrink(3.0));
        let colour = self.palette().side[self.side];
        for (place, curve) in curves_of(lane).enumerate() {
            let pen = if place == 0 { Pen::area(colour, 1.0, 0.3) } else { Pen::dashed(colour, 1.0) };
            curve.paint(painter, self.axis, scale, pen);
        }
    }
}

pub fn curves_of(lane: &Lane) -> impl Iterator<Item = &Curve> {
    let (first, second) = match &lane.content {
        Content::Slices(..) => (None, None),
        Content::Memory { allocated, reserved } => (Some(allocated), reserved.as_ref()),
        Content::Counter(curve) => (Some(curve), None),
    };
    first.into_iter().chain(second)
}
