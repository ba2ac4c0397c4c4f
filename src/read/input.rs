//! A file as a stream, gzipped or not.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use super::limits;
use crate::model::{Message, Progress, Result, Unit, Value};

pub struct Input {
    text: Box<dyn Read + Send>,
    file_bytes: Arc<AtomicU64>,
    pub is_gzip: bool,
    /// How much text has been read.
    pub offset: u64,
    pub last_byte: u8,
}

impl Input {
    /// Advances `progress` by the file's own bytes, and fails once it is cancelled.
    pub fn open(path: &Path, progress: &Progress) -> Result<Self> {
        let mut input = Self::open_binary(path, progress)?;
        input.text = Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input.text));
        Ok(input)
    }

    pub fn open_binary(path: &Path, progress: &Progress) -> Result<Self> {
        let file_bytes = Arc::new(AtomicU64::new(0));
        let file = Counted { file: File::open(path)?, bytes: file_bytes.clone(), progress: progress.clone() };
        let mut file = BufReader::with_capacity(32 << 10, file);
        let is_gzip = file.fill_buf()?.starts_with(&[0x1f, 0x8b]);
        let text: Box<dyn Read + Send> = if is_gzip { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
        Ok(Self { text, file_bytes, is_gzip, offset: 0, last_byte: 0 })
    }

    /// Appends up to `bytes` more to `buffer`, and says whether the text has ended.
    pub fn append(&mut self, buffer: &mut Vec<u8>, bytes: usize) -> Result<bool> {
        buffer.reserve_exact(bytes);
        let read = self.take(bytes as u64).read_to_end(buffer);
        Ok(read.map_err(|error| self.failure(error))? < bytes)
    }

    /// Why a read failed.
    pub fn failure(&self, error: impl ToString) -> Message {
        let cause = Message::verbatim(error);
        if self.has_expanded_too_far() {
            expands_too_far()
        } else if self.is_gzip {
            Message::new("read-gzip-damaged").with("byte", byte(self.file_bytes.load(Relaxed))).with("cause", cause)
        } else {
            cause
        }
    }

    fn has_expanded_too_far(&self) -> bool {
        self.offset > limits::unpacked_bytes(self.file_bytes.load(Relaxed))
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.has_expanded_too_far() {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let count = self.text.read(buffer)?;
        self.offset += count as u64;
        self.last_byte = buffer[..count].last().copied().unwrap_or(self.last_byte);
        Ok(count)
    }
}

struct Counted {
    file: File,
    bytes: Arc<AtomicU64>,
    progress: Progress,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.progress.check().map_err(|cancelled| io::Error::other(cancelled.key))?;
        let count = self.file.read(buffer)?;
        self.bytes.fetch_add(count as u64, Relaxed);
        self.progress.advance(count as u64);
        Ok(count)
    }
}

pub fn size(path: &Path) -> u64 {
    path.metadata().map_or(0, |metadata| metadata.len())
}

pub fn byte(offset: u64) -> Value {
    Value::Id(offset as i64)
}

pub fn cut_off(offset: u64) -> Message {
    Message::new("read-cut-off").with("byte", byte(offset))
}

pub fn too_large(offset: u64) -> Message {
    let limit = Value::Number(limits::EVENT_BYTES as f64, Unit::Bytes);
    Message::new("read-value-too-large").with("byte", byte(offset)).with("limit", limit)
}

pub fn expands_too_far() -> Message {
    Message::new("read-expands-too-far").with("limit", Value::count(limits::EXPANSION as usize))
}
