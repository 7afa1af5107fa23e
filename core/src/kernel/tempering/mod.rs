//! Crossing between modes by flattening the likelihood.

mod annealing;
mod ladder;
mod laps;
mod leap;
mod moves;
mod profile;
mod replica;
mod stored;
mod tempered;
mod warm_up;

pub use annealing::Annealing;
pub(super) use leap::leap;
pub use tempered::Tempered;

use super::{Kernel, Outcome, Point};
use crate::variate::Generator;
use crate::{Error, Float, Rng, Target};
use ladder::{Ladder, Round};
use laps::Laps;
use replica::Replica;
use tempered::{Heat, Terms};
use warm_up::Progress;

/// Parallel tempering: `M` kernels sample ever flatter copies of the target and swap states, so
/// that the chain visits every mode in proportion.
///
/// Warm-up tunes each kernel and spaces the temperatures; use about 3 + 3 √N of them for N
/// parameters. Sinks refuse a run whose ladder is too short, or in which fewer than 16 states have
/// made a round trip to the hottest rung. Where a few states linger on the cold rungs, as they do
/// in a narrow mode, it takes far more. Only a trip that completes such a lap is reported as an
/// accepted proposal.
///
/// A [`Modes`](crate::sink::Modes) sink gives each mode's weight, and also counts how often the
/// states themselves change mode.
///
/// RAM: for each rung its kernel, two states and about 50 bytes. Evaluations: M times the kernel's,
/// and up to 2 M + 1 more. Inside a [`Block`](super::Block), where the rest of the state changes the
/// target, it sends one state up the ladder and back at each step, for twice as many.
///
/// ```
/// use chainless::kernel::{AdaptiveWalk, Tempering};
/// use chainless::{Chain, Summary, variate::generator};
///
/// let two_wells = |&[x]: &[f32; 1]| -0.5 * (x.abs() - 20.0) * (x.abs() - 20.0);
/// let kernel = Tempering::new([const { AdaptiveWalk::new() }; 6]);
/// let mut chain = Chain::with_kernel(two_wells, [20.0], kernel, generator(1))?;
/// chain.warm_up(10_000);
/// let mut summary = Summary::new();
/// chain.sample(20_000, &mut summary);
/// assert!(summary.estimate(0)?.mean.abs() < 3.0);
/// assert!(chain.kernel().round_trips() > 300);
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tempering<K, S, T, const M: usize> {
    kernels: [K; M],
    /// From cold to hot; `None` until the chain starts. The first follows the chain's point.
    replicas: [Option<Replica<S, T>>; M],
    ladder: Ladder<T, M>,
    progress: Progress,
    round_trips: u32,
    laps: Laps<T, M>,
    /// Whether the odd pairs were the last to be offered swaps.
    odd: bool,
    /// Whether another kernel has been seen to change the target. Hot replicas that lag behind such
    /// changes would bias the chain, so from then on none is kept from one draw to the next.
    in_block: bool,
    /// The revision of the chain's point after the last step.
    revision: u32,
}

impl<K, S, T: Float, const M: usize> Tempering<K, S, T, M> {
    /// One kernel for each temperature, the first of which samples the target itself.
    ///
    /// They must work from the density: a [`Gibbs`](super::Gibbs) update goes beside this kernel.
    pub const fn new(kernels: [K; M]) -> Self {
        const { assert!(M >= 2, "tempering needs at least two temperatures") };
        Self {
            kernels,
            replicas: [const { None }; M],
            ladder: Ladder::EMPTY,
            progress: Progress::NONE,
            round_trips: 0,
            laps: Laps::EMPTY,
            odd: false,
            in_block: false,
            revision: 0,
        }
    }

    /// The kernels from cold to hot, with whatever warm-up has taught them.
    pub const fn kernels(&self) -> &[K; M] {
        &self.kernels
    }

    /// The power to which each rung raises the likelihood, from 1 downwards.
    pub fn betas(&self) -> [T; M] {
        self.ladder.heats.map(|heat| heat.beta)
    }

    /// How many states have been to the hottest rung and back since the last step of warm-up.
    pub const fn round_trips(&self) -> u32 {
        self.round_trips
    }

    #[inline(always)]
    fn rung(&mut self, index: usize) -> Option<(&mut K, &mut Replica<S, T>, Heat<T>)> {
        Some((
            self.kernels.get_mut(index)?,
            self.replicas.get_mut(index)?.as_mut()?,
            *self.ladder.heats.get(index)?,
        ))
    }

    /// The log-likelihood at a rung, if it is finite.
    fn likelihood(&self, rung: usize) -> Option<T> {
        Some(self.replicas.get(rung)?.as_ref()?.terms.likelihood).filter(|level| level.is_finite())
    }

    fn count_trip(&mut self, ended: bool) {
        self.round_trips = self.round_trips.wrapping_add(ended.into());
        self.progress.trips[1] = self.progress.trips[1].saturating_add(ended.into());
    }
}

