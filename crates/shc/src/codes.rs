//! The diagnostic codes that the library itself reports.

shc_frontend::codes! {
    IO = "io": "A file could not be read or written.",
    INVALID_OPTION = "invalid-option": "An option's value cannot be used, such as an unknown diagnostic rule.",
    INVALID_MANIFEST = "invalid-manifest": "A `wesl.toml` is malformed, or is of an edition that shc does not know.",
    INVALID_REMAP = "invalid-remap": "A binding remap matches no resource, or puts two resources of one entry point in one place.",
    SPIRV_LIMIT = "spirv-limit": "The module would exceed one of SPIR-V's universal limits.",
    INVALID_SPIRV = "invalid-spirv": "A SPIR-V module given to shc breaks a rule, or uses something that the validator cannot check.",
    OMITTED = "omitted": "Counts the diagnostics that did not fit in a report.",
    INTERNAL = "internal": "A fault in shc itself, such as its own output failing validation.",
}
