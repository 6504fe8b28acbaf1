//! One WESL file, parsed and indexed. Nothing here depends on the flags, and spans count from the file's start.

use shc_base::arena::Id;
use shc_base::{Diagnostic, Dialect, Sort, Span, Symbol};

use crate::ast::{Ast, BinaryOp, Declaration, ExprId, ExprKind, UnaryOp};
use crate::syntax::conditions::{ConditionId, Test};
use crate::syntax::header::{Header, ImportId, Modifiers, Part};
use crate::syntax::{Parsed, parse_wesl};

/// What gives a name its meaning at module scope.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Binding {
    Declaration(Id<Declaration>),
    Import(ImportId),
}

pub struct ParsedModule {
    name: String,
    text: String,
    pub(super) parsed: Parsed,
    pub(super) header: Header,
    /// Sorted by name. Within a name, imports come first, and then source order holds.
    bindings: Vec<(Symbol, Binding)>,
    /// The names that some set of flags may bind twice.
    pub(super) contested: Vec<Symbol>,
    /// Whether the items are in an allowed order whatever the flags.
    pub(super) is_in_order: bool,
}

/// One name or wildcard of an import statement.
#[derive(Clone, Debug)]
pub struct ImportSyntax<'a> {
    /// The name that it binds. A wildcard has none.
    pub name: Option<&'a str>,
    /// The whole path as written, without the `*` of a wildcard.
    pub path: String,
    /// From the start of its own part of the path to the end of any `as` name.
    pub span: Span,
    pub is_public: bool,
}

impl ParsedModule {
    /// `name` is shown in diagnostics. Two module paths that give one name are one module.
    pub fn new(name: String, text: String, dialect: Dialect) -> Self {
        let (parsed, header) = parse_wesl(&text, dialect);
        let ast = &parsed.ast;
        let imports = header.imports.ids().filter_map(|id| Some((header.imports[id].name?, Binding::Import(id))));
        let declared = |id| Some((ast.declared_name(&ast.declarations[id])?.symbol, Binding::Declaration(id)));
        let mut bindings = Vec::from_iter(imports.chain(ast.declarations.ids().filter_map(declared)));
        bindings.order_by(|&(name, _)| name);
        let rank = |part| match part {
            Part::Import => 0,
            Part::Directive | Part::Filter | Part::ModuleAttribute => 1,
            Part::Declaration | Part::Empty => 2,
        };
        let is_in_order = header.layout.is_sorted_by_key(|placed| rank(placed.part));

        let mut module = Self { name, text, parsed, header, bindings, contested: Vec::new(), is_in_order };
        let namesakes = module.bindings.chunk_by(|a, b| a.0 == b.0);
        module.contested = namesakes.filter(|same| !module.are_exclusive(same)).map(|same| same[0].0).collect();
        module
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The file's own tree. It holds every branch without its condition, and a path in it is one name.
    pub fn ast(&self) -> &Ast {
        &self.parsed.ast
    }

    /// The syntax errors that hold whatever the flags.
    pub fn errors(&self) -> &[Diagnostic] {
        &self.parsed.errors
    }

    /// Every import, under any condition.
    pub fn imports(&self) -> impl Iterator<Item = ImportSyntax<'_>> {
        let (header, names) = (&self.header, &self.ast().names);
        header.imports.ids().map(|id| ImportSyntax {
            name: header.imports[id].name.map(|name| names.text(name)),
            path: header.path(id, names),
            span: header.imports[id].span,
            is_public: header.is_reexport(id),
        })
    }

    /// Each piece of conditional code, from its attribute to its end. One may hold another.
    pub fn conditions(&self) -> impl Iterator<Item = Span> {
        self.header.conditions.iter().map(|condition| condition.span)
    }

    /// Each mention of a flag in a condition.
    pub fn flags(&self) -> impl Iterator<Item = (&str, Span)> {
        self.header.flags.iter().map(|flag| (self.spelling(flag.symbol), flag.span))
    }

    pub(super) fn spelling(&self, symbol: Symbol) -> &str {
        self.ast().names.text(symbol)
    }

    /// All that bind `name` under some flags.
    pub(super) fn candidates(&self, name: Symbol) -> impl ExactSizeIterator<Item = Binding> + use<'_> {
        let rest = &self.bindings[self.bindings.partition_point(|&(other, _)| other < name)..];
        rest[..rest.partition_point(|&(other, _)| other == name)].iter().map(|&(_, binding)| binding)
    }

    /// The names that are bound under some flags, each once.
    pub(super) fn bound_names(&self) -> impl Iterator<Item = Symbol> {
        self.bindings.chunk_by(|a, b| a.0 == b.0).map(|same| same[0].0)
    }

    pub(super) fn binding_count(&self) -> usize {
        self.bindings.len()
    }

    pub(super) fn modifiers(&self, binding: Binding) -> Modifiers {
        match binding {
            Binding::Declaration(id) => self.header.modifiers[id],
            Binding::Import(id) => self.header.imports[id].modifiers,
        }
    }

    /// Where a binding's name is, or the whole of a declaration that has none.
    pub(super) fn binding_span(&self, binding: Binding) -> Span {
        match binding {
            Binding::Declaration(id) => {
                let declaration = &self.ast().declarations[id];
                self.ast().declared_name(declaration).map_or(declaration.span, |name| name.span)
            }
            Binding::Import(id) => self.header.imports[id].span,
        }
    }

    /// Whether each two of the bindings plainly lie in different branches of one chain, or need one flag on and off. A
    /// link then need not decide their conditions to know that they do not clash.
    fn are_exclusive(&self, namesakes: &[(Symbol, Binding)]) -> bool {
        // Looking further would find little more, and take quadratic time.
        const MOST_NAMESAKES: usize = 16;
        const MOST_SECTIONS: usize = 4;
        let conditions = &self.header.conditions;
        let around = |binding| {
            let outer = |&id: &ConditionId| conditions[id].section;
            std::iter::successors(self.modifiers(binding).condition, outer).take(MOST_SECTIONS)
        };
        let are_siblings = |a: ConditionId, b| a != b && conditions[a].first == conditions[b].first;
        let contradict =
            |a, b| self.demands(a).any(|(flag, is_on)| self.demands(b).any(|other| other == (flag, !is_on)));
        let exclude = |a, b| around(a).any(|a| around(b).any(|b| are_siblings(a, b) || contradict(a, b)));
        namesakes.len() <= MOST_NAMESAKES
            && (1..namesakes.len()).all(|at| namesakes[..at].iter().all(|&(_, a)| exclude(a, namesakes[at].1)))
    }

    /// The flags that a test such as `A && !B` needs, each with whether it must be on.
    fn demands(&self, condition: ConditionId) -> impl Iterator<Item = (Symbol, bool)> {
        const MOST_TERMS: usize = 4;
        let kind = |id: ExprId| self.ast().exprs[id].kind;
        let split = move |id| match kind(id) {
            ExprKind::Binary { op: BinaryOp::LogicalAnd, left, right } => (Some(left), right),
            _ => (None, id),
        };
        let test = match self.header.conditions[condition].test {
            Test::Expr(test) => Some(split(test)),
            Test::Else | Test::Malformed => None,
        };
        let terms = std::iter::successors(test, move |&(rest, _)| rest.map(split)).take(MOST_TERMS);
        terms.filter_map(move |(_, term)| {
            let (operand, is_on) = match kind(term) {
                ExprKind::Unary { op: UnaryOp::Not, operand } => (operand, false),
                _ => (term, true),
            };
            if let ExprKind::Name(flag) = kind(operand) { Some((flag, is_on)) } else { None }
        })
    }
}
