//! A case for each variate. A call builds the distribution and draws once, as a conditional does.

use crate::probe::Bits;
use crate::{Kind, Probe};
use chainless::variate::{self, *};
use chainless::{Error, math};
use core::hint::black_box;

cases! {
    Kind::Single => [
        uniform,
        normal,
        exponential,
        gamma,
        inverse_gamma,
        beta,
        student_t,
        truncated_normal,
        multivariate_normal,
        dirichlet,
        bernoulli,
        categorical,
        poisson,
        binomial,
        plain_draws,
        log_densities,
        maths,
    ],
}

/// Calls `work` with a generator and with numbers from 0.1 to 10.1, to take it down each branch.
fn repeat<V: Bits>(
    probe: &mut Probe,
    work: impl Fn(&mut DefaultRng, f32) -> Result<V, Error>,
) -> Result<(), Error> {
    let rng = &mut generator(black_box(1));
    for i in 0..1_000_u16 {
        let x = black_box(0.1 + 0.01 * f32::from(i));
        let value = probe.call(|| work(rng, x))?;
        probe.keep(value);
    }
    Ok(())
}

fn draw<V: Variate<Value: Bits, Float = f32>>(
    probe: &mut Probe,
    new: impl Fn(f32) -> Result<V, Error>,
) -> Result<(), Error> {
    repeat(probe, |rng, x| Ok(new(x)?.sample(rng)))?;
    let variate = new(black_box(2.0))?;
    let value = variate.sample(&mut generator(black_box(1)));
    probe.read(|| Some(variate.log_density(&value)))
}

fn uniform(probe: &mut Probe) -> Result<(), Error> {
    draw(probe, |x| Uniform::new(-x, x))
}

fn normal(probe: &mut Probe) -> Result<(), Error> {
    draw(probe, |x| Normal::new(x, x))
}

fn exponential(probe: &mut Probe) -> Result<(), Error> {
    draw(probe, Exponential::new)
}

fn gamma(probe: &mut Probe) -> Result<(), Error> {
    draw(probe, |x| Gamma::new(x, x))
}

fn inverse_gamma(probe: &mut Probe) -> Result<(), Error> {
    draw(probe, |x| InverseGamma::new(x, x))
}

fn beta(probe: &mut Probe) -> Result<(), Error> {
    draw(probe, |x| Beta::new(x, 2.0 * x))
}

fn student_t(probe: &mut Probe) -> Result<(), Error> {
    draw(probe, |x| StudentT::new(x, x, x))
}

fn truncated_normal(probe: &mut Probe) -> Result<(), Error> {
    draw(probe, |x| TruncatedNormal::new(5.0, 1.0, x, 2.0 * x))
}

fn multivariate_normal(probe: &mut Probe) -> Result<(), Error> {
    draw(probe, |x| {
        let matrix = [[x + 1.0, 0.5], [0.5, x + 1.0]];
        if x < 5.0 {
            MultivariateNormal::from_covariance([x; 2], &matrix)
        } else {
            MultivariateNormal::from_precision([x; 2], &matrix)
        }
    })
}

fn dirichlet(probe: &mut Probe) -> Result<(), Error> {
    draw(probe, |x| Dirichlet::new([x, 2.0 * x, 3.0 * x]))
}

fn bernoulli(probe: &mut Probe) -> Result<(), Error> {
    draw(probe, |x| Bernoulli::new(0.09 * x))
}

fn categorical(probe: &mut Probe) -> Result<(), Error> {
    draw(probe, |_| Categorical::new(black_box(&[1.0, 2.0, 3.0, 4.0][..])))
}

fn poisson(probe: &mut Probe) -> Result<(), Error> {
    draw(probe, |x| Poisson::new(x * x))
}

fn binomial(probe: &mut Probe) -> Result<(), Error> {
    draw(probe, |x| Binomial::new(black_box(100), 0.09 * x))
}

/// A call is one of each.
fn plain_draws(probe: &mut Probe) -> Result<(), Error> {
    repeat(probe, |rng, x| {
        let index = categorical_ln(rng, black_box(4), |k| -x * k as f32)?;
        let whole = [index as u32, below(rng, black_box(7)), log_chance(rng, -x).into()];
        let [a, b, c] = standard_normals::<f32, 3>(rng);
        Ok((whole, [a, b, c, unit(rng), standard_exponential(rng)]))
    })
}

/// A call is one of each that has no variate.
fn log_densities(probe: &mut Probe) -> Result<(), Error> {
    use variate::log_density::{cauchy, log_normal};
    repeat(probe, |_, x| Ok([cauchy(x, 1.0, x), log_normal(x, 1.0, x)]))
}

/// A call is one of each.
fn maths(probe: &mut Probe) -> Result<(), Error> {
    use math::*;
    repeat(probe, |_, x| {
        let y = black_box(x - 5.0);
        let powers = [sqrt(x), exp(y), exp_m1(y), powf(x, y), powi(x, black_box(-3)), hypot(x, y)];
        let logs = [ln(x), ln_1p(x), log10(x), ln_gamma(x), ln_add_exp(x, y), x_ln_y(y, x)];
        let angles = [sin(x), cos(x), tan(x), atan(y), atan2(y, x), tanh(y)];
        let links = [logistic(y), logit(0.09 * x), softplus(y), abs(y), floor(y), round(y)];
        let tails = [erf(y), erfc(y), normal_cdf(y), ln_normal_cdf(y)];
        Ok(([powers, logs, angles, links], tails))
    })
}
