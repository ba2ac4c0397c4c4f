use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value as Json, json};
use tempfile::TempDir;
use twintrace::analysis::Choice;
use twintrace::compare::{Comparison, Request};
use twintrace::demo::{Job, Written};
use twintrace::model::{Pair, Progress};
use twintrace::read;

pub const MIB: f64 = 1024.0 * 1024.0;

pub fn real(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("TWINTRACE_TRACES").expect("TWINTRACE_TRACES is set")).join(path)
}

pub fn compare(base: &Path, cand: &Path) -> Arc<Comparison> {
    let progress = Progress::default();
    let runs = Pair::new(base, cand).map(|path| Arc::new(read::find_runs(path, &progress).unwrap().remove(0)));
    Arc::new(Comparison::new(Request::new(runs), None, &progress).unwrap())
}

/// A folder that lasts as long as the test.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn write(&self, name: &str, content: &str) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::write(&path, content).unwrap();
        path
    }

    pub fn simulate(&self, job: &Job) -> Written {
        job.write(self.0.path()).unwrap()
    }
}

/// A Kineto trace of one thread. Times are microseconds.
#[derive(Default)]
pub struct Trace {
    events: Vec<Json>,
    allocated: i64,
    reserved: i64,
    /// Unless it is the usual one.
    stream: Option<i64>,
}

impl Trace {
    fn slice(mut self, category: &str, name: &str, (start, end): (i64, i64), args: Json) -> Self {
        let lane = if category == "kernel" { (0, self.stream.unwrap_or(7)) } else { (1, 1) };
        let (pid, tid, dur) = (lane.0, lane.1, end - start);
        self.events.push(json!({"ph": "X", "cat": category, "name": name, "pid": pid, "tid": tid, "ts": start, "dur": dur, "args": args}));
        self
    }

    pub fn step(self, number: i64, span: (i64, i64)) -> Self {
        self.slice("user_annotation", &format!("ProfilerStep#{number}"), span, json!({}))
    }

    pub fn call(self, name: &str, span: (i64, i64)) -> Self {
        self.slice("cpu_op", name, span, json!({}))
    }

    pub fn kernel(self, name: &str, launch: i64, span: (i64, i64)) -> Self {
        let args = json!({"correlation": self.events.len(), "device": 0});
        self.slice("cuda_runtime", "cudaLaunchKernel", (launch, launch + 1), args.clone())
            .slice("kernel", name, span, args)
    }

    /// For the kernels that follow.
    pub fn on_stream(self, stream: i64) -> Self {
        Self { stream: Some(stream), ..self }
    }

    /// Sets the allocator's totals, as blocks from before the capture would.
    pub fn holding(self, allocated: i64, reserved: i64) -> Self {
        Self { allocated, reserved, ..self }
    }

    /// Negative `bytes` release. Events must come in order of time.
    pub fn memory(mut self, at: i64, address: i64, bytes: i64) -> Self {
        self.allocated += bytes;
        self.reserved = self.reserved.max(self.allocated);
        let args = json!({"Bytes": bytes, "Addr": address, "Device Id": 0, "Device Type": 1,
            "Total Allocated": self.allocated, "Total Reserved": self.reserved});
        self.events.push(json!({"ph": "i", "cat": "cpu_instant_event", "name": "[memory]", "pid": 1, "tid": 1, "ts": at, "args": args}));
        self
    }

    pub fn text(&self) -> String {
        json!({"schemaVersion": 1, "traceEvents": self.events}).to_string()
    }

    /// With only these steps in scope.
    pub fn against_in(&self, cand: &Self, steps: &str) -> Arc<Comparison> {
        let all = self.against(cand);
        let choice = Choice { steps: Some(steps.parse().unwrap()), ..Choice::default() };
        let request = Request {
            choices: Pair::new(choice.clone(), choice),
            ..Request::new(all.scopes.each(|scope| scope.run.clone()))
        };
        Arc::new(Comparison::new(request, Some(&all), &Progress::default()).unwrap())
    }

    pub fn against(&self, cand: &Self) -> Arc<Comparison> {
        let folder = Folder::new();
        compare(&folder.write("base.json", &self.text()), &folder.write("cand.json", &cand.text()))
    }
}
