//! Reads reflection off the checked program, so that it does not depend on what the optimiser removes.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use shc_consteval as consteval;
use shc_consteval::Store;
use shc_frontend::ast::Ident;
use shc_sema::interface::{self, Io, IoKind};
use shc_sema::program::{self, Early, Global, NodeKind, OverrideId, Program, Use};
use shc_sema::{OverrideState, Pipeline, Request};
use shc_types::{AddressSpace, Count, StructId, TextureClass, TypeId};

use super::*;
use crate::{Options, remap};

/// The limit on the size of the reflection, in bytes of JSON as [`Types::weigh`] estimates them.
const MOST_WEIGHT: usize = 128 << 20;

pub(crate) fn describe(
    program: &Program,
    pipeline: &Pipeline,
    store: &Store,
    emitted: &shc_spirv_out::Output,
    options: &Options,
) -> Result<Reflection, shc_base::Diagnostic> {
    let facts = Facts { program, pipeline, store, options, at_defaults: OnceCell::new() };
    let mut types = Types { store, structs: Vec::new(), indices: BTreeMap::new(), weight: 0 };
    let entry_points: Vec<_> =
        pipeline.entry_points.iter().map(|&id| facts.entry_point(&program.entry_points[id], &mut types)).collect();
    let used = program.overrides.ids().filter(|id| pipeline.overrides[id.index()] != OverrideState::Unused);
    let overrides = facts.in_source_order(used).into_iter().map(|id| facts.describe_override(id)).collect();
    if types.weight > MOST_WEIGHT {
        let message = format!("the reflection would exceed shc's limit of {} MiB", MOST_WEIGHT >> 20);
        return Err(shc_base::Diagnostic::error(crate::codes::SPIRV_LIMIT, None, message));
    }
    let requirements = requirements::requirements(emitted, &entry_points, options);
    Ok(Reflection { entry_points, overrides, structs: types.structs, requirements })
}

pub(crate) fn stage(stage: shc_types::Stage) -> Stage {
    match stage {
        shc_types::Stage::Vertex => Stage::Vertex,
        shc_types::Stage::Fragment => Stage::Fragment,
        shc_types::Stage::Compute => Stage::Compute,
    }
}

struct Facts<'a> {
    program: &'a Program,
    pipeline: &'a Pipeline,
    store: &'a Store,
    options: &'a Options,
    /// The same pipeline with each specialization constant at its default, if that is valid.
    at_defaults: OnceCell<Option<(Pipeline, Store)>>,
}

