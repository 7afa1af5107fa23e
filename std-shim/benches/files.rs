//! How fast CSV is written, and whether memory grows with the number of draws. For Linux.
//!
//! It needs 1.5 GB in the temporary folder, and fails if memory does grow.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use chainless::kernel::{Gibbs, Kernel};
use chainless::{Chain, variate};
use chainless_std::{Output, Run};

/// Runs of one length differ by about this much, as the loader maps more or fewer pages.
const MEMORY_NOISE_KIB: u64 = 512;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let args: Vec<_> = env::args().collect();
    if let [_, flag, draws] = &args[..]
        && flag == "--peak-after"
    {
        print!("{}", peak_kib_after(draws.parse()?)?);
    } else if args.iter().any(|arg| arg == "--bench") {
        let speed = csv_speed()?;
        println!("CSV: {speed:.0} MB/s on one thread");
        let (short, long) = (in_a_new_process(1_000_000)?, in_a_new_process(100_000_000)?);
        println!("peak memory: {short} KiB for 1e6 draws, {long} KiB for 1e8");
        assert!(long <= short + MEMORY_NOISE_KIB, "memory grows with draws");
    }
    Ok(())
}

/// The median of five whole runs of 8 normal columns, including their sinks, `fsync` and report.
fn csv_speed() -> Outcome<f64> {
    let mut speeds = Vec::new();
    for _ in 0..5 {
        let normals = Gibbs::from_fn(|x: &mut [f64; 8], (): &(), rng| {
            x.fill_with(|| variate::standard_normal(rng));
            Ok(())
        });
        let (folder, start) = (tempfile::tempdir()?, Instant::now());
        run(normals, 1_000_000, folder.path())?;
        let bytes = fs::metadata(folder.path().join("chain-1.csv"))?.len();
        speeds.push(bytes as f64 / 1e6 / start.elapsed().as_secs_f64());
    }
    speeds.sort_by(f64::total_cmp);
    Ok(speeds[2])
}

fn in_a_new_process(draws: u64) -> Outcome<u64> {
    let child = Command::new(env::current_exe()?)
        .args(["--peak-after", &draws.to_string()])
        .stderr(std::process::Stdio::inherit())
        .output()?;
    Ok(String::from_utf8(child.stdout)?.parse()?)
}

/// Rolls of a die keep the file small.
fn peak_kib_after(draws: u64) -> Outcome<u64> {
    let die = Gibbs::from_fn(|x: &mut [f64; 1], (): &(), rng| {
        x[0] = variate::below(rng, 6).into();
        Ok(())
    });
    run(die, draws, tempfile::tempdir()?.path())?;
    let status = fs::read_to_string("/proc/self/status")?;
    let mut words = status.split_whitespace().skip_while(|&w| w != "VmHWM:");
    Ok(words.nth(1).ok_or("no VmHWM in the status")?.parse()?)
}

fn run<const N: usize>(
    kernel: impl Kernel<[f64; N], ()> + Send,
    draws: u64,
    folder: &Path,
) -> Outcome<()> {
    let chain = Chain::with_kernel((), [0.0; N], kernel, variate::generator(1))?;
    Run::new(std::array::from_fn(|i| format!("x.{}", i + 1)))
        .draws(draws)
        .threads(1)
        .output(Output::new(folder))
        .sample(&mut [chain], |x| *x)?;
    Ok(())
}
