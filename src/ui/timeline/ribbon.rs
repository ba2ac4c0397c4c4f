//! A band that joins something of the baseline to its counterpart.

use eframe::egui::{Color32, Mesh, Painter, Pos2, Rect, lerp, pos2};

use crate::model::Pair;

const PIECES: u32 = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Down,
    Across,
}

/// Bends from one side of the baseline's rectangle to the facing side of the candidate's.
pub fn paint_ribbon(
    painter: &Painter,
    Pair { base, cand }: Pair<Rect>,
    direction: Direction,
    fill: Color32,
    rim: Color32,
) {
    let ends = match direction {
        Direction::Down => [(base.left_bottom(), cand.left_top()), (base.right_bottom(), cand.right_top())],
        Direction::Across => [(base.right_top(), cand.left_top()), (base.right_bottom(), cand.left_bottom())],
    };
    let edges = ends.map(|(from, to)| {
        let point = |share: f32| {
            let bent = share * share * (3.0 - 2.0 * share);
            let (x, y) = if direction == Direction::Down { (bent, share) } else { (share, bent) };
            pos2(lerp(from.x..=to.x, x), lerp(from.y..=to.y, y))
        };
        (0..=PIECES).map(|piece| point(piece as f32 / PIECES as f32)).collect::<Vec<Pos2>>()
    });
    let mut mesh = Mesh::default();
    edges[0].iter().zip(&edges[1]).flat_map(|(&a, &b)| [a, b]).for_each(|point| mesh.colored_vertex(point, fill));
    (0..2 * PIECES).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
    painter.add(mesh);
    for edge in edges {
        painter.line(edge, (1.0, rim));
    }
}
