//! Parses a stream in chunks, on every core, with the result of parsing it in one piece.
//!
//! A chunk is cut at a `}, {` and parsed on the guess that an event starts there. The guess is proved when the
//! text before it has been parsed to exactly that point. Otherwise the result is dropped, and the chunk is parsed
//! again behind what was left over.

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::decode::Decoder;
use super::document::{Parsed, Place, parse};
use super::lanes::Registry;
use super::rows::Collected;
use crate::model::{Message, Result};
use crate::read::input::{self, Input};
use crate::read::limits;

/// Returns the text's length if it is an array that ends between two events, without its bracket.
pub fn read(input: Input, chunk_bytes: usize, registry: &Registry, collected: &mut Collected) -> Result<Option<u64>> {
    // A fixed set of buffers goes round, so that one slow thread cannot make the others fill the memory.
    let (recycle, buffers) = channel();
    (0..2 * rayon::current_num_threads() + 2).for_each(|_| _ = recycle.send(Vec::new()));
    let cutter = Cutter { input, chunk_bytes: chunk_bytes.max(1), buffers, carried: Vec::new(), has_ended: false };
    let sequencer = Mutex::new(Sequencer::new(collected, recycle));
    cutter.enumerate().par_bridge().for_each_init(
        || Decoder::new(registry),
        |decoder, (index, bytes)| {
            let chunk = bytes.map(|bytes| {
                let text = into_text(bytes);
                let guess = parse(&text, if index == 0 { Place::Start } else { Place::Events }, decoder);
                Chunk { text, guess }
            });
            sequencer.lock().unwrap_or_else(PoisonError::into_inner).accept(index, chunk, decoder);
        },
    );
    sequencer.into_inner().unwrap_or_else(PoisonError::into_inner).finish(&mut Decoder::new(registry))
}

/// Each byte that is not UTF-8 becomes a control character. That keeps offsets, and sends its event to repair.
fn into_text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| {
        let mut text = String::with_capacity(error.as_bytes().len());
        for piece in error.as_bytes().utf8_chunks() {
            text.push_str(piece.valid());
            text.extend(piece.invalid().iter().map(|_| '\u{1a}'));
        }
        text
    })
}

struct Cutter {
    input: Input,
    chunk_bytes: usize,
    buffers: Receiver<Vec<u8>>,
    /// What was read past the last cut.
    carried: Vec<u8>,
    has_ended: bool,
}

impl Iterator for Cutter {
    type Item = Result<Vec<u8>>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_ended {
            return None;
        }
        let mut buffer = self.buffers.recv().ok()?;
        let filled = self.fill(&mut buffer);
        self.has_ended |= filled.is_err();
        Some(filled.map(|()| buffer))
    }
}

impl Cutter {
    fn fill(&mut self, buffer: &mut Vec<u8>) -> Result<()> {
        buffer.clear();
        buffer.append(&mut self.carried);
        loop {
            let wanted = self.chunk_bytes.saturating_sub(buffer.len()).max(buffer.len());
            self.has_ended = self.input.append(buffer, wanted.min(limits::EVENT_BYTES - buffer.len()))?;
            if self.has_ended {
                return Ok(());
            }
            if let Some(cut) = last_boundary(buffer) {
                self.carried.extend(buffer.drain(cut..));
                return Ok(());
            }
            if buffer.len() >= limits::EVENT_BYTES {
                return Err(input::too_large(self.input.offset - buffer.len() as u64));
            }
        }
    }
}

/// Where the `{` of the last `}, {` is.
fn last_boundary(bytes: &[u8]) -> Option<usize> {
    memchr::memrchr_iter(b'{', bytes).find(|&open| {
        bytes[..open].trim_ascii_end().strip_suffix(b",").is_some_and(|before| before.trim_ascii_end().ends_with(b"}"))
    })
}

struct Chunk {
    text: String,
    guess: Parsed,
}

/// Takes chunks in any order and commits them in the file's.
struct Sequencer<'a> {
    collected: &'a mut Collected,
    /// Becomes the first failure, which stops the cutter.
    recycle: Result<Sender<Vec<u8>>>,
    waiting: BTreeMap<usize, Result<Chunk>>,
    next: usize,
    /// The end of the proved text, and what has been read beyond it.
    offset: u64,
    place: Place,
    leftover: String,
    /// Waiting until the leftover has doubled keeps the cost of a long value linear.
    retry_at: usize,
    is_array: bool,
    has_events: bool,
}

impl<'a> Sequencer<'a> {
    fn new(collected: &'a mut Collected, recycle: Sender<Vec<u8>>) -> Self {
        Self {
            collected,
            recycle: Ok(recycle),
            waiting: BTreeMap::new(),
            next: 0,
            offset: 0,
            place: Place::Start,
            leftover: String::new(),
            retry_at: 0,
            is_array: false,
            has_events: false,
        }
    }

    fn accept(&mut self, index: usize, chunk: Result<Chunk>, decoder: &mut Decoder) {
        self.waiting.insert(index, chunk);
        while self.recycle.is_ok()
            && let Some(chunk) = self.waiting.remove(&self.next)
        {
            if let Err(failure) = chunk.and_then(|chunk| self.take(chunk, decoder)) {
                self.recycle = Err(failure);
            }
            self.next += 1;
        }
    }

    fn take(&mut self, Chunk { text, guess }: Chunk, decoder: &mut Decoder) -> Result<()> {
        if self.next == 0 || (self.leftover.is_empty() && self.place == Place::Events) {
            self.commit(&text, guess)?;
        } else {
            self.leftover.push_str(&text);
            if self.leftover.len() >= self.retry_at {
                self.parse_leftover(decoder)?;
            }
        }
        if let Ok(recycle) = &self.recycle {
            _ = recycle.send(text.into_bytes());
        }
        Ok(())
    }

    fn parse_leftover(&mut self, decoder: &mut Decoder) -> Result<()> {
        let text = std::mem::take(&mut self.leftover);
        self.commit(&text, parse(&text, self.place, decoder))
    }

    fn commit(&mut self, text: &str, parsed: Parsed) -> Result<()> {
        self.offset += parsed.length as u64;
        self.place = parsed.place;
        self.is_array |= parsed.opens_array;
        self.has_events |= parsed.opens_events;
        self.leftover = text[parsed.length..].to_owned();
        self.retry_at = (2 * self.leftover.len()).min(limits::EVENT_BYTES);
        match () {
            () if parsed.is_damaged && self.place == Place::Start => Err(Message::new("read-not-a-trace")),
            () if parsed.is_damaged => Err(Message::new("read-damaged").with("byte", input::byte(self.offset))),
            () if self.leftover.len() > limits::EVENT_BYTES => Err(input::too_large(self.offset)),
            () => self.collected.add(parsed.rows),
        }
    }

    fn finish(mut self, decoder: &mut Decoder) -> Result<Option<u64>> {
        self.recycle.as_ref().map_err(Message::clone)?;
        self.parse_leftover(decoder)?;
        let length = self.offset + self.leftover.len() as u64;
        match self.place {
            _ if !self.leftover.is_empty() => Err(input::cut_off(length)),
            Place::End if !self.has_events => Err(Message::new("read-not-a-trace")),
            Place::End => Ok(None),
            Place::Members if self.is_array => Ok(None),
            Place::Events if self.is_array => Ok(Some(length)),
            _ => Err(input::cut_off(length)),
        }
    }
}
