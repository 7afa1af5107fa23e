//! Metropolis–Hastings with each ready-made proposal, and with closures.

use chainless::kernel::{
    Block, Flip, GaussianWalk, Independence, IntegerWalk, Metropolis, Proposal, RandomScan, Sweep,
};
use chainless::matrix::Cholesky;
use chainless::variate::{Exponential, MultivariateNormal, Variate, generator, standard_normal};
use chainless::{Chain, DefaultRng, Error, Float, math};

use support::exact::{decay, exact_decay, exact_linked, linked, pick};
use support::invariance::{Exact, Failure};

in_both_widths!(
    gaussian_walks_keep_the_target,
    a_lopsided_proposal_needs_its_hastings_term,
    independence_proposals_keep_the_target,
    integer_walks_are_unbiased_at_the_ends_of_the_type,
    two_fair_bits_do_not_lock_in_step,
);

fn gaussian_walks_keep_the_target<T: Float>() {
    let covariance = [[1.0, 0.6, 0.36], [0.6, 1.0, 0.6], [0.36, 0.6, 1.0]];
    let factor = Cholesky::new(&covariance.map(|row| row.map(T::of))).unwrap();
    let round = Metropolis::new(GaussianWalk::new(T::ONE));
    let stretched = Metropolis::new(GaussianWalk::per_axis([0.5, 1.0, 2.0].map(T::of)));
    let tilted = Metropolis::new(GaussianWalk::correlated(factor));
    exact_linked().check(linked, round).unwrap();
    exact_linked().check(linked, stretched).unwrap();
    exact_linked().check(linked, tilted).unwrap();
    exact_decay().check(decay::<T>, round).unwrap();
}

#[test]
fn gaussian_steps_have_the_covariance_asked_for() {
    fn check(mut walk: impl Proposal<[f64; 2], f64>, expected: [[f64; 2]; 2]) {
        const DRAWS: usize = 40_000;
        let rng = &mut generator(1);
        let steps: Vec<_> = (0..DRAWS).map(|_| walk.propose(&[0.0; 2], rng).0).collect();
        for (i, j) in [(0, 0), (0, 1), (1, 1)] {
            let mean = steps.iter().map(|x| x[i] * x[j]).sum::<f64>() / DRAWS as f64;
            let variance = expected[i][i] * expected[j][j] + expected[i][j].powi(2);
            let z = (mean - expected[i][j]) / (variance / DRAWS as f64).sqrt();
            assert!(z.abs() < 5.0, "entry ({i}, {j}) is {mean}");
        }
    }
    let tilted = [[4.0, -1.5], [-1.5, 1.0]];
    check(GaussianWalk::new(3.0), [[9.0, 0.0], [0.0, 9.0]]);
    check(GaussianWalk::per_axis([0.5, 3.0]), [[0.25, 0.0], [0.0, 9.0]]);
    check(GaussianWalk::correlated(Cholesky::new(&tilted).unwrap()), tilted);
}

fn a_lopsided_proposal_needs_its_hastings_term<T: Float>() {
    let scaling = |share_of_term: f64| {
        Metropolis::from_fn(move |&x: &T, rng| {
            let z: T = standard_normal(rng);
            (x * math::exp(z), T::of(share_of_term) * z)
        })
    };
    exact_decay().check(decay, scaling(1.0)).unwrap();
    for share_of_term in [0.0, 0.9, -1.0] {
        let verdict = exact_decay().check(decay, scaling(share_of_term));
        assert!(matches!(verdict, Err(Failure::NotInvariant { .. })), "{verdict:?}");
    }
}

fn independence_proposals_keep_the_target<T: Float>() {
    let wider = Exponential::new(T::ONE).unwrap();
    let kernel = Metropolis::new(Independence::new(wider));
    exact_decay().check(decay, kernel).unwrap();
    let trapped = Chain::with_kernel(|_: &T| T::ZERO, -T::ONE, kernel, generator(1));
    assert_eq!(trapped.err(), Some(Error::StartOutsideProposal));

    let no_hastings_term = Metropolis::from_fn(|_: &T, rng| (wider.sample(rng), T::ZERO));
    let verdict = exact_decay().check(decay, no_hastings_term);
    assert!(matches!(verdict, Err(Failure::NotInvariant { .. })));

    let covariance = [[3.0, 1.0, 0.0], [1.0, 3.0, 1.0], [0.0, 1.0, 3.0]].map(|row| row.map(T::of));
    let cover = MultivariateNormal::from_covariance([T::of(0.3); 3], &covariance).unwrap();
    exact_linked().check(linked, Metropolis::new(Independence::new(cover))).unwrap();
}

