//! Where each declaration of a file is mentioned in it, under any flags.

use rustc_hash::FxHashSet;
use shc_base::Span;
use shc_base::arena::SideTable;

use crate::File;
use crate::index::{DeclaredId, Role, Usage};

pub(super) struct Mentions<'a> {
    /// In source order, by the first declaration of each group.
    pub locals: SideTable<DeclaredId, Vec<(Span, Usage)>>,
    /// The names that are looked up at module scope.
    pub module_scope: FxHashSet<&'a str>,
}

impl<'a> Mentions<'a> {
    pub fn new(file: &'a File) -> Self {
        let index = file.index();
        let (mut locals, mut module_scope) =
            (SideTable::filled(index.declared.len(), Vec::new()), FxHashSet::default());
        for name in &index.names {
            let is_outer = match name.role {
                Role::Local { id, usage, is_certain } => {
                    locals[index.declared[id].group].push((name.span, usage));
                    !is_certain
                }
                // A module can name its own declarations by their whole paths.
                Role::Segment { ref path, is_last, in_import } => !in_import && (!path.contains(':') || is_last),
                Role::Global => true,
                Role::Declaration(_) | Role::Member(_) | Role::Flag | Role::Attribute | Role::Word => false,
            };
            module_scope.extend(is_outer.then(|| file.slice(name.span)));
        }
        Self { locals, module_scope }
    }
}
