//! A mixture of Student-t distributions: its density, and the moves that preserve it.

use crate::kernel::adaptive::compact;
use crate::kernel::adaptive::frame::{Frame, shifted, squared_length};
use crate::math::compile_time::ln;
use crate::{Float, Rng, math};

/// The most components in a mixture, the envelope included.
pub(super) const CAPACITY: usize = 8;

/// The first component is a wide, heavy-tailed envelope around the whole posterior. It keeps the
/// chain from sticking where the others fit badly.
pub(super) const ENVELOPE: usize = 0;
/// The first of the others, which make up the body.
pub(super) const BODY: usize = 1;

#[derive(Clone, Debug)]
pub(super) struct Component<T, const N: usize> {
    pub(super) frame: Frame<T, N>,
    pub(super) weight: T,
    /// The usual length of a local move, as a share of the component's size.
    pub(super) stride: T,
    /// In the body, the weighted density at distance r is (`reach` / (ν + r²))^((ν + N) / 2), up to a constant.
    pub(super) reach: T,
}

#[derive(Clone, Debug)]
pub(super) struct Mixture<T, const N: usize> {
    pub(super) components: [Component<T, N>; CAPACITY],
    pub(super) len: usize,
    /// The constant that the components' reaches leave out.
    pub(super) ln_scale: T,
}

/// A kind of proposal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// A short step within one component.
    Local,
    /// A draw from the mixture.
    Independent,
    /// A draw turned to the far side of its component, so that errors in a mean cancel. Its distance
    /// from the centre stays independent.
    Mirrored,
}

/// A place as the mixture sees it.
#[derive(Clone, Debug)]
pub(super) struct Reading<T> {
    pub(super) ln_density: T,
    /// Each component's share of the density.
    pub(super) shares: [T; CAPACITY],
}

impl<T: Float> Reading<T> {
    pub(super) const ZERO: Self = Self { ln_density: T::ZERO, shares: [T::ZERO; CAPACITY] };
}

impl<T: Float, const N: usize> Component<T, N> {
    const ZERO: Self =
        Self { frame: Frame::ZERO, weight: T::ZERO, stride: T::ZERO, reach: T::ZERO };
}

impl<T: Float, const N: usize> Mixture<T, N> {
    pub(super) const EMPTY: Self =
        Self { components: [Component::ZERO; CAPACITY], len: 0, ln_scale: T::ZERO };

    /// Degrees of freedom ν. They share N's parity, so a density is a whole power and needs no `exp`.
    const ENVELOPE_DOF: u32 = 2 + N as u32 % 2;
    const BODY_DOF: u32 = Self::ENVELOPE_DOF + 8;

    fn whole_dof(index: usize) -> u32 {
        if index == ENVELOPE { Self::ENVELOPE_DOF } else { Self::BODY_DOF }
    }

    pub(super) fn dof(index: usize) -> T {
        T::from_u32(Self::whole_dof(index))
    }

    /// (ν + N) / 2.
    pub(super) fn power(index: usize) -> T {
        T::of(0.5) * (Self::dof(index) + T::from_u32(N as u32))
    }

    pub(super) fn live(&self) -> impl Iterator<Item = &Component<T, N>> {
        self.components.iter().take(self.len)
    }

    pub(super) fn body(&self) -> impl Iterator<Item = &Component<T, N>> {
        self.components.get(BODY..self.len).unwrap_or(&[]).iter()
    }

    pub(super) fn live_mut(&mut self) -> impl Iterator<Item = &mut Component<T, N>> {
        self.components.iter_mut().take(self.len)
    }

    /// The component at `index`. The remainder spares firmware a bounds check that could panic.
    pub(super) fn at(&self, index: usize) -> &Component<T, N> {
        &self.components[index % CAPACITY]
    }

    pub(super) fn at_mut(&mut self, index: usize) -> &mut Component<T, N> {
        &mut self.components[index % CAPACITY]
    }

    /// Makes the weights sum to 1, and the density follow any change to a weight or a frame.
    pub(super) fn normalise(&mut self) {
        let total: T = self.live().map(|component| component.weight).sum();
        self.live_mut().for_each(|component| component.weight /= total);
        let ln_height = |c: &Component<T, N>| math::ln(c.weight) - c.frame.shape.ln_det();
        let ln_envelope = ln_height(self.at(ENVELOPE)) + T::of(Self::LN_ENVELOPE_NORM);
        self.ln_scale = ln_envelope;
        for component in self.live_mut() {
            component.reach = math::exp((ln_height(component) - ln_envelope) / Self::power(BODY));
        }
    }

