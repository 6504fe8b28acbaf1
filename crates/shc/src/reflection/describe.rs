//! Reads reflection off the checked program, so that it does not depend on what the optimiser removes.

use shc_base::{Diagnostic, Sort};
use shc_consteval::Store;
use shc_frontend::ast::Ident;
use shc_sema::Pipeline;
use shc_sema::interface::{self, Io, IoKind};
use shc_sema::program::{Global, GlobalId, NodeKind, Program};
use shc_spirv_out::Requirement;
use shc_types::{AddressSpace, BuiltinValue, Count, TextureClass, TypeId};

use super::requirements::requirements;
use super::sampling::Sampling;
use super::types::{MOST_OBJECTS, Types, too_large};
use super::*;
use crate::{Options, Target, remap};

pub(crate) fn describe(
    program: &Program,
    pipeline: &Pipeline,
    store: &Store,
    emitted: &shc_spirv_out::Output,
    options: &Options,
) -> Result<Reflection, Diagnostic> {
    let overrides = Overrides::new(program, pipeline, store, options);
    let sampling = Sampling::find(program, store, &pipeline.functions, MOST_OBJECTS).ok_or_else(too_large)?;
    let (recorded, types) = (emitted.requirements, Types::new(store, options.code.bgra_views));
    let mut describer = Describer { program, store, options, recorded, overrides, sampling, types };
    let entry_points =
        Vec::from_iter(pipeline.entry_points.iter().map(|&id| describer.entry_point(&program.entry_points[id])));
    Ok(Reflection {
        requirements: requirements(emitted.requirements, &entry_points, options.code.target),
        entry_points,
        overrides: describer.overrides.describe_all(),
        structs: describer.types.finish()?,
    })
}

pub(crate) fn stage(stage: shc_types::Stage) -> Stage {
    match stage {
        shc_types::Stage::Vertex => Stage::Vertex,
        shc_types::Stage::Fragment => Stage::Fragment,
        shc_types::Stage::Compute => Stage::Compute,
        shc_types::Stage::Task => Stage::Task,
        shc_types::Stage::Mesh => Stage::Mesh,
        shc_types::Stage::RayGeneration => Stage::RayGeneration,
        shc_types::Stage::AnyHit => Stage::AnyHit,
        shc_types::Stage::ClosestHit => Stage::ClosestHit,
        shc_types::Stage::Miss => Stage::Miss,
    }
}

fn access(access: shc_types::Access) -> Access {
    match access {
        shc_types::Access::Read => Access::Read,
        shc_types::Access::Write => Access::Write,
        shc_types::Access::ReadWrite => Access::ReadWrite,
        shc_types::Access::Atomic => Access::Atomic,
    }
}

/// The descriptor of a resource that holds `content`, and what the shader may do with it.
fn descriptor(global: &Global, content: shc_types::Type) -> (DescriptorType, Access) {
    use shc_types::Type::*;
    match content {
        Texture(texture) => match texture.class {
            TextureClass::Storage(_, mode) if texture.dimension == shc_types::Dimension::Buffer => {
                (DescriptorType::StorageTexelBuffer, access(mode))
            }
            TextureClass::Storage(_, mode) => (DescriptorType::StorageImage, access(mode)),
            TextureClass::Sampled(_) | TextureClass::Depth | TextureClass::External => {
                (DescriptorType::SampledImage, Access::Read)
            }
        },
        Sampler { .. } => (DescriptorType::Sampler, Access::Read),
        AccelerationStructure { .. } => (DescriptorType::AccelerationStructure, Access::Read),
        AtomicVec2u | Scalar(_) | Vector { .. } | Matrix { .. } | Atomic(_) | Array { .. } | Struct(_) | Buffer(_) => {
            let is_uniform = global.space == AddressSpace::Uniform;
            (
                if is_uniform { DescriptorType::UniformBuffer } else { DescriptorType::StorageBuffer },
                access(global.access),
            )
        }
        Void | RayQuery { .. } | HitObject | CooperativeMatrix(_) | Pointer { .. } | BindingArray { .. } => {
            unreachable!("no descriptor has this type")
        }
    }
}

