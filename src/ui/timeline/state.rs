//! What the user has picked, opened and moved to.

use eframe::egui::Rect;

use super::camera::{Camera, Viewport};
use super::colours::Colouring;
use super::focus::Focus;
use super::labels::Labels;
use super::lanes::{Lane, Section};
use super::layout::{self, Arrangement, Pane};
use super::pointer::Drag;
use super::range::RangeState;
use super::rows::Slice;
use super::scene::{Scene, Seat};
use super::search::{Query, Search};
use crate::compare::timeline::{Event, Jump, Place};
use crate::model::{Nanos, Pair, Side, Span};
use crate::ui::page::{Selection, View};

/// The share of the width that a whole step or capture is given.
const WHOLE: f64 = 0.97;
/// The share of the width that a slice is given when it is fitted, and when it is shown among its neighbours.
const FITTED: f64 = 0.7;
const IN_CONTEXT: f64 = 0.2;

#[derive(Default)]
pub struct State {
    pub arrangement: Arrangement,
    pub colouring: Colouring,
    pub hides_drift: bool,
    pub shows_help: bool,
    pub labels: Labels,
    pub camera: Camera,
    /// How much later than by its own origin the candidate is drawn.
    pub shift: Nanos,
    pub scroll: Pair<f32>,
    pub focus: Option<Focus>,
    /// The window's selection as it was last seen.
    pub followed: Selection,
    /// The rows to unfold and scroll to in the next layout.
    reveal: Pair<Option<Seat>>,
    pub search: Search,
    pub range: RangeState,
    pub drag: Option<Drag>,
    /// Among the scene's jumps, the one that was last gone to by key.
    jump: Option<usize>,
    widths: Option<Widths>,
}

/// How wide the window and the lanes were in one of egui's passes.
#[derive(Clone, Copy)]
pub struct Widths {
    pub pass: u64,
    pub window: f32,
    pub track: f32,
}

/// The place `by` after `current` in a ring of `count`, or with none yet, its first or last.
pub fn next_place(current: Option<usize>, by: isize, count: usize) -> Option<usize> {
    let place = current.map_or(by.min(0), |current| current as isize + by);
    place.checked_rem_euclid(count as isize).map(|place| place as usize)
}

impl State {
    /// Keeps only what does not depend on the comparison.
    pub fn start_over(&mut self, scene: &Scene) {
        let Self { mut arrangement, colouring, hides_drift, labels, .. } = std::mem::take(self);
        arrangement.refit();
        *self = Self { arrangement, colouring, hides_drift, labels, ..Self::default() };
        let bounds = self.hull(scene, scene.sheets.each(|sheet| Some(sheet.extent))).unwrap_or_default();
        self.camera = Camera::new(bounds, self.whole_step(scene));
    }

    /// The instant of a side's capture that is drawn at zero.
    pub fn origin(&self, scene: &Scene, side: Side) -> Nanos {
        scene.origin(side) - if side == Side::Cand { self.shift } else { 0 }
    }

    /// What holds a span of each side, on the shared axis.
    pub fn hull(&self, scene: &Scene, spans: Pair<Option<Span>>) -> Option<Span> {
        let drawn = |(side, span): (Side, &Option<Span>)| {
            span.map(|span| Span::new(span.start - self.origin(scene, side), span.end - self.origin(scene, side)))
        };
        spans.iter().filter_map(drawn).reduce(Span::hull)
    }

    fn whole_step(&self, scene: &Scene) -> Viewport {
        let steps = scene.sheets.each(|sheet| Some(sheet.step).filter(|step| step.duration() > 0));
        Viewport::around(self.hull(scene, steps).unwrap_or(self.camera.bounds), WHOLE)
    }

    pub fn show_step(&mut self, scene: &Scene) {
        self.shift = 0;
        self.camera.go_to(self.whole_step(scene));
    }

    pub fn show_capture(&mut self) {
        self.camera.go_to(Viewport::around(self.camera.bounds, WHOLE));
    }

