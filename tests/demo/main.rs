//! The simulated runs, read back like any other.

mod simulator;
