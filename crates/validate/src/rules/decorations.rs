//! Decorations: recording them, and what each may be applied to.

use std::ops::Range;

use spirv::Decoration::{self, *};
use spirv::{BuiltIn, Capability, FPRoundingMode as Rounding, Op, StorageClass};

use super::{built_ins, heaps, ids};
use crate::binary::Inst;
use crate::error::Check;
use crate::module::{Class, Decorations, Def, MemberDecoration, Module, NUMBER};

fn excluded_by(decoration: Decoration) -> Option<Decoration> {
    Some(match decoration {
        Block => BufferBlock,
        BufferBlock => Block,
        RowMajor => ColMajor,
        ColMajor => RowMajor,
        Restrict => Aliased,
        Aliased => Restrict,
        RestrictPointer => AliasedPointer,
        AliasedPointer => RestrictPointer,
        ArrayStride => ArrayStrideIdEXT,
        ArrayStrideIdEXT => ArrayStride,
        NoContraction => FPFastMathMode,
        FPFastMathMode => NoContraction,
        _ => return None,
    })
}

#[inline]
fn read(word: u32) -> Check<Decoration> {
    let Some(decoration) = Decoration::from_u32(word) else { fail!("the operand is not a decoration") };
    Ok(decoration)
}

#[inline]
fn add(set: &mut Decorations, decoration: Decoration, value: u32) -> Check {
    require!(!set.has(decoration), "the target already has this decoration");
    set.insert(decoration, value);
    require!(
        !excluded_by(decoration).is_some_and(|other| set.has(other)),
        "the target already has a decoration that excludes this one"
    );
    Ok(())
}

pub fn decorate<'a>(m: &mut Module<'a>, i: &Inst<'a>) -> Check {
    let decoration = read(i.arg(1))?;
    require!(
        matches!(decoration, UniformId | AlignmentId | MaxByteOffsetId | CounterBuffer | ArrayStrideIdEXT)
            == (i.op == Op::DecorateId),
        "OpDecorateId is for all decorations that take ids, and no others"
    );
    ids::in_bounds(m, i.arg(0))?;
    let set = m.decorations.own_index(i.arg(0));
    add(m.decorations.set_mut(set), decoration, i.arg(2))?;
    m.deferred.push(*i);
    Ok(())
}

pub fn decorate_member<'a>(m: &mut Module<'a>, i: &Inst<'a>) -> Check {
    let decoration = read(i.arg(2))?;
    match decoration {
        Offset
        | MatrixStride
        | RowMajor
        | ColMajor
        | NonWritable
        | NonReadable
        | RelaxedPrecision
        | Volatile
        | Coherent
        | Restrict
        | Decoration::BuiltIn
        | Location
        | Component
        | Flat
        | NoPerspective
        | Centroid
        | Sample
        | Patch
        | Invariant
        | Stream
        | XfbBuffer
        | XfbStride
        | UserSemantic
        | UserTypeGOOGLE
        | PerVertexKHR
        | PerPrimitiveEXT => {}
        _ if decoration <= MaxByteOffsetId => fail!("this decoration cannot be applied to a structure's member"),
        _ => fail_with!(Unsupported, "the {decoration:?} decoration on a member"),
    }
    not_superseded(m, decoration)?;
    ids::in_bounds(m, i.arg(0))?;
    let set = m.decorations.own_index(i.arg(0));
    if !m.decorations.has_queued(set) {
        m.deferred.push(*i);
    }
    m.decorations.queue(set, MemberDecoration { at: i.at, member: i.arg(1), decoration, value: i.arg(3) });
    Ok(())
}

fn not_superseded(m: &Module, decoration: Decoration) -> Check {
    require!(
        !matches!(decoration, Coherent | Volatile) || !m.has(Capability::VulkanMemoryModel),
        "Coherent and Volatile cannot be used with the Vulkan memory model"
    );
    Ok(())
}

/// Gives the members of the structure being declared their decorations. Also returns which any of them has.
pub fn apply_to_members(m: &mut Module, structure: &Inst) -> Check<(Range<u32>, Decorations)> {
    let owner = m.decorations.index(structure.id);
    let members = m.decorations.allocate(if m.decorations.has_queued(owner) { structure.args.len() } else { 0 });
    let mut on_any = Decorations::default();
    while let Some(queued) = m.decorations.dequeue(owner) {
        apply_to_member(m, structure, members.start, queued).map_err(|error| error.at(queued.at))?;
    }
    let sets = m.decorations.members(members.clone());
    sets.iter().for_each(|set| on_any.absorb(set));
    require!(
        !on_any.has(Decoration::BuiltIn) || sets.iter().all(|set| set.has(Decoration::BuiltIn)),
        "if one member of a structure is a built-in, all must be"
    );
    // There are fewer built-ins than this, and each variable of the type walks them all.
    require!(!on_any.has(Decoration::BuiltIn) || sets.len() <= 64, Unsupported: "a structure of over 64 built-ins");
    Ok((members, on_any))
}

