//! When did a Geiger counter's rate change? An integer and two rates, by Gibbs sampling.
//!
//! Each second's count is Poisson, with one rate before the change and another from it on. Both
//! rates are Gamma(1, rate 0.1), and the change is equally likely in any second. The counts are
//! simulated.

use chainless::kernel::{Gibbs, Kernel};
use chainless::variate::{Gamma, Poisson, Variate, categorical_ln};
use chainless::{Error, Rng, math};

pub const SECONDS: usize = 60;
const PRIOR_SHAPE: f32 = 1.0;
const PRIOR_RATE: f32 = 0.1;

/// Clicks in each second.
pub type Clicks = [u32; SECONDS];

#[derive(Clone, Copy, Debug)]
pub struct State {
    /// The first second at the new rate.
    pub change: usize,
    pub before: f32,
    pub after: f32,
}

/// What the example's counts are simulated from.
pub const TRUTH: State = State { change: 36, before: 4.0, after: 9.0 };
pub const START: State = State { change: SECONDS / 2, before: 1.0, after: 1.0 };

pub fn simulate(truth: &State, rng: &mut impl Rng) -> Result<Clicks, Error> {
    let (before, after) = (Poisson::new(truth.before)?, Poisson::new(truth.after)?);
    Ok(core::array::from_fn(|second| {
        if second < truth.change { before } else { after }.sample(rng)
    }))
}

/// One sweep: both rates given the change, then the change given the rates.
pub fn kernel<R: Rng>() -> impl Kernel<State, Clicks, R> {
    (Gibbs::new(draw_rates), Gibbs::new(draw_change))
}

fn draw_rates(state: &mut State, clicks: &Clicks, rng: &mut impl Rng) -> Result<(), Error> {
    let [before, after] = rate_posteriors(clicks, state.change);
    state.before = Gamma::new(before.shape, before.rate)?.sample(rng);
    state.after = Gamma::new(after.shape, after.rate)?.sample(rng);
    Ok(())
}

fn draw_change(state: &mut State, clicks: &Clicks, rng: &mut impl Rng) -> Result<(), Error> {
    let per_click = math::ln(state.before) - math::ln(state.after);
    let per_second = state.after - state.before;
    let mut clicks_before = 0.0;
    state.change = categorical_ln(rng, SECONDS, |change| {
        let log_weight = clicks_before * per_click + change as f32 * per_second;
        clicks_before += clicks.get(change).map_or(0.0, |&count| count as f32);
        log_weight
    })?;
    Ok(())
}

/// The gamma distribution of a rate, given the clicks on its side of the change.
#[derive(Clone, Copy)]
struct RatePosterior {
    shape: f32,
    rate: f32,
}

fn rate_posteriors(clicks: &Clicks, change: usize) -> [RatePosterior; 2] {
    let mut sides = [RatePosterior { shape: PRIOR_SHAPE, rate: PRIOR_RATE }; 2];
    for (second, &count) in clicks.iter().enumerate() {
        let side = &mut sides[usize::from(second >= change)];
        side.shape += count as f32;
        side.rate += 1.0;
    }
    sides
}

/// The true posterior, to compare with.
pub struct Exact {
    /// The probability of a change in each second.
    pub change: [f64; SECONDS],
    /// The mean rates before and after.
    pub rates: [f64; 2],
}

/// Integrates the rates out, which leaves a sum over the change.
pub fn exact(clicks: &Clicks) -> Exact {
    let sides = |change| {
        rate_posteriors(clicks, change).map(|side| (f64::from(side.shape), f64::from(side.rate)))
    };
    let log_evidence: [f64; SECONDS] = core::array::from_fn(|change| {
        let terms =
            sides(change).map(|(shape, rate)| math::ln_gamma(shape) - shape * math::ln(rate));
        terms[0] + terms[1]
    });
    let log_total = log_evidence.into_iter().fold(f64::NEG_INFINITY, math::ln_add_exp);
    let change = log_evidence.map(|log| math::exp(log - log_total));
    let mut rates = [0.0; 2];
    for (second, probability) in change.into_iter().enumerate() {
        for (mean, (shape, rate)) in rates.iter_mut().zip(sides(second)) {
            *mean += probability * shape / rate;
        }
    }
    Exact { change, rates }
}
