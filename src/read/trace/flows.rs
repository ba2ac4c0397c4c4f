//! Flow events: arrows from a launch on the host to a slice on the device.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::model::Nanos;

/// A lane and an instant on it.
pub type Point = (u32, Nanos);

#[derive(Default)]
pub struct Flows {
    starts: Vec<(u64, Point)>,
    ends: Vec<(u64, Point)>,
}

impl Flows {
    /// Ids are hashed, since some have more digits than any integer type.
    pub fn add(&mut self, is_start: bool, id: &str, lane: u32, at: Nanos) {
        let points = if is_start { &mut self.starts } else { &mut self.ends };
        points.push((FxBuildHasher.hash_one(id), (lane, at)));
    }

    pub fn append(&mut self, more: Self) {
        self.starts.extend(more.starts);
        self.ends.extend(more.ends);
    }

    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    /// For ids that are used again later in a long capture.
    pub fn sort_by_time(&mut self) {
        self.starts.sort_by_key(|(_, (_, at))| *at);
        self.ends.sort_by_key(|(_, (_, at))| *at);
    }

    /// Where the arrow to each end starts. Arrows that share an id pair up in their order.
    pub fn origins(&mut self) -> FxHashMap<Point, Point> {
        self.starts.sort_by_key(|(id, _)| *id);
        self.ends.sort_by_key(|(id, _)| *id);
        let mut origins = FxHashMap::with_capacity_and_hasher(self.ends.len(), FxBuildHasher);
        let mut starts = self.starts.chunk_by(|a, b| a.0 == b.0).peekable();
        for ends in self.ends.chunk_by(|a, b| a.0 == b.0) {
            while starts.next_if(|starts| starts[0].0 < ends[0].0).is_some() {}
            if let Some(starts) = starts.next_if(|starts| starts[0].0 == ends[0].0) {
                origins.extend(ends.iter().enumerate().map(|(nth, end)| (end.1, starts[nth.min(starts.len() - 1)].1)));
            }
        }
        origins
    }
}
