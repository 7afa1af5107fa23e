//! The `chainless` command, and snapshots in files. Cargo gives a program's path only to the tests
//! of its own package, so these are not with the workspace's.
#![cfg(feature = "command")]

mod files;
mod logs;
mod options;
mod pooling;
mod streams;

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use chainless::{Chain, Float, Snapshot, Summary};
use serde_json::Value;

/// A device's summary after this many draws.
fn summary<T: Float>(seed: u64, draws: usize) -> Summary<T, 2> {
    let log_density = |x: &[T; 2]| -(x[0] - T::ONE) * (x[0] - T::ONE) - x[1] * x[1];
    let (mut chain, mut summary) =
        (Chain::new(log_density, [T::ZERO; 2], seed).unwrap(), Summary::new());
    chain.warm_up(2_000);
    chain.sample(draws, &mut summary);
    summary
}

fn device() -> Summary<f32, 2> {
    summary(1, 3_000)
}

fn bare(value: &impl Snapshot) -> Vec<u8> {
    value.save(&mut [0; 8_000]).unwrap().to_vec()
}

fn framed(value: &impl Snapshot) -> Vec<u8> {
    value.save_frame(&mut [0; 8_000]).unwrap().to_vec()
}

fn estimates<T: Float>(summary: &Summary<T, 2>, sequence: u16) -> Vec<u8> {
    summary.estimate_frame(sequence, &mut [0; 100]).unwrap().to_vec()
}

struct Ran {
    code: i32,
    out: String,
    notes: String,
}

impl Ran {
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("no JSON:\n{}", self.notes))
    }

    /// Whether the JSON has this summary's estimates.
    fn shows<T: Float>(&self, summary: &Summary<T, 2>) -> bool {
        let json = self.json();
        summary.estimates().enumerate().all(|(i, estimate)| {
            let sent = estimate.unwrap();
            [("mean", sent.mean), ("sd", sent.sd), ("mcse", sent.mcse)].into_iter().all(
                |(field, value)| {
                    // The parser may round the last bit of an `f64`.
                    (json["parameters"][i][field].as_f64().unwrap() / value.to_f64() - 1.0).abs()
                        < 1e-15
                },
            )
        })
    }
}

/// Runs the command in a folder where the inputs are the files 0, 1, and so on. The first is also
/// its standard input.
fn run_in(folder: &Path, args: &[&str], inputs: &[&[u8]]) -> Ran {
    for (index, input) in inputs.iter().enumerate() {
        fs::write(folder.join(index.to_string()), input).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_chainless"));
    command.args(args).current_dir(folder).stdin(fs::File::open(folder.join("0")).unwrap());
    let Output { status, stdout, stderr } = command.output().unwrap();
    let [out, notes] = [stdout, stderr].map(|text| String::from_utf8(text).unwrap());
    Ran { code: status.code().unwrap(), out, notes }
}

fn run(args: &[&str], inputs: &[&[u8]]) -> Ran {
    run_in(tempfile::tempdir().unwrap().path(), args, inputs)
}
