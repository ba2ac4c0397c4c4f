//! Embedding lookups by table, and whether they could be merged or have been.

use super::operators::joined;
use super::table::Rows;
use crate::analysis::Scope;
use crate::analysis::embeddings::{Library, LookupUsage, by_table};
use crate::model::{Figure, Name, Pair, Unit, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merging {
    /// The candidate reads the table several times in one forward pass.
    Possible,
    /// The candidate reads about as many ids in fewer lookups.
    Done,
}

/// Figures are means per step.
#[derive(Clone, Debug)]
pub struct EmbeddingRow {
    pub library: Library,
    pub table: Name,
    pub lookups: Figure,
    pub ids: Figure,
    pub forward: Figure,
    pub backward: Figure,
    pub exchange: Figure,
    pub merging: Option<Merging>,
}

impl EmbeddingRow {
    /// Forward, backward and exchange time together.
    pub fn time(&self) -> Figure {
        Pair::from_fn(|side| Some(self.forward[side]? + self.backward[side]? + self.exchange[side].unwrap_or(0.0)))
    }
}

/// Merging keeps the number of ids to within this share.
const SIMILAR_IDS: f64 = 0.2;

pub(super) fn table(scopes: &Pair<Scope>) -> Rows<EmbeddingRow> {
    let recorded = scopes.each(|scope| scope.has_operators() || scope.has_tasks());
    let timed = Pair::from_fn(|side| recorded[side] && !scopes[side].kernels_lost());
    let tables = joined(Pair::in_parallel(|side| by_table(&scopes[side])));
    let row = |((library, table), series): (_, Pair<crate::analysis::Series<LookupUsage>>)| {
        let totals = series.each(|series| series.total());
        let mean = |known: Pair<bool>, field: fn(&LookupUsage) -> i64| {
            Pair::from_fn(|side| known[side].then(|| scopes[side].mean(field(&totals[side]))))
        };
        let lookups = mean(recorded, |usage| usage.lookups);
        let ids = mean(Pair::from_fn(|side| recorded[side] && totals[side].without_ids == 0), |usage| usage.ids);
        let fewer = lookups.ratio().is_some_and(|ratio| 0.0 < ratio && ratio < 1.0) && totals.base.mergeable > 0;
        let merging = if fewer && ids.ratio().is_some_and(|ratio| (ratio - 1.0).abs() <= SIMILAR_IDS) {
            Some(Merging::Done)
        } else {
            (totals.cand.mergeable > 0).then_some(Merging::Possible)
        };
        let (forward, backward) = (mean(timed, |usage| usage.forward), mean(timed, |usage| usage.backward));
        EmbeddingRow {
            library,
            table,
            lookups,
            ids,
            forward,
            backward,
            exchange: mean(timed, |usage| usage.exchange),
            merging,
        }
    };
    let mut rows: Vec<EmbeddingRow> = tables.into_iter().map(row).collect();
    rows.sort_by_key(|row| (std::cmp::Reverse(row.time().magnitude() as i64), row.table));
    Rows::define("embeddings", rows)
        .column("table", |row| row.table)
        .column("library", |row| Value::text(["PyTorch", "FBGEMM", "mx_rec"][row.library as usize]))
        .figure("lookups", Unit::Count, |row| row.lookups)
        .figure("ids", Unit::Count, |row| row.ids)
        .figure("forward_us", Unit::Time, |row| row.forward)
        .figure("backward_us", Unit::Time, |row| row.backward)
        .figure("exchange_us", Unit::Time, |row| row.exchange)
        .compared("us", Unit::Time, EmbeddingRow::time)
        .column("merging", |row| {
            row.merging.map(|merging| Value::Word(["possibly mergeable", "merged"][merging as usize]))
        })
        .finish()
}
