//! The draw with the highest density.

use crate::Float;

/// The draw with the highest log-density so far: a rough posterior mode.
///
/// It passes over steps that did not evaluate the density, as those of pure Gibbs do not, and
/// starts again when the target changes.
///
/// ```
/// use chainless::sink::Best;
///
/// let mut best = Best::new();
/// best.push(&[1.0], -0.5);
/// best.push(&[2.0], -2.0);
/// assert_eq!((best.draw(), best.log_density()), (Some(&[1.0]), Some(-0.5)));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Best<S, T> {
    best: Option<(S, T)>,
    target_version: u32,
}

impl<S: Clone, T: Float> Best<S, T> {
    /// No draws yet.
    pub const fn new() -> Self {
        Self { best: None, target_version: 0 }
    }

    /// Forgets every draw.
    pub fn clear(&mut self) {
        self.best = None;
    }

    /// Adds a draw with its log-density.
    #[inline]
    pub fn push(&mut self, draw: &S, log_density: T) {
        if log_density > self.log_density().unwrap_or(T::NEG_INFINITY) {
            self.best = Some((draw.clone(), log_density));
        }
    }

    /// The best draw, if any had a log-density above −∞.
    pub fn draw(&self) -> Option<&S> {
        self.best.as_ref().map(|(draw, _)| draw)
    }

    /// Its log-density.
    pub fn log_density(&self) -> Option<T> {
        self.best.as_ref().map(|&(_, log_density)| log_density)
    }
}

sink!([S: Clone, T: Float] Best<S, T>, S, |best, draw, step| {
    if let Some(log_density) = step.log_density() {
        if step.target_version != best.target_version {
            best.target_version = step.target_version;
            best.clear();
        }
        best.push(draw, log_density);
    }
});