    pub fn panes(&mut self, scene: &Scene, rect: Rect) -> Pair<Pane> {
        let mut panes = layout::panes(scene, &self.arrangement, rect);
        let reveal = std::mem::take(&mut self.reveal);
        for (side, seat) in reveal.iter().filter_map(|(side, seat)| Some((side, (*seat)?))) {
            // A lane's rows are only known once its section is open.
            for _ in 0..2 {
                let shown = panes[side].find(seat.lane).map_or(usize::MAX, |(_, rows)| rows);
                self.arrangement.unfold(scene.sheets[side].lanes[seat.lane].key, seat.row, shown);
                panes = layout::panes(scene, &self.arrangement, rect);
            }
        }
        for side in Side::BOTH {
            panes[side].scroll_to(self.scroll[side]);
            reveal[side].into_iter().for_each(|seat| panes[side].scroll_to_seat(seat));
            self.scroll[side] = panes[side].scroll;
        }
        panes
    }

    /// Where a panel opens or closes beside the page, the picture stays still under the pointer. A view that is on its
    /// way somewhere, or that shows the whole step and gains room, is stretched instead.
    pub fn resize(&mut self, scene: &Scene, widths: Widths) {
        let Some(before) = self.widths.replace(widths) else { return };
        let is_panel = before.pass + 1 == widths.pass && before.window == widths.window && before.track != widths.track;
        let refits = widths.track > before.track && self.camera.target() == self.whole_step(scene);
        if is_panel && !refits && self.camera.is_at_rest() {
            self.camera.crop(f64::from(widths.track) / f64::from(before.track));
            self.pan_to_focus(scene);
        }
    }

    /// Brings into view what another page or panel has selected.
    pub fn follow(&mut self, scene: &Scene, selection: Selection) {
        if std::mem::replace(&mut self.followed, selection) == selection {
            return;
        }
        self.set_focus(match selection {
            Selection::Call(row) => Focus::of_row(scene, row),
            Selection::Task(side, id) => Some(Focus::of_slice(scene, side, id.into())),
            _ => None,
        });
        match selection {
            Selection::Instant(side, at) => self.go_to_instant(scene, side, at),
            _ if self.focus.is_some() => self.frame_focus(scene, IN_CONTEXT),
            // All calls of a name light up, which takes the whole step to see.
            _ if Query::of(scene.comparison(), selection).is_some() && !self.range.is_set() => self.show_step(scene),
            _ => {}
        }
    }

    /// The instant outlives a change of step, and is then not gone to.
    fn go_to_instant(&mut self, scene: &Scene, side: Side, at: Nanos) {
        let sheet = &scene.sheets[side];
        if !sheet.step.hull(sheet.shown_span(true)).contains(at) {
            return;
        }
        self.shift = scene.lag_at(side, Place::Host, at).map_or(0, |lag| -lag);
        let (at, reach) = (at - self.origin(scene, side), sheet.step.duration() / 20);
        self.camera.go_to(Viewport::around(Span::new(at - reach, at + reach), 1.0));
        self.reveal_section(scene, Section::Memory);
    }

    pub fn reveal_section(&mut self, scene: &Scene, section: Section) {
        let is_in_it = |lane: &Lane| lane.key.section == section && !self.arrangement.is_pinned(lane.key);
        self.reveal = scene.sheets.each(|sheet| Some(Seat { lane: sheet.lanes.iter().position(is_in_it)?, row: 0 }));
    }

    fn set_focus(&mut self, focus: Option<Focus>) {
        (self.focus, self.reveal) = (focus, Pair::from_fn(|side| Some(focus?.ends[side]?.seat)));
    }

    fn select(&mut self, scene: &Scene, view: &mut View, side: Side, slice: Slice) {
        self.set_focus(Some(Focus::of_slice(scene, side, slice)));
        self.followed = match slice.event() {
            Some(Event::Call(id)) => {
                scene.comparison().tree.row_of(side, id).map_or(Selection::Nothing, Selection::Call)
            }
            Some(Event::Task(id)) => Selection::Task(side, id),
            None => Selection::Nothing,
        };
        view.select(self.followed);
    }

    /// Selects a slice without changing the zoom, and brings it and its twin into view.
    pub fn pick(&mut self, scene: &Scene, view: &mut View, side: Side, slice: Slice) {
        self.select(scene, view, side, slice);
        self.pan_to_focus(scene);
    }

    fn pan_to_focus(&mut self, scene: &Scene) {
        let Some(Focus { side, .. }) = self.focus else { return };
        if let Some(drawn) = self.drawn(scene, side).filter(|&drawn| !self.is_in_view(drawn)) {
            let viewport = self.camera.target();
            self.camera.pan(viewport.share_of(drawn.start) - 0.4);
        }
        if self.drawn(scene, side.other()).is_some_and(|twin| !self.is_in_view(twin)) {
            self.set_shift(self.aligning_shift(scene).unwrap_or(0));
        }
    }

