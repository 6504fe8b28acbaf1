//! Types.
//!
//! An array or structure has up to two forms. For Vulkan 1.1, values use the buffers' form with offsets and strides,
//! and workgroup memory may need a plain one. For later targets values are plain, and buffers have the other form.

use shc_types::{
    AddressSpace, CooperativeMatrix, Count, MatrixRole, Scalar, ScalarCapability, ScalarKind, StructId, Type, TypeId,
};
use spirv::{CooperativeMatrixUse, Decoration, Op, Scope, StorageClass};

use super::ModuleWriter;
use crate::debug::clipped_name;
use crate::words::{Id, Ids, LazyId};
use crate::{Limit, Requirement};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Forms {
    of_values: LazyId,
    other: LazyId,
}

impl Forms {
    fn pick(&mut self, is_other: bool) -> &mut LazyId {
        if is_other { &mut self.other } else { &mut self.of_values }
    }
}

pub(crate) fn storage_class(space: AddressSpace) -> StorageClass {
    match space {
        AddressSpace::Function => StorageClass::Function,
        AddressSpace::Private => StorageClass::Private,
        AddressSpace::Workgroup => StorageClass::Workgroup,
        AddressSpace::Uniform => StorageClass::Uniform,
        AddressSpace::Storage => StorageClass::StorageBuffer,
        AddressSpace::Immediate => StorageClass::PushConstant,
        AddressSpace::Handle => StorageClass::UniformConstant,
        AddressSpace::TaskPayload => StorageClass::TaskPayloadWorkgroupEXT,
        AddressSpace::RayPayload => StorageClass::RayPayloadKHR,
        AddressSpace::IncomingRayPayload => StorageClass::IncomingRayPayloadKHR,
    }
}

fn is_buffer(space: AddressSpace) -> bool {
    match space {
        AddressSpace::Uniform | AddressSpace::Storage | AddressSpace::Immediate => true,
        AddressSpace::Function | AddressSpace::Private | AddressSpace::Workgroup | AddressSpace::Handle => false,
        AddressSpace::TaskPayload | AddressSpace::RayPayload | AddressSpace::IncomingRayPayload => false,
    }
}

pub(crate) fn scalar_requirement(scalar: Scalar) -> Option<Requirement> {
    scalar.info().capability.map(|capability| match capability {
        ScalarCapability::Int8 => Requirement::Int8,
        ScalarCapability::Int16 => Requirement::Int16,
        ScalarCapability::Int64 => Requirement::Int64,
        ScalarCapability::Float16 => Requirement::Float16,
        ScalarCapability::Float64 => Requirement::Float64,
    })
}

