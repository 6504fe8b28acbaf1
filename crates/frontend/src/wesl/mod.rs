//! The WESL linker: many modules in, one plain syntax tree out.
//!
//! A [`ParsedModule`] holds every branch of its file's conditions and is never changed, so any number of links can
//! share it. A link starts from the root module's declarations and copies each one that they reach into a new tree.
//! While copying, it leaves out what a false condition governs, moves spans into the program's offset space, and
//! points each reference at a fresh symbol for the declaration it means. So no local, builtin or other module's name
//! can capture a reference, and later stages know nothing of modules.
//!
//! A condition is decided only when the link depends on it, which keeps [`Linked::consulted`] small.

mod copy;
mod filters;
mod flags;
mod items;
mod modules;
mod names;
mod parsed;
mod removed;
mod resolve;
mod scope;
mod spelling;
mod survey;
mod trace;
mod visibility;
mod wildcards;

use std::collections::VecDeque;
use std::sync::Arc;

use flags::Flags;
use items::{Item, ItemId};
use modules::{Module, ModuleId};
use names::Rivals;
pub use parsed::{ImportSyntax, ParsedModule};
pub use removed::Removed;
use rustc_hash::{FxHashMap, FxHashSet};
use shc_base::arena::{Arena, Id};
use shc_base::{Diagnostic, MAX_DIAGNOSTICS, Severity, SourceMap};
pub use survey::Survey;
pub use trace::{Reference, Target, Trace, TracedImport, TracedModule};
use visibility::Use;

use crate::ast::Ast;
use crate::syntax::rules::Filters;
pub use crate::syntax::rules::Rule;
use crate::{Parsed, codes};

/// The package whose items are the caller's definitions.
const CONSTANTS: &str = "constants";

/// Supplies the modules that a program refers to.
pub trait Resolver {
    /// `path` is a package's name followed by the modules within it. The name alone means its `package.wesl`.
    /// An error is shown to the user as a note, so it should say where the module was looked for.
    fn resolve(&self, path: &[&str]) -> Result<Arc<ParsedModule>, String>;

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
    /// The last definition of a name holds.
    pub defines: &'a [(String, Value)],
    /// Whether a flag that is not defined is an error. Otherwise it is false.
    pub strict_features: bool,
    /// Severities that take the place of every module's `diagnostic` directives. `None` is `off`.
    pub filters: &'a [(Rule, Option<Severity>)],
    /// Whether a name is one of WGSL's own.
    pub is_builtin: fn(&str) -> bool,
    /// Whether a name, with any `vendor.` before it, is that of a diagnostic rule of a later stage.
    pub is_rule: fn(&str) -> bool,
    /// Whether to fill in [`Linked::trace`].
    pub trace: bool,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            root_path: &["package"],
            defines: &[],
            strict_features: false,
            filters: &[],
            is_builtin: |_| false,
            is_rule: |_| false,
            trace: false,
        }
    }
}

pub struct Linked {
    /// Every file that was read, the root first.
    pub sources: SourceMap<'static>,
    /// The program, with the errors of parsing and of linking. A name that could not be linked is an error node.
    pub parsed: Parsed,
    pub warnings: Vec<Diagnostic>,
    pub removed: Removed,
    /// The definitions whose value or absence was looked at, in the order of their first use. Options that agree on
    /// them give this same result.
    pub consulted: Vec<String>,
    pub trace: Option<Trace>,
}

