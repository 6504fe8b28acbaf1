//! Loads, stores and pointer arithmetic.

use spirv::{Capability, Decoration, MemoryAccess, Op, StorageClass};

use super::{heaps, scopes};
use crate::binary::{Inst, Site};
use crate::error::Check;
use crate::module::{INT, Module, Pointer, Stages, Traits, UINT};

/// The type of a pointer that memory is reached through.
#[inline(always)]
pub fn dereference(m: &Module, id: u32) -> Check<Pointer> {
    let def = m.def(id);
    let Some(pointer) = m.pointer(def.ty) else {
        require!(!heaps::is_untyped(m, id), Unsupported: "this use of an untyped pointer");
        fail!("the operand must be a pointer")
    };
    require!(def.op != Op::Undef || !m.is_logical(pointer.class), "a logical pointer must come from a variable");
    Ok(pointer)
}

#[inline(always)]
pub fn load(m: &mut Module, i: &Inst) -> Check {
    if m.pointer(m.type_of(i.arg(0))).is_none() {
        return heaps::load(m, i);
    }
    let pointer = dereference(m, i.arg(0))?;
    require!(pointer.pointee == i.ty, "the result type must be the type pointed to");
    let ty = m.def(i.ty);
    if ty.traits.intersects(Traits::RUNTIME_ARRAY | Traits::NARROW | Traits::RAY_STATE) {
        require!(!ty.traits.contains(Traits::RAY_STATE), "a ray query or hit object cannot be loaded");
        require!(!ty.traits.contains(Traits::RUNTIME_ARRAY), "a runtime array cannot be loaded");
        require!(
            !matches!(ty.op, Op::TypeArray | Op::TypeStruct),
            "without Int8, Int16 or Float16, arrays and structures of such types cannot be loaded whole"
        );
    }
    access(m, i, pointer, i.args_from(1), MemoryAccess::MAKE_POINTER_AVAILABLE).map(drop)
}

#[inline(always)]
pub fn store(m: &mut Module, i: &Inst) -> Check {
    let pointer = writable(m, i.at, i.arg(0))?;
    require!(pointer.pointee == m.type_of(i.arg(1)), "the object must be of the type pointed to");
    let ty = m.def(pointer.pointee);
    require!(ty.op != Op::TypeVoid, "void cannot be stored");
    require!(
        !ty.traits.contains(Traits::OPAQUE) || !m.vulkan(),
        "an image, sampler or acceleration structure cannot be stored",
        "OpTypeImage-06924"
    );
    access(m, i, pointer, i.args_from(2), MemoryAccess::MAKE_POINTER_VISIBLE).map(drop)
}

#[inline(always)]
fn writable(m: &mut Module, at: u32, id: u32) -> Check<Pointer> {
    use StorageClass::{
        HitAttributeKHR, Input, PushConstant, ShaderRecordBufferKHR, TaskPayloadWorkgroupEXT, UniformConstant,
    };
    let pointer = dereference(m, id)?;
    match pointer.class {
        UniformConstant | Input | PushConstant | ShaderRecordBufferKHR => fail!("this storage class is read-only"),
        HitAttributeKHR => {
            let rule = rule!("only intersection shaders write hit attributes", "HitAttributeKHR-04703");
            m.restrict(at, Stages::INTERSECTION, rule);
        }
        TaskPayloadWorkgroupEXT => m.restrict(at, !Stages::MESH, rule!("a mesh shader cannot write its task payload")),
        _ => {}
    }
    require!(!m.def(id).traits.contains(Traits::READ_ONLY), "a uniform buffer is read-only", "Uniform-06925");
    Ok(pointer)
}

pub fn copy(m: &mut Module, i: &Inst) -> Check {
    let (target, source) = (writable(m, i.at, i.arg(0))?, dereference(m, i.arg(1))?);
    let ty = m.def(target.pointee);
    require!(target.pointee == source.pointee && ty.op != Op::TypeVoid, "both pointers must be to one type, not void");
    require!(!ty.traits.intersects(Traits::NARROW), "copying 8- or 16-bit types needs Int8, Int16 or Float16");
    require!(!ty.traits.contains(Traits::RAY_STATE), "a ray query or hit object cannot be copied");
    let first = i.args_from(2);
    let second = access(m, i, target, first, MemoryAccess::empty())?;
    require!(second.is_empty() || m.version >= 4, "a second set of memory operands needs SPIR-V 1.4");
    access(m, i, source, if second.is_empty() { first } else { second }, MemoryAccess::empty()).map(drop)
}

/// Checks one set of memory operands, and returns the words after it.
#[inline(always)]
pub fn access<'w>(
    m: &mut Module,
    i: &Inst,
    pointer: Pointer,
    words: &'w [u32],
    banned: MemoryAccess,
) -> Check<&'w [u32]> {
    if words.is_empty() && pointer.class != StorageClass::PhysicalStorageBuffer {
        return Ok(words);
    }
    memory_operands(m, i.site(), pointer, words, banned)
}

