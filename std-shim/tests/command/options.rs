//! Names, output files and exit codes.

use super::*;

#[test]
fn the_table_is_the_one_that_the_library_prints() {
    let table = chainless_std::Table::of(&device(), ["gain", "σ"]);
    assert_eq!(run(&["--names", "gain, σ"], &[&bare(&device())]).out, format!("{table}\n"));
}

#[test]
fn awkward_names_stay_text() {
    let (folder, names) = (tempfile::tempdir().unwrap(), ["=a,\"b\"", "<script>温度"]);
    let args = ["--name", names[0], "--name", names[1], "--json", "--out", "results"];
    let ran = run_in(folder.path(), &args, &[&bare(&device())]);
    assert_eq!([0, 1].map(|i| ran.json()["parameters"][i]["name"].clone()), names);
    let report = fs::read_to_string(folder.path().join("results/report.html")).unwrap();
    assert!(report.contains("&lt;script&gt;温度") && !report.contains("<script>"));
}

#[test]
fn earlier_results_are_replaced_only_on_request() {
    let folder = tempfile::tempdir().unwrap();
    let code = |args: &[&str]| run_in(folder.path(), args, &[&estimates(&device(), 0)]).code;
    assert_eq!(code(&["--out", "results"]), 0);
    assert_eq!(code(&["--out", "results"]), 3);
    assert_eq!(code(&["--out", "results", "--overwrite"]), 0);
    let report = fs::read_to_string(folder.path().join("results/report.html")).unwrap();
    assert!(report.contains("The checks passed"));
}

#[test]
fn exit_codes_tell_failures_apart() {
    let (good, short) = (bare(&device()), estimates(&summary::<f32>(1, 20), 0));
    for (args, input, code, words) in [
        (&["--help"][..], &good, 0, "4 MiB"),
        (&[], &short, 1, "too few draws"),
        (&["--jason"], &good, 2, "--jason"),
        (&["--names", "gain"], &good, 2, "has 2 parameters"),
        (&["--names", "a,a"], &good, 2, "names two parameters"),
        (&["missing.log"], &good, 3, "missing.log"),
    ] {
        let ran = run(args, &[input]);
        assert_eq!(ran.code, code, "{args:?}");
        assert!((ran.out + &ran.notes).contains(words), "{args:?}");
    }
}
