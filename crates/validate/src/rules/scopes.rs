//! Scope and memory semantics operands.

use spirv::{Capability, MemoryModel, MemorySemantics as Semantics, Op, Scope};

use crate::binary::{Inst, Site};
use crate::error::Check;
use crate::module::{INT, Module, Stages};

/// The value of a scope or semantics operand, unless a kernel leaves it to run time.
fn value(m: &Module, id: u32) -> Check<Option<u32>> {
    require!(m.num(id).is_32(INT, 1), "a scope or memory semantics must be a 32-bit integer");
    let value = m.constant(id).map(|value| value as u32);
    require!(
        value.is_some() || !m.has(Capability::Shader),
        "in a shader, a scope or memory semantics must be an OpConstant"
    );
    Ok(value)
}

fn scope(m: &Module, id: u32) -> Check<Option<Scope>> {
    let Some(value) = value(m, id)? else { return Ok(None) };
    let Some(scope) = Scope::from_u32(value) else { fail!("the operand's value is not a scope") };
    Ok(Some(scope))
}

/// The scope of a subgroup operation.
pub fn subgroup(m: &Module, id: u32) -> Check {
    require!(
        scope(m, id)?.is_none_or(|scope| scope == Scope::Subgroup),
        "a subgroup operation's scope must be Subgroup",
        "None-04642"
    );
    Ok(())
}

/// The execution scope of a barrier.
pub fn execution(m: &mut Module, i: &Inst, id: u32) -> Check {
    match scope(m, id)? {
        Some(Scope::Workgroup) if m.vulkan() => {
            let rule = rule!("this stage has no workgroup to wait for", "None-04637");
            m.restrict(i.at, Stages::WITH_WORKGROUPS, rule);
        }
        scope => require!(
            !m.vulkan() || scope == Some(Scope::Subgroup),
            "an execution scope must be Workgroup or Subgroup",
            "None-04636"
        ),
    }
    Ok(())
}

pub fn memory(m: &mut Module, site: Site, id: u32) -> Check {
    let vulkan_model = m.has(Capability::VulkanMemoryModel);
    match scope(m, id)? {
        Some(Scope::QueueFamily) => require!(vulkan_model, "the QueueFamily scope needs the Vulkan memory model"),
        Some(Scope::Device) => require!(
            !vulkan_model || m.has(Capability::VulkanMemoryModelDeviceScope),
            "under the Vulkan memory model, the Device scope needs VulkanMemoryModelDeviceScope"
        ),
        _ if !m.vulkan() => {}
        Some(Scope::CrossDevice) => fail!("Vulkan does not have the CrossDevice scope", "None-04638"),
        Some(Scope::ShaderCallKHR) => {
            let rule = rule!("the ShaderCallKHR scope is only for ray tracing", "None-04640");
            m.restrict(site.at, Stages::RAY_TRACING, rule);
        }
        Some(Scope::Subgroup) => require!(
            m.has_any(&[Capability::GroupNonUniform, Capability::SubgroupVoteKHR, Capability::SubgroupBallotKHR]),
            "the Subgroup memory scope needs a subgroup capability",
            "SubgroupVoteKHR-07951"
        ),
        Some(Scope::Workgroup) => {
            let rule = rule!("this stage has no Workgroup memory scope", "None-07321");
            m.restrict(site.at, Stages::WITH_WORKGROUPS, rule);
            if m.memory_model == Some(MemoryModel::GLSL450) {
                let rule = rule!("under GLSL450, tessellation has no Workgroup memory scope", "ExecutionModel-07320");
                m.restrict(site.at, Stages::DISPATCHED, rule);
            }
        }
        _ => {}
    }
    Ok(())
}

const ACQUIRING: Semantics = Semantics::ACQUIRE.union(Semantics::ACQUIRE_RELEASE);
const RELEASING: Semantics = Semantics::RELEASE.union(Semantics::ACQUIRE_RELEASE);
const ORDERS: Semantics = ACQUIRING.union(RELEASING).union(Semantics::SEQUENTIALLY_CONSISTENT);
const VULKAN_CLASSES: Semantics = Semantics::UNIFORM_MEMORY
    .union(Semantics::WORKGROUP_MEMORY)
    .union(Semantics::IMAGE_MEMORY)
    .union(Semantics::OUTPUT_MEMORY);
