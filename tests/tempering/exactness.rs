//! Tempering keeps the target, alone and beside other kernels.

use chainless::kernel::{
    AdaptiveWalk, Auto, Block, FiniteState, GaussianWalk, Gibbs, IntegerWalk, Kernel, Metropolis,
    Nuts, Outcome, Point, Slice, Tempered, Tempering,
};
use chainless::target::{Split, WithGradient};
use chainless::variate::generator;
use chainless::{Chain, DefaultRng, Target, chain::Step, sink::Counts};

use crate::{errors_off, two_modes};
use support::exact::{
    Meter, decay, draw_range, exact_decay, exact_linked, exact_meter, linked, meter, pick,
};
use support::invariance::Exact;

#[test]
fn it_is_invariant_around_each_kernel() {
    assert_eq!(exact_linked().check(linked::<f32>, tempered![AdaptiveWalk::new(); 4]), Ok(()));
    assert_eq!(exact_linked().check(linked::<f64>, tempered![Auto::new(); 3]), Ok(()));
    assert_eq!(exact_linked().check(linked::<f32>, tempered![Slice::new(); 3]), Ok(()));
    let walks = tempered![Metropolis::new(GaussianWalk::new(1.0_f32)); 3];
    assert_eq!(exact_decay().check(decay::<f32>, walks), Ok(()));
}

#[test]
fn it_is_invariant_with_a_split_target_and_gradients() {
    let prior = WithGradient(|&[a, _, _]: &[f32; 3]| (-0.5 * a * a, [-a, 0.0, 0.0]));
    let likelihood = WithGradient(|&[a, b, c]: &[f32; 3]| {
        let (u, v) = ((b - 0.6 * a) / 0.64, (c - 0.6 * b) / 0.64);
        (-0.32 * (u * u + v * v), [0.6 * u, 0.6 * v - u, -v])
    });
    let (target, exact) = (Split::new(prior, likelihood), exact_linked());
    assert_eq!(exact.check(target, tempered![Nuts::<f32, 3>::new(); 3]), Ok(()));
    assert_eq!(exact.check(target, tempered![AdaptiveWalk::new(); 3]), Ok(()));

    let mut target = target;
    let mut view = Tempered::new(&mut target, 0.25);
    let (density, gradient) =
        chainless::target::Gradient::log_density_and_gradient(&mut view, &[1.0, 0.6, 1.0]);
    assert!((density + 0.58).abs() < 1e-5);
    for (slope, expected) in gradient.into_iter().zip([-1.0, 0.15, -0.25]) {
        assert!((slope - expected).abs() < 1e-3, "{gradient:?}");
    }
}

#[test]
fn finite_states_cross_a_gap() {
    const WEIGHTS: [f64; 5] = [2.0, 1.0, 1e-20, 3.0, 4.0];
    let exact = Exact {
        draw: |rng| pick(&WEIGHTS, rng),
        features: |&state| [state as f64, f64::from(state == 0), f64::from(state > 2)],
    };
    let q = |i: usize, j: usize| {
        if j == (i + 1).min(4) {
            0.7
        } else if j == i.saturating_sub(1) {
            0.3
        } else {
            0.0
        }
    };
    let (target, kernel) = (|&state: &usize| WEIGHTS[state].ln(), FiniteState::from_fn(5, q));
    assert!(exact.check(target, kernel).is_err());
    assert_eq!(exact.check(target, Tempering::new([kernel; 4])), Ok(()));
}

fn level(state: &mut Meter<f32>) -> &mut f32 {
    &mut state.level
}

#[test]
fn it_is_invariant_as_a_block_beside_gibbs() {
    let gibbs = || Gibbs::new(draw_range);
    let slices = Block::new(level, Block::scalar(tempered![Slice::new(); 4]));
    assert_eq!(exact_meter().check(meter::<f32>, (slices, gibbs())), Ok(()));
    let walk = Metropolis::new(GaussianWalk::new(2.0_f32));
    let walks = Block::new(level, Tempering::new([walk; 4]));
    assert_eq!(exact_meter().check(meter::<f32>, (walks, gibbs())), Ok(()));

    let range = Block::new(|s: &mut Meter<f32>| &mut s.range, Metropolis::new(IntegerWalk::new(1)));
    let whole = Tempering::new([(Block::new(level, walk), range); 3]);
    assert_eq!(exact_meter().check(meter::<f32>, (whole, gibbs())), Ok(()));
}

#[test]
fn a_block_crosses_between_modes_that_move_with_the_rest() {
    let target = |s: &Meter<f32>| {
        let offset = s.level - s.range as f32;
        two_modes::log_density(&[offset]) + (s.range as f32 + 1.0).ln()
    };
    let gibbs = Gibbs::from_fn(move |s: &mut Meter<f32>, _: &_, rng| {
        s.range =
            chainless::variate::categorical_ln(rng, 3, |range| target(&Meter { range, ..*s }))?;
        Ok(())
    });
    let block = Block::new(level, Block::scalar(tempered![AdaptiveWalk::new(); 8]));
    let start = Meter { range: 0, level: 20.0 };
    let mut chain = Chain::with_kernel(target, start, (block, gibbs), generator(1)).unwrap();
    chain.warm_up(20_000);
    let mut counts = Counts::<f32, 6>::new();
    let cell = |s: &Meter<f32>| s.range + 3 * usize::from(s.level > 0.0);
    chain.sample(100_000, chainless::sink::Map::new(cell, &mut counts));
    for cell in 0..6 {
        let truth = (cell % 3 + 1) as f64 / 6.0 * [0.3, 0.7][cell / 3];
        assert!(errors_off(counts.probability(cell).unwrap(), truth) < 4.0);
    }
}

