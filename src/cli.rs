//! The command line. It shows and selects, and computes no figure.

mod arguments;
mod compare;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use arguments::{Arguments, Command, Window};
use clap::{CommandFactory, Parser};

use crate::export::Language;
use crate::export::summary::printable;
use crate::model::{Message, Result};

const ERROR: u8 = 2;

pub fn main() -> ExitCode {
    let Arguments { command, window } = Arguments::parse();
    let options = if let Some(Command::Compare(compare)) = &command { &compare.options } else { &window.options };
    let language = options.language.unwrap_or_else(Language::of_system);
    let done = |()| ExitCode::SUCCESS;
    let outcome = match command {
        Some(Command::Compare(arguments)) => compare::run(&arguments, language),
        Some(Command::WriteDemo { folder }) => write_demo(&folder).map(done),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "twintrace", &mut script);
            print(script).map(done)
        }
        None => open_window(window).map(done),
    };
    outcome.unwrap_or_else(|failure| {
        complain(&failure, language);
        ERROR.into()
    })
}

/// A reader that stops early, such as `head`, is no error.
fn print(text: impl AsRef<[u8]>) -> Result<()> {
    match std::io::stdout().write_all(text.as_ref()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn complain(message: &Message, language: Language) {
    _ = writeln!(std::io::stderr(), "twintrace: {}", printable(&language.message(message)));
}

fn write_demo(folder: &std::path::Path) -> Result<()> {
    if let Some(taken) = crate::demo::FOLDERS.map(|name| Some(folder.join(name)).filter(|path| path.exists())).either()
    {
        return Err(Message::from(std::io::Error::from(ErrorKind::AlreadyExists)).in_file(&taken));
    }
    let paths = crate::demo::Job::default().write(folder).map_err(|cause| Message::from(cause).in_file(folder))?.paths;
    print(format!("{}\n{}\n", paths.base.display(), paths.cand.display()))
}

#[cfg(feature = "gui")]
fn open_window(Window { base, cand, demo, options }: Window) -> Result<()> {
    crate::ui::run(crate::ui::Launch {
        paths: base.into_iter().chain(cand).collect(),
        demo,
        choices: options.choices(),
        corrections: options.corrections()?,
        step_marker: options.step_marker,
        match_shapes: options.match_shapes,
        language: options.language,
    })
}

#[cfg(not(feature = "gui"))]
fn open_window(_: Window) -> Result<()> {
    Err(Message::new("no-window-in-build"))
}
