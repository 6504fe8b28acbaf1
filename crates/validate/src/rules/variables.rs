//! `OpVariable`: what each storage class may hold, and how it may be initialised.

use spirv::StorageClass::{self, *};
use spirv::{Capability, Decoration, Op};

use super::built_ins;
use crate::binary::Inst;
use crate::error::{Check, Rule};
use crate::module::{Class, Module, Pointer, Stages, Traits, Variable};

pub fn declare<'a>(m: &mut Module<'a>, i: &Inst<'a>) -> Check {
    let Some(pointer) = m.pointer(i.ty) else { fail!("a variable's type must be a pointer") };
    let class = pointer.class;
    require!(class as u32 == i.arg(0), "a variable must have the storage class of its pointer type");
    require!(
        (class == Function) == (m.body.block != 0),
        "the Function storage class is for all variables inside functions, and no others"
    );
    if let Some(&value) = i.args.get(1) {
        initialiser(m, value, pointer)?;
    }
    if !m.def(pointer.pointee).traits.is_empty() {
        contents(m, i, pointer)?;
    }
    if class == Function {
        m.body.local_variables += 1;
        require!(m.body.local_variables <= 524_287, Limit: "a function may have at most 524,287 variables");
        return Ok(());
    }
    require!(!matches!(class, Generic | PhysicalStorageBuffer), "no variable can be in this storage class");
    let stages = if m.vulkan() { in_vulkan(m, i, pointer)? } else { Stages::all() };
    let stages = stages & class_stages(m, class).map_or(stages, |(allowed, _)| allowed);
    record(m, i.id, pointer, stages)
}

/// Adds a module-scope variable that `stages` may use.
pub fn record(m: &mut Module, id: u32, Pointer { class, pointee }: Pointer, stages: Stages) -> Check {
    require!(m.variables.len() < 65_535, Limit: "a module may have at most 65,535 global variables");
    let index = m.variables.len() as u32;
    m.variables.push(Variable { id, class, pointee, stages, last_user: 0 });
    let def = m.def_mut(id);
    (def.class, def.link) = (Class::GLOBAL_VARIABLE, index);
    Ok(())
}

/// The storage class of `id`, if it is a module-scope variable.
pub fn class_of(m: &Module, id: u32) -> Option<StorageClass> {
    let def = m.def(id);
    (def.class == Class::GLOBAL_VARIABLE).then(|| m.variables[def.link as usize].class)
}

fn initialiser(m: &Module, value: u32, pointer: Pointer) -> Check {
    let def = m.def(value);
    require!(def.is_constant() || def.class == Class::GLOBAL_VARIABLE, "an initialiser must be a constant or a global");
    require!(def.ty == pointer.pointee, "an initialiser must be of the variable's type");
    match pointer.class {
        Output | Private | Function => {}
        Workgroup if m.vulkan() => {
            require!(def.op == Op::ConstantNull, "a Workgroup initialiser must be OpConstantNull", "OpVariable-04734")
        }
        UniformConstant | Uniform | Workgroup | CrossWorkgroup | PushConstant | StorageBuffer if !m.vulkan() => {}
        _ => fail!("this storage class takes no initialiser", "OpVariable-04651"),
    }
    Ok(())
}

/// Checks the parts of the variable's type that not every storage class may hold.
pub fn contents(m: &Module, i: &Inst, Pointer { class, pointee }: Pointer) -> Check {
    let traits = m.def(pointee).traits;
    if traits.contains(Traits::BOOL) {
        match class {
            Input | Output => require!(
                built_ins::is_built_in(m, i.id, pointee),
                "only a built-in input or output may hold a bool",
                "Input-07290"
            ),
            Uniform | StorageBuffer | PushConstant | ShaderRecordBufferKHR | Image | AtomicCounter => {
                fail!("a bool has no layout, so it cannot be in memory that the host sees")
            }
            _ => {}
        }
    }
    require!(
        !traits.intersects(Traits::RAY_STATE | Traits::COOPERATIVE_MATRIX) || matches!(class, Private | Function),
        "a ray query, hit object or cooperative matrix must be in the Private or Function storage class"
    );
    if traits.contains(Traits::LOGICAL_POINTER) {
        require!(!m.has(Capability::VariablePointersStorageBuffer), Unsupported: "variable pointers");
        fail!("under logical addressing, a variable cannot hold a pointer");
    }
    if traits.intersects(Traits::NARROW) {
        narrow_storage(m, class, pointee, traits)?;
    }
    if !m.vulkan() {
        return Ok(());
    }
    let has_no_layout = match class {
        Workgroup => !m.decorations_of(pointee).has(Decoration::Block),
        Function | Private => m.version >= 5,
        _ => class == UniformConstant,
    };
    require!(
        !has_no_layout || !traits.contains(Traits::EXPLICIT_LAYOUT),
        "types in this storage class must not have layout decorations",
        "None-10684"
    );
    if traits.contains(Traits::RUNTIME_ARRAY) {
        let allowed = match m.def(pointee).op {
            Op::TypeRuntimeArray => {
                m.has(Capability::RuntimeDescriptorArray) && matches!(class, StorageBuffer | Uniform | UniformConstant)
            }
            _ => matches!(class, StorageBuffer | Uniform),
        };
        require!(
            allowed,
            "a runtime array must end a buffer or, with RuntimeDescriptorArray, be an array of descriptors",
            "OpTypeRuntimeArray-04680"
        );
    }
    Ok(())
}

