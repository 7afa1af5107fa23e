//! A run that cannot vouch for every mode gets no estimate, and no input breaks the kernel.

use chainless::kernel::{
    AdaptiveWalk, Block, GaussianWalk, Gibbs, Kernel, Metropolis, Slice, Tempering,
};
use chainless::run::Chains;
use chainless::variate::{generator, stream};
use chainless::{
    Chain, Error, Problem, Summary,
    estimate::Pool,
    sink::{Acceptance, Thin},
};
use std::cell::Cell;
use support::Stuck;

use crate::survey;
use crate::two_modes::log_density;
use support::exact::{Meter, draw_level, draw_range, meter};

#[test]
fn without_tempering_dispersed_chains_are_refused() {
    fn check<const N: usize>() {
        let chain = |(start, index): (f32, _)| {
            Chain::with_kernel(log_density, [start; N], AdaptiveWalk::new(), stream(1, index))
                .unwrap()
        };
        let mut chains = Chains::of([(-25.0, 0), (-15.0, 1), (15.0, 2), (25.0, 3)].map(chain));
        chains.warm_up(2_500 * N);
        let mut summaries = [const { Summary::new() }; 4];
        chains.sample(20_000, &mut summaries);
        assert_eq!(Pool::new(&summaries).estimate(0), Err(Problem::ChainsDisagree));
    }
    check::<1>();
    check::<8>();
}

#[test]
fn a_ladder_that_is_too_short_is_refused() {
    for seed in 0..5 {
        let kernel = tempered![AdaptiveWalk::new(); 4];
        let modes = survey(log_density::<f32, 8>, [20.0; 8], kernel, [20_000, 5_000], seed);
        assert_eq!(modes, Err(Problem::MissedMode));
    }
}

#[test]
fn a_run_with_few_round_trips_is_refused() {
    let kernel = tempered![Slice::new(); 12];
    let mut chain =
        Chain::with_kernel(log_density::<f32, 8>, [20.0; 8], kernel, generator(1)).unwrap();
    chain.warm_up(4_000);
    // Slice draws are nearly independent, so within one mode this many would pass.
    let mut summary = Summary::new();
    chain.sample(300, &mut summary);
    assert!(chain.kernel().round_trips() < 16);
    assert_eq!(summary.estimate(0), Err(Problem::TooShort));
}

#[test]
fn a_sibling_kernel_does_not_hide_that_round_trips_were_few() {
    let kernel = (tempered![Slice::new(); 12], Metropolis::new(GaussianWalk::new(0.1)));
    let mut chain =
        Chain::with_kernel(log_density::<f32, 8>, [20.0; 8], kernel, generator(1)).unwrap();
    chain.warm_up(4_000);
    let mut summary = Summary::new();
    chain.sample(300, &mut summary);
    assert!(chain.kernel().0.round_trips() < 16);
    assert_eq!(summary.estimate(0), Err(Problem::TooShort));
}

#[test]
fn the_acceptance_rate_is_that_of_the_cold_rung_and_its_swaps() {
    let kernel = tempered![AdaptiveWalk::new(); 6];
    let mut chain =
        Chain::with_kernel(log_density::<f32, 1>, [20.0], kernel, generator(1)).unwrap();
    chain.warm_up(10_000);
    let mut acceptance = Acceptance::new();
    chain.sample(10_000, &mut acceptance);
    // The walk proposes at every step, and a swap at every second. Each aims for about a half.
    assert_eq!(acceptance.proposed(), 15_000);
    assert!((0.3..0.6).contains(&acceptance.rate().unwrap()));
}

#[test]
fn thinning_does_not_hide_that_round_trips_were_few() {
    let kernel = tempered![Slice::new(); 12];
    let mut chain =
        Chain::with_kernel(log_density::<f32, 8>, [20.0; 8], kernel, generator(1)).unwrap();
    chain.warm_up(4_000);
    // One of the two runs keeps the even steps, and the other the odd ones.
    for _ in 0..2 {
        let (mut summary, mut thin) = (Summary::new(), Thin::new(2).unwrap());
        chain.sample(301, thin.feed(&mut summary));
        assert_eq!(summary.estimate(0), Err(Problem::TooShort));
    }
    assert!(chain.kernel().round_trips() < 16);
}

#[test]
fn any_length_of_warm_up_leaves_a_kernel_that_is_right_or_refused() {
    let mut answers = 0;
    for steps in (0..=200).chain((250..5_000).step_by(150)) {
        let kernel = tempered![AdaptiveWalk::new(); 6];
        match survey(
            log_density::<f32, 1>,
            [20.0],
            kernel,
            [steps, if steps > 200 { 10_000 } else { 300 }],
            1,
        ) {
            Err(problem) => assert!(steps > 200 || problem == Problem::NotWarmedUp),
            modes => {
                crate::assert_lower_mode(modes, 0, 0.3);
                answers += 1;
            }
        }
    }
    assert!(answers >= 15, "{answers}");
}

