//! What a program could declare and mention under any flags. It tells an option that names something a condition
//! removed from one that names nothing at all.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::parsed::Binding;
use super::{CONSTANTS, ParsedModule, Resolver, absolute};
use crate::ast::{Ast, Declaration, DeclarationKind, ExprKind, VariableKind};
use crate::limits;

/// Every module that some import or path leads to from the root, whether used or removed.
pub struct Survey {
    /// Each with its path.
    modules: Vec<(String, Arc<ParsedModule>)>,
}

impl Survey {
    /// Passes over the modules that cannot be found, and stops at the limit on a program's size.
    pub fn new(root: Arc<ParsedModule>, root_path: &[&str], resolver: &dyn Resolver) -> Self {
        let (mut paths, mut files) = (FxHashSet::default(), FxHashSet::from_iter([root.name().to_owned()]));
        let (mut bytes, mut modules, mut next) = (root.text().len(), vec![(root_path.join("::"), root)], 0);
        while let Some((from, file)) = modules.get(next).cloned() {
            for written in written_paths(&file) {
                let Some(path) = absolute(&from, &written, resolver) else { continue };
                let Some((module, _)) = path.rsplit_once("::") else { continue };
                if bytes <= limits::SOURCE_BYTES
                    && paths.insert(module.to_owned())
                    && let Ok(found) = resolver.resolve(&Vec::from_iter(module.split("::")))
                    && files.insert(found.name().to_owned())
                {
                    bytes += found.text().len();
                    modules.push((module.to_owned(), found));
                }
            }
            next += 1;
        }
        Self { modules }
    }

    /// The names of the flags, and of the definitions that are read through `constants`. Some may repeat.
    pub fn mentioned(&self) -> Vec<String> {
        let mut names = Vec::new();
        for (_, file) in &self.modules {
            names.extend(file.flags().map(|(name, _)| name.to_owned()));
            let constant = |path: String| Some(path.strip_prefix(CONSTANTS)?.strip_prefix("::")?.to_owned());
            names.extend(written_paths(file).filter_map(constant));
        }
        names
    }

    /// The names of the overrides that have this name, path or decimal `@id`.
    pub fn overrides<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a str> {
        let declared = self.declarations().filter_map(move |(module, ast, declaration)| {
            let DeclarationKind::Variable(id) = declaration.kind else { return None };
            let (variable, bare) =
                (ast.variables[id], key.strip_prefix(module).and_then(|rest| rest.strip_prefix("::")));
            let name = ast.names.text(variable.name.symbol);
            let is_meant =
                name == bare.unwrap_or(key) || key.parse().is_ok_and(|number| may_have(ast, declaration, "id", number));
            (variable.kind == VariableKind::Override && is_meant).then_some(name)
        });
        declared.chain(self.reexports(key).then_some(key))
    }

    pub fn has_resource(&self, group: u32, binding: u32) -> bool {
        self.declarations().any(|(_, ast, declaration)| {
            may_have(ast, declaration, "group", group) && may_have(ast, declaration, "binding", binding)
        })
    }

    /// Only an import with a condition counts: any other is in every link, which knows what it leads to.
    fn reexports(&self, name: &str) -> bool {
        let root = &self.modules[0].1;
        let is_removable = |binding| matches!(binding, Binding::Import(id) if root.header.is_reexport(id) && root.modifiers(binding).condition.is_some());
        root.ast().names.find(name).is_some_and(|name| root.candidates(name).any(is_removable))
    }

    fn declarations(&self) -> impl Iterator<Item = (&str, &Ast, &Declaration)> {
        self.modules.iter().flat_map(|(path, file)| {
            file.ast().declarations.iter().map(|declaration| (path.as_str(), file.ast(), declaration))
        })
    }
}

/// Whether the attribute's argument is `number`, or an expression that could be.
fn may_have(ast: &Ast, declaration: &Declaration, attribute: &str, number: u32) -> bool {
    let found = ast.attributes[declaration.attributes].iter().find(|found| ast.names.text(found.name) == attribute);
    let argument = found.and_then(|found| ast.expr_lists[found.args?].first());
    argument.is_some_and(|&id| !matches!(ast.exprs[id].kind, ExprKind::Int(_, value) if value != i64::from(number)))
}

/// The path of each declaration that the file may refer to. A wildcard's ends in `*`.
fn written_paths(file: &ParsedModule) -> impl Iterator<Item = String> {
    let imports = file.imports().map(|import| if import.name.is_some() { import.path } else { import.path + "::*" });
    let ast = file.ast();
    let mut seen = FxHashSet::default();
    let in_place = ast.exprs.iter().filter_map(move |expr| {
        let (ExprKind::Name(name) | ExprKind::Templated { name, .. }) = expr.kind else { return None };
        ast.names.text(name).split_once("::").filter(|_| seen.insert(name))
    });
    imports.chain(in_place.flat_map(move |(first, rest)| {
        // An import may stand for the first segment. Beyond a few of one name, they only repeat each other.
        const MOST_MEANINGS: usize = 8;
        let bindings = ast.names.find(first).into_iter().flat_map(|name| file.candidates(name)).take(MOST_MEANINGS);
        let prefixes = bindings.filter_map(|binding| match binding {
            Binding::Import(id) => Some(file.header.path(id, &ast.names)),
            Binding::Declaration(_) => None,
        });
        prefixes.chain([first.to_owned()]).map(move |prefix| format!("{prefix}::{rest}"))
    }))
}
