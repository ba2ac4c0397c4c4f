//! Embedding lookups, by table.

use std::collections::{BTreeMap, BTreeSet};

use super::names::{bracketed_shapes, collective_kind, dimensions};
use super::series::additive;
use super::{Category, Profile, Scope, ScopedStep, Series};
use crate::model::{CallKind, CallStack, Name, NameMap, Nanos, OperatorId, Span, TaskId, TaskKind};

additive! {
    LookupUsage {
        lookups,
        ids,
        /// Lookups whose number of ids is not recorded.
        without_ids,
        forward,
        backward,
        exchange,
        /// Lookups that one lookup in the same forward pass could replace, beyond that one.
        mergeable,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Library {
    PyTorch,
    Fbgemm,
    MxRec,
}

/// A table is known by its scope in mx_rec, and otherwise only by the shape and type of its weights.
pub type TableKey = (Library, Name);

/// One read of a table.
struct Lookup {
    table: TableKey,
    at: Nanos,
    ids: Option<f64>,
    time: Nanos,
    sequence: Option<u32>,
    /// What tells tables of one shape apart: the module, else the call stack.
    site: Option<Name>,
}

pub fn by_table(scope: &Scope) -> BTreeMap<TableKey, Series<LookupUsage>> {
    let mut tables: BTreeMap<TableKey, Series<LookupUsage>> = BTreeMap::new();
    let modules: Vec<_> =
        scope.profiles.iter().map(|profile| std::cell::LazyCell::new(|| embedding_modules(profile))).collect();
    for step in scope.each_step() {
        let mut add = |table, usage| tables.entry(table).or_default().add(step.place, usage);
        let mut lookups = operator_lookups(step, &modules[step.id.capture]);
        if lookups.is_empty() {
            lookups = kernel_lookups(step);
        }
        if lookups.is_empty() {
            continue;
        }
        lookups.sort_by_key(|lookup| lookup.at);
        let passes = pass_boundaries(step);
        let mut seen = BTreeSet::new();
        for lookup in &lookups {
            let pass = passes.partition_point(|&boundary| boundary <= lookup.at);
            // FBGEMM's lookups are merged already.
            let repeated = lookup.table.0 != Library::Fbgemm && !seen.insert((lookup.table, lookup.site, pass));
            let (ids, without_ids) = (lookup.ids.unwrap_or(0.0) as i64, lookup.ids.is_none().into());
            let usage = LookupUsage {
                lookups: 1,
                ids,
                without_ids,
                forward: lookup.time,
                mergeable: repeated.into(),
                ..LookupUsage::default()
            };
            add(lookup.table, usage);
        }
        backward_times(step, &lookups)
            .for_each(|(table, backward)| add(table, LookupUsage { backward, ..LookupUsage::default() }));
        exchange_times(step, &lookups)
            .into_iter()
            .for_each(|(table, exchange)| add(table, LookupUsage { exchange, ..LookupUsage::default() }));
    }
    tables
}

/// The device time of a call, or its host time where it ran on the host.
fn cost(profile: &Profile, id: OperatorId) -> Nanos {
    if profile.device.is_some() { profile.device_time(id) } else { profile.capture.operators.span[id].duration() }
}

type ModuleFrames = Vec<(Span, Name)>;

fn embedding_modules(profile: &Profile) -> ModuleFrames {
    let calls = &profile.capture.calls;
    let frames = calls.of_kind(CallKind::Python).filter(|&id| calls.name[id].starts_with("nn.Module: Embedding"));
    let mut frames: ModuleFrames = frames.map(|id| (calls.span[id], calls.name[id])).collect();
    frames.sort_unstable_by_key(|(span, _)| span.start);
    frames
}

fn operator_lookups(step: ScopedStep, modules: &impl std::ops::Deref<Target = ModuleFrames>) -> Vec<Lookup> {
    let operators = &step.profile.capture.operators;
    let mut known = NameMap::default();
    let mut counted_until = 0;
    let lookup = |id: OperatorId| {
        let name = operators.name[id];
        let (library, weights, indices) = (*known.entry(name).or_insert_with(|| match name.as_str() {
            "aten::embedding" | "aten::embedding_bag" | "aten::_embedding_bag" => Some((Library::PyTorch, 0, 1)),
            name if name.starts_with("fbgemm::split_embedding_codegen_lookup") => Some((Library::Fbgemm, 1, 11)),
            _ => None,
        }))?;
        if id.index() < counted_until {
            return None;
        }
        counted_until = step.profile.tree.subtree(id).end;
        let input = |column: &[Option<Name>], index: usize| {
            column[id.index()].and_then(|text| text.as_str().split(';').nth(index))
        };
        let (shape, dtype) = (input(&operators.shapes, weights), input(&operators.dtypes, weights));
        let table =
            shape.map_or(name, |shape| format!("{} {}", bracketed_shapes(shape), dtype.unwrap_or("")).trim().into());
        let at = operators.span[id].start;
        let module = modules[..modules.partition_point(|(span, _)| span.start <= at)]
            .last()
            .filter(|(span, _)| span.contains(at));
        let site = module.map(|(_, name)| *name).or(operators.stack[id].map(|CallStack(text)| text));
        // Without shapes nothing says that two lookups read one table.
        let site = if shape.is_none() && module.is_none() { Some(id.index().to_string().into()) } else { site };
        let ids = input(&operators.shapes, indices).map(|shape| dimensions(shape)[0].iter().product());
        Some(Lookup {
            table: (library, table),
            at,
            ids,
            time: cost(step.profile, id),
            sequence: operators.sequence[id],
            site,
        })
    };
    step.operators().filter_map(lookup).collect()
}

/// The table in an mx_rec kernel's scope, `<table>//<lookup>/…`.
fn scoped_table(name: &str) -> Option<TableKey> {
    Some((Library::MxRec, name.split_once("//")?.0.rsplit('/').next()?.into()))
}

/// Lookups as kernel tables show them, for captures without operators.
fn kernel_lookups(step: ScopedStep) -> Vec<Lookup> {
    let tasks = &step.profile.capture.tasks;
    let lookup = |id: TaskId| {
        let (name, detail) = (tasks.name[id], &tasks.detail[id]);
        let (table, indices) = if name.starts_with("aclnnEmbedding_Gather") {
            let (shape, dtype) =
                (detail.shapes?.as_str().split(';').next()?, detail.dtypes?.as_str().split(';').next()?);
            ((Library::PyTorch, format!("{} {dtype}", bracketed_shapes(shape)).into()), 1)
        } else if !name.contains("//") || name.starts_with("gradients") {
            return None;
        } else if name.contains("gather_for_id_offsets") {
            (scoped_table(&name)?, 1)
        } else {
            (scoped_table(&name).filter(|_| name.contains("EmbeddingLookupByAddress"))?, 0)
        };
        let ids = detail.shapes.and_then(|shapes| Some(dimensions(&shapes).get(indices)?.iter().product()));
        Some(Lookup {
            table,
            at: tasks.span[id].start,
            ids,
            time: tasks.span[id].duration(),
            sequence: None,
            site: None,
        })
    };
    step.tasks().filter_map(lookup).collect()
}

/// Instants that no forward pass spans: backward work, and a pipeline's sends, which separate micro-batches.
fn pass_boundaries(step: ScopedStep) -> Vec<Nanos> {
    let capture = &step.profile.capture;
    let backward = step.operators().filter(|&id| capture.operators.flags[id].backward);
    let sends = step.tasks().filter(|&id| {
        capture.tasks.kind[id] == TaskKind::Comm
            && collective_kind(&step.profile.collective_name(id)) == "send and receive"
            || capture.operators.is_empty() && capture.tasks.name[id].contains("Grad")
    });
    let asked_at = |id: TaskId| match capture.tasks.launch[id] {
        Some(launch) if !capture.operators.is_empty() => launch.at,
        _ => capture.tasks.span[id].start,
    };
    let mut boundaries: Vec<Nanos> =
        backward.map(|id| capture.operators.span[id].start).chain(sends.map(asked_at)).collect();
    boundaries.sort_unstable();
    boundaries
}

fn backward_times<'a>(step: ScopedStep<'a>, lookups: &'a [Lookup]) -> impl Iterator<Item = (TableKey, Nanos)> + 'a {
    let (profile, operators) = (step.profile, &step.profile.capture.operators);
    // FBGEMM's forward calls carry no sequence number, but its backward nodes are numbered in their order.
    let is_fbgemm =
        |&id: &OperatorId| operators.flags[id].backward && operators.name[id].contains("SplitLookupFunction");
    let numbers: BTreeSet<u32> = step.operators().filter(is_fbgemm).filter_map(|id| operators.sequence[id]).collect();
    let fbgemm = lookups.iter().map(|lookup| lookup.table).filter(|table| table.0 == Library::Fbgemm);
    let numbered = lookups.iter().filter_map(|lookup| Some((lookup.sequence?, lookup.table)));
    let made_by: BTreeMap<u32, TableKey> = numbers.into_iter().zip(fbgemm.cycle()).chain(numbered).collect();
    let mut counted_until = 0;
    let from_operators = step.operators().filter_map(move |id| {
        let table = *made_by.get(&profile.backward_sequence(id)?).filter(|_| id.index() >= counted_until)?;
        counted_until = profile.tree.subtree(id).end;
        Some((table, cost(profile, id)))
    });
    let tasks = &profile.capture.tasks;
    let from_kernels = step.tasks().filter(|_| operators.is_empty()).filter_map(move |id| {
        let table = if tasks.name[id].starts_with("gradients") {
            scoped_table(&tasks.name[id])?
        } else {
            let output = tasks.detail[id]
                .output_shapes
                .filter(|_| profile.category[id] == Category::Embedding && tasks.name[id].contains("Grad"))?;
            lookups.iter().find(|lookup| lookup.table.1.starts_with(&bracketed_shapes(&output)))?.table
        };
        Some((table, tasks.span[id].duration()))
    });
    from_operators.chain(from_kernels)
}

/// All-to-all time. An exchange without a table's scope is shared among the sharded lookups by their ids.
fn exchange_times(step: ScopedStep, lookups: &[Lookup]) -> Vec<(TableKey, Nanos)> {
    let (profile, tasks) = (step.profile, &step.profile.capture.tasks);
    let mut times = Vec::new();
    let mut unscoped = 0;
    for id in step.tasks().filter(|&id| tasks.kind[id] == TaskKind::Comm) {
        if collective_kind(&profile.collective_name(id)) == "all-to-all" {
            match scoped_table(&tasks.name[id]) {
                Some(table) => times.push((table, tasks.span[id].duration())),
                None => unscoped += tasks.span[id].duration(),
            }
        }
    }
    let sharded = lookups.iter().filter(|lookup| lookup.table.0 != Library::PyTorch);
    let weight = |lookup: &Lookup| lookup.ids.unwrap_or(1.0).max(1.0);
    let total: f64 = sharded.clone().map(weight).sum();
    times.extend(sharded.map(|lookup| (lookup.table, (unscoped as f64 * weight(lookup) / total).round() as Nanos)));
    times
}
