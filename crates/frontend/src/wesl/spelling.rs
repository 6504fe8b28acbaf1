//! What each declaration is called in the linked program: in reflection, in debug information and by the host.
//!
//! A declaration is called by its own name or else by its whole path. The root module's names are always kept. An
//! imported override or resource keeps its name only if no other linked module declares one of that name, even one
//! that is unused or removed, so that a flag cannot move the name from one to the other. Any other name goes to the
//! first declaration that was reached.

use rustc_hash::{FxHashMap, FxHashSet};

use super::items::ItemId;
use super::{Linker, ROOT};

impl Linker<'_> {
    pub(super) fn spell_items(&mut self) {
        let is_the_roots = |item: ItemId| self.items[item].exposed || self.items[item].module == Some(ROOT);
        let is_the_hosts = |item: ItemId| self.ast.is_supplied_by_host(&self.declaration(item));
        let mut in_order_of_claim = self.reached.clone();
        in_order_of_claim.sort_by_key(|&item| (!is_the_roots(item), !is_the_hosts(item)));

        let (contested, mut taken, mut changes) = (self.contested_names(), FxHashSet::default(), Vec::new());
        for item in in_order_of_claim {
            let Some(symbol) = self.items[item].symbol else { continue };
            let name = self.ast.names.text(symbol);
            let is_contested = is_the_hosts(item) && !is_the_roots(item) && contested.contains(name);
            let keeps_name = !self.is_hidden_override(item) && !is_contested && taken.insert(name);
            if !keeps_name || is_the_hosts(item) {
                let module = self.items[item].module.map_or("constants", |module| &self.modules[module].path);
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
    }

    /// The names that, under some flags, the host could use for the declarations of more than one linked module.
    fn contested_names(&self) -> FxHashSet<&str> {
        let mut contested = FxHashSet::from_iter(self.modules[ROOT].header.reexported_names.iter().copied());
        let mut first_module = FxHashMap::default();
        for id in self.modules.ids().filter(|&id| self.modules[id].used) {
            let names = self.modules[id].header.host_names.iter();
            contested.extend(names.filter(|&&name| *first_module.entry(name).or_insert(id) != id));
        }
        contested.into_iter().map(|name| self.ast.names.text(name)).collect()
    }
}
