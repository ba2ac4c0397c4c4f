//! Facts about all ranks of two runs.