impl ModuleWriter<'_> {
    /// The type of a value.
    #[inline]
    pub(crate) fn ty(&mut self, ty: TypeId) -> Id {
        self.types[ty].of_values.get().unwrap_or_else(|| self.type_in(ty, AddressSpace::Function))
    }

    /// Whether memory in `space` holds the type in another form than values do.
    #[inline]
    pub(crate) fn has_other_form(&self, ty: TypeId, space: AddressSpace) -> bool {
        if self.target.values_keep_layout() {
            space == AddressSpace::Workgroup && self.ir.layouts.is_shared_with_workgroup(ty)
        } else {
            is_buffer(space)
                && matches!(self.store.ty(ty), Type::Array { .. } | Type::Struct(_) | Type::BindingArray { .. })
        }
    }

    /// Recurses as deep as the type, which the front end limits.
    pub(crate) fn type_in(&mut self, ty: TypeId, space: AddressSpace) -> Id {
        let is_other = self.has_other_form(ty, space);
        self.types[ty].pick(is_other).get().unwrap_or_else(|| {
            let is_laid_out = match self.target.values_keep_layout() {
                true => !is_other && self.ir.layouts.is_in_buffer(ty),
                false => is_other,
            };
            let id = self.declare_type(ty, space, is_laid_out);
            self.types[ty].pick(is_other).set(id)
        })
    }

    pub(crate) fn pointer_to(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.pointers.get(&(class, pointee)).copied().unwrap_or_else(|| {
            let id = self.declare(Op::TypePointer, &[class as u32, pointee]);
            self.pointers.insert((class, pointee), id);
            id
        })
    }

    fn declare_type(&mut self, ty: TypeId, space: AddressSpace, is_laid_out: bool) -> Id {
        match self.store.ty(ty) {
            Type::Void => self.declare(Op::TypeVoid, &[]),
            Type::Scalar(scalar) => self.scalar_type(scalar),
            Type::Atomic(scalar) => self.ty(TypeId::scalar(scalar)),
            Type::AtomicVec2u => self.ty(TypeId::scalar(Scalar::U64)),
            Type::Vector { size, scalar } => {
                let component = self.ty(TypeId::scalar(scalar));
                self.declare(Op::TypeVector, &[component, size.into()])
            }
            Type::Matrix { columns, rows, scalar } => {
                let column = self.ty(TypeId::vector(rows, scalar));
                self.declare(Op::TypeMatrix, &[column, columns.into()])
            }
            Type::Array { element, count } => {
                let id = self.array_type(element, count, space);
                if is_laid_out {
                    self.decorate_with(id, Decoration::ArrayStride, self.store.info(element).stride() as u32);
                }
                id
            }
            Type::BindingArray { element, count } => self.array_type(element, count, space),
            Type::Struct(id) => self.struct_type(ty, id, space, is_laid_out),
            Type::Pointer { space, pointee, .. } => {
                let pointee = self.type_in(pointee, space);
                self.pointer_to(storage_class(space), pointee)
            }
            Type::Texture(texture) => self.image_type(texture),
            Type::Sampler { .. } => self.declare_once(Op::TypeSampler, None, &[]),
            Type::AccelerationStructure { .. } => {
                self.opaque_type(Op::TypeAccelerationStructureKHR, Requirement::AccelerationStructure)
            }
            Type::RayQuery { .. } => self.opaque_type(Op::TypeRayQueryKHR, Requirement::RayQueryKHR),
            Type::HitObject => self.opaque_type(Op::TypeHitObjectEXT, Requirement::ShaderInvocationReorderEXT),
            Type::CooperativeMatrix(matrix) => self.cooperative_matrix_type(matrix),
            Type::Buffer(_) => unreachable!("lowering declares a buffer as an array of words"),
        }
    }

    fn scalar_type(&mut self, scalar: Scalar) -> Id {
        self.requirements.extend(scalar_requirement(scalar));
        match scalar.kind() {
            ScalarKind::Bool => self.declare(Op::TypeBool, &[]),
            ScalarKind::Float => self.declare(Op::TypeFloat, &[scalar.bits()]),
            ScalarKind::Signed => self.declare(Op::TypeInt, &[scalar.bits(), 1]),
            ScalarKind::Unsigned => self.declare(Op::TypeInt, &[scalar.bits(), 0]),
        }
    }

    fn opaque_type(&mut self, op: Op, requirement: Requirement) -> Id {
        self.require(requirement);
        self.declare_once(op, None, &[])
    }

    fn cooperative_matrix_type(&mut self, matrix: CooperativeMatrix) -> Id {
        let role = match matrix.role {
            MatrixRole::Left => CooperativeMatrixUse::MatrixAKHR,
            MatrixRole::Right => CooperativeMatrixUse::MatrixBKHR,
            MatrixRole::Result => CooperativeMatrixUse::MatrixAccumulatorKHR,
        };
        self.require(Requirement::CooperativeMatrixKHR);
        let component = self.ty(TypeId::scalar(matrix.scalar));
        let [scope, rows, columns, role] =
            [Scope::Subgroup as u32, matrix.rows.into(), matrix.columns.into(), role as u32]
                .map(|number| self.number(number));
        self.declare(Op::TypeCooperativeMatrixKHR, &[component, scope, rows, columns, role])
    }

    fn array_type(&mut self, element: TypeId, count: Count, space: AddressSpace) -> Id {
        let element = self.type_in(element, space);
        let length = match count {
            Count::Fixed(count) => Some(self.number(count)),
            Count::Override(size) => self.ir.sizes[size.0 as usize].map(|size| self.operand(size)),
            Count::Runtime => None,
        };
        match length {
            Some(length) => self.declare(Op::TypeArray, &[element, length]),
            None => self.declare(Op::TypeRuntimeArray, &[element]),
        }
    }

    fn struct_type(&mut self, ty: TypeId, structure: StructId, space: AddressSpace, is_laid_out: bool) -> Id {
        let (store, members) = (self.store, self.store.members(structure));
        let member_types: Ids = members.iter().map(|member| self.type_in(member.ty, space)).collect();
        let id = self.declare(Op::TypeStruct, &member_types);
        self.check(Limit::MEMBERS, members.len());
        self.check(Limit::STRUCT_NESTING, store.info(ty).depth.into());
        if self.ir.options.debug_info {
            self.name(id, store.structure(structure).name);
            for (member, index) in members.iter().zip(0..) {
                self.names.with_text(Op::MemberName, &[id, index], clipped_name(store.text(member.name)), &[]);
            }
        }
        if !is_laid_out {
            return id;
        }
        if self.ir.layouts.is_outermost(ty) {
            self.decorate(id, Decoration::Block);
        }
        for (member, index) in members.iter().zip(0..) {
            self.decorations.op(Op::MemberDecorate, [id, index, Decoration::Offset as u32, member.offset]);
            let mut inner = member.ty;
            while let Type::Array { element, .. } = store.ty(inner) {
                inner = element;
            }
            if inner.is_matrix() {
                let stride = store.info(inner).align;
                self.decorations.op(Op::MemberDecorate, [id, index, Decoration::ColMajor as u32]);
                self.decorations.op(Op::MemberDecorate, [id, index, Decoration::MatrixStride as u32, stride]);
            }
        }
        id
    }
}
