//! A quantity that holds each value until the next.

use std::sync::Arc;

use eframe::egui::{Color32, Painter, Rangef};

use super::blocks::Blocks;
use super::camera::Axis;
use super::pyramid::{Pyramid, Summary};
use crate::model::{Nanos, Span};

/// In points.
const DASH_PERIOD: f32 = 10.0;

#[derive(Clone, Copy)]
struct Plateau {
    span: Span,
    low: f32,
    high: f32,
    last: f32,
}

impl Summary for Plateau {
    fn span(&self) -> Span {
        self.span
    }

    fn absorb(&mut self, later: Self) {
        let span = Span::new(self.span.start, later.span.end);
        *self = Self { span, low: self.low.min(later.low), high: self.high.max(later.high), last: later.last };
    }
}

pub struct Curve {
    /// Sorted by time.
    pub samples: Arc<[(Nanos, f64)]>,
    /// The last value holds until then.
    end: Nanos,
    /// With zero among the values.
    pub values: Rangef,
    pyramid: Pyramid<Plateau>,
}

/// Where values land on the screen.
#[derive(Clone, Copy)]
pub struct Scale {
    pub values: Rangef,
    pub y: Rangef,
}

impl Scale {
    pub fn y_of(self, value: f32) -> f32 {
        self.y.max - (value - self.values.min) / self.values.span().max(f32::MIN_POSITIVE) * self.y.span()
    }

    /// All `values` and zero, over `y`.
    pub fn of(values: impl Iterator<Item = Rangef>, y: Rangef) -> Self {
        Self { values: values.fold(Rangef::point(0.0), hull), y }
    }
}

fn hull(a: Rangef, b: Rangef) -> Rangef {
    Rangef::new(a.min.min(b.min), a.max.max(b.max))
}

#[derive(Clone, Copy)]
pub struct Pen {
    pub line: Color32,
    pub width: f32,
    /// Between the curve and zero: where it is above, and where below.
    pub fill: Option<[Color32; 2]>,
    pub is_dashed: bool,
}

impl Pen {
    pub fn line(line: Color32, width: f32) -> Self {
        Self { line, width, fill: None, is_dashed: false }
    }

    pub fn dashed(line: Color32, width: f32) -> Self {
        Self { is_dashed: true, ..Self::line(line, width) }
    }

    pub fn area(line: Color32, width: f32, opacity: f32) -> Self {
        Self { fill: Some([line.gamma_multiply(opacity); 2]), ..Self::line(line, width) }
    }
}

impl Curve {
    pub fn new(samples: Arc<[(Nanos, f64)]>, end: Nanos) -> Self {
        let values = samples.iter().map(|&(_, value)| Rangef::point(value as f32)).fold(Rangef::point(0.0), hull);
        let pyramid = Pyramid::new(samples.len(), |index| plateau(&samples, index, end));
        Self { samples, end, values, pyramid }
    }

    /// The values in view, and zero.
    pub fn values_in_view(&self, axis: &Axis) -> Rangef {
        let mut values = Rangef::point(0.0);
        let item = |index| plateau(&self.samples, index, self.end);
        self.pyramid.visit(axis.sight(8.0), item, |run| values = hull(values, Rangef::new(run.low, run.high)));
        values
    }

    /// The sample that holds at `instant`.
    pub fn index_at(&self, instant: Nanos) -> Option<usize> {
        let index = self.samples.partition_point(|&(at, _)| at <= instant).checked_sub(1)?;
        (instant <= plateau(&self.samples, index, self.end).span.end).then_some(index)
    }

    pub fn value_at(&self, instant: Nanos) -> Option<f64> {
        Some(self.samples[self.index_at(instant)?].1)
    }

    pub fn paint(&self, painter: &Painter, axis: &Axis, scale: Scale, pen: Pen) {
        let (mut area, mut line) = (Blocks::new(painter), Blocks::new(painter));
        let (zero, width) = (scale.y_of(0.0), line.snap(pen.width).max(line.pixel));
        let stroke = |from: f32, to: f32| Rangef::new(from - width / 2.0, to + width / 2.0);
        let mut before = None;
        let item = |index| plateau(&self.samples, index, self.end);
        self.pyramid.visit(axis.sight(1.0), item, |Plateau { span, low, high, last }| {
            let (x, y) = (axis.x_range(span), scale.y_of(last));
            let from = before.replace(last).unwrap_or(last);
            if let Some(fill) = pen.fill.filter(|_| area.snap(x.max) > area.snap(x.min)) {
                area.add(x, Rangef::new(y, zero).as_positive(), fill[usize::from(last < 0.0)]);
            }
            let swing = stroke(scale.y_of(high.max(from)), scale.y_of(low.min(from)));
            if !pen.is_dashed || swing.span() > 2.0 * width {
                line.add(stroke(x.min, x.min), swing, pen.line);
            }
            if pen.is_dashed {
                dashes(x.intersection(axis.track)).for_each(|dash| line.add(dash, stroke(y, y), pen.line));
            } else if x.span() > width {
                line.add(x, stroke(y, y), pen.line);
            }
        });
        area.paint(painter);
        line.paint(painter);
    }
}

/// Dashes keep their places on the screen, so that they run on from one short plateau to the next.
fn dashes(x: Rangef) -> impl Iterator<Item = Rangef> {
    let dash = |place: i32| Rangef::new(place as f32 * DASH_PERIOD, (place as f32 + 0.6) * DASH_PERIOD);
    let places = (x.min / DASH_PERIOD) as i32..=(x.max / DASH_PERIOD) as i32;
    places.map(move |place| dash(place).intersection(x)).filter(|dash| dash.span() > 0.0)
}

fn plateau(samples: &[(Nanos, f64)], index: usize, end: Nanos) -> Plateau {
    let (at, value) = samples[index];
    let (until, value) = (samples.get(index + 1).map_or(end.max(at), |next| next.0), value as f32);
    Plateau { span: Span::new(at, until), low: value, high: value, last: value }
}
