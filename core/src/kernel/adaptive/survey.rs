//! Lining a frame's axes up with the posterior's ridges, from second differences of the density.

use super::Shape;
use super::compact;
use crate::kernel::Point;
use crate::{Float, Target};

/// Measures how the best place along one axis, the pivot, shifts with each earlier axis, and shears
/// that axis to follow it.
///
/// Taking each pivot in turn, from the last, is Gram–Schmidt in the metric of the Hessian: one
/// round of N² + N evaluations removes all correlation from a Gaussian.
#[derive(Clone, Debug)]
pub(super) struct Survey<T> {
    pub(super) pivot: usize,
    pub(super) probe: Probe<T>,
    /// The revision of the point that the probes are around.
    pub(super) revision: u32,
}

/// The next place to evaluate. Each holds what the probes before it measured.
#[derive(Clone, Copy, Debug)]
pub(super) enum Probe<T> {
    Resting,
    Ahead,
    Behind { rise: T },
    Aside { rise: T, curvature: T, axis: usize },
    Across { rise: T, curvature: T, axis: usize, aside: T },
}

impl<T: Float> Survey<T> {
    pub(super) const IDLE: Self = Self { pivot: 0, probe: Probe::Resting, revision: 0 };

    pub(super) fn cancel(&mut self) {
        (self.pivot, self.probe) = (0, Probe::Resting);
    }

    /// Turns to the next pivot.
    pub(super) fn begin<const N: usize>(&mut self, point: &Point<[T; N]>) {
        self.pivot = if self.pivot > 1 { self.pivot - 1 } else { N - 1 };
        (self.probe, self.revision) = (Probe::Ahead, point.revision());
    }

    /// Evaluates the density once, or returns false if this pivot is done. A survey also ends when
    /// something else moves the point, since its differences would mean nothing.
    pub(super) fn step<const N: usize>(
        &mut self,
        shape: &mut impl Shape<T, N>,
        point: &mut Point<[T; N]>,
        target: &mut impl Target<[T; N], Float = T>,
    ) -> bool {
        let (along_pivot, axis) = match self.probe {
            _ if point.revision() != self.revision => return false,
            Probe::Resting => return false,
            Probe::Ahead => (T::ONE, None),
            Probe::Behind { .. } => (-T::ONE, None),
            Probe::Aside { axis, .. } => (T::ZERO, Some(axis)),
            Probe::Across { axis, .. } => (T::ONE, Some(axis)),
        };
        let mut place = *point.position();
        compact::advance(shape, &mut place, self.pivot, along_pivot);
        if let Some(axis) = axis {
            compact::advance(shape, &mut place, axis, T::ONE);
        }
        let height = compact::height(point, target);
        let change = target.log_density(&place) - height;
        // Smaller differences may be rounding, or too flat a stretch to say anything.
        let noise = T::of(16.0) * T::EPSILON * height.abs() + T::of(0.01);

        self.probe = match self.probe {
            Probe::Ahead => Probe::Behind { rise: change },
            Probe::Behind { rise } if -(rise + change) > noise && (rise + change).is_finite() => {
                Probe::Aside { rise, curvature: -(rise + change), axis: 0 }
            }
            Probe::Aside { rise, curvature, axis } => {
                Probe::Across { rise, curvature, axis, aside: change }
            }
            Probe::Across { rise, curvature, axis, aside } => {
                let twist = change - aside - rise;
                if twist.is_finite() && twist.abs() > noise {
                    // The limit keeps a place that is far from quadratic from wrecking the frame.
                    let limit = T::of(2.0);
                    shape.shear(
                        axis,
                        self.pivot,
                        (twist / curvature).at_least(-limit).at_most(limit),
                    );
                }
                if axis + 1 < self.pivot {
                    Probe::Aside { rise, curvature, axis: axis + 1 }
                } else {
                    Probe::Resting
                }
            }
            Probe::Resting | Probe::Behind { .. } => Probe::Resting,
        };
        true
    }
}
