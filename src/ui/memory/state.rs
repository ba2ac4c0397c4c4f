//! What is in view and picked, and what workers have made for it.

use std::sync::Arc;

use eframe::egui::Context;

use crate::analysis::memory::{Instant, Space};
use crate::compare::Comparison;
use crate::compare::memory::{Course, Holder, MemoryRow, Track};
use crate::compare::table::Rows;
use crate::model::{Figure, Message, Pair, Side, Span, UNMARKED_STEP, Value};
use crate::ui::kit::Latest;
use crate::ui::page::{Action, PageId, Selection, View};
use crate::ui::timeline::camera::{Camera, Viewport};
use crate::ui::timeline::curve::Curve;

/// The share of the width that all steps are given, so that a peak at either end is clear of the edge.
const WHOLE: f64 = 0.985;

/// One instant of each side, by its place in the side's track.
pub type Marks = Pair<Option<usize>>;
type Curves = Pair<Option<Curve>>;
/// The comparison's revision, and the space.
type Subject = (u64, Space);

pub struct Chart {
    pub course: Course,
    pub allocated: Curves,
    pub reserved: Curves,
    pub peaks: Marks,
}

#[derive(Default)]
pub struct State {
    pub chart: Option<Arc<Chart>>,
    pub camera: Camera,
    /// The instants that the table is of.
    pub marks: Marks,
    /// The table for `marks`, unless they are the peaks.
    pub alive: Option<Rows<MemoryRow>>,
    /// Whose share is shaded under the curves.
    pub holder: Option<Holder>,
    pub held: Option<Arc<Curves>>,
    pub shows_help: bool,
    followed: Selection,
    charting: Latest<Subject, Arc<Chart>>,
    tabulating: Latest<(Subject, Marks), Rows<MemoryRow>>,
    shading: Latest<(Subject, Holder), Arc<Curves>>,
}

/// Which entries the plot's legend needs.
pub struct Legend {
    pub has_reserved: bool,
    pub holder: Option<Holder>,
}

fn curve(track: &Track, values: impl Iterator<Item = Option<i64>>) -> Option<Curve> {
    let samples = track.positions.iter().zip(values).filter_map(|(&position, bytes)| Some((position, bytes? as f64)));
    let samples: Arc<[_]> = samples.collect();
    (!samples.is_empty()).then(|| Curve::new(samples, track.end))
}

impl Chart {
    fn new(comparison: &Comparison, space: Space) -> Self {
        let course = Course::new(&comparison.scopes, space);
        let curves = |bytes: fn(&Instant) -> Option<i64>| {
            course.tracks.each(|track| curve(track, track.instants.iter().map(bytes)))
        };
        let peaks =
            Pair::from_fn(|side| course.tracks[side].index_of(comparison.memory.of_space(space).levels[side].peak?));
        Self {
            allocated: curves(|instant| Some(instant.allocated)),
            reserved: curves(|instant| instant.reserved),
            peaks,
            course,
        }
    }

    pub fn instant(&self, side: Side, index: usize) -> Instant {
        self.course.tracks[side].instants[index]
    }

    /// When an instant is, in words.
    pub fn moment(&self, side: Side, index: usize) -> Message {
        let (step, since) = self.course.locate(side, index);
        let step = step.filter(|&number| number != UNMARKED_STEP);
        let message = Message::new(if step.is_some() { "memory-moment" } else { "memory-moment-unmarked" });
        message.with("step", step.map(Value::Id)).with("time", Value::time(since as f64))
    }

    pub fn open_timeline(&self, view: &mut View, side: Side, index: usize) {
        let instant = self.instant(side, index);
        if view.comparison.scopes[side].shown != instant.step {
            view.act(Action::ShowStep(side, instant.step));
        }
        view.go(PageId::Timeline, Selection::Instant(side, instant.at));
    }

    /// Showing another step on the timeline makes a new comparison, but the same chart.
    fn is_like(&self, other: &Self) -> bool {
        let outline =
            |chart: &Self| (chart.course.space, chart.peaks, chart.course.tracks.each(|track| track.instants.len()));
        outline(self) == outline(other) && self.course.slots == other.course.slots
    }

    fn whole(&self) -> Span {
        Span::new(0, self.course.length())
    }
}

impl State {
    pub fn refresh(&mut self, ctx: &Context, view: &View, space: Space) {
        self.follow(view);
        let (subject, comparison) = ((view.revision, space), view.comparison.clone());
        let Some(chart) =
            self.charting.current(ctx, subject, move |_| Arc::new(Chart::new(&comparison, space))).cloned()
        else {
            (self.alive, self.held) = (None, None);
            return;
        };
        let earlier = self.chart.replace(chart.clone());
        if !earlier.is_some_and(|earlier| Arc::ptr_eq(&earlier, &chart) || earlier.is_like(&chart)) {
            (self.camera, self.marks) =
                (Camera::new(chart.whole(), Viewport::around(chart.whole(), WHOLE)), chart.peaks);
        }
        let (comparison, instants) =
            (view.comparison.clone(), Pair::from_fn(|side| Some(chart.instant(side, self.marks[side]?))));
        if self.marks == chart.peaks {
            self.alive = None;
        } else {
            // The last table stays until the next is there, so that dragging a marker does not flicker.
            let tabulate = move |_: &_| comparison.memory.alive_at(&comparison.scopes, space, instants);
            self.alive = self.tabulating.current(ctx, (subject, self.marks), tabulate).cloned().or(self.alive.take());
        }
        let comparison = view.comparison.clone();
        self.held = self.holder.and_then(|holder| {
            let shade = move |_: &_| {
                let held = comparison.memory.held_by(&comparison.scopes, &chart.course, holder);
                Arc::new(Pair::from_fn(|side| {
                    curve(&chart.course.tracks[side], held[side].as_ref()?.iter().copied().map(Some))
                }))
            };
            self.shading.current(ctx, (subject, holder), shade).cloned()
        });
    }

    fn follow(&mut self, view: &View) {
        if std::mem::replace(&mut self.followed, view.selection) == view.selection {
            return;
        }
        self.holder = view.selection.operator(view.comparison).map(|name| Holder::Operator(Some(name)));
    }

    /// Only an operator is something that other pages can follow.
    pub fn select(&mut self, view: &mut View, holder: Option<Holder>) {
        self.holder = holder;
        self.followed = if let Some(Holder::Operator(Some(name))) = holder {
            Selection::Operator(name)
        } else {
            Selection::Nothing
        };
        view.select(self.followed);
    }

    /// What is allocated at each side's marker.
    pub fn totals(&self) -> Figure {
        Pair::from_fn(|side| Some(self.chart.as_ref()?.instant(side, self.marks[side]?).allocated as f64))
    }

    pub fn is_at_peaks(&self) -> bool {
        self.chart.as_ref().is_none_or(|chart| chart.peaks == self.marks)
    }

    pub fn mark_peaks(&mut self) {
        self.marks = self.chart.as_ref().map_or_default(|chart| chart.peaks);
    }

    pub fn show_all(&mut self) {
        self.camera.go_to(Viewport::around(self.camera.bounds, WHOLE));
    }

    pub fn legend(&self) -> Legend {
        let has_reserved = self.chart.as_ref().is_some_and(|chart| chart.reserved.any(Option::is_some));
        Legend { has_reserved, holder: self.holder }
    }
}
