//! Crossing between modes by flattening the likelihood.
//!
//! Each *rung* of a [ladder] has an inverse temperature β, a kernel and a [replica], which is a state. The
//! cold rung, where β is 1, gives the chain's draws. States travel between rungs by [swaps], or inside a
//! block by [tempered transitions](transitions); each file says why that leaves the target invariant.
//! Source: Geyer (1991), "Markov chain Monte Carlo maximum likelihood".
//!
//! A hot rung's density is not quite the prior times the likelihood to the power β. Below a log-likelihood
//! called the *knee* nothing is flattened, which keeps the density proper; see `target/tempered.rs`. The
//! cold rung has no knee, and the ladder is fixed in sampling, so the knees do not bias the draws.

mod barrier;
mod ladder;
mod replica;
mod round_trips;
mod stored;
mod swaps;
mod transitions;
mod warm_up;

use super::sequence;
use crate::kernel::base::{Events, Kernel, Notice, Outcome, Point, Status};
use crate::target::tempered::{Temperature, Tempered, Terms};
use crate::variate::Generator;
use crate::{Error, Float, Rng, Target};
use ladder::{Ladder, Round};
use replica::Replica;
use round_trips::RoundTrips;
use warm_up::Progress;

/// Parallel tempering: `M` kernels sample ever flatter copies of the target and swap states, so
/// that the chain visits every mode in proportion.
///
/// Warm-up tunes each kernel and spaces the temperatures; use about 3 + 3 √N of them for N
/// parameters. Sinks refuse a run whose ladder is too short, or in which fewer than 16 states have
/// made a round trip to the hottest rung. Where a few states linger on the cold rungs, as they do
/// in a narrow mode, it takes far more. A step's outcome is that of the moves that concern the cold rung.
///
/// A [`Modes`](crate::sink::Modes) sink gives each mode's weight, and also counts how often the
/// states themselves change mode.
///
/// RAM: for each rung its kernel, two states and about 50 bytes. Evaluations: M times the kernel's,
/// and up to 2 M + 1 more. Inside a [`Block`](crate::kernel::Block), where the rest of the state changes the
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
    round_trips: RoundTrips<T, M>,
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
    /// They must work from the density: a [`Gibbs`](crate::kernel::Gibbs) update goes beside this kernel.
    pub const fn new(kernels: [K; M]) -> Self {
        const { assert!(M >= 2, "tempering needs at least two temperatures") };
        Self {
            kernels,
            replicas: [const { None }; M],
            ladder: Ladder::EMPTY,
            progress: Progress::NONE,
            round_trips: RoundTrips::NONE,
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
        self.ladder.temperatures.map(|temperature| temperature.beta)
    }

    /// How many states have been to the hottest rung and back since the last step of warm-up.
    pub const fn round_trips(&self) -> u32 {
        self.round_trips.count
    }

    #[inline]
    fn rung(&mut self, index: usize) -> Option<(&mut K, &mut Replica<S, T>, Temperature<T>)> {
        Some((
            self.kernels.get_mut(index)?,
            self.replicas.get_mut(index)?.as_mut()?,
            *self.ladder.temperatures.get(index)?,
        ))
    }

    fn cold_label(&self) -> u8 {
        self.replicas[0].as_ref().map_or(0, |cold| cold.label)
    }

    /// The log-likelihood at a rung, if it is finite.
    fn likelihood(&self, rung: usize) -> Option<T> {
        Some(self.replicas.get(rung)?.as_ref()?.terms.likelihood).filter(|level| level.is_finite())
    }
}

impl<K, S: Clone, T: Float, const M: usize> Tempering<K, S, T, M> {
    /// Takes one step that tunes nothing. Until there is a ladder only the cold kernel moves. After that
    /// the step is one of parallel tempering, or in a block a tempered transition.
    fn travel<D: Target<S, Float = T>, R: Rng>(&mut self, target: &mut D, rng: &mut R) -> Outcome
    where
        K: for<'a> Kernel<S, Tempered<'a, D, T>, R>,
    {
        let (outcome, has_returned) = match (self.progress.rounds, self.in_block) {
            (0, _) => (self.advance::<false, _, _>(0, target, rng), false),
            (_, false) => self.step_and_swap(target, rng),
            (_, true) => self.step_and_transition(target, rng),
        };
        self.progress.count_trip(has_returned);
        self.round_trips.count_draw(has_returned);
        outcome
    }

    /// Steps, or tunes, the kernel of one rung.
    #[inline]
    fn advance<const TUNE: bool, D: Target<S, Float = T>, R>(
        &mut self,
        rung: usize,
        target: &mut D,
        rng: &mut R,
    ) -> Outcome
    where
        K: for<'a> Kernel<S, Tempered<'a, D, T>, R>,
    {
        let Some((kernel, replica, temperature)) = self.rung(rung) else {
            return Outcome::NONE;
        };
        replica.visit(target, temperature, |point, view| {
            sequence::advance::<TUNE, _, _, _>(kernel, point, view, rng)
        })
    }

    /// Steps, or tunes, every rung. The outcome is the cold one's.
    fn advance_all<const TUNE: bool, D: Target<S, Float = T>, R>(
        &mut self,
        target: &mut D,
        rng: &mut R,
    ) -> Outcome
    where
        K: for<'a> Kernel<S, Tempered<'a, D, T>, R>,
    {
        (0..M).fold(Outcome::NONE, |cold, rung| {
            match self.advance::<TUNE, _, _>(rung, target, rng) {
                outcome if rung == 0 => outcome,
                outcome => cold.with(hot_events(outcome)),
            }
        })
    }

