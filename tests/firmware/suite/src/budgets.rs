//! The tables of `docs/budgets.md`, which are both the manual's figures and the suite's budgets.

use crate::ceilings::{self, Ceiling};
use crate::checks::Checks;
use crate::chip::Opt::{Fast, Small};
use crate::chip::{Chip, Opt};
use crate::comparisons;
use crate::figures::{Cost, Figures};
use crate::program::Program;
use crate::shell::checkout;
use anyhow::{Context, Result, anyhow, ensure};
use cases::Kind;

/// How far a figure may rise over the one on the page: 5%, and a little more for the small ones.
fn allowance(recorded: f64) -> f64 {
    recorded * 1.05 + 4.0
}

/// The heading of each column of the table of cases, and the build that it is read from.
type Column = (&'static str, Opt, fn(Cost) -> f64);
const COLUMNS: [Column; 6] = [
    ("Flash", Small, |cost| cost.flash),
    ("Statics", Small, |cost| cost.ram),
    ("Stack", Small, |cost| cost.stack),
    ("Mean call", Fast, |cost| cost.mean),
    ("Worst call", Fast, |cost| cost.worst),
    ("Start or read", Fast, |cost| cost.once),
];

/// A line of a table. Its cells are `None` if its cases did not run.
struct Row {
    name: String,
    cells: Option<Vec<String>>,
}

struct Table {
    headings: Vec<&'static str>,
    rows: Vec<Row>,
    /// How many cells after the name are budgets.
    budgets: usize,
}

/// Prints the tables and holds them to the page. With `record`, it rewrites the page instead.
pub fn judge(figures: &Figures, record: bool, checks: &Checks) -> Result<()> {
    let path = checkout("docs/budgets.md");
    let mut page = std::fs::read_to_string(&path)?;
    let tables = [
        ceilings_table(figures, checks),
        jobs_table(figures),
        comparisons_table(figures),
        cases_table(figures),
    ];
    for table in tables {
        let head = line(table.headings[0], &table.headings[1..])
            + &"|---".repeat(table.headings.len())
            + "|\n";
        let start =
            page.find(&head).with_context(|| format!("the page lacks\n{head}"))? + head.len();
        let old: String =
            page[start..].split_inclusive('\n').take_while(|line| line.starts_with('|')).collect();
        let mut new = String::new();
        print!("\n{head}");
        for Row { name, cells } in &table.rows {
            let recorded =
                old.split_inclusive('\n').find(|line| line.starts_with(&format!("| {name} |")));
            let Some(cells) = cells else {
                new += recorded.unwrap_or_default();
                continue;
            };
            print!("{}", line(name, cells));
            new += &line(name, cells);
            if !record {
                checks.note(name, table.check(cells, recorded));
            }
        }
        page.replace_range(start..start + old.len(), &new);
    }
    if record {
        std::fs::write(path, page)?;
    }
    Ok(())
}

impl Table {
    fn check(&self, cells: &[String], recorded: Option<&str>) -> Result<()> {
        let recorded = recorded.context("it has no line in docs/budgets.md: run with --record")?;
        let recorded =
            Vec::from_iter(recorded.trim_end_matches(['|', ' ', '\n']).split(" | ").skip(1));
        ensure!(recorded.len() == cells.len(), "its line in docs/budgets.md is malformed");
        for ((heading, now), then) in
            self.headings[1..].iter().zip(cells).zip(recorded).take(self.budgets)
        {
            for (figure, budget) in now.split(" / ").zip(then.split(" / ")) {
                let within = figure.parse::<f64>()? <= allowance(budget.parse()?);
                ensure!(
                    within,
                    "{heading} rose from {then} to {now}; if that is meant, run with --record"
                );
            }
        }
        Ok(())
    }
}

fn line(name: &str, cells: &[impl std::borrow::Borrow<str>]) -> String {
    format!("| {name} | {} |\n", cells.join(" | "))
}

fn cases_table(figures: &Figures) -> Table {
    let cell = |name, (_, opt, of): Column| {
        let figure = |chip| Some(format!("{:.0}", of(figures.cost(name, chip, opt)?)));
        Some(Chip::ALL.into_iter().map(figure).collect::<Option<Vec<_>>>()?.join(" / "))
    };
    let cases = cases::all()
        .filter(|case| matches!(case.kind, Kind::Single | Kind::Compact | Kind::Double));
    let rows = cases.map(|case| Row {
        name: format!("`{}`", case.name),
        cells: COLUMNS.into_iter().map(|column| cell(case.name, column)).collect(),
    });
    Table {
        headings: ["Case"].into_iter().chain(COLUMNS.map(|column| column.0)).collect(),
        rows: rows.collect(),
        budgets: COLUMNS.len(),
    }
}

fn jobs_table(figures: &Figures) -> Table {
    let cell = |case, opt| {
        let programs = Program::all(case).filter(|program| program.opt == opt);
        let counts = programs.map(|program| {
            Some(format!("{:.0}", figures.cost(case.name, program.chip, opt)?.mean))
        });
        Some(counts.collect::<Option<Vec<_>>>()?.join(" / "))
    };
    let jobs = cases::all().filter(|case| matches!(case.kind, Kind::Job | Kind::LongJob));
    let rows = jobs.map(|case| Row {
        name: format!("`{}`", case.name),
        cells: Opt::ALL.into_iter().map(|opt| cell(case, opt)).collect(),
    });
    Table {
        headings: vec!["Job", "Built for speed", "Built for size"],
        rows: rows.collect(),
        budgets: Opt::ALL.len(),
    }
}

/// A size over its ceiling is a failure, whether or not the figures are being recorded.
fn ceilings_table(figures: &Figures, checks: &Checks) -> Table {
    let rows = ceilings::all(figures).map(|Ceiling { name, most, bytes }| {
        if let Some(bytes) = bytes.filter(|&bytes| bytes > most) {
            checks.note::<()>(name, Err(anyhow!("{bytes} bytes is over the ceiling of {most}")));
        }
        Row {
            name: name.into(),
            cells: bytes.map(|bytes| vec![bytes.to_string(), most.to_string()]),
        }
    });
    Table { headings: vec!["Program", "Bytes", "Ceiling"], rows: rows.into(), budgets: 1 }
}

fn comparisons_table(figures: &Figures) -> Table {
    let cells = |(ours, theirs): (f64, f64)| {
        vec![format!("{ours:.0}"), format!("{theirs:.0}"), format!("{:.1}", theirs / ours)]
    };
    let rows = comparisons::all(figures)
        .map(|(name, counts)| Row { name: name.into(), cells: counts.map(cells) });
    Table {
        headings: vec!["Work", "chainless", "`rand_distr`", "Ratio"],
        rows: rows.into(),
        budgets: 1,
    }
}
