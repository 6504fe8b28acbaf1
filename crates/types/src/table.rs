//! The owner of a program's types.

use rustc_hash::FxHashMap;
use shc_base::arena::{Arena, Id, List, SideTable};

use crate::types::FIXED_TYPES;
use crate::{Access, AddressSpace, CooperativeMatrix, Count, RayStruct, Scalar, Traits, Type, TypeId, TypeInfo};

/// A name held by the [`TypeTable`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Text(u32, u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StructId(u32);

impl shc_base::arena::Key for StructId {
    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}

impl StructId {
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The structures that builtins return, which source cannot name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResultStruct {
    Frexp,
    Modf,
    CompareExchange,
}

#[derive(Clone, Copy, Debug)]
pub struct Struct {
    pub name: Text,
    pub result: Option<ResultStruct>,
    /// No source declares it.
    pub is_predeclared: bool,
    members: List<Member>,
    ty: TypeId,
}

#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub name: Text,
    pub ty: TypeId,
    pub offset: u32,
}

/// One of the few pointer types that share a pointee.
#[derive(Clone, Copy, Debug)]
struct PointerLink {
    view: (AddressSpace, Access),
    id: TypeId,
    next: Option<Id<PointerLink>>,
}

/// Only ever grows, so ids from a table stay good in its clones.
#[derive(Clone, Debug, Default)]
pub struct TypeTable {
    types: Vec<TypeInfo>,
    /// Has neither structures nor pointers.
    type_ids: FxHashMap<Type, TypeId>,
    /// For each pointee, where its chain in `pointers` starts.
    pointer_chains: SideTable<TypeId, Option<Id<PointerLink>>>,
    pointers: Arena<PointerLink>,
    structs: SideTable<StructId, Struct>,
    members: Arena<Member>,
    result_structs: Vec<(ResultStruct, TypeId, TypeId)>,
    ray_structs: [Option<TypeId>; RayStruct::ALL.len()],
    text: String,
    /// Cooperative matrices are displayed as wgpu spells them, since the source did.
    pub spells_wgpu_matrices: bool,
}

impl TypeTable {
    /// Has room for the types of a typical module with this many declarations, and members and parameters.
    pub fn with_capacity(declarations: usize, fields: usize) -> Self {
        let types = 16 + 2 * declarations;
        Self {
            types: Vec::with_capacity(types),
            pointer_chains: SideTable::filled(TypeId::FIXED + types, None),
            pointers: Arena::with_capacity(types),
            members: Arena::with_capacity(fields),
            text: String::with_capacity(16 * fields),
            ..Self::default()
        }
    }

    #[inline]
    pub fn info(&self, id: TypeId) -> &TypeInfo {
        FIXED_TYPES.get(id.index()).unwrap_or_else(|| &self.types[id.index() - TypeId::FIXED])
    }

    #[inline]
    pub fn ty(&self, id: TypeId) -> Type {
        self.info(id).ty
    }

    /// Whether the type has all of `traits`.
    #[inline]
    pub fn is(&self, id: TypeId, traits: Traits) -> bool {
        self.info(id).traits.contains(traits)
    }

    /// One more than the largest [`TypeId::index`].
    #[inline]
    pub fn type_count(&self) -> usize {
        TypeId::FIXED + self.types.len()
    }

    /// The id of a type. A structure must have come from [`TypeTable::add_struct`].
    #[inline]
    pub fn intern(&mut self, ty: Type) -> TypeId {
        match ty {
            Type::Void => TypeId::VOID,
            Type::Scalar(scalar) => TypeId::scalar(scalar),
            Type::Vector { size, scalar } => TypeId::vector(size, scalar),
            Type::Matrix { columns, rows, scalar } => TypeId::matrix(columns, rows, scalar),
            Type::Struct(id) => self.structure(id).ty,
            Type::Pointer { space, access, pointee } => self.pointer(space, access, pointee),
            _ => self.intern_hashed(ty),
        }
    }

    fn intern_hashed(&mut self, ty: Type) -> TypeId {
        self.type_ids.get(&ty).copied().unwrap_or_else(|| {
            let id = self.add(self.describe(ty));
            self.type_ids.insert(ty, id);
            id
        })
    }

