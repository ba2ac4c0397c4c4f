//! Twintrace compares two ML profiling runs.

pub mod demo;
pub mod model;
pub mod read;
