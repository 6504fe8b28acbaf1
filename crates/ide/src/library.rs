//! Tells a module that is only there to be imported from a shader, without checking either.

use shc_base::Dialect;
use shc_frontend::ast::{Declaration, DeclarationKind};
use shc_frontend::wesl::ParsedModule;

/// All that a function may have if it is no entry point. Conditions are not in the tree.
const HELPERS_ATTRIBUTES: [&str; 2] = ["diagnostic", "must_use"];

/// Whether a text surely neither declares nor re-exports an entry point, under any flags. A syntax error or a
/// misspelled attribute may hide one.
pub fn is_library(text: &str) -> bool {
    let module = ParsedModule::new(String::new(), text.into(), Dialect::Wgpu);
    let ast = module.ast();
    let may_be_entry_point = |declaration: &Declaration| {
        let mut names = ast.attributes[declaration.attributes].iter().map(|attribute| ast.names.text(attribute.name));
        matches!(declaration.kind, DeclarationKind::Function(_))
            && names.any(|name| !HELPERS_ATTRIBUTES.contains(&name))
    };
    module.errors().is_empty()
        && !module.imports().any(|import| import.is_public)
        && !ast.declarations.iter().any(may_be_entry_point)
}
