//! The simulation: a script of one step, and its playing on every rank.

mod autograd;
pub mod kernels;
mod machine;
mod play;
mod recorder;
mod script;
mod tensor;
mod transformer;

pub use machine::{DAY, Machine};
pub use play::{Run, Step, Timing, wobble};
pub use script::{Act, Block, Call, Role, Script, Task, Thread};
pub use tensor::Tensor;
