//! What a name may mean under any flags, across files.
//!
//! This follows WESL's rules as the linker does, but through every branch at once, so a name has a set of meanings.
//! It is nearly always one.

mod meaning;
mod members;

use std::rc::Rc;

use rustc_hash::FxHashSet;
use shc_frontend::wesl;
use shc_sema::catalog;

pub(crate) use self::meaning::{Definition, Identity, Meaning};
use crate::analysis::Loader;
use crate::document::Module;
use crate::index::{Bindings, DeclaredId, Import, Name, Role, Visibility};
use crate::{Document, Kind};

/// Bounds one search through re-exports, and so its depth.
const MOST_STEPS: usize = 128;

/// The meanings found so far, each once.
#[derive(Default)]
struct Search {
    found: Vec<Meaning>,
    /// The absolute paths that have been followed, so that a cycle ends.
    followed: FxHashSet<String>,
}

impl Search {
    fn add(&mut self, meaning: Meaning) {
        if self.found.iter().all(|other| other.identity() != meaning.identity()) {
            self.found.push(meaning);
        }
    }
}

impl Document<'_> {
    /// The declarations that give a name in `module` its spelling, or whatever else it means. There are none for a
    /// swizzle, a context-dependent word or a name that nothing declares.
    pub(crate) fn meanings(&self, module: &Module, name: &Name) -> Vec<Meaning> {
        let (text, mut search) = (module.file.slice(name.span), Search::default());
        match name.role {
            Role::Declaration(id) if module.file.index().declared[id].parent.is_some() => {
                search.add(Meaning::Declaration(Definition::group(module, id)));
            }
            Role::Declaration(_) => return self.bound(module, text, Visibility::Private),
            Role::Local { id, is_certain, .. } => {
                search.add(Meaning::Declaration(Definition::group(module, id)));
                if !is_certain {
                    self.module_scope(module, text, &mut search);
                }
            }
            Role::Global => return self.path_meanings(module, text),
            Role::Segment { ref path, is_last: true, in_import: false } => return self.path_meanings(module, path),
            Role::Segment { ref path, is_last: true, .. } => self.follow(module, path, &mut search),
            Role::Segment { ref path, in_import, .. } => {
                let bound = module.file.index().module_scope.get(path).and_then(|bindings| bindings.group);
                if let Some(alias) = bound.filter(|&id| !in_import && is_alias(module, id)) {
                    return vec![Meaning::Declaration(Definition::group(module, alias))];
                }
                let paths = if in_import { vec![path.clone()] } else { expand(module, path) };
                return paths.iter().filter_map(|path| self.module_from(module, path)).map(Meaning::Module).collect();
            }
            Role::Member(base) => return self.member_meanings(module, base, text),
            Role::Flag | Role::Attribute | Role::Word => {}
        }
        search.found
    }

    /// Likewise for a name or a path in an expression, which no local hides.
    pub(crate) fn path_meanings(&self, module: &Module, path: &str) -> Vec<Meaning> {
        let mut search = Search::default();
        if path.contains(':') {
            expand(module, path).iter().for_each(|path| self.follow(module, path, &mut search));
        } else if !self.module_scope(module, path, &mut search) {
            search.found.extend(predeclared(path).map(Meaning::Predeclared));
        }
        search.found
    }

    /// What `module` itself binds `name` to, with at least this visibility.
    pub(crate) fn bound(&self, module: &Module, name: &str, least: Visibility) -> Vec<Meaning> {
        let mut search = Search::default();
        self.bindings(module, name, least, &mut search);
        search.found
    }

    /// Puts what an import leads to in the place of its `as` name.
    pub(crate) fn past_aliases(&self, meanings: Vec<Meaning>) -> Vec<Meaning> {
        let mut search = Search { found: meanings, ..Search::default() };
        let is_an_alias =
            |meaning: &Meaning| matches!(meaning, Meaning::Declaration(it) if is_alias(&it.module, it.id));
        while let Some(at) = search.found.iter().position(is_an_alias)
            && let Some(Definition { module, id }) = search.found.remove(at).definition()
        {
            let index = module.file.index();
            let bindings = &index.module_scope[module.file.slice(index.declared[id].name)];
            self.follow_imports(&module, bindings, |import| import.alias.is_some(), &mut search);
        }
        search.found
    }

    /// The declarations of a name that the current flags keep, or if there are none, all of them.
    pub(crate) fn in_force(&self, meanings: Vec<Meaning>) -> Vec<Definition> {
        let groups = Vec::from_iter(self.past_aliases(meanings).into_iter().filter_map(Meaning::definition));
        let all = Vec::from_iter(groups.iter().flat_map(Definition::variants));
        let kept = Vec::from_iter(all.iter().filter(|it| all.len() == 1 || self.is_kept(it)).cloned());
        if kept.is_empty() { all } else { kept }
    }

    /// Whether the current flags keep this one declaration.
    pub(crate) fn is_kept(&self, variant: &Definition) -> bool {
        !self.analysis().is_removed(&variant.module.file, variant.declared().name)
    }

    /// A path as written in `module`, with a package's name at its start.
    pub(crate) fn absolute(&self, module: &Module, path: &str) -> Option<String> {
        wesl::absolute(&module.path, path, &Loader::new(self))
    }

    pub(crate) fn module_from(&self, module: &Module, path: &str) -> Option<Module> {
        self.module(&self.absolute(module, path)?)
    }

    /// The modules that `module` imports with `*`. One that cannot be found is `None`. Absent if there are too many.
    pub(crate) fn wildcards(&self, module: &Module) -> Option<Vec<Option<Module>>> {
        let index = module.file.index();
        Some(index.wildcards.get(index)?.map(|import| self.module_from(module, &import.path)).collect())
    }

    /// Says whether the name is bound under all flags.
    fn module_scope(&self, module: &Module, name: &str, search: &mut Search) -> bool {
        if self.bindings(module, name, Visibility::Private, search) {
            return true;
        }
        let Some(sources) = self.wildcards(module) else {
            search.add(Meaning::Unknown);
            return false;
        };
        let mut is_bound = false;
        for source in sources {
            match source {
                Some(source) => is_bound |= self.bindings(&source, name, Visibility::Package, search),
                None if predeclared(name).is_none() => search.add(Meaning::Unknown),
                None => {}
            }
        }
        is_bound
    }

    /// Adds what `module` binds `name` to, with at least this visibility. Says whether it does so under all flags.
    fn bindings(&self, module: &Module, name: &str, least: Visibility, search: &mut Search) -> bool {
        let Some(bindings) = module.file.index().module_scope.get(name) else { return false };
        let seen = bindings.seen(least);
        if let Some(group) = bindings.group.filter(|_| seen.is_declared) {
            search.add(Meaning::Declaration(Definition::group(module, group)));
        }
        let is_visible = |import: &Import| import.is_public || least == Visibility::Private;
        self.follow_imports(module, bindings, |import| import.alias.is_none() && is_visible(import), search);
        seen.is_certain
    }

    /// Follows the imports of one name that pass `test`.
    fn follow_imports(
        &self,
        module: &Module,
        bindings: &Bindings,
        test: impl Fn(&Import) -> bool,
        search: &mut Search,
    ) {
        let Some(imports) = bindings.imports.get(module.file.index()) else { return search.add(Meaning::Unknown) };
        imports.filter(|import| test(import)).for_each(|import| self.follow(module, &import.path, search));
    }

    /// Adds the declaration, or failing that the module, that a path written in `module` leads to.
    fn follow(&self, module: &Module, path: &str, search: &mut Search) {
        let Some(path) = self.absolute(module, path).filter(|_| search.followed.len() < MOST_STEPS) else {
            return search.add(Meaning::Unknown);
        };
        if !search.followed.insert(path.clone()) {
            return;
        }
        let (holder_path, name) = path.rsplit_once("::").unwrap_or_default();
        let (holder, known) = (self.module(holder_path), search.found.len());
        if let Some(holder) = &holder {
            // To name a private declaration is an error, but it is named all the same.
            let group = holder.file.index().module_scope.get(name).and_then(|bindings| bindings.group);
            if let Some(id) = group.filter(|&id| !is_alias(holder, id)) {
                search.add(Meaning::Declaration(Definition::group(holder, id)));
            }
            self.bindings(holder, name, Visibility::Package, search);
        }
        if search.found.len() > known {
            return;
        }
        match self.module(&path) {
            Some(whole) => search.add(Meaning::Module(whole)),
            None if holder_path == "constants" => search.add(Meaning::Constant),
            None if holder.is_none() => search.add(Meaning::Unknown),
            None => {}
        }
    }

    /// Whether anything in the document can lead to the file, through any number of modules. A path that leads nowhere
    /// counts if it ends in the file's name, since other settings may resolve it.
    pub(crate) fn may_reach(&self, target: &Module) -> bool {
        let stem = target.file.path().file_stem().and_then(|stem| stem.to_str());
        let (mut pending, mut seen) = (vec![self.root.clone()], FxHashSet::<Rc<str>>::default());
        while let Some(module) = pending.pop() {
            if module.file.real_path() == target.file.real_path() {
                return true;
            }
            for name in &module.file.index().names {
                let Role::Segment { ref path, in_import, is_last } = name.role else { continue };
                for path in if in_import { vec![path.clone()] } else { expand(&module, path) } {
                    match self.module_from(&module, &path) {
                        Some(next) => pending.extend(seen.insert(Rc::clone(&next.path)).then_some(next)),
                        None if (in_import || !is_last) && path.rsplit("::").next() == stem => return true,
                        None => {}
                    }
                }
            }
        }
        false
    }
}

fn is_alias(module: &Module, id: DeclaredId) -> bool {
    module.file.index().declared[id].kind == Kind::Module
}

pub(crate) fn predeclared(name: &str) -> Option<catalog::Name> {
    catalog::find(name)
}

/// A path in an expression, with each import that may stand for its first segment written out.
pub(crate) fn expand(module: &Module, path: &str) -> Vec<String> {
    let (first, index) = (path.split("::").next().unwrap_or_default(), module.file.index());
    let imports = index.module_scope.get(first).and_then(|bindings| bindings.imports.get(index)).into_iter().flatten();
    let paths = Vec::from_iter(imports.map(|import| format!("{}{}", import.path, &path[first.len()..])));
    if paths.is_empty() { vec![path.to_owned()] } else { paths }
}
