//! How much arithmetic a kernel did, from shapes.

use rustc_hash::FxHashMap;

use super::names::dimensions;
use super::{Category, Profile};
use crate::model::{Name, OperatorId, TaskId};

/// How far up from its owner a task looks for the operator that it implements.
const OWNER_DEPTH: usize = 5;

fn is_arithmetic(category: Category) -> bool {
    matches!(category, Category::Matmul | Category::Convolution | Category::Attention)
}

#[derive(Default)]
pub(super) struct Flops {
    known: FxHashMap<(Name, [Option<Name>; 3]), Option<f64>>,
}

impl Flops {
    /// An operator's floating-point operations are shared among its arithmetic kernels, by time.
    pub fn of_task(&mut self, profile: &Profile, id: TaskId) -> Option<f64> {
        if !is_arithmetic(profile.category[id]) {
            return None;
        }
        let tasks = &profile.capture.tasks;
        let output = tasks.detail[id].output_shapes;
        let mut callers = profile.owner[id].into_iter().flat_map(|owner| profile.tree.lineage(owner).take(OWNER_DEPTH));
        let Some((caller, flops)) =
            callers.find_map(|caller| Some((caller, self.of_operator(profile, caller, output)?)))
        else {
            let (op_type, shapes) = (tasks.detail[id].op_type?, tasks.detail[id].shapes);
            let flops = || ascend_matmul(&op_type, &dimensions(&shapes?), &dimensions(&output?));
            return *self.known.entry((op_type, [shapes, None, output])).or_insert_with(flops);
        };
        let sharing = profile.all_tasks(caller).iter().filter(|&&task| is_arithmetic(profile.category[task]));
        let time: i64 = sharing.map(|&task| tasks.span[task].duration()).sum();
        (time > 0).then(|| flops * tasks.span[id].duration() as f64 / time as f64)
    }

    fn of_operator(&mut self, profile: &Profile, id: OperatorId, output: Option<Name>) -> Option<f64> {
        let operators = &profile.capture.operators;
        let (name, shapes, scalars) = (operators.name[id], operators.shapes[id], operators.scalars[id]);
        *self.known.entry((name, [shapes, scalars, output])).or_insert_with(|| {
            let scalars: Vec<&str> = scalars.map_or_default(|scalars| scalars.as_str().split(';').collect());
            let output = output.map(|output| dimensions(&output).swap_remove(0));
            operator_flops(name.strip_prefix("aten::")?, &dimensions(&shapes?), &scalars, output)
        })
    }
}

fn size(tensor: &[f64]) -> f64 {
    tensor.iter().product()
}

fn operator_flops(name: &str, tensors: &[Vec<f64>], scalars: &[&str], output: Option<Vec<f64>>) -> Option<f64> {
    let is_true = |index: usize| scalars.get(index).map(|&scalar| scalar == "True");
    match (name, tensors) {
        ("mm" | "bmm" | "_scaled_mm" | "_int_mm", [left, right, ..]) | ("addmm" | "baddbmm", [_, left, right, ..]) => {
            (left.len() >= 2).then_some(2.0 * size(left) * right.last()?)
        }
        ("matmul", [left, right, ..]) if left.len() >= right.len() && right.len() >= 2 => {
            Some(2.0 * size(left) * right.last()?)
        }
        ("linear", [input, weight, ..]) if weight.len() == 2 => Some(2.0 * size(input) * weight[0]),
        ("convolution" | "_convolution", [input, weight, ..]) if is_true(6) != Some(true) => {
            let positions = output_positions(input, weight, scalars).or_else(|| match output?[..] {
                // Ascend's five-dimensional layout splits the channels around the image.
                [batch, _, height, width] | [batch, _, height, width, _] if input.len() == 4 => {
                    Some(batch * height * width)
                }
                _ => None,
            })?;
            Some(2.0 * positions * size(weight))
        }
        ("convolution_backward", [gradient, _, weight, ..]) if is_true(7) == Some(false) => {
            let gradients = scalars.get(10)?.split(',').take(2).filter(|wanted| wanted.contains("True")).count();
            Some(2.0 * gradients as f64 * size(gradient) / gradient.get(1)? * size(weight))
        }
        ("scaled_dot_product_attention", [query, key, ..]) => attention(query, key, is_true(5)?),
        (_, [_, query, key, ..]) if name.starts_with("_scaled_dot_product") && name.ends_with("_backward") => {
            // Five products against the forward pass's two.
            (!scalars.is_empty()).then_some(2.5 * attention(query, key, scalars.contains(&"True"))?)
        }
        _ => None,
    }
}

fn output_positions(input: &[f64], weight: &[f64], scalars: &[&str]) -> Option<f64> {
    let argument = |index: usize, axis: usize| -> Option<f64> {
        let values = dimensions(scalars.get(index)?.trim_matches(['[', ']'])).swap_remove(0);
        values.get(axis).or(values.first()).copied()
    };
    let along = |axis: usize| {
        let (stride, padding, dilation) = (argument(3, axis)?, argument(4, axis)?, argument(5, axis)?);
        let reach = dilation * (weight.get(axis + 2)? - 1.0) + 1.0;
        Some(((input[axis + 2] + 2.0 * padding - reach) / stride).floor() + 1.0)
    };
    Some(input.first()? * (0..input.len().checked_sub(2)?).map(along).product::<Option<f64>>()?)
}

fn attention(query: &[f64], key: &[f64], causal: bool) -> Option<f64> {
    Some(if causal { 2.0 } else { 4.0 } * size(query) * key.get(key.len().checked_sub(2)?)?)
}

/// Either operand may be transposed, but the three sizes multiply to (M·N·K)² whichever way.
fn ascend_matmul(op_type: &str, inputs: &[Vec<f64>], outputs: &[Vec<f64>]) -> Option<f64> {
    let ([left, right, ..], [output, ..]) = (inputs, outputs) else { return None };
    let plain = op_type.starts_with("MatMul") && [left, right, output].iter().all(|tensor| tensor.len() == 2);
    let batched = op_type.starts_with("BatchMatMul") && [left, right, output].iter().all(|tensor| tensor.len() == 3);
    let matrix = |tensor: &[f64]| size(&tensor[tensor.len() - 2..]);
    (plain || batched).then(|| 2.0 * size(output) * (matrix(left) * matrix(right) / matrix(output)).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flops_follow_the_textbook() {
        let flops = |name, shapes, scalars: &str| {
            operator_flops(name, &dimensions(shapes), &scalars.split(';').collect::<Vec<_>>(), None)
        };
        assert_eq!(flops("addmm", "5;3,4;4,5;;", ""), Some(120.0));
        // ResNet's first layer: 118 million multiply-adds an image.
        let stem = flops("convolution", "1,3,224,224;64,3,7,7", ";;;[2, 2];[3, 3];[1, 1];False");
        assert_eq!(stem, Some(2.0 * 118_013_952.0));
        assert_eq!(flops("convolution", "1,3,224,224;64,3,7,7", ""), None);
        assert_eq!(flops("scaled_dot_product_attention", "1,2,8,4;1,2,8,4;1,2,8,4", ";;;;0.;False"), Some(2048.0));
        assert_eq!(ascend_matmul("MatMulV2", &dimensions("3,4;5,4"), &dimensions("3,5")), Some(120.0));
    }
}
