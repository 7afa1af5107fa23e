//! COBS framing, which frees the zero byte to mark where messages meet in a stream.

use cobs::{DecodeResult, DecoderState, EncoderState, PushResult};

use crate::{Error, SnapshotError};

/// What goes before or among `length` bytes: a zero, a code, and another code every 254 bytes.
const fn headroom(length: usize) -> usize {
    2 + length / 254
}

/// A buffer that is enough for [`frame`] to hold a message of this length.
pub(crate) const fn max_bytes(length: usize) -> usize {
    length + 3 + (length + 2) / 253
}

/// Has `write` put a message in the buffer, and encodes it there.
pub(crate) fn frame(
    buffer: &mut [u8],
    write: impl FnOnce(&mut [u8]) -> Result<&[u8], Error>,
) -> Result<&[u8], Error> {
    // The message starts far enough in that encoding never overtakes it.
    let start = headroom(buffer.len().saturating_sub(1));
    let length = write(buffer.get_mut(start..).unwrap_or_default())?.len();
    encode(buffer, start, length).ok_or(SnapshotError::BufferTooSmall.into())
}

fn encode(buffer: &mut [u8], start: usize, length: usize) -> Option<&[u8]> {
    let (opening, code) = buffer.split_first_mut()?;
    *opening = 0;
    let (mut encoder, mut end) = (EncoderState::default(), 1);
    for index in (start - 1..).take(length) {
        match encoder.push(*code.get(index)?) {
            PushResult::AddSingle(byte) => *code.get_mut(end)? = byte,
            PushResult::ModifyFromStartAndSkip((at, run)) => *code.get_mut(at)? = run,
            PushResult::ModifyFromStartAndPushAndSkip((at, run, byte)) => {
                *code.get_mut(at)? = run;
                *code.get_mut(end)? = byte;
                end += 1;
            }
        }
        end += 1;
    }
    let (at, run) = encoder.finalize();
    *code.get_mut(at)? = run;
    *code.get_mut(end)? = 0;
    buffer.get(..end + 2)
}

/// Decodes one frame in place, with or without the zeros around it, and gives the message.
///
/// Split a stream at its zero bytes to find the frames. Damage to one does not affect the next.
///
/// ```
/// use chainless::{Snapshot, Summary, snapshot};
///
/// let mut summary = Summary::<f32, 1>::new();
/// let mut buffer = [0; Summary::<f32, 1>::MAX_FRAME_BYTES];
/// let mut received = summary.save_frame(&mut buffer)?.to_vec();
/// summary.restore(snapshot::unframe(&mut received)?)?;
/// # Ok::<(), chainless::Error>(())
/// ```
pub fn unframe(frame: &mut [u8]) -> Result<&[u8], Error> {
    let (mut decoder, mut length) = (DecoderState::Idle, 0);
    for index in 0..=frame.len() {
        match decoder.feed(frame.get(index).copied().unwrap_or(0)) {
            Ok(DecodeResult::NoData) => {}
            Ok(DecodeResult::DataContinue(byte)) => {
                if let Some(slot) = frame.get_mut(length) {
                    *slot = byte;
                }
                length += 1;
            }
            Ok(DecodeResult::DataComplete) => return Ok(frame.get(..length).unwrap_or_default()),
            Err(_) => return Err(SnapshotError::Damaged.into()),
        }
    }
    Err(SnapshotError::Absent.into())
}
