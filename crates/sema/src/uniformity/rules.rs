//! What the specification says about each builtin function, built-in value and address space.

use shc_base::{Severity, Span};
use shc_consteval::Store;
use shc_types::{Access, AddressSpace, BuiltinValue, Op, Stage, Texture, TextureClass, Type, TypeId};

use super::Analysis;
use crate::builtins::{Uniformity, uniformity};
use crate::interface::{EntryPoint, Io, IoKind};
use crate::program::Rule;

/// The invocations that must agree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// A workgroup or a draw command: what barriers and derivatives need.
    Stage,
    Subgroup,
}

impl Analysis<'_> {
    /// How severe it is, in the current scope, to make this call in non-uniform control flow.
    #[inline]
    pub(super) fn severity(&self, op: Op, call: Span) -> Option<Severity> {
        match (uniformity(op), self.scope) {
            (Uniformity::Barrier, Scope::Stage) => self.filters.severity(Rule::BarrierUniformity, call),
            (Uniformity::Matrix, Scope::Subgroup) => self.filters.severity(Rule::MatrixUniformity, call),
            (Uniformity::Derivative, Scope::Stage) => self.filters.severity(Rule::DerivativeUniformity, call),
            (Uniformity::Subgroup, Scope::Subgroup) => self.filters.severity(Rule::SubgroupUniformity, call),
            (Uniformity::None, _)
            | (Uniformity::Barrier | Uniformity::Derivative, Scope::Subgroup)
            | (Uniformity::Subgroup | Uniformity::Matrix, Scope::Stage) => None,
        }
    }

    /// An input that makes an entry point's parameter non-uniform.
    pub(super) fn varying_input(&self, entry: &EntryPoint, param: u32) -> Option<&Io> {
        let inputs = &self.program.io[entry.inputs];
        let inputs = inputs[inputs.partition_point(|input| input.param < param)..].iter();
        inputs.take_while(|input| input.param == param).find(|input| !is_uniform_input(input, entry.stage, self.scope))
    }
}

pub(super) fn is_read_write_texture(store: &Store, ty: TypeId) -> bool {
    matches!(
        store.ty(ty),
        Type::Texture(Texture { class: TextureClass::Storage(_, Access::ReadWrite | Access::Atomic), .. })
    )
}

/// What is known about the memory behind a pointer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Memory {
    /// A variable in the function address space, whose assignments are followed.
    Local,
    ReadOnly,
    Mutable,
}

/// Absent if `ty` is not a pointer.
#[inline]
pub(super) fn memory(store: &Store, ty: TypeId) -> Option<Memory> {
    let Type::Pointer { space, access, .. } = store.ty(ty) else { return None };
    Some(match space {
        AddressSpace::Function => Memory::Local,
        AddressSpace::Private
        | AddressSpace::Workgroup
        | AddressSpace::TaskPayload
        | AddressSpace::RayPayload
        | AddressSpace::IncomingRayPayload => Memory::Mutable,
        AddressSpace::Storage if access != Access::Read => Memory::Mutable,
        AddressSpace::Storage | AddressSpace::Uniform | AddressSpace::Immediate | AddressSpace::Handle => {
            Memory::ReadOnly
        }
    })
}

fn is_uniform_input(input: &Io, stage: Stage, scope: Scope) -> bool {
    let IoKind::Builtin { value, .. } = input.kind else { return false };
    match value {
        BuiltinValue::WorkgroupId
        | BuiltinValue::NumWorkgroups
        | BuiltinValue::NumSubgroups
        | BuiltinValue::NumRayInvocations => true,
        BuiltinValue::SubgroupSize => stage.has_workgroups(),
        BuiltinValue::SubgroupId => scope == Scope::Subgroup,
        // To take a value as varying is always safe.
        _ => false,
    }
}
