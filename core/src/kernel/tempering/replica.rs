//! The state at one temperature.

use super::tempered::{Heat, Tempered, Terms};
use crate::kernel::Point;
use crate::{Float, Target};
use core::mem;

/// How far a state has come on its round trip. It travels with the state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Leg {
    NotBegun,
    Warming,
    Cooling,
}

#[derive(Clone, Debug)]
pub(super) struct Replica<S, T> {
    /// Holds the density of `terms` at this rung's heat.
    pub(super) point: Point<S>,
    pub(super) terms: Terms<T>,
    pub(super) leg: Leg,
    /// A name that travels with the state. Only its changes matter, so it is not saved.
    pub(super) walker: u8,
    /// Warm-up tunes the kernel on a second state that is never swapped, because a kernel that saw
    /// the swaps would learn the distance between modes as its scale. This is whichever of the two
    /// is not in use.
    pub(super) parked: S,
}

impl<S: Clone, T: Float> Replica<S, T> {
    pub(super) fn new(rung: usize, state: &S, terms: Terms<T>) -> Self {
        let (point, parked) = (Point::new(state.clone()), state.clone());
        Self { point, terms, leg: Leg::NotBegun, walker: rung as u8, parked }
    }

    #[inline(always)]
    pub(super) fn state(&self) -> &S {
        self.point.position()
    }

    /// Moves to a state whose terms are known.
    pub(super) fn place(&mut self, state: &S, terms: Terms<T>, heat: Heat<T>) {
        self.point.edit().clone_from(state);
        self.weigh(terms, heat);
    }

    /// Takes new terms, or a new heat, for the present state.
    #[inline]
    pub(super) fn weigh(&mut self, terms: Terms<T>, heat: Heat<T>) {
        self.terms = terms;
        self.point.edit();
        self.point.remember(terms.density(heat));
    }

    /// Lets a kernel work on the point, with one more evaluation if it leaves the terms unknown.
    #[inline]
    pub(super) fn visit<D: Target<S, Float = T>, V>(
        &mut self,
        target: &mut D,
        heat: Heat<T>,
        work: impl FnOnce(&mut Point<S>, &mut Tempered<'_, D, T>) -> V,
    ) -> V {
        let before = self.point.revision();
        let mut view = Tempered::at(target, heat);
        let value = work(&mut self.point, &mut view);
        if self.point.revision() != before {
            let recalled = view.recall(self.point.known());
            self.terms = recalled.unwrap_or_else(|| Terms::at(self.point.position(), target));
            self.point.remember(self.terms.density(heat));
        }
        value
    }

    /// The log of the odds for a swap with another replica. The priors cancel.
    #[inline]
    pub(super) fn swap_odds(&self, other: &Self, [own, others]: [Heat<T>; 2]) -> T {
        let gain = |heat: Heat<T>| {
            heat.flatten(other.terms.likelihood) - heat.flatten(self.terms.likelihood)
        };
        gain(own) - gain(others)
    }

    #[inline]
    pub(super) fn swap(&mut self, other: &mut Self, [own, others]: [Heat<T>; 2]) {
        mem::swap(self.point.edit(), other.point.edit());
        mem::swap(&mut self.leg, &mut other.leg);
        mem::swap(&mut self.walker, &mut other.walker);
        let terms = self.terms;
        self.weigh(other.terms, own);
        other.weigh(terms, others);
    }

    /// Takes up the parked state and parks this one. A parked state whose log-density is lower by
    /// more than `margin` is dropped instead, and then this returns false.
    pub(super) fn unpark(
        &mut self,
        target: &mut impl Target<S, Float = T>,
        heat: Heat<T>,
        margin: T,
    ) -> bool {
        let terms = Terms::at(&self.parked, target);
        let outdone = self.terms.density(heat) - terms.density(heat) > margin;
        if outdone {
            self.parked.clone_from(self.point.position());
        } else {
            mem::swap(self.point.edit(), &mut self.parked);
            self.weigh(terms, heat);
        }
        !outdone
    }
}
