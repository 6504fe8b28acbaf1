//! Modules that wgpu hands to Vulkan as they are. Nothing checks or rewrites them on the way, so they must already be
//! what wgpu's Vulkan back end expects.

use std::borrow::Cow;
use std::num::NonZeroU32;

use rustc_hash::FxHashMap;
use shc_base::{Diagnostic, Sort, quote};
use shc_consteval::Store;
use shc_sema::Pipeline;
use shc_sema::program::{Global, Program};
use shc_spirv_out::{Requirement, Requirements};
use shc_types::{Binding, Count, Texture, TextureClass, Type};

use crate::codes::{INVALID_OPTION, WGPU_LAYOUT};
use crate::{Options, Target, remap};

/// What an entry of a wgpu bind group layout holds, as far as that affects a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WgpuEntry {
    /// One buffer, texture, sampler or acceleration structure.
    Single,
    /// An entry with a `count`.
    Array(NonZeroU32),
    /// `BindingType::ExternalTexture`.
    ExternalTexture,
}

/// The entries of all of a pipeline's bind group layouts.
pub(crate) type Layout = FxHashMap<Binding, WgpuEntry>;

/// wgpu binds an external texture as three planes and a buffer of parameters.
const EXTERNAL_TEXTURE_BINDINGS: u32 = 4;

/// What a module may need of a device, and wgpu enables under none of its own features, with what needs it.
const NEVER_ENABLED: &[(Requirement, &str)] = &[
    (Requirement::IntegerFunctions2INTEL, "the feature `integer-functions2`"),
    (Requirement::StoragePushConstant16, "a 16-bit number in an immediate"),
    (Requirement::SubgroupExtendedTypes, "a subgroup operation on numbers that are not of 32 bits"),
    (Requirement::StorageImageArrayDynamicIndexing, "a run-time index into an array of storage textures"),
    (Requirement::UniformBufferArrayNonUniformIndexing, "a varying index into an array of uniform buffers"),
];

/// The options that make a module fit the wgpu layout in `options`, if they have one.
pub(crate) fn adapt<'o>(
    options: &'o Options,
    program: &Program,
    pipeline: &Pipeline,
    store: &Store,
) -> Result<Cow<'o, Options>, Diagnostic> {
    let Some(layout) = &options.wgpu_layout else { return Ok(Cow::Borrowed(options)) };
    let refuse = |message: &str| Diagnostic::error(INVALID_OPTION, None, message);
    if options.spec_constants {
        let error = refuse("wgpu sets no specialization constants in a module that it passes through");
        return Err(error.help("give the overrides their values when you compile"));
    } else if options.code.uniform_buffer_standard_layout {
        return Err(refuse("wgpu does not enable `uniformBufferStandardLayout`"));
    }
    if pipeline.entry_points.iter().any(|&id| program.entry_points[id].subgroup_size.is_some()) {
        return Err(refuse("wgpu cannot ask for the `@subgroup_size` of a module that it passes through"));
    }
    // For Vulkan 1.3 a module may use demotion and `maintenance4`, which wgpu leaves off.
    let mut adapted = options.clone().target(options.target.min(Target::Vulkan1_2));
    adapted.code.bgra_views = true;
    adapted.code.remap.clear();
    let numbers = vulkan_bindings(layout);
    for global in pipeline.globals.iter().map(|&id| &program.globals[id]) {
        let Some(declared) = global.binding else { continue };
        let place = remap::apply(&options.code.remap, declared);
        let count = descriptor_count(layout.get(&place), evaluated(program, pipeline, store, store.ty(global.ty)))
            .map_err(|problem| mismatch(program, global, place, &problem))?;
        adapted.code.remap.push((declared, Binding { binding: numbers[&place], ..place }));
        adapted.code.binding_counts.extend(count.map(|count| (Some(declared), shc_ir::BindingCount::Fixed(count))));
    }
    Ok(Cow::Owned(adapted))
}

