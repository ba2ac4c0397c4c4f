//! Notices, findings, errors and table cells as data. The catalogue under `assets/words` holds their words.

use std::borrow::Cow;

use super::Name;

/// What a number measures, which decides how it is shown and exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Nanoseconds; exported as microseconds.
    Time,
    Bytes,
    Count,
    /// One figure over another.
    Ratio,
    /// A share of one, shown as a percentage.
    Share,
    /// A measurement whose unit is in its name.
    Plain,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Not recorded, which is not zero.
    Unknown,
    /// Does not apply.
    Blank,
    /// Text from a trace, never translated.
    Text(Cow<'static, str>),
    /// A keyword that exports carry as it is and the window translates.
    Word(&'static str),
    /// A number that names something: a rank, a step, a byte offset.
    Id(i64),
    Number(f64, Unit),
    /// A difference, shown with its sign.
    Change(f64, Unit),
    Message(Box<Message>),
}

impl Value {
    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string().into())
    }

    pub fn time(nanos: f64) -> Self {
        Self::Number(nanos, Unit::Time)
    }

    pub fn count(count: usize) -> Self {
        Self::Number(count as f64, Unit::Count)
    }

    pub fn measured(number: Option<f64>, unit: Unit) -> Self {
        number.map_or(Self::Unknown, |number| Self::Number(number, unit))
    }

    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Number(number, _) | Self::Change(number, _) => Some(number),
            Self::Id(id) => Some(id as f64),
            _ => None,
        }
    }
}

impl From<Name> for Value {
    fn from(name: Name) -> Self {
        Self::Text(name.as_str().into())
    }
}

impl From<&std::path::Path> for Value {
    fn from(path: &std::path::Path) -> Self {
        Self::text(path.display())
    }
}

impl From<Message> for Value {
    fn from(message: Message) -> Self {
        Self::Message(Box::new(message))
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Blank, Into::into)
    }
}

/// A kind of statement and its values.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub key: &'static str,
    pub values: Vec<(&'static str, Value)>,
}

impl Message {
    pub fn new(key: &'static str) -> Self {
        Self { key, values: Vec::new() }
    }

    pub fn with(mut self, name: &'static str, value: impl Into<Value>) -> Self {
        self.values.push((name, value.into()));
        self
    }

    pub fn value(&self, name: &str) -> Option<&Value> {
        self.values.iter().find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    /// This message as the cause of a failure in `path`.
    pub fn in_file(self, path: &std::path::Path) -> Self {
        Self::new("in-file").with("path", path).with("cause", self)
    }

    /// A library's or the system's own words.
    pub fn verbatim(text: impl ToString) -> Self {
        Self::new("verbatim").with("text", Value::text(text))
    }
}

impl From<std::io::Error> for Message {
    fn from(error: std::io::Error) -> Self {
        Self::verbatim(error)
    }
}

pub type Result<T, E = Message> = std::result::Result<T, E>;
