//! The cached density is never stale, and nothing is evaluated twice.

use std::cell::Cell;

use chainless::kernel::{
    Block, GaussianWalk, Gibbs, Kernel, Metropolis, Outcome, Point, RandomScan, Sweep,
};
use chainless::variate::generator;
use chainless::{Chain, DefaultRng, Target};

use support::exact::linked;

const WALK: Metropolis<GaussianWalk<f32>> = Metropolis::new(GaussianWalk::new(1.0));

/// Counts its evaluations. It borrows, so blocks are shown to work on targets that do.
struct Counted<'a>(&'a Cell<usize>);

impl Target<[f32; 3]> for Counted<'_> {
    type Float = f32;

    fn log_density(&mut self, x: &[f32; 3]) -> f32 {
        self.0.set(self.0.get() + 1);
        linked(x)
    }
}

/// Takes 100 steps, checking the cache after each, and returns the evaluations per step.
fn evaluations<'a>(count: &'a Cell<usize>, mut kernel: impl Kernel<[f32; 3], Counted<'a>>) -> f32 {
    let (mut point, target, rng) = (Point::new([0.0; 3]), &mut Counted(count), &mut generator(1));
    kernel.start(&mut point, target).unwrap();
    assert_eq!(count.take(), 1);
    for _ in 0..100 {
        let before = point.clone();
        kernel.step(&mut point, target, rng);
        assert_eq!(point.log_density(target), linked(point.position()));
        assert_eq!(point.revision() == before.revision(), point.position() == before.position());
    }
    count.take() as f32 / 100.0
}

#[test]
fn each_proposal_costs_one_evaluation() {
    let count = &Cell::new(0);
    let nested = Block::span::<1, 2>(Sweep::new([Block::scalar(WALK); 2]));
    assert_eq!(evaluations(count, WALK), 1.0);
    assert_eq!(evaluations(count, (WALK, nested)), 3.0);
    assert_eq!(evaluations(count, Sweep::new([WALK; 3])), 3.0);
    assert_eq!(evaluations(count, RandomScan::new(Sweep::new([WALK; 3]))), 1.0);
}

#[test]
fn a_gibbs_update_costs_the_next_step_one_evaluation() {
    let count = &Cell::new(0);
    let shift = Gibbs::from_fn(|x: &mut [f32; 3], _: &Counted, _| {
        x[0] += 0.25;
        Ok(())
    });
    let rest = Block::span::<1, 2>(WALK);
    assert_eq!(evaluations(count, (rest, shift, shift, rest)), 3.0);
}

#[test]
fn a_step_after_new_data_uses_the_new_density() {
    struct Level {
        centre: f32,
        offset: f32,
    }
    impl Target<[f32; 1]> for Level {
        type Float = f32;

        fn log_density(&mut self, &[x]: &[f32; 1]) -> f32 {
            self.offset - (x - self.centre).abs()
        }
    }
    let level = Level { centre: 0.0, offset: 0.0 };
    let uphill = Sweep::new([Metropolis::from_fn(|x: &f32, _| (x + 100.0, 0.0))]);
    let mut chain = Chain::with_kernel(level, [0.0], uphill, generator(1)).unwrap();
    chain.warm_up(1);
    assert_eq!(chain.position(), &[0.0]);
    // Every new density is far below the old one, so a stale value would reject the move.
    chain.update_target(|level| *level = Level { centre: 100.0, offset: -1e3 });
    chain.warm_up(1);
    assert_eq!(chain.position(), &[100.0]);
}

#[test]
fn a_kernel_in_a_block_can_tell_when_anything_else_has_moved() {
    /// Keeps the density between steps for as long as the revision says that it may.
    #[derive(Default)]
    struct Keeper {
        kept: Option<(u32, f32)>,
        reuses: u32,
    }
    impl<D: Target<[f32; 1], Float = f32>> Kernel<[f32; 1], D> for Keeper {
        support::only_steps!([f32; 1]);

        fn step(
            &mut self,
            point: &mut Point<[f32; 1]>,
            target: &mut D,
            rng: &mut DefaultRng,
        ) -> Outcome {
            if let Some((_, density)) = self.kept.filter(|kept| kept.0 == point.revision()) {
                assert_eq!(density, target.log_density(point.position()));
                self.reuses += 1;
            }
            let outcome = { WALK }.step(point, target, rng);
            self.kept = Some((point.revision(), point.log_density(target)));
            outcome
        }
    }
    let kernel = (Block::span::<0, 1>(Keeper::default()), Block::span::<1, 2>(WALK));
    let mut chain = Chain::with_kernel(linked, [0.0; 3], kernel, generator(1)).unwrap();
    chain.warm_up(1_000);
    assert!((300..900).contains(&chain.kernel().0.kernel().reuses));
}

#[test]
fn short_calls_give_the_same_bits_as_one_long_call() {
    let run = |slice: usize| {
        let kernel = (WALK, RandomScan::weighted(Sweep::new([WALK; 3]), [3, 1, 2]));
        let mut chain = Chain::with_kernel(linked, [0.0; 3], kernel, generator(1)).unwrap();
        let mut draws = Vec::new();
        (0..700 / slice).for_each(|_| chain.warm_up(slice));
        for _ in 0..700 / slice {
            chain.sample(slice, |x: &[f32; 3]| draws.push(x.map(f32::to_bits)));
        }
        draws
    };
    assert_eq!(run(1), run(700));
    assert_eq!(run(7), run(700));
}
