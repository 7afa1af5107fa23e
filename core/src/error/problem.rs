//! Why an estimate is refused.

use super::Remedy;
use core::fmt;

/// The effective draws that an answer needs, which give a mean to a tenth of its sd. It is also the
/// fewest draws that are judged.
pub(crate) const LEAST_ESS: u32 = 100;

macro_rules! problems {
    ($($code:literal $name:ident $remedy:ident $message:literal)*) => {
        /// Why the draws cannot support an estimate. `Display` says what to try.
        ///
        /// ```
        /// use chainless::Problem;
        ///
        /// assert_eq!(Problem::from_code(Problem::Stuck.code()), Some(Problem::Stuck));
        /// assert!(Problem::TooFewDraws.to_string().contains("sample for longer"));
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[non_exhaustive]
        #[repr(u8)]
        pub enum Problem {
            $(#[doc = concat!("\"", $message, "\"")] $name = $code,)*
        }

        impl Problem {
            /// The problem that has this [`code`](Self::code), if this release knows it.
            pub const fn from_code(code: u8) -> Option<Self> {
                match code {
                    $($code => Some(Self::$name),)*
                    _ => None,
                }
            }

            /// Lower for a cause than for its symptoms: of several problems, report the lowest.
            ///
            /// Unlike the [`code`](Self::code), it may change from one release to the next.
            ///
            /// ```
            /// use chainless::Problem::{Divergent, LowEss};
            ///
            /// assert!(Divergent.precedence() < LowEss.precedence());
            /// ```
            pub const fn precedence(self) -> u8 {
                enum Listed {
                    $($name,)*
                }
                match self {
                    $(Self::$name => Listed::$name as u8,)*
                }
            }

            /// The first thing to try, for code to match on.
            ///
            /// ```
            /// use chainless::{Problem, Remedy};
            ///
            /// assert_eq!(Problem::LowEss.remedy(), Remedy::SampleMore);
            /// ```
            pub const fn remedy(self) -> Remedy {
                match self {
                    $(Self::$name => Remedy::$remedy,)*
                }
            }

            /// The cause and what to try, as `Display` prints them.
            pub const fn message(self) -> &'static str {
                match self {
                    $(Self::$name => $message,)*
                }
            }
        }
    };
}

// Listed from causes to symptoms, which is the order of refusals in every checked sink. A new
// problem takes the next free code, wherever it is listed.
problems! {
    23 NotStarted Restart "the chain is idle and takes no steps: start or restore it, and check the result"
    1 TooFewDraws SampleMore "too few draws to judge: sample for longer, or if there are none start the chain"
    2 NoSuchIndex FixCall "there is no parameter or value with that name or index: indices count from 0"
    3 TargetChanged ClearSinks "the target changed between draws: clear the sinks after update_target"
    4 FailedConditional FixModel "a Gibbs conditional or a finite-state kernel failed: read the cause from its error()"
    5 InfiniteDensity FixModel "the log-density was +inf at a proposal: look for a division by 0, or a scale that can reach 0"
    25 NanDensity FixModel "the log-density is NaN where the posterior has mass: look for a NaN in the data, 0 * inf, inf - inf, or the log of a rounded 0"
    6 OutsideSupport Restart "the chain sat where the log-density is -inf: restart at a possible state"
    24 Improper AddPrior "the posterior is improper, since nothing limits some parameter: give it bounds or a proper prior"
    8 CoarseDensity Rescale "rounding has made the log-density too rough or too coarse: drop its constant terms, avoid differences of large numbers, or use f64"
    7 NotWarmedUp WarmUpMore "warm-up has not found the posterior: warm up for longer, then clear the sinks"
    9 MissedMode WarmUpMore "the posterior has a mode that is not sampled in proportion: warm up for longer and clear the sinks; if it persists, rule the mode out with a prior, or temper with more rungs"
    26 PoorFit WarmUpMore "the proposal fits the posterior poorly, or misses a tail of it: warm up for longer and clear the sinks; if it persists, declare bounds as constraints, or reparameterise"
    22 Divergent Reparameterise "trajectories diverged, so part of the posterior may be missed: check the gradient, declare bounds as constraints, raise with_acceptance, or sample effects in units of their scale"
    27 TooShort SampleMore "the kernel needs more draws than these to cross the whole posterior: sample for longer, or use a kernel that crosses it faster"
    10 Stuck WarmUpMore "the chain, or one block of it, hardly ever moves: warm up for longer, or if the kernel does not tune itself take smaller steps"
    11 StickySpell WarmUpMore "the chain stood still for a long spell, so it explores some region badly: warm up for longer, or reparameterise"
    12 NonFiniteDraw FixModel "a draw was NaN or infinite: check the model and any function of the draws"
    13 ExtremeScale Rescale "a parameter's spread is too large or small to square in its float type: change its units, or give it a proper prior"
    14 CoarsePosition Rescale "a parameter's spread is finer than its float type can step: sample its offset from a nominal value, or use f64"
    15 DuplicateChains FixCall "two chains gave the same draws: give each its own seed"
    16 ChainsDisagree WarmUpMore "the chains disagree: check that they had the same data, warm up for longer, and look for several modes"
    28 HeavyTails AddPrior "the tails are too heavy for a mean and sd to be known from these draws: read the quantiles, give the parameter bounds or a prior with lighter tails, or if it has a variance sample for much longer"
    17 Drift SampleMore "the chain wanders without settling: sample for much longer, and check that every parameter has a proper prior"
    18 LowEss SampleMore "too few effective draws for a mean and its spread: sample for longer"
    19 HalvesDisagree WarmUpMore "early and late draws disagree: warm up for longer, then clear the sinks and sample for longer"
    20 Constant FixModel "this quantity never changed: if it should vary check its update, and if it is discrete use Counts with a witness"
    21 TooManyValues FixCall "there are more values or modes than Counts or Modes has room for: give it more"
}

impl Problem {
    /// A byte that means the same in every release. It is never 0, which is free to mean "none".
    pub const fn code(self) -> u8 {
        self as u8
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl core::error::Error for Problem {}
