//! Twintrace compares two ML profiling runs.

pub mod analysis;
pub mod compare;
pub mod demo;
pub mod export;
pub mod model;
pub mod read;
#[cfg(feature = "gui")]
pub mod ui;
