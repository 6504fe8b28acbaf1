//! Type checking, which turns the syntax tree into the checked program.
//!
//! Declarations and function signatures come first, each after those that it mentions. Bodies need nothing of one
//! another, so they follow in any order. After an error the statement or declaration is dropped and the name that
//! it declares is poisoned, so later errors are independent ones.

/// Reports an error and returns from the function.
macro_rules! bail {
    ($checker:ident, $code:ident, $span:expr, $($message:tt)+) => {
        return Err($checker.fail($crate::codes::$code, $span, format_args!($($message)+)))
    };
}

mod access;
mod attributes;
mod calls;
mod construct;
mod control_flow;
mod convert;
mod directives;
mod entry_points;
mod expressions;
mod functions;
mod hints;
mod io;
mod order;
mod scope;
mod statements;
mod structs;
mod swizzles;
mod types;
mod variables;

use std::fmt;

use rustc_hash::FxHashMap;
use scope::{Entity, Scopes};
use shc_base::arena::{Arena, Id};
use shc_base::{Code, Diagnostic, MAX_DIAGNOSTICS, Severity, Span, Symbol, quote};
use shc_consteval::{Store, ValueId};
use shc_frontend::ast::{Ast, Declaration, DeclarationKind, ExprId};
use shc_types::{Access, AddressSpace, SizeId, StructId, TypeId};

use crate::CheckOptions;
use crate::analysis::Facts;
use crate::extensions::{Enabled, Extension};
use crate::program::{Node, NodeId, NodeKind, Operand, OverrideId, Phase, Program};

/// Proof that an error was reported, here or at the declaration of a poisoned name.
#[derive(Clone, Copy, Debug)]
struct Reported;

type Checked<T> = Result<T, Reported>;

/// An expression that has been checked.
#[derive(Clone, Copy, Debug)]
struct Typed {
    operand: Operand,
    /// For a reference, the store type.
    ty: TypeId,
    phase: Phase,
    reference: Option<Reference>,
    span: Span,
}

#[derive(Clone, Copy, Debug)]
struct Reference {
    space: AddressSpace,
    access: Access,
    part: Part,
}

/// How much a reference names of the memory that its node points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Part {
    Whole,
    /// All of it, but it is a vector's component, which has no address in WGSL.
    Component,
    /// These components of a vector: the specification's swizzle view. The reference's type says how many there are.
    Swizzle([u8; 4]),
}

impl Typed {
    #[inline]
    fn constant(value: ValueId, ty: TypeId, span: Span) -> Self {
        Self { operand: Operand::constant(value), ty, phase: Phase::Const, reference: None, span }
    }
}

pub struct Outcome {
    /// Without its names, which stay in the syntax tree until that is dropped.
    pub program: Program,
    pub store: Store,
    pub facts: Facts,
    pub diagnostics: Vec<Diagnostic>,
}

struct Checker<'a> {
    ast: &'a Ast,
    program: Program,
    store: Store,
    facts: Facts,
    diagnostics: Vec<Diagnostic>,
    errors: usize,
    enabled: Enabled,
    scopes: Scopes,
    /// Indexed like the program's functions.
    signatures: Vec<functions::Signature>,
    params: Arena<TypeId>,
    member_indices: FxHashMap<(StructId, Symbol), u32>,
    member_io: FxHashMap<(StructId, u32), io::Declared>,
    /// A type sized by a bare override name equals any other sized by that name.
    named_sizes: FxHashMap<(OverrideId, u32), SizeId>,
    override_ids: FxHashMap<u16, Span>,
    constant_scalars: FxHashMap<ValueId, u64>,
    body: control_flow::Body,
    /// The operators and accesses that are waiting for their left operand.
    spine: Vec<ExprId>,
    /// Inside the right side of a `&&` or `||` whose constant left side settles the result.
    unevaluated: bool,
}

pub fn module(ast: &Ast, options: &CheckOptions) -> Outcome {
    let declarations = ast.declarations.len();
    let program = Program {
        nodes: Arena::with_capacity(ast.exprs.len() + ast.stmts.len()),
        operands: Arena::with_capacity(ast.exprs.len()),
        globals: Arena::with_capacity(declarations),
        functions: Arena::with_capacity(declarations),
        uses: Arena::with_capacity(2 * declarations),
        scopes: Arena::with_capacity(ast.blocks.len()),
        ..Program::default()
    };
    let mut checker = Checker {
        ast,
        program,
        store: Store::with_capacity(declarations, ast.fields.len()),
        facts: Facts::default(),
        diagnostics: Vec::new(),
        errors: 0,
        enabled: Enabled::default(),
        scopes: Scopes::new(ast),
        signatures: Vec::with_capacity(declarations),
        params: Arena::with_capacity(ast.fields.len()),
        member_indices: FxHashMap::with_capacity_and_hasher(ast.fields.len(), Default::default()),
        member_io: FxHashMap::default(),
        named_sizes: FxHashMap::default(),
        override_ids: FxHashMap::default(),
        constant_scalars: FxHashMap::default(),
        body: control_flow::Body::default(),
        spine: Vec::with_capacity(16),
        unevaluated: false,
    };
    checker.directives(options);
    checker.declarations();
    for function in checker.program.functions.ids() {
        checker.function_body(function);
    }
    let Checker { mut program, store, facts, diagnostics, .. } = checker;
    let functions = &program.functions;
    program.entry_points.sort_by_key(|entry| functions[entry.function].span.start);
    Outcome { program, store, facts, diagnostics }
}

