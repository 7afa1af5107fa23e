//! What is written, and what is left alone.

use std::fs;

use chainless::chain::Step;
use chainless::kernel::{Events, Outcome};
use chainless::{Float, Sink, variate};
use chainless_std::{Error, Output, Run, StanCsv, replace_file};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::tempdir;

use crate::support::{contents, normals, read_csv};

/// Writes the draws, and checks that they read back exactly.
fn round_trip<T: Float, const N: usize>(draws: &[[T; N]]) {
    let folder = tempdir().unwrap();
    let path = folder.path().join("draws.csv");
    let names = std::array::from_fn(|i| format!("x.{}", i + 1));
    let mut file = StanCsv::<N>::create(&path, &names).unwrap();
    for draw in draws {
        (&mut file).record(draw, &Step::PUSHED);
    }
    file.finish().unwrap();
    let (_, rows) = read_csv(&path);
    assert_eq!(rows.len(), draws.len());
    for (row, draw) in rows.iter().zip(draws) {
        assert_eq!(row[..3], [0.0, 1.0, 0.0]);
        for (read, x) in row[3..].iter().zip(draw) {
            let is_same = read.to_bits() == x.to_f64().to_bits() || read.is_nan() && x.is_nan();
            assert!(is_same, "{x:?} came back as {read}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_bits_read_back(
        bits in prop::collection::vec(any::<[u64; 3]>(), 0..2_000)
    ) {
        let doubles: Vec<_> = bits.iter().map(|row| row.map(f64::from_bits)).collect();
        let singles: Vec<_> = bits.iter().map(|row| row.map(|x| f32::from_bits(x as u32))).collect();
        round_trip(&doubles);
        round_trip(&singles);
    }
}

#[test]
fn offset_draws_special_values_and_long_rows_read_back() {
    let mut rng = variate::generator(1);
    let mut draw = || 1e6 + variate::standard_normal::<f32>(&mut rng);
    round_trip(&Vec::from_iter((0..5_000).map(|_| [draw()])));
    round_trip(&[[f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0, 5e-324]]);
    round_trip(&[[1.0 / 3.0; 500]; 20]);
}

#[test]
fn an_unfinished_file_holds_whole_rows_and_lags_by_under_4_kib() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("draws.csv");
    let mut file = StanCsv::create(&path, &["x"]).unwrap();
    for count in 1..1_000 {
        (&mut file).record(&[0.5], &Step::PUSHED);
        let missing = count - read_csv(&path).1.len();
        assert!(missing * "0.0,1.0,0,0.5\n".len() < 4096, "{missing} of {count}");
    }
}

#[test]
fn a_row_says_what_happened_in_its_step() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("draws.csv");
    let mut chain = chainless::Chain::new(|x: &[f32; 1]| -x[0].abs(), [0.0], 1).unwrap();
    let mut file = StanCsv::create(&path, &["x"]).unwrap();
    chain.sample(200, &mut file);
    let mut step = Step::PUSHED;
    step.outcome = Outcome { proposed: u16::MAX, accepted: 1, events: Events::DIVERGENT };
    (0..200).for_each(|_| (&mut file).record(&[0.0], &step));
    drop(file);

    let (header, rows) = read_csv(path);
    assert_eq!(header, ["lp__", "accept_stat__", "divergent__", "x"]);
    for pair in rows[..200].windows(2) {
        let (x, has_moved) = (pair[1][3], pair[0][3] != pair[1][3]);
        assert_eq!(pair[1], [-x.abs(), f64::from(has_moved), 0.0, x]);
    }
    assert_eq!(rows[200..], [[0.0, 1.0 / 65_535.0, 1.0, 0.0]; 200]);
}

#[test]
fn an_earlier_run_is_replaced_only_on_request_and_then_wholly() {
    let folder = tempdir().unwrap();
    let output = Output::new(folder.path());
    let run = |name, output: &Output| Run::new([name]).draws(200).output(output.clone());
    run("x", &output).sample(&mut normals([0.0; 3]), |&x| [x]).unwrap();
    fs::write(folder.path().join("chain-notes.csv"), "mine").unwrap();
    let before = contents(folder.path());

    let again = |name, output| run(name, output).sample(&mut normals([1.0]), |&x| [x]);
    assert!(matches!(again("x", &output), Err(Error::EarlierRun(path)) if path.exists()));
    let overwrite = output.clone().overwrite(true);
    assert!(matches!(again("x,y", &overwrite), Err(Error::Name { .. })));
    assert!(StanCsv::create(folder.path().join("chain-1.csv"), &["x"]).is_err());
    assert!(contents(folder.path()) == before);

    again("x", &overwrite).unwrap();
    let names: Vec<_> = contents(folder.path()).into_iter().map(|file| file.0).collect();
    assert_eq!(names, ["chain-1.csv", "chain-notes.csv", "report.html", "summary.json"]);
}

#[test]
fn a_folder_that_cannot_be_made_is_named() {
    let folder = tempdir().unwrap();
    let blocked = folder.path().join("file/out");
    fs::write(folder.path().join("file"), "").unwrap();
    let run = Run::new(["x"]).output(Output::new(&blocked));
    let error = run.sample(&mut normals([0.0]), |&x| [x]).unwrap_err();
    assert!(error.to_string().starts_with(blocked.to_str().unwrap()));
}

#[test]
fn a_failed_replacement_leaves_nothing_behind() {
    let folder = tempdir().unwrap();
    let taken = folder.path().join("taken");
    fs::create_dir(&taken).unwrap();
    assert!(matches!(replace_file(&taken, "new"), Err(Error::Io { path, .. }) if path == taken));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
