//! Types and values as WGSL spells them.

use std::fmt::{self, Display, Formatter};

use crate::{AddressSpace, Count, Scalar, Store, Texture, TextureClass, Type, TypeId, Value, ValueId};

impl Store {
    pub fn display(&self, id: TypeId) -> impl Display {
        Spelling(self, id)
    }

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
        return match number.scalar {
            Scalar::Bool => write!(f, "{}", number.bits != 0),
            Scalar::F32 | Scalar::F16 => write!(f, "{:?}", number.float() as f32),
            Scalar::AbstractFloat => write!(f, "{:?}", number.float()),
            _ => write!(f, "{}", number.int()),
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

struct Spelling<'a>(&'a Store, TypeId);

impl Display for Spelling<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let store = self.0;
        let counted = |f: &mut Formatter<'_>, name, element, count| match count {
            Count::Fixed(count) => write!(f, "{name}<{}, {count}>", store.display(element)),
            Count::Override(_) => write!(f, "{name}<{}, override-expression>", store.display(element)),
            Count::Runtime => write!(f, "{name}<{}>", store.display(element)),
        };
        match store.ty(self.1) {
            Type::Void => f.write_str("void"),
            Type::Scalar(scalar) => scalar.fmt(f),
            Type::Vector { size, scalar } => write!(f, "vec{size}<{scalar}>"),
            Type::Matrix { columns, rows, scalar } => write!(f, "mat{columns}x{rows}<{scalar}>"),
            Type::Atomic(scalar) => write!(f, "atomic<{scalar}>"),
            Type::Array { element, count } => counted(f, "array", element, count),
            Type::BindingArray { element, count } => counted(f, "binding_array", element, count),
            Type::Struct(id) => {
                let structure = store.structure(id);
                f.write_str(store.text(structure.name))?;
                match structure.result {
                    Some(_) => write!(f, "<{}>", store.display(store.members(id)[0].ty)),
                    None => Ok(()),
                }
            }
            Type::Pointer { space: AddressSpace::Storage, access, pointee } => {
                write!(f, "ptr<storage, {}, {access}>", store.display(pointee))
            }
            Type::Pointer { space, pointee, .. } => write!(f, "ptr<{space}, {}>", store.display(pointee)),
            Type::Texture(texture) => texture.fmt(f),
            Type::Sampler { comparison } => f.write_str(if comparison { "sampler_comparison" } else { "sampler" }),
            Type::Buffer(Count::Fixed(bytes)) => write!(f, "buffer<{bytes}>"),
            Type::Buffer(Count::Override(_)) => f.write_str("buffer<override-expression>"),
            Type::Buffer(Count::Runtime) => f.write_str("buffer"),
        }
    }
}

impl Display for Texture {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let samples = if self.multisampled { "multisampled_" } else { "" };
        let (dimension, array) = (self.dimension, if self.arrayed { "_array" } else { "" });
        match self.class {
            TextureClass::Sampled(scalar) => write!(f, "texture_{samples}{dimension}{array}<{scalar}>"),
            TextureClass::Depth => write!(f, "texture_depth_{samples}{dimension}{array}"),
            TextureClass::Storage(format, access) => {
                write!(f, "texture_storage_{dimension}{array}<{format}, {access}>")
            }
            TextureClass::External => f.write_str("texture_external"),
        }
    }
}
