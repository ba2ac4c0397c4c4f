//! Which rows "only differences" keeps.

use super::mode::{Measure, Mode};
use crate::compare::Comparison;
use crate::model::{Pair, Side, Value};
use crate::ui::kit::RowFilter;

/// A figure that has no verdict differs if it moves by this share of itself,
const OWN_SHARE: f64 = 0.1;
/// and, if it is a time, by this share of the step.
const STEP_SHARE: f64 = 0.0005;

pub fn filter(comparison: &Comparison, mode: Mode, measure: Measure, self_only: bool) -> Option<RowFilter> {
    if mode == Mode::Embeddings {
        return None;
    }
    let table = mode.table(comparison).clone();
    let verdict_key = measure.verdict_key(self_only).filter(|key| table.column(key).is_some());
    let keys = Pair::from_fn(|side: Side| format!("{}_{}", side.key(), measure.key(self_only)));
    let floor = if measure == Measure::Memory { 0.0 } else { STEP_SHARE * comparison.summary.step().values.largest() };
    Some(RowFilter::new((measure, self_only), move |row| {
        let is_unmatched = matches!(table.cell("status", row), Value::Word(status) if status != "matched");
        let has_other_shapes = || {
            let shapes = [table.cell("base_shapes", row), table.cell("cand_shapes", row)];
            shapes[0] != shapes[1] && !shapes.contains(&Value::Blank)
        };
        let has_moved = || match verdict_key {
            Some(key) => matches!(table.cell(key, row), Value::Word(verdict) if verdict != "noise"),
            None => {
                let figure = keys.each(|key| table.cell(key, row).number());
                figure.magnitude() > floor.max(OWN_SHARE * figure.largest())
            }
        };
        is_unmatched || has_moved() || has_other_shapes()
    }))
}
