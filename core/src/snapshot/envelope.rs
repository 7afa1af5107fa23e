//! The header and the checksum, which keep their places in every version.

use crc::{CRC_32_ISO_HDLC, Crc};

use super::{Layout, Writer};
use crate::{Error, SnapshotError};

/// The first two bytes of every snapshot and estimate frame. No UTF-8 text has them.
pub const MAGIC: [u8; 2] = [0xc1, 0xa5];

const VERSION: u8 = 1;
/// The magic number, and a byte for the version and the kind.
const OPENING: usize = 3;
/// The opening, the length, its parity, the float sizes and the shape.
const HEADER: usize = OPENING + 10;
const CHECKSUM: usize = 4;
/// What [`begin`] and [`end`] add to a message.
pub(crate) const WRAPPING: usize = OPENING + CHECKSUM;

/// What a message holds.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Chain = 1,
    Summary = 2,
    Value = 3,
    Estimates32 = 4,
    Estimates64 = 5,
}

pub(crate) const fn max_bytes(layout: Layout) -> usize {
    HEADER + layout.max_bytes + CHECKSUM
}

#[inline(never)]
fn checksum(bytes: &[u8]) -> [u8; CHECKSUM] {
    // Lookup tables are many times as fast, but firmware has better uses for its flash.
    type Tables = crc::Table<{ if cfg!(target_pointer_width = "64") { 16 } else { 0 } }>;
    const CRC: Crc<u32, Tables> = Crc::<u32, Tables>::new(&CRC_32_ISO_HDLC);
    CRC.checksum(bytes).to_le_bytes()
}

/// Guards the length, so that damage to it is not taken for a snapshot that is cut short.
fn parity(length: [u8; 4]) -> u8 {
    length.iter().fold(0xff, |parity, byte| parity ^ byte)
}

pub(crate) fn begin(kind: Kind, buffer: &mut [u8]) -> Writer<'_> {
    let mut writer = Writer::new(buffer);
    for byte in [MAGIC[0], MAGIC[1], VERSION << 4 | kind as u8] {
        writer.put(&byte);
    }
    writer
}

pub(crate) fn end(mut writer: Writer<'_>) -> Result<&[u8], SnapshotError> {
    let checksum = checksum(writer.written());
    writer.put(&checksum);
    writer.finish()
}

/// Writes a whole snapshot around a `body`.
pub(crate) fn seal(
    layout: Layout,
    buffer: &mut [u8],
    body: impl FnOnce(&mut Writer<'_>),
) -> Result<&[u8], SnapshotError> {
    let mut writer = begin(layout.kind, buffer);
    for bytes in [(0, [0; 4]), (layout.floats, layout.shape.to_le_bytes())] {
        writer.put(&bytes);
    }
    body(&mut writer);
    let written = writer.written();
    let length = ((written.len() + CHECKSUM) as u32).to_le_bytes();
    if let [_, _, _, a, b, c, d, guard, ..] = written {
        ([*a, *b, *c, *d], *guard) = (length, parity(length));
    }
    end(writer)
}

fn check_magic(bytes: &[u8]) -> Result<(), SnapshotError> {
    // One wrong bit is damage, which the checksum will report.
    let differences = bytes.iter().zip(MAGIC).map(|(a, b)| a ^ b);
    match differences.fold(0, |all, bits| all << 8 | u16::from(bits)) {
        bits if bits & bits.wrapping_sub(1) == 0 => Ok(()),
        _ => Err(SnapshotError::Absent),
    }
}

/// Checks a whole message, and gives its kind and what lies between its opening and its checksum.
pub(crate) fn verify(message: &[u8]) -> Result<(u8, &[u8]), SnapshotError> {
    check_magic(message)?;
    let Some((covered @ [_, _, tag, contents @ ..], found)) = message.split_last_chunk() else {
        return Err(SnapshotError::CutShort);
    };
    if checksum(covered) != *found {
        Err(SnapshotError::Damaged)
    } else if tag >> 4 > VERSION {
        Err(SnapshotError::LaterVersion)
    } else if tag >> 4 < VERSION || !covered.starts_with(&MAGIC) {
        Err(SnapshotError::Invalid)
    } else {
        Ok((tag & 0xf, contents))
    }
}

/// How long the snapshot at the start of `bytes` says that it is. Its first 8 bytes are enough.
///
/// ```
/// use chainless::{Snapshot, Summary, snapshot};
///
/// let mut page = [0xff; 2048];
/// let saved = Summary::<f32, 1>::new().save(&mut page)?.len();
/// assert_eq!(snapshot::length(&page[..8])?, saved);
/// # Ok::<(), chainless::Error>(())
/// ```
pub fn length(bytes: &[u8]) -> Result<usize, Error> {
    Ok(stated_length(bytes)?)
}

fn stated_length(bytes: &[u8]) -> Result<usize, SnapshotError> {
    check_magic(bytes)?;
    match *bytes {
        [_, _, _, a, b, c, d, guard, ..] if guard == parity([a, b, c, d]) => {
            Ok(u32::from_le_bytes([a, b, c, d]) as usize)
        }
        [_, _, _, _, _, _, _, _, ..] => Err(SnapshotError::Damaged),
        _ => Err(SnapshotError::CutShort),
    }
}

/// The shape and the body of a sound snapshot with the kind and the floats of `layout`.
pub(crate) fn open_any_shape(bytes: &[u8], layout: Layout) -> Result<(u32, &[u8]), SnapshotError> {
    let length = stated_length(bytes);
    let message = length.and_then(|length| bytes.get(..length).ok_or(SnapshotError::CutShort));
    // An estimate frame states no length, and is sound all the same.
    let (kind, contents) = match message {
        Ok(message) => verify(message),
        Err(error) => verify(bytes).map_err(|_| error),
    }?;
    match contents {
        _ if kind != layout.kind as u8 => Err(SnapshotError::OtherKind),
        _ if message.is_err() => Err(SnapshotError::Invalid),
        &[_, _, _, _, _, floats, a, b, c, d, ref body @ ..] => match floats {
            _ if floats == layout.floats => Ok((u32::from_le_bytes([a, b, c, d]), body)),
            _ if floats == 0 || layout.floats == 0 => Err(SnapshotError::OtherShape),
            _ => Err(SnapshotError::OtherFloat),
        },
        _ => Err(SnapshotError::Invalid),
    }
}

/// The body of a sound snapshot with this layout.
pub(crate) fn open(bytes: &[u8], layout: Layout) -> Result<&[u8], SnapshotError> {
    match open_any_shape(bytes, layout)? {
        (shape, body) if shape == layout.shape => Ok(body),
        _ => Err(SnapshotError::OtherShape),
    }
}
