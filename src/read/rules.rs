//! What names say about events.

use crate::model::TaskKind;

/// A GPU kernel is communication if its name, in lower case, has all the parts of one of these rules.
const COMMUNICATION: &[&[&str]] = &[
    &["nccl"],
    &["rccl"],
    &["msccl"],
    &["nvshmem"],
    &["rocshmem"],
    // DeepEP
    &["deep_ep", "dispatch"],
    &["deep_ep", "combine"],
    &["deep_ep", "notify"],
    &["deep_ep", "barrier"],
    // vLLM, SGLang and AITER
    &["cross_device_reduce"],
    &["quickreduce"],
    &["allreduce_prototype"],
    // SGLang, TensorRT-LLM, FlashInfer and PyTorch's symmetric memory
    &["shotallreduce"],
    &["shot_all_reduce"],
    &["all_reduce_one_shot"],
    &["all_reduce_two_shot"],
    &["allreduce_fusion"],
    &["multimem_all_"],
    // Transformer Engine
    &["userbuffers_"],
];

/// DeepEP's kernel that only works out what goes where.
const LOCAL_WORK: &str = "dispatch_layout";

/// Ascend task types that run an operator's kernel. Every other type synchronises or moves data.
const ASCEND_KERNEL_TYPES: &[&str] =
    &["AI_CORE", "AI_VECTOR_CORE", "AI_CPU", "AICORE", "AICPU", "AIV", "MIX_", "KERNEL_", "DSA", "DVPP"];

/// Sizes in bytes, by the start of a type's name in lower case. Longer names come first.
const ELEMENT_BYTES: &[(u64, &[&str])] = &[
    (16, &["int128", "complexdouble"]),
    (8, &["int64", "uint64", "fp64", "float64", "long", "double", "complexfloat"]),
    (2, &["int16", "uint16", "fp16", "bfp16", "bf16", "float16", "bfloat16", "half", "short"]),
    (1, &["int8", "uint8", "fp8", "hif8", "float8", "byte", "char", "bool"]),
    (4, &["int", "uint32", "fp32", "float"]),
];

pub fn gpu_kernel_kind(name: &str) -> TaskKind {
    let name = name.to_ascii_lowercase();
    // A kernel's parameters may mention a library that it has nothing else to do with.
    let name = name.replace("(anonymous namespace)", "");
    let name = name.split_inclusive('(').next().unwrap_or_default();
    let communicates = COMMUNICATION.iter().any(|parts| parts.iter().all(|part| name.contains(part)));
    if communicates && !name.contains(LOCAL_WORK) { TaskKind::Comm } else { TaskKind::Compute }
}

pub fn is_ascend_kernel_type(task_type: &str) -> bool {
    ASCEND_KERNEL_TYPES.iter().any(|start| task_type.starts_with(start))
}

/// What a slice on an Ascend stream counts as. `None` is drawn only.
pub fn ascend_task_kind(name: &str, is_kernel: bool) -> Option<TaskKind> {
    match name {
        // These carry out a collective, which is counted on its own.
        _ if name.ends_with("AicpuKernel") || name.ends_with("AivKernel") => None,
        _ if is_ascend_collective(name) => Some(TaskKind::Comm),
        _ if name.starts_with("MEMCPY") || name.starts_with("MEMSET") => Some(TaskKind::Copy),
        _ => is_kernel.then_some(TaskKind::Compute),
    }
}

pub fn is_ascend_collective(name: &str) -> bool {
    name.starts_with("hcom_")
}

pub fn launches_kernels(call: &str) -> bool {
    call == "Node@launch" || (call.contains("Launch") && !call.contains("Host") && !call.contains("Callback"))
}

/// Whether an operator's scalar arguments decide how much work it does.
pub fn scalars_matter(operator: &str) -> bool {
    (operator.contains("conv") && !operator.contains("convert")) || operator.contains("attention")
}

/// The number in `ProfilerStep#N`. MindSpore puts a scope before the name.
pub fn step_number(name: &str) -> Option<i64> {
    let (text, number) = name.split_at(name.len() - name.bytes().rev().take_while(u8::is_ascii_digit).count());
    let scope = text.strip_suffix("ProfilerStep#")?;
    number.parse().ok().filter(|_| scope.is_empty() || scope.ends_with("::"))
}

pub fn message_bytes(elements: i64, data_type: &str) -> Option<u64> {
    let is_named = |start: &&str| data_type.get(..start.len()).is_some_and(|name| name.eq_ignore_ascii_case(start));
    let (bytes, _) = ELEMENT_BYTES.iter().find(|(_, names)| names.iter().any(is_named))?;
    u64::try_from(elements).ok()?.checked_mul(*bytes)
}

/// A list of shapes or types in the model's form, from Ascend's, which has quotes and line breaks.
pub fn tensor_list(text: &str) -> String {
    text.replace(['"', '\r', '\n'], "")
}
