//! The pure operations, and the casts that [`super::signs`] plans for them.

use shc_ir::alu::Alu;
use shc_ir::{Inst, InstId, Source, Value};
use shc_types::TypeId;
use spirv::{Op, PackedVectorFormat};

use super::signs::{self, Sign};
use super::{FunctionWriter, NO_RESULT};
use crate::Requirement;
use crate::encoding::{Encoding, encoding};
use crate::words::Id;

impl FunctionWriter<'_, '_> {
    #[inline]
    pub(super) fn alu(&mut self, id: InstId, inst: &Inst, op: Alu, args: &[Value]) -> Id {
        let has_signs = self.signs.is_active();
        if has_signs && let Some(source) = signs::renamed(self.body, inst) {
            self.signs.rename(id, source);
            return NO_RESULT;
        }
        let encoding = encoding(op);
        let set = if let Encoding::Glsl(_) = encoding { self.module.import("GLSL.std.450") } else { NO_RESULT };
        let ty = if has_signs { self.signs.result_type(id, inst) } else { inst.ty };
        let (ty, result) = (self.module.ty(ty), self.module.id());
        let mut operands = [0; 4];
        for (position, (operand, &arg)) in operands.iter_mut().zip(args).enumerate() {
            let sign = has_signs.then(|| self.signs.operand_sign(id, inst, position, self.type_of(arg))).flatten();
            *operand = match sign {
                Some(sign) => self.operand_with_sign(arg, sign),
                None => self.operand(arg),
            };
        }
        let operands = &operands[..args.len()];
        match encoding {
            // naga's reader takes these two on scalars only.
            Encoding::Core(Op::LogicalAnd) if inst.ty.is_vector() => {
                self.code.op(Op::Select, [ty, result, operands[0], operands[1], operands[0]])
            }
            Encoding::Core(Op::LogicalOr) if inst.ty.is_vector() => {
                self.code.op(Op::Select, [ty, result, operands[0], operands[0], operands[1]])
            }
            Encoding::Core(op) => self.code.list(op, [ty, result], operands),
            Encoding::Glsl(op) => self.code.list(Op::ExtInst, [ty, result, set, op as u32], operands),
            Encoding::Optional(op, Requirement::DotProduct) => {
                self.module.require(Requirement::DotProduct);
                self.module.require(Requirement::DotProductInput4x8BitPacked);
                let format = PackedVectorFormat::PackedVectorFormat4x8Bit as u32;
                self.code.op(op, [ty, result, operands[0], operands[1], format]);
            }
            Encoding::Optional(op, requirement) => {
                self.module.require(requirement);
                self.code.list(op, [ty, result], operands);
            }
            Encoding::Lowered => unreachable!("the rules replace {op:?}"),
        }
        result
    }

    fn operand_with_sign(&mut self, value: Value, sign: Sign) -> Id {
        let ty = sign.apply(self.type_of(value));
        match value.source() {
            Source::Inst(id) => self.signs.form(id, sign).expect("a value is written before it is used"),
            _ if ty == self.type_of(value) => self.operand(value),
            Source::Const(constant) => self.module.integer_constant(constant, ty),
            Source::Spec(_) | Source::Global(_) => self.plain(Op::Bitcast, ty, &[value]),
        }
    }

    /// Writes the form of an integer that its users want and its own instruction does not give.
    pub(super) fn cast_if_wanted(&mut self, id: InstId) {
        let (ty, written) = (self.body.insts[id].ty, self.ids[id]);
        let Some(typed) = Sign::of(ty) else { return };
        if let Some(sign) = self.signs.define(id, written) {
            let cast = self.compute(Op::Bitcast, sign.apply(ty), [written], &[], []);
            self.signs.define_cast(id, sign, cast);
        }
        self.ids[id] = self.signs.form(id, typed).unwrap_or(written);
    }

    pub(super) fn shuffle(&mut self, ty: TypeId, args: &[Value], components: [u8; 4]) -> Id {
        let [x, y, z, w] = components.map(u32::from);
        match ty.lanes() {
            Some(2) => self.compute(Op::VectorShuffle, ty, [], args, [x, y]),
            Some(3) => self.compute(Op::VectorShuffle, ty, [], args, [x, y, z]),
            _ => self.compute(Op::VectorShuffle, ty, [], args, [x, y, z, w]),
        }
    }
}
