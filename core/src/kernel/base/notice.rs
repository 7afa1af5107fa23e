//! What a kernel is told from outside.

use super::{DifferentialMove, SharedPeriod};

/// A message to a kernel from the chain, a driver or a wrapper. Most kernels act only on new data.
///
/// ```
/// use chainless::kernel::{AdaptiveWalk, Kernel, Notice, Phase, Point};
///
/// let mut target = |x: &[f32; 1]| -x[0].abs();
/// let (mut walk, mut point) = (AdaptiveWalk::new(), Point::new([0.0]));
/// Kernel::<_, _>::start(&mut walk, &mut point, &mut target)?;
/// Kernel::<_, _>::notify(&mut walk, &mut Notice::NewData, &mut point, &mut target);
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub enum Notice<'a, S> {
    /// The target has changed. The point has already forgotten its density.
    NewData,
    /// [`Tempering`](crate::kernel::Tempering) wants a long move proposed. The point is a copy: edit
    /// it, or leave it if the kernel's part of the state is not continuous.
    Propose(DifferentialMove<'a, S>),
    /// Several chains are about to be pooled, and must report a periodic value in the same period.
    Align(&'a mut SharedPeriod),
}

impl<S> Notice<'_, S> {
    /// The same notice, for a kernel that sees only the `part` of the state.
    pub(crate) fn about<V>(&mut self, part: impl Fn(&mut S) -> &mut V) -> Notice<'_, V> {
        match self {
            Self::NewData => Notice::NewData,
            Self::Propose(DifferentialMove { guides: [a, b], rng }) => {
                Notice::Propose(DifferentialMove { guides: [part(a), part(b)], rng: *rng })
            }
            Self::Align(period) => Notice::Align(period),
        }
    }
}
