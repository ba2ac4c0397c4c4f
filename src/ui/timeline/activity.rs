//! The lane that shows what the device was doing: compute, exposed communication or nothing.

use eframe::egui::{Painter, Rangef};

use super::blocks::Blocks;
use super::camera::Axis;
use super::pyramid::{Pyramid, Summary};
use crate::analysis::{Part, Profile};
use crate::model::{Coverage, Nanos, Span};
use crate::ui::kit::Palette;

#[derive(Clone, Copy)]
struct Covered {
    span: Span,
    busy: Nanos,
}

impl Summary for Covered {
    fn span(&self) -> Span {
        self.span
    }

    fn absorb(&mut self, later: Self) {
        *self = Self { span: Span::new(self.span.start, later.span.end), busy: self.busy + later.busy };
    }
}

fn covered(coverage: &Coverage) -> impl Fn(usize) -> Covered {
    |index| Covered { span: coverage.spans()[index], busy: coverage.spans()[index].duration() }
}

pub struct Activity {
    steps: Coverage,
    /// In each step, from the device's first work to its last.
    active: Coverage,
    /// One for each of [`Self::layers`].
    pyramids: Vec<Pyramid<Covered>>,
}

impl Activity {
    pub fn new(profile: &Profile) -> Self {
        let spans = profile.steps.iter().map(|step| step.span);
        let active = spans.clone().filter_map(|span| profile.busy.active(span)).collect();
        let mut activity = Self { steps: spans.collect(), active, pyramids: Vec::new() };
        let layers = activity.layers(profile);
        activity.pyramids = layers.map(|(_, layer)| Pyramid::new(layer.spans().len(), covered(layer))).into();
        activity
    }

    /// Each lies over those before it, and what is left to see of it is its part.
    fn layers<'a>(&'a self, profile: &'a Profile) -> [(Part, &'a Coverage); 4] {
        let knows_host = profile.steps[0].parts.is_some_and(|parts| parts.host_only.is_some());
        [
            (if knows_host { Part::HostOnly } else { Part::Free }, &self.steps),
            (Part::Free, &self.active),
            (Part::ExposedComm, &profile.busy.work),
            (Part::Compute, &profile.busy.compute),
        ]
    }

    pub fn part_at(&self, profile: &Profile, instant: Nanos) -> Option<Part> {
        let holds = |layer: &Coverage| layer.within(Span::new(instant, instant + 1)).next().is_some();
        self.layers(profile).into_iter().rev().find(|(_, layer)| holds(layer)).map(|(part, _)| part)
    }

    /// Each column of one point is filled by the shares of the time in it.
    pub fn paint(&self, painter: &Painter, palette: &Palette, profile: &Profile, axis: &Axis, y: Rangef) {
        let mut blocks = Blocks::new(painter);
        for ((part, layer), pyramid) in self.layers(profile).into_iter().zip(&self.pyramids) {
            let mut shares = vec![0.0; axis.track.span().ceil() as usize];
            pyramid.visit(axis.sight(1.0), covered(layer), |run| spread(&mut shares, axis, run));
            let colour = palette.parts()[part as usize];
            let colour = if part >= Part::Free { palette.surface.lerp_to_gamma(colour, 0.5) } else { colour };
            for (column, share) in shares.into_iter().enumerate().filter(|&(_, share)| share > 0.02) {
                let left = axis.track.min + column as f32;
                blocks.add(
                    Rangef::new(left, left + 1.0),
                    Rangef::new(y.max - share.min(1.0) * y.span(), y.max),
                    colour,
                );
            }
        }
        blocks.paint(painter);
    }
}

fn spread(shares: &mut [f32], axis: &Axis, run: Covered) {
    let [left, right] = [run.span.start, run.span.end].map(|instant| axis.x_of(instant) - axis.track.min);
    let density = run.busy as f32 / run.span.duration() as f32;
    for (column, share) in shares.iter_mut().enumerate().take(right.ceil() as usize).skip(left as usize) {
        *share += density * (right.min(column as f32 + 1.0) - left.max(column as f32));
    }
}
