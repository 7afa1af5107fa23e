//! Kernels that tune themselves in warm-up.
//!
//! Both begin by exploring along one axis at a time, which finds the posterior and its scales from a
//! poor start. [`Auto`] goes on to fit a mixture to it, and [`AdaptiveWalk`] one covariance.

mod auto;
mod compact;
pub(super) mod explorer;
pub(super) mod frame;
pub(super) mod learner;
pub(super) mod shape;
mod stored;
mod survey;
mod walk;

pub use auto::Auto;
pub use shape::Shape;
pub use walk::AdaptiveWalk;
