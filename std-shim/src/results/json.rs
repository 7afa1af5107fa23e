//! Results for other programs.

use chainless::{Estimate, Float, Problem};
use serde_json::{Value, json};

use super::{Parameter, Results};

impl<T: Float> Results<T> {
    /// The text of `summary.json`.
    ///
    /// A refused parameter has a `problem` and none of the estimate's fields; its unchecked figures
    /// are under `provisional`. What is not finite is `null`.
    ///
    /// ```
    /// use chainless::Problem;
    /// use chainless_std::Results;
    ///
    /// let results = Results::<f32>::from_estimates([("gain", Err(Problem::Stuck))]);
    /// assert!(results.json().contains(r#""kind": "Stuck""#));
    /// ```
    pub fn json(&self) -> String {
        let summary = json!({
            "chainless_version": env!("CARGO_PKG_VERSION"),
            "draws": self.draws,
            "parameters": self.parameters.iter().map(parameter).collect::<Value>(),
            "problem": self.problem().map(problem),
        });
        format!("{summary:#}\n")
    }
}

fn parameter<T: Float>(parameter: &Parameter<T>) -> Value {
    let mut fields = match parameter.estimate {
        Ok(checked) => estimate(checked),
        Err(_) => json!({ "provisional": parameter.provisional.map(estimate) }),
    };
    fields["name"] = json!(parameter.name);
    fields["problem"] = json!(parameter.estimate.err().map(problem));
    fields
}

fn estimate<T: Float>(estimate: Estimate<T>) -> Value {
    json!({
        "mean": estimate.mean.to_f64(),
        "sd": estimate.sd.to_f64(),
        "mcse": estimate.mcse.to_f64(),
        "ess": estimate.ess.to_f64(),
        "ess_sd": estimate.ess_sd.to_f64(),
        "rhat": estimate.rhat.to_f64(),
        "q05": estimate.q05.to_f64(),
        "median": estimate.median.to_f64(),
        "q95": estimate.q95.to_f64(),
        "multimodal": estimate.multimodal,
        "at_bound": estimate.at_bound,
    })
}

fn problem(problem: Problem) -> Value {
    json!({
        "code": problem.code(),
        "kind": format!("{problem:?}"),
        "message": problem.message(),
    })
}
