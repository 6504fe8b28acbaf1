//! Cooperative matrices.

use shc_ir::{MatrixOp, Value};
use shc_types::{Scalar, Type, TypeId};
use spirv::{CooperativeMatrixOperands as Signed, MemoryAccess, Op};

use super::FunctionWriter;
use crate::words::Id;

impl FunctionWriter<'_, '_> {
    pub(super) fn matrix(&mut self, op: MatrixOp, ty: TypeId, args: &[Value]) -> Id {
        let start = self.code.words.len();
        let opcode = match op {
            MatrixOp::Load => {
                let loaded = self.plain(Op::CooperativeMatrixLoadKHR, ty, args);
                self.order_access(start, args[0], MemoryAccess::MAKE_POINTER_VISIBLE);
                return loaded;
            }
            MatrixOp::Store => {
                self.statement(Op::CooperativeMatrixStoreKHR, args);
                return self.finish_write(start, args[0]);
            }
            MatrixOp::MultiplyAdd => return self.multiply_add(ty, args),
            MatrixOp::Fill => Op::CompositeConstruct,
            MatrixOp::Add if self.matrix_component(ty).is_float() => Op::FAdd,
            MatrixOp::Add => Op::IAdd,
            MatrixOp::Subtract if self.matrix_component(ty).is_float() => Op::FSub,
            MatrixOp::Subtract => Op::ISub,
            MatrixOp::Scale => Op::MatrixTimesScalar,
        };
        self.plain(opcode, ty, args)
    }

    fn matrix_component(&self, ty: TypeId) -> Scalar {
        let Type::CooperativeMatrix(matrix) = self.module.store.ty(ty) else { unreachable!("the IR is checked") };
        matrix.scalar
    }

    /// The instruction ignores the signedness of types, so an operand repeats it.
    fn multiply_add(&mut self, ty: TypeId, args: &[Value]) -> Id {
        let flags = [
            (self.type_of(args[0]), Signed::MATRIX_A_SIGNED_COMPONENTS_KHR),
            (self.type_of(args[1]), Signed::MATRIX_B_SIGNED_COMPONENTS_KHR),
            (self.type_of(args[2]), Signed::MATRIX_C_SIGNED_COMPONENTS_KHR),
            (ty, Signed::MATRIX_RESULT_SIGNED_COMPONENTS_KHR),
        ];
        let signed = flags.into_iter().filter(|&(ty, _)| self.matrix_component(ty).is_signed_int());
        match Signed::from_iter(signed.map(|(_, flag)| flag)).bits() {
            0 => self.plain(Op::CooperativeMatrixMulAddKHR, ty, args),
            signed => self.compute(Op::CooperativeMatrixMulAddKHR, ty, [], args, [signed]),
        }
    }
}
