//! Parallel tempering finds a second mode, and its weight, with every chain started in the first.

mod model;

use chainless::kernel::{AdaptiveWalk, Tempering};
use chainless::{Chain, sink::Modes, variate::stream};
use chainless_std::{Error, Output, Run};

fn main() -> Result<(), Error> {
    let chain = |index| {
        let kernel = Tempering::new([const { AdaptiveWalk::new() }; 6]);
        Chain::with_kernel(model::log_density, [20.0], kernel, stream(42, index))
    };
    let mut chains = [chain(0)?, chain(1)?, chain(2)?, chain(3)?];
    let mut modes = [const { Modes::<f32, 1>::new() }; 4];
    let results = Run::new(["x"])
        .warm_up(10_000)
        .draws(200_000)
        .output(Output::from_args())
        .sample_into(&mut chains, |x| *x, &mut modes)?;

    println!("0.3 N(-20, 1) + 0.7 N(20, 1), from 4 chains that all start at 20\n");
    let mean = 20.0 - 40.0 * model::LIGHTER;
    println!("{}", results.table().with_exact([mean]));
    for (index, (chain, modes)) in chains.iter().zip(&modes).enumerate() {
        println!("chain {}: {} round trips", index + 1, chain.kernel().round_trips());
        for mode in modes.estimate()? {
            let ([centre], [spread]) = (mode.centre, mode.spread);
            println!("  {centre:6.2} ± {spread:.2}  weight {:.3}", mode.weight);
        }
    }
    Ok(())
}
