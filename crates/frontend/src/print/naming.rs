//! Chooses how each declaration and local is spelled, so that every reference keeps its meaning.
//!
//! Declarations are named first, those that the host sees before the others, and none takes the name of a builtin
//! that the program uses. A local then gives up its name only if it would hide something that is used in its scope,
//! or stand twice in one block. Either can happen only in a linked tree.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};
use shc_base::Sort;
use shc_base::arena::{Arena, Id, SideTable};

use super::draft::{Draft, Entity, Event, Local};
use super::{Displaced, Options};
use crate::ast::{Ast, Declaration, DeclarationKind, VariableKind};
use crate::tokens::words;

pub(super) struct Spellings {
    globals: SideTable<Id<Declaration>, String>,
    locals: SideTable<Id<Local>, String>,
}

impl Spellings {
    pub fn of(&self, entity: Entity) -> &str {
        match entity {
            Entity::Global(id) => &self.globals[id],
            Entity::Local(id) => &self.locals[id],
        }
    }
}

/// Also gives the names of the host's that could not be kept.
pub(super) fn spell(
    ast: &Ast,
    drafts: &[(Id<Declaration>, &Draft)],
    locals: &Arena<Local>,
    options: &Options,
) -> (Spellings, Vec<Displaced>) {
    let events = || drafts.iter().flat_map(|(_, draft)| &draft.events);
    let builtin = |event: &Event| if let Event::UseBuiltin(name) = event { Some(name.clone()) } else { None };
    let mut namer = Namer {
        spellings: Spellings {
            globals: SideTable::filled(ast.declarations.len(), String::new()),
            locals: locals.iter().map(|&Local(name)| ast.names.text(name).to_owned()).collect(),
        },
        taken: events().filter_map(builtin).collect(),
        in_source: ast.names.symbols().map(|symbol| ast.names.text(symbol)).collect(),
        numbers: FxHashMap::default(),
    };

    let roots = FxHashSet::from_iter(options.roots);
    let named = drafts.iter().filter_map(|&(id, _)| Some((id, ast.declared_name(&ast.declarations[id])?)));
    let (for_host, mut others): (Vec<_>, Vec<_>) =
        named.partition(|(id, name)| roots.contains(&name.symbol) || ast.is_supplied_by_host(&ast.declarations[*id]));
    let mut displaced = Vec::new();
    let variable_kind = |id: Id<Declaration>| {
        let DeclarationKind::Variable(variable) = ast.declarations[id].kind else { return None };
        Some(ast.variables[variable].kind)
    };
    let (mut paths, bare): (Vec<_>, Vec<_>) =
        for_host.iter().partition(|(_, name)| ast.names.text(name.symbol).contains(':'));
    for (id, name) in bare {
        let text = ast.names.text(name.symbol);
        namer.spellings.globals[id] = namer.claim(text).unwrap_or_else(|| namer.numbered(text));
        // The host finds a resource by its numbers.
        if namer.spellings.globals[id] != text && variable_kind(id) != Some(VariableKind::Var) {
            displaced.push(Displaced { name: text.into(), span: name.span });
        }
    }
    // The host sets an override by its name, so that must follow from its path alone.
    for (id, name) in paths.extract_if(.., |&mut (id, _)| variable_kind(id) == Some(VariableKind::Override)) {
        let joined = joined_path(ast.names.text(name.symbol));
        namer.spellings.globals[id] = namer.claim(&joined).unwrap_or_else(|| {
            displaced.push(Displaced { name: joined.clone(), span: name.span });
            namer.numbered(&joined)
        });
    }
    for (id, name) in paths {
        namer.spellings.globals[id] = namer.claim_path(ast.names.text(name.symbol));
    }

    if options.minify {
        let mut uses = SideTable::filled(ast.declarations.len(), 0usize);
        drafts.iter().flat_map(|(_, draft)| draft.globals()).for_each(|id| uses[id] += 1);
        others.order_by(|&(id, _)| Reverse(uses[id]));
        for ((id, _), name) in others.into_iter().zip(short_names().filter(|name| !namer.taken.contains(name))) {
            namer.spellings.globals[id] = name;
        }
        drafts.iter().for_each(|(_, draft)| namer.shorten_locals(&draft.events));
    } else {
        others.order_by(|(_, name)| ast.names.text(name.symbol).contains(':'));
        for (id, name) in others {
            let text = ast.names.text(name.symbol);
            let own = text.rsplit(':').next().unwrap_or(text);
            namer.spellings.globals[id] = namer.claim(own).unwrap_or_else(|| namer.claim_path(text));
        }
        drafts.iter().for_each(|(_, draft)| namer.settle_locals(&draft.events));
    }
    (namer.spellings, displaced)
}

