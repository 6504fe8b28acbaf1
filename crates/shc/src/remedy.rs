//! The words for each fix that lies in the options. They name the command line's flags, which the manual pairs with
//! the library's methods.

use shc_base::{Remedy, quote};

pub(crate) fn help(remedy: Remedy) -> String {
    match remedy {
        Remedy::TurnOnWesl => "to use WESL, give the file the extension `.wesl` or pass `--wesl`".into(),
        Remedy::SetFlag => "a condition removes it; set flags with `-D`".into(),
        Remedy::DecideFlag { name } => {
            format!("pass {} or {}", quote(&format!("-D {name}")), quote(&format!("-D {name}=false")))
        }
        Remedy::DefineConstant { name } => format!("give it a value with {}", quote(&format!("-D {name}=VALUE"))),
        Remedy::RewriteOrUseWgpuDialect { help } => format!("{help}; or pass `--dialect wgpu`"),
        Remedy::ReplaceIfdef => {
            "a `.wesl` file can write `@if(FLAG)` before a declaration or statement; set the flag with `-D FLAG`".into()
        }
        Remedy::ReplaceMacro => {
            "run the project's preprocessor first; a `.wesl` file can read `-D NAME=3` as `constants::NAME`".into()
        }
        Remedy::AddEntryPoint => {
            "mark a function `@vertex`, `@fragment` or `@compute`; to only check a module, use `shc check`".into()
        }
        Remedy::SupplyOverride { name, ty } => {
            let flag = quote(&format!("--override {name}=<{ty}>"));
            format!("pass {flag}, or leave it to the driver with `--spec-constants`")
        }
        Remedy::SeparateEntryPoints => {
            "build one entry point at a time with `--entry`, or use `--target vulkan1.3`".into()
        }
        Remedy::GiveBindingCount { group, binding } => format!(
            "pass `--binding-count {group}:{binding}=N` with the number of descriptors in the layout, or `unchecked` \
             for N to trust the index"
        ),
        Remedy::UseWgpuDialect => "this is part of wgpu's dialect; pass `--dialect wgpu`".into(),
        Remedy::RaiseTarget { version } => format!("pass `--target vulkan{version}` or a later one"),
    }
}
