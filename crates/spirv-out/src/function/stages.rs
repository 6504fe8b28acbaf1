//! How an invocation talks to the pipeline around it: inputs, outputs and printing.

use shc_ir::{FormatId, IoId, Value};
use shc_types::TypeId;
use spirv::{MemoryAccess, NonsemanticDebugprintfOp, Op, StorageClass};

use super::FunctionWriter;
use crate::Requirement;
use crate::module::is_volatile;
use crate::words::Id;

impl FunctionWriter<'_, '_> {
    pub(super) fn input(&mut self, io: IoId, ty: TypeId) -> Id {
        let variable = self.module.io(io);
        match self.module.has_vulkan_memory_model() && is_volatile(&self.module.ir.io[io]) {
            true => self.compute(Op::Load, ty, [variable, MemoryAccess::VOLATILE.bits()], &[], []),
            false => self.compute(Op::Load, ty, [variable], &[], []),
        }
    }

    /// With a second operand, sets that element of a mesh shader's output.
    pub(super) fn output(&mut self, io: IoId, args: &[Value]) -> Id {
        let mut target = self.module.io(io);
        if let Some(&index) = args.get(1) {
            let element = self.module.ty(self.type_of(args[0]));
            target = self.chain(StorageClass::Output, element, target, index);
        }
        let value = self.operand(args[0]);
        self.effect(Op::Store, &[target, value])
    }

    pub(super) fn print(&mut self, format: FormatId, args: &[Value]) -> Id {
        self.module.require(Requirement::NonSemanticInfo);
        let (set, format) = (self.module.import("NonSemantic.DebugPrintf"), self.module.format(format));
        self.compute(Op::ExtInst, TypeId::VOID, [set, NonsemanticDebugprintfOp::DebugPrintf as u32, format], args, [])
    }
}