struct Describer<'a> {
    program: &'a Program,
    store: &'a Store,
    options: &'a Options,
    /// What the writer recorded of the code.
    recorded: shc_spirv_out::Requirements,
    overrides: Overrides<'a>,
    sampling: Sampling<'a>,
    types: Types<'a>,
}

impl Describer<'_> {
    fn name(&self, name: Ident) -> String {
        self.program.names.text(name.symbol).to_owned()
    }

    fn entry_point(&mut self, entry: &interface::EntryPoint) -> EntryPoint {
        let (program, stage) = (self.program, stage(entry.stage));
        let function = &program.functions[entry.function];
        let globals = || program.global_lists[entry.globals].iter().map(|&id| &program.globals[id]);
        let mut bindings: Vec<_> = globals().filter_map(|global| self.binding(global)).collect();
        bindings.order_by(|binding| (binding.set, binding.binding));
        let immediate = globals().find(|global| global.space == AddressSpace::Immediate);
        let push_constants = immediate.map(|global| self.push_constants(global));
        let inputs = Vec::from_iter(program.io[entry.inputs].iter().map(|io| {
            let param = &program.nodes[function.params.at(io.param as usize)];
            let name =
                if let NodeKind::Param { name, .. } = param.kind { Some(program.names.text(name)) } else { None };
            self.types.varying(io, name, param.ty, stage == Stage::Fragment)
        }));
        EntryPoint {
            name: self.name(function.name),
            stage,
            bindings,
            texture_samplers: self.texture_samplers(entry),
            push_constants,
            inputs,
            outputs: self.outputs(entry),
            mesh: entry.mesh.map(|mesh| Mesh {
                topology: mesh.topology.to_string(),
                max_vertices: mesh.vertices.most,
                max_primitives: mesh.primitives.most,
            }),
            payloads: globals().filter_map(|global| self.payload(global)).collect(),
            early_depth_test: entry.early_depth_test.map(|test| test.to_string()),
            workgroup: entry.stage.has_workgroups().then(|| self.workgroup(entry)),
            required_subgroup_size: entry.subgroup_size.and_then(|size| self.overrides.number(size)),
            stage_flags: self.stage_flags(entry),
            overrides: self.overrides.used_by(function),
        }
    }

    fn binding(&mut self, global: &Global) -> Option<Binding> {
        let place = remap::apply(&self.options.code.remap, global.binding?);
        let (content, count) = self.overrides.descriptors(global);
        let info = self.store.info(content);
        let (descriptor_type, access) = descriptor(global, info.ty);
        let is_sized = global.space != AddressSpace::Handle && info.ty != shc_types::Type::Buffer(Count::Runtime);
        let (name, min_size, ty) =
            (self.name(global.name), is_sized.then_some(info.size), self.types.describe(content));
        Some(Binding { name, set: place.group, binding: place.binding, descriptor_type, count, access, min_size, ty })
    }

    fn texture_samplers(&mut self, entry: &interface::EntryPoint) -> Vec<TextureSampler> {
        let name = |id: GlobalId| self.program.names.text(self.program.globals[id].name.symbol);
        let pairs = self.sampling.of_entry_point(entry.function).map(|pair| pair.map(name));
        let pairs = pairs.take_while(|names| names.iter().all(|name| self.types.has_room_for(name)));
        let mut pairs = Vec::from_iter(
            pairs.map(|[texture, sampler]| TextureSampler { texture: texture.into(), sampler: sampler.into() }),
        );
        pairs.order();
        pairs
    }

    fn push_constants(&mut self, global: &Global) -> PushConstants {
        let size = u32::try_from(self.store.info(global.ty).size.next_multiple_of(4)).unwrap_or(u32::MAX);
        PushConstants { name: self.name(global.name), offset: 0, size, ty: self.types.describe(global.ty) }
    }

    fn workgroup(&self, entry: &interface::EntryPoint) -> Workgroup {
        let globals = self.program.global_lists[entry.globals].iter().map(|&id| &self.program.globals[id]);
        let mut shared = globals.filter(|global| global.space == AddressSpace::Workgroup);
        Workgroup {
            size: entry.workgroup_size.map(|size| size.map_or(1, |size| self.overrides.number(size).unwrap_or(0))),
            size_spec_ids: entry.workgroup_size.map(|size| Some(self.overrides.spec_constant(size?)?.0)),
            memory: shared.try_fold(0, |sum: u64, global| sum.checked_add(self.footprint(global.ty)?)).unwrap_or(0),
        }
    }

    /// The workgroup memory that a variable takes. Only its outermost type can be sized by an override.
    fn footprint(&self, ty: TypeId) -> Option<u64> {
        let info = self.store.info(ty);
        let times = match info.ty {
            shc_types::Type::Array { count: count @ Count::Override(_), .. }
            | shc_types::Type::Buffer(count @ Count::Override(_)) => self.overrides.count(count)?,
            _ => 1,
        };
        info.size.checked_mul(times.into())?.checked_next_multiple_of(16)
    }

    fn stage_flags(&self, entry: &interface::EntryPoint) -> Vec<String> {
        // SPIR-V 1.6 implies both flags. Before it, `subgroup_size` may be larger than the true size unless the pipeline
        // lets the size vary, and cooperative matrices need full subgroups.
        let (is_old, is_fixed) = (self.options.target < Target::Vulkan1_3, entry.subgroup_size.is_some());
        let is_size = |io: &Io| matches!(io.kind, IoKind::Builtin { value: BuiltinValue::SubgroupSize, .. });
        let reads_size = self.program.io[entry.inputs].iter().any(is_size);
        let has_matrices = entry.stage.has_workgroups() && self.recorded.contains(Requirement::CooperativeMatrixKHR);
        let flags = [
            (is_old && reads_size && !is_fixed, ALLOW_VARYING_SUBGROUP_SIZE),
            (is_old && has_matrices || is_fixed, REQUIRE_FULL_SUBGROUPS),
        ];
        flags.into_iter().filter(|&(is_needed, _)| is_needed).map(|(_, flag)| flag.to_owned()).collect()
    }

    fn outputs(&mut self, entry: &interface::EntryPoint) -> Vec<Varying> {
        let (program, store) = (self.program, self.store);
        let Some(mesh) = &entry.mesh else {
            let (result, is_interpolated) =
                (program.functions[entry.function].result, entry.stage == shc_types::Stage::Vertex);
            return program.io[entry.outputs]
                .iter()
                .map(|io| self.types.varying(io, None, result, is_interpolated))
                .collect();
        };
        let mut outputs = Vec::new();
        for (output, per_primitive) in [(&mesh.vertices, false), (&mesh.primitives, true)] {
            let array = store.part_type(program.globals[mesh.variable].ty, output.array_member);
            let element = array.and_then(|array| store.part_type(array, 0)).expect("a mesh's outputs are in arrays");
            let describe = |io| Varying { per_primitive, ..self.types.varying(io, None, element, true) };
            outputs.extend(program.io[output.outputs].iter().map(describe));
        }
        outputs
    }

    fn payload(&mut self, global: &Global) -> Option<Payload> {
        use AddressSpace::{IncomingRayPayload, RayPayload, TaskPayload};
        matches!(global.space, TaskPayload | RayPayload | IncomingRayPayload).then(|| Payload {
            name: self.name(global.name),
            space: global.space.to_string(),
            size: self.store.info(global.ty).size,
            ty: self.types.describe(global.ty),
        })
    }
}
