//! Tells the cycles of one schedule from recordings that only share a name, such as a rerun or a warm-up.

use std::path::Path;
use std::sync::LazyLock;

use rayon::prelude::*;
use regex::bytes::Regex;

use crate::model::{Progress, Result, UNMARKED_STEP, setting};
use crate::read::input::Input;
use crate::read::{self, FileKind, Source};

static MARKER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"ProfilerStep#([0-9]{1,18})""#).expect("a valid pattern"));

/// For each capture but the first, whether it goes on from the one before. A schedule marks its steps and counts on
/// from cycle to cycle, with the same options. Names and pids prove nothing: a container repeats both.
pub fn continue_each_other(captures: &[Source]) -> Vec<bool> {
    if captures.len() < 2 {
        return Vec::new();
    }
    let steps: Vec<Result<Option<i64>>> = captures.par_iter().map(any_step).collect();
    let counts_on = |steps: &[Result<Option<i64>>]| match steps {
        [Ok(earlier), Ok(later)] => earlier.is_some() && earlier < later,
        // A damaged capture stays in its run, so that loading it tells what is wrong.
        _ => true,
    };
    steps
        .windows(2)
        .zip(captures.windows(2))
        .map(|(steps, pair)| counts_on(steps) && agree(&pair[0], &pair[1]))
        .collect()
}

fn agree(one: &Source, other: &Source) -> bool {
    let is_option =
        |key: &str| [setting::SCHEDULE, setting::VERSION, "profiler."].iter().any(|start| key.starts_with(start));
    let mut options = one.settings.values.iter().filter(|(key, _)| is_option(key));
    options.all(|(key, value)| other.settings.get(key).is_none_or(|other| other == value))
}

/// The number of one of a capture's steps, from wherever it costs least.
fn any_step(source: &Source) -> Result<Option<i64>> {
    let number = if let Some(rows) = read::step_rows(source)? {
        rows.first().map(|row| row.number)
    } else if let Some(timeline) = source.files.first(FileKind::Timeline) {
        first_marker(timeline)?
    } else {
        let capture = read::load(source, &Progress::default())?;
        capture
            .markers
            .first()
            .map(|marker| marker.number)
            .or_else(|| capture.tasks.table_step.into_iter().flatten().min())
    };
    Ok(number.filter(|&number| number != UNMARKED_STEP))
}

fn first_marker(timeline: &Path) -> Result<Option<i64>> {
    /// More than a marker's name, which may lie across two pieces.
    const OVERLAP: usize = 64;
    let (mut input, mut text) = (Input::open(timeline, &Progress::default())?, Vec::new());
    loop {
        let has_ended = input.append(&mut text, 64 << 10)?;
        match MARKER.captures(&text) {
            Some(found) => return Ok(String::from_utf8_lossy(&found[1]).parse().ok()),
            None if has_ended => return Ok(None),
            None => drop(text.drain(..text.len() - OVERLAP)),
        }
    }
}