impl Facts<'_> {
    fn name(&self, name: Ident) -> String {
        self.program.names.text(name.symbol).to_owned()
    }

    fn entry_point(&self, entry_point: &interface::EntryPoint, types: &mut Types<'_>) -> EntryPoint {
        let program = self.program;
        let function = &program.functions[entry_point.function];
        let globals = || program.global_lists[entry_point.globals].iter().map(|&id| &program.globals[id]);
        let mut bindings: Vec<_> = globals().filter_map(|global| self.binding(global, types)).collect();
        bindings.sort_by_key(|binding| (binding.set, binding.binding));
        let push_constants =
            globals().find(|global| global.space == AddressSpace::Immediate).map(|global| PushConstants {
                name: self.name(global.name),
                offset: 0,
                size: u32::try_from(self.store.info(global.ty).size.next_multiple_of(4)).unwrap_or(u32::MAX),
                ty: types.describe(global.ty),
            });
        let inputs = program.io[entry_point.inputs].iter().map(|io| {
            let param = &program.nodes[function.params.at(io.param as usize)];
            let name =
                if let NodeKind::Param { name, .. } = param.kind { Some(program.names.text(name)) } else { None };
            types.varying(io, name, param.ty, entry_point.stage == shc_types::Stage::Fragment)
        });
        let inputs = inputs.collect();
        let outputs = program.io[entry_point.outputs].iter();
        let outputs =
            outputs.map(|io| types.varying(io, None, function.result, entry_point.stage == shc_types::Stage::Vertex));
        let shared = globals().filter(|global| global.space == AddressSpace::Workgroup);
        EntryPoint {
            name: self.name(function.name),
            stage: stage(entry_point.stage),
            bindings,
            push_constants,
            inputs,
            outputs: outputs.collect(),
            workgroup: (entry_point.stage == shc_types::Stage::Compute).then(|| Workgroup {
                size: entry_point.workgroup_size.map(|size| size.map_or(1, |size| self.number(size).unwrap_or(0))),
                size_spec_ids: entry_point.workgroup_size.map(|size| Some(self.spec_constant(size?)?.0)),
                memory: shared
                    .map(|global| self.footprint(global.ty))
                    .try_fold(0, |sum: u64, size| sum.checked_add(size?))
                    .unwrap_or(0),
            }),
            required_subgroup_size: entry_point.subgroup_size.and_then(|size| self.number(size)),
            stage_flags: self.stage_flags(entry_point).map(str::to_owned).into_iter().collect(),
            overrides: self
                .overrides_of(function)
                .into_iter()
                .map(|id| self.name(program.overrides[id].name))
                .collect(),
        }
    }

    /// Before SPIR-V 1.6, `subgroup_size` may be larger than the true size unless the pipeline lets the size vary.
    fn stage_flags(&self, entry_point: &interface::EntryPoint) -> Option<&'static str> {
        let is_size = |io: &Io| matches!(io.kind, IoKind::Builtin { value: shc_types::BuiltinValue::SubgroupSize, .. });
        match entry_point.subgroup_size {
            Some(_) => Some(REQUIRE_FULL_SUBGROUPS),
            None if self.options.target >= crate::Target::Vulkan1_3 => None,
            None => self.program.io[entry_point.inputs].iter().any(is_size).then_some(ALLOW_VARYING_SUBGROUP_SIZE),
        }
    }

    fn binding(&self, global: &Global, types: &mut Types<'_>) -> Option<Binding> {
        let place = remap::apply(&self.options.code.remap, global.binding?);
        let (element, count) = match self.store.ty(global.ty) {
            shc_types::Type::BindingArray { element, count: Count::Runtime } => {
                match self.options.code.binding_count(global.binding?) {
                    Some(shc_ir::BindingCount::Fixed(count)) => (element, Some(count.get())),
                    Some(shc_ir::BindingCount::Unchecked) | None => (element, None),
                }
            }
            shc_types::Type::BindingArray { element, count } => (element, self.count(count)),
            _ => (global.ty, Some(1)),
        };
        let info = self.store.info(element);
        let size = (info.ty != shc_types::Type::Buffer(Count::Runtime)).then_some(info.size);
        let (descriptor_type, access, min_size) = match (global.space, info.ty) {
            (AddressSpace::Uniform, _) => (DescriptorType::UniformBuffer, shc_types::Access::Read, size),
            (AddressSpace::Storage, _) => (DescriptorType::StorageBuffer, global.access, size),
            (_, shc_types::Type::Texture(texture)) => match texture.class {
                TextureClass::Storage(_, access) => (DescriptorType::StorageImage, access, None),
                _ => (DescriptorType::SampledImage, shc_types::Access::Read, None),
            },
            _ => (DescriptorType::Sampler, shc_types::Access::Read, None),
        };
        let access = match access {
            shc_types::Access::Read => Access::Read,
            shc_types::Access::Write => Access::Write,
            shc_types::Access::ReadWrite => Access::ReadWrite,
        };
        let (name, ty) = (self.name(global.name), types.describe(element));
        Some(Binding { name, set: place.group, binding: place.binding, descriptor_type, count, access, min_size, ty })
    }

    /// The workgroup memory that a variable takes. Only its outermost type can be sized by an override.
    fn footprint(&self, ty: TypeId) -> Option<u64> {
        let info = self.store.info(ty);
        let times = match info.ty {
            shc_types::Type::Array { count: count @ Count::Override(_), .. }
            | shc_types::Type::Buffer(count @ Count::Override(_)) => self.count(count)?,
            _ => 1,
        };
        info.size.checked_mul(times.into())?.checked_next_multiple_of(16)
    }

    fn count(&self, count: Count) -> Option<u32> {
        match count {
            Count::Fixed(count) => Some(count),
            Count::Override(id) => self.number(self.program.sizes[id.0 as usize].expression),
            Count::Runtime => None,
        }
    }

    /// The value of a size, with any specialization constants at their defaults.
    fn number(&self, size: Early) -> Option<u32> {
        let known = self.pipeline.constant(size.value).or_else(|| Some(self.spec_constant(size)?.1));
        let number = match known {
            Some(value) => self.store.integer(value),
            None => {
                let (pipeline, store) = self.at_defaults.get_or_init(|| self.specialize_at_defaults()).as_ref()?;
                store.integer(pipeline.constant(size.value)?)
            }
        };
        number?.try_into().ok()
    }

    fn specialize_at_defaults(&self) -> Option<(Pipeline, Store)> {
        let (mut store, mut overrides) = (self.store.clone(), self.options.overrides.clone());
        for id in self.program.overrides.ids() {
            let declaration = &self.program.overrides[id];
            if declaration.init.is_none() && self.spec_id(id).is_some() {
                overrides.push((declaration.id.map_or_else(|| self.name(declaration.name), |id| id.to_string()), 0.0));
            }
        }
        let request = Request { entry: self.options.entry.as_deref(), overrides: &overrides, keep_symbolic: false };
        Some((shc_sema::specialize(self.program, &mut store, &request).ok()?, store))
    }

    /// The SpecId and default of an expression that is just a specialization constant.
    fn spec_constant(&self, expression: Early) -> Option<(u32, consteval::ValueId)> {
        let NodeKind::Override(id) = self.program.nodes[expression.value.as_node()?].kind else { return None };
        self.spec_id(id)
    }

    fn spec_id(&self, id: OverrideId) -> Option<(u32, consteval::ValueId)> {
        let OverrideState::Symbolic { spec_id, default } = self.pipeline.overrides[id.index()] else { return None };
        let independent =
            self.program.overrides[id].init.is_none_or(|init| self.pipeline.constant(init.value).is_some());
        independent.then_some((spec_id, default))
    }

    fn describe_override(&self, id: OverrideId) -> Override {
        let (declaration, spec) = (&self.program.overrides[id], self.spec_id(id));
        let value = match self.pipeline.overrides[id.index()] {
            OverrideState::Known(value) => Some(value),
            _ => declaration.init.and(spec).map(|(_, default)| default),
        };
        Override {
            name: self.name(declaration.name),
            id: declaration.id.map(u32::from),
            ty: scalar(declaration.ty.component().unwrap_or(shc_types::Scalar::U32)),
            spec_id: spec.map(|(spec_id, _)| spec_id),
            value: value
                .and_then(|value| self.store.integer(value).map(|number| number as f64).or(self.store.as_f64(value))),
        }
    }

    /// The overrides that a function needs, through calls, initializers and array lengths.
    fn overrides_of(&self, function: &program::Function) -> Vec<OverrideId> {
        let program = self.program;
        if program.overrides.is_empty() {
            return Vec::new();
        }
        let (mut found, mut visited, mut pending) =
            (Vec::new(), std::collections::BTreeSet::new(), program.uses[function.uses].to_vec());
        while let Some(used) = pending.pop() {
            match used {
                Use::Function(id) if visited.insert((0, id.index())) => {
                    pending.extend(&program.uses[program.functions[id].uses])
                }
                Use::Global(id) if visited.insert((1, id.index())) => {
                    pending.extend(&program.uses[program.globals[id].uses])
                }
                Use::Override(id) if visited.insert((2, id.index())) => {
                    found.push(id);
                    pending.extend(&program.uses[program.overrides[id].uses]);
                }
                Use::Size(id) if visited.insert((3, id.0 as usize)) => {
                    let nodes = program.nodes[program.sizes[id.0 as usize].expression.nodes].iter();
                    pending.extend(nodes.filter_map(|node| {
                        if let NodeKind::Override(id) = node.kind { Some(Use::Override(id)) } else { None }
                    }));
                }
                _ => {}
            }
        }
        self.in_source_order(
            found.into_iter().filter(|id| self.pipeline.overrides[id.index()] != OverrideState::Unused),
        )
    }

    fn in_source_order(&self, overrides: impl Iterator<Item = OverrideId>) -> Vec<OverrideId> {
        let mut overrides: Vec<_> = overrides.collect();
        overrides.sort_by_key(|&id| self.program.overrides[id].name.span.start);
        overrides
    }
}

