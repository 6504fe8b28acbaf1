//! Values as WGSL spells them.

use std::fmt::{self, Display, Formatter};

use shc_types::{Scalar, Type};

use crate::number::Format;
use crate::{Store, Value, ValueId};

impl Store {
    /// A value for a message: numbers have no suffix, and a large composite is cut short.
    pub fn display_value(&self, id: ValueId) -> impl Display {
        Clipped(self, id)
    }
}

/// How many scalars and composites of one value are shown: enough for a 4x4 matrix.
const SHOWN_PARTS: u32 = 21;

struct Clipped<'a>(&'a Store, ValueId);

impl Display for Clipped<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_value(f, self.0, self.1, &mut { SHOWN_PARTS })
    }
}

fn write_value(f: &mut Formatter<'_>, store: &Store, id: ValueId, budget: &mut u32) -> fmt::Result {
    *budget -= 1;
    if let Some(number) = store.number(id) {
        return match Format::of(number.scalar) {
            Some(Format::Half | Format::Single) => write!(f, "{:?}", number.float() as f32),
            Some(Format::Double) => write!(f, "{:?}", number.float()),
            None if number.scalar == Scalar::Bool => write!(f, "{}", number.bits != 0),
            None => write!(f, "{}", number.int()),
        };
    }
    let ty = store.type_of(id);
    match store.ty(ty) {
        Type::Vector { size, .. } => write!(f, "vec{size}(")?,
        Type::Matrix { columns, rows, .. } => write!(f, "mat{columns}x{rows}(")?,
        Type::Array { .. } => f.write_str("array(")?,
        _ => write!(f, "{}(", store.display(ty))?,
    }
    let is_vector_splat = ty.is_vector() && matches!(store.value(id), Value::Splat(_));
    for index in 0..if is_vector_splat { 1 } else { store.part_count(ty).unwrap_or(0) } {
        f.write_str(if index == 0 { "" } else { ", " })?;
        if *budget == 0 {
            return f.write_str("...)");
        }
        write_value(f, store, store.part(id, index), budget)?;
    }
    f.write_str(")")
}
