//! The no-U-turn sampler, without recursion.
//!
//! A trajectory doubles in random directions until its ends turn towards each other. Any of its states
//! would have built the same one with the same chance, so picking among them in proportion to their
//! densities leaves the target invariant. Sources: Hoffman and Gelman (2014), "The no-U-turn sampler", and
//! for the multinomial pick Betancourt (2017), "A conceptual introduction to Hamiltonian Monte Carlo".

use super::Hamiltonian;
use super::leapfrog::{Evaluated, Leapfrog, Splitting};
use super::trajectory::{Report, Trajectory, divergence};
use crate::kernel::adapt::Scale;
use crate::kernel::base::{Events, Outcome};
use crate::matrix::Cholesky;
use crate::target::Gradient;
use crate::vector::{self, dot};
use crate::{Float, Rng, math, variate};

/// A limit on ln of a state's weight, which keeps sums finite. At equilibrium it is met once in 10²⁶ steps.
const LARGEST_LOG_WEIGHT: f64 = 60.0;
/// An error in the energy beyond which the simulation has broken down, as Hoffman and Gelman advise.
const DIVERGENCE: f64 = 1_000.0;

/// The no-U-turn sampler in its multinomial form, with its metric and step size learnt in warm-up.
///
/// It doubles each trajectory until the ends turn towards each other, at most `DEPTH` times, and so
/// suits posteriors whose scale differs from place to place.
///
/// A step evaluates the gradient at most 2^`DEPTH` − 1 times, and once more if another kernel has
/// moved the point. RAM: about N² + (3 `DEPTH` + 5) N + 20 floats, with N for N² in the
/// [`diagonal`](Self::diagonal) form. For another depth, name the type and use
/// [`untuned`](Hamiltonian::untuned).
///
/// ```
/// use chainless::{Chain, Summary, kernel::Nuts};
/// use chainless::{target::WithGradient, variate::generator};
///
/// let target = WithGradient(|&[x, y]: &[f32; 2]| (-0.5 * (x * x + y * y), [-x, -y]));
/// let mut chain = Chain::with_kernel(target, [5.0, 5.0], Nuts::new(), generator(1))?;
/// chain.warm_up(1_000);
/// let mut summary = Summary::new();
/// chain.sample(4_000, &mut summary);
/// assert!((summary.estimate(0)?.sd - 1.0).abs() < 0.1);
/// # Ok::<(), chainless::Error>(())
/// ```
pub type Nuts<T, const N: usize, const DEPTH: usize = 10, L = Cholesky<T, N>> =
    Hamiltonian<Tree<T, N, DEPTH>, T, N, L>;

impl<T: Float, const N: usize> Nuts<T, N> {
    /// An untuned kernel that will learn a dense metric.
    pub const fn new() -> Self {
        Self::untuned()
    }
}

impl<T: Float, const N: usize> Nuts<T, N, 10, [T; N]> {
    /// An untuned kernel that will learn a scale for each axis, in memory proportional to N.
    pub const fn diagonal() -> Self {
        Self::untuned()
    }
}

/// Scratch space, of which nothing lasts from one step to the next.
///
/// A trajectory is a binary tree of leapfrog steps. Like the digits of a binary counter, each level
/// holds the subtree of that height that waits for its sibling.
#[derive(Clone, Debug)]
pub struct Tree<T, const N: usize, const DEPTH: usize> {
    waiting: [Subtree<T, N>; DEPTH],
}

/// The momenta along a stretch of trajectory.
#[derive(Clone, Copy, Debug)]
struct Subtree<T, const N: usize> {
    first: [T; N],
    last: [T; N],
    sum: [T; N],
}

impl<T: Float, const N: usize> Subtree<T, N> {
    #[inline]
    const fn of(momentum: [T; N]) -> Self {
        Self { first: momentum, last: momentum, sum: momentum }
    }

    /// Puts an `earlier` subtree in front, and says whether the whole has turned.
    #[inline]
    fn join(&mut self, earlier: &Self) -> bool {
        let sum = vector::sum(&earlier.sum, &self.sum);
        // A whole orbit looks straight from its ends. Each half with one step of the other does not.
        let turned = has_turned(&earlier.first, &sum, &self.last)
            | has_turned(&earlier.first, &vector::sum(&earlier.sum, &self.first), &self.first)
            | has_turned(&earlier.last, &vector::sum(&earlier.last, &self.sum), &self.last);
        (self.first, self.sum) = (earlier.first, sum);
        turned
    }
}

#[inline]
fn has_turned<T: Float, const N: usize>(first: &[T; N], sum: &[T; N], last: &[T; N]) -> bool {
    (dot(first, sum) <= T::ZERO) | (dot(last, sum) <= T::ZERO)
}

