//! Descriptions of types.

use shc_types::{Member, Scalar, ScalarKind, Type, TypeId};
use spirv::{NonsemanticShaderDebuginfo100Op as DebugOp, Op};

use super::{Describer, FLAG_IS_PUBLIC};
use crate::module::storage_class;
use crate::words::{Id, Ids};

/// The set's number for a composite that is a structure.
const TAG_STRUCTURE: u32 = 1;

/// The set's number for the way in which a scalar's bits are read.
fn encoding(scalar: Scalar) -> u32 {
    match scalar.kind() {
        ScalarKind::Bool => 2,
        ScalarKind::Float => 3,
        ScalarKind::Signed => 4,
        ScalarKind::Unsigned => 6,
    }
}

impl Describer<'_, '_> {
    /// Recurses as deep as the type, which the front end limits.
    pub(super) fn ty(&mut self, ty: TypeId) -> Id {
        self.info.types.get(&ty).copied().unwrap_or_else(|| {
            let id = self.new_type(ty);
            self.info.types.insert(ty, id);
            id
        })
    }

    fn new_type(&mut self, ty: TypeId) -> Id {
        let store = self.module.store;
        let part = store.part_type(ty, 0).map_or(0, |part| self.ty(part));
        match store.ty(ty) {
            Type::Void => self.module.ty(ty),
            Type::Scalar(scalar) | Type::Atomic(scalar) => {
                let (name, [bits, encoding, flags]) =
                    (self.name(scalar.name()), self.numbers([8 * scalar.bytes(), encoding(scalar), 0]));
                self.describe(DebugOp::DebugTypeBasic, &[name, bits, encoding, flags])
            }
            Type::AtomicVec2u => self.ty(TypeId::vector(2, Scalar::U32)),
            Type::Vector { size, .. } => {
                let size = self.module.number(size.into());
                self.describe(DebugOp::DebugTypeVector, &[part, size])
            }
            Type::Matrix { columns, .. } => {
                let (bool, columns) = (self.module.ty(TypeId::BOOL), self.module.number(columns.into()));
                let column_major = self.module.declare_typed(Op::ConstantTrue, bool, &[]);
                self.describe(DebugOp::DebugTypeMatrix, &[part, columns, column_major])
            }
            Type::Array { .. } | Type::BindingArray { .. } => {
                let count = self.module.number(store.part_count(ty).unwrap_or(0));
                self.describe(DebugOp::DebugTypeArray, &[part, count])
            }
            Type::Pointer { space, pointee, .. } => {
                let [class, flags] = self.numbers([storage_class(space) as u32, 0]);
                let pointee = self.ty(pointee);
                self.describe(DebugOp::DebugTypePointer, &[pointee, class, flags])
            }
            Type::Struct(id) => self.composite(ty, store.members(id)),
            // An opaque type is shown as a structure without members.
            Type::Texture(_)
            | Type::Sampler { .. }
            | Type::Buffer(_)
            | Type::AccelerationStructure { .. }
            | Type::RayQuery { .. }
            | Type::HitObject
            | Type::CooperativeMatrix(_) => self.composite(ty, &[]),
        }
    }

    fn composite(&mut self, ty: TypeId, members: &[Member]) -> Id {
        let (store, structs) = (self.module.store, &self.module.ir.debug.structs);
        let bits = |bytes: u64| u32::try_from(bytes.saturating_mul(8)).unwrap_or(u32::MAX);
        let source = structs.binary_search_by_key(&ty, |source| source.ty).ok().map(|index| &structs[index]);
        let name = self.name(&store.display(ty).to_string());
        let [file, line, column] = self.location(source.map(|source| source.at));
        let [tag, size, flags] = self.numbers([TAG_STRUCTURE, bits(store.info(ty).size), FLAG_IS_PUBLIC]);
        let mut operands = Ids::from_slice(&[name, tag, file, line, column, self.info.unit, name, size, flags]);
        for (index, member) in members.iter().enumerate() {
            let [file, line, column] = self.location(source.map(|source| source.members[index]));
            let (name, ty) = (self.text(member.name), self.ty(member.ty));
            let [offset, size] = self.numbers([bits(member.offset.into()), bits(store.info(member.ty).size)]);
            operands
                .push(self.describe(DebugOp::DebugTypeMember, &[name, ty, file, line, column, offset, size, flags]));
        }
        self.describe(DebugOp::DebugTypeComposite, &operands)
    }
}
