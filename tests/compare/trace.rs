//! Small Kineto traces, built event by event. Times are microseconds.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub events: Vec<Value>,
    /// The host thread of the events that follow.
    pub thread: i64,
    /// The device and stream of the tasks that follow.
    pub lane: (i64, i64),
}

impl Trace {
    pub fn host(&mut self, category: &str, name: &str, start: i64, duration: i64, args: Value) -> &mut Self {
        let thread = 100 + self.thread;
        let event = json!({
            "ph": "X", "cat": category, "name": name, "pid": 100, "tid": thread, "ts": start, "dur": duration, "args": args
        });
        self.events.push(event);
        self
    }

    pub fn step(&mut self, number: i64, start: i64, duration: i64) -> &mut Self {
        self.annotation(&format!("ProfilerStep#{number}"), start, duration)
    }

    pub fn annotation(&mut self, name: &str, start: i64, duration: i64) -> &mut Self {
        self.host("user_annotation", name, start, duration, json!({}))
    }

    pub fn operator(&mut self, name: &str, start: i64, duration: i64) -> &mut Self {
        self.host("cpu_op", name, start, duration, json!({}))
    }

    /// A kernel, or a copy if it is named like one, with its launch.
    pub fn kernel(&mut self, name: &str, launch: i64, start: i64, duration: i64) -> &mut Self {
        let correlation = self.events.len() + 2;
        self.host("cuda_runtime", "cudaLaunchKernel", launch, 0, json!({ "correlation": correlation }));
        self.unlaunched(name, start, duration)
    }

    pub fn unlaunched(&mut self, name: &str, start: i64, duration: i64) -> &mut Self {
        let ((device, stream), category) =
            (self.lane, if name.starts_with("Memcpy") { "gpu_memcpy" } else { "kernel" });
        let args = json!({ "device": device, "stream": stream, "correlation": self.events.len() + 1 });
        let event = json!({
            "ph": "X", "cat": category, "name": name, "pid": device, "tid": stream, "ts": start, "dur": duration, "args": args
        });
        self.events.push(event);
        self
    }

    /// Nested calls written like `layer( mm relu ) add`. Each leaf launches one kernel.
    pub fn calls(&mut self, text: &str) -> &mut Self {
        let mut open = Vec::new();
        for (word, now) in text.split_whitespace().zip((0..).step_by(10)) {
            if let Some(name) = word.strip_suffix('(') {
                open.push((name, now));
            } else if word == ")" {
                let (name, start) = open.pop().unwrap();
                self.operator(name, start, now - start);
            } else {
                self.operator(word, now, 8).kernel(&format!("{word}_kernel"), now + 1, now + 2, 5);
            }
        }
        self
    }

    pub fn write(&self, folder: &Path, name: &str) -> PathBuf {
        let path = folder.join(name);
        std::fs::write(&path, json!({ "traceEvents": self.events }).to_string()).unwrap();
        path
    }
}
