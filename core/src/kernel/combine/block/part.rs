//! Ways to point at part of a state.

/// A fixed place inside a state `S`. [`Block`](super::Block)'s constructors choose one for you.
///
/// ```
/// use chainless::kernel::plumbing::{Part, Span};
///
/// assert_eq!(Span::<1, 2>.of(&mut [10, 11, 12, 13]), &[11, 12]);
/// ```
pub trait Part<S> {
    /// What the place holds.
    type Value: Clone;

    /// The place in this state.
    fn of<'a>(&self, state: &'a mut S) -> &'a mut Self::Value;

    /// A copy of the whole state, if one can be made. [`scatter`](crate::Target::scatter) needs
    /// it, since that moves the rest as well.
    fn copy_whole(&self, state: &S) -> Option<S> {
        let _ = state;
        None
    }
}

impl<S, B: Clone, F: Fn(&mut S) -> &mut B> Part<S> for F {
    type Value = B;

    #[inline]
    fn of<'a>(&self, state: &'a mut S) -> &'a mut B {
        self(state)
    }
}

/// The part for [`Block::with_scatter`](super::Block::with_scatter): `P`, in a state that is `Clone`.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Scattered<P>(pub(super) P);

impl<S: Clone, P: Part<S>> Part<S> for Scattered<P> {
    type Value = P::Value;

    #[inline]
    fn of<'a>(&self, state: &'a mut S) -> &'a mut P::Value {
        self.0.of(state)
    }

    fn copy_whole(&self, state: &S) -> Option<S> {
        Some(state.clone())
    }
}

/// The part for [`Block::scalar`](super::Block::scalar): a value, seen as an array of one.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct AsArray;

impl<E: Clone> Part<E> for AsArray {
    type Value = [E; 1];

    #[inline]
    fn of<'a>(&self, state: &'a mut E) -> &'a mut [E; 1] {
        core::array::from_mut(state)
    }

    fn copy_whole(&self, state: &E) -> Option<E> {
        Some(state.clone())
    }
}

/// The part for [`Block::span`](super::Block::span): `LEN` elements of an array, from `START` on.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Span<const START: usize, const LEN: usize>;

impl<E: Clone, const N: usize, const START: usize, const LEN: usize> Part<[E; N]>
    for Span<START, LEN>
{
    type Value = [E; LEN];

    #[inline]
    fn of<'a>(&self, state: &'a mut [E; N]) -> &'a mut [E; LEN] {
        const { assert!(LEN > 0 && START + LEN <= N, "the span must fit in the array") };
        // The lengths are constants, so the optimiser removes both checks.
        &mut state.split_at_mut(START).1.as_chunks_mut().0[0]
    }

    fn copy_whole(&self, state: &[E; N]) -> Option<[E; N]> {
        Some(state.clone())
    }
}

/// The part for each kernel of a [`Sweep`](super::Sweep): one element of an array.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Element(pub(super) usize);

impl Element {
    /// Which element, from 0.
    pub const fn index(&self) -> usize {
        self.0
    }
}

impl<E: Clone, const N: usize> Part<[E; N]> for Element {
    type Value = E;

    #[inline]
    fn of<'a>(&self, state: &'a mut [E; N]) -> &'a mut E {
        const { assert!(N > 0, "there must be an element to update") };
        // A sweep's index is always in range; this shows it to the optimiser.
        &mut state[if self.0 < N { self.0 } else { 0 }]
    }

    fn copy_whole(&self, state: &[E; N]) -> Option<[E; N]> {
        Some(state.clone())
    }
}
