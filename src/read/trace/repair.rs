//! Mends the faults that profilers write into JSON: unescaped quotes, backslashes and control characters, and
//! bare words for numbers. It runs only on a value that the strict parser has refused.

use std::sync::LazyLock;

use regex::Regex;

#[derive(Debug, PartialEq, Eq)]
pub enum Repair {
    /// The value as JSON, and the length of the text that it stands for.
    Done(String, usize),
    /// The text ends before the value does.
    Incomplete,
    Hopeless,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

// What may follow the quote that ends a string. None of these looks past a `},`, where a chunk may end.
static AFTER_KEY: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*:"));
static AFTER_ITEM: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^\s*(,\s*["\[{\w-]|\]\s*[,\]}])"#));
static AFTER_MEMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^\s*(,\s*"[^"{}]*"\s*:|\}\s*([,\]}]|$))"#));
static BEFORE_EVENT_KEY: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^\s*,\s*"(ph|cat|pid|tid|ts|dur|args)"\s*:"#));
static ENDS_IN_KEY: LazyLock<Regex> = LazyLock::new(|| pattern(r#""\w+$"#));
static NOT_A_NUMBER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?i)([+-]?(inf(inity)?|nan(\(\w+\))?)|n/a|none|true|false)$"));

/// Mends the value that `text` starts with.
pub fn repair(text: &str) -> Repair {
    let mut mender = Mender { rest: text, json: String::new(), open: Vec::new(), has_time: false };
    match mender.value() {
        Ok(()) => Repair::Done(mender.json, text.len() - mender.rest.len()),
        Err(failure) => failure,
    }
}

struct Mender<'a> {
    rest: &'a str,
    json: String,
    /// The brackets that are not yet closed.
    open: Vec<char>,
    has_time: bool,
}

impl Mender<'_> {
    fn value(&mut self) -> Result<(), Repair> {
        loop {
            self.rest = self.rest.trim_ascii_start();
            match self.rest.chars().next().ok_or(Repair::Incomplete)? {
                '"' => self.string()?,
                mark @ ('{' | '[' | '}' | ']' | ',' | ':') => self.punctuation(mark)?,
                _ => self.word()?,
            }
            if self.open.is_empty() {
                return Ok(());
            }
        }
    }

    fn punctuation(&mut self, mark: char) -> Result<(), Repair> {
        match mark {
            '{' | '[' => self.open.push(mark),
            '}' if self.open.pop() != Some('{') => return Err(Repair::Hopeless),
            ']' if self.open.pop() != Some('[') => return Err(Repair::Hopeless),
            _ => {}
        }
        if matches!(mark, ',' | '}') && self.json.ends_with(':') {
            self.json.push_str("null");
        }
        self.json.push(mark);
        self.rest = &self.rest[1..];
        Ok(())
    }

    fn word(&mut self) -> Result<(), Repair> {
        let (word, rest) = self.rest.split_at(self.rest.find([',', '}', ']']).ok_or(Repair::Incomplete)?);
        let word = word.trim_ascii_end();
        let is_json = !word.contains(['"', ':']) && serde_json::from_str::<serde::de::IgnoredAny>(word).is_ok();
        if !is_json && !NOT_A_NUMBER.is_match(word) {
            return Err(Repair::Hopeless);
        }
        self.json.push_str(if is_json { word } else { "null" });
        self.rest = rest;
        Ok(())
    }

    fn string(&mut self) -> Result<(), Repair> {
        let inside = &self.rest[1..];
        let is_key = self.open.last() == Some(&'{') && !self.json.ends_with(':');
        let end = self.closing_quote(inside, is_key)?;
        self.has_time |= is_key && self.open.len() == 1 && &inside[..end] == "ts";
        self.json.push_str(&quoted(&inside[..end]));
        self.rest = &inside[end + 1..];
        Ok(())
    }

    fn closing_quote(&self, inside: &str, is_key: bool) -> Result<usize, Repair> {
        let (mut has_stray, mut has_escaped) = (false, false);
        for (at, _) in inside.match_indices('"') {
            let (before, after) = (&inside[..at], &inside[at + 1..]);
            let is_escaped = before.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
            let is_in_event = self.open.len() == 1;
            let closes = match self.open.last() {
                _ if is_key => !is_escaped && AFTER_KEY.is_match(after),
                Some('[') => !is_escaped && AFTER_ITEM.is_match(after),
                // Text with quotes in it may look like JSON, so it takes one of the event's own keys to end it.
                _ if has_stray && is_in_event && !self.has_time => BEFORE_EVENT_KEY.is_match(after),
                // A Windows path may end in a backslash.
                _ => AFTER_MEMBER.is_match(after) && !(is_escaped && has_escaped),
            };
            // A key that holds the start of the next would cost the event a member.
            if closes && is_key && is_in_event && has_stray && ENDS_IN_KEY.is_match(before) {
                return Err(Repair::Hopeless);
            }
            if closes {
                return Ok(at);
            }
            has_stray |= !is_escaped;
            has_escaped |= is_escaped;
            // The string has run into another event, so text is missing here.
            if before.ends_with("\"ph") || before.ends_with("\"ts") {
                return Err(Repair::Hopeless);
            }
        }
        Err(Repair::Incomplete)
    }
}

/// The text as a JSON string. If one backslash is not an escape then none is: the writer did not escape them.
fn quoted(text: &str) -> String {
    let text = text.replace(|letter: char| letter < ' ', "\u{fffd}");
    let as_written = format!("\"{text}\"");
    if serde_json::from_str::<String>(&as_written).is_ok() {
        as_written
    } else {
        serde_json::Value::from(text).to_string()
    }
}
