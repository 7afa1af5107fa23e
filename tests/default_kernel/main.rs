//! The self-tuning kernels against exact answers.
