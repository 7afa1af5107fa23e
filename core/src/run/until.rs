//! Warming up and sampling for as long as a goal needs.

use super::Goal;
use crate::chain::Step;
use crate::kernel::{Doubts, Kernel, Phase, Status};
use crate::{Chain, Problem, Sink};
use core::slice;

/// The least warm-up, for kernels that do not tune and so never ask for any.
const LEAST_WARM_UP: u64 = 200;
/// The draws before the first look. An error bar from fewer is too rough to stop on.
const FIRST_LOOK: u64 = 1_000;

/// Warms up until the tuning has settled, then samples until a [`Goal`] is met.
///
/// A run that is out of steps resumes where it stopped, and ends with the same bits however its
/// steps were sliced. It looks at the goal after 1,000 draws, and then each time that the draws have
/// grown by a quarter.
///
/// ```
/// use chainless::run::{Ending, MinEss, Until};
/// use chainless::{Chain, Summary, kernel::Phase};
///
/// let mut chain = Chain::new(|x: &[f32; 1]| -x[0].abs(), [3.0], 42)?;
/// let mut summary = Summary::new();
/// let mut until = Until::new(MinEss(4_000.0));
/// assert!(matches!(until.run(100, &mut chain, &mut summary), Ending::OutOfSteps(_)));
/// assert_eq!(until.phase(), Phase::BurnIn);
/// assert_eq!(until.run(50_000, &mut chain, &mut summary), Ending::Met);
/// assert!(summary.estimate(0)?.ess >= 4_000.0);
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Until<G> {
    goal: G,
    warm_up_steps: u64,
    draws: u64,
    /// The draws at which to look at the goal next, or 0 during warm-up.
    next_look: u64,
    standing: Ending,
    phase: Phase,
}

/// What ended a call to [`Until::run`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub enum Ending {
    /// The goal is met, and the diagnostics pass.
    Met,
    /// The steps ran out. This holds the problem at the last look, or `None` if the estimates were
    /// sound and only short of the goal. Run again to go on.
    OutOfSteps(Option<Problem>),
    /// There is a problem that more draws cannot mend.
    Refused(Problem),
}

impl<G> Until<G> {
    /// A run that has not begun.
    pub const fn new(goal: G) -> Self {
        let standing = Ending::OutOfSteps(Some(Problem::NotWarmedUp));
        Self { goal, warm_up_steps: 0, draws: 0, next_look: 0, standing, phase: Phase::BurnIn }
    }

    /// The steps that each chain has taken so far, warm-up included.
    pub fn steps(&self) -> u64 {
        self.warm_up_steps.saturating_add(self.draws)
    }

    /// The earliest phase of the chains' warm-up. It is [`Phase::Settled`] once sampling has begun.
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// Takes at most `budget` more steps.
    pub fn run<D, S, K: Kernel<S, D, R>, R>(
        &mut self,
        budget: usize,
        chain: &mut Chain<D, S, K, R>,
        evidence: &mut G::Evidence,
    ) -> Ending
    where
        G: Goal<S>,
    {
        self.advance(budget, slice::from_mut(chain), slice::from_mut(evidence))
    }

    /// Takes at most `budget` more steps of each of several [chains](super::Chains), which are judged
    /// together.
    pub fn run_all<D, S, K: Kernel<S, D, R>, R, const M: usize>(
        &mut self,
        budget: usize,
        chains: &mut [Chain<D, S, K, R>; M],
        evidence: &mut [G::Evidence; M],
    ) -> Ending
    where
        G: Goal<S>,
    {
        const { assert!(M > 0, "there must be at least one chain") };
        self.advance(budget, chains, evidence)
    }

    fn advance<D, S, K: Kernel<S, D, R>, R>(
        &mut self,
        budget: usize,
        chains: &mut [Chain<D, S, K, R>],
        evidence: &mut [G::Evidence],
    ) -> Ending
    where
        G: Goal<S>,
    {
        if chains.iter().any(Chain::is_idle) {
            return Ending::Refused(Problem::NotStarted);
        }
        let mut left = budget as u64;
        while left > 0 && self.next_look == 0 {
            left -= 1;
            self.warm_up(chains);
        }
        while left > 0 && matches!(self.standing, Ending::OutOfSteps(_)) {
            let steps = left.min(self.next_look - self.draws);
            for (chain, evidence) in chains.iter_mut().zip(evidence.iter_mut()) {
                chain.sample(steps as usize, Recorder { goal: &mut self.goal, evidence });
            }
            (left, self.draws) = (left - steps, self.draws + steps);
            if self.draws == self.next_look {
                self.next_look = self.draws.saturating_add(self.draws / 4);
                self.standing = match self.goal.is_met(evidence) {
                    Ok(true) => Ending::Met,
                    Err(problem) if is_lasting(problem) => Ending::Refused(problem),
                    verdict => Ending::OutOfSteps(verdict.err()),
                };
            }
        }
        self.standing
    }

    fn warm_up<D, S, K: Kernel<S, D, R>, R>(&mut self, chains: &mut [Chain<D, S, K, R>]) {
        self.warm_up_steps += 1;
        chains.iter_mut().for_each(|chain| chain.warm_up(1));
        let Status { phase, doubts, .. } = Status::of_all(chains.iter().map(Chain::status));
        self.phase = if self.warm_up_steps < LEAST_WARM_UP { Phase::BurnIn } else { phase };
        let problem = if doubts.contains(Doubts::IMPROPER) {
            Problem::Improper
        } else if doubts.contains(Doubts::MISSED_MODE) {
            Problem::MissedMode
        } else if self.phase < Phase::Settled {
            Problem::NotWarmedUp
        } else {
            Problem::TooFewDraws
        };
        self.standing = Ending::OutOfSteps(Some(problem));
        if self.phase == Phase::Settled {
            Chain::align(chains);
            self.next_look = FIRST_LOOK;
        }
    }
}

/// Whether a problem stays however many draws are added.
fn is_lasting(problem: Problem) -> bool {
    use Problem::*;
    matches!(
        problem,
        TargetChanged
            | FailedConditional
            | InfiniteDensity
            | OutsideSupport
            | NotWarmedUp
            | CoarseDensity
            | MissedMode
            | PoorFit
            | NanDensity
            | NonFiniteDraw
            | ExtremeScale
            | CoarsePosition
            | DuplicateChains
    )
}

struct Recorder<'a, G, E> {
    goal: &'a mut G,
    evidence: &'a mut E,
}

impl<S, G: Goal<S>> Sink<S> for Recorder<'_, G, G::Evidence> {
    fn record(&mut self, draw: &S, step: &Step) {
        self.goal.record(self.evidence, draw, step);
    }
}
