//! Why a snapshot or a frame is refused.

use core::fmt;

/// Why bytes could not be saved or restored. `Display` says what to try.
///
/// ```
/// use chainless::{Error, Snapshot, SnapshotError, Summary};
///
/// let erased_flash = [0xff; 64];
/// let error = Summary::<f32, 1>::new().restore(&erased_flash).unwrap_err();
/// assert_eq!(error, Error::Snapshot(SnapshotError::Absent));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum SnapshotError {
    /// The buffer is too small for what is being saved.
    BufferTooSmall,
    /// The chain has not started, so there is nothing to save.
    Idle,
    /// The bytes do not begin as a snapshot does, as when flash is blank.
    Absent,
    /// The bytes end before the snapshot does.
    CutShort,
    /// The checksum is wrong.
    Damaged,
    /// A later release wrote it, in a format that this one does not know.
    LaterVersion,
    /// It holds another kind of thing, such as a summary where a chain was wanted.
    OtherKind,
    /// It holds `f64` where `f32` was wanted, or the reverse.
    OtherFloat,
    /// It has another number of parameters, kernel, state type or constraint.
    OtherShape,
    /// The checksum is right, but a value is one that nothing can run with.
    Invalid,
}

impl fmt::Display for SnapshotError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::BufferTooSmall => "the buffer is too small: size it with the type's constant, such as MAX_BYTES",
            Self::Idle => "the chain has not started, so there is nothing to save",
            Self::Absent => "the bytes are not a snapshot: start afresh, or unframe them if they came from a stream",
            Self::CutShort => "the snapshot is cut short: pass all its bytes",
            Self::Damaged => "the bytes are damaged: their checksum is wrong",
            Self::LaterVersion => "a later release of chainless wrote these bytes: upgrade to read them",
            Self::OtherKind => "the bytes hold another kind of thing, such as a summary in place of a chain",
            Self::OtherFloat => "the bytes hold another float type: f32 and f64 do not mix",
            Self::OtherShape => "the snapshot has another shape: its dimension, kernel, state type or constraints differ",
            Self::Invalid => "the checksum is right but a value is impossible, such as a position that is not finite",
        })
    }
}

impl core::error::Error for SnapshotError {}

impl From<SnapshotError> for super::Error {
    fn from(error: SnapshotError) -> Self {
        Self::Snapshot(error)
    }
}
