//! A chain: a target, a kernel, a position and a generator, advanced one step at a time.

mod default;
mod sink;
mod stored;

pub use default::{ConstrainedChain, DefaultChain};
pub use sink::{Sink, Step};
pub use stored::Resumed;

use crate::kernel::plumbing::SharedPeriod;
use crate::kernel::{Kernel, Notice, Phase, Point, Status};
use crate::variate::Generator;
use crate::{DefaultRng, Error};

/// The versions of a target that has no label stay below this. Those of one label in 65,536 do too,
/// which only makes [`Chain::restore`] more wary.
const UNLABELLED: u32 = 1 << 16;

/// A Markov chain over states `S` that samples the target `D` with the kernel `K`.
///
/// [`new`](Self::new) and [`constrained`](Self::constrained) pick the kernel and the generator `R`
/// for you.
///
/// ```
/// use chainless::{Chain, Summary};
///
/// let log_density = |x: &[f32; 2]| -0.5 * (x[0] * x[0] + x[1] * x[1]);
/// let mut chain = Chain::new(log_density, [0.0, 0.0], 42)?;
/// chain.warm_up(4_000);
/// let mut summary = Summary::new();
/// chain.sample(20_000, &mut summary);
/// let x0 = summary.estimate(0)?;
/// assert!(x0.mean.abs() < 4.0 * x0.mcse);
/// # Ok::<(), chainless::Error>(())
/// ```
///
/// # Mistakes that do not compile
///
/// The density returns the float type of the state:
///
/// ```compile_fail,E0277
/// # use chainless::{Chain, Summary, kernel::{Auto, Nuts}, variate::generator};
/// # let log_density = |x: &[f32; 2]| -x[0] * x[0];
/// Chain::new(|x: &[f32; 2]| f64::from(x[0]), [0.0; 2], 42);
/// ```
///
/// A summary is passed by `&mut`, and has the length and the float type of the state:
///
/// ```compile_fail,E0277
/// # use chainless::{Chain, Summary, kernel::{Auto, Nuts}, variate::generator};
/// # let log_density = |x: &[f32; 2]| -x[0] * x[0];
/// Chain::new(log_density, [0.0; 2], 42).unwrap().sample(1, &mut Summary::<f32, 3>::new());
/// ```
///
/// A Hamiltonian kernel needs a [`Gradient`](crate::target::Gradient):
///
/// ```compile_fail,E0277
/// # use chainless::{Chain, Summary, kernel::{Auto, Nuts}, variate::generator};
/// # let log_density = |x: &[f32; 2]| -x[0] * x[0];
/// Chain::with_kernel(log_density, [0.0; 2], Nuts::new(), generator(42));
/// ```
///
/// With a kernel comes a generator, not a seed:
///
/// ```compile_fail,E0277
/// # use chainless::{Chain, Summary, kernel::{Auto, Nuts}, variate::generator};
/// # let log_density = |x: &[f32; 2]| -x[0] * x[0];
/// Chain::with_kernel(log_density, [0.0; 2], Auto::new(), 42);
/// ```
#[derive(Clone, Debug)]
pub struct Chain<D, S, K, R = DefaultRng> {
    target: D,
    kernel: K,
    point: Point<S>,
    /// `None` until the chain has started: generators have no `const` constructor.
    rng: Option<R>,
    target_version: u32,
}

impl<D, S, K, R> Chain<D, S, K, R> {
    /// A chain that has not started, for a `static`. It takes no steps until [`start`](Self::start).
    pub const fn idle(target: D, position: S, kernel: K) -> Self {
        Self { target, kernel, point: Point::new(position), rng: None, target_version: 0 }
    }

    /// The current state.
    pub fn position(&self) -> &S {
        self.point.position()
    }

    /// The target. [`update_target`](Self::update_target) changes it.
    pub fn target(&self) -> &D {
        &self.target
    }

    /// The target, to evaluate before a fresh start.
    pub(crate) fn target_mut(&mut self) -> &mut D {
        &mut self.target
    }

    /// Whether the chain has yet to start, or failed to.
    pub(crate) fn is_idle(&self) -> bool {
        self.rng.is_none()
    }

    fn is_labelled(&self) -> bool {
        self.target_version >= UNLABELLED
    }

    /// Whether the log-density is NaN where the chain is, as after a bad reading.
    pub(crate) fn is_undefined(&self) -> bool {
        self.point.is_undefined()
    }

    /// A number that changes whenever the target does.
    pub(crate) fn target_version(&self) -> u32 {
        self.target_version
    }

    /// The kernel, with whatever warm-up has taught it.
    pub fn kernel(&self) -> &K {
        &self.kernel
    }
}

// The bounds are on the methods, where the compiler explains them in the traits' own words.
impl<D, S, K, R> Chain<D, S, K, R> {
    /// A chain with a kernel of your choice, and any [`Rng`](crate::Rng) as its generator.
    pub fn with_kernel(target: D, start: S, kernel: K, rng: R) -> Result<Self, Error>
    where
        R: Generator,
        K: Kernel<S, D, R>,
    {
        let mut chain = Self::idle(target, start, kernel);
        chain.begin(rng)?;
        Ok(chain)
    }

    /// Starts afresh from `position`, in place, forgetting any tuning.
    ///
    /// After an error the chain is idle.
    pub fn start(&mut self, position: S, rng: R) -> Result<(), Error>
    where
        R: Generator,
        K: Kernel<S, D, R>,
    {
        *self.point.edit() = position;
        self.begin(rng)
    }

