//! Describes the types that the host can see.

use rustc_hash::FxHashMap;
use shc_base::Diagnostic;
use shc_consteval::Store;
use shc_sema::interface::{Io, IoKind};
use shc_types::{Count, StructId, TexelFormat, TextureClass, TypeId};

use super::{Dimension, Member, Scalar, Struct, Type, Varying, ViewFormat, formats};
use crate::codes;

/// The limit on the size of the reflection, in bytes of JSON as [`Types::weigh`] estimates them.
const MOST_WEIGHT: usize = 128 << 20;

/// About how many bytes the few lines of a small JSON object take.
const LINES: usize = 128;

/// As many small objects as the limit has room for.
pub(super) const MOST_OBJECTS: usize = MOST_WEIGHT / LINES;

pub(super) fn too_large() -> Diagnostic {
    let message = format!("the reflection would exceed shc's limit of {} MiB", MOST_WEIGHT >> 20);
    Diagnostic::error(codes::SPIRV_LIMIT, None, message)
}

/// Describes types, listing each structure once.
pub(super) struct Types<'a> {
    store: &'a Store,
    /// A `bgra8unorm` storage texture is bound through a view of its own format.
    bgra_views: bool,
    structs: Vec<Struct>,
    indices: FxHashMap<TypeId, usize>,
    /// An estimate of the JSON's size so far, in bytes.
    weight: usize,
}

impl<'a> Types<'a> {
    pub fn new(store: &'a Store, bgra_views: bool) -> Self {
        Self { store, bgra_views, structs: Vec::new(), indices: FxHashMap::default(), weight: 0 }
    }

    /// The structures that were described, unless the reflection has grown too large.
    pub fn finish(self) -> Result<Vec<Struct>, Diagnostic> {
        if self.weight > MOST_WEIGHT {
            return Err(too_large());
        }
        Ok(self.structs)
    }

    /// `whole` is the type of the parameter or result that holds it.
    pub fn varying(&mut self, io: &Io, name: Option<&str>, whole: TypeId, interpolated: bool) -> Varying {
        let name = match (io.member, self.store.ty(whole)) {
            (Some(index), shc_types::Type::Struct(id)) => {
                Some(self.store.text(self.store.members(id)[index as usize].name))
            }
            _ => name,
        };
        let (name, ty) = (name.map(str::to_owned), self.describe(io.ty));
        let blank = Varying {
            name,
            location: None,
            builtin: None,
            blend_src: None,
            interpolation: None,
            sampling: None,
            per_primitive: false,
            ty,
        };
        match io.kind {
            IoKind::Builtin { value, .. } => Varying { builtin: Some(value.to_string()), ..blank },
            IoKind::Location { location, blend_src, interpolation, sampling, per_primitive } => Varying {
                location: Some(location),
                blend_src,
                interpolation: interpolated.then(|| interpolation.to_string()),
                sampling: interpolated.then(|| sampling.to_string()),
                per_primitive,
                ..blank
            },
        }
    }

    /// Counts text that is not a type's, and says whether the reflection is still within its limit.
    pub fn has_room_for(&mut self, text: &str) -> bool {
        self.weight += LINES + text.len();
        self.weight <= MOST_WEIGHT
    }

    /// Counts a mention of a type, which JSON spells out in a few lines for each level, ever more indented.
    fn weigh(&mut self, id: TypeId) {
        let element = |&id: &TypeId| {
            if let shc_types::Type::Array { element, .. } = self.store.ty(id) { Some(element) } else { None }
        };
        let levels = std::iter::successors(Some(id), element).count();
        self.weight += levels * (LINES + 5 * levels);
    }

    pub fn describe(&mut self, id: TypeId) -> Type {
        self.weigh(id);
        // Past the limit the result is thrown away.
        self.spell_out(if self.weight > MOST_WEIGHT { TypeId::U32 } else { id })
    }

