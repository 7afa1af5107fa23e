//! Log-densities against `statrs`, and against `f64` where large parameters cancel.

use crate::continuous::{PRECISION, correlated};
use chainless::variate::*;
use chainless::{Error, Float};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use statrs::distribution::{self as exact, Continuous, ContinuousCDF, Discrete};

in_both_widths!(scalars, counts, vectors, truncated_normal, edges_of_support);

#[track_caller]
fn assert_close<T: Float>(found: T, exact: f64) {
    // The `f64` tolerance is what `statrs` achieves.
    let tolerance = if size_of::<T>() == 4 { 4e-6 } else { 1e-9 };
    let found = found.to_f64();
    assert!(
        found == exact || (found - exact).abs() < tolerance * (1.0 + exact.abs()),
        "{found} is not {exact}"
    );
}

/// Compares at points that the variate itself draws.
#[track_caller]
fn compare<V: Variate>(variate: Result<V, Error>, exact: impl Fn(&V::Value) -> f64) {
    let (variate, mut rng) = (variate.unwrap(), generator(1));
    for _ in 0..200 {
        let x = variate.sample(&mut rng);
        assert_close(variate.log_density(&x), exact(&x));
    }
}

fn ln_pdf<T: Float>(
    distribution: Result<impl Continuous<f64, f64>, impl std::fmt::Debug>,
) -> impl Fn(&T) -> f64 {
    let distribution = distribution.unwrap();
    move |x| distribution.ln_pdf(x.to_f64())
}

fn scalars<T: Float>() {
    for (a, b) in [(0.25, 2.0), (1.0, 1.0), (3.5, 0.75), (9.0, 40.0), (100.0, 16.0)] {
        let (x, y) = (T::of(a), T::of(b));
        compare(Uniform::new(-x, y), ln_pdf(exact::Uniform::new(-a, b)));
        compare(Normal::new(x, y), ln_pdf(exact::Normal::new(a, b)));
        compare(Exponential::new(x), ln_pdf(exact::Exp::new(a)));
        compare(Gamma::new(x, y), ln_pdf(exact::Gamma::new(a, b)));
        compare(InverseGamma::new(x, y), ln_pdf(exact::InverseGamma::new(a, b)));
        compare(Beta::new(x, y), ln_pdf(exact::Beta::new(a, b)));
        compare(StudentT::new(x, T::ONE, y), ln_pdf(exact::StudentsT::new(1.0, b, a)));
        for z in [0.5, 7.0, 1e30].map(T::of) {
            assert_close(log_density::cauchy(z, x, y), ln_pdf(exact::Cauchy::new(a, b))(&z));
            assert_close(log_density::log_normal(z, x, y), ln_pdf(exact::LogNormal::new(a, b))(&z));
        }
    }
}

fn counts<T: Float>() {
    for mean in [0.5, 9.0, 40.0, 3e4] {
        compare(Poisson::new(T::of(mean)), |&k| {
            exact::Poisson::new(mean).unwrap().ln_pmf(k.into())
        });
    }
    for (n, p) in [(1, 0.25), (30, 0.875), (20_000, 0.5)] {
        compare(Binomial::new(n, T::of(p)), |&k| {
            exact::Binomial::new(p, n.into()).unwrap().ln_pmf(k.into())
        });
    }
    compare(Bernoulli::new(T::of(0.25)), |&heads| f64::ln(if heads { 0.25 } else { 0.75 }));
    compare(Categorical::new(&[1.0, 2.0, 3.0].map(T::of)), |&i| ((i + 1) as f64 / 6.0).ln());
}

