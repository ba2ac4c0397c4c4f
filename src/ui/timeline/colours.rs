//! The fills of slices.

use std::hash::BuildHasher;

use eframe::egui::{Color32, Ui};
use rustc_hash::FxBuildHasher;

use crate::compare::timeline::Shift;
use crate::model::Name;
use crate::ui::kit::{Kit, Palette};

/// A kernel's name can be thousands of bytes long, and is hashed for every bar.
const HASHED_BYTES: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Colouring {
    #[default]
    Name,
    Difference,
}

/// One theme's fills, mixed once a frame.
pub struct Fills {
    names: [Color32; 12],
    slower: [Color32; 3],
    faster: [Color32; 3],
    added: Color32,
    removed: Color32,
    same: Color32,
    pub communication: Color32,
    /// What a search found.
    pub hit: Color32,
    /// What a search did not find, or was not compared.
    pub dimmed: Color32,
}

impl Fills {
    pub fn new(ui: &Ui) -> Self {
        let palette = ui.palette();
        let wash = |colour, strength| palette.surface.lerp_to_gamma(colour, strength);
        let grades = |colour| [0.3, 0.58, 0.92].map(|strength| wash(colour, strength));
        Self {
            names: palette.series.map(|colour| wash(colour, 0.6)),
            slower: grades(palette.slower),
            faster: grades(palette.faster),
            // What only one side has takes that side's colour.
            added: palette.side.cand,
            removed: palette.side.base,
            same: wash(palette.faint, 0.3),
            communication: wash(palette.communication, 0.7),
            hit: wash(palette.accent, 0.85),
            dimmed: wash(palette.faint, 0.16),
        }
    }

    /// A name has the same fill on both sides, in every lane and from one launch to the next.
    pub fn of_name(&self, name: Name) -> Color32 {
        let tail = &name.as_bytes()[name.len().saturating_sub(HASHED_BYTES)..];
        self.names[(FxBuildHasher.hash_one((name.len(), tail)) >> 32) as usize % self.names.len()]
    }

    pub fn of_shift(&self, shift: Shift) -> Color32 {
        match shift {
            Shift::NotCompared => self.dimmed,
            Shift::Same => self.same,
            Shift::Slower(grade) => self.slower[usize::from(grade) - 1],
            Shift::Faster(grade) => self.faster[usize::from(grade) - 1],
            Shift::Added => self.added,
            Shift::Removed => self.removed,
        }
    }

    pub fn is_grey(&self, fill: Color32) -> bool {
        fill == self.dimmed || fill == self.same
    }

    pub fn ink_on(&self, fill: Color32, palette: &Palette) -> Color32 {
        if fill == self.dimmed { palette.faint } else { Palette::ink_on(fill) }
    }
}
