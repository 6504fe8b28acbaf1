//! What binds each name at module scope. It is summed up once, so that looking a name up takes a bounded time however
//! often the file declares or imports it.

use super::{DeclaredId, Import, Index, Visibility};

/// The most alternatives that a lookup follows: different wildcard imports of a file, different imports of a name, or
/// declarations whose types decide what a member is. Past it, the name's meaning is unknown.
pub(crate) const MOST_ALTERNATIVES: usize = 64;

#[derive(Default)]
pub(crate) struct Bindings {
    pub group: Option<DeclaredId>,
    pub imports: DistinctImports,
    inside: Seen,
    outside: Seen,
}

/// A name's bindings, as its own module sees them or as another does.
#[derive(Clone, Copy, Default)]
pub(crate) struct Seen {
    /// Whether some declaration of the group is visible.
    pub is_declared: bool,
    /// Whether something visible binds the name under all flags.
    pub is_certain: bool,
}

impl Bindings {
    pub fn seen(&self, least: Visibility) -> Seen {
        if least == Visibility::Private { self.inside } else { self.outside }
    }

    fn note(&mut self, is_exported: bool, is_declared: bool, is_certain: bool) {
        for seen in [&mut self.inside].into_iter().chain(is_exported.then_some(&mut self.outside)) {
            seen.is_declared |= is_declared;
            seen.is_certain |= is_certain;
        }
    }
}

/// Positions in [`Index::imports`], without those that repeat an earlier one.
#[derive(Default)]
pub(crate) struct DistinctImports(Vec<usize>);

impl DistinctImports {
    /// Absent if there are more than [`MOST_ALTERNATIVES`].
    pub fn get<'a>(&self, index: &'a Index) -> Option<impl Iterator<Item = &'a Import>> {
        (self.0.len() <= MOST_ALTERNATIVES).then(|| self.0.iter().map(|&at| &index.imports[at]))
    }

    fn add(&mut self, imports: &[Import], at: usize) {
        let key = |at: usize| (&imports[at].path, imports[at].alias.is_some(), imports[at].is_public);
        if self.0.len() <= MOST_ALTERNATIVES && self.0.iter().all(|&earlier| key(earlier) != key(at)) {
            self.0.push(at);
        }
    }
}

/// Runs once the declarations have their groups.
pub(super) fn sum_up(index: &mut Index, source: &str) {
    let mut scope = std::mem::take(&mut index.module_scope);
    for bindings in scope.values_mut() {
        for &id in bindings.group.map_or(&[][..], |group| index.variants(group)) {
            let declared = &index.declared[id];
            let is_certain = !index.is_under_condition(declared.name.start);
            bindings.note(declared.visibility != Visibility::Private, true, is_certain);
        }
    }
    for (at, import) in index.imports.iter().enumerate() {
        let Some(name) = import.name else {
            index.wildcards.add(&index.imports, at);
            continue;
        };
        let bindings = scope.entry(crate::tokens::slice(source, name).to_owned()).or_default();
        bindings.imports.add(&index.imports, at);
        // The name after an `as` is a declaration, and was noted above.
        if import.alias.is_none() {
            bindings.note(import.is_public, false, !index.is_under_condition(import.span.start));
        }
    }
    index.module_scope = scope;
}
