//! The chart that leads from the baseline's step time to the candidate's.

use eframe::egui::{Align, Rect, Ui, UiBuilder, Vec2, pos2};

use super::cascade::{AT_FIRST, Cascade, Kind, Line};
use super::grid::Grid;
use crate::analysis::Part;
use crate::analysis::names::short_name;
use crate::compare::{Comparison, Link, Verdict};
use crate::model::{Message, Pair, Side, Unit, Value};
use crate::ui::kit::{self, Icon, Kit, chart, text};
use crate::ui::page::View;

/// How many more children a click on the rest lists.
const MORE: usize = 12;

#[derive(Default)]
pub struct Waterfall {
    revision: Option<u64>,
    cascade: Cascade,
    /// The bar that a sentence led to.
    marked: Option<usize>,
    scrolls_into_view: bool,
}

impl Waterfall {
    /// Opens the parts that hold a change, or failing that the one that differs most.
    pub fn refresh(&mut self, view: &View) {
        if self.revision == Some(view.revision) {
            return;
        }
        let bars = &view.comparison.waterfall.bars;
        let mut cascade = Cascade::new(bars);
        let is_change = |row: &usize| bars[*row].verdict.is_some_and(Verdict::is_change);
        let largest = cascade.parts.iter().copied().max_by_key(|&row| bars[row].time.magnitude() as i64);
        let largest = largest.filter(|&row| bars[row].time.magnitude() > 0.0 || cascade.parts.len() == 1);
        let changed = cascade.parts.iter().copied().filter(|&row| cascade.children(row).iter().any(is_change));
        cascade.listed = changed.chain(largest).map(|row| (row, AT_FIRST)).collect();
        *self = Self { revision: Some(view.revision), cascade, ..Self::default() };
    }

    pub fn reveal(&mut self, comparison: &Comparison, part: Option<Part>) {
        self.marked = self.cascade.parts.iter().copied().find(|&row| comparison.waterfall.bars[row].part == part);
        self.marked.into_iter().for_each(|row| _ = self.cascade.listed.entry(row).or_insert(AT_FIRST));
        self.scrolls_into_view = true;
    }

    pub fn ui(&mut self, ui: &mut Ui, comparison: &Comparison, followed: &mut Option<Link>) {
        let times = comparison.summary.step().values;
        let lines = self.cascade.lines(&comparison.waterfall.bars, times.base.unwrap_or(0.0));
        let hint = |ui: &mut Ui| kit::caption_ui(ui, &ui.words("waterfall-hint"));
        chart::chart_card_ui(ui, &ui.words("waterfall-heading"), "waterfall", hint, |ui| {
            if lines.is_empty() {
                ui.label(text::weak(ui.words("waterfall-none")));
                return;
            }
            ui.spacing_mut().item_spacing.y = 0.0;
            let grid = Grid::new(
                ui.available_rect_before_wrap().x_range(),
                &lines,
                times.both().filter(|_| comparison.summary.step().comparable),
            );
            grid.headings_ui(ui);
            grid.step_ui(ui, Side::Base, times.base);
            for line in &lines {
                self.line_ui(ui, &grid, line, comparison, followed);
            }
            grid.step_ui(ui, Side::Cand, times.cand);
            if std::mem::take(&mut self.scrolls_into_view) {
                ui.scroll_to_rect(
                    ui.min_rect(),
                    (!ui.clip_rect().contains_rect(ui.min_rect())).then_some(Align::Center),
                );
            }
        });
    }

    fn line_ui(&mut self, ui: &mut Ui, grid: &Grid, line: &Line, comparison: &Comparison, followed: &mut Option<Link>) {
        let bars = &comparison.waterfall.bars;
        let (row, open) = match line.kind {
            Kind::Bar(row, open) => (row, open),
            Kind::Rest { parent, count } => {
                let label = ui.say(&Message::new("waterfall-rest").with("count", Value::count(count)));
                let response = grid.line_ui(ui, line, &label, None, false);
                self.cascade
                    .listed
                    .entry(parent)
                    .and_modify(|listed| *listed += if response.clicked() { MORE } else { 0 });
                return;
            }
        };
        let (bar, label) = (&bars[row], ui.spell(&bars[row].label));
        let shown = if matches!(bar.label, Value::Word(_)) {
            text::capitalised(&label)
        } else {
            short_name(&label).into_owned()
        };
        let response = grid.line_ui(ui, line, &shown, bar.verdict, self.marked == Some(row));
        grid.paint_figures(ui, response.rect, bar.time, bar.verdict);
        let arrow = Rect::from_center_size(
            pos2(response.rect.right() - 10.0, response.rect.center().y),
            Vec2::splat(kit::theme::CONTROL_HEIGHT),
        );
        let has_rows = !matches!(bar.link, Link::Waterfall(_));
        let arrow_ui = &mut ui.new_child(UiBuilder::new().max_rect(arrow));
        if has_rows && kit::icon_button_ui(arrow_ui, Icon::Arrow, "show-rows").clicked() {
            *followed = Some(bar.link);
        }
        match open.filter(|_| response.clicked()) {
            Some(true) => _ = self.cascade.listed.remove(&row),
            Some(false) => _ = self.cascade.listed.insert(row, AT_FIRST),
            None if response.clicked() => *followed = Some(bar.link),
            None => {}
        }
        response.on_hover_ui_at_pointer(|ui| {
            let time = |side: Side| match (
                Value::measured(bar.time[side], Unit::Time),
                bars.table.cell(&format!("{}_spread_us", side.key()), row),
            ) {
                (time, spread @ Value::Number(..)) => format!("{} ± {}", ui.spell(&time), ui.spell(&spread)),
                (time, _) => ui.spell(&time),
            };
            let times = Pair::from_fn(time);
            kit::figure_tooltip_ui(ui, &label, times, bar.verdict.map(Verdict::key));
        });
    }
}
