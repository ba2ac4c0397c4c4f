use twintrace::compare::timeline::{Event, Link, Place, Shift};
use twintrace::demo::{Change, Format, Job};
use twintrace::model::{MICROSECOND, Pair, Side, Span};

use crate::support::{Folder, Trace, compare};

fn name(link: &Link, (side, event): (Side, Event)) -> &'static str {
    let profile = link.twins.profile(side);
    match event {
        Event::Call(id) => profile.capture.operators.name[id].as_str(),
        Event::Task(id) => profile.kernel[id].as_str(),
    }
}

fn micros(start: i64, end: i64) -> Span {
    Span::new(start * MICROSECOND, end * MICROSECOND)
}

/// The candidate, recorded 5 ms later, adds a cast of 50 µs and has a matmul kernel that is 100 µs slower.
fn edited() -> Link {
    let base = Trace::default().step(1, (0, 1000));
    let base = base.call("aten::relu", (10, 30)).kernel("relu", 15, (20, 40));
    let base = base.call("aten::mm", (30, 60)).kernel("gemm", 35, (40, 240));
    let base = base.call("aten::add", (60, 80)).kernel("add", 65, (240, 260));
    let cand = Trace::default().step(8, (5000, 6000));
    let cand = cand.call("aten::relu", (5010, 5030)).kernel("relu", 5015, (5020, 5040));
    let cand = cand.call("aten::to", (5030, 5080)).kernel("cast", 5035, (5040, 5090));
    let cand = cand.call("aten::mm", (5080, 5110)).kernel("gemm", 5085, (5090, 5390));
    let cand = cand.call("aten::add", (5110, 5130)).kernel("add", 5115, (5390, 5410));
    Link::new(base.against(&cand))
}

#[test]
fn the_drift_steps_where_work_was_added_or_slowed() {
    let link = edited();
    let steps = |place| {
        link.drift(place)
            .jumps
            .iter()
            .map(|jump| (name(&link, jump.cause), jump.size / MICROSECOND))
            .collect::<Vec<_>>()
    };
    assert_eq!(steps(Place::Host), [("aten::to", 50)]);
    assert_eq!(steps(Place::Device), [("gemm", 100), ("cast", 50)]);
    assert_eq!(link.device.lags.last(), Some(&(260 * MICROSECOND, 150_000.0)));
    assert_eq!(link.task_shifts.cand, [Shift::Same, Shift::Added, Shift::Slower(3), Shift::Same]);
    assert_eq!(link.call_shifts.base, [Shift::Same, Shift::Slower(3), Shift::Same]);
}

#[test]
fn a_range_and_its_counterpart_hold_the_same_calls() {
    let link = edited();
    let origin = link.twins.origins.base;
    let marked = |span: Span| Span::new(origin + span.start, origin + span.end);
    for (place, span) in [(Place::Host, micros(30, 55)), (Place::Device, micros(39, 200))] {
        let stretch = link.stretch(Side::Base, place, marked(span));
        let excerpt = link.twins.comparison.excerpt(stretch.host);
        let kernels: Vec<_> = excerpt.kernels.by_name.iter().map(|row| (row.key.name.as_str(), row.time)).collect();
        assert!(kernels.contains(&("gemm", Pair::new(Some(200_000.0), Some(300_000.0)))), "{place:?}: {kernels:?}");
        assert!(kernels.iter().all(|(name, _)| !["relu", "add"].contains(name)), "{place:?}: {kernels:?}");
        let matmul = excerpt.operators.iter().find(|row| row.name.is_some_and(|name| name == "aten::mm")).unwrap();
        assert_eq!(matmul.cost.calls(), Pair::new(Some(1.0), Some(1.0)));
    }
}

#[test]
fn the_demos_drift_steps_at_every_planted_slowdown() {
    for format in [Format::Ascend, Format::Kineto] {
        let folder = Folder::new();
        let written = folder.simulate(&Job { format, ranks: 2, steps: 3, ..Job::default() });
        let link = Link::new(compare(&written.paths.base, &written.paths.cand));
        let planted = |side: Side| {
            let step = link.twins.step(side).step.number;
            let tasks = written.truth.runs[side].tasks_of(Change::SlowMatmul);
            tasks.filter(|task| task.step == step).map(|task| task.span).collect::<Vec<_>>()
        };
        assert_eq!(planted(Side::Base).len(), 4);
        for (base, cand) in planted(Side::Base).into_iter().zip(planted(Side::Cand)) {
            let jump = link.device.jumps.iter().find(|jump| (jump.at - base.end).abs() <= MICROSECOND);
            let jump = jump.unwrap_or_else(|| panic!("{format:?}: no step at {base:?} in {:?}", link.device.jumps));
            assert!((jump.size - (cand.duration() - base.duration())).abs() <= 2 * MICROSECOND);
        }
    }
}

#[test]
fn a_run_keeps_pace_with_itself() {
    let folder = Folder::new();
    let path = folder.simulate(&Job { ranks: 2, steps: 2, layers: 1, ..Job::default() }).paths.cand;
    let link = Link::new(compare(&path, &path));
    for drift in [&link.host, &link.device] {
        assert!(drift.lags.len() > 20 && drift.lags.iter().all(|&(_, lag)| lag == 0.0));
    }
    assert!(
        link.twins
            .step(Side::Base)
            .tasks()
            .all(|id| link.twins.twin(Side::Base, Event::Task(id)) == Some(Event::Task(id)))
    );
}

/// The side stream keeps its time while the main one runs 300 µs late, so their kernels take other turns.
#[test]
fn streams_that_interleave_differently_make_no_false_steps() {
    let run = |late: i64| {
        let trace = Trace::default().step(1, (0, 1000)).call("forward", (0, 50));
        let trace = (0..5).fold(trace, |trace, place| {
            let start = 100 + 100 * place + late;
            trace.kernel(&format!("main_{place}"), 1 + place, (start, start + 40))
        });
        trace.on_stream(8).kernel("beside", 10, (250, 260))
    };
    let link = Link::new(run(0).against(&run(300)));
    let steps: Vec<_> = link.device.jumps.iter().map(|jump| (jump.size / MICROSECOND, jump.is_wait)).collect();
    assert_eq!(steps, [(300, true)]);
}

#[test]
fn a_longer_wait_is_put_down_to_the_collective_and_a_queue_to_the_step_before() {
    // The first step's kernel runs 200 µs into the candidate's second.
    let run = |queue: i64, wait: i64| {
        let trace = Trace::default().step(1, (0, 100)).call("aten::mm", (0, 50)).kernel("gemm", 5, (10, 100 + queue));
        let trace = trace.step(2, (100, 2000)).call("aten::mm", (100, 150));
        let trace = trace.kernel("gemm", 105, (110 + queue, 200 + queue));
        let trace = trace.kernel("adam", 115, (300 + queue + wait, 400 + queue + wait));
        trace.on_stream(8).kernel("ncclKernel_AllReduce", 110, (150 + queue, 299 + queue + wait))
    };
    let link = Link::new(run(0, 0).against_in(&run(200, 500), "2"));
    let steps: Vec<_> =
        link.device.jumps.iter().map(|jump| (name(&link, jump.cause), jump.size / MICROSECOND)).collect();
    assert_eq!(steps, [("ncclKernel_AllReduce", 500)]);
}
