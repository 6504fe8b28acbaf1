//! `shc_options`, and the numbers that stand for choices.

use std::ffi::{CString, c_char, c_void};
use std::num::NonZero;
use std::{io, ptr};

use shc::{BindingCount, Dialect, Feature, Lowering, OptLevel, Options, Resolver, Severity, Source, Target, spirv};

use crate::result::{SHC_OK, SHC_UNUSABLE};
use crate::{free, sized_text, string};

/// A table whose order is part of the ABI: a value's number is its place, and the header calls it by its name.
pub type Numbered<T> = &'static [(&'static str, T)];

pub fn numbered<T: Copy>(table: Numbered<T>, number: u32) -> Option<T> {
    table.get(number as usize).map(|&(_, value)| value)
}

const TARGETS: Numbered<Target> = &[
    ("SHC_TARGET_VULKAN_1_1", Target::Vulkan1_1),
    ("SHC_TARGET_VULKAN_1_2", Target::Vulkan1_2),
    ("SHC_TARGET_VULKAN_1_3", Target::Vulkan1_3),
    ("SHC_TARGET_VULKAN_1_4", Target::Vulkan1_4),
];

const DIALECTS: Numbered<Dialect> = &[("SHC_DIALECT_WGSL", Dialect::Wgsl), ("SHC_DIALECT_WGPU", Dialect::Wgpu)];

const SWITCHES: Numbered<fn(Options, bool) -> Options> = &[
    ("SHC_SWITCH_OPTIMIZE", |options, on| options.opt_level(if on { OptLevel::Default } else { OptLevel::None })),
    ("SHC_SWITCH_VALIDATE", Options::validate),
    ("SHC_SWITCH_BOUNDS_CHECKS", Options::bounds_checks),
    ("SHC_SWITCH_WORKGROUP_ZEROING", Options::workgroup_zeroing),
    ("SHC_SWITCH_DIVISION_GUARDS", Options::division_guards),
    ("SHC_SWITCH_LOOP_BOUNDING", Options::loop_bounding),
    ("SHC_SWITCH_FLIP_Y", Options::flip_y),
    ("SHC_SWITCH_DEBUG_INFO", Options::debug_info),
    ("SHC_SWITCH_SPEC_CONSTANTS", Options::spec_constants),
    ("SHC_SWITCH_REFLECT", Options::reflect),
    ("SHC_SWITCH_WESL", Options::wesl),
    ("SHC_SWITCH_STRICT_FEATURES", Options::strict_features),
    ("SHC_SWITCH_POINT_SIZE", Options::point_size),
    ("SHC_SWITCH_DENY_WARNINGS", Options::deny_warnings),
];

const FEATURES: Numbered<Feature> = &[
    ("SHC_FEATURE_UNIFORM_BUFFER_STANDARD_LAYOUT", Feature::UniformBufferStandardLayout),
    ("SHC_FEATURE_SCALAR_BLOCK_LAYOUT", Feature::ScalarBlockLayout),
    ("SHC_FEATURE_INTEGER_DOT_PRODUCT", Feature::IntegerDotProduct),
    ("SHC_FEATURE_INTEGER_FUNCTIONS2", Feature::IntegerFunctions2),
    ("SHC_FEATURE_ZERO_INITIALIZE_WORKGROUP_MEMORY", Feature::ZeroInitializeWorkgroupMemory),
    ("SHC_FEATURE_ROBUST_BUFFER_ACCESS2", Feature::RobustBufferAccess2),
    ("SHC_FEATURE_ROBUST_IMAGE_ACCESS2", Feature::RobustImageAccess2),
];

const LOWERINGS: Numbered<Lowering> =
    &[("SHC_LOWERING_BITFIELD", Lowering::Bitfield), ("SHC_LOWERING_SIGN", Lowering::Sign)];

pub const SEVERITIES: Numbered<Option<Severity>> = &[
    ("SHC_SEVERITY_OFF", None),
    ("SHC_SEVERITY_INFO", Some(Severity::Info)),
    ("SHC_SEVERITY_WARNING", Some(Severity::Warning)),
    ("SHC_SEVERITY_ERROR", Some(Severity::Error)),
];

pub const SHC_BINDING_COUNT_UNCHECKED: u32 = 4294967295;

#[derive(Clone, Default)]
pub struct shc_options {
    pub options: Options,
    target: Target,
    features: Vec<Feature>,
}

impl shc_options {
    pub fn environment(&self) -> spirv::Environment {
        self.features.iter().copied().fold(self.target.into(), spirv::Environment::feature)
    }
}

/// Applies a builder method, if there are options and `argument` was good.
unsafe fn update<T>(options: *mut shc_options, argument: Option<T>, apply: impl FnOnce(Options, T) -> Options) -> u32 {
    let (Some(shc_options { options, .. }), Some(argument)) = (unsafe { options.as_mut() }, argument) else {
        return SHC_UNUSABLE;
    };
    *options = apply(std::mem::take(options), argument);
    SHC_OK
}

