//! Reading profiler output into the model.

mod archives;
mod ascend;
mod command;
mod databases;
#[path = "../demo/exported.rs"]
mod exported;
mod faults;
mod folders;
mod kineto;
mod properties;
mod real;
mod samples;
mod support;
mod tables;
