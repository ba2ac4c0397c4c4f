//! A plot with fixed bounds, painted on in its own coordinates.

use std::ops::RangeInclusive;

use eframe::egui::emath::GuiRounding;
use eframe::egui::{
    Align2, Color32, CursorIcon, FontId, Mesh, Painter, Pos2, Rect, Response, Role, Sense, Ui, WidgetInfo, vec2,
};
use egui_plot::{AxisHints, GridInput, GridMark, Plot, PlotPoint, PlotTransform, PlotUi};

use crate::model::Unit;
use crate::ui::kit::{Palette, chart, text};

/// The width of a vertical axis, the same in every chart so that their columns line up.
const AXIS_WIDTH: f32 = 62.0;

pub struct Canvas {
    pub painter: Painter,
    pub response: Response,
    transform: PlotTransform,
}

impl Canvas {
    /// `label` is what a screen reader says.
    pub fn new<'a>(
        ui: &mut Ui,
        plot: Plot<'a>,
        [x, y]: [RangeInclusive<f64>; 2],
        label: &str,
        items: impl FnOnce(&mut PlotUi<'a>) + 'a,
    ) -> Self {
        let shown = plot.sense(Sense::CLICK).show(ui, move |plot| {
            plot.set_plot_bounds_x(x);
            plot.set_plot_bounds_y(y);
            items(plot);
        });
        shown.response.widget_info(|| WidgetInfo::labeled(Role::Figure, true, label));
        let response = shown.response.on_hover_cursor(CursorIcon::Default);
        Self { painter: ui.painter().clone(), response, transform: shown.transform }
    }

    pub fn frame(&self) -> Rect {
        *self.transform.frame()
    }

    pub fn position(&self, x: f64, y: f64) -> Pos2 {
        self.transform.position_from_point(&PlotPoint::new(x, y))
    }

    /// On whole pixels, so that neighbours neither blur nor overlap.
    pub fn rect(&self, x: [f64; 2], y: [f64; 2]) -> Rect {
        Rect::from_two_pos(self.position(x[0], y[0]), self.position(x[1], y[1]))
            .round_to_pixels(self.painter.pixels_per_point())
    }

    /// A cell of a grid, with a seam where there is room for one.
    pub fn cell(&self, column: usize, row: usize) -> Rect {
        let [x, y] = [column, row].map(|place| [place as f64 - 0.5, place as f64 + 0.5]);
        let rect = self.rect(x, y);
        let seam = self.transform.dpos_dvalue().map(|pitch| if pitch.abs() >= 8.0 { 1.0 } else { 0.0 });
        Rect::from_min_max(rect.min, rect.max - vec2(seam[0], seam[1]))
    }

    /// The width of one unit along x.
    pub fn pitch(&self) -> f32 {
        self.transform.dpos_dvalue_x() as f32
    }

    pub fn pointer(&self) -> Option<PlotPoint> {
        self.response.hover_pos().map(|pointer| self.transform.value_from_position(pointer))
    }

    pub fn fill(&self, rects: impl IntoIterator<Item = (Rect, Color32)>) {
        let mut mesh = Mesh::default();
        rects.into_iter().for_each(|(rect, colour)| mesh.add_colored_rect(rect, colour));
        self.painter.add(mesh);
    }

    /// Paints the words in the middle of `rect`, if they fit.
    pub fn label_within(&self, rect: Rect, words: impl FnOnce() -> String, colour: Color32) {
        if rect.width() > 20.0 && rect.height() > 14.0 {
            let galley = self.painter.layout_no_wrap(words(), text::regular(text::SMALL), colour);
            if galley.size().x + 4.0 < rect.width() {
                self.painter.galley(rect.center() - galley.size() / 2.0, galley, colour);
            }
        }
    }

    /// Paints labels from the most important on, leaving out those that would touch an earlier one.
    pub fn labels(&self, anchor: Align2, labels: impl Iterator<Item = (Pos2, String, FontId, Color32)>) {
        let mut taken: Vec<Rect> = Vec::new();
        for (position, words, font, colour) in labels {
            let galley = self.painter.layout_no_wrap(words, font, colour);
            let rect = anchor.anchor_size(position, galley.size());
            if !taken.iter().any(|other| other.intersects(rect)) {
                taken.push(rect.expand2(vec2(6.0, -3.0)));
                self.painter.galley(rect.min, galley, colour);
            }
        }
    }

    pub fn tooltip(&self, contents: impl FnOnce(&mut Ui)) {
        self.response.clone().on_hover_ui_at_pointer(contents);
    }
}

/// A plot with nothing but a vertical axis in `unit`.
pub fn measured_plot<'a>(ui: &Ui, id: &str, height: f32, unit: Unit) -> Plot<'a> {
    chart::plot(ui, id)
        .height(height)
        .show_axes([false, true])
        .show_grid([false, true])
        .custom_y_axes(chart::axis(ui, vertical_axis(), unit))
        .y_grid_spacer(chart::round_grid(unit, (height / 36.0) as usize))
}

pub fn vertical_axis<'a>() -> AxisHints<'a> {
    AxisHints::new_y().min_thickness(AXIS_WIDTH)
}

/// Every how many of `count` places to label, for at most `most` labels.
pub fn label_stride(count: usize, most: usize) -> usize {
    count.div_ceil(most.max(1)).next_power_of_two()
}

/// Marks at the places 0 to `count`, at most `most` of them.
pub fn places_grid(count: usize, most: usize) -> impl Fn(GridInput) -> Vec<GridMark> {
    let stride = label_stride(count, most);
    move |_| {
        (0..count).step_by(stride).map(|place| GridMark { value: place as f64, step_size: stride as f64 }).collect()
    }
}

/// The place, of those centred on 0 to `count`, that a coordinate falls in.
pub fn place_at(coordinate: f64, count: usize) -> Option<usize> {
    usize::try_from(coordinate.round() as i64).ok().filter(|&place| place < count)
}

/// The legend of a colour scale, which `colour` gives for 0 to 1.
pub fn scale_ui(ui: &mut Ui, [low, high]: [String; 2], colour: impl Fn(f32) -> Color32) {
    const STRIPES: u8 = 24;
    let ends = if ui.layout().prefer_right_to_left() { [high, low] } else { [low, high] };
    ui.label(text::caption(&ends[0]));
    let (_, rect) = ui.allocate_space(vec2(4.0 * f32::from(STRIPES), 8.0));
    let mut mesh = Mesh::default();
    for stripe in (0..STRIPES).map(f32::from) {
        let piece = Rect::from_min_size(rect.min + vec2(4.0 * stripe, 0.0), vec2(4.0, rect.height()));
        mesh.add_colored_rect(piece, colour(stripe / f32::from(STRIPES - 1)));
    }
    ui.painter().add(mesh);
    ui.label(text::caption(&ends[1]));
}

/// For a change from −1, faster, to 1, slower.
pub fn change_colour(palette: &Palette, change: f64) -> Color32 {
    palette.rule.lerp_to_gamma(palette.change(change), change.abs().min(1.0) as f32)
}