/// Gives each runtime-sized binding array its length in the layout, since wgpu does not enable `runtimeDescriptorArray`.
/// `adapted` comes from [`adapt`].
pub(crate) fn size_binding_arrays(module: &mut shc_ir::Module, adapted: &Options) {
    if adapted.wgpu_layout.is_none() {
        return;
    }
    for id in module.globals.ids() {
        let (global, store) = (&mut module.globals[id], &mut module.store);
        let (Type::BindingArray { element, count: Count::Runtime }, Type::Pointer { space, access, .. }) =
            (store.ty(global.ty), store.ty(global.pointer))
        else {
            continue;
        };
        let declared = adapted.code.remap.iter().find(|&&(_, place)| Some(place) == global.binding);
        let Some(shc_ir::BindingCount::Fixed(count)) = declared.and_then(|&(at, _)| adapted.code.binding_count(at))
        else {
            unreachable!("each binding array has been given its place and its count in the layout")
        };
        global.ty = store.intern(Type::BindingArray { element, count: Count::Fixed(count.get()) });
        global.pointer = store.intern(Type::Pointer { space, access, pointee: global.ty });
    }
}

/// Fails if the module is for wgpu, and needs something that no device of wgpu's has turned on.
pub(crate) fn check_requirements(needed: Requirements, options: &Options) -> Result<(), Diagnostic> {
    if options.wgpu_layout.is_none() {
        return Ok(());
    }
    let message = match NEVER_ENABLED.iter().find(|&&(requirement, _)| needed.contains(requirement)) {
        Some(&(requirement, cause)) => {
            let mut alone = Requirements::default();
            alone.insert(requirement);
            format!("wgpu does not enable `{}`, which {cause} needs", alone.features().join("`, `"))
        }
        // SPIR-V 1.6 would imply them, but the target has been lowered.
        None if needed.contains(Requirement::CooperativeMatrixKHR) => {
            "wgpu does not ask for full subgroups, which cooperative matrices need".into()
        }
        None => return Ok(()),
    };
    Err(Diagnostic::error(INVALID_OPTION, None, message))
}

/// wgpu numbers each group's entries from zero, in the order of their bindings.
fn vulkan_bindings(layout: &Layout) -> FxHashMap<Binding, u32> {
    let mut next_in_group = FxHashMap::default();
    let mut entries = Vec::from_iter(layout);
    entries.order_by(|&(&place, _)| place);
    let number = |(&place, &entry): (&Binding, &WgpuEntry)| {
        let next: &mut u32 = next_in_group.entry(place.group).or_default();
        let taken = if entry == WgpuEntry::ExternalTexture { EXTERNAL_TEXTURE_BINDINGS } else { 1 };
        (place, std::mem::replace(next, *next + taken))
    };
    entries.into_iter().map(number).collect()
}

/// A type, with the value of the override that sizes it if it is such a binding array.
fn evaluated(program: &Program, pipeline: &Pipeline, store: &Store, ty: Type) -> Type {
    let Type::BindingArray { element, count: Count::Override(size) } = ty else { return ty };
    let length = pipeline.constant(program.sizes[size].expression.value).and_then(|value| store.integer(value));
    length.map_or(ty, |length| Type::BindingArray { element, count: Count::Fixed(length as u32) })
}

/// How many descriptors a binding array of type `ty` gets, or why the entry does not fit that type.
fn descriptor_count(entry: Option<&WgpuEntry>, ty: Type) -> Result<Option<NonZeroU32>, String> {
    match (entry, ty) {
        (None, _) => Err("the layout has no entry there".into()),
        (Some(WgpuEntry::ExternalTexture), _) | (_, Type::Texture(Texture { class: TextureClass::External, .. })) => {
            Err("wgpu spreads an external texture over several planes, and shc reads only one".into())
        }
        (Some(WgpuEntry::Array(count)), Type::BindingArray { count: Count::Fixed(length), .. })
            if count.get() < length =>
        {
            Err(format!("the layout has {count} descriptors there, not {length}"))
        }
        (Some(&WgpuEntry::Array(count)), Type::BindingArray { .. }) => Ok(Some(count)),
        (Some(WgpuEntry::Array(_)), _) => Err("the layout has an array there".into()),
        (Some(WgpuEntry::Single), Type::BindingArray { .. }) => Err("the layout's entry there has no count".into()),
        (Some(WgpuEntry::Single), _) => Ok(None),
    }
}

#[cold]
fn mismatch(program: &Program, global: &Global, Binding { group, binding }: Binding, problem: &str) -> Diagnostic {
    let name = quote(program.names.text(global.name.symbol));
    Diagnostic::error(WGPU_LAYOUT, global.name.span, format!("{name} cannot be bound at {group}:{binding}: {problem}"))
}
