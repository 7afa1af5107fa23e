//! Running chains in parallel.

use chainless::chain::DefaultChain;
use chainless::estimate::{Marginal, Pool};
use chainless::run::Chains;
use chainless::sink::Moments;
use chainless::{Problem, Summary, variate};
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
