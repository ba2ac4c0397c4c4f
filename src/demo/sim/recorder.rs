//! Writes a script from nested calls, and keeps the allocator's books.

use std::collections::BTreeMap;

use super::kernels::Kernel;
use super::{Act, Block, Call, Role, Script, Task, Tensor, Thread};
use crate::demo::{Change, Job};
use crate::model::{Name, TaskKind};

/// What even the smallest kernel takes, in nanoseconds.
const KERNEL_OVERHEAD: f64 = 4_500.0;
const BLOCK_ALIGNMENT: u64 = 512;
const SEGMENT: i64 = 128 << 20;
const FIRST_ADDRESS: i64 = 0x12c0_0000_0000;

/// One kernel on given tensors.
#[derive(Clone)]
pub struct Work {
    pub kernel: &'static Kernel,
    pub inputs: Vec<Tensor>,
    pub output: Tensor,
    pub flops: f64,
    pub traffic: i64,
    /// The sizes of the blocks that the operator allocates.
    pub allocates: Vec<i64>,
    pub sequence: Option<u32>,
}

impl Work {
    pub fn new(kernel: &'static Kernel, inputs: &[&Tensor], output: &Tensor) -> Self {
        Self {
            kernel,
            inputs: inputs.iter().copied().cloned().collect(),
            output: output.clone(),
            flops: 0.0,
            traffic: inputs.iter().map(|input| input.bytes()).sum::<i64>() + output.bytes(),
            allocates: vec![output.bytes()],
            sequence: None,
        }
    }

    pub fn in_place(self) -> Self {
        Self { allocates: Vec::new(), ..self }
    }
}

pub struct Recorder<'a> {
    pub job: &'a Job,
    pub thread: Thread,
    /// Marks the tasks launched from now on.
    pub change: Option<Change>,
    script: Script,
    /// The lines of the open calls, with the name of each Python frame.
    open: Vec<(usize, Option<Name>)>,
    alive: BTreeMap<usize, Block>,
    total: i64,
}

impl<'a> Recorder<'a> {
    pub fn new(job: &'a Job, resident: i64) -> Self {
        let mut script = Script::default();
        script.memory.resident = resident;
        Self { job, thread: Thread::Main, change: None, script, open: vec![], alive: BTreeMap::new(), total: resident }
    }

    pub fn push(&mut self, act: Act) {
        self.script.lines.push((self.thread, act));
    }

    pub fn enter(&mut self, role: Role, name: &str, inputs: &[Tensor], sequence: Option<u32>) {
        let name = Name::from(name);
        let frames = self.open.iter().rev().filter_map(|&(line, frame)| Some((line, frame?)));
        let has_stack = self.job.with_stack && self.thread == Thread::Main && !inputs.is_empty();
        let stack = frames.clone().map(|(_, frame)| frame).filter(|frame| has_stack && frame.contains(".py")).collect();
        let parent = frames.map(|(line, _)| line).next();
        self.open.push((self.script.lines.len(), (role == Role::Python).then_some(name)));
        self.push(Act::Enter(Call { name, role, inputs: inputs.to_vec(), sequence, stack, parent }));
    }

    pub fn leave(&mut self) {
        if let Some((line, _)) = self.open.pop() {
            self.push(Act::Leave(line));
        }
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn leave_to(&mut self, depth: usize) {
        while self.depth() > depth {
            self.leave();
        }
    }

    /// An operator that launches nothing.
    pub fn view(&mut self, name: &str, input: &Tensor) {
        self.enter(Role::Operator, name, std::slice::from_ref(input), None);
        self.leave();
    }

    /// Calls the work's operator, and returns what that allocated.
    pub fn run(&mut self, work: Work) -> Vec<Block> {
        let depth = self.depth();
        let blocks = self.start(work);
        self.leave_to(depth);
        blocks
    }

    /// Like [`Self::run`], but the operator stays open.
    pub fn start(&mut self, work: Work) -> Vec<Block> {
        let Work { kernel, inputs, output, flops, traffic, allocates, sequence } = work;
        let operator = kernel.operator(self.job);
        self.enter(Role::Operator, operator, &inputs, sequence);
        let depth = self.depth();
        let blocks = allocates.into_iter().map(|bytes| self.allocate(operator.into(), bytes)).collect();
        if let Some(inner) = kernel.inner {
            self.enter(Role::Operator, inner, &[output.clone(), inputs[0].clone()], None);
        }
        match (kernel.kind, self.job.spell(true, false)) {
            (TaskKind::Compute | TaskKind::Comm, true) => self.enter(Role::Operator, kernel.api, &[], None),
            (TaskKind::Comm, false) => self.enter(Role::Annotation, "nccl:all_reduce", &[], None),
            _ => {}
        }
        let name = kernel.name(self.job);
        let busy = if kernel.uses_cube() { flops / kernel.arithmetic } else { traffic as f64 / kernel.bandwidth };
        self.push(Act::Launch(Task {
            kernel,
            row: self.job.spell(kernel.op_type, &name).into(),
            name: name.into(),
            operator: kernel.inner.unwrap_or(operator).into(),
            caller: self.open.last().map_or(0, |&(line, _)| line),
            shapes: Tensor::list(&inputs, ";", Tensor::shape).into(),
            inputs,
            output,
            traffic,
            nominal: KERNEL_OVERHEAD + busy,
            slowdown: 1.0,
            change: self.change,
        }));
        self.leave_to(depth);
        blocks
    }

    fn allocate(&mut self, operator: Name, bytes: i64) -> Block {
        let bytes = bytes.cast_unsigned().next_multiple_of(BLOCK_ALIGNMENT).cast_signed();
        let depth = self.depth();
        if self.job.spell(true, false) {
            self.enter(Role::Operator, "empty_tensor", &[], None);
        }
        self.total += bytes;
        let memory = &mut self.script.memory;
        let address = FIRST_ADDRESS + memory.allocated_per_step;
        let block = Block { line: self.script.lines.len(), operator, bytes, address, total: self.total };
        self.alive.insert(block.line, block);
        memory.allocated_per_step += bytes;
        if self.total > memory.peak_allocated {
            memory.peak_allocated = self.total;
            memory.at_peak.clear();
            self.alive.values().for_each(|block| *memory.at_peak.entry(block.operator).or_default() += block.bytes);
        }
        self.push(Act::Allocate(block));
        self.leave_to(depth);
        block
    }

    /// Frees those of the blocks that are still alive.
    pub fn free(&mut self, blocks: &[Block]) {
        for &block in blocks {
            if self.alive.remove(&block.line).is_some() {
                self.total -= block.bytes;
                self.push(Act::Free { block, total: self.total });
            }
        }
    }

    pub fn free_all(&mut self) {
        self.free(&self.alive.values().copied().collect::<Vec<_>>());
    }

    pub fn finish(mut self, sequences: u32) -> Script {
        self.leave_to(0);
        // A caching allocator in its steady state neither asks for memory nor gives any back.
        self.script.memory.peak_reserved = (self.script.memory.peak_allocated * 11 / 10 / SEGMENT + 1) * SEGMENT;
        Script { sequences, ..self.script }
    }
}
