//! Every choice that a caller can make.

use std::fmt;
use std::sync::Arc;

use shc_ir::Gates;
use shc_types::Binding;

use crate::{BindingCount, Feature, Lowering, Resolver, Severity, Target, WgpuEntry};

/// How much to optimise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OptLevel {
    /// The quickest compile: `-O0`.
    None,
    /// Smaller output for a little more time: `-O1`.
    #[default]
    Default,
}

/// Which language a shader is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// Exactly WGSL, and the extensions that the source enables.
    #[default]
    Wgsl,
    /// What wgpu accepts: its extensions need no `enable`, and what it lets through is a warning and not an error.
    Wgpu,
}

/// The value of a WESL [definition](Options::define).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Define {
    /// A flag for `@if`.
    Flag(bool),
    /// An abstract integer in `constants`.
    Int(i64),
    /// An abstract float in `constants`.
    Float(f64),
}

impl Define {
    /// A key that is equal only for values that no shader can tell apart, which `0.0` and `-0.0` are not.
    pub(crate) fn bits(self) -> (u8, u64) {
        match self {
            Self::Flag(flag) => (0, flag.into()),
            Self::Int(number) => (1, number as u64),
            Self::Float(number) => (2, number.to_bits()),
        }
    }
}

/// As the command line takes it: `true`, `3` or `3.0`.
impl fmt::Display for Define {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Int(number) => number.fmt(f),
            Self::Float(number) => write!(f, "{number:?}"),
        }
    }
}

macro_rules! define_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Define {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}
define_from!(bool => Flag, i32 => Int, u32 => Int, i64 => Int, f32 => Float, f64 => Float);

/// How to read a shader, and what to make of it.
///
/// The defaults build every entry point for Vulkan 1.1, optimised and validated, with WGSL's safety measures on.
///
/// ```
/// let options = shc::Options::default().entry("main").override_value("GAIN", 2.5).flip_y(true);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) source_name: Option<String>,
    pub(crate) filters: Vec<(String, Option<Severity>)>,
    pub(crate) deny_warnings: bool,
    pub(crate) wesl: bool,
    pub(crate) defines: Vec<(String, Define)>,
    /// How many of the last `defines` come from the project and not from the caller.
    pub(crate) project_defines: usize,
    pub(crate) strict_features: bool,
    pub(crate) dialect: shc_base::Dialect,
    /// If not, the project may choose it.
    pub(crate) is_dialect_given: bool,
    pub(crate) cache: Option<crate::SourceCache>,
    pub(crate) resolvers: Vec<SharedResolver>,
    #[cfg(feature = "fs")]
    pub(crate) packages: crate::FileResolver,

    pub(crate) entry: Option<String>,
    pub(crate) overrides: Vec<(String, shc_sema::OverrideValue)>,
    pub(crate) spec_constants: bool,
    pub(crate) opt_level: OptLevel,
    pub(crate) target: Target,
    pub(crate) code: shc_ir::Options,
    pub(crate) wgpu_layout: Option<crate::wgpu::Layout>,
    pub(crate) unvalidated: bool,
    pub(crate) reflect: bool,
    pub(crate) minify: bool,
}

#[derive(Clone)]
pub(crate) struct SharedResolver(pub Arc<dyn Resolver>);

impl fmt::Debug for SharedResolver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Resolver")
    }
}

/// Gives `key` a value, in place of any that it had.
pub(crate) fn set<V>(pairs: &mut Vec<(String, V)>, key: String, value: V) {
    pairs.retain(|(other, _)| *other != key);
    pairs.push((key, value));
}

impl Options {
    /// The filters of one stage, which knows its own rules by name.
    pub(crate) fn filters<R>(
        &self,
        rule: impl Fn(&str) -> Option<R>,
    ) -> impl Iterator<Item = (R, Option<shc_base::Severity>)> {
        let internal = |severity| match severity {
            Severity::Error => shc_base::Severity::Error,
            Severity::Warning => shc_base::Severity::Warning,
            Severity::Info => shc_base::Severity::Info,
        };
        self.filters.iter().filter_map(move |(name, severity)| Some((rule(name)?, severity.map(internal))))
    }
}

/// # Reading the source
///
/// These apply when a shader is checked. [`Shader::compile`](crate::Shader::compile) cannot apply them again, and
/// fails for a definition that would have changed the shader.
impl Options {
    /// Names a source that is given as text, for diagnostics and debug information. The default is `<source>`.
    pub fn source_name(mut self, name: impl Into<String>) -> Self {
        self.source_name = Some(name.into());
        self
    }

