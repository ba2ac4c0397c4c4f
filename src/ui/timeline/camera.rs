//! Which stretch of time is in view, and where an instant lands on the screen.

use eframe::egui::{Rangef, Ui};

use super::pyramid::Sight;
use crate::model::{Nanos, Span};

/// The view's least width, in nanoseconds.
const NARROWEST: f64 = 8.0;
/// Seconds in which a glide covers about two thirds of its way.
const GLIDE_TIME: f32 = 0.045;
/// How far outside the track a position is followed, in points.
const OVERHANG: f64 = 20_000.0;
const REMEMBERED_VIEWS: usize = 64;

/// The start is a whole number and a fraction, so that a nanosecond stays sharp however far it is from zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Viewport {
    start: Nanos,
    fraction: f64,
    width: f64,
}

impl Viewport {
    /// Has `span` in the middle, over `share` of the width.
    pub fn around(span: Span, share: f64) -> Self {
        Self::centred(span, span.end.abs_diff(span.start) as f64 / share)
    }

    pub fn centred(span: Span, width: f64) -> Self {
        let (length, width) = (span.end.abs_diff(span.start) as f64, width.max(NARROWEST));
        Self { start: span.start, fraction: 0.0, width }.moved((length - width) / 2.0)
    }

    pub fn width(self) -> f64 {
        self.width
    }

    /// 0 at the left edge and 1 at the right.
    pub fn share_of(self, instant: Nanos) -> f64 {
        (instant.saturating_sub(self.start) as f64 - self.fraction) / self.width
    }

    pub fn moved(self, nanos: f64) -> Self {
        let total = self.fraction + nanos;
        Self { start: self.start.saturating_add(total.floor() as Nanos), fraction: total - total.floor(), ..self }
    }

    /// Keeps the instant at `anchor`, a share of the width, where it is.
    fn resized(self, width: f64, anchor: f64) -> Self {
        Self { width, ..self.moved((self.width - width) * anchor) }
    }

    fn distance_to(self, other: Self) -> f64 {
        other.start.saturating_sub(self.start) as f64 + other.fraction - self.fraction
    }
}

/// A viewport that glides to where it is sent.
#[derive(Debug, Default)]
pub struct Camera {
    now: Viewport,
    target: Viewport,
    /// All there is to see.
    pub bounds: Span,
    earlier: Vec<Viewport>,
}

impl Camera {
    pub fn new(bounds: Span, viewport: Viewport) -> Self {
        Self { now: viewport, target: viewport, bounds, earlier: Vec::new() }
    }

    pub fn target(&self) -> Viewport {
        self.target
    }

    /// A move that [`Self::go_back`] undoes.
    pub fn go_to(&mut self, viewport: Viewport) {
        if viewport != self.target {
            self.earlier.drain(..self.earlier.len().saturating_sub(REMEMBERED_VIEWS));
            self.earlier.push(std::mem::replace(&mut self.target, viewport));
        }
    }

    pub fn go_back(&mut self) {
        self.target = self.earlier.pop().unwrap_or(self.target);
    }

    /// A factor above one moves closer.
    pub fn zoom(&mut self, factor: f64, anchor: f64) {
        let widest = Viewport::around(self.bounds, 0.8).width.max(self.target.width);
        self.target = self.target.resized((self.target.width / factor).clamp(NARROWEST, widest), anchor);
        self.pan(0.0);
    }

    /// By a share of the width. The middle of the view stays within the bounds.
    pub fn pan(&mut self, share: f64) {
        let from_middle = |instant| self.target.share_of(instant) - 0.5;
        let share = share.min(from_middle(self.bounds.end)).max(from_middle(self.bounds.start));
        self.target = self.target.moved(share * self.target.width);
    }

    pub fn is_at_rest(&self) -> bool {
        self.now == self.target
    }

    /// Takes in that much more or less at the right, for a track that has changed its width by `factor`.
    pub fn crop(&mut self, factor: f64) {
        self.target.width *= factor;
        self.arrive();
    }

