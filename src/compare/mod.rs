//! Facts about two runs, as typed tables.

pub mod align;
mod categories;
mod caveats;
mod comparison;
mod corrections;
pub mod embeddings;
mod findings;
mod headline;
mod identity;
pub mod job;
pub mod kernels;
pub mod memory;
pub mod operators;
pub mod paths;
mod report;
pub mod rewrites;
mod scopes;
pub mod summary;
pub mod table;
pub mod timeline;
pub mod tree;
mod verdict;
pub mod waterfall;

pub use comparison::{Comparison, Excerpt, Request};
pub use corrections::Corrections;
pub use findings::{Finding, Link};
pub use headline::Statement;
pub use report::Report;
pub use verdict::Verdict;
