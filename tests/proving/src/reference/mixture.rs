//! A mixture of Student-t distributions fitted to particles, by k-means++ seeding and a few rounds
//! of expectation–maximisation. It is only ever a proposal, so a poor fit costs time and not truth.

use super::smc::{MAX_SIZE, Point};
use crate::Random;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_distr::{ChiSquared, StandardNormal};

// These were simply chosen.
const MAX_CLUSTERS: usize = 10;
const POINTS_PER_CLUSTER_AND_COORDINATE: usize = 20;
const ROUNDS: usize = 3;
/// The weights of a component that covers all the particles, and of one that covers the prior.
const DEFENCES: [f64; 2] = [0.06, 0.02];

struct Component {
    weight: f64,
    centre: Vec<f64>,
    /// The rows of the scale matrix's Cholesky factor.
    factor: Vec<Vec<f64>>,
    inverse_volume: f64,
}

impl Component {
    /// Matches the moments of weighted points, if there are enough for a covariance.
    fn fit<'a>(
        size: usize,
        points: impl Iterator<Item = (&'a Point, f64)> + Clone,
    ) -> Option<Self> {
        let points = points.filter(|&(_, share)| share > 0.01);
        let weight: f64 = points.clone().map(|(_, share)| share).sum();
        if weight < 2.0 * size as f64 + 3.0 {
            return None;
        }
        let mut centre = vec![0.0; size];
        for (point, share) in points.clone() {
            centre.iter_mut().zip(point).for_each(|(centre, x)| *centre += share / weight * x);
        }
        let mut factor: Vec<Vec<f64>> = (1..=size).map(|length| vec![0.0; length]).collect();
        let mut offset = [0.0; MAX_SIZE];
        for (point, share) in points {
            for (i, row) in factor.iter_mut().enumerate() {
                offset[i] = point[i] - centre[i];
                let scaled = share / weight * offset[i];
                row.iter_mut().zip(&offset).for_each(|(entry, other)| *entry += scaled * other);
            }
        }
        let mut inverse_volume = 1.0;
        for i in 0..size {
            for j in 0..=i {
                let rest = factor[i][j] - dot(&factor[i][..j], &factor[j][..j]);
                factor[i][j] = if j < i { rest / factor[j][j] } else { rest.sqrt() };
            }
            inverse_volume /= factor[i][i];
        }
        inverse_volume.is_finite().then_some(Self { weight, centre, factor, inverse_volume })
    }

    fn standard(size: usize) -> Self {
        let row = |i| (0..=i).map(|j| f64::from(i == j)).collect();
        let factor = (0..size).map(row).collect();
        Self { weight: 1.0, centre: vec![0.0; size], factor, inverse_volume: 1.0 }
    }

    /// Tails get lighter with size, or few proposals would land in the bulk. This choice also makes
    /// the density's power a whole number.
    fn dof(&self) -> f64 {
        self.centre.len() as f64 + 4.0
    }

    fn weighted_density(&self, point: &Point) -> f64 {
        let (mut whitened, mut squares) = ([0.0; MAX_SIZE], 0.0);
        for (i, row) in self.factor.iter().enumerate() {
            whitened[i] = (point[i] - self.centre[i] - dot(&row[..i], &whitened)) / row[i];
            squares += whitened[i] * whitened[i];
        }
        let power = self.centre.len() as i32 + 2;
        self.weight * self.inverse_volume * (self.dof() / (self.dof() + squares)).powi(power)
    }

    fn draw(&self, random: &mut Random) -> Point {
        let stretch = (self.dof() / random.sample(ChiSquared::new(self.dof()).unwrap())).sqrt();
        let (mut whitened, mut point) = ([0.0; MAX_SIZE], [0.0; MAX_SIZE]);
        for (i, row) in self.factor.iter().enumerate() {
            whitened[i] = random.sample(StandardNormal);
            point[i] = self.centre[i] + stretch * dot(row, &whitened);
        }
        point
    }
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub struct Mixture(Vec<Component>);

impl Mixture {
    pub fn fit(size: usize, points: &[Point], random: &mut Random) -> Self {
        let whole = Component::fit(size, points.iter().map(|point| (point, 1.0)));
        let whole = whole.unwrap_or_else(|| Component::standard(size));
        let mut clusters = seed(&whole, points, random);
        for _ in 0..ROUNDS {
            let densities = |cluster: &Component| -> Vec<f64> {
                points.iter().map(|point| cluster.weighted_density(point)).collect()
            };
            let densities: Vec<_> = clusters.iter().map(densities).collect();
            let totals: Vec<f64> =
                (0..points.len()).map(|i| densities.iter().map(|row| row[i]).sum()).collect();
            let refit = |row: &Vec<f64>| {
                Component::fit(size, points.iter().zip(row.iter().zip(&totals).map(|(d, t)| d / t)))
            };
            clusters = densities.iter().filter_map(refit).collect();
        }
        // Square roots send more proposals to small modes, whose weights then settle sooner.
        let total: f64 = clusters.iter().map(|cluster| cluster.weight.sqrt()).sum();
        clusters.iter_mut().for_each(|cluster| cluster.weight = cluster.weight.sqrt() / total);
        let defences = [whole, Component::standard(size)].into_iter().zip(DEFENCES);
        clusters.extend(defences.map(|(component, weight)| Component { weight, ..component }));
        Self(clusters)
    }

    /// Up to a constant.
    pub fn log_density(&self, point: &Point) -> f64 {
        self.0.iter().map(|component| component.weighted_density(point)).sum::<f64>().ln()
    }

    pub fn draw(&self, random: &mut Random) -> Point {
        let mut left = random.random::<f64>() * self.0.iter().map(|c| c.weight).sum::<f64>();
        let reached = |component: &&Component| {
            left -= component.weight;
            left < 0.0
        };
        self.0.iter().find(reached).unwrap_or(&self.0[0]).draw(random)
    }
}

/// Clusters round centres that are each chosen by squared distance from the earlier ones.
fn seed(whole: &Component, points: &[Point], random: &mut Random) -> Vec<Component> {
    let size = whole.centre.len();
    let count = (points.len() / (POINTS_PER_CLUSTER_AND_COORDINATE * size)).clamp(1, MAX_CLUSTERS);
    let precisions: Vec<f64> = whole.factor.iter().map(|row| 1.0 / dot(row, row)).collect();
    let mut nearest: Vec<_> = points.iter().map(|point| (point, 0, 1e100)).collect();
    for cluster in 0..count {
        let Ok(&(centre, ..)) = nearest.choose_weighted(random, |&(.., distance)| distance) else {
            break;
        };
        for (point, owner, least) in &mut nearest {
            let distance: f64 =
                (0..size).map(|i| precisions[i] * (point[i] - centre[i]).powi(2)).sum();
            if distance < *least {
                (*owner, *least) = (cluster, distance);
            }
        }
    }
    let fit = |cluster| {
        let shares = nearest.iter().map(|&(point, owner, _)| (point, f64::from(owner == cluster)));
        Component::fit(size, shares)
    };
    (0..count).filter_map(fit).collect()
}
