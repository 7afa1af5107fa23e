//! A mixture of Student-t distributions that approximates the posterior.
//!
//! Each component is a standard Student-t pushed through a [transport map](transport). The first is
//! *defensive*: wide, heavy-tailed and never dropped, it bounds the importance weights where the others
//! fit badly (Hesterberg 1995, "Weighted average importance sampling and defensive mixture
//! distributions"). The others make up the *body*.

mod birth_death;
mod fit;
mod stored;
mod transport;

pub(crate) use fit::{MixtureFit, Transition, Weighted};
pub(crate) use transport::TransportMap;

use super::location_scale::LocationScale;
use crate::math::compile_time::ln;
use crate::vector::squared_length;
use crate::{Float, Rng, math, variate};
use fit::Usage;

/// The most components, the defensive one included. Each takes about N² floats.
const CAPACITY: usize = 8;

/// The defensive component's degrees of freedom: as few as leave a mean. Both these numbers grow by 1
/// for an odd N, so that a density is a whole power and needs no `exp`.
const DEFENSIVE_DOF: u32 = 2;
/// The body's degrees of freedom. Fitted.
const BODY_DOF: u32 = 10;

#[derive(Clone, Debug)]
pub(crate) struct Component<T, const N: usize> {
    pub map: TransportMap<T, N>,
    /// The usual size of a Crank–Nicolson step within it.
    pub step_size: T,
    weight: T,
    /// In the body, the weighted density at distance r is (`numerator` / (ν + r²))^((ν + N) / 2), times
    /// the mixture's constant.
    numerator: T,
    usage: Usage<T>,
}

#[derive(Clone, Debug)]
pub(crate) struct Mixture<T, const N: usize> {
    components: [Component<T, N>; CAPACITY],
    len: usize,
    /// ln of the constant that the numerators leave out.
    ln_constant: T,
}

/// The mixture's density at one place.
#[derive(Clone, Debug)]
pub(crate) struct Density<T> {
    /// Its logarithm, up to a constant that depends only on N.
    pub ln: T,
    /// Each component's share of it.
    responsibilities: [T; CAPACITY],
}

impl<T: Float> Density<T> {
    pub const ZERO: Self = Self { ln: T::ZERO, responsibilities: [T::ZERO; CAPACITY] };

    /// The defensive component's responsibility.
    pub fn defensive_share(&self) -> T {
        self.responsibilities[0]
    }
}

/// A component that has been drawn, with its place in the mixture and its degrees of freedom.
pub(crate) struct Chosen<'a, T, const N: usize> {
    pub component: &'a Component<T, N>,
    pub index: usize,
    pub dof: u32,
}

impl<T: Float, const N: usize> Component<T, N> {
    const ZERO: Self = Self {
        map: TransportMap::ZERO,
        step_size: T::ZERO,
        weight: T::ZERO,
        numerator: T::ZERO,
        usage: Usage::ZERO,
    };
}

impl<T: Float, const N: usize> Mixture<T, N> {
    const EMPTY: Self =
        Self { components: [Component::ZERO; CAPACITY], len: 0, ln_constant: T::ZERO };

    const DEFENSIVE_DOF: u32 = DEFENSIVE_DOF + N as u32 % 2;
    const BODY_DOF: u32 = BODY_DOF + N as u32 % 2;
    /// The body's (ν + N) / 2.
    const POWER: u32 = (Self::BODY_DOF + N as u32) / 2;
    /// The defensive component's (ν + N) / 2, over the body's.
    const DEFENSIVE_POWER: f64 = (Self::DEFENSIVE_DOF as f64 + N as f64) / (2 * Self::POWER) as f64;

    /// ln of the defensive component's normalising constant ν^(ν/2) Γ((ν + N)/2) / Γ(ν/2), over the body's.
    const LN_DEFENSIVE_CONSTANT: f64 = {
        let (mut dof, body) = (Self::DEFENSIVE_DOF as f64, Self::BODY_DOF as f64);
        let mut sum = 0.5 * (dof * ln(dof) - body * ln(body));
        while dof < body {
            sum -= ln((dof + N as f64) / dof);
            dof += 2.0;
        }
        sum
    };

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn is_full(&self) -> bool {
        self.len == CAPACITY
    }

