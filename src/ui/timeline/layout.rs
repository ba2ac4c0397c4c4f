//! Which lanes are open, and where they are on the screen.

use eframe::egui::{Rangef, Rect};
use rustc_hash::{FxHashMap, FxHashSet};

use super::lanes::{Content, Lane, LaneKey, Section};
use super::rows::Kind;
use super::scene::{Scene, Seat, Sheet};
use crate::model::Pair;

/// Above and below a lane's rows.
const PADDING: f32 = 2.0;
const HEADING_HEIGHT: f32 = 22.0;
const CURVE_HEIGHT: f32 = 32.0;
const SIDE_HEADER_HEIGHT: f32 = 26.0;
/// Pinned lanes that take more of a pane than this scroll like the others.
const MOST_PINNED: f32 = 0.6;
const MOST_FITTED_ROWS: usize = 24;

/// The user's choices, which hold for both sides.
#[derive(Default)]
pub struct Arrangement {
    /// How many rows a lane shows. The others show as many as fit.
    rows: FxHashMap<LaneKey, usize>,
    pinned: FxHashSet<LaneKey>,
    open: FxHashSet<Section>,
}

impl Arrangement {
    /// Opens a lane whole, or folds an open one to a row.
    pub fn toggle_lane(&mut self, key: LaneKey, is_whole: bool) {
        self.rows.insert(key, if is_whole { 1 } else { usize::MAX });
    }

    pub fn toggle_pin(&mut self, key: LaneKey) {
        if !self.pinned.remove(&key) {
            self.pinned.insert(key);
        }
    }

    pub fn fold(&mut self, section: Section) {
        self.open.remove(&section);
    }

    pub fn is_pinned(&self, key: LaneKey) -> bool {
        self.pinned.contains(&key)
    }

    pub fn hides(&self, key: LaneKey) -> bool {
        key.section.heading().is_some() && !self.open.contains(&key.section) && !self.is_pinned(key)
    }

    /// Unfolds what hides a row, given how many rows the lane shows now.
    pub fn unfold(&mut self, key: LaneKey, row: usize, shown: usize) {
        let is_pinned = self.is_pinned(key);
        self.open.extend((!is_pinned).then_some(key.section));
        if row >= shown {
            self.rows.insert(key, row + 1);
        }
    }

    /// Forgets the choices that were made for one comparison's calls, and keeps what is folded or whole.
    pub fn refit(&mut self) {
        self.rows.retain(|_, rows| [1, usize::MAX].contains(rows));
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Entry {
    Lane {
        index: usize,
        rows: usize,
        is_pinned: bool,
    },
    /// Above the lanes of an open section.
    Heading(Section),
    /// The folded sections, side by side.
    Shelf,
}

#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub entry: Entry,
    /// From the top of the first entry.
    y: Rangef,
}

/// One side's half of the page.
pub struct Pane {
    pub header: Rect,
    pub body: Rect,
    pub row_height: f32,
    pub entries: Vec<Placed>,
    /// The height of the entries at the top that do not scroll.
    fixed: f32,
    pub scroll: f32,
}

/// Splits `rect` between the sides, with rows as tall and as many as let the foremost lanes all show.
pub fn panes(scene: &Scene, arrangement: &Arrangement, rect: Rect) -> Pair<Pane> {
    let halves = rect.split_top_bottom_at_y(rect.center().y.round());
    let lay_out = |row_height: f32, rows: usize| {
        Pair::new(
            Pane::new(&scene.sheets.base, arrangement, halves.0, row_height, rows),
            Pane::new(&scene.sheets.cand, arrangement, halves.1, row_height, rows),
        )
    };
    let fits = |row_height: f32, rows: usize| {
        let height = |lane: &Lane| lane_height(lane, fitted(lane, rows), row_height);
        scene.sheets.all(|sheet| {
            let foremost = sheet.lanes.iter().take_while(|lane| lane.key.section.heading().is_none());
            foremost.map(height).sum::<f32>() + SIDE_HEADER_HEIGHT + HEADING_HEIGHT
                <= halves.0.height().min(halves.1.height())
        })
    };
    let roomy = [22.0, 20.0, 18.0, 17.0].map(|height| (height, MOST_FITTED_ROWS));
    let mut choices = roomy.into_iter().chain((3..=MOST_FITTED_ROWS).rev().map(|rows| (16.0, rows)));
    let (row_height, rows) = choices.find(|&(height, rows)| fits(height, rows)).unwrap_or((16.0, 2));
    lay_out(row_height, rows)
}

/// How many rows a lane shows unasked. Kernels that overlap are all shown, since no caller above stands for them.
fn fitted(lane: &Lane, most: usize) -> usize {
    match &lane.content {
        Content::Slices(Kind::Task, rows) => rows.len().min(MOST_FITTED_ROWS),
        Content::Slices(_, rows) => rows.len().min(most),
        _ => 2,
    }
}

fn lane_height(lane: &Lane, rows: usize, row_height: f32) -> f32 {
    2.0 * PADDING
        + match lane.content {
            Content::Slices(..) => rows as f32 * row_height,
            _ if rows == 1 => row_height,
            _ if rows == usize::MAX => 3.0 * CURVE_HEIGHT,
            _ => CURVE_HEIGHT + 4.0 * (row_height - 16.0),
        }
}

impl Pane {
    fn new(sheet: &Sheet, arrangement: &Arrangement, rect: Rect, row_height: f32, fitted_rows: usize) -> Self {
        let (header, body) = rect.split_top_bottom_at_y(rect.top() + SIDE_HEADER_HEIGHT);
        let mut pane = Self { header, body, row_height, entries: Vec::new(), fixed: 0.0, scroll: 0.0 };
        let is_pinned = |index: &usize| arrangement.is_pinned(sheet.lanes[*index].key);
        let add_lane = |pane: &mut Self, index: usize| {
            let lane = &sheet.lanes[index];
            let rows = arrangement.rows.get(&lane.key).copied().unwrap_or(fitted(lane, fitted_rows));
            let rows = if lane.rows().is_empty() { rows } else { rows.min(lane.rows().len()) };
            pane.add(Entry::Lane { index, rows, is_pinned: is_pinned(&index) }, lane_height(lane, rows, row_height));
        };
        let (pinned, others): (Vec<usize>, Vec<usize>) = (0..sheet.lanes.len()).partition(is_pinned);
        pinned.into_iter().for_each(|index| add_lane(&mut pane, index));
        pane.fixed = Some(pane.height()).filter(|&height| height <= MOST_PINNED * body.height()).unwrap_or(0.0);
        let (hidden, open): (Vec<usize>, Vec<usize>) =
            others.into_iter().partition(|&index| arrangement.hides(sheet.lanes[index].key));
        for lanes in open.chunk_by(|&a, &b| sheet.lanes[a].key.section == sheet.lanes[b].key.section) {
            let section = sheet.lanes[lanes[0]].key.section;
            if section.heading().is_some() {
                pane.add(Entry::Heading(section), HEADING_HEIGHT);
            }
            lanes.iter().for_each(|&index| add_lane(&mut pane, index));
        }
        if !hidden.is_empty() {
            pane.add(Entry::Shelf, HEADING_HEIGHT);
        }
        pane
    }

