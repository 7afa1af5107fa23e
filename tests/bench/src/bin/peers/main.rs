//! chainless beside `nuts-rs`, `hammer-and-sample`, `mini-mcmc` and hand-written loops.
//!
//! An argument selects the races that contain it, such as `gauss` or `walk`.

mod by_hand;
mod hammer;
#[cfg(feature = "mini-mcmc")]
mod mini;
mod models;
mod nuts;
mod ours;
#[path = "../../../../../examples/pumps/model.rs"]
mod pumps_example;
mod race;
mod run;

use chainless_bench::is_selected;
use models::{Gauss2, Gauss8, Model, Schools, StandardNormal};
use race::race;

fn main() {
    if cfg!(not(feature = "mini-mcmc")) {
        println!("mini-mcmc is left out, and ratios may flatter: add `--features mini-mcmc`.");
    }
    posterior::<Gauss2, 2>("gauss2");
    posterior::<Gauss8, 8>("gauss8");
    posterior::<Schools, 10>("eight schools");
    pumps();
    walk::<2>();
    walk::<8>();
    walk::<32>();
}

fn posterior<M: Model<N>, const N: usize>(name: &str) {
    if is_selected(name) {
        let mut entries = ours::samplers::<M, N>();
        entries.extend(nuts::samplers::<M, N>());
        entries.extend(hammer::samplers::<M, N>());
        #[cfg(feature = "mini-mcmc")]
        entries.extend(mini::samplers::<M, N>());
        entries.push(by_hand::adaptive_metropolis::<M, N>());
        let standings = race(entries, &M::exact());
        standings.print_ess(name);
        standings.print_steps(&format!("{name}, a leapfrog step"), &["NUTS", "HMC"]);
    }
}

fn pumps() {
    if is_selected("pumps") {
        let entries = vec![
            ours::pumps(),
            #[cfg(feature = "mini-mcmc")]
            mini::pumps(),
            by_hand::pumps(),
        ];
        race(entries, &models::pumps::exact()).print_ess("pumps");
    }
}

/// Only the first parameter is kept and checked, so that storing draws is not what is timed.
fn walk<const N: usize>() {
    let name = format!("walk, N = {N}");
    if is_selected(&name) {
        let (sd, length) = (2.38 / (N as f64).sqrt(), (1_000, 300_000));
        let entries = vec![
            ours::walk::<N>(sd, length),
            #[cfg(feature = "mini-mcmc")]
            mini::walk::<N>(sd, length),
            by_hand::walk::<N>(sd, length),
        ];
        race(entries, &<StandardNormal as Model<1>>::exact()).print_steps(&name, &["walk"]);
    }
}