#[test]
fn a_flat_density_stays_within_the_cap_and_is_refused() {
    fn check<K>(kernel: K, most: u32)
    where
        K: for<'a> Kernel<[f32; 2], &'a dyn Fn(&[f32; 2]) -> f32>,
    {
        let calls = Cell::new(0);
        let flat: &dyn Fn(&[f32; 2]) -> f32 = &|_| {
            calls.set(calls.get() + 1);
            0.0
        };
        let mut chain = Chain::with_kernel(flat, [0.0; 2], kernel, generator(1)).unwrap();
        let mut summary = Summary::new();
        for step in 0..20_000 {
            calls.set(0);
            match step {
                ..10_000 => chain.warm_up(1),
                _ => chain.sample(1, &mut summary),
            }
            assert!(calls.get() <= most);
        }
        assert!(summary.estimate(0).is_err());
    }
    check(tempered![AdaptiveWalk::new(); 4], 4 * 3);
    check(tempered![Slice::new(); 4], 4 * 66);
    check(tempered![Metropolis::new(GaussianWalk::new(1.0_f32)); 4], 4 * 3);
}

#[test]
fn a_sampling_step_of_a_walk_costs_one_evaluation_a_rung() {
    let calls = Cell::new(0);
    let target = |x: &[f32; 1]| {
        calls.set(calls.get() + 1);
        log_density(x)
    };
    let mut chain =
        Chain::with_kernel(target, [20.0], tempered![AdaptiveWalk::new(); 6], generator(1))
            .unwrap();
    chain.warm_up(5_000);
    chain.sample(1, |_: &[f32; 1]| ());
    calls.set(0);
    chain.sample(1_000, |_: &[f32; 1]| ());
    assert_eq!(calls.get(), 6_000);
}

#[test]
fn a_bad_start_is_an_error() {
    for (density, error) in
        [(f32::NEG_INFINITY, Error::StartOutsideSupport), (f32::NAN, Error::StartUndefined)]
    {
        let chain = Chain::with_kernel(
            |_: &[f32; 1]| density,
            [0.0],
            tempered![Slice::new(); 2],
            generator(1),
        );
        assert_eq!(chain.err(), Some(error));
    }
}

fn verdict<D>(target: D, kernel: impl Kernel<Meter<f32>, D>) -> Option<Problem> {
    let start = Meter { range: 0, level: 0.0 };
    let mut chain = Chain::with_kernel(target, start, kernel, generator(1)).unwrap();
    chain.warm_up(10_000);
    let mut summary = Summary::new();
    chain.sample(10_000, chainless::sink::Map::new(|s: &Meter<f32>| [s.level], &mut summary));
    summary.estimate(0).err()
}

#[test]
fn kernels_that_tempering_cannot_keep_exact_are_refused() {
    /// A conditional that ignores its data, and so compiles at any temperature.
    #[derive(Clone, Copy)]
    struct Level;
    impl<D> chainless::kernel::Conditional<Meter<f32>, D> for Level {
        fn draw(
            &mut self,
            s: &mut Meter<f32>,
            data: &D,
            rng: &mut chainless::DefaultRng,
        ) -> Result<(), Error> {
            draw_level(s, data, rng)
        }
    }
    let inside = Tempering::new([Gibbs::new(Level); 4]);
    assert_eq!(verdict(meter::<f32>, inside), Some(Problem::FailedConditional));

    let walk = Metropolis::new(GaussianWalk::new(3.0_f32));
    let level: fn(&mut Meter<f32>) -> &mut f32 = |s| &mut s.level;
    let one = Block::new(level, Tempering::new([walk; 6]));
    assert_eq!(verdict(meter::<f32>, (one, Gibbs::new(draw_range))), None);
    let in_order = Block::new(level, Tempering::new([(walk, walk); 6]));
    assert_eq!(
        verdict(meter::<f32>, (in_order, Gibbs::new(draw_range))),
        Some(Problem::MissedMode)
    );
}

#[test]
fn every_step_returns_with_a_stuck_generator() {
    for byte in [0, u8::MAX] {
        let (target, rng) = (log_density::<f32, 2>, || Stuck(byte));
        let mut chain =
            Chain::with_kernel(target, [20.0; 2], tempered![Slice::new(); 4], rng()).unwrap();
        chain.warm_up(3_000);
        chain.sample(100, |x: &[f32; 2]| assert!(x[0].is_finite()));
        assert!(chain.kernel().betas().iter().all(|&beta| beta > 0.0 && beta <= 1.0));
        let best =
            chainless::kernel::Annealing::new([20.0; 2]).run(3_000, &mut { target }, &mut rng());
        assert!(best.is_ok_and(|x| x[0].is_finite()));
    }
}
