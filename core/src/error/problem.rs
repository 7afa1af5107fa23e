//! Why an estimate is refused.

use core::fmt;

macro_rules! problems {
    ($($code:literal $name:ident $message:literal)*) => {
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

            /// The cause and what to try, as `Display` prints them.
            pub const fn message(self) -> &'static str {
                match self {
                    $(Self::$name => $message,)*
                }
            }
        }
    };
}

// Listed from causes to symptoms. A new problem takes the next free code, wherever it is listed.
problems! {
    23 NotStarted "the chain is idle and takes no steps: start or restore it, and check the result"
    1 TooFewDraws "too few draws to judge: sample for longer, or if there are none start the chain"
    2 NoSuchIndex "there is no parameter or value with that name or index: indices count from 0"
    3 TargetChanged "the target changed between draws: clear the sinks after update_target"
    4 FailedConditional "a Gibbs conditional or a finite-state kernel failed: read the cause from its error()"
    5 InfiniteDensity "the log-density was +inf at a proposal: look for a division by 0, or a scale that can reach 0"
    6 OutsideSupport "the chain sat where the log-density is -inf: warm up again, or restart at a possible state"
    7 NotWarmedUp "warm-up has not found the posterior: warm up for longer, then clear the sinks"
    8 CoarseDensity "the log-density is too large for its float type to resolve: drop its constant terms or use f64, and if the start was far off warm up for longer"
    9 MissedMode "the posterior has a mode or a thin tail that is not sampled in proportion: warm up for longer, declare bounds as constraints, rule it out with a prior or more data, or temper with more rungs"
    22 Divergent "trajectories diverged, so part of the posterior may be missed: check the gradient, declare bounds as constraints, raise with_acceptance, sample effects in units of their scale, or use the default kernel"
    10 Stuck "the chain, or one block of it, hardly ever moves: warm up for longer, take smaller steps, or if it is tempered take more draws"
    11 StickySpell "the chain stood still for a long spell, so it explores some region badly: warm up for longer, or reparameterise"
    12 NonFiniteDraw "a draw was NaN or infinite: check the model and any function of the draws"
    13 ExtremeScale "a parameter's spread is too large or small to square in its float type: change its units, or give it a proper prior"
    14 CoarsePosition "a parameter's spread is finer than its float type can step: sample its offset from a nominal value, or use f64"
    15 DuplicateChains "two chains gave the same draws: give each its own seed"
    16 ChainsDisagree "the chains disagree: check that they had the same data, warm up for longer, and look for several modes"
    17 Drift "the chain wanders without settling: give every parameter a proper prior, and warm up and sample for much longer"
    18 LowEss "fewer than 100 effective draws: sample for longer, and if you supply a gradient check it"
    19 HalvesDisagree "early and late draws disagree: warm up for longer, then clear the sinks and sample for longer"
    20 Constant "this quantity never changed: if it should vary check its update and its float precision, and if it is discrete use Counts with a witness"
    21 TooManyValues "there are more values or modes than Counts or Modes has room for: give it more"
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