#[test]
fn the_hastings_term_is_not_tempered() {
    let mut target = |&state: &usize| [0.8_f32, 0.2][state].ln();
    let kernel = FiniteState::new(&[[0.1_f32, 0.9]; 2]);
    let mut chain =
        Chain::with_kernel(Tempered::new(&mut target, 0.5), 0, kernel, generator(1)).unwrap();
    let mut counts = Counts::<f32, 2>::new();
    chain.sample(400_000, &mut counts);
    let first = counts.probability(0).unwrap();
    assert!(errors_off(first, 2.0 / 3.0) < 4.0 && first.high - first.low < 0.02);
}

#[test]
fn an_impossible_state_stays_so_at_beta_zero() {
    let likelihood = |&x: &f32| if x < 0.0 { f32::NEG_INFINITY } else { -x };
    let mut target = Split::new(|&x: &f32| -x * x, likelihood);
    let mut view = Tempered::new(&mut target, 0.0);
    assert_eq!([-1.0, 2.0].map(|x| view.log_density(&x)), [f32::NEG_INFINITY, -4.0]);
}

#[test]
fn a_likelihood_is_not_evaluated_outside_the_prior() {
    let mut target = Split::new(decay::<f32>, |&x: &f32| x.ln());
    assert_eq!(target.log_density(&-1.0), f32::NEG_INFINITY);
}

/// A walk that first checks the density that its point has cached.
#[derive(Clone, Copy)]
struct Audited;

impl<D: Target<[f32; 1], Float = f32>> Kernel<[f32; 1], D> for Audited {
    support::only_steps!([f32; 1]);

    fn step(
        &mut self,
        point: &mut Point<[f32; 1]>,
        target: &mut D,
        rng: &mut DefaultRng,
    ) -> Outcome {
        assert_eq!(point.log_density(target), target.log_density(point.position()));
        Metropolis::new(GaussianWalk::new(5.0)).step(point, target, rng)
    }
}

struct AuditedDraws(u32);

impl chainless::Sink<[f32; 1]> for &mut AuditedDraws {
    fn record(&mut self, x: &[f32; 1], step: &Step) {
        assert_eq!(step.log_density(), Some(-0.01 * x[0].abs() + two_modes::log_density(x)));
        self.0 += u32::from(x[0] < 0.0);
    }
}

#[test]
fn a_swap_moves_states_and_cached_densities_together() {
    let target = Split::new(|x: &[f32; 1]| -0.01 * x[0].abs(), two_modes::log_density);
    let mut chain =
        Chain::with_kernel(target, [20.0], tempered![Audited; 5], generator(1)).unwrap();
    chain.warm_up(3_000);
    let mut swapped_in = AuditedDraws(0);
    chain.sample(10_000, &mut swapped_in);
    assert!(swapped_in.0 > 1_000);
}

#[test]
fn short_calls_and_a_copy_give_the_bits_of_one_long_call() {
    let kernel = tempered![AdaptiveWalk::new(); 4];
    let mut whole =
        Chain::with_kernel(two_modes::log_density, [20.0_f32], kernel, generator(1)).unwrap();
    let mut pieces = whole.clone();
    whole.warm_up(1_000);
    pieces.warm_up(437);
    let mut pieces = pieces.clone();
    (0..563).for_each(|_| pieces.warm_up(1));
    let (mut first, mut second) = (Vec::new(), Vec::new());
    whole.sample(500, |x: &[f32; 1]| first.push(*x));
    (0..500).for_each(|_| pieces.sample(1, |x: &[f32; 1]| second.push(*x)));
    assert_eq!(first, second);
}

/// Hot states that lagged behind the range would be of the wrong size to swap with.
#[test]
fn a_block_is_exact_when_the_rest_sets_its_scale() {
    fn sd(range: usize) -> f32 {
        [1.0, 5.0, 25.0][range]
    }
    let target = |s: &Meter<f32>| -0.5 * (s.level / sd(s.range)).powi(2) - sd(s.range).ln();
    let exact = Exact {
        draw: |rng| {
            let range = pick(&[1.0; 3], rng);
            let level = sd(range) * chainless::variate::standard_normal::<f32>(rng);
            Meter { range, level }
        },
        features: |s| [s.range as f64, (s.level / sd(s.range)).powi(2).into()],
    };
    let gibbs = Gibbs::from_fn(move |s: &mut Meter<f32>, _: &_, rng| {
        s.range =
            chainless::variate::categorical_ln(rng, 3, |range| target(&Meter { range, ..*s }))?;
        Ok(())
    });
    let walks = tempered![Metropolis::new(GaussianWalk::new(5.0_f32)); 4];
    assert_eq!(exact.check(target, (Block::new(level, walks), gibbs)), Ok(()));
}
