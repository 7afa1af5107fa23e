//! Light-tailed modes beside a heavy-tailed parameter, which keeps the ladder short.

use chainless::kernel::{
    AdaptiveWalk, Block, Kernel, Notice, Nuts, Outcome, Point, Slice, Status, Tempering,
};
use chainless::target::WithGradient;
use chainless::{Chain, DefaultRng, Error, Summary, Target, math, variate::generator};
use std::cell::{Cell, RefCell};

use crate::two_modes::{LIGHTER, log_density};
use crate::{assert_lower_mode, survey, with_gradient};

/// Student's t with 3 degrees of freedom.
fn heavy(y: f32) -> f32 {
    -2.0 * math::ln(1.0 + y * y / 3.0)
}

fn beside_heavy(&[x, y]: &[f32; 2]) -> f32 {
    log_density(&[x]) + heavy(y)
}

#[test]
fn walks_find_both_modes_in_nearly_every_seed() {
    let walks = || tempered![AdaptiveWalk::new(); 8];
    let run = |seed| survey(beside_heavy, [20.0, 0.0], walks(), [20_000, 50_000], seed);
    let check = |modes: &Vec<_>| _ = assert_lower_mode(Ok(modes.clone()), 0, LIGHTER);
    let answers = (0..50).flat_map(run).inspect(check).count();
    println!("{answers} of 50 beside a heavy tail");
    assert!(answers >= 47);
}

#[test]
fn other_kernels_that_tune_themselves_make_long_moves_too() {
    let (start, steps) = ([20.0, 0.0], [10_000, 50_000]);
    let slices = tempered![Slice::new(); 8];
    assert_lower_mode(survey(beside_heavy, start, slices, steps, 1), 0, LIGHTER);
    let blocks = tempered![(Block::span::<0, 1>(AdaptiveWalk::new()), Block::span::<1, 1>(AdaptiveWalk::new())); 8];
    assert_lower_mode(survey(beside_heavy, start, blocks, [20_000, 50_000], 1), 0, LIGHTER);
    let target = WithGradient(|&[x, y]: &[f32; 2]| {
        let (density, [slope]) = with_gradient(&[x]);
        (density + heavy(y), [slope, -4.0 * y / (3.0 + y * y)])
    });
    let nuts = tempered![Nuts::<f32, 2>::new(); 8];
    assert_lower_mode(survey(target, start, nuts, steps, 1), 0, LIGHTER);
}

/// A walk that records each state that is offered a long move, and makes it only if `moves` is set.
struct Watched<'a> {
    walk: AdaptiveWalk<f32, 2>,
    moves: &'a Cell<bool>,
    hottest: &'a RefCell<Summary<f32, 3>>,
}

type State = [f32; 2];

impl<D: Target<State, Float = f32>> Kernel<State, D> for Watched<'_> {
    fn start(&mut self, point: &mut Point<State>, target: &mut D) -> Result<(), Error> {
        Kernel::<_, _>::start(&mut self.walk, point, target)
    }

    fn step(&mut self, point: &mut Point<State>, target: &mut D, rng: &mut DefaultRng) -> Outcome {
        self.walk.step(point, target, rng)
    }

    fn tune(&mut self, point: &mut Point<State>, target: &mut D, rng: &mut DefaultRng) -> Outcome {
        self.walk.tune(point, target, rng)
    }

    fn notify(&mut self, notice: &mut Notice<'_, State>, point: &mut Point<State>, target: &mut D) {
        if let Notice::Propose(_) = notice {
            let [x, y] = *point.position();
            self.hottest.borrow_mut().push(&[x, x * x, heavy(y)]);
            if !self.moves.get() {
                return;
            }
        }
        Kernel::<_, _>::notify(&mut self.walk, notice, point, target);
    }

    fn status(&self) -> Status {
        Kernel::<_, D>::status(&self.walk)
    }
}

/// The cold rung would hardly show a bias, which the rungs between wash out.
#[test]
fn long_moves_keep_the_distribution_of_the_hottest_rung() {
    let (moves, hottest) = (&Cell::new(true), &RefCell::new(Summary::new()));
    let walks = [(); 8].map(|()| Watched { walk: AdaptiveWalk::new(), moves, hottest });
    let target = |&[x, y]: &State| heavy(y) - 0.5 * x * x;
    let mut chain =
        Chain::with_kernel(target, [0.0; 2], Tempering::new(walks), generator(1)).unwrap();
    chain.warm_up(20_000);
    let [with, without] = [true, false].map(|on| {
        moves.set(on);
        hottest.borrow_mut().clear();
        chain.sample(1_000_000, |_: &State| ());
        [0, 1, 2].map(|index| hottest.borrow().estimate(index).unwrap())
    });
    for (a, b) in with.into_iter().zip(without) {
        assert!((a.mean - b.mean).abs() < 4.0 * a.mcse.hypot(b.mcse), "{a} and {b}");
    }
}
