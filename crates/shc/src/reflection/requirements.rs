//! The Vulkan features and extensions that a module needs.

use shc_spirv_out::Requirement;

use super::{Access, DescriptorType, EntryPoint, REQUIRE_FULL_SUBGROUPS, Requirements, Stage};

/// Adds what creating the entry points' pipelines needs to what the writer `recorded` of the code.
pub(super) fn requirements(
    mut recorded: shc_spirv_out::Requirements,
    entry_points: &[EntryPoint],
    target: shc_ir::Target,
) -> Requirements {
    recorded.extend(entry_points.iter().flat_map(pipeline_needs));
    let owned = |names: Vec<&str>| names.into_iter().map(str::to_owned).collect();
    Requirements {
        features: owned(recorded.features()),
        extensions: owned(recorded.device_extensions(target)),
        subgroup_operations: recorded.subgroup_operations(),
    }
}

fn pipeline_needs(entry_point: &EntryPoint) -> impl Iterator<Item = Requirement> {
    let writes = entry_point.bindings.iter().any(|binding| binding.access != Access::Read);
    let stores = match entry_point.stage {
        Stage::Fragment => Some(Requirement::FragmentStores),
        Stage::Vertex => Some(Requirement::VertexStores),
        Stage::Compute | Stage::Task | Stage::Mesh => None,
        Stage::RayGeneration | Stage::AnyHit | Stage::ClosestHit | Stage::Miss => None,
    };
    let has_scene =
        entry_point.bindings.iter().any(|binding| binding.descriptor_type == DescriptorType::AccelerationStructure);
    let needs = [
        (has_scene, Requirement::AccelerationStructure),
        (entry_point.outputs.iter().any(|output| output.blend_src.is_some()), Requirement::DualSourceBlending),
        (!entry_point.stage_flags.is_empty(), Requirement::SubgroupSizeControl),
        (entry_point.has_flag(REQUIRE_FULL_SUBGROUPS), Requirement::FullSubgroups),
    ];
    needs.into_iter().filter_map(|(needed, need)| needed.then_some(need)).chain(stores.filter(|_| writes))
}
