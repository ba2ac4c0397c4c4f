//! The training step: a decoder that reads four codebooks of tokens through one embedding table.

use std::collections::BTreeMap;

use super::autograd::{Backward, Tape};
use super::kernels as k;
use super::recorder::{Recorder, Work};
use super::tensor::{BF16, FLOAT, LONG};
use super::{Act, Block, Role, Script, Tensor};
use crate::demo::{Change, Job};
use crate::model::{MICROSECOND, Side};

const BATCH: i64 = 2;
const LENGTH: i64 = 2048;
const TOKENS: i64 = BATCH * LENGTH;
const WIDTH: i64 = 2048;
const HEADS: i64 = 16;
const MLP_WIDTH: i64 = 5632;
const VOCABULARY: i64 = 32_000;
const CODEBOOKS: i64 = 4;
/// The weight in bfloat16 and the optimizer's two moments in float.
const RESIDENT_BYTES_PER_WEIGHT: i64 = 10;

pub fn script(job: &Job, side: Side) -> Script {
    let weights = WIDTH * (2 * VOCABULARY + i64::from(job.layers) * (4 * WIDTH + 3 * MLP_WIDTH));
    let recorder = Recorder::new(job, weights * RESIDENT_BYTES_PER_WEIGHT);
    let mut model = Model { recorder, tape: Tape::default(), side, modules: BTreeMap::new() };
    model.train_step();
    model.recorder.finish(model.tape.sequences())
}

fn activations(width: i64) -> Tensor {
    BF16.of(&[BATCH, LENGTH, width])
}

fn matmul(kernel: &'static k::Kernel, m: i64, inner: i64, n: i64) -> Work {
    let work = Work::new(kernel, &[&BF16.of(&[m, inner]), &BF16.of(&[inner, n])], &BF16.of(&[m, n]));
    Work { flops: (2 * m * inner * n) as f64, ..work }
}

struct Model<'a> {
    recorder: Recorder<'a>,
    tape: Tape,
    side: Side,
    /// How many modules of each class have run.
    modules: BTreeMap<&'static str, u32>,
}

