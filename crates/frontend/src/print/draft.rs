//! Text with holes for names, and a record of the scopes that the names stand in.

use shc_base::Symbol;
use shc_base::arena::{Arena, Id, SideTable};

use super::Options;
use super::naming::Spellings;
use crate::ast::{Ast, Declaration};

/// A parameter or a local declaration, by the symbol that the tree gives it.
pub(super) struct Local(pub Symbol);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Entity {
    Global(Id<Declaration>),
    Local(Id<Local>),
}

pub(super) enum Event {
    Enter,
    Leave,
    Declare(Id<Local>),
    Use(Entity),
    /// A name that the program does not declare.
    UseBuiltin(String),
}

/// One module-scope declaration.
#[derive(Default)]
pub(super) struct Draft {
    pub text: String,
    /// Where in `text` each name goes, in order.
    holes: Vec<(usize, Entity)>,
    /// In the order in which WGSL resolves names.
    pub events: Vec<Event>,
}

impl Draft {
    /// The declarations that it refers to.
    pub fn globals(&self) -> impl Iterator<Item = Id<Declaration>> {
        self.events.iter().filter_map(|event| if let Event::Use(Entity::Global(id)) = event { Some(*id) } else { None })
    }

    pub fn fill(&self, spellings: &Spellings, out: &mut String) {
        let mut written = 0;
        for &(at, entity) in &self.holes {
            out.push_str(&self.text[written..at]);
            out.push_str(spellings.of(entity));
            written = at;
        }
        out.push_str(&self.text[written..]);
    }

    /// A hole counts as a letter.
    fn last_character(&self) -> Option<char> {
        if self.holes.last().is_some_and(|&(at, _)| at == self.text.len()) {
            Some('a')
        } else {
            self.text.chars().next_back()
        }
    }
}

pub(super) struct Drafter<'a> {
    pub ast: &'a Ast,
    pub options: &'a Options<'a>,
    pub locals: Arena<Local>,
    draft: Draft,
    indentation: usize,
    meanings: SideTable<Symbol, Option<Entity>>,
    /// Each local in scope, with what its symbol meant before.
    hidden: Vec<(Symbol, Option<Entity>)>,
}

/// Whether two tokens that end and start with these characters would read as something else with no blank between.
fn would_join(last: char, next: char) -> bool {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || !c.is_ascii();
    (is_in_word(last) && is_in_word(next)) || matches!((last, next), ('-', '-') | ('&', '&') | ('/', '*'))
}

impl<'a> Drafter<'a> {
    pub fn new(ast: &'a Ast, options: &'a Options<'a>) -> Self {
        let mut meanings = SideTable::filled(ast.names.symbols().len(), None);
        for id in ast.declarations.ids() {
            if let Some(name) = ast.declared_name(&ast.declarations[id]) {
                meanings[name.symbol] = Some(Entity::Global(id));
            }
        }
        Self {
            ast,
            options,
            locals: Arena::default(),
            draft: Draft::default(),
            indentation: 0,
            meanings,
            hidden: Vec::new(),
        }
    }

    pub fn take_draft(&mut self) -> Draft {
        std::mem::take(&mut self.draft)
    }

    pub fn global(&self, name: Symbol) -> Option<Id<Declaration>> {
        if let Entity::Global(id) = self.meanings[name]? { Some(id) } else { None }
    }

    pub fn is_builtin(&self, name: Symbol) -> bool {
        self.meanings[name].is_none()
    }

    /// Writes whole tokens. The blanks around and between them are for readers, and minifying drops them.
    pub fn write(&mut self, tokens: &str) {
        for (index, token) in tokens.split(' ').enumerate() {
            if index > 0 && !self.options.minify {
                self.draft.text.push(' ');
            }
            self.token(token);
        }
    }

    /// Writes one token as it is.
    pub fn token(&mut self, token: &str) {
        self.separate_from(token.chars().next());
        self.draft.text.push_str(token);
    }

    fn separate_from(&mut self, next: Option<char>) {
        if self.draft.last_character().zip(next).is_some_and(|(last, next)| would_join(last, next)) {
            self.draft.text.push(' ');
        }
    }

    pub fn new_line(&mut self) {
        if !self.options.minify {
            self.draft.text.push('\n');
            self.draft.text.extend(std::iter::repeat_n("    ", self.indentation));
        }
    }

    /// `inside` starts each of its lines itself.
    pub fn indented(&mut self, inside: impl FnOnce(&mut Self)) {
        self.indentation += 1;
        inside(self);
        self.indentation -= 1;
        self.new_line();
    }

    /// Leaves a hole for the name of `entity`.
    pub fn name(&mut self, entity: Entity) {
        self.separate_from(Some('a'));
        self.draft.holes.push((self.draft.text.len(), entity));
    }

    /// Writes a use of a name.
    pub fn reference(&mut self, name: Symbol) {
        let Some(entity) = self.meanings[name] else { return self.builtin(self.ast.names.text(name)) };
        self.name(entity);
        self.draft.events.push(Event::Use(entity));
    }

    pub fn builtin(&mut self, name: &str) {
        self.token(name);
        self.draft.events.push(Event::UseBuiltin(name.into()));
    }

    /// Writes the name of a local that is not yet in scope.
    pub fn new_local(&mut self, name: Symbol) -> Id<Local> {
        let id = self.locals.add(Local(name));
        self.name(Entity::Local(id));
        id
    }

    pub fn bring_into_scope(&mut self, id: Id<Local>) {
        let Local(name) = self.locals[id];
        self.hidden.push((name, self.meanings[name].replace(Entity::Local(id))));
        self.draft.events.push(Event::Declare(id));
    }

    pub fn scoped(&mut self, inside: impl FnOnce(&mut Self)) {
        let outer = self.hidden.len();
        self.draft.events.push(Event::Enter);
        inside(self);
        self.draft.events.push(Event::Leave);
        for (name, meaning) in self.hidden.drain(outer..).rev() {
            self.meanings[name] = meaning;
        }
    }
}
