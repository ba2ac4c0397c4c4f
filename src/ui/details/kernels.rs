//! Facts about kernels, their shapes and categories, and single tasks.

use super::calls::input_lines;
use super::facts::{Entry, Facts, Measured, Time};
use crate::analysis::Category;
use crate::analysis::ScopedStep;
use crate::analysis::names::{bracketed_shapes, short_name};
use crate::compare::kernels::KernelRow;
use crate::compare::operators::name_cell;
use crate::compare::table::Rows;
use crate::compare::table::change;
use crate::compare::{Comparison, timeline};
use crate::model::{Name, Pair, Side, TaskId, Unit, Value};
use crate::ui::page::{PageId, Selection};

const MEASURES: [&str; 8] = ["us", "spread_us", "calls", "mean_us", "min_us", "max_us", "tflops", "gb_per_s"];

pub fn kernel_entry(row: &KernelRow) -> Entry {
    Entry {
        label: row.key.name.into(),
        time: Time::Compared(row.time),
        leads_to: (PageId::Kernels, Selection::Kernel(row.key.name)),
    }
}

fn of_row(comparison: &Comparison, kind: &'static str, name: Value, rows: &Rows<KernelRow>, row: usize) -> Facts {
    let mut facts = Facts::of_row(kind, vec![name], &rows.table, row, &MEASURES);
    let entry = |launcher: &KernelRow| Entry {
        label: name_cell(launcher.key.owner),
        time: Time::Compared(launcher.time),
        leads_to: (PageId::Operators, launcher.key.owner.map_or(Selection::Unowned, Selection::Operator)),
    };
    facts.add_list("section-launchers", comparison.kernels.launchers(&rows[row]).iter().map(entry));
    facts
}

fn add_full_name(facts: &mut Facts, name: Name) {
    facts.add_text("section-full-name", Some(name).filter(|name| short_name(name) != name.as_str()));
}

pub fn of_name(comparison: &Comparison, name: Name) -> Option<Facts> {
    let kernels = &comparison.kernels;
    let row = kernels.by_name.iter().position(|row| row.key.name == name)?;
    let mut facts = of_row(comparison, "kind-kernel", name.into(), &kernels.by_name, row);
    let shapes =
        kernels.by_shape.iter().enumerate().filter(|(_, row)| row.key.name == name).filter_map(|(place, row)| {
            let label = Some(kernels.by_shape.table.cell("shapes", place))
                .filter(|label| ![Value::Blank, Value::text("")].contains(label))?;
            Some(Entry {
                label,
                time: Time::Compared(row.time),
                leads_to: (PageId::Kernels, Selection::KernelShape(place)),
            })
        });
    facts.add_list("section-shapes", shapes);
    add_full_name(&mut facts, name);
    Some(facts)
}

pub fn of_shape(comparison: &Comparison, row: usize) -> Facts {
    let rows = &comparison.kernels.by_shape;
    let mut facts = of_row(comparison, "kind-kernel-shape", rows[row].key.name.into(), rows, row);
    facts.add_text("section-inputs", rows.table.cell("shapes", row));
    add_full_name(&mut facts, rows[row].key.name);
    facts
}

pub fn of_category(comparison: &Comparison, category: Category) -> Option<Facts> {
    let rows = &comparison.kernels.by_category;
    let row = rows.iter().position(|row| row.key.category == category)?;
    Some(of_row(comparison, "kind-category", Value::Word(category.key()), rows, row))
}

pub fn of_task(comparison: &Comparison, side: Side, task: TaskId) -> Facts {
    let step = comparison.scopes[side].shown_step();
    let (profile, tasks) = (step.profile, &step.profile.capture.tasks);
    let detail = &tasks.detail[task];
    let mut facts = Facts::named("kind-task", vec![tasks.name[task].into()]);
    facts.keywords.push(profile.category[task].key());
    let twin = timeline::task_twins(comparison)[side][task];
    let both = Pair::from_fn(|of| Some((comparison.scopes[of].shown_step(), if of == side { task } else { twin? })));
    facts.names =
        both.iter().filter_map(|(_, &one)| one).map(|(step, id)| step.profile.capture.tasks.name[id].into()).collect();
    facts.names.dedup();
    let measured = |measure, unit, read: fn(ScopedStep, TaskId) -> Option<i64>| {
        let figure = both.map(|one| one.and_then(|(step, id)| read(step, id)).map(|number| number as f64));
        let sides = figure.map(|number| number.map(|number| Value::Number(number, unit)).into());
        figure.either().map(|_| Measured { measure, sides, difference: change(figure, unit) })
    };
    let figures = [
        measured("us", Unit::Time, |step, id| Some(step.profile.capture.tasks.span[id].duration())),
        measured("start_us", Unit::Time, |step, id| {
            Some(step.profile.capture.tasks.span[id].start - timeline::origin(step))
        }),
        measured("bytes", Unit::Bytes, |step, id| {
            step.profile.capture.tasks.detail[id].bytes.map(|bytes| bytes as i64)
        }),
    ];
    facts.figures = figures.into_iter().flatten().collect();
    let owner = profile.owner[task].map(|owner| {
        let name = profile.capture.operators.name[owner];
        let call = comparison
            .tree
            .row_of(side, owner)
            .map_or(Selection::Operator(comparison.operator_name(name)), Selection::Call);
        Entry {
            label: name.into(),
            time: Time::Of(side, profile.device_time(owner) as f64),
            leads_to: (PageId::Operators, call),
        }
    });
    facts.add_list("section-launchers", owner.into_iter());
    let (shapes, dtypes) = profile.inputs(task);
    facts.add_text("section-inputs", Value::text(input_lines(shapes, dtypes).join("\n")));
    facts.add_text("section-outputs", detail.output_shapes.map(|shapes| Value::text(bracketed_shapes(&shapes))));
    facts.add_text("section-stream", profile.capture.streams[tasks.stream[task]].label);
    for (heading, text) in [
        ("section-core", detail.core),
        ("section-group", detail.group),
        ("section-grid", detail.grid),
        ("section-block", detail.block),
    ] {
        facts.add_text(heading, text);
    }
    add_full_name(&mut facts, tasks.name[task]);
    facts
}
