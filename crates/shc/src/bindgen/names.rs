//! Turns the source's names into identifiers that are legal and distinct in the host language.

use std::collections::HashSet;

use super::model::Struct;

/// The identifiers that are in use in one scope.
#[derive(Clone)]
pub(super) struct Scope {
    taken: HashSet<String>,
    is_reserved: fn(&str) -> bool,
}

impl Scope {
    pub fn new(is_reserved: fn(&str) -> bool) -> Self {
        Self { taken: HashSet::new(), is_reserved }
    }

    /// The name itself if it is free, or else with `_` and then a number after it. A path has `_` for each `::`.
    pub fn claim(&mut self, name: &str) -> String {
        let name = name.replace("::", "_").replace(|c: char| c.is_ascii_punctuation() || c.is_whitespace(), "_");
        // Numbers start from the size of the scope, so that many equal names do not try each number in turn.
        let numbered = (self.taken.len()..).map(|number| format!("{name}_{number}"));
        let mut candidates = [name.clone(), format!("{name}_")].into_iter().chain(numbered);
        let found = candidates.find(|candidate| !(self.is_reserved)(candidate) && !self.taken.contains(candidate));
        let found = found.expect("the numbers do not run out");
        self.taken.insert(found.clone());
        found
    }

    /// Names for all of `names`. Those that can stay as they are do so, whatever comes before them.
    pub fn claim_all<'n>(&mut self, names: impl Iterator<Item = &'n str> + Clone) -> Vec<String> {
        let mut keep = |name: &str| {
            let is_free = !name.contains("::") && !(self.is_reserved)(name) && !self.taken.contains(name);
            is_free.then(|| self.claim(name))
        };
        let kept: Vec<_> = names.clone().map(&mut keep).collect();
        kept.into_iter().zip(names).map(|(kept, name)| kept.unwrap_or_else(|| self.claim(name))).collect()
    }

    /// A name for each of a structure's fields, padding included.
    pub fn claim_fields(mut self, structure: &Struct<'_>) -> Vec<String> {
        let mut members = self.claim_all(structure.fields.iter().filter_map(|field| field.name)).into_iter();
        let mut paddings = (0..).map(|number| format!("_pad{number}"));
        let mut name =
            |is_member| if is_member { members.next() } else { paddings.next().map(|name| self.claim(&name)) };
        structure.fields.iter().filter_map(|field| name(field.name.is_some())).collect()
    }

    pub fn reserve(&mut self, names: impl IntoIterator<Item = String>) {
        self.taken.extend(names);
    }
}
