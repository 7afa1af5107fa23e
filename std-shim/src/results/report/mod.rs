//! Results for people: one HTML file that needs nothing else.

mod chart;
mod correlations;
mod plots;
mod verdict;

use chainless::{Float, Problem};

use super::table::{self, EXACT, HEADINGS};
use super::{Parameter, Results};

const STYLE: &str = include_str!("style.css");
const GLOSSARY: &str = "<p class=hint>The <b>sd</b> is how uncertain the data leave a parameter, \
    which is 90% sure to lie between <b>5%</b> and <b>95%</b>. The <b>MCSE</b> is how far the mean \
    may be off because the run was finite. <b>ESS</b> is how many independent draws the run is \
    worth. <b>R-hat</b> is near 1 when all its parts agree.</p>";

impl<T: Float> Results<T> {
    /// The text of `report.html`: the verdict, the table, and the plots that the data allow.
    ///
    /// ```
    /// use chainless::Problem;
    /// use chainless_std::Results;
    ///
    /// let results = Results::<f32>::from_estimates([("gain", Err(Problem::Stuck))]);
    /// assert!(results.report().contains("Do not use these results"));
    /// ```
    pub fn report(&self) -> String {
        format!(
            "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n\
             <meta name=viewport content=\"width=device-width, initial-scale=1\">\n\
             <title>chainless report</title>\n<style>\n{STYLE}</style>\n\
             {}\n{}\n{GLOSSARY}\n{}\n{}\n<footer>chainless {}</footer>\n</html>\n",
            verdict::section(self),
            estimates(&self.parameters),
            plots::section(self),
            correlations::section(self),
            env!("CARGO_PKG_VERSION"),
        )
    }
}

/// A name as HTML text.
fn text(name: &str) -> String {
    html_escape::encode_text(&table::printable(name)).into_owned()
}

fn estimates<T: Float>(parameters: &[Parameter<T>]) -> String {
    let shown = |tag: &str, cells: [String; 9]| -> String {
        let cells = cells.iter().enumerate().filter(|&(i, _)| i != EXACT);
        cells.map(|(_, cell)| format!("<{tag}>{cell}")).collect()
    };
    let mut html = String::from("<div class=scroll><table class=estimates>\n<tr><th>");
    html += &shown("th", HEADINGS.map(String::from));
    html += "<th>\n";
    for parameter in parameters {
        let (class, remark) = match parameter.estimate {
            Ok(estimate) if estimate.multimodal => ("", "several modes"),
            Ok(estimate) if estimate.at_bound => ("", "at a bound"),
            Ok(_) => ("", ""),
            Err(Problem::Constant) => ("refused", "constant"),
            Err(_) => ("refused", "refused"),
        };
        let figures = parameter.estimate.ok().or(parameter.provisional);
        let cells = figures.map_or_else(Default::default, |e| table::cells(&e, None));
        let (name, cells) = (text(&parameter.name), shown("td", cells));
        html += &format!("<tr class=\"{class}\"><th>{name}{cells}<td class=remark>{remark}\n");
    }
    html + "</table></div>"
}
