//! The mixture in a snapshot. Its owner sets these parts among its own.

use super::birth_death::{FIRST_STEP_SIZE, FIRST_UTILITY};
use super::{CAPACITY, MixtureFit, TransportMap};
use crate::Float;
use crate::kernel::adapt::location_scale::LocationScale;
use crate::snapshot::{Floats, Layout, Reader, Stored, Writer};

impl<T: Float, const N: usize> MixtureFit<T, N> {
    /// `layout`, with room for all that the methods here write.
    pub const fn room_in(layout: Layout) -> Layout {
        layout
            .room::<(u8, [T; 6], [u32; 2], [T; N])>(1)
            .room::<([T; 5], bool, LocationScale<T, N>)>(CAPACITY)
            .room::<T>((CAPACITY - 1) * TransportMap::<T, N>::QUADRATIC_TERMS)
    }

    /// Writes the number of components, and if there are any, those and the acceptance.
    pub fn write(&self, writer: &mut Writer<'_>) {
        (self.mixture.len as u8).write(writer);
        for component in self.mixture.all() {
            (component.weight, component.usage.is_mode).write(writer);
            component.map.affine.write(writer);
        }
        if !self.mixture.is_empty() {
            self.acceptance.write(writer);
        }
    }

    /// Reads what [`write`](Self::write) wrote, and gives the number of components.
    pub fn read(&mut self, reader: &mut Reader<'_>) -> usize {
        let len = usize::from(reader.copy(0_u8));
        reader.require(len <= CAPACITY && len != 1);
        reader.set(&mut self.mixture.len, len);
        let mut total = T::ZERO;
        for component in self.mixture.components.iter_mut().take(len) {
            let weight = reader.load(&mut component.weight);
            reader.require(weight > T::ZERO);
            total += weight;
            component.usage.is_mode.read(reader);
            component.map.affine.read(reader);
        }
        if len > 0 {
            reader.require((total - T::ONE).abs() < T::from_u32(2 * CAPACITY as u32) * T::EPSILON);
            reader.load_if(&mut self.acceptance, |share| share >= T::ZERO && share <= T::ONE);
        }
        len
    }

    /// Derives all that the scratch section would give, for a fit that has learnt from so many `moves`.
    pub fn guess_scratch(&mut self, moves: u32) {
        let weights = self.mixture.components.each_ref().map(|component| component.weight);
        self.mixture.normalise();
        // The better the fit, the longer the local moves that it can take.
        let step_size = (self.acceptance + self.acceptance).at_least(T::of(FIRST_STEP_SIZE));
        for (component, weight) in self.mixture.all_mut().iter_mut().zip(weights) {
            // Normalising again may have rounded the weight.
            (component.weight, component.step_size) = (weight, step_size);
            component.map.straighten();
            component.usage.utility = T::of(FIRST_UTILITY);
            component.usage.count = T::from_u32(Self::PRIOR_COUNT) + weight * T::from_u32(moves);
        }
        (self.moves, self.next_review) = (moves, moves);
        self.tail_indices = [T::ZERO; 2];
        // A chain that resumes from this is told of new data, which sets the median.
        (self.worst_excess, self.median_log_weight) = (T::ZERO, T::ZERO);
    }

    pub fn write_scratch(&self, writer: &mut Writer<'_>) {
        for component in self.mixture.all() {
            [component.step_size, component.usage.count, component.usage.utility].write(writer);
        }
        for component in self.mixture.body() {
            component.numerator.write(writer);
            component.map.quadratic_terms().for_each(|term| term.write(writer));
        }
        [self.mixture.ln_constant, self.median_log_weight, self.worst_excess].write(writer);
        if self.worst_excess > T::ZERO {
            self.worst_draw.write(writer);
        }
        self.tail_indices.write(writer);
        [self.moves, self.next_review].write(writer);
    }

    /// Reads over what [`guess_scratch`](Self::guess_scratch) has derived for `len` components.
    pub fn read_scratch(&mut self, len: usize, reader: &mut Reader<'_>) {
        // An `exp` of a sum of logarithms is rounded by far less than this.
        let rounding = |value: T| T::of(512.0) * T::EPSILON * value;
        for component in self.mixture.components.iter_mut().take(len) {
            reader.read_with(Floats::Positive, &mut component.step_size);
            reader.load_if(&mut component.usage.count, |count| count >= T::ONE);
            component.usage.utility.read(reader);
        }
        for component in self.mixture.components.iter_mut().take(len).skip(1) {
            reader.load_if_within(rounding(component.numerator), &mut component.numerator);
            for term in component.map.quadratic_terms_mut() {
                reader.read_with(Floats::Finite, term);
            }
        }
        let ln_constant = &mut self.mixture.ln_constant;
        reader.load_if_within(rounding(ln_constant.abs() + T::of(64.0)), ln_constant);
        reader.load_if(&mut self.median_log_weight, |median| median.abs() != T::INFINITY);
        if reader.load(&mut self.worst_excess) > T::ZERO {
            reader.read_with(Floats::Finite, &mut self.worst_draw);
        }
        self.tail_indices.read(reader);
        self.moves.read(reader);
        self.next_review.read(reader);
    }
}
