//! The user's own matches between names, kept as a plain file.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::model::{Message, Result, Value};

const FORMAT_VERSION: u32 = 1;

/// Each operator or kernel name, and the name that it counts as on both sides.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Corrections(pub BTreeMap<String, String>);

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    #[serde(default)]
    matches: BTreeMap<String, String>,
}

impl Corrections {
    pub fn load(path: &Path) -> Result<Self> {
        let read = || {
            let text = std::io::read_to_string(encoding_rs_io::DecodeReaderBytes::new(std::fs::File::open(path)?))?;
            Self::parse(&text)
        };
        read().map_err(|cause| cause.in_file(path))
    }

    pub fn parse(text: &str) -> Result<Self> {
        let file: File = serde_json::from_str(text)
            .map_err(|error| Message::new("bad-name-map").with("cause", Value::text(error)))?;
        if file.version > FORMAT_VERSION {
            return Err(Message::new("newer-name-map").with("version", Value::Id(file.version.into())));
        }
        Ok(Self(file.matches))
    }

    pub fn to_json(&self) -> String {
        let file = File { version: FORMAT_VERSION, matches: self.0.clone() };
        serde_json::to_string_pretty(&file).expect("strings serialise") + "\n"
    }

    /// Counts `name` as `same_as` from now on.
    pub fn add(&mut self, name: &str, same_as: &str) {
        self.0.insert(name.to_owned(), same_as.to_owned());
    }

    /// The name at the end of a chain of matches. In a cycle all names count as its least.
    pub(super) fn resolve<'a>(&'a self, name: &'a str) -> &'a str {
        let mut chain = vec![name];
        while let Some(next) = self.0.get(chain[chain.len() - 1]) {
            if let Some(start) = chain.iter().position(|seen| seen == next) {
                return chain[start..].iter().min().unwrap_or(&name);
            }
            chain.push(next);
        }
        chain[chain.len() - 1]
    }
}
