//! What each declaration is called in the linked program: in reflection, in debug information and by the host.
//!
//! A declaration is called by its own name or else by its whole path. The root module's names are always kept. An
//! imported override or resource keeps its name only if no other linked module declares one of that name, even one
//! that is unused or removed, so that a flag cannot move the name from one to the other. Any other name goes to the
//! first declaration that was reached.

use rustc_hash::{FxHashMap, FxHashSet};
use shc_base::Sort;

use super::items::ItemId;
use super::{CONSTANTS, Linker, ROOT};

impl Linker<'_> {
    pub(super) fn spell_items(&mut self) {
        let is_the_roots = |item: ItemId| self.items[item].exposed || self.items[item].module() == Some(ROOT);
        let is_the_hosts = |item: ItemId| {
            let (ast, declaration) = self.declaration(item);
            ast.is_supplied_by_host(&declaration)
        };
        let mut in_order_of_claim = self.reached.clone();
        in_order_of_claim.order_by(|&item| (!is_the_roots(item), !is_the_hosts(item)));

        let (contested, mut taken, mut changes) = (self.contested_names(), FxHashSet::default(), Vec::new());
        for item in in_order_of_claim {
            let Some(symbol) = self.items[item].symbol else { continue };
            let name = self.ast.names.text(symbol);
            let is_contested = is_the_hosts(item) && !is_the_roots(item) && contested.contains(name);
            let keeps_name = !self.is_hidden_override(item) && !is_contested && taken.insert(name);
            if !keeps_name || is_the_hosts(item) {
                let module = self.items[item].module().map_or(CONSTANTS, |module| &self.modules[module].path);
                changes.push((symbol, keeps_name, format!("{module}::{}", self.name_text(item))));
            }
        }
        for (symbol, keeps_name, path) in changes {
            if keeps_name {
                self.ast.names.add_synonym(symbol, &path);
            } else {
                self.ast.names.respell(symbol, &path);
            }
        }
        self.removed.name_structures(&self.ast.names);
    }

    /// The names that, under some flags, the host could use for the declarations of more than one linked module.
    fn contested_names(&self) -> FxHashSet<&str> {
        let reexports = self.modules[ROOT].file.imports().filter(|import| import.is_public);
        let mut contested = FxHashSet::from_iter(reexports.filter_map(|import| import.name));
        let mut first_module = FxHashMap::default();
        for id in self.modules.ids().filter(|&id| self.modules[id].used) {
            let ast = self.modules[id].file.ast();
            let supplied = ast.declarations.iter().filter(|declaration| ast.is_supplied_by_host(declaration));
            let names = supplied.filter_map(|declaration| Some(ast.names.text(ast.declared_name(declaration)?.symbol)));
            contested.extend(names.filter(|&name| *first_module.entry(name).or_insert(id) != id));
        }
        contested
    }
}
