//! What runs as a process of its own: the C interface, built for this host, and the command.

use std::fs;
use std::process::Command;

use chainless::{Snapshot, Summary};

use crate::row::Row;
use crate::sinks::{draws, summary};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const BUILDS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/programs");

pub fn rows<const N: usize>() -> Vec<Row> {
    vec![
        c_interface(N),
        command::<N>("command, one summary", 1),
        command::<N>("command, for each of 100 frames", 100),
    ]
}

fn c_interface(dimension: usize) -> Row {
    let library = format!("{ROOT}/examples/c-firmware/library");
    run(cargo_build(&library)
        .env("CHAINLESS_DIMENSION", dimension.to_string())
        .env("CARGO_PROFILE_RELEASE_PANIC", "abort"));
    let driver = format!("{BUILDS}/driver-{dimension}");
    run(Command::new("cc")
        .args(["-O2", "-I", &library, "-o", &driver])
        .arg(format!("-DCHAINLESS_DIMENSION={dimension}"))
        .arg(format!("{ROOT}/tests/bench/src/bin/scaling/driver.c"))
        .arg(format!("{BUILDS}/release/libchainless_c.a")));
    Row::new("C, a step with its summary", 2, move || {
        run(&mut Command::new(&driver)).trim().parse().unwrap()
    })
}

/// The time includes starting the process and printing the last summary's table.
fn command<const N: usize>(name: &'static str, frames: usize) -> Row {
    run(cargo_build(&format!("{ROOT}/std-shim")).args(["--bin", "chainless"]));
    let mut buffer = vec![0; Summary::<f64, N>::MAX_FRAME_BYTES];
    let frame = summary(&draws::<N>()).save_frame(&mut buffer).unwrap();
    let log = tempfile::NamedTempFile::new().unwrap();
    fs::write(&log, frame.repeat(frames)).unwrap();
    Row::new(name, 1, move || {
        let before = seconds_of_children();
        run(Command::new(format!("{BUILDS}/release/chainless")).arg(log.path()));
        (seconds_of_children() - before) / frames as f64
    })
}

fn cargo_build(folder: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--release", "--target-dir", BUILDS]);
    cargo.current_dir(folder);
    cargo
}

/// Gives what the command printed. It must succeed.
fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// The CPU time of every child that has ended.
fn seconds_of_children() -> f64 {
    // SAFETY: zeros are a valid `rusage`, and the call writes nowhere else.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        assert_eq!(libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage), 0);
        usage
    };
    let seconds = |time: libc::timeval| time.tv_sec as f64 + 1e-6 * time.tv_usec as f64;
    seconds(usage.ru_utime) + seconds(usage.ru_stime)
}
