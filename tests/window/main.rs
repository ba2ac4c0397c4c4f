//! The window, driven as a user would through its accessibility labels.
#![cfg(feature = "gui")]

mod driver;
mod exporting;
mod opening;
mod pages;
mod real;
mod runs;
mod settings;
mod table;
#[allow(dead_code, reason = "the engine's tests use more of it")]
#[path = "../compare/trace.rs"]
mod trace;
