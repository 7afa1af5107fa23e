//! Bytes into values, in place.

use core::mem::replace;

use serde::de::DeserializeOwned;

use super::Stored;
use crate::{Float, SnapshotError};

/// Where [`Stored::read`](super::Stored::read) gets its bytes. It keeps any error for the end.
///
/// The bytes are read twice. The first reader checks them and changes nothing, so a bad snapshot
/// is refused with no second copy of the value.
#[derive(Debug)]
pub struct Reader<'a> {
    pub(crate) rest: &'a [u8],
    /// Whether this is the reading that changes the value.
    pub(crate) loads: bool,
    error: Option<SnapshotError>,
    pub(super) floats: Floats,
    pub(crate) anchor: Anchor<'a>,
    pub(crate) skipped_scratch: bool,
    /// Whether a stored log-density is not what the target gives now.
    pub(crate) saw_new_data: bool,
}

/// Which floats are valid.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Floats {
    Any,
    Finite,
    Positive,
}

/// The point that the kernel being read works on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Anchor<'a> {
    pub revision: u32,
    pub has_density: bool,
    /// The bytes from its position on, unless the kernel sees only a part of that.
    pub position: Option<&'a [u8]>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(bytes: &'a [u8], loads: bool) -> Self {
        Self {
            rest: bytes,
            loads,
            error: None,
            floats: Floats::Any,
            anchor: Anchor::default(),
            skipped_scratch: false,
            saw_new_data: false,
        }
    }

    /// Reads a value in postcard's format into `slot`.
    pub fn take_into<V: DeserializeOwned>(&mut self, slot: &mut V) {
        if let Some(value) = self.take() {
            self.set(slot, value);
        }
    }

    /// Reads a small value into `slot`, and refuses the snapshot unless it `is_valid`.
    pub fn load_if<V: Stored + Copy>(&mut self, slot: &mut V, is_valid: impl FnOnce(V) -> bool) {
        let value = self.load(slot);
        self.require(is_valid(value));
    }

    /// Reads a small value into `slot`, and gives it even while only checking.
    pub(crate) fn load<V: Stored + Copy>(&mut self, slot: &mut V) -> V {
        let value = self.copy(*slot);
        self.set(slot, value);
        value
    }

    /// Reads a small value over a blank one.
    pub(crate) fn copy<V: Stored>(&mut self, mut blank: V) -> V {
        let loads = replace(&mut self.loads, true);
        blank.read(self);
        self.loads = loads;
        blank
    }

    #[inline(never)]
    pub(super) fn take<V: DeserializeOwned>(&mut self) -> Option<V> {
        let taken = postcard::take_from_bytes(self.rest).ok();
        self.require(taken.is_some());
        let value;
        (value, self.rest) = taken?;
        Some(value)
    }

    pub(crate) fn set<V>(&self, slot: &mut V, value: V) {
        if self.loads {
            *slot = value;
        }
    }

    pub(crate) fn require(&mut self, is_valid: bool) {
        if !is_valid {
            self.fail(SnapshotError::Invalid);
        }
    }

    pub(crate) fn fail(&mut self, error: SnapshotError) {
        self.error.get_or_insert(error);
    }

    /// Reads a value whose floats must all be of this sort.
    pub(crate) fn read_with(&mut self, floats: Floats, slot: &mut impl Stored) {
        let outer = replace(&mut self.floats, floats);
        slot.read(self);
        self.floats = outer;
    }

    /// Reads a cache that `slot` has just been recomputed for, and takes it if the two agree.
    ///
    /// They may differ by rounding, which the resumed bits depend on.
    pub(crate) fn load_if_within<T: Float>(&mut self, tolerance: T, slot: &mut T) {
        let stored = self.copy(T::ZERO);
        if (stored - *slot).abs() <= tolerance {
            self.set(slot, stored);
        }
    }

    /// Gives a kernel's cache the `revision` of its point if it is current, and another if not.
    pub(crate) fn set_revision(&self, revision: &mut u32, is_current: bool) {
        let age = u32::from(!is_current);
        self.set(revision, self.anchor.revision.wrapping_sub(age));
    }

    /// Reads what `Writer::put_is_current` wrote.
    pub(crate) fn load_revision(&mut self, revision: &mut u32) -> bool {
        let is_current = self.copy(false);
        self.set_revision(revision, is_current);
        is_current
    }

    /// The position that the kernel being read works on, if that is known.
    pub(crate) fn position<S: Stored>(&self, blank: S) -> Option<S> {
        Some(Reader::new(self.anchor.position?, true).copy(blank))
    }

    /// Reads a scratch section of this `revision`, or skips one of any other.
    ///
    /// The caller must first have loaded the defaults that stand in for a skipped one.
    pub(crate) fn scratch(&mut self, revision: u8, read: impl FnOnce(&mut Self)) {
        let (found, length) = self.take::<(u8, [u8; 4])>().unwrap_or_default();
        let length = u32::from_le_bytes(length) as usize;
        let Some((section, after)) = self.rest.split_at_checked(length) else {
            return self.fail(SnapshotError::Invalid);
        };
        if found == revision {
            self.rest = section;
            read(self);
            self.require(self.rest.is_empty());
        } else {
            self.skipped_scratch = true;
        }
        self.rest = after;
    }

    pub(crate) fn finish(&mut self) -> Result<(), SnapshotError> {
        self.require(self.rest.is_empty());
        self.error.map_or(Ok(()), Err)
    }
}