#[inline]
fn apply_to_member(m: &mut Module, structure: &Inst, first_set: u32, queued: MemberDecoration) -> Check {
    let Some(&ty) = structure.args.get(queued.member as usize) else { fail!("the structure has no such member") };
    add(m.decorations.set_mut(first_set + queued.member), queued.decoration, queued.value)?;
    match queued.decoration {
        Decoration::BuiltIn => built_ins::check_type(m, queued.value, ty),
        Component => component(m, ty, queued.value),
        _ => Ok(()),
    }
}

/// Checks the target of an `OpMemberDecorate` at the end of the module.
pub fn check_structure(m: &Module, i: &Inst) -> Check {
    require!(m.def(i.arg(0)).op == Op::TypeStruct, "a member decoration's target must be a structure type");
    Ok(())
}

/// Checks the target of an `OpDecorate` at the end of the module.
pub fn check_target(m: &Module, i: &Inst) -> Check {
    let (decoration, target) = (read(i.arg(1))?, ids::defined(m, i.arg(0))?);
    match decoration {
        // The variable's declaration has checked which built-in it is.
        Decoration::BuiltIn if target.op == Op::UntypedVariableKHR => {}
        _ if target.op == Op::UntypedVariableKHR => fail_with!(Unsupported, "the {decoration:?} decoration on a heap"),
        ArrayStrideIdEXT => heaps::stride(m, target, i.arg(2))?,
        SpecId => require!(
            matches!(target.op, Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse),
            "SpecId is only for scalar specialisation constants"
        ),
        Block | BufferBlock | GLSLShared | GLSLPacked | CPacked => {
            require!(target.op == Op::TypeStruct, "this decoration is only for structure types");
            require!(decoration != BufferBlock || m.version <= 3, "BufferBlock was removed in SPIR-V 1.4");
            require!(
                !m.vulkan() || !matches!(decoration, GLSLShared | GLSLPacked),
                "Vulkan does not have GLSL's shared and packed layouts",
                "GLSLShared-04669"
            );
        }
        ArrayStride => require!(
            target.is_array() || matches!(target.op, Op::TypePointer | Op::TypeUntypedPointerKHR),
            "ArrayStride is only for array and pointer types"
        ),
        RowMajor | ColMajor | MatrixStride => fail!("this decoration is only for a structure's members"),
        Decoration::BuiltIn if i.arg(2) == BuiltIn::WorkgroupSize as u32 && m.has(Capability::Shader) => {
            built_ins::workgroup_size(m, i.arg(0))?
        }
        Decoration::BuiltIn
        | Invariant
        | Constant
        | Location
        | Index
        | Binding
        | DescriptorSet
        | InputAttachmentIndex => {
            require!(target.op == Op::Variable, "this decoration is only for variables");
            on_memory(m, i, decoration, target)?;
        }
        NoPerspective | Flat | Patch | Centroid | Sample | Restrict | Aliased | Volatile | Coherent | NonWritable
        | NonReadable | XfbBuffer | XfbStride | Component | Stream | RestrictPointer | AliasedPointer
        | PerVertexKHR | PerPrimitiveEXT => {
            not_superseded(m, decoration)?;
            on_memory(m, i, decoration, target)?;
        }
        RelaxedPrecision => {
            require!(!target.class.intersects(Class::TYPE | Class::FUNCTION_TYPE), "RelaxedPrecision is not for types")
        }
        Uniform | UniformId => {
            require!(target.ty != 0 && m.def(target.ty).op != Op::TypeVoid, "Uniform is only for values")
        }
        NoSignedWrap | NoUnsignedWrap => require!(
            matches!(target.op, Op::IAdd | Op::ISub | Op::IMul | Op::ShiftLeftLogical | Op::SNegate | Op::ExtInst),
            "this decoration is only for integer arithmetic that can wrap"
        ),
        FPRoundingMode => rounding(m, target, i.arg(2))?,
        // Transform feedback gives whole variables an Offset.
        Offset | NoContraction | NonUniform | FPFastMathMode | SaturatedConversion | FuncParamAttr
        | LinkageAttributes | Alignment | MaxByteOffset | AlignmentId | MaxByteOffsetId | CounterBuffer
        | UserSemantic | UserTypeGOOGLE => {}
        _ => fail_with!(Unsupported, "the {decoration:?} decoration"),
    }
    if i.op == Op::DecorateId {
        ids::defined(m, i.arg(2))?;
    }
    Ok(())
}

