//! The diagnostic codes that the library itself reports.

shc_base::codes! {
    IO = "io": "A file could not be read or written.",
    INVALID_OPTION = "invalid-option": "An option or argument cannot be used, such as an unknown diagnostic rule, or two inputs with one output.",
    INVALID_MANIFEST = "invalid-manifest": "A `wesl.toml` is malformed, or is of an edition that shc does not know.",
    INVALID_REMAP = "invalid-remap": "A binding remap matches no resource, or puts two resources of one entry point in one place.",
    WGPU_LAYOUT = "wgpu-layout": "A resource does not fit the bind group layouts that were given for wgpu's passthrough.",
    SPIRV_LIMIT = "spirv-limit": "The module would exceed one of SPIR-V's universal limits, or it or its reflection would be over 128 MiB.",
    INEXPRESSIBLE = "inexpressible": "The program cannot be written as one file of plain WGSL.",
    INVALID_SPIRV = "invalid-spirv": "A SPIR-V module given to shc breaks a rule, or uses something that the validator cannot check.",
    DENIED_WARNINGS = "denied-warnings": "The shader has warnings, and the options deny them.",
    UNUSED_DEFINITION = "unused-definition": "No file mentions a definition, and one mentions a name that is spelled almost the same.",
    OMITTED = "omitted": "Counts the diagnostics that did not fit in a report.",
    INTERNAL = "internal": "A fault in shc itself, such as its own output failing validation.",
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::{env, fs};

    const HEADING: &str = "| Code | Meaning |\n|---|---|\n";

    /// `SHC_BLESS=1` rewrites the table, which ends the page.
    #[test]
    fn the_manual_lists_every_code_once() {
        let mut codes = [shc_frontend::codes::ALL, shc_sema::codes::ALL, shc_lower::codes::ALL, super::ALL].concat();
        codes.sort_by_key(|(code, _)| code.0);
        assert_eq!(
            BTreeSet::from_iter(codes.iter().map(|(code, _)| code.0)).len(),
            codes.len(),
            "two stages share a code"
        );
        let table: String = codes
            .iter()
            .map(|(code, meaning)| format!("| `{}` | {} |\n", code.0, meaning.replace('|', "\\|")))
            .collect();

        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/diagnostics.md");
        let page = fs::read_to_string(path).unwrap();
        let (prose, listed) = page.split_once(HEADING).unwrap();
        if env::var_os("SHC_BLESS").is_some() {
            fs::write(path, format!("{prose}{HEADING}{table}")).unwrap();
        } else {
            assert_eq!(listed, table, "refresh it with `SHC_BLESS=1 cargo test -p shc --lib`");
        }
    }
}
