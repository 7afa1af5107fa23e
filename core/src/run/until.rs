//! Warming up and sampling for as long as a goal needs.

use super::Goal;
use crate::chain::Step;
use crate::kernel::{Doubts, Kernel, Phase, Status};
use crate::{Chain, Problem, Refusal, Remedy, Sink};
use core::slice;

/// The least warm-up, for kernels that do not tune and so never ask for any.
const LEAST_WARM_UP: u64 = 200;
/// The draws before the first look, which is dear. They give a good sampler about 400 effective ones.
const FIRST_LOOK: u64 = 800;
/// How often a run goes back to warm-up, each time for half as long again. It then has warmed up for
/// at least 11 times as long as at first. Fitted.
const MOST_RETRIES: u8 = 6;

/// Warms up until the tuning has settled, then samples until a [`Goal`] is met.
///
/// A run that is out of steps resumes where it stopped, and ends with the same bits however its
/// steps were sliced. It looks at the goal after 800 draws, and then each time that the draws have
/// grown by a quarter. If a look shows a problem that more warm-up would mend, it clears the evidence
/// and warms up again, at most six times. After new data it clears the evidence and begins afresh.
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
    progress: Progress,
}

/// How far a run has come on one set of data.
#[derive(Clone, Debug)]
struct Progress {
    /// The sum of the chains' target versions.
    data: u32,
    steps: u64,
    warm_up_steps: u64,
    least_warm_up: u64,
    /// The steps of warm-up in a row after which the posterior seemed improper, or the density was NaN.
    faulty_steps: u64,
    /// The draws in the evidence.
    draws: u64,
    /// The draws at which to look at the goal next, or 0 during warm-up.
    next_look: u64,
    retries: u8,
    phase: Phase,
    standing: Ending,
    /// The parameter that the standing's problem is about.
    parameter: Option<usize>,
}

impl Progress {
    const NONE: Self = Self {
        data: 0,
        steps: 0,
        warm_up_steps: 0,
        least_warm_up: LEAST_WARM_UP,
        faulty_steps: 0,
        draws: 0,
        next_look: 0,
        retries: 0,
        phase: Phase::BurnIn,
        standing: Ending::OutOfSteps(Some(Problem::NotWarmedUp)),
        parameter: None,
    };

    fn warm_up<D, S, K: Kernel<S, D, R>, R>(&mut self, chains: &mut [Chain<D, S, K, R>]) {
        self.warm_up_steps += 1;
        chains.iter_mut().for_each(|chain| chain.warm_up(1));
        let status = Status::of_all(chains.iter().map(Chain::status));
        self.phase =
            if self.warm_up_steps < self.least_warm_up { Phase::BurnIn } else { status.phase };
        let fault = if chains.iter().any(Chain::is_undefined) {
            Some(Problem::NanDensity)
        } else {
            status.doubts.contains(Doubts::IMPROPER).then_some(Problem::Improper)
        };
        self.faulty_steps = if fault.is_some() { self.faulty_steps + 1 } else { 0 };
        let problem = status.problem().unwrap_or(match self.phase {
            Phase::Settled => Problem::TooFewDraws,
            _ => Problem::NotWarmedUp,
        });
        self.parameter = status.parameter.map(usize::from);
        self.standing = Ending::OutOfSteps(Some(problem));
        // A search can come back from a plateau or find its way out of NaN, so the fault has to last.
        if let Some(fault) = fault
            && self.faulty_steps > LEAST_WARM_UP.max(self.warm_up_steps / 4)
        {
            self.standing = Ending::Refused(fault);
        } else if self.phase == Phase::Settled {
            Chain::align(chains);
            self.next_look = FIRST_LOOK;
        }
    }

