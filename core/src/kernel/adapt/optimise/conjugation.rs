//! Turning a search's axes to follow the posterior's ridges, from a finite-difference Hessian.
//!
//! Second differences show how the best position along one axis, the pivot, shifts with each earlier
//! axis, which is then sheared to follow it. Taking each pivot in turn, from the last, is
//! Gram–Schmidt in the metric of the Hessian: one round of N² + N evaluations makes the axes
//! conjugate, and so removes all correlation from a normal.

use crate::kernel::adapt::Scale;
use crate::kernel::base::Point;
use crate::{Float, Target};

/// A difference under this many roundings of the log-density may be noise.
const ROUNDINGS: f64 = 16.0;
/// A difference under this is too flat a stretch to say anything: an axis a tenth of an sd long.
const FLAT: f64 = 0.01;
/// The most axes by which one shear moves another, so that a position that is far from quadratic cannot
/// wreck the scale. Fitted.
const LARGEST_SHEAR: f64 = 2.0;

/// The conjugation of the axes before one pivot, an evaluation at a time.
#[derive(Clone, Debug)]
pub(super) struct Conjugation<T> {
    pub(super) pivot: usize,
    pub(super) probe: Probe<T>,
    /// The revision of the point that the probes are around.
    pub(super) revision: u32,
}

/// The next position to evaluate. Each holds what the probes before it measured.
#[derive(Clone, Copy, Debug)]
pub(super) enum Probe<T> {
    Idle,
    Ahead,
    Behind { rise: T },
    Aside { rise: T, curvature: T, axis: usize },
    Across { rise: T, curvature: T, axis: usize, aside: T },
}

impl<T: Float> Conjugation<T> {
    pub(super) const IDLE: Self = Self { pivot: 0, probe: Probe::Idle, revision: 0 };

    pub(super) fn cancel(&mut self) {
        (self.pivot, self.probe) = (0, Probe::Idle);
    }

    /// Turns to the next pivot.
    pub(super) fn begin<const N: usize>(&mut self, point: &Point<[T; N]>) {
        self.pivot = if self.pivot > 1 { self.pivot - 1 } else { N - 1 };
        (self.probe, self.revision) = (Probe::Ahead, point.revision());
    }

    /// Evaluates the density once, or returns false if this pivot is done. It also ends when
    /// something else moves the point, since its differences would mean nothing.
    pub(super) fn step<const N: usize>(
        &mut self,
        scale: &mut impl Scale<T, N>,
        point: &mut Point<[T; N]>,
        target: &mut impl Target<[T; N], Float = T>,
    ) -> bool {
        let (along_pivot, axis) = match self.probe {
            _ if point.revision() != self.revision => return false,
            Probe::Idle => return false,
            Probe::Ahead => (T::ONE, None),
            Probe::Behind { .. } => (-T::ONE, None),
            Probe::Aside { axis, .. } => (T::ZERO, Some(axis)),
            Probe::Across { axis, .. } => (T::ONE, Some(axis)),
        };
        let mut position = *point.position();
        scale.move_along(self.pivot, along_pivot, &mut position);
        if let Some(axis) = axis {
            scale.move_along(axis, T::ONE, &mut position);
        }
        let log_density = point.log_density(target);
        let change = target.log_density(&position) - log_density;
        let noise = T::of(ROUNDINGS) * T::EPSILON * log_density.abs() + T::of(FLAT);

        self.probe = match self.probe {
            Probe::Ahead => Probe::Behind { rise: change },
            Probe::Behind { rise } if -(rise + change) > noise && (rise + change).is_finite() => {
                Probe::Aside { rise, curvature: -(rise + change), axis: 0 }
            }
            Probe::Aside { rise, curvature, axis } => {
                Probe::Across { rise, curvature, axis, aside: change }
            }
            Probe::Across { rise, curvature, axis, aside } => {
                let mixed = change - aside - rise;
                if mixed.is_finite() && mixed.abs() > noise {
                    let limit = T::of(LARGEST_SHEAR);
                    scale.shear(
                        axis,
                        self.pivot,
                        (mixed / curvature).at_least(-limit).at_most(limit),
                    );
                }
                if axis + 1 < self.pivot {
                    Probe::Aside { rise, curvature, axis: axis + 1 }
                } else {
                    Probe::Idle
                }
            }
            Probe::Idle | Probe::Behind { .. } => Probe::Idle,
        };
        true
    }
}
