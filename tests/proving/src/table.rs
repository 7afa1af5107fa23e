//! Counts of runs, the rows that show them, and the standard that they must reach.

use crate::sampler::Outcome;
use crate::trial::Mode;
use std::collections::BTreeMap;
use std::fmt;

#[derive(Clone, Default)]
pub struct Tally {
    pub runs: usize,
    pub answered: usize,
    pub wrong: usize,
    pub sd_off: usize,
    /// Answers with no confirmed reference.
    pub unjudged: usize,
    /// Runs that refused some parameter, and gave a wrong estimate of another.
    pub wrong_in_part: usize,
    ln_evaluations: f64,
    refusals: BTreeMap<String, usize>,
}

impl Tally {
    /// Counts a run, leaving its faults to the caller.
    pub fn count(&mut self, outcome: &Outcome) {
        self.runs += 1;
        self.ln_evaluations += (outcome.evaluations as f64).ln();
        match &outcome.refusal {
            Some(name) => *self.refusals.entry(name.clone()).or_default() += 1,
            None => self.answered += 1,
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.runs += other.runs;
        self.answered += other.answered;
        self.wrong += other.wrong;
        self.sd_off += other.sd_off;
        self.unjudged += other.unjudged;
        self.wrong_in_part += other.wrong_in_part;
        self.ln_evaluations += other.ln_evaluations;
        for (name, count) in &other.refusals {
            *self.refusals.entry(name.clone()).or_default() += count;
        }
    }

    /// The geometric mean over all runs, answered or not.
    pub fn evaluations(&self) -> f64 {
        (self.ln_evaluations / self.runs as f64).exp()
    }

    fn percent_answered(&self) -> f64 {
        percent(self.answered, self.runs)
    }

    fn percent_of_judged(&self, count: usize) -> f64 {
        percent(count, self.answered - self.unjudged)
    }
}

fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

pub fn print_heading() {
    println!(
        "{:22}{:9}  runs answered wrong sd off unjudged evaluations  refusals",
        "model", "mode"
    );
}

/// Prints nothing for a tally with no runs.
pub fn print_row(model: &str, mode: Mode, tally: &Tally) {
    if tally.runs == 0 {
        return;
    }
    let Tally { runs, answered, wrong, sd_off, unjudged, wrong_in_part, .. } = *tally;
    let counts = format!("{runs:6}{answered:9}{wrong:6}{sd_off:7}{unjudged:9}");
    let mut notes: Vec<_> = tally.refusals.iter().map(|(name, n)| format!("{name} {n}")).collect();
    if wrong_in_part > 0 {
        notes.push(format!("{wrong_in_part} with another parameter wrong"));
    }
    let row =
        format!("{model:22}{mode:9}{counts}{:12.0}  {}", tally.evaluations(), notes.join(", "));
    println!("{}", row.trim_end());
}

/// Every model's tally in every mode.
#[derive(Default)]
pub struct Table(pub Vec<(&'static str, Mode, Tally)>);

/// One line of the standard: a percentage, and the least or most that it may be.
pub struct Requirement {
    subject: String,
    percent: f64,
    bound: Bound,
}

enum Bound {
    AtLeast(f64),
    AtMost(f64),
}

impl Requirement {
    pub fn is_met(&self) -> bool {
        match self.bound {
            Bound::AtLeast(least) => self.percent >= least,
            Bound::AtMost(most) => self.percent <= most,
        }
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (side, bound) = match self.bound {
            Bound::AtLeast(least) => ("least", least),
            Bound::AtMost(most) => ("most", most),
        };
        let standing = if self.is_met() { "met" } else { "MISSED" };
        write!(f, "{standing:7}{}: {:.2}%, at {side} {bound:.2}%", self.subject, self.percent)
    }
}

impl Table {
    pub fn total(&self, mode: Mode) -> Tally {
        let mut total = Tally::default();
        self.0.iter().filter(|row| row.1 == mode).for_each(|(.., tally)| total.add(tally));
        total
    }

    /// The standard, for the modes that were run.
    pub fn requirements(&self) -> Vec<Requirement> {
        use Bound::{AtLeast, AtMost};
        let mut requirements = Vec::new();
        for mode in [Mode::Until, Mode::Fixed, Mode::Kept, Mode::Restored] {
            let total = self.total(mode);
            if total.runs == 0 {
                continue;
            }
            let mut require = |what, percent, bound| {
                requirements.push(Requirement {
                    subject: format!("{mode}, {what}"),
                    percent,
                    bound,
                });
            };
            let (answered, wrong) = match mode {
                Mode::Until => (99.0, 0.1),
                Mode::Fixed => (95.0, 0.1),
                _ => (self.total(Mode::Afresh).percent_answered() - 1.0, 0.2),
            };
            require("answered", total.percent_answered(), AtLeast(answered));
            require("wrong", total.percent_of_judged(total.wrong), AtMost(wrong));
            if !mode.follows_updates() {
                require("sd off", total.percent_of_judged(total.sd_off), AtMost(0.5));
            }
            let models = self.0.iter().filter(|row| row.1 == mode);
            let worst = models.map(|(.., tally)| tally.percent_of_judged(tally.wrong));
            require("wrong on the worst model", worst.fold(0.0, f64::max), AtMost(2.0));
            // A table in which little was judged proves little. This limit was simply chosen.
            require("unjudged", percent(total.unjudged, total.answered), AtMost(5.0));
        }
        requirements
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn missed(rows: &[(Mode, [usize; 3])]) -> Vec<String> {
        let row = |&(mode, [runs, answered, wrong]): &(Mode, [usize; 3])| {
            ("model", mode, Tally { runs, answered, wrong, ..Tally::default() })
        };
        let requirements = Table(rows.iter().map(row).collect()).requirements();
        requirements.into_iter().filter(|r| !r.is_met()).map(|r| r.subject).collect()
    }

    #[test]
    fn good_models_do_not_hide_a_bad_one() {
        let rows = [(Mode::Until, [5_000, 5_000, 0]), (Mode::Until, [40, 40, 1])];
        assert_eq!(missed(&rows), ["until, wrong on the worst model"]);
    }

    #[test]
    fn each_mode_has_its_own_standard() {
        let rows = [Mode::Until, Mode::Fixed].map(|mode| (mode, [1_000, 960, 0]));
        assert_eq!(missed(&rows), ["until, answered"]);
        let afresh = (Mode::Afresh, [1_000, 900, 0]);
        let rows = [afresh, (Mode::Kept, [1_000, 895, 2]), (Mode::Restored, [1_000, 885, 1])];
        assert_eq!(missed(&rows), ["kept, wrong", "restored, answered"]);
    }
}
