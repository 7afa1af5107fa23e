//! Proposals that are reversible with respect to a mixture of Student-t distributions.
//!
//! Each starts by drawing the *owner* of the present position, a component, by its responsibility.
//! Under the mixture, the position's z in its owner's coordinates is then a standard Student-t.

use crate::kernel::adapt::mixture::{Chosen, Mixture};
use crate::vector::{dot, shifted, squared_length};
use crate::{Float, Rng, math, variate};

/// A Crank–Nicolson step's size is its component's, times the square of a uniform draw from this to
/// one more. The best size varies from place to place. Fitted.
const LEAST_JITTER: f64 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    /// A draw from the mixture.
    Independent,
    /// A draw whose z is turned to the far side from the present one, so that errors in a mean cancel.
    /// Its density is doubled where the two have a negative product, which is the same both ways.
    Antithetic,
    /// A preconditioned Crank–Nicolson step within the owner (Cotter, Roberts, Stuart and White 2013,
    /// "MCMC methods for functions"). A Student-t is a normal with a random scale, so the step first
    /// draws that scale given z (Nishihara, Murray and Adams 2014, "Parallel MCMC with generalized
    /// elliptical slice sampling").
    CrankNicolson,
}

impl Kind {
    pub(super) fn propose<T: Float, const N: usize>(
        self,
        x: &[T; N],
        owner: &Chosen<'_, T, N>,
        mixture: &Mixture<T, N>,
        rng: &mut impl Rng,
    ) -> [T; N] {
        let z = owner.component.map.inverse(x);
        if self == Self::CrankNicolson {
            let jitter = T::of(LEAST_JITTER) + variate::unit(rng);
            let size = (owner.component.step_size * jitter * jitter).at_most(T::ONE);
            let squares = T::from_u32(owner.dof) + squared_length(&z);
            let (scale, noise) = student_noise(owner.dof + N as u32, squares, rng);
            let kept = math::sqrt(T::ONE - size * size);
            owner.component.map.forward(&shifted(&z.map(|z| kept * z), size * scale, &noise))
        } else {
            let Chosen { component, dof, .. } = mixture.choose(rng);
            let (scale, noise) = student_noise(dof, T::from_u32(dof), rng);
            let is_turned = self == Self::Antithetic && dot(&noise, &z) > T::ZERO;
            let scale = if is_turned { -scale } else { scale };
            component.map.forward(&noise.map(|noise| scale * noise))
        }
    }
}

/// The scale √(`squares` / χ²), for a χ² with `dof` degrees of freedom, and N standard normals.
fn student_noise<T: Float, const N: usize>(
    dof: u32,
    squares: T,
    rng: &mut impl Rng,
) -> (T, [T; N]) {
    let half_chi_squared = variate::standard_gamma(rng, T::of(0.5) * T::from_u32(dof));
    (math::sqrt(T::of(0.5) * squares / half_chi_squared), variate::standard_normals(rng))
}
