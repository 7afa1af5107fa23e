//! Numbers, arrays, tuples, factors and the default generator in a snapshot.

use rand_core::{Rng, SeedableRng};

use super::{Floats, Layout, Reader, Stored, Writer};
use crate::matrix::Cholesky;
use crate::{DefaultRng, Float};

#[diagnostic::do_not_recommend]
impl<T: Float> Stored for T {
    const LAYOUT: Layout =
        Layout { floats: size_of::<T>() as u8, ..Layout::named("float").bytes(size_of::<T>()) };

    fn write(&self, writer: &mut Writer<'_>) {
        if T::IS_F32 {
            writer.put(&self.to_f32().to_le_bytes());
        } else {
            writer.put(&self.to_f64().to_le_bytes());
        }
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        let value = if T::IS_F32 {
            T::from_f32(f32::from_le_bytes(reader.take().unwrap_or_default()))
        } else {
            T::of(f64::from_le_bytes(reader.take().unwrap_or_default()))
        };
        reader.require(match reader.floats {
            Floats::Any => true,
            Floats::Finite => value.is_finite(),
            Floats::Positive => value.is_finite() && value > T::ZERO,
        });
        reader.set(self, value);
    }
}

macro_rules! primitive {
    ($type:ident, $max_bytes:expr, |$value:ident, $writer:ident| $write:expr) => {
        impl Stored for $type {
            const LAYOUT: Layout = Layout::named(stringify!($type)).bytes($max_bytes);

            fn write(&self, $writer: &mut Writer<'_>) {
                let $value = *self;
                $write
            }

            fn read(&mut self, reader: &mut Reader<'_>) {
                reader.take_into(self);
            }
        }
    };
}

primitive!(bool, 1, |value, writer| writer.put(&value));
primitive!(u8, 1, |value, writer| writer.put(&value));
primitive!(i8, 1, |value, writer| writer.put(&value));

/// Writes postcard's varints. Its own writer keeps a bounds check at opt-level "s", which would link
/// a panic into every program that saves a snapshot.
macro_rules! varints {
    ($($unsigned:ident $signed:ident $max_bytes:literal),+) => {$(
        primitive!($unsigned, $max_bytes, |value, writer| {
            let mut rest = value;
            while rest >= 0x80 {
                writer.put(&(rest as u8 | 0x80));
                rest >>= 7;
            }
            writer.put(&(rest as u8));
        });
        primitive!($signed, $max_bytes, |value, writer| {
            let zigzag = (value << 1) ^ (value >> ($signed::BITS - 1));
            zigzag.cast_unsigned().write(writer);
        });
    )+};
}

varints!(u16 i16 3, u32 i32 5, u64 i64 10, u128 i128 19, usize isize 10);

impl<V: Stored, const N: usize> Stored for [V; N] {
    const LAYOUT: Layout = Layout::named("array").count(N).repeat::<V>(N);

    fn write(&self, writer: &mut Writer<'_>) {
        self.iter().for_each(|value| value.write(writer));
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        self.iter_mut().for_each(|value| value.read(reader));
    }
}

macro_rules! stored_tuple {
    ($($value:ident $index:tt),+) => {
        impl<$($value: Stored),+> Stored for ($($value,)+) {
            const LAYOUT: Layout = Layout::named("tuple")$(.then::<$value>())+;

            fn write(&self, writer: &mut Writer<'_>) {
                $(self.$index.write(writer);)+
            }

            fn read(&mut self, reader: &mut Reader<'_>) {
                $(self.$index.read(reader);)+
            }
        }
    };
}

for_tuples!(stored_tuple);

impl<T: Float, const N: usize> Stored for Cholesky<T, N> {
    const LAYOUT: Layout = Layout::named("cholesky").count(N).room::<T>(N * (N + 1) / 2);

    fn write(&self, writer: &mut Writer<'_>) {
        for (i, row) in self.rows.iter().enumerate() {
            row.iter().take(i + 1).for_each(|entry| entry.write(writer));
        }
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        for (i, row) in self.rows.iter_mut().enumerate() {
            for (j, entry) in row.iter_mut().enumerate() {
                match j.cmp(&i) {
                    core::cmp::Ordering::Less => reader.read_with(Floats::Finite, entry),
                    core::cmp::Ordering::Equal => reader.read_with(Floats::Positive, entry),
                    core::cmp::Ordering::Greater => reader.set(entry, T::ZERO),
                }
            }
        }
    }
}

impl Stored for DefaultRng {
    const LAYOUT: Layout = Layout::named("xorshift128").room::<u32>(4);

    fn write(&self, writer: &mut Writer<'_>) {
        state_of(self.clone()).write(writer);
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        let words = reader.copy([0_u32; 4]);
        // From all zeros it would give nothing else.
        reader.require(words != [0; 4]);
        let mut seed = [0; 16];
        for (bytes, word) in seed.as_chunks_mut().0.iter_mut().zip(words) {
            *bytes = word.to_le_bytes();
        }
        reader.set(self, Self::from_seed(seed));
    }
}

/// The generator's private words, worked back from its next four draws. Each draw is g(the word
/// before it) ^ f(the word four before), and f's two shifts can be undone.
///
/// The generator's `serde` feature gives the same words, but only through postcard's own varint
/// writer, and so with the panic that `varints!` avoids.
fn state_of(mut rng: DefaultRng) -> [u32; 4] {
    let [a, b, c, d] = [(); 4].map(|()| rng.next_u32());
    let undo = |draw: u32, before: u32| {
        let f = draw ^ before ^ (before >> 19);
        let t = f ^ (f >> 8) ^ (f >> 16) ^ (f >> 24);
        t ^ (t << 11) ^ (t << 22)
    };
    let w = undo(d, c);
    [undo(a, w), undo(b, a), undo(c, b), w]
}
