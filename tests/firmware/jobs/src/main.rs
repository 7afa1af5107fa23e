//! Prints the instructions of each whole job on the host. It needs Valgrind.
//!
//! The program starts itself under Callgrind for each job and seed, with those as its arguments.

use std::error::Error;
use std::hint::black_box;
use std::process::Command;

type Job = fn(u64) -> bool;

/// A name, how many seeds the median is over, and a run that says whether it succeeded.
const JOBS: [(&str, usize, Job); 5] = [
    ("calibrate", jobs::SEEDS, |seed| black_box(jobs::calibrate(seed)).is_ok()),
    ("pumps", 1, |seed| black_box(jobs::pumps::<f32>(seed)).is_ok()),
    ("walk", 1, |seed| black_box(jobs::walk::<f32>(seed)).is_ok()),
    ("pumps_f64", 1, |seed| black_box(jobs::pumps::<f64>(seed)).is_ok()),
    ("walk_f64", 1, |seed| black_box(jobs::walk::<f64>(seed)).is_ok()),
];

fn main() -> Result<(), Box<dyn Error>> {
    match &Vec::from_iter(std::env::args().skip(1))[..] {
        [] => print_counts(),
        [name, seed] => {
            let (.., job) = JOBS.iter().find(|job| job.0 == name).ok_or("no job has that name")?;
            Ok(counted(*job, seed.parse()?).then_some(()).ok_or("the job failed")?)
        }
        _ => Err("usage: jobs [NAME SEED]".into()),
    }
}

fn print_counts() -> Result<(), Box<dyn Error>> {
    println!("| Job | Instructions |\n|---|---|");
    for (name, seeds, _) in JOBS {
        let mut counts: Vec<_> =
            (0..seeds).map(|seed| count(name, seed)).collect::<Result<_, _>>()?;
        counts.sort();
        println!("| `{name}` | {} |", counts[seeds / 2]);
    }
    Ok(())
}

/// Callgrind counts only what runs inside this function.
#[inline(never)]
fn counted(job: Job, seed: u64) -> bool {
    black_box(job(seed))
}

fn count(name: &str, seed: usize) -> Result<u64, Box<dyn Error>> {
    let done = Command::new("valgrind")
        .args(["--tool=callgrind", "--callgrind-out-file=/dev/stdout", "--quiet"])
        .arg("--toggle-collect=jobs::counted")
        .arg(std::env::current_exe()?)
        .args([name, &seed.to_string()])
        .output()
        .map_err(|error| format!("valgrind: {error}"))?;
    let profile = String::from_utf8(done.stdout)?;
    match profile.lines().find_map(|line| line.strip_prefix("totals: ")) {
        Some(total) if done.status.success() && total != "0" => Ok(total.parse()?),
        _ => Err(format!("{name} was not counted: {}", done.stderr.escape_ascii()).into()),
    }
}
