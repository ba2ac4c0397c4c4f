//! Facts about two runs, as typed tables.

pub mod table;
