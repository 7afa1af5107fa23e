//! Every kernel in every combinator: the chain stays exact, and the kernel's status gets through.

use chainless::Constraint::{Above, Free};
use chainless::kernel::{
    AdaptiveWalk, Auto, Block, Conditional, Constrained, Doubts, FiniteState, GaussianWalk, Gibbs,
    Hmc, Kernel, Metropolis, Notice, Nuts, Outcome, Phase, Point, RandomScan, Slice, Status, Sweep,
    Tempering,
};
use chainless::target::{Gradient, WithGradient};
use chainless::variate::{generator, standard_normal};
use chainless::{Chain, DefaultRng, Error, Problem, Target, sink::Probability};
use chainless::{math, sink::Map};
use rand_distr::{Distribution, Exp1, StandardNormal};
use support::exact::pick;
use support::invariance::Exact;

/// A kernel that adds this to its own status.
struct Marked<K>(K, Status);

impl<S, D, K: Kernel<S, D>> Kernel<S, D> for Marked<K> {
    fn start(&mut self, point: &mut Point<S>, target: &mut D) -> Result<(), Error> {
        self.0.start(point, target)
    }

    fn step(&mut self, point: &mut Point<S>, target: &mut D, rng: &mut DefaultRng) -> Outcome {
        self.0.step(point, target, rng)
    }

    fn tune(&mut self, point: &mut Point<S>, target: &mut D, rng: &mut DefaultRng) -> Outcome {
        self.0.tune(point, target, rng)
    }

    fn notify(&mut self, notice: &mut Notice<'_, S>, point: &mut Point<S>, target: &mut D) {
        self.0.notify(notice, point, target);
    }

    fn status(&self) -> Status {
        self.0.status().and(self.1)
    }
}

/// `wrap` builds a combinator whose first member is marked with the status that it is given.
#[track_caller]
fn check<S, D: Copy, K: Kernel<S, D>, const F: usize>(
    exact: &Exact<S, F>,
    target: D,
    wrap: impl Fn(Status) -> K,
) {
    assert_eq!(exact.check(target, wrap(Status::SETTLED)), Ok(()));

    let mut mark = Status::new(Phase::Adapting).with(Doubts::NAN_MASS);
    mark.least_draws = u32::MAX - 1;
    let start = (exact.draw)(&mut generator(1));
    let mut chain = Chain::with_kernel(target, start, wrap(mark), generator(1)).unwrap();
    chain.warm_up(8_000);
    let status = chain.status();
    assert_eq!(status.phase, Phase::Adapting);
    assert!(status.doubts.contains(Doubts::NAN_MASS) && status.least_draws >= mark.least_draws);
    let mut event = Probability::<f32>::new();
    chain.sample(1_000, Map::new(|state: &S| (exact.features)(state)[0] > 0.5, &mut event));
    assert_eq!(event.estimate(), Err(Problem::NanDensity));
}

/// Checks the kernels that `$new` gives in the combinators that take any kernel. The first is on the whole
/// of the state of `$one`, and the second on each element of that of `$two`.
macro_rules! in_plain_combinators {
    ($new:expr, $one:expr, $element:expr, $two:expr) => {
        let (one, two) = ($one, $two);
        let pair = |mark| [Marked($new, mark), Marked($new, Status::SETTLED)];
        let elements = |mark| [Marked($element, mark), Marked($element, Status::SETTLED)];
        check(&one.0, one.1, |mark| <(_, _)>::from(pair(mark)));
        check(&one.0, one.1, pair);
        check(&one.0, one.1, |mark| RandomScan::weighted(pair(mark), [1, 3]));
        check(&two.0, two.1, |mark| Sweep::new(elements(mark)));
        check(&two.0, two.1, |mark| {
            let [first, second] = elements(mark);
            (Block::new(element::<0, _>, first), Block::new(element::<1, _>, second))
        });
    };
}

fn element<const I: usize, E>(state: &mut [E; 2]) -> &mut E {
    &mut state[I]
}

/// Three rungs, of which the cold one is marked.
fn ladder<K, S>(new: impl Fn() -> K, mark: Status) -> Tempering<Marked<K>, S, f32, 3> {
    Tempering::new([mark, Status::SETTLED, Status::SETTLED].map(|mark| Marked(new(), mark)))
}

/// The logarithm of an exponential draw, which is skewed.
fn skewed(&[x]: &[f32; 1]) -> (f32, [f32; 1]) {
    (x - math::exp(x), [1.0 - math::exp(x)])
}

const SKEWED: Exact<[f32; 1], 3> = Exact {
    draw: |rng| [f32::ln(Exp1.sample(rng))],
    features: |&[x]| [x, x * x, f32::from(x < -2.0)].map(f64::from),
};

/// The same, and a second coordinate that is within sd 1 of it.
fn coupled(&[x, y]: &[f32; 2]) -> (f32, [f32; 2]) {
    let (log_density, [slope]) = skewed(&[x]);
    (log_density - 0.5 * (y - x) * (y - x), [slope + y - x, x - y])
}

