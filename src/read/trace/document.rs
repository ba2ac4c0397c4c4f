//! The JSON around the events: a bare array, or an object with `traceEvents` among other members.

use serde_json::Value as Json;

use super::decode::Decoder;
use super::event::Event;
use super::json::{Cursor, Stop};
use super::lanes::Registry;
use super::repair::{Repair, repair};
use super::rows::Rows;
use crate::read::settings::Members;

/// Where in the document a piece of text starts or stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Start,
    /// Between the top-level object's members, or after a bare array.
    Members,
    /// Between events.
    Events,
    End,
}

pub struct Parsed {
    pub rows: Rows,
    /// How much text was used, and where that leaves the document.
    pub length: usize,
    pub place: Place,
    /// What follows the used text is not the start of anything valid.
    pub is_damaged: bool,
    pub opens_array: bool,
    pub opens_events: bool,
}

/// Parses as many whole events and members as `text` has.
pub fn parse(text: &str, place: Place, decoder: &mut Decoder) -> Parsed {
    let mut parsed =
        Parsed { rows: Rows::default(), length: 0, place, is_damaged: false, opens_array: false, opens_events: false };
    let mut event = Event::default();
    loop {
        let gap =
            text.as_bytes()[parsed.length..].iter().take_while(|&&byte| byte == b',' || byte.is_ascii_whitespace());
        parsed.length += gap.count();
        let rest = &text[parsed.length..];
        let Some(first) = rest.bytes().next() else { return parsed };
        let step = match (parsed.place, first) {
            (Place::Events, b'{') => {
                read_event(rest, &mut event, decoder, &mut parsed.rows).map(|n| (n, Place::Events))
            }
            (Place::Start, b'[') => Ok((1, Place::Events)),
            (Place::Start, b'{') | (Place::Events, b']') => Ok((1, Place::Members)),
            (Place::Members, b'"') => read_member(rest, &mut parsed.rows),
            (Place::Members, b'}') => Ok((1, Place::End)),
            _ => Err(Stop::Damaged),
        };
        match step {
            Ok((length, place)) => {
                parsed.opens_array |= (parsed.place, place) == (Place::Start, Place::Events);
                parsed.opens_events |= parsed.place != Place::Events && place == Place::Events;
                parsed.length += length;
                parsed.place = place;
            }
            Err(stop) => return Parsed { is_damaged: stop == Stop::Damaged, ..parsed },
        }
    }
}

fn read_event<'a>(text: &'a str, event: &mut Event<'a>, decoder: &mut Decoder, rows: &mut Rows) -> Result<usize, Stop> {
    match event.parse(text) {
        Ok(length) => {
            decoder.decode(event, rows);
            Ok(length)
        }
        Err(stop) => {
            let (json, length) = mended(text, stop)?;
            let mut event = Event::default();
            event.parse(&json).map_err(|_| Stop::Damaged)?;
            decoder.decode(&event, rows);
            rows.repaired += 1;
            Ok(length)
        }
    }
}

fn mended(text: &str, stop: Stop) -> Result<(String, usize), Stop> {
    match if stop == Stop::Incomplete { Repair::Incomplete } else { repair(text) } {
        Repair::Done(json, length) => Ok((json, length)),
        Repair::Incomplete => Err(Stop::Incomplete),
        Repair::Hopeless => Err(Stop::Damaged),
    }
}

fn read_member(text: &str, rows: &mut Rows) -> Result<(usize, Place), Stop> {
    let mut cursor = Cursor { text, at: 0 };
    let key = cursor.key()?.text().into_owned();
    cursor.peek()?;
    let (start, rest) = (cursor.at, &text[cursor.at..]);
    if key == "traceEvents" && rest.starts_with('[') {
        return Ok((start + 1, Place::Events));
    }
    let (json, length) = value_text(rest)?;
    rows.repaired += usize::from(json != rest[..length]);
    // A member that is nested too deeply to be a setting is passed over.
    rows.members.extend(serde_json::from_str(&json).ok().map(|value| (key, value)));
    Ok((start + length, Place::Members))
}

fn value_text(text: &str) -> Result<(String, usize), Stop> {
    let mut cursor = Cursor { text, at: 0 };
    match cursor.value() {
        Ok(value) => Ok((value.0.to_owned(), cursor.at)),
        Err(stop) => mended(text, stop),
    }
}

/// The JSON value that `text` starts with.
pub fn member_value(text: &str) -> Option<Json> {
    serde_json::from_str(&value_text(text).ok()?.0).ok()
}

/// What the first part of a JSON file shows.
pub struct Opening {
    pub members: Members,
    pub is_array: bool,
    pub has_events: bool,
    /// The text ran out among the members, so events may still follow.
    pub needs_more: bool,
    /// The process of the first operator.
    pub pid: Option<i64>,
}

pub fn opening(head: &str) -> Opening {
    let registry = Registry::default();
    let parsed = parse(head, Place::Start, &mut Decoder::new(&registry));
    let thread = parsed.rows.operators.first().map(|(operator, _)| operator.thread);
    Opening {
        is_array: parsed.opens_array,
        has_events: parsed.opens_events,
        needs_more: !parsed.opens_events && !parsed.is_damaged && parsed.place == Place::Members,
        pid: thread.and_then(|thread| registry.lane_key(thread.index()).pid.number()),
        members: parsed.rows.members,
    }
}
