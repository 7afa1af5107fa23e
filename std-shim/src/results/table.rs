//! Estimates in aligned columns.

use std::fmt;

use chainless::estimate::Estimate;
use chainless::{Float, Problem, Summary};
use unicode_width::UnicodeWidthStr;

pub(super) const HEADINGS: [&str; 9] =
    ["mean", "exact", "MCSE", "sd", "5%", "median", "95%", "ESS", "R-hat"];
/// The column that is shown only where exact means were given.
pub(super) const EXACT: usize = 1;

/// Named estimates, to print. Each row has the digits that its MCSE supports, and a refused
/// parameter shows why it was refused.
///
/// ```
/// use chainless::{Summary, variate};
/// use chainless_std::Table;
///
/// let (mut summary, mut rng) = (Summary::new(), variate::generator(1));
/// summary.push(&[variate::unit::<f32>(&mut rng)]);
/// assert!(Table::of(&summary, ["level"]).to_string().contains("too few draws"));
/// for _ in 0..10_000 {
///     summary.push(&[variate::unit(&mut rng)]);
/// }
/// assert!(Table::of(&summary, ["level"]).with_exact([0.5]).to_string().contains("0.5000"));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Table<T> {
    rows: Vec<(String, Result<Estimate<T>, Problem>)>,
    exact: Vec<f64>,
}

impl<T: Float> Table<T> {
    /// A table with no rows.
    pub fn new() -> Self {
        Self::default()
    }

    /// A table with a row for each of a summary's parameters.
    pub fn of<const N: usize>(summary: &Summary<T, N>, names: [impl Into<String>; N]) -> Self {
        let mut table = Self::new();
        for (name, estimate) in names.into_iter().zip(summary.estimates()) {
            table.push(name, estimate);
        }
        table
    }

    /// Adds a row.
    pub fn push(&mut self, name: impl Into<String>, estimate: Result<Estimate<T>, Problem>) {
        self.rows.push((name.into(), estimate));
    }

    /// Adds a column of true means, from the first row down, to compare with.
    #[must_use]
    pub fn with_exact(mut self, means: impl IntoIterator<Item = f64>) -> Self {
        self.exact = means.into_iter().collect();
        self
    }
}

impl<T: Float> fmt::Display for Table<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = vec![(String::new(), Some(HEADINGS.map(String::from)), String::new())];
        for (row, (name, estimate)) in self.rows.iter().enumerate() {
            let exact = self.exact.get(row).copied();
            let remark = match estimate {
                Ok(estimate) if estimate.multimodal => "  several modes".into(),
                Ok(estimate) if estimate.at_bound => "  at a bound".into(),
                Ok(_) => String::new(),
                Err(problem) => format!("  refused: {problem}"),
            };
            let cells = estimate.ok().map(|estimate| cells(&estimate, exact));
            lines.push((printable(name), cells, remark));
        }
        let name_width = widest(lines.iter().map(|line| line.0.as_str()));
        let widths: [usize; 9] = std::array::from_fn(|column| {
            let rows = lines.iter().filter_map(|line| line.1.as_ref());
            widest(rows.map(|cells| cells[column].as_str()))
        });

        for (row, (name, cells, remark)) in lines.iter().enumerate() {
            let separator = if row == 0 { "" } else { "\n" };
            let padding = " ".repeat(name_width - name.width());
            write!(f, "{separator}{name}{padding}")?;
            for (column, (cell, width)) in cells.iter().flatten().zip(widths).enumerate() {
                if column != EXACT || !self.exact.is_empty() {
                    write!(f, "  {cell:>width$}")?;
                }
            }
            f.write_str(remark)?;
        }
        Ok(())
    }
}

/// The text under each of [`HEADINGS`].
pub(super) fn cells<T: Float>(estimate: &Estimate<T>, exact: Option<f64>) -> [String; 9] {
    let number = |value: f64| rounded(value, estimate.mcse.to_f64());
    let field = |value: T| number(value.to_f64());
    [
        field(estimate.mean),
        exact.map(number).unwrap_or_default(),
        field(estimate.mcse),
        field(estimate.sd),
        field(estimate.q05),
        field(estimate.median),
        field(estimate.q95),
        format!("{:.0}", estimate.ess.to_f64()),
        format!("{:.3}", estimate.rhat.to_f64()),
    ]
    // An estimate frame has no quantiles and no R-hat.
    .map(|cell| if cell == "NaN" { "-".into() } else { cell })
}

/// A name with its control characters spelt out, so that a terminal does not obey them.
pub(super) fn printable(name: &str) -> String {
    let spell = |c: char| match c.is_control() {
        true => c.escape_default().to_string(),
        false => c.to_string(),
    };
    name.chars().map(spell).collect()
}

fn widest<'a>(texts: impl Iterator<Item = &'a str>) -> usize {
    texts.map(str::width).max().unwrap_or(0)
}

/// `value` down to the second digit of `error`, with an exponent if that would take many zeros.
fn rounded(value: f64, error: f64) -> String {
    if !(error > 0.0 && error.is_finite() && value.is_finite()) {
        let is_plain = value == 0.0 || (0.01..1e9).contains(&value.abs());
        return if is_plain { format!("{value:.3}") } else { format!("{value:.3e}") };
    }
    let exponent = |x: f64| x.abs().log10().floor() as i32;
    let last_place = exponent(error) - 1;
    if (-8..=3).contains(&last_place) {
        let unit = 10_f64.powi(last_place);
        // Adding 0 turns −0 into 0.
        let value = (value / unit).round() * unit + 0.0;
        format!("{value:.*}", (-last_place).max(0) as usize)
    } else {
        format!("{value:.*e}", (exponent(value).max(last_place) - last_place) as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_follow_the_error() {
        assert_eq!(rounded(2.468_135, 0.0071), "2.4681");
        assert_eq!(rounded(2.468_135, 0.3), "2.47");
        assert_eq!(rounded(123_456.7, 420.0), "123460");
        assert_eq!(rounded(-0.000_01, 0.1), "0.00");
        assert_eq!(rounded(1.234_567e-10, 2e-13), "1.2346e-10");
        assert_eq!(rounded(1.234_567e10, 2e7), "1.2346e10");
        assert_eq!(rounded(0.0, 2e7), "0e0");
        assert_eq!(rounded(1.5, f64::NAN), "1.500");
        assert_eq!(rounded(1.5e-9, f64::NAN), "1.500e-9");
    }

    #[test]
    fn columns_line_up_around_a_refusal() {
        let mut estimate = Summary::<f64, 1>::new().provisional(0);
        (estimate.mean, estimate.sd, estimate.mcse) = (12.3456, 1.0, 0.05);
        (estimate.q05, estimate.median, estimate.q95) = (10.7, 12.3, 14.0);
        (estimate.ess, estimate.rhat) = (400.2, 1.0012);
        let mut table = Table::new();
        table.push("σ", Ok(estimate));
        table.push("gain", Err(Problem::TooFewDraws));
        let expected = [
            "        mean   MCSE     sd      5%  median     95%  ESS  R-hat",
            "σ     12.346  0.050  1.000  10.700  12.300  14.000  400  1.001",
            &format!("gain  refused: {}", Problem::TooFewDraws),
        ];
        assert_eq!(table.to_string(), expected.join("\n"));
    }
}
