//! Following each of the replicas that tempering passes through the chain in turn.
//!
//! The draws change mode whenever two replicas swap, but the weights become right only as
//! replicas themselves change mode, which can be far rarer.

use crate::{Float, math};

/// How many [replicas](crate::chain::Step::replica) are told apart. Chosen.
const REPLICAS: usize = 32;

/// Where the replicas have been among `K` regions.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Replicas<const K: usize> {
    /// The region in which each was last seen, counting from 1.
    last_seen: [u16; REPLICAS],
    /// How many each region held, summed over every census.
    held: [u32; K],
}

impl<const K: usize> Replicas<K> {
    pub(super) const UNSEEN: Self = Self { last_seen: [0; REPLICAS], held: [0; K] };

    /// Sees a replica in a region, and gives the one where it was last seen.
    #[inline]
    pub(super) fn see(&mut self, replica: u8, region: usize) -> usize {
        let slot = &mut self.last_seen[usize::from(replica) % REPLICAS];
        let before = core::mem::replace(slot, (region as u16).wrapping_add(1));
        before.checked_sub(1).map_or(region, usize::from)
    }

    /// Counts the replicas in each region.
    pub(super) fn take_census(&mut self) {
        for region in self.last_seen {
            if let Some(held) = self.held.get_mut(usize::from(region).wrapping_sub(1)) {
                *held = held.saturating_add(1);
            }
        }
    }

    /// The most effective draws that a weight can be worth, if the heaviest mode is this `region`.
    ///
    /// A mode that few replicas hold is now and then left empty until the next one arrives. One such
    /// absence moves every weight, so the error must allow for it even in a run that had none. With
    /// a single replica, this is the ESS of a two-state chain.
    pub(super) fn most_ess<T: Float>(&self, region: usize, weight: T, arrivals: u32) -> T {
        let replicas = self.last_seen.iter().filter(|&&region| region > 0).count();
        let total: T = self.held.iter().map(|&held| T::from_u32(held)).sum();
        let share = self.held.get(region).map_or(T::ONE, |&held| T::from_u32(held) / total);
        if replicas < 2 || share == T::ONE {
            return T::INFINITY;
        }
        let rarity = math::powi(T::ONE - share, replicas as i32 + 1);
        T::from_u32(arrivals) * (T::ONE - weight) / (T::of(2.0) * weight * rarity)
    }
}
