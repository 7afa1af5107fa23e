//! The correlation of each pair of parameters, as a coloured triangle.

use chainless::Float;

use super::{Results, text};

/// A larger triangle would not fit on a page.
const MOST_PARAMETERS: usize = 24;

pub fn section<T: Float>(results: &Results<T>) -> String {
    let shown = &results.parameters[..results.parameters.len().min(MOST_PARAMETERS)];
    if results.histories.is_empty() || shown.len() < 2 {
        return String::new();
    }
    let mut html = String::from(
        "<h2>Correlations</h2>\n<p class=hint>Averaged over the chains. Near +1 or −1, the data \
         pin down a combination of two parameters much better than either alone.",
    );
    if shown.len() < results.parameters.len() {
        html += &format!(" Only the first {MOST_PARAMETERS} parameters are shown.");
    }
    html += "</p>\n<div class=scroll><table class=correlations>\n";
    for (i, parameter) in shown.iter().enumerate().skip(1) {
        html += &format!("<tr><th>{}", text(&parameter.name));
        for j in 0..i {
            let chains = results.histories.iter();
            let sum: f64 = chains.map(|chain| chain.correlations[i][j]).sum();
            html += &cell(sum / results.histories.len() as f64);
        }
        html += "\n";
    }
    html += "<tr><th>";
    for parameter in &shown[..shown.len() - 1] {
        html += &format!("<th class=foot>{}", text(&parameter.name));
    }
    html + "\n</table></div>"
}

fn cell(correlation: f64) -> String {
    if correlation.is_nan() {
        return "<td>–".into();
    }
    let hue = if correlation < 0.0 { 25 } else { 205 };
    let lightness = 97.0 - 35.0 * correlation.abs();
    // Adding 0 turns −0 into 0.
    let rounded = (correlation * 100.0).round() / 100.0 + 0.0;
    format!("<td style=\"background: hsl({hue} 80% {lightness:.0}%)\">{rounded:.2}")
}
