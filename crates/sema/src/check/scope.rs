//! What each name means at the current point. A lookup is an index by symbol.

use shc_base::arena::{Arena, Id, SideTable};
use shc_base::{Diagnostic, Span, Symbol, quote};
use shc_consteval::ValueId;
use shc_frontend::ast::{Ast, Declaration, Ident};
use shc_types::TypeId;

use super::report::Checked;
use super::typed::Typed;
use crate::codes;
use crate::predeclared::Predeclared;
use crate::program::{FunctionId, GlobalId, OverrideId};

#[derive(Clone, Copy, Debug)]
pub enum Entity {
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
    Local(Id<Local>),
}

#[derive(Clone, Copy, Debug)]
pub struct Local {
    pub name: Ident,
    pub value: Checked<Typed>,
    /// A `continue` that jumps over this declaration to the `continuing` block now being checked.
    pub bypassed_by: Option<Span>,
    shadowed: Entity,
}

pub struct Scopes {
    pub meanings: SideTable<Symbol, Entity>,
    pub locals: Arena<Local>,
    /// Where the innermost scope starts in `locals`.
    innermost: usize,
    /// By symbol, the last declaration that recorded a use of it.
    last_user: SideTable<Symbol, u32>,
    current_user: u32,
}

/// What [`Scopes::leave`] needs to get back to the enclosing scope.
#[must_use]
pub struct Enclosing(usize);

impl Scopes {
    pub fn new(ast: &Ast) -> Self {
        let symbols = ast.names.symbols().len();
        Self {
            meanings: SideTable::filled(symbols, Entity::Unknown),
            locals: Arena::with_capacity(ast.variables.len().min(256)),
            innermost: 0,
            last_user: SideTable::filled(symbols, 0),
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
            self.meanings[local.name.symbol] = local.shadowed;
        }
        self.innermost = enclosing.0;
        declared
    }

    pub fn innermost_mut(&mut self) -> &mut [Local] {
        &mut self.locals.as_mut_slice()[self.innermost..]
    }

    /// Declares a name in the innermost scope. If that already has the name, gives the earlier declaration.
    pub fn declare(&mut self, name: Ident, value: Checked<Typed>) -> Option<Ident> {
        let shadowed = std::mem::replace(&mut self.meanings[name.symbol], Entity::Local(self.locals.next_id()));
        self.locals.add(Local { name, value, bypassed_by: None, shadowed });
        match shadowed {
            Entity::Local(earlier) if earlier.index() >= self.innermost => Some(self.locals[earlier].name),
            _ => None,
        }
    }

    /// Whether this is the current declaration's first mention of a module-scope name.
    #[inline]
    pub fn is_first_mention(&mut self, symbol: Symbol) -> bool {
        std::mem::replace(&mut self.last_user[symbol], self.current_user) != self.current_user
    }
}

#[cold]
pub fn redeclared(ast: &Ast, name: Ident, first: Span) -> Diagnostic {
    let message = format!("{} is declared twice", quote(ast.names.text(name.symbol)));
    Diagnostic::error(codes::REDECLARATION, name.span, message).label(first, "first declared here")
}
