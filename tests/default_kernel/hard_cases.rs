//! Inputs that break samplers, under both self-tuning kernels.

use crate::{assert_means, draw, refusal, summarise};
use chainless::kernel::{AdaptiveWalk, Auto};
use chainless::sink::Acceptance;
use chainless::variate::generator;
use chainless::{Chain, Error, Problem};
use support::Stuck;
use support::posteriors::square;

fn normal(x: &[f32; 2]) -> f32 {
    -0.5 * (square(x[0]) + square(x[1]))
}

macro_rules! cases {
    ($module:ident, $kernel:expr) => {
        mod $module {
            use super::*;

            macro_rules! chain {
                ($target:expr, $start:expr) => {
                    Chain::with_kernel($target, $start, $kernel, generator(0))
                };
            }

            #[test]
            fn a_bad_start_is_an_error() {
                let error = |value: f32, x: f32| chain!(|_: &[f32; 2]| value, [0.0, x]).err();
                assert_eq!(error(f32::NEG_INFINITY, 0.0), Some(Error::StartOutsideSupport));
                assert_eq!(error(f32::NAN, 0.0), Some(Error::StartUndefined));
                assert_eq!(error(f32::INFINITY, 0.0), Some(Error::StartUndefined));
                assert_eq!(error(0.0, f32::NAN), Some(Error::StartOutOfRange { index: 1 }));
            }

            #[test]
            fn nan_is_rejected_and_counted() {
                let walled = |&[x]: &[f32; 1]| chainless::math::ln(1.0 - (x - 1e3) * (x - 1e3));
                // The first steps are a tenth of the start, so 100 times too long.
                let mut chain = chain!(walled, [1e3]).unwrap();
                assert_means(&summarise(&mut chain, 10_000), [1e3]);
                let mut acceptance = Acceptance::new();
                chain.sample(1_000, &mut acceptance);
                assert!(acceptance.nan_steps() > 0 && acceptance.rate().unwrap() > 0.2);
            }

            #[test]
            fn an_infinite_density_is_a_problem() {
                let spiked = |x: &[f32; 2]| if x[0] > 2.0 { f32::INFINITY } else { normal(x) };
                let summary = summarise(&mut chain!(spiked, [0.0; 2]).unwrap(), 10_000);
                assert_eq!(refusal(&summary), Problem::InfiniteDensity);
                assert!(summary.quantile(0, 1.0).unwrap() <= 2.0);
            }

            #[test]
            fn improper_posteriors_are_problems() {
                let targets: [fn(&[f32; 2]) -> f32; 6] = [
                    |_| 0.0,
                    |x| -square(x[0]),
                    |x| x[0] - square(x[1]),
                    |x| -square(x[0] - x[1]),
                    // Only rounding ends this ridge.
                    |x| -5.0 * square(x[0] + x[1] - 4.98),
                    |x| -chainless::math::softplus(x[0]) - square(x[1]),
                ];
                for (case, target) in targets.into_iter().enumerate() {
                    for seed in 0..10 {
                        let chain = Chain::with_kernel(target, [0.0; 2], $kernel, generator(seed));
                        let verdict = summarise(&mut chain.unwrap(), 20_000).estimate(0);
                        assert!(verdict.is_err(), "case {case}, seed {seed}: {verdict:?}");
                    }
                }
                let flat = summarise(&mut chain!(targets[0], [0.0; 2]).unwrap(), 2_000);
                assert_eq!(refusal(&flat), Problem::Improper);
            }

            #[test]
            fn what_f32_cannot_resolve_is_a_problem() {
                let huge = |&[x]: &[f32; 1]| -1e8 - 0.5 * x * x;
                let summary = summarise(&mut chain!(huge, [0.0]).unwrap(), 10_000);
                assert_eq!(refusal(&summary), Problem::CoarseDensity);
                let fine = |&[x]: &[f32; 1]| -0.5 * square((x - 1e6) / 0.01);
                let summary = summarise(&mut chain!(fine, [1e6]).unwrap(), 10_000);
                assert_eq!(refusal(&summary), Problem::CoarsePosition);
            }

            #[test]
            fn any_length_of_warm_up_leaves_a_valid_kernel() {
                for steps in 0..=200 {
                    let mut chain = chain!(normal, [0.5, -1.0]).unwrap();
                    chain.warm_up(steps);
                    let summary = draw(&mut chain, 20_000);
                    let x = summary.provisional(0);
                    assert!(x.mean.abs() < 5.0 * x.mcse, "after {steps} steps: {x:?}");
                    if steps < 50 {
                        assert_eq!(refusal(&summary), Problem::NotWarmedUp);
                    }
                }
            }

            #[test]
            fn a_spell_of_rejections_does_not_spoil_the_fit() {
                let blocked = std::cell::Cell::new(false);
                let target = |x: &[f32; 2]| {
                    if blocked.get() { f32::NEG_INFINITY } else { normal(x) }
                };
                let mut chain = chain!(target, [0.0; 2]).unwrap();
                chain.warm_up(3_000);
                blocked.set(true);
                chain.warm_up(200);
                blocked.set(false);
                chain.warm_up(500);
                assert_means(&draw(&mut chain, 20_000), [0.0; 2]);
            }

            #[test]
            fn short_calls_give_the_bits_of_long_ones() {
                let [mut whole, mut sliced] = [(); 2].map(|()| chain!(normal, [9.0, 9.0]).unwrap());
                for _ in 0..2 {
                    whole.warm_up(1_500);
                    (0..1_500).for_each(|_| sliced.warm_up(1));
                    let mut summary = chainless::Summary::new();
                    (0..500).for_each(|_| sliced.sample(1, &mut summary));
                    assert_eq!(draw(&mut whole, 500), summary);
                }
            }

            #[test]
            fn a_restart_forgets_everything() {
                let [mut fresh, mut used] = [(); 2].map(|()| chain!(normal, [9.0, 9.0]).unwrap());
                summarise(&mut used, 100);
                used.start([9.0, 9.0], generator(0)).unwrap();
                assert_eq!(summarise(&mut used, 500), summarise(&mut fresh, 500));
            }

            #[test]
            fn a_broken_generator_gives_a_problem_and_no_hang() {
                for byte in [0, 0xff] {
                    let mut chain =
                        Chain::with_kernel(normal, [0.0; 2], $kernel, Stuck(byte)).unwrap();
                    chain.warm_up(3_000);
                    let mut summary = chainless::Summary::new();
                    chain.sample(3_000, &mut summary);
                    refusal(&summary);
                }
            }
        }
    };
}

cases!(auto, Auto::new());
cases!(walk, AdaptiveWalk::new());
cases!(diagonal, AdaptiveWalk::diagonal());
