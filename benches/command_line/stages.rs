//! Each analysis on its own, in this process.

use std::hint::black_box;
use std::time::Instant;

use twintrace::analysis::operators::{Meter, Renames, by_name, by_path};
use twintrace::analysis::{Options, Profile, embeddings, kernels, leaves, modules};
use twintrace::compare::job::JobComparison;
use twintrace::compare::{Comparison, Request};
use twintrace::demo::Job;
use twintrace::model::Progress;
use twintrace::read;

use crate::measure::Runner;

fn timed<T>(name: &str, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = black_box(work());
    println!("  {name:<34} {:>8.3} s", start.elapsed().as_secs_f64());
    result
}

pub fn time(runner: &Runner) {
    let paths = Job { layers: 200, ranks: 1, ..Job::default() }.write(runner.folder()).unwrap().paths;
    let (progress, same) = (&Progress::default(), &Renames::default());
    let runs =
        timed("finding the runs", || paths.map(|path| read::find_runs(&path, progress).unwrap().remove(0).into()));
    let request = Request::new(runs);
    let first = timed("reading and comparing", || Comparison::new(request.clone(), None, progress).unwrap());
    timed("comparing alone", || Comparison::new(request, Some(&first), progress).unwrap());
    timed("ranks, links and hardware", || JobComparison::new(&first, None, progress, &|_| {}).unwrap());
    let scope = &first.scopes.base;
    timed("one side: steps, trees, owners", || Profile::new(scope.profiles[0].capture.clone(), Options::default()));
    let meter = &timed("one side: memory and blocking", || Meter::new(scope));
    timed("one side: operators by name", || by_name(scope, meter, same));
    timed("one side: operators by path", || by_path(scope, meter, same));
    timed("one side: modules", || modules::by_module(scope, meter, same));
    timed("one side: kernels", || kernels::by_key(scope, same, same));
    timed("one side: waterfall", || leaves::of_scope(scope));
    timed("one side: embeddings", || embeddings::by_table(scope));
}