    /// Ends the glide, for a view that follows the hand.
    pub fn arrive(&mut self) {
        self.now = self.target;
    }

    /// Moves at once, to make up for a move of what is shown.
    pub fn carry(&mut self, nanos: Nanos) {
        for viewport in [&mut self.now, &mut self.target] {
            viewport.start = viewport.start.saturating_add(nanos);
        }
    }

    /// Advances by one frame, and asks for the next only while there is a way to go.
    pub fn glide(&mut self, ui: &Ui) {
        let (distance, growth) = (self.now.distance_to(self.target), self.target.width - self.now.width);
        if distance.abs().max(growth.abs()) <= self.target.width / 2000.0 || ui.style().animation_time == 0.0 {
            return self.arrive();
        }
        let share = f64::from(1.0 - (-ui.input(|input| input.stable_dt) / GLIDE_TIME).exp());
        self.now = Viewport { width: self.now.width + growth * share, ..self.now.moved(distance * share) };
        ui.request_repaint();
    }

    /// For times that count from `origin`.
    pub fn axis(&self, track: Rangef, origin: Nanos) -> Axis {
        let Viewport { start, fraction, width } = self.now;
        Axis { track, start: start.saturating_add(origin), fraction, points_per_nano: f64::from(track.span()) / width }
    }
}

/// One frame's mapping between a clock and the screen.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub track: Rangef,
    start: Nanos,
    fraction: f64,
    pub points_per_nano: f64,
}

impl Axis {
    pub fn x_of(&self, instant: Nanos) -> f32 {
        let points = (instant.saturating_sub(self.start) as f64 - self.fraction) * self.points_per_nano;
        self.track.min + points.clamp(-OVERHANG, OVERHANG) as f32
    }

    pub fn x_range(&self, span: Span) -> Rangef {
        Rangef::new(self.x_of(span.start), self.x_of(span.end))
    }

    pub fn time_at(&self, x: f32) -> Nanos {
        self.start
            .saturating_add((f64::from(x - self.track.min) / self.points_per_nano + self.fraction).floor() as Nanos)
    }

    /// The part of the track that shows `span`, for times that count from its start.
    pub fn within(&self, span: Span) -> Self {
        let track = self.x_range(span).intersection(self.track);
        let (start, fraction) =
            if span.start > self.start { (0, 0.0) } else { (self.start - span.start, self.fraction) };
        Self { track, start, fraction, ..*self }
    }

    /// The time within `reach` points of `x`.
    pub fn near(&self, x: f32, reach: f32) -> Span {
        Span::new(self.time_at(x - reach), self.time_at(x + reach).saturating_add(1))
    }

    /// With a grain of between `points` and twice that.
    pub fn sight(&self, points: f32) -> Sight {
        let grain_bits = (f64::from(points) / self.points_per_nano).log2().ceil().clamp(0.0, 62.0) as u32;
        Sight { window: self.near(self.track.center(), self.track.span() / 2.0), grain_bits }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zooming_from_a_year_to_a_nanosecond_stays_exact() {
        let (origin, year) = (1_700_000_000_000_000_000, 31_536_000_000_000_000);
        // Far from the bounds, which would push the view off its anchor.
        let (track, bounds) = (Rangef::new(100.0, 900.0), Span::new(0, 2 * year));
        let mut camera = Camera::new(bounds, Viewport::around(Span::new(year - 9, year - 1), 1.0));
        let axis = camera.axis(track, origin);
        assert_eq!([8, 7].map(|before| axis.x_of(origin + year - before)), [200.0, 300.0]);
        assert_eq!(axis.time_at(350.0), origin + year - 7);

        camera.zoom(1.0 / 1024.0, 0.25);
        camera.zoom(1e9, 0.25);
        camera.arrive();
        assert_eq!(camera.axis(track, origin).x_of(origin + year - 7), 300.0);
    }
}
