//! The target of one part of the state, given the rest.

use super::Part;
use crate::kernel::base::Point;
use crate::target::Gradient;
use crate::{Rng, Target};

/// What a kernel inside a [`Block`](super::Block) or a [`Sweep`](super::Sweep) gets as its target:
/// the chain's target, with the rest of the state held fixed.
///
/// It is a [`Target`] over the part whenever the chain's is one over the state. A Gibbs
/// conditional inside a block gets it as its data; make that kernel with
/// [`Gibbs::new`](crate::kernel::Gibbs::new), as `from_fn` cannot take data that borrows afresh.
///
/// ```
/// use chainless::kernel::{Gibbs, Given, Sweep, plumbing::Element};
/// use chainless::{Chain, DefaultRng, Error, variate};
///
/// type Pair = [f32; 2];
///
/// /// Each level is its own reading, plus noise of sd 1.
/// fn draw(level: &mut f32, given: &Given<Pair, Pair, Element>, rng: &mut DefaultRng) -> Result<(), Error> {
///     *level = given.target()[given.part().index()] + variate::standard_normal::<f32>(rng);
///     Ok(())
/// }
/// let kernel = Sweep::new([Gibbs::new(draw); 2]);
/// let mut chain = Chain::with_kernel([-50.0, 50.0], [0.0; 2], kernel, variate::generator(1))?;
/// chain.sample(10, |x: &[f32; 2]| assert!(x[0] < -40.0 && x[1] > 40.0));
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Debug)]
pub struct Given<'a, S, D, P> {
    state: &'a mut S,
    target: &'a mut D,
    part: &'a P,
}

impl<S, D, P> Given<'_, S, D, P> {
    /// The whole state. Read only the rest from it: the part may hold a rejected proposal.
    pub fn state(&self) -> &S {
        self.state
    }

    /// The target of the whole state.
    pub fn target(&self) -> &D {
        self.target
    }

    /// The part that is being updated.
    pub fn part(&self) -> &P {
        self.part
    }
}

impl<S, D: Target<S>, P: Part<S>> Target<P::Value> for Given<'_, S, D, P> {
    type Float = D::Float;

    #[inline]
    fn log_density(&mut self, value: &P::Value) -> D::Float {
        self.part.of(self.state).clone_from(value);
        self.target.log_density(self.state)
    }

    #[inline]
    fn log_prior_and_likelihood(&mut self, value: &P::Value) -> (D::Float, D::Float) {
        self.part.of(self.state).clone_from(value);
        self.target.log_prior_and_likelihood(self.state)
    }

    fn scatter(&mut self, value: &mut P::Value, rng: &mut dyn Rng) -> bool {
        let Some(mut whole) = self.part.copy_whole(self.state) else { return false };
        self.part.of(&mut whole).clone_from(value);
        let is_scattered = self.target.scatter(&mut whole, rng);
        if is_scattered {
            value.clone_from(self.part.of(&mut whole));
        }
        is_scattered
    }
}

impl<S, D: Gradient<S>, P: Part<S>> Gradient<P::Value> for Given<'_, S, D, P> {
    #[inline]
    fn log_density_and_gradient(&mut self, value: &P::Value) -> (D::Float, P::Value) {
        self.part.of(self.state).clone_from(value);
        let (log_density, mut gradient) = self.target.log_density_and_gradient(self.state);
        (log_density, self.part.of(&mut gradient).clone())
    }

    #[inline]
    fn wrap(&mut self, value: &mut P::Value) {
        self.part.of(self.state).clone_from(value);
        self.target.wrap(self.state);
        value.clone_from(self.part.of(self.state));
    }
}

/// Lets `visit` work on one part of `point`, with the target given the rest.
#[inline]
pub(super) fn within<S, D, P: Part<S>, V>(
    part: &P,
    point: &mut Point<S>,
    target: &mut D,
    visit: impl FnOnce(&mut Point<P::Value>, &mut Given<'_, S, D, P>) -> V,
) -> V {
    point.focus(
        |state| part.of(state),
        |point, state| visit(point, &mut Given { state, target, part }),
    )
}
