//! Six real posteriors. Their data and reference summaries, by the Stan developers, are read from
//! the folder that `POSTERIORDB` names.

use super::{Model, Visitor, normal_noise, square};
use chainless::{Float, math};

pub fn visit<T: Float>(visitor: &mut impl Visitor) {
    visitor.visit(eight_schools::<T>());
    visitor.visit(kidiq::<T>());
    visitor.visit(ar_k::<T>());
    visitor.visit(kilpisjarvi::<T>());
    visitor.visit(mesquite::<T>());
    visitor.visit(garch::<T>());
}

struct Files {
    data: serde_json::Value,
    reference: Vec<(f64, f64)>,
}

impl Files {
    fn open(name: &str) -> Self {
        let folder = std::env::var("POSTERIORDB")
            .expect("set POSTERIORDB to the folder with NAME.data.json and NAME.reference.csv");
        let data = std::fs::read(format!("{folder}/{name}.data.json")).unwrap();
        let reference = csv::Reader::from_path(format!("{folder}/{name}.reference.csv")).unwrap();
        let moments = |row: csv::StringRecord| (row[1].parse().unwrap(), row[2].parse().unwrap());
        Self {
            data: serde_json::from_slice(&data).unwrap(),
            reference: reference.into_records().map(|row| moments(row.unwrap())).collect(),
        }
    }

    fn number<T: Float>(&self, key: &str) -> T {
        T::of(self.data[key].as_f64().unwrap())
    }

    fn list<T: Float>(&self, key: &str) -> Vec<T> {
        self.data[key].as_array().unwrap().iter().map(|x| T::of(x.as_f64().unwrap())).collect()
    }
}

fn normal_prior<T: Float>(offset: T, sd: T) -> T {
    T::of(-0.5) * square(offset / sd)
}

/// A half-Cauchy prior on a scale, as a density over its logarithm.
fn half_cauchy<T: Float>(ln_scale: T, width: f64) -> T {
    ln_scale - math::ln_1p(square(math::exp(ln_scale) / T::of(width)))
}

fn dot<T: Float>(a: &[T], b: impl IntoIterator<Item = T>) -> T {
    a.iter().zip(b).map(|(&a, b)| a * b).sum()
}

fn eight_schools<T: Float>() -> Model<T, 10> {
    let files = Files::open("eight_schools");
    let (y, sd) = (files.list::<T>("y"), files.list::<T>("sigma"));
    let report = |x: &[T; 10]| {
        let (mu, tau) = (x[8], math::exp(x[9]));
        std::array::from_fn(|i| if i < 8 { mu + tau * x[i] } else { [mu, tau][i - 8] })
    };
    Model::new("eight_schools", [0.0; 10], move |x: &[T; 10]| {
        let theta = report(x);
        let school = |i: usize| normal_prior(y[i] - theta[i], sd[i]) + normal_prior(x[i], T::ONE);
        (0..8).map(school).sum::<T>() + normal_prior(x[8], T::of(5.0)) + half_cauchy(x[9], 5.0)
    })
    .reporting(report)
    .with_truth(files.reference)
}

fn kidiq<T: Float>() -> Model<T, 3> {
    let files = Files::open("kidiq");
    let (score, iq) = (files.list::<T>("kid_score"), files.list::<T>("mom_iq"));
    Model::new("kidiq", [0.0; 3], move |&[intercept, slope, ln_sigma]: &[T; 3]| {
        let residuals = score.iter().zip(&iq).map(|(&y, &x)| y - intercept - slope * x);
        normal_noise(residuals, ln_sigma) + half_cauchy(ln_sigma, 2.5)
    })
    .reporting_scale()
    .with_truth(files.reference)
}

fn ar_k<T: Float>() -> Model<T, 7> {
    let files = Files::open("arK");
    let y = files.list::<T>("y");
    Model::new("arK", [0.0; 7], move |x: &[T; 7]| {
        let residual = |y: &[T]| y[5] - x[0] - dot(&x[1..6], y[..5].iter().rev().copied());
        let prior: T = x[..6].iter().map(|&x| normal_prior(x, T::of(10.0))).sum();
        normal_noise(y.windows(6).map(residual), x[6]) + prior + half_cauchy(x[6], 2.5)
    })
    .reporting_scale()
    .with_truth(files.reference)
}

fn kilpisjarvi<T: Float>() -> Model<T, 3> {
    let files = Files::open("kilpisjarvi_mod");
    let (year, y) = (files.list::<T>("x"), files.list::<T>("y"));
    let prior = ["pmualpha", "psalpha", "pmubeta", "psbeta"].map(|key| files.number::<T>(key));
    Model::new("kilpisjarvi", [0.0; 3], move |&[alpha, beta, ln_sigma]: &[T; 3]| {
        let residuals = y.iter().zip(&year).map(|(&y, &x)| y - alpha - beta * x);
        let prior =
            normal_prior(alpha - prior[0], prior[1]) + normal_prior(beta - prior[2], prior[3]);
        normal_noise(residuals, ln_sigma) + prior + ln_sigma
    })
    .reporting_scale()
    .with_truth(files.reference)
}

fn mesquite<T: Float>() -> Model<T, 8> {
    let files = Files::open("mesquite");
    let logs = ["weight", "diam1", "diam2", "canopy_height", "total_height", "density"]
        .map(|key| files.list::<T>(key).into_iter().map(math::ln).collect::<Vec<_>>());
    let group = files.list::<T>("group");
    Model::new("mesquite", [0.0; 8], move |x: &[T; 8]| {
        let residual = |i: usize| {
            let sizes = logs[1..].iter().map(|column| column[i]);
            logs[0][i] - x[0] - dot(&x[1..6], sizes) - x[6] * group[i]
        };
        normal_noise((0..group.len()).map(residual), x[7]) + x[7]
    })
    .reporting_scale()
    .with_truth(files.reference)
}

fn garch<T: Float>() -> Model<T, 4> {
    let files = Files::open("garch");
    let (y, first_sd) = (files.list::<T>("y"), files.number::<T>("sigma1"));
    let logistic = |u: T| T::ONE / (T::ONE + math::exp(-u));
    let report =
        move |u: &[T; 4]| [u[0], math::exp(u[1]), logistic(u[2]), logistic(-u[2]) * logistic(u[3])];
    Model::new("garch", [0.0; 4], move |u: &[T; 4]| {
        let [mu, alpha0, alpha1, beta1] = report(u);
        let mut total = u[1] + math::ln(alpha1 * logistic(-u[2]) * beta1 * logistic(-u[3]));
        let mut variance = square(first_sd);
        for &y in &y {
            total -= T::of(0.5) * (math::ln(variance) + square(y - mu) / variance);
            variance = alpha0 + alpha1 * square(y - mu) + beta1 * variance;
        }
        total
    })
    .reporting(report)
    .with_truth(files.reference)
}
