//! Generated inputs.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use twintrace::demo::{Format, Job};
use twintrace::model::{Pair, Side};

/// A pair of Kineto runs, each of which leaves out its own 2% of the calls.
#[derive(Clone, Copy)]
pub struct Shape {
    pub ranks: usize,
    pub steps: usize,
    /// Outermost calls in each step. Each launches a kernel from its innermost operator.
    pub calls: usize,
    pub depth: usize,
    /// Calls repeat their names with this period.
    pub names: usize,
    pub threads: usize,
    /// The candidate has other names.
    pub unrelated: bool,
    /// The candidate picks its names at random.
    pub shuffled: bool,
}

impl Shape {
    pub const USUAL: Self =
        Self { ranks: 1, steps: 1, calls: 1_000, depth: 2, names: 97, threads: 1, unrelated: false, shuffled: false };

    /// Replaces the pair that was in `folder`.
    pub fn write(self, folder: &Path) -> Pair<PathBuf> {
        Pair::in_parallel(|side| {
            let run = folder.join(side.key());
            _ = std::fs::remove_dir_all(&run);
            std::fs::create_dir_all(&run).unwrap();
            for rank in 0..self.ranks {
                let mut out = BufWriter::new(File::create(run.join(format!("rank{rank}.json"))).unwrap());
                self.write_rank(&mut out, side, rank).and_then(|()| out.flush()).unwrap();
            }
            run
        })
    }

    fn write_rank(self, out: &mut impl Write, side: Side, rank: usize) -> io::Result<()> {
        let mut random = fastrand::Rng::with_seed((2 * rank + side as usize) as u64);
        let prefix = if self.unrelated { side.key() } else { "op" };
        let (period, mut now, mut id) = (2 * self.depth + 20, 1_700_000_000_000_000, 0);
        write!(out, r#"{{"distributedInfo": {{"rank": {rank}, "world_size": {}}}, "traceEvents": [{{}}"#, self.ranks)?;
        let mut event = |category: &str,
                         name: std::fmt::Arguments,
                         lane: (usize, usize),
                         time: (usize, usize),
                         args: std::fmt::Arguments| {
            let ((pid, tid), (ts, dur)) = (lane, time);
            write!(
                out,
                ",\n  {{\n    \"ph\": \"X\", \"cat\": \"{category}\", \"name\": \"{name}\", \"pid\": {pid}, \"tid\": {tid},\n    \"ts\": {ts}.125, \"dur\": {dur}.5,\n    \"args\": {{{args}}}\n  }}"
            )
        };
        for step in 0..self.steps {
            event(
                "user_annotation",
                format_args!("ProfilerStep#{step}"),
                (9, 9),
                (now, self.calls * period - 1),
                format_args!(""),
            )?;
            for call in 0..self.calls {
                let name =
                    if self.shuffled && side == Side::Cand { random.usize(..self.names) } else { call % self.names };
                let (host, size) = ((9, 9 + call % self.threads), 64 << (name % 7));
                if random.f64() >= 0.02 || self.calls < 10 {
                    id += 1;
                    for level in 0..self.depth {
                        let inputs = format_args!(
                            r#""External id": {id}, "Input Dims": [[32, {size}], [{size}]], "Input type": ["float", "float"]"#
                        );
                        event(
                            "cpu_op",
                            format_args!("aten::{prefix}{name}_{}", level.min(1)),
                            host,
                            (now + level, period - 2 * level - 2),
                            inputs,
                        )?;
                    }
                    event(
                        "cuda_runtime",
                        format_args!("cudaLaunchKernel"),
                        host,
                        (now + self.depth, 4),
                        format_args!(r#""correlation": {id}"#),
                    )?;
                    let kernel = format_args!(
                        "void at::native::elementwise_kernel<128, 2, at::native::{prefix}{name}<float> >(int)"
                    );
                    let launch = format_args!(
                        r#""device": 0, "stream": 7, "correlation": {id}, "grid": [{size}, 1, 1], "block": [128, 1, 1]"#
                    );
                    event("kernel", kernel, (0, 7), (now + self.depth + 6, 5 + random.usize(..3)), launch)?;
                }
                now += period;
            }
        }
        write!(out, "]}}")
    }
}

/// The demo's job, with one rank, in each form that can be written.
pub fn every_form(folder: &Path, layers: u32) -> Vec<(&'static str, Pair<PathBuf>)> {
    let write =
        |name, format| Job { format, layers, ranks: 1, ..Job::default() }.write(&folder.join(name)).unwrap().paths;
    let (ascend, kineto) = (write("ascend", Format::Ascend), write("kineto", Format::Kineto));
    let files = |run: &Path| {
        let entries = walkdir::WalkDir::new(run).into_iter().flatten().map(|entry| entry.into_path());
        entries.filter(|path| path.is_file()).collect::<Vec<_>>()
    };
    let packed = |runs: &Pair<PathBuf>, extension: &str, pack: &dyn Fn(&Path, File) -> io::Result<()>| {
        runs.each(|run| {
            let path = run.with_extension(extension);
            pack(run, File::create(&path).unwrap()).unwrap();
            path
        })
    };
    let gzip = |file| GzEncoder::new(file, Compression::default());
    let gzipped =
        packed(&kineto, "json.gz", &|run, out| io::copy(&mut File::open(&files(run)[0])?, &mut gzip(out)).map(drop));
    let tarred = packed(&ascend, "tar.gz", &|run, out| tar::Builder::new(gzip(out)).append_dir_all("run", run));
    let zipped = packed(&ascend, "zip", &|run, out| {
        let mut archive = zip::ZipWriter::new(out);
        for path in files(run) {
            archive.start_file_from_path(path.strip_prefix(run).unwrap(), zip::write::SimpleFileOptions::default())?;
            io::copy(&mut File::open(path)?, &mut archive)?;
        }
        Ok(archive.finish().map(drop)?)
    });
    let table = ascend.each(|run| files(run).into_iter().find(|path| path.ends_with("kernel_details.csv")).unwrap());
    vec![
        ("Ascend text", ascend),
        ("Kineto", kineto),
        ("gzip", gzipped),
        ("tar.gz", tarred),
        ("zip", zipped),
        ("CSV only", table),
    ]
}
