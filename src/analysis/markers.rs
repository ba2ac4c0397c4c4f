//! Steps for captures that have no step markers.

use regex::Regex;
use rustc_hash::FxHashSet;

use super::Profile;
use crate::model::{Capture, Name, NameMap, Nanos, OperatorId, Span, StepMarker};

/// The capture with the operators that match `pattern` as its steps, or failing that the runtime or Python calls.
/// `None` if nothing matches.
pub fn with_step_marker(capture: &Capture, pattern: &Regex) -> Option<Capture> {
    let Capture { operators, calls, .. } = capture;
    let mut known = NameMap::default();
    let mut matches = |name: Name| *known.entry(name).or_insert_with(|| pattern.is_match(&name));
    let marker = |span, thread, unfinished| StepMarker { span, number: 0, thread: Some(thread), unfinished };
    let of_operator =
        |id: OperatorId| (marker(operators.span[id], operators.thread[id], operators.flags[id].unfinished), Some(id));
    let mut steps: Vec<(StepMarker, Option<OperatorId>)> =
        operators.ids().filter(|&id| matches(operators.name[id])).map(of_operator).collect();
    if steps.is_empty() {
        let is_own = |marker: &StepMarker| pattern.is_match(&format!("ProfilerStep#{}", marker.number));
        if capture.markers.iter().any(is_own) {
            return Some(capture.clone());
        }
        let found = calls.ids().filter(|&id| matches(calls.name[id]));
        steps.extend(found.map(|id| (marker(calls.span[id], calls.thread[id], false), None)));
    }
    steps.sort_by_key(|(marker, _)| marker.span.start);
    steps.dedup_by(|(inner, _), (outer, _)| inner.span.start < outer.span.end);
    let markers = (0..).zip(&steps).map(|(number, &(marker, _))| StepMarker { number, ..marker }).collect();
    let taken: FxHashSet<OperatorId> = steps.iter().filter_map(|&(_, id)| id).collect();
    let kept = operators.ids().filter(|id| !taken.contains(id)).map(|id| operators.row(id));
    (!steps.is_empty()).then(|| Capture { markers, operators: kept.collect(), ..capture.clone() })
}

/// A pattern for the calls of this name, whatever numbers are in it.
pub fn pattern_for(name: &str) -> String {
    let words: Vec<String> = name.split(|c: char| c.is_ascii_digit()).map(regex::escape).collect();
    let mut pattern = String::from("^");
    for (index, word) in words.iter().enumerate() {
        if index > 0 && !pattern.ends_with(r"\d+") {
            pattern += r"\d+";
        }
        pattern += word;
    }
    pattern + "$"
}

/// A pattern for an annotation that plainly repeats: its calls are alike and fill most of an unmarked capture.
pub fn suggest(profile: &Profile) -> Option<String> {
    let operators = &profile.capture.operators;
    if !profile.capture.markers.is_empty() {
        return None;
    }
    let mut patterns: NameMap<Name> = NameMap::default();
    let mut calls: NameMap<Vec<Span>> = NameMap::default();
    // Ascend does not flag annotations, but only the framework's operators have a namespace.
    for id in operators.ids().filter(|&id| operators.flags[id].annotation || !operators.name[id].contains("::")) {
        let pattern = *patterns.entry(operators.name[id]).or_insert_with_key(|name| pattern_for(name).into());
        calls.entry(pattern).or_default().push(operators.span[id]);
    }
    let whole = profile.steps[0].marker.duration();
    let covered = |spans: &[Span]| spans.iter().map(|span| span.duration()).sum::<Nanos>();
    let repeats = |spans: &[Span]| {
        let least = covered(spans) / spans.len() as Nanos / 4;
        let alike = spans.iter().filter(|span| span.duration() >= least).count();
        let in_turn = spans.windows(2).all(|pair| pair[0].end <= pair[1].start);
        spans.len() >= 2 && in_turn && alike * 2 > spans.len() && covered(spans) * 2 > whole
    };
    let best =
        calls.iter().filter(|(_, spans)| repeats(spans)).max_by_key(|(pattern, spans)| (covered(spans), **pattern));
    best.map(|(pattern, _)| pattern.to_string())
}
