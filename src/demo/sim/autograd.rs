//! The tape that turns a forward pass into its backward pass, with the gradients' all-reduces.

use super::kernels::{ACCUMULATE, ALL_REDUCE};
use super::recorder::{Recorder, Work};
use super::tensor::BF16;
use super::{Act, Block, Role, Tensor, Thread};
use crate::demo::Change;

/// Gradients are reduced once they fill this many bytes.
const BUCKET: i64 = 96 << 20;
const ENGINE: &str = "autograd::engine::evaluate_function: ";

/// The backward half of a forward call.
pub struct Backward {
    pub name: &'static str,
    pub works: Vec<Work>,
    /// A sum into an earlier gradient, which the engine does after the node.
    pub accumulates: Option<Tensor>,
    /// The weight whose gradient is whole after this node. The last work allocates it.
    pub completes: Option<Tensor>,
}

impl Backward {
    pub fn new(name: &'static str, works: impl IntoIterator<Item = Work>) -> Self {
        Self { name, works: works.into_iter().collect(), accumulates: None, completes: None }
    }
}

struct Node {
    backward: Backward,
    gradient: Tensor,
    saved: Vec<Block>,
    change: Option<Change>,
}

#[derive(Default)]
pub struct Tape {
    nodes: Vec<Node>,
}

impl Tape {
    /// Runs a forward operator. What it allocates lives until its backward call, unless it is freed before.
    pub fn forward(&mut self, recorder: &mut Recorder, work: Work, backward: Backward) -> Vec<Block> {
        let gradient = work.output.clone();
        let saved = recorder.run(Work { sequence: Some(self.sequences()), ..work });
        self.nodes.push(Node { backward, gradient, saved: saved.clone(), change: recorder.change });
        saved
    }

    pub fn sequences(&self) -> u32 {
        self.nodes.len() as u32
    }

    /// Plays the tape on the backward thread, and returns the weights that got a gradient.
    pub fn backward(&self, recorder: &mut Recorder) -> Vec<Tensor> {
        recorder.thread = Thread::Backward;
        let (mut incoming, mut weights, mut unreduced) = (Vec::new(), Vec::new(), 0);
        for (sequence, node) in self.nodes.iter().enumerate().rev() {
            let mut outgoing = node.evaluate(recorder, sequence as u32, &incoming);
            if let Some(weight) = &node.backward.completes {
                outgoing.pop();
                unreduced += weight.bytes();
                let full = unreduced >= BUCKET || sequence == 0;
                accumulate(recorder, weight, if full { std::mem::take(&mut unreduced) } else { 0 });
                weights.push(weight.clone());
            }
            if !node.backward.works.is_empty() {
                incoming = outgoing;
            }
        }
        recorder.free(&incoming);
        recorder.push(Act::Join);
        recorder.thread = Thread::Main;
        weights
    }
}

impl Node {
    /// Returns the gradients that it allocates.
    fn evaluate(&self, recorder: &mut Recorder, sequence: u32, incoming: &[Block]) -> Vec<Block> {
        let Backward { name, works, accumulates, .. } = &self.backward;
        recorder.change = self.change;
        recorder.enter(Role::Operator, &format!("{ENGINE}{name}"), &[], recorder.job.spell(None, Some(sequence)));
        recorder.enter(Role::Operator, name, std::slice::from_ref(&self.gradient), Some(sequence));
        let outgoing = works.iter().flat_map(|work| recorder.run(work.clone())).collect();
        recorder.leave();
        if let Some(sum) = accumulates {
            recorder.run(Work::new(&ACCUMULATE, &[sum, sum], sum).in_place());
        }
        if !works.is_empty() {
            recorder.free(incoming);
        }
        recorder.free(&self.saved);
        recorder.leave();
        recorder.change = None;
        outgoing
    }
}

fn accumulate(recorder: &mut Recorder, weight: &Tensor, bucket_bytes: i64) {
    const NODE: &str = "torch::autograd::AccumulateGrad";
    recorder.enter(Role::Operator, &format!("{ENGINE}{NODE}"), &[], None);
    recorder.view(NODE, weight);
    if bucket_bytes > 0 && recorder.job.ranks > 1 {
        let bucket = BF16.of(&[bucket_bytes / BF16.bytes]);
        recorder.run(Work::new(&ALL_REDUCE, &[&bucket], &bucket).in_place());
    }
    recorder.leave();
}
