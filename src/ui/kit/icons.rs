//! Line icons, painted so that they are sharp at any zoom and need no font.

use eframe::egui::{Atom, Color32, Painter, Rect, Stroke, Vec2, vec2};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Icon {
    Left,
    Right,
    Down,
    Up,
    Close,
    Swap,
    Search,
    Save,
    Copy,
    Folder,
    Info,
    Warning,
    Expand,
    Collapse,
    Panel,
    Arrow,
    Pin,
    Keys,
    Fit,
}

/// Points on a grid of 16 by 16.
type Path = &'static [(f32, f32)];

impl Icon {
    pub const SIZE: f32 = 16.0;

    fn paths(self) -> &'static [Path] {
        match self {
            Self::Left => &[&[(10.0, 4.0), (6.0, 8.0), (10.0, 12.0)]],
            Self::Right => &[&[(6.0, 4.0), (10.0, 8.0), (6.0, 12.0)]],
            Self::Down => &[&[(4.0, 6.0), (8.0, 10.0), (12.0, 6.0)]],
            Self::Up => &[&[(4.0, 10.0), (8.0, 6.0), (12.0, 10.0)]],
            Self::Arrow => &[&[(3.5, 8.0), (12.0, 8.0)], &[(8.5, 4.5), (12.0, 8.0), (8.5, 11.5)]],
            Self::Close => &[&[(4.0, 4.0), (12.0, 12.0)], &[(12.0, 4.0), (4.0, 12.0)]],
            Self::Swap => &[&[(2.0, 6.0), (13.5, 6.0), (10.5, 3.0)], &[(14.0, 10.0), (2.5, 10.0), (5.5, 13.0)]],
            Self::Search => &[&[(10.5, 10.5), (14.0, 14.0)]],
            Self::Save => &[
                &[(8.0, 2.0), (8.0, 10.0)],
                &[(5.0, 7.0), (8.0, 10.0), (11.0, 7.0)],
                &[(2.5, 10.5), (2.5, 13.5), (13.5, 13.5), (13.5, 10.5)],
            ],
            Self::Copy => &[
                &[(5.5, 5.5), (13.5, 5.5), (13.5, 13.5), (5.5, 13.5), (5.5, 5.5)],
                &[(2.5, 10.5), (2.5, 2.5), (10.5, 2.5)],
            ],
            Self::Folder => {
                &[&[(1.5, 8.0), (1.5, 3.0), (6.0, 3.0), (7.5, 5.0), (14.5, 5.0), (14.5, 13.0), (1.5, 13.0), (1.5, 8.0)]]
            }
            Self::Info => &[&[(8.0, 7.2), (8.0, 11.5)], &[(8.0, 4.5), (8.0, 6.0)]],
            Self::Warning => &[
                &[(8.0, 14.0), (1.5, 14.0), (8.0, 2.2), (14.5, 14.0), (8.0, 14.0)],
                &[(8.0, 6.3), (8.0, 10.0)],
                &[(8.0, 11.0), (8.0, 12.4)],
            ],
            Self::Expand => &[&[(4.5, 6.0), (8.0, 2.5), (11.5, 6.0)], &[(4.5, 10.0), (8.0, 13.5), (11.5, 10.0)]],
            Self::Collapse => &[&[(4.5, 2.5), (8.0, 6.0), (11.5, 2.5)], &[(4.5, 13.5), (8.0, 10.0), (11.5, 13.5)]],
            Self::Pin => &[
                &[(4.5, 2.5), (11.5, 2.5)],
                &[(6.0, 2.5), (6.0, 7.0), (3.5, 10.0), (12.5, 10.0), (10.0, 7.0), (10.0, 2.5)],
                &[(8.0, 10.0), (8.0, 14.5)],
            ],
            Self::Keys => &[
                &[(8.0, 3.5), (1.0, 3.5), (1.0, 12.5), (15.0, 12.5), (15.0, 3.5), (8.0, 3.5)],
                &[(3.8, 6.5), (5.2, 6.5)],
                &[(7.3, 6.5), (8.7, 6.5)],
                &[(10.8, 6.5), (12.2, 6.5)],
                &[(5.0, 9.7), (11.0, 9.7)],
            ],
            Self::Fit => &[
                &[(2.5, 6.0), (2.5, 2.5), (6.0, 2.5)],
                &[(10.0, 2.5), (13.5, 2.5), (13.5, 6.0)],
                &[(13.5, 10.0), (13.5, 13.5), (10.0, 13.5)],
                &[(6.0, 13.5), (2.5, 13.5), (2.5, 10.0)],
            ],
            Self::Panel => {
                &[&[(10.0, 3.0), (2.0, 3.0), (2.0, 13.0), (14.0, 13.0), (14.0, 3.0), (10.0, 3.0), (10.0, 13.0)]]
            }
        }
    }

    /// Fills the square `rect`.
    pub fn paint(self, painter: &Painter, rect: Rect, colour: Color32) {
        let scale = rect.width() / Self::SIZE;
        let stroke = Stroke::new(1.35 * scale.max(1.0).sqrt(), colour);
        let place = |&(x, y): &(f32, f32)| rect.min + vec2(x, y) * scale;
        for path in self.paths() {
            painter.line(path.iter().map(place).collect(), stroke);
        }
        match self {
            Self::Search => _ = painter.circle_stroke(place(&(7.0, 7.0)), 4.3 * scale, stroke),
            Self::Info => _ = painter.circle_stroke(rect.center(), 6.0 * scale, stroke),
            _ => {}
        }
    }

    /// For a button's or a text field's contents, in the text's colour unless one is given.
    pub fn atom(self, colour: Option<Color32>) -> Atom<'static> {
        Atom::paint(Vec2::splat(Self::SIZE), move |ui, place| {
            let square = Rect::from_center_size(place.rect.center(), Vec2::splat(Self::SIZE));
            self.paint(ui.painter(), square, colour.unwrap_or(place.fallback_text_color));
        })
    }
}
