//! Curves fitted to a few simulated points with unknown noise, which gives heavy, bent tails.

use super::{Model, Visitor, inside, normal_noise, square};
use chainless::{Float, math};
use rand_distr::{Distribution, StandardNormal};

pub fn visit<T: Float>(visitor: &mut impl Visitor) {
    let saturation = |x: T, p: &[T; 3]| p[0] * x / (p[1] + x);
    visitor.visit(fit("saturation", 7, [10.0, 2.0, 0.3], saturation));
    let decay = |x: T, p: &[T; 4]| p[0] * math::exp(-p[1] * x) + p[2];
    visitor.visit(fit("decay", 12, [5.0, 0.5, 1.0, 0.15], decay));
    let power = |x: T, p: &[T; 3]| p[0] * math::exp(p[1] * math::ln(x));
    visitor.visit(fit("power law", 6, [2.0, 1.4, 1.5], power));
    let peak = |x: T, p: &[T; 4]| p[0] * math::exp(T::of(-0.5) * square((x - p[1]) / p[2]));
    visitor.visit(fit("peak", 15, [4.0, 5.0, 1.2, 0.3], peak));
}

/// The last parameter is the noise, sampled as its logarithm. Priors are flat, up to 20 times the
/// true values.
fn fit<T: Float, const N: usize>(
    name: &'static str,
    points: u32,
    truth: [f64; N],
    curve: impl Fn(T, &[T; N]) -> T + Sync + 'static,
) -> Model<T, N> {
    let mut rng = chainless::variate::generator(points.into());
    let mut reading = |i: u32| {
        let x = T::of(10.0 * f64::from(i) / f64::from(points));
        let noise: f64 = StandardNormal.sample(&mut rng);
        (x, curve(x, &truth.map(T::of)) + T::of(noise * truth[N - 1]))
    };
    let readings: Vec<_> = (1..=points).map(&mut reading).collect();
    let start = std::array::from_fn(|i| if i + 1 == N { 0.0 } else { 0.7 * truth[i] });
    Model::new(name, start, move |p: &[T; N]| {
        let allowed = (0..N - 1).all(|i| inside(p[i], 0.0, 20.0 * truth[i]))
            && inside(p[N - 1], -7.0, (20.0 * truth[N - 1]).ln());
        let residuals = readings.iter().map(|&(x, y)| y - curve(x, p));
        if allowed { normal_noise(residuals, p[N - 1]) } else { T::NEG_INFINITY }
    })
}
