//! Many plain rectangles as one shape.

use eframe::egui::epaint::Vertex;
use eframe::egui::{Color32, Mesh, Painter, Rangef, Rect};

/// Edges are put on whole pixels, so they need no smoothing.
pub struct Blocks {
    mesh: Mesh,
    pixels_per_point: f32,
    /// One pixel, in points.
    pub pixel: f32,
    /// The last rectangle, which grows while its neighbours look the same.
    open: Option<(Rect, Color32)>,
}

impl Blocks {
    pub fn new(painter: &Painter) -> Self {
        let pixels_per_point = painter.pixels_per_point();
        Self { mesh: Mesh::default(), pixels_per_point, pixel: pixels_per_point.recip(), open: None }
    }

    pub fn snap(&self, points: f32) -> f32 {
        // Truncating is much faster than rounding, and the same on the screen, where nothing is negative.
        (points * self.pixels_per_point + 0.5) as i32 as f32 * self.pixel
    }

    /// At least one pixel long.
    pub fn snap_range(&self, range: Rangef) -> Rangef {
        let min = self.snap(range.min);
        Rangef::new(min, self.snap(range.max).max(min + self.pixel))
    }

    pub fn add(&mut self, x: Rangef, y: Rangef, colour: Color32) {
        self.add_snapped(Rect::from_x_y_ranges(self.snap_range(x), self.snap_range(y)), colour);
    }

    pub fn add_snapped(&mut self, rect: Rect, colour: Color32) {
        match &mut self.open {
            Some((open, fill))
                if *fill == colour && open.y_range() == rect.y_range() && open.x_range().contains(rect.left()) =>
            {
                open.max.x = open.max.x.max(rect.right());
            }
            open => {
                if let Some((rect, colour)) = open.replace((rect, colour)) {
                    self.add_fading(rect, colour, colour);
                }
            }
        }
    }

    /// From one colour on the left to another on the right.
    pub fn add_fading(&mut self, rect: Rect, left: Color32, right: Color32) {
        let first = self.mesh.vertices.len() as u32;
        self.mesh.indices.extend_from_slice(&[first, first + 1, first + 2, first + 2, first + 1, first + 3]);
        self.mesh.vertices.extend_from_slice(&[
            Vertex::untextured(rect.left_top(), left),
            Vertex::untextured(rect.right_top(), right),
            Vertex::untextured(rect.left_bottom(), left),
            Vertex::untextured(rect.right_bottom(), right),
        ]);
    }

    pub fn paint(mut self, painter: &Painter) {
        if let Some((rect, colour)) = self.open.take() {
            self.add_fading(rect, colour, colour);
        }
        if !self.mesh.is_empty() {
            painter.add(self.mesh);
        }
    }
}
