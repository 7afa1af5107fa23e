//! Applying a kernel to part of the state while the rest stays fixed.
//!
//! The kernel leaves the part's conditional distribution invariant, and the rest does not move, so the
//! joint distribution is invariant too. Source: Tierney (1994), "Markov chains for exploring posterior
//! distributions".

mod given;
mod part;
mod sweep;

pub use given::Given;
pub use part::{AsArray, Element, Part, Scattered, Span};
pub use sweep::Sweep;

use crate::Error;
use crate::kernel::base::{Kernel, Notice, Outcome, Point, Status};
use crate::snapshot::{Layout, Reader, Stored, Writer};
use given::within;

/// Applies any kernel, tuning included, to one part of the state.
///
/// The kernel sees the part as its whole state, and the joint density as its target. A tuple of
/// blocks and [`Gibbs`](crate::kernel::Gibbs) updates is Metropolis-within-Gibbs. Blocks nest, and an
/// error's coordinate counts from the start of the part.
///
/// RAM and evaluations: the kernel's, with a copy of the part on the stack.
///
/// ```
/// use chainless::kernel::{Block, Flip, GaussianWalk, Metropolis};
/// use chainless::{Chain, variate::generator};
///
/// struct State {
///     level: f32,
///     heated: bool,
/// }
///
/// let log_density = |s: &State| {
///     let offset = s.level - if s.heated { 1.0 } else { 0.0 };
///     -0.5 * offset * offset
/// };
/// let kernel = (
///     Block::new(|s: &mut State| &mut s.level, Metropolis::new(GaussianWalk::new(2.4))),
///     Block::new(|s: &mut State| &mut s.heated, Metropolis::new(Flip)),
/// );
/// let start = State { level: 0.0, heated: false };
/// let mut chain = Chain::with_kernel(log_density, start, kernel, generator(1))?;
/// let mut sum = 0.0;
/// chain.sample(10_000, |s: &State| sum += s.level);
/// assert!((sum / 10_000.0 - 0.5).abs() < 0.12);
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Block<P, K> {
    part: P,
    kernel: K,
}

impl<P, K> Block<P, K> {
    /// Applies `kernel` to the field or element that `part` points to. It must point to the same
    /// place each time, and change nothing.
    ///
    /// To name the block's type, let `P` be a function pointer: `fn(&mut State) -> &mut f32`.
    pub const fn new<S, B>(part: P, kernel: K) -> Self
    where
        P: Fn(&mut S) -> &mut B,
    {
        Self { part, kernel }
    }

    /// Lets the kernel look for other modes where the target would
    /// [`scatter`](crate::Target::scatter) the state, which must be `Clone`.
    ///
    /// Only [`new`](Self::new) needs this: the other blocks, and sweeps, do so anyway.
    ///
    /// ```
    /// use chainless::kernel::{Auto, Block};
    /// use chainless::{Chain, variate::generator};
    ///
    /// let kernel = Block::new(|s: &mut ([f32; 1], u8)| &mut s.0, Auto::new()).with_scatter();
    /// Chain::with_kernel(|s: &([f32; 1], u8)| -s.0[0].abs(), ([0.0], 7), kernel, generator(1))?;
    /// # Ok::<(), chainless::Error>(())
    /// ```
    pub fn with_scatter(self) -> Block<Scattered<P>, K> {
        Block { part: Scattered(self.part), kernel: self.kernel }
    }

    /// The kernel, with whatever warm-up has taught it.
    pub const fn kernel(&self) -> &K {
        &self.kernel
    }
}

impl<K> Block<AsArray, K> {
    /// Applies a kernel made for arrays, such as an adaptive one, to a single value.
    ///
    /// ```
    /// use chainless::kernel::{Block, GaussianWalk, Metropolis};
    /// use chainless::{Chain, variate::generator};
    ///
    /// let kernel = Block::scalar(Metropolis::new(GaussianWalk::per_axis([2.4])));
    /// Chain::with_kernel(|x: &f32| -x * x, 0.0, kernel, generator(1))?.warm_up(10);
    /// # Ok::<(), chainless::Error>(())
    /// ```
    pub const fn scalar(kernel: K) -> Self {
        Self { part: AsArray, kernel }
    }
}

impl<K> Block<(), K> {
    /// Applies `kernel` to the `LEN` elements of an array that begin at `START`.
    ///
    /// ```
    /// use chainless::kernel::{Block, GaussianWalk, Metropolis};
    /// use chainless::{Chain, variate::generator};
    ///
    /// let kernel = Block::span::<1, 2>(Metropolis::new(GaussianWalk::new(1.0)));
    /// let mut chain = Chain::with_kernel(|_: &[f32; 4]| 0.0_f32, [0.0; 4], kernel, generator(1))?;
    /// chain.warm_up(1);
    /// assert_eq!(chain.position().map(|x| x != 0.0), [false, true, true, false]);
    /// # Ok::<(), chainless::Error>(())
    /// ```
    ///
    /// A run that does not fit does not compile:
    ///
    /// ```compile_fail,E0080
    /// # use chainless::kernel::{Block, GaussianWalk, Metropolis};
    /// let kernel = Block::span::<3, 2>(Metropolis::new(GaussianWalk::new(1.0)));
    /// chainless::Chain::with_kernel(|_: &[f32; 4]| 0.0_f32, [0.0; 4], kernel, chainless::variate::generator(1));
    /// ```
    pub const fn span<const START: usize, const LEN: usize>(
        kernel: K,
    ) -> Block<Span<START, LEN>, K> {
        Block { part: Span, kernel }
    }
}

impl<S, D, R, P, K> Kernel<S, D, R> for Block<P, K>
where
    P: Part<S>,
    K: for<'a> Kernel<P::Value, Given<'a, S, D, P>, R>,
{
    fn start(&mut self, point: &mut Point<S>, target: &mut D) -> Result<(), Error> {
        within(&self.part, point, target, |point, given| self.kernel.start(point, given))
    }

    #[inline]
    fn step(&mut self, point: &mut Point<S>, target: &mut D, rng: &mut R) -> Outcome {
        within(&self.part, point, target, |point, given| self.kernel.step(point, given, rng))
    }

    #[inline]
    fn tune(&mut self, point: &mut Point<S>, target: &mut D, rng: &mut R) -> Outcome {
        within(&self.part, point, target, |point, given| self.kernel.tune(point, given, rng))
    }

    fn notify(&mut self, notice: &mut Notice<'_, S>, point: &mut Point<S>, target: &mut D) {
        let notice = &mut notice.about(|state| self.part.of(state));
        within(&self.part, point, target, |point, given| self.kernel.notify(notice, point, given));
    }

    #[inline]
    fn status(&self) -> Status {
        part_status(self.kernel.status())
    }
}

/// The status of a kernel that moves only a part. It cannot speak for the coordinates of the rest.
fn part_status(status: Status) -> Status {
    Status { parameter: None, is_coordinate_free: false, ..status }
}

impl<P, K: Stored> Stored for Block<P, K> {
    const LAYOUT: Layout = Layout::named("block").then::<K>();

    fn write(&self, writer: &mut Writer<'_>) {
        self.kernel.write(writer);
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        read_within(&mut self.kernel, reader);
    }
}

/// Reads kernels that see only a part of the position.
fn read_within(kernels: &mut impl Stored, reader: &mut Reader<'_>) {
    let whole = reader.anchor.position.take();
    kernels.read(reader);
    reader.anchor.position = whole;
}
