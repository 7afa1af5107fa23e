//! The library as its user docs present it, behind one interface for every number of parameters.

use chainless::chain::{ConstrainedChain, DefaultChain};
use chainless::run::{Ending, MinEss, Until};
use chainless::{Chain, Constraint, Error, Estimate, Problem, Summary, Target};

const MIN_ESS: f32 = 400.0;
const BUDGET_PER_PARAMETER: usize = 100_000;
// The counts that the guide advises.
const WARM_UP_PER_PARAMETER: usize = 2_500;
const DRAWS: usize = 20_000;

pub type Density<'a> = Box<dyn Fn(&[f32]) -> f32 + 'a>;

struct Counted<'a> {
    density: Density<'a>,
    evaluations: u64,
}

impl<const N: usize> Target<[f32; N]> for Counted<'_> {
    type Float = f32;

    fn log_density(&mut self, x: &[f32; N]) -> f32 {
        self.evaluations += 1;
        (self.density)(x)
    }
}

/// What one run told its user.
pub struct Outcome {
    /// Each parameter's estimate, if it was given.
    pub estimates: Vec<Option<Estimate<f32>>>,
    /// Why the run, or the first parameter without an estimate, was refused.
    pub refusal: Option<String>,
    /// Since the chain began, or since its last update.
    pub evaluations: u64,
}

impl Outcome {
    fn read<const N: usize>(summary: &Summary<f32, N>, evaluations: u64) -> Self {
        let results: [_; N] = std::array::from_fn(|i| summary.estimate(i));
        let refusal = results.iter().find_map(|result| result.err().map(name));
        Self { estimates: results.map(Result::ok).to_vec(), refusal, evaluations }
    }

    fn refused(refusal: String, evaluations: u64) -> Self {
        Self { estimates: Vec::new(), refusal: Some(refusal), evaluations }
    }
}

/// A problem's name, without any fields.
fn name(problem: Problem) -> String {
    format!("{problem:?}").chars().take_while(char::is_ascii_alphanumeric).collect()
}

pub trait Sampler<'a> {
    /// Runs a new `Until` into a new summary.
    fn until(&mut self) -> Outcome;
    /// Warms up and samples for the advised counts.
    fn fixed(&mut self) -> Outcome;
    fn update(&mut self, density: Density<'a>);
    fn save(&self) -> Result<Vec<u8>, Error>;
    fn restore(&mut self, snapshot: &[u8]) -> Result<(), Error>;
}

macro_rules! sampler {
    ($chain:ident) => {
        impl<'a, const N: usize> Sampler<'a> for $chain<Counted<'a>, f32, N> {
            fn until(&mut self) -> Outcome {
                let mut summary = Summary::new();
                let budget = BUDGET_PER_PARAMETER * N;
                let ending = Until::new(MinEss(MIN_ESS)).run(budget, self, &mut summary);
                let evaluations = self.target().evaluations;
                let refusal = match ending {
                    Ending::Met => return Outcome::read(&summary, evaluations),
                    Ending::Refused(problem) => name(problem),
                    Ending::OutOfSteps(None) => "OutOfSteps".into(),
                    Ending::OutOfSteps(Some(problem)) => format!("OutOfSteps({})", name(problem)),
                };
                Outcome::refused(refusal, evaluations)
            }

            fn fixed(&mut self) -> Outcome {
                let mut summary = Summary::new();
                self.warm_up(WARM_UP_PER_PARAMETER * N);
                self.sample(DRAWS, &mut summary);
                Outcome::read(&summary, self.target().evaluations)
            }

            fn update(&mut self, density: Density<'a>) {
                self.update_target(|target| *target = Counted { density, evaluations: 0 });
            }

            fn save(&self) -> Result<Vec<u8>, Error> {
                Chain::save(self, &mut vec![0; Self::MAX_BYTES]).map(<[u8]>::to_vec)
            }

            fn restore(&mut self, snapshot: &[u8]) -> Result<(), Error> {
                Chain::restore(self, snapshot).map(drop)
            }
        }
    };
}
sampler!(DefaultChain);
sampler!(ConstrainedChain);

pub type Started<'a> = Result<Box<dyn Sampler<'a> + 'a>, Error>;

/// A chain from `Chain::new`.
pub fn unconstrained<const N: usize>(density: Density, start: [f32; N], seed: u64) -> Started {
    Ok(Box::new(Chain::new(Counted { density, evaluations: 0 }, start, seed)?))
}

/// A source of nearly independent draws.
pub fn draws<const N: usize>(
    density: Density,
    start: [f32; N],
) -> Result<impl FnMut() -> [f32; N], Error> {
    let mut chain = Chain::new(Counted { density, evaluations: 0 }, start, u64::MAX)?;
    chain.warm_up(WARM_UP_PER_PARAMETER * N);
    Ok(move || {
        chain.sample(100 * N, &mut Summary::new());
        *chain.position()
    })
}

/// A chain from `Chain::constrained`, given each parameter's start and constraint.
pub fn constrained<'a>(
    density: Density<'a>,
    parameters: &[(f32, Constraint<f32>)],
    seed: u64,
) -> Started<'a> {
    let target = Counted { density, evaluations: 0 };
    // Each size compiles the whole library again, so the models keep to a few.
    macro_rules! sizes {
        ($($size:literal)+) => {
            match parameters.len() {
                $($size => {
                    let start: [f32; $size] = std::array::from_fn(|i| parameters[i].0);
                    let constraints = std::array::from_fn(|i| parameters[i].1);
                    Ok(Box::new(Chain::constrained(target, start, constraints, seed)?))
                })+
                size => panic!("add {size} to the sizes that are compiled"),
            }
        };
    }
    sizes!(1 2 3 4 5 6 7 8 9 12 16 24)
}
