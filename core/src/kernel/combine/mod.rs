//! Kernels that hold other kernels.
//!
//! Each passes every [notice](super::base::Notice) on to its members, and merges their
//! [statuses](super::base::Status).

pub(super) mod block;
pub(super) mod constrained;
pub(super) mod random_scan;
pub(super) mod sequence;
pub(super) mod tempering;