fn narrow_storage(m: &Module, class: StorageClass, pointee: u32, traits: Traits) -> Check {
    use Capability::*;
    let is_buffer_block = m.decorations_of(m.element(pointee)).has(Decoration::BufferBlock);
    let (for_8, for_16) = match class {
        Uniform if !is_buffer_block => {
            (Some(UniformAndStorageBuffer8BitAccess), Some(UniformAndStorageBuffer16BitAccess))
        }
        Uniform | StorageBuffer | ShaderRecordBufferKHR => {
            (Some(StorageBuffer8BitAccess), Some(StorageBuffer16BitAccess))
        }
        PushConstant => (Some(StoragePushConstant8), Some(StoragePushConstant16)),
        Input | Output => (None, Some(StorageInputOutput16)),
        Workgroup => {
            (Some(WorkgroupMemoryExplicitLayout8BitAccessKHR), Some(WorkgroupMemoryExplicitLayout16BitAccessKHR))
        }
        _ => (None, None),
    };
    for (width, capability) in [(Traits::NARROW_8, for_8), (Traits::NARROW_16, for_16)] {
        require!(
            !traits.contains(width) || capability.is_some_and(|capability| m.has(capability)),
            "no declared capability allows an 8- or 16-bit type in this storage class"
        );
    }
    Ok(())
}

/// Checks a module-scope variable against Vulkan's rules, and returns the stages that may use it.
fn in_vulkan<'a>(m: &mut Module<'a>, i: &Inst<'a>, Pointer { class, pointee }: Pointer) -> Check<Stages> {
    let (decorations, element) = (*m.decorations_of(i.id), m.element(pointee));
    let on_element = *m.decorations_of(element);
    let is_block = on_element.has(Decoration::Block);
    match class {
        UniformConstant => require!(
            matches!(
                m.def(element).op,
                Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage | Op::TypeAccelerationStructureKHR
            ),
            "a UniformConstant variable must be an image, a sampler, an acceleration structure or an array of them",
            "UniformConstant-04655"
        ),
        Uniform => {
            require!(on_element.is_block(), "a Uniform variable must be a Block or BufferBlock", "Uniform-06676")
        }
        StorageBuffer => require!(is_block, "a StorageBuffer variable must be a Block", "PushConstant-06675"),
        PushConstant => {
            require!(element == pointee, "a PushConstant variable must be a structure", "PushConstant-06808");
            require!(is_block, "a PushConstant variable must be a Block", "PushConstant-06675");
        }
        Workgroup => require!(
            !is_block || m.has(Capability::WorkgroupMemoryExplicitLayoutKHR),
            "a Workgroup variable can be a Block only with WorkgroupMemoryExplicitLayoutKHR"
        ),
        Input | Output => require!(
            !m.def(pointee).traits.contains(Traits::PHYSICAL_POINTER),
            "an input or output cannot hold a pointer",
            "Input-09557"
        ),
        _ => {}
    }
    require!(
        !matches!(class, UniformConstant | Uniform | StorageBuffer)
            || decorations.has(Decoration::DescriptorSet) && decorations.has(Decoration::Binding),
        "a resource variable needs a DescriptorSet and a Binding",
        "UniformConstant-06677"
    );
    require!(
        matches!(class, Input | Output)
            || !decorations.has(Decoration::Invariant) && !m.on_any_member(pointee).has(Decoration::Invariant),
        "only an input or output can be Invariant",
        "Invariant-04677"
    );
    if class == Uniform && is_block {
        m.def_mut(i.id).traits = Traits::READ_ONLY;
    }
    if on_element.is_block()
        && matches!(class, Uniform | StorageBuffer | PushConstant | Workgroup | ShaderRecordBufferKHR)
    {
        // The layout is checked once forward pointers are resolved.
        m.deferred.push(*i);
    }
    built_ins::stages(m, i.id, Pointer { class, pointee })
}

/// The stages that may use a storage class, unless all may.
fn class_stages(m: &Module, class: StorageClass) -> Option<(Stages, &'static Rule)> {
    Some(match class {
        Output if m.vulkan() => (
            !(Stages::COMPUTE | Stages::RAY_TRACING),
            rule!("compute and ray tracing shaders have no outputs", "None-04644"),
        ),
        Workgroup if m.vulkan() => {
            (Stages::DISPATCHED, rule!("only compute, task and mesh shaders may use Workgroup variables", "None-04645"))
        }
        TaskPayloadWorkgroupEXT => {
            (Stages::TASK | Stages::MESH, rule!("only task and mesh shaders have a task payload"))
        }
        RayPayloadKHR => (Stages::TRACERS, rule!("this stage cannot send a ray payload", "RayPayloadKHR-04698")),
        IncomingRayPayloadKHR => (
            Stages::ANY_HIT | Stages::CLOSEST_HIT | Stages::MISS,
            rule!("this stage receives no ray payload", "IncomingRayPayloadKHR-04699"),
        ),
        HitAttributeKHR => (Stages::HITS, rule!("this stage has no hit attributes", "HitAttributeKHR-04701")),
        HitObjectAttributeEXT => (Stages::TRACERS, rule!("this stage has no hit object attributes")),
        CallableDataKHR => {
            (Stages::TRACERS | Stages::CALLABLE, rule!("this stage cannot send callable data", "CallableDataKHR-04704"))
        }
        IncomingCallableDataKHR => {
            (Stages::CALLABLE, rule!("this stage receives no callable data", "IncomingCallableDataKHR-04705"))
        }
        ShaderRecordBufferKHR => {
            (Stages::RAY_TRACING, rule!("only ray tracing has shader records", "ShaderRecordBufferKHR-07119"))
        }
        _ => return None,
    })
}

/// Says why an entry point of `stage` may not use `variable`.
#[cold]
pub fn explain_stage(m: &Module, variable: &Variable, stage: Stages) -> Check {
    built_ins::explain_stage(m, variable, stage)?;
    let other = rule!("this stage cannot use this variable");
    Err(crate::Error::of(class_stages(m, variable.class).map_or(other, |(_, rule)| rule)))
}
