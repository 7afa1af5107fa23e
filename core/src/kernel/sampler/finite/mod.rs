//! Metropolis–Hastings on a finite set of states, with a proposal matrix.
//!
//! The matrix gives the Hastings ratio, so the accept rule leaves the weights invariant. Source:
//! Hastings (1970), whose paper is set out in just these terms.

mod bottleneck;
mod irreducible;
mod matrix;
mod state_set;
mod weights;

pub use matrix::ProposalMatrix;
pub use weights::Weights;

use super::metropolis::try_move;
use crate::kernel::base::{Events, Kernel, Notice, Outcome, Point, Status};
use crate::snapshot::{Layout, Reader, Stored, Writer};
use crate::variate::Generator;
use crate::{Error, Float, Rng, SnapshotError, math, variate};
use bottleneck::Bottleneck;

/// Samples the states 0..m in proportion to [`Weights`] b, with a proposal matrix Q.
///
/// From state i it proposes j with probability q(i, j), and accepts with probability
/// min(1, b(j) q(j, i) / (b(i) q(i, j))). Proposing i itself is an accepted step.
///
/// Starting the chain checks, in time proportional to m², that m is at most 4,096, that each row of
/// Q sums to 1 within 0.001, and that every state of positive weight can be reached. The last
/// check needs 1 KiB of stack, and is repeated when the weights change.
///
/// It also looks for bottlenecks, in at most 32 more passes over Q. Checked sinks refuse a run as
/// [`TooShort`](crate::Problem::TooShort) until it is long enough to cross them often, unless another
/// kernel moves the same state.
///
/// RAM: twelve words or fewer and an [`Error`]; the tables stay where they are. A step evaluates one
/// weight and at most m + 1 entries of Q.
///
/// ```
/// use chainless::kernel::FiniteState;
/// use chainless::{Chain, variate::generator};
///
/// static WEIGHTS: [f32; 3] = [1.0, 2.0, 7.0];
/// static Q: [[f32; 3]; 3] = [[0.0, 1.0, 0.0], [0.2, 0.0, 0.8], [0.0, 0.5, 0.5]];
///
/// let mut chain = Chain::with_kernel(&WEIGHTS, 0, FiniteState::new(&Q), generator(1))?;
/// let mut visits = [0; 3];
/// chain.sample(10_000, |state: &usize| visits[*state] += 1);
/// assert!((6_600..7_400).contains(&visits[2]));
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct FiniteState<Q, T> {
    matrix: Q,
    states: usize,
    /// Every proposal draws from this many tickets, and those that a row lacks go to staying put. The
    /// Hastings ratio is then exact even though the rows sum to 1 only roughly.
    tickets: u32,
    bottleneck: Bottleneck<T>,
    /// The state at which this kernel left the point, and its log-weight if that was known.
    left: (usize, Option<T>),
    error: Option<Error>,
}

impl<'a, Row: AsRef<[T]>, T: Float> FiniteState<&'a [Row], T> {
    /// A kernel whose Q is a table: `rows[i][j]` is the chance of proposing j from i.
    pub const fn new(rows: &'a [Row]) -> Self {
        Self::with(rows.len(), rows)
    }
}

impl<Q: Fn(usize, usize) -> T, T: Float> FiniteState<Q, T> {
    /// A kernel over `states` states, where `q(i, j)` is the chance of proposing j from i.
    ///
    /// ```
    /// use chainless::kernel::FiniteState;
    /// use chainless::{Chain, variate::generator};
    ///
    /// let ring = FiniteState::from_fn(100, |i, j| match i.abs_diff(j) {
    ///     1 | 99 => 0.5,
    ///     _ => 0.0,
    /// });
    /// let log_weight = |state: &usize| -(*state as f32);
    /// let mut chain = Chain::with_kernel(log_weight, 50, ring, generator(1))?;
    /// chain.warm_up(1_000);
    /// assert!(*chain.position() < 10);
    /// # Ok::<(), chainless::Error>(())
    /// ```
    pub const fn from_fn(states: usize, q: Q) -> Self {
        Self::with(states, q)
    }
}

impl<Q, T: Float> FiniteState<Q, T> {
    const fn with(states: usize, matrix: Q) -> Self {
        Self {
            matrix,
            states,
            tickets: matrix::TICKETS,
            bottleneck: Bottleneck::NONE,
            left: (0, None),
            error: None,
        }
    }

