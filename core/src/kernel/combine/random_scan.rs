//! Picking one kernel at random for each step.
//!
//! The chances do not depend on the state, so the mixture leaves the target invariant if each member
//! does. Source: Tierney (1994), "Markov chains for exploring posterior distributions".

use super::sequence::Sequence;
use crate::kernel::base::{Kernel, Notice, Outcome, Point, Status};
use crate::snapshot::{Layout, Reader, Stored, Writer};
use crate::variate::Generator;
use crate::{Error, Rng, variate};

/// Runs one member of a tuple, array or [`Sweep`](crate::kernel::Sweep) a step, picked at random.
///
/// `N` is the number of weights, and 0 for equal chances. RAM: the members', and 2 bytes a weight.
/// Evaluations: those of the dearest member.
///
/// ```
/// use chainless::kernel::{GaussianWalk, Metropolis, RandomScan};
/// use chainless::{Chain, variate::generator};
///
/// // Modes at ±10. One step in ten tries the mirror image.
/// let log_density = |x: &f32| -0.5 * (x.abs() - 10.0) * (x.abs() - 10.0);
/// let walk = Metropolis::new(GaussianWalk::new(2.4));
/// let mirror = Metropolis::from_fn(|x: &f32, _| (-x, 0.0));
/// let kernel = RandomScan::weighted((walk, mirror), [9, 1]);
/// let mut chain = Chain::with_kernel(log_density, 10.0, kernel, generator(1))?;
/// let mut negative = 0;
/// chain.sample(10_000, |x: &f32| negative += u32::from(*x < 0.0));
/// assert!((4_400..5_600).contains(&negative));
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct RandomScan<K, const N: usize = 0> {
    kernels: K,
    weights: [u16; N],
}

impl<K> RandomScan<K> {
    /// Gives each kernel the same chance.
    pub const fn new(kernels: K) -> Self {
        Self::weighted(kernels, [])
    }
}

impl<K, const N: usize> RandomScan<K, N> {
    /// Gives each kernel a chance in proportion to its weight, which must be at least 1.
    ///
    /// A wrong number of weights does not compile:
    ///
    /// ```compile_fail,E0080
    /// # use chainless::kernel::{GaussianWalk, Metropolis, RandomScan};
    /// # let walk = Metropolis::new(GaussianWalk::new(1.0));
    /// let kernel = RandomScan::weighted((walk, walk), [1, 2, 3]);
    /// chainless::Chain::with_kernel(|x: &f32| -x * x, 0.0, kernel, chainless::variate::generator(1));
    /// ```
    pub const fn weighted(kernels: K, weights: [u16; N]) -> Self {
        Self { kernels, weights }
    }

    /// The kernels, with whatever warm-up has taught them.
    pub const fn kernels(&self) -> &K {
        &self.kernels
    }

    #[inline]
    fn pick(&self, members: usize, rng: &mut impl Rng) -> usize {
        if N == 0 {
            return variate::below(rng, members as u32) as usize;
        }
        let weights = self.weights.iter().map(|&weight| u32::from(weight));
        let mut ticket = variate::below(rng, weights.clone().fold(0, u32::saturating_add));
        for (index, weight) in weights.enumerate() {
            if ticket < weight {
                return index;
            }
            ticket -= weight;
        }
        0
    }
}

impl<S, D, R: Generator, K: Sequence<S, D, R>, const N: usize> Kernel<S, D, R>
    for RandomScan<K, N>
{
    fn start(&mut self, point: &mut Point<S>, target: &mut D) -> Result<(), Error> {
        const { assert!(N == 0 || N == K::LEN, "give one weight for each kernel") };
        if self.weights.contains(&0) {
            return Err(Error::Argument("a random scan's weights must be at least 1"));
        }
        self.kernels.start(point, target)
    }

    #[inline]
    fn step(&mut self, point: &mut Point<S>, target: &mut D, rng: &mut R) -> Outcome {
        let index = self.pick(K::LEN, rng);
        self.kernels.advance_one::<false>(index, point, target, rng)
    }

    #[inline]
    fn tune(&mut self, point: &mut Point<S>, target: &mut D, rng: &mut R) -> Outcome {
        let index = self.pick(K::LEN, rng);
        self.kernels.advance_one::<true>(index, point, target, rng)
    }

    fn notify(&mut self, notice: &mut Notice<'_, S>, point: &mut Point<S>, target: &mut D) {
        self.kernels.notify(notice, point, target);
    }

    #[inline]
    fn status(&self) -> Status {
        self.kernels.status()
    }
}

impl<K: Stored, const N: usize> Stored for RandomScan<K, N> {
    const LAYOUT: Layout = Layout::named("random scan").then::<K>();

    fn write(&self, writer: &mut Writer<'_>) {
        self.kernels.write(writer);
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        self.kernels.read(reader);
    }
}