    /// Selects a slice and shows it among its neighbours.
    pub fn go_to(&mut self, scene: &Scene, view: &mut View, side: Side, slice: Slice) {
        self.select(scene, view, side, slice);
        self.frame_focus(scene, IN_CONTEXT);
    }

    pub fn go_to_jump(&mut self, scene: &Scene, view: &mut View, jump: Jump) {
        self.go_to(scene, view, jump.cause.0, jump.cause.1.into());
    }

    pub fn step_through_jumps(&mut self, scene: &Scene, view: &mut View, by: isize) {
        self.jump = next_place(self.jump, by, scene.jumps.len());
        if let Some(place) = self.jump {
            self.go_to_jump(scene, view, scene.jumps[place]);
        }
    }

    pub fn step_through_hits(&mut self, scene: &Scene, view: &mut View, by: isize) {
        if let Some((side, slice)) = self.search.step(by) {
            self.go_to(scene, view, side, slice);
        }
    }

    pub fn deselect(&mut self, view: &mut View) {
        (self.focus, self.followed) = (None, Selection::Nothing);
        view.select(Selection::Nothing);
    }

    fn focus_spans(&self) -> Pair<Option<Span>> {
        self.focus.map_or_default(Focus::spans)
    }

    /// Where one side's part of the focus is on the shared axis.
    fn drawn(&self, scene: &Scene, side: Side) -> Option<Span> {
        let spans = self.focus_spans();
        self.hull(scene, Pair::from_fn(|wanted| spans[wanted].filter(|_| wanted == side)))
    }

    fn is_in_view(&self, span: Span) -> bool {
        let viewport = self.camera.target();
        viewport.share_of(span.start) < 0.99 && viewport.share_of(span.end) > 0.01
    }

    /// The shift at which the focused slices start together.
    pub fn aligning_shift(&self, scene: &Scene) -> Option<Nanos> {
        Some(-self.focus?.lag(scene)?)
    }

    /// Aligns the sides at the selection, or where they are so already, at their steps' starts.
    pub fn toggle_alignment(&mut self, scene: &Scene) {
        self.set_shift(self.aligning_shift(scene).filter(|&shift| shift != self.shift).unwrap_or(0));
    }

    /// The side that was picked stays where it is on the screen.
    pub fn set_shift(&mut self, shift: Nanos) {
        if self.focus.is_some_and(|focus| focus.side == Side::Cand) {
            self.camera.carry(shift - self.shift);
        }
        self.shift = shift;
    }

    /// Twins that are much further apart than they are long are aligned, or they would be two specks.
    fn frame_focus(&mut self, scene: &Scene, share: f64) {
        let spans = self.focus_spans();
        let longest = spans.map(|span| span.map(|span| span.duration() as f64)).largest();
        let apart = self.aligning_shift(scene).unwrap_or(0);
        self.shift = if apart.abs() as f64 * share > longest * (FITTED - share) { apart } else { 0 };
        let Some(hull) = self.hull(scene, spans) else { return };
        let step = self.whole_step(scene).width();
        let length = hull.duration() as f64;
        // A slice of no length is shown with a thousandth of the step, and context ends with the step.
        let width = if length == 0.0 { step / 1000.0 } else { (longest / share).max(length / FITTED) };
        self.camera.go_to(Viewport::centred(hull, width.min(step).max(length / WHOLE)));
    }

    /// Fits the selection, and where it is fitted already, takes in what it launched. Else the range, else the step.
    pub fn fit(&mut self, scene: &Scene) {
        let Some(focus) = self.focus else {
            return match self.range.extent().and_then(|spans| self.hull(scene, spans.map(Some))) {
                Some(hull) => self.camera.go_to(Viewport::around(hull, FITTED)),
                None => self.show_step(scene),
            };
        };
        let before = self.camera.target();
        self.frame_focus(scene, FITTED);
        let with_partners = Pair::from_fn(|side| {
            let end = focus.ends[side]?;
            let partners = end.partners(scene, side, usize::MAX).into_iter();
            Some(partners.map(|partner| scene.sheets[side].span(partner)).fold(end.span, Span::hull))
        });
        if let Some(hull) = self.hull(scene, with_partners).filter(|_| self.camera.target() == before) {
            self.camera.go_to(Viewport::around(hull, FITTED));
        }
    }
}
