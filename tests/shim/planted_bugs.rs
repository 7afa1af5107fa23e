//! Every check passes three right samplers of one model, and catches a bug planted in each.
//!
//! rate ~ Gamma(3, rate 2), and count ~ Poisson(rate). The state is the log of the rate.

use chainless::kernel::{GaussianWalk, Gibbs, Kernel, Metropolis};
use chainless::variate::{self, Gamma, Poisson, Variate};
use chainless::{Chain, Float, Target, math};
use chainless_std::Run;
use chainless_std::check::{self, Failure, Simulation};

const NAME: &str = "log_rate";
const CHECKS: [&str; 4] = ["known_means", "invariance", "calibration", "f32_matches_f64"];
const COUNT: u32 = 4;
/// The posterior for that count is Gamma(7, rate 3), so this is ψ(7) − ln 3.
const EXACT_MEAN: f64 = 0.774_172_046_4;

#[derive(Clone, Copy)]
struct Model {
    count: u32,
    has_jacobian: bool,
}

impl<T: Float> Target<[T; 1]> for Model {
    type Float = T;

    fn log_density(&mut self, &[x]: &[T; 1]) -> T {
        let jacobian = if self.has_jacobian { x } else { T::ZERO };
        T::from_u32(self.count + 2) * x - T::of(3.0) * math::exp(x) + jacobian
    }
}

/// A way to sample the model, which is right unless it `has_bug`.
trait Sampler {
    fn kernel<T: Float>(has_bug: bool) -> impl Kernel<[T; 1], Model> + Send;

    fn model(count: u32, _has_bug: bool) -> Model {
        Model { count, has_jacobian: true }
    }
}

struct MissingHastings;

impl Sampler for MissingHastings {
    /// A step that is pulled halfway to 0.
    fn kernel<T: Float>(has_bug: bool) -> impl Kernel<[T; 1], Model> + Send {
        Metropolis::from_fn(move |&[x]: &[T; 1], rng| {
            let (half, z) = (T::of(0.5), variate::standard_normal::<T>(rng));
            let y = half * (x + z);
            let back = x / half - y;
            ([y], if has_bug { T::ZERO } else { half * (z * z - back * back) })
        })
    }
}

struct MissingJacobian;

impl Sampler for MissingJacobian {
    fn kernel<T: Float>(_: bool) -> impl Kernel<[T; 1], Model> + Send {
        Metropolis::new(GaussianWalk::new(T::ONE))
    }

    fn model(count: u32, has_bug: bool) -> Model {
        Model { count, has_jacobian: !has_bug }
    }
}

struct ScaleForRate;

impl Sampler for ScaleForRate {
    fn kernel<T: Float>(has_bug: bool) -> impl Kernel<[T; 1], Model> + Send {
        Gibbs::from_fn(move |x: &mut [T; 1], model: &Model, rng| {
            let rate = T::of(if has_bug { 1.0 / 3.0 } else { 3.0 });
            x[0] = math::ln(Gamma::new(T::from_u32(model.count + 3), rate)?.sample(rng));
            Ok(())
        })
    }
}

/// What each of [`CHECKS`] finds. The `f64` chain of the last never has the bug.
fn findings<S: Sampler>(has_bug: bool, seed: u64) -> [Result<(), Failure>; 4] {
    let simulate = |rng: &mut _| {
        let rate: f32 = Gamma::new(3.0, 2.0)?.sample(rng);
        Ok(([math::ln(rate)], S::model(Poisson::new(rate)?.sample(rng), has_bug)))
    };
    let simulation = Simulation::new([NAME], simulate, |&x, _| x).seed(seed);
    let start = |model, seed| {
        Chain::with_kernel(model, [0.0_f32], S::kernel(has_bug), variate::generator(seed))
    };
    let single = || start(S::model(COUNT, has_bug), seed).unwrap();
    let rng = variate::stream(seed, 1);
    let double = Chain::with_kernel(S::model(COUNT, false), [0.0], S::kernel(false), rng).unwrap();
    let results =
        Run::new([NAME]).draws(20_000).threads(1).sample(&mut [single()], |x| *x).unwrap();
    [
        check::known_means(&results, [(NAME, EXACT_MEAN)]),
        check::invariance(&simulation, S::kernel(has_bug)),
        check::calibration(&simulation, start, 100, 2_000),
        check::f32_matches_f64([NAME], single(), double, 20_000),
    ]
}

fn is_caught_only_when_planted<S: Sampler>() {
    assert_eq!(findings::<S>(false, 1), [const { Ok(()) }; 4]);
    for (check, finding) in CHECKS.into_iter().zip(findings::<S>(true, 1)) {
        let failure = finding.expect_err(check);
        assert!(failure.to_string().starts_with("`log_rate`: the "), "{failure}");
        println!("{check}: {failure}");
    }
}

#[test]
fn a_missing_hastings_term() {
    is_caught_only_when_planted::<MissingHastings>();
}

#[test]
fn a_missing_jacobian() {
    is_caught_only_when_planted::<MissingJacobian>();
}

#[test]
fn rate_and_scale_swapped() {
    is_caught_only_when_planted::<ScaleForRate>();
}

/// For how many seeds each check fails.
fn failures<S: Sampler>(has_bug: bool, seeds: u64) -> [u64; 4] {
    let failed = (0..seeds).map(|seed| findings::<S>(has_bug, seed).map(|f| u64::from(f.is_err())));
    failed.fold([0; 4], |sums, more| std::array::from_fn(|i| sums[i] + more[i]))
}

#[test]
#[ignore = "long: .ci/run runs it"]
fn false_alarms_are_rare_and_bugs_are_always_caught() {
    let alarms = failures::<MissingJacobian>(false, 1_000);
    let caught = [
        failures::<MissingHastings>(true, 20),
        failures::<MissingJacobian>(true, 20),
        failures::<ScaleForRate>(true, 20),
    ];
    println!("{CHECKS:?}: false alarms in 1,000: {alarms:?}; caught in 20: {caught:?}");
    // At the stated rate, five or more have a chance of 0.4%.
    assert!(alarms.iter().all(|&count| count < 5));
    assert_eq!(caught, [[20; 4]; 3]);
}
