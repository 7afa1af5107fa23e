//! Running chains in parallel.

use chainless::Constraint::Periodic;
use chainless::chain::DefaultChain;
use chainless::estimate::{Marginal, Pool};
use chainless::kernel::{Kernel, Notice, Outcome, Phase, Point, Status};
use chainless::run::Chains;
use chainless::sink::Moments;
use chainless::{Chain, DefaultRng, Error, Problem, Summary, math, variate};
use chainless_std::{Output, Results, Run};
use tempfile::tempdir;

use crate::support::{contents, independent, json, normals};

type Density = fn(&[f32; 2]) -> f32;

fn chains() -> Chains<DefaultChain<Density, f32, 2>, 4> {
    let log_density: Density = |&[x, y]| -0.5 * (x * x + (y - x) * (y - x));
    Chains::new(log_density, [0.0; 2], 7).unwrap()
}

#[test]
fn no_byte_depends_on_the_number_of_threads() {
    let files = |threads| {
        let folder = tempdir().unwrap();
        let run = Run::new(["x", "y"]).draws(2_000).threads(threads);
        let run = run.output(Output::new(folder.path()));
        run.sample(&mut chains(), |x| *x).unwrap();
        contents(folder.path())
    };
    let alone = files(1);
    assert_eq!(alone.len(), 6);
    assert!(alone == files(3) && alone == files(8));
}

#[test]
fn a_run_gives_the_same_bits_as_the_core_alone() {
    let run = Run::new(["x", "y"]).warm_up(5_001).draws(3_001);
    let mut moments = [const { Moments::new() }; 4];
    let results = run.sample_into(&mut chains(), |x| *x, &mut moments).unwrap();

    let (mut serial, mut summaries) = (chains(), [const { Summary::new() }; 4]);
    serial.warm_up(5_001);
    serial.sample(3_001, &mut summaries);
    let expected = Pool::new(&summaries).estimate(1).unwrap();
    assert_eq!(results.estimate("y"), Ok(expected));
    assert_eq!(results.estimate("z"), Err(Problem::NoSuchIndex));
    assert_eq!(moments.map(|moments| moments.count()), [3_001; 4]);
}

#[test]
fn periodic_chains_report_the_same_period() {
    // Left apart, some chains report this heading near 359° and some near −1°.
    let compass = |&[x]: &[f32; 1]| 100.0 * math::cos((x - 358.9).to_radians());
    for seed in 0..10 {
        let mut chains: Chains<_, 4> =
            Chains::constrained(compass, [90.0], [Periodic(0.0, 360.0)], seed).unwrap();
        let results = Run::new(["heading"]).draws(2_000).sample(&mut chains, |x| *x).unwrap();
        let heading = results.estimate("heading").unwrap();
        assert!((heading.mean.rem_euclid(360.0) - 358.9).abs() < 5.0 * heading.mcse);
    }
}

#[test]
fn one_column_of_many_parameters_is_warmed_up_in_full() {
    let bell = |x: &[f32; 16]| -0.5 * x.iter().map(|x| x * x).sum::<f32>();
    let mut chains: Chains<_, 2> = Chains::new(bell, [1.0; 16], 3).unwrap();
    let results = Run::new(["first"]).sample(&mut chains, |x| [x[0]]).unwrap();
    assert!(chains.iter().all(|chain| chain.phase() == Phase::Settled));
    let first = results.estimate("first").unwrap();
    assert!(first.mean.abs() < 4.0 * first.mcse);
}

/// Counts its steps of warm-up, and settles after a given number.
struct Patient {
    taken: u64,
    needed: u64,
}

impl<S> Kernel<S, ()> for Patient {
    fn start(&mut self, _: &mut Point<S>, (): &mut ()) -> Result<(), Error> {
        Ok(())
    }

    fn step(&mut self, _: &mut Point<S>, (): &mut (), _: &mut DefaultRng) -> Outcome {
        Outcome::NONE
    }

    fn tune(&mut self, _: &mut Point<S>, (): &mut (), _: &mut DefaultRng) -> Outcome {
        self.taken += 1;
        Outcome::NONE
    }

