//! Targets and chains that the tests share.

use chainless::kernel::{Auto, Kernel};
use chainless::snapshot::Stored;
use chainless::target::Gradient;
use chainless::variate::generator;
use chainless::{Chain, Float, Summary, Target, math};

/// A correlated Gaussian about `centre`, which stands for the data.
#[derive(Clone, Debug)]
pub struct Ridge<T = f32> {
    pub centre: T,
}

pub const RIDGE: Ridge = Ridge { centre: 1.0 };

impl<T: Float> Target<[T; 3]> for Ridge<T> {
    type Float = T;

    fn log_density(&mut self, x: &[T; 3]) -> T {
        self.log_density_and_gradient(x).0
    }
}

impl<T: Float> Gradient<[T; 3]> for Ridge<T> {
    fn log_density_and_gradient(&mut self, x: &[T; 3]) -> (T, [T; 3]) {
        let (half, four) = (T::of(0.5), T::of(4.0));
        let [a, b, c] = [x[0] - self.centre, four * (x[1] - x[0]), x[2] - T::ONE];
        (-half * (a * a + b * b + c * c), [four * b - a, -four * b, -c])
    }
}

/// Two far modes, so that scouts find something.
pub fn two_modes(x: &[f32; 2]) -> f32 {
    let bump = |centre: f32| -0.5 * ((x[0] - centre) * (x[0] - centre) + x[1] * x[1]);
    let (near, far) = (bump(15.0), bump(-15.0));
    near.max(far) + math::ln(1.0 + math::exp(-(near - far).abs()))
}

pub type RidgeChain<K> = Chain<Ridge, [f32; 3], K>;

pub fn on_ridge<K: Kernel<[f32; 3], Ridge>>(kernel: K) -> RidgeChain<K> {
    Chain::with_kernel(RIDGE, [0.5; 3], kernel, generator(7)).unwrap()
}

/// The default chain after some warm-up.
pub fn warmed(steps: usize) -> RidgeChain<Auto<f32, 3>> {
    let mut chain = on_ridge(Auto::new());
    chain.warm_up(steps);
    chain
}

pub fn summary_of(draws: usize) -> Summary<f32, 3> {
    let mut summary = Summary::new();
    warmed(4_000).sample(draws, &mut summary);
    summary
}

/// A chain's snapshot, from a buffer of just the size that its type promises.
pub fn saved<D, S: Stored, K: Stored>(chain: &Chain<D, S, K>) -> Vec<u8> {
    let mut buffer = vec![0; Chain::<D, S, K>::MAX_BYTES];
    chain.save(&mut buffer).unwrap().to_vec()
}

/// The same for a sink.
pub fn bytes_of<V: chainless::Snapshot>(value: &V) -> Vec<u8> {
    value.save(&mut vec![0; V::MAX_BYTES]).unwrap().to_vec()
}
