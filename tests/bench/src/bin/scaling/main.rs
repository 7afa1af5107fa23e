//! The cost of each feature at N = 2, 16 and 64, and whether it grows as the algorithm says.
//!
//! An argument selects a group: `kernels`, `sinks`, `variates` or `programs`.

mod kernels;
mod model;
mod programs;
mod row;
mod sinks;
mod variates;

use chainless_bench::{is_selected, median};
use row::Row;

const ROUNDS: usize = 5;

macro_rules! groups {
    ($($group:ident),+) => {$(
        if is_selected(stringify!($group)) {
            let sizes = [$group::rows::<2>(), $group::rows::<16>(), $group::rows::<64>()];
            print(stringify!($group), sizes);
        }
    )+};
}

fn main() {
    groups!(kernels, sinks, variates, programs);
}

fn print(group: &str, [small, medium, large]: [Vec<Row>; 3]) {
    println!("\n| {group}, ns | N = 2 | N = 16 | N = 64 | Power of N | Expected |");
    println!("|---|---|---|---|---|---|");
    for ((small, medium), large) in small.into_iter().zip(medium).zip(large) {
        let (name, expected) = (small.name, f64::from(small.power));
        let mut sizes = [small, medium, large];
        let rounds = [(); ROUNDS].map(|()| sizes.each_mut().map(|row| (row.seconds)()));
        let [small, medium, large] = [0, 1, 2].map(|i| 1e9 * median(rounds.map(|round| round[i])));
        let power = (large / medium).log(4.0);
        let verdict = if power > expected + 0.5 { ", **exceeded**" } else { "" };
        println!(
            "| {name} | {small:.0} | {medium:.0} | {large:.0} | {power:.1} | {expected}{verdict} |"
        );
    }
}
