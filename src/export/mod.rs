//! Any table to CSV, XLSX, JSON, Markdown or the terminal, and the words for all of them.

mod cells;
pub mod csv;
mod file;
pub mod numbers;
mod words;
pub mod xlsx;

pub use file::write_whole;
pub use words::Language;