impl Model<'_> {
    fn has(&self, change: Change) -> bool {
        self.recorder.job.has(self.side, change)
    }

    fn forward(&mut self, work: Work, backward: Backward) -> Vec<Block> {
        self.tape.forward(&mut self.recorder, work, backward)
    }

    fn call<T>(&mut self, role: Role, name: &str, inputs: &[Tensor], body: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.recorder.depth();
        self.recorder.enter(role, name, inputs, None);
        let result = body(self);
        self.recorder.leave_to(depth);
        result
    }

    fn module<T>(&mut self, class: &'static str, source: &str, body: impl FnOnce(&mut Self) -> T) -> T {
        let number = *self.modules.entry(class).and_modify(|count| *count += 1).or_default();
        self.call(Role::Python, &format!("nn.Module: {class}_{number}"), &[], |model| {
            model.call(Role::Python, &format!("{source}: forward"), &[], body)
        })
    }

    fn marked<T>(&mut self, change: Change, body: impl FnOnce(&mut Self) -> T) -> T {
        self.recorder.change = Some(change);
        let result = body(self);
        self.recorder.change = None;
        result
    }

    fn train_step(&mut self) {
        self.recorder.enter(Role::Marker, "ProfilerStep", &[], None);
        self.recorder.enter(Role::Python, "train.py(74): train_step", &[], None);
        self.load_batch();
        self.module("Transformer", "model.py(118)", |model| {
            model.embed();
            (0..model.recorder.job.layers).for_each(|_| model.layer());
            model.norm();
            let logits = model.linear(WIDTH, VOCABULARY);
            model.loss(&logits);
        });
        let weights = self.call(Role::Python, "torch/_tensor.py(592): backward", &[], |model| {
            model.tape.backward(&mut model.recorder)
        });
        self.call(Role::Annotation, "Optimizer.step#AdamW.step", &[], |model| {
            for weight in weights.iter().rev() {
                let moment = FLOAT.of(&weight.dims);
                model.recorder.run(Work::new(&k::ADAMW, &[weight, weight, &moment, &moment], weight).in_place());
            }
        });
        self.call(Role::Annotation, "Optimizer.zero_grad#AdamW.zero_grad", &[], |model| model.recorder.free_all());
        let loss = FLOAT.of(&[]);
        self.call(Role::Operator, "aten::item", std::slice::from_ref(&loss), |model| {
            model.recorder.start(Work::new(&k::DOWNLOAD, &[&loss], &loss).in_place());
            model.recorder.push(Act::Synchronize);
        });
        self.call(Role::Python, "train.py(41): log_loss", &[], |model| {
            model.recorder.push(Act::Busy(90 * MICROSECOND))
        });
    }

    fn load_batch(&mut self) {
        self.call(Role::Annotation, "enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__", &[], |model| {
            model.recorder.push(Act::Busy(850 * MICROSECOND));
        });
        for batch in [LONG.of(&[BATCH, LENGTH, CODEBOOKS]), LONG.of(&[TOKENS])] {
            self.call(Role::Operator, "aten::to", std::slice::from_ref(&batch), |model| {
                model.recorder.run(Work::new(&k::UPLOAD, &[&batch], &batch));
            });
        }
    }

    fn embed(&mut self) {
        let table = BF16.of(&[VOCABULARY, WIDTH]);
        let stacked = BF16.of(&[BATCH, LENGTH, CODEBOOKS, WIDTH]);
        let lookup = |model: &mut Self, dims: &[i64], first: bool, last: bool| {
            let (ids, rows) = (LONG.of(dims), BF16.of(&[dims, &[WIDTH]].concat()));
            let mut backward =
                Backward::new("EmbeddingBackward0", [Work::new(&k::EMBEDDING_GRAD, &[&rows, &ids], &table)]);
            backward.accumulates = (!last).then(|| table.clone());
            backward.completes = first.then(|| table.clone());
            let gather = Work::new(&k::EMBEDDING, &[&table, &ids], &rows);
            // Scattered reads waste bandwidth, however few rows they fetch.
            model.forward(Work { traffic: 2 * rows.bytes() + table.bytes() / 8, ..gather }, backward)
        };
        self.module("CodebookEmbedding", "model.py(23)", |model| {
            let pieces = model.marked(Change::MergedLookups, |model| {
                if model.has(Change::MergedLookups) {
                    return lookup(model, &[BATCH, LENGTH, CODEBOOKS], true, true);
                }
                let mut pieces: Vec<Block> = (0..CODEBOOKS)
                    .flat_map(|book| lookup(model, &[BATCH, LENGTH], book == 0, book == CODEBOOKS - 1))
                    .collect();
                let stack = Work::new(&k::CAT, &[&activations(WIDTH); CODEBOOKS as usize], &stacked);
                pieces.extend(model.forward(stack, Backward::new("CatBackward0", [])));
                pieces
            });
            model.forward(Work::new(&k::SUM, &[&stacked], &activations(WIDTH)), Backward::new("SumBackward1", []));
            model.recorder.free(&pieces);
        });
    }

    fn layer(&mut self) {
        self.module("DecoderLayer", "model.py(96)", |model| {
            for block in [Self::attention, Self::mlp] {
                model.norm();
                let branch = block(model);
                let x = activations(WIDTH);
                let backward = Backward { accumulates: Some(x.clone()), ..Backward::new("AddBackward0", []) };
                model.forward(Work::new(&k::ADD, &[&x, &x], &x), backward);
                model.recorder.free(&branch);
            }
        });
    }

    fn norm(&mut self) {
        let (x, scale) = (&activations(WIDTH), &activations(1));
        let fused = |model: &mut Self| {
            let backward = Backward::new("FusedRmsNormBackward0", [Work::new(&k::RMS_NORM_GRAD, &[x, x, scale], x)]);
            model.forward(Work::new(&k::RMS_NORM, &[x], x), backward);
        };
        let eager = |model: &mut Self| {
            let mul = |a, b| Work::new(&k::MUL, &[a, b], a);
            let mut backward = Backward::new("PowBackward0", [Work::new(&k::MUL, &[x], x), mul(x, x)]);
            backward.accumulates = Some(x.clone());
            let squares = model.forward(Work::new(&k::POW, &[x], x), backward);
            let backward = Backward::new("MeanBackward1", [Work::new(&k::DIV, &[x], x)]);
            model.forward(Work::new(&k::MEAN, &[x], scale), backward);
            model.recorder.free(&squares);
            model.forward(Work::new(&k::RSQRT, &[scale], scale), Backward::new("RsqrtBackward0", [mul(scale, scale)]));
            let backward = Backward::new("MulBackward0", [mul(x, scale), mul(x, x), Work::new(&k::SUM, &[x], scale)]);
            model.forward(mul(x, scale), backward);
        };
        self.module("RMSNorm", "model.py(38)", |model| {
            model.marked(Change::FusedNorm, |model| match model.has(Change::FusedNorm) {
                true => model.call(Role::Operator, "aten::rms_norm", std::slice::from_ref(x), fused),
                false => eager(model),
            });
        });
    }

    fn linear(&mut self, from: i64, to: i64) -> Vec<Block> {
        let weight = BF16.of(&[to, from]);
        let gradients =
            [matmul(&k::MATMUL_INPUT_GRAD, TOKENS, to, from), matmul(&k::MATMUL_WEIGHT_GRAD, to, TOKENS, from)];
        let backward = Backward { completes: Some(weight.clone()), ..Backward::new("MmBackward0", gradients) };
        self.module("Linear", "torch/nn/modules/linear.py(124)", |model| {
            model.call(Role::Operator, "aten::linear", &[activations(from), weight.clone()], |model| {
                model.recorder.view("aten::t", &weight);
                model.call(Role::Operator, "aten::matmul", &[activations(from), BF16.of(&[from, to])], |model| {
                    model.forward(matmul(&k::MATMUL, TOKENS, from, to), backward)
                })
            })
        })
    }

    fn cast(&mut self, from: &Tensor, to: &Tensor) -> Vec<Block> {
        self.call(Role::Operator, "aten::to", std::slice::from_ref(from), |model| {
            let backward = Backward::new("ToCopyBackward0", [Work::new(&k::CAST, &[to], from)]);
            model.forward(Work::new(&k::CAST, &[from], to), backward)
        })
    }

    fn attention(&mut self) -> Vec<Block> {
        let (qkv, head) = (&activations(3 * WIDTH), &BF16.of(&[BATCH, HEADS, LENGTH, WIDTH / HEADS]));
        // The causal mask halves the work.
        let flops = (2 * BATCH * LENGTH * LENGTH * WIDTH) as f64;
        let mut forward = Work { flops, ..Work::new(&k::ATTENTION, &[head; 3], head) };
        if self.has(Change::MoreMemory) {
            forward.allocates.push(BF16.of(&[BATCH, HEADS, LENGTH, LENGTH]).bytes());
        }
        let node = self.recorder.job.spell("NpuFusionAttentionBackward0", "ScaledDotProductFlashAttentionBackward0");
        let backward =
            Backward::new(node, [Work { flops: 2.5 * flops, ..Work::new(&k::ATTENTION_GRAD, &[head; 4], qkv) }]);
        self.module("Attention", "model.py(61)", |model| {
            let projected = model.linear(WIDTH, 3 * WIDTH);
            if model.has(Change::AddedCasts) {
                model.marked(Change::AddedCasts, |model| {
                    let wide = model.cast(qkv, &FLOAT.of(&qkv.dims));
                    model.recorder.free(&projected);
                    model.cast(&FLOAT.of(&qkv.dims), qkv);
                    model.recorder.free(&wide);
                });
            }
            model.recorder.view("aten::split", qkv);
            let inputs = forward.inputs.clone();
            model.call(Role::Operator, "aten::scaled_dot_product_attention", &inputs, |model| {
                model.forward(forward, backward)
            });
            model.recorder.view("aten::transpose", head);
            model.linear(WIDTH, WIDTH)
        })
    }

    fn mlp(&mut self) -> Vec<Block> {
        let x = &activations(MLP_WIDTH);
        let product = Work::new(&k::MUL, &[x, x], x);
        self.module("MLP", "model.py(82)", |model| {
            model.linear(WIDTH, 2 * MLP_WIDTH);
            model.recorder.view("aten::chunk", &activations(2 * MLP_WIDTH));
            let backward = Backward::new("SiluBackward0", [Work::new(&k::SILU_GRAD, &[x, x], x)]);
            model.forward(Work::new(&k::SILU, &[x], x), backward);
            model.forward(product.clone(), Backward::new("MulBackward0", [product.clone(), product]));
            model.linear(MLP_WIDTH, WIDTH)
        })
    }

    fn loss(&mut self, logits: &[Block]) {
        let (scores, labels, loss) = (&FLOAT.of(&[TOKENS, VOCABULARY]), &LONG.of(&[TOKENS]), &FLOAT.of(&[]));
        self.module("CrossEntropyLoss", "torch/nn/modules/loss.py(1296)", |model| {
            model.recorder.run(Work::new(&k::INDEX_PUT, &[labels], labels).in_place());
            let wide = model.cast(&BF16.of(&scores.dims), scores);
            model.recorder.free(logits);
            model.call(Role::Operator, "aten::cross_entropy_loss", &[scores.clone(), labels.clone()], |model| {
                let gradient = Work::new(&k::LOG_SOFTMAX_GRAD, &[scores, scores], scores);
                model.forward(
                    Work::new(&k::LOG_SOFTMAX, &[scores], scores),
                    Backward::new("LogSoftmaxBackward0", [gradient]),
                );
                let backward =
                    Backward::new("NllLossBackward0", [Work::new(&k::NLL_LOSS_GRAD, &[loss, labels], scores)]);
                let picked = Work { traffic: 512 * TOKENS, ..Work::new(&k::NLL_LOSS, &[scores, labels], loss) };
                model.forward(picked, backward);
            });
            model.recorder.free(&wide);
        });
    }
}

/// The inputs of the matmul that [`Change::SlowMatmul`] slows.
pub fn slow_matmul_inputs() -> Vec<Tensor> {
    matmul(&k::MATMUL, TOKENS, WIDTH, 2 * MLP_WIDTH).inputs
}