fn on_memory(m: &Module, i: &Inst, decoration: Decoration, target: &Def) -> Check {
    use StorageClass as S;
    let declares_memory = matches!(target.op, Op::Variable | Op::FunctionParameter | Op::BufferPointerEXT);
    let Some(pointer) = m.pointer(target.ty).filter(|_| declares_memory) else {
        fail!("this decoration is only for variables and pointer parameters")
    };
    let class = pointer.class;
    let is_interface = matches!(class, S::Input | S::Output);
    match decoration {
        NonWritable | NonReadable => {
            let element = m.element(pointer.pointee);
            let allowed = match class {
                S::Uniform | S::StorageBuffer | S::PhysicalStorageBuffer | S::ShaderRecordBufferKHR => true,
                S::UniformConstant => m.def(element).op == Op::TypeImage && m.operand(element, 5) == 2,
                S::Function | S::Private => decoration == NonWritable && m.version >= 4 && target.op == Op::Variable,
                _ => false,
            };
            require!(allowed, "this decoration is only for buffers and storage images");
        }
        _ if !m.vulkan() => {}
        Location | Component if (S::CallableDataKHR..=S::ShaderRecordBufferKHR).contains(&class) => {}
        Location | Component if class == S::HitObjectAttributeEXT => {}
        Location => require!(is_interface, "only an input or output can have a Location", "Location-06672"),
        Component => {
            require!(is_interface, "only an input or output can have a Component", "Location-06672");
            component(m, pointer.pointee, i.arg(2))?;
        }
        Decoration::BuiltIn => require!(is_interface, "only an input or output can be a built-in"),
        Invariant => require!(is_interface, "only an input or output can be Invariant", "Invariant-04677"),
        Index => require!(class == S::Output, "only an output can have an Index"),
        Binding | DescriptorSet => require!(
            matches!(class, S::UniformConstant | S::Uniform | S::StorageBuffer),
            "only a resource variable can have a DescriptorSet or Binding",
            "DescriptorSet-06491"
        ),
        InputAttachmentIndex => require!(
            class == S::UniformConstant,
            "only a UniformConstant variable can have an InputAttachmentIndex",
            "InputAttachmentIndex-06678"
        ),
        Flat | NoPerspective | Centroid | Sample => {
            require!(is_interface, "only an input or output can have an interpolation decoration", "Flat-04670")
        }
        PerPrimitiveEXT => require!(is_interface, "only an input or output can be PerPrimitiveEXT"),
        PerVertexKHR => require!(class == S::Input, "only an input can be PerVertexKHR", "PerVertexKHR-06777"),
        _ => {}
    }
    Ok(())
}

fn component(m: &Module, mut ty: u32, first: u32) -> Check {
    if !m.vulkan() {
        return Ok(());
    }
    while m.def(ty).op == Op::TypeArray {
        ty = m.def(ty).link;
    }
    let num = m.num(ty);
    require!(
        num.is(NUMBER),
        "Component is only for numeric scalars and vectors, and arrays of them",
        "Component-10583"
    );
    require!(first <= 3, "a Component is at most 3", "Component-04920");
    if num.width() == 64 {
        require!(first.is_multiple_of(2), "a 64-bit type must start at Component 0 or 2", "Component-04923");
        require!(first + 2 * num.count() <= 4, "the components run past the end of the location", "Component-04922");
    } else {
        require!(first + num.count() <= 4, "the components run past the end of the location", "Component-04921");
    }
    Ok(())
}

fn rounding(m: &Module, target: &Def, mode: u32) -> Check {
    require!(
        target.op == Op::FConvert
            || !m.has(Capability::Shader) && (Op::ConvertFToU..=Op::ConvertUToF).contains(&target.op),
        "FPRoundingMode is only for conversions, and in a shader only for OpFConvert"
    );
    require!(
        !m.vulkan() || mode <= Rounding::RTZ as u32,
        "the rounding mode must be RTE or RTZ",
        "FPRoundingMode-04675"
    );
    Ok(())
}