    fn add(&mut self, entry: Entry, height: f32) {
        let top = self.height();
        self.entries.push(Placed { entry, y: Rangef::new(top, top + height) });
    }

    pub fn height(&self) -> f32 {
        self.entries.last().map_or(0.0, |placed| placed.y.max)
    }

    pub fn scroll_to(&mut self, scroll: f32) {
        self.scroll = scroll.min(self.height() - self.body.height()).max(0.0);
    }

    pub fn rect(&self) -> Rect {
        self.header.union(self.body)
    }

    /// Where an entry is on the screen.
    pub fn y_range(&self, placed: &Placed) -> Rangef {
        let top = self.body.top() - if placed.y.min < self.fixed { 0.0 } else { self.scroll.round() };
        Rangef::new(top + placed.y.min, top + placed.y.max)
    }

    /// Where an entry can be seen.
    pub fn window(&self, placed: &Placed) -> Rangef {
        Rangef::new(self.body.top() + if placed.y.min < self.fixed { 0.0 } else { self.fixed }, self.body.bottom())
    }

    /// Each entry that can be seen, and the part of the screen in which it is.
    pub fn visible(&self) -> impl Iterator<Item = (&Placed, Rangef)> {
        let seen = self.entries.iter().map(|placed| (placed, self.y_range(placed).intersection(self.window(placed))));
        seen.filter(|(_, y)| y.span() > 0.0)
    }

    /// A lane's entry and how many of its rows show.
    pub fn find(&self, lane: usize) -> Option<(&Placed, usize)> {
        self.entries.iter().find_map(|placed| match placed.entry {
            Entry::Lane { index, rows, .. } if index == lane => Some((placed, rows)),
            _ => None,
        })
    }

    pub fn row_range(&self, placed: &Placed, row: usize) -> Rangef {
        let top = self.y_range(placed).min + PADDING + row as f32 * self.row_height;
        Rangef::new(top, top + self.row_height - 1.0)
    }

    pub fn row_at(&self, placed: &Placed, y: f32) -> usize {
        ((y - self.y_range(placed).min - PADDING) / self.row_height) as usize
    }

    /// Where a seat is, or for one that is folded away or scrolled out, a line at the nearest edge.
    pub fn seat_range(&self, seat: Seat) -> Option<Rangef> {
        let (placed, rows) = self.find(seat.lane)?;
        let row = self.row_range(placed, seat.row.min(rows));
        let window = self.window(placed);
        let clamp = |y: f32| window.clamp(y.min(self.y_range(placed).max));
        Some(Rangef::new(clamp(row.min), clamp(row.max)))
    }

    /// Scrolls no further than it takes to show a seat.
    pub fn scroll_to_seat(&mut self, seat: Seat) {
        let Some((placed, _)) = self.find(seat.lane).filter(|(placed, _)| placed.y.min >= self.fixed) else { return };
        let (whole, window) = (self.y_range(placed), self.window(placed));
        let wanted =
            if whole.span() < window.span() / 2.0 { whole } else { self.row_range(placed, seat.row).expand(PADDING) };
        self.scroll_to(self.scroll + (wanted.max - window.max).max(0.0) + (wanted.min - window.min).min(0.0));
    }
}
