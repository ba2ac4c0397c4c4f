//! Facts about two runs, as typed tables.

pub mod job;
pub mod table;
pub mod timeline;
