//! All ranks of two runs: stragglers, communication, hardware and settings.

#[allow(dead_code, reason = "this program uses a part of it")]
#[path = "../compare/support.rs"]
mod support;
#[allow(dead_code, reason = "this program uses a part of it")]
#[path = "../compare/trace.rs"]
mod trace;

mod communication;
mod hardware;
mod jobs;
mod reading;
mod real;
mod runs;
mod stragglers;
#[cfg(feature = "gui")]
mod window;
