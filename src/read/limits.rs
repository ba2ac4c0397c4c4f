//! Bounds on input, far above real use. Past one, reading stops with a message.

/// One trace event, one other top-level value, one row of a table or one settings file.
pub const EVENT_BYTES: usize = 64 << 20;
/// Events in one capture.
pub const EVENTS: usize = 500_000_000;
/// Files and folders under the opened path or in an archive.
pub const FILES: usize = 200_000;
/// An archive or a gzip file may unpack to this many times its size, plus [`EXPANSION_ALLOWANCE_BYTES`].
pub const EXPANSION: u64 = 200;
pub const EXPANSION_ALLOWANCE_BYTES: u64 = 128 << 20;

pub(super) fn unpacked_bytes(packed_bytes: u64) -> u64 {
    packed_bytes.saturating_mul(EXPANSION).saturating_add(EXPANSION_ALLOWANCE_BYTES)
}