    /// Every access to memory asks for one of these, so it is found without hashing.
    #[inline]
    fn pointer(&mut self, space: AddressSpace, access: Access, pointee: TypeId) -> TypeId {
        let mut next = self.pointer_chains.get(pointee).copied().flatten();
        while let Some(link) = next.map(|link| &self.pointers[link]) {
            if link.view == (space, access) {
                return link.id;
            }
            next = link.next;
        }
        self.add_pointer(space, access, pointee)
    }

    fn add_pointer(&mut self, space: AddressSpace, access: Access, pointee: TypeId) -> TypeId {
        let id = self.add(TypeInfo::opaque(Type::Pointer { space, access, pointee }));
        self.pointer_chains.grow(self.type_count(), None);
        let chain = &mut self.pointer_chains[pointee];
        *chain = Some(self.pointers.add(PointerLink { view: (space, access), id, next: *chain }));
        id
    }

    fn add(&mut self, info: TypeInfo) -> TypeId {
        let id = TypeId(self.type_count() as u32);
        self.types.push(info);
        id
    }

    fn describe(&self, ty: Type) -> TypeInfo {
        let sized = |traits: Traits, count| match count {
            Count::Fixed(count) => (traits, u64::from(count)),
            Count::Override(_) => (traits & !(Traits::OF_ALL_PARTS - Traits::FIXED_FOOTPRINT), 1),
            Count::Runtime => (traits & !(Traits::OF_ALL_PARTS - Traits::HOST_SHAREABLE), 1),
        };
        let storable = Traits::OF_ALL_PARTS - Traits::CONSTRUCTIBLE;
        match ty {
            Type::Atomic(scalar) => {
                let only = if scalar.is_float() { Traits::HAS_STORAGE_ATOMIC } else { Traits::empty() };
                TypeInfo { ty, traits: storable | Traits::HAS_ATOMIC | only, ..*self.info(TypeId::scalar(scalar)) }
            }
            Type::AtomicVec2u => TypeInfo {
                ty,
                traits: storable | Traits::HAS_ATOMIC | Traits::HAS_STORAGE_ATOMIC,
                depth: 0,
                align: 8,
                size: 8,
            },
            // It has no layout; the size is that of the whole matrix, as a measure of its cost.
            Type::CooperativeMatrix(CooperativeMatrix { scalar, rows, columns, .. }) => {
                let traits = (Traits::OF_ALL_PARTS - Traits::HOST_SHAREABLE) | Traits::HAS_COOPERATIVE_MATRIX;
                let size = u64::from(rows) * u64::from(columns) * u64::from(scalar.bytes());
                TypeInfo { ty, traits, depth: 0, align: scalar.bytes(), size }
            }
            Type::Array { element, count } => {
                let element = self.info(element);
                let (mut traits, count) = sized(element.traits | Traits::HAS_ARRAY, count);
                if element.stride() != element.size {
                    traits |= Traits::HAS_PADDING;
                }
                let size = element.stride().saturating_mul(count);
                TypeInfo { ty, traits, depth: element.depth.saturating_add(1), align: element.align, size }
            }
            Type::Buffer(count) => {
                let (traits, size) = sized(storable, count);
                TypeInfo { ty, traits, depth: 0, align: 1, size }
            }
            Type::Void
            | Type::Pointer { .. }
            | Type::Texture(_)
            | Type::Sampler { .. }
            | Type::BindingArray { .. }
            | Type::AccelerationStructure { .. }
            | Type::RayQuery { .. }
            | Type::HitObject => TypeInfo::opaque(ty),
            Type::Scalar(_) | Type::Vector { .. } | Type::Matrix { .. } | Type::Struct(_) => {
                unreachable!("`intern` knows these without hashing")
            }
        }
    }

    /// Makes a new structure type from members that are already laid out.
    pub fn add_struct(&mut self, name: Text, members: &[Member], align: u32, size: u64) -> TypeId {
        let (mut all, mut any, mut depth, mut used) = (Traits::OF_ALL_PARTS, Traits::empty(), 0, 0u64);
        for member in members {
            let info = self.info(member.ty);
            all &= info.traits;
            any |= info.traits - Traits::OF_ALL_PARTS;
            depth = depth.max(info.depth.saturating_add(1));
            used = used.saturating_add(info.size);
        }
        if used != size {
            any |= Traits::HAS_PADDING;
        }
        let ty = Type::Struct(StructId(self.structs.len() as u32));
        let members = self.members.add_all(members.iter().copied());
        let ty = self.add(TypeInfo { ty, traits: all | any, depth, align, size });
        self.structs.push(Struct { name, result: None, is_predeclared: false, members, ty });
        ty
    }

