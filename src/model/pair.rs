//! One of something for each side.

use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    Base,
    Cand,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Base, Side::Cand];

    pub fn key(self) -> &'static str {
        match self {
            Self::Base => "base",
            Self::Cand => "cand",
        }
    }

    pub fn other(self) -> Self {
        match self {
            Self::Base => Self::Cand,
            Self::Cand => Self::Base,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pair<T> {
    pub base: T,
    pub cand: T,
}

impl<T> Pair<T> {
    pub const fn new(base: T, cand: T) -> Self {
        Self { base, cand }
    }

    pub fn from_fn(mut make: impl FnMut(Side) -> T) -> Self {
        Self::new(make(Side::Base), make(Side::Cand))
    }

    /// Makes both sides at once.
    pub fn in_parallel(make: impl Fn(Side) -> T + Sync) -> Self
    where
        T: Send,
    {
        let (base, cand) = rayon::join(|| make(Side::Base), || make(Side::Cand));
        Self { base, cand }
    }

    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Pair<U> {
        Pair::new(change(self.base), change(self.cand))
    }

    pub fn each<'a, U>(&'a self, mut view: impl FnMut(&'a T) -> U) -> Pair<U> {
        Pair::new(view(&self.base), view(&self.cand))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Side, &T)> + Clone {
        [(Side::Base, &self.base), (Side::Cand, &self.cand)].into_iter()
    }

    pub fn all(&self, test: impl Fn(&T) -> bool) -> bool {
        test(&self.base) && test(&self.cand)
    }

    pub fn any(&self, test: impl Fn(&T) -> bool) -> bool {
        test(&self.base) || test(&self.cand)
    }

    pub fn swap(&mut self) {
        std::mem::swap(&mut self.base, &mut self.cand);
    }
}

impl<T> Pair<Option<T>> {
    pub fn both(self) -> Option<Pair<T>> {
        Some(Pair::new(self.base?, self.cand?))
    }

    /// The baseline's, else the candidate's.
    pub fn either(self) -> Option<T> {
        self.base.or(self.cand)
    }
}

impl<T, E> Pair<Result<T, E>> {
    pub fn transpose(self) -> Result<Pair<T>, E> {
        Ok(Pair::new(self.base?, self.cand?))
    }
}

/// A figure of both sides. `None` is "not recorded", and spreads to the difference and the ratio.
pub type Figure = Pair<Option<f64>>;

impl Figure {
    pub fn diff(self) -> Option<f64> {
        Some(self.cand? - self.base?)
    }

    pub fn ratio(self) -> Option<f64> {
        Some(self.cand? / self.base.filter(|&base| base != 0.0)?)
    }

    /// The size of the difference, for ranking. An unknown one ranks last.
    pub fn magnitude(self) -> f64 {
        self.diff().map_or(-1.0, f64::abs)
    }

    /// The larger of the known sides.
    pub fn largest(self) -> f64 {
        self.base.unwrap_or(0.0).max(self.cand.unwrap_or(0.0))
    }
}

impl<T> Index<Side> for Pair<T> {
    type Output = T;
    fn index(&self, side: Side) -> &T {
        match side {
            Side::Base => &self.base,
            Side::Cand => &self.cand,
        }
    }
}

impl<T> IndexMut<Side> for Pair<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        match side {
            Side::Base => &mut self.base,
            Side::Cand => &mut self.cand,
        }
    }
}
