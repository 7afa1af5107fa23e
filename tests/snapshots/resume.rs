//! A chain that is saved and restored goes on as if it had not been.

use std::f32::consts::TAU;
use std::fmt::Debug;

use chainless::Constraint::{AbovePrevious, Between, Free, Periodic, Positive, Simplex};
use chainless::chain::{DefaultChain, Resumed, Step};
use chainless::kernel::*;
use chainless::snapshot::{Blank, Stored};
use chainless::variate::{self, generator};
use chainless::{Chain, Float, Sink, math};

use crate::models::*;

impl<S> Sink<S> for &mut Last {
    fn record(&mut self, _: &S, step: &Step) {
        self.0 = Some(step.outcome);
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Last(pub Option<Outcome>);

/// Runs one chain straight through, and another that moves into a new body before every step: by
/// turns an idle chain and one that has run elsewhere. Each leg warms up, samples, then changes the data.
pub fn hop<D: Clone, S, K>(target: D, start: S, kernel: K, legs: &[usize], change: impl Fn(&mut D))
where
    S: Stored + Clone + Debug + PartialEq,
    K: Stored + Clone + Kernel<S, D>,
{
    let new = |target, seed| {
        Chain::with_kernel(target, start.clone(), kernel.clone(), generator(seed)).unwrap()
    };
    let (mut straight, mut hopper, mut used) =
        (new(target.clone(), 1), new(target.clone(), 1), new(target, 2));
    used.warm_up(700);
    // Without a label, a restore after a Gibbs update cannot vouch for the data.
    for chain in [&mut straight, &mut hopper] {
        chain.label_data(1);
    }
    for (leg, &warm_up) in legs.iter().enumerate() {
        for step in 0..warm_up + 20 {
            let (bytes, data) = (saved(&hopper), hopper.target().clone());
            if step % 2 == 0 {
                hopper = Chain::idle(data, start.clone(), kernel.clone());
            } else {
                hopper = used.clone();
                hopper.update_target(|target| *target = data);
            }
            assert_eq!(hopper.restore(&bytes), Ok(Resumed::AsSaved), "leg {leg}, step {step}");
            let [expected, found] = [&mut straight, &mut hopper].map(|chain| {
                let mut last = Last::default();
                if step < warm_up {
                    chain.warm_up(1);
                } else {
                    chain.sample(1, &mut last);
                }
                (chain.position().clone(), last)
            });
            assert_eq!(found, expected, "leg {leg}, step {step}");
        }
        assert_eq!(saved(&hopper), saved(&straight));
        straight.update_target(&change);
        hopper.update_target(&change);
    }
}

/// The legs stop while exploring, in a trial, and long after one.
pub fn hop_on_ridge<T: Float, K>(kernel: K, steps: usize)
where
    K: Stored + Clone + Kernel<[T; 3], Ridge<T>>,
{
    let start = [0.2, 0.3, 0.5].map(T::of);
    let legs = [30, steps, 50, steps / 2];
    hop(Ridge { centre: T::ONE }, start, kernel, &legs, |ridge| ridge.centre *= T::of(2.5));
}

#[test]
fn saving_after_437_steps_of_1000_changes_nothing() {
    static IDLE: std::sync::Mutex<DefaultChain<Ridge, f32, 3>> =
        std::sync::Mutex::new(Chain::idle(RIDGE, [0.0; 3], Auto::new()));
    let mut woken = IDLE.lock().unwrap();
    woken.restore(&saved(&warmed(437))).unwrap();
    woken.warm_up(563);
    assert_eq!(saved(&woken), saved(&warmed(1_000)));
    assert_ne!(saved(&woken), saved(&warmed(999)));
}

#[test]
fn the_default_kernel_resumes_at_every_step() {
    hop_on_ridge(Auto::<f32, 3>::new(), 3_000);
    hop_on_ridge(Auto::<f64, 3>::new(), 1_500);
}

#[test]
fn scouts_resume_while_they_find_a_mode() {
    hop(two_modes, [15.0, 0.0], Auto::new(), &[5_000], |_| ());
    let mut chain = Chain::new(two_modes, [15.0, 0.0], 1).unwrap();
    chain.warm_up(5_000);
    let mut far = 0;
    chain.sample(100, |x: &[f32; 2]| far += u32::from(x[0] < 0.0));
    assert!(far > 10, "the far mode was not found, so this tests too little");
}

#[test]
fn hard_targets_resume() {
    let funnel = |x: &[f32; 2]| -x[0] * x[0] / 18.0 - 0.5 * (x[0] + x[1] * x[1] * math::exp(-x[0]));
    hop(funnel, [0.0; 2], Auto::new(), &[3_000], |_| ());
    let improper = |x: &[f32; 2]| -x[0] * x[0];
    hop(improper, [0.0; 2], Auto::new(), &[2_000], |_| ());
    let scales = |x: &[f32; 2]| -(x[0] * 1e12).abs() - (x[1] * 1e-12).abs();
    hop(scales, [1e-12, 1.0], Auto::new(), &[3_000], |_| ());
}

#[test]
fn a_chain_that_new_data_has_stranded_resumes() {
    #[derive(Clone)]
    struct Window(f32);
    impl chainless::Target<[f32; 1]> for Window {
        type Float = f32;
        fn log_density(&mut self, x: &[f32; 1]) -> f32 {
            math::ln(f32::from((x[0] - self.0).abs() < 1.0))
        }
    }
    let shift = |window: &mut Window| window.0 += 30.0;
    hop(Window(0.0), [0.0], Auto::new(), &[500, 900], shift);
    hop(Window(0.0), [0.0], AdaptiveWalk::new(), &[500, 900], shift);
}

#[test]
fn adaptive_walks_resume() {
    hop_on_ridge(AdaptiveWalk::<f32, 3>::new(), 800);
    hop_on_ridge(AdaptiveWalk::<f64, 3, _>::diagonal(), 800);
}

#[test]
fn hamiltonian_kernels_resume() {
    hop_on_ridge(Nuts::<f32, 3>::new(), 200);
    hop_on_ridge(Hmc::<f32, 3>::new(), 200);
    hop_on_ridge(Hmc::<f64, 3, _, _>::diagonal(), 200);
    hop_on_ridge(Constrained::new([Positive, Free, Between(0.0, 3.0)], Nuts::<f32, 3>::new()), 200);
}

#[test]
fn slice_samplers_resume() {
    hop_on_ridge(Slice::<f32, 3>::new(), 200);
    hop_on_ridge(Slice::<f64, 3, _>::diagonal(), 200);
}

#[test]
fn four_temperatures_resume() {
    hop(
        two_modes,
        [15.0, 0.0],
        Tempering::new([const { AdaptiveWalk::new() }; 4]),
        &[2_500],
        |_| (),
    );
    hop_on_ridge::<f32, _>(Tempering::new([const { Auto::new() }; 4]), 900);
    hop_on_ridge::<f64, _>(Tempering::new([const { Nuts::new() }; 4]), 400);
    let ladder = || Tempering::new([const { AdaptiveWalk::new() }; 4]);
    hop_on_ridge::<f32, _>(Constrained::new([Positive, Free, Between(0.0, 3.0)], ladder()), 800);
    hop_on_ridge::<f32, _>((ladder(), Metropolis::new(GaussianWalk::new(0.5))), 800);
    let in_block = Block::span::<0, 1>(Tempering::new([const { Slice::new() }; 4]));
    hop_on_ridge::<f32, _>(RandomScan::new((in_block, Block::span::<1, 2>(Slice::new()))), 1_200);
}

#[test]
fn a_tempered_struct_resumes() {
    let density = |s: &State| -f32::from(s.count).abs();
    let walk = Block::new(|s: &mut State| &mut s.count, Metropolis::new(IntegerWalk::new(2)));
    hop(density, State::BLANK, Tempering::new([walk; 4]), &[500], |_| ());
}

#[test]
fn constraints_resume() {
    hop_on_ridge(
        Constrained::new([Positive, AbovePrevious, Between(0.0, 2.0_f32)], Auto::new()),
        1_500,
    );
    hop_on_ridge(Constrained::new([Simplex(3); 3], AdaptiveWalk::<f32, 3>::new()), 500);
    // Warm-up takes this ridge back to the user's units.
    let thin = |&[a, b]: &[f32; 2]| -0.5 * ((a - 1.0) * (a - 1.0) + 1e4 * (b - a) * (b - a));
    let kernel = Constrained::new([Free, Positive], Auto::new());
    hop(thin, [1.0; 2], kernel, &[2_000], |_| ());
    // Warm-up gives these straight maps, one at the start and one when it has probed.
    let narrow = |&[a, b]: &[f32; 2]| -0.5e8 * ((a - 1.0) * (a - 1.0) + (b - 1.0) * (b - 1.0));
    let wide = [Between(-1e9, 1e9), Between(-500.0, 500.0)];
    hop(narrow, [1.0; 2], Constrained::new(wide, Auto::new()), &[300], |_| ());
    hop(narrow, [1.0; 2], Constrained::new(wide, AdaptiveWalk::diagonal()), &[300], |_| ());
    let at_the_seam = |x: &[f32; 1]| 40.0 * math::cos(x[0] + 0.04);
    let kernel = Constrained::new([Periodic(0.0, TAU)], Auto::new());
    hop(at_the_seam, [3.0], kernel, &[3_000], |_| ());
}

#[test]
fn combinators_resume() {
    let walk = Metropolis::new(GaussianWalk::new(0.5_f32));
    hop_on_ridge::<f32, _>(walk, 100);
    hop_on_ridge::<f32, _>([walk; 2], 100);
    hop_on_ridge::<f32, _>((Auto::new(), walk), 1_500);
    hop_on_ridge::<f32, _>(
        RandomScan::weighted((Auto::new(), walk, Nuts::new()), [6, 1, 1]),
        1_500,
    );
    let each = std::array::from_fn(|_| Block::scalar(AdaptiveWalk::new()));
    hop_on_ridge::<f32, _>(RandomScan::new(Sweep::<_, 3>::new(each)), 500);
    let positive = Constrained::new([Positive], Auto::new());
    hop_on_ridge::<f32, _>((Block::span::<2, 1>(positive), Block::span::<0, 2>(Nuts::new())), 500);
}

#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub level: [f32; 2],
    pub count: i16,
    pub faulty: bool,
}
chainless::stored!(State { level, count, faulty });

impl Blank for State {
    const BLANK: Self = Self { level: [0.0; 2], count: 0, faulty: false };
}

#[test]
fn a_struct_with_gibbs_and_discrete_blocks_resumes() {
    let density =
        |s: &State| -(s.level[0] - f32::from(s.count)).abs() - s.level[0].abs() - s.level[1].abs();
    let kernel = (
        Block::new(|s: &mut State| &mut s.level, Auto::new()),
        Block::new(|s: &mut State| &mut s.count, Metropolis::new(IntegerWalk::new(2))),
        Gibbs::from_fn(|s: &mut State, _: &_, rng| {
            s.faulty = variate::below(rng, 2) == 0;
            Ok(())
        }),
    );
    let start = State { level: [0.0; 2], count: -3, faulty: false };
    hop(density, start, kernel, &[1_000, 200], |_| ());
}

#[test]
fn a_finite_chain_resumes() {
    let rows = [[0.2_f32, 0.4, 0.4005], [0.5, 0.0, 0.5], [0.3, 0.3, 0.4]];
    hop([1.0_f32, 2.0, 3.0], 0, FiniteState::new(&rows), &[500, 500], |weights| weights[0] += 1.0);
}

#[test]
fn a_type_that_serde_knows_can_be_stored() {
    #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    enum Mode {
        Healthy,
        Drifting(u8),
    }
    chainless::stored!(Mode as serde, 2);

    let mut mode = Mode::Healthy;
    chainless::Snapshot::restore(&mut mode, &bytes_of(&Mode::Drifting(200))).unwrap();
    assert_eq!(mode, Mode::Drifting(200));
}