impl<K, S: Clone, T: Float, const M: usize> Tempering<K, S, T, M> {
    /// One step of the fixed kernel.
    fn travel<D: Target<S, Float = T>, R: Rng>(&mut self, target: &mut D, rng: &mut R) -> Outcome
    where
        K: for<'a> Kernel<S, Tempered<'a, D, T>, R>,
    {
        if self.progress.rounds == 0 {
            return self.advance::<false, _, _>(0, target, rng);
        }
        let outcome = if self.in_block {
            self.step_and_tour(target, rng)
        } else {
            self.step_and_swap(target, rng)
        };
        let ended = outcome.accepted > 0;
        self.count_trip(ended);
        // Sinks refuse a run in which nothing was accepted, so this holds them back until the
        // chain has had its chances to change mode. Steps that report no proposal let them still
        // see for themselves whether it moves. A coin picks those, or thinning could keep no other.
        if ended && self.laps.finish(self.round_trips) {
            Outcome::ACCEPTED
        } else if rng.next_u32() >> 31 == 0 {
            Outcome::REJECTED
        } else {
            Outcome::NONE
        }
        .with(outcome.events)
    }

    /// Gives the cold rung the chain's position, and evaluates the first `rungs` replicas afresh.
    /// True if the target has changed under a hot one.
    fn refresh(
        &mut self,
        point: &Point<S>,
        target: &mut impl Target<S, Float = T>,
        rungs: usize,
    ) -> bool {
        let (practising, mut changed) = (self.progress.practising, false);
        for rung in 0..rungs {
            let Some((_, replica, heat)) = self.rung(rung) else {
                break;
            };
            match (rung, practising) {
                (0, true) => replica.parked.clone_from(point.position()),
                (0, false) => replica.point.edit().clone_from(point.position()),
                _ => {}
            }
            let terms = Terms::at(replica.state(), target);
            changed |= rung > 0 && terms != replica.terms;
            replica.weigh(terms, heat);
        }
        changed
    }

    /// Catches up with whatever another kernel has done, as far as the first `rungs` replicas.
    #[inline]
    fn catch_up(&mut self, point: &Point<S>, target: &mut impl Target<S, Float = T>, rungs: usize) {
        if point.revision() != self.revision && self.refresh(point, target, rungs) && !self.in_block
        {
            (self.in_block, self.progress.trips, self.laps) = (true, [0; 2], Laps::EMPTY);
        }
    }

    /// Moves the chain to the cold replica, unless that is away tuning its kernel.
    #[inline]
    fn publish(&mut self, point: &mut Point<S>) {
        if let Some(cold) = self.replicas[0].as_ref().filter(|_| !self.progress.practising) {
            point.edit().clone_from(cold.state());
            point.remember(cold.terms.prior + cold.terms.likelihood);
        }
        self.revision = point.revision();
    }
}

impl<K, S, D, R, T, const M: usize> Kernel<S, D, R> for Tempering<K, S, T, M>
where
    K: for<'a> Kernel<S, Tempered<'a, D, T>, R>,
    S: Clone,
    D: Target<S, Float = T>,
    R: Generator,
    T: Float,
{
    fn start(&mut self, point: &mut Point<S>, target: &mut D) -> Result<(), Error> {
        self.ladder.heats.fill(Heat::new(T::ONE, T::ZERO, T::ZERO));
        self.ladder.round = Round::EMPTY;
        (self.progress, self.laps) = (Progress::NONE, Laps::EMPTY);
        (self.round_trips, self.odd, self.in_block) = (0, false, false);
        let (heat, terms) = (self.ladder.heats[0], Terms::at(point.position(), target));
        for (rung, (kernel, slot)) in self.kernels.iter_mut().zip(&mut self.replicas).enumerate() {
            let replica = slot.insert(Replica::new(rung, point.position(), terms));
            replica.visit(target, heat, |point, view| kernel.start(point, view))?;
            replica.weigh(replica.terms, heat);
        }
        point.check(target)?;
        self.publish(point);
        Ok(())
    }

    fn step(&mut self, point: &mut Point<S>, target: &mut D, rng: &mut R) -> Outcome {
        self.practise(false, target);
        self.catch_up(point, target, if self.in_block { 1 } else { M });
        let outcome = self.travel(target, rng);
        self.publish(point);
        outcome.with(self.progress.warnings(self.ladder.is_tall()))
    }

    fn tune(&mut self, point: &mut Point<S>, target: &mut D, rng: &mut R) -> Outcome {
        self.catch_up(point, target, M);
        let events = self.warm_up(target, rng);
        self.publish(point);
        (self.round_trips, self.laps.length) = (0, 0);
        Outcome::NONE.with(events | self.progress.warnings(self.ladder.is_tall()))
    }

    #[inline(always)]
    fn walker(&self) -> u8 {
        self.replicas[0].as_ref().map_or(0, |cold| cold.walker)
    }

    fn retarget(&mut self, point: &mut Point<S>, target: &mut D) {
        if let Some(cold) = &self.replicas[0] {
            let now = Terms::at(cold.state(), target);
            self.ladder.shift(now.likelihood - cold.terms.likelihood);
        }
        self.refresh(point, target, M);
        for rung in 0..M {
            if let Some((kernel, replica, heat)) = self.rung(rung) {
                replica.visit(target, heat, |point, view| kernel.retarget(point, view));
            }
        }
        self.progress.hasten();
        self.publish(point);
    }
}
