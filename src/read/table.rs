//! CSV by column name, as profilers write it and as spreadsheets save it.

use std::borrow::Cow;
use std::io::{Chain, Cursor, Read, Take};
use std::path::Path;

use csv::StringRecord;

use super::input::{self, Input};
use super::locale::{Locale, is_kept_as_text};
use super::{limits, number};
use crate::model::{MICROSECOND, Message, Nanos, Progress, Result, Value};

/// The header is looked for this far into a file, below any title.
pub const HEAD_BYTES: usize = 16 << 10;
const HEAD_ROWS: usize = 30;

/// The names that one column goes by.
pub type Aliases<'a> = &'a [&'a str];

/// A column's place, or `None` for one that the table lacks, whose cells all read as missing.
pub type Column = Option<usize>;

/// A name without its case, spaces and punctuation, which vary between versions and spreadsheets.
pub fn plain(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}

pub struct Header {
    pub names: Vec<String>,
    delimiter: u8,
    rows_above: usize,
    locale: Locale,
}

impl Header {
    /// The first row of `head` that has all the `required` columns.
    pub fn find(head: &[u8], required: &[Aliases]) -> Option<Self> {
        b",;\t|".iter().find_map(|&delimiter| {
            let rows = reader(delimiter, head).into_byte_records().map_while(|row| row.ok());
            rows.take(HEAD_ROWS).enumerate().find_map(|(rows_above, row)| {
                let names = row.iter().map(|name| String::from_utf8_lossy(name).trim().to_owned()).collect();
                let header = Self { names, delimiter, rows_above, locale: Locale::default() };
                required.iter().all(|aliases| header.column(aliases).is_some()).then_some(header)
            })
        })
    }

    fn locale_of(&self, head: &[u8]) -> Locale {
        // Shapes have commas of their own, and the last row may be cut short.
        let is_measure: Vec<bool> = self.names.iter().map(|name| !plain(name).contains("shape")).collect();
        let head =
            if head.len() < HEAD_BYTES { head } else { &head[..memchr::memrchr2(b'\n', b'\r', head).unwrap_or(0)] };
        let rows: Vec<_> =
            reader(self.delimiter, head).into_byte_records().skip(self.rows_above + 1).flatten().collect();
        let cells = rows.iter().flat_map(|row| row.iter().zip(&is_measure)).filter(|(_, is_measure)| **is_measure);
        Locale::of(self.delimiter, cells.map(|(cell, _)| String::from_utf8_lossy(cell)))
    }

    /// The error for a header that has all but one of the `required` columns, and enough to be recognised.
    pub fn lack(head: &[u8], required: &[Aliases]) -> Option<Message> {
        let has_others = |&one: &usize| Self::find(head, &[&required[..one], &required[one + 1..]].concat()).is_some();
        let missing = (0..required.len()).filter(|_| required.len() > 2).find(has_others)?;
        Some(Message::new("read-column-missing").with("column", Value::text(required[missing][0])))
    }

    pub fn column(&self, aliases: Aliases) -> Column {
        aliases
            .iter()
            .map(|alias| plain(alias))
            .find_map(|alias| self.names.iter().position(|name| plain(name) == alias))
    }
}

fn reader<R: Read>(delimiter: u8, text: R) -> csv::Reader<R> {
    csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text)
}

/// Errors leave out the path; add it with [`Message::in_file`].
pub struct Table {
    pub header: Header,
    rows: csv::Reader<Chain<Cursor<Vec<u8>>, Take<Input>>>,
    /// `None` after the last row.
    record: Option<StringRecord>,
}

impl Table {
    pub fn open(path: &Path, required: &[Aliases], progress: &Progress) -> Result<Self> {
        let mut input = Input::open(path, progress)?;
        let mut head = Vec::new();
        input.append(&mut head, HEAD_BYTES)?;
        let mut header = Header::find(&head, required).ok_or_else(|| {
            let names: Vec<&str> = required.iter().map(|aliases| aliases[0]).collect();
            let lacks_all = || Message::new("read-columns-missing").with("columns", Value::text(names.join(", ")));
            Header::lack(&head, required).unwrap_or_else(lacks_all)
        })?;
        header.locale = header.locale_of(&head);
        let rows = reader(header.delimiter, Cursor::new(head).chain(input.take(0)));
        let mut table = Self { header, rows, record: None };
        for _ in 0..=table.header.rows_above {
            table.advance()?;
        }
        Ok(table)
    }

    pub fn column(&self, aliases: Aliases) -> Column {
        self.header.column(aliases)
    }

