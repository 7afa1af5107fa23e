//! What the benchmarks share. `docs/speed.md` has their method and their figures.

use cpu_time::ThreadTime;

/// Does some work, and gives the seconds of this thread's CPU time that it took.
pub fn timed<V>(work: impl FnOnce() -> V) -> (V, f64) {
    let start = ThreadTime::now();
    let value = std::hint::black_box(work());
    (value, start.elapsed().as_secs_f64())
}

/// The middle value, or NaN if there is none.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

/// Whether a name contains every argument of the command.
pub fn is_selected(name: &str) -> bool {
    std::env::args().skip(1).all(|word| name.contains(&word))
}