    /// The structure that a builtin returns for an argument of type `of`.
    pub fn result_struct(&mut self, kind: ResultStruct, of: TypeId) -> TypeId {
        if let Some(&(.., found)) = self.result_structs.iter().find(|&&(k, t, _)| (k, t) == (kind, of)) {
            return found;
        }
        let exponent = if self.is(of, Traits::ABSTRACT) { Scalar::AbstractInt } else { Scalar::I32 };
        let (name, first, second, ty) = match kind {
            ResultStruct::Frexp => ("__frexp_result", "fract", "exp", of.with_component(exponent)),
            ResultStruct::Modf => ("__modf_result", "fract", "whole", of),
            ResultStruct::CompareExchange => {
                ("__atomic_compare_exchange_result", "old_value", "exchanged", TypeId::BOOL)
            }
        };
        let index = StructId(self.structs.len() as u32);
        let made = self.add_predeclared(name, &[(first, of), (second, ty)]);
        self.structs[index].result = Some(kind);
        self.result_structs.push((kind, of, made));
        made
    }

    /// `RayDesc` or `RayIntersection`.
    pub fn ray_struct(&mut self, which: RayStruct) -> TypeId {
        let made =
            self.ray_structs[which as usize].unwrap_or_else(|| self.add_predeclared(which.name(), which.members()));
        *self.ray_structs[which as usize].insert(made)
    }

    /// Whether [`TypeTable::ray_struct`] gave `ty`.
    pub fn is_ray_struct(&self, ty: TypeId, which: RayStruct) -> bool {
        self.ray_structs[which as usize] == Some(ty)
    }

    fn add_predeclared(&mut self, name: &str, members: &[(&str, TypeId)]) -> TypeId {
        let (mut end, mut align) = (0u64, 1);
        let members = Vec::from_iter(members.iter().map(|&(name, ty)| {
            let info = *self.info(ty);
            let offset = end.next_multiple_of(info.align.into());
            (end, align) = (offset + info.size, align.max(info.align));
            Member { name: self.add_text(name), ty, offset: offset as u32 }
        }));
        let (name, index) = (self.add_text(name), StructId(self.structs.len() as u32));
        let made = self.add_struct(name, &members, align, end.next_multiple_of(align.into()));
        self.structs[index].is_predeclared = true;
        made
    }

    #[inline]
    pub fn structure(&self, id: StructId) -> &Struct {
        &self.structs[id]
    }

    #[inline]
    pub fn members(&self, id: StructId) -> &[Member] {
        &self.members[self.structure(id).members]
    }

    pub fn add_text(&mut self, text: &str) -> Text {
        let start = self.text.len() as u32;
        self.text.push_str(text);
        Text(start, self.text.len() as u32)
    }

    #[inline]
    pub fn text(&self, Text(start, end): Text) -> &str {
        &self.text[start as usize..end as usize]
    }

    /// How many components, columns, elements or members a composite has, if that is fixed.
    #[inline]
    pub fn part_count(&self, id: TypeId) -> Option<u32> {
        match self.ty(id) {
            Type::Vector { size: count, .. } | Type::Matrix { columns: count, .. } => Some(count.into()),
            Type::Array { count: Count::Fixed(count), .. } | Type::BindingArray { count: Count::Fixed(count), .. } => {
                Some(count)
            }
            Type::Struct(id) => Some(self.members(id).len() as u32),
            _ => None,
        }
    }

    /// The type of a composite's part. Only for a structure does `index` matter.
    #[inline]
    pub fn part_type(&self, id: TypeId, index: u32) -> Option<TypeId> {
        match self.ty(id) {
            Type::Vector { scalar, .. } => Some(TypeId::scalar(scalar)),
            Type::Matrix { rows, scalar, .. } => Some(TypeId::vector(rows, scalar)),
            Type::Array { element, .. } | Type::BindingArray { element, .. } => Some(element),
            Type::Struct(id) => self.members(id).get(index as usize).map(|member| member.ty),
            _ => None,
        }
    }

    /// What a pointer type points to.
    #[inline]
    pub fn pointee(&self, id: TypeId) -> Option<TypeId> {
        match self.ty(id) {
            Type::Pointer { pointee, .. } => Some(pointee),
            _ => None,
        }
    }
}