    /// Goes back to warm-up.
    fn retry(&mut self) {
        self.retries += 1;
        self.least_warm_up = self.warm_up_steps + self.warm_up_steps / 2;
        (self.draws, self.next_look, self.phase) = (0, 0, Phase::BurnIn);
        (self.standing, self.parameter) = (Self::NONE.standing, None);
    }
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
        Self { goal, progress: Progress::NONE }
    }

    /// The steps that each chain has taken on its present data, warm-up included.
    pub fn steps(&self) -> u64 {
        self.progress.steps
    }

    /// The earliest phase of the chains' warm-up. It is [`Phase::Settled`] while they sample.
    pub fn phase(&self) -> Phase {
        self.progress.phase
    }

    /// The problem that the last call ended with, and the parameter that it is about.
    ///
    /// ```
    /// use chainless::run::{Ending, MinEss, Until};
    /// use chainless::{Chain, Problem, Remedy, Summary};
    ///
    /// // Nothing limits the second parameter.
    /// let mut chain = Chain::new(|x: &[f32; 2]| -x[0].abs(), [0.0, 0.0], 42)?;
    /// let mut until = Until::new(MinEss(400.0));
    /// let ending = until.run(50_000, &mut chain, &mut Summary::new());
    /// assert_eq!(ending, Ending::Refused(Problem::Improper));
    /// let refusal = until.refusal().unwrap();
    /// assert_eq!((refusal.remedy(), refusal.parameter), (Remedy::AddPrior, Some(1)));
    /// # Ok::<(), chainless::Error>(())
    /// ```
    pub fn refusal(&self) -> Option<Refusal> {
        match self.progress.standing {
            Ending::Met | Ending::OutOfSteps(None) => None,
            Ending::OutOfSteps(Some(problem)) | Ending::Refused(problem) => {
                Some(Refusal::new(problem, self.progress.parameter))
            }
        }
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
        let data = chains.iter().fold(0, |sum, chain| chain.target_version().wrapping_add(sum));
        if self.progress.steps == 0 {
            self.progress.data = data;
        } else if self.progress.data != data {
            if self.progress.draws > 0 && !self.clear(evidence) {
                self.progress.standing = Ending::Refused(Problem::TargetChanged);
                return self.progress.standing;
            }
            self.progress = Progress { data, ..Progress::NONE };
        }
        let end = self.progress.steps.saturating_add(budget as u64);
        while self.progress.steps < end && matches!(self.progress.standing, Ending::OutOfSteps(_)) {
            let progress = &mut self.progress;
            if progress.next_look == 0 {
                progress.steps += 1;
                progress.warm_up(chains);
                continue;
            }
            let steps = (end - progress.steps).min(progress.next_look - progress.draws);
            for (chain, evidence) in chains.iter_mut().zip(evidence.iter_mut()) {
                chain.sample(steps as usize, Recorder { goal: &mut self.goal, evidence });
            }
            progress.steps += steps;
            progress.draws += steps;
            if progress.draws == progress.next_look {
                self.look(evidence);
            }
        }
        self.progress.standing
    }

    /// Judges the evidence.
    fn look<S>(&mut self, evidence: &mut [G::Evidence])
    where
        G: Goal<S>,
    {
        let verdict = self.goal.is_met(evidence);
        if verdict.is_err_and(needs_warm_up)
            && self.progress.retries < MOST_RETRIES
            && self.clear(evidence)
        {
            return self.progress.retry();
        }
        let progress = &mut self.progress;
        progress.next_look = progress.draws.saturating_add(progress.draws / 4);
        progress.standing = match verdict {
            Ok(true) => Ending::Met,
            Err(problem) if is_lasting(problem) => Ending::Refused(problem),
            verdict => Ending::OutOfSteps(verdict.err()),
        };
        // A second verdict is dear, so the parameter is named only for a problem that is unusual.
        let is_unusual = verdict.is_err_and(|problem| problem.remedy() != Remedy::SampleMore);
        let refusal = is_unusual.then(|| self.goal.refusal(evidence)).flatten();
        progress.parameter = refusal.and_then(|refusal| refusal.parameter);
    }

    /// Clears all the evidence, if the goal can.
    fn clear<S>(&mut self, evidence: &mut [G::Evidence]) -> bool
    where
        G: Goal<S>,
    {
        evidence.iter_mut().all(|evidence| self.goal.clear(evidence))
    }
}

/// Whether a problem shows that the draws are spoilt, and that more warm-up may mend it.
fn needs_warm_up(problem: Problem) -> bool {
    use Problem::*;
    matches!(problem, NotWarmedUp | MissedMode | PoorFit | StickySpell | OutsideSupport)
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
            | Improper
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
