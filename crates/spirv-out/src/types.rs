//! Types and constants.
//!
//! An array or structure has up to two forms. For Vulkan 1.1, values use the buffers' form with offsets and strides,
//! and workgroup memory may need a plain one. For later targets values are plain, and buffers have the other form.

use rspirv::spirv::{Capability, Decoration, Op, StorageClass};
use shc_consteval::{Value as Constant, ValueId};
use shc_ir::{Source, SpecId, SpecKind, Value};
use shc_types::{AddressSpace, Count, Scalar, StructId, Type, TypeId};

use crate::signs::Sign;
use crate::words::{Id, Ids};
use crate::{Limit, Writer};

pub(crate) fn storage_class(space: AddressSpace) -> StorageClass {
    match space {
        AddressSpace::Function => StorageClass::Function,
        AddressSpace::Private => StorageClass::Private,
        AddressSpace::Workgroup => StorageClass::Workgroup,
        AddressSpace::Uniform => StorageClass::Uniform,
        AddressSpace::Storage => StorageClass::StorageBuffer,
        AddressSpace::Immediate => StorageClass::PushConstant,
        AddressSpace::Handle => StorageClass::UniformConstant,
    }
}

fn is_buffer(space: AddressSpace) -> bool {
    matches!(space, AddressSpace::Uniform | AddressSpace::Storage | AddressSpace::Immediate)
}

/// The words of a number. A narrow signed integer is sign-extended to its word.
fn literal(scalar: Scalar, bits: u64) -> Ids {
    match scalar.bits() {
        64 => Ids::from_slice(&[bits as u32, (bits >> 32) as u32]),
        width if scalar.is_signed_int() => Ids::from_elem(((bits as i32) << (32 - width) >> (32 - width)) as u32, 1),
        _ => Ids::from_elem(bits as u32, 1),
    }
}