fn vectors<T: Float>() {
    for normal in correlated::<T>() {
        compare(Ok(normal), |x| {
            let offset = |i: usize| x[i].to_f64() - (i + 1) as f64;
            let form: f64 =
                (0..9).map(|k| offset(k / 3) * PRECISION[k / 3][k % 3] * offset(k % 3)).sum();
            -0.5 * (form + (16.0 * std::f64::consts::TAU.powi(3)).ln())
        });
    }
    // Γ(6) / (Γ(1) Γ(2) Γ(3)) is 60.
    compare(Dirichlet::new([1.0, 2.0, 3.0].map(T::of)), |x| {
        (60.0 * x[1].to_f64() * x[2].to_f64().powi(2)).ln()
    });
}

fn truncated_normal<T: Float>() {
    let normal = exact::Normal::standard();
    for (low, high) in [
        (-1.0, 2.0),
        (0.0, 0.125),
        (1.0, 1.0625),
        (3.0, 3.0 + 1.0 / 2_048.0),
        (4.0, 6.0),
        (35.0, f64::INFINITY),
    ] {
        let mass = normal.cdf(-low) - normal.cdf(-high);
        for (from, to) in [(low, high), (-high, -low)] {
            let cut = TruncatedNormal::new(T::ZERO, T::of(2.0), T::of(2.0 * from), T::of(2.0 * to));
            compare(cut, |x| normal.ln_pdf(x.to_f64() / 2.0) - (2.0 * mass).ln());
            assert_eq!(cut.unwrap().log_density(&T::of(2.0 * from - 1.0)), T::NEG_INFINITY);
        }
    }
}

fn edges_of_support<T: Float>() {
    use log_density::*;
    let (zero, half, one) = (T::ZERO, T::of(0.5), T::ONE);
    let certain = [
        poisson(0, zero),
        binomial(0, 50, zero),
        binomial(50, 50, one),
        binomial(0, 0, half),
        bernoulli(true, one),
    ];
    assert_eq!(certain, [zero; 5]);
    let impossible = [
        poisson(1, zero),
        poisson(99, zero),
        poisson(0, -one),
        binomial(3, 2, half),
        binomial(1, 2, zero),
        bernoulli(true, T::of(2.0)),
        uniform(-one, zero, one),
        uniform(one, one, one),
        normal(zero, zero, zero),
        normal(zero, zero, -one),
        log_normal(zero, zero, one),
        exponential(-one, one),
        gamma(-one, one, one),
        gamma(one, zero, one),
        inverse_gamma(zero, one, one),
        beta(one, half, half),
        beta(half, -half, one),
        student_t(zero, -one, zero, one),
        cauchy(zero, zero, zero),
        dirichlet(&[half; 3], &[one; 3]),
    ];
    assert_eq!(impossible, [T::NEG_INFINITY; 20]);
    assert!(gamma(T::MIN_POSITIVE, T::of(0.01), T::of(1e-20)).is_finite());
}

#[test]
fn large_parameters_do_not_cancel_in_f32() {
    use log_density::*;
    assert_close(poisson(10_003_000, 1e7_f32), poisson(10_003_000, 1e7));
    assert_close(binomial(5_001_000, 10_000_000, 0.5_f32), binomial(5_001_000, 10_000_000, 0.5));
    assert_close(gamma(500_500.0_f32, 1e6, 2.0), gamma(500_500.0, 1e6, 2.0));
    assert_close(student_t(2.0_f32, 1e9, 0.0, 1.0), normal(2.0, 0.0, 1.0));
}

proptest! {
    #![proptest_config(Config { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_input_gives_nan_or_plus_infinity(x in prop::num::f32::ANY, a in prop::num::f32::ANY, b in prop::num::f32::ANY, k: u32, n: u32) {
        use log_density::*;
        let all = [
            uniform(x, a, b), normal(x, a, b), log_normal(x, a, b), cauchy(x, a, b), student_t(x, a, 0.0, b), exponential(x, a),
            gamma(x, a, b), inverse_gamma(x, a, b), beta(x, a, b), bernoulli(k < n, a), poisson(k, a), binomial(k, n, a),
        ];
        prop_assert!(all.iter().all(|&log| log < f32::INFINITY), "{all:?}");
    }
}
