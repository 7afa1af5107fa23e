//! Running the cases, and what they cost.

use crate::checks::{Checks, in_parallel};
use crate::chip::{Chip, Opt};
use crate::examples::least;
use crate::program::{Program, builds};
use crate::{proof, walks};
use anyhow::{Context, Result, ensure};
use cases::{Case, Kind, Probe};
use std::collections::HashMap;

/// Bytes and instructions.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub flash: f64,
    pub ram: f64,
    pub stack: f64,
    pub mean: f64,
    pub worst: f64,
    pub once: f64,
    /// The timed calls that went into the mean's unit.
    calls_per_unit: f64,
}

/// Everything that was measured.
pub struct Figures {
    /// The cost of each program that ran.
    costs: HashMap<(&'static str, Chip, Opt), Cost>,
    /// The flash of the default chain and `Summary`, in firmware of their own.
    pub default_flash: Option<f64>,
    /// The same for `AdaptiveWalk` and for `GaussianWalk`, each with `Moments`.
    pub adaptive_flash: Option<f64>,
    pub fixed_flash: Option<f64>,
}

impl Figures {
    /// Links and runs each case everywhere that its kind asks for.
    pub fn measure(cases: &[&'static Case], checks: &Checks) -> Self {
        let on_host = in_parallel(cases, |case| {
            let mut probe = Probe::default();
            if !matches!(case.kind, Kind::Control(_)) {
                checks.note(
                    format!("{} on the host", case.name),
                    (case.run)(&mut probe).map_err(Into::into),
                );
            }
            probe.digest
        });

        let mut programs = Vec::new();
        // The jobs and races are last in the list and take longest, so they go first.
        for (&case, digest) in cases.iter().zip(on_host).rev() {
            programs.extend(Program::all(case).map(|program| (program, digest)));
        }
        let costs = in_parallel(&programs, |(program, digest)| {
            let cost = checks.note(program, measure(program, *digest, checks))??;
            Some(((program.case.name, program.chip, program.opt), cost))
        });

        let figures = Self {
            costs: costs.into_iter().flatten().collect(),
            default_flash: checks.note("the least firmware", least::flash()),
            adaptive_flash: checks.note("the adaptive walk alone", walks::flash("adaptive")),
            fixed_flash: checks.note("the fixed walk alone", walks::flash("fixed")),
        };
        checks.note("the instruments", figures.check_instruments());
        figures
    }

    /// What a case costs above an empty program, if it ran.
    pub fn cost(&self, case: &str, chip: Chip, opt: Opt) -> Option<Cost> {
        assert!(cases::all().any(|known| known.name == case), "there is no case {case}");
        let of = |case| self.costs.get(&(case, chip, opt));
        let (cost, empty) = (of(case)?, of("empty")?);
        Some(Cost {
            flash: cost.flash - empty.flash,
            ram: cost.ram - empty.ram,
            mean: cost.mean - empty.mean * cost.calls_per_unit,
            worst: (cost.worst - empty.worst).max(0.0),
            once: (cost.once - empty.once).max(0.0),
            ..*cost
        })
    }

    fn check_instruments(&self) -> Result<()> {
        for (chip, opt) in builds(&Chip::ALL, &Opt::ALL) {
            let cost = self.cost("known_cost", chip, opt).context("the known case did not run")?;
            let counted =
                [cost.mean, cost.worst].iter().all(|count| (1000.0..1010.0).contains(count));
            ensure!(
                counted && (1024.0..1200.0).contains(&cost.stack),
                "{chip:?}, {opt:?}: {cost:?}"
            );
        }
        Ok(())
    }
}

fn measure(program: &Program, host_digest: u32, checks: &Checks) -> Result<Option<Cost>> {
    let image = program.link()?;
    checks.note(program, proof::check(program, &image));
    if let Kind::Control(_) = program.case.kind {
        return Ok(None);
    }
    let probe = program.run()?;
    ensure!(probe.digest == host_digest, "its results differ from the host's");

    let instructions = |ticks: f64| ticks / program.chip.ticks_per_instruction();
    let units = f64::from(if probe.units > 0 { probe.units } else { probe.calls.max(1) });
    Ok(Some(Cost {
        flash: image.flash as f64,
        ram: image.ram as f64,
        stack: probe.stack.into(),
        mean: instructions(probe.total as f64) / units,
        worst: instructions(probe.worst.into()).round(),
        once: instructions(probe.once.into()).round(),
        calls_per_unit: f64::from(probe.calls) / units,
    }))
}
