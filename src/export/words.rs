//! The catalogue: messages and cells in the reader's language.

use std::borrow::Cow;
use std::sync::OnceLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::types::FluentNumber;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};

use super::numbers;
use crate::model::{Message, Unit, Value};

macro_rules! catalogue {
    ($language:literal) => {
        catalogue!($language: "core" "reading" "analysis" "window" "timeline" "ranks")
    };
    ($language:literal: $($area:literal)*) => {
        &[$(include_str!(concat!("../../assets/words/", $language, "/", $area, ".ftl"))),*]
    };
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize, clap::ValueEnum)]
pub enum Language {
    #[default]
    #[serde(rename = "en")]
    #[value(name = "en")]
    English,
    #[serde(rename = "zh-CN")]
    #[value(name = "zh-CN")]
    Chinese,
}

impl Language {
    pub const ALL: [Self; 2] = [Self::English, Self::Chinese];

    pub fn of_system() -> Self {
        if sys_locale::get_locale().is_some_and(|locale| locale.starts_with("zh")) {
            Self::Chinese
        } else {
            Self::English
        }
    }

    /// The Fluent source of every area.
    pub fn sources(self) -> &'static [&'static str] {
        match self {
            Self::English => catalogue!("en"),
            Self::Chinese => catalogue!("zh-CN"),
        }
    }

    fn bundle(self) -> &'static FluentBundle<FluentResource> {
        static BUNDLES: [OnceLock<FluentBundle<FluentResource>>; 2] = [const { OnceLock::new() }; 2];
        BUNDLES[self as usize].get_or_init(|| {
            let locale = ["en", "zh-CN"][self as usize].parse().expect("a valid locale");
            let mut bundle = FluentBundle::new_concurrent(vec![locale]);
            bundle.set_use_isolating(false);
            for source in self.sources() {
                bundle.add_resource_overriding(
                    FluentResource::try_new((*source).into()).unwrap_or_else(|(kept, _)| kept),
                );
            }
            bundle
        })
    }

    fn format(self, key: &str, values: Option<&FluentArgs>) -> Option<String> {
        let bundle = self.bundle();
        Some(bundle.format_pattern(bundle.get_message(key)?.value()?, values, &mut Vec::new()).into_owned())
    }

    /// The words for a key that takes no values.
    pub fn text(self, key: &str) -> String {
        self.format(key, None).unwrap_or_else(|| key.to_owned())
    }

    pub fn message(self, message: &Message) -> String {
        let values = message.values.iter().map(|(name, value)| (*name, self.argument(value))).collect();
        self.format(message.key, Some(&values)).unwrap_or_else(|| message.key.to_owned())
    }

    fn argument(self, value: &Value) -> FluentValue<'static> {
        match *value {
            // Only a Fluent number selects a plural, but Fluent does not group the digits of a large one.
            Value::Number(count, Unit::Count) if count.fract() == 0.0 && count < 1000.0 => {
                FluentNumber::from(count).into()
            }
            _ => FluentValue::String(self.value(value)),
        }
    }

    /// A value as people read it, with its unit.
    pub fn value(self, value: &Value) -> Cow<'static, str> {
        match value {
            Value::Unknown => self.text("not-recorded").into(),
            Value::Blank => "".into(),
            Value::Text(text) => text.clone(),
            Value::Word(word) => self.labelled("word", word).into(),
            Value::Id(id) => id.to_string().into(),
            Value::Number(number, unit) => numbers::readable(*number, *unit).into(),
            Value::Change(number, unit) => numbers::signed(*number, *unit).into(),
            Value::Message(message) => self.message(message).into(),
        }
    }

    /// The heading of a column's measure: `host_us` is under `column-host-us`.
    pub fn heading(self, measure: &str) -> String {
        self.labelled("column", measure)
    }

    /// The title of a table: `kernel_shapes` is under `table-kernel-shapes`.
    pub fn title(self, table: &str) -> String {
        self.labelled("table", table)
    }

    /// An English keyword that has no entry stands for itself.
    fn labelled(self, family: &str, keyword: &str) -> String {
        let parts = keyword.split(|c: char| !c.is_ascii_alphanumeric()).filter(|part| !part.is_empty());
        let key = parts.fold(family.to_owned(), |key, part| key + "-" + &part.to_ascii_lowercase());
        self.format(&key, None).unwrap_or_else(|| keyword.to_owned())
    }
}
