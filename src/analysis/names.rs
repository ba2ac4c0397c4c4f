//! Kernel names and shapes, made stable or made readable.

use std::borrow::Cow;

use crate::model::Name;

/// An Ascend task's name without the numbers that change from run to run.
pub fn without_counters(name: &str) -> Name {
    if name.starts_with("aclnn") {
        return name.into();
    }
    if let Some((collective, _)) = name.split_once("__").filter(|_| name.starts_with("hcom_")) {
        return format!("{collective}_").into();
    }
    let part = |part: &str| {
        let stem = part.trim_end_matches(|c: char| c.is_ascii_digit());
        // The first digit after `V` is the operator's version, and a lower-case part is the user's own word.
        let keep = match stem {
            "" => 0,
            _ if !stem.starts_with(|c: char| c.is_ascii_uppercase()) => part.len(),
            _ => part.len().min(stem.len() + usize::from(stem.ends_with('V'))),
        };
        (keep > 0).then(|| part[..keep].to_owned())
    };
    let parts: Vec<String> = name.split('_').filter_map(part).collect();
    if parts.is_empty() { name.into() } else { parts.join("_").into() }
}

/// A collective's kind in one spelling, from any library's name for it or for its kernel.
pub fn collective_kind(name: &str) -> &'static str {
    const KINDS: [(&str, &str); 12] = [
        ("allreduce", "all-reduce"),
        ("crossdevicereduce", "all-reduce"),
        ("allgather", "all-gather"),
        ("reducescatter", "reduce-scatter"),
        ("alltoall", "all-to-all"),
        ("dispatch", "all-to-all"),
        ("combine", "all-to-all"),
        ("broadcast", "broadcast"),
        ("send", "send and receive"),
        ("rec", "send and receive"),
        ("reduce", "reduce"),
        ("barrier", "barrier"),
    ];
    let function = name.split(['<', '(']).next().unwrap_or(name).to_ascii_lowercase().replace('_', "");
    KINDS.iter().find(|(pattern, _)| function.contains(pattern)).map_or("other collective", |(_, kind)| kind)
}

/// Words that nearly every PyTorch kernel has among its template arguments.
const BOILERPLATE: &str = "anonymous namespace lambda operator const void unsigned int long char bool true false Array array \
    TensorIteratorBase TensorIterator gpu_kernel_impl gpu_kernel_impl_nocast func_wrapper_t ReduceOp BinaryFunctor \
    TrivialOffsetCalculator OffsetCalculator LoadWithoutCast StoreWithoutCast TensorListMetadata";
const SHORT_NAME_LENGTH: usize = 72;
/// Starts the name of autograd's wrapper around each backward call.
pub const AUTOGRAD: &str = "autograd::engine::evaluate_function: ";

/// What tells a name apart: a C++ kernel's function and template arguments, a backward node, a ROCm GEMM's tiles.
pub fn short_name(name: &str) -> Cow<'_, str> {
    let name = name.trim_prefix(AUTOGRAD);
    if name.starts_with("Cijk_") && name.len() > SHORT_NAME_LENGTH {
        let tells = |(place, word): &(usize, &str)| *place < 3 || word.starts_with(['M', 'W']) && word.contains('x');
        return (name.split('_').enumerate().filter(tells).map(|(_, word)| word).collect::<Vec<_>>().join("_") + "…")
            .into();
    }
    let symbol = Some(name).filter(|name| name.starts_with("_Z")).and_then(|name| cpp_demangle::Symbol::new(name).ok());
    if let Some(demangled) = symbol.and_then(|symbol| symbol.demangle().ok()) {
        return shorten(&demangled).unwrap_or(demangled).into();
    }
    shorten(name).map_or(name.into(), Cow::Owned)
}

fn shorten(name: &str) -> Option<String> {
    let name = name.trim_prefix("void ").replace("(anonymous namespace)::", "");
    let (path, rest) = name.split_at(name.find(['<', '('])?);
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    if !path.chars().all(|c| is_word(c) || c == ':') || !rest.ends_with([')', '>']) {
        return None;
    }
    let function = path.rsplit("::").next().filter(|function| !function.is_empty())?;
    let mut depth = 0;
    let template = rest.char_indices().find_map(|(at, c)| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        (depth == 0).then(|| &rest[..at])
    })?;
    let mut words: Vec<&str> = Vec::new();
    for token in template.split(|c: char| !is_word(c) && c != ':' && c != '#') {
        let word = token.rsplit("::").next().unwrap_or(token);
        let tells = !word.is_empty() && !word.starts_with('#') && !BOILERPLATE.split(' ').any(|usual| usual == word);
        if tells && !words.contains(&word) {
            words.push(word);
        }
    }
    words.sort_by_key(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    let mut length = function.len();
    let fitting = words.iter().enumerate().take_while(|(index, word)| {
        length += word.len() + 2;
        *index == 0 || length <= SHORT_NAME_LENGTH
    });
    let arguments = fitting.map(|(_, word)| *word).collect::<Vec<_>>().join(", ");
    Some(if arguments.is_empty() { function.to_owned() } else { format!("{function}<{arguments}>") })
}

/// The text, cut to fit: a name from a trace can be of any length.
pub fn clipped(text: &str, characters: usize) -> String {
    text.char_indices().nth(characters).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// `2,3;;4` as `[2, 3] [4]`. The brackets also keep a spreadsheet from reading `1,512` as a number.
pub fn bracketed_shapes(shapes: &str) -> String {
    let mut text = String::with_capacity(shapes.len() * 2);
    for tensor in shapes.split(';').filter(|tensor| !tensor.is_empty()) {
        text.push_str(if text.is_empty() { "[" } else { " [" });
        for (index, size) in tensor.split(',').enumerate() {
            text.extend([if index == 0 { "" } else { ", " }, size]);
        }
        text.push(']');
    }
    text
}

/// The dimensions of each tensor. A scalar, or a list of tensors, has none.
pub fn dimensions(shapes: &str) -> Vec<Vec<f64>> {
    let tensor = |tensor: &str| tensor.split(',').map(|size| size.trim().parse().ok()).collect::<Option<_>>();
    shapes.split(';').map(|text| tensor(text).unwrap_or_default()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counters_go_and_versions_stay() {
        for (name, stable) in [
            ("trans_TransData_12", "trans_TransData"),
            ("Conv2D4", "Conv2D"),
            ("MatMulV27_MemSet", "MatMulV2_MemSet"),
            ("hcom_allReduce__271_0_1", "hcom_allReduce_"),
            ("aclnnTopk_TopkV2_TopKV2", "aclnnTopk_TopkV2_TopKV2"),
            ("gemm_fp16", "gemm_fp16"),
        ] {
            assert_eq!(without_counters(name), stable);
        }
    }

    #[test]
    fn a_long_name_keeps_what_tells_it_apart() {
        let name =
            "void at::native::reduce_kernel<512, at::native::ReduceOp<float, at::native::MeanOps<float> > >(int)";
        assert_eq!(short_name(name), "reduce_kernel<float, MeanOps, 512>");
        assert_eq!(short_name("_Z6kernelPfi"), "kernel");
        assert_eq!(short_name("Memcpy HtoD (Pinned -> Device)"), "Memcpy HtoD (Pinned -> Device)");
    }
}
