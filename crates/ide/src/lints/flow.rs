//! Statements that never run, stores that are never read, and variables that never vary.

use shc::internal::lints;
use shc_base::arena::List;
use shc_base::{Diagnostic, Severity, Span, quote};
use shc_frontend::ast::{Ast, BlockId, DeclarationKind, Stmt, StmtId, StmtKind};

use super::{Mentions, warning};
use crate::index::{Declared, Index, Usage, outermost};
use crate::{Document, Kind};

pub(super) fn check(document: &Document<'_>, mentions: &Mentions<'_>, found: &mut Vec<Diagnostic>) {
    let (file, index, ast) = (document.file(), document.file().index(), document.file().ast());
    let mut flow = Flow {
        ast,
        index,
        unreachable: Vec::new(),
        stores: Vec::new(),
        loops: Vec::new(),
        open_loops: Vec::new(),
        jumps: Vec::new(),
    };
    for declaration in ast.declarations.iter() {
        if let DeclarationKind::Function(function) = declaration.kind {
            flow.block(function.body);
        }
    }
    let unreachable = outermost(std::mem::take(&mut flow.unreachable));
    found.extend(
        unreachable.into_iter().map(|span| warning(lints::UNREACHABLE_CODE, span, "this code never runs".into())),
    );

    for (id, declared) in index.declared.ids().zip(index.declared.iter()) {
        let (uses, name) = (&mentions.locals[id], file.slice(declared.name));
        if declared.kind != Kind::Var || uses.is_empty() || name.starts_with('_') || has(uses, &[Usage::Borrow]) {
            continue;
        }
        if !has(uses, &[Usage::Read, Usage::Index]) {
            found.push(warning(
                lints::UNUSED_VALUE,
                declared.name,
                format!("{} is written but never read", quote(name)),
            ));
        } else if has(uses, &[Usage::Write, Usage::Update]) {
            found.extend((0..uses.len()).filter_map(|at| flow.dead_store(declared, uses, at, name)));
        } else if declared.init.is_some() && index.variants(id).len() == 1 && !has(uses, &[Usage::Index]) {
            // A value that is indexed at run time is often kept in a `var` on purpose, for other compilers.
            let message = format!("{} never changes, so it could be a `let`", quote(name));
            found.push(warning(lints::VAR_COULD_BE_LET, declared.name, message).severity(Severity::Info));
        }
    }
}

fn has(uses: &[(Span, Usage)], wanted: &[Usage]) -> bool {
    uses.iter().any(|(_, usage)| wanted.contains(usage))
}

/// The ways in which a statement can end, other than by returning.
#[derive(Clone, Copy, Default)]
struct Exits {
    next: bool,
    breaks: bool,
    continues: bool,
}

impl Exits {
    const NEXT: Self = Self { next: true, breaks: false, continues: false };

    fn or(self, other: Self) -> Self {
        Self {
            next: self.next | other.next,
            breaks: self.breaks | other.breaks,
            continues: self.continues | other.continues,
        }
    }
}

/// An assignment that is a statement of a block.
struct Store {
    span: Span,
    block: List<StmtId>,
    /// The innermost loop around it.
    within: Option<usize>,
}

struct Flow<'a> {
    ast: &'a Ast,
    index: &'a Index,
    unreachable: Vec<Span>,
    /// These three are in source order.
    stores: Vec<Store>,
    /// The part of each loop that repeats, and the loop around it.
    loops: Vec<(Span, Option<usize>)>,
    /// Where each `break` and `continue` is.
    jumps: Vec<u32>,
    open_loops: Vec<usize>,
}

