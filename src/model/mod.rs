//! What a profiler recorded, in one shape for every profiler. No I/O.

mod capture;
mod cluster;
mod columns;
mod events;
mod job;
mod memory;
mod message;
mod pair;
mod progress;
pub mod schedule;
mod settings;
mod time;

pub use capture::*;
pub use cluster::*;
pub use columns::Groups;
pub(crate) use columns::index;
pub use events::*;
pub use job::*;
pub use memory::*;
pub use message::*;
pub use pair::*;
pub use progress::*;
pub use settings::*;
pub use time::*;

/// An interned string. One interner serves the whole process, so the two runs' names compare by pointer.
pub type Name = ustr::Ustr;
/// A map keyed by [`Name`], which reuses the interner's hash.
pub type NameMap<V> = ustr::UstrMap<V>;
