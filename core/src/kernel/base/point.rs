//! A position and its cached density.

use crate::float::AnyFloat;
use crate::{Error, Float, Target};

/// Where a chain is, with the log-density there once something has asked for it.
///
/// The only way to change the position also drops the density, so it cannot go stale.
///
/// ```
/// use chainless::kernel::Point;
///
/// let mut target = |x: &f32| -x;
/// let mut point = Point::new(1.0);
/// assert_eq!(point.log_density(&mut target), -1.0);
/// *point.edit() = 2.0;
/// assert_eq!(point.log_density(&mut target), -2.0);
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Point<S> {
    pub(crate) position: S,
    /// Of either width, so that a chain of pure Gibbs updates need not name a float type.
    pub(super) log_density: AnyFloat,
    revision: u32,
    /// Changes whenever tempering puts another replica's state here.
    pub(crate) replica: u8,
}

impl<S> Point<S> {
    /// A point whose density is not known yet.
    pub const fn new(position: S) -> Self {
        Self { position, log_density: AnyFloat::None, revision: 0, replica: 0 }
    }

    /// The position.
    #[inline]
    pub fn position(&self) -> &S {
        &self.position
    }

    /// The position, to change. The density is forgotten.
    #[inline]
    pub fn edit(&mut self) -> &mut S {
        self.log_density = AnyFloat::None;
        self.revision = self.revision.wrapping_add(1);
        &mut self.position
    }

    /// A number that changes whenever the position or the target does.
    ///
    /// A kernel that keeps something about the point between steps, such as a gradient, keeps
    /// this beside it, since another kernel may move the point in between.
    #[inline]
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// The log-density here, evaluated only if it is not known.
    ///
    /// NaN and +∞ read as −∞, so a chain that new data has stranded accepts any way out.
    // In firmware a shared copy saves flash. On a host, a call would add a fifth to a walk's step.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn log_density<D: Target<S>>(&mut self, target: &mut D) -> D::Float {
        match self.known() {
            Some(value) => value,
            None => self.remember_evaluated(target.log_density(&self.position)),
        }
    }

    /// Evaluates the density, and refuses a point from which no chain can start.
    pub fn check<D: Target<S>>(&mut self, target: &mut D) -> Result<(), Error> {
        let value = self.recorded().unwrap_or_else(|| target.log_density(&self.position));
        if value.is_finite() {
            self.remember(value);
            Ok(())
        } else if value == D::Float::NEG_INFINITY {
            Err(Error::StartOutsideSupport)
        } else {
            Err(Error::StartUndefined)
        }
    }

    /// The log-density as a kernel reads it, if it has been evaluated.
    #[inline]
    pub(crate) fn known<T: Float>(&self) -> Option<T> {
        self.recorded().map(|value: T| value.at_least(T::NEG_INFINITY))
    }

    /// The same with NaN left as it is, so that a refusal can name it.
    #[inline]
    pub(crate) fn recorded<T: Float>(&self) -> Option<T> {
        T::from_any(self.log_density)
    }

    /// Whether the log-density was NaN. Only one NaN is ever remembered, and comparing its bits links no
    /// arithmetic of the other width.
    pub(crate) fn is_undefined(&self) -> bool {
        match self.log_density {
            AnyFloat::None => false,
            AnyFloat::F32(value) => value.to_bits() == f32::NAN.to_bits(),
            AnyFloat::F64(value) => value.to_bits() == f64::NAN.to_bits(),
        }
    }

    /// Records whatever the target gave for the present position, and gives it as a kernel reads it.
    pub(crate) fn remember_evaluated<T: Float>(&mut self, value: T) -> T {
        let read = if value.is_finite() { value } else { T::NEG_INFINITY };
        // Chips differ in the bits of the NaNs that they make.
        self.remember(if value.is_nan() { T::NAN } else { read });
        read
    }

    #[inline]
    pub(crate) fn cached(&self) -> AnyFloat {
        self.log_density
    }

    /// Records the density of the present position.
    #[inline]
    pub(crate) fn remember<T: Float>(&mut self, log_density: T) {
        self.log_density = log_density.into_any();
    }

    /// Moves to a position whose density is known.
    #[inline]
    pub(crate) fn move_to<T: Float>(&mut self, position: S, log_density: T) {
        *self.edit() = position;
        self.remember(log_density);
    }

    /// Lets `visit` work on one part of the position as a point of its own.
    ///
    /// The part's density given the rest is the joint density, so the two points share one cache
    /// and one revision. `visit` may try values of the part in the whole position, which it also
    /// gets, but must leave the rest alone.
    #[inline]
    pub(crate) fn focus<P: Clone, V>(
        &mut self,
        part: impl Fn(&mut S) -> &mut P,
        visit: impl FnOnce(&mut Point<P>, &mut S) -> V,
    ) -> V {
        let mut inner = Point {
            position: part(&mut self.position).clone(),
            log_density: self.log_density,
            revision: self.revision,
            replica: self.replica,
        };
        let value = visit(&mut inner, &mut self.position);
        *part(&mut self.position) = inner.position;
        self.log_density = inner.log_density;
        (self.revision, self.replica) = (inner.revision, inner.replica);
        value
    }
}

/// Refuses a start with a coordinate that is NaN or infinite.
pub(crate) fn check_finite<T: Float>(start: &[T]) -> Result<(), Error> {
    match start.iter().position(|x| !x.is_finite()) {
        Some(index) => Err(Error::StartOutOfRange { index: index as u32 }),
        None => Ok(()),
    }
}
