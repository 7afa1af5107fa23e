//! Tracks a simulated sensor's drifting offset. Each new reading costs a short re-warm, not a new
//! warm-up, and a sudden knock makes the chain start afresh by itself.

mod model;

use chainless::run::{Chains, MinEss, Until};
use chainless::variate::{generator, standard_normal};
use chainless::{Chain, Summary, math};
use chainless_std::{Error, Output, Run};
use model::{WINDOW, Window};

const READINGS: usize = 200;
const KNOCK_AT: usize = 120;

fn true_offset(time: usize) -> f32 {
    2.0 * math::sin(time as f32 / 80.0) + if time >= KNOCK_AT { 10.0 } else { 0.0 }
}

fn main() -> Result<(), Error> {
    let output = Output::from_args();
    let mut noise = generator(7);
    let mut read = |time| true_offset(time) + 0.1 * standard_normal::<f32>(&mut noise);
    let mut window = Window([0.0; WINDOW]);
    (0..WINDOW).for_each(|time| window.push(read(time)));
    let mut chain = Chain::constrained(window, model::START, model::CONSTRAINTS, 42)?;
    let mut summary = Summary::new();

    println!("time  steps  true offset  estimate");
    for time in WINDOW..=READINGS {
        chain.update_target(|window| window.push(read(time)));
        summary.clear();
        let mut until = Until::new(MinEss(400.0));
        // However the run ends, `estimate` gives an answer or the reason for none.
        let _ = until.run(20_000, &mut chain, &mut summary);
        if time % 8 == 0 {
            print!("{time:4}  {:5}  {:11.3}  ", until.steps(), true_offset(time));
            match summary.estimate(0) {
                Ok(offset) => println!("{:.3} ± {:.3}", offset.mean, offset.sd),
                Err(problem) => println!("{problem}"),
            }
        }
    }
    println!(
        "\nThe sensor was knocked at {KNOCK_AT}; a line fits badly until that leaves the window."
    );
    let window = chain.target().clone();
    let mut fresh: Chains<_, 4> = Chains::constrained(window, model::START, model::CONSTRAINTS, 1)?;
    let results = Run::new(model::NAMES).output(output).sample(&mut fresh, |x| *x)?;
    println!("\nThe last window again, from four fresh chains:\n{results}");
    Ok(())
}
