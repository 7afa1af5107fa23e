//! Running samplers in turn, and comparing them.

use chainless_bench::median;

use crate::run::{Run, Score};

const ROUNDS: u64 = 21;

/// A sampler with one choice of settings. Entries of one name compete to stand for it.
pub struct Entry<const N: usize> {
    name: &'static str,
    run: Box<dyn Fn(u64) -> Run<N>>,
}

pub fn entry<const N: usize>(
    name: &'static str,
    run: impl Fn(u64) -> Run<N> + 'static,
) -> Entry<N> {
    let run = Box::new(run);
    Entry { name, run }
}

/// Each name's best median in each figure.
pub struct Standings(Vec<(&'static str, Score)>);

/// Entries take turns, so that a busy spell on the machine falls on all of them. A wrong run scores 0.
pub fn race<const N: usize>(entries: Vec<Entry<N>>, exact: &[(f64, f64)]) -> Standings {
    let mut scores = vec![Vec::new(); entries.len()];
    for seed in 0..ROUNDS {
        for (entry, scores) in entries.iter().zip(&mut scores) {
            scores.push((entry.run)(seed).score(exact).unwrap_or_default());
        }
    }
    let mut names: Vec<_> = entries.iter().map(|entry| entry.name).collect();
    names.dedup();
    let best = |name, figure: fn(&Score) -> f64| {
        let settings = entries.iter().zip(&scores).filter(|(e, _)| e.name == name);
        let medians = settings.map(|(_, scores)| median(scores.iter().map(figure)));
        medians.fold(0.0, f64::max)
    };
    let standing = |name| Score {
        means: best(name, |score| score.means),
        squares: best(name, |score| score.squares),
        steps_per_second: best(name, |score| score.steps_per_second),
        means_per_step: best(name, |score| score.means_per_step),
    };
    Standings(names.iter().map(|&name| (name, standing(name))).collect())
}

impl Standings {
    /// The best figure of the names that start with any of these.
    fn best(&self, prefixes: &[&str], figure: fn(&Score) -> f64) -> f64 {
        let chosen = |name: &str| prefixes.iter().any(|prefix| name.starts_with(prefix));
        let standings = self.0.iter().filter(|(name, _)| chosen(name));
        standings.map(|(_, score)| figure(score)).fold(0.0, f64::max)
    }

    /// Prints effective draws, and each sampler's multiple of the best of the peers.
    pub fn print_ess(&self, title: &str) {
        const PEERS: &[&str] = &["nuts-rs", "hammer-and-sample", "mini-mcmc"];
        let best_means = self.best(PEERS, |score| score.means);
        let best_squares = self.best(PEERS, |score| score.squares);
        println!("\n| {title} | Million ESS/s, means | squares | × best peer, means | squares |");
        println!("|---|---|---|---|---|");
        for (name, Score { means, squares, .. }) in &self.0 {
            let ratios = format!("{:.2} | {:.2}", means / best_means, squares / best_squares);
            if *means > 0.0 {
                let (means, squares) = (means / 1e6, squares / 1e6);
                println!("| {name} | {means:.3} | {squares:.3} | {ratios} |");
            } else {
                println!("| {name} | no right answer | | | |");
            }
        }
    }

    /// Prints the time of a step for the names that contain any of `kinds`, and its multiple of our
    /// best of the first kind.
    pub fn print_steps(&self, title: &str, kinds: &[&str]) {
        let is_shown = |name: &str| kinds.iter().any(|kind| name.contains(kind));
        let ours = self.best(&[&format!("chainless {}", kinds[0])], |s| s.steps_per_second);
        println!("\n| {title} | ns | × ours | ESS a step |\n|---|---|---|---|");
        for (name, score) in self.0.iter().filter(|(name, _)| is_shown(name)) {
            let speed = score.steps_per_second;
            let (time, ratio, ess) = (1e9 / speed, ours / speed, score.means_per_step);
            println!("| {name} | {time:.1} | {ratio:.2} | {ess:.3} |");
        }
    }
}
