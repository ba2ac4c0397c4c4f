//! Wall time and peak memory of whole commands. Needs GNU time.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use twintrace::model::Pair;

#[derive(Clone, Copy)]
pub struct Measured {
    pub seconds: f64,
    pub mebibytes: f64,
}

/// One section's scratch folder, in which commands run.
pub struct Runner(tempfile::TempDir);

impl Runner {
    pub fn new(section: &str) -> Self {
        println!("\n{section}");
        Self(tempfile::tempdir().unwrap())
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    pub fn compare(&self, name: &str, pair: &Pair<PathBuf>, flags: &[&str]) -> Measured {
        self.compare_on(0, name, pair, flags)
    }

    /// Zero threads stands for all cores.
    pub fn compare_on(&self, threads: usize, name: &str, pair: &Pair<PathBuf>, flags: &[&str]) -> Measured {
        let Pair { base, cand } = pair.each(|path| path.to_str().unwrap());
        let command = [&[env!("CARGO_BIN_EXE_twintrace"), "compare", base, cand], flags].concat();
        let measured = self.median(&command, threads).expect("the comparison succeeds");
        let files = pair.iter().flat_map(|(_, path)| walkdir::WalkDir::new(path)).flatten();
        let megabytes = files.filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum::<u64>() as f64 / 1e6;
        println!("{}  {megabytes:>8.1} MB in {:>6.0} MB/s", measured.row(name), megabytes / measured.seconds);
        measured
    }

    pub fn peer(&self, name: &str, command: &[&str]) -> Option<Measured> {
        let measured = self.median(command, 0);
        println!("{}", measured.map_or(format!("  {name}: not installed, or failed"), |measured| measured.row(name)));
        measured
    }

    /// The median of three runs, or of nine where they are short.
    fn median(&self, command: &[&str], threads: usize) -> Option<Measured> {
        let mut runs = vec![self.once(command, threads)?];
        for _ in 1..if runs[0].seconds < 1.0 { 9 } else { 3 } {
            runs.push(self.once(command, threads)?);
        }
        runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        Some(runs[runs.len() / 2])
    }

    fn once(&self, command: &[&str], threads: usize) -> Option<Measured> {
        let mut timed = Command::new("time");
        timed.args(["--format", "%M", "--output", "peak"]).args(command).current_dir(self.folder());
        timed.env("RAYON_NUM_THREADS", threads.to_string()).stdout(Stdio::null()).stderr(Stdio::null());
        let start = Instant::now();
        let succeeded = timed.status().expect("GNU time is installed").success();
        let seconds = start.elapsed().as_secs_f64();
        let kibibytes: f64 = std::fs::read_to_string(self.folder().join("peak")).ok()?.trim().parse().ok()?;
        succeeded.then_some(Measured { seconds, mebibytes: kibibytes / 1024.0 })
    }
}

impl Measured {
    fn row(self, name: &str) -> String {
        format!("  {name:<34} {:>8.3} s {:>7.0} MiB", self.seconds, self.mebibytes)
    }
}
