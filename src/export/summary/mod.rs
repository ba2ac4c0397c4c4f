//! The summary of a comparison, for a terminal, a pull request or a program.

mod json;
mod outline;
mod render;

pub use render::printable;

use super::Language;
use crate::compare::Report;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Markdown,
    Json,
}

pub fn write(report: Report, format: Format, language: Language) -> String {
    match format {
        Format::Text => render::text(&outline::of(report, language)),
        Format::Markdown => render::markdown(&outline::of(report, language)),
        Format::Json => json::write(report, language),
    }
}