    pub fn defensive(&self) -> &Component<T, N> {
        &self.components[0]
    }

    pub fn body(&self) -> &[Component<T, N>] {
        self.components.get(1..self.len).unwrap_or_default()
    }

    fn all(&self) -> &[Component<T, N>] {
        self.components.get(..self.len).unwrap_or_default()
    }

    fn all_mut(&mut self) -> &mut [Component<T, N>] {
        self.components.get_mut(..self.len).unwrap_or_default()
    }

    /// Makes the weights sum to 1, and the density follow any change to a weight or a map.
    fn normalise(&mut self) {
        let total: T = self.all().iter().map(|component| component.weight).sum();
        self.all_mut().iter_mut().for_each(|component| component.weight /= total);
        let ln_peak = |c: &Component<T, N>| math::ln(c.weight) - c.map.affine.scale.ln_det();
        let ln_constant = ln_peak(self.defensive()) + T::of(Self::LN_DEFENSIVE_CONSTANT);
        self.ln_constant = ln_constant;
        for component in self.all_mut().iter_mut().skip(1) {
            let ln_numerator = (ln_peak(component) - ln_constant) / T::from_u32(Self::POWER);
            component.numerator = math::exp(ln_numerator);
        }
    }

    pub fn density(&self, x: &[T; N]) -> Density<T> {
        // Each term is first found as a root, and the largest is taken out before they are raised.
        let mut terms = [T::ZERO; CAPACITY];
        let spread = T::from_u32(Self::DEFENSIVE_DOF) + self.defensive().map.squared_distance(x);
        terms[0] = math::exp(-T::of(Self::DEFENSIVE_POWER) * math::ln(spread));
        let mut largest = terms[0].at_least(T::MIN_POSITIVE);
        for (term, component) in terms.iter_mut().skip(1).zip(self.body()) {
            let spread = T::from_u32(Self::BODY_DOF) + component.map.squared_distance(x);
            *term = component.numerator / spread;
            largest = term.at_least(largest);
        }
        let (per_largest, mut total) = (T::ONE / largest, T::ZERO);
        for term in terms.iter_mut().take(self.len) {
            *term = math::powi(*term * per_largest, Self::POWER as i32);
            total += *term;
        }
        let per_total = T::ONE / total;
        Density {
            ln: self.ln_constant + T::from_u32(Self::POWER) * math::ln(largest) + math::ln(total),
            responsibilities: terms.map(|term| term * per_total),
        }
    }

    /// What [`density`](Self::density) would give for a body of one component with this `shape`.
    pub fn ln_density_alone(shape: &LocationScale<T, N>, x: &[T; N]) -> T {
        let spread = T::from_u32(Self::BODY_DOF) + squared_length(&shape.whiten(x));
        -shape.scale.ln_det() - T::from_u32(Self::POWER) * math::ln(spread)
    }

    /// A component, drawn by its weight.
    pub fn choose(&self, rng: &mut impl Rng) -> Chosen<'_, T, N> {
        self.choose_by(self.body().iter().map(|component| component.weight), rng)
    }

    /// A component, drawn by its responsibility for the `density` at some place.
    pub fn choose_at(&self, density: &Density<T>, rng: &mut impl Rng) -> Chosen<'_, T, N> {
        self.choose_by(density.responsibilities[1..].iter().copied(), rng)
    }

    /// One of the body by its chance, or else the defensive component.
    #[inline]
    fn choose_by(&self, chances: impl Iterator<Item = T>, rng: &mut impl Rng) -> Chosen<'_, T, N> {
        let mut left = variate::unit::<T>(rng);
        for (index, (component, chance)) in (1..CAPACITY).zip(self.body().iter().zip(chances)) {
            left -= chance;
            if left < T::ZERO {
                return Chosen { component, index, dof: Self::BODY_DOF };
            }
        }
        Chosen { component: self.defensive(), index: 0, dof: Self::DEFENSIVE_DOF }
    }
}