    /// Puts the state of one rung on another as well.
    fn copy(&mut self, from: usize, to: usize) {
        if let Ok([Some(source), Some(replica)]) = self.replicas.get_disjoint_mut([from, to])
            && let Some(&temperature) = self.ladder.temperatures.get(to)
        {
            replica.place(source.state(), source.terms, temperature);
        }
    }

    /// Gives the cold rung the chain's position, and evaluates the first `rungs` replicas afresh.
    /// True if the target has changed under a hot one.
    fn refresh(
        &mut self,
        point: &Point<S>,
        target: &mut impl Target<S, Float = T>,
        rungs: usize,
    ) -> bool {
        let (is_tuning, mut changed) = (self.progress.is_tuning, false);
        for rung in 0..rungs {
            let Some((_, replica, temperature)) = self.rung(rung) else {
                break;
            };
            match (rung, is_tuning) {
                (0, true) => replica.reserve.clone_from(point.position()),
                (0, false) => replica.point.edit().clone_from(point.position()),
                _ => {}
            }
            let terms = Terms::at(replica.state(), target);
            changed |= rung > 0 && terms != replica.terms;
            replica.set_terms(terms, temperature);
        }
        changed
    }

    /// Catches up with whatever another kernel has done, as far as the first `rungs` replicas.
    #[inline]
    fn catch_up(&mut self, point: &Point<S>, target: &mut impl Target<S, Float = T>, rungs: usize) {
        if point.revision() != self.revision && self.refresh(point, target, rungs) && !self.in_block
        {
            (self.in_block, self.progress.trips, self.round_trips) =
                (true, [0; 2], RoundTrips::NONE);
        }
    }

    /// Moves the chain to the cold replica, unless that is away tuning its kernel.
    #[inline]
    fn publish(&mut self, point: &mut Point<S>) {
        if let Some(cold) = self.replicas[0].as_ref().filter(|_| !self.progress.is_tuning) {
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
        self.ladder.temperatures.fill(Temperature::new(T::ONE, T::ZERO, T::ZERO));
        self.ladder.round = Round::EMPTY;
        (self.progress, self.round_trips) = (Progress::NONE, RoundTrips::NONE);
        (self.odd, self.in_block) = (false, false);
        let (temperature, terms) =
            (self.ladder.temperatures[0], Terms::at(point.position(), target));
        for (rung, (kernel, slot)) in self.kernels.iter_mut().zip(&mut self.replicas).enumerate() {
            let replica = slot.insert(Replica::new(rung, point.position(), terms));
            replica.visit(target, temperature, |point, view| kernel.start(point, view))?;
            replica.set_terms(replica.terms, temperature);
        }
        point.check(target)?;
        self.publish(point);
        Ok(())
    }

    fn step(&mut self, point: &mut Point<S>, target: &mut D, rng: &mut R) -> Outcome {
        self.set_tuning(false, target);
        self.catch_up(point, target, if self.in_block { 1 } else { M });
        let label = self.cold_label();
        let outcome = self.travel(target, rng);
        // This changes the point's label exactly when another state has come down to the cold rung.
        point.replica ^= label ^ self.cold_label();
        self.publish(point);
        outcome
    }

    fn tune(&mut self, point: &mut Point<S>, target: &mut D, rng: &mut R) -> Outcome {
        self.catch_up(point, target, M);
        let outcome = self.warm_up(target, rng);
        self.publish(point);
        self.round_trips.restart();
        outcome
    }

    fn notify(&mut self, notice: &mut Notice<'_, S>, point: &mut Point<S>, target: &mut D) {
        match notice {
            Notice::NewData => {
                if let Some(cold) = &self.replicas[0] {
                    let now = Terms::at(cold.state(), target);
                    self.ladder.shift(now.likelihood - cold.terms.likelihood);
                }
                self.progress.reopen();
                self.refresh(point, target, M);
                // While the rungs tune, the point is not published, and a restore needs its density.
                point.log_density(target);
            }
            Notice::Propose(_) => {
                let view = &mut Tempered::at(target, self.ladder.temperatures[0]);
                return self.kernels[0].notify(notice, point, view);
            }
            // A constraint goes outside tempering, which is where a period is chosen.
            Notice::Align(_) => return,
        }
        for rung in 0..M {
            if let Some((kernel, replica, temperature)) = self.rung(rung) {
                replica
                    .visit(target, temperature, |point, view| kernel.notify(notice, point, view));
            }
        }
        self.publish(point);
    }

    /// The ladder's status and the cold kernel's. Hot kernels need not mix well.
    fn status(&self) -> Status {
        let ladder = self.progress.status(self.ladder.is_tall());
        Status { least_draws: self.round_trips.least_draws(), ..ladder }
            .and(self.kernels[0].status())
    }
}

/// What a hot rung's step means for the chain. It goes where no posterior draw does, so only a failure
/// counts. A conditional knows nothing of the temperature, so a draw from one is a failure too.
fn hot_events(outcome: Outcome) -> Events {
    let has_failed = outcome.events.intersects(Events::FAILED | Events::DRAWN);
    if has_failed { Events::FAILED } else { Events::empty() }
}
