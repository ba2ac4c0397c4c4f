//! A pair of runs small enough to check by arithmetic.

use std::path::{Path, PathBuf};

use tempfile::TempDir;
use twintrace::model::Pair;

use crate::driver::Driver;
use crate::trace::Trace;

/// The step goes from 10 ms to 14: the matmul from 4 ms to 8, and an activation of 1 ms changes its name.
pub struct Runs {
    pub folder: TempDir,
    pub paths: Pair<PathBuf>,
}

pub const SLOWER: &str = "The step is 4.00 ms slower (+40%), beyond noise.";
pub const FASTER: &str = "The step is 4.00 ms faster (−29%), beyond noise.";

impl Runs {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let write = |name, trace: Trace| write_run(&folder.path().join(name), &trace);
        let paths =
            Pair::new(write("before", steps(4000, "relu", true)), write("改后 run", steps(8000, "clamp", true)));
        Self { folder, paths }
    }

    pub fn open(&self) -> Driver {
        Driver::open(&self.paths.base, &self.paths.cand)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

pub fn write_run(folder: &Path, trace: &Trace) -> PathBuf {
    std::fs::create_dir_all(folder).unwrap();
    trace.write(folder, "trace.json");
    folder.to_owned()
}

/// Five equal steps, which are 6 ms longer than their matmul.
pub fn steps(matmul_us: i64, activation: &str, marked: bool) -> Trace {
    let (mut trace, length) = (Trace::default(), matmul_us + 6000);
    for step in 0..5 {
        let at = step * length;
        match marked {
            true => trace.step(step, at, length),
            false => trace.annotation("iteration", at, length),
        };
        trace.operator("aten::linear", at + 10, 100).operator("aten::mm", at + 20, 80);
        trace.kernel("sgemm", at + 30, at + 500, matmul_us);
        trace.operator(&format!("aten::{activation}"), at + 200, 50);
        trace.kernel(&format!("{activation}_kernel"), at + 210, at + 500 + matmul_us, 1000);
        trace.operator("aten::sum", at + 300, 50).kernel("reduce_kernel", at + 310, at + 1500 + matmul_us, 4000);
    }
    trace
}