    /// Acts as if the shader began with `diagnostic(severity, rule);`, in place of its own. `None` is `off`.
    ///
    /// The rules are WGSL's, such as `derivative_uniformity`, WESL's, such as `builtin_shadow`, and one for each warning
    /// of a [`Dialect`], named as its code is. Checking fails for any other.
    pub fn diagnostic(mut self, rule: impl Into<String>, severity: Option<Severity>) -> Self {
        set(&mut self.filters, rule.into(), severity);
        self
    }

    /// Sets the language to read.
    pub fn dialect(mut self, dialect: Dialect) -> Self {
        self.is_dialect_given = true;
        self.dialect = match dialect {
            Dialect::Wgsl => shc_base::Dialect::Wgsl,
            Dialect::Wgpu => shc_base::Dialect::Wgpu,
        };
        self
    }

    /// Rejects a shader that has any warning.
    pub fn deny_warnings(mut self, on: bool) -> Self {
        self.deny_warnings = on;
        self
    }

    /// Reads the source as WESL. A `.wesl` file is always read so.
    pub fn wesl(mut self, on: bool) -> Self {
        self.wesl = on;
        self
    }

    /// Supplies `constants::NAME` to WESL, and sets a flag for `@if` unless the value is false or zero.
    ///
    /// Checking fails if the name is not one that a shader can write.
    pub fn define(mut self, name: impl Into<String>, value: impl Into<Define>) -> Self {
        set(&mut self.defines, name.into(), value.into());
        self
    }

    /// Makes it an error for `@if` to name a flag that is not defined. By default such a flag is false.
    pub fn strict_features(mut self, on: bool) -> Self {
        self.strict_features = on;
        self
    }

    /// Shares parsed WESL modules with the other builds that are given this cache.
    pub fn cache(mut self, cache: crate::SourceCache) -> Self {
        self.cache = Some(cache);
        self
    }

    /// Adds a place to find WESL modules. Resolvers are asked in the order added, and before any package's folder.
    pub fn resolver(mut self, resolver: impl Resolver + 'static) -> Self {
        self.resolvers.push(SharedResolver(Arc::new(resolver)));
        self
    }

    /// Says which folder holds a WESL package's modules. The root package is named `package`.
    #[cfg(feature = "fs")]
    pub fn package(mut self, name: impl Into<String>, folder: impl Into<std::path::PathBuf>) -> Self {
        self.packages = self.packages.package(name, folder);
        self
    }
}

/// # Generating code
impl Options {
    /// Builds one entry point, not all of them.
    pub fn entry(mut self, name: impl Into<String>) -> Self {
        self.entry = Some(name.into());
        self
    }

    /// Gives a value to the override with this name or decimal `@id`, converted from a double as WebGPU does.
    pub fn override_value(mut self, name: impl Into<String>, value: impl Into<f64>) -> Self {
        set(&mut self.overrides, name.into(), shc_sema::OverrideValue::Float(value.into()));
        self
    }

    /// Like [`override_value`](Self::override_value), and exact for every `i64` and `u64`, which a double is not.
    pub fn override_integer(mut self, name: impl Into<String>, value: impl Into<i128>) -> Self {
        set(&mut self.overrides, name.into(), shc_sema::OverrideValue::Integer(value.into()));
        self
    }

    /// Makes specialization constants of the overrides that are given no value. By default they are baked in.
    pub fn spec_constants(mut self, on: bool) -> Self {
        self.spec_constants = on;
        self
    }

    /// Sets how much to optimise.
    pub fn opt_level(mut self, level: OptLevel) -> Self {
        self.opt_level = level;
        self
    }

    /// Sets the oldest Vulkan that must run the output.
    pub fn target(mut self, target: Target) -> Self {
        self.target = target;
        self.code.target = match target {
            Target::Vulkan1_1 => shc_ir::Target::Vulkan1_1,
            Target::Vulkan1_2 => shc_ir::Target::Vulkan1_2,
            Target::Vulkan1_3 => shc_ir::Target::Vulkan1_3,
            Target::Vulkan1_4 => shc_ir::Target::Vulkan1_4,
        };
        self
    }

    /// Lets the output use an optional feature of the device.
    pub fn feature(mut self, feature: Feature) -> Self {
        match feature {
            Feature::UniformBufferStandardLayout => self.code.uniform_buffer_standard_layout = true,
            Feature::IntegerDotProduct => self.code.gates |= Gates::INTEGER_DOT_PRODUCT,
            Feature::IntegerFunctions2 => self.code.gates |= Gates::INTEGER_FUNCTIONS2,
            Feature::ZeroInitializeWorkgroupMemory => self.code.zero_initialize_workgroup_memory = true,
            Feature::RobustBufferAccess2 => self.code.robust_buffer_access2 = true,
            Feature::RobustImageAccess2 => self.code.robust_image_access2 = true,
            Feature::ScalarBlockLayout => {}
        }
        self
    }

