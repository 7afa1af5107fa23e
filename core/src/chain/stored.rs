//! Saving a chain, and taking it up again.

use rand_core::SeedableRng;

use super::Chain;
use crate::float::AnyFloat;
use crate::kernel::{Kernel, Point};
use crate::snapshot::{Kind, Layout, Reader, Stored, envelope, framing};
use crate::{Error, SnapshotError};

/// How a [restored](Chain::restore) chain goes on. In every case it is ready to sample.
///
/// ```
/// use chainless::{Chain, chain::Resumed};
///
/// let about = |reading: f32| move |x: &[f32; 1]| -(x[0] - reading).abs();
/// let mut buffer = [0; 1024];
/// let bytes = Chain::new(about(1.0), [0.0], 42)?.save(&mut buffer)?;
/// assert_eq!(Chain::new(about(2.0), [0.0], 42)?.restore(bytes)?, Resumed::NewData);
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Resumed {
    /// As the saved chain would have.
    AsSaved,
    /// From the saved position, generator and fit. A release that tunes differently wrote the
    /// snapshot, so the tuner's working state is new and the draws will differ.
    Retuned,
    /// As the saved chain would have after [`update_target`](Chain::update_target), because the
    /// log-density at its position is not what it was. Clear your sinks, and warm up again.
    NewData,
    /// As the saved chain would have, but perhaps with other data. No log-density was saved to
    /// compare, as after a Gibbs update, and the data has no [label](Chain::label_data). Unless you
    /// know that the data is the same, call [`update_target`](Chain::update_target) and clear your sinks.
    Unchecked,
}

impl<D, S: Stored, K: Stored, R: Stored> Chain<D, S, K, R> {
    const LAYOUT: Layout = {
        let mut layout = Layout::named("chain").then::<Point<S>>().then::<R>();
        layout.kind = Kind::Chain;
        layout.room::<u32>(1).then::<K>()
    };

    /// A buffer of this size is always enough for [`save`](Self::save). The target plays no part,
    /// so where it is a closure, write `DefaultChain::<(), f32, 2>::MAX_BYTES`.
    pub const MAX_BYTES: usize = envelope::max_bytes(Self::LAYOUT);

    /// A buffer of this size is always enough for [`save_frame`](Self::save_frame).
    pub const MAX_FRAME_BYTES: usize = framing::max_bytes(Self::MAX_BYTES);
}

// The bounds are on the methods, where the compiler names the part that cannot be stored.
impl<D, S, K, R> Chain<D, S, K, R> {
    /// Writes the position, the generator and all that warm-up has learnt at the start of
    /// `buffer`, and gives the bytes. The target and the kernel's settings are not saved.
    ///
    /// ```
    /// use chainless::{Chain, chain::DefaultChain};
    ///
    /// let log_density = |x: &[f32; 2]| -0.5 * (x[0] * x[0] + x[1] * x[1]);
    /// let mut chain = Chain::new(log_density, [0.0, 0.0], 42)?;
    /// chain.warm_up(437);
    /// let mut buffer = [0; DefaultChain::<(), f32, 2>::MAX_BYTES];
    /// let bytes = chain.save(&mut buffer)?;
    ///
    /// let mut after_sleep = Chain::new(log_density, [0.0, 0.0], 0)?;
    /// after_sleep.restore(bytes)?;
    /// after_sleep.warm_up(563);
    /// chain.warm_up(563);
    /// assert_eq!(after_sleep.position(), chain.position());
    /// # Ok::<(), chainless::Error>(())
    /// ```
    pub fn save<'a>(&self, buffer: &'a mut [u8]) -> Result<&'a [u8], Error>
    where
        S: Stored,
        K: Stored,
        R: Stored,
    {
        let rng = self.rng.as_ref().ok_or(SnapshotError::Idle)?;
        Ok(envelope::seal(Self::LAYOUT, buffer, |writer| {
            self.point.write(writer);
            rng.write(writer);
            self.target_version.write(writer);
            self.kernel.write(writer);
        })?)
    }

    /// [`save`](Self::save) for a stream: the snapshot with no zero byte in it, and one at each end.
    pub fn save_frame<'a>(&self, buffer: &'a mut [u8]) -> Result<&'a [u8], Error>
    where
        S: Stored,
        K: Stored,
        R: Stored,
    {
        framing::frame(buffer, |room| self.save(room))
    }

    /// Becomes the chain that was [saved](Self::save), in place. It may have been
    /// [`idle`](Self::idle). Bytes after the snapshot are ignored.
    ///
    /// Give the target its data first: the density is evaluated to see whether that has changed.
    /// That can miss a change, and after a Gibbs update there is no density to compare, which gives
    /// [`Resumed::Unchecked`]. So if the data can change, [label](Self::label_data) it.
    ///
    /// A snapshot that is refused leaves the chain as it was.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<Resumed, Error>
    where
        S: Stored,
        K: Stored + Kernel<S, D, R>,
        R: Stored + SeedableRng,
    {
        let body = envelope::open(bytes, Self::LAYOUT)?;
        let was_idle = self.rng.is_none();
        self.read(body, false)?;
        self.read(body, true)?;
        if was_idle {
            self.check_settings()?;
            self.read(body, true)?;
        }
        // This fills every cache from the target. Reading again compares them with those that were
        // saved, and undoes whatever else it did.
        self.update_target(|_| ());
        let resumed = self.read(body, true)?;
        // The point holds a density only if it agrees with one that was saved.
        let is_unchecked = matches!(self.point.cached(), AnyFloat::None) && !self.is_labelled();
        if resumed != Resumed::AsSaved {
            let version = self.target_version;
            self.update_target(|_| ());
            if resumed == Resumed::Retuned {
                self.target_version = version;
            }
        }
        Ok(if is_unchecked && resumed != Resumed::NewData { Resumed::Unchecked } else { resumed })
    }
}

impl<D, S: Stored, K: Stored + Kernel<S, D, R>, R: Stored + SeedableRng> Chain<D, S, K, R> {
    /// Starts the kernel, which an idle chain has not done. New data may fault the position.
    fn check_settings(&mut self) -> Result<(), Error> {
        match self.kernel.start(&mut self.point, &mut self.target) {
            Ok(())
            | Err(
                Error::StartOutsideSupport
                | Error::StartUndefined
                | Error::StartOutOfRange { .. }
                | Error::StartOutsideProposal
                | Error::Weight { .. }
                | Error::Unreachable { .. },
            ) => Ok(()),
            Err(error) => {
                self.rng = None;
                Err(error)
            }
        }
    }

    #[inline(never)]
    fn read(&mut self, body: &[u8], loads: bool) -> Result<Resumed, SnapshotError> {
        let reader = &mut Reader::new(body, loads);
        self.point.read(reader);
        let rng = reader.copy(R::from_seed(Default::default()));
        reader.set(&mut self.rng, Some(rng));
        self.target_version.read(reader);
        self.kernel.read(reader);
        reader.finish()?;
        Ok(if reader.saw_new_data {
            Resumed::NewData
        } else if reader.skipped_scratch {
            Resumed::Retuned
        } else {
            Resumed::AsSaved
        })
    }
}