    fn begin(&mut self, rng: R) -> Result<(), Error>
    where
        K: Kernel<S, D, R>,
    {
        self.rng = None;
        self.kernel.start(&mut self.point, &mut self.target)?;
        self.rng = Some(rng);
        Ok(())
    }

    /// Takes `steps` steps that tune the kernel and are not recorded.
    ///
    /// Many short calls give the same bits as one long call, and calling this after
    /// [`sample`](Self::sample) takes the tuning up again.
    pub fn warm_up(&mut self, steps: usize)
    where
        K: Kernel<S, D, R>,
    {
        let Some(rng) = &mut self.rng else { return };
        for _ in 0..steps {
            self.kernel.tune(&mut self.point, &mut self.target, rng);
        }
    }

    /// How far warm-up has come. More of it gains little once this is [`Phase::Settled`].
    pub fn phase(&self) -> Phase
    where
        K: Kernel<S, D, R>,
    {
        self.status().phase
    }

    /// The [`phase`](Self::phase), and any reasons that the kernel has to distrust its draws. An idle
    /// chain has not begun its burn-in.
    pub fn status(&self) -> Status
    where
        K: Kernel<S, D, R>,
    {
        if self.is_idle() { Status::new(Phase::BurnIn) } else { self.kernel.status() }
    }

    /// Makes warmed-up `chains` report each [periodic](crate::Constraint::Periodic) value in the same
    /// period, so that their draws can be pooled. The drivers in [`run`](crate::run) do this for you.
    ///
    /// ```
    /// use chainless::{Chain, Constraint::Periodic, math};
    ///
    /// let compass = |&[x]: &[f32; 1]| 100.0 * math::cos((x - 358.9).to_radians());
    /// let chain = |seed| Chain::constrained(compass, [90.0], [Periodic(0.0, 360.0)], seed);
    /// let mut chains = [chain(1)?, chain(2)?];
    /// chains.iter_mut().for_each(|chain| chain.warm_up(2_500));
    /// Chain::align(&mut chains);
    /// assert!((chains[0].position()[0] - chains[1].position()[0]).abs() < 60.0);
    /// # Ok::<(), chainless::Error>(())
    /// ```
    pub fn align(chains: &mut [Self])
    where
        K: Kernel<S, D, R>,
    {
        for coordinate in 0..u32::MAX {
            let mut shared = SharedPeriod::about(coordinate);
            for chain in chains.iter_mut().filter(|chain| !chain.is_idle()) {
                shared.rewind();
                chain.kernel.notify(
                    &mut Notice::Align(&mut shared),
                    &mut chain.point,
                    &mut chain.target,
                );
            }
            if !shared.was_found() {
                break;
            }
        }
    }

    /// Takes `steps` steps with the kernel fixed, and gives each state to `sink`.
    ///
    /// Many short calls give the same bits as one long call.
    pub fn sample(&mut self, steps: usize, mut sink: impl Sink<S>)
    where
        K: Kernel<S, D, R>,
    {
        let Some(rng) = &mut self.rng else { return };
        for _ in 0..steps {
            let step = Step {
                outcome: self.kernel.step(&mut self.point, &mut self.target, rng),
                target_version: self.target_version,
                log_density: self.point.cached(),
                status: self.kernel.status(),
                replica: self.point.replica,
            };
            sink.record(self.point.position(), &step);
        }
    }

    /// Changes the target in place, as when a new reading arrives, and re-evaluates the density.
    ///
    /// The position and the tuning are kept. Clear your sinks afterwards: a summary that spans a
    /// change is refused.
    pub fn update_target<V>(&mut self, change: impl FnOnce(&mut D) -> V) -> V
    where
        K: Kernel<S, D, R>,
    {
        let value = change(&mut self.target);
        let next = self.target_version.wrapping_add(1);
        self.target_version = if next == UNLABELLED { 1 } else { next };
        self.point.edit();
        if self.rng.is_some() {
            self.kernel.notify(&mut Notice::NewData, &mut self.point, &mut self.target);
        }
        value
    }

    /// Labels the data that the target now holds, as with its checksum or a count of readings.
    ///
    /// The label is saved in snapshots. If it is not the one that the chain had, this acts as
    /// [`update_target`](Self::update_target) and returns `true`. Call it whenever the data is set
    /// and after every [`restore`](Self::restore), which cannot see every change by itself.
    ///
    /// ```
    /// use chainless::Chain;
    ///
    /// let mut chain = Chain::new(|x: &[f32; 1]| -x[0].abs(), [0.0], 42)?;
    /// chain.label_data(7);
    /// let mut buffer = [0; 1024];
    /// let bytes = chain.save(&mut buffer)?;
    ///
    /// chain.restore(bytes)?;
    /// assert!(!chain.label_data(7));
    /// assert!(chain.label_data(8));
    /// # Ok::<(), chainless::Error>(())
    /// ```
    pub fn label_data(&mut self, label: u32) -> bool
    where
        K: Kernel<S, D, R>,
    {
        // Labels are spread out, to leave room for the updates that follow each. Going back on
        // those would let a summary span them.
        let version = label.wrapping_mul(0x9e37_79b9);
        let is_new = self.target_version.wrapping_sub(version) >= 256;
        if is_new {
            self.update_target(|_| ());
            self.target_version = version;
        }
        is_new
    }
}
