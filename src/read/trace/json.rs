//! JSON values as text, found without decoding them.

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
    pub fn object(&mut self, mut member: impl FnMut(&mut Self, &'a str) -> Result<(), Stop>) -> Result<(), Stop> {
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
    IgnoredAny::deserialize(&mut parser)
        .map_err(|error| if error.is_eof() { Stop::Incomplete } else { Stop::Damaged })?;
    Ok(parser.into_iter::<IgnoredAny>().byte_offset())
}

/// The length of a string without escapes, or of a number without sign or exponent. Nearly all keys and values are
/// such, and setting up the parser would cost more than reading them.
#[inline(always)]
fn plain_length(text: &[u8]) -> Option<usize> {
    let after_digits = |from| find(text, from, |word| above(word ^ each(b'0'), 9));
    let whole = match text.first()? {
        b'"' => {
            let end =
                find(text, 1, |word| below(word ^ each(b'"'), 1) | below(word ^ each(b'\\'), 1) | below(word, b' '))?;
            return (text[end] == b'"').then_some(end + 1);
        }
        b'0' => 1,
        b'1'..=b'9' => after_digits(1)?,
        _ => return None,
    };
    let end = if *text.get(whole)? == b'.' { after_digits(whole + 1).filter(|&end| end > whole + 1)? } else { whole };
    matches!(text[end], b',' | b'}' | b'\n').then_some(end)
}

/// The first byte from `at` on whose high bit `marks` sets, looking at eight at a time. The last few are not seen.
#[inline(always)]
fn find(text: &[u8], mut at: usize, marks: impl Fn(u64) -> u64) -> Option<usize> {
    loop {
        match marks(u64::from_le_bytes(*text.get(at..at + 8)?.first_chunk()?)) & each(0x80) {
            0 => at += 8,
            found => return Some(at + found.trailing_zeros() as usize / 8),
        }
    }
}

const fn each(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

// In these two a carry can mark a byte wrongly, but only after one that is marked rightly.
const fn below(word: u64, bound: u8) -> u64 {
    word.wrapping_sub(each(bound)) & !word
}

const fn above(word: u64, bound: u8) -> u64 {
    word.wrapping_add(each(0x7f - bound)) | word
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortcut_agrees_with_the_parser() {
        for sample in [r#""abcdefghijk""#, r#""""#, "1736408883000050.123", "0", "0.5", "7"] {
            let text = format!("{sample}, \"next\": 1}}");
            assert_eq!(plain_length(text.as_bytes()), Some(sample.len()));
            for (at, letter) in (0..=sample.len()).flat_map(|at| ('\0'..='ÿ').map(move |letter| (at, letter))) {
                let mut text = text.clone();
                text.insert(at, letter);
                assert!(plain_length(text.as_bytes()).is_none_or(|plain| length(&text) == Ok(plain)), "{text}");
            }
        }
    }
}
