//! The analysis of variance by which chains are pooled.

use super::chance_limit;
use crate::Float;

/// The mean of several chains together, with their variance split into its two sources.
#[derive(Default)]
pub(crate) struct Scatter<T> {
    pub chains: T,
    share: T,
    pub mean: T,
    pub within: T,
    pub between: T,
}

impl<T: Float> Scatter<T> {
    /// Adds a chain that has this `share` of all the draws.
    pub fn add(&mut self, share: T, mean: T, variance: T) {
        let (gap, earlier) = (mean - self.mean, self.share);
        self.share += share;
        self.mean += gap * (share / self.share);
        self.between += gap * (share * earlier / self.share) * gap;
        self.within += share * variance;
        self.chains += T::ONE;
    }

    pub fn variance(&self) -> T {
        self.within + self.between
    }

    /// The degrees of freedom between the chains, and at least 1.
    pub fn freedom(&self) -> T {
        (self.chains - T::ONE).at_least(T::ONE)
    }

    /// The ESS of the pooled mean, given the squared `error` that the chains would have if they agreed.
    /// Scatter among their means counts as error once chance cannot explain it.
    pub fn ess(&self, error: T) -> T {
        let unexplained = (self.between - chance_limit(self.freedom()) * error).at_least(T::ZERO);
        self.variance() / (error + unexplained / self.freedom())
    }
}
