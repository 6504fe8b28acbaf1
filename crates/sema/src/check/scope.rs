//! What each name means at the current point. A lookup is an index by symbol.

use shc_base::arena::Id;
use shc_base::{Diagnostic, Span, Symbol};
use shc_consteval::ValueId;
use shc_frontend::ast::{Ast, Declaration, Ident};
use shc_types::TypeId;

use super::{Checked, Checker, Reported, Typed};
use crate::codes;
use crate::predeclared::{self, Predeclared};
use crate::program::{FunctionId, GlobalId, OverrideId, Use};

#[derive(Clone, Copy, Debug)]
pub(super) enum Entity {
    /// Not declared by the module, and not yet sought among the predeclared names.
    Unknown,
    /// A module-scope declaration that is not checked yet.
    Pending(Id<Declaration>),
    /// Its declaration had an error, so its uses fail without another.
    Poisoned,
    Predeclared(Predeclared),
    Type(TypeId),
    Const(ValueId),
    Override(OverrideId),
    Global(GlobalId),
    Function(FunctionId),
    /// An index into [`Scopes::locals`].
    Local(u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Local {
    pub name: Ident,
    pub value: Checked<Typed>,
    /// A `continue` that jumps over this declaration to the `continuing` block now being checked.
    pub bypassed_by: Option<Span>,
    shadowed: Entity,
}

pub(super) struct Scopes {
    /// Indexed by symbol.
    pub meanings: Vec<Entity>,
    pub locals: Vec<Local>,
    /// Where the innermost scope starts in `locals`.
    innermost: usize,
    /// By symbol, the last declaration that recorded a use of it.
    last_user: Vec<u32>,
    current_user: u32,
}

/// What [`Scopes::leave`] needs to get back to the enclosing scope.
#[must_use]
pub(super) struct Enclosing(usize);

impl Scopes {
    pub fn new(ast: &Ast) -> Self {
        let symbols = ast.names.symbols().len();
        Self {
            meanings: vec![Entity::Unknown; symbols],
            locals: Vec::with_capacity(ast.variables.len().min(256)),
            innermost: 0,
            last_user: vec![0; symbols],
            current_user: 0,
        }
    }

    pub fn begin_declaration(&mut self) {
        self.current_user += 1;
    }

    pub fn enter(&mut self) -> Enclosing {
        Enclosing(std::mem::replace(&mut self.innermost, self.locals.len()))
    }

    /// Ends the innermost scope, and says whether it declared anything.
    pub fn leave(&mut self, enclosing: Enclosing) -> bool {
        let declared = self.locals.len() > self.innermost;
        for local in self.locals.drain(self.innermost..).rev() {
            self.meanings[local.name.symbol.index()] = local.shadowed;
        }
        self.innermost = enclosing.0;
        declared
    }

    pub fn innermost_mut(&mut self) -> &mut [Local] {
        &mut self.locals[self.innermost..]
    }
}

impl Checker<'_> {
    /// Never gives `Unknown`, `Pending` or `Poisoned`.
    #[inline(always)]
    pub(super) fn lookup(&mut self, symbol: Symbol, span: Span) -> Checked<Entity> {
        match self.scopes.meanings[symbol.index()] {
            Entity::Unknown => self.lookup_predeclared(symbol, span),
            // Only a cycle, which has been reported, leaves a declaration pending when it is used.
            Entity::Pending(_) | Entity::Poisoned => Err(Reported),
            entity => Ok(entity),
        }
    }

    #[inline(never)]
    fn lookup_predeclared(&mut self, symbol: Symbol, span: Span) -> Checked<Entity> {
        let found = predeclared::lookup(self.text(symbol)).map(Entity::Predeclared);
        let found = found.ok_or_else(|| self.report(self.unknown_name(symbol, span)));
        self.scopes.meanings[symbol.index()] = found.unwrap_or(Entity::Poisoned);
        found
    }

    pub(super) fn declare_local(&mut self, name: Ident, value: Checked<Typed>) {
        let shadowed = self.scopes.meanings[name.symbol.index()];
        if let Entity::Local(index) = shadowed
            && index as usize >= self.scopes.innermost
        {
            self.redeclared(name, self.scopes.locals[index as usize].name.span);
        }
        self.scopes.meanings[name.symbol.index()] = Entity::Local(self.scopes.locals.len() as u32);
        self.scopes.locals.push(Local { name, value, bypassed_by: None, shadowed });
    }

    #[cold]
    pub(super) fn redeclared(&mut self, name: Ident, first: Span) -> Reported {
        let message = format!("{} is declared twice", self.name(name.symbol));
        self.report(Diagnostic::error(codes::REDECLARATION, name.span, message).label(first, "first declared here"))
    }

    /// Records that the current declaration mentions the module-scope name `symbol`.
    #[inline]
    pub(super) fn record_use(&mut self, symbol: Symbol, used: Use) {
        let current = self.scopes.current_user;
        if std::mem::replace(&mut self.scopes.last_user[symbol.index()], current) != current {
            self.program.uses.add(used);
        }
    }
}
