//! Type declarations.

use spirv::{Capability, Decoration, Op, StorageClass};

use super::{cooperative, decorations, heaps, ids, images, interfaces};
use crate::binary::Inst;
use crate::error::Check;
use crate::module::{ANY_SCALAR, BOOL, Class, Def, FLOAT, INT, Module, Num, Scalar, Struct, Traits, UINT};

/// SPIR-V sets no limit on arrays of arrays. This one bounds the recursion of the rules that walk types.
const MAX_NESTING: u16 = 1023;

const STORAGE_8: &[Capability] = &[
    Capability::StorageBuffer8BitAccess,
    Capability::StoragePushConstant8,
    Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR,
];

const STORAGE_16: &[Capability] = &[
    Capability::StorageBuffer16BitAccess,
    Capability::StoragePushConstant16,
    Capability::StorageInputOutput16,
    Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR,
];

pub fn declare<'a>(m: &mut Module<'a>, i: &Inst<'a>) -> Check {
    let mut def = *m.def(i.id);
    // Only `forward_pointer` gives an id traits ahead of its definition.
    require!(def.traits.is_empty() || i.op == Op::TypePointer, "a forward pointer must be defined by OpTypePointer");
    match i.op {
        Op::TypeVoid => def.traits = Traits::NO_NULL,
        Op::TypeBool => (def.num, def.traits) = (Num::new(BOOL, 1, 0), Traits::BOOL),
        Op::TypeInt => integer(m, i, &mut def)?,
        Op::TypeFloat => float(m, i, &mut def)?,
        Op::TypeVector => vector(m, i, &mut def)?,
        Op::TypeMatrix => matrix(m, i, &mut def)?,
        Op::TypeArray | Op::TypeRuntimeArray => array(m, i, &mut def)?,
        Op::TypeStruct => structure(m, i, &mut def)?,
        Op::TypePointer => pointer(m, i, &mut def)?,
        Op::TypeUntypedPointerKHR => def.traits = heaps::pointer_type(i)?,
        Op::TypeBufferEXT => def.traits = heaps::buffer_type(i)?,
        Op::TypeFunction => function(m, i)?,
        Op::TypeAccelerationStructureKHR => def.traits = Traits::OPAQUE | Traits::NO_NULL,
        Op::TypeCooperativeMatrixKHR => cooperative::declare_type(m, i, &mut def)?,
        Op::TypeRayQueryKHR | Op::TypeHitObjectEXT => def.traits = Traits::RAY_STATE | Traits::NO_NULL,
        _ => {
            images::declare_type(m, i)?;
            (def.link, def.traits) = (i.arg(0), Traits::OPAQUE | Traits::NO_NULL);
        }
    }
    require!(def.nesting <= MAX_NESTING, Unsupported: "arrays and structures nested more than 1,023 deep");
    let may_repeat = def.is_array() || matches!(i.op, Op::TypeStruct | Op::TypePointer | Op::TypeUntypedPointerKHR);
    require!(
        may_repeat || m.unique_types.insert((i.op, i.args)),
        "only array, structure and pointer types may be declared twice"
    );
    *m.def_mut(i.id) = def;
    Ok(())
}

fn integer(m: &Module, i: &Inst, def: &mut Def) -> Check {
    let (width, signedness) = (i.arg(0), i.arg(1));
    require!(signedness <= 1, "an integer type's signedness is 0 or 1");
    require!(signedness == 0 || !m.has(Capability::Kernel), "with the Kernel capability, signedness must be 0");
    match width {
        8 if !m.has(Capability::Int8) => {
            require!(m.has_any(STORAGE_8), "an 8-bit integer type needs Int8 or an 8-bit storage capability");
            def.traits = narrow(m, Traits::NARROW_8);
        }
        16 if !m.has(Capability::Int16) => {
            require!(m.has_any(STORAGE_16), "a 16-bit integer type needs Int16 or a 16-bit storage capability");
            def.traits = narrow(m, Traits::NARROW_16);
        }
        64 => require!(m.has(Capability::Int64), "a 64-bit integer type needs the Int64 capability"),
        _ => require!(matches!(width, 8 | 16 | 32), "an integer type is 8, 16, 32 or 64 bits wide"),
    }
    def.num = Num::new(if signedness == 0 { UINT } else { Scalar::SINT }, 1, width);
    Ok(())
}

