//! Everything that the page draws, prepared off the UI thread once for each comparison.

use std::sync::Arc;

use super::activity::Activity;
use super::curve::Curve;
use super::lanes::{self, Content, Lane, Order};
use super::overview::Steps;
use super::rows::{Kind, Slice, Source};
use crate::analysis::{Profile, StepId};
use crate::compare::Comparison;
use crate::compare::timeline::{Jump, Link, Place, Shift};
use crate::model::{Name, Nanos, Pair, Side, Span};

pub struct Scene {
    pub link: Link,
    pub sheets: Pair<Sheet>,
    pub drifts: [(Place, Curve); 2],
    /// Largest first.
    pub jumps: Vec<Jump>,
}

/// One side's capture.
pub struct Sheet {
    pub profile: Arc<Profile>,
    /// Sorted by key.
    pub lanes: Vec<Lane>,
    pub activity: Option<Activity>,
    pub steps: Steps,
    pub shown: StepId,
    /// Holds every slice.
    pub extent: Span,
    /// The shown step, from its origin to its end.
    pub step: Span,
}

/// Where a slice is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Seat {
    pub lane: usize,
    pub row: usize,
}

impl Scene {
    pub fn new(comparison: Arc<Comparison>) -> Self {
        let captures = comparison.scopes.each(|scope| &scope.shown_step().profile.capture);
        let all = captures.iter().flat_map(|(_, capture)| &capture.counters);
        let mut counters: Vec<(Name, Name)> = all.map(|counter| (counter.source, counter.name)).collect();
        counters.sort_unstable();
        counters.dedup();
        let (link, sheets) = rayon::join(
            || Link::new(comparison.clone()),
            || Pair::in_parallel(|side| Sheet::new(&comparison, side, &counters)),
        );
        let end = sheets.base.step.duration();
        let drifts = [Place::Host, Place::Device].map(|place| (place, Curve::new(link.drift(place).lags.clone(), end)));
        Self { jumps: link.jumps(), link, sheets, drifts }
    }

    pub fn comparison(&self) -> &Comparison {
        &self.link.twins.comparison
    }

    pub fn origin(&self, side: Side) -> Nanos {
        self.link.twins.origins[side]
    }

    /// A slice on its side, and its twin on the other.
    pub fn both(&self, side: Side, slice: Slice) -> Pair<Option<Slice>> {
        let twin = slice.event().and_then(|event| self.link.twins.twin(side, event)).map(Slice::from);
        Pair::from_fn(|wanted| if wanted == side { Some(slice) } else { twin })
    }

    /// How far the candidate is behind at an instant of one side's shown step.
    pub fn lag_at(&self, side: Side, place: Place, at: Nanos) -> Option<Nanos> {
        let lag = self.link.drift(place).lag_at(side, at.saturating_sub(self.origin(side)));
        lag.filter(|_| self.sheets[side].step.contains(at))
    }

    /// By slice. Empty for the kinds that are never compared.
    pub fn shifts(&self, side: Side, kind: Kind) -> &[Shift] {
        match kind {
            Kind::Operator => &self.link.call_shifts[side],
            Kind::Task => &self.link.task_shifts[side],
            Kind::Call | Kind::Overlay => &[],
        }
    }
}

impl Sheet {
    fn new(comparison: &Comparison, side: Side, counters: &[(Name, Name)]) -> Self {
        let scope = &comparison.scopes[side];
        let (shown, profile) = (scope.shown_step(), scope.profiles[scope.shown.capture].clone());
        let origin = crate::compare::timeline::origin(shown);
        let step = Span::new(origin, shown.step.span.end.max(origin));
        let capture = &profile.capture;
        let spans = [&capture.operators.span, &capture.calls.span, &capture.tasks.span, &capture.overlays.span];
        let extent = spans.into_iter().flatten().copied().fold(step, Span::hull);
        let threads: Vec<_> = comparison
            .alignment
            .threads
            .iter()
            .map(|threads| threads[side].as_ref().map(|(thread, _)| *thread))
            .collect();
        Self {
            lanes: lanes::build(scope, &Order { threads: &threads, counters }, extent),
            activity: profile.device.map(|_| Activity::new(&profile)),
            steps: Steps::new(scope),
            shown: scope.shown.step,
            extent,
            step,
            profile,
        }
    }

    /// When the host ran the shown step, or when the device did.
    pub fn shown_span(&self, on_host: bool) -> Span {
        let step = &self.profile.steps[self.shown];
        match on_host {
            _ if self.profile.steps.len() == 1 && self.profile.capture.markers.is_empty() => self.extent,
            true => step.marker,
            false => step.span,
        }
    }

    pub fn source(&self, kind: Kind) -> Source<'_> {
        let mut source = Source::new(&self.profile.capture, kind, self.extent.end);
        if kind == Kind::Task {
            source.names = &self.profile.kernel;
        }
        source
    }

    pub fn span(&self, slice: Slice) -> Span {
        self.source(slice.kind).span(slice.index)
    }

    pub fn name(&self, slice: Slice) -> Name {
        self.source(slice.kind).names[slice.index]
    }

    pub fn seat(&self, slice: Slice) -> Option<Seat> {
        self.lanes.iter().enumerate().find_map(|(place, lane)| match &lane.content {
            Content::Slices(kind, rows) if *kind == slice.kind => {
                Some(Seat { lane: place, row: rows.iter().position(|row| row.place_of(slice.index).is_some())? })
            }
            _ => None,
        })
    }

    /// The slice `by` places along in the same row.
    pub fn neighbour(&self, slice: Slice, by: isize) -> Option<Slice> {
        let seat = self.seat(slice)?;
        let row = &self.lanes[seat.lane].rows()[seat.row];
        let index = *row.slices.get(row.place_of(slice.index)?.checked_add_signed(by)?)? as usize;
        Some(Slice { index, ..slice })
    }

    /// The nearest slice above or below that runs at the same time, in its own lane or the foremost ones.
    pub fn above_or_below(&self, slice: Slice, downwards: bool) -> Option<Slice> {
        let (from, span) = (self.seat(slice)?, self.span(slice));
        let open = |&(place, lane): &(usize, &Lane)| place == from.lane || lane.key.section.heading().is_none();
        let rows = |(lane, content): (usize, &Lane)| (0..content.rows().len()).map(move |row| Seat { lane, row });
        let seats = self.lanes.iter().enumerate().filter(open).flat_map(rows);
        if downwards {
            seats.filter(|&seat| seat > from).find_map(|seat| self.slice_in(seat, span))
        } else {
            seats.rev().filter(|&seat| seat < from).find_map(|seat| self.slice_in(seat, span))
        }
    }

    /// A row's first slice that reaches into `span`.
    pub fn slice_in(&self, seat: Seat, span: Span) -> Option<Slice> {
        let Content::Slices(kind, rows) = &self.lanes[seat.lane].content else { return None };
        Some(Slice { kind: *kind, index: rows[seat.row].first_in(&self.source(*kind), span)? })
    }
}
