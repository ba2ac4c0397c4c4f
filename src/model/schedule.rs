//! The profiler's schedule.
