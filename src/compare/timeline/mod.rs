//! Facts that link two timelines.
