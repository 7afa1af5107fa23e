//! Tuples, arrays, random scans, blocks and sweeps.

use std::cell::RefCell;

use chainless::kernel::{
    Block, FiniteState, GaussianWalk, Gibbs, IntegerWalk, Kernel, Metropolis, Notice, Outcome,
    Point, RandomScan, Status, Sweep,
};
use chainless::variate::generator;
use chainless::{Chain, DefaultRng, Error, Float, Rng, Target};

use support::exact::{Meter, draw_level, draw_range, exact_linked, exact_meter, linked, meter};

in_both_widths!(
    sequences_and_scans_keep_the_target,
    blocks_of_an_array_keep_the_target,
    blocks_of_a_struct_mix_with_gibbs,
);

fn walk<T: Float>(sd: f64) -> Metropolis<GaussianWalk<T>> {
    Metropolis::new(GaussianWalk::new(T::of(sd)))
}

fn sequences_and_scans_keep_the_target<T: Float>() {
    let (exact, walks) = (exact_linked::<T>(), [0.3, 1.0, 3.0].map(walk::<T>));
    exact.check(linked, walks).unwrap();
    exact.check(linked, (walks[0], walks[1])).unwrap();
    exact.check(linked, RandomScan::new(walks)).unwrap();
    exact.check(linked, RandomScan::weighted(walks, [1, 5, 2])).unwrap();
}

fn blocks_of_an_array_keep_the_target<T: Float>() {
    let (exact, walk) = (exact_linked::<T>(), walk::<T>(1.5));
    let overlapping = (Block::span::<0, 2>(walk), Block::span::<1, 2>(walk));
    let nested = (
        Block::new(|x: &mut [T; 3]| &mut x[0], Block::scalar(walk)),
        Block::span::<1, 2>(Sweep::new([walk; 2])),
    );
    exact.check(linked, overlapping).unwrap();
    exact.check(linked, nested).unwrap();
    exact.check(linked, Sweep::new([walk; 3])).unwrap();
    exact.check(linked, RandomScan::weighted(Sweep::new([walk; 3]), [1, 2, 3])).unwrap();
    assert!(exact.check(linked, overlapping.0).is_err(), "one axis never moves");
}

fn blocks_of_a_struct_mix_with_gibbs<T: Float>() {
    let exact = exact_meter::<T>();
    let q = [[0.1, 0.6, 0.3], [0.5, 0.0, 0.5], [0.8, 0.1, 0.1]].map(|row| row.map(T::of));
    let level = Block::new(|s: &mut Meter<T>| &mut s.level, walk::<T>(2.0));
    let stepped = Block::new(|s: &mut Meter<T>| &mut s.range, Metropolis::new(IntegerWalk::new(2)));
    let tabled = Block::new(|s: &mut Meter<T>| &mut s.range, FiniteState::new(&q));
    exact.check(meter, (level, stepped)).unwrap();
    exact.check(meter, (level, Gibbs::new(draw_range))).unwrap();
    exact.check(meter, (Gibbs::new(draw_level), tabled)).unwrap();
    exact.check(meter, RandomScan::new((Gibbs::new(draw_level), stepped))).unwrap();
}

/// Writes its name and each call that it gets to a log.
#[derive(Clone, Copy)]
struct Spy<'a>(char, &'a RefCell<String>);

impl Spy<'_> {
    fn note(&self, call: char) -> Outcome {
        self.1.borrow_mut().extend([self.0, call]);
        Outcome::ACCEPTED
    }
}

impl<S, D> Kernel<S, D> for Spy<'_> {
    fn start(&mut self, _: &mut Point<S>, _: &mut D) -> Result<(), Error> {
        self.note('!');
        Ok(())
    }
    fn step(&mut self, _: &mut Point<S>, _: &mut D, _: &mut DefaultRng) -> Outcome {
        self.note('.')
    }
    fn tune(&mut self, _: &mut Point<S>, _: &mut D, _: &mut DefaultRng) -> Outcome {
        self.note('~')
    }
    fn notify(&mut self, _: &mut Notice<'_, S>, _: &mut Point<S>, _: &mut D) {
        self.note('?');
    }
    fn status(&self) -> Status {
        Status::SETTLED
    }
}

