//! Failure rates of ten pumps at a power plant, by Gibbs sampling.
//!
//! failures ~ Poisson(rate × time), rate ~ Gamma(1.8, rate beta), beta ~ Gamma(0.01, rate 1).
//!
//! The data are from Gaver and O'Muircheartaigh (1987), "Robust empirical Bayes analyses of event
//! rates".

use chainless::kernel::{Gibbs, Kernel};
use chainless::variate::{Gamma, Variate};
use chainless::{Error, Float, Rng};

pub const PUMPS: usize = 10;
const RATE_SHAPE: f64 = 1.8;
const BETA_SHAPE: f64 = 0.01;

/// Each pump's failures per thousand hours, and then beta.
pub type State<T> = [T; PUMPS + 1];

/// The posterior means of the [`State`], by quadrature over beta.
pub const EXACT_MEANS: State<f64> = [
    0.070260, 0.154178, 0.104071, 0.123222, 0.627849, 0.613691, 0.828395, 0.828395, 1.300676,
    1.843525, 2.468035,
];

pub struct Log<T> {
    pub failures: [u32; PUMPS],
    /// In thousands of hours.
    pub times: [T; PUMPS],
}

pub fn log<T: Float>() -> Log<T> {
    Log {
        failures: [5, 1, 5, 14, 3, 19, 1, 1, 4, 22],
        times: [
            T::of(94.32),
            T::of(15.72),
            T::of(62.88),
            T::of(125.76),
            T::of(5.24),
            T::of(31.44),
            T::of(1.048),
            T::of(1.048),
            T::of(2.096),
            T::of(10.48),
        ],
    }
}

pub fn start<T: Float>() -> State<T> {
    [T::ONE; PUMPS + 1]
}

/// One sweep: every rate given beta, then beta given the rates.
pub fn kernel<T: Float, R: Rng>() -> impl Kernel<State<T>, Log<T>, R> {
    (Gibbs::new(draw_rates), Gibbs::new(draw_beta))
}

#[inline(always)]
fn draw_rates<T: Float>(
    state: &mut State<T>,
    log: &Log<T>,
    rng: &mut impl Rng,
) -> Result<(), Error> {
    let [rates @ .., beta] = state;
    for ((rate, &failures), &time) in rates.iter_mut().zip(&log.failures).zip(&log.times) {
        *rate = Gamma::new(T::of(RATE_SHAPE) + T::from_u32(failures), *beta + time)?.sample(rng);
    }
    Ok(())
}

#[inline(always)]
fn draw_beta<T: Float>(state: &mut State<T>, _: &Log<T>, rng: &mut impl Rng) -> Result<(), Error> {
    let [rates @ .., beta] = state;
    let shape = T::of(BETA_SHAPE + PUMPS as f64 * RATE_SHAPE);
    *beta = Gamma::new(shape, T::ONE + rates.iter().copied().sum())?.sample(rng);
    Ok(())
}
