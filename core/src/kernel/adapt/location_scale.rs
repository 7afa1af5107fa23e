//! A location and a scale: the coordinates in which a posterior looks like a unit normal.
//!
//! They are learnt one draw at a time, as those of a Student-t distribution, by the recursion of
//! Andrieu and Thoms (2008), "A tutorial on adaptive MCMC". Each draw is weighted as in the EM
//! algorithm for that distribution, so a far one cannot wreck the scale.

use super::Scale;
use super::scale::limited;
use crate::kernel::base::{Candidate, Outcome, Point};
use crate::matrix::Cholesky;
use crate::snapshot::{Floats, Layout, Reader, Stored, Writer};
use crate::vector::{difference, shifted, squared_length};
use crate::{Float, Rng, Target, math, variate};

/// A random walk on a normal mixes best with steps of this many sds over √N (Roberts, Gelman and
/// Gilks 1997, "Weak convergence and optimal scaling of random walk Metropolis algorithms").
const OPTIMAL_STEP: f64 = 2.38;

#[derive(Clone, Debug)]
pub(crate) struct LocationScale<T, const N: usize, L = Cholesky<T, N>> {
    pub location: [T; N],
    pub scale: L,
}

impl<T: Float, const N: usize, L: Scale<T, N>> LocationScale<T, N, L> {
    pub const ZERO: Self = Self { location: [T::ZERO; N], scale: L::ZERO };

    /// Becomes `other`, in place. Inlined, the copy would lose its proof that the two do not overlap,
    /// and link a `memmove` of 1.5 KiB.
    #[inline(never)]
    pub fn copy(&mut self, other: &Self)
    where
        L: Clone,
    {
        self.location = other.location;
        self.scale.clone_from(&other.scale);
    }

    /// Where `x` lies in these coordinates.
    pub fn whiten(&self, x: &[T; N]) -> [T; N] {
        self.scale.whiten(&difference(x, &self.location))
    }

    /// Whether `x` is further out than a normal's draws are once in 10⁸, for any N.
    pub fn is_far_from(&self, x: &[T; N]) -> bool {
        squared_length(&self.whiten(x)) > T::from_u32(30 + 4 * N as u32)
    }

    /// `x` plus normal noise of `size` times this scale.
    pub fn perturb(&self, x: &[T; N], size: T, rng: &mut impl Rng) -> [T; N] {
        shifted(x, size, &self.scale.colour(&variate::standard_normals(rng)))
    }

    /// A step of random-walk Metropolis, `step_size` times as long as is best for a normal.
    pub fn walk(
        &self,
        step_size: T,
        point: &mut Point<[T; N]>,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) -> Outcome {
        let size = step_size * (T::of(OPTIMAL_STEP) / math::sqrt(T::from_u32(N as u32)));
        let position = self.perturb(point.position(), size, rng);
        Candidate::new(position, target).offer(point, target, T::ZERO, rng)
    }

    pub fn enlarge(&mut self, factor: T) {
        (0..N).for_each(|axis| self.scale.stretch(axis, |_| factor));
    }

    /// Moves towards the draw `x`, as a Student-t distribution with `dof` degrees of freedom.
    pub fn learn(&mut self, x: &[T; N], rate: T, dof: T) {
        let z = self.whiten(x);
        if let Some(Update { decay, gain }) = Update::new::<N>(squared_length(&z), rate, dof) {
            let offset = self.scale.rank_one_update(&z, gain, decay);
            self.location = shifted(&self.location, gain, &offset);
        }
    }
}

/// The share of itself that a fit gives up for one draw, and the share that the draw gets.
pub(super) struct Update<T> {
    pub decay: T,
    pub gain: T,
}

impl<T: Float> Update<T> {
    /// For a draw at this squared `distance`, if that is finite. A negative `rate` moves away from it.
    pub fn new<const N: usize>(distance: T, rate: T, dof: T) -> Option<Self> {
        let weight = (dof + T::from_u32(N as u32)) / (dof + distance);
        let decay = limited(rate, (weight * distance).at_least(T::ONE));
        distance.is_finite().then_some(Self { decay, gain: decay * weight })
    }
}

impl<T: Float, const N: usize, L: Stored> Stored for LocationScale<T, N, L> {
    const LAYOUT: Layout = Layout::named("frame").room::<T>(N).then::<L>();

    fn write(&self, writer: &mut Writer<'_>) {
        self.location.write(writer);
        self.scale.write(writer);
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        reader.read_with(Floats::Finite, &mut self.location);
        reader.read_with(Floats::Positive, &mut self.scale);
    }
}