#[test]
fn every_call_reaches_every_member_in_order() {
    let log = RefCell::new(String::new());
    let spy = |name| Spy(name, &log);
    let kernel = (
        [spy('a'), spy('b')],
        Block::span::<0, 1>(spy('c')),
        Sweep::new([spy('d'), spy('e')]),
        RandomScan::new((spy('f'),)),
    );
    let mut chain = Chain::with_kernel((), [0; 2], kernel, generator(1)).unwrap();
    assert_eq!(log.take(), "a!b!c!d!e!f!");
    chain.warm_up(1);
    assert_eq!(log.take(), "a~b~c~d~e~f~");
    chain.update_target(|()| ());
    assert_eq!(log.take(), "a?b?c?d?e?f?");
    let outcome = { kernel }.step(&mut Point::new([0; 2]), &mut (), &mut generator(1));
    assert_eq!(log.take(), "a.b.c.d.e.f.");
    assert_eq!((outcome.proposed, outcome.accepted), (6, 6));
}

#[test]
fn a_random_scan_picks_in_proportion() {
    const STEPS: usize = 60_000;
    fn check(kernel: impl Kernel<(), ()>, log: &RefCell<String>, shares: [f64; 3]) {
        let mut chain = Chain::with_kernel((), (), kernel, generator(1)).unwrap();
        log.take();
        chain.sample(STEPS, |_: &()| ());
        for (name, share) in ['a', 'b', 'c'].into_iter().zip(shares) {
            let (count, expected) = (log.borrow().matches(name).count(), share * STEPS as f64);
            assert!((count as f64 - expected).abs() < 5.0 * (expected * (1.0 - share)).sqrt());
        }
    }
    let log = RefCell::new(String::new());
    let spies = ['a', 'b', 'c'].map(|name| Spy(name, &log));
    check(RandomScan::new(spies), &log, [1.0 / 3.0; 3]);
    check(RandomScan::weighted(<(_, _, _)>::from(spies), [1, 7, 2]), &log, [0.1, 0.7, 0.2]);
}

/// Knows a region for both coordinates.
struct Region;

impl Target<[f32; 2]> for Region {
    type Float = f32;

    fn log_density(&mut self, x: &[f32; 2]) -> f32 {
        x[0]
    }

    fn scatter(&mut self, x: &mut [f32; 2], _: &mut dyn Rng) -> bool {
        *x = [10.0, 20.0];
        true
    }
}

/// Jumps to wherever its target scatters it.
#[derive(Clone, Copy)]
struct Scatterer;

impl<S, D: Target<S, Float = f32>> Kernel<S, D> for Scatterer {
    support::only_steps!(S);

    fn step(&mut self, point: &mut Point<S>, target: &mut D, rng: &mut DefaultRng) -> Outcome {
        target.scatter(point.edit(), rng);
        Outcome::NONE
    }
}

#[test]
fn a_block_scatters_its_part_and_leaves_the_rest() {
    fn landing(mut kernel: impl Kernel<[f32; 2], Region>) -> [f32; 2] {
        let mut point = Point::new([1.0, 2.0]);
        kernel.step(&mut point, &mut Region, &mut generator(1));
        *point.position()
    }
    let second = Block::new(|x: &mut [f32; 2]| &mut x[1], Block::scalar(Scatterer));
    assert_eq!(landing(second.with_scatter()), [1.0, 20.0]);
    assert_eq!(landing(second), [1.0, 2.0]);
    assert_eq!(landing(Block::span::<1, 1>(Scatterer)), [1.0, 20.0]);
    assert_eq!(landing(Block::span::<0, 1>(Sweep::new([Scatterer]))), [10.0, 2.0]);
}

#[test]
fn errors_come_out_of_combinators() {
    fn start<K: Kernel<[f32; 3], fn(&[f32; 3]) -> f32>>(
        position: [f32; 3],
        kernel: K,
    ) -> Option<Error> {
        Chain::with_kernel((|_| 0.0) as fn(&[f32; 3]) -> f32, position, kernel, generator(1)).err()
    }
    let (good, bad) = (walk::<f32>(1.0), walk::<f32>(0.0));
    let refused = |error| matches!(error, Some(Error::Argument(_)));
    assert!(refused(start([0.0; 3], (good, Block::span::<1, 1>(bad)))));
    assert!(refused(start([0.0; 3], RandomScan::new([good, bad]))));
    assert!(refused(start([0.0; 3], RandomScan::weighted([good; 2], [1, 0]))));
    assert_eq!(
        start([0.0, 0.0, f32::NAN], Sweep::new([good; 3])),
        Some(Error::StartOutOfRange { index: 2 })
    );
}
