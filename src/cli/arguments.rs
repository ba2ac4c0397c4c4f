//! What can be typed. These doc comments are the text of `--help`.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueHint};
use regex::Regex;

use crate::analysis::{Choice, StepList};
use crate::compare::Corrections;
use crate::export::Language;
use crate::export::summary::Format;
use crate::model::{Device, Pair, RankId, Result};

const EXAMPLES: &str = "\
Examples:
  twintrace --demo                                Open the window on simulated runs
  twintrace before/ after/                        Open the window on two runs
  twintrace compare before/ after/ --out tables   Print the summary and write every table";

const EXIT_STATUS: &str = "Exit status: 0 done, 1 a regression past --fail-above, 2 an error.";

/// Compares two ML profiling runs, from Huawei Ascend or PyTorch, and says what got slower and why.
#[derive(Parser)]
#[command(name = "twintrace", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub window: Window,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compare two runs without a window, and print the summary
    #[command(after_help = EXIT_STATUS)]
    Compare(Box<Compare>),
    /// Write the demo's two simulated runs, in Ascend's own format
    WriteDemo {
        #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
        folder: PathBuf,
    },
    /// Print the completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Window {
    /// The baseline: a trace, table, database, archive or folder
    pub base: Option<PathBuf>,
    /// The candidate
    pub cand: Option<PathBuf>,
    /// Open two simulated runs
    #[arg(long, conflicts_with = "base")]
    pub demo: bool,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Args)]
pub struct Compare {
    /// The baseline: a trace, table, database, archive or folder
    pub base: PathBuf,
    /// The candidate
    pub cand: PathBuf,
    /// Write every table into this folder as CSV
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub out: Option<PathBuf>,
    /// Write every table into one Excel workbook
    #[arg(long, value_name = "FILE")]
    pub xlsx: Option<PathBuf>,
    /// How to print the summary
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Exit with 1 if the step is slower by more than this, unless that is shown to be noise
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    pub fail_above: Option<f64>,
    /// The baseline's run, where its path holds several
    #[arg(long, value_name = "NAME", help_heading = "Scope")]
    pub base_run: Option<String>,
    /// The candidate's run
    #[arg(long, value_name = "NAME", help_heading = "Scope")]
    pub cand_run: Option<String>,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Args)]
pub struct Options {
    /// The language of sentences and headings [default: the system's]
    #[arg(long, value_enum)]
    pub language: Option<Language>,
    /// The baseline's rank [default: the lowest that both runs have]
    #[arg(long, value_name = "N", help_heading = "Scope")]
    base_rank: Option<RankId>,
    /// The candidate's rank
    #[arg(long, value_name = "N", help_heading = "Scope")]
    cand_rank: Option<RankId>,
    /// The baseline's device, where one process drives several [default: the lowest]
    #[arg(long, value_name = "N", help_heading = "Scope")]
    base_device: Option<Device>,
    /// The candidate's device
    #[arg(long, value_name = "N", help_heading = "Scope")]
    cand_device: Option<Device>,
    /// The baseline's steps, like 5,7-9 [default: all complete steps]
    #[arg(long, value_name = "LIST", value_parser = steps, allow_negative_numbers = true, help_heading = "Scope")]
    base_steps: Option<StepList>,
    /// The candidate's steps
    #[arg(long, value_name = "LIST", value_parser = steps, allow_negative_numbers = true, help_heading = "Scope")]
    cand_steps: Option<StepList>,
    /// Take the operators or annotations that match as the steps
    #[arg(long, value_name = "REGEX", help_heading = "Scope")]
    pub step_marker: Option<Regex>,
    /// Count names as one, by a file of matches such as the window saves
    #[arg(long, value_name = "FILE", help_heading = "Matching")]
    name_map: Option<PathBuf>,
    /// Match only calls whose shapes are equal
    #[arg(long, help_heading = "Matching")]
    pub match_shapes: bool,
}

impl Options {
    pub fn choices(&self) -> Pair<Choice> {
        let choice =
            |rank, device, steps: &Option<StepList>| Choice { rank, device, steps: steps.clone(), shown: None };
        Pair::new(
            choice(self.base_rank, self.base_device, &self.base_steps),
            choice(self.cand_rank, self.cand_device, &self.cand_steps),
        )
    }

    pub fn corrections(&self) -> Result<Corrections> {
        self.name_map.as_deref().map_or_else(|| Ok(Corrections::default()), Corrections::load)
    }
}

fn steps(text: &str) -> Result<StepList, String> {
    text.parse().map_err(|cause| Language::English.message(&cause))
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..f64::INFINITY).contains(number)).ok_or("expected a number of 0 or more, like 2.5")
}
