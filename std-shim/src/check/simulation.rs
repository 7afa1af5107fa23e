//! A model run forwards: parameters from the prior, and then data from the parameters.

use std::fmt;

use chainless::{DefaultRng, Error, Float, variate};

use super::Failure;

type Simulate<'a, S, D> = dyn Fn(&mut DefaultRng) -> Result<(S, D), Error> + 'a;
type Columns<'a, S, D, const N: usize> = dyn Fn(&S, &D) -> [f64; N] + 'a;

/// How to simulate a model, and what to watch, for [`invariance`](super::invariance) and
/// [`calibration`](super::calibration).
///
/// ```
/// use chainless::variate::standard_normal;
/// use chainless_std::check::Simulation;
///
/// // A level with a unit normal prior, read once with unit noise.
/// let simulation = Simulation::new(
///     ["level", "misfit"],
///     |rng| {
///         let level: f32 = standard_normal(rng);
///         Ok((level, level + standard_normal::<f32>(rng)))
///     },
///     |&level, &reading| [level, (reading - level).abs()],
/// )
/// .seed(7);
/// ```
pub struct Simulation<'a, S, D, const N: usize> {
    pub(super) names: [&'a str; N],
    simulate: Box<Simulate<'a, S, D>>,
    columns: Box<Columns<'a, S, D, N>>,
    seed: u64,
    trials: Option<u32>,
}

impl<'a, S, D, const N: usize> Simulation<'a, S, D, N> {
    /// `simulate` draws a state from the prior and data given that state. It returns the state,
    /// and the chain's target for those data. Write it from the model, not from the sampler's code.
    ///
    /// `columns` gives one number for each name. Include one that depends on the data, such as the
    /// misfit: a sampler that ignores the data gets every parameter's own distribution right.
    pub fn new<T: Float>(
        names: [&'a str; N],
        simulate: impl Fn(&mut DefaultRng) -> Result<(S, D), Error> + 'a,
        columns: impl Fn(&S, &D) -> [T; N] + 'a,
    ) -> Self {
        Self {
            names,
            simulate: Box::new(simulate),
            columns: Box::new(move |state, target| columns(state, target).map(T::to_f64)),
            seed: 0,
            trials: None,
        }
    }

    /// Sets the seed, which is 0 by default.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets how many data sets are simulated. Four times as many find a fault half the size.
    #[must_use]
    pub fn trials(self, trials: u32) -> Self {
        let trials = Some(trials);
        Self { trials, ..self }
    }

    /// The number of trials, which must be enough for a check to be able to fail.
    pub(super) fn trials_or(&self, default: u32) -> Result<u32, Failure> {
        match self.trials.unwrap_or(default) {
            ..100 => Err(Failure::general("a check needs at least 100 trials")),
            trials => Ok(trials),
        }
    }

    /// The state and target of a trial, and a generator for the rest of it.
    pub(super) fn trial(&self, index: u32) -> Result<(S, D, DefaultRng), Failure> {
        let mut rng = variate::stream(self.seed, index);
        let (state, target) = (self.simulate)(&mut rng)
            .map_err(|error| Failure::general(format!("the simulation failed: {error}")))?;
        Ok((state, target, rng))
    }

    pub(super) fn columns(&self, state: &S, target: &D) -> Result<[f64; N], Failure> {
        let values = (self.columns)(state, target);
        match values.iter().position(|value| value.is_nan()) {
            Some(i) => Err(Failure::of(self.names[i], "a value was NaN")),
            None => Ok(values),
        }
    }
}

impl<S, D, const N: usize> fmt::Debug for Simulation<'_, S, D, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation")
            .field("names", &self.names)
            .field("seed", &self.seed)
            .field("trials", &self.trials)
            .finish_non_exhaustive()
    }
}