#[unsafe(no_mangle)]
pub extern "C" fn shc_options_new() -> *mut shc_options {
    Box::into_raw(Box::default())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_options_clone(options: *const shc_options) -> *mut shc_options {
    Box::into_raw(Box::new(unsafe { options.as_ref() }.cloned().unwrap_or_default()))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_options_free(options: *mut shc_options) {
    unsafe { free(options) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_options_set_switch(options: *mut shc_options, which: u32, on: bool) -> u32 {
    unsafe { update(options, numbered(SWITCHES, which), |options, set| set(options, on)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_options_set_target(options: *mut shc_options, target: u32) -> u32 {
    let target = numbered(TARGETS, target);
    if let (Some(options), Some(target)) = (unsafe { options.as_mut() }, target) {
        options.target = target;
    }
    unsafe { update(options, target, Options::target) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_options_set_dialect(options: *mut shc_options, dialect: u32) -> u32 {
    unsafe { update(options, numbered(DIALECTS, dialect), Options::dialect) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_options_set_entry(options: *mut shc_options, name: *const c_char) -> u32 {
    unsafe { update(options, string(name).ok(), Options::entry) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_options_set_override(
    options: *mut shc_options,
    name_or_id: *const c_char,
    value: f64,
) -> u32 {
    unsafe { update(options, string(name_or_id).ok(), |options, name| options.override_value(name, value)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_options_set_override_i64(
    options: *mut shc_options,
    name_or_id: *const c_char,
    value: i64,
) -> u32 {
    unsafe { update(options, string(name_or_id).ok(), |options, name| options.override_integer(name, value)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_options_set_override_u64(
    options: *mut shc_options,
    name_or_id: *const c_char,
    value: u64,
) -> u32 {
    unsafe { update(options, string(name_or_id).ok(), |options, name| options.override_integer(name, value)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_options_set_source_name(options: *mut shc_options, name: *const c_char) -> u32 {
    unsafe { update(options, string(name).ok(), Options::source_name) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_options_set_diagnostic(
    options: *mut shc_options,
    rule: *const c_char,
    severity: u32,
) -> u32 {
    let filter = unsafe { string(rule) }.ok().zip(numbered(SEVERITIES, severity));
    unsafe { update(options, filter, |options, (rule, severity)| options.diagnostic(rule, severity)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_options_add_feature(options: *mut shc_options, feature: u32) -> u32 {
    let feature = numbered(FEATURES, feature);
    if let Some(options) = unsafe { options.as_mut() } {
        options.features.extend(feature);
    }
    unsafe { update(options, feature, Options::feature) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_options_add_lowering(options: *mut shc_options, lowering: u32) -> u32 {
    unsafe { update(options, numbered(LOWERINGS, lowering), Options::lower) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_options_remap_binding(
    options: *mut shc_options,
    group: u32,
    binding: u32,
    to_set: u32,
    to_binding: u32,
) -> u32 {
    unsafe {
        update(options, Some((group, binding)), |options, from| options.remap_binding(from, (to_set, to_binding)))
    }
}

/// Zero is refused, so that a count that was never filled in does not switch a check off.
fn binding_count(count: u32) -> Option<BindingCount> {
    match count {
        SHC_BINDING_COUNT_UNCHECKED => Some(BindingCount::Unchecked),
        _ => NonZero::new(count).map(BindingCount::Fixed),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_options_set_binding_count(
    options: *mut shc_options,
    group: u32,
    binding: u32,
    count: u32,
) -> u32 {
    unsafe { update(options, binding_count(count), |options, n| options.binding_count(Some((group, binding)), n)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_options_set_default_binding_count(options: *mut shc_options, count: u32) -> u32 {
    unsafe { update(options, binding_count(count), |options, n| options.binding_count(None, n)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_options_define_flag(options: *mut shc_options, name: *const c_char, value: bool) -> u32 {
    unsafe { update(options, string(name).ok(), |options, name| options.define(name, value)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_options_define_int(options: *mut shc_options, name: *const c_char, value: i64) -> u32 {
    unsafe { update(options, string(name).ok(), |options, name| options.define(name, value)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_options_define_float(options: *mut shc_options, name: *const c_char, value: f64) -> u32 {
    unsafe { update(options, string(name).ok(), |options, name| options.define(name, value)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_options_add_package(
    options: *mut shc_options,
    name: *const c_char,
    folder: *const c_char,
) -> u32 {
    unsafe {
        update(options, string(name).ok().zip(string(folder).ok()), |options, (name, folder)| {
            options.package(name, folder)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_options_add_resolver(
    options: *mut shc_options,
    resolver: Option<shc_resolver>,
    user: *mut c_void,
) -> u32 {
    unsafe { update(options, resolver.map(|function| Callback { function, user }), Options::resolver) }
}

#[repr(C)]
pub struct shc_source {
    name: *const c_char,
    text: *const c_char,
    length: usize,
}

pub type shc_resolver = unsafe extern "C" fn(user: *mut c_void, module: *const c_char, source: *mut shc_source) -> bool;

struct Callback {
    function: shc_resolver,
    user: *mut c_void,
}

// The header says that a resolver runs on whichever thread compiles, so sharing `user` is the caller's choice.
unsafe impl Send for Callback {}
unsafe impl Sync for Callback {}

impl Resolver for Callback {
    fn resolve(&self, module: &str) -> io::Result<Option<Source>> {
        let (path, mut source) =
            (CString::new(module)?, shc_source { name: ptr::null(), text: ptr::null(), length: 0 });
        if !unsafe { (self.function)(self.user, path.as_ptr(), &mut source) } {
            return Ok(None);
        }
        let name = if source.name.is_null() { module } else { unsafe { string(source.name) }? };
        Ok(Some(Source::new(name, unsafe { sized_text(source.text, source.length) }?)))
    }
}
