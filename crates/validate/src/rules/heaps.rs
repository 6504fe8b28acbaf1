//! `SPV_EXT_descriptor_heap`: descriptors reached through untyped pointers into the sampler and resource heaps.
//!
//! An untyped pointer's type has no `storage`, so the rules for typed pointers refuse it.

use spirv::{BuiltIn, Decoration, Op, StorageClass};

use super::{ids, variables};
use crate::binary::Inst;
use crate::error::Check;
use crate::module::{Def, INT, Module, Pointer, Stages, Traits};

fn is_descriptor(op: Op) -> bool {
    matches!(op, Op::TypeImage | Op::TypeSampler | Op::TypeBufferEXT | Op::TypeAccelerationStructureKHR)
}

pub fn is_untyped(m: &Module, pointer: u32) -> bool {
    m.def(m.type_of(pointer)).op == Op::TypeUntypedPointerKHR
}

/// The traits of an untyped pointer type.
pub fn pointer_type(i: &Inst) -> Check<Traits> {
    require!(i.arg(0) == StorageClass::UniformConstant as u32, Unsupported: "untyped pointers outside descriptor heaps");
    Ok(Traits::LOGICAL_POINTER)
}

/// The traits of a buffer descriptor's type.
pub fn buffer_type(i: &Inst) -> Check<Traits> {
    let class = StorageClass::from_u32(i.arg(0));
    require!(
        matches!(class, Some(StorageClass::Uniform | StorageClass::StorageBuffer)),
        "a buffer's storage class must be Uniform or StorageBuffer"
    );
    Ok(Traits::OPAQUE | Traits::NO_NULL)
}

pub fn size_of(m: &Module, i: &Inst) -> Check {
    let result = m.num(i.ty);
    require!(result.is_scalar(INT) && result.width() >= 32, "the result type must be a 32- or 64-bit integer");
    require!(is_descriptor(m.def(i.arg(0)).op), "the operand must be the type of a descriptor");
    Ok(())
}

/// Checks an `ArrayStrideIdEXT` decoration at the end of the module.
pub fn stride(m: &Module, array: &Def, stride: u32) -> Check {
    require!(
        array.is_array() && array.traits.contains(Traits::OPAQUE),
        "this stride is only for arrays of descriptors"
    );
    let def = ids::defined(m, stride)?;
    require!(def.is_constant() && def.num.is_scalar(INT), "the stride must be an integer constant");
    require!(m.constant(stride).is_none_or(|bytes| bytes > 0), "the stride must be above 0");
    require!(def.at < array.at, "the stride must be declared before the array");
    Ok(())
}

pub fn variable(m: &mut Module, i: &Inst) -> Check {
    require!(is_untyped(m, i.id), "the result type must be an untyped pointer");
    require!(i.arg(0) == m.operand(i.ty, 0), "a variable must have the storage class of its pointer type");
    require!(i.args.len() == 1, Unsupported: "untyped variables with a data type");
    let decorations = m.decorations_of(i.id);
    let heap = match BuiltIn::from_u32(decorations.built_in).filter(|_| decorations.has(Decoration::BuiltIn)) {
        Some(BuiltIn::SamplerHeapEXT) => Traits::SAMPLER_HEAP,
        Some(BuiltIn::ResourceHeapEXT) => Traits::RESOURCE_HEAP,
        _ if m.vulkan() => fail!("an untyped variable with no data type must be a heap", "OpUntypedVariableKHR-11347"),
        _ => Traits::empty(),
    };
    m.def_mut(i.id).traits = heap;
    variables::record(m, i.id, Pointer { class: StorageClass::UniformConstant, pointee: 0 }, Stages::all())
}

pub fn access_chain(m: &mut Module, i: &Inst) -> Check {
    require!(is_untyped(m, i.id), "the result type must be an untyped pointer");
    require!(m.pointer(m.type_of(i.arg(1))).is_none(), Unsupported: "an untyped access chain from a typed pointer");
    require!(is_untyped(m, i.arg(1)), "the base must be a pointer");
    require!(i.args.len() <= 2 + 255, Limit: "an instruction may have at most 255 indices");

    let (mut ty, mut depth) = (i.arg(0), 0);
    require!(m.def(ty).ty == 0, "the first operand must be a type");
    while m.def(ty).is_array() {
        require!(
            m.decorations_of(ty).has_any([Decoration::ArrayStride, Decoration::ArrayStrideIdEXT]),
            "an array in a heap needs a stride"
        );
        (ty, depth) = (m.def(ty).link, depth + 1);
    }
    require!(is_descriptor(m.def(ty).op), Unsupported: "a heap that holds more than descriptors and arrays of them");
    require!(i.args_from(2).len() <= depth, "an index is applied to something that is not a composite");
    for &index in i.args_from(2) {
        require!(m.def(index).ty != 0 && m.num(index).is_scalar(INT), "an index must be an integer scalar");
        require!(m.constant(index).is_none_or(|index| index >= 0), "an index cannot be negative");
    }
    m.def_mut(i.id).traits = m.def(i.arg(1)).traits;
    Ok(())
}

/// Checks an `OpLoad` whose operand is not a typed pointer.
#[cold]
pub fn load(m: &Module, i: &Inst) -> Check {
    require!(is_untyped(m, i.arg(0)), "the operand must be a pointer");
    let (loaded, heap) = (m.def(i.ty).op, m.def(i.arg(0)).traits);
    require!(is_descriptor(loaded), Unsupported: "loading anything but a descriptor from a heap");
    require!(i.args.len() == 1, Unsupported: "memory operands on a load from a heap");
    // A parameter may point into either heap.
    match loaded {
        Op::TypeBufferEXT => fail!("a buffer is reached with OpBufferPointerEXT, and cannot be loaded"),
        Op::TypeSampler if heap == Traits::RESOURCE_HEAP => fail!("samplers are in the sampler heap", "Result-11336"),
        Op::TypeImage if heap == Traits::SAMPLER_HEAP => fail!("images are in the resource heap", "Result-11337"),
        Op::TypeAccelerationStructureKHR if heap == Traits::SAMPLER_HEAP => {
            fail!("acceleration structures are in the resource heap", "Result-11339")
        }
        _ => Ok(()),
    }
}

pub fn buffer_pointer<'a>(m: &mut Module<'a>, i: &Inst<'a>) -> Check {
    let is_buffer = |pointer: &Pointer| matches!(pointer.class, StorageClass::Uniform | StorageClass::StorageBuffer);
    let Some(pointer) = m.pointer(i.ty).filter(is_buffer) else {
        fail!("the result type must be a Uniform or StorageBuffer pointer")
    };
    require!(
        is_untyped(m, i.arg(0)) && m.def(i.arg(0)).traits != Traits::SAMPLER_HEAP,
        "the operand must be an untyped pointer into the resource heap"
    );
    variables::contents(m, i, pointer)?;
    if pointer.class == StorageClass::Uniform && m.decorations_of(pointer.pointee).has(Decoration::Block) {
        m.def_mut(i.id).traits = Traits::READ_ONLY;
    }
    // The layout is checked once forward pointers are resolved.
    m.deferred.push(*i);
    Ok(())
}
