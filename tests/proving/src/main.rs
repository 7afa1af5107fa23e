//! The proving ground's command: `cargo run --release -p proving -- --help`.

use anyhow::{Context, Result, ensure};
use clap::{Args, Parser, Subcommand, ValueEnum};
use proving::model::Subject;
use proving::table::{self, Requirement, Table, Tally};
use proving::trial::{Mode, Trial};
use proving::{cost, held_out, nist, tuning};
use rayon::prelude::*;
use std::{env, ops::Range, path::PathBuf, process::ExitCode};

/// Judges the default chain against references. Give numbers as a count from 0, or as FIRST..END.
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Only the models whose names contain one of these
    #[arg(long, global = true, value_delimiter = ',')]
    models: Vec<String>,
    /// List each wrong or refused run
    #[arg(long, global = true)]
    verbose: bool,
    /// Fail if the standard is missed
    #[arg(long, global = true)]
    check: bool,
}

#[derive(Subcommand)]
enum Command {
    /// The models to tune on
    Tuning(Ground),
    /// The models to quote figures from, and never to tune on
    HeldOut(Ground),
    /// NIST's regressions, from the folder that NIST names
    Nist {
        #[command(flatten)]
        seeds: Seeds,
        /// Sample the noise's sd as one more parameter, rather than integrating it out
        #[arg(long)]
        sample_noise: bool,
    },
    /// Evaluations on calibrate, and on the models in the folder that POSTERIORDB names
    Cost(Seeds),
}

#[derive(Args)]
struct Seeds {
    /// The seeds for each model
    #[arg(long, default_value = "20", value_parser = numbers)]
    seeds: Range<u64>,
}

#[derive(Args)]
struct Ground {
    /// The ways to run the chain; kept and restored bring afresh, to which they are compared
    #[arg(long, value_delimiter = ',', default_value = "until,fixed,kept,restored")]
    modes: Vec<Mode>,
    /// The data sets to run from cold
    #[arg(long, default_value = "6", value_parser = numbers)]
    sets: Range<u64>,
    /// The data sets to follow through updates; in odd ones the truth changes at update 2
    #[arg(long, default_value = "2", value_parser = numbers)]
    sequences: Range<u64>,
    /// The seeds for each data set; 0 makes only the references
    #[arg(long, default_value = "4", value_parser = numbers)]
    seeds: Range<u64>,
    /// How many data sets to work on at once
    #[arg(long, default_value_t = 1)]
    threads: usize,
    /// The folder in which references are kept
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/proving"))]
    cache: PathBuf,
    /// Name no model, so that a look at the held-out half gives nothing to tune on
    #[arg(long, conflicts_with = "verbose")]
    totals: bool,
}

fn numbers(text: &str) -> Result<Range<u64>> {
    let (first, end) = text.split_once("..").unwrap_or(("0", text));
    Ok(first.parse()?..end.parse()?)
}

impl Ground {
    fn modes(&self) -> Vec<Mode> {
        let compared = self.modes.iter().any(|mode| mode.follows_updates());
        let wanted = |mode: &Mode| self.modes.contains(mode) || (compared && *mode == Mode::Afresh);
        Mode::value_variants().iter().copied().filter(wanted).collect()
    }

    fn sets(&self, mode: Mode) -> Range<u64> {
        if mode.follows_updates() { &self.sequences } else { &self.sets }.clone()
    }

    fn trials<'a>(&self, subject: &'a Subject) -> Result<Vec<(u64, Trial<'a>)>> {
        let modes = self.modes();
        let mut sets: Vec<u64> = modes.iter().flat_map(|&mode| self.sets(mode)).collect();
        sets.sort_unstable();
        sets.dedup();
        let trial = |set| {
            let updates = modes.contains(&Mode::Afresh) && self.sequences.contains(&set);
            Ok((set, Trial::new(subject, set as usize, updates, &self.cache)?))
        };
        sets.into_par_iter().map(trial).collect()
    }

    /// One model's tally in one mode, and a line for each refusal and fault.
    fn tally(&self, trials: &[(u64, Trial)], mode: Mode) -> Result<(Tally, Vec<String>)> {
        let trials = trials.iter().filter(|(set, _)| self.sets(mode).contains(set));
        let runs: Vec<_> = trials
            .flat_map(|(_, trial)| self.seeds.clone().map(move |seed| (trial, seed)))
            .collect();
        let results = runs.into_par_iter().map(|(trial, seed)| trial.run(mode, seed));
        let (mut total, mut lines) = (Tally::default(), Vec::new());
        for (tally, remarks) in results.collect::<Result<Vec<_>>>()? {
            total.add(&tally);
            lines.extend(remarks);
        }
        Ok((total, lines))
    }

    /// Prints the table, and returns whether it reaches the standard.
    fn run(&self, subjects: &[Subject], verbose: bool) -> Result<bool> {
        ensure!(!subjects.is_empty(), "no model's name matches");
        rayon::ThreadPoolBuilder::new().num_threads(self.threads).build_global()?;
        let (mut table, mut doubts) = (Table::default(), Vec::new());
        table::print_heading();
        for subject in subjects {
            let trials = self.trials(subject)?;
            doubts.extend(trials.iter().flat_map(|(_, trial)| trial.doubts()));
            let label = format!("{} ({})", subject.name, subject.single.parameters.len());
            for mode in self.modes() {
                let (tally, lines) = self.tally(&trials, mode).context(subject.name)?;
                if !self.totals {
                    table::print_row(&label, mode, &tally);
                }
                lines.iter().filter(|_| verbose).for_each(|line| println!("    {line}"));
                table.0.push((subject.name, mode, tally));
            }
        }
        for mode in self.modes() {
            table::print_row("total", mode, &table.total(mode));
        }
        println!("\nDoubts about references: {}", doubts.len());
        doubts.iter().filter(|_| !self.totals).for_each(|doubt| println!("    {doubt}"));
        let requirements = table.requirements();
        requirements.iter().for_each(|requirement| println!("{requirement}"));
        Ok(!requirements.is_empty() && requirements.iter().all(Requirement::is_met))
    }
}

fn main() -> Result<ExitCode> {
    let Arguments { command, models, verbose, check } = Arguments::parse();
    let wanted = |name: &str| models.is_empty() || models.iter().any(|part| name.contains(part));
    let select = |all: Vec<Subject>| all.into_iter().filter(|s| wanted(s.name)).collect::<Vec<_>>();
    let folder = |name| env::var(name).with_context(|| format!("set {name} to the data's folder"));
    let passed = match command {
        Command::Tuning(ground) => ground.run(&select(tuning::subjects()), verbose)?,
        Command::HeldOut(ground) => ground.run(&select(held_out::subjects()), verbose)?,
        Command::Nist { seeds: Seeds { seeds }, sample_noise } => {
            nist::run(folder("NIST")?.as_ref(), wanted, seeds, sample_noise, verbose)?
        }
        Command::Cost(Seeds { seeds }) => {
            folder("POSTERIORDB").and_then(|_| cost::run(wanted, seeds))?
        }
    };
    Ok(if check && !passed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
