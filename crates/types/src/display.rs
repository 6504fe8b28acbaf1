//! Types as WGSL spells them.

use std::fmt::{self, Display, Formatter};

use crate::{AddressSpace, CooperativeMatrix, Count, Dimension, Texture, TextureClass, Type, TypeId, TypeTable};

impl TypeTable {
    pub fn display(&self, id: TypeId) -> impl Display {
        Spelling(self, id)
    }
}

struct Spelling<'a>(&'a TypeTable, TypeId);

impl Display for Spelling<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let types = self.0;
        let counted = |f: &mut Formatter<'_>, name, element, count| match count {
            Count::Fixed(count) => write!(f, "{name}<{}, {count}>", types.display(element)),
            Count::Override(_) => write!(f, "{name}<{}, override-expression>", types.display(element)),
            Count::Runtime => write!(f, "{name}<{}>", types.display(element)),
        };
        let flags = |vertex_return| if vertex_return { "<vertex_return>" } else { "" };
        match types.ty(self.1) {
            Type::Void => f.write_str("void"),
            Type::Scalar(scalar) => scalar.fmt(f),
            Type::Vector { size, scalar } => write!(f, "vec{size}<{scalar}>"),
            Type::Matrix { columns, rows, scalar } => write!(f, "mat{columns}x{rows}<{scalar}>"),
            Type::Atomic(scalar) => write!(f, "atomic<{scalar}>"),
            Type::AtomicVec2u => f.write_str("atomic<vec2<u32>>"),
            Type::Array { element, count } => counted(f, "array", element, count),
            Type::BindingArray { element, count } => counted(f, "binding_array", element, count),
            Type::Struct(id) => {
                let structure = types.structure(id);
                f.write_str(types.text(structure.name))?;
                match structure.result {
                    Some(_) => write!(f, "<{}>", types.display(types.members(id)[0].ty)),
                    None => Ok(()),
                }
            }
            Type::Pointer { space: AddressSpace::Storage, access, pointee } => {
                write!(f, "ptr<storage, {}, {access}>", types.display(pointee))
            }
            Type::Pointer { space, pointee, .. } => write!(f, "ptr<{space}, {}>", types.display(pointee)),
            Type::Texture(texture) => texture.fmt(f),
            Type::Sampler { comparison } => f.write_str(if comparison { "sampler_comparison" } else { "sampler" }),
            Type::Buffer(Count::Fixed(bytes)) => write!(f, "buffer<{bytes}>"),
            Type::Buffer(Count::Override(_)) => f.write_str("buffer<override-expression>"),
            Type::Buffer(Count::Runtime) => f.write_str("buffer"),
            Type::AccelerationStructure { vertex_return } => {
                write!(f, "acceleration_structure{}", flags(vertex_return))
            }
            Type::RayQuery { vertex_return } => write!(f, "ray_query{}", flags(vertex_return)),
            Type::HitObject => f.write_str("hit_object"),
            Type::CooperativeMatrix(CooperativeMatrix { role, scalar, rows, columns }) => {
                if types.spells_wgpu_matrices && rows == columns && matches!(rows, 8 | 16) && scalar.is_float() {
                    write!(f, "coop_mat{rows}x{columns}<{scalar}, {}>", role.letter())
                } else {
                    write!(f, "subgroup_matrix_{role}<{scalar}, {columns}, {rows}>")
                }
            }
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
            TextureClass::Storage(format, access) if dimension == Dimension::Buffer => {
                write!(f, "texel_buffer<{format}, {access}>")
            }
            TextureClass::Storage(format, access) => {
                write!(f, "texture_storage_{dimension}{array}<{format}, {access}>")
            }
            TextureClass::External => f.write_str("texture_external"),
        }
    }
}