/// Describes types, listing each structure once.
struct Types<'a> {
    store: &'a Store,
    structs: Vec<Struct>,
    indices: BTreeMap<usize, usize>,
    weight: usize,
}

impl Types<'_> {
    /// `whole` is the type of the parameter or result that holds it.
    fn varying(&mut self, io: &Io, name: Option<&str>, whole: TypeId, interpolated: bool) -> Varying {
        let name = match (io.member, self.store.ty(whole)) {
            (Some(index), shc_types::Type::Struct(id)) => {
                Some(self.store.text(self.store.members(id)[index as usize].name))
            }
            _ => name,
        };
        let (name, ty) = (name.map(str::to_owned), self.describe(io.ty));
        let blank =
            Varying { name, location: None, builtin: None, blend_src: None, interpolation: None, sampling: None, ty };
        match io.kind {
            IoKind::Builtin { value, .. } => Varying { builtin: Some(value.to_string()), ..blank },
            IoKind::Location { location, blend_src, interpolation, sampling } => Varying {
                location: Some(location),
                blend_src,
                interpolation: interpolated.then(|| interpolation.to_string()),
                sampling: interpolated.then(|| sampling.to_string()),
                ..blank
            },
        }
    }

    /// Counts a mention of a type, which JSON spells out in a few lines for each level, ever more indented.
    fn weigh(&mut self, id: TypeId) {
        let element = |&id: &TypeId| {
            if let shc_types::Type::Array { element, .. } = self.store.ty(id) { Some(element) } else { None }
        };
        let levels = std::iter::successors(Some(id), element).count();
        self.weight += levels * (128 + 5 * levels);
    }

    fn describe(&mut self, id: TypeId) -> Type {
        self.weigh(id);
        // Past the limit the result is thrown away.
        self.spell_out(if self.weight > MOST_WEIGHT { TypeId::U32 } else { id })
    }

    /// The depth of the recursion is within the limit on the nesting of types.
    fn spell_out(&mut self, id: TypeId) -> Type {
        let fixed = |count| if let Count::Fixed(count) = count { Some(count) } else { None };
        match self.store.ty(id) {
            shc_types::Type::Scalar(component) => Type::Scalar { scalar: scalar(component) },
            shc_types::Type::Atomic(component) => Type::Atomic { scalar: scalar(component) },
            shc_types::Type::Vector { size, scalar: component } => {
                Type::Vector { scalar: scalar(component), components: size.into() }
            }
            shc_types::Type::Matrix { columns, rows, scalar: component } => {
                let stride = self.store.info(TypeId::vector(rows, component)).stride();
                Type::Matrix { scalar: scalar(component), columns: columns.into(), rows: rows.into(), stride }
            }
            shc_types::Type::Array { element, count } => Type::Array {
                element: Box::new(self.spell_out(element)),
                length: fixed(count),
                stride: self.store.info(element).stride(),
            },
            shc_types::Type::Struct(structure) => Type::Struct { index: self.structure(id, structure) },
            shc_types::Type::Buffer(count) => Type::Buffer { size: fixed(count) },
            shc_types::Type::Sampler { comparison } => Type::Sampler { comparison },
            shc_types::Type::Texture(described) => texture(described),
            other => unreachable!("{other:?} is in no interface"),
        }
    }

    fn structure(&mut self, ty: TypeId, id: StructId) -> usize {
        if let Some(&index) = self.indices.get(&id.index()) {
            return index;
        }
        let store = self.store;
        let members = store.members(id).iter().map(|member| Member {
            name: store.text(member.name).to_owned(),
            offset: member.offset,
            size: store.info(member.ty).size,
            ty: self.describe(member.ty),
        });
        let (members, info) = (members.collect(), store.info(ty));
        self.indices.insert(id.index(), self.structs.len());
        self.structs.push(Struct {
            name: store.text(store.structure(id).name).to_owned(),
            size: info.size,
            align: info.align,
            members,
        });
        self.structs.len() - 1
    }
}

fn texture(texture: shc_types::Texture) -> Type {
    let shc_types::Texture { class, arrayed, multisampled, .. } = texture;
    let dimension = match texture.dimension {
        shc_types::Dimension::D1 => Dimension::D1,
        shc_types::Dimension::D2 => Dimension::D2,
        shc_types::Dimension::D3 => Dimension::D3,
        shc_types::Dimension::Cube => Dimension::Cube,
    };
    match class {
        TextureClass::Storage(format, _) => Type::StorageTexture {
            dimension,
            arrayed,
            format: format.to_string(),
            view_format: formats::view_format(format),
        },
        _ => Type::Texture {
            dimension,
            arrayed,
            multisampled,
            depth: class == TextureClass::Depth,
            scalar: scalar(texture.channel()),
        },
    }
}

fn scalar(scalar: shc_types::Scalar) -> Scalar {
    match scalar {
        shc_types::Scalar::Bool => Scalar::Bool,
        shc_types::Scalar::I32 => Scalar::I32,
        shc_types::Scalar::U32 => Scalar::U32,
        shc_types::Scalar::F32 => Scalar::F32,
        shc_types::Scalar::F16 => Scalar::F16,
        other => unreachable!("{other} is in no interface"),
    }
}
