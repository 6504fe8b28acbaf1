//! The WESL linker: many modules in, one plain syntax tree out.
//!
//! Each file is parsed into the same arenas when a reference first leads to it. Every declaration that the root
//! module reaches gets a fresh symbol, and each reference is rewritten to that symbol. So no local, builtin or
//! other module's name can capture it, and later stages know nothing of modules.

mod filters;
mod items;
mod modules;
mod references;
mod removed;
mod resolve;
mod scope;
mod spelling;
mod visibility;
mod wildcards;

use std::collections::VecDeque;

use items::Item;
use modules::{Module, ModuleId, Rivals};
pub use removed::Removed;
use rustc_hash::{FxHashMap, FxHashSet};
use shc_base::arena::{Arena, Id};
use shc_base::{Diagnostic, Dialect, MAX_DIAGNOSTICS, Severity, SourceMap, Symbol};
use visibility::Use;

use crate::ast::Ast;
use crate::syntax::conditions::Features;
use crate::syntax::header::Filters;
pub use crate::syntax::header::Rule;

/// One file.
#[derive(Clone, Debug)]
pub struct ModuleSource {
    /// Shown in diagnostics. Two module paths that give one name are one module.
    pub name: String,
    pub text: String,
}

/// Supplies the modules that a program refers to.
pub trait Resolver {
    /// `path` is a package's name followed by the modules within it. The name alone means its `package.wesl`.
    /// An error is shown to the user as a note, so it should say where the module was looked for.
    fn resolve(&self, path: &[&str]) -> Result<ModuleSource, String>;

    /// The package that `name` stands for in the package `within`, if that is not the one of that name.
    fn renamed(&self, _within: &str, _name: &str) -> Option<&str> {
        None
    }
}

/// What a name is defined as. Each serves as `constants::NAME`, and as a flag that is set unless false or zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    Int(i64),
    Float(f64),
}

#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// The root's module path, such as `["package", "main"]`. Its first segment is what `package` means there.
    pub root_path: &'a [&'a str],
    pub dialect: Dialect,
    /// The last definition of a name holds.
    pub defines: &'a [(String, Value)],
    /// Whether a flag that is not defined is an error. Otherwise it is false.
    pub strict_features: bool,
    /// Severities that take the place of every module's `diagnostic` directives. `None` is `off`.
    pub filters: &'a [(Rule, Option<Severity>)],
    /// Whether a name is one of WGSL's own.
    pub is_builtin: fn(&str) -> bool,
    /// Whether a name is that of a diagnostic rule of a later stage.
    pub is_rule: fn(&str) -> bool,
}

#[derive(Debug)]
pub struct Linked {
    /// Every file that was read, the root first.
    pub sources: SourceMap<'static>,
    pub warnings: Vec<Diagnostic>,
    pub removed: Removed,
    pub ast: Result<Ast, Vec<Diagnostic>>,
}

/// Links `root` with all that it refers to.
pub fn link(root: ModuleSource, resolver: &dyn Resolver, options: &Options) -> Linked {
    let defines: FxHashMap<_, _> = options.defines.iter().map(|(name, value)| (name.as_str(), *value)).collect();
    let is_set = |value| !matches!(value, Value::Bool(false) | Value::Int(0) | Value::Float(0.0));
    let flags = defines.iter().map(|(&name, &value)| (name, is_set(value))).collect();
    let mut linker = Linker {
        resolver,
        features: Features { flags, strict: options.strict_features },
        dialect: options.dialect,
        defines,
        filters: options.filters.iter().copied().collect(),
        is_builtin: options.is_builtin,
        is_rule: options.is_rule,
        ast: Ast::default(),
        sources: SourceMap::default(),
        modules: Arena::default(),
        by_path: FxHashMap::default(),
        by_file: FxHashMap::default(),
        packages_with_visibility: FxHashSet::default(),
        items: Arena::default(),
        constants: FxHashMap::default(),
        reached: Vec::new(),
        wildcard_sources: FxHashMap::default(),
        uses: Vec::new(),
        rivals: VecDeque::new(),
        errors: Vec::new(),
        warnings: Vec::new(),
    };
    let path = if options.root_path.is_empty() { &["package"] } else { options.root_path };
    if let Ok(root) = linker.add_module(path, root, None) {
        linker.link_from(root);
    }
    let removed = linker.removed();
    if linker.errors.is_empty() {
        linker.assemble();
    }
    let Linker { sources, warnings, mut errors, ast, .. } = linker;
    errors.sort_by_key(|error| error.span.map(|span| span.start));
    Linked { sources, warnings, removed, ast: if errors.is_empty() { Ok(ast) } else { Err(errors) } }
}

const ROOT: ModuleId = Id::new(0);

/// Stands for a failure whose error has been recorded.
#[derive(Clone, Copy)]
struct Reported;

struct Linker<'a> {
    resolver: &'a dyn Resolver,
    features: Features<'a>,
    dialect: Dialect,
    defines: FxHashMap<&'a str, Value>,
    filters: Filters,
    is_builtin: fn(&str) -> bool,
    is_rule: fn(&str) -> bool,
    /// Holds every module's declarations until the reached ones are picked out.
    ast: Ast,
    sources: SourceMap<'static>,
    modules: Arena<Module>,
    by_path: FxHashMap<String, Result<ModuleId, Reported>>,
    by_file: FxHashMap<String, Result<ModuleId, Reported>>,
    /// Any other package predates visibility and exports everything.
    packages_with_visibility: FxHashSet<String>,
    /// Parallel to the tree's declarations.
    items: Arena<Item>,
    constants: FxHashMap<&'a str, Id<Item>>,
    /// The items of the linked program, in the order they were found.
    reached: Vec<Id<Item>>,
    /// For each name, the modules that bind it, among those that some module imports with `*`.
    wildcard_sources: FxHashMap<Symbol, Vec<ModuleId>>,
    /// References between modules. Their visibility is judged once it is known which packages use it.
    uses: Vec<Use>,
    /// Judged last, since that may read modules that the program does not need.
    rivals: VecDeque<Rivals>,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

impl Linker<'_> {
    fn link_from(&mut self, root: ModuleId) {
        self.expose(root);
        let (mut next, mut scope) = (0, scope::Scope::default());
        while let Some(&item) = self.reached.get(next).filter(|_| self.errors.len() < MAX_DIAGNOSTICS) {
            self.bind_references(item, &mut scope);
            next += 1;
        }
        self.check_rivals();
        self.check_visibility();
        self.spell_items();
    }

    fn report(&mut self, diagnostic: Diagnostic) -> Reported {
        let list = if diagnostic.severity == Severity::Error { &mut self.errors } else { &mut self.warnings };
        if list.len() < MAX_DIAGNOSTICS && list.iter().all(|earlier| earlier.span != diagnostic.span) {
            list.push(diagnostic);
        }
        Reported
    }
}
