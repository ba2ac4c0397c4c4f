//! One trace event, with its values left as text until they are asked for.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::model::Nanos;
use crate::read::number;

/// A value's JSON text, or nothing where the key is absent.
#[derive(Clone, Copy, Default)]
pub struct Raw<'a>(pub &'a str);

impl<'a> Raw<'a> {
    pub fn present(self) -> Option<Self> {
        (!matches!(self.0, "" | "null")).then_some(self)
    }

    pub fn is_string(self) -> bool {
        self.0.starts_with('"')
    }

    /// Without quotes, and with escapes as they are.
    pub fn bare(self) -> &'a str {
        if self.is_string() { &self.0[1..self.0.len() - 1] } else { self.0 }
    }

    pub fn text(self) -> Cow<'a, str> {
        let bare = self.bare();
        if !bare.contains('\\') {
            return bare.into();
        }
        serde_json::from_str(self.0).map_or(bare.into(), Cow::Owned)
    }

    pub fn integer(self) -> Option<i64> {
        self.bare().parse().ok()
    }

    pub fn float(self) -> Option<f64> {
        self.bare().parse().ok().filter(|number: &f64| number.is_finite())
    }

    pub fn nanos(self) -> Option<Nanos> {
        number::nanos(self.bare())
    }
}

#[derive(Default)]
pub struct Event<'a> {
    pub ph: Raw<'a>,
    pub cat: Raw<'a>,
    pub name: Raw<'a>,
    pub pid: Raw<'a>,
    pub tid: Raw<'a>,
    pub ts: Raw<'a>,
    pub dur: Raw<'a>,
    pub id: Raw<'a>,
    pub args: Vec<(&'a str, Raw<'a>)>,
}

impl<'a> Event<'a> {
    /// Becomes the event that `text` starts with, and returns its length.
    pub fn parse(&mut self, text: &'a str) -> Result<usize, Stop> {
        self.args.clear();
        *self = Self { args: std::mem::take(&mut self.args), ..Self::default() };
        let mut cursor = Cursor { text, at: 0 };
        cursor.object(|cursor, key| {
            let field = match key {
                "ph" => &mut self.ph,
                "cat" => &mut self.cat,
                "name" => &mut self.name,
                "pid" => &mut self.pid,
                "tid" => &mut self.tid,
                "ts" => &mut self.ts,
                "dur" => &mut self.dur,
                "id" => &mut self.id,
                "args" if cursor.peek()? == b'{' => {
                    return cursor.object(|cursor, key| cursor.value().map(|value| self.args.push((key, value))));
                }
                _ => return cursor.value().map(drop),
            };
            cursor.value().map(|value| *field = value)
        })?;
        Ok(cursor.at)
    }

    #[inline]
    pub fn arg(&self, key: &str) -> Raw<'a> {
        self.args.iter().find(|(name, _)| *name == key).map(|(_, value)| *value).unwrap_or_default()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// The text ends before the value does.
    Incomplete,
    Damaged,
}

/// Steps over the members of objects, and has `serde_json` check each key and value and find its end.
/// Its `RawValue` would give the same text, but scans it twice.
pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
}

impl<'a> Cursor<'a> {
    /// The next byte that is not white space.
    #[inline(always)]
    pub fn peek(&mut self) -> Result<u8, Stop> {
        loop {
            match *self.text.as_bytes().get(self.at).ok_or(Stop::Incomplete)? {
                b' ' | b'\n' | b'\r' | b'\t' => self.at += 1,
                byte => return Ok(byte),
            }
        }
    }

    #[inline(always)]
    fn take(&mut self, mark: u8) -> Result<bool, Stop> {
        let is_next = self.peek()? == mark;
        self.at += usize::from(is_next);
        Ok(is_next)
    }

    #[inline(always)]
    pub fn value(&mut self) -> Result<Raw<'a>, Stop> {
        self.peek()?;
        let rest = &self.text[self.at..];
        let length = plain_length(rest.as_bytes()).map_or_else(|| length(rest), Ok)?;
        self.at += length;
        Ok(Raw(&rest[..length]))
    }

    /// A key as it is written, and its colon.
    #[inline(always)]
    pub fn key(&mut self) -> Result<Raw<'a>, Stop> {
        let key = self.value()?;
        if key.is_string() && self.take(b':')? { Ok(key) } else { Err(Stop::Damaged) }
    }

    /// `member` is given each key, and must step over its value.
    #[inline(always)]
    fn object(&mut self, mut member: impl FnMut(&mut Self, &'a str) -> Result<(), Stop>) -> Result<(), Stop> {
        self.take(b'{')?;
        while !self.take(b'}')? {
            let key = self.key()?;
            member(self, key.bare())?;
            if !self.take(b',')? && self.peek()? != b'}' {
                return Err(Stop::Damaged);
            }
        }
        Ok(())
    }
}

#[inline(never)]
fn length(text: &str) -> Result<usize, Stop> {
    let mut parser = serde_json::Deserializer::from_str(text);
    IgnoredAny::deserialize(&mut parser).map_err(|error| if error.is_eof() { Stop::Incomplete } else { Stop::Damaged })?;
    Ok(parser.into_iter::<IgnoredAny>().byte_offset())
}

/// The length of a short string without escapes, or of a whole number. These are nine values in ten, and setting
/// up the parser would cost more than reading them.
#[inline(always)]
fn plain_length(text: &[u8]) -> Option<usize> {
    match text.split_first_chunk::<1>()? {
        ([b'"'], rest) => {
            let end = rest.first_chunk::<32>()?.iter().position(|&byte| byte == b'"' || byte == b'\\' || byte < b' ')?;
            (rest[end] == b'"').then_some(end + 2)
        }
        ([b'1'..=b'9'], rest) => {
            let end = rest.first_chunk::<32>()?.iter().position(|byte| !byte.is_ascii_digit())?;
            matches!(rest[end], b',' | b'}').then_some(end + 1)
        }
        _ => None,
    }
}
