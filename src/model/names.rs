//! Long C++ kernel names, cut down to what tells them apart.

use std::borrow::Cow;

/// Template arguments that nearly every kernel has.
const BOILERPLATE: &[&str] = &[
    "anonymous",
    "namespace",
    "lambda",
    "operator",
    "const",
    "unsigned",
    "int",
    "char",
    "void",
    "array",
    "Array",
    "tuple",
    "true",
    "false",
    "TensorIteratorBase",
    "TensorIterator",
    "OffsetCalculator",
    "TrivialOffsetCalculator",
    "LoadWithoutCast",
    "StoreWithoutCast",
    "gpu_kernel_impl",
    "gpu_kernel_impl_nocast",
    "integral_constant",
];

/// A C++ function without its return type, namespaces and parameters, and with the telling words of its template
/// arguments first. Any other name is returned as it is.
pub fn short_name(name: &str) -> Cow<'_, str> {
    let function = name.strip_prefix("void ").unwrap_or(name);
    let is_signature = name.ends_with(')') && name.contains("::") && name.contains(['<', '*', '&']);
    if function.len() == name.len() && (!is_signature || name.starts_with(['<', '#']) || name.contains(".py")) {
        return name.into();
    }
    let function = function.replace("(anonymous namespace)::", "");
    let function = without_parameters(&function);
    let (head, arguments) = function.split_once('<').unwrap_or((function, ""));
    let head = head.rsplit([':', ' ']).next().unwrap_or(head);
    match telling_words(arguments) {
        _ if head.is_empty() => name.into(),
        words if words.is_empty() => head.to_owned().into(),
        words => format!("{head}<{}>", words.join(", ")).into(),
    }
}

fn without_parameters(function: &str) -> &str {
    let mut depth = 0;
    for (at, letter) in function.char_indices().rev() {
        depth += i32::from(letter == ')') - i32::from(letter == '(');
        if depth == 0 {
            return if letter == '(' { &function[..at] } else { function };
        }
    }
    function
}

fn telling_words(arguments: &str) -> Vec<&str> {
    const MOST: usize = 8;
    let paths = arguments.split(|letter: char| !letter.is_alphanumeric() && !"_:#".contains(letter));
    let words = paths.filter_map(|path| path.rsplit(':').next());
    let mut kept = Vec::new();
    for word in words.filter(|word| !word.is_empty() && !word.starts_with('#') && !BOILERPLATE.contains(word)) {
        if kept.len() < 4 * MOST && !kept.contains(&word) {
            kept.push(word);
        }
    }
    kept.sort_by_key(|word| word.starts_with(|letter: char| letter.is_ascii_digit()));
    kept.truncate(MOST);
    kept
}

#[cfg(test)]
mod tests {
    use super::short_name;

    #[test]
    fn a_template_keeps_what_tells_it_apart() {
        let add = "void at::native::vectorized_elementwise_kernel<4, at::native::CUDAFunctor_add<float>, \
                   std::array<char*, 3ul> >(int, at::native::CUDAFunctor_add<float>, std::array<char*, 3ul>)";
        assert_eq!(short_name(add), "vectorized_elementwise_kernel<CUDAFunctor_add, float, 4, 3ul>");
        assert_eq!(short_name("void (anonymous namespace)::softmax(float*, int)"), "softmax");
    }

    #[test]
    fn other_names_stay() {
        for name in ["aten::mm", "Memcpy HtoD (Pageable -> Device)", "(no operator)", "void ", "enumerate(DataLoader)"]
        {
            assert_eq!(short_name(name), name);
        }
    }
}
