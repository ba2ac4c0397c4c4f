use std::io::Write;
use std::path::{Path, PathBuf};

use flate2::write::GzEncoder;
use tempfile::TempDir;
use twintrace::model::{Capture, Message, Name, Progress, Result, Value};
use twintrace::read::{self, Run, Source};

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("性能 数据 %20 ").tempdir().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }
}

pub fn find(path: &Path) -> Result<Vec<Run>> {
    read::find_runs(path, &Progress::default())
}

pub fn only_run(path: &Path) -> Result<Run> {
    let [run] = find(path)?.try_into().unwrap();
    Ok(run)
}

pub fn load(source: &Source) -> Result<Capture> {
    read::load(source, &Progress::default())
}

/// The first capture of the only run under `path`.
pub fn open(path: &Path) -> Result<Capture> {
    load(&only_run(path)?.ranks[0].captures[0])
}

/// Opens a lone file.
pub fn read(name: &str, content: impl AsRef<[u8]>) -> Result<Capture> {
    open(&Folder::new().write(name, content))
}

pub fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// The message under any that only add a path or a consequence.
pub fn cause(message: &Message) -> &Message {
    match message.value("cause") {
        Some(Value::Message(inner)) if matches!(message.key, "in-file" | "read-left-out") => cause(inner),
        _ => message,
    }
}

/// The key of the cause, and the byte that it names.
pub fn failure<T>(result: Result<T>) -> (&'static str, Option<usize>) {
    let error = result.err().expect("a failure");
    assert_eq!(error.key, "in-file");
    (cause(&error).key, cause(&error).value("byte").and_then(Value::number).map(|byte| byte as usize))
}

/// Each notice's key and count.
pub fn notices(messages: &[Message]) -> Vec<(&'static str, usize)> {
    let count = |message: &Message| message.value("count").and_then(Value::number).unwrap_or(1.0) as usize;
    messages.iter().map(|message| (cause(message).key, count(message))).collect()
}

pub fn without_notices(capture: Capture) -> Capture {
    Capture { notices: Vec::new(), ..capture }
}

pub fn texts(names: &[Name]) -> Vec<&'static str> {
    names.iter().map(Name::as_str).collect()
}

pub fn text(name: Option<Name>) -> Option<&'static str> {
    name.map(|name| name.as_str())
}

/// What the allocator held at each level beyond the blocks that we know of.
pub fn untracked_bytes(capture: &Capture, device: i32) -> Vec<i64> {
    let (blocks, levels) = (&capture.memory.allocations, &capture.memory.levels);
    let mut changes = vec![0; levels.len() + 1];
    for block in blocks.ids().filter(|&block| blocks.device[block] == device) {
        changes[blocks.counted_in[block].start as usize] += blocks.bytes[block];
        changes[blocks.counted_in[block].end as usize] -= blocks.bytes[block];
    }
    let mut tracked = 0;
    let untracked = |row: usize| {
        tracked += changes[row];
        (levels.device[row] == device).then_some(levels.allocated[row] - tracked)
    };
    (0..levels.len()).filter_map(untracked).collect()
}
