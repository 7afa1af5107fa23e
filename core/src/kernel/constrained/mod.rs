//! Parameters that are positive, bounded, ordered, on a simplex or periodic.