const VULKAN_MODEL_ONLY: Semantics =
    Semantics::OUTPUT_MEMORY.union(Semantics::MAKE_AVAILABLE).union(Semantics::MAKE_VISIBLE).union(Semantics::VOLATILE);

/// Checks the memory semantics `id`, which go with the memory scope `scope`, and returns them if they are known.
pub fn semantics(m: &Module, i: &Inst, scope: u32, id: u32) -> Check<Option<Semantics>> {
    let Some(bits) = value(m, id)?.map(Semantics::from_bits_truncate) else { return Ok(None) };
    let has = |any| bits.intersects(any);
    let is_barrier = matches!(i.op, Op::ControlBarrier | Op::MemoryBarrier);
    require!(
        (bits & ORDERS).bits().count_ones() <= 1,
        "memory semantics have at most one order",
        "MemorySemantics-10865"
    );
    require!(
        !has(VULKAN_MODEL_ONLY) || m.has(Capability::VulkanMemoryModel),
        "these semantics need the Vulkan memory model"
    );
    require!(!has(Semantics::UNIFORM_MEMORY) || m.has(Capability::Shader), "UniformMemory needs the Shader capability");
    require!(i.op != Op::AtomicStore || !has(ACQUIRING), "a store cannot acquire", "MemorySemantics-10867");
    require!(i.op != Op::AtomicLoad || !has(RELEASING), "a load cannot release", "MemorySemantics-10868");
    require!(
        !has(Semantics::MAKE_AVAILABLE) || has(RELEASING),
        "MakeAvailable needs a release",
        "MemorySemantics-10872"
    );
    require!(!has(Semantics::MAKE_VISIBLE) || has(ACQUIRING), "MakeVisible needs an acquire", "MemorySemantics-10873");
    require!(!has(Semantics::VOLATILE) || !is_barrier, "a barrier cannot be Volatile", "MemorySemantics-13551");
    if !m.vulkan() && m.memory_model != Some(MemoryModel::Vulkan) {
        return Ok(Some(bits));
    }
    require!(
        !has(Semantics::SEQUENTIALLY_CONSISTENT),
        "Vulkan does not have SequentiallyConsistent",
        "MemorySemantics-10866"
    );
    if has(ORDERS) {
        require!(has(VULKAN_CLASSES), "a memory order needs a storage class to apply to", "MemorySemantics-10870");
        require!(
            m.constant(scope) != Some(Scope::Invocation as i64),
            "the Invocation scope takes no memory order",
            "None-04641"
        );
    } else {
        require!(i.op != Op::MemoryBarrier, "a memory barrier needs a memory order", "MemorySemantics-10869");
        require!(
            !has(VULKAN_CLASSES),
            "a storage class in memory semantics needs a memory order",
            "MemorySemantics-10871"
        );
    }
    Ok(Some(bits))
}

/// Checks the semantics of a failed compare-exchange against those of a successful one.
pub fn unequal(m: &Module, equal: Semantics, unequal: Semantics) -> Check {
    let extra = unequal.difference(equal);
    require!(!unequal.intersects(RELEASING), "a failed exchange cannot release", "UnequalMemorySemantics-10875");
    require!(
        !extra.contains(Semantics::SEQUENTIALLY_CONSISTENT)
            && (!unequal.intersects(ORDERS) || equal.intersects(ORDERS)),
        "a failed exchange cannot have a stronger order than a successful one",
        "UnequalMemorySemantics-10876"
    );
    if m.vulkan() {
        require!(
            !extra.intersects(VULKAN_CLASSES),
            "a failed exchange cannot order more storage classes",
            "UnequalMemorySemantics-10877"
        );
        require!(
            !extra.contains(Semantics::MAKE_VISIBLE),
            "a failed exchange cannot make more visible",
            "UnequalMemorySemantics-10878"
        );
        require!(
            !(equal ^ unequal).contains(Semantics::VOLATILE),
            "both semantics must be Volatile, or neither",
            "UnequalMemorySemantics-10879"
        );
    }
    Ok(())
}
