//! Whether to trust the results, in plain words.

use chainless::{Float, Problem};

use super::{Results, text};

pub fn section<T: Float>(results: &Results<T>) -> String {
    let (class, headline, mut reasons) = match results.problem() {
        Some(problem) => ("bad", "Do not use these results", refusal(results, problem)),
        None => match cautions(results) {
            cautions if cautions.is_empty() => ("good", "The checks passed", cautions),
            cautions => ("mixed", "The checks passed, with a caution", cautions),
        },
    };
    reasons.extend(size_of_run(&results.draws));
    if results.problem().is_none() {
        reasons.push(precision(results));
    }
    let reasons = reasons.join(" ");
    format!("<header class={class}><h1>{headline}</h1>\n<p>{reasons}</p></header>")
}

fn refusal<T: Float>(results: &Results<T>, root_cause: Problem) -> Vec<String> {
    let mut problems = vec![root_cause];
    for problem in results.estimates().filter_map(|(_, e)| e.err()) {
        if !problems.contains(&problem) {
            problems.push(problem);
        }
    }
    let sentence = |problem: &Problem| {
        let mut message = text(problem.message());
        message[..1].make_ascii_uppercase();
        format!("<b>{message}.</b>")
    };
    let mut reasons: Vec<_> = problems.iter().map(sentence).collect();
    reasons.extend(suspect(results));
    if !results.draws.is_empty() {
        reasons.push("The grey figures are unchecked, and are only for finding the fault.".into());
    }
    reasons
}

/// Trouble in one parameter refuses all, so this says where to look first.
fn suspect<T: Float>(results: &Results<T>) -> Option<String> {
    let parameters = results.parameters.iter();
    let rhats = parameters.filter_map(|p| Some((&p.name, p.provisional?.rhat.to_f64())));
    let high = rhats.filter(|&(_, rhat)| rhat > 1.01);
    let (name, _) = high.max_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(format!("R-hat is highest for <b>{}</b>.", text(name)))
}

fn cautions<T: Float>(results: &Results<T>) -> Vec<String> {
    let caution = |(name, estimate): (&str, Result<chainless::Estimate<T>, _>)| {
        let what = match estimate {
            Ok(estimate) if estimate.multimodal => {
                "has several modes, so its mean may be a value that it never takes"
            }
            Ok(_) => return None,
            Err(_) => "never changed, so it has no estimate",
        };
        Some(format!("<b>{}</b> {what}.", text(name)))
    };
    results.estimates().filter_map(caution).collect()
}

fn size_of_run(draws: &[u64]) -> Option<String> {
    let total: u128 = draws.iter().copied().map(u128::from).sum();
    match draws.len() {
        0 => None,
        1 => Some(format!("One chain took {total} draws.")),
        chains => Some(format!("{chains} chains took {total} draws in all.")),
    }
}

fn precision<T: Float>(results: &Results<T>) -> String {
    let estimates = results.estimates().filter_map(|(_, e)| e.ok());
    let worst = estimates.fold(0.0, |worst, e| (e.mcse / e.sd).to_f64().max(worst));
    format!(
        "Each mean's MCSE is at most {:.1}% of its sd. \
         The checks judge the sampling, not whether the model fits the data.",
        (worst * 1000.0).ceil() / 10.0
    )
}
