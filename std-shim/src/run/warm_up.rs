//! How long a run warms up.

use chainless::Chain;
use chainless::kernel::{Doubts, Kernel, Phase};

/// The first round's steps for each number in the state, which is the core's advice.
const FIRST_ROUND: u64 = 2_500;
/// The first round counts no more numbers than this. A kernel that tunes itself asks for more through
/// its phase, and one that sweeps a large state would be slow for nothing. Chosen.
const MOST_NUMBERS: u64 = 10;
/// A later round is this many times shorter than the first. Chosen.
const LATER_DIVISOR: u64 = 10;
/// The most steps for each number, and in all, for chains that never settle. Chosen.
const LIMITS: [u64; 2] = [20_000, 2_000_000];

#[derive(Clone, Copy, Debug)]
pub(super) enum WarmUp {
    Steps(u64),
    UntilSettled,
}

impl WarmUp {
    /// The steps that each chain is to take next, if any, when it has `taken` some already.
    pub fn next_round<D, S, K: Kernel<S, D, R>, R>(
        self,
        taken: u64,
        chains: &[Chain<D, S, K, R>],
    ) -> Option<u64> {
        // Exact for an array of numbers, and near enough for a struct.
        let numbers = (size_of::<S>() / align_of::<S>()).max(1) as u64;
        let first = FIRST_ROUND * numbers.min(MOST_NUMBERS);
        let end = match self {
            Self::Steps(steps) => steps,
            Self::UntilSettled if taken == 0 => first,
            Self::UntilSettled if is_over(chains) => taken,
            Self::UntilSettled => {
                let [each, in_all] = LIMITS;
                (taken + first / LATER_DIVISOR).min(each * numbers).min(in_all)
            }
        };
        (end > taken).then(|| end - taken)
    }
}

/// Whether more warm-up would be of no use.
fn is_over<D, S, K: Kernel<S, D, R>, R>(chains: &[Chain<D, S, K, R>]) -> bool {
    chains.iter().all(|chain| chain.phase() == Phase::Settled)
        || chains.iter().any(|chain| chain.status().doubts.contains(Doubts::IMPROPER))
}