/// `package::fog::density` becomes `package_fog_density`.
pub fn joined_path(path: &str) -> String {
    let words = path.split(|c| c == '_' || !words::continues_name(c)).filter(|word| !word.is_empty());
    let mut joined = Vec::from_iter(words).join("_");
    if words::stray_character(&joined).is_some() {
        joined.insert(0, '_');
    }
    joined
}

struct Namer<'a> {
    spellings: Spellings,
    /// The builtins that are used, and the names that have been given out at module scope or made up.
    taken: FxHashSet<String>,
    /// A name that is made up avoids these, so that it displaces nothing.
    in_source: FxHashSet<&'a str>,
    /// By stem, the last number that was put after it.
    numbers: FxHashMap<String, usize>,
}

impl Namer<'_> {
    fn claim(&mut self, name: &str) -> Option<String> {
        (words::is_identifier(name) && self.taken.insert(name.into())).then(|| name.into())
    }

    fn claim_path(&mut self, path: &str) -> String {
        let joined = joined_path(path);
        let is_free = !self.in_source.contains(joined.as_str());
        is_free.then(|| self.claim(&joined)).flatten().unwrap_or_else(|| self.numbered(&joined))
    }

    fn numbered(&mut self, stem: &str) -> String {
        let number = self.numbers.entry(stem.into()).or_default();
        loop {
            *number += 1;
            let name = format!("{stem}_{number}");
            if !self.in_source.contains(name.as_str()) && self.taken.insert(name.clone()) {
                return name;
            }
        }
    }

    /// Replays a declaration's scopes as a reader of the text would see them, and renames each local that is in the way.
    fn settle_locals(&mut self, events: &[Event]) {
        // By spelling, the locals in scope, innermost last, each with the depth of its scope.
        let mut visible = FxHashMap::<String, Vec<(Id<Local>, usize)>>::default();
        let mut scopes: Vec<Vec<Id<Local>>> = Vec::new();
        let (mut renamed, mut is_renamed) = (Vec::new(), FxHashSet::default());
        for event in events {
            let (name, meant) = match *event {
                Event::Enter => {
                    scopes.push(Vec::new());
                    continue;
                }
                Event::Leave => {
                    for id in scopes.pop().unwrap_or_default() {
                        visible.get_mut(&self.spellings.locals[id]).and_then(|same| same.pop_if(|last| last.0 == id));
                    }
                    continue;
                }
                Event::Declare(id) => {
                    let same = visible.entry(self.spellings.locals[id].clone()).or_default();
                    if same.last().is_some_and(|&(_, depth)| depth == scopes.len()) {
                        renamed.push(id);
                        is_renamed.insert(id);
                    } else {
                        same.push((id, scopes.len()));
                        scopes.last_mut().into_iter().for_each(|scope| scope.push(id));
                    }
                    continue;
                }
                Event::Use(Entity::Local(id)) if is_renamed.contains(&id) => continue,
                Event::Use(entity) => (self.spellings.of(entity), Some(entity)),
                Event::UseBuiltin(ref name) => (name.as_str(), None),
            };
            let Some(same) = visible.get_mut(name) else { continue };
            while let Some((id, _)) = same.pop_if(|&mut (id, _)| Some(Entity::Local(id)) != meant) {
                renamed.push(id);
                is_renamed.insert(id);
            }
        }
        for id in renamed {
            self.spellings.locals[id] = self.numbered(&self.spellings.locals[id].clone());
        }
    }

    /// The nth local in scope gets the nth short name that the declaration uses for nothing else.
    fn shorten_locals(&mut self, events: &[Event]) {
        let Spellings { globals, locals } = &mut self.spellings;
        let used = FxHashSet::from_iter(events.iter().filter_map(|event| match event {
            Event::Use(Entity::Global(id)) => Some(&globals[*id]),
            Event::UseBuiltin(name) => Some(name),
            Event::Use(Entity::Local(_)) | Event::Enter | Event::Leave | Event::Declare(_) => None,
        }));
        let (mut fresh, mut names) = (short_names().filter(|name| !used.contains(name)), Vec::new());
        let (mut in_scope, mut outer) = (0, Vec::new());
        for event in events {
            match *event {
                Event::Enter => outer.push(in_scope),
                Event::Leave => in_scope = outer.pop().unwrap_or_default(),
                Event::Declare(id) => {
                    if in_scope == names.len() {
                        names.extend(fresh.next());
                    }
                    locals[id] = names[in_scope].clone();
                    in_scope += 1;
                }
                Event::Use(_) | Event::UseBuiltin(_) => {}
            }
        }
    }
}

/// Every identifier made of ASCII letters, shortest first.
fn short_names() -> impl Iterator<Item = String> {
    const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    let name = |number: usize| {
        let places = std::iter::successors(Some(number), |rest| (rest / LETTERS.len()).checked_sub(1));
        places.map(|place| char::from(LETTERS[place % LETTERS.len()])).collect::<String>()
    };
    (0..).map(name).filter(|name| words::is_identifier(name))
}
