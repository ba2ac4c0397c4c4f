use std::path::{Path, PathBuf};

use twintrace::compare::table::Table;
use twintrace::compare::{Comparison, Request, Statement};
use twintrace::demo::{Job, Truth};
use twintrace::export::Language;
use twintrace::model::{Figure, Pair, Progress, Side};
use twintrace::read;

use crate::trace::Trace;

/// A public capture, by its name in either vendor's folder.
pub fn real(name: &str) -> PathBuf {
    let root = PathBuf::from(std::env::var_os("TWINTRACE_TRACES").expect("TWINTRACE_TRACES names the captures"));
    let places = [format!("ascend/{name}"), format!("kineto/{name}"), format!("kineto/{name}.json.gz")];
    places.into_iter().map(|place| root.join(place)).find(|path| path.exists()).expect(name)
}

pub fn request(base: &Path, cand: &Path) -> Request {
    let only_run = |path| {
        let [run] = read::find_runs(path, &Progress::default()).unwrap().try_into().unwrap();
        std::sync::Arc::new(run)
    };
    Request::new(Pair::new(base, cand).map(only_run))
}

pub fn run(request: Request) -> Comparison {
    Comparison::new(request, None, &Progress::default()).unwrap()
}

pub fn real_pair(base: &str, cand: &str) -> Comparison {
    run(request(&real(base), &real(cand)))
}

pub fn compare(base: &Trace, cand: &Trace) -> Comparison {
    compare_with(base, cand, |_| {})
}

pub fn compare_with(base: &Trace, cand: &Trace, adjust: impl FnOnce(&mut Request)) -> Comparison {
    let folder = tempfile::tempdir().unwrap();
    let mut request = request(&base.write(folder.path(), "base.json"), &cand.write(folder.path(), "cand.json"));
    adjust(&mut request);
    run(request)
}

pub fn simulate(job: &Job) -> (Comparison, Truth) {
    let folder = tempfile::tempdir().unwrap();
    let written = job.write(folder.path()).unwrap();
    (run(request(&written.paths.base, &written.paths.cand)), written.truth)
}

/// A column as exports carry it: microseconds for times, `None` for an empty cell.
pub fn numbers(table: &Table, column: &str) -> Vec<Option<f64>> {
    let scale = if column.ends_with("_us") { 1000.0 } else { 1.0 };
    (0..table.rows).map(|row| Some(table.column(column).expect(column).cell(row).number()? / scale)).collect()
}

pub fn texts(table: &Table, column: &str) -> Vec<String> {
    let column = table.column(column).expect(column);
    (0..table.rows).map(|row| Language::English.value(&column.cell(row)).into_owned()).collect()
}

pub fn total(table: &Table, column: &str) -> f64 {
    numbers(table, column).into_iter().flatten().sum()
}

/// The number in the row whose `key` column reads `name`.
pub fn lookup(table: &Table, (key, name): (&str, &str), column: &str) -> Option<f64> {
    numbers(table, column)[texts(table, key).iter().position(|text| text == name).expect(name)]
}

/// A row of the summary, with times in microseconds.
pub fn metric(comparison: &Comparison, name: &str) -> Figure {
    let values = comparison.summary.rows.iter().find(|row| row.name == name).expect(name).values;
    values.map(|value| value.map(|value| if name.ends_with("_us") { value / 1000.0 } else { value }))
}

pub fn sentences(statements: &[Statement]) -> String {
    statements.iter().map(|said| Language::English.message(&said.sentence)).collect::<Vec<_>>().join(" ")
}

/// Each finding's cause and subject, in order.
pub fn findings(comparison: &Comparison) -> Vec<(&'static str, String)> {
    comparison.findings.iter().map(|found| (found.cause, Language::English.value(&found.subject).into())).collect()
}

#[track_caller]
pub fn assert_near(actual: impl Into<Option<f64>>, expected: f64, within: f64) {
    let actual = actual.into();
    assert!(actual.is_some_and(|actual| (actual - expected).abs() <= within), "{actual:?} is not {expected}");
}

/// The sums that hold for any capture.
#[track_caller]
pub fn assert_sums(comparison: &Comparison) {
    for side in Side::BOTH {
        let (of, column) = (|name| metric(comparison, name)[side], |measure| format!("{}_{measure}", side.key()));
        let Some(step) = of("step_us") else { continue };
        assert_near(total(&comparison.waterfall.leaves.table, &column("us")), step, 1e-4);
        let Some(device) = of("device_us") else { continue };
        let parts = ["compute_us", "exposed_comm_us", "free_us", "host_only_us"];
        assert_near(parts.into_iter().filter_map(of).sum::<f64>(), step, 1e-4);
        assert_near(total(&comparison.operators.table, &column("self_device_us")), device, 1e-4);
        for kernels in [&comparison.kernels.by_name, &comparison.kernels.by_shape, &comparison.kernels.by_category] {
            assert_near(total(&kernels.table, &column("us")), device, 1e-4);
        }
    }
}