    /// Avoids instructions that a driver gets wrong.
    pub fn lower(mut self, lowering: Lowering) -> Self {
        self.code.gates |= match lowering {
            Lowering::Bitfield => Gates::LOWER_BITFIELD,
            Lowering::Sign => Gates::LOWER_SIGN,
        };
        self
    }

    /// Moves the resource declared at `(group, binding)` to `(set, binding)`.
    ///
    /// It is an error if nothing is declared there under any flags, or if two resources of one entry point end up in one place.
    pub fn remap_binding(mut self, from: (u32, u32), to: (u32, u32)) -> Self {
        let binding = |(group, binding)| Binding { group, binding };
        self.code.remap.push((binding(from), binding(to)));
        self
    }

    /// Gives the length of the runtime-sized binding array declared at `(group, binding)`, or with `None` of every
    /// other such array. A shader that indexes one at run time does not build without a count.
    pub fn binding_count(mut self, array: Option<(u32, u32)>, count: BindingCount) -> Self {
        let count = match count {
            BindingCount::Fixed(count) => shc_ir::BindingCount::Fixed(count),
            BindingCount::Unchecked => shc_ir::BindingCount::Unchecked,
        };
        self.code.binding_counts.push((array.map(|(group, binding)| Binding { group, binding }), count));
        self
    }

    /// Builds for wgpu's `create_shader_module_passthrough`, given **every** entry of the pipeline's bind group layouts
    /// by `(group, binding)`. The module gets the binding numbers that wgpu's Vulkan back end makes of those, and uses
    /// only what that back end enables.
    ///
    /// It is an error if the shader uses a resource that has no fitting entry, if it needs a feature that wgpu never
    /// enables, or with [`Self::spec_constants`].
    pub fn wgpu_passthrough(mut self, entries: impl IntoIterator<Item = ((u32, u32), WgpuEntry)>) -> Self {
        let placed = |((group, binding), entry)| (Binding { group, binding }, entry);
        self.wgpu_layout = Some(entries.into_iter().map(placed).collect());
        self
    }

    /// Writes a point size of 1 in vertex shaders, which a pipeline that draws points needs. On by default.
    pub fn point_size(mut self, on: bool) -> Self {
        self.code.point_size = on;
        self
    }

    /// Negates the y of a vertex shader's position, for an engine that does not flip its viewport. Off by default.
    pub fn flip_y(mut self, on: bool) -> Self {
        self.code.flip_y = on;
        self
    }

    /// Includes names, the source, lines, scopes and variables for a debugger. Off by default.
    pub fn debug_info(mut self, on: bool) -> Self {
        self.code.debug_info = on;
        self
    }

    /// Drops the blanks of [`Shader::wgsl`](crate::Shader::wgsl), and shortens the names that the host does not see.
    /// Off by default.
    pub fn minify(mut self, on: bool) -> Self {
        self.minify = on;
        self
    }

    /// Fills in [`Output::reflection`](crate::Output::reflection). Off by default.
    pub fn reflect(mut self, on: bool) -> Self {
        self.reflect = on;
        self
    }
}

/// # Safety measures
impl Options {
    /// Keeps indices and texel coordinates in range. On by default.
    pub fn bounds_checks(mut self, on: bool) -> Self {
        self.code.bounds_checks = on;
        self
    }

    /// Clears workgroup memory before a compute shader starts. On by default.
    pub fn workgroup_zeroing(mut self, on: bool) -> Self {
        self.code.zero_workgroup_memory = on;
        self
    }

    /// Gives WGSL's results for integer division by zero and its overflow. On by default.
    pub fn division_guards(mut self, on: bool) -> Self {
        self.code.gates.set(Gates::TRUSTED_DIVISION, !on);
        self
    }

    /// Makes every loop end, so that a driver cannot drop checks by reasoning from an endless one. On by default.
    pub fn loop_bounding(mut self, on: bool) -> Self {
        self.code.loop_bounding = on;
        self
    }

    /// Runs the SPIR-V validator on the output. On by default. The source is checked in full either way.
    pub fn validate(mut self, on: bool) -> Self {
        self.unvalidated = !on;
        self
    }
}
