//! The slices that match the search, or that bear the selected operator's or kernel's name.

use std::sync::Arc;

use eframe::egui::Context;
use rayon::prelude::*;

use super::lanes::{Content, Lane};
use super::rows::{Kind, Row, Slice};
use super::scene::{Scene, Sheet};
use super::state::next_place;
use crate::analysis::Category;
use crate::compare::Comparison;
use crate::model::{Name, NameMap, Pair, Side};
use crate::ui::kit::Latest;
use crate::ui::page::{Selection, View};

#[derive(Clone, Debug, PartialEq)]
pub enum Query {
    /// In lower case.
    Text(String),
    Named(Kind, Name),
    Category(Category),
    /// The tasks that no operator launched.
    Unowned,
}

impl Query {
    /// For a selection that stands for many slices.
    pub fn of(comparison: &Comparison, selection: Selection) -> Option<Self> {
        Some(match selection {
            Selection::Operator(_) | Selection::Path(_) => Self::Named(Kind::Operator, selection.operator(comparison)?),
            Selection::Kernel(_) | Selection::KernelShape(_) => Self::Named(Kind::Task, selection.kernel(comparison)?),
            Selection::Category(category) => Self::Category(category),
            Selection::Unowned => Self::Unowned,
            _ => return None,
        })
    }
}

struct Hits {
    /// By lane, the hits of each of its rows.
    rows: Pair<Vec<Vec<Row>>>,
    /// Those of the shown steps if there are any, by time, with a pair of twins as one.
    stops: Vec<(Side, Slice)>,
}

#[derive(Default)]
pub struct Search {
    query: Option<Query>,
    finding: Latest<Query, Arc<Hits>>,
    hits: Option<Arc<Hits>>,
    /// Among the stops.
    pub current: Option<usize>,
    /// A step that was asked for before the hits were there.
    owed: isize,
}

impl Search {
    pub fn refresh(&mut self, ctx: &Context, scene: &Arc<Scene>, view: &View) {
        let query = match (view.search.trim(), view.selection) {
            // Going to one call of a name keeps the others lit.
            ("", Selection::Call(_) | Selection::Task(..)) if self.current.is_some() => {
                self.query.clone().filter(|query| !matches!(query, Query::Text(_)))
            }
            ("", selection) => Query::of(scene.comparison(), selection),
            (text, _) => Some(Query::Text(text.to_lowercase())),
        };
        if query != self.query {
            (self.query, self.current, self.owed) = (query, None, 0);
        }
        self.hits = self.query.clone().and_then(|query| {
            let scene = scene.clone();
            self.finding.current(ctx, query, move |query| Arc::new(Hits::new(&scene, query))).cloned()
        });
    }

    /// How many stops there are, once a search has found them.
    pub fn count(&self) -> Option<usize> {
        self.hits.as_ref().map(|hits| hits.stops.len())
    }

    /// A lane's hits, row by row. `None` while nothing is looked for.
    pub fn rows(&self, side: Side, lane: usize) -> Option<&[Row]> {
        self.query.as_ref().map(|_| self.hits.as_ref().map_or(&[][..], |hits| &hits.rows[side][lane]))
    }

    /// The stop `by` after the current one.
    pub fn step(&mut self, by: isize) -> Option<(Side, Slice)> {
        self.owed += by;
        let stops = &self.hits.as_ref().filter(|_| self.owed != 0)?.stops;
        self.current = next_place(self.current, std::mem::take(&mut self.owed), stops.len());
        Some(stops[self.current?])
    }
}

impl Hits {
    fn new(scene: &Scene, query: &Query) -> Self {
        let rows = scene.sheets.each(|sheet| {
            sheet.lanes.par_iter().map(|lane| find(scene.comparison(), sheet, lane, query)).collect::<Vec<_>>()
        });
        let mut stops = Vec::new();
        for (side, sheet) in scene.sheets.iter() {
            for (lane, rows) in sheet.lanes.iter().zip(&rows[side]) {
                let Content::Slices(kind, _) = lane.content else { continue };
                let shown = sheet.shown_span(lane.key.section.is_on_host_time());
                for slice in rows.iter().flat_map(|row| &row.slices).map(|&index| Slice { kind, index: index as usize })
                {
                    let twin = scene.both(side, slice).base.filter(|_| side == Side::Cand);
                    if twin.is_none_or(|twin| scene.sheets.base.name(twin) != sheet.name(slice)) {
                        let start = sheet.span(slice).start;
                        stops.push((shown.contains(start), start - scene.origin(side), side, slice));
                    }
                }
            }
        }
        let any_shown = stops.iter().any(|stop| stop.0);
        stops.retain(|stop| stop.0 == any_shown);
        stops.par_sort_by_key(|stop| stop.1);
        Self { rows, stops: stops.into_iter().map(|(.., side, slice)| (side, slice)).collect() }
    }
}

fn find(comparison: &Comparison, sheet: &Sheet, lane: &Lane, query: &Query) -> Vec<Row> {
    let Content::Slices(kind, rows) = &lane.content else { return Vec::new() };
    let source = sheet.source(*kind);
    let mut known = NameMap::default();
    let mut matches = |index: usize| match query {
        Query::Named(Kind::Task, name) => *kind == Kind::Task && comparison.kernel_name(source.names[index]) == *name,
        Query::Named(wanted, name) => wanted == kind && comparison.operator_name(source.names[index]) == *name,
        Query::Category(category) => *kind == Kind::Task && sheet.profile.category[index] == *category,
        Query::Unowned => *kind == Kind::Task && sheet.profile.owner[index].is_none(),
        Query::Text(text) => {
            let own_name = (*kind == Kind::Task).then(|| sheet.profile.capture.tasks.name[index]);
            let mut holds = |name: Name| *known.entry(name).or_insert_with(|| name.to_lowercase().contains(text));
            holds(source.names[index]) || own_name.is_some_and(holds)
        }
    };
    let of_row =
        |row: &Row| Row::new(&source, row.slices.iter().copied().filter(|&index| matches(index as usize)).collect());
    rows.iter().map(of_row).collect()
}
