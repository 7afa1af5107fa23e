//! A case for each kernel. A call is one step, of warm-up or of sampling.

use crate::models::{Bowl, pumps};
use crate::probe::Bits;
use crate::{Kind, Probe};
use chainless::chain::DefaultChain;
use chainless::kernel::{
    AdaptiveWalk, Annealing, Auto, Block, Constrained, FiniteState, Flip, GaussianWalk,
    Independence, IntegerWalk, Kernel, Metropolis, RandomScan, Slice, Sweep, Tempering,
};
use chainless::matrix::Cholesky;
use chainless::sink::Moments;
use chainless::target::Split;
use chainless::variate::{StudentT, generator};
use chainless::{Chain, Constraint, Error, Float, Sink, Summary};
use core::hint::black_box;

cases! {
    Kind::Compact => [default_with_summary],
    Kind::Single => [
        adaptive_with_moments,
        walk_with_moments,
        default_16k_start,
        adaptive_diagonal,
        constrained,
        walk_per_axis,
        walk_correlated,
        independence,
        integer_walk,
        finite_table,
        finite_function,
        gibbs_pumps,
        blocks,
        sweep,
        random_scan,
        slice,
        tempering,
        tempering_in_block,
        tempering_nuts,
        annealing,
    ],
    Kind::Double => [default_f64],
}

type Walk<Scale = f32> = Metropolis<GaussianWalk<Scale>>;
const WALK: Walk = Metropolis::new(GaussianWalk::new(1.7));

/// Starts a chain where it stands, warms it up and samples, a step at a time.
pub(super) fn run<D, S: Bits + Copy, K: Kernel<S, D>, A>(
    probe: &mut Probe,
    chain: &mut Chain<D, S, K>,
    [warm_up, draws]: [u32; 2],
    sink: &mut A,
) -> Result<(), Error>
where
    for<'a> &'a mut A: Sink<S>,
{
    probe.once(|| chain.start(*chain.position(), generator(black_box(42))))?;
    for _ in 0..warm_up {
        probe.call(|| chain.warm_up(1));
    }
    for _ in 0..draws {
        probe.call(|| chain.sample(1, &mut *sink));
        probe.keep(*chain.position());
    }
    Ok(())
}

/// The usual case: a kernel with no sink, whose target is then changed.
///
/// A chain whose type has no name is on the stack, and is counted there.
pub(super) fn exercise<D, S: Bits + Copy, K: Kernel<S, D>>(
    probe: &mut Probe,
    chain: &mut Chain<D, S, K>,
) -> Result<(), Error> {
    run(probe, chain, [2_000, 1_000], &mut |_: &S| ())?;
    probe.once(|| chain.update_target(|_| ()));
    probe.keep(*chain.position());
    Ok(())
}

fn with_summary<T: Float + Bits, const N: usize>(
    probe: &mut Probe,
    chain: &mut DefaultChain<Bowl, T, N>,
    summary: &mut Summary<T, N>,
) -> Result<(), Error> {
    run(probe, chain, [2_500 * N as u32, 5_000], summary)?;
    for i in 0..N {
        let estimate = probe.once(|| summary.estimate(i))?;
        probe.keep(estimate);
    }
    Ok(())
}

fn with_moments<K: Kernel<[f32; N], Bowl>, const N: usize>(
    probe: &mut Probe,
    chain: &mut Chain<Bowl, [f32; N], K>,
    moments: &mut Moments<f32, N>,
) -> Result<(), Error> {
    run(probe, chain, [2_000, 2_000], moments)?;
    (0..N).try_for_each(|i| probe.read(|| moments.mean(i).zip(moments.sd(i))))
}

fn default_with_summary(probe: &mut Probe) -> Result<(), Error> {
    let chain = in_static!(DefaultChain<Bowl, f32, 4> = Chain::idle(Bowl, [0.0; 4], Auto::new()));
    with_summary(probe, chain, in_static!(Summary<f32, 4> = Summary::new()))
}

