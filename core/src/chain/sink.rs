//! Where a chain's draws go.

use crate::Float;
use crate::float::AnyFloat;
use crate::kernel::{Outcome, Status};

/// What a sink learns about a draw besides its value.
///
/// ```
/// use chainless::chain::Step;
///
/// assert_eq!(Step::PUSHED.log_density::<f32>(), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Step {
    /// What happened in the step.
    pub outcome: Outcome,
    /// What the kernel said about itself afterwards.
    pub status: Status,
    /// How many times the chain's target has been changed, wrapping; or else a number that stands
    /// for its [label](super::Chain::label_data).
    pub target_version: u32,
    pub(super) log_density: AnyFloat,
    /// Which of [tempering](crate::kernel::Tempering)'s replicas gave the draw. If they lie in different
    /// modes, the draws change mode though no replica does, and a sink needs this to tell.
    pub replica: u8,
}

impl Step {
    /// The step of a draw that came from no chain.
    pub const PUSHED: Self = Self {
        outcome: Outcome::NONE,
        target_version: 0,
        log_density: AnyFloat::None,
        status: Status::SETTLED,
        replica: 0,
    };

    /// The log-density of the draw, if the kernel evaluated it and it is of type `T`.
    #[inline]
    pub fn log_density<T: Float>(&self) -> Option<T> {
        T::from_any(self.log_density)
    }
}

/// Takes the draws of a chain, one at a time.
///
/// Closures over `&S`, `&mut` of everything in [`sink`](crate::sink), `&mut` of a
/// [`Summary`](crate::Summary), and tuples of these are all sinks. For a type of your own,
/// implement the trait on `&mut` of it:
///
/// ```
/// use chainless::{Sink, chain::Step};
///
/// struct Highest(f32);
///
/// impl Sink<[f32; 1]> for &mut Highest {
///     fn record(&mut self, draw: &[f32; 1], _: &Step) {
///         self.0 = self.0.max(draw[0]);
///     }
/// }
///
/// let mut highest = Highest(0.0);
/// (&mut highest).record(&[2.0], &Step::PUSHED);
/// assert_eq!(highest.0, 2.0);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot take draws of type `{S}`",
    note = "pass a sink as `&mut summary`, and let a closure borrow the draw, as in `|x: &[f32; 2]| ...`",
    note = "a `Summary` takes arrays of its own float type and length; `sink::Map::new(|state| ..., &mut sink)` turns a state into what a sink takes"
)]
pub trait Sink<S> {
    /// Takes one draw. A rejected step gives the previous state again.
    fn record(&mut self, draw: &S, step: &Step);
}

#[diagnostic::do_not_recommend]
impl<S, F: FnMut(&S)> Sink<S> for F {
    #[inline]
    fn record(&mut self, draw: &S, _: &Step) {
        self(draw);
    }
}

macro_rules! tuple_sink {
    ($($sink:ident $index:tt),+) => {
        impl<S, $($sink: Sink<S>),+> Sink<S> for ($($sink,)+) {
            #[inline]
            fn record(&mut self, draw: &S, step: &Step) {
                $(self.$index.record(draw, step);)+
            }
        }
    };
}

for_tuples!(tuple_sink);
