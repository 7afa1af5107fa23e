//! Snapshots and frames. `docs/formats.md` gives their bytes.

use crate::status::*;
use crate::storage::{self, CallbackChain, Sampler};
use crate::{CHAINLESS_DIMENSION, attempt, checked};
use chainless::chain::Resumed;
use chainless::estimate::Marginal;
use chainless::{Error, Snapshot, SnapshotError, Summary, snapshot};
use core::ffi::c_void;
use core::slice;

/// A buffer of this size is enough for `chainless_save`, and for `chainless_summary_frame`.
pub const CHAINLESS_SNAPSHOT_BYTES: usize =
    1000 + (1670 + 19 * CHAINLESS_DIMENSION) * CHAINLESS_DIMENSION;

/// A buffer of this size is enough for `chainless_estimate_frame`: 51 bytes for three parameters.
pub const CHAINLESS_FRAME_BYTES: usize = 12 + 13 * CHAINLESS_DIMENSION + CHAINLESS_DIMENSION / 9;

const _: () = {
    type Results = Summary<f32, CHAINLESS_DIMENSION>;
    assert!(CallbackChain::MAX_BYTES + Results::MAX_FRAME_BYTES <= CHAINLESS_SNAPSHOT_BYTES);
    assert!(Results::ESTIMATE_FRAME_BYTES <= CHAINLESS_FRAME_BYTES);
};

/// Writes the sampler and its recorded draws to a buffer of `size` bytes, for deep sleep or flash,
/// and writes how many bytes that took to `length`. The model and its data are not saved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chainless_save(
    storage: *mut c_void,
    buffer: *mut u8,
    size: usize,
    length: *mut usize,
) -> Status {
    let save = |sampler: &Sampler, buffer: &mut [u8]| {
        let first = sampler.chain.save(buffer)?.len();
        let rest = buffer.get_mut(first..).unwrap_or_default();
        Ok(first + sampler.summary.save(rest)?.len())
    };
    unsafe { fill(storage, buffer, size, length, save) }
}

/// Takes up what `chainless_save` wrote. Call `chainless_start` with the same model first.
///
/// `data_changed` may be null. It is set if the log-density is not what it was, which has the effect
/// of `chainless_data_changed`. A snapshot that is refused leaves the sampler as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chainless_restore(
    storage: *mut c_void,
    bytes: *const u8,
    length: usize,
    data_changed: *mut bool,
) -> Status {
    attempt(|| {
        let bytes = unsafe { slice::from_raw_parts(checked(bytes)?.as_ptr(), length) };
        let changed = unsafe { storage::with(storage, |sampler| restore(sampler, bytes)) }?
            .map_err(of_error)?;
        if !data_changed.is_null() {
            unsafe { data_changed.write(changed) };
        }
        Ok(())
    })
}

fn restore(sampler: &mut Sampler, bytes: &[u8]) -> Result<bool, Error> {
    let (chain, summary) =
        bytes.split_at_checked(snapshot::length(bytes)?).ok_or(SnapshotError::CutShort)?;
    // The second half is checked before the first is taken up.
    if Marginal::<f32>::all_in(summary)?.len() != CHAINLESS_DIMENSION {
        return Err(SnapshotError::OtherShape.into());
    }
    let changed = sampler.chain.restore(chain)? == Resumed::NewData;
    if changed {
        sampler.summary.clear();
    } else {
        sampler.summary.restore(summary)?;
    }
    Ok(changed)
}

/// Writes each parameter's mean, sd, MCSE and status as a frame that the `chainless` command reads.
/// Count `sequence` up by one a frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chainless_estimate_frame(
    storage: *mut c_void,
    sequence: u16,
    buffer: *mut u8,
    size: usize,
    length: *mut usize,
) -> Status {
    let frame = |sampler: &Sampler, buffer: &mut [u8]| {
        Ok(sampler.summary.estimate_frame(sequence, buffer)?.len())
    };
    unsafe { fill(storage, buffer, size, length, frame) }
}

/// Writes all that is kept of the draws as a frame, from which the `chainless` command can plot
/// distributions and pool devices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chainless_summary_frame(
    storage: *mut c_void,
    buffer: *mut u8,
    size: usize,
    length: *mut usize,
) -> Status {
    let frame =
        |sampler: &Sampler, buffer: &mut [u8]| Ok(sampler.summary.save_frame(buffer)?.len());
    unsafe { fill(storage, buffer, size, length, frame) }
}

/// Lends the caller's buffer to `write`, and passes on the length that it gives.
unsafe fn fill(
    storage: *mut c_void,
    buffer: *mut u8,
    size: usize,
    length: *mut usize,
    write: impl FnOnce(&Sampler, &mut [u8]) -> Result<usize, Error>,
) -> Status {
    attempt(|| {
        let (buffer, length) = (checked(buffer)?.as_ptr(), checked(length)?);
        // The buffer may hold the last good snapshot, so it is touched only once there is a sampler.
        // SAFETY: the caller has `size` bytes there, and Rust needs them to hold values.
        let written = unsafe {
            storage::with(storage, |sampler| {
                buffer.write_bytes(0, size);
                write(sampler, slice::from_raw_parts_mut(buffer, size))
            })
        }?;
        unsafe { length.write(written.map_err(of_error)?) };
        Ok(())
    })
}
