//! A range of time and its counterpart: their shading, and the drawer with the differences within them.

use std::sync::Arc;

use eframe::egui::{Align, Context, Frame, Layout, Margin, Panel, Pos2, Rangef, Rect, Ui, pos2, vec2};

use super::Stage;
use super::layout::Entry;
use super::scene::Scene;
use crate::compare::Excerpt;
use crate::compare::table::{Table, change};
use crate::compare::timeline::{Place, Stretch};
use crate::model::{Pair, Side, Span, Unit, Value};
use crate::ui::kit::{self, Icon, Kit, Latest, TableState, TableUi, text};
use crate::ui::page::{Selection, View};

/// A range as the user marked it, on that side's clock.
#[derive(Clone, Copy, PartialEq)]
struct Marked {
    side: Side,
    place: Place,
    span: Span,
}

struct Found {
    stretch: Stretch,
    excerpt: Excerpt,
}

#[derive(Default)]
pub struct RangeState {
    /// While the pointer is still down.
    pub marking: Option<(Side, Span)>,
    marked: Option<Marked>,
    finding: Latest<Marked, Arc<Found>>,
    found: Option<Arc<Found>>,
    shows_kernels: bool,
    operators: TableState,
    kernels: TableState,
}

impl RangeState {
    pub fn set(&mut self, side: Side, place: Place, span: Span) {
        (self.marked, self.shows_kernels) = (Some(Marked { side, place, span }), place == Place::Device);
    }

    pub fn clear(&mut self) {
        (self.marked, self.found) = (None, None);
    }

    pub fn is_set(&self) -> bool {
        self.marked.is_some()
    }

    pub fn refresh(&mut self, ctx: &Context, scene: &Arc<Scene>) {
        self.found = self.marked.and_then(|marked| {
            let scene = scene.clone();
            let find = move |_: &_| {
                let stretch = scene.link.stretch(marked.side, marked.place, marked.span);
                Arc::new(Found { stretch, excerpt: scene.comparison().excerpt(stretch.host) })
            };
            self.finding.current(ctx, marked, find).cloned()
        });
    }

    /// The range on both sides, in the place where it was marked.
    pub fn extent(&self) -> Option<Pair<Span>> {
        let stretch = self.found.as_ref()?.stretch;
        Some(
            stretch
                .device
                .both()
                .filter(|_| self.marked.is_some_and(|marked| marked.place == Place::Device))
                .unwrap_or(stretch.host),
        )
    }

    pub fn table(&self) -> Option<Arc<Table>> {
        let excerpt = &self.found.as_ref()?.excerpt;
        Some(if self.shows_kernels { &excerpt.kernels.by_name.table } else { &excerpt.operators.table }.clone())
    }

    pub fn drawer_ui(&mut self, ui: &mut Ui, view: &mut View) {
        if !self.is_set() {
            return;
        }
        let (height, frame) = (ui.available_height(), Frame::new().inner_margin(Margin::symmetric(10, 6)));
        let panel = Panel::bottom("range").frame(frame).resizable(true).default_size((0.3 * height).max(190.0));
        panel.size_range(170.0..=(0.6 * height).max(190.0)).show(ui, |ui| {
            ui.take_available_space();
            ui.horizontal(|ui| self.heading_ui(ui));
            if let Some(found) = self.found.clone() {
                self.table_ui(ui, &found.excerpt, view);
            }
        });
    }

    fn heading_ui(&mut self, ui: &mut Ui) {
        ui.label(text::heading(ui.words("range")));
        kit::segmented_ui(ui, &mut self.shows_kernels, &[(false, "page-operators"), (true, "page-kernels")]);
        if let Some(spans) = self.extent() {
            let lengths = spans.map(|span| Some(span.duration() as f64));
            for side in Side::BOTH {
                ui.add_space(8.0);
                kit::side_ui(ui, side);
                ui.label(ui.spell(&Value::measured(lengths[side], Unit::Time)));
            }
            ui.add_space(8.0);
            ui.label(kit::value_text(ui, &change(lengths, Unit::Time)).font(text::semibold(text::BODY)));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if kit::icon_button_ui(ui, Icon::Close, "range-clear").clicked() {
                self.clear();
            }
        });
    }

    fn table_ui(&mut self, ui: &mut Ui, excerpt: &Excerpt, view: &mut View) {
        let selection = if self.shows_kernels {
            let rows = &excerpt.kernels.by_name;
            let table = TableUi::new(&rows.table).name("name").measure("us").measure("calls").optional();
            table.show(ui, &mut self.kernels).picked.map(|row| Selection::Kernel(rows[row].key.name))
        } else {
            let rows = &excerpt.operators;
            let table = TableUi::new(&rows.table).name("name").brief_measure("host_us").brief_measure("device_us");
            let table = table.measure("calls").optional();
            table.show(ui, &mut self.operators).picked.and_then(|row| rows[row].name).map(Selection::Operator)
        };
        selection.into_iter().for_each(|selection| view.select(selection));
    }

    /// Host lanes are shaded where the work was started, and device lanes where it ran.
    pub fn paint(&self, ui: &Ui, stage: &Stage) {
        let pending = self.marked.filter(|_| self.found.is_none()).map(|marked| (marked.side, marked.span));
        if let Some((side, span)) = self.marking.or(pending) {
            let (x, y) = (stage.axes[side].x_range(span), stage.panes[side].rect().y_range());
            shade(ui, stage, x, y);
            return paint_length(ui, stage, pos2(x.center(), stage.panes[side].header.center().y), span);
        }
        let Some(found) = &self.found else { return };
        for (side, pane) in stage.panes.iter() {
            let lanes = pane.visible().filter_map(|(placed, seen)| match placed.entry {
                Entry::Lane { index, .. } => {
                    Some((stage.scene.sheets[side].lanes[index].key.section.is_on_host_time(), seen))
                }
                Entry::Heading(_) | Entry::Shelf => None,
            });
            for (on_host, y) in lanes.chain([(false, pane.header.y_range())]) {
                if let Some(span) = if on_host { Some(found.stretch.host[side]) } else { found.stretch.device[side] } {
                    shade(ui, stage, stage.axes[side].x_range(span), y);
                }
            }
        }
    }
}

fn shade(ui: &Ui, stage: &Stage, x: Rangef, y: Rangef) {
    let (painter, colour) = (ui.painter_at(stage.track_rect(y)), ui.palette().accent);
    painter.rect_filled(Rect::from_x_y_ranges(x, y), 0, colour.gamma_multiply(0.14));
    for edge in [x.min, x.max] {
        painter.vline(painter.round_to_pixel_center(edge), y, (1.0, colour));
    }
}

fn paint_length(ui: &Ui, stage: &Stage, centre: Pos2, span: Span) {
    let (palette, painter) = (ui.palette(), ui.painter());
    let words = ui.spell(&Value::time(span.duration() as f64));
    let galley = painter.layout_no_wrap(words, text::semibold(text::SMALL), palette.surface);
    let centre = pos2(stage.track().shrink(36.0).clamp(centre.x), centre.y);
    painter.rect_filled(Rect::from_center_size(centre, galley.size() + vec2(12.0, 4.0)), 4, palette.accent);
    painter.galley(centre - galley.size() / 2.0, galley, palette.surface);
}
