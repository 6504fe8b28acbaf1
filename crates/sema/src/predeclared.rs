//! The names that every module starts with, in a hash table that is built at compile time.

use Predeclared::{Generic, Handle, RayConstant};
use shc_types::Dimension::{Cube, D1, D2, D3};
use shc_types::Scalar::{Bool, F16, F32, I32, U32};
use shc_types::{
    Access, AddressSpace, Dimension, Extension, Extensions, MatrixRole, Op, RayStruct, Scalar, TexelFormat, Texture,
    TextureClass, TypeId,
};

#[derive(Clone, Copy, Debug)]
pub enum Predeclared {
    Numeric(TypeId),
    /// A texture type without parameters.
    Handle(Texture),
    Sampler {
        comparison: bool,
    },
    Generic(Generator),
    Builtin(Op),
    Space(AddressSpace),
    Access(Access),
    Format(TexelFormat),
    RayStruct(RayStruct),
    HitObject,
    /// A ray flag or a kind of intersection, which is a u32.
    RayConstant(u16),
}

impl Predeclared {
    /// What a module needs in order to use it.
    pub fn extension(self) -> Option<Extension> {
        match self {
            Self::Numeric(ty) => ty.component()?.info().extension,
            Self::Generic(generator) => generator.extension(),
            Self::Builtin(op) => crate::builtins::class(op).extension,
            Self::Space(AddressSpace::TaskPayload) => Some(Extension::MeshShader),
            Self::Space(AddressSpace::RayPayload | AddressSpace::IncomingRayPayload) => Some(Extension::RayPipeline),
            Self::Format(format) => format.channel().info().extension,
            Self::RayStruct(_) | Self::RayConstant(_) => Some(Extension::RayQuery),
            Self::HitObject => Some(Extension::InvocationReorder),
            Self::Handle(_) | Self::Sampler { .. } | Self::Space(_) | Self::Access(_) => None,
        }
    }
}

/// What makes a type from a template list.
#[derive(Clone, Copy, Debug)]
pub enum Generator {
    Vector(u8),
    Matrix(u8, u8),
    Array,
    Atomic,
    Pointer,
    Buffer,
    BindingArray,
    SampledTexture(Layout),
    StorageTexture(Layout),
    AccelerationStructure,
    RayQuery,
    /// wgpu's square matrices, by their size.
    CooperativeMatrix(u8),
    SubgroupMatrix(MatrixRole),
}

impl Generator {
    pub fn extension(self) -> Option<Extension> {
        match self {
            Self::BindingArray => Some(Extension::BindingArray),
            Self::StorageTexture(Single(Dimension::Buffer)) => Some(Extension::TexelBuffers),
            Self::AccelerationStructure | Self::RayQuery => Some(Extension::RayQuery),
            Self::CooperativeMatrix(_) => Some(Extension::CooperativeMatrix),
            Self::SubgroupMatrix(_) => Some(Extension::SubgroupMatrix),
            Self::Vector(_)
            | Self::Matrix(..)
            | Self::Array
            | Self::Atomic
            | Self::Pointer
            | Self::Buffer
            | Self::SampledTexture(_)
            | Self::StorageTexture(_) => None,
        }
    }

    /// A template list to show as an example.
    pub fn example(self) -> &'static str {
        match self {
            Self::Vector(_) | Self::Matrix(..) | Self::SampledTexture(_) => "<f32>",
            Self::Array | Self::BindingArray => "<element, count>",
            Self::Atomic => "<u32>",
            Self::Pointer => "<function, f32>",
            Self::Buffer => "<bytes>",
            Self::StorageTexture(Single(Dimension::Buffer)) => "<rgba8unorm, read>",
            Self::StorageTexture(_) => "<rgba8unorm, write>",
            Self::AccelerationStructure | Self::RayQuery => "<vertex_return>",
            Self::CooperativeMatrix(_) => "<f32, A>",
            Self::SubgroupMatrix(_) => "<f32, columns, rows>",
        }
    }
}

