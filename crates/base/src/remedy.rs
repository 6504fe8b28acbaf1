//! Fixes that lie in the caller's options and not in the source.

/// A change of options that would put a diagnostic right. The stages know nothing of flags, so the `shc` crate words
/// each of these.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// Read the source as WESL.
    TurnOnWesl,
    /// Set a flag, so that a condition keeps what it now removes.
    SetFlag,
    /// Give this flag a value, since none is assumed.
    DecideFlag { name: String },
    /// Define `constants::name`.
    DefineConstant { name: String },
    /// Change the source as `help` says, or leave it and read it in wgpu's dialect.
    RewriteOrUseWgpuDialect { help: String },
    /// Write `@if` for a preprocessor's conditional, and set its flag.
    ReplaceIfdef,
    /// Read a definition through `constants`, in place of a preprocessor's macro.
    ReplaceMacro,
    /// Add an entry point, or only check the module.
    AddEntryPoint,
    /// Give the override a value of the type `ty`, or make it a specialization constant.
    SupplyOverride { name: String, ty: String },
    /// Build each entry point alone, or for a target where each has its own workgroup size.
    SeparateEntryPoints,
    /// Say how long the runtime-sized binding array declared here is.
    GiveBindingCount { group: u32, binding: u32 },
    /// Read the source in wgpu's dialect.
    UseWgpuDialect,
    /// Build for this version of Vulkan, such as `1.2`, or a later one.
    RaiseTarget { version: &'static str },
}
