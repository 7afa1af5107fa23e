//! Status codes and their messages.

use chainless::{Error, Problem, SnapshotError};
use core::ffi::c_char;

/// 0 is success. A negative status is a mistake in the call, and a positive one is a reason why the
/// draws cannot support an estimate. `chainless_message` explains each.
pub type Status = i32;

pub const CHAINLESS_OK: Status = 0;
pub const CHAINLESS_NULL: Status = -1;
pub const CHAINLESS_MISALIGNED: Status = -2;
pub const CHAINLESS_SHORT_STORAGE: Status = -3;
pub const CHAINLESS_NOT_STARTED: Status = -4;
pub const CHAINLESS_BUSY: Status = -5;
pub const CHAINLESS_WRONG_DIMENSION: Status = -6;
pub const CHAINLESS_BAD_CONSTRAINT: Status = -7;
pub const CHAINLESS_START_OUT_OF_RANGE: Status = -8;
pub const CHAINLESS_START_OUTSIDE_SUPPORT: Status = -9;
pub const CHAINLESS_START_UNDEFINED: Status = -10;
pub const CHAINLESS_BAD_ARGUMENT: Status = -11;
pub const CHAINLESS_SHORT_BUFFER: Status = -12;
pub const CHAINLESS_NO_SNAPSHOT: Status = -13;
pub const CHAINLESS_CUT_SHORT: Status = -14;
pub const CHAINLESS_DAMAGED: Status = -15;
pub const CHAINLESS_LATER_VERSION: Status = -16;
pub const CHAINLESS_OTHER_MODEL: Status = -17;
/// Sample for longer.
pub const CHAINLESS_TOO_FEW_DRAWS: Status = 1;
/// Warm up for longer, and clear the draws.
pub const CHAINLESS_NOT_WARMED_UP: Status = 7;
/// Sample for longer.
pub const CHAINLESS_LOW_ESS: Status = 18;
/// Give the parameters bounds, or a proper prior.
pub const CHAINLESS_IMPROPER: Status = 24;
/// Find where the log-density is NaN.
pub const CHAINLESS_NAN_DENSITY: Status = 25;
/// Warm up for longer, and clear the draws.
pub const CHAINLESS_POOR_FIT: Status = 26;
/// Sample for longer.
pub const CHAINLESS_TOO_SHORT: Status = 27;
/// Give the parameters bounds, or a prior with lighter tails.
pub const CHAINLESS_HEAVY_TAILS: Status = 28;

const _: () = assert!(
    CHAINLESS_TOO_FEW_DRAWS == Problem::TooFewDraws.code() as Status
        && CHAINLESS_NOT_WARMED_UP == Problem::NotWarmedUp.code() as Status
        && CHAINLESS_LOW_ESS == Problem::LowEss.code() as Status
        && CHAINLESS_IMPROPER == Problem::Improper.code() as Status
        && CHAINLESS_NAN_DENSITY == Problem::NanDensity.code() as Status
        && CHAINLESS_POOR_FIT == Problem::PoorFit.code() as Status
        && CHAINLESS_TOO_SHORT == Problem::TooShort.code() as Status
        && CHAINLESS_HEAVY_TAILS == Problem::HeavyTails.code() as Status
);

pub(crate) fn of_error(error: impl Into<Error>) -> Status {
    match error.into() {
        Error::Constraint { .. } => CHAINLESS_BAD_CONSTRAINT,
        Error::StartOutOfRange { .. } => CHAINLESS_START_OUT_OF_RANGE,
        Error::StartOutsideSupport => CHAINLESS_START_OUTSIDE_SUPPORT,
        Error::StartUndefined => CHAINLESS_START_UNDEFINED,
        Error::Problem(problem) => problem.code().into(),
        Error::Snapshot(error) => match error {
            SnapshotError::BufferTooSmall => CHAINLESS_SHORT_BUFFER,
            SnapshotError::Absent => CHAINLESS_NO_SNAPSHOT,
            SnapshotError::CutShort => CHAINLESS_CUT_SHORT,
            SnapshotError::LaterVersion => CHAINLESS_LATER_VERSION,
            SnapshotError::OtherKind | SnapshotError::OtherFloat | SnapshotError::OtherShape => {
                CHAINLESS_OTHER_MODEL
            }
            _ => CHAINLESS_DAMAGED,
        },
        _ => CHAINLESS_BAD_ARGUMENT,
    }
}

/// The cause of a status and what to try, as a string that lasts for ever.
#[unsafe(no_mangle)]
pub extern "C" fn chainless_message(status: Status) -> *const c_char {
    let message = match status {
        CHAINLESS_OK => c"success",
        CHAINLESS_NULL => c"a pointer is null",
        CHAINLESS_MISALIGNED => c"a pointer is misaligned: the storage needs a multiple of 8 bytes",
        CHAINLESS_SHORT_STORAGE => c"the storage is too small: use a chainless_storage",
        CHAINLESS_NOT_STARTED => c"chainless_start has not succeeded on this storage",
        CHAINLESS_BUSY => {
            c"another call is using this storage: do not call from the log-density or an interrupt"
        }
        CHAINLESS_WRONG_DIMENSION => c"the library was built for another CHAINLESS_DIMENSION",
        CHAINLESS_BAD_CONSTRAINT => c"a constraint is unknown, or no value can meet it",
        CHAINLESS_START_OUT_OF_RANGE => {
            c"each start must be finite and strictly inside its constraint"
        }
        CHAINLESS_START_OUTSIDE_SUPPORT => {
            c"the log-density is -inf at the start: start where the model allows"
        }
        CHAINLESS_START_UNDEFINED => c"the log-density is NaN or +inf at the start",
        CHAINLESS_BAD_ARGUMENT => c"an argument is out of range",
        CHAINLESS_SHORT_BUFFER => {
            c"the buffer is too small: use CHAINLESS_SNAPSHOT_BYTES or CHAINLESS_FRAME_BYTES"
        }
        CHAINLESS_NO_SNAPSHOT => c"the bytes are not a snapshot: warm up afresh",
        CHAINLESS_CUT_SHORT => c"the snapshot is cut short: pass all its bytes",
        CHAINLESS_DAMAGED => c"the snapshot is damaged: warm up afresh",
        CHAINLESS_LATER_VERSION => c"a later release of chainless wrote the snapshot",
        CHAINLESS_OTHER_MODEL => {
            c"the snapshot has another dimension, other constraints or other contents"
        }
        _ => {
            let mut messages = PROBLEMS.split(|&byte| byte == 0);
            match usize::try_from(status).ok().and_then(|code| messages.nth(code)) {
                Some(message @ [_, ..]) => return message.as_ptr().cast(),
                _ => c"unknown status",
            }
        }
    };
    message.as_ptr()
}

/// The message of each problem code from 0 to 255, each followed by the zero that C needs.
static PROBLEMS: [u8; write_problems(&mut [])] = {
    let mut text = [0; _];
    write_problems(&mut text);
    text
};

/// Fills as much of `text` as there is, and returns the length that it needs.
const fn write_problems(text: &mut [u8]) -> usize {
    let (mut code, mut length) = (0, 0);
    while code < 256 {
        if let Some(problem) = Problem::from_code(code as u8) {
            let message = problem.message().as_bytes();
            if length < text.len() {
                let rest = text.split_at_mut(length).1;
                rest.split_at_mut(message.len()).0.copy_from_slice(message);
            }
            length += message.len();
        }
        (code, length) = (code + 1, length + 1);
    }
    length
}