fn integer_walks_are_unbiased_at_the_ends_of_the_type<T: Float>() {
    const WEIGHTS: [f64; 4] = [4.0, 1.0, 2.0, 3.0];
    macro_rules! check {
        ($($integer:ty),+) => {$(
            check!(@from <$integer>::MIN, $integer);
            check!(@from <$integer>::MAX - 3, $integer);
        )+};
        (@from $lowest:expr, $integer:ty) => {
            let exact = Exact {
                draw: |rng| $lowest + pick(&WEIGHTS, rng) as $integer,
                features: |&k| [0, 1, 2, 3].map(|offset| f64::from(k == $lowest + offset)),
            };
            let target = |k: &$integer| match k.checked_sub($lowest) {
                Some(offset @ 0..4) => T::of(WEIGHTS[offset as usize].ln()),
                _ => T::NEG_INFINITY,
            };
            exact.check(target, Metropolis::new(IntegerWalk::new(3))).unwrap();
        };
    }
    check!(u8, i8, i32, usize, i128);
}

#[test]
fn an_integer_walk_may_reach_further_than_its_type() {
    let exact = Exact {
        draw: |rng| (pick(&[1.0; 256], rng) as u8).cast_signed(),
        features: |&k| [f64::from(k), f64::from(k).abs(), f64::from(k == i8::MIN)],
    };
    let walk = Metropolis::new(IntegerWalk::new(300));
    exact.check(|_: &i8| 0.0_f32, walk).unwrap();
}

fn two_fair_bits_do_not_lock_in_step<T: Float>() {
    type Bits = [bool; 2];
    let exact = Exact {
        draw: |rng| [(); 2].map(|()| pick(&[1.0; 2], rng) == 1),
        features: |&[a, b]| [a, b, a != b].map(f64::from),
    };
    let (fair, flip) = (|_: &Bits| T::ZERO, Metropolis::new(Flip));
    let backwards = [1, 0].map(|i| Block::new(move |bits: &mut Bits| &mut bits[i], flip));
    exact.check(fair, Sweep::new([flip; 2])).unwrap();
    exact.check(fair, backwards).unwrap();
    exact.check(fair, RandomScan::new(backwards)).unwrap();

    let always = Metropolis::from_fn(|bit: &bool, _: &mut DefaultRng| (!bit, T::ZERO));
    let verdict = exact.check(fair, Sweep::new([always; 2]));
    assert!(matches!(verdict, Err(Failure::WrongInTheLongRun { feature: 2, .. })));

    let biased =
        Exact { draw: |rng| pick(&[9.0, 1.0], rng) == 1, features: |&bit| [f64::from(bit)] };
    let log_odds = |&bit: &bool| T::of(if bit { 0.0 } else { 9.0_f64.ln() });
    biased.check(log_odds, flip).unwrap();
}

#[test]
fn bad_settings_are_refused() {
    fn start<S>(position: S, proposal: impl Proposal<S, f32>) -> Option<Error> {
        Chain::with_kernel(|_: &S| 0.0, position, Metropolis::new(proposal), generator(1)).err()
    }
    let bad_sd = Some(Error::Argument("a walk's sd must be positive and finite"));
    for sd in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert_eq!(start(0.0, GaussianWalk::new(sd)), bad_sd);
        assert_eq!(start([0.0; 2], GaussianWalk::new(sd)), bad_sd);
        assert_eq!(start([0.0; 2], GaussianWalk::per_axis([1.0, sd])), bad_sd);
    }
    assert_eq!(
        start([0.0, f32::NAN], GaussianWalk::new(1.0)),
        Some(Error::StartOutOfRange { index: 1 })
    );
    assert!(matches!(start(0_u8, IntegerWalk::new(0)), Some(Error::Argument(_))));
}
