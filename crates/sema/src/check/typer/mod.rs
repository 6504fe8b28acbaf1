//! Expressions and the types that they denote, wherever they stand.
//!
//! Checking an expression also evaluates or emits it. With `x` a variable, `x * (1 + 2)` adds two nodes to the program,
//! a load and a product, whose second operand is the constant 3 in the type of `x`.

mod access;
pub mod attributes;
mod caches;
mod calls;
mod construct;
mod convert;
pub mod expressions;
mod filters;
mod initializers;
mod leniencies;
mod matrices;
mod names;
mod print;
mod rays;
mod recording;
mod swizzles;
mod types;

use rustc_hash::FxHashMap;
use shc_base::arena::{Arena, List, SideTable};
use shc_base::{Dialect, Span, Symbol, quote};
use shc_consteval::Store;
use shc_frontend::ast::{self, Ast, Attribute, ExprId};
use shc_types::{Extension, Extensions, SizeId, Stages, StructId, TypeId};

use self::caches::{Holes, Origins, ScalarCounts};
use super::hints::missing_extension;
use super::report::{Checked, Report, Reported};
use super::scope::Scopes;
use super::type_rules::spell;
use super::typed::Typed;
use crate::analysis::Facts;
use crate::program::{FunctionId, Node, NodeId, NodeKind, Operand, OverrideId, Phase, Program};
use crate::record::Record;

/// The program so far and the names in scope. Declarations and bodies both have it check their expressions.
pub struct Typer<'a> {
    pub ast: &'a Ast,
    pub program: Program,
    pub store: Store,
    pub facts: Facts,
    pub report: Report,
    pub enabled: Extensions,
    pub scopes: Scopes,
    pub signatures: SideTable<FunctionId, Signature>,
    pub params: Arena<TypeId>,
    pub member_indices: FxHashMap<(StructId, Symbol), u32>,
    /// The stages that have every builtin called since this was last reset.
    pub stages: Stages,
    pub holes: Holes,
    /// Kept only for an editor.
    pub record: Option<Box<Record>>,
    /// A type sized by a bare override name equals any other sized by that name.
    named_sizes: FxHashMap<(OverrideId, u32), SizeId>,
    scalar_counts: ScalarCounts,
    origins: Origins,
    /// The operators and accesses that are waiting for their left operand.
    spine: Vec<ExprId>,
    /// Inside the right side of a `&&` or `||` whose constant left side settles the result.
    unevaluated: bool,
}

#[derive(Clone, Copy)]
pub struct Signature {
    /// `VOID` for a parameter whose type has an error.
    pub params: List<TypeId>,
    pub result: Checked<TypeId>,
    pub must_use: bool,
    pub is_entry_point: bool,
    pub syntax: ast::Function,
    pub attributes: List<Attribute>,
}

impl<'a> Typer<'a> {
    pub fn new(ast: &'a Ast, dialect: Dialect, record: Option<Box<Record>>) -> Self {
        let declarations = ast.declarations.len();
        let program = Program {
            dialect,
            nodes: Arena::with_capacity(ast.exprs.len() + ast.stmts.len()),
            operands: Arena::with_capacity(ast.exprs.len()),
            globals: Arena::with_capacity(declarations),
            functions: Arena::with_capacity(declarations),
            uses: Arena::with_capacity(2 * declarations),
            scopes: Arena::with_capacity(ast.blocks.len()),
            ..Program::default()
        };

        Self {
            ast,
            program,
            store: Store::with_capacity(declarations, ast.fields.len()),
            facts: Facts::default(),
            report: Report::default(),
            enabled: if dialect == Dialect::Wgpu { Extensions::WGPU } else { Extensions::NONE },
            scopes: Scopes::new(ast),
            signatures: SideTable::default(),
            params: Arena::with_capacity(ast.fields.len()),
            member_indices: FxHashMap::with_capacity_and_hasher(ast.fields.len(), Default::default()),
            stages: Stages::ALL,
            record,
            named_sizes: FxHashMap::default(),
            scalar_counts: ScalarCounts::default(),
            origins: Origins::default(),
            holes: Holes::default(),
            spine: Vec::with_capacity(16),
            unevaluated: false,
        }
    }

    /// Turns an extension on, and those that it implies.
    pub fn enable(&mut self, extension: Extension) {
        self.enabled = self.enabled.with(extension).union(extension.implies());
    }

    #[inline]
    pub fn emit(&mut self, kind: NodeKind, ty: TypeId, phase: Phase, span: Span) -> Typed {
        let node = self.program.nodes.add(Node { kind, phase, ty, span });
        Typed { operand: Operand::node(node), ty, phase, reference: None, span }
    }

    /// Adds a node that has no result.
    #[inline]
    pub fn emit_effect(&mut self, kind: NodeKind, span: Span) -> NodeId {
        self.program.nodes.add(Node { kind, phase: Phase::Runtime, ty: TypeId::VOID, span })
    }

    /// The extensions whose names a message may suggest.
    pub fn offered(&self) -> Extensions {
        self.enabled.union(Extensions::FAMILIAR)
    }

    /// Notes that the current function does something that only these stages have.
    #[inline]
    pub fn restrict(&mut self, stages: Stages) {
        self.stages = self.stages.intersection(stages);
    }

    /// `what` names the feature that needs the extension, if it needs one.
    #[inline]
    pub fn require(&mut self, extension: impl Into<Option<Extension>>, what: &str, span: Span) {
        let Some(extension) = extension.into() else { return };
        self.program.used_extensions = self.program.used_extensions.with(extension);
        if !self.enabled.contains(extension) {
            self.report.add(missing_extension(extension, what, span));
            // One missing directive is one error, however often the feature is used.
            self.enable(extension);
        }
    }

    /// Stops at a hole in the tree, whose error the parser has reported.
    #[cold]
    pub fn hole(&mut self) -> Reported {
        self.facts.has_syntax_error = true;
        Reported
    }

    #[inline]
    pub fn text(&self, symbol: Symbol) -> &'a str {
        self.ast.names.text(symbol)
    }

    #[inline]
    pub fn span(&self, expression: ExprId) -> Span {
        self.ast.exprs[expression].span
    }

    /// A name, quoted for a message.
    #[cold]
    pub fn name(&self, symbol: Symbol) -> String {
        quote(self.text(symbol))
    }

    /// A type, quoted for a message.
    #[cold]
    pub fn spell(&self, ty: TypeId) -> String {
        spell(&self.store, ty)
    }
}
