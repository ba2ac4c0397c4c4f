//! Which of the waterfall's bars are in view, and where each begins.

use rustc_hash::FxHashMap;

use crate::compare::table::Rows;
use crate::compare::waterfall::Bar;

/// An opened bar shows this many of its children, and the rest as one line.
pub const AT_FIRST: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A row of the bars, and whether it is open if it has children.
    Bar(usize, Option<bool>),
    /// The children of a bar that are not listed.
    Rest { parent: usize, count: usize },
}

#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub kind: Kind,
    pub depth: u32,
    /// The step time once every line above has been applied.
    pub start: f64,
    pub change: Option<f64>,
}

#[derive(Default)]
pub struct Cascade {
    /// The rows of the parts.
    pub parts: Vec<usize>,
    children: FxHashMap<usize, Vec<usize>>,
    /// How many children each open bar lists.
    pub listed: FxHashMap<usize, usize>,
}

impl Cascade {
    pub fn new(bars: &[Bar]) -> Self {
        let (mut cascade, mut path) = (Self::default(), Vec::new());
        for (row, bar) in bars.iter().enumerate() {
            path.truncate(bar.depth as usize);
            path.last().map_or(&mut cascade.parts, |&parent| cascade.children.entry(parent).or_default()).push(row);
            path.push(row);
        }
        cascade
    }

    pub fn children(&self, row: usize) -> &[usize] {
        self.children.get(&row).map_or(&[], Vec::as_slice)
    }

    pub fn lines(&self, bars: &Rows<Bar>, start: f64) -> Vec<Line> {
        let mut lines = Vec::new();
        self.add(bars, &self.parts, start, &mut lines);
        lines
    }

    /// Returns where the last of `rows` ends.
    fn add(&self, bars: &Rows<Bar>, rows: &[usize], mut start: f64, lines: &mut Vec<Line>) -> f64 {
        for &row in rows {
            let (change, children, depth) =
                (bars.table.cell("diff_us", row).number(), self.children(row), bars[row].depth);
            let (listed, end) = (self.listed.get(&row).filter(|_| !children.is_empty()), start + change.unwrap_or(0.0));
            lines.push(Line {
                kind: Kind::Bar(row, (!children.is_empty()).then_some(listed.is_some())),
                depth,
                start,
                change,
            });
            if let Some(&listed) = listed {
                // A line for the rest saves no room if the rest is one bar.
                let listed = if children.len() <= listed + 1 { children.len() } else { listed };
                let start = self.add(bars, &children[..listed], start, lines);
                let kind = Kind::Rest { parent: row, count: children.len() - listed };
                lines.extend((listed < children.len()).then(|| Line {
                    kind,
                    depth: depth + 1,
                    start,
                    change: change.map(|_| end - start),
                }));
            }
            start = end;
        }
        start
    }
}
