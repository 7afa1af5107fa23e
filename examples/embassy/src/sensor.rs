//! A simulated sensor, read in a timer interrupt.

use crate::model::WINDOW;
use chainless::{DefaultRng, math, variate};
use core::cell::RefCell;
use cortex_m::peripheral::{SYST, syst::SystClkSource};
use embassy_sync::blocking_mutex::{CriticalSectionMutex, raw::CriticalSectionRawMutex};
use embassy_sync::signal::Signal;
use heapless::Deque;

const CLOCK_HZ: u32 = 25_000_000;
const READINGS_PER_SECOND: u32 = 20;

pub struct Reading {
    /// How many readings there have been, with this one.
    pub time: usize,
    pub value: f32,
}

/// It holds a whole window, so a reading that is pushed out would no longer have counted.
static QUEUE: CriticalSectionMutex<RefCell<Deque<Reading, WINDOW>>> =
    CriticalSectionMutex::new(RefCell::new(Deque::new()));
static ARRIVED: Signal<CriticalSectionRawMutex, ()> = Signal::new();

pub fn true_offset(time: usize) -> f32 {
    2.0 * math::sin(time as f32 / 80.0)
}

pub fn start(mut timer: SYST) {
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(CLOCK_HZ / READINGS_PER_SECOND - 1);
    timer.clear_current();
    timer.enable_interrupt();
    timer.enable_counter();
}

/// The oldest reading in the queue, if there is one.
pub fn queued() -> Option<Reading> {
    QUEUE.lock(|queue| queue.borrow_mut().pop_front())
}

/// The oldest reading in the queue, when there is one.
pub async fn next() -> Reading {
    loop {
        match queued() {
            Some(reading) => return reading,
            None => ARRIVED.wait().await,
        }
    }
}

#[cortex_m_rt::exception]
fn SysTick() {
    static mut TIME: usize = 0;
    static mut NOISE: Option<DefaultRng> = None;

    *TIME += 1;
    let noise: f32 = variate::standard_normal(NOISE.get_or_insert_with(|| variate::generator(7)));
    let reading = Reading { time: *TIME, value: true_offset(*TIME) + 0.1 * noise };
    QUEUE.lock(|queue| {
        let mut queue = queue.borrow_mut();
        if queue.is_full() {
            queue.pop_front();
        }
        // There is room now.
        let _ = queue.push_back(reading);
    });
    ARRIVED.signal(());
}