impl Writer<'_> {
    /// The type of a value.
    #[inline]
    pub(crate) fn ty(&mut self, ty: TypeId) -> Id {
        match self.types[ty.index()][0] {
            0 => self.type_in(ty, AddressSpace::Function),
            id => id,
        }
    }

    /// Whether memory in `space` holds the type in another form than values do.
    #[inline]
    pub(crate) fn has_other_form(&self, ty: TypeId, space: AddressSpace) -> bool {
        if self.target.values_keep_layout() {
            space == AddressSpace::Workgroup && self.module.layouts.is_shared_with_workgroup(ty)
        } else {
            is_buffer(space)
                && matches!(self.module.store.ty(ty), Type::Array { .. } | Type::Struct(_) | Type::BindingArray { .. })
        }
    }

    /// Recurses as deep as the type, which the front end limits.
    pub(crate) fn type_in(&mut self, ty: TypeId, space: AddressSpace) -> Id {
        let form = usize::from(self.has_other_form(ty, space));
        if self.types[ty.index()][form] == 0 {
            let is_laid_out = match self.target.values_keep_layout() {
                true => form == 0 && self.module.layouts.is_in_buffer(ty),
                false => form == 1,
            };
            self.types[ty.index()][form] = self.declare_type(ty, space, is_laid_out);
        }
        self.types[ty.index()][form]
    }

    pub(crate) fn declare(&mut self, op: Op, operands: &[u32]) -> Id {
        let id = self.id();
        self.declarations.list(op, [id], operands);
        id
    }

    pub(crate) fn declare_typed(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        let id = self.id();
        self.declarations.list(op, [ty, id], operands);
        id
    }

    /// Declares a type once, however many IR types lead to it.
    pub(crate) fn shared_type(&mut self, op: Op, operands: &[u32]) -> Id {
        let mut key = Ids::from_slice(operands);
        key.push(op as u32);
        *self.shared.entry(key).or_insert_with(|| {
            self.declarations.list(op, [self.next_id], operands);
            self.next_id += 1;
            self.next_id - 1
        })
    }

    pub(crate) fn pointer_to(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.shared_type(Op::TypePointer, &[class as u32, pointee])
    }

    #[inline]
    pub(crate) fn decorate(&mut self, id: Id, decoration: Decoration) {
        self.decorations.op(Op::Decorate, [id, decoration as u32]);
    }

    #[inline]
    pub(crate) fn decorate_with(&mut self, id: Id, decoration: Decoration, value: u32) {
        self.decorations.op(Op::Decorate, [id, decoration as u32, value]);
    }

    fn declare_type(&mut self, ty: TypeId, space: AddressSpace, is_laid_out: bool) -> Id {
        let store = &self.module.store;
        match store.ty(ty) {
            Type::Void => self.declare(Op::TypeVoid, &[]),
            Type::Scalar(scalar) => self.scalar_type(scalar),
            Type::Atomic(scalar) => self.ty(TypeId::scalar(scalar)),
            Type::Vector { size, scalar } => {
                let component = self.ty(TypeId::scalar(scalar));
                self.declare(Op::TypeVector, &[component, size.into()])
            }
            Type::Matrix { columns, rows, scalar } => {
                let column = self.ty(TypeId::vector(rows, scalar));
                self.declare(Op::TypeMatrix, &[column, columns.into()])
            }
            Type::Array { element, count } | Type::BindingArray { element, count } => {
                let id = match (self.type_in(element, space), self.length(count)) {
                    (element, Some(length)) => self.declare(Op::TypeArray, &[element, length]),
                    (element, None) => self.declare(Op::TypeRuntimeArray, &[element]),
                };
                if is_laid_out && matches!(store.ty(ty), Type::Array { .. }) {
                    self.decorate_with(id, Decoration::ArrayStride, store.info(element).stride() as u32);
                }
                id
            }
            Type::Struct(id) => self.struct_type(ty, id, space, is_laid_out),
            Type::Pointer { space, pointee, .. } => {
                let pointee = self.type_in(pointee, space);
                self.pointer_to(storage_class(space), pointee)
            }
            Type::Texture(texture) => self.image_type(texture),
            Type::Sampler { .. } => self.shared_type(Op::TypeSampler, &[]),
            Type::Buffer(_) => unreachable!("lowering declares a buffer as an array of words"),
        }
    }

    fn scalar_type(&mut self, scalar: Scalar) -> Id {
        match (scalar.bits(), scalar.is_float()) {
            (8, _) => self.require(Capability::Int8),
            (16, true) => self.require(Capability::Float16),
            (16, false) => self.require(Capability::Int16),
            (64, _) => self.require(Capability::Int64),
            _ => {}
        }
        match scalar {
            Scalar::Bool => self.declare(Op::TypeBool, &[]),
            _ if scalar.is_float() => self.declare(Op::TypeFloat, &[scalar.bits()]),
            _ => self.declare(Op::TypeInt, &[scalar.bits(), scalar.is_signed_int().into()]),
        }
    }

    pub(crate) fn length(&mut self, count: Count) -> Option<Id> {
        match count {
            Count::Fixed(count) => Some(self.number(count)),
            Count::Override(size) => self.module.sizes[size.0 as usize].map(|size| self.operand(size)),
            Count::Runtime => None,
        }
    }

    fn struct_type(&mut self, ty: TypeId, structure: StructId, space: AddressSpace, is_laid_out: bool) -> Id {
        let (store, members) = (&self.module.store, self.module.store.members(structure));
        let member_types: Ids = members.iter().map(|member| self.type_in(member.ty, space)).collect();
        let id = self.declare(Op::TypeStruct, &member_types);
        self.check(Limit::MEMBERS, members.len());
        self.check(Limit::STRUCT_NESTING, store.info(ty).depth.into());
        if self.debug.is_some() {
            self.name_struct(id, structure);
        }
        if !is_laid_out {
            return id;
        }
        if self.module.layouts.is_outermost(ty) {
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

    /// A u32 constant.
    pub(crate) fn number(&mut self, number: u32) -> Id {
        let ty = self.ty(TypeId::U32);
        *self.numbers.entry(number).or_insert_with(|| {
            self.declarations.op(Op::Constant, [ty, self.next_id, number]);
            self.next_id += 1;
            self.next_id - 1
        })
    }

    #[inline]
    pub(crate) fn constant(&mut self, value: ValueId) -> Id {
        if self.constants[value.index()] == 0 {
            self.constants[value.index()] = self.declare_constant(value);
        }
        self.constants[value.index()]
    }

    fn declare_constant(&mut self, value: ValueId) -> Id {
        let store = &self.module.store;
        let (ty, constant) = (store.type_of(value), store.value(value));
        let parts: Ids = match constant {
            _ if Sign::of(ty).is_some() => return self.integer_constant(value, ty),
            Constant::Scalar(_) => return self.scalar(value, [Op::Constant, Op::ConstantFalse, Op::ConstantTrue]),
            _ if store.is_zero(value) => {
                let ty = self.ty(ty);
                return self.declare_typed(Op::ConstantNull, ty, &[]);
            }
            Constant::Splat(part) => {
                // A few bytes of source can ask for any number of these.
                self.check_size();
                if self.exceeded.is_some() {
                    return self.id();
                }
                let count = (store.part_count(ty).unwrap_or(0) as usize).min(Limit::WORDS.most);
                Ids::from_elem(self.constant(part), count)
            }
            Constant::Composite(parts) => parts.iter().map(|&part| self.constant(part)).collect(),
        };
        let ty = self.ty(ty);
        self.declare_typed(Op::ConstantComposite, ty, &parts)
    }

    /// The bits of an integer scalar or vector as a constant of type `ty`, which may differ from its own in signedness.
    pub(crate) fn integer_constant(&mut self, value: ValueId, ty: TypeId) -> Id {
        let (store, scalar) = (&self.module.store, ty.component().expect("an integer has a scalar type"));
        let (op, operands) = match store.value(value) {
            Constant::Scalar(bits) if scalar == Scalar::U32 => return self.number(bits as u32),
            Constant::Scalar(bits) => (Op::Constant, literal(scalar, bits)),
            _ if store.is_zero(value) => (Op::ConstantNull, Ids::new()),
            _ => {
                let lanes = (0..store.part_count(ty).unwrap_or(0)).map(|lane| store.part(value, lane));
                (Op::ConstantComposite, lanes.map(|lane| self.integer_constant(lane, TypeId::scalar(scalar))).collect())
            }
        };
        let ty = self.ty(ty);
        let key = operands.iter().copied().chain([ty, op as u32]).collect();
        *self.shared.entry(key).or_insert_with(|| {
            self.declarations.list(op, [ty, self.next_id], &operands);
            self.next_id += 1;
            self.next_id - 1
        })
    }

    /// Declares a scalar with the opcode for a number, for false or for true.
    fn scalar(&mut self, value: ValueId, [number, no, yes]: [Op; 3]) -> Id {
        let store = &self.module.store;
        let Constant::Scalar(raw) = store.value(value) else { unreachable!("the value is a scalar") };
        let ty = self.ty(store.type_of(value));
        match store.type_of(value).component() {
            Some(Scalar::Bool) | None => self.declare_typed(if raw == 0 { no } else { yes }, ty, &[]),
            Some(scalar) => self.declare_typed(number, ty, &literal(scalar, raw)),
        }
    }

    /// A specialization constant. Chains of them can be long, so this keeps its own stack.
    pub(crate) fn spec(&mut self, wanted: SpecId) -> Id {
        let mut pending = vec![wanted];
        while let Some(&current) = pending.last() {
            let spec = self.module.specs[current];
            let missing = |arg: &Value| match arg.source() {
                Source::Spec(id) if self.specs[id.index()] == 0 => Some(id),
                _ => None,
            };
            self.specs[current.index()] = match spec.kind {
                _ if self.specs[current.index()] != 0 => self.specs[current.index()],
                SpecKind::Input { name, id: spec_id, default } => {
                    let id = self.scalar(default, [Op::SpecConstant, Op::SpecConstantFalse, Op::SpecConstantTrue]);
                    self.decorate_with(id, Decoration::SpecId, spec_id);
                    self.name(id, name);
                    id
                }
                SpecKind::Derived { op, args } => {
                    if let Some(arg) = args.iter().find_map(missing) {
                        pending.push(arg);
                        continue;
                    }
                    let mut operands = Ids::from_elem(crate::alu::encoding(op).number(), 1);
                    operands.extend(args[..op.signature().operands.len()].iter().map(|&arg| self.operand(arg)));
                    let ty = self.ty(spec.ty);
                    self.declare_typed(Op::SpecConstantOp, ty, &operands)
                }
            };
            pending.pop();
        }
        self.specs[wanted.index()]
    }
}
