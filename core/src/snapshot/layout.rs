//! What is known of a snapshot at compile time.

use super::{Kind, Stored};

/// A type's shape, which a snapshot must match, and the most bytes that it takes.
///
/// The shape is a hash of the calls to [`named`](Self::named), [`count`](Self::count) and
/// [`then`](Self::then). Old snapshots open for as long as those stay the same.
///
/// ```
/// use chainless::snapshot::Layout;
///
/// const LAYOUT: Layout = Layout::named("fault").then::<u8>().then::<[f32; 2]>();
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Layout {
    pub(crate) kind: Kind,
    /// The sum of the sizes of the float types in use: 0, 4, 8 or 12.
    pub(crate) floats: u8,
    pub(super) shape: u32,
    pub(super) max_bytes: usize,
}

impl Layout {
    /// An empty layout with a name of its own.
    pub const fn named(name: &str) -> Self {
        let empty = Self { kind: Kind::Value, floats: 0, shape: 0x811c_9dc5, max_bytes: 0 };
        empty.hash(name.as_bytes())
    }

    /// Makes a number, such as a dimension, part of the shape.
    pub const fn count(self, count: usize) -> Self {
        self.hash(&(count as u32).to_le_bytes())
    }

    /// Adds a value to the shape, with room for it.
    pub const fn then<V: Stored>(self) -> Self {
        self.repeat::<V>(1)
    }

    /// Adds room for some bytes.
    pub const fn bytes(mut self, bytes: usize) -> Self {
        self.max_bytes += bytes;
        self
    }

    /// [`then`](Self::then) for `stored!`, which knows a field's name but not its type.
    #[doc(hidden)]
    pub const fn field<S, V: Stored>(self, _: fn(&S) -> &V) -> Self {
        self.then::<V>()
    }

    /// Adds a value to the shape once, with room for `count` of them.
    pub(crate) const fn repeat<V: Stored>(self, count: usize) -> Self {
        self.hash(&V::LAYOUT.shape.to_le_bytes()).room::<V>(count)
    }

    /// Adds room for values that are not part of the shape.
    pub(crate) const fn room<V: Stored>(mut self, count: usize) -> Self {
        self.floats |= V::LAYOUT.floats;
        self.bytes(count * V::LAYOUT.max_bytes)
    }

    /// Adds room for the revisions and the lengths of some scratch sections.
    pub(crate) const fn scratch(self, sections: usize) -> Self {
        self.bytes(5 * sections)
    }

    /// FNV-1a.
    const fn hash(mut self, mut bytes: &[u8]) -> Self {
        while let [byte, rest @ ..] = bytes {
            self.shape = (self.shape ^ *byte as u32).wrapping_mul(0x0100_0193);
            bytes = rest;
        }
        self
    }
}
