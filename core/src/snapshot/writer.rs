//! Values into bytes.

use serde::Serialize;

use crate::SnapshotError;

/// Where [`Stored::write`](super::Stored::write) puts its bytes. It keeps any error for the end.
#[derive(Debug)]
pub struct Writer<'a> {
    buffer: &'a mut [u8],
    used: usize,
    overflowed: bool,
    /// The revision of the point that the kernel being written works on.
    pub(crate) revision: u32,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(buffer: &'a mut [u8]) -> Self {
        Self { buffer, used: 0, overflowed: false, revision: 0 }
    }

    /// Writes a value in postcard's format. For an integer, [`write`](super::Stored::write) gives
    /// the same bytes and links no panic.
    pub fn put<V: Serialize>(&mut self, value: &V) {
        let rest = self.buffer.get_mut(self.used..).unwrap_or_default();
        match postcard::to_slice(value, rest) {
            Ok(written) => self.used += written.len(),
            Err(_) => self.overflowed = true,
        }
    }

    /// Writes whether a kernel's cache, made at this `revision` of its point, is still good.
    pub(crate) fn put_is_current(&mut self, revision: u32) {
        self.put(&(revision == self.revision));
    }

    /// Writes a section that a release with another `revision` of it can skip.
    pub(crate) fn scratch(&mut self, revision: u8, write: impl FnOnce(&mut Self)) {
        self.put(&revision);
        self.put(&[0_u8; 4]);
        let start = self.used;
        write(self);
        let length = self.used.wrapping_sub(start) as u32;
        if let Some(slot) = (self.buffer.get_mut(..start)).and_then(<[u8]>::last_chunk_mut) {
            *slot = length.to_le_bytes();
        }
    }

    /// The bytes so far.
    pub(super) fn written(&mut self) -> &mut [u8] {
        self.buffer.get_mut(..self.used).unwrap_or_default()
    }

    pub(super) fn finish(self) -> Result<&'a [u8], SnapshotError> {
        let bytes = self.buffer.get(..self.used).filter(|_| !self.overflowed);
        bytes.ok_or(SnapshotError::BufferTooSmall)
    }
}
