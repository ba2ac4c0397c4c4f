//! The linked timelines and memory: the engine, then the two pages.

#[cfg(feature = "gui")]
#[path = "../window/driver.rs"]
mod driver;
mod link;
mod memory;
#[cfg(feature = "gui")]
mod pages;
mod support;
