//! `twintrace compare`.

use std::io::IsTerminal;
use std::path::Path;
use std::process::ExitCode;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::arguments::Compare;
use super::{ERROR, complain, print};
use crate::compare::job::JobComparison;
use crate::compare::{Comparison, Report, Request};
use crate::export::{self, Language, csv, summary, xlsx};
use crate::model::{Message, Pair, Progress, Result, Side, Unit, Value};
use crate::read::{self, Run};

const REGRESSION: u8 = 1;

pub fn run(arguments: &Compare, language: Language) -> Result<ExitCode> {
    let (comparison, job) = with_progress_bar(|progress| {
        let comparison = Comparison::new(request(arguments, progress)?, None, progress)?;
        let job = JobComparison::new(&comparison, None, progress, &|_| {})?;
        write_files(arguments, Report { comparison: &comparison, job: Some(&job) })?;
        Ok((comparison, job))
    })?;
    let report = Report { comparison: &comparison, job: Some(&job) };
    print(summary::write(report, arguments.format, language))?;
    let status = exit_status(report, arguments.fail_above, language);
    // Freeing millions of rows only delays the exit, but an unpacked archive has to be removed.
    if comparison.request.runs.all(|run| run.unpacked.is_none()) {
        std::mem::forget((comparison, job));
    }
    status
}

fn request(arguments: &Compare, progress: &Progress) -> Result<Request> {
    let options = &arguments.options;
    let corrections = options.corrections()?;
    let wanted = Pair::new((&arguments.base, &arguments.base_run), (&arguments.cand, &arguments.cand_run));
    let runs = Pair::in_parallel(|side| pick_run(wanted[side].0, wanted[side].1.as_deref(), side, progress));
    Ok(Request {
        runs: runs.transpose()?,
        choices: options.choices(),
        step_marker: options.step_marker.clone(),
        corrections,
        match_shapes: options.match_shapes,
    })
}

fn pick_run(path: &Path, name: Option<&str>, side: Side, progress: &Progress) -> Result<Arc<Run>> {
    let mut runs = read::find_runs(path, progress)?;
    let place = name.map_or((runs.len() == 1).then_some(0), |name| runs.iter().position(|run| run.name == name));
    let Some(place) = place else {
        let names: Vec<String> = runs.iter().map(|run| format!("\"{}\"", run.name)).collect();
        let message = Message::new("pick-a-run").with("flag", Value::text(format!("--{}-run", side.key())));
        return Err(message.with("runs", Value::text(names.join(", "))).in_file(path));
    };
    Ok(runs.swap_remove(place).into())
}

fn write_files(arguments: &Compare, report: Report) -> Result<()> {
    let tables = report.tables();
    let in_folder = arguments.out.iter().flat_map(|folder| tables.iter().map(|table| csv::path_in(folder, table)));
    export::spare_inputs(in_folder.chain(arguments.xlsx.clone()), &report.comparison.request.runs)?;
    let (folder, workbook) = rayon::join(
        || arguments.out.as_ref().map_or(Ok(()), |folder| csv::write_folder(&tables, folder)),
        || arguments.xlsx.as_ref().map_or(Ok(()), |path| xlsx::write(&tables, path)),
    );
    folder.and(workbook)
}

fn exit_status(report: Report, fail_above: Option<f64>, language: Language) -> Result<ExitCode> {
    let comparison = report.comparison;
    // A script must not take a part of the job for the whole.
    if report.damage().into_iter().inspect(|cause| complain(cause, language)).count() > 0 {
        return Ok(ERROR.into());
    }
    let Some(percent) = fail_above else { return Ok(ExitCode::SUCCESS) };
    if !comparison.summary.regressed(percent).ok_or_else(|| Message::new("gate-unknown"))? {
        return Ok(ExitCode::SUCCESS);
    }
    let share = comparison.summary.step().values.ratio().map(|ratio| Value::Number(ratio - 1.0, Unit::Share));
    complain(&Message::new("gate-failed").with("share", share).with("limit", Value::text(percent)), language);
    Ok(REGRESSION.into())
}

fn with_progress_bar<T>(work: impl FnOnce(&Progress) -> Result<T>) -> Result<T> {
    const TICK: Duration = Duration::from_millis(100);
    let progress = &Progress::default();
    if !std::io::stderr().is_terminal() {
        return work(progress);
    }
    std::thread::scope(|threads| {
        let (_working, finished) = mpsc::channel::<()>();
        threads.spawn(move || {
            let style = ProgressStyle::with_template("{bar:40} {percent:>3}% {elapsed}").expect("a valid template");
            let bar = ProgressBar::new(1000).with_style(style);
            while finished.recv_timeout(TICK) == Err(mpsc::RecvTimeoutError::Timeout) {
                bar.set_position((progress.fraction() * 1000.0) as u64);
            }
            bar.finish_and_clear();
        });
        work(progress)
    })
}
