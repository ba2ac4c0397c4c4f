//! The window. It shows and selects, and computes no figure.

pub mod job;
pub mod kit;
pub mod memory;
pub mod page;
pub mod timeline;
