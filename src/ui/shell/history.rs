//! Back and forward, over pages and selections.

use crate::ui::page::{PageId, Selection};

const LONGEST: usize = 200;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub page: PageId,
    pub selection: Selection,
}

#[derive(Default)]
pub struct History {
    pub now: Place,
    behind: Vec<Place>,
    ahead: Vec<Place>,
}

impl History {
    pub fn visit(&mut self, place: Place) {
        if place != self.now {
            self.behind.push(std::mem::replace(&mut self.now, place));
            self.behind.drain(..self.behind.len().saturating_sub(LONGEST));
            self.ahead.clear();
        }
    }

    pub fn can_go_back(&self) -> bool {
        !self.behind.is_empty()
    }

    pub fn can_go_forward(&self) -> bool {
        !self.ahead.is_empty()
    }

    pub fn back(&mut self) {
        self.ahead.extend(self.behind.pop().map(|place| std::mem::replace(&mut self.now, place)));
    }

    pub fn forward(&mut self) {
        self.behind.extend(self.ahead.pop().map(|place| std::mem::replace(&mut self.now, place)));
    }

    /// Forgets the selections that point into a comparison which has been replaced.
    pub fn keep_names_only(&mut self) {
        for place in self.behind.iter_mut().chain(&mut self.ahead).chain([&mut self.now]) {
            if !place.selection.outlives_comparison() {
                place.selection = Selection::Nothing;
            }
        }
        self.behind.dedup();
        self.ahead.dedup();
    }
}
