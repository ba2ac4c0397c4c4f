//! Bounds on input, far above real use. Past one, reading stops with a message.

/// One trace event, one other top-level value, one row of a table or one settings file.
pub const EVENT_BYTES: usize = 64 << 20;
/// Events in one capture.
pub const EVENTS: usize = 500_000_000;
/// Files and folders under the opened path or in an archive.
pub const FILES: usize = 200_000;
/// An archive may unpack to this many times its size, plus [`ARCHIVE_ALLOWANCE_BYTES`].
pub const ARCHIVE_RATIO: u64 = 200;
pub const ARCHIVE_ALLOWANCE_BYTES: u64 = 64 << 20;