impl<T: Float, const N: usize, const DEPTH: usize> Tree<T, N, DEPTH> {
    /// Adds the step with this `index` to a subtree of this `height`, joining all that it completes.
    /// Gives the height at which a subtree turned, if one did.
    #[inline]
    fn add(&mut self, momentum: &[T; N], index: u32, height: usize) -> Option<usize> {
        // The trajectory so far waits at the subtree's own height, as its sibling.
        let place = index | 1 << height;
        let (leaf, higher) = self.waiting.split_first_mut()?;
        if place & 1 == 0 {
            leaf.sum = *momentum;
            return None;
        }
        let mut subtree =
            Subtree { first: leaf.sum, last: *momentum, sum: vector::sum(&leaf.sum, momentum) };
        if has_turned(&subtree.first, &subtree.sum, momentum) {
            return Some(0);
        }
        for (level, waiting) in (1..DEPTH).zip(higher) {
            if place >> level & 1 == 0 {
                *waiting = subtree;
                break;
            } else if subtree.join(waiting) {
                return Some(level);
            }
        }
        None
    }
}

impl<T: Float, const N: usize, const DEPTH: usize> Trajectory<T, N> for Tree<T, N, DEPTH> {
    const IDLE: Self = {
        assert!(DEPTH >= 1 && DEPTH <= 20, "the depth must be from 1 to 20");
        Self { waiting: [Subtree::of([T::ZERO; N]); DEPTH] }
    };
    const MOST_STEPS: u32 = (1 << DEPTH) - 1;
    // Stan's default.
    const ACCEPTANCE: f32 = 0.8;
    // Beyond this the textbook step is unstable.
    const LARGEST_STEP_SIZE: f32 = 2.0;

    fn forget(&mut self) {}

    fn interrupt(&mut self) {}

    #[inline]
    fn follow(
        &mut self,
        at: &mut Evaluated<T, N>,
        leapfrog: &mut Leapfrog<'_, impl Scale<T, N>, impl Gradient<[T; N], Float = T>>,
        step_size: T,
        _: Option<T>,
        rng: &mut impl Rng,
    ) -> Report<T> {
        let launch = leapfrog.launch(at, variate::standard_normals(rng));
        let start = launch.energy();
        let (mut ends, mut picks) = ([launch; 2], Picks::new(launch.at));
        self.waiting[0] = Subtree::of(launch.momentum);
        let sides = rng.next_u32();
        let (mut events, mut old_weight) = (Events::empty(), T::ONE);
        let (mut steps, mut acceptance, mut has_moved) = (0, T::ZERO, false);

        'doubling: for height in 0..DEPTH {
            let side = (sides >> (31 - height) & 1) as usize;
            let splitting = Splitting::plain([step_size, -step_size][side]);
            let so_far = &mut self.waiting[height];
            (so_far.first, so_far.last) = (ends[1 - side].momentum, ends[side].momentum);
            let mut head = ends[side];
            let (mut new_weight, mut turned) = (T::ZERO, None);
            for index in 0..1 << height {
                leapfrog.step(&mut head, splitting);
                steps += 1;
                picks.hold(&head.at);
                let uniform = variate::unit::<T>(rng);
                turned = self.add(&head.momentum, index, height);
                // What needs the density comes last, where it can overlap the next step.
                let error = head.energy() - start;
                if !(error >= -T::MAX && error < T::of(DIVERGENCE)) {
                    events = divergence(head.at.log_density);
                    break 'doubling;
                }
                let weight = math::exp((-error).at_most(T::of(LARGEST_LOG_WEIGHT)));
                acceptance += weight.at_most(T::ONE);
                new_weight += weight;
                picks.offer(uniform * new_weight <= weight);
                if turned.is_some_and(|level| level < height) {
                    break 'doubling;
                }
            }
            // Favouring the new half carries the chain further than picking evenly would.
            let prefers_new = variate::unit::<T>(rng) * old_weight < new_weight;
            picks.merge(prefers_new);
            has_moved |= prefers_new;
            old_weight += new_weight;
            if turned.is_some() {
                break;
            }
            ends[side] = head;
        }
        *at = picks.slots[picks.overall.min(2)];
        Report {
            outcome: Outcome::of(has_moved).with(events),
            acceptance: acceptance / T::from_u32(steps),
        }
    }
}

/// The places picked from the whole trajectory and from its newest subtree, and a spare slot.
///
/// Picks are random, so a processor would mispredict a branch on them. The slots trade roles instead.
struct Picks<T, const N: usize> {
    slots: [Evaluated<T, N>; 3],
    overall: usize,
    newest: usize,
    spare: usize,
}

impl<T: Float, const N: usize> Picks<T, N> {
    #[inline]
    fn new(at: Evaluated<T, N>) -> Self {
        Self { slots: [at; 3], overall: 0, newest: 1, spare: 2 }
    }

    #[inline]
    fn hold(&mut self, at: &Evaluated<T, N>) {
        self.slots[self.spare.min(2)] = *at;
    }

    /// Says whether the state that is held becomes the newest subtree's pick.
    #[inline]
    fn offer(&mut self, is_picked: bool) {
        swap_if(is_picked, &mut self.newest, &mut self.spare);
    }

    #[inline]
    fn merge(&mut self, prefers_newest: bool) {
        swap_if(prefers_newest, &mut self.overall, &mut self.newest);
    }
}

#[inline]
fn swap_if(condition: bool, a: &mut usize, b: &mut usize) {
    let difference = core::hint::select_unpredictable(condition, *a ^ *b, 0);
    (*a, *b) = (*a ^ difference, *b ^ difference);
}