/// Links `root` with all that it refers to.
pub fn link(root: Arc<ParsedModule>, resolver: &dyn Resolver, options: &Options) -> Linked {
    let mut linker = Linker {
        resolver,
        options,
        flags: Flags::new(options.defines),
        filters: options.filters.iter().copied().collect(),
        ast: Ast::default(),
        sources: SourceMap::default(),
        modules: Arena::default(),
        by_path: FxHashMap::default(),
        by_file: FxHashMap::default(),
        packages_with_visibility: FxHashSet::default(),
        wildcard_sources: FxHashMap::default(),
        items: Arena::default(),
        constants: FxHashMap::default(),
        reached: Vec::new(),
        uses: Vec::new(),
        rivals: VecDeque::new(),
        removed: Removed::default(),
        trace: options.trace.then(Trace::default),
        errors: Vec::new(),
        warnings: Vec::new(),
        is_garbled: false,
    };
    match linker.add_module(options.root_path.join("::"), root, None) {
        Ok(root) => linker.link_from(root),
        Err(Reported) => linker.is_garbled = true,
    }
    let Linker { ast, sources, flags, removed, trace, mut errors, warnings, is_garbled, .. } = linker;
    shc_base::sort_by_position(&mut errors);
    // An undecided condition may have removed anything.
    let is_undecided = |error: &Diagnostic| [codes::UNSET_FEATURE, codes::INVALID_CONDITION].contains(&error.code);
    let is_garbled = is_garbled || errors.len() >= MAX_DIAGNOSTICS || errors.iter().any(is_undecided);
    Linked { sources, parsed: Parsed { ast, errors, is_garbled }, warnings, removed, consulted: flags.consulted, trace }
}

const ROOT: ModuleId = Id::new(0);

/// Stands for a failure whose error has been recorded.
#[derive(Clone, Copy)]
struct Reported;

struct Linker<'a> {
    resolver: &'a dyn Resolver,
    options: &'a Options<'a>,
    flags: Flags<'a>,
    filters: Filters,

    modules: Arena<Module>,
    by_path: FxHashMap<String, Result<ModuleId, Reported>>,
    by_file: FxHashMap<String, Result<ModuleId, Reported>>,
    /// Any other package predates visibility and exports everything.
    packages_with_visibility: FxHashSet<String>,
    /// For each name, the modules that bind it, among those that some module imports with `*`.
    wildcard_sources: FxHashMap<String, Vec<ModuleId>>,

    /// The declarations of every module that was loaded, and the caller's constants.
    items: Arena<Item>,
    constants: FxHashMap<String, ItemId>,
    /// The items of the linked program, in the order they were found.
    reached: Vec<ItemId>,
    /// References between modules. Their visibility is judged once it is known which packages use it.
    uses: Vec<Use>,
    /// Judged last, since that may read modules that the program does not need.
    rivals: VecDeque<Rivals>,

    /// The linked program. It gets its declarations last, once their order is known.
    ast: Ast,
    sources: SourceMap<'static>,
    removed: Removed,
    trace: Option<Trace>,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    is_garbled: bool,
}

impl Linker<'_> {
    fn link_from(&mut self, root: ModuleId) {
        self.expose(root);
        let (mut next, mut scratch) = (0, copy::Scratch::default());
        while let Some(&item) = self.reached.get(next).filter(|_| self.errors.len() < MAX_DIAGNOSTICS) {
            self.copy_item(item, &mut scratch);
            next += 1;
        }
        self.check_rivals();
        self.check_visibility();
        self.spell_items();
        self.assemble();
        self.finish_trace();
    }

    fn report(&mut self, diagnostic: Diagnostic) -> Reported {
        let list = if diagnostic.severity == Severity::Error { &mut self.errors } else { &mut self.warnings };
        if list.len() < MAX_DIAGNOSTICS && list.iter().all(|earlier| earlier.span != diagnostic.span) {
            list.push(diagnostic);
        }
        Reported
    }
}

/// `path` as written in the module `from`, with a package's name in place of `package` or `super`. Absent if there
/// are too many `super`s.
pub fn absolute(from: &str, path: &str, resolver: &dyn Resolver) -> Option<String> {
    let (package, mut segments) = (package_of(from), path.split("::").peekable());
    let mut base = segments.next_if_eq(&"package").map(|_| package);
    while segments.next_if_eq(&"super").is_some() {
        base = Some(base.unwrap_or(from).rsplit_once("::")?.0);
    }
    let base = base.or_else(|| segments.next().map(|name| resolver.renamed(package, name).unwrap_or(name)));
    Some(base.into_iter().chain(segments).collect::<Vec<_>>().join("::"))
}

fn package_of(module: &str) -> &str {
    module.split(':').next().unwrap_or_default()
}