const COUPLED: Exact<[f32; 2], 5> = Exact {
    draw: |rng| {
        let ([x], noise): (_, f32) = ((SKEWED.draw)(rng), StandardNormal.sample(rng));
        [x, x + noise]
    },
    features: |&[x, y]| [x, y, x * x, y * y, x * y].map(f64::from),
};

/// A target of any type behind one, so that each kernel and each combinator is compiled only once.
struct Erased<'a>(&'a mut dyn Gradient<[f32; 1], Float = f32>);

impl Target<[f32; 1]> for Erased<'_> {
    type Float = f32;

    fn log_density(&mut self, x: &[f32; 1]) -> f32 {
        self.0.log_density(x)
    }
}

impl Gradient<[f32; 1]> for Erased<'_> {
    fn log_density_and_gradient(&mut self, x: &[f32; 1]) -> (f32, [f32; 1]) {
        self.0.log_density_and_gradient(x)
    }
}

struct AnyKernel(Box<dyn for<'a> Kernel<[f32; 1], Erased<'a>>>);

impl<D: Gradient<[f32; 1], Float = f32>> Kernel<[f32; 1], D> for AnyKernel {
    fn start(&mut self, point: &mut Point<[f32; 1]>, target: &mut D) -> Result<(), Error> {
        self.0.start(point, &mut Erased(target))
    }

    fn step(&mut self, at: &mut Point<[f32; 1]>, target: &mut D, rng: &mut DefaultRng) -> Outcome {
        self.0.step(at, &mut Erased(target), rng)
    }

    fn tune(&mut self, at: &mut Point<[f32; 1]>, target: &mut D, rng: &mut DefaultRng) -> Outcome {
        self.0.tune(at, &mut Erased(target), rng)
    }

    fn notify(
        &mut self,
        notice: &mut Notice<'_, [f32; 1]>,
        at: &mut Point<[f32; 1]>,
        target: &mut D,
    ) {
        self.0.notify(notice, at, &mut Erased(target));
    }

    fn status(&self) -> Status {
        self.0.status()
    }
}

fn in_every_combinator(new: fn() -> AnyKernel) {
    let (one, two) = ((SKEWED, WithGradient(skewed)), (COUPLED, WithGradient(coupled)));
    check(&one.0, one.1, |mark| Constrained::new([Above(-30.0)], Marked(new(), mark)));
    check(&one.0, one.1, |mark| ladder(new, mark));
    check(&two.0, two.1, |mark| {
        (Block::span::<0, 1>(ladder(new, mark)), Block::span::<1, 1>(new()))
    });
    in_plain_combinators!(new(), one, Block::scalar(new()), two);
}

macro_rules! continuous {
    ($($name:ident $kernel:expr;)+) => {$(
        #[test]
        fn $name() {
            in_every_combinator(|| AnyKernel(Box::new($kernel)));
        }
    )+};
}

continuous! {
    metropolis Metropolis::new(GaussianWalk::new(2.0_f32));
    adaptive_walk AdaptiveWalk::<f32, 1>::new();
    slice Slice::<f32, 1>::new();
    hmc Hmc::<f32, 1>::new();
    nuts Nuts::<f32, 1>::new();
    auto Auto::<f32, 1>::new();
}

/// Constraints are for floats.
#[test]
fn finite_state() {
    const WEIGHTS: [f64; 3] = [1.0, 2.0, 4.0];
    let new = || FiniteState::new(&[[0.2_f32, 0.3, 0.5]; 3]);
    let one =
        Exact { draw: |rng| pick(&WEIGHTS, rng), features: |&i| [i as f64, f64::from(i == 1)] };
    let two = Exact {
        draw: |rng| {
            let first = pick(&WEIGHTS, rng);
            [first, (first + pick(&WEIGHTS, rng)) % 3]
        },
        features: |&[i, j]| [i as f64, j as f64, f64::from(i == j)],
    };
    let single = |&i: &usize| WEIGHTS[i].ln() as f32;
    let double = move |&[i, j]: &[usize; 2]| single(&i) + single(&((3 + j - i) % 3));
    check(&one, single, |mark| ladder(new, mark));
    in_plain_combinators!(new(), (one, single), new(), (two, double));
}

/// A conditional cannot be tempered: `tests/tempering` shows that to be refused.
#[test]
fn gibbs() {
    struct Normal;
    impl<D> Conditional<[f32; 1], D> for Normal {
        fn draw(&mut self, x: &mut [f32; 1], _: &D, rng: &mut DefaultRng) -> Result<(), Error> {
            *x = [standard_normal(rng)];
            Ok(())
        }
    }
    let one = Exact {
        draw: |rng| [StandardNormal.sample(rng)],
        features: |&[x]: &[f32; 1]| [x, x * x].map(f64::from),
    };
    let two = Exact {
        draw: |rng| [(); 2].map(|()| StandardNormal.sample(rng)),
        features: COUPLED.features,
    };
    let bowl = |&[x]: &[f32; 1]| -0.5 * x * x;
    check(&one, bowl, |mark| Constrained::new([Free], Marked(Gibbs::new(Normal), mark)));
    in_plain_combinators!(
        Gibbs::new(Normal),
        (one, ()),
        Block::scalar(Gibbs::new(Normal)),
        (two, ())
    );
}