impl Flow<'_> {
    fn block(&mut self, id: BlockId) -> Exits {
        let (block, mut exits) = (self.ast.blocks[id].stmts, Exits::NEXT);
        let statements = Vec::from_iter(self.ast.stmt_lists[block].iter().map(|&id| self.ast.stmts[id]));
        for (at, &statement) in statements.iter().enumerate() {
            if !exits.next {
                // A last `return` or `break` is often there to satisfy another compiler, and a `continuing` does run.
                let is_formality =
                    matches!(statements[at..], [Stmt { kind: StmtKind::Return(_) | StmtKind::Break, .. }]);
                let is_continuing =
                    self.index.has_condition(statement.span) && matches!(statement.kind, StmtKind::Block(_));
                let rest = statement.span.to(statements[statements.len() - 1].span);
                self.unreachable
                    .extend((!is_continuing && (!is_formality || is_jump(statements[at - 1]))).then_some(rest));
                break;
            }
            if matches!(statement.kind, StmtKind::Assign { .. } | StmtKind::Increment { .. }) {
                self.stores.push(Store { span: statement.span, block, within: self.open_loops.last().copied() });
            }
            let own = self.statement(statement);
            exits = Exits { next: self.index.has_condition(statement.span), ..exits }.or(own);
        }
        exits
    }

    fn statement(&mut self, Stmt { kind, span, .. }: Stmt) -> Exits {
        let ast = self.ast;
        match kind {
            StmtKind::Block(block) => self.block(block),
            StmtKind::If { arms, otherwise } => {
                let skipped = Exits { next: otherwise.is_none(), ..Exits::default() };
                ast.if_arms[arms]
                    .iter()
                    .map(|arm| arm.body)
                    .chain(otherwise)
                    .fold(skipped, |all, it| all.or(self.block(it)))
            }
            StmtKind::Switch { clauses, .. } => {
                let all = ast.clauses[clauses].iter().fold(Exits::default(), |all, it| all.or(self.block(it.body)));
                Exits { next: all.next | all.breaks, breaks: false, ..all }
            }
            StmtKind::Loop { body, continuing } => self.repeat(span, [body].into_iter().chain(continuing), false),
            StmtKind::For { init, condition, body, .. } => {
                let start = init.map_or(span.start, |init| ast.stmts[init].span.end);
                self.repeat(Span::new(start, span.end), [body], condition.is_some())
            }
            StmtKind::While { body, .. } => self.repeat(span, [body], true),
            StmtKind::Break | StmtKind::Continue | StmtKind::BreakIf(_) => {
                self.jumps.push(span.start);
                let continues = matches!(kind, StmtKind::Continue);
                Exits { next: matches!(kind, StmtKind::BreakIf(_)), breaks: !continues, continues }
            }
            StmtKind::Return(_) => Exits::default(),
            StmtKind::Variable(_) | StmtKind::Assign { .. } | StmtKind::Phony(_) | StmtKind::Increment { .. } => {
                Exits::NEXT
            }
            StmtKind::Call(_) | StmtKind::Discard | StmtKind::ConstAssert(_) => Exits::NEXT,
        }
    }

    fn repeat(&mut self, span: Span, blocks: impl IntoIterator<Item = BlockId>, has_condition: bool) -> Exits {
        self.loops.push((span, self.open_loops.last().copied()));
        self.open_loops.push(self.loops.len() - 1);
        let all = blocks.into_iter().fold(Exits::default(), |all, block| all.or(self.block(block)));
        self.open_loops.pop();
        Exits { next: has_condition || all.breaks, ..Exits::default() }
    }

    /// The assignment whose target starts with the mention at `span`.
    fn store_at(&self, span: Span) -> Option<&Store> {
        self.stores.get(self.stores.binary_search_by_key(&span.start, |store| store.span.start).ok()?)
    }

    /// Reports the variable's mention `at` if it stores a value that nothing can read. Only two plain cases are known:
    /// the next mention overwrites it, or there is none.
    fn dead_store(&self, variable: &Declared, uses: &[(Span, Usage)], at: usize, name: &str) -> Option<Diagnostic> {
        let store = self.store_at(uses[at].0)?;
        let later = &uses[uses.partition_point(|(span, _)| span.start < store.span.end)..];
        let lint = || {
            warning(lints::UNUSED_VALUE, store.span, format!("the value given to {} here is never read", quote(name)))
        };
        match later {
            [] => {
                let mut loops = std::iter::successors(store.within, |&inner| self.loops[inner].1);
                (!loops.any(|it| variable.name.end <= self.loops[it].0.start)).then(lint)
            }
            [(span, Usage::Write), rest @ ..] => {
                let next = self.store_at(*span).filter(|next| next.block == store.block)?;
                let first_jump = self.jumps.get(self.jumps.partition_point(|&jump| jump < store.span.end));
                let may_be_skipped =
                    self.index.has_condition(next.span) || first_jump.is_some_and(|&it| it < span.start);
                let reads_it = rest.first().is_some_and(|&(read, _)| next.span.contains(read));
                (!may_be_skipped && !reads_it).then(|| lint().label(next.span, "it is replaced here"))
            }
            _ => None,
        }
    }
}

fn is_jump(statement: Stmt) -> bool {
    matches!(statement.kind, StmtKind::Return(_) | StmtKind::Continue | StmtKind::Break)
}
