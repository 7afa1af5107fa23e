//! Several chains on one target.

use crate::chain::{ConstrainedChain, DefaultChain};
use crate::kernel::{Auto, Constrained, Kernel, disperse_within};
use crate::{Chain, Constraint, DefaultRng, Error, Float, Sink, Target, target, variate};
use core::ops::{Deref, DerefMut};

/// `M` chains with dispersed starts and independent random streams. It derefs to their array.
///
/// Chains that began apart and end in agreement are the best evidence that an answer is whole. Each
/// has its own copy of the target, so let a large one borrow its data.
///
/// ```
/// use chainless::{Summary, estimate::Pool, run::Chains};
///
/// let log_density = |x: &[f32; 2]| -0.5 * (x[0] * x[0] + x[1] * x[1]);
/// let mut chains = Chains::new(log_density, [0.0, 0.0], 42)?;
/// chains.warm_up(5_000);
/// let mut summaries = [const { Summary::new() }; 4];
/// chains.sample(2_000, &mut summaries);
/// assert!(Pool::new(&summaries).estimate(0)?.rhat < 1.01);
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Chains<C, const M: usize>([C; M]);

impl<D, T, const N: usize, const M: usize> Chains<DefaultChain<D, T, N>, M>
where
    D: Target<[T; N], Float = T> + Clone,
    T: Float,
{
    /// Chains with the default kernel, [dispersed](target::disperse) around `start`.
    pub fn new(target: D, start: [T; N], seed: u64) -> Result<Self, Error> {
        Self::with_kernel(target, start, Auto::new(), seed, target::disperse)
    }
}

impl<D, T, const N: usize, const M: usize> Chains<ConstrainedChain<D, T, N>, M>
where
    D: Target<[T; N], Float = T> + Clone,
    T: Float,
{
    /// Chains with the default kernel and constraints. Their starts are spread over any intervals.
    pub fn constrained(
        target: D,
        start: [T; N],
        constraints: [Constraint<T>; N],
        seed: u64,
    ) -> Result<Self, Error> {
        let kernel = Constrained::new(constraints, Auto::new());
        Self::with_kernel(target, start, kernel, seed, |target, start, rng| {
            disperse_within(constraints, target, start, rng)
        })
    }
}

impl<D, S, K: Kernel<S, D>, const M: usize> Chains<Chain<D, S, K>, M> {
    /// Chains with any kernel. `disperse` makes each one's start from `start`: pass
    /// [`target::disperse`], or a function of your own.
    pub fn with_kernel(
        target: D,
        start: S,
        kernel: K,
        seed: u64,
        disperse: impl FnMut(&mut D, S, &mut DefaultRng) -> S,
    ) -> Result<Self, Error>
    where
        D: Clone,
        S: Clone,
        K: Clone,
    {
        let idle = |_| Chain::idle(target.clone(), start.clone(), kernel.clone());
        let mut chains = Self::of(core::array::from_fn(idle));
        chains.start(start, seed, disperse)?;
        Ok(chains)
    }

    /// Starts every chain afresh and in place, as [`with_kernel`](Self::with_kernel) does.
    pub fn start(
        &mut self,
        start: S,
        seed: u64,
        mut disperse: impl FnMut(&mut D, S, &mut DefaultRng) -> S,
    ) -> Result<(), Error>
    where
        S: Clone,
    {
        self.iter_mut().zip(0..).try_for_each(|(chain, index)| {
            let mut rng = variate::stream(seed, index);
            let position = disperse(chain.target_mut(), start.clone(), &mut rng);
            chain.start(position, rng)
        })
    }
}

impl<D, S, K: Kernel<S, D, R>, R, const M: usize> Chains<Chain<D, S, K, R>, M> {
    /// Warms each chain up for `steps` steps.
    pub fn warm_up(&mut self, steps: usize) {
        self.iter_mut().for_each(|chain| chain.warm_up(steps));
    }

    /// Takes `steps` draws from each chain into its own sink.
    pub fn sample<A>(&mut self, steps: usize, sinks: &mut [A; M])
    where
        for<'a> &'a mut A: Sink<S>,
    {
        Chain::align(&mut self.0);
        self.iter_mut().zip(sinks).for_each(|(chain, sink)| chain.sample(steps, sink));
    }

    /// Makes the same change to every chain's target.
    pub fn update_target(&mut self, mut change: impl FnMut(&mut D)) {
        self.iter_mut().for_each(|chain| chain.update_target(&mut change));
    }
}

impl<C, const M: usize> Chains<C, M> {
    /// Chains that you have started, each on its own [stream](variate::stream), or
    /// [idle](Chain::idle) ones for a `static`, to [`start`](Self::start) where they stand.
    pub const fn of(chains: [C; M]) -> Self {
        const { assert!(M > 0, "there must be at least one chain") };
        Self(chains)
    }
}

impl<C, const M: usize> Deref for Chains<C, M> {
    type Target = [C; M];

    fn deref(&self) -> &[C; M] {
        &self.0
    }
}

impl<C, const M: usize> DerefMut for Chains<C, M> {
    fn deref_mut(&mut self) -> &mut [C; M] {
        &mut self.0
    }
}
