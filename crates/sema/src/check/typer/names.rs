//! Looking names up, and the errors about them.

use shc_base::{Diagnostic, Span, Symbol};
use shc_frontend::ast::Ast;

use super::Typer;
use crate::check::hints::foreign_name;
use crate::check::report::{Checked, Reported};
use crate::check::scope::Entity;
use crate::codes;
use crate::predeclared::{self, Predeclared};
use crate::program::{Program, Use};

/// Bounds the search for a spelling, so that a huge module with many errors stays quick.
const CANDIDATES: usize = 4096;

impl Typer<'_> {
    /// Never gives `Unknown`, `Pending` or `Poisoned`.
    #[inline(always)]
    pub fn lookup(&mut self, symbol: Symbol, span: Span) -> Checked<Entity> {
        match self.scopes.meanings[symbol] {
            Entity::Unknown => self.lookup_predeclared(symbol, span),
            // Only a cycle, which has been reported, leaves a declaration pending when it is used.
            Entity::Pending(_) | Entity::Poisoned => Err(Reported),
            entity => Ok(entity),
        }
    }

    #[inline(never)]
    fn lookup_predeclared(&mut self, symbol: Symbol, span: Span) -> Checked<Entity> {
        let found = predeclared::lookup(self.text(symbol)).map(Entity::Predeclared);
        let found = found.ok_or_else(|| self.report.add(self.unknown_name(symbol, span)));
        self.scopes.meanings[symbol] = found.unwrap_or(Entity::Poisoned);
        found
    }

    /// Records that the current declaration mentions the module-scope name `symbol`.
    #[inline]
    pub fn record_use(&mut self, symbol: Symbol, used: Use) {
        if self.scopes.is_first_mention(symbol) {
            self.program.uses.add(used);
        }
    }

    #[cold]
    fn unknown_name(&self, symbol: Symbol, span: Span) -> Diagnostic {
        let text = self.text(symbol);
        let error =
            Diagnostic::error(codes::UNKNOWN_NAME, span, format!("cannot find {} in this scope", self.name(symbol)));
        if let Some(declared) = declared_nearby(self.ast, &self.program, symbol, span) {
            let label = if declared.start < span.start {
                "this declaration is not in scope there"
            } else {
                "it is declared only later"
            };
            return error.label(declared, label).help("declare it earlier, in a block that encloses its uses");
        }
        if let Some(help) = foreign_name(text) {
            return error.help(help);
        }
        let locals = self.scopes.locals.iter().rev().map(|local| local.name.symbol);
        let declared = self.ast.names.symbols().filter(|&symbol| {
            !matches!(self.scopes.meanings[symbol], Entity::Unknown | Entity::Poisoned | Entity::Predeclared(_))
        });
        let own = locals.chain(declared).take(CANDIDATES).map(|symbol| self.text(symbol));
        error.suggest(text, own.chain(predeclared::all(self.offered()).map(|entry| entry.0)))
    }

    /// Reports that the name means `entity`, where `wanted` was needed.
    #[cold]
    pub fn wrong_kind(&mut self, symbol: Symbol, span: Span, entity: Entity, wanted: &str) -> Reported {
        let name = self.name(symbol);
        let found = match entity {
            Entity::Function(_) | Entity::Predeclared(Predeclared::Builtin(_)) => "a function",
            Entity::Predeclared(Predeclared::Space(_)) => "an address space",
            Entity::Predeclared(Predeclared::Access(_)) => "an access mode",
            Entity::Predeclared(Predeclared::Format(_)) => "a texel format",
            Entity::Predeclared(Predeclared::RayConstant(_)) => "a value",
            Entity::Predeclared(_) | Entity::Type(_) => "a type",
            Entity::Global(_) => "a variable",
            _ => "a value",
        };
        let error = Diagnostic::error(codes::WRONG_KIND, span, format!("expected {wanted}, but {name} is {found}"));
        let hides = !matches!(entity, Entity::Predeclared(_))
            && predeclared::lookup(self.text(symbol)).is_some_and(|found| self.offered().allow(found.extension()));
        self.report.add(match entity {
            _ if hides && self.report.is_repeat(&error) => return Reported,
            Entity::Local(index) if hides => {
                error.label(self.scopes.locals[index].name.span, format!("this hides WGSL's own {name}"))
            }
            _ if hides => error.note(format!("a declaration in this module hides WGSL's own {name}")),
            _ => error,
        })
    }
}

/// The closest declaration of the name in the function around `used`, where it must be out of scope.
fn declared_nearby(ast: &Ast, program: &Program, symbol: Symbol, used: Span) -> Option<Span> {
    let function = program.functions.iter().map(|function| function.span).find(|span| span.contains(used))?;
    let names = ast.variables.iter().map(|variable| variable.name);
    let places = names.filter(|name| name.symbol == symbol && function.contains(name.span)).map(|name| name.span);
    places.min_by_key(|place| place.start.abs_diff(used.start))
}
