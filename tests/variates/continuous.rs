//! Goodness of fit of the continuous variates.

use crate::fit::{self, DRAWS, FALSE_ALARM, Grid, assert_fits, check, check_variate};
use chainless::variate::*;
use chainless::{DefaultRng, Float};
use statrs::distribution::{self as exact, ContinuousCDF};

in_both_widths!(
    uniform,
    normal,
    normals_are_independent,
    exponential,
    gamma,
    huge_gamma,
    beta,
    student_t,
    truncated_normal,
    multivariate_normal,
    dirichlet
);

fn cdf(
    distribution: Result<impl ContinuousCDF<f64, f64>, impl std::fmt::Debug>,
) -> impl Fn(f64) -> f64 {
    let distribution = distribution.unwrap();
    move |x| distribution.cdf(x)
}

fn phi(z: f64) -> f64 {
    exact::Normal::standard().cdf(z)
}

fn uniform<T: Float>() {
    check_variate(Uniform::new(T::of(-2.0), T::of(5.0)), cdf(exact::Uniform::new(-2.0, 5.0)));
}

fn normal<T: Float>() {
    check_variate(Normal::new(T::of(3.0), T::of(0.5)), cdf(exact::Normal::new(3.0, 0.5)));
}

/// Each xorshift word is a linear function of those one and four before it.
fn normals_are_independent<T: Float>() {
    let five = |rng: &mut DefaultRng| standard_normals::<T, 5>(rng).map(T::to_f64);
    assert_fits(Grid::Double, cdf(exact::ChiSquared::new(5.0)), |rng| {
        five(rng).iter().map(|z| z * z).sum()
    });
    let mut rng = generator(3);
    let mut counts = [0.0; 4_096];
    for _ in 0..DRAWS {
        let z = five(&mut rng);
        counts[[0, 3, 4].iter().fold(0, |cell, &i| 16 * cell + (phi(z[i]) * 16.0) as usize)] += 1.0;
    }
    assert!(fit::pearson(&counts, &[1.0 / 4_096.0; 4_096]) > FALSE_ALARM);
}

fn exponential<T: Float>() {
    check_variate(Exponential::new(T::of(4.0)), cdf(exact::Exp::new(4.0)));
}

fn gamma<T: Float>() {
    for shape in [0.375, 1.0, 2.75, 20.0, 1e4] {
        check_variate(Gamma::new(T::of(shape), T::of(3.0)), cdf(exact::Gamma::new(shape, 3.0)));
    }
    for shape in [0.5, 4.0] {
        let gamma = cdf(exact::Gamma::new(shape, 3.0));
        let inverse = |x: f64| if x > 0.0 { 1.0 - gamma(1.0 / x) } else { 0.0 };
        check_variate(InverseGamma::new(T::of(shape), T::of(3.0)), inverse);
    }
}

/// At this shape the cube root is normal to within 10⁻⁸ (Wilson and Hilferty, 1931).
fn huge_gamma<T: Float>() {
    let variance = 1.0 / 9e6_f64;
    let cdf = |x: f64| phi(((x / 1e6).cbrt() - 1.0 + variance) / variance.sqrt());
    check_variate(Gamma::new(T::of(1e6), T::ONE), cdf);
}

fn beta<T: Float>() {
    for (a, b) in [(0.375, 2.0), (1.0, 1.0), (2.0, 0.75), (30.0, 500.0)] {
        check_variate(Beta::new(T::of(a), T::of(b)), cdf(exact::Beta::new(a, b)));
    }
}

fn student_t<T: Float>() {
    for dof in [1.0, 3.0, 50.0] {
        check_variate(
            StudentT::new(T::of(dof), T::ONE, T::of(2.0)),
            cdf(exact::StudentsT::new(1.0, 2.0, dof)),
        );
    }
}

fn truncated_normal<T: Float>() {
    const INF: f64 = f64::INFINITY;
    for (low, high) in [
        (-1.0, 1.25),
        (0.0, 2.5),
        (-INF, 0.5),
        (0.125, INF),
        (2.0, 2.25),
        (-9.0, -3.0),
        (35.0, INF),
    ] {
        // The smaller tail keeps its digits.
        let tail = |z: f64| if low > 0.0 { -phi(-z) } else { phi(z) };
        let cdf = |x: f64| {
            (tail(((x - 1.0) / 2.0).clamp(low, high)) - tail(low)) / (tail(high) - tail(low))
        };
        let [low, high] = [low, high].map(|z| T::of(1.0 + 2.0 * z));
        check_variate(TruncatedNormal::new(T::ONE, T::of(2.0), low, high), cdf);
    }
}

pub const COVARIANCE: [[f64; 3]; 3] = [[3.0, 2.0, 1.0], [2.0, 4.0, 2.0], [1.0, 2.0, 3.0]];
pub const PRECISION: [[f64; 3]; 3] = [[0.5, -0.25, 0.0], [-0.25, 0.5, -0.25], [0.0, -0.25, 0.5]];

/// One distribution with mean (1, 2, 3), built in both ways.
pub fn correlated<T: Float>() -> [MultivariateNormal<T, 3>; 2] {
    let mean = [1.0, 2.0, 3.0].map(T::of);
    [
        MultivariateNormal::from_covariance(mean, &COVARIANCE.map(|row| row.map(T::of))).unwrap(),
        MultivariateNormal::from_precision(mean, &PRECISION.map(|row| row.map(T::of))).unwrap(),
    ]
}

fn multivariate_normal<T: Float>() {
    for normal in correlated::<T>() {
        for (weights, mean, variance) in
            [([1.0, 0.0, 0.0], 1.0, 3.0_f64), ([1.0, -2.0, 3.0], 6.0, 20.0)]
        {
            let project = |x: [T; 3]| (0..3).map(|i| weights[i] * x[i].to_f64()).sum();
            check(Grid::Double, cdf(exact::Normal::new(mean, variance.sqrt())), |rng| {
                project(normal.sample(rng))
            });
        }
    }
}

fn dirichlet<T: Float>() {
    let dirichlet = Dirichlet::new([0.5, 2.0, 7.0].map(T::of)).unwrap();
    let shares = |rng: &mut DefaultRng| dirichlet.sample(rng).map(T::to_f64);
    check(Grid::Double, cdf(exact::Beta::new(0.5, 9.0)), |rng| shares(rng)[0]);
    check(Grid::Double, cdf(exact::Beta::new(2.0, 7.0)), |rng| {
        let [_, second, third] = shares(rng);
        second / (second + third)
    });
}

#[test]
fn a_missing_tail_is_seen() {
    let clipped = |rng: &mut DefaultRng| standard_normal::<f64>(rng).clamp(-3.65, 3.65);
    assert!(fit::p_value(DRAWS, Grid::Double, phi, clipped) < FALSE_ALARM);
}

#[test]
#[ignore = "long: .ci/run runs it"]
fn the_busiest_variates_fit_over_long_runs() {
    fn run<T: Float>() {
        let grid = Grid::of::<T>();
        let normal = fit::p_value(200 * DRAWS, grid, phi, |rng| standard_normal::<T>(rng).to_f64());
        assert!(normal > FALSE_ALARM, "p = {normal:e}");
        for shape in [1.0, 6.0] {
            let gamma = Gamma::new(T::of(shape), T::ONE).unwrap();
            let p = fit::p_value(50 * DRAWS, grid, cdf(exact::Gamma::new(shape, 1.0)), |rng| {
                gamma.sample(rng).to_f64()
            });
            assert!(p > FALSE_ALARM, "shape {shape}: p = {p:e}");
        }
    }
    run::<f32>();
    run::<f64>();
}
