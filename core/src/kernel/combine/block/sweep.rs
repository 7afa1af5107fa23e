//! Updating the elements of an array one at a time, each as a [block](super).

use super::given::within;
use super::{Element, Given, Part, part_status, read_within};
use crate::Error;
use crate::kernel::base::{Kernel, Notice, Outcome, Point, Status};
use crate::kernel::combine::sequence::{Sequence, advance, advance_all};
use crate::snapshot::{Layout, Reader, Stored, Writer};

/// Applies the first kernel to the first element of an array, the second to the second, and so on.
///
/// Each kernel tunes to its own element. Inside a [`RandomScan`](crate::kernel::RandomScan), a
/// step updates one element only. RAM and evaluations: the sum of the kernels'.
///
/// ```
/// use chainless::kernel::{GaussianWalk, Metropolis, Sweep};
/// use chainless::{Chain, variate::generator};
///
/// let log_density = |x: &[f32; 20]| -0.5 * x.iter().map(|x| x * x).sum::<f32>();
/// let kernel = Sweep::new([Metropolis::new(GaussianWalk::new(2.4)); 20]);
/// let mut chain = Chain::with_kernel(log_density, [30.0; 20], kernel, generator(1))?;
/// chain.warm_up(200);
/// assert!(chain.position().iter().all(|x| x.abs() < 5.0));
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Sweep<K, const N: usize> {
    kernels: [K; N],
}

impl<K, const N: usize> Sweep<K, N> {
    /// A sweep with one kernel for each element.
    pub const fn new(kernels: [K; N]) -> Self {
        Self { kernels }
    }

    /// The kernels, with whatever warm-up has taught them.
    pub const fn kernels(&self) -> &[K; N] {
        &self.kernels
    }
}

impl<E: Clone, D, R, K, const N: usize> Kernel<[E; N], D, R> for Sweep<K, N>
where
    K: for<'a> Kernel<E, Given<'a, [E; N], D, Element>, R>,
{
    fn start(&mut self, point: &mut Point<[E; N]>, target: &mut D) -> Result<(), Error> {
        for (index, kernel) in self.kernels.iter_mut().enumerate() {
            within(&Element(index), point, target, |point, given| kernel.start(point, given))
                .map_err(|error| match error {
                    Error::StartOutOfRange { .. } => Error::StartOutOfRange { index: index as u32 },
                    other => other,
                })?;
        }
        Ok(())
    }

    #[inline]
    fn step(&mut self, point: &mut Point<[E; N]>, target: &mut D, rng: &mut R) -> Outcome {
        advance_all::<false, _, _, _, _>(self, point, target, rng)
    }

    #[inline]
    fn tune(&mut self, point: &mut Point<[E; N]>, target: &mut D, rng: &mut R) -> Outcome {
        advance_all::<true, _, _, _, _>(self, point, target, rng)
    }

    fn notify(
        &mut self,
        notice: &mut Notice<'_, [E; N]>,
        point: &mut Point<[E; N]>,
        target: &mut D,
    ) {
        for (index, kernel) in self.kernels.iter_mut().enumerate() {
            let element = Element(index);
            let notice = &mut notice.about(|state| element.of(state));
            within(&element, point, target, |point, given| kernel.notify(notice, point, given));
        }
    }

    #[inline]
    fn status(&self) -> Status {
        part_status(Status::of_all(self.kernels.iter().map(K::status)))
    }
}

impl<E: Clone, D, R, K, const N: usize> Sequence<[E; N], D, R> for Sweep<K, N>
where
    K: for<'a> Kernel<E, Given<'a, [E; N], D, Element>, R>,
{
    const LEN: usize = N;

    #[inline]
    fn advance_one<const TUNE: bool>(
        &mut self,
        index: usize,
        point: &mut Point<[E; N]>,
        target: &mut D,
        rng: &mut R,
    ) -> Outcome {
        let Some(kernel) = self.kernels.get_mut(index) else {
            return Outcome::NONE;
        };
        within(&Element(index), point, target, |point, given| {
            advance::<TUNE, _, _, _>(kernel, point, given, rng)
        })
    }
}

impl<K: Stored, const N: usize> Stored for Sweep<K, N> {
    const LAYOUT: Layout = Layout::named("sweep").then::<[K; N]>();

    fn write(&self, writer: &mut Writer<'_>) {
        self.kernels.write(writer);
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        read_within(&mut self.kernels, reader);
    }
}
