//! A point in a snapshot, with the log-density that tells whether the data has changed since.

use super::Point;
use crate::float::AnyFloat;
use crate::snapshot::{Anchor, Floats, Layout, Reader, Stored, Writer};

/// The kernels that are written or read after a point are taken to work on it.
impl<S: Stored> Stored for Point<S> {
    const LAYOUT: Layout = Layout::named("point").then::<S>().bytes(9);

    fn write(&self, writer: &mut Writer<'_>) {
        self.position.write(writer);
        match self.log_density {
            AnyFloat::None => writer.put(&0_u8),
            AnyFloat::F32(value) => (4_u8, value).write(writer),
            AnyFloat::F64(value) => (8_u8, value).write(writer),
        }
        writer.revision = self.revision();
    }

    /// The stored density is taken only if this point already holds one that agrees with it.
    fn read(&mut self, reader: &mut Reader<'_>) {
        let position = Some(reader.rest);
        reader.read_with(Floats::Finite, &mut self.position);
        let stored = match reader.copy(0_u8) {
            // As bytes, since the checks on a float would link the arithmetic of its width.
            4 => AnyFloat::F32(f32::from_le_bytes(reader.copy([0; 4]))),
            8 => AnyFloat::F64(f64::from_le_bytes(reader.copy([0; 8]))),
            size => {
                reader.require(size == 0);
                AnyFloat::None
            }
        };
        let agreement = Digits::of(stored).zip(Digits::of(self.log_density));
        let agreement = agreement.map(|(stored, fresh)| stored.agree(fresh));
        reader.saw_new_data |= agreement == Some(false);
        let has_density = agreement == Some(true);
        if reader.loads {
            self.edit();
            if has_density {
                self.log_density = stored;
            }
        }
        reader.anchor = Anchor { revision: self.revision(), has_density, position };
    }
}

/// A float as integers. A point does not know its width until it runs, and comparing floats would
/// link software doubles into firmware that uses only `f32`.
#[derive(Clone, Copy)]
struct Digits {
    bits: u64,
    /// The value in 1,024ths, unless it is so large that its last bit is worth more.
    fixed: Option<i64>,
}

impl Digits {
    fn of(value: AnyFloat) -> Option<Self> {
        let (bits, fraction, bias, sign) = match value {
            AnyFloat::None => return None,
            AnyFloat::F32(value) => (value.to_bits().into(), 23, 127, 31),
            AnyFloat::F64(value) => (value.to_bits(), 52, 1023, 63),
        };
        let exponent = (bits >> fraction) as u32 & (2 * bias + 1);
        let mantissa = (bits & ((1 << fraction) - 1) | 1 << fraction) as i64;
        let shift = (bias + fraction - 10).checked_sub(exponent);
        let size = shift.map(|shift| mantissa >> shift.min(63));
        let fixed = size.map(|size| if bits >> sign == 1 { -size } else { size });
        Some(Self { bits, fixed })
    }

    /// Whether the two differ only as rounding can make them, as when a Jacobian is added and
    /// taken off again: by about 0.001, or 16 in the last place.
    fn agree(self, other: Self) -> bool {
        let fixed = self.fixed.zip(other.fixed);
        self.bits.abs_diff(other.bits) <= 16 || fixed.is_some_and(|(a, b)| a.abs_diff(b) <= 1)
    }
}
