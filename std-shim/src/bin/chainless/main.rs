//! The `chainless` command: a device's snapshots and frames as a table, JSON or a report.
//!
//! [`text`] turns a log into bytes by each [`notation`], [`scan`] finds the [`message`]s in bytes,
//! a [`source`] keeps those with estimates, and [`choose`] picks or pools the one to show.
#![forbid(unsafe_code)]

mod choose;
mod message;
mod notation;
mod options;
mod scan;
mod source;
mod text;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use chainless::Float;

use message::{Figures, Message};
use options::Options;
use source::Source;

const REFUSED: u8 = 1;
const UNREADABLE: u8 = 3;

fn main() -> ExitCode {
    match run(&Options::from_args()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => REFUSED.into(),
        Err(error) => {
            eprintln!("error: {error:#}");
            UNREADABLE.into()
        }
    }
}

/// Whether the last estimates shown passed their checks.
fn run(options: &Options) -> Result<bool> {
    let sources = options.files.iter().map(|path| Source::read(path)).collect::<Result<_>>()?;
    if !options.each {
        return show(options, &choose::latest(sources, options.pool)?);
    }
    let mut passed = false;
    for source in sources {
        for (place, message) in source.messages {
            print(&format!("{}, {place}: {}\n", source.name, message.title()))?;
            passed = show(options, &message)?;
        }
    }
    Ok(passed)
}

fn show(options: &Options, message: &Message) -> Result<bool> {
    match message {
        Message::Single(figures) => show_figures(options, figures),
        Message::Double(figures) => show_figures(options, figures),
    }
}

fn show_figures<T: Float>(options: &Options, figures: &Figures<T>) -> Result<bool> {
    let results = figures.results(options.names(figures.parameters()));
    if let Some(output) = &options.output {
        output.save(&results)?;
    }
    print(&if options.json { results.json() } else { format!("{results}\n") })?;
    Ok(results.problem().is_none())
}

/// A reader that has seen enough, such as `head`, is no error.
fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("standard output"),
    }
}
