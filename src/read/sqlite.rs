//! SQLite tables by column name, read without touching the file or its folder.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags};
use tempfile::TempDir;

use super::input::{self, Input};
use super::number;
use super::table::plain;
use crate::model::{Message, Nanos, Progress, Result};

pub const MAGIC: &[u8] = b"SQLite format 3\0";

const COPY: &str = "copy.db";

/// Tables can be read side by side, each through its own connection.
/// Errors leave out the path; add it with [`Message::in_file`].
pub struct Database {
    uri: String,
    tables: Vec<String>,
    progress: Progress,
    /// Holds the file that is read, where that is not the user's.
    _copy: Option<TempDir>,
}

impl Database {
    pub fn open(path: &Path, progress: &Progress) -> Result<Self> {
        let copy = settled_copy(path)?;
        let path = &copy.as_ref().map_or(path.to_owned(), |folder| folder.path().join(COPY));
        check_length(path)?;
        let escaped: String = path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02x}")).collect();
        // `immutable` takes no lock and makes no journal or shared-memory file.
        let uri = format!("file:{escaped}?immutable=1");
        let tables = names(&connect(&uri)?, "SELECT name FROM sqlite_master WHERE type = 'table'")?;
        Ok(Self { uri, tables, progress: progress.clone(), _copy: copy })
    }

    pub fn has(&self, table: &str) -> bool {
        self.tables.iter().any(|name| name.eq_ignore_ascii_case(table))
    }

    /// Visits every row. A table that is missing has none, and a column that is missing is null.
    /// A column may be given as `name|other name`; case and underscores do not matter.
    pub fn rows<const N: usize>(
        &self,
        table: &str,
        columns: [&str; N],
        mut visit: impl FnMut([Cell<'_>; N]) -> Result<()>,
    ) -> Result<()> {
        if !self.has(table) {
            return Ok(());
        }
        let connection = connect(&self.uri)?;
        let present = names(&connection, &format!("SELECT name FROM pragma_table_info('{table}')"))?;
        let selected = columns.map(|aliases| {
            let found = aliases.split('|').find_map(|alias| present.iter().find(|name| plain(name) == plain(alias)));
            found.map_or("NULL".into(), |name| format!("\"{}\"", name.replace('"', "\"\"")))
        });
        let query = format!("SELECT {} FROM \"{table}\"", selected.join(", "));
        let mut statement = connection.prepare(&query).map_err(damaged)?;
        let mut rows = statement.query([]).map_err(damaged)?;
        while let Some(row) = rows.next().map_err(damaged)? {
            self.progress.check()?;
            visit(std::array::from_fn(|column| Cell(row.get_ref(column).unwrap_or(ValueRef::Null))))?;
        }
        Ok(())
    }
}

/// A copy to read instead, if the database is gzipped or part of it is still in a journal, which `immutable` ignores.
fn settled_copy(path: &Path) -> Result<Option<TempDir>> {
    let journal =
        |database: &Path, ending: &str| PathBuf::from(OsString::from_iter([database.as_os_str(), ending.as_ref()]));
    let journals: Vec<&str> =
        ["-wal", "-journal"].into_iter().filter(|ending| input::size(&journal(path, ending)) > 0).collect();
    let mut content = Input::open_binary(path, &Progress::default())?;
    if journals.is_empty() && !content.is_gzip {
        return Ok(None);
    }
    let folder = tempfile::Builder::new().prefix("twintrace-").tempdir()?;
    let copy = folder.path().join(COPY);
    io::copy(&mut content, &mut File::create(&copy)?).map_err(|error| content.failure(error))?;
    for ending in journals {
        io::copy(&mut File::open(journal(path, ending))?, &mut File::create(journal(&copy, ending))?)?;
    }
    Connection::open(&copy)
        .and_then(|connection| connection.execute_batch("PRAGMA journal_mode = DELETE"))
        .map_err(damaged)?;
    Ok(Some(folder))
}

fn connect(uri: &str) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    Connection::open_with_flags(uri, flags).map_err(damaged)
}

/// SQLite reads the missing end of a last page as zeros, so the length is checked against the header's.
fn check_length(path: &Path) -> Result<()> {
    let (length, mut header) = (input::size(path), [0; 32]);
    File::open(path)?.read_exact(&mut header).map_err(|_| input::cut_off(length))?;
    // A page size of 65,536 is written as 1.
    let page_bytes = u64::from(header[16]) << 8 | u64::from(header[17]) << 16;
    let pages = u64::from(u32::from_be_bytes([header[28], header[29], header[30], header[31]]));
    if header.starts_with(MAGIC) && length < page_bytes * pages { Err(input::cut_off(length)) } else { Ok(()) }
}

fn names(connection: &Connection, query: &str) -> Result<Vec<String>> {
    let mut statement = connection.prepare(query).map_err(damaged)?;
    statement.query_map([], |row| row.get(0)).and_then(Iterator::collect).map_err(damaged)
}

fn damaged(error: rusqlite::Error) -> Message {
    Message::new("read-database-damaged").with("cause", Message::verbatim(error))
}

/// Profilers store numbers as integers, reals or text, so each reader accepts all three.
#[derive(Clone, Copy)]
pub struct Cell<'a>(ValueRef<'a>);

impl<'a> Cell<'a> {
    pub fn text(self) -> Option<&'a str> {
        self.0.as_str().ok()
    }

    /// Text that may have bytes that are not UTF-8.
    pub fn name(self) -> Option<Cow<'a, str>> {
        self.0.as_bytes().ok().map(String::from_utf8_lossy)
    }

    pub fn integer(self) -> Option<i64> {
        match self.0 {
            ValueRef::Integer(number) => Some(number),
            ValueRef::Real(number) => Some(number.round() as i64),
            _ => number::scaled(self.text()?, 0),
        }
    }

    pub fn float(self) -> Option<f64> {
        match self.0 {
            ValueRef::Integer(number) => Some(number as f64),
            ValueRef::Real(number) => Some(number),
            _ => self.text()?.parse().ok(),
        }
    }

    /// A cell in nanoseconds.
    pub fn time(self) -> Option<Nanos> {
        self.integer().and_then(number::plausible)
    }
}
