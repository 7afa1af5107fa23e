//! The `track` example under Embassy. An interrupt queues readings, one task samples in short slices
//! and publishes estimates, and another reports them.
#![no_std]
#![no_main]

#[path = "../../track/model.rs"]
mod model;
mod sensor;

use chainless::chain::ConstrainedChain;
use chainless::kernel::{Auto, Constrained};
use chainless::run::{Ending, MinEss, Until};
use chainless::{Chain, Error, Estimate, Problem, Summary, variate};
use defmt_semihosting as _;
use embassy_executor::Spawner;
use embassy_futures::yield_now;
use embassy_sync::{blocking_mutex::raw::CriticalSectionRawMutex, signal::Signal};
use model::{CONSTRAINTS, NAMES, START, WINDOW, Window};
use semihosting::process::exit;
use static_cell::ConstStaticCell;

/// The steps between yields, which set how long other tasks may have to wait.
const SLICE: usize = 16;
/// After this many steps the newer readings matter more than a better estimate.
const MOST_STEPS: u64 = 20_000;
const LAST_READING: usize = 160;

type Sampler = ConstrainedChain<Window, f32, 3>;

static CHAIN: ConstStaticCell<Sampler> = ConstStaticCell::new(Chain::idle(
    Window([0.0; WINDOW]),
    START,
    Constrained::new(CONSTRAINTS, Auto::new()),
));
static SUMMARY: ConstStaticCell<Summary<f32, 3>> = ConstStaticCell::new(Summary::new());

/// The time of the newest reading that was used, and the offset then.
type Update = (usize, Result<Estimate<f32>, Problem>);
static LATEST: Signal<CriticalSectionRawMutex, Update> = Signal::new();

#[embassy_executor::main]
async fn main(spawner: Spawner) {
    sensor::start(defmt::unwrap!(cortex_m::Peripherals::take()).SYST);
    spawner.spawn(defmt::unwrap!(report().ok()));
    let Err(error) = track(CHAIN.take(), SUMMARY.take()).await;
    defmt::println!("{}", error);
    exit(1)
}

async fn track(
    chain: &mut Sampler,
    summary: &mut Summary<f32, 3>,
) -> Result<core::convert::Infallible, Error> {
    for _ in 0..WINDOW {
        let reading = sensor::next().await;
        chain.update_target(|window| window.push(reading.value));
    }
    chain.start(START, variate::generator(42))?;

    loop {
        // Only this task touches the chain, so sampling never holds an interrupt off.
        let mut newest = sensor::next().await;
        chain.update_target(|window| {
            window.push(newest.value);
            while let Some(reading) = sensor::queued() {
                window.push(reading.value);
                newest = reading;
            }
        });
        summary.clear();

        let mut until = Until::new(MinEss(400.0));
        while until.steps() < MOST_STEPS
            && matches!(until.run(SLICE, chain, summary), Ending::OutOfSteps(_))
        {
            yield_now().await;
        }
        LATEST.signal((newest.time, summary.estimate(0)));
    }
}

#[embassy_executor::task]
async fn report() {
    loop {
        let (time, offset) = LATEST.wait().await;
        match offset {
            Ok(Estimate { mean, sd, .. }) => defmt::println!(
                "reading {=usize}, {=str} {=f32} ± {=f32}, truly {=f32}",
                time,
                NAMES[0],
                mean,
                sd,
                sensor::true_offset(time)
            ),
            Err(problem) => defmt::println!("reading {=usize}, {=str}", time, problem.message()),
        }
        if time >= LAST_READING {
            exit(0)
        }
    }
}
