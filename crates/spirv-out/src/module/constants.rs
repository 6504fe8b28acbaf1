//! Constants and specialization constants.

use shc_consteval::{Value as Constant, ValueId};
use shc_ir::{Source, SpecId, SpecKind, Value};
use shc_types::{Scalar, TypeId};
use spirv::{Decoration, Op};

use super::ModuleWriter;
use crate::Limit;
use crate::encoding::encoding;
use crate::words::{Id, Ids};

/// The words of a number. A narrow signed integer is sign-extended to its word.
fn literal(scalar: Scalar, bits: u64) -> Ids {
    match scalar.bits() {
        64 => Ids::from_slice(&[bits as u32, (bits >> 32) as u32]),
        width if scalar.is_signed_int() => Ids::from_elem(((bits as i32) << (32 - width) >> (32 - width)) as u32, 1),
        _ => Ids::from_elem(bits as u32, 1),
    }
}

impl ModuleWriter<'_> {
    /// A value that exists outside any function.
    #[inline]
    pub(crate) fn operand(&mut self, value: Value) -> Id {
        match value.source() {
            Source::Const(id) => self.constant(id),
            Source::Global(id) => self.global(id),
            Source::Spec(id) => self.spec(id),
            Source::Inst(_) => unreachable!("only a function has instructions"),
        }
    }

    /// A `u32` constant.
    pub(crate) fn number(&mut self, number: u32) -> Id {
        let ty = self.ty(TypeId::U32);
        *self.numbers.entry(number).or_insert_with(|| {
            self.declarations.op(Op::Constant, [ty, self.next_id, number]);
            self.next_id += 1;
            self.next_id - 1
        })
    }

    #[inline]
    pub(super) fn constant(&mut self, value: ValueId) -> Id {
        self.constants[value].get().unwrap_or_else(|| {
            let id = self.declare_constant(value);
            self.constants[value].set(id)
        })
    }

    fn declare_constant(&mut self, value: ValueId) -> Id {
        let ty = self.store.type_of(value);
        let (op, parts) = match self.store.value(value) {
            _ if ty.component().is_some_and(Scalar::is_int) => return self.integer_constant(value, ty),
            Constant::Scalar(_) => return self.scalar(value, [Op::Constant, Op::ConstantFalse, Op::ConstantTrue]),
            _ if self.store.is_zero(value) => (Op::ConstantNull, Ids::new()),
            Constant::Splat(part) => {
                // A few bytes of source can ask for any number of these.
                self.check_size();
                if self.is_over_a_limit() {
                    return self.id();
                }
                let count = (self.store.part_count(ty).unwrap_or(0) as usize).min(Limit::WORDS.most);
                (Op::ConstantComposite, Ids::from_elem(self.constant(part), count))
            }
            Constant::Composite(parts) => {
                (Op::ConstantComposite, parts.iter().map(|&part| self.constant(part)).collect())
            }
        };
        let ty = self.ty(ty);
        self.declare_typed(op, ty, &parts)
    }

    /// The bits of an integer scalar or vector as a constant of type `ty`, which may differ from its own in signedness.
    pub(crate) fn integer_constant(&mut self, value: ValueId, ty: TypeId) -> Id {
        let (store, scalar) = (self.store, ty.component().expect("an integer has a scalar type"));
        let (op, operands) = match store.value(value) {
            Constant::Scalar(bits) if scalar == Scalar::U32 => return self.number(bits as u32),
            Constant::Scalar(bits) => (Op::Constant, literal(scalar, bits)),
            _ if store.is_zero(value) => (Op::ConstantNull, Ids::new()),
            Constant::Splat(_) | Constant::Composite(_) => {
                let lanes = (0..store.part_count(ty).unwrap_or(0)).map(|lane| store.part(value, lane));
                (Op::ConstantComposite, lanes.map(|lane| self.integer_constant(lane, TypeId::scalar(scalar))).collect())
            }
        };
        let ty = self.ty(ty);
        self.declare_once(op, Some(ty), &operands)
    }

    /// Declares a scalar with the opcode for a number, for false or for true.
    fn scalar(&mut self, value: ValueId, [number, no, yes]: [Op; 3]) -> Id {
        let (Constant::Scalar(bits), Some(scalar)) = (self.store.value(value), self.store.type_of(value).component())
        else {
            unreachable!("the value is a scalar")
        };
        let ty = self.ty(TypeId::scalar(scalar));
        match scalar {
            Scalar::Bool => self.declare_typed(if bits == 0 { no } else { yes }, ty, &[]),
            _ => self.declare_typed(number, ty, &literal(scalar, bits)),
        }
    }

    /// Chains of specialization constants can be long, so this keeps its own stack.
    fn spec(&mut self, wanted: SpecId) -> Id {
        let mut pending = Vec::new();
        let mut current = wanted;
        loop {
            let is_missing = |arg: &Value| match arg.source() {
                Source::Spec(id) if self.specs[id].get().is_none() => Some(id),
                _ => None,
            };
            if let SpecKind::Derived { args, .. } = self.ir.specs[current].kind
                && let Some(arg) = args.iter().find_map(is_missing)
            {
                pending.push(std::mem::replace(&mut current, arg));
                continue;
            }
            let id = self.specs[current].get().unwrap_or_else(|| self.declare_spec(current));
            self.specs[current].set(id);
            match pending.pop() {
                Some(user) => current = user,
                None => return id,
            }
        }
    }

    fn declare_spec(&mut self, spec: SpecId) -> Id {
        let spec = self.ir.specs[spec];
        match spec.kind {
            SpecKind::Input { name, id: spec_id, default } => {
                let id = self.scalar(default, [Op::SpecConstant, Op::SpecConstantFalse, Op::SpecConstantTrue]);
                self.decorate_with(id, Decoration::SpecId, spec_id);
                self.name(id, name);
                id
            }
            SpecKind::Derived { op, args } => {
                let mut operands = Ids::from_elem(encoding(op).number(), 1);
                operands.extend(args[..op.signature().operands.len()].iter().map(|&arg| self.operand(arg)));
                let ty = self.ty(spec.ty);
                self.declare_typed(Op::SpecConstantOp, ty, &operands)
            }
        }
    }
}
