//! The locals in scope during a walk over a function.
//!
//! The specification makes `@if(..) { }` a scope like any other block. Bevy's linker drops the braces instead, and
//! its shaders use such a block's locals after it. So those locals linger here: if a later name can mean nothing
//! else, the block is dissolved into its parent. A program that the specification accepts keeps its meaning.

use rustc_hash::FxHashSet;
use shc_base::{Span, Symbol};

use crate::ast::{Ast, BlockId, Ident, StmtId, StmtKind};
use crate::limits;

#[derive(Clone, Copy)]
struct Local {
    name: Ident,
    /// The previous local of this name, even one that only lingers.
    previous: Option<usize>,
    /// The local of this name that was in scope before it.
    hidden: Option<usize>,
    /// The conditional block that directly holds it.
    within: Option<usize>,
}

#[derive(Clone, Copy)]
struct Conditional {
    block: BlockId,
    parent: BlockId,
    /// The conditional block that is its parent.
    within: Option<usize>,
    ended: bool,
    dissolves: bool,
}

/// What to return to at the end of a scope.
pub(super) struct Outer {
    locals: usize,
    within: Option<usize>,
}

#[derive(Default)]
pub(super) struct Scope {
    locals: Vec<Local>,
    /// For each symbol, the last of `locals` that it names.
    latest: Vec<Option<usize>>,
    /// Those of the current function, in the order they start.
    conditionals: Vec<Conditional>,
    within: Option<usize>,
}

impl Scope {
    pub fn enter(&mut self) -> Outer {
        Outer { locals: self.locals.len(), within: self.within.take() }
    }

    pub fn leave(&mut self, outer: Outer) {
        for local in self.locals.drain(outer.locals..).rev() {
            self.latest[local.name.symbol.index()] = local.previous;
        }
        self.within = outer.within;
    }

    pub fn enter_conditional(&mut self, block: BlockId, parent: BlockId) {
        let within = self.within.replace(self.conditionals.len());
        self.conditionals.push(Conditional { block, parent, within, ended: false, dissolves: false });
    }

    pub fn leave_conditional(&mut self) {
        if let Some(conditional) = self.within.map(|index| &mut self.conditionals[index]) {
            (conditional.ended, self.within) = (true, conditional.within);
        }
    }

    pub fn declare(&mut self, name: Ident) {
        let (hidden, index) = (self.find(name.symbol), name.symbol.index());
        self.latest.resize(self.latest.len().max(index + 1), None);
        let previous = self.latest[index].replace(self.locals.len());
        self.locals.push(Local { name, previous, hidden, within: self.within });
    }

    pub fn has(&self, name: Symbol) -> bool {
        self.find(name).is_some()
    }

    fn latest(&self, name: Symbol) -> Option<usize> {
        *self.latest.get(name.index())?
    }

    fn has_ended(&self, local: usize) -> bool {
        self.locals[local].within.is_some_and(|index| self.conditionals[index].ended)
    }

    fn find(&self, name: Symbol) -> Option<usize> {
        let outwards = std::iter::successors(self.latest(name), |&local| self.locals[local].hidden);
        outwards.take(limits::NESTING + 1).find(|&local| !self.has_ended(local))
    }

    /// Where the latest local called `name` is declared, if its conditional block has ended.
    pub fn lingering(&self, name: Symbol) -> Option<Span> {
        self.latest(name).filter(|&local| self.has_ended(local)).map(|local| self.locals[local].name.span)
    }

    /// Marks the blocks that stand between a lingering local and the current statement.
    pub fn extend_scope_of(&mut self, name: Symbol) {
        let mut within = self.latest(name).and_then(|local| self.locals[local].within);
        while let Some(conditional) = within.map(|index| &mut self.conditionals[index]).filter(|found| found.ended) {
            (conditional.dissolves, within) = (true, conditional.within);
        }
    }

    /// Ends a function: replaces each marked block with its statements.
    pub fn dissolve_blocks(&mut self, ast: &mut Ast) {
        let marked: Vec<_> = self.conditionals.drain(..).filter(|conditional| conditional.dissolves).collect();
        let dissolved: FxHashSet<_> = marked.iter().map(|conditional| conditional.block).collect();
        let mut rebuilt = FxHashSet::default();
        for Conditional { parent, .. } in marked {
            if dissolved.contains(&parent) || !rebuilt.insert(parent) {
                continue;
            }
            let (first, mut unvisited) = (ast.stmt_lists.next_id(), Vec::<StmtId>::new());
            unvisited.extend(ast.stmt_lists[ast.blocks[parent].stmts].iter().rev());
            while let Some(id) = unvisited.pop() {
                match ast.stmts[id].kind {
                    StmtKind::Block(block) if dissolved.contains(&block) => {
                        unvisited.extend(ast.stmt_lists[ast.blocks[block].stmts].iter().rev());
                    }
                    _ => ast.stmt_lists.push(id),
                }
            }
            ast.blocks[parent].stmts = ast.stmt_lists.since(first);
        }
    }
}