/// How a texture's texels are arranged.
#[derive(Clone, Copy, Debug)]
pub enum Layout {
    Single(Dimension),
    Arrayed(Dimension),
    Multisampled,
}
use Layout::{Arrayed, Multisampled, Single};

impl Layout {
    pub const fn texture(self, class: TextureClass) -> Texture {
        let (dimension, arrayed, multisampled) = match self {
            Single(dimension) => (dimension, false, false),
            Arrayed(dimension) => (dimension, true, false),
            Multisampled => (D2, false, true),
        };
        Texture { class, dimension, arrayed, multisampled }
    }
}

const fn vector(size: u8, scalar: Scalar) -> Predeclared {
    Predeclared::Numeric(TypeId::vector(size, scalar))
}

const fn matrix(columns: u8, rows: u8, scalar: Scalar) -> Predeclared {
    Predeclared::Numeric(TypeId::matrix(columns, rows, scalar))
}

const TYPES: &[(&str, Predeclared)] = &[
    ("bool", vector(1, Bool)),
    ("i32", vector(1, I32)),
    ("u32", vector(1, U32)),
    ("f32", vector(1, F32)),
    ("f16", vector(1, F16)),
    ("vec2", Generic(Generator::Vector(2))),
    ("vec2i", vector(2, I32)),
    ("vec2u", vector(2, U32)),
    ("vec2f", vector(2, F32)),
    ("vec2h", vector(2, F16)),
    ("vec3", Generic(Generator::Vector(3))),
    ("vec3i", vector(3, I32)),
    ("vec3u", vector(3, U32)),
    ("vec3f", vector(3, F32)),
    ("vec3h", vector(3, F16)),
    ("vec4", Generic(Generator::Vector(4))),
    ("vec4i", vector(4, I32)),
    ("vec4u", vector(4, U32)),
    ("vec4f", vector(4, F32)),
    ("vec4h", vector(4, F16)),
    ("mat2x2", Generic(Generator::Matrix(2, 2))),
    ("mat2x2f", matrix(2, 2, F32)),
    ("mat2x2h", matrix(2, 2, F16)),
    ("mat2x3", Generic(Generator::Matrix(2, 3))),
    ("mat2x3f", matrix(2, 3, F32)),
    ("mat2x3h", matrix(2, 3, F16)),
    ("mat2x4", Generic(Generator::Matrix(2, 4))),
    ("mat2x4f", matrix(2, 4, F32)),
    ("mat2x4h", matrix(2, 4, F16)),
    ("mat3x2", Generic(Generator::Matrix(3, 2))),
    ("mat3x2f", matrix(3, 2, F32)),
    ("mat3x2h", matrix(3, 2, F16)),
    ("mat3x3", Generic(Generator::Matrix(3, 3))),
    ("mat3x3f", matrix(3, 3, F32)),
    ("mat3x3h", matrix(3, 3, F16)),
    ("mat3x4", Generic(Generator::Matrix(3, 4))),
    ("mat3x4f", matrix(3, 4, F32)),
    ("mat3x4h", matrix(3, 4, F16)),
    ("mat4x2", Generic(Generator::Matrix(4, 2))),
    ("mat4x2f", matrix(4, 2, F32)),
    ("mat4x2h", matrix(4, 2, F16)),
    ("mat4x3", Generic(Generator::Matrix(4, 3))),
    ("mat4x3f", matrix(4, 3, F32)),
    ("mat4x3h", matrix(4, 3, F16)),
    ("mat4x4", Generic(Generator::Matrix(4, 4))),
    ("mat4x4f", matrix(4, 4, F32)),
    ("mat4x4h", matrix(4, 4, F16)),
    ("array", Generic(Generator::Array)),
    ("atomic", Generic(Generator::Atomic)),
    ("ptr", Generic(Generator::Pointer)),
    ("buffer", Generic(Generator::Buffer)),
    ("binding_array", Generic(Generator::BindingArray)),
    ("sampler", Predeclared::Sampler { comparison: false }),
    ("sampler_comparison", Predeclared::Sampler { comparison: true }),
    ("texture_1d", Generic(Generator::SampledTexture(Single(D1)))),
    ("texture_2d", Generic(Generator::SampledTexture(Single(D2)))),
    ("texture_2d_array", Generic(Generator::SampledTexture(Arrayed(D2)))),
    ("texture_3d", Generic(Generator::SampledTexture(Single(D3)))),
    ("texture_cube", Generic(Generator::SampledTexture(Single(Cube)))),
    ("texture_cube_array", Generic(Generator::SampledTexture(Arrayed(Cube)))),
    ("texture_multisampled_2d", Generic(Generator::SampledTexture(Multisampled))),
    ("texture_storage_1d", Generic(Generator::StorageTexture(Single(D1)))),
    ("texture_storage_2d", Generic(Generator::StorageTexture(Single(D2)))),
    ("texture_storage_2d_array", Generic(Generator::StorageTexture(Arrayed(D2)))),
    ("texture_storage_3d", Generic(Generator::StorageTexture(Single(D3)))),
    ("texture_depth_2d", Handle(Single(D2).texture(TextureClass::Depth))),
    ("texture_depth_2d_array", Handle(Arrayed(D2).texture(TextureClass::Depth))),
    ("texture_depth_cube", Handle(Single(Cube).texture(TextureClass::Depth))),
    ("texture_depth_cube_array", Handle(Arrayed(Cube).texture(TextureClass::Depth))),
    ("texture_depth_multisampled_2d", Handle(Multisampled.texture(TextureClass::Depth))),
    ("texture_external", Handle(Single(D2).texture(TextureClass::External))),
];

