//! A draw from each distribution, with its constructor unless that takes a matrix.
//!
//! A scalar distribution has N as its shape, mean, bound or number of trials.

use std::hint::black_box;

use chainless::variate::*;
use chainless::{Error, math};

use crate::model::covariance;
use crate::row::Row;

pub fn rows<const N: usize>() -> Vec<Row> {
    let n = || black_box(N as f64);
    let weights = &*Vec::from_iter((1..=N).map(|k| k as f64)).leak();
    let normal = MultivariateNormal::from_covariance([0.0; N], &covariance(1.0)).unwrap();
    vec![
        draw("`Uniform`", 0, move || Uniform::new(0.0, n())),
        draw("`Normal`", 0, move || Normal::new(n(), 1.0)),
        draw("`Exponential`", 0, move || Exponential::new(n())),
        draw("`Gamma`", 0, move || Gamma::new(n(), 1.0)),
        draw("`Gamma`, shape 1 / N", 0, move || Gamma::new(1.0 / n(), 1.0)),
        draw("`InverseGamma`", 0, move || InverseGamma::new(n(), 1.0)),
        draw("`Beta`", 0, move || Beta::new(n(), 3.0)),
        draw("`StudentT`", 0, move || StudentT::new(n(), 0.0, 1.0)),
        draw("`TruncatedNormal`", 0, move || TruncatedNormal::new(0.0, 1.0, n(), f64::INFINITY)),
        draw("`Bernoulli`", 0, move || Bernoulli::new(1.0 / n())),
        draw("`Poisson`", 0, move || Poisson::new(n())),
        draw("`Binomial`", 0, || Binomial::new(black_box(N as u32), black_box(0.4))),
        draw("`Categorical`", 1, move || Categorical::new(black_box(weights))),
        draw("`Dirichlet`", 1, || Dirichlet::new(black_box([3.0; N]))),
        with_rng("`categorical_ln`", 1, |rng| categorical_ln(rng, N, |k| weights[k])),
        with_rng("`standard_normals`", 1, standard_normals::<f64, N>),
        with_rng("`MultivariateNormal`", 2, move |rng| normal.sample(rng)),
        Row::of("`math::ln_gamma`", 0, move || math::ln_gamma(n())),
    ]
}

fn draw<V: Variate>(
    name: &'static str,
    power: u8,
    new: impl Fn() -> Result<V, Error> + 'static,
) -> Row {
    with_rng(name, power, move |rng| new().unwrap().sample(rng))
}

fn with_rng<V>(
    name: &'static str,
    power: u8,
    draw: impl Fn(&mut DefaultRng) -> V + 'static,
) -> Row {
    Row::batched(name, power, move |count| {
        let mut rng = generator(black_box(1));
        (0..count).for_each(|_| _ = black_box(draw(&mut rng)));
    })
}
