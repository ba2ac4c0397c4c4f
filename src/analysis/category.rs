//! Kernel categories that mean the same on every chip.

use std::sync::LazyLock;

use regex::bytes::{RegexSet, RegexSetBuilder};

use super::Tree;
use crate::model::{Capture, Name, NameMap, OperatorId, TaskId, TaskKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Category {
    Matmul,
    Attention,
    Convolution,
    Normalisation,
    Elementwise,
    Reduction,
    Embedding,
    Layout,
    Optimizer,
    Communication,
    Copy,
    Other,
}

impl Category {
    pub fn key(self) -> &'static str {
        match self {
            Self::Matmul => "matmul",
            Self::Attention => "attention",
            Self::Convolution => "convolution",
            Self::Normalisation => "normalisation",
            Self::Elementwise => "elementwise",
            Self::Reduction => "reduction",
            Self::Embedding => "embedding",
            Self::Layout => "layout and cast",
            Self::Optimizer => "optimizer",
            Self::Communication => "communication",
            Self::Copy => "copy",
            Self::Other => "other",
        }
    }
}

/// Patterns for the names of kernels, Ascend types and operators alike. Case is ignored, and the first match wins.
const RULES: &[(Category, &str)] = &[
    // Generated kernels list the operators that they stand in for, which may be far heavier than they are.
    (Category::Elementwise, "^triton_poi_"),
    (Category::Layout, "transdata|nchwtonhwc|nhwctonchw|tensortransform|reshape_and_cache|^batched_transpose"),
    (Category::Elementwise, "rotary|^rope|_rope"),
    (
        Category::Embedding,
        "embedding|pooled_embs|splitlookupfunction|permute_indices|bounds_check_indices|linearize_index",
    ),
    (Category::Attention, "attention|attn|flash_?(fwd|bwd|infer|mla)|fmha|sdpa|^bwd_kernel_d"),
    (Category::Normalisation, "(layer|rms|batch|group|instance)_?norm|bn_(fw|bw)|^bn(train|infer)"),
    (Category::Normalisation, "softmax|gammabeta|rowwisemoments"),
    (Category::Reduction, "^triton_(red|per)_"),
    (Category::Convolution, "conv([^e]|$)|[dw]grad(_|2d|3d)|fprop|winograd|cudnn_\\d"),
    (Category::Convolution, "scudnn|igemm_(fwd|bwd|wrw)|im2col|col2im|fft2d"),
    // FBGEMM is a library's name, and most of its kernels multiply nothing.
    (Category::Matmul, "(^|[^b]|(^|[^f])b)gemm|gemv|matmul|^cijk_|^nvjet|splitkreduce|wvsplitk|^triton_tem_"),
    (Category::Matmul, "(::|^aclnn|_)(add|b|baddb)?mm(_|$)|::linear$"),
    (Category::Optimizer, "adam|adagrad|sgd|lamb_|rmsprop|applymomentum|^optimizer\\.step"),
    (Category::Layout, "direct_copy|copy_kernel|catarray|(^|_)cast(\\d*$|_)|transpose|permute|tensormove|concat"),
    (Category::Layout, "^(strided)?slice|^(splitv?d?|pack|tile|pad(v\\d)?)$|viewcopy|asstrided|broadcastto"),
    (Category::Layout, "::(copy_|cat|contiguous|clone|_to_copy)$"),
    (
        Category::Reduction,
        "reduce|pool|lpnorm|nll_?loss|top_?k|sort|scan|cumsum|arg(max|min)|segmentsum|::(sum|mean|max|min|norm)$",
    ),
    (
        Category::Elementwise,
        "elementwise|relu|gelu|silu|swish|swiglu|sigmoid|tanh|dropout|act_and_mul|_like$|slike$|maskedfill",
    ),
    (Category::Elementwise, "^(adds?|addc(mul|div)|axpy|sub|muls?|(real|floor)?div|neg|pows?|square|r?sqrt)(v\\d)?$"),
    (Category::Elementwise, "^(exp|log|abs|sin|cos|fill|select|(not)?equal|less|greater|m(ax|in)imum)(v\\d)?$"),
    (Category::Elementwise, "^(clipbyvalue|reciprocal|logical)"),
];

/// How far up from its owner a task looks for an operator that tells its category.
const OWNER_DEPTH: usize = 6;

fn by_rule(name: &str) -> Option<Category> {
    static PATTERNS: LazyLock<RegexSet> = LazyLock::new(|| {
        let mut patterns = RegexSetBuilder::new(RULES.iter().map(|(_, pattern)| pattern));
        patterns.unicode(false).case_insensitive(true).build().expect("valid patterns")
    });
    PATTERNS.matches(name.as_bytes()).iter().next().map(|rule| RULES[rule].0)
}

fn by_name(name: Name) -> Option<Category> {
    // `aclnn<operator>_<implementation>_<type>` says the most at its end.
    let op_type = name.strip_prefix("aclnn").and_then(|rest| rest.rsplit_once('_'));
    op_type.and_then(|(_, op_type)| by_rule(op_type)).or_else(|| by_rule(&name))
}

pub(super) fn of_tasks(capture: &Capture, tree: &Tree, owners: &[Option<OperatorId>]) -> Vec<Category> {
    let tasks = &capture.tasks;
    let mut known = NameMap::default();
    let mut lookup = |name: Name| *known.entry(name).or_insert_with(|| by_name(name));
    let category = |id: TaskId| match tasks.kind[id] {
        TaskKind::Comm => Category::Communication,
        TaskKind::Copy => Category::Copy,
        TaskKind::Compute => {
            let callers = owners[id.index()].into_iter().flat_map(|owner| tree.lineage(owner).take(OWNER_DEPTH));
            // A user's label for a whole phase says nothing of one kernel in it.
            let callers = callers.map(|id| (capture.operators.name[id], capture.operators.flags[id].annotation));
            let callers = callers.filter(|(name, annotation)| !annotation || name.starts_with("Optimizer."));
            let own = tasks.detail[id].op_type.into_iter().chain([tasks.name[id]]);
            own.chain(callers.map(|(name, _)| name)).find_map(&mut lookup).unwrap_or(Category::Other)
        }
    };
    tasks.ids().map(category).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_of_every_vendor_find_their_category() {
        for (name, expected) in [
            ("ampere_sgemm_128x128_tn", Some(Category::Matmul)),
            ("Cijk_Alik_Bljk_BBS_BH", Some(Category::Matmul)),
            ("aclnnMm_MatMulCommon_MatMulV2", Some(Category::Matmul)),
            ("sm90_xmma_fprop_implicit_gemm_f16", Some(Category::Convolution)),
            ("aclnnMaxPool2d_TransDataSpecial_TransData", Some(Category::Layout)),
            ("Cast", Some(Category::Layout)),
            ("elementwise_kernel<gpu_kernel_impl_nocast<CUDAFunctor_add<float>>>", Some(Category::Elementwise)),
            ("unrolled_elementwise_kernel<MulFunctor, LoadWithoutCast, StoreWithCast<1>>", Some(Category::Elementwise)),
            ("RotaryPositionEmbedding", Some(Category::Elementwise)),
            ("FlashAttentionScoreGrad", Some(Category::Attention)),
            ("RmsNorm", Some(Category::Normalisation)),
            ("convert_indices", None),
            ("fbgemm_gpu::jagged_to_padded_dense", None),
        ] {
            assert_eq!(by_name(name.into()), expected, "{name}");
        }
    }
}
