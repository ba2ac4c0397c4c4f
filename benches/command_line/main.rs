//! Times `twintrace compare` on every input form, export and awkward shape, and against its peers.
//!
//! Arguments pick sections by name. Two paths add the sections `peers` and `threads` for that pair.

mod inputs;
mod measure;
mod stages;

use std::path::{Path, PathBuf};

use inputs::Shape;
use measure::{Measured, Runner};
use twintrace::model::Pair;

type Section = (&'static str, fn(&Runner));

const SECTIONS: [Section; 5] =
    [("forms", forms), ("exports", exports), ("shapes", shapes), ("scaling", scaling), ("stages", stages::time)];

fn main() {
    let arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let (paths, names): (Vec<String>, Vec<String>) = arguments.partition(|argument| Path::new(argument).exists());
    if let [base, cand] = &paths[..] {
        let pair = Pair::new(base, cand).map(|path| std::path::absolute(path).unwrap());
        peers(&Runner::new("peers"), &pair);
        threads(&Runner::new("threads"), &pair);
    }
    for (name, section) in SECTIONS {
        if names.iter().any(|wanted| wanted == name) || names.is_empty() && paths.is_empty() {
            section(&Runner::new(name));
        }
    }
}

fn forms(runner: &Runner) {
    for (size, layers) in [("small", 2), ("large", 200)] {
        for (form, pair) in inputs::every_form(&runner.folder().join(size), layers) {
            runner.compare(&format!("{form}, {size}"), &pair, &["--out", "out"]);
        }
    }
    if let Some(traces) = std::env::var_os("TWINTRACE_TRACES") {
        let pair = Pair::new(0, 1).map(|level| Path::new(&traces).join(format!("ascend/alexnet-level{level}-db")));
        runner.compare("SQLite, small", &pair, &["--out", "out"]);
    }
}

fn exports(runner: &Runner) {
    let pair = Shape { calls: 100_000, steps: 1, ..Shape::USUAL }.write(runner.folder());
    for flags in [
        &["--format", "text"],
        &["--format", "markdown"],
        &["--format", "json"],
        &["--out", "out"],
        &["--xlsx", "out.xlsx"],
    ] {
        runner.compare(&flags.join(" "), &pair, flags);
    }
}

fn shapes(runner: &Runner) {
    let one_step = Shape { steps: 1, calls: 200_000, ..Shape::USUAL };
    for (name, shape) in [
        ("200 usual steps", Shape { steps: 200, ..Shape::USUAL }),
        ("one step of 200,000 siblings", one_step),
        ("a million distinct names", Shape { calls: 333_334, names: usize::MAX, ..one_step }),
        ("stacks 100,000 deep", Shape { calls: 4, depth: 100_000, ..one_step }),
        ("2,000 threads", Shape { threads: 2_000, ..one_step }),
        ("100,000 tiny steps", Shape { steps: 100_000, calls: 2, ..Shape::USUAL }),
        ("nothing in common", Shape { unrelated: true, ..one_step }),
        ("the same calls in another order", Shape { shuffled: true, ..one_step }),
    ] {
        runner.compare(name, &shape.write(runner.folder()), &["--out", "out"]);
    }
}

fn scaling(runner: &Runner) {
    type Grow = fn(usize) -> Shape;
    let grown: [(&str, Grow); 3] = [
        ("steps", |times| Shape { steps: 50 * times, ..Shape::USUAL }),
        ("calls in one step", |times| Shape { steps: 1, calls: 50_000 * times, ..Shape::USUAL }),
        ("ranks", |times| Shape { steps: 20, ranks: 2 * times, ..Shape::USUAL }),
    ];
    for (name, shape) in grown {
        let [small, large] = [1, 10].map(|times| {
            runner.compare(&format!("{name} × {times}"), &shape(times).write(runner.folder()), &["--out", "out"])
        });
        print_ratio(&format!("ten times the {name}"), large, small);
    }
}

/// Runs the peers that are on the `PATH`.
fn peers(runner: &Runner, pair: &Pair<PathBuf>) {
    let ours = runner.compare("twintrace", pair, &["--out", "out"]);
    let Pair { base, cand } = pair.each(|path| path.to_str().unwrap());
    let command = ["msprof-analyze", "compare", "-bp", base, "-d", cand, "-o", "peer", "--disable_module"];
    if let Some(theirs) = runner.peer("msprof-analyze", &command) {
        print_ratio("msprof-analyze over twintrace", theirs, ours);
    }
    let loads = pair.each(|path| {
        let timeline = if path.is_dir() { path.join("ASCEND_PROFILER_OUTPUT/trace_view.json") } else { path.clone() };
        runner.peer("Perfetto, loading one side", &["trace_processor_shell", "query", timeline.to_str()?, "select 1"])
    });
    if let Some(Pair { base, cand }) = loads.both() {
        let both = Measured { seconds: base.seconds + cand.seconds, mebibytes: base.mebibytes.max(cand.mebibytes) };
        print_ratio("Perfetto over twintrace", both, ours);
    }
}

fn threads(runner: &Runner, pair: &Pair<PathBuf>) {
    let [one, two] =
        [1, 2].map(|threads| runner.compare_on(threads, &format!("{threads} threads"), pair, &["--out", "out"]));
    let serial = 2.0 * two.seconds / one.seconds - 1.0;
    let predicted = one.seconds * (serial + (1.0 - serial) / 16.0);
    println!("  serial share {:.0}%, which by Amdahl's law gives {predicted:.3} s on 16 cores", serial * 100.0);
}

fn print_ratio(name: &str, over: Measured, under: Measured) {
    println!(
        "  {name}: {:.1}× the time, {:.1}× the memory",
        over.seconds / under.seconds,
        over.mebibytes / under.mebibytes
    );
}
