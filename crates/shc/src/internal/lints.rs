//! The names of the lints. `shc-ide` implements them, but options and manifests may name them in any build.

use shc_base::Code;

shc_base::codes! {
    MISSING_MODULE = "missing-module": "An import that nothing uses leads to no module or declaration.",
    STRUCT_PADDING = "struct-padding": "Another order of its members would make a structure much smaller.",
    UNREACHABLE_CODE = "unreachable-code": "Statements follow one that never completes.",
    UNSUPPLIED_INPUT = "unsupplied-input": "No vertex entry point of the file writes an input of a fragment entry point.",
    UNUSED_BINDING = "unused-binding": "Nothing mentions a resource.",
    UNUSED_FUNCTION = "unused-function": "Nothing calls a function.",
    UNUSED_IMPORT = "unused-import": "Nothing mentions an import.",
    UNUSED_PARAMETER = "unused-parameter": "A function never mentions one of its parameters.",
    UNUSED_VALUE = "unused-value": "A value is written to a variable and never read.",
    UNUSED_VARIABLE = "unused-variable": "Nothing mentions a variable, a `let` or a local `const`.",
    VAR_COULD_BE_LET = "var-could-be-let": "A `var` never changes.",
    WORKGROUP_LIMIT = "workgroup-limit": "A workgroup is larger, or uses more memory, than Vulkan guarantees.",
}

/// The lint that a rule names, with its meaning: as `shc.unused_import`, `unused_import` or `unused-import`.
pub fn find(rule: &str) -> Option<(Code, &'static str)> {
    let code = rule.strip_prefix("shc.").unwrap_or(rule).replace('_', "-");
    ALL.iter().copied().find(|(known, _)| known.0 == code)
}

/// As a `diagnostic` filter spells it.
pub fn rule(code: Code) -> String {
    format!("shc.{}", code.0.replace('-', "_"))
}