impl<'a> Checker<'a> {
    /// Checks one module-scope declaration, and says what its name now means.
    fn declaration(&mut self, id: Id<Declaration>) -> Checked<Entity> {
        let declaration = &self.ast.declarations[id];
        self.scopes.begin_declaration();
        match declaration.kind {
            DeclarationKind::Variable(variable) => self.module_variable(declaration.attributes, variable),
            DeclarationKind::Function(function) => self.function_signature(declaration, function),
            DeclarationKind::Struct { name, members } => {
                self.attributes(declaration.attributes, &[], "a structure")?;
                self.structure(name, members).map(Entity::Type)
            }
            DeclarationKind::Alias { ty, .. } => {
                self.attributes(declaration.attributes, &[], "an alias")?;
                self.type_expression(ty).map(Entity::Type)
            }
            DeclarationKind::ConstAssert(condition) => {
                self.attributes(declaration.attributes, &[], "an assertion")?;
                self.assertion(condition).map(|()| Entity::Poisoned)
            }
        }
    }

    #[inline]
    fn emit(&mut self, kind: NodeKind, ty: TypeId, phase: Phase, span: Span) -> Typed {
        let node = self.program.nodes.add(Node { kind, phase, ty, span });
        Typed { operand: Operand::node(node), ty, phase, reference: None, span }
    }

    /// Adds a node that has no result.
    #[inline]
    fn emit_effect(&mut self, kind: NodeKind, span: Span) -> NodeId {
        self.program.nodes.add(Node { kind, phase: Phase::Runtime, ty: TypeId::VOID, span })
    }

    #[cold]
    fn report(&mut self, diagnostic: Diagnostic) -> Reported {
        let is_error = diagnostic.severity == Severity::Error;
        if (if is_error { self.errors } else { self.diagnostics.len() - self.errors }) < MAX_DIAGNOSTICS {
            self.errors += usize::from(is_error);
            self.diagnostics.push(diagnostic);
        }
        Reported
    }

    #[cold]
    fn fail(&mut self, code: Code, span: Span, message: fmt::Arguments<'_>) -> Reported {
        self.report(Diagnostic::error(code, span, message.to_string()))
    }

    /// Whether the same has been said of another place. One wrong declaration can make every use of a name fail.
    #[cold]
    fn is_repeat(&self, error: &Diagnostic) -> bool {
        self.diagnostics.iter().any(|earlier| earlier.message == error.message)
    }

    /// Adds to the error that was just reported, unless it may have been dropped.
    #[cold]
    fn amend(&mut self, add: impl FnOnce(Diagnostic) -> Diagnostic) {
        if !self.has_given_up() {
            let amended = self.diagnostics.pop().map(add);
            self.diagnostics.extend(amended);
        }
    }

    /// Whether there are so many errors that looking for more is wasted work.
    fn has_given_up(&self) -> bool {
        self.errors >= MAX_DIAGNOSTICS
    }

    /// `what` names the feature that needs the extension.
    #[inline]
    fn require(&mut self, extension: Extension, what: &str, span: Span) {
        if !self.enabled.contains(extension) {
            self.report_missing(extension, what, span);
        }
    }

    #[cold]
    fn report_missing(&mut self, extension: Extension, what: &str, span: Span) {
        let message = format!("`{what}` needs the `{extension}` extension");
        let help = format!("add `enable {extension};` at the top of the file");
        self.report(Diagnostic::error(crate::codes::MISSING_ENABLE, span, message).help(help));
        // One missing directive is one error, however often the feature is used.
        self.enabled.insert(extension);
    }

    #[inline]
    fn text(&self, symbol: Symbol) -> &'a str {
        self.ast.names.text(symbol)
    }

    #[inline]
    fn span(&self, expression: ExprId) -> Span {
        self.ast.exprs[expression].span
    }

    /// A name, quoted for a message.
    #[cold]
    fn name(&self, symbol: Symbol) -> String {
        quote(self.text(symbol))
    }

    /// A type, quoted for a message.
    #[cold]
    fn spell(&self, ty: TypeId) -> String {
        quote(&self.store.display(ty).to_string())
    }
}