    /// ln of the envelope's normalising constant ν^(ν/2) Γ((ν + N)/2) / Γ(ν/2), over a body's.
    const LN_ENVELOPE_NORM: f64 = {
        let (mut dof, body) = (Self::ENVELOPE_DOF as f64, Self::BODY_DOF as f64);
        let mut sum = 0.5 * (dof * ln(dof) - body * ln(body));
        while dof < body {
            sum -= ln((dof + N as f64) / dof);
            dof += 2.0;
        }
        sum
    };

    /// The log-density at `x` of one component with this frame, on the scale of [`Self::read`].
    #[inline(never)]
    pub(super) fn ln_density_alone(frame: &Frame<T, N>, x: &[T; N]) -> T {
        -frame.shape.ln_det()
            - Self::power(BODY) * math::ln(Self::dof(BODY) + frame.bent_distance(x))
    }

    pub(super) fn read(&self, x: &[T; N]) -> Reading<T> {
        let mut top = T::MIN_POSITIVE;
        let mut shares: [T; CAPACITY] = core::array::from_fn(|index| {
            if index >= self.len {
                return T::ZERO;
            }
            let spread = Self::dof(index) + self.at(index).frame.bent_distance(x);
            let root = if index == ENVELOPE {
                math::exp(-Self::power(ENVELOPE) / Self::power(BODY) * math::ln(spread))
            } else {
                self.at(index).reach / spread
            };
            top = root.at_least(top);
            root
        });
        let (to_top, mut total) = (T::ONE / top, T::ZERO);
        for share in shares.iter_mut().take(self.len) {
            *share = math::powi(*share * to_top, (Self::BODY_DOF as i32 + N as i32) / 2);
            total += *share;
        }
        let to_total = T::ONE / total;
        Reading {
            ln_density: self.ln_scale + Self::power(BODY) * math::ln(top) + math::ln(total),
            shares: shares.map(|share| share * to_total),
        }
    }

    /// A component, drawn by its share of a reading, or by its weight if there is none.
    pub(super) fn pick(&self, reading: Option<&Reading<T>>, rng: &mut impl Rng) -> usize {
        let mut left = compact::unit::<T>(rng);
        let reached = |&index: &usize| {
            left -= reading.map_or(self.at(index).weight, |it| it.shares[index % CAPACITY]);
            left < T::ZERO
        };
        (BODY..self.len).find(reached).unwrap_or(ENVELOPE)
    }

    /// A proposal from `z`, a place in the frame of the component `owner`. Every kind is reversible
    /// with respect to the mixture.
    pub(super) fn propose(
        &self,
        kind: Kind,
        owner: usize,
        z: &[T; N],
        rng: &mut impl Rng,
    ) -> [T; N] {
        // A Student-t is a normal with a random scale. A local move draws that scale given z, and
        // takes a Crank–Nicolson step; a global one keeps nothing of z.
        let (index, length, known_dof, known_squares) = if kind == Kind::Local {
            // Lengths vary, since the best one varies from place to place.
            let root = T::of(0.4) + compact::unit(rng);
            let length = (self.at(owner).stride * root * root).at_most(T::ONE);
            (owner, length, N as u32, squared_length(z))
        } else {
            (self.pick(None, rng), T::ONE, 0, T::ZERO)
        };
        let chi_squared = compact::chi_squared(rng, Self::whole_dof(index) + known_dof);
        let mut scale = length * math::sqrt((Self::dof(index) + known_squares) / chi_squared);
        let noise: [T; N] = compact::normals(rng);
        if kind == Kind::Mirrored && noise.iter().zip(z).map(|(&a, &b)| a * b).sum::<T>() > T::ZERO
        {
            scale = -scale;
        }
        let kept = if kind == Kind::Local { math::sqrt(T::ONE - length * length) } else { T::ZERO };
        self.at(index).frame.bend(&shifted(&z.map(|z| kept * z), scale, &noise))
    }
}
