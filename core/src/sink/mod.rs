//! Accumulators that take draws in fixed memory.
