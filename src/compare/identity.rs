//! When two names mean the same thing.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Regex, RegexSet};
use rustc_hash::FxHashMap;
use ustr::UstrSet;

use super::Corrections;
use crate::analysis::Scope;
use crate::analysis::operators::Renames;
use crate::model::{Name, Pair};

/// Rewritten in this order. Counters and addresses go first, then each vendor's word for the same thing.
const EQUIVALENCES: &[(&str, &str)] = &[
    ("0x[0-9a-fA-F]{6,}", "0x"),
    (r"^(triton_[a-z]{3}_fused.*?)(_[0-9]+)+$", "$1"),
    (r"^(Torch-Compiled Region|## Call CompiledFxGraph).*", "$1"),
    (r"#[0-9]+$", "#"),
    (r"\.py\([0-9]+\)", ".py"),
    ("^hip(Ext)?ModuleLaunchKernel$", "cuLaunchKernel"),
    ("^hip([A-Z])", "cuda$1"),
    ("^aten::miopen_", "aten::cudnn_"),
    ("Miopen([A-Za-z]+Backward)", "Cudnn$1"),
    ("^[rh]ccl:", "nccl:"),
    ("^ncclDevKernel_", "ncclKernel_"),
    ("^HcclAllreduce$", "nccl:all_reduce"),
    ("^HcclAllgather$", "nccl:all_gather"),
    ("^HcclBroadcast$", "nccl:broadcast"),
    ("^HcclReduceScatter$", "nccl:reduce_scatter"),
    ("^npu::npu_(rms_norm|gelu|silu|linear)$", "aten::$1"),
    ("^npu::_?npu_dtype_cast$", "aten::_to_copy"),
    ("^npu::npu_fusion_attention$", "aten::scaled_dot_product_attention"),
];

/// A name without what differs between vendors and between runs.
pub(super) fn canonical(name: Name) -> Name {
    static ANY: LazyLock<RegexSet> =
        LazyLock::new(|| RegexSet::new(EQUIVALENCES.iter().map(|(pattern, _)| pattern)).expect("valid patterns"));
    static EACH: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        EQUIVALENCES.iter().map(|(pattern, _)| Regex::new(pattern).expect("a valid pattern")).collect()
    });
    if !ANY.is_match(&name) {
        return name;
    }
    let rewrite = |text: Cow<'static, str>, (pattern, (_, replacement)): (&Regex, &(&str, &str))| {
        Cow::Owned(pattern.replace_all(&text, *replacement).into_owned())
    };
    EACH.iter().zip(EQUIVALENCES).fold(Cow::Borrowed(name.as_str()), rewrite).into()
}

/// The names that the grouped tables count operators and kernels under.
pub(super) struct Identities {
    pub operators: Renames,
    pub kernels: Renames,
}

impl Identities {
    pub fn new(scopes: &Pair<Scope>, corrections: &Corrections) -> Self {
        let names = Pair::in_parallel(|side| {
            let profiles = scopes[side].profiles.iter();
            let (mut operators, mut kernels) = (UstrSet::default(), UstrSet::default());
            for profile in profiles {
                profile.capture.operators.name.iter().for_each(|&name| _ = operators.insert(name));
                profile.kernel.iter().for_each(|&name| _ = kernels.insert(name));
            }
            (operators, kernels)
        });
        Self {
            operators: renames(names.each(|(operators, _)| operators), corrections),
            kernels: renames(names.each(|(_, kernels)| kernels), corrections),
        }
    }
}

/// The user's matches, and each name of the candidate's alone whose one equivalent is the baseline's alone.
/// Equivalent names within a run stay apart, so that a table keeps one row for each name.
fn renames(names: Pair<&UstrSet>, corrections: &Corrections) -> Renames {
    let mut lone: FxHashMap<Name, Pair<smallvec::SmallVec<Name, 1>>> = FxHashMap::default();
    for (side, own) in names.iter() {
        for &name in own.difference(names[side.other()]).filter(|name| !corrections.0.contains_key(name.as_str())) {
            lone.entry(canonical(name)).or_default()[side].push(name);
        }
    }
    let equivalent =
        lone.values().filter(|found| found.all(|names| names.len() == 1)).map(|found| (found.cand[0], found.base[0]));
    let corrected = corrections.0.keys().map(|name| (name.into(), corrections.resolve(name).into()));
    Renames(equivalent.chain(corrected).collect())
}
