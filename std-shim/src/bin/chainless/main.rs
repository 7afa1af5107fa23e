//! The `chainless` command: a device's snapshots and frames as a table, JSON or a report.
//!
//! [`text`] turns a log into bytes, [`scan`] finds the [`message`]s in bytes, and [`choose`] picks
//! those to show.
#![forbid(unsafe_code)]

mod choose;
mod message;
mod scan;
mod text;

use std::fs;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use chainless::Float;
use chainless_std::Output;
use clap::error::ErrorKind;
use clap::{ArgAction, ArgMatches, Command, arg, value_parser};

use choose::Source;
use message::{Figures, Message};

const REFUSED: u8 = 1;
const UNREADABLE: u8 = 3;

const DETAILS: &str = "\
Input is raw bytes, or a text log with the bytes in hex or as arrays. It is read to its end.
A damaged frame is reported and passed over. A frame may take up to 4 MiB.

One input gives its latest summary or estimate frame. Several are taken as one device each,
and their latest summaries are pooled.

Exit codes:
  0  the estimates passed their checks
  1  the estimates were refused, and the output says why
  2  the arguments are wrong
  3  there was nothing to show, or a file could not be read or written";

fn command() -> Command {
    Command::new("chainless")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Shows the estimates in a device's snapshots and frames")
        .after_help(DETAILS)
        .args([
            arg!([FILE]... "What each device sent; - or none for standard input").value_parser(value_parser!(PathBuf)),
            arg!(--names <LIST> "The parameters' names, with commas between [default: x0,x1,...]").value_delimiter(',').allow_hyphen_values(true),
            arg!(--name <NAME> "One parameter's name, which may hold commas; give it for each").action(ArgAction::Append).conflicts_with("names"),
            arg!(--json "Print JSON in place of the table"),
            arg!(--each "Print a table for every summary and estimate frame").conflicts_with_all(["json", "pool", "out"]),
            arg!(--pool "Pool all the different runs in an input, as in a gateway's log of several devices"),
            arg!(--out <DIR> "Write summary.json and report.html in DIR").value_parser(value_parser!(PathBuf)),
            arg!(--overwrite "Replace an earlier run's files").requires("out"),
        ])
}

fn main() -> ExitCode {
    let args = command().get_matches();
    if !args.contains_id("FILE") && io::stdin().is_terminal() {
        let kind = ErrorKind::MissingRequiredArgument;
        command().error(kind, "name a file, or pipe a log in").exit();
    }
    match run(&args) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => REFUSED.into(),
        Err(error) => {
            eprintln!("error: {error:#}");
            UNREADABLE.into()
        }
    }
}

/// Whether the last estimates shown passed their checks.
fn run(args: &ArgMatches) -> Result<bool> {
    let sources = match args.get_many::<PathBuf>("FILE") {
        Some(paths) => paths.map(|path| read(path)).collect::<Result<_>>()?,
        None => vec![read(Path::new("-"))?],
    };
    if !args.get_flag("each") {
        return show(args, &choose::latest(sources, args.get_flag("pool"))?);
    }
    let mut passed = false;
    for source in sources {
        for (place, message) in source.messages {
            print(&format!("{}, {place}: {}\n", source.name, message.title()))?;
            passed = show(args, &message)?;
        }
    }
    Ok(passed)
}

fn read(path: &Path) -> Result<Source> {
    let (name, bytes) = if path == "-" {
        let mut bytes = Vec::new();
        ("standard input".into(), io::stdin().read_to_end(&mut bytes).map(|_| bytes))
    } else {
        (path.display().to_string(), fs::read(path))
    };
    let found = bytes.map_err(anyhow::Error::from).and_then(|bytes| scan::input(&bytes));
    Source::new(name.clone(), found.context(name)?)
}

fn show(args: &ArgMatches, message: &Message) -> Result<bool> {
    match message {
        Message::Single(figures) => show_figures(args, figures),
        Message::Double(figures) => show_figures(args, figures),
    }
}

fn show_figures<T: Float>(args: &ArgMatches, figures: &Figures<T>) -> Result<bool> {
    let count = figures.parameters();
    let names: Vec<String> =
        match (args.get_many::<String>("names"), args.get_many::<String>("name")) {
            (Some(list), _) => list.map(|name| name.trim().into()).collect(),
            (_, Some(each)) => each.cloned().collect(),
            _ => (0..count).map(|i| format!("x{i}")).collect(),
        };
    if names.len() != count {
        let mismatch =
            format!("the device has {count} parameters, and the names are for {}", names.len());
        command().error(ErrorKind::WrongNumberOfValues, mismatch).exit();
    }
    if let Some((_, twice)) = names.iter().enumerate().find(|&(i, name)| names[..i].contains(name))
    {
        command()
            .error(ErrorKind::ValueValidation, format!("{twice:?} names two parameters"))
            .exit();
    }
    let results = figures.results(names);
    if let Some(folder) = args.get_one::<PathBuf>("out") {
        Output::new(folder).overwrite(args.get_flag("overwrite")).save(&results)?;
    }
    print(&if args.get_flag("json") { results.json() } else { format!("{results}\n") })?;
    Ok(results.problem().is_none())
}

/// A reader that has seen enough, such as `head`, is no error.
fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("standard output"),
    }
}
