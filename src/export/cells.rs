//! Cells as programs read them.

use std::borrow::Cow;

use super::{Language, numbers};
use crate::model::Value;

pub enum Cell {
    Empty,
    Number(f64),
    Text(Cow<'static, str>),
}

impl From<Value> for Cell {
    fn from(value: Value) -> Self {
        match value {
            Value::Unknown | Value::Blank => Self::Empty,
            Value::Number(number, _) | Value::Change(number, _) if !number.is_finite() => Self::Empty,
            Value::Number(number, unit) | Value::Change(number, unit) => Self::Number(numbers::exported(number, unit)),
            Value::Id(id) => Self::Number(id as f64),
            Value::Text(text) => Self::Text(text),
            Value::Word(word) => Self::Text(word.into()),
            Value::Message(message) => Self::Text(Language::English.message(&message).into()),
        }
    }
}
