//! Each parameter's distribution, trace and autocorrelation.

use std::ops::Range;

use chainless::Float;
use chainless::estimate::Marginal;

use super::chart::{Chart, colour};
use super::{Results, text};
use crate::results::Path;

/// A distribution is drawn from this many evenly spaced quantiles of each chain.
const QUANTILES: usize = 1000;
/// This many at each end do not stretch the plot, so that a heavy tail cannot squash it.
const TAIL: usize = 3;
const BINS: f64 = 24.0;
const MOST_WHOLE_BINS: f64 = 200.0;

const HEADINGS: [&str; 3] = [
    "<h3>Distribution</h3>Grey is all the draws. The chains should agree.",
    "<h3>Trace</h3>Values by draw. They should overlap, with no trend.",
    "<h3>Autocorrelation</h3>By lag. The sooner it falls to 0, the better.",
];

pub fn section<T: Float>(results: &Results<T>) -> String {
    if results.draws.is_empty() {
        return String::new();
    }
    let mut html = String::from("<h2>Parameters");
    for chain in 0..results.draws.len() {
        let ((r, g, b), number) = (colour(chain), chain + 1);
        html += &format!(" <small style=\"border-color: rgb({r} {g} {b})\">chain {number}</small>");
    }
    html += "</h2>\n<div class=plots>\n";
    let has_paths = !results.histories.is_empty();
    for heading in &HEADINGS[..if has_paths { 3 } else { 0 }] {
        html += &format!("<div class=hint>{heading}</div>\n");
    }
    for (i, parameter) in results.parameters.iter().enumerate() {
        let paths: Vec<_> = results.histories.iter().map(|h| &h.paths[i]).collect();
        html += &figure(&text(&parameter.name), distribution(&parameter.marginals));
        if has_paths {
            html += &figure("", trace(&paths));
            html += &figure("", Some(autocorrelation(&paths)));
        }
    }
    html + "</div>"
}

fn figure(caption: &str, chart: Option<Chart>) -> String {
    let svg = chart.and_then(|chart| chart.svg());
    let body = svg.as_deref().unwrap_or("<p class=hint>Nothing to plot</p>");
    format!("<figure><figcaption>{caption}</figcaption>{body}</figure>\n")
}

fn distribution<T: Float>(marginals: &[Marginal<T>]) -> Option<Chart> {
    let quantiles = |marginal: &Marginal<T>| -> Vec<f64> {
        let shares = (0..QUANTILES).map(|k| T::of((k as f64 + 0.5) / QUANTILES as f64));
        let values = shares.filter_map(|share| marginal.quantile(share));
        values.map(T::to_f64).collect()
    };
    let chains: Vec<_> = marginals.iter().map(quantiles).collect();
    let bulk = chains.iter().filter_map(|q| q.get(TAIL..QUANTILES - TAIL));
    let Range { start, end } = extent(bulk.flatten().copied())?;

    // A discrete column gets a bar for each value. Its quantiles fall between values only at steps.
    let whole = chains.iter().flatten().filter(|x| x.fract() == 0.0).count();
    let is_discrete = 2 * whole > chains.iter().map(Vec::len).sum();
    let (x, bins) = if is_discrete && end - start < MOST_WHOLE_BINS {
        let (start, end) = (start.floor() - 1.5, end.ceil() + 1.5);
        (start..end, end - start)
    } else {
        (padded(start..end), BINS)
    };
    let edge = |bin: usize| x.start + (x.end - x.start) * bin as f64 / bins;
    let shares = |quantiles: &Vec<f64>| -> Vec<f64> {
        let below = |bin| quantiles.partition_point(|&q| q < edge(bin)) as f64 / QUANTILES as f64;
        (0..bins as usize).map(|b| below(b + 1) - below(b)).collect()
    };
    let chains: Vec<_> = chains.iter().map(shares).collect();

    let total: f64 = marginals.iter().map(|m| m.count() as f64).sum();
    let bar = |bin: usize| {
        let draws = chains.iter().zip(marginals).map(|(c, m)| c[bin] * m.count() as f64);
        [edge(bin), edge(bin + 1), draws.sum::<f64>() / total]
    };
    let outline = |shares: &Vec<f64>| {
        let step = |(bin, &share)| [(edge(bin), share), (edge(bin + 1), share)];
        shares.iter().enumerate().flat_map(step).collect()
    };
    Some(Chart {
        y: 0.0..extent(chains.iter().flatten().copied())?.end,
        has_y_axis: false,
        bars: (0..bins as usize).map(bar).collect(),
        lines: chains.iter().map(outline).collect(),
        x,
    })
}

fn trace(paths: &[&Path]) -> Option<Chart> {
    let lines: Vec<_> = paths.iter().map(|p| spaced(&p.trace, p.stride)).collect();
    let points = lines.iter().flatten();
    Some(Chart {
        x: extent(points.clone().map(|point| point.0))?,
        y: padded(extent(points.map(|point| point.1))?),
        has_y_axis: true,
        bars: Vec::new(),
        lines,
    })
}

fn autocorrelation(paths: &[&Path]) -> Chart {
    let lines: Vec<_> = paths.iter().map(|p| spaced(&p.autocorrelation, 1)).collect();
    let points = lines.iter().flatten();
    Chart {
        x: 0.0..points.clone().map(|point| point.0).fold(1.0, f64::max),
        y: points.map(|point| point.1).fold(-0.1, f64::min)..1.0,
        has_y_axis: true,
        bars: Vec::new(),
        lines,
    }
}

fn spaced(values: &[f64], stride: u64) -> Vec<(f64, f64)> {
    let places = (0..).map(|k: u64| (k * stride) as f64);
    places.zip(values.iter().copied()).collect()
}

/// From the least to the greatest of the finite values.
fn extent(values: impl Iterator<Item = f64>) -> Option<Range<f64>> {
    let points = values.filter(|x| x.is_finite()).map(|x| x..x);
    points.reduce(|all, x| all.start.min(x.start)..all.end.max(x.end))
}

/// A little wider, and not empty.
fn padded(Range { start, end }: Range<f64>) -> Range<f64> {
    let margin = match end - start {
        0.0 => start.abs().max(1.0) / 2.0,
        width => width / 20.0,
    };
    start - margin..end + margin
}
