//! What a run can aim for.

use crate::chain::Step;
use crate::estimate::Pool;
use crate::sink::Probability;
use crate::{Estimate, Float, Problem, Refusal, Sink, Summary};

/// A reason to stop sampling states `S`. See [`Until`](super::Until) for an example.
pub trait Goal<S> {
    /// What the goal is judged on. Each chain has one.
    type Evidence;

    /// Adds a draw to its chain's evidence.
    fn record(&mut self, evidence: &mut Self::Evidence, draw: &S, step: &Step);

    /// Whether the evidence of all the chains meets the goal, or why it cannot be judged.
    fn is_met(&self, evidence: &[Self::Evidence]) -> Result<bool, Problem>;

    /// Why the evidence cannot be judged, if it cannot, with the parameter if one is known.
    fn refusal(&self, evidence: &[Self::Evidence]) -> Option<Refusal> {
        self.is_met(evidence).err().map(Refusal::from)
    }

    /// Forgets one chain's draws so that a run can try again, and says whether it did. A goal that
    /// leaves this out is never retried.
    fn clear(&mut self, evidence: &mut Self::Evidence) -> bool {
        let _ = evidence;
        false
    }
}

/// Every parameter of a [`Summary`] has at least this many effective draws, both for its mean and for
/// its [spread and tails](Estimate::ess_sd).
///
/// ```
/// use chainless::run::{MinEss, Until};
///
/// // Each mean will be known to about a twentieth of its sd, and each sd to 3.5%.
/// let until = Until::new(MinEss(400.0_f32));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct MinEss<T>(pub T);

/// Each parameter of a [`Summary`] has at most this MCSE, in its own units.
///
/// ```
/// use chainless::run::{MaxMcse, Until};
///
/// // Only the first parameter matters.
/// let until = Until::new(MaxMcse([0.01, f32::INFINITY]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct MaxMcse<T, const N: usize>(pub [T; N]);

/// The [`Probability`] of an event is clearly on one side of a threshold. Several chains are pooled.
///
/// ```
/// use chainless::run::{Decided, Ending, Until};
/// use chainless::{Chain, sink::Probability};
///
/// let mut chain = Chain::new(|x: &[f32; 1]| -0.5 * x[0] * x[0], [0.0], 42)?;
/// let mut alarm = Probability::new();
/// let mut until = Until::new(Decided { event: |x: &[f32; 1]| x[0] > 1.0, threshold: 0.1_f32 });
/// assert_eq!(until.run(50_000, &mut chain, &mut alarm), Ending::Met);
/// assert!(alarm.estimate()?.is_clearly_above(0.1));
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Decided<F, T> {
    /// Whether the event holds in a draw.
    pub event: F,
    /// The probability that matters.
    pub threshold: T,
}

impl<T: Float, const N: usize> Goal<[T; N]> for MinEss<T> {
    type Evidence = Summary<T, N>;

    fn record(&mut self, mut summary: &mut Summary<T, N>, draw: &[T; N], step: &Step) {
        summary.record(draw, step);
    }

    fn is_met(&self, summaries: &[Summary<T, N>]) -> Result<bool, Problem> {
        every_estimate(summaries, &[self.0; N], |x, least| x.ess >= least && x.ess_sd >= least)
    }

    fn refusal(&self, summaries: &[Summary<T, N>]) -> Option<Refusal> {
        Pool::new(summaries).refusal()
    }

    fn clear(&mut self, summary: &mut Summary<T, N>) -> bool {
        summary.clear();
        true
    }
}

impl<T: Float, const N: usize> Goal<[T; N]> for MaxMcse<T, N> {
    type Evidence = Summary<T, N>;

    fn record(&mut self, mut summary: &mut Summary<T, N>, draw: &[T; N], step: &Step) {
        summary.record(draw, step);
    }

    fn is_met(&self, summaries: &[Summary<T, N>]) -> Result<bool, Problem> {
        every_estimate(summaries, &self.0, |estimate, most| estimate.mcse <= most)
    }

    fn refusal(&self, summaries: &[Summary<T, N>]) -> Option<Refusal> {
        Pool::new(summaries).refusal()
    }

    fn clear(&mut self, summary: &mut Summary<T, N>) -> bool {
        summary.clear();
        true
    }
}

fn every_estimate<T: Float, const N: usize>(
    summaries: &[Summary<T, N>],
    limits: &[T; N],
    meets: impl Fn(Estimate<T>, T) -> bool,
) -> Result<bool, Problem> {
    let mut pairs = Pool::new(summaries).estimates().zip(limits);
    pairs.try_fold(true, |met, (estimate, &limit)| Ok(meets(estimate?, limit) && met))
}

impl<F: FnMut(&[T; N]) -> bool, T: Float, const N: usize> Goal<[T; N]> for Decided<F, T> {
    type Evidence = Probability<T>;

    fn record(&mut self, mut probability: &mut Probability<T>, draw: &[T; N], step: &Step) {
        // The log-density shows how well the chain mixes even if the event never changes.
        let witness = step.log_density().unwrap_or_else(|| draw.iter().copied().sum());
        probability.record(&((self.event)(draw), witness), step);
    }

    fn is_met(&self, probabilities: &[Probability<T>]) -> Result<bool, Problem> {
        let chance = Probability::pool(probabilities)?;
        Ok(chance.is_clearly_above(self.threshold) || chance.is_clearly_below(self.threshold))
    }

    fn clear(&mut self, probability: &mut Probability<T>) -> bool {
        probability.clear();
        true
    }
}
