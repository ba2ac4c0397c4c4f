//! The sub-tasks of collectives on both sides.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::communication::call_columns;
use crate::analysis::Scope;
use crate::analysis::job::sub_tasks::{self, Durations};
use crate::compare::table::{Rows, Table};
use crate::model::{Name, Pair, Value};

type Row = ((&'static str, Name), Pair<Option<Durations>>);

pub(super) fn table(scopes: &Pair<Scope>) -> Arc<Table> {
    let found = scopes.each(sub_tasks::of);
    let keys: BTreeSet<_> = found.iter().flat_map(|(_, found)| found.iter().flatten()).map(|(key, _)| *key).collect();
    let row = |key| (key, found.each(|found| Some(*found.as_ref()?.get(&key).unwrap_or(&Durations::NONE))));
    let steps = scopes.each(|scope| scope.steps.len() as f64);
    let table = Rows::define("communication_tasks", keys.into_iter().map(row).collect())
        .column("kind", |((kind, _), _): &Row| Value::Word(kind))
        .column("task", |((_, name), _)| *name);
    call_columns(table, move |(_, durations), side| Some((durations[side]?, steps[side]))).finish().table
}