    /// What is wrong with the weights since they last changed, if anything. While there is an
    /// error, the chain stays where it is and reports [`Events::FAILED`].
    pub const fn error(&self) -> Option<Error> {
        self.error
    }
}

impl<Q: ProposalMatrix<T>, T: Float> FiniteState<Q, T> {
    /// Draws another state from a row of Q, with its tickets; `None` is the state `from` itself.
    #[inline]
    fn propose(&self, from: usize, rng: &mut impl Rng) -> Option<(usize, u32)> {
        let mut ticket = variate::below(rng, self.tickets);
        for to in 0..self.states {
            let tickets = matrix::tickets(self.matrix.entry(from, to));
            if ticket < tickets {
                return (to != from).then_some((to, tickets));
            }
            ticket -= tickets;
        }
        None
    }

    /// Checks the weights, and finds how long a run they need.
    fn survey(
        &mut self,
        point: &Point<usize>,
        weights: &mut impl Weights<Float = T>,
    ) -> Result<(), Error> {
        let position = *point.position();
        irreducible::check(&self.matrix, self.states, weights, position)?;
        self.bottleneck = Bottleneck::find(&self.matrix, self.states, weights, position);
        self.left = (position, Some(weights.log_weight(position)));
        Ok(())
    }
}

impl<D, R, Q, T> Kernel<usize, D, R> for FiniteState<Q, T>
where
    D: Weights<Float = T>,
    R: Generator,
    Q: ProposalMatrix<T>,
    T: Float,
{
    fn start(&mut self, point: &mut Point<usize>, weights: &mut D) -> Result<(), Error> {
        self.error = None;
        if !(1..=state_set::MAX_STATES).contains(&self.states) {
            return Err(Error::Argument("there must be 1 to 4096 states"));
        }
        self.tickets = matrix::check(&self.matrix, self.states)?;
        self.survey(point, weights)?;
        point.check(&mut |state: &usize| weights.log_weight(*state))
    }

    #[inline]
    fn step(&mut self, point: &mut Point<usize>, weights: &mut D, rng: &mut R) -> Outcome {
        let from = *point.position();
        if from >= self.states {
            self.error = Some(irreducible::NO_SUCH_STATE);
        }
        if self.error.is_some() {
            return Outcome::NONE.with(Events::FAILED);
        }
        if from != self.left.0 {
            // Another kernel moves this state too, and may go round any bottleneck.
            self.bottleneck = Bottleneck::NONE;
        } else if point.known() != self.left.1 {
            self.bottleneck.forget_level();
        }
        let outcome = self.propose(from, rng).map_or(Outcome::ACCEPTED, |(to, forward)| {
            let backward = matrix::tickets(self.matrix.entry(to, from));
            let log_hastings = math::ln(T::from_u32(backward) / T::from_u32(forward));
            let mut target = |state: &usize| weights.log_weight(*state);
            try_move(to, log_hastings, point, &mut target, rng)
        });
        self.left = (*point.position(), point.known());
        self.bottleneck.visit(self.left.0, self.left.1);
        outcome
    }

    #[inline]
    fn tune(&mut self, point: &mut Point<usize>, target: &mut D, rng: &mut R) -> Outcome {
        self.step(point, target, rng)
    }

    fn notify(
        &mut self,
        notice: &mut Notice<'_, usize>,
        point: &mut Point<usize>,
        weights: &mut D,
    ) {
        if let Notice::NewData = notice {
            self.error = self.survey(point, weights).err();
            if self.error.is_none() {
                point.log_density(&mut |state: &usize| weights.log_weight(*state));
            }
        }
    }

    #[inline]
    fn status(&self) -> Status {
        Status { least_draws: self.bottleneck.least_draws(), ..Status::SETTLED }
    }
}

impl<Q: ProposalMatrix<T>, T: Float> Stored for FiniteState<Q, T> {
    const LAYOUT: Layout = Layout::named("finite state").room::<usize>(1);

    fn write(&self, writer: &mut Writer<'_>) {
        self.states.write(writer);
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        if reader.copy(0_usize) != self.states {
            reader.fail(SnapshotError::OtherShape);
        }
        reader.require(reader.position(0_usize) < Some(self.states));
    }
}