    fn notify(&mut self, _: &mut Notice<'_, S>, _: &mut Point<S>, (): &mut ()) {}

    fn status(&self) -> Status {
        Status::new(if self.taken < self.needed { Phase::Adapting } else { Phase::Settled })
    }
}

/// The default warm-up of two chains, of which one is settled at once.
fn default_warm_up<S: Copy + Send>(state: S, needed: u64) -> [u64; 2] {
    let mut chains = [0, needed].map(|needed| {
        Chain::with_kernel((), state, Patient { taken: 0, needed }, variate::generator(1)).unwrap()
    });
    Run::new(["a", "b", "c"]).draws(1).sample(&mut chains, |_| [0.0_f32; 3]).unwrap();
    chains.map(|chain| chain.kernel().taken)
}

#[test]
fn warm_up_follows_the_state_and_the_phase_within_its_limits() {
    assert_eq!(default_warm_up([0.0_f64; 2], 0), [5_000; 2]);
    assert_eq!(default_warm_up([0.0_f32; 2], 7_300), [7_500; 2]);
    assert_eq!(default_warm_up([0.0_f32; 2], u64::MAX), [40_000; 2]);
    assert_eq!(default_warm_up([0_u8; 10_000], 0), [25_000; 2]);
    assert_eq!(default_warm_up([0_u8; 10_000], u64::MAX), [2_000_000; 2]);
}

#[test]
fn an_improper_posterior_ends_warm_up_early() {
    let folder = tempdir().unwrap();
    let mut chains: Chains<_, 2> = Chains::new(|_: &[f32; 1]| 0.0, [0.0], 1).unwrap();
    let run = Run::new(["x"]).draws(200).output(Output::new(folder.path()));
    assert!(run.sample(&mut chains, |x| *x).unwrap().problem().is_some());
    assert!(contents(folder.path())[0].1.contains("# num_warmup = 2500\n"));
}

#[test]
fn a_constant_column_refuses_only_itself() {
    let mut dice = [0, 1].map(|index| independent(index, |rng| variate::below(rng, 6)));
    let columns = |&roll: &u32| [roll as f32, f32::from(roll > 5)];
    let results = Run::new(["roll", "seven"]).sample(&mut dice, columns).unwrap();
    let roll = results.estimate("roll").unwrap();
    assert!((roll.mean - 2.5).abs() < 4.0 * roll.mcse);
    assert_eq!(results.estimate("seven"), Err(Problem::Constant));
    assert_eq!(results.problem(), None);
    assert!(results.report().contains("<b>seven</b> never changed"));
}

#[test]
fn a_refused_estimate_is_not_in_the_json() {
    let results = Run::new(["x"]).sample(&mut normals([0.0, 10.0]), |&x| [x]).unwrap();
    assert_eq!(results.problem(), Some(Problem::ChainsDisagree));
    let summary = json(&results.json());
    let x = &summary["parameters"][0];
    assert_eq!(summary["problem"]["code"], Problem::ChainsDisagree.code());
    assert_eq!(x["problem"], summary["problem"]);
    assert!(x.get("mean").is_none());
    assert!(x["provisional"]["rhat"].as_f64().unwrap() > 1.5);
}

#[test]
fn three_hundred_columns_fit_on_the_stack() {
    let names: [_; 300] = std::array::from_fn(|i| format!("x.{}", i + 1));
    let run = Run::new(names).warm_up(0).draws(500);
    let results = run.sample(&mut normals([0.0]), |&x| [x; 300]).unwrap();
    assert_eq!(results.estimates().count(), 300);
    assert!(results.report().contains("Only the first 24"));
}

#[test]
fn results_need_no_const_parameters() {
    let summaries = normals([0.0; 2]).map(|mut chain| {
        let mut marginal = Marginal::new();
        chain.sample(4_000, &mut marginal);
        vec![marginal]
    });
    let pooled = Results::from_marginals(vec!["x".to_string()], &summaries);
    assert_eq!(json(&pooled.json())["draws"], json("[4000, 4000]"));
    assert_eq!(pooled.report().matches("<svg").count(), 1);

    let bare = Results::from_estimates(pooled.estimates());
    assert_eq!(bare.to_string(), pooled.to_string());
    assert!(bare.report().contains("The checks passed") && !bare.report().contains("<svg"));

    let too_many = Results::from_marginals(["x", "y"], &summaries);
    assert_eq!(too_many.problem(), Some(Problem::NoSuchIndex));
    assert!(too_many.report().contains("Nothing to plot"));
    let nothing = Results::from_marginals([""; 0], &summaries[..0]);
    assert!(nothing.report().contains("Do not use"));
}
