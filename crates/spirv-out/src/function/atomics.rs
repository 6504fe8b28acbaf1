//! Atomic operations on variables and on texels. All are relaxed.

use shc_ir::{Atomic, Value};
use shc_types::{AddressSpace, Scalar, ScalarKind, TypeId};
use spirv::{MemorySemantics, Op, Scope, StorageClass};

use super::FunctionWriter;
use crate::Requirement;
use crate::words::Id;

fn opcode(op: Atomic, scalar: Scalar) -> Op {
    match (op, scalar.kind()) {
        (Atomic::Load, _) => Op::AtomicLoad,
        (Atomic::Store, _) => Op::AtomicStore,
        (Atomic::Add, ScalarKind::Float) => Op::AtomicFAddEXT,
        (Atomic::Add, _) => Op::AtomicIAdd,
        (Atomic::Sub, _) => Op::AtomicISub,
        (Atomic::Max, ScalarKind::Signed) => Op::AtomicSMax,
        (Atomic::Max, _) => Op::AtomicUMax,
        (Atomic::Min, ScalarKind::Signed) => Op::AtomicSMin,
        (Atomic::Min, _) => Op::AtomicUMin,
        (Atomic::And, _) => Op::AtomicAnd,
        (Atomic::Or, _) => Op::AtomicOr,
        (Atomic::Xor, _) => Op::AtomicXor,
        (Atomic::Exchange, _) => Op::AtomicExchange,
        (Atomic::CompareExchange, _) => Op::AtomicCompareExchange,
    }
}

fn requirements(op: Atomic, scalar: Scalar, space: AddressSpace) -> &'static [Requirement] {
    use Requirement::*;
    match (scalar.is_float(), scalar.bits(), space) {
        (true, ..) if op == Atomic::Add => &[AtomicFloat32AddEXT],
        (true, ..) => &[BufferFloat32Atomics],
        (false, 64, AddressSpace::Storage) => &[Int64Atomics, BufferInt64Atomics],
        (false, 64, AddressSpace::Handle) => &[Int64Atomics, Int64ImageEXT],
        (false, 64, _) => &[Int64Atomics, SharedInt64Atomics],
        (false, ..) => &[],
    }
}

impl FunctionWriter<'_, '_> {
    pub(super) fn atomic(&mut self, op: Atomic, ty: TypeId, args: &[Value]) -> Id {
        let (ty, address) = (args.get(1).map_or(ty, |&value| self.type_of(value)), self.operand(args[0]));
        self.atomic_at(op, ty, args[0], address, &args[1..])
    }

    pub(super) fn texel_atomic(&mut self, op: Atomic, args: &[Value]) -> Id {
        let ty = self.type_of(args[2]);
        let texel = self.module.ty(ty);
        let (pointer, address) = (self.module.pointer_to(StorageClass::Image, texel), self.module.id());
        let operands = [pointer, address, self.operand(args[0]), self.operand(args[1]), self.module.number(0)];
        self.code.op(Op::ImageTexelPointer, operands);
        self.descriptors.combine(self.module, address, &args[..1]);
        // Unlike a buffer's atomics, these texels can also be read by plain loads.
        self.record_write(args[0]);
        self.atomic_at(op, ty, args[0], address, &args[2..])
    }

    /// Works on the `ty` at `address`, which lies behind `pointer`.
    fn atomic_at(&mut self, op: Atomic, ty: TypeId, pointer: Value, address: Id, values: &[Value]) -> Id {
        let scalar = ty.component().expect("an atomic holds a scalar");
        let global = &self.module.ir.globals[self.root(pointer).expect("atomics are at module scope")];
        self.module.requirements.extend(requirements(op, scalar, global.space).iter().copied());
        let has_vulkan_model = self.module.has_vulkan_memory_model();
        let scope = match global.space {
            AddressSpace::Workgroup | AddressSpace::TaskPayload => Scope::Workgroup,
            // In Vulkan's memory model `Device` needs a feature, and `QueueFamily` has its usual meaning.
            _ if has_vulkan_model => Scope::QueueFamily,
            _ => Scope::Device,
        };
        let semantics =
            if has_vulkan_model && global.volatile { MemorySemantics::VOLATILE } else { MemorySemantics::RELAXED };
        let (scope, semantics) = (self.module.number(scope as u32), self.module.number(semantics.bits()));
        match opcode(op, scalar) {
            Op::AtomicStore => {
                let value = self.operand(values[0]);
                self.effect(Op::AtomicStore, &[address, scope, semantics, value])
            }
            op @ Op::AtomicCompareExchange => self.compute(op, ty, [address, scope, semantics, semantics], values, []),
            op => self.compute(op, ty, [address, scope, semantics], values, []),
        }
    }
}
