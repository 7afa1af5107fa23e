//! A summary's answers alone, small enough for a radio payload.

use core::marker::PhantomData;

use super::{Estimate, Summary};
use crate::snapshot::{Kind, Reader, Stored, envelope, framing};
use crate::{Error, Float, Problem, SnapshotError};

/// In a status byte. The other bits hold a problem's code, or 0.
const MULTIMODAL: u8 = 0x80;

/// A received [estimate frame](Summary::estimate_frame), with any number of parameters.
///
/// ```
/// use chainless::estimate::EstimateFrame;
/// use chainless::{Problem, Summary, snapshot};
///
/// let mut payload = [0; 51];
/// Summary::<f32, 3>::new().estimate_frame(7, &mut payload)?;
///
/// let frame = EstimateFrame::<f32>::open(snapshot::unframe(&mut payload)?)?;
/// assert_eq!(frame.sequence(), 7);
/// assert_eq!(frame.estimates().next(), Some(Err(Problem::TooFewDraws)));
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct EstimateFrame<'a, T> {
    sequence: u16,
    entries: &'a [u8],
    float: PhantomData<T>,
}

impl<'a, T: Float> EstimateFrame<'a, T> {
    const KIND: Kind = if T::IS_F32 { Kind::Estimates32 } else { Kind::Estimates64 };
    const ENTRY: usize = 1 + 3 * size_of::<T>();

    /// Checks a frame that has been [unframed](crate::snapshot::unframe).
    pub fn open(message: &'a [u8]) -> Result<Self, Error> {
        let (kind, contents) = envelope::verify(message)?;
        let is_a_frame = kind == Kind::Estimates32 as u8 || kind == Kind::Estimates64 as u8;
        let error = match contents.split_first_chunk() {
            _ if !is_a_frame => SnapshotError::OtherKind,
            _ if kind != Self::KIND as u8 => SnapshotError::OtherFloat,
            Some((&sequence, entries)) if entries.len() % Self::ENTRY == 0 => {
                let frame =
                    Self { sequence: u16::from_le_bytes(sequence), entries, float: PhantomData };
                frame.entries().try_for_each(|entry| entry.map(drop))?;
                return Ok(frame);
            }
            _ => SnapshotError::Invalid,
        };
        Err(error.into())
    }

    /// The sender's number for this frame. A gap shows that frames were lost.
    pub fn sequence(&self) -> u16 {
        self.sequence
    }

    /// Each parameter's estimate, or why it was refused. The ESS follows from the sd and the MCSE;
    /// the quantiles, R-hat and `ess_sd` are not sent and are NaN, and `at_bound` is not sent either.
    pub fn estimates(&self) -> impl Iterator<Item = Result<Estimate<T>, Problem>> + use<'a, T> {
        self.entries().flatten()
    }

    fn entries(
        &self,
    ) -> impl Iterator<Item = Result<Result<Estimate<T>, Problem>, SnapshotError>> + use<'a, T>
    {
        let mut reader = Reader::new(self.entries, true);
        (0..self.entries.len() / Self::ENTRY).map(move |_| {
            let (status, [mean, sd, mcse]) = reader.copy((0_u8, [T::ZERO; 3]));
            let is_spread = |x: T| x > T::ZERO && x.is_finite();
            match status & !MULTIMODAL {
                0 if mean.is_finite() && is_spread(sd) && is_spread(mcse) => Ok(Ok(Estimate {
                    mean,
                    sd,
                    mcse,
                    ess: (sd / mcse) * (sd / mcse),
                    multimodal: status == MULTIMODAL,
                    ..Estimate::UNKNOWN
                })),
                0 => Err(SnapshotError::Invalid),
                code => Problem::from_code(code).map(Err).ok_or(SnapshotError::LaterVersion),
            }
        })
    }
}

impl<T: Float, const N: usize> Summary<T, N> {
    /// A buffer of this size is enough for an [estimate frame](Self::estimate_frame): 51 bytes for
    /// three parameters in `f32`.
    pub const ESTIMATE_FRAME_BYTES: usize =
        framing::max_bytes(envelope::WRAPPING + 2 + N * EstimateFrame::<T>::ENTRY);

    /// Writes each parameter's mean, sd, MCSE and status, with a checksum and framed for a stream.
    ///
    /// Count `sequence` up by one a frame, wrapping. [`EstimateFrame`] and the `chainless` command
    /// read the result.
    pub fn estimate_frame<'a>(
        &self,
        sequence: u16,
        buffer: &'a mut [u8],
    ) -> Result<&'a [u8], Error> {
        framing::frame(buffer, |room| {
            let mut writer = envelope::begin(EstimateFrame::<T>::KIND, room);
            sequence.to_le_bytes().write(&mut writer);
            for estimate in self.estimates() {
                let entry = match estimate {
                    Ok(e) => (MULTIMODAL * u8::from(e.multimodal), [e.mean, e.sd, e.mcse]),
                    Err(problem) => (problem.code(), [T::NAN; 3]),
                };
                entry.write(&mut writer);
            }
            Ok(envelope::end(writer)?)
        })
    }
}
