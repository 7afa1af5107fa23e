//! The command line.

use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use chainless_std::Output;
use clap::error::ErrorKind;
use clap::{ArgAction, Command, arg, value_parser};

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

/// What the arguments ask for. A mistake in them ends the program, with the usage.
pub struct Options {
    /// Never none. `-` is standard input.
    pub files: Vec<PathBuf>,
    pub json: bool,
    pub each: bool,
    pub pool: bool,
    pub output: Option<Output>,
    names: Option<Vec<String>>,
}

impl Options {
    pub fn from_args() -> Self {
        let args = command().get_matches();
        let files = args.get_many::<PathBuf>("FILE").map(|files| files.cloned().collect());
        if files.is_none() && io::stdin().is_terminal() {
            refuse(ErrorKind::MissingRequiredArgument, "name a file, or pipe a log in");
        }
        let names: Option<Vec<String>> = match args.get_many::<String>("names") {
            Some(list) => Some(list.map(|name| name.trim().into()).collect()),
            None => args.get_many("name").map(|each| each.cloned().collect()),
        };
        let given = names.as_deref().unwrap_or_default();
        if let Some(i) = (0..given.len()).find(|&i| given[..i].contains(&given[i])) {
            refuse(ErrorKind::ValueValidation, format!("{:?} names two parameters", given[i]));
        }
        let output = args.get_one::<PathBuf>("out").map(Output::new);
        Self {
            files: files.unwrap_or_else(|| vec!["-".into()]),
            json: args.get_flag("json"),
            each: args.get_flag("each"),
            pool: args.get_flag("pool"),
            output: output.map(|output| output.overwrite(args.get_flag("overwrite"))),
            names,
        }
    }

    /// The names for a device that has `count` parameters.
    pub fn names(&self, count: usize) -> Vec<String> {
        match &self.names {
            None => (0..count).map(|i| format!("x{i}")).collect(),
            Some(names) if names.len() == count => names.clone(),
            Some(names) => refuse(
                ErrorKind::WrongNumberOfValues,
                format!("the device has {count} parameters, and the names are for {}", names.len()),
            ),
        }
    }
}

fn command() -> Command {
    Command::new("chainless")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Shows the estimates in a device's snapshots and frames")
        .after_help(DETAILS)
        .args([
            arg!([FILE]... "What each device sent; - or none for standard input")
                .value_parser(value_parser!(PathBuf)),
            arg!(--names <LIST> "The parameters' names, with commas between [default: x0,x1,...]")
                .value_delimiter(',')
                .allow_hyphen_values(true),
            arg!(--name <NAME> "One parameter's name, which may hold commas; give it for each")
                .action(ArgAction::Append)
                .conflicts_with("names"),
            arg!(--json "Print JSON in place of the table"),
            arg!(--each "Print a table for every summary and estimate frame")
                .conflicts_with_all(["json", "pool", "out"]),
            arg!(--pool "Pool all the different runs in an input, such as a gateway's log"),
            arg!(--out <DIR> "Write summary.json and report.html in DIR")
                .value_parser(value_parser!(PathBuf)),
            arg!(--overwrite "Replace an earlier run's files").requires("out"),
        ])
}

fn refuse(kind: ErrorKind, reason: impl Display) -> ! {
    command().error(kind, reason).exit()
}
