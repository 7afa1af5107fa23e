//! A step of parallel tempering: every rung moves, and then neighbours are offered swaps.
//!
//! The replicas together sample the product of the rungs' distributions. Each rung's kernel leaves that
//! invariant, and so does a swap under the Metropolis rule, so the cold rung samples the target. Offering
//! swaps to the even pairs and the odd pairs in turn makes a replica keep its direction until it is
//! refused. Source: Syed, Bouchard-Côté, Deligiannidis and Doucet (2022), "Non-reversible parallel
//! tempering".

use super::Tempering;
use super::replica::Direction;
use crate::kernel::base::{DifferentialMove, Kernel, Notice, Outcome, Point};
use crate::target::tempered::{Tempered, Terms};
use crate::{Float, Rng, Target, variate};

impl<K, S: Clone, T: Float, const M: usize> Tempering<K, S, T, M> {
    /// Gives the outcome of the moves that concern the cold rung, and whether a round trip has ended.
    pub(super) fn step_and_swap<D: Target<S, Float = T>, R: Rng>(
        &mut self,
        target: &mut D,
        rng: &mut R,
    ) -> (Outcome, bool)
    where
        K: for<'a> Kernel<S, Tempered<'a, D, T>, R>,
    {
        let mut outcome = self.advance_all::<false, _, _>(target, rng);
        if self.ladder.has_heavy_tails {
            self.offer_differential_move(target, rng);
        }
        self.odd = !self.odd;
        for (gap, &temperatures) in self.ladder.temperatures.array_windows().enumerate() {
            if (gap & 1 == 1) == self.odd
                && let Ok([Some(colder), Some(hotter)]) =
                    self.replicas.get_disjoint_mut([gap, gap + 1])
            {
                let is_accepted = variate::log_chance(rng, colder.swap_odds(hotter, temperatures));
                if is_accepted {
                    colder.swap(hotter, temperatures);
                    self.round_trips.swap(gap);
                }
                if gap == 0 {
                    outcome = outcome.and(Outcome::of(is_accepted));
                }
            }
        }
        // Tempered transitions pass a single state through the chain, so there the draws show if it lingers.
        if !self.in_block {
            self.round_trips.count_stay();
        }
        let [Some(cold), .., Some(top)] = self.replicas.as_mut_slice() else {
            return (outcome, false);
        };
        let has_returned =
            core::mem::replace(&mut cold.direction, Direction::Up) == Direction::Down;
        if top.direction == Direction::Up {
            top.direction = Direction::Down;
        }
        (outcome, has_returned)
    }

    /// Offers the hottest replica a [long move](DifferentialMove), guided by the next two.
    ///
    /// Heavy tails soak up a ladder's heat, so it ends before a light-tailed parameter has widened much.
    /// No knee can help: among states of any one likelihood, those far out in the tails outnumber those
    /// in the valley between two modes. So the hottest replica jumps the valley instead.
    fn offer_differential_move<D: Target<S, Float = T>, R: Rng>(
        &mut self,
        target: &mut D,
        rng: &mut R,
    ) where
        K: for<'a> Kernel<S, Tempered<'a, D, T>, R>,
    {
        let [.., Some(a), Some(b), Some(top)] = self.replicas.as_mut_slice() else { return };
        let (mut proposal, temperature) =
            (Point::new(top.state().clone()), self.ladder.temperatures[M - 1]);
        let guides = [&mut a.point.position, &mut b.point.position];
        let (notice, before) =
            (&mut Notice::Propose(DifferentialMove { guides, rng }), proposal.revision());
        self.kernels[M - 1].notify(notice, &mut proposal, &mut Tempered::at(target, temperature));
        if proposal.revision() != before {
            let terms = Terms::at(proposal.position(), target);
            if variate::log_chance(rng, terms.density(temperature) - top.terms.density(temperature))
            {
                top.place(proposal.position(), terms, temperature);
            }
        }
    }
}
