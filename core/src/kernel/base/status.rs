//! Whether a kernel's draws can be trusted.

use crate::Problem;

/// How far warm-up has come. Later phases compare as greater.
///
/// ```
/// use chainless::{Chain, kernel::Phase};
///
/// let mut chain = Chain::new(|x: &[f32; 1]| -0.5 * x[0] * x[0], [3.0], 42)?;
/// assert_eq!(chain.phase(), Phase::BurnIn);
/// while chain.phase() < Phase::Settled {
///     chain.warm_up(100);
/// }
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Phase {
    /// The chain has not reached the posterior yet. Checked sinks refuse its draws.
    BurnIn,
    /// The chain has reached the posterior, and more warm-up would still improve the kernel.
    Adapting,
    /// More warm-up would gain little. A kernel that learns nothing is always in this phase.
    Settled,
}

/// Reasons that a kernel has to distrust its own draws. Checked sinks refuse a run with any of them.
///
/// ```
/// use chainless::{Chain, kernel::Doubts};
///
/// let mut flat = Chain::new(|_: &[f32; 1]| 0.0, [0.0], 42)?;
/// flat.warm_up(2_500);
/// assert!(flat.status().doubts.contains(Doubts::IMPROPER));
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Doubts(u16);

// Snapshots of sinks hold these bits in one word with those of `Events`.
bitflags::bitflags! {
    impl Doubts: u16 {
        /// There is a mode that the kernel does not sample in proportion.
        const MISSED_MODE = 1 << 6;
        /// Warm-up ran off without limit, as it does when the posterior has infinite mass.
        const IMPROPER = 1 << 7;
        /// The proposal still fits the posterior poorly.
        const POOR_FIT = 1 << 9;
        /// The chain has met a tail that the proposal seldom reaches.
        const LOST_TAIL = 1 << 10;
        /// The log-density is NaN in a region that hides real mass.
        const NAN_MASS = 1 << 12;
        /// Rounding has made the log-density too rough or too coarse to sample.
        const ROUGH_DENSITY = 1 << 13;
    }
}

/// What a kernel says about itself, apart from what any one [step](super::Outcome) did.
///
/// ```
/// use chainless::kernel::{Doubts, Phase, Status};
///
/// let doubtful = Status::SETTLED.with(Doubts::MISSED_MODE);
/// let both = doubtful.and(Status::new(Phase::Adapting));
/// assert_eq!((both.phase, both.doubts), (Phase::Adapting, Doubts::MISSED_MODE));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Status {
    /// How far warm-up has come.
    pub phase: Phase,
    /// Any reasons to distrust the draws.
    pub doubts: Doubts,
    /// The coordinate that a doubt is about, if it is about one.
    pub parameter: Option<u16>,
    /// The fewest draws that can show the whole posterior, if the kernel knows that it mixes more
    /// slowly than they would suggest. Checked sinks refuse a shorter run.
    pub least_draws: u32,
    /// Whether the kernel learns its own scales and correlations, and copes with a wall of −∞, so
    /// that a wrapper may choose other coordinates for it in warm-up.
    pub(crate) is_coordinate_free: bool,
}

impl Status {
    /// The status of a kernel that has nothing more to learn, and no doubts.
    pub const SETTLED: Self = Self::new(Phase::Settled);

    /// A status with no doubts.
    pub const fn new(phase: Phase) -> Self {
        Self {
            phase,
            doubts: Doubts::empty(),
            parameter: None,
            least_draws: 0,
            is_coordinate_free: false,
        }
    }

    /// This status with more doubts.
    #[must_use]
    pub const fn with(self, doubts: Doubts) -> Self {
        Self { doubts: self.doubts.union(doubts), ..self }
    }

    /// The status of two kernels that share a chain: the earlier phase, and the doubts of both.
    #[inline]
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self {
            phase: self.phase.min(other.phase),
            doubts: self.doubts | other.doubts,
            parameter: self.parameter.or(other.parameter),
            least_draws: self.least_draws.max(other.least_draws),
            is_coordinate_free: self.is_coordinate_free && other.is_coordinate_free,
        }
    }

    /// The root cause for which draws with this status are refused, however many they are.
    pub(crate) fn problem(self) -> Option<Problem> {
        const PROBLEMS: &[(Doubts, Problem)] = &[
            (Doubts::MISSED_MODE, Problem::MissedMode),
            (Doubts::IMPROPER, Problem::Improper),
            (Doubts::POOR_FIT.union(Doubts::LOST_TAIL), Problem::PoorFit),
            (Doubts::NAN_MASS, Problem::NanDensity),
            (Doubts::ROUGH_DENSITY, Problem::CoarseDensity),
        ];
        let raised = PROBLEMS.iter().filter(|(doubts, _)| self.doubts.intersects(*doubts));
        let early = (self.phase == Phase::BurnIn).then_some(Problem::NotWarmedUp);
        raised.map(|&(_, problem)| problem).chain(early).min_by_key(|problem| problem.precedence())
    }

    /// The status of any number of kernels that share a chain.
    #[inline]
    pub(crate) fn of_all(members: impl Iterator<Item = Self>) -> Self {
        members.reduce(Self::and).unwrap_or(Self::SETTLED)
    }
}
