//! Running other programs.

use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// A path in the checkout.
pub fn checkout(path: &str) -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(3);
    root.expect("the suite is three folders deep").join(path)
}

/// A path in the folder that `tests/firmware.sh` builds in.
pub fn scratch(path: &str) -> PathBuf {
    checkout("target/firmware").join(path)
}

/// A command, given as words, that is stopped after `seconds` so that a hang fails the suite.
pub fn command(seconds: u32, words: &str) -> Command {
    let mut command = Command::new("timeout");
    command.arg("--verbose").arg(seconds.to_string());
    command.args(words.split_whitespace()).stdin(Stdio::null());
    command
}

/// The standard output of a command that must succeed.
pub fn run(command: &mut Command) -> Result<Vec<u8>> {
    let done = command.output().with_context(|| format!("{command:?}"))?;
    let [out, err] = [&done.stdout, &done.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    ensure!(done.status.success(), "{command:?}: {}\n{out}{err}", done.status);
    Ok(done.stdout)
}

/// The same, as text.
pub fn output(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8(run(command)?)?)
}
