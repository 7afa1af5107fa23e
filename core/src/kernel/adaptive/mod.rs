//! Kernels that tune themselves in warm-up.