fn default_f64(probe: &mut Probe) -> Result<(), Error> {
    let chain = in_static!(DefaultChain<Bowl, f64, 1> = Chain::idle(Bowl, [0.0], Auto::new()));
    with_summary(probe, chain, in_static!(Summary<f64, 1> = Summary::new()))
}

fn adaptive_with_moments(probe: &mut Probe) -> Result<(), Error> {
    type Sampler = Chain<Bowl, [f32; 4], AdaptiveWalk<f32, 4>>;
    let chain = in_static!(Sampler = Chain::idle(Bowl, [0.0; 4], AdaptiveWalk::new()));
    with_moments(probe, chain, in_static!(Moments<f32, 4> = Moments::new()))
}

fn walk_with_moments(probe: &mut Probe) -> Result<(), Error> {
    let chain = in_static!(Chain<Bowl, [f32; 2], Walk> = Chain::idle(Bowl, [0.0; 2], WALK));
    with_moments(probe, chain, in_static!(Moments<f32, 2> = Moments::new()))
}

/// Starting a big chain must not put a copy of it on the stack.
fn default_16k_start(probe: &mut Probe) -> Result<(), Error> {
    const N: usize = 24;
    type Sampler = DefaultChain<Bowl, f32, N>;
    const { assert!(size_of::<Sampler>() >= 16 * 1024) };
    let chain = in_static!(Sampler = Chain::idle(Bowl, [0.0; N], Auto::new()));
    probe.once(|| chain.start([1.0; N], generator(black_box(42))))?;
    probe.keep(*chain.position());
    Ok(())
}

fn adaptive_diagonal(probe: &mut Probe) -> Result<(), Error> {
    type Sampler = Chain<Bowl, [f32; 4], AdaptiveWalk<f32, 4, [f32; 4]>>;
    exercise(probe, in_static!(Sampler = Chain::idle(Bowl, [0.0; 4], AdaptiveWalk::diagonal())))
}

fn constrained(probe: &mut Probe) -> Result<(), Error> {
    use Constraint::*;
    const CONSTRAINTS: [Constraint<f32>; 9] = [
        Free,
        AbovePrevious,
        Positive,
        Above(-1.0),
        Below(1.0),
        Between(0.0, 1.0),
        Periodic(-3.0, 3.0),
        Simplex(2),
        Simplex(2),
    ];
    const START: [f32; 9] = [0.0, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5];
    type Sampler = Chain<Bowl, [f32; 9], Constrained<Walk, f32, 9>>;
    exercise(
        probe,
        in_static!(Sampler = Chain::idle(Bowl, START, Constrained::new(CONSTRAINTS, WALK))),
    )
}

fn walk_per_axis(probe: &mut Probe) -> Result<(), Error> {
    const KERNEL: Walk<[f32; 4]> = Metropolis::new(GaussianWalk::per_axis([1.2; 4]));
    exercise(
        probe,
        in_static!(Chain<Bowl, [f32; 4], Walk<[f32; 4]>> = Chain::idle(Bowl, [0.0; 4], KERNEL)),
    )
}

fn walk_correlated(probe: &mut Probe) -> Result<(), Error> {
    let factor = probe.once(|| Cholesky::new(black_box(&[[2.0_f32, 0.5], [0.5, 2.0]])))?;
    let kernel = Metropolis::new(GaussianWalk::correlated(factor));
    exercise(probe, &mut Chain::idle(Bowl, [0.0_f32; 2], kernel))
}

fn independence(probe: &mut Probe) -> Result<(), Error> {
    let kernel = Metropolis::new(Independence::new(StudentT::new(4.0_f32, 0.0, 1.0)?));
    exercise(probe, &mut Chain::idle(|x: &f32| -0.5 * x * x, 0.0, kernel))
}

fn integer_walk(probe: &mut Probe) -> Result<(), Error> {
    let kernel = Metropolis::new(IntegerWalk::new(3));
    exercise(probe, &mut Chain::idle(|&k: &u32| -0.2 * k as f32, 0, kernel))
}

