//! Chains and sinks as bytes, for deep sleep, flash or a radio link.
//!
//! [`Chain::save`](crate::Chain::save) and [`Chain::restore`](crate::Chain::restore) handle a
//! chain, and the [`Snapshot`] trait a sink. [`stored!`](crate::stored) lets a state of your own
//! be saved. [`Summary::estimate_frame`](crate::Summary::estimate_frame) sends only the answers.

mod blank;
pub(crate) mod envelope;
pub(crate) mod framing;
mod layout;
mod reader;
mod values;
mod writer;

pub use blank::Blank;
pub use envelope::{MAGIC, length};
pub use framing::unframe;
pub use layout::Layout;
pub use reader::Reader;
pub use writer::Writer;

pub(crate) use envelope::Kind;
pub(crate) use reader::{Anchor, Floats};

use crate::Error;

/// A part of a snapshot: a state, a kernel, a generator or a sink.
///
/// [`stored!`](crate::stored) implements it for most types. By hand, it reads:
///
/// ```
/// use chainless::Snapshot;
/// use chainless::snapshot::{Layout, Reader, Stored, Writer};
///
/// struct Channel(u8);
///
/// impl Stored for Channel {
///     const LAYOUT: Layout = Layout::named("channel").then::<u8>();
///
///     fn write(&self, writer: &mut Writer<'_>) {
///         self.0.write(writer);
///     }
///
///     fn read(&mut self, reader: &mut Reader<'_>) {
///         reader.load_if(&mut self.0, |channel| channel < 16);
///     }
/// }
///
/// let (mut buffer, mut channel) = ([0; Channel::MAX_BYTES], Channel(3));
/// assert!(channel.restore(Channel(16).save(&mut buffer)?).is_err());
/// assert_eq!(channel.0, 3);
/// # Ok::<(), chainless::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be put in a snapshot",
    note = "for a struct of your own, write `chainless::stored!(Name {{ field, other_field }});`",
    note = "`Best`, `Trace`, `Modes`, `Annealing` and the drivers have no snapshots"
)]
pub trait Stored: Sized {
    /// The type's shape and greatest size.
    const LAYOUT: Layout;

    /// Writes the value.
    fn write(&self, writer: &mut Writer<'_>);

    /// Reads what [`write`](Self::write) wrote.
    ///
    /// This is called once to check the bytes, and again to load them, so it must change `self`
    /// only through the reader.
    fn read(&mut self, reader: &mut Reader<'_>);
}

/// Saving and restoring a sink, a tuple of sinks, or anything else that is [`Stored`].
///
/// ```
/// use chainless::{Snapshot, Summary};
///
/// let mut summary = Summary::<f32, 2>::new();
/// summary.push(&[1.0, 2.0]);
/// let mut buffer = [0; Summary::<f32, 2>::MAX_BYTES];
/// let bytes = summary.save(&mut buffer)?;
///
/// let mut after_sleep = Summary::new();
/// after_sleep.restore(bytes)?;
/// assert_eq!(after_sleep, summary);
/// # Ok::<(), chainless::Error>(())
/// ```
pub trait Snapshot: Stored {
    /// A buffer of this size is always enough for [`save`](Self::save).
    const MAX_BYTES: usize = envelope::max_bytes(Self::LAYOUT);

    /// A buffer of this size is always enough for [`save_frame`](Self::save_frame).
    const MAX_FRAME_BYTES: usize = framing::max_bytes(Self::MAX_BYTES);

    /// Writes a snapshot at the start of `buffer`, and gives its bytes.
    fn save<'a>(&self, buffer: &'a mut [u8]) -> Result<&'a [u8], Error> {
        let layout = Self::LAYOUT;
        Ok(envelope::seal(layout, buffer, |writer| self.write(writer))?)
    }

    /// [`save`](Self::save) for a stream: the snapshot with no zero byte in it, and one at each end.
    fn save_frame<'a>(&self, buffer: &'a mut [u8]) -> Result<&'a [u8], Error> {
        framing::frame(buffer, |room| self.save(room))
    }

    /// Becomes what was saved, in place. Bytes after the snapshot are ignored.
    ///
    /// After an error, `self` is as it was.
    fn restore(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let body = envelope::open(bytes, Self::LAYOUT)?;
        for loads in [false, true] {
            let mut reader = Reader::new(body, loads);
            self.read(&mut reader);
            reader.finish()?;
        }
        Ok(())
    }
}

impl<V: Stored> Snapshot for V {}

/// Lets a type of your own be part of a snapshot.
///
/// Name every field of a struct; one that is left out does not compile. Fields may be floats,
/// integers, `bool`s, other stored types, and arrays and tuples of these. Any type that serde can
/// handle, such as an enum, is written `stored!(Mode as serde, 1)`, with its greatest size in
/// postcard bytes.
///
/// ```
/// use chainless::Snapshot;
///
/// struct State {
///     rates: [f32; 2],
///     change_at: u16,
/// }
/// chainless::stored!(State { rates, change_at });
///
/// let mut buffer = [0; State::MAX_BYTES];
/// let bytes = State { rates: [3.0, 1.0], change_at: 40 }.save(&mut buffer)?;
/// let mut state = State { rates: [0.0; 2], change_at: 0 };
/// state.restore(bytes)?;
/// assert_eq!(state.change_at, 40);
/// # Ok::<(), chainless::Error>(())
/// ```
///
/// Here the compiler says "missing field `change_at`":
///
/// ```compile_fail,E0063
/// # struct State { rates: [f32; 2], change_at: u16 }
/// chainless::stored!(State { rates });
/// ```
#[macro_export]
macro_rules! stored {
    (impl[$($generics:tt)*] $type:ty as $name:literal { $($field:ident),* }) => {
        impl<$($generics)*> $crate::snapshot::Stored for $type {
            const LAYOUT: $crate::snapshot::Layout =
                $crate::snapshot::Layout::named($name)$(.field(|whole: &Self| &whole.$field))*;

            fn write(&self, writer: &mut $crate::snapshot::Writer<'_>) {
                // This is never called. A field that is not listed is missing from it, by name.
                #[allow(unreachable_code)]
                let _ = |never: ::core::convert::Infallible| Self { $($field: match never {}),* };
                $($crate::snapshot::Stored::write(&self.$field, writer);)*
            }

            fn read(&mut self, reader: &mut $crate::snapshot::Reader<'_>) {
                $($crate::snapshot::Stored::read(&mut self.$field, reader);)*
            }
        }
    };
    ($type:ty { $($field:ident),+ $(,)? }) => {
        $crate::stored!(impl[] $type as "struct" { $($field),+ });
    };
    ($type:ty as serde, $max_bytes:expr) => {
        impl $crate::snapshot::Stored for $type {
            const LAYOUT: $crate::snapshot::Layout =
                $crate::snapshot::Layout::named("serde").bytes($max_bytes);

            fn write(&self, writer: &mut $crate::snapshot::Writer<'_>) {
                writer.put(self);
            }

            fn read(&mut self, reader: &mut $crate::snapshot::Reader<'_>) {
                reader.take_into(self);
            }
        }
    };
}