/// Of wgpu and of the drafts. What each needs is [`Predeclared::extension`].
const BEYOND_WGSL: &[Entry] = &[
    ("i16", vector(1, Scalar::I16)),
    ("u16", vector(1, Scalar::U16)),
    ("i64", vector(1, Scalar::I64)),
    ("u64", vector(1, Scalar::U64)),
    ("f64", vector(1, Scalar::F64)),
    ("texel_buffer", Generic(Generator::StorageTexture(Single(Dimension::Buffer)))),
    ("coop_mat8x8", Generic(Generator::CooperativeMatrix(8))),
    ("coop_mat16x16", Generic(Generator::CooperativeMatrix(16))),
    ("subgroup_matrix_left", Generic(Generator::SubgroupMatrix(MatrixRole::Left))),
    ("subgroup_matrix_right", Generic(Generator::SubgroupMatrix(MatrixRole::Right))),
    ("subgroup_matrix_result", Generic(Generator::SubgroupMatrix(MatrixRole::Result))),
    ("acceleration_structure", Generic(Generator::AccelerationStructure)),
    ("ray_query", Generic(Generator::RayQuery)),
    ("hit_object", Predeclared::HitObject),
    ("RayDesc", Predeclared::RayStruct(RayStruct::Desc)),
    ("RayIntersection", Predeclared::RayStruct(RayStruct::Intersection)),
    // The flags have the values of SPIR-V's.
    ("RAY_FLAG_NONE", RayConstant(0)),
    ("RAY_FLAG_FORCE_OPAQUE", RayConstant(0x1)),
    ("RAY_FLAG_FORCE_NO_OPAQUE", RayConstant(0x2)),
    ("RAY_FLAG_TERMINATE_ON_FIRST_HIT", RayConstant(0x4)),
    ("RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", RayConstant(0x8)),
    ("RAY_FLAG_CULL_BACK_FACING", RayConstant(0x10)),
    ("RAY_FLAG_CULL_FRONT_FACING", RayConstant(0x20)),
    ("RAY_FLAG_CULL_OPAQUE", RayConstant(0x40)),
    ("RAY_FLAG_CULL_NO_OPAQUE", RayConstant(0x80)),
    ("RAY_FLAG_SKIP_TRIANGLES", RayConstant(0x100)),
    ("RAY_FLAG_SKIP_AABBS", RayConstant(0x200)),
    ("RAY_QUERY_INTERSECTION_NONE", RayConstant(0)),
    ("RAY_QUERY_INTERSECTION_TRIANGLE", RayConstant(1)),
    ("RAY_QUERY_INTERSECTION_GENERATED", RayConstant(2)),
    ("RAY_QUERY_INTERSECTION_AABB", RayConstant(3)),
];

