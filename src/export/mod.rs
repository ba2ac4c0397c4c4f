//! Any table to CSV, XLSX, JSON, Markdown or the terminal, and the words for all of them.

mod cells;
pub mod csv;
mod file;
pub mod numbers;
pub mod summary;
mod words;
pub mod xlsx;

pub use file::{spare_inputs, write_whole};
pub use words::Language;