#[inline(never)]
fn memory_operands<'w>(
    m: &mut Module,
    site: Site,
    pointer: Pointer,
    mut words: &'w [u32],
    banned: MemoryAccess,
) -> Check<&'w [u32]> {
    use StorageClass::*;
    let mut next = || words.split_off_first().copied().unwrap_or(0);
    let mask = MemoryAccess::from_bits_truncate(next());
    require!(!mask.intersects(banned), "a load cannot make a pointer available, nor a store make one visible");
    let physical = pointer.class == PhysicalStorageBuffer;
    if mask.contains(MemoryAccess::ALIGNED) {
        let alignment = next();
        require!(alignment.is_power_of_two(), "an alignment must be a power of two");
        require!(
            !physical || alignment >= m.num(pointer.pointee).width() / 8,
            "the alignment must be at least the size of the scalar accessed",
            "PhysicalStorageBuffer64-06314"
        );
    } else {
        require!(!physical, "a PhysicalStorageBuffer access must be Aligned", "PhysicalStorageBuffer64-04708");
    }
    let non_private = mask.contains(MemoryAccess::NON_PRIVATE_POINTER);
    for _ in (mask & (MemoryAccess::MAKE_POINTER_AVAILABLE | MemoryAccess::MAKE_POINTER_VISIBLE)).iter() {
        require!(non_private, "making a pointer available or visible needs NonPrivatePointer");
        scopes::memory(m, site, next())?;
    }
    let shared = matches!(pointer.class, Uniform | Workgroup | CrossWorkgroup | Generic | Image | StorageBuffer);
    require!(!non_private || shared || physical, "NonPrivatePointer is only for memory that invocations share");
    Ok(words)
}

#[inline(always)]
pub fn access_chain(m: &mut Module, i: &Inst) -> Check {
    let Some(result) = m.pointer(i.ty) else { fail!("the result type must be a pointer") };
    let Some(base) = m.pointer(m.type_of(i.arg(0))) else { fail!("the base must be a pointer") };
    require!(result.class == base.class, "the result must point into the base's storage class");
    let mut indices = i.args_from(1);
    if matches!(i.op, Op::PtrAccessChain | Op::InBoundsPtrAccessChain) {
        element_step(m, i, base)?;
        indices = i.args_from(2);
    }
    require!(indices.len() <= 255, Limit: "an instruction may have at most 255 indices");
    let mut ty = base.pointee;
    for &index in indices {
        require!(m.num(index).is_scalar(INT), "an index must be an integer scalar");
        let constant = m.constant(index);
        require!(constant.is_none_or(|index| index >= 0) || !m.is_logical(base.class), "an index cannot be negative");
        let def = m.def(ty);
        ty = match def.op {
            Op::TypeVector | Op::TypeMatrix | Op::TypeArray | Op::TypeRuntimeArray => def.link,
            Op::TypeCooperativeMatrixKHR => def.link,
            Op::TypeStruct => {
                let Some(index) = constant else { fail!("an index into a structure must be an OpConstant") };
                let member = usize::try_from(index).ok().and_then(|index| m.operands(ty).get(index));
                let Some(&member) = member else { fail!("an index is past the structure's last member") };
                member
            }
            _ => fail!("an index is applied to something that is not a composite"),
        };
    }
    require!(ty == result.pointee, "the result must point to the type that the indices reach");
    inherit_access(m, i);
    Ok(())
}

fn element_step(m: &Module, i: &Inst, base: Pointer) -> Check {
    require!(m.num(i.arg(1)).is_scalar(INT), "the element must be an integer scalar");
    require!(
        !m.has(Capability::Shader) || m.decorations_of(m.type_of(i.arg(0))).has(Decoration::ArrayStride),
        "the base's pointer type needs an ArrayStride"
    );
    require!(
        !m.decorations_of(base.pointee).is_block() || m.constant(i.arg(1)).is_none_or(|element| element == 0),
        "a pointer to a block cannot step to another element"
    );
    Ok(())
}

#[inline(always)]
fn inherit_access(m: &mut Module, i: &Inst) {
    let traits = m.def(i.arg(0)).traits;
    if !traits.is_empty() {
        m.def_mut(i.id).traits = traits;
    }
}

pub fn copy_object(m: &mut Module, i: &Inst) -> Check {
    require!(m.type_of(i.arg(0)) == i.ty, "the operand must be of the result type");
    require!(m.def(i.ty).op != Op::TypeVoid, "void cannot be copied");
    inherit_access(m, i);
    Ok(())
}

pub fn array_length(m: &Module, i: &Inst) -> Check {
    let result = m.num(i.ty);
    require!(
        result.is_scalar(UINT) && result.width() >= 32,
        "the result type must be a 32- or 64-bit unsigned integer"
    );
    let members = m.members(dereference(m, i.arg(0))?.pointee);
    require!(
        members.last().is_some_and(|&last| m.def(last).op == Op::TypeRuntimeArray),
        "the operand must point to a structure that ends in a runtime array"
    );
    require!(i.arg(1) as usize == members.len() - 1, "the member must be the structure's last");
    require!(
        !m.def(i.arg(0)).traits.contains(Traits::READ_ONLY),
        "the length of an array in a uniform buffer cannot be queried",
        "OpArrayLength-11805"
    );
    Ok(())
}
