//! One training step as a list of host actions, the same on every rank and in every step.

use super::kernels::Kernel;
use super::{Step, Tensor, Timing};
use crate::demo::{Change, MemoryTruth};
use crate::model::{Name, Nanos};

#[derive(Debug, Default)]
pub struct Script {
    /// The first line enters the step's marker and the last leaves it.
    pub lines: Vec<(Thread, Act)>,
    pub memory: MemoryTruth,
    /// How many of autograd's sequence numbers a step uses.
    pub sequences: u32,
}

/// The main thread waits while the backward thread runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thread {
    Main,
    Backward,
}

#[derive(Debug)]
pub enum Act {
    Enter(Call),
    /// Ends the call entered on that line.
    Leave(usize),
    Busy(Nanos),
    Launch(Task),
    Allocate(Block),
    Free {
        block: Block,
        total: i64,
    },
    /// The compute stream waits for the communication stream.
    Join,
    /// The host waits for the device.
    Synchronize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Marker,
    Annotation,
    Operator,
    Python,
}

#[derive(Debug)]
pub struct Call {
    pub name: Name,
    pub role: Role,
    pub inputs: Vec<Tensor>,
    pub sequence: Option<u32>,
    /// The Python frames around an operator, innermost first.
    pub stack: Vec<Name>,
    /// The line of the Python frame around a frame.
    pub parent: Option<usize>,
}

#[derive(Debug)]
pub struct Task {
    pub kernel: &'static Kernel,
    pub name: Name,
    /// Its name in a kernel table.
    pub row: Name,
    pub operator: Name,
    /// The line of the innermost call around the launch.
    pub caller: usize,
    pub inputs: Vec<Tensor>,
    pub shapes: Name,
    pub output: Tensor,
    /// Read and written.
    pub traffic: i64,
    /// Nanoseconds at full speed, without noise.
    pub nominal: f64,
    /// What a planted change multiplies that by.
    pub slowdown: f64,
    pub change: Option<Change>,
}

#[derive(Clone, Copy, Debug)]
pub struct Block {
    /// The line that allocates it.
    pub line: usize,
    pub operator: Name,
    pub bytes: i64,
    pub address: i64,
    /// The allocator's total once the block is allocated.
    pub total: i64,
}

impl Script {
    /// The lines with their times in one played step.
    pub fn timed<'a>(&'a self, step: &'a Step) -> impl Iterator<Item = (Thread, &'a Act, &'a Timing)> {
        self.lines.iter().zip(&step.timings).map(|((thread, act), timing)| (*thread, act, timing))
    }

    pub fn tasks<'a>(&'a self, step: &'a Step) -> impl Iterator<Item = (&'a Task, &'a Timing)> {
        self.timed(step).filter_map(|(_, act, timing)| match act {
            Act::Launch(task) => Some((task, timing)),
            _ => None,
        })
    }

    pub fn tasks_mut(&mut self) -> impl Iterator<Item = &mut Task> {
        self.lines.iter_mut().filter_map(|(_, act)| match act {
            Act::Launch(task) => Some(task),
            _ => None,
        })
    }
}
