//! Facts about one run.

mod activity;
mod blocked;
mod breakdown;
mod category;
pub mod embeddings;
pub mod job;
pub mod kernels;
pub mod leaves;
pub mod markers;
pub mod memory;
pub mod modules;
pub mod names;
pub mod operators;
mod profile;
mod scope;
mod series;
mod steps;
mod tree;
mod work;

pub use breakdown::{Busy, Part, Parts};
pub use category::Category;
pub use profile::{Measure, Options, Profile};
pub use scope::{Choice, Scope, ScopedStep, StepList, StepRef};
pub use series::{Series, Tally, median};
pub use steps::{LeftOut, Step, StepId};
pub use tree::Tree;
