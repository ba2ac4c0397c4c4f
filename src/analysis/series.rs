//! Figures kept for each step in scope.

use std::ops::AddAssign;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Declares a struct of integers that add field by field.
macro_rules! additive {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: i64,)*
        }

        impl std::ops::AddAssign for $name {
            fn add_assign(&mut self, other: Self) {
                $(self.$field = self.$field.saturating_add(other.$field);)*
            }
        }
    };
}
pub(super) use additive;

/// One figure for each step that has any, by the step's place in its scope. The other steps are zero.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Series<T>(SmallVec<(u32, T), 1>);

/// A series for each key.
pub type Tally<K, T> = FxHashMap<K, Series<T>>;

impl<T: Copy + Default + AddAssign> Series<T> {
    pub fn add(&mut self, step: usize, figure: T) {
        let step = step as u32;
        match self.0.last_mut() {
            Some((last, sum)) if *last == step => *sum += figure,
            _ => self.0.push((step, figure)),
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.0.extend(&other.0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn total(&self) -> T {
        self.0.iter().fold(T::default(), |mut sum, &(_, figure)| {
            sum += figure;
            sum
        })
    }

    /// One field in each of `steps` steps.
    pub fn per_step(&self, steps: usize, field: impl Fn(&T) -> i64) -> Vec<f64> {
        let mut values = vec![0.0; steps];
        self.0.iter().for_each(|(step, figure)| values[*step as usize] += field(figure) as f64);
        values
    }
}

/// Reorders `values`.
pub fn median(values: &mut [f64]) -> Option<f64> {
    values.sort_unstable_by(f64::total_cmp);
    Some((values.get(values.len() / 2)? + values[(values.len() - 1) / 2]) / 2.0)
}