    /// The depth of the recursion is within the limit on the nesting of types.
    fn spell_out(&mut self, id: TypeId) -> Type {
        let fixed = |count| if let Count::Fixed(count) = count { Some(count) } else { None };
        match self.store.ty(id) {
            shc_types::Type::Scalar(component) => Type::Scalar { scalar: scalar(component) },
            shc_types::Type::Atomic(component) => Type::Atomic { scalar: scalar(component) },
            shc_types::Type::AtomicVec2u => Type::Atomic { scalar: Scalar::U64 },
            shc_types::Type::AccelerationStructure { vertex_return } => Type::AccelerationStructure { vertex_return },
            shc_types::Type::Vector { size, scalar: component } => {
                Type::Vector { scalar: scalar(component), components: size.into() }
            }
            shc_types::Type::Matrix { columns, rows, scalar: component } => {
                let stride = self.store.info(TypeId::vector(rows, component)).stride();
                Type::Matrix { scalar: scalar(component), columns: columns.into(), rows: rows.into(), stride }
            }
            shc_types::Type::Array { element, count } => Type::Array {
                element: Box::new(self.spell_out(element)),
                length: fixed(count),
                stride: self.store.info(element).stride(),
            },
            shc_types::Type::Struct(structure) => Type::Struct { index: self.structure(id, structure) },
            shc_types::Type::Buffer(count) => Type::Buffer { size: fixed(count) },
            shc_types::Type::Sampler { comparison } => Type::Sampler { comparison },
            shc_types::Type::Texture(described) => texture(described, self.bgra_views),
            shc_types::Type::Void
            | shc_types::Type::Pointer { .. }
            | shc_types::Type::BindingArray { .. }
            | shc_types::Type::RayQuery { .. }
            | shc_types::Type::HitObject
            | shc_types::Type::CooperativeMatrix(_) => {
                unreachable!("no interface or descriptor has this type")
            }
        }
    }

    fn structure(&mut self, ty: TypeId, id: StructId) -> usize {
        if let Some(&index) = self.indices.get(&ty) {
            return index;
        }
        let store = self.store;
        let members = store.members(id).iter().map(|member| Member {
            name: store.text(member.name).to_owned(),
            offset: member.offset,
            size: store.info(member.ty).size,
            ty: self.describe(member.ty),
        });
        let (members, info) = (members.collect(), store.info(ty));
        self.indices.insert(ty, self.structs.len());
        self.structs.push(Struct {
            name: store.text(store.structure(id).name).to_owned(),
            size: info.size,
            align: info.align,
            members,
        });
        self.structs.len() - 1
    }
}

fn texture(texture: shc_types::Texture, bgra_views: bool) -> Type {
    let shc_types::Texture { class, arrayed, multisampled, .. } = texture;
    let dimension = match texture.dimension {
        shc_types::Dimension::D1 => Dimension::D1,
        shc_types::Dimension::D2 => Dimension::D2,
        shc_types::Dimension::D3 => Dimension::D3,
        shc_types::Dimension::Cube => Dimension::Cube,
        shc_types::Dimension::Buffer => {
            let TextureClass::Storage(format, _) = class else { unreachable!("a texel buffer has a format") };
            return Type::TexelBuffer { format: format.to_string(), view_format: formats::view_format(format) };
        }
    };
    match class {
        TextureClass::Storage(format, _) => Type::StorageTexture {
            dimension,
            arrayed,
            format: format.to_string(),
            view_format: match format {
                TexelFormat::Bgra8Unorm if bgra_views => {
                    ViewFormat { name: "VK_FORMAT_B8G8R8A8_UNORM".into(), value: 44 }
                }
                _ => formats::view_format(format),
            },
        },
        TextureClass::Sampled(_) | TextureClass::Depth | TextureClass::External => Type::Texture {
            dimension,
            arrayed,
            multisampled,
            depth: class == TextureClass::Depth,
            scalar: scalar(texture.channel()),
        },
    }
}

pub(super) fn scalar(scalar: shc_types::Scalar) -> Scalar {
    use shc_types::Scalar::*;
    match scalar {
        Bool => Scalar::Bool,
        I32 => Scalar::I32,
        U32 => Scalar::U32,
        F32 => Scalar::F32,
        F16 => Scalar::F16,
        I16 => Scalar::I16,
        U16 => Scalar::U16,
        I64 => Scalar::I64,
        U64 => Scalar::U64,
        F64 => Scalar::F64,
        AbstractInt | AbstractFloat | I8 | U8 => unreachable!("{scalar} is in no interface"),
    }
}