fn float(m: &Module, i: &Inst, def: &mut Def) -> Check {
    require!(i.args.len() == 1, Unsupported: "floating-point encodings other than IEEE 754");
    let width = i.arg(0);
    match width {
        16 if !m.has(Capability::Float16) => {
            require!(
                m.has_any(STORAGE_16) || m.has(Capability::Float16Buffer),
                "a 16-bit float type needs Float16 or a 16-bit storage capability"
            );
            def.traits = narrow(m, Traits::NARROW_16);
        }
        64 => require!(m.has(Capability::Float64), "a 64-bit float type needs the Float64 capability"),
        _ => require!(matches!(width, 16 | 32), "a float type is 16, 32 or 64 bits wide"),
    }
    def.num = Num::new(FLOAT, 1, width);
    Ok(())
}

/// Only shaders are held to the limited uses of storage-only types.
fn narrow(m: &Module, traits: Traits) -> Traits {
    if m.has(Capability::Shader) { traits } else { Traits::empty() }
}

fn vector(m: &Module, i: &Inst, def: &mut Def) -> Check {
    let (component, count) = (m.def(i.arg(0)), i.arg(1));
    require!(component.num.is_scalar(ANY_SCALAR), "a vector's components must be of a scalar type");
    require!(
        matches!(count, 2..=4) || matches!(count, 8 | 16) && m.has(Capability::Vector16),
        "a vector has 2, 3 or 4 components, or with Vector16, 8 or 16"
    );
    def.num = Num::new(component.num.kind(), count, component.num.width());
    (def.link, def.traits) = (i.arg(0), component.traits);
    Ok(())
}

fn matrix(m: &Module, i: &Inst, def: &mut Def) -> Check {
    let column = m.def(i.arg(0));
    require!(column.num.is_vector(FLOAT), "a matrix's columns must be float vectors");
    require!(matches!(i.arg(1), 2..=4), "a matrix has 2, 3 or 4 columns");
    (def.link, def.traits) = (i.arg(0), column.traits | Traits::MATRIX);
    Ok(())
}

fn array(m: &Module, i: &Inst, def: &mut Def) -> Check {
    let element = m.def(i.arg(0));
    require!(
        element.class.intersects(Class::TYPE | Class::FORWARD_POINTER)
            && element.op != Op::TypeVoid
            && i.arg(0) != i.id,
        "an array's elements must be of a type other than void"
    );
    require!(
        !m.vulkan() || element.op != Op::TypeRuntimeArray,
        "a runtime array cannot be an array's element",
        "OpTypeRuntimeArray-04680"
    );
    (def.link, def.traits, def.nesting) = (i.arg(0), element.traits, element.nesting + 1);
    if m.decorations_of(i.id).has(Decoration::ArrayStride) {
        require!(!m.decorations_of(def.link).is_block(), "an array of blocks must not have an ArrayStride");
        def.traits |= Traits::EXPLICIT_LAYOUT;
    }
    if i.op == Op::TypeRuntimeArray {
        def.traits |= Traits::RUNTIME_ARRAY | Traits::NO_NULL;
        return Ok(());
    }
    let length = m.def(i.arg(1));
    require!(length.is_constant() && length.num.is_scalar(INT), "an array's length must be an integer constant");
    require!(m.constant(i.arg(1)).is_none_or(|length| length > 0), "an array's length must be at least 1");
    Ok(())
}

