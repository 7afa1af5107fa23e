//! Awkward names stay text, or are refused.

use chainless_std::{Error, Output, Run, StanCsv};
use tempfile::tempdir;

use crate::support::{json, normals, read_csv};

#[test]
fn csv_refuses_by_name_what_it_cannot_hold() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("draws.csv");
    for bad in [
        "a,b",
        "a\"b",
        "=1+1",
        "+a",
        "-a",
        "@a",
        "a#b",
        "a\nb",
        "a\u{2028}b",
        "\ta",
        " =a",
        "",
        "a.b",
        "a.0",
        "a.",
        ".1",
        "lp__",
        "chain",
        "draw.1",
        "ok",
        "ok.1",
    ] {
        let error = StanCsv::create(&path, &["ok", bad]).unwrap_err();
        assert!(matches!(&error, Error::Name { name, .. } if name == bad));
        assert!(error.to_string().contains(&format!("{bad:?}")));
        assert!(!path.exists());
    }
}

#[test]
fn csv_keeps_other_names_as_they_are() {
    let names = ["<script>alert(1)</script>", "σ", "温度", "it's a=b", "m.1.2", "v[1]"];
    let folder = tempdir().unwrap();
    let run = Run::new(names).draws(200).output(Output::new(folder.path()));
    run.sample(&mut normals([0.0]), |&x| [x; 6]).unwrap();
    assert_eq!(read_csv(folder.path().join("chain-1.csv")).0[3..], names);
}

#[test]
fn any_name_is_text_in_the_table_the_json_and_the_report() {
    let names = ["</table><script>&amp;", "a,\"b\"", "=1+1", "温度", "\u{1b}[2J\n"];
    // The first is also named in the verdict, as a constant.
    let columns = |&x: &f64| [0.0, x, x, x, x];
    let results = Run::new(names).sample(&mut normals([0.0]), columns).unwrap();

    let summary = json(&results.json());
    for (i, name) in names.into_iter().enumerate() {
        assert_eq!(summary["parameters"][i]["name"], name);
    }
    let (report, table) = (results.report(), results.to_string());
    assert!(!report.contains("<script"));
    assert_eq!(report.matches("&lt;/table&gt;&lt;script&gt;&amp;amp;").count(), 4);
    for text in [&report, &table] {
        assert!(names[1..4].iter().all(|name| text.contains(name)));
        assert!(text.contains(r"\u{1b}[2J\n") && !text.contains('\u{1b}'));
    }
    // Each of the two characters fills two cells of a terminal.
    let lengths: Vec<_> = table.lines().map(|line| line.chars().count()).collect();
    assert_eq!(lengths[4], lengths[0] - 2);
}