    /// The next row that is neither blank nor a sum that someone has added.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>> {
        while self.advance()? && self.record.as_ref().is_some_and(is_filler) {}
        let Some(record) = &self.record else { return Ok(None) };
        let (width, input) = (self.header.names.len(), self.input().get_ref());
        let is_unended = self.rows.position().byte() == input.offset && !b"\r\n".contains(&input.last_byte);
        if record.len() < width && is_unended {
            return Err(input::cut_off(input.offset));
        }
        let row = Row { header: &self.header, record };
        if (width..record.len()).any(|extra| row.text(Some(extra)).is_some()) {
            return Err(Message::new("read-row-too-wide").with("line", row.line()));
        }
        Ok(Some(row))
    }

    fn input(&self) -> &Take<Input> {
        self.rows.get_ref().get_ref().1
    }

    fn advance(&mut self) -> Result<bool> {
        let start = self.rows.position().byte();
        self.rows.get_mut().get_mut().1.set_limit(limits::EVENT_BYTES as u64);
        let mut bytes = self.record.take().unwrap_or_default().into_byte_record();
        let found = self.rows.read_byte_record(&mut bytes).map_err(|error| self.input().get_ref().failure(error))?;
        self.record = found.then(|| StringRecord::from_byte_record_lossy(bytes));
        if self.input().limit() == 0 { Err(input::too_large(start)) } else { Ok(found) }
    }
}

fn is_filler(record: &StringRecord) -> bool {
    let first = record.iter().map(str::trim_ascii).find(|cell| !cell.is_empty());
    first.is_none_or(|first| ["total", "合计", "总计"].iter().any(|word| first.eq_ignore_ascii_case(word)))
}

/// Every reader gives `None` for an empty or `N/A` cell, and an error for one that is not of its type.
pub struct Row<'a> {
    header: &'a Header,
    record: &'a StringRecord,
}

impl<'a> Row<'a> {
    pub fn text(&self, column: Column) -> Option<Cow<'a, str>> {
        let cell = self.record.get(column?)?.trim_ascii();
        (!matches!(cell, "" | "N/A" | "n/a" | "#N/A")).then_some(Cow::Borrowed(cell))
    }

    /// A cell in microseconds.
    pub fn nanos(&self, column: Column) -> Result<Option<Nanos>> {
        self.number(column, number::nanos)
    }

    pub fn integer(&self, column: Column) -> Result<Option<i64>> {
        self.number(column, |text| number::scaled(text, 0))
    }

    pub fn float(&self, column: Column) -> Result<Option<f64>> {
        self.number(column, |text| text.parse().ok().filter(|number: &f64| number.is_finite()))
    }

    pub fn line(&self) -> Value {
        // The reader has not yet counted the line before if that ends in a carriage return.
        Value::Id(self.record.position().map_or(0, |position| position.line().max(position.record() + 1) as i64))
    }

    /// The error for a cell that must have a value and has none.
    pub fn missing(&self, column: Column) -> Message {
        self.about("read-cell-missing", column)
    }

    pub fn about(&self, key: &'static str, column: Column) -> Message {
        let name = column.map(|column| Value::text(&self.header.names[column]));
        Message::new(key).with("line", self.line()).with("column", name)
    }

    fn number<T>(&self, column: Column, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
        let Some(text) = self.text(column) else { return Ok(None) };
        let number = column.and_then(|column| parse(&self.header.locale.normalise(&self.record[column])?));
        let excerpt = || Value::text(text.chars().take(40).collect::<String>());
        number.map(Some).ok_or_else(|| self.about("read-not-a-number", column).with("value", excerpt()))
    }
}

/// Reads timestamps, and notices when a spreadsheet has cut them to its fifteen digits or fewer.
#[derive(Default)]
pub struct Clock {
    coarse: usize,
    has_fine: bool,
    has_fraction: bool,
    has_fine_duration: bool,
    has_short_exponent: bool,
}

impl Clock {
    pub fn read(&mut self, row: &Row, column: Column) -> Result<Option<Nanos>> {
        let (Some(time), Some(cell)) = (row.nanos(column)?, column.and_then(|column| row.record.get(column))) else {
            return Ok(None);
        };
        let has_sixteen_digits = time >= 1_000_000_000_000_000 * MICROSECOND;
        let is_round = time % (10 * MICROSECOND) == 0;
        self.has_short_exponent |= is_round && cell.len() < 20 && cell.contains(['e', 'E']);
        if has_sixteen_digits && is_round && !is_kept_as_text(cell) {
            self.coarse += 1;
            self.has_fraction |= cell.trim_ascii().rsplit_once('.').is_some_and(|(_, digits)| digits.len() <= 3);
        } else {
            self.has_fine = true;
        }
        Ok(Some(time))
    }

    /// Durations to the nanosecond show that round timestamps are not how the table was written.
    pub fn note_duration(&mut self, duration: Nanos) {
        self.has_fine_duration |= duration % 100 != 0;
    }

    pub fn is_rounded(&self) -> bool {
        let too_many_for_chance = match (self.has_fraction, self.has_fine_duration) {
            (false, _) => 1,
            (true, true) => 3,
            (true, false) => 20,
        };
        self.has_short_exponent || (!self.has_fine && self.coarse >= too_many_for_chance)
    }
}
