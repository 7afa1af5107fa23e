//! The HTML report.

use chainless::{Problem, variate};
use chainless_std::Run;

use crate::support::{independent, json, normals};

#[test]
fn a_healthy_run_has_every_plot_and_needs_no_other_file() {
    let results = Run::new(["x", "y"]).sample(&mut normals([0.0; 4]), |&x| [x, -x]).unwrap();
    let report = results.report();
    assert!(report.contains("<h1>The checks passed</h1>"));
    assert!(report.contains("4 chains took 40000 draws"));
    assert_eq!(report.matches("<svg").count(), 6);
    assert!(report.contains(">-1.00\n"));
    for link in ["src=", "href=", "url(", "@import", "<script"] {
        assert!(!report.contains(link), "{link}");
    }
}

#[test]
fn a_failing_run_says_why_and_still_has_its_plots() {
    let results = Run::new(["x"]).sample(&mut normals([0.0, 0.0, 5.0]), |&x| [x]).unwrap();
    let report = results.report();
    assert!(report.contains("<h1>Do not use these results</h1>"));
    assert!(report.contains("R-hat is highest for <b>x</b>"));
    assert!(report.contains(&Problem::ChainsDisagree.message()[1..]));
    assert_eq!(report.matches("<svg").count(), 3);
}

#[test]
fn any_scale_gets_its_plots() {
    for (centre, sd) in [(0.0, 1e-100), (0.0, 1e100), (1e12, 0.01), (-1e-9, 1e-20), (7.0, 0.0)] {
        let run = Run::new(["x"]).draws(1_000);
        let results = run.sample(&mut normals([0.0]), |x| [centre + sd * x]).unwrap();
        assert_eq!(results.report().matches("<svg").count(), 3, "{centre} ± {sd}");
    }
}

#[test]
fn no_draws_can_break_the_outputs() {
    let values = [
        0.0,
        5e-324,
        1.0,
        1.0 + f64::EPSILON,
        1e17,
        1e300,
        f64::MAX,
        f64::MIN,
        f64::INFINITY,
        f64::NAN,
    ];
    for (i, a) in values.into_iter().enumerate() {
        for b in values.into_iter().skip(i) {
            for draws in [0, 1, 300] {
                let chain = independent(0, move |rng| [a, b][variate::below(rng, 2) as usize]);
                let run = Run::new(["x", "y"]).warm_up(0).draws(draws).threads(1);
                let results = run.sample(&mut [chain], |&x| [x, -x]).unwrap();
                assert!(results.report().len() < 100_000, "{a}, {b}");
                assert_eq!(results.to_string().lines().count(), 3);
                assert_eq!(json(&results.json())["draws"][0], draws);
            }
        }
    }
}
