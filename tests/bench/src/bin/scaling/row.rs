//! Something to time at one size.

use std::hint::black_box;

use chainless_bench::timed;

const SECONDS_A_ROUND: f64 = 0.005;

pub struct Row {
    pub name: &'static str,
    /// The power of N with which the cost should grow.
    pub power: u8,
    /// Measures the cost of one call.
    pub seconds: Box<dyn FnMut() -> f64>,
}

impl Row {
    pub fn new(name: &'static str, power: u8, seconds: impl FnMut() -> f64 + 'static) -> Self {
        let seconds = Box::new(seconds);
        Self { name, power, seconds }
    }

    /// For work that repeats itself a given number of times.
    pub fn batched(name: &'static str, power: u8, mut work: impl FnMut(usize) + 'static) -> Self {
        let mut count = 1;
        Self::new(name, power, move || {
            loop {
                let ((), seconds) = timed(|| work(count));
                if seconds >= SECONDS_A_ROUND {
                    return seconds / count as f64;
                }
                count *= 2;
            }
        })
    }

    pub fn of<V>(name: &'static str, power: u8, mut call: impl FnMut() -> V + 'static) -> Self {
        Self::batched(name, power, move |count| {
            (0..count).for_each(|_| _ = black_box(call()));
        })
    }
}
