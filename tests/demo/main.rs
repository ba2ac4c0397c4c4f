//! The simulated runs, read back like any other.

mod exported;
mod read_back;
mod simulator;
