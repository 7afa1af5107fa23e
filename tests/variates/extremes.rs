//! Parameters and generators that break other libraries.

use crate::continuous::correlated;
use crate::seeds::script;
use chainless::variate::*;
use chainless::{Error, Float};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

in_both_widths!(tiny_shapes, far_tails, bad_parameters_are_refused, stuck_generators_get_an_answer);

/// Checks a mean to five standard errors, given the standard deviation.
#[track_caller]
fn assert_mean(mean: f64, sd: f64, mut draw: impl FnMut(&mut DefaultRng) -> f64) {
    let mut rng = generator(4);
    let found = (0..40_000).map(|_| draw(&mut rng)).sum::<f64>() / 40_000.0;
    assert!((found - mean).abs() < 5.0 * sd / 200.0, "{found} is not {mean}");
}

fn tiny_shapes<T: Float>() {
    let dirichlet = Dirichlet::new([T::of(0.001); 3]).unwrap();
    for i in 0..3 {
        assert_mean(1.0 / 3.0, 0.471, |rng| {
            let shares = dirichlet.sample(rng);
            assert!(dirichlet.log_density(&shares).is_finite());
            assert!((shares.into_iter().sum::<T>() - T::ONE).abs() <= T::of(2.0) * T::EPSILON);
            shares[i].to_f64()
        });
    }
    let beta = Beta::new(T::of(1e-4), T::of(1e-4)).unwrap();
    for end in [0.0, 1.0] {
        // 0.5 x^0.0001 of the mass is within x of each end.
        assert_mean(0.4997, 0.5, |rng| {
            let x = beta.sample(rng).to_f64();
            assert!(0.0 < x && x < 1.0);
            ((x - end).abs() < 0.001).into()
        });
    }
    let gamma = Gamma::new(T::of(0.01), T::ONE).unwrap();
    assert_mean(0.01, 0.1, |rng| {
        let x = gamma.sample(rng);
        assert!(x > T::ZERO && gamma.log_density(&x).is_finite());
        x.to_f64()
    });
}

fn far_tails<T: Float>() {
    for (parameters, mean, sd) in [
        ([0.0, 1.0, 35.0, f64::INFINITY], 35.028_525, 0.0285),
        ([1.1, 0.005, -1.0, 1.0], 0.999_751_2, 0.000_25),
    ] {
        let [centre, scale, low, high] = parameters.map(T::of);
        let cut = TruncatedNormal::new(centre, scale, low, high).unwrap();
        assert_mean(mean, sd, |rng| {
            let x = cut.sample(rng);
            assert!(low <= x && x <= high);
            x.to_f64()
        });
    }
}

fn bad_parameters_are_refused<T: Float>() {
    let one = T::ONE;
    for bad in [-one, T::NAN, -T::NAN, T::INFINITY, T::NEG_INFINITY] {
        let refusals = [
            (Uniform::new(one, bad).err(), "bounds"),
            (Normal::new(one, bad).err(), "sd"),
            (Exponential::new(bad).err(), "rate"),
            (Gamma::new(bad, one).err(), "shape"),
            (Gamma::new(one, bad).err(), "rate"),
            (InverseGamma::new(bad, one).err(), "shape"),
            (InverseGamma::new(one, bad).err(), "scale"),
            (Beta::new(bad, one).err(), "shape"),
            (Beta::new(one, bad).err(), "shape"),
            (StudentT::new(bad, one, one).err(), "freedom"),
            (StudentT::new(one, one, bad).err(), "scale"),
            (TruncatedNormal::new(one, bad, -one, one).err(), "sd"),
            (TruncatedNormal::new(one, one, bad, bad).err(), "bound"),
            (Dirichlet::new([one, bad]).err(), "concentration"),
            (Bernoulli::new(bad).err(), "probability"),
            (Categorical::new(&[one, one, bad]).err(), "weight"),
            (Poisson::new(bad).err(), "mean"),
            (Binomial::new(5, bad).err(), "probability"),
        ];
        for (error, cause) in refusals {
            assert!(
                matches!(error, Some(Error::Argument(text)) if text.contains(cause)),
                "{bad:?}: {cause}"
            );
        }
        assert!(MultivariateNormal::from_precision([one], &[[bad]]).is_err());
    }
    assert!(Poisson::new(T::of(1e37)).is_err() && Binomial::new(u32::MAX, one).is_err());
    assert!(Normal::new(T::NAN, one).is_err() && Gamma::new(T::ZERO, one).is_err());
    assert!(MultivariateNormal::from_covariance([T::NAN], &[[one]]).is_err());
    assert!(Categorical::new(&[T::ZERO]).is_err() && Categorical::<T>::new(&[]).is_err());
    for logs in [&[][..], &[T::NEG_INFINITY; 2], &[one, T::NAN], &[one, T::INFINITY]] {
        assert!(categorical_ln(&mut generator(1), logs.len(), |i| logs[i]).is_err());
    }
}

