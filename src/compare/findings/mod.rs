//! What changed and why, ranked by effect on the step time.

mod device;
mod waiting;

pub(super) use waiting::sentence as wait_sentence;

use super::embeddings::{EmbeddingRow, Merging};
use super::memory::{Holder, NOTABLE_BYTES};
use super::table::{self, Role, Rows};
use super::{Comparison, Verdict};
use crate::analysis::names::{clipped, short_name};
use crate::analysis::{Category, Part};
use crate::model::{Figure, Message, Name, RankId, Side, Unit, Value};

/// Where a statement's figure can be seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Link {
    /// The waterfall, opened at a part.
    Waterfall(Option<Part>),
    Operator(Name),
    /// A row of the aligned tree.
    Call(usize),
    Kernel(Name),
    /// A row of the kernels by shape.
    KernelShape(usize),
    Category(Category),
    Embeddings,
    Timeline,
    Memory,
    Rank(Side, RankId),
    Communication,
    Hardware,
    Runs,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// In plain English words, which exports carry.
    pub cause: &'static str,
    pub subject: Value,
    /// What changed.
    pub figure: Figure,
    pub unit: Unit,
    /// Nanoseconds added to the step. `None` for a finding that is not about time.
    pub effect: Option<f64>,
    pub sentence: Message,
    pub next_step: Message,
    pub link: Link,
}

/// The list stays short: a finding must be this share of the largest.
const SMALLEST_SHARE: f64 = 0.03;
const MOST_FINDINGS: usize = 8;
const LONGEST_NAME: usize = 80;
/// A peak that moves by this share is a finding.
const NOTABLE_PEAK: f64 = 0.03;

/// A message with a change's `size`, and its `direction` for the words to select on.
pub(super) fn sized(key: &'static str, change: f64) -> Message {
    Message::new(key)
        .with("size", Value::time(change.abs()))
        .with("direction", Value::text(if change > 0.0 { "more" } else { "less" }))
}

fn name_in_sentence(name: Name) -> Value {
    Value::text(clipped(&short_name(&name), LONGEST_NAME))
}

pub(super) fn find(comparison: &Comparison) -> Vec<Finding> {
    let mut findings = Vec::new();
    if comparison.summary.step().comparable {
        findings.extend(device::find(comparison));
        findings.extend(waiting::find(comparison));
    }
    let size = |finding: &Finding| finding.figure.magnitude().max(finding.effect.unwrap_or(0.0).abs());
    let largest = findings.iter().map(size).fold(0.0, f64::max);
    findings.retain(|finding| size(finding) >= SMALLEST_SHARE * largest);
    rank(&mut findings);
    findings.truncate(MOST_FINDINGS);
    findings.extend(memory(comparison));
    findings
}

fn rank(findings: &mut [Finding]) {
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.effect.map(|effect| effect.abs() as i64)));
}

fn memory(comparison: &Comparison) -> Option<Finding> {
    let memory = &comparison.memory.device;
    let peaks = memory.peak_allocated();
    let change = peaks.diff().filter(|change| change.abs() >= NOTABLE_BYTES.max(NOTABLE_PEAK * peaks.largest()))?;
    let holder =
        memory.rows.iter().find_map(|row| Some((row.holder, row.alive.diff().filter(|diff| diff * change > 0.0)?)));
    let key = match holder {
        Some((Holder::BeforeCapture, _)) => "peak-changed-before",
        Some(_) => "peak-changed-in",
        None => "peak-changed",
    };
    let sentence = Message::new(key)
        .with("size", Value::Number(change.abs(), Unit::Bytes))
        .with("direction", Value::text(if change > 0.0 { "more" } else { "less" }))
        .with("holder", holder.map(|(holder, _)| holder))
        .with("held", holder.map(|(_, diff)| Value::Change(diff, Unit::Bytes)));
    Some(Finding {
        cause: if change > 0.0 { "more memory" } else { "less memory" },
        subject: holder.map(|(holder, _)| holder).into(),
        figure: peaks,
        unit: Unit::Bytes,
        effect: None,
        sentence,
        next_step: Message::new("next-memory"),
        link: Link::Memory,
    })
}

/// A merge of lookups, where the embedding kernels as a whole got faster beyond noise.
fn merged_lookups(comparison: &Comparison, row: &EmbeddingRow) -> Option<Finding> {
    let change = row.time().diff().filter(|&change| row.merging == Some(Merging::Done) && change < 0.0)?;
    let embedding =
        comparison.kernels.by_category.iter().find(|kernels| kernels.key.category == Category::Embedding)?;
    let count = |side: Side| Value::measured(row.lookups[side], Unit::Count);
    (embedding.verdict == Some(Verdict::Faster)).then(|| Finding {
        cause: "merged lookups",
        subject: row.table.into(),
        figure: row.time(),
        unit: Unit::Time,
        effect: Some(change),
        sentence: sized("lookups-merged", change)
            .with("table", row.table)
            .with("base", count(Side::Base))
            .with("cand", count(Side::Cand)),
        next_step: Message::new("next-keep"),
        link: Link::Embeddings,
    })
}

pub(super) fn table(mut findings: Vec<Finding>) -> Rows<Finding> {
    rank(&mut findings);
    let value = |side: Side| move |row: &Finding| row.figure[side].map(|value| Value::Number(value, row.unit)).into();
    Rows::define("findings", findings)
        .column("cause", |row| Value::Word(row.cause))
        .column("subject", |row| row.subject.clone())
        .column("effect_us", |row| row.effect.map(|effect| Value::Change(effect, Unit::Time)))
        .custom("base", "value", Role::Side(Side::Base), value(Side::Base))
        .custom("cand", "value", Role::Side(Side::Cand), value(Side::Cand))
        .custom("diff", "value", Role::Diff, |row| table::change(row.figure, row.unit))
        .column("unit", |row| match row.unit {
            Unit::Time => Value::text("us"),
            Unit::Bytes => Value::text("bytes"),
            _ => Value::Blank,
        })
        .column("finding", |row| row.sentence.clone())
        .column("next_step", |row| row.next_step.clone())
        .finish()
}