fn finite_table(probe: &mut Probe) -> Result<(), Error> {
    static WEIGHTS: [f32; 3] = [1.0, 2.0, 7.0];
    static Q: [[f32; 3]; 3] = [[0.0, 1.0, 0.0], [0.2, 0.0, 0.8], [0.0, 0.5, 0.5]];
    exercise(probe, &mut Chain::idle(&WEIGHTS, 0, FiniteState::new(&Q)))
}

fn finite_function(probe: &mut Probe) -> Result<(), Error> {
    let kernel = FiniteState::from_fn(16, |_, _| 1.0_f32 / 16.0);
    exercise(probe, &mut Chain::idle(|&k: &usize| -0.2 * k as f32, 0, kernel))
}

fn gibbs_pumps(probe: &mut Probe) -> Result<(), Error> {
    exercise(probe, &mut Chain::idle(pumps::log::<f32>(), pumps::start(), pumps::kernel()))
}

fn blocks(probe: &mut Probe) -> Result<(), Error> {
    type State = ([f32; 3], bool);
    let log_density = |&([a, b, c], on): &State| -a * a - b * b - c * c - f32::from(on);
    let levels = (Block::span::<0, 2>(WALK), Block::span::<2, 1>(WALK));
    let kernel = (
        Block::new(|state: &mut State| &mut state.0, levels),
        Block::new(|state: &mut State| &mut state.1, Metropolis::new(Flip)),
    );
    exercise(probe, &mut Chain::idle(log_density, ([0.0; 3], false), kernel))
}

fn sweep(probe: &mut Probe) -> Result<(), Error> {
    type Sampler = Chain<Bowl, [f32; 4], Sweep<Walk, 4>>;
    exercise(probe, in_static!(Sampler = Chain::idle(Bowl, [0.0; 4], Sweep::new([WALK; 4]))))
}

fn random_scan(probe: &mut Probe) -> Result<(), Error> {
    let one_axis = RandomScan::new(Sweep::new([WALK; 4]));
    let kernel = RandomScan::weighted((one_axis, [WALK; 2]), [3, 1]);
    exercise(probe, &mut Chain::idle(Bowl, [0.0_f32; 4], kernel))
}

fn slice(probe: &mut Probe) -> Result<(), Error> {
    type Sampler = Chain<Bowl, [f32; 4], Slice<f32, 4>>;
    exercise(probe, in_static!(Sampler = Chain::idle(Bowl, [0.0; 4], Slice::new())))
}

fn tempering(probe: &mut Probe) -> Result<(), Error> {
    type Ladder = Tempering<AdaptiveWalk<f32, 2>, [f32; 2], f32, 6>;
    const LADDER: Ladder = Tempering::new([const { AdaptiveWalk::new() }; 6]);
    type Sampler = Chain<Split<Bowl, Bowl>, [f32; 2], Ladder>;
    exercise(probe, in_static!(Sampler = Chain::idle(Split::new(Bowl, Bowl), [0.0; 2], LADDER)))
}

fn tempering_in_block(probe: &mut Probe) -> Result<(), Error> {
    let kernel = (Block::span::<0, 1>(Tempering::new([WALK; 4])), Block::span::<1, 1>(WALK));
    exercise(probe, &mut Chain::idle(Bowl, [0.0_f32; 2], kernel))
}

fn tempering_nuts(probe: &mut Probe) -> Result<(), Error> {
    use chainless::{kernel::Nuts, target::WithGradient};
    let bowl = WithGradient(|&[x, y]: &[f32; 2]| (-0.5 * (x * x + y * y), [-x, -y]));
    let kernel = Tempering::new([const { Nuts::<f32, 2, 4>::untuned() }; 4]);
    let chain = &mut Chain::idle(Split::new(bowl, bowl), [0.0; 2], kernel);
    run(probe, chain, [600, 200], &mut |_: &[f32; 2]| ())
}

fn annealing(probe: &mut Probe) -> Result<(), Error> {
    let search = in_static!(Annealing<f32, 4> = Annealing::new([5.0; 4]));
    let rng = &mut generator(black_box(42));
    for _ in 0..3_000 {
        let best = probe.call(|| search.run(1, &mut Bowl, rng))?;
        probe.keep(best);
    }
    Ok(())
}