fn stuck_generators_get_an_answer<T: Float>() {
    #[track_caller]
    fn check<V: Variate>(variate: Result<V, Error>) {
        let variate = variate.unwrap();
        for word in [0, u32::MAX, 1 << 31, 0x7fff_ffff] {
            let draw = variate.sample(&mut script(&[word]));
            assert!(variate.log_density(&draw).is_finite(), "{word:#x}");
        }
    }
    for a in [0.5, 1.0, 50.0].map(T::of) {
        check(Uniform::new(-a, a));
        check(Normal::new(a, a));
        check(Exponential::new(a));
        check(Gamma::new(a, a));
        check(InverseGamma::new(a, a));
        check(Beta::new(a, a));
        check(StudentT::new(a, a, a));
        check(TruncatedNormal::new(T::ZERO, T::ONE, -a, a));
        check(TruncatedNormal::new(T::ZERO, T::ONE, a, T::INFINITY));
        check(Dirichlet::new([a; 3]));
        check(Categorical::new(&[T::ZERO, a, T::ZERO]));
        check(Poisson::new(a));
    }
    for p in [0.0, 0.001, 0.5, 1.0].map(T::of) {
        check(Bernoulli::new(p));
        check(Poisson::new(p));
        [0, 3, 1_000].into_iter().for_each(|trials| check(Binomial::new(trials, p)));
    }
    correlated::<T>().into_iter().for_each(|normal| check(Ok(normal)));
    for word in [0, u32::MAX] {
        let rng = &mut script(&[word]);
        assert!(below(rng, 3) < 3 && categorical_ln(rng, 3, |_| T::ZERO).unwrap() < 3);
        assert!(T::ZERO < unit(rng) && unit::<T>(rng) < T::ONE);
    }
}

proptest! {
    #![proptest_config(Config { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_accepted_parameters_give_draws_in_the_support([a, b, c, d] in [prop::num::f32::ANY; 4], seed: u64) {
        let rng = &mut generator(seed);
        let (a, b) = (a.abs(), b.abs());
        let positive = |x: f32| x > 0.0 && x.is_finite();
        prop_assert!(Gamma::new(a, b).iter().all(|v| positive(v.sample(rng))));
        prop_assert!(InverseGamma::new(a, b).iter().all(|v| positive(v.sample(rng))));
        prop_assert!(Beta::new(a, b).iter().map(|v| v.sample(rng)).all(|x| 0.0 < x && x < 1.0));
        prop_assert!(Dirichlet::new([a, b]).iter().flat_map(|v| v.sample(rng)).all(positive));
        prop_assert!(StudentT::new(a, c, b).iter().all(|v| !v.sample(rng).is_nan()));
        prop_assert!(Uniform::new(c, d).iter().all(|v| (c..=d).contains(&v.sample(rng))));
        prop_assert!(TruncatedNormal::new(a, b, c, d).iter().all(|v| (c..=d).contains(&v.sample(rng))));
        prop_assert!(Binomial::new(1_000, a).iter().all(|v| v.sample(rng) <= 1_000));
    }
}
