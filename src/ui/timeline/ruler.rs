//! The marks along the time axis.

use eframe::egui::{Align2, Rangef, Rect, Ui, pos2};

use super::camera::Axis;
use crate::model::Nanos;
use crate::ui::kit::{Kit, text};

pub const HEIGHT: f32 = 20.0;
const LEAST_SPACING: f64 = 96.0;

/// Labels the axis in `rect`, and rules `grid` at the same marks.
pub fn paint(ui: &Ui, axis: &Axis, rect: Rect, grid: Rangef) {
    let (palette, painter) = (ui.palette(), ui.painter_at(Rect::from_x_y_ranges(axis.track, Rangef::EVERYTHING)));
    let window = axis.sight(1.0).window;
    let step = round_step(LEAST_SPACING / axis.points_per_nano);
    let farthest = window.start.unsigned_abs().max(window.end.unsigned_abs());
    for mark in window.start.div_euclid(step)..=window.end.div_euclid(step) {
        let instant = mark.saturating_mul(step);
        let x = painter.round_to_pixel_center(axis.x_of(instant));
        painter.vline(x, grid, (1.0, palette.rule));
        painter.vline(x, rect.y_range().shrink(4.0), (1.0, palette.border));
        let galley = painter.layout_no_wrap(label(instant, step, farthest), text::regular(text::SMALL), palette.weak);
        let place = Align2::LEFT_CENTER.anchor_size(pos2(x + 5.0, rect.center().y), galley.size());
        if axis.track.contains(place.left()) && axis.track.contains(place.right()) {
            painter.galley(place.min, galley, palette.weak);
        }
    }
}

/// The first of 1, 2, 5, 10, 20 and so on that is at least `least`.
fn round_step(least: f64) -> Nanos {
    let mut steps = (0..=18).flat_map(|power| [1, 2, 5].map(|digit| digit * Nanos::pow(10, power)));
    steps.find(|&step| step as f64 >= least).unwrap_or(Nanos::MAX)
}

/// In the unit that suits `farthest`, with every digit down to `step`.
fn label(instant: Nanos, step: Nanos, farthest: u64) -> String {
    if instant == 0 {
        return "0".into();
    }
    let thousands = (farthest.max(1).ilog10() / 3).min(3);
    let (size, unit) = (instant.unsigned_abs(), 1000_u64.pow(thousands));
    let mut label = format!("{}{}", if instant < 0 { "−" } else { "" }, size / unit);
    let decimals = (3 * thousands).saturating_sub(step.ilog10()) as usize;
    let digits = format!("{:01$}", size % unit, 3 * thousands as usize);
    for (place, digit) in digits.chars().take(decimals).enumerate() {
        label.extend((place % 3 == 0).then_some(if place == 0 { '.' } else { ' ' }));
        label.push(digit);
    }
    format!("{label} {}", ["ns", "µs", "ms", "s"][thousands as usize])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_keep_every_digit_that_tells_marks_apart() {
        assert_eq!(label(20_000_000, 10_000_000, 90_000_000), "20 ms");
        assert_eq!(label(-1_500, 500, 2_000), "−1.5 µs");
        assert_eq!(label(12_000_456_789, 1, 12_000_456_795), "12.000 456 789 s");
        assert_eq!(round_step(2_001.0), 5_000);
    }
}
