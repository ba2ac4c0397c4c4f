//! The window, driven as a user would through its accessibility labels.
#![cfg(feature = "gui")]

mod table;
