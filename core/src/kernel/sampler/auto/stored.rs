//! Snapshots of the default kernel: its mixture, and then the working state of warm-up.

use super::{Auto, Probation, Runaway};
use crate::Float;
use crate::kernel::adapt::mixture::MixtureFit;
use crate::kernel::adapt::mode_search::ModeSearch;
use crate::kernel::adapt::rounding::RoundingCheck;
use crate::kernel::sampler::independence::TailCheck;
use crate::snapshot::{Layout, Reader, Stored, Writer};

/// Raise this with any change to what is in the scratch section, or to what it means.
const SCRATCH: u8 = 4;

impl<T: Float, const N: usize> Stored for Auto<T, N> {
    const LAYOUT: Layout = {
        let own = Layout::named("auto").count(N).scratch(1);
        let own = own
            .room::<([bool; 5], u32, TailCheck<T>, Probation<T>)>(1)
            .room::<(Runaway<T, N>, RoundingCheck<T, N>)>(1);
        ModeSearch::<T, N>::room_in(MixtureFit::<T, N>::room_in(own))
    };

    fn write(&self, writer: &mut Writer<'_>) {
        self.sampler.is_shared.write(writer);
        writer.put_is_current(self.revision);
        self.fit.write(writer);
        if self.is_climbing() {
            return self.search.write(writer);
        }
        (self.age, self.misses_a_mode() || self.modes.expects_more(), self.overflowed)
            .write(writer);
        writer.scratch(SCRATCH, |writer| {
            self.fit.write_scratch(writer);
            self.tail.write(writer);
            self.probation.write(writer);
            self.runaway.write(writer);
            self.rounding.write(writer);
            self.is_search_step.write(writer);
            self.modes.write(&self.search, writer);
        });
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        self.sampler.is_shared.read(reader);
        reader.load_revision(&mut self.revision);
        if reader.loads {
            self.sampler.forget_density();
            self.modes.clear();
            self.runaway.clear();
            self.rounding.restart();
            self.is_search_step = false;
        }
        let components = self.fit.read(reader);
        if components == 0 {
            return self.search.read(reader);
        }
        let (age, misses_a_mode, overflowed) = reader.copy((0_u32, false, false));
        if reader.loads {
            // About half of warm-up goes to the fit.
            self.fit.guess_scratch(age / 2);
            (self.tail, self.probation) = (TailCheck::UNKNOWN, Probation::NONE);
            // Without the search that was under way, estimates wait until warm-up has looked again.
            let was_awaiting_a_mode = misses_a_mode && !overflowed;
            (self.age, self.overflowed) = (if was_awaiting_a_mode { 0 } else { age }, overflowed);
            let whole = &self.fit.mixture().defensive().map.affine;
            self.search.estimate.copy(whole);
            self.search.start(&whole.location);
            self.search.origin = whole.location;
        }
        reader.scratch(SCRATCH, |reader| {
            reader.set(&mut self.age, age);
            self.fit.read_scratch(components, reader);
            self.tail.read(reader);
            self.probation.read(reader);
            self.runaway.read(reader);
            self.rounding.read(reader);
            self.is_search_step.read(reader);
            self.modes.read(&mut self.search, reader);
        });
    }
}