type Entry = (&'static str, Predeclared);

/// A power of two, with room enough that a miss usually ends at the first slot.
const SLOTS: usize = 1024;

/// Reads the length and three bytes only: cheap, and good enough for a fixed set of names.
const fn first_slot(name: &[u8]) -> usize {
    let key = u32::from_le_bytes([name.len() as u8, name[0], name[name.len() / 2], name[name.len() - 1]]);
    (key.wrapping_mul(0x9E37_79B1) >> (32 - SLOTS.ilog2())) as usize
}

const MOST_ENTRIES: usize = 384;

struct Table {
    /// Positions in `entries`. One that is not in use marks an empty slot.
    slots: [u16; SLOTS],
    entries: [Option<Entry>; MOST_ENTRIES],
}

impl Table {
    #[inline]
    fn in_slot(&self, slot: usize) -> Option<Entry> {
        *self.entries.get(usize::from(self.slots[slot]))?
    }
}

static TABLE: Table = {
    let (mut table, mut count) = (Table { slots: [u16::MAX; SLOTS], entries: [None; MOST_ENTRIES] }, 0);
    const fn insert(table: &mut Table, position: usize, entry: Entry) {
        let mut slot = first_slot(entry.0.as_bytes());
        while table.slots[slot] != u16::MAX {
            slot = (slot + 1) % SLOTS;
        }
        (table.slots[slot], table.entries[position]) = (position as u16, Some(entry));
    }
    macro_rules! insert_each {
        ($item:ident in $list:expr, if $keep:expr => $entry:expr) => {
            let mut index = 0;
            while index < $list.len() {
                let $item = $list[index];
                if $keep {
                    insert(&mut table, count, $entry);
                    count += 1;
                }
                index += 1;
            }
        };
    }
    insert_each!(entry in TYPES, if true => entry);
    insert_each!(op in Op::ALL, if crate::builtins::is_function(op) => (op.name(), Predeclared::Builtin(op)));
    insert_each!(it in AddressSpace::ALL, if !matches!(it, AddressSpace::Handle) => (it.name(), Predeclared::Space(it)));
    // The access mode `atomic` shares its name with the type.
    insert_each!(it in Access::ALL, if !matches!(it, Access::Atomic) => (it.name(), Predeclared::Access(it)));
    insert_each!(it in TexelFormat::ALL, if true => (it.name(), Predeclared::Format(it)));
    insert_each!(entry in BEYOND_WGSL, if true => entry);
    table
};

/// What an identifier, which is never empty, means if the module does not declare it.
pub fn lookup(name: &str) -> Option<Predeclared> {
    entry(name).map(|(_, meaning)| meaning)
}

#[inline]
pub fn entry(name: &str) -> Option<Entry> {
    let mut slot = first_slot(name.as_bytes());
    loop {
        let (spelling, meaning) = TABLE.in_slot(slot)?;
        if spelling == name {
            return Some((spelling, meaning));
        }
        slot = (slot + 1) % SLOTS;
    }
}

/// The names that these extensions allow.
pub fn all(extensions: Extensions) -> impl Iterator<Item = Entry> {
    (0..SLOTS).filter_map(|slot| TABLE.in_slot(slot)).filter(move |entry| extensions.allow(entry.1.extension()))
}
