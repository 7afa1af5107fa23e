//! The kernels that follow a gradient. A call is one step, of warm-up or of sampling.

use super::kernels::{exercise, run};
use crate::models::{Bowl, schools};
use crate::{Kind, Probe};
use chainless::kernel::{Block, Constrained, Hmc, Nuts, Span};
use chainless::sink::Moments;
use chainless::target::Gradient;
use chainless::{Chain, Constraint, Error};

cases! {
    Kind::Single => [nuts_schools, nuts_dense, hmc_dense, hmc_diagonal, hmc_constrained_block],
}

impl<const N: usize> Gradient<[f32; N]> for Bowl {
    #[inline(always)]
    fn log_density_and_gradient(&mut self, x: &[f32; N]) -> (f32, [f32; N]) {
        (chainless::Target::log_density(self, x), x.map(|x| -x))
    }
}

/// The example's model and kernel, with the moments of mu and tau held to their exact values.
fn nuts_schools(probe: &mut Probe) -> Result<(), Error> {
    use schools::{KERNEL, SCHOOLS, START};
    type Sampler = Chain<schools::Schools, [f32; 10], schools::Kernel>;
    let chain = in_static!(Sampler = Chain::idle(SCHOOLS, START, KERNEL));
    let moments = in_static!(Moments<f32, 10> = Moments::new());
    run(probe, chain, [500, 1_000], moments)?;
    for (i, exact) in [4.397, 3.598].into_iter().enumerate() {
        // Five standard errors.
        probe.read(|| moments.mean(i).filter(|mean| (mean - exact).abs() < 0.7))?;
    }
    Ok(())
}

fn nuts_dense(probe: &mut Probe) -> Result<(), Error> {
    type Sampler = Chain<Bowl, [f32; 4], Nuts<f32, 4>>;
    exercise(probe, in_static!(Sampler = Chain::idle(Bowl, [0.0; 4], Nuts::new())))
}

fn hmc_dense(probe: &mut Probe) -> Result<(), Error> {
    type Sampler = Chain<Bowl, [f32; 4], Hmc<f32, 4>>;
    exercise(probe, in_static!(Sampler = Chain::idle(Bowl, [0.0; 4], Hmc::new())))
}

fn hmc_diagonal(probe: &mut Probe) -> Result<(), Error> {
    type Sampler = Chain<Bowl, [f32; 4], Hmc<f32, 4, 256, [f32; 4]>>;
    exercise(probe, in_static!(Sampler = Chain::idle(Bowl, [0.0; 4], Hmc::diagonal())))
}

fn hmc_constrained_block(probe: &mut Probe) -> Result<(), Error> {
    use Constraint::*;
    type Inner = Constrained<Hmc<f32, 5, 256, [f32; 5]>, f32, 5>;
    type Sampler = Chain<Bowl, [f32; 6], Block<Span<1, 5>, Inner>>;
    const INNER: Inner = Constrained::new(
        [Between(0.0, 1.0), AbovePrevious, Periodic(-3.0, 3.0), Simplex(2), Simplex(2)],
        Hmc::diagonal(),
    );
    const START: [f32; 6] = [0.0, 0.25, 0.5, 0.5, 0.5, 0.5];
    exercise(probe, in_static!(Sampler = Chain::idle(Bowl, START, Block::span(INNER))))
}
