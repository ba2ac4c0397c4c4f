//! Facts about all ranks of one run.
