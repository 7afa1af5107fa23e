//! Sets of states, and the search through them.

/// A search keeps two sets on the stack, which is 1 KiB at this size.
pub(super) const MAX_STATES: usize = 4096;

pub(super) struct StateSet([u32; StateSet::WORDS]);

impl StateSet {
    const WORDS: usize = MAX_STATES / 32;
    pub const EMPTY: Self = Self([0; Self::WORDS]);

    pub fn contains(&self, state: usize) -> bool {
        self.0[state / 32 % Self::WORDS] & (1 << (state % 32)) != 0
    }

    pub fn insert(&mut self, state: usize) {
        self.0[state / 32 % Self::WORDS] |= 1 << (state % 32);
    }

    pub fn remove(&mut self, state: usize) {
        self.0[state / 32 % Self::WORDS] &= !(1 << (state % 32));
    }

    pub fn first(&self) -> Option<usize> {
        let (index, word) = self.0.iter().enumerate().find(|(_, word)| **word != 0)?;
        Some(index * 32 + word.trailing_zeros() as usize)
    }

    /// Removes every state that a path of `linked` moves reaches from a root.
    pub fn remove_reached(
        &mut self,
        states: usize,
        is_root: impl Fn(&Self, usize) -> bool,
        mut linked: impl FnMut(usize, usize) -> bool,
    ) {
        let mut frontier = Self::EMPTY;
        (0..states).filter(|&state| is_root(self, state)).for_each(|state| frontier.insert(state));
        while let Some(from) = frontier.first() {
            frontier.remove(from);
            self.remove(from);
            for to in 0..states {
                if self.contains(to) && linked(from, to) {
                    self.remove(to);
                    frontier.insert(to);
                }
            }
        }
    }
}
