//! What a job records beside its timelines.