fn structure(m: &mut Module, i: &Inst, def: &mut Def) -> Check {
    require!(i.args.len() <= 16_383, Limit: "a structure may have at most 16,383 members");
    let (members, on_any_member) = decorations::apply_to_members(m, i)?;
    let is_block = m.decorations_of(i.id).is_block();
    let (mut depth, mut locations) = (0, Some(0u32));
    for (index, &ty) in i.args.iter().enumerate() {
        let member = m.def(ty);
        require!(member.op != Op::TypeVoid, "a structure's members cannot be void");
        if member.op == Op::TypeStruct {
            let inner = &m.structs[member.link as usize];
            require!(!inner.on_any_member.has(Decoration::BuiltIn), "a structure of built-ins cannot be a member");
            depth = depth.max(inner.depth);
        }
        require!(
            !m.vulkan() || member.op != Op::TypeRuntimeArray || is_block && index + 1 == i.args.len(),
            "a runtime array may only be the last member of a Block or BufferBlock",
            "OpTypeRuntimeArray-04680"
        );
        def.traits |= member.traits;
        def.nesting = def.nesting.max(member.nesting + 1);
        locations = locations.zip(interfaces::locations(m, ty)).map(|(sum, more)| sum.saturating_add(more));
    }
    require!(depth < 255, Limit: "structures may nest at most 255 deep");
    require!(!is_block || !def.traits.contains(Traits::BLOCK), "a Block or BufferBlock cannot be inside another");
    if m.vulkan() && def.traits.contains(Traits::OPAQUE) {
        require!(!m.has(Capability::DescriptorHeapEXT), Unsupported: "structures of descriptors");
        fail!("a structure cannot hold an image, sampler or acceleration structure", "None-04667");
    }
    if is_block {
        def.traits |= Traits::BLOCK | Traits::EXPLICIT_LAYOUT;
    }
    if on_any_member.has_any([Decoration::Offset, Decoration::MatrixStride, Decoration::RowMajor, Decoration::ColMajor])
    {
        def.traits |= Traits::EXPLICIT_LAYOUT;
    }
    def.link = m.structs.len() as u32;
    m.structs.push(Struct { members, on_any_member, depth: depth + 1, locations });
    Ok(())
}

fn pointer<'a>(m: &mut Module<'a>, i: &Inst<'a>, def: &mut Def) -> Check {
    use StorageClass::*;
    let class = StorageClass::from_u32(i.arg(0)).unwrap_or(Generic);
    match class {
        UniformConstant | Input | Uniform | Output | Workgroup | Private | Function | PushConstant | Image
        | StorageBuffer => {}
        RayPayloadKHR
        | IncomingRayPayloadKHR
        | CallableDataKHR
        | IncomingCallableDataKHR
        | HitAttributeKHR
        | HitObjectAttributeEXT
        | ShaderRecordBufferKHR
        | TaskPayloadWorkgroupEXT => {}
        PhysicalStorageBuffer => m.deferred.push(*i),
        CrossWorkgroup | Generic | AtomicCounter => {
            require!(!m.vulkan(), "Vulkan does not have this storage class", "None-04643")
        }
        _ => fail_with!(Unsupported, "the {class:?} storage class"),
    }
    (def.storage, def.link) = (Some(class), i.arg(1));
    def.traits = match class {
        PhysicalStorageBuffer => Traits::PHYSICAL_POINTER | Traits::NO_NULL,
        _ if m.is_logical(class) => Traits::LOGICAL_POINTER,
        _ => Traits::empty(),
    };
    Ok(())
}

fn function(m: &Module, i: &Inst) -> Check {
    let parameters = i.args_from(1);
    require!(parameters.len() <= 255, Limit: "a function may have at most 255 parameters");
    require!(parameters.iter().all(|&ty| m.def(ty).op != Op::TypeVoid), "a parameter cannot be void");
    Ok(())
}

pub fn forward_pointer<'a>(m: &mut Module<'a>, i: &Inst<'a>) -> Check {
    ids::in_bounds(m, i.arg(0))?;
    require!(m.def(i.arg(0)).at == 0, "OpTypeForwardPointer must come before the type that it announces");
    require!(
        !m.vulkan() || i.arg(1) == StorageClass::PhysicalStorageBuffer as u32,
        "a forward pointer must be in the PhysicalStorageBuffer storage class",
        "OpTypeForwardPointer-04711"
    );
    let def = m.def_mut(i.arg(0));
    (def.class, def.traits) = (Class::FORWARD_POINTER, Traits::PHYSICAL_POINTER | Traits::NO_NULL);
    m.deferred.push(*i);
    Ok(())
}

pub fn resolve_forward_pointer(m: &Module, i: &Inst) -> Check {
    let Some(pointer) = m.pointer(i.arg(0)) else { fail!("a forward pointer must be defined by OpTypePointer") };
    require!(pointer.class as u32 == i.arg(1), "a forward pointer must have the storage class of its definition");
    require!(m.def(pointer.pointee).op == Op::TypeStruct, "a forward pointer must point to a structure");
    Ok(())
}
