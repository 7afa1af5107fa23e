//! The state at one temperature.

use crate::kernel::base::Point;
use crate::target::tempered::{Temperature, Tempered, Terms};
use crate::{Float, Target};
use core::mem;

/// Which way a state is bound on its round trip. It travels with the state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Direction {
    Unset,
    Up,
    Down,
}

#[derive(Clone, Debug)]
pub(super) struct Replica<S, T> {
    /// Holds the density of `terms` at this rung's temperature.
    pub(super) point: Point<S>,
    pub(super) terms: Terms<T>,
    pub(super) direction: Direction,
    /// A name that travels with the state. Only its changes matter, so it is not saved.
    pub(super) label: u8,
    /// Warm-up tunes the kernel on a second state that is never swapped, because a kernel that saw
    /// the swaps would learn the distance between modes as its scale. This is whichever of the two
    /// is not in use.
    pub(super) reserve: S,
}

impl<S: Clone, T: Float> Replica<S, T> {
    pub(super) fn new(rung: usize, state: &S, terms: Terms<T>) -> Self {
        let (point, reserve) = (Point::new(state.clone()), state.clone());
        Self { point, terms, direction: Direction::Unset, label: rung as u8, reserve }
    }

    #[inline]
    pub(super) fn state(&self) -> &S {
        self.point.position()
    }

    /// Moves to a state whose terms are known.
    pub(super) fn place(&mut self, state: &S, terms: Terms<T>, temperature: Temperature<T>) {
        self.point.edit().clone_from(state);
        self.set_terms(terms, temperature);
    }

    /// Takes new terms, or a new temperature, for the present state.
    #[inline]
    pub(super) fn set_terms(&mut self, terms: Terms<T>, temperature: Temperature<T>) {
        self.terms = terms;
        self.point.edit();
        self.point.remember(terms.density(temperature));
    }

    /// Lets a kernel work on the point, with one more evaluation if it leaves the terms unknown.
    #[inline]
    pub(super) fn visit<D: Target<S, Float = T>, V>(
        &mut self,
        target: &mut D,
        temperature: Temperature<T>,
        work: impl FnOnce(&mut Point<S>, &mut Tempered<'_, D, T>) -> V,
    ) -> V {
        let before = self.point.revision();
        let mut view = Tempered::at(target, temperature);
        let value = work(&mut self.point, &mut view);
        if self.point.revision() != before {
            let recalled = view.recall(self.point.known());
            self.terms = recalled.unwrap_or_else(|| Terms::at(self.point.position(), target));
            self.point.remember(self.terms.density(temperature));
        }
        value
    }

    /// The log of the odds for a swap with another replica. The priors cancel.
    #[inline]
    pub(super) fn swap_odds(&self, other: &Self, [own, others]: [Temperature<T>; 2]) -> T {
        let gain = |temperature: Temperature<T>| {
            temperature.flatten(other.terms.likelihood) - temperature.flatten(self.terms.likelihood)
        };
        gain(own) - gain(others)
    }

    #[inline]
    pub(super) fn swap(&mut self, other: &mut Self, [own, others]: [Temperature<T>; 2]) {
        mem::swap(self.point.edit(), other.point.edit());
        mem::swap(&mut self.direction, &mut other.direction);
        mem::swap(&mut self.label, &mut other.label);
        let terms = self.terms;
        self.set_terms(other.terms, own);
        other.set_terms(terms, others);
    }

    /// Takes up the reserve and puts this state in its place. A reserve whose log-density is lower by
    /// more than `margin` is dropped instead, and then this returns false.
    pub(super) fn exchange_with_reserve(
        &mut self,
        target: &mut impl Target<S, Float = T>,
        temperature: Temperature<T>,
        margin: T,
    ) -> bool {
        let terms = Terms::at(&self.reserve, target);
        let outdone = self.terms.density(temperature) - terms.density(temperature) > margin;
        if outdone {
            self.reserve.clone_from(self.point.position());
        } else {
            mem::swap(self.point.edit(), &mut self.reserve);
            self.set_terms(terms, temperature);
        }
        !outdone
    }
}
