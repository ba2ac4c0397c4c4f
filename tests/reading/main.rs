//! Reading profiler output into the model.

mod archives;
mod ascend;
mod databases;
mod faults;
mod folders;
mod kineto;
mod properties;
mod real;
mod samples;
mod support;
mod tables;
